// The `write` step: the host changes a buffer or a texture between commands.
#include "job/expect/expect.h"
#include "job/resources/texels.h"
#include "job/yaml/buffer_arguments.h"
#include <inttypes.h>

struct write {
    const struct job_node *node;
    struct job_subject subject;
    const struct job_node *data, *file, *fields, *reference_map;
    uint64_t at;
    struct job_bytes laid_out; // The fields.
    struct job_references references;
};

#define AT(member) offsetof(struct write, member)
static const struct job_key write_keys[] = {
    {"buffer", JOB_KEY_NODE, AT(subject.buffer_name)},
    {"texture", JOB_KEY_NODE, AT(subject.texture_name)},
    {"level", JOB_KEY_UINT, AT(subject.level)},
    {"aspect", JOB_KEY_NODE, AT(subject.aspect)},
    {"at", JOB_KEY_BYTES, AT(at)},
    {"data", JOB_KEY_NODE, AT(data)},
    {"file", JOB_KEY_NODE, AT(file)},
    {"fields", JOB_KEY_NODE, AT(fields)},
    {"references", JOB_KEY_COLLECTION, AT(reference_map)},
    {0},
};

// This is done while loading, so that later steps declare the resources that the fields point at.
static void lay_out_fields(struct job *job, struct write *write) {
    struct job_resource *buffer = write->subject.resource;
    if (!buffer->struct_type) {
        job_fail(job, write->fields, "'%s' has no 'struct' to take the layout from", buffer->name);
    }
    uint64_t count = job_element_count(buffer->struct_type, write->fields);
    write->laid_out =
        (struct job_bytes){arena_allocate(job->arena, count, buffer->struct_type->size),
                           count * buffer->struct_type->size};
    job_write_fields(job, buffer->struct_type, write->fields, write->laid_out.bytes, &buffer->uses);
}

static void *load(struct job *job, const struct job_node *node) {
    struct write *write = ARENA_NEW(job->arena, struct write);
    write->node = node;
    job_read_keys(job, node, write_keys, write);
    job_choose_key(job, node, JOB_WORDS("buffer", "texture"), true);
    job_choose_key(job, node, JOB_WORDS("data", "file", "fields", "references"), true);
    job_choose_key(job, node, JOB_WORDS("at", "references"), false);
    job_find_subject(job, node, &write->subject);
    struct job_resource *resource = write->subject.resource;
    if (resource->kind == JOB_TEXTURE) {
        job_forbid_keys(job, node, JOB_WORDS("at", "fields", "references"), "to a texture");
    } else if (write->fields) {
        lay_out_fields(job, write);
    } else {
        write->references = job_read_references(
            job, write->reference_map, pw_buffer_length(resource->handle), &resource->uses);
    }
    return write;
}

static struct job_bytes read_elements(struct job *job, const struct write *write) {
    pw_scalar_type type = write->subject.resource->scalar;
    if (write->data) {
        return job_pack_data(job, &job->scratch.arena, type, write->data);
    }
    struct npy_array array = job_load_array(job, write->file, type);
    uint64_t length = npy_count(&array) * pw_scalar_type_size(type);
    struct job_bytes elements = {arena_allocate(&job->scratch.arena, length, 1), length};
    job_convert_array(job, write->file, type, &array, elements.bytes);
    return elements;
}

static void write_elements(struct job *job, const struct write *write) {
    const struct job_resource *buffer = write->subject.resource;
    struct job_bytes given = write->fields ? write->laid_out : read_elements(job, write);
    uint64_t size =
        write->fields ? MAXIMUM(buffer->struct_type->size, 1) : pw_scalar_type_size(buffer->scalar);
    uint64_t total = pw_buffer_length(buffer->handle) / size;
    if (given.length == 0 || write->at >= total || given.length / size > total - write->at) {
        job_fail(job, write->node,
                 "this writes %" PRIu64 " elements from element %" PRIu64 ", and '%s' has %" PRIu64,
                 given.length / size, write->at, buffer->name, total);
    }
    job_write_buffer(job, write->node, buffer, write->at * size, given.bytes, given.length);
}

static void write_texture(struct job *job, const struct write *write) {
    const struct job_subject *subject = &write->subject;
    struct job_texels texels = job_describe_level(
        pw_texture_get_descriptor(subject->resource->handle), subject->level, subject->is_stencil);
    texels.texture = subject->resource->handle;
    if (!write->file) {
        job_fill_from_data(job, write->data, &texels);
    } else if (job_item_count(write->file) > 0) {
        job_fill_from_files(job, write->file, NULL, &texels);
    } else {
        job_fail(job, write->file, "this list is empty");
    }
    job_write_texels(job, write->node, &texels);
}

static void perform(struct job *job, const struct job_step *step) {
    const struct write *write = step->plan;
    if (write->subject.texture_name) {
        write_texture(job, write);
    } else if (!write->reference_map) {
        write_elements(job, write);
    }
    ARRAY_FOR_EACH(reference, &write->references) {
        job_write_buffer(job, write->node, write->subject.resource, reference->offset,
                         &reference->value, sizeof reference->value);
    }
}

const struct job_step_type job_write_step = {"write", write_keys, load, .perform = perform};
