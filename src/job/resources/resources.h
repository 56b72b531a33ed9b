// The things that a job names: heaps, buffers, textures and samplers.
#pragma once

#include "job/yaml/keys.h"
#include "job/yaml/numbers.h"

enum job_resource_kind {
    JOB_HEAP,
    JOB_BUFFER,
    JOB_TEXTURE,
    JOB_SAMPLER,
    JOB_INDIRECT_COMMAND_BUFFER,
    JOB_FUNCTION_TABLE,
    JOB_TENSOR,
    JOB_STRUCTURE,
    JOB_RESOURCE_KIND_COUNT, // Any kinds after JOB_SAMPLER are of opaque resources.
};

// A resource that a shader can reach through an argument buffer.
struct job_use {
    struct job_resource *resource;
    uint32_t usage; // pw_resource_usage bits.
};

struct job_uses {
    struct job_use *items;
    uint32_t count;
    uint32_t capacity;
};

struct job_resource {
    enum job_resource_kind kind;
    const char *name;
    const struct job_node *place; // Its name.
    const struct job_node *node;  // Its description.
    void *handle;
    bool is_being_created;

    // Of a texture that is a map of a model's material, and so has no description.
    pw_image image;
    bool is_srgb;

    // Of a buffer. One of a struct type counts as bytes.
    pw_scalar_type scalar;
    const pw_type *struct_type;
    struct job_uses uses;
    const void *visitor; // The latest list of uses that this one's were added to.

    ARRAY(pw_function *) functions;                        // Of a function table.
    const pw_acceleration_structure_descriptor *structure; // NULL if it has only a size.
};

// `sections` has the job's map for each kind, or NULL.
void job_load_resources(struct job *job, const struct job_node *const *sections);

// Looks up the name in a node. The resource is made on first use, so order does not matter.
struct job_resource *job_find_resource(struct job *job, const struct job_node *name,
                                       enum job_resource_kind kind);

// NULL if nothing has the name. The resource may not have been made yet.
struct job_resource *job_look_up_resource(struct job *job, const struct job_node *name);

// Whether shaders can write a buffer or a texture.
bool job_is_writable(const struct job_resource *resource);

// For a name that may be a buffer's or a texture's.
struct job_resource *job_find_memory(struct job *job, const struct job_node *name);

// For a name that stands where a shader declares that kind of opaque resource.
struct job_resource *job_find_opaque_resource(struct job *job, const struct job_node *name,
                                              pw_type_kind kind);

void job_create_heap(struct job *job, struct job_resource *heap);
void job_create_sampler(struct job *job, struct job_resource *sampler);

// The name of a sampler, or a description of one.
pw_sampler *job_read_sampler(struct job *job, const struct job_node *node);

// A heap's resources take its storage mode unless they give their own.
pw_storage_mode job_default_storage_mode(struct job *job, const struct job_node *description);

// Runs a blit pass of the job's own at once, to reach private memory.
pw_blit_encoder *job_begin_transfer(struct job *job, const struct job_node *place,
                                    pw_command_buffer **commands);
void job_finish_transfer(struct job *job, const struct job_node *place, pw_blit_encoder *encoder,
                         pw_command_buffer *commands);
pw_buffer *job_staging_buffer(struct job *job, const struct job_node *place, uint64_t length);

// Buffers. Fields are written once every resource exists, as they may point at any.
void job_create_buffer(struct job *job, struct job_resource *buffer);
void job_write_buffer_fields(struct job *job, struct job_resource *buffer);

// A buffer with no name, for bytes that are given where they are used.
struct job_resource *job_anonymous_buffer(struct job *job, const struct job_node *place,
                                          const void *bytes, uint64_t length);

// Valid until the scratch scope ends.
void *job_read_buffer(struct job *job, const struct job_resource *buffer, uint64_t offset,
                      uint64_t length);

// Puts bytes into a buffer now.
void job_write_buffer(struct job *job, const struct job_node *place,
                      const struct job_resource *buffer, uint64_t offset, const void *bytes,
                      uint64_t length);

// The array's elements, converted to the type. `bytes` has room for them.
void job_convert_array(struct job *job, const struct job_node *place, pw_scalar_type type,
                       const struct npy_array *array, char *bytes);

// An .npy file, or raw bytes taken as elements of `raw_type`. In scratch memory.
struct npy_array job_load_array(struct job *job, const struct job_node *file,
                                pw_scalar_type raw_type);

void job_create_indirect_command_buffer(struct job *job, struct job_resource *commands);
extern const struct job_key job_indirect_command_buffer_keys[];

// Textures
void job_create_texture(struct job *job, struct job_resource *texture);

// Gives an image a name that no resource of the job's can have. Its texture is made on first use.
const char *job_declare_image(struct job *job, const struct job_node *place, const pw_image *image,
                              bool is_srgb);

// Keys that heaps, buffers and textures all take.
#define JOB_RESOURCE_KEYS(tracking)                                                                \
    {"cpuCacheMode", JOB_KEY_WORD, JOB_HINT, .words = JOB_WORDS("defaultCache", "writeCombined")}, \
    {                                                                                              \
        "hazardTrackingMode", JOB_KEY_WORD, AT(tracking),                                          \
            .words = JOB_WORDS("default", "untracked", "tracked")                                  \
    }

extern const struct job_key job_heap_keys[];
extern const struct job_key job_buffer_keys[];
extern const struct job_key job_texture_keys[];
extern const struct job_key job_sampler_keys[];
