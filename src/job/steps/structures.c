// The steps of the acceleration structure encoder: `build`, `refit`, `copyStructure` and
// `writeCompactedSize`.
#include "job/resources/resources.h"
#include "job/steps/steps.h"

struct target {
    struct job_resource *structure;
    pw_buffer *scratch;
};

struct plan {
    const struct job_node *from, *to, *descriptor;
    struct job_resource *source, *destination;
    struct target *targets; // Those whose descriptors are read.
    uint32_t target_count;
    bool compacts;
    bool skips_vertices, skips_data;
    pw_buffer *buffer;
    uint64_t offset;
    uint32_t is_64_bit;
};

#define AT(member) offsetof(struct plan, member)
static const struct job_key refit_keys[] = {
    {"structure", JOB_KEY_NODE, AT(from)},
    {"destination", JOB_KEY_NODE, AT(to)},
    {"descriptor", JOB_KEY_NODE, AT(descriptor)},
    {"vertexData", JOB_KEY_NOT, AT(skips_vertices)},
    {"perPrimitiveData", JOB_KEY_NOT, AT(skips_data)},
    {0},
};
static const struct job_key copy_keys[] = {
    {"from", JOB_KEY_NODE, AT(from)},
    {"to", JOB_KEY_NODE, AT(to)},
    {"compact", JOB_KEY_BOOL, AT(compacts)},
    {0},
};
static const struct job_key size_keys[] = {
    {"structure", JOB_KEY_NODE, AT(from)},
    {"buffer", JOB_KEY_BUFFER, AT(buffer)},
    {"offset", JOB_KEY_BYTES, AT(offset)},
    {"sizeDataType", JOB_KEY_WORD, AT(is_64_bit), .words = JOB_WORDS("uint", "ulong")},
    {0},
};
#undef AT

static void read_targets(struct job *job, const struct job_node *names, struct plan *plan) {
    plan->target_count = job_item_count(names);
    plan->targets = ARENA_ARRAY(job->arena, struct target, plan->target_count);
    for (uint32_t i = 0; i < plan->target_count; i++) {
        const struct job_node *name = job_item(names, i);
        struct job_resource *structure = job_find_resource(job, name, JOB_STRUCTURE);
        if (!structure->structure) {
            job_fail(job, name, "'%s' has only a size, and no geometries or instances",
                     structure->name);
        }
        pw_acceleration_structure_sizes sizes = pw_device_acceleration_structure_sizes(
            job->device, structure->structure, &job->api_error);
        job_check(job, name, sizes.acceleration_structure_size > 0);
        pw_buffer_descriptor scratch = {
            "scratch", MAXIMUM(sizes.build_scratch_buffer_size, sizes.refit_scratch_buffer_size),
            PW_STORAGE_MODE_PRIVATE};
        plan->targets[i] = (struct target){
            structure,
            job_keep(job, name, pw_buffer_create(job->device, &scratch, &job->api_error))};
    }
}

// Adds the resources that `other` refers to to those of the destination.
static void inherit_uses(struct job *job, struct job_resource *destination,
                         const struct job_resource *other) {
    for (uint32_t i = 0; destination != other && i < other->uses.count; i++) {
        ARRAY_PUSH(job->arena, &destination->uses, other->uses.items[i]);
    }
}

static pw_acceleration_structure_encoder *begin(pw_command_buffer *commands, const char *label,
                                                const struct plan *plan) {
    pw_acceleration_structure_encoder *encoder =
        pw_acceleration_structure_encoder_begin(commands, label);
    for (uint32_t i = 0; i < plan->target_count; i++) {
        ARRAY_FOR_EACH(use, &plan->targets[i].structure->uses) {
            pw_acceleration_structure_encoder_use_resource(encoder, use->resource->handle);
        }
    }
    return encoder;
}

static void *load_build(struct job *job, const struct job_node *node) {
    struct plan *plan = ARENA_NEW(job->arena, struct plan);
    read_targets(job, node, plan);
    return plan;
}

static void encode_build(struct job *job, const void *context, pw_command_buffer *commands) {
    (void)job;
    const struct plan *plan = context;
    pw_acceleration_structure_encoder *encoder = begin(commands, "build", plan);
    for (const struct target *target = plan->targets; target < plan->targets + plan->target_count;
         target++) {
        pw_acceleration_structure_encoder_build(encoder, target->structure->handle,
                                                target->structure->structure, target->scratch, 0);
    }
    pw_acceleration_structure_encoder_end_encoding(encoder);
}

static void *load_refit(struct job *job, const struct job_node *node) {
    struct plan *plan = ARENA_NEW(job->arena, struct plan);
    plan->from = node;
    if (node->kind != JOB_NODE_SCALAR) {
        job_read_keys(job, node, refit_keys, plan);
        job_require(job, node, "structure");
    }
    if (plan->skips_vertices && plan->skips_data) {
        job_fail(job, node, "a refit reads the vertex data, the per-primitive data, or both");
    }
    plan->source = job_find_resource(job, plan->from, JOB_STRUCTURE);
    plan->destination = plan->to ? job_find_resource(job, plan->to, JOB_STRUCTURE) : plan->source;
    const struct job_node *described = plan->descriptor ? plan->descriptor : plan->from;
    job_expect_kind(job, described, JOB_NODE_SCALAR);
    read_targets(job, described, plan);
    inherit_uses(job, plan->destination, plan->targets->structure);
    return plan;
}

static void encode_refit(struct job *job, const void *context, pw_command_buffer *commands) {
    (void)job;
    const struct plan *plan = context;
    pw_acceleration_structure_encoder *encoder = begin(commands, "refit", plan);
    pw_acceleration_structure_encoder_refit(
        encoder, plan->source->handle, plan->targets->structure->structure,
        plan->destination->handle, plan->targets->scratch, 0,
        (plan->skips_vertices ? 0 : PW_REFIT_OPTION_VERTEX_DATA) |
            (plan->skips_data ? 0 : PW_REFIT_OPTION_PER_PRIMITIVE_DATA));
    pw_acceleration_structure_encoder_end_encoding(encoder);
}

static void *load_copy(struct job *job, const struct job_node *node) {
    struct plan *plan = ARENA_NEW(job->arena, struct plan);
    job_read_keys(job, node, copy_keys, plan);
    plan->source = job_find_resource(job, job_require(job, node, "from"), JOB_STRUCTURE);
    plan->destination = job_find_resource(job, job_require(job, node, "to"), JOB_STRUCTURE);
    inherit_uses(job, plan->destination, plan->source);
    return plan;
}

static void encode_copy(struct job *job, const void *context, pw_command_buffer *commands) {
    (void)job;
    const struct plan *plan = context;
    pw_acceleration_structure_encoder *encoder = begin(commands, "copyStructure", plan);
    (plan->compacts ? pw_acceleration_structure_encoder_copy_and_compact
                    : pw_acceleration_structure_encoder_copy)(encoder, plan->source->handle,
                                                              plan->destination->handle);
    pw_acceleration_structure_encoder_end_encoding(encoder);
}

static void *load_size(struct job *job, const struct job_node *node) {
    struct plan *plan = ARENA_NEW(job->arena, struct plan);
    job_read_keys(job, node, size_keys, plan);
    job_require(job, node, "buffer");
    plan->source = job_find_resource(job, job_require(job, node, "structure"), JOB_STRUCTURE);
    return plan;
}

static void encode_size(struct job *job, const void *context, pw_command_buffer *commands) {
    (void)job;
    const struct plan *plan = context;
    pw_acceleration_structure_encoder *encoder = begin(commands, "writeCompactedSize", plan);
    pw_acceleration_structure_encoder_write_compacted_size(
        encoder, plan->source->handle, plan->buffer, plan->offset, plan->is_64_bit);
    pw_acceleration_structure_encoder_end_encoding(encoder);
}

const struct job_step_type job_build_step = {"build", NULL, load_build, encode_build};
const struct job_step_type job_refit_step = {"refit", refit_keys, load_refit, encode_refit};
const struct job_step_type job_copy_structure_step = {"copyStructure", copy_keys, load_copy,
                                                      encode_copy};
const struct job_step_type job_compacted_size_step = {"writeCompactedSize", size_keys, load_size,
                                                      encode_size};
