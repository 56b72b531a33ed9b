// Argument encoders, which fill in argument buffers, and residency sets, which declare what those
// point at.
#ifndef PEWTER_ARGUMENT_BUFFERS_H
#define PEWTER_ARGUMENT_BUFFERS_H

#include <pewter/reflection.h>
#include <pewter/types.h>

// Argument encoders. An index is a member's [[id(n)]], written or implied. One thread at a time
// uses an encoder.

// Describes one member of an argument buffer, for an encoder that is made without a function.
typedef struct pw_argument_descriptor {
    uint32_t index;
    pw_type_kind kind;     // A scalar, vector, matrix or resource.
    pw_scalar_type scalar; // Of a scalar, a vector or a matrix.
    uint32_t rows;         // A vector's length, or that of a matrix's columns.
    uint32_t columns;      // Of a matrix.
    uint32_t array_length; // Each element takes an index. Default: 1.
    uint32_t alignment;    // A power of two. Default, and the least: the type's.
} pw_argument_descriptor;

// Members lie in the order of their indices, as the compiler would lay them out.
PW_API pw_argument_encoder *pw_argument_encoder_create(const pw_argument_descriptor *arguments,
                                                       size_t count, pw_error *error);

// For what the function has at [[buffer(buffer_index)]].
PW_API pw_argument_encoder *pw_argument_encoder_create_with_function(pw_function *function,
                                                                     uint32_t buffer_index,
                                                                     pw_error *error);

// For the argument buffer that a pointer member points at.
PW_API pw_argument_encoder *pw_argument_encoder_create_nested(pw_argument_encoder *encoder,
                                                              uint32_t index, pw_error *error);

PW_API uint64_t pw_argument_encoder_encoded_length(const pw_argument_encoder *encoder);
PW_API uint64_t pw_argument_encoder_alignment(const pw_argument_encoder *encoder);

// Chooses where the calls below write: an element of the array that starts at `offset`. The encoder
// keeps that buffer alive, but not the resources that it writes there. NULL chooses nothing.
PW_API bool pw_argument_encoder_set_argument_buffer(pw_argument_encoder *encoder, pw_buffer *buffer,
                                                    uint64_t offset, uint64_t array_element,
                                                    pw_error *error);

// These write at once. A NULL resource writes a null one.
PW_API bool pw_argument_encoder_set_buffer(pw_argument_encoder *encoder, pw_buffer *buffer,
                                           uint64_t offset, uint32_t index, pw_error *error);
PW_API bool pw_argument_encoder_set_texture(pw_argument_encoder *encoder, pw_texture *texture,
                                            uint32_t index, pw_error *error);
PW_API bool pw_argument_encoder_set_sampler(pw_argument_encoder *encoder, pw_sampler *sampler,
                                            uint32_t index, pw_error *error);
PW_API bool pw_argument_encoder_set_depth_stencil_state(pw_argument_encoder *encoder,
                                                        pw_depth_stencil_state *state,
                                                        uint32_t index, pw_error *error);
// For the other kinds of resource.
PW_API bool pw_argument_encoder_set_resource(pw_argument_encoder *encoder, void *resource,
                                             uint32_t index, pw_error *error);

// Where to write a member that is plain data.
PW_API void *pw_argument_encoder_constant_data(pw_argument_encoder *encoder, uint32_t index,
                                               pw_error *error);

// Residency sets. A set stands for `use_resource` or `use_heap` of each of its allocations, in
// every pass of a command buffer. An allocation is a buffer, a texture or a heap, and the set keeps
// it alive.

// The label may be NULL.
PW_API pw_residency_set *pw_residency_set_create(pw_device *device, const char *label,
                                                 pw_error *error);

// Command buffers see these changes after the set's next commit.
PW_API bool pw_residency_set_add(pw_residency_set *set, void *allocation, pw_error *error);
PW_API void pw_residency_set_remove(pw_residency_set *set, void *allocation);
PW_API void pw_residency_set_remove_all(pw_residency_set *set);
PW_API void pw_residency_set_commit(pw_residency_set *set);

// These count changes that have not been committed.
PW_API bool pw_residency_set_contains(pw_residency_set *set, const void *allocation);
// Lists up to `capacity` allocations, in no order, and returns how many there are.
PW_API size_t pw_residency_set_list(pw_residency_set *set, void **allocations, size_t capacity);

// The bytes of the allocations, as of the last commit.
PW_API uint64_t pw_residency_set_allocated_size(pw_residency_set *set);

// A command buffer takes what its sets and its queue's hold when it is committed.
PW_API void pw_command_buffer_use_residency_set(pw_command_buffer *commands, pw_residency_set *set);
PW_API bool pw_command_queue_add_residency_set(pw_command_queue *queue, pw_residency_set *set,
                                               pw_error *error);
PW_API void pw_command_queue_remove_residency_set(pw_command_queue *queue, pw_residency_set *set);

#endif
