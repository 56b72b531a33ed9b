// Argument encoders: they find the member that an [[id(n)]] names, and write a resource's GPU
// address or ID there.
#include "api/resources/resources.h"

#include "base/memory.h"
#include "msl/msl.h"
#include <stdlib.h>
#include <string.h>

enum {
    HANDLE_SIZE = sizeof(uint64_t)
};

// A struct that descriptors describe is held as reflection would hold it.
struct described_member {
    pw_struct_member member;
    pw_type array, element;
};

struct pw_argument_encoder {
    struct backend_object object;
    const pw_type *type;
    void *owner;       // Retained: the function that keeps `type` alive.
    pw_buffer *buffer; // Retained.
    uint8_t *destination;

    pw_type described;
    const pw_struct_member **member_list;
    struct described_member members[];
};

static void destroy_encoder(void *object) {
    pw_argument_encoder *encoder = object;
    pw_release(encoder->owner);
    pw_release(encoder->buffer);
    memory_free(encoder->member_list);
}

static pw_argument_encoder *create_for_type(const pw_type *type, void *owner, pw_error *error) {
    pw_argument_encoder *encoder =
        api_object_create(sizeof *encoder, NULL, NULL, destroy_encoder, error);
    if (encoder) {
        encoder->type = type;
        encoder->owner = pw_retain(owner);
    }
    return encoder;
}

// ---- Layouts from descriptors

static bool describe_element(const pw_argument_descriptor *argument, pw_type *type,
                             pw_error *error) {
    *type = (pw_type){.kind = argument->kind, .size = HANDLE_SIZE, .alignment = HANDLE_SIZE};
    if (resource_kind_get(argument->kind)) {
        return true;
    }
    bool is_matrix = argument->kind == PW_TYPE_KIND_MATRIX;
    bool has_rows = is_matrix || argument->kind == PW_TYPE_KIND_VECTOR;
    uint32_t rows = has_rows ? argument->rows : 1;
    uint32_t columns = is_matrix ? argument->columns : 1;
    type->alignment = pw_scalar_type_size(argument->scalar) * (rows == 3 ? 4 : rows);
    type->size = (uint64_t)type->alignment * columns;
    return ((has_rows || argument->kind == PW_TYPE_KIND_SCALAR) && type->size > 0 && rows <= 4 &&
            columns <= 4) ||
           api_fail(error, RULE_ARGUMENT_LAYOUT,
                    "argument %u is no scalar, vector, matrix or resource", argument->index);
}

static bool describe_member(const pw_argument_descriptor *argument, struct described_member *member,
                            pw_error *error) {
    if (!describe_element(argument, &member->element, error)) {
        return false;
    }
    uint64_t length = MAXIMUM(argument->array_length, 1U);
    member->array = (pw_type){
        .kind = PW_TYPE_KIND_ARRAY,
        .size = length * member->element.size,
        .alignment = MAXIMUM(member->element.alignment, argument->alignment),
        .element = &member->element,
        .length = length,
        .stride = member->element.size,
    };
    member->member = (pw_struct_member){"", &member->array, .argument_index = argument->index};
    return (argument->alignment & (argument->alignment - 1)) == 0 ||
           api_fail(error, RULE_ARGUMENT_LAYOUT,
                    "the alignment of argument %u is %u, which is not a power of two",
                    argument->index, argument->alignment);
}

static int compare_indices(const void *first, const void *second) {
    uint32_t a = (*(const pw_struct_member *const *)first)->argument_index;
    uint32_t b = (*(const pw_struct_member *const *)second)->argument_index;
    return (a > b) - (a < b);
}

static bool lay_out(pw_argument_encoder *encoder, size_t count, pw_error *error) {
    qsort(encoder->member_list, count, sizeof *encoder->member_list, compare_indices);
    pw_type *type = &encoder->described;
    *type = (pw_type){PW_TYPE_KIND_STRUCT, .alignment = 1, .members = encoder->member_list,
                      .member_count = count};
    uint64_t next_index = 0;
    for (size_t i = 0; i < count; i++) {
        pw_struct_member *member = (pw_struct_member *)encoder->member_list[i];
        if (member->argument_index < next_index) {
            return api_fail(error, RULE_ARGUMENT_LAYOUT, "two arguments take the index %u",
                            member->argument_index);
        }
        next_index = member->argument_index + member->type->length;
        member->offset = align_up(type->size, member->type->alignment);
        type->size = member->offset + member->type->size;
        // `constantBlockAlignment` moves its member, but does not raise the struct's alignment.
        type->alignment = MAXIMUM(type->alignment, member->type->element->alignment);
    }
    type->size = align_up(type->size, type->alignment);
    encoder->type = type;
    return true;
}

pw_argument_encoder *pw_argument_encoder_create(const pw_argument_descriptor *arguments,
                                                size_t count, pw_error *error) {
    if (!api_require(arguments, "the list of arguments", error)) {
        return NULL;
    }
    if (count == 0 || count > UINT32_MAX) {
        api_fail(error, RULE_ARGUMENT_LAYOUT, "there are %zu arguments", count);
        return NULL;
    }
    pw_argument_encoder *encoder = api_object_create(
        sizeof *encoder + count * sizeof *encoder->members, NULL, NULL, destroy_encoder, error);
    if (!encoder) {
        return NULL;
    }
    encoder->member_list = memory_allocate(count, sizeof *encoder->member_list);
    bool succeeded = encoder->member_list || error_out_of_memory(error);
    for (size_t i = 0; i < count && succeeded; i++) {
        encoder->member_list[i] = &encoder->members[i].member;
        succeeded = describe_member(&arguments[i], &encoder->members[i], error);
    }
    return api_object_finish(encoder, succeeded && lay_out(encoder, count, error));
}

// ---- Layouts from reflection

// Function constants can choose an index, or which of two arguments has it, so those are resolved.
pw_argument_encoder *pw_argument_encoder_create_with_function(pw_function *function,
                                                              uint32_t buffer_index,
                                                              pw_error *error) {
    if (!api_require(function, "the function", error)) {
        return NULL;
    }
    const pw_function_reflection *reflection = pw_function_get_reflection(function);
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        const pw_binding *binding = reflection->bindings[i];
        if (binding->binding_type == PW_BINDING_TYPE_BUFFER && binding->index == buffer_index &&
            !binding->is_optional) {
            return create_for_type(binding->type, function, error);
        }
    }
    uint32_t *indices = memory_allocate(reflection->binding_count, sizeof *indices);
    bool is_known = indices ? pw_function_get_binding_indices(function, indices, error)
                            : error_out_of_memory(error);
    const pw_type *type = NULL;
    for (uint32_t i = 0; is_known && i < reflection->binding_count; i++) {
        const pw_binding *binding = reflection->bindings[i];
        if (binding->binding_type == PW_BINDING_TYPE_BUFFER && indices[i] == buffer_index) {
            type = binding->type;
        }
    }
    memory_free(indices);
    if (is_known && !type) {
        api_fail(error, RULE_ARGUMENT_INDEX, "'%s' has no argument at [[buffer(%u)]]",
                 reflection->name, buffer_index);
    }
    return type ? create_for_type(type, function, error) : NULL;
}

uint64_t pw_argument_encoder_encoded_length(const pw_argument_encoder *encoder) {
    return encoder->type->size;
}

uint64_t pw_argument_encoder_alignment(const pw_argument_encoder *encoder) {
    return MAXIMUM(encoder->type->alignment, 1U);
}

// ---- Members

// The last member that starts at or before the index, or NULL. Indices rise through a struct.
static const pw_struct_member *member_at(const pw_type *type, uint64_t index) {
    uint32_t low = 0;
    uint32_t high = type->member_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (type->members[middle]->argument_index <= index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? type->members[low - 1] : NULL;
}

// Returns the type of what has that index, and adds its offset; or NULL.
static const pw_type *locate(const pw_type *type, uint64_t index, uint64_t *offset) {
    if (type->kind == PW_TYPE_KIND_STRUCT) {
        const pw_struct_member *member = member_at(type, index);
        *offset += member ? member->offset : 0;
        return member ? locate(member->type, index - member->argument_index, offset) : NULL;
    }
    if (type->kind != PW_TYPE_KIND_ARRAY) {
        return index == 0 ? type : NULL;
    }
    uint64_t step = msl_argument_count(type->element);
    if (step == 0 || index / step >= type->length) {
        return NULL;
    }
    *offset += index / step * type->stride;
    return locate(type->element, index % step, offset);
}

static const char *kind_name(pw_type_kind kind) {
    if (kind == PW_TYPE_KIND_POINTER) {
        return "a pointer";
    }
    return resource_kind_get(kind) ? resource_kind_get(kind)->description : "plain data";
}

// A `kind` below PW_TYPE_KIND_POINTER matches any plain data.
static const pw_type *find_member(const pw_argument_encoder *encoder, uint32_t index,
                                  pw_type_kind kind, uint64_t *offset, pw_error *error) {
    if (!api_require(encoder, "the argument encoder", error)) {
        return NULL;
    }
    const pw_type *type = locate(encoder->type, index, offset);
    if (!type || resource_kind_get(type->kind) != resource_kind_get(kind)) {
        api_fail(error, RULE_ARGUMENT_INDEX,
                 "the argument buffer has %s at [[id(%u)]], where %s is needed",
                 type ? kind_name(type->kind) : "nothing", index, kind_name(kind));
        return NULL;
    }
    return type;
}

pw_argument_encoder *pw_argument_encoder_create_nested(pw_argument_encoder *encoder, uint32_t index,
                                                       pw_error *error) {
    uint64_t offset = 0;
    const pw_type *pointer = find_member(encoder, index, PW_TYPE_KIND_POINTER, &offset, error);
    if (pointer && !pointer->element) {
        api_fail(error, RULE_ARGUMENT_INDEX,
                 "descriptors do not say what the pointer at [[id(%u)]] points at", index);
        return NULL;
    }
    if (pointer && !pointer->element->holds_resources) {
        api_fail(error, RULE_ARGUMENT_INDEX,
                 "the pointer at [[id(%u)]] points at plain data, not at an argument buffer",
                 index);
        return NULL;
    }
    return pointer ? create_for_type(pointer->element, encoder->owner, error) : NULL;
}

static bool check_destination(const pw_argument_encoder *encoder, const pw_buffer *buffer,
                              uint64_t offset, pw_error *error) {
    return api_check_buffer_range(buffer, offset, encoder->type->size, "the argument buffer",
                                  error) &&
           (pw_buffer_contents(buffer) ||
            api_fail(error, RULE_STORAGE_MODE,
                     "buffer '%s' is private, so the host cannot encode arguments into it",
                     api_name(buffer)));
}

bool pw_argument_encoder_set_argument_buffer(pw_argument_encoder *encoder, pw_buffer *buffer,
                                             uint64_t offset, uint64_t array_element,
                                             pw_error *error) {
    if (!api_require(encoder, "the argument encoder", error)) {
        return false;
    }
    uint64_t skipped = 0;
    if (__builtin_mul_overflow(array_element, encoder->type->size, &skipped) ||
        __builtin_add_overflow(offset, skipped, &offset)) {
        offset = UINT64_MAX;
    }
    // After a failure the encoder has no buffer, so that later calls do not write into the previous
    // one.
    bool is_chosen = buffer && check_destination(encoder, buffer, offset, error);
    pw_buffer *previous = encoder->buffer;
    encoder->buffer = is_chosen ? pw_retain(buffer) : NULL;
    encoder->destination = is_chosen ? buffer->contents + offset : NULL;
    pw_release(previous);
    return is_chosen || !buffer;
}

static void *place_of(pw_argument_encoder *encoder, uint32_t index, pw_type_kind kind,
                      pw_error *error) {
    uint64_t offset = 0;
    bool exists = find_member(encoder, index, kind, &offset, error) &&
                  api_require(encoder->buffer, "the encoder's argument buffer", error);
    return exists ? encoder->destination + offset : NULL;
}

static bool write_handle(pw_argument_encoder *encoder, uint32_t index, pw_type_kind kind,
                         const void *resource, uint64_t handle, pw_error *error) {
    void *place = place_of(encoder, index, kind, error);
    if (!place || (resource && !api_check_device(encoder->buffer->object.device, resource,
                                                 "the resource", error))) {
        return false;
    }
    memcpy(place, &handle, sizeof handle);
    return true;
}

bool pw_argument_encoder_set_buffer(pw_argument_encoder *encoder, pw_buffer *buffer,
                                    uint64_t offset, uint32_t index, pw_error *error) {
    return (!buffer || api_check_buffer_range(buffer, offset, 0, "the pointer", error)) &&
           write_handle(encoder, index, PW_TYPE_KIND_POINTER, buffer,
                        buffer ? pw_buffer_gpu_address(buffer) + offset : 0, error);
}

bool pw_argument_encoder_set_texture(pw_argument_encoder *encoder, pw_texture *texture,
                                     uint32_t index, pw_error *error) {
    return write_handle(encoder, index, PW_TYPE_KIND_TEXTURE, texture,
                        pw_texture_gpu_resource_id(texture), error);
}

bool pw_argument_encoder_set_sampler(pw_argument_encoder *encoder, pw_sampler *sampler,
                                     uint32_t index, pw_error *error) {
    return write_handle(encoder, index, PW_TYPE_KIND_SAMPLER, sampler,
                        pw_sampler_gpu_resource_id(sampler), error);
}

bool pw_argument_encoder_set_depth_stencil_state(pw_argument_encoder *encoder,
                                                 pw_depth_stencil_state *state, uint32_t index,
                                                 pw_error *error) {
    return write_handle(encoder, index, PW_TYPE_KIND_DEPTH_STENCIL_STATE, state,
                        pw_depth_stencil_state_gpu_resource_id(state), error);
}

bool pw_argument_encoder_set_resource(pw_argument_encoder *encoder, void *resource, uint32_t index,
                                      pw_error *error) {
    if (!api_require(encoder, "the argument encoder", error)) {
        return false;
    }
    const pw_type *member = locate(encoder->type, index, &(uint64_t){0});
    if (!member || member->kind <= PW_TYPE_KIND_SAMPLER) {
        return api_fail(error, RULE_ARGUMENT_INDEX,
                        "the argument buffer has %s at [[id(%u)]], and no opaque resource",
                        member ? kind_name(member->kind) : "nothing", index);
    }
    return (!resource || api_check_resource_kind(resource, member->kind, error)) &&
           write_handle(encoder, index, member->kind, resource, pw_resource_gpu_id(resource),
                        error);
}

void *pw_argument_encoder_constant_data(pw_argument_encoder *encoder, uint32_t index,
                                        pw_error *error) {
    return place_of(encoder, index, PW_TYPE_KIND_SCALAR, error);
}
