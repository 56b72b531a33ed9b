#include "job/yaml/buffer_arguments.h"

#include <string.h>

struct description {
    const struct job_node *buffer, *type, *data, *fields, *references;
    uint64_t offset;
};

#define AT(member) offsetof(struct description, member)
const struct job_key job_buffer_argument_keys[] = {
    {"buffer", JOB_KEY_NODE, AT(buffer)},
    {"offset", JOB_KEY_BYTES, AT(offset)},
    {"type", JOB_KEY_NODE, AT(type)},
    {"data", JOB_KEY_NODE, AT(data)},
    {"fields", JOB_KEY_NODE, AT(fields)},
    {"references", JOB_KEY_COLLECTION, AT(references)},
    {0},
};

struct job_bytes job_pack_data(struct job *job, struct arena *arena, pw_scalar_type type,
                               const struct job_node *data) {
    struct job_leaves leaves = job_flatten(job, data);
    size_t size = pw_scalar_type_size(type);
    char *bytes = arena_allocate(arena, leaves.count, size);
    for (uint32_t i = 0; i < leaves.count; i++) {
        const struct job_node *leaf = leaves.items[i];
        scalar_value value =
            type == PW_SCALAR_TYPE_BOOL ? job_read_bool(job, leaf) : job_read_number(job, leaf);
        job_store_scalar(job, leaf, type, value, bytes + i * size);
    }
    return (struct job_bytes){bytes, leaves.count * size};
}

static void lay_out(struct job *job, const struct job_node *fields, const pw_type *type,
                    struct job_buffer_argument *argument) {
    if (!type) {
        job_fail(job, fields, "'fields' needs an argument of the shader to take the layout from");
    }
    uint64_t count = job_element_count(type, fields);
    // At least a byte, so that an empty struct can be bound.
    argument->inline_data.bytes =
        arena_allocate(job->arena, MAXIMUM(count, 1), MAXIMUM(type->size, 1));
    argument->inline_data.length = count * type->size;
    argument->scalar = PW_SCALAR_TYPE_UCHAR;
    job_write_fields(job, type, fields, argument->inline_data.bytes, &argument->uses);
    if (argument->inline_data.length > PW_MAX_INLINE_BYTES) {
        job_argument_to_buffer(job, fields, argument);
    }
}

struct job_buffer_argument job_read_buffer_argument(struct job *job, const struct job_node *node,
                                                    const pw_type *type) {
    struct description description = {.buffer = node};
    if (node->kind == JOB_NODE_LIST) {
        job_fail(job, node, "expected a buffer's name or a map; write numbers as {data: [...]}");
    }
    if (node->kind != JOB_NODE_SCALAR) {
        description.buffer = NULL;
        job_read_keys(job, node, job_buffer_argument_keys, &description);
        job_choose_key(job, node, JOB_WORDS("buffer", "data", "fields"), true);
        job_choose_key(job, node, JOB_WORDS("buffer", "type", "fields"), false);
        job_choose_key(job, node, JOB_WORDS("offset", "data", "fields"), false);
        job_choose_key(job, node, JOB_WORDS("references", "buffer", "fields"), false);
    }
    struct job_buffer_argument argument = {.offset = description.offset};
    if (description.buffer) {
        argument.buffer = job_find_resource(job, description.buffer, JOB_BUFFER);
        argument.scalar = argument.buffer->scalar;
    } else if (description.data) {
        argument.scalar =
            description.type ? job_read_scalar_type(job, description.type) : PW_SCALAR_TYPE_FLOAT;
        argument.inline_data = job_pack_data(job, job->arena, argument.scalar, description.data);
        struct job_references references = job_read_references(
            job, description.references, argument.inline_data.length, &argument.uses);
        ARRAY_FOR_EACH(reference, &references) {
            memcpy((char *)argument.inline_data.bytes + reference->offset, &reference->value,
                   sizeof reference->value);
        }
    } else {
        lay_out(job, description.fields, type, &argument);
    }
    return argument;
}

void job_argument_to_buffer(struct job *job, const struct job_node *place,
                            struct job_buffer_argument *argument) {
    if (!argument->buffer) {
        argument->buffer = job_anonymous_buffer(job, place, argument->inline_data.bytes,
                                                argument->inline_data.length);
        argument->buffer->uses = argument->uses;
    }
}
