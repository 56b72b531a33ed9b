// Indirect command buffers: draws or dispatches that are encoded once, by the host or by a shader,
// and executed any number of times. One is an opaque resource (see <pewter/resources.h>).
#ifndef PEWTER_INDIRECT_COMMANDS_H
#define PEWTER_INDIRECT_COMMANDS_H

#include <pewter/meshes.h>
#include <pewter/reflection.h>

typedef struct pw_indirect_command_buffer pw_indirect_command_buffer;

typedef enum pw_indirect_command_type {
    PW_INDIRECT_COMMAND_TYPE_DRAW = 1,
    PW_INDIRECT_COMMAND_TYPE_DRAW_INDEXED = 2,
    PW_INDIRECT_COMMAND_TYPE_DRAW_PATCHES = 4,
    PW_INDIRECT_COMMAND_TYPE_DRAW_INDEXED_PATCHES = 8,
    PW_INDIRECT_COMMAND_TYPE_CONCURRENT_DISPATCH = 32,
    PW_INDIRECT_COMMAND_TYPE_CONCURRENT_DISPATCH_THREADS = 64,
    PW_INDIRECT_COMMAND_TYPE_DRAW_MESH_THREADGROUPS = 128,
    PW_INDIRECT_COMMAND_TYPE_DRAW_MESH_THREADS = 256,
} pw_indirect_command_type;

typedef struct pw_indirect_command_buffer_descriptor {
    const char *label;
    uint32_t command_types; // pw_indirect_command_type bits: of draws, or of dispatches.
    uint32_t max_command_count;
    // What is inherited comes from the encoder that executes the commands. So do all textures
    // and samplers, and the fixed-function state that the flags at the end leave to it.
    bool inherits_pipeline;
    bool inherits_buffers;
    // A command uses only the indices below these.
    uint32_t max_vertex_buffer_bind_count;
    uint32_t max_fragment_buffer_bind_count;
    uint32_t max_kernel_buffer_bind_count;
    uint32_t max_object_buffer_bind_count;
    uint32_t max_mesh_buffer_bind_count;
    // Each draw has this state of its own, which is an encoder's default until it is set.
    bool sets_depth_stencil_state;
    bool sets_depth_bias;
    bool sets_depth_clip_mode;
    bool sets_cull_mode;
    bool sets_front_facing;
    bool sets_triangle_fill_mode;
} pw_indirect_command_buffer_descriptor;

// Its commands start empty, and an empty command does nothing.
PW_API pw_indirect_command_buffer *pw_indirect_command_buffer_create(
    pw_device *device, const pw_indirect_command_buffer_descriptor *descriptor, pw_error *error);
PW_API uint32_t pw_indirect_command_buffer_size(const pw_indirect_command_buffer *commands);

// Encoding on the host. These write at once, into the command with that number. The commands keep
// no pipeline or buffer alive.

PW_API bool pw_indirect_command_buffer_reset(pw_indirect_command_buffer *commands, uint32_t first,
                                             uint32_t count, pw_error *error);

// A render or a compute pipeline, made with `supports_indirect_commands`.
PW_API bool pw_indirect_command_set_pipeline(pw_indirect_command_buffer *commands, uint32_t number,
                                             void *pipeline, pw_error *error);
// `stage` is the type of function that takes the buffer.
PW_API bool pw_indirect_command_set_buffer(pw_indirect_command_buffer *commands, uint32_t number,
                                           pw_function_type stage, pw_buffer *buffer,
                                           uint64_t offset, uint32_t index, pw_error *error);
// For the kernel, or for the object function.
PW_API bool pw_indirect_command_set_threadgroup_memory_length(pw_indirect_command_buffer *commands,
                                                              uint32_t number, uint32_t length,
                                                              uint32_t index, pw_error *error);
PW_API bool pw_indirect_command_set_imageblock_size(pw_indirect_command_buffer *commands,
                                                    uint32_t number, uint32_t width,
                                                    uint32_t height, pw_error *error);
// Dispatches may overlap, unless the later one has a barrier.
PW_API bool pw_indirect_command_set_barrier(pw_indirect_command_buffer *commands, uint32_t number,
                                            bool has_barrier, pw_error *error);

// Each needs its flag in the descriptor.
PW_API bool pw_indirect_command_set_depth_stencil_state(pw_indirect_command_buffer *commands,
                                                        uint32_t number,
                                                        pw_depth_stencil_state *state,
                                                        pw_error *error);
PW_API bool pw_indirect_command_set_depth_bias(pw_indirect_command_buffer *commands,
                                               uint32_t number, float bias, float slope_scale,
                                               float clamp, pw_error *error);
PW_API bool pw_indirect_command_set_depth_clip_mode(pw_indirect_command_buffer *commands,
                                                    uint32_t number, pw_depth_clip_mode mode,
                                                    pw_error *error);
PW_API bool pw_indirect_command_set_cull_mode(pw_indirect_command_buffer *commands, uint32_t number,
                                              pw_cull_mode mode, pw_error *error);
PW_API bool pw_indirect_command_set_front_facing(pw_indirect_command_buffer *commands,
                                                 uint32_t number, pw_winding winding,
                                                 pw_error *error);
PW_API bool pw_indirect_command_set_triangle_fill_mode(pw_indirect_command_buffer *commands,
                                                       uint32_t number, pw_triangle_fill_mode mode,
                                                       pw_error *error);

// No draw has an `indirect_buffer`.
PW_API bool pw_indirect_command_draw(pw_indirect_command_buffer *commands, uint32_t number,
                                     const pw_draw *draw, pw_error *error);
PW_API bool pw_indirect_command_draw_patches(pw_indirect_command_buffer *commands, uint32_t number,
                                             const pw_patch_draw *draw, pw_buffer *factors,
                                             uint64_t factor_offset,
                                             uint32_t factor_instance_stride, pw_error *error);
PW_API bool pw_indirect_command_draw_meshes(pw_indirect_command_buffer *commands, uint32_t number,
                                            const pw_mesh_draw *draw, pw_error *error);
PW_API bool pw_indirect_command_dispatch_threadgroups(pw_indirect_command_buffer *commands,
                                                      uint32_t number, pw_size threadgroups,
                                                      pw_size threads_per_threadgroup,
                                                      pw_error *error);
PW_API bool pw_indirect_command_dispatch_threads(pw_indirect_command_buffer *commands,
                                                 uint32_t number, pw_size threads,
                                                 pw_size threads_per_threadgroup, pw_error *error);

// Executing. The commands are read and checked when their turn comes, so a mistake in one is an
// error of the command buffer's run. The encoder has to use the buffers that they name.

typedef struct pw_indirect_command_range {
    uint32_t first, count;
    // Optional. It holds the two numbers above, and replaces them.
    pw_buffer *indirect_buffer;
    uint64_t indirect_buffer_offset;
} pw_indirect_command_range;

PW_API void pw_render_encoder_execute_commands(pw_render_encoder *encoder,
                                               pw_indirect_command_buffer *commands,
                                               const pw_indirect_command_range *range);
PW_API void pw_compute_encoder_execute_commands(pw_compute_encoder *encoder,
                                                pw_indirect_command_buffer *commands,
                                                const pw_indirect_command_range *range);

PW_API void pw_blit_encoder_reset_commands(pw_blit_encoder *encoder,
                                           pw_indirect_command_buffer *commands, uint32_t first,
                                           uint32_t count);
// The two buffers must hold the same types of command.
PW_API void pw_blit_encoder_copy_commands(pw_blit_encoder *encoder,
                                          pw_indirect_command_buffer *source, uint32_t first,
                                          uint32_t count, pw_indirect_command_buffer *destination,
                                          uint32_t destination_first);

#endif
