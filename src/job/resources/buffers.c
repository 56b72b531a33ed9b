// A job's buffers: their descriptions and their contents.
#include "base/memory.h"
#include "base/numbers/random.h"
#include "job/files.h"
#include "job/library.h"
#include "job/resources/function_tables.h"
#include "job/yaml/buffer_arguments.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

struct description {
    const struct job_node *functions;
    pw_buffer_descriptor buffer;
    const struct job_node *type, *data, *fill, *random, *file, *struct_name, *fields;
    uint64_t count;
    bool makes_aliasable;
};

struct random_range {
    uint64_t seed;
    const struct job_node *minimum, *maximum;
};

static const struct job_key random_keys[] = {
    {"seed", JOB_KEY_BYTES, offsetof(struct random_range, seed)},
    {"min", JOB_KEY_NODE, offsetof(struct random_range, minimum)},
    {"max", JOB_KEY_NODE, offsetof(struct random_range, maximum)},
    {0},
};

#define AT(member) offsetof(struct description, member)
const struct job_key job_buffer_keys[] = {
    {"type", JOB_KEY_NODE, AT(type)},
    {"data", JOB_KEY_NODE, AT(data)},
    {"count", JOB_KEY_BYTES, AT(count)},
    {"fill", JOB_KEY_NODE, AT(fill)},
    {"random", JOB_KEY_NODE, AT(random), .keys = random_keys},
    {"file", JOB_KEY_NODE, AT(file)},
    {"struct", JOB_KEY_NODE, AT(struct_name)},
    {"fields", JOB_KEY_NODE, AT(fields)},
    {"functions", JOB_KEY_COLLECTION, AT(functions), .keys = job_function_keys},
    {"storageMode", JOB_KEY_ENUM, AT(buffer.storage_mode), PW_ENUM_STORAGE_MODE},
    {"heap", JOB_KEY_HEAP, AT(buffer.heap)},
    {"heapOffset", JOB_KEY_BYTES, AT(buffer.heap_offset)},
    {"makeAliasable", JOB_KEY_BOOL, AT(makes_aliasable)},
    {"label", JOB_KEY_STRING, AT(buffer.label)},
    JOB_RESOURCE_KEYS(buffer.hazard_tracking_mode),
    {0},
};

struct npy_array job_load_array(struct job *job, const struct job_node *file,
                                pw_scalar_type raw_type) {
    const char *path = job_path_to_read(job, file);
    size_t limit = pw_device_get_info(job->device)->max_buffer_length;
    size_t size = 0;
    char *bytes = job_register(job, &job->scratch, file,
                               file_read(path, limit, &size, &job->api_error), memory_free);
    if (file_has_extension(path, ".npy")) {
        struct npy_array array;
        job_check(job, file, npy_decode(&array, bytes, size, path, &job->api_error));
        job_register(job, &job->scratch, file, array.data, memory_free);
        return array;
    }
    uint32_t item_size = pw_scalar_type_size(raw_type);
    if (size % item_size != 0) {
        job_fail(job, file, "'%s' has %zu bytes, which is no whole number of %s; give the 'type'",
                 path, size, pw_scalar_type_name(raw_type));
    }
    return job_array_of(job, raw_type, bytes, size / item_size);
}

// Returns a buffer that the host can write: the buffer itself, unless it is private.
static pw_buffer *begin_write(struct job *job, const struct job_resource *buffer) {
    return pw_buffer_contents(buffer->handle)
               ? buffer->handle
               : job_staging_buffer(job, buffer->place, pw_buffer_length(buffer->handle));
}

static void copy_now(struct job *job, const struct job_node *place, pw_buffer *source,
                     pw_buffer *destination) {
    if (source != destination) {
        pw_command_buffer *commands = NULL;
        pw_blit_encoder *encoder = job_begin_transfer(job, place, &commands);
        pw_blit_encoder_copy_buffer(encoder, source, 0, destination, 0, pw_buffer_length(source));
        job_finish_transfer(job, place, encoder, commands);
    }
}

static void write_random_floats(struct job *job, uint64_t seed, double minimum, double span,
                                pw_scalar_type type, uint64_t count, char *bytes) {
    uint32_t size = pw_scalar_type_size(type);
    for (uint64_t i = 0; i < count; i++) {
        double fraction = (double)(random_next(&seed) >> 11) * 0x1p-53;
        job_store_float(job, NULL, type, minimum + fraction * span, bytes + i * size);
    }
}

// `minimum` is in two's complement, so the sum is right for signed types too.
static void write_random_integers(uint64_t seed, uint64_t minimum, uint64_t span, uint32_t size,
                                  uint64_t count, char *bytes) {
    for (uint64_t i = 0; i < count; i++) {
        uint64_t bits = minimum + (((unsigned __int128)span + 1) * random_next(&seed) >> 64);
        memcpy(bytes + i * size, &bits, size);
    }
}

static void write_random(struct job *job, const struct job_node *node, pw_scalar_type type,
                         uint64_t count, char *bytes) {
    struct random_range range = {0};
    job_read_keys(job, node, random_keys, &range);
    bool is_float = scalar_is_float(type);
    scalar_value minimum = range.minimum ? job_read_number(job, range.minimum) : 0;
    scalar_value maximum = range.maximum ? job_read_number(job, range.maximum)
                           : is_float    ? 1
                                         : scalar_maximum(type);
    if (!isfinite(maximum - minimum) || minimum > maximum) {
        job_fail(job, node, "'min' and 'max' must be finite, and 'min' not above 'max'");
    }
    uint64_t lowest = 0;
    job_store_scalar(job, node, type, minimum, &lowest);
    job_store_scalar(job, node, type, maximum, bytes); // Only to check that the type holds it.
    if (is_float) {
        write_random_floats(job, range.seed, (double)minimum, (double)(maximum - minimum), type,
                            count, bytes);
    } else {
        write_random_integers(range.seed, lowest, (uint64_t)(maximum - minimum),
                              pw_scalar_type_size(type), count, bytes);
    }
}

static void write_fill(struct job *job, const struct job_node *node, pw_scalar_type type,
                       uint64_t count, char *bytes) {
    uint64_t size = pw_scalar_type_size(type);
    job_store_scalar(job, node, type, job_read_number(job, node), bytes);
    for (uint64_t done = 1; done < count; done *= 2) {
        memcpy(bytes + done * size, bytes, MINIMUM(done, count - done) * size);
    }
}

void job_convert_array(struct job *job, const struct job_node *place, pw_scalar_type type,
                       const struct npy_array *array, char *bytes) {
    uint32_t size = pw_scalar_type_size(type);
    uint64_t count = npy_count(array);
    if (job_array_type(array) == type && array->item_size == size) {
        memcpy(bytes, array->data, count * size);
        return;
    }
    bool is_float = scalar_is_float(type);
    for (uint64_t i = 0; i < count; i++) {
        if (is_float) {
            job_store_float(job, place, type, npy_get(array, i), bytes + i * size);
        } else {
            job_store_scalar(job, place, type, job_array_get(array, i), bytes + i * size);
        }
    }
}

static void allocate(struct job *job, struct job_resource *buffer, struct description *description,
                     uint64_t item_size) {
    if (__builtin_mul_overflow(description->count, item_size, &description->buffer.length)) {
        description->buffer.length = UINT64_MAX;
    }
    buffer->handle = job_keep(job, buffer->place,
                              pw_buffer_create(job->device, &description->buffer, &job->api_error));
    if (description->makes_aliasable) {
        pw_buffer_make_aliasable(buffer->handle);
    }
}

static void create_of_struct(struct job *job, struct job_resource *buffer,
                             struct description *description) {
    job_forbid_keys(job, buffer->node, JOB_WORDS("type", "data", "file", "fill", "random"),
                    "to a buffer of a 'struct', which takes 'fields'");
    buffer->scalar = PW_SCALAR_TYPE_UCHAR;
    buffer->struct_type = job_find_type(job, description->struct_name);
    uint64_t given =
        description->fields ? job_element_count(buffer->struct_type, description->fields) : 1;
    if (!job_find(buffer->node, "count")) {
        description->count = given;
    } else if (description->fields && description->count < given) {
        job_fail(job, description->fields,
                 "there are %" PRIu64 " elements, but 'count' is %" PRIu64, given,
                 description->count);
    }
    allocate(job, buffer, description, buffer->struct_type->size);
}

static void create_of_scalars(struct job *job, struct job_resource *buffer,
                              struct description *description) {
    const struct job_node *node = buffer->node;
    job_forbid_keys(job, node, JOB_WORDS("fields"), "without 'struct'");
    job_choose_key(job, node, JOB_WORDS("data", "count", "file"), true);
    job_choose_key(job, node, JOB_WORDS("data", "file", "fill", "random"), false);
    buffer->scalar =
        description->type ? job_read_scalar_type(job, description->type) : PW_SCALAR_TYPE_FLOAT;
    struct npy_array array = {0};
    struct job_bytes data = {0};
    if (description->file) {
        array = job_load_array(job, description->file, buffer->scalar);
        buffer->scalar = description->type ? buffer->scalar : job_array_type(&array);
        description->count = npy_count(&array);
    } else if (description->data) {
        data = job_pack_data(job, &job->scratch.arena, buffer->scalar, description->data);
        description->count = data.length / pw_scalar_type_size(buffer->scalar);
    }
    allocate(job, buffer, description, pw_scalar_type_size(buffer->scalar));
    if (!description->file && !description->data && !description->fill && !description->random) {
        return;
    }
    pw_buffer *visible = begin_write(job, buffer);
    char *bytes = pw_buffer_contents(visible);
    if (description->file) {
        job_convert_array(job, description->file, buffer->scalar, &array, bytes);
    } else if (description->data) {
        memcpy(bytes, data.bytes, data.length);
    } else if (description->fill) {
        write_fill(job, description->fill, buffer->scalar, description->count, bytes);
    } else {
        write_random(job, description->random, buffer->scalar, description->count, bytes);
    }
    copy_now(job, buffer->place, visible, buffer->handle);
}

static void create_of_functions(struct job *job, struct job_resource *buffer,
                                struct description *description) {
    job_forbid_keys(
        job, buffer->node,
        JOB_WORDS("type", "data", "count", "file", "fill", "random", "struct", "fields"),
        "with 'functions'");
    buffer->scalar = PW_SCALAR_TYPE_ULONG;
    description->count = job_count_slots(job, description->functions);
    allocate(job, buffer, description, sizeof(uint64_t));
    job_write_function_ids(job, buffer, description->functions);
}

void job_create_buffer(struct job *job, struct job_resource *buffer) {
    struct description description = {
        .buffer = {.label = buffer->name,
                   .storage_mode = job_default_storage_mode(job, buffer->node)}};
    job_read_keys(job, buffer->node, job_buffer_keys, &description);
    if (description.functions) {
        create_of_functions(job, buffer, &description);
    } else if (description.struct_name) {
        create_of_struct(job, buffer, &description);
    } else {
        create_of_scalars(job, buffer, &description);
    }
}

void job_write_buffer_fields(struct job *job, struct job_resource *buffer) {
    const struct job_node *fields = job_find(buffer->node, "fields");
    if (fields) {
        pw_buffer *visible = begin_write(job, buffer);
        job_write_fields(job, buffer->struct_type, fields, pw_buffer_contents(visible),
                         &buffer->uses);
        copy_now(job, buffer->place, visible, buffer->handle);
    }
}

struct job_resource *job_anonymous_buffer(struct job *job, const struct job_node *place,
                                          const void *bytes, uint64_t length) {
    struct job_resource *buffer = ARENA_NEW(job->arena, struct job_resource);
    const char *name = arena_format(job->arena, "data on line %u", place->line);
    *buffer = (struct job_resource){JOB_BUFFER, name, place, .scalar = PW_SCALAR_TYPE_UCHAR};
    const pw_buffer_descriptor descriptor = {.label = name, .length = length, .bytes = bytes};
    buffer->handle =
        job_keep(job, place, pw_buffer_create(job->device, &descriptor, &job->api_error));
    return buffer;
}
