// Copies slices of tensors, as runs of elements that are neighbours at both ends.
#include "api/commands/command_buffer.h"
#include "api/resources/tensor.h"

#include <inttypes.h>
#include <string.h>

// One end of a copy.
struct strided_box {
    pw_tensor_extents dimensions;
    pw_tensor_extents strides;
    uint64_t start; // In bytes, from that of its buffer or the host's memory.
    uint32_t element_bits;
};

struct run {
    uint64_t from, to, length; // In bytes.
    uint64_t copied_count;     // Elements, up to its end.
};

static uint64_t element_count(const struct strided_box *box) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < box->dimensions.rank; i++) {
        count *= box->dimensions.values[i];
    }
    return count;
}

// How many neighbours there are from the element with this number on, itself included.
static uint64_t neighbours_from(const struct strided_box *box, uint64_t number) {
    int64_t length = 1;
    for (uint32_t i = 0; i < box->dimensions.rank && box->strides.values[i] == length; i++) {
        length *= box->dimensions.values[i];
    }
    return length - number % length;
}

static uint64_t byte_of(const struct strided_box *box, uint64_t number) {
    uint64_t offset = 0;
    for (uint32_t i = 0; i < box->dimensions.rank; i++) {
        offset += number % box->dimensions.values[i] * box->strides.values[i];
        number /= box->dimensions.values[i];
    }
    return box->start + offset * box->element_bits / 8;
}

// Begins with a zeroed run. Returns false after the last.
static bool next_run(const struct strided_box *from, const struct strided_box *to,
                     struct run *run) {
    uint64_t first = run->copied_count;
    if (first == element_count(from)) {
        return false;
    }
    uint64_t count = MINIMUM(neighbours_from(from, first), neighbours_from(to, first));
    *run = (struct run){byte_of(from, first), byte_of(to, first), count * from->element_bits / 8,
                        first + count};
    return true;
}

static bool is_whole_bytes(const struct strided_box *box, int64_t count) {
    return count % 8 * box->element_bits % 8 == 0;
}

static bool resolve_slice(const pw_tensor *tensor, const pw_tensor_slice *given,
                          struct strided_box *box, pw_error *error) {
    const pw_tensor_descriptor *whole = &tensor->descriptor;
    pw_tensor_slice slice = given ? *given : (pw_tensor_slice){0};
    uint32_t rank = whole->dimensions.rank;
    *box = (struct strided_box){whole->dimensions, whole->strides, whole->buffer_offset,
                                api_tensor_element_bits(whole->data_type)};
    if ((slice.origin.rank && slice.origin.rank != rank) ||
        (slice.dimensions.rank && slice.dimensions.rank != rank)) {
        return api_fail(error, RULE_TENSOR_SLICE, "a slice of '%s' must have its rank of %u",
                        api_name(tensor), rank);
    }
    for (uint32_t i = 0; i < rank; i++) {
        int64_t extent = whole->dimensions.values[i];
        int64_t origin = slice.origin.rank ? slice.origin.values[i] : 0;
        int64_t rest = origin < 0 ? -1 : extent - origin;
        int64_t size = slice.dimensions.rank ? slice.dimensions.values[i] : rest;
        if (size < 0 || size > rest) {
            return api_fail(error, RULE_TENSOR_SLICE,
                            "in dimension %u the slice has %" PRId64 " elements from %" PRId64
                            ", and '%s' has %" PRId64,
                            i, size, origin, api_name(tensor), extent);
        }
        if (i == 0 && !(is_whole_bytes(box, origin) && is_whole_bytes(box, size))) {
            return api_fail(error, RULE_TENSOR_SLICE,
                            "the rows of a slice of '%s' must be whole bytes", api_name(tensor));
        }
        box->dimensions.values[i] = size;
        box->start += (uint64_t)origin * whole->strides.values[i] * box->element_bits / 8;
    }
    return true;
}

static bool check_host_strides(const struct strided_box *host, pw_tensor_data_type type,
                               pw_error *error) {
    bool is_valid = host->strides.rank == host->dimensions.rank;
    for (uint32_t i = 0; is_valid && i < host->strides.rank; i++) {
        int64_t stride = host->strides.values[i];
        is_valid = stride > 0 && (is_whole_bytes(host, stride) || (i == 0 && stride == 1));
        is_valid &= i > 0 || stride == 1 || host->element_bits >= 8;
    }
    return (is_valid && (element_count(host) == 0 ||
                         api_tensor_span(&host->dimensions, &host->strides, type) > 0)) ||
           api_fail(error, RULE_TENSOR_STRIDES,
                    "the bytes need a positive stride for each of %u dimensions, and whole bytes "
                    "in each row",
                    host->dimensions.rank);
}

// Returns the contents of the tensor's buffer, or NULL.
static char *begin_host_copy(const pw_tensor *tensor, const pw_tensor_slice *slice,
                             const void *bytes, const pw_tensor_extents *strides,
                             struct strided_box ends[2], pw_error *error) {
    if (!api_require(tensor, "the tensor", error) || !api_require(bytes, "the bytes", error) ||
        !resolve_slice(tensor, slice, &ends[0], error)) {
        return NULL;
    }
    ends[1] = ends[0];
    ends[1].start = 0;
    ends[1].strides = strides ? *strides : api_packed_strides(&ends[0].dimensions);
    if (strides && !check_host_strides(&ends[1], tensor->descriptor.data_type, error)) {
        return NULL;
    }
    char *contents = pw_buffer_contents(tensor->resource.backing);
    if (!contents) {
        api_fail(error, RULE_STORAGE_MODE, "'%s' is private, so only commands reach it",
                 api_name(tensor));
    }
    return contents;
}

static void copy_now(char *destination, const struct strided_box *to, const char *source,
                     const struct strided_box *from) {
    for (struct run run = {0}; next_run(from, to, &run);) {
        memmove(destination + run.to, source + run.from, run.length);
    }
}

bool pw_tensor_replace_slice(pw_tensor *tensor, const pw_tensor_slice *slice, const void *bytes,
                             const pw_tensor_extents *strides, pw_error *error) {
    struct strided_box ends[2];
    char *contents = begin_host_copy(tensor, slice, bytes, strides, ends, error);
    if (contents) {
        copy_now(contents, &ends[0], bytes, &ends[1]);
    }
    return contents != NULL;
}

bool pw_tensor_get_bytes(const pw_tensor *tensor, const pw_tensor_slice *slice, void *bytes,
                         const pw_tensor_extents *strides, pw_error *error) {
    struct strided_box ends[2];
    const char *contents = begin_host_copy(tensor, slice, bytes, strides, ends, error);
    if (contents) {
        copy_now(bytes, &ends[1], contents, &ends[0]);
    }
    return contents != NULL;
}

static bool use_slice(pw_command_buffer *commands, pw_tensor *tensor, const pw_tensor_slice *slice,
                      struct strided_box *box) {
    return api_use(commands, tensor, "the tensor of a copy") &&
           api_check_resource_kind(tensor, PW_TYPE_KIND_TENSOR, &commands->failure) &&
           resolve_slice(tensor, slice, box, &commands->failure);
}

void pw_blit_encoder_copy_tensor(pw_blit_encoder *encoder, pw_tensor *source,
                                 const pw_tensor_slice *source_slice, pw_tensor *destination,
                                 const pw_tensor_slice *destination_slice) {
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = ((struct api_encoder *)encoder)->commands;
    struct strided_box from;
    struct strided_box to;
    if (!use_slice(commands, source, source_slice, &from) ||
        !use_slice(commands, destination, destination_slice, &to)) {
        return;
    }
    pw_tensor_data_type types[] = {source->descriptor.data_type, destination->descriptor.data_type};
    if (types[0] != types[1] || element_count(&from) != element_count(&to)) {
        api_fail(&commands->failure, RULE_TENSOR_SLICE,
                 "the copy is from %" PRIu64 " elements of %s to %" PRIu64 " of %s",
                 element_count(&from), pw_enum_name(PW_ENUM_TENSOR_DATA_TYPE, types[0]),
                 element_count(&to), pw_enum_name(PW_ENUM_TENSOR_DATA_TYPE, types[1]));
        return;
    }
    for (struct run run = {0}; api_is_recording(encoder) && next_run(&from, &to, &run);) {
        pw_blit_encoder_copy_buffer(encoder, source->resource.backing, run.from,
                                    destination->resource.backing, run.to, run.length);
    }
}
