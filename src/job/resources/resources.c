// Declares a job's resources, finds them by name, and creates each at its first use.
#include "job/resources/resources.h"

#include "base/formats/pixel_format.h"
#include "base/resource_kind.h"
#include "job/resources/function_tables.h"
#include "job/resources/structures.h"
#include "job/resources/tensors.h"
#include <string.h>

#define LONGEST_NAME 200 // Leaves room in a file name for what is added to it.

static const struct {
    const char *name;
    void (*create)(struct job *job, struct job_resource *resource);
} kinds[JOB_RESOURCE_KIND_COUNT] = {
    [JOB_HEAP] = {"heap", job_create_heap},
    [JOB_BUFFER] = {"buffer", job_create_buffer},
    [JOB_TEXTURE] = {"texture", job_create_texture},
    [JOB_SAMPLER] = {"sampler", job_create_sampler},
    [JOB_INDIRECT_COMMAND_BUFFER] = {"indirect command buffer", job_create_indirect_command_buffer},
    [JOB_FUNCTION_TABLE] = {"function table", job_create_function_table},
    [JOB_TENSOR] = {"tensor", job_create_tensor},
    [JOB_STRUCTURE] = {"structure", job_create_structure},
};

static bool is_untracked(const struct job_node *description) {
    const struct job_node *mode = description && description->kind == JOB_NODE_MAP
                                      ? job_find(description, "hazardTrackingMode")
                                      : NULL;
    return mode && mode->text && strcmp(mode->text, "untracked") == 0;
}

static struct job_resource *create(struct job *job, struct job_resource *resource,
                                   const struct job_node *use) {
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
    kinds[resource->kind].create(job, resource);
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
                 kinds[resource->kind].name, kinds[kind].name);
    }
    struct job_suggestion suggestion = {name};
    ARRAY_FOR_EACH(other, &job->resources) {
        if ((*other)->kind == kind) {
            job_suggest(&suggestion, (*other)->name);
        }
    }
    job_fail_unknown(job, &suggestion, kinds[kind].name);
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
                 kinds[((struct job_resource *)entry->value)->kind].name);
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
