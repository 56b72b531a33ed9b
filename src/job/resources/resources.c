// The names of a job's resources; heaps and samplers; and transfers to and from private memory.
#include "job/resources/resources.h"

#include "base/formats/pixel_format.h"
#include "base/resource_kind.h"
#include "job/resources/function_tables.h"
#include "job/resources/structures.h"
#include "job/resources/tensors.h"
#include <string.h>

#define LONGEST_NAME 200 // Leaves room in a file name for what is added to it.

static const char *const kind_names[] = {
    "heap",           "buffer", "texture",  "sampler", "indirect command buffer",
    "function table", "tensor", "structure"};

#define AT(member) offsetof(pw_heap_descriptor, member)
const struct job_key job_heap_keys[] = {
    {"size", JOB_KEY_BYTES, AT(size)},
    {"storageMode", JOB_KEY_ENUM, AT(storage_mode), PW_ENUM_STORAGE_MODE},
    {"type", JOB_KEY_ENUM, AT(type), PW_ENUM_HEAP_TYPE},
    {"label", JOB_KEY_STRING, AT(label)},
    JOB_RESOURCE_KEYS(hazard_tracking_mode),
    {0},
};
#undef AT

#define AT(member) offsetof(pw_sampler_descriptor, member)
const struct job_key job_sampler_keys[] = {
    {"minFilter", JOB_KEY_ENUM, AT(min_filter), PW_ENUM_SAMPLER_FILTER},
    {"magFilter", JOB_KEY_ENUM, AT(mag_filter), PW_ENUM_SAMPLER_FILTER},
    {"mipFilter", JOB_KEY_ENUM, AT(mip_filter), PW_ENUM_SAMPLER_MIP_FILTER},
    {"sAddressMode", JOB_KEY_ENUM, AT(s_address_mode), PW_ENUM_SAMPLER_ADDRESS_MODE},
    {"tAddressMode", JOB_KEY_ENUM, AT(t_address_mode), PW_ENUM_SAMPLER_ADDRESS_MODE},
    {"rAddressMode", JOB_KEY_ENUM, AT(r_address_mode), PW_ENUM_SAMPLER_ADDRESS_MODE},
    {"borderColor", JOB_KEY_ENUM, AT(border_color), PW_ENUM_SAMPLER_BORDER_COLOR},
    {"compareFunction", JOB_KEY_ENUM, AT(compare_function), PW_ENUM_COMPARE_FUNCTION},
    {"maxAnisotropy", JOB_KEY_POSITIVE, AT(max_anisotropy)},
    {"normalizedCoordinates", JOB_KEY_NOT, AT(pixel_coordinates)},
    {"lodMinClamp", JOB_KEY_FLOAT, AT(lod_min_clamp)},
    {"lodMaxClamp", JOB_KEY_FLOAT, AT(lod_max_clamp)},
    {"lodAverage", JOB_KEY_BOOL, JOB_HINT},
    {"supportArgumentBuffers", JOB_KEY_BOOL, JOB_HINT},
    {"label", JOB_KEY_STRING, AT(label)},
    {0},
};
#undef AT

static pw_heap_descriptor read_heap(struct job *job, const struct job_resource *heap) {
    pw_heap_descriptor descriptor = {.label = heap->name, .storage_mode = PW_STORAGE_MODE_PRIVATE};
    job_read_keys(job, heap->node, job_heap_keys, &descriptor);
    job_require(job, heap->node, "size");
    return descriptor;
}

static void create_heap(struct job *job, struct job_resource *heap) {
    pw_heap_descriptor descriptor = read_heap(job, heap);
    heap->handle =
        job_keep(job, heap->place, pw_heap_create(job->device, &descriptor, &job->api_error));
}

pw_storage_mode job_default_storage_mode(struct job *job, const struct job_node *description) {
    const struct job_node *heap = job_find(description, "heap");
    return heap ? read_heap(job, job_find_resource(job, heap, JOB_HEAP)).storage_mode
                : PW_STORAGE_MODE_SHARED;
}

pw_sampler *job_read_sampler(struct job *job, const struct job_node *node) {
    if (node->kind == JOB_NODE_SCALAR) {
        return job_find_resource(job, node, JOB_SAMPLER)->handle;
    }
    pw_sampler_descriptor *descriptor = ARENA_NEW(&job->scratch.arena, pw_sampler_descriptor);
    job_read_keys(job, node, job_sampler_keys, descriptor);
    descriptor->has_lod_max_clamp = job_find(node, "lodMaxClamp") != NULL;
    void **sampler = job_shared_object(job, "sampler", descriptor, sizeof *descriptor);
    if (!*sampler) {
        *sampler = job_keep(job, node, pw_sampler_create(job->device, descriptor, &job->api_error));
    }
    return *sampler;
}

static void create_sampler(struct job *job, struct job_resource *sampler) {
    job_expect_kind(job, sampler->node, JOB_NODE_MAP);
    sampler->handle = job_read_sampler(job, sampler->node);
}

static bool is_untracked(const struct job_node *description) {
    const struct job_node *mode = description && description->kind == JOB_NODE_MAP
                                      ? job_find(description, "hazardTrackingMode")
                                      : NULL;
    return mode && mode->text && strcmp(mode->text, "untracked") == 0;
}

static struct job_resource *create(struct job *job, struct job_resource *resource,
                                   const struct job_node *use) {
    static void (*const creators[])(struct job *,
                                    struct job_resource *) = {create_heap,
                                                              job_create_buffer,
                                                              job_create_texture,
                                                              create_sampler,
                                                              job_create_indirect_command_buffer,
                                                              job_create_function_table,
                                                              job_create_tensor,
                                                              job_create_structure};
    if (resource->handle) {
        return resource;
    }
    if (resource->is_being_created) {
        job_fail(job, use, "'%s' is described in terms of itself", resource->name);
    }
    if (job->creation_depth++ == JOB_DEPTH_LIMIT) {
        job_fail(job, use, "more than %d resources in a row are described by a later one",
                 JOB_DEPTH_LIMIT);
    }
    resource->is_being_created = true;
    job->has_untracked_resources |= is_untracked(resource->node);
    creators[resource->kind](job, resource);
    job->creation_depth--;
    return resource;
}

struct job_resource *job_look_up_resource(struct job *job, const struct job_node *name) {
    const char *text = job_read_string(job, name);
    return map_get(&job->resources_by_name, text, strlen(text));
}

struct job_resource *job_find_resource(struct job *job, const struct job_node *name,
                                       enum job_resource_kind kind) {
    struct job_resource *resource = job_look_up_resource(job, name);
    if (resource && resource->kind == kind) {
        return create(job, resource, name);
    }
    if (resource) {
        job_fail(job, name, "'%s' is a %s, but a %s is needed here", resource->name,
                 kind_names[resource->kind], kind_names[kind]);
    }
    struct job_suggestion suggestion = {name};
    ARRAY_FOR_EACH(other, &job->resources) {
        if ((*other)->kind == kind) {
            job_suggest(&suggestion, (*other)->name);
        }
    }
    job_fail_unknown(job, &suggestion, kind_names[kind]);
}

struct job_resource *job_find_memory(struct job *job, const struct job_node *name) {
    const struct job_resource *resource = job_look_up_resource(job, name);
    if (resource) {
        bool is_memory = resource->kind != JOB_HEAP && resource->kind != JOB_SAMPLER;
        return job_find_resource(job, name, is_memory ? resource->kind : JOB_BUFFER);
    }
    struct job_suggestion suggestion = {name};
    ARRAY_FOR_EACH(other, &job->resources) {
        job_suggest(&suggestion, (*other)->name);
    }
    job_fail_unknown(job, &suggestion, "buffer or texture");
}

struct job_resource *job_find_opaque_resource(struct job *job, const struct job_node *name,
                                              pw_type_kind kind) {
    struct job_resource *resource = job_look_up_resource(job, name);
    if (!resource || resource->kind <= JOB_SAMPLER) {
        job_fail(job, name, "'%s' is not the name of %s", name->text,
                 resource_kind_get(kind)->description);
    }
    return create(job, resource, name);
}

bool job_is_writable(const struct job_resource *resource) {
    if (resource->kind != JOB_TEXTURE) {
        return true;
    }
    const pw_texture_descriptor *texture = pw_texture_get_descriptor(resource->handle);
    return (texture->usage & (PW_TEXTURE_USAGE_SHADER_WRITE | PW_TEXTURE_USAGE_UNKNOWN)) &&
           texture->sample_count == 1 &&
           pixel_format_is_color(pixel_format_get(texture->pixel_format));
}

// Names become the names of files in the output folder, so all kinds share one set of them.
static void declare(struct job *job, enum job_resource_kind kind, struct job_pair pair) {
    const char *name = pair.key->text;
    if (!name[0] || strchr(name, '/') || strlen(name) > LONGEST_NAME) {
        job_fail(job, pair.key, "a name has 1 to %d bytes and no '/', since it names a file",
                 LONGEST_NAME);
    }
    struct map_entry *entry = map_insert(job->arena, &job->resources_by_name, name, strlen(name));
    if (entry->value) {
        job_fail(job, pair.key, "'%s' is already the name of a %s", name,
                 kind_names[((struct job_resource *)entry->value)->kind]);
    }
    struct job_resource *resource = ARENA_NEW(job->arena, struct job_resource);
    *resource = (struct job_resource){kind, name, pair.key, pair.value};
    entry->value = resource;
    ARRAY_PUSH(job->arena, &job->resources, resource);
}

const char *job_declare_image(struct job *job, const struct job_node *place, const pw_image *image,
                              bool is_srgb) {
    const char *identity = arena_format(&job->scratch.arena, "%p %d", image->pixels, is_srgb);
    void **name = job_shared_object(job, "image", identity, strlen(identity));
    if (!*name) {
        *name = arena_format(job->arena, "material/%u", job->resources_by_name.count);
        struct job_resource *texture = ARENA_NEW(job->arena, struct job_resource);
        *texture =
            (struct job_resource){JOB_TEXTURE, *name, place, .image = *image, .is_srgb = is_srgb};
        map_insert(job->arena, &job->resources_by_name, *name, strlen(*name))->value = texture;
    }
    return *name;
}

void job_load_resources(struct job *job, const struct job_node *const *sections) {
    for (int kind = 0; kind < JOB_RESOURCE_KIND_COUNT; kind++) {
        if (sections[kind]) {
            job_expect_kind(job, sections[kind], JOB_NODE_MAP);
        }
        for (uint32_t i = 0; sections[kind] && i < sections[kind]->count; i++) {
            declare(job, kind, sections[kind]->pairs[i]);
        }
    }
    ARRAY_FOR_EACH(resource, &job->resources) {
        create(job, *resource, (*resource)->place);
        job_scope_end(&job->scratch);
    }
    ARRAY_FOR_EACH(resource, &job->resources) {
        if ((*resource)->struct_type) {
            job_write_buffer_fields(job, *resource);
            job_scope_end(&job->scratch);
        }
    }
}

pw_buffer *job_staging_buffer(struct job *job, const struct job_node *place, uint64_t length) {
    const pw_buffer_descriptor descriptor = {.label = "staging", .length = length};
    return job_register(job, &job->scratch, place,
                        pw_buffer_create(job->device, &descriptor, &job->api_error), pw_release);
}

pw_blit_encoder *job_begin_transfer(struct job *job, const struct job_node *place,
                                    pw_command_buffer **commands) {
    *commands =
        job_register(job, &job->scratch, place,
                     pw_command_buffer_create(job->queue, NULL, &job->api_error), pw_release);
    return pw_blit_encoder_begin(*commands, "transfer");
}

void job_finish_transfer(struct job *job, const struct job_node *place, pw_blit_encoder *encoder,
                         pw_command_buffer *commands) {
    pw_blit_encoder_end_encoding(encoder);
    job_check(job, place, pw_command_buffer_commit(commands, &job->api_error));
    job_check(job, place, pw_command_buffer_wait_until_completed(commands, &job->api_error));
}
