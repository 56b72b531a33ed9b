// Checks the descriptor of a tensor, and makes one.
#include "api/resources/tensor.h"

#include <inttypes.h>
#include <string.h>

enum {
    FORMAT_BLOCK = 32,           // Elements.
    FORMAT_ALIGNMENT = 128,      // Bytes, of each row of a format in a buffer.
    LEARNING_ROW_ALIGNMENT = 64, // Bytes.
};

// As <pewter_internal/tensors/storage> reads it.
struct shader_description {
    uint64_t address;
    uint32_t data_type;
    uint32_t rank;
    int64_t extents[PW_MAX_TENSOR_RANK];
    int64_t strides[PW_MAX_TENSOR_RANK];
};

uint32_t api_tensor_element_bits(pw_tensor_data_type type) {
    static const uint8_t bits[] = {
        [PW_TENSOR_DATA_TYPE_FLOAT32] = 32,
        [PW_TENSOR_DATA_TYPE_FLOAT16] = 16,
        [PW_TENSOR_DATA_TYPE_INT32] = 32,
        [PW_TENSOR_DATA_TYPE_UINT32] = 32,
        [PW_TENSOR_DATA_TYPE_INT16] = 16,
        [PW_TENSOR_DATA_TYPE_UINT16] = 16,
        [PW_TENSOR_DATA_TYPE_INT8] = 8,
        [PW_TENSOR_DATA_TYPE_UINT8] = 8,
        [PW_TENSOR_DATA_TYPE_BFLOAT16] = 16,
        [PW_TENSOR_DATA_TYPE_METAL_FLOAT8_E5M2] = 8,
        [PW_TENSOR_DATA_TYPE_METAL_FLOAT8_E4M3] = 8,
        [PW_TENSOR_DATA_TYPE_INT4] = 4,
        [PW_TENSOR_DATA_TYPE_UINT4] = 4,
        [PW_TENSOR_DATA_TYPE_METAL_FLOAT4_E2M1] = 4,
        [PW_TENSOR_DATA_TYPE_UINT2] = 2,
        [PW_TENSOR_DATA_TYPE_INT2] = 2,
    };
    return bits[type];
}

static bool is_format(pw_tensor_data_type type) {
    return type > PW_TENSOR_DATA_TYPE_BFLOAT16;
}

pw_tensor_extents api_packed_strides(const pw_tensor_extents *dimensions) {
    pw_tensor_extents strides = {dimensions->rank};
    for (uint32_t i = 0; i < dimensions->rank; i++) {
        strides.values[i] = i == 0 ? 1 : strides.values[i - 1] * dimensions->values[i - 1];
    }
    return strides;
}

uint64_t api_tensor_span(const pw_tensor_extents *dimensions, const pw_tensor_extents *strides,
                         pw_tensor_data_type type) {
    int64_t span = 1;
    bool overflows = false;
    for (uint32_t i = 0; i < dimensions->rank; i++) {
        int64_t reach = 0;
        overflows |= __builtin_mul_overflow(dimensions->values[i] - 1, strides->values[i], &reach);
        overflows |= __builtin_add_overflow(span, reach, &span);
    }
    overflows |= __builtin_mul_overflow(span, api_tensor_element_bits(type), &span);
    return overflows ? 0 : ((uint64_t)span + 7) / 8;
}

static bool check_dimensions(const pw_tensor_descriptor *tensor, pw_error *error) {
    const pw_tensor_extents *dimensions = &tensor->dimensions;
    if (dimensions->rank > PW_MAX_TENSOR_RANK) {
        return api_fail(error, RULE_TENSOR_SHAPE, "the rank is %u, and the limit is %d",
                        dimensions->rank, PW_MAX_TENSOR_RANK);
    }
    int64_t count = 1;
    for (uint32_t i = 0; i < dimensions->rank; i++) {
        if (dimensions->values[i] < 1 ||
            __builtin_mul_overflow(count, dimensions->values[i], &count)) {
            return api_fail(error, RULE_TENSOR_SHAPE,
                            "dimension %u is %" PRId64 ", which is below 1 or far too large", i,
                            dimensions->values[i]);
        }
    }
    return !is_format(tensor->data_type) ||
           (dimensions->rank > 0 && dimensions->values[0] % FORMAT_BLOCK == 0) ||
           api_fail(error, RULE_TENSOR_SHAPE,
                    "dimension 0 of a tensor of %s must be a multiple of %d",
                    pw_enum_name(PW_ENUM_TENSOR_DATA_TYPE, tensor->data_type), FORMAT_BLOCK);
}

// What is wrong with the stride of a dimension after the first, or NULL.
static const char *stride_fault(const pw_tensor_descriptor *tensor, uint32_t i) {
    int64_t stride = tensor->strides.values[i];
    int64_t least = 0;
    if (__builtin_mul_overflow(tensor->strides.values[i - 1], tensor->dimensions.values[i - 1],
                               &least) ||
        stride < least) {
        return "at least the previous stride times the previous dimension";
    }
    uint32_t bits = api_tensor_element_bits(tensor->data_type);
    if (is_format(tensor->data_type) && stride % (8 * FORMAT_ALIGNMENT / bits) != 0) {
        return "a multiple of 128 bytes, in this data type";
    }
    if (!(tensor->usage & PW_TENSOR_USAGE_MACHINE_LEARNING)) {
        return NULL;
    }
    if (i == 1) {
        return stride % (8 * LEARNING_ROW_ALIGNMENT / bits) != 0
                   ? "a multiple of 64 bytes, for machine learning"
                   : NULL;
    }
    return stride != least ? "tightly packed, for machine learning" : NULL;
}

static bool check_strides(const pw_tensor_descriptor *tensor, pw_error *error) {
    if (tensor->strides.rank != tensor->dimensions.rank) {
        return api_fail(error, RULE_TENSOR_STRIDES, "there are %u strides for %u dimensions",
                        tensor->strides.rank, tensor->dimensions.rank);
    }
    for (uint32_t i = 0; i < tensor->strides.rank; i++) {
        const char *fault = i > 0 ? stride_fault(tensor, i) : NULL;
        fault = i == 0 && tensor->strides.values[0] != 1 ? "1" : fault;
        if (fault) {
            return api_fail(error, RULE_TENSOR_STRIDES, "stride %u is %" PRId64 ", and must be %s",
                            i, tensor->strides.values[i], fault);
        }
    }
    return true;
}

// Fills in the defaults. Returns the length, or 0.
static uint64_t resolve_layout(pw_tensor_descriptor *tensor, pw_error *error) {
    const uint32_t usual = PW_TENSOR_USAGE_COMPUTE | PW_TENSOR_USAGE_RENDER;
    tensor->data_type = tensor->data_type ? tensor->data_type : PW_TENSOR_DATA_TYPE_FLOAT32;
    tensor->usage = tensor->usage ? tensor->usage : usual;
    if (!api_check_enum(PW_ENUM_TENSOR_DATA_TYPE, tensor->data_type, "the data type", error) ||
        !api_check_enum(PW_ENUM_TENSOR_USAGE, tensor->usage & ~usual, "the usage", error) ||
        !check_dimensions(tensor, error)) {
        return 0;
    }
    bool has_strides = tensor->strides.rank > 0;
    tensor->strides = has_strides ? tensor->strides : api_packed_strides(&tensor->dimensions);
    if ((has_strides || tensor->buffer) && !check_strides(tensor, error)) {
        return 0;
    }
    uint64_t length = api_tensor_span(&tensor->dimensions, &tensor->strides, tensor->data_type);
    if (length == 0) {
        api_fail(error, RULE_TENSOR_SHAPE, "the tensor is far too large");
    }
    return length;
}

uint64_t pw_tensor_length(const pw_tensor_descriptor *descriptor, pw_error *error) {
    if (!api_require(descriptor, "the descriptor", error)) {
        return 0;
    }
    pw_tensor_descriptor resolved = *descriptor;
    return resolve_layout(&resolved, error);
}

static pw_buffer *share_buffer(pw_device *device, pw_tensor_descriptor *tensor, uint64_t length,
                               pw_error *error) {
    pw_buffer *buffer = tensor->buffer;
    uint32_t alignment = is_format(tensor->data_type)
                             ? FORMAT_ALIGNMENT
                             : api_tensor_element_bits(tensor->data_type) / 8;
    if (!api_check_device(device, buffer, "the tensor's buffer", error) ||
        !api_check_alignment(tensor->buffer_offset, alignment, "the tensor's offset", error) ||
        !api_check_buffer_range(buffer, tensor->buffer_offset, length, "the tensor", error)) {
        return NULL;
    }
    if (api_as_opaque_resource(buffer)) {
        api_fail(error, RULE_RESOURCE_KIND, "'%s' is not a buffer", api_name(buffer));
        return NULL;
    }
    if ((tensor->usage & PW_TENSOR_USAGE_MACHINE_LEARNING) && tensor->buffer_offset != 0) {
        api_fail(error, RULE_TENSOR_STRIDES, "a tensor for machine learning has no offset");
        return NULL;
    }
    tensor->storage_mode = buffer->descriptor.storage_mode;
    tensor->hazard_tracking_mode = buffer->descriptor.hazard_tracking_mode;
    return pw_retain(buffer);
}

static pw_buffer_descriptor buffer_like(const pw_tensor_descriptor *tensor, uint64_t length,
                                        const void *bytes) {
    return (pw_buffer_descriptor){.label = tensor->label,
                                  .length = length,
                                  .storage_mode = tensor->storage_mode,
                                  .bytes = bytes,
                                  .hazard_tracking_mode = tensor->hazard_tracking_mode};
}

// A new reference to the buffer that holds the elements.
static pw_buffer *find_memory(pw_device *device, pw_tensor_descriptor *tensor, pw_error *error) {
    if (!tensor->buffer && (tensor->strides.rank > 0 || tensor->buffer_offset > 0)) {
        api_fail(error, RULE_TENSOR_STRIDES,
                 "only a tensor over a buffer is given strides or an offset");
        return NULL;
    }
    uint64_t length = resolve_layout(tensor, error);
    if (length == 0) {
        return NULL;
    }
    pw_buffer_descriptor own = buffer_like(tensor, length, NULL);
    return tensor->buffer ? share_buffer(device, tensor, length, error)
                          : pw_buffer_create(device, &own, error);
}

pw_tensor *pw_tensor_create(pw_device *device, const pw_tensor_descriptor *descriptor,
                            pw_error *error) {
    if (!api_require(device, "the device", error) ||
        !api_require(descriptor, "the descriptor", error)) {
        return NULL;
    }
    pw_tensor_descriptor resolved = *descriptor;
    pw_buffer *memory = find_memory(device, &resolved, error);
    if (!memory) {
        return NULL;
    }
    struct shader_description shown = {pw_buffer_gpu_address(memory) + resolved.buffer_offset,
                                       resolved.data_type, resolved.dimensions.rank};
    memcpy(shown.extents, resolved.dimensions.values, shown.rank * sizeof *shown.extents);
    memcpy(shown.strides, resolved.strides.values, shown.rank * sizeof *shown.strides);
    pw_buffer_descriptor holder = buffer_like(&resolved, sizeof shown, &shown);
    pw_tensor *tensor = api_create_opaque_resource(sizeof *tensor, PW_TYPE_KIND_TENSOR, device,
                                                   &holder, NULL, error);
    if (!tensor) {
        pw_release(memory);
        return NULL;
    }
    tensor->resource.backing = memory;
    tensor->descriptor = resolved;
    tensor->descriptor.label = pw_label(tensor);
    return tensor;
}

const pw_tensor_descriptor *pw_tensor_get_descriptor(const pw_tensor *tensor) {
    return &tensor->descriptor;
}
