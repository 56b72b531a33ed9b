// Pewter's device API: Metal's objects and words, in C. This header includes all of it.
//
// Conventions
//   Names        `-[MTLRenderCommandEncoder setVertexBytes:...]` is
//                `pw_render_encoder_set_vertex_bytes`, and `newBuffer...` is `pw_buffer_create`.
//   Descriptors  A member left at zero takes Metal's default. Descriptors and the strings in them
//                are copied, so they need not outlive the call.
//   Ownership    What a `_create` function returns is yours to `pw_release`. Everything else is
//                borrowed. An object keeps alive what it was made from, and a command buffer what
//                it uses, so anything may be released as soon as you no longer name it.
//   Failure      See <pewter/error.h>. Encoders return nothing: their first failure is kept by the
//                command buffer and returned by `pw_command_buffer_commit`.
//   Threads      Any function may be called from any thread, but one command buffer and its
//                encoder are recorded by one thread at a time.
//   Coordinates  Clip z runs from 0 to w. Clip y = +1 is row 0 of a texture, which v = 0 samples.
#ifndef PEWTER_PEWTER_H
#define PEWTER_PEWTER_H

#include <pewter/acceleration_structures.h>
#include <pewter/argument_buffers.h>
#include <pewter/commands.h>
#include <pewter/device.h>
#include <pewter/encoders.h>
#include <pewter/error.h>
#include <pewter/fields.h>
#include <pewter/formats.h>
#include <pewter/function_tables.h>
#include <pewter/indirect_commands.h>
#include <pewter/inspection.h>
#include <pewter/library.h>
#include <pewter/meshes.h>
#include <pewter/names.h>
#include <pewter/pipelines.h>
#include <pewter/reflection.h>
#include <pewter/resources.h>
#include <pewter/stitching.h>
#include <pewter/tensors.h>
#include <pewter/tiles.h>
#include <pewter/types.h>

#endif
