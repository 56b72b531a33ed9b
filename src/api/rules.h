// Every rule that the API enforces, in one table.
//
// A failure's message is what the call site says went wrong, followed by the rule's advice on what
// to change. The names are public, in `pw_error.rule`, and never change.
#pragma once

#include "base/error.h"
#include <pewter/names.h>

// X(identifier, name, status, advice)
// clang-format off
#define API_RULES(X) \
    X(MISSING_ARGUMENT, "missing-argument", INVALID, "Give it a value") \
    X(UNKNOWN_ENUMERATOR, "unknown-enumerator", INVALID, "Use one of its named values") \
    X(OTHER_DEVICE, "other-device", INVALID, "Create everything that is used together on one device") \
    X(DEVICE_OPTION, "device-option", INVALID, "Leave it at zero for the default") \
    X(MISSING_FEATURE, "missing-feature", UNSUPPORTED, "`pewter devices` lists what each device has") \
    X(TOO_MANY_RESOURCES, "too-many-resources", OUT_OF_MEMORY, "Release some, or put several in one") \
    \
    X(STORAGE_MODE, "storage-mode", INVALID, "Choose another storage mode") \
    X(HEAP_FULL, "heap-full", OUT_OF_MEMORY, "Make the heap larger, or make a resource in it aliasable") \
    X(HEAP_PLACEMENT, "heap-placement", INVALID, "Place it by the size and alignment that the device reports") \
    X(BUFFER_LENGTH, "buffer-length", INVALID, "Give a length in that range") \
    X(BUFFER_RANGE, "buffer-range", INVALID, "Shorten the range or lengthen the buffer") \
    X(OFFSET_ALIGNMENT, "offset-alignment", INVALID, "Round the offset up") \
    X(TEXTURE_SIZE, "texture-size", INVALID, "Make it smaller") \
    X(TEXTURE_TYPE, "texture-type", INVALID, "Change that, or the texture type") \
    X(MIPMAP_COUNT, "mipmap-count", INVALID, "Ask for fewer levels") \
    X(SAMPLE_COUNT, "sample-count", INVALID, "Use 1, 2 or 4") \
    X(TEXTURE_USAGE, "texture-usage", INVALID, "Change the usage in the texture's descriptor") \
    X(SWIZZLED_WRITE, "swizzled-write", INVALID, "Write to the texture without it, and read through a swizzled view") \
    X(TEXTURE_OVER_BUFFER, "texture-over-buffer", INVALID, "Use an ordinary texture and copy into it") \
    X(VIEW_FORMAT, "view-format", INVALID, "Use a colour format with texels of the same size") \
    X(VIEW_TYPE, "view-type", INVALID, "Give the view a type of the same kind") \
    X(TEXTURE_RANGE, "texture-range", INVALID, "Keep inside the texture") \
    X(TEXEL_LAYOUT, "texel-layout", INVALID, "Leave it at zero for tightly packed texels") \
    X(SAMPLER_RANGE, "sampler-range", INVALID, "Give a value in that range") \
    X(SAMPLER_PIXEL_COORDINATES, "sampler-pixel-coordinates", INVALID, "Change that, or use normalized coordinates") \
    \
    X(UNKNOWN_FUNCTION, "unknown-function", INVALID, "Name a vertex, fragment or kernel function of the library") \
    X(CONSTANT_TYPE, "constant-type", INVALID, "Give a value of the declared type") \
    X(CONSTANTS_OPEN, "constants-open", INVALID, "Create the function with values for its constants") \
    X(FUNCTION_STAGE, "function-stage", INVALID, "Give a function of the right kind") \
    X(RASTERIZATION, "rasterization", INVALID, "Disable rasterization exactly when the vertex function returns void") \
    X(ATTRIBUTE_MISSING, "attribute-missing", INVALID, "Add it to the vertex descriptor") \
    X(ATTRIBUTE_FORMAT, "attribute-format", INVALID, "Read it as float or half, or use an integer format of the same sign") \
    X(VERTEX_LAYOUT, "vertex-layout", INVALID, "Correct the vertex descriptor") \
    X(VARYING_MISSING, "varying-missing", INVALID, "Return a member with the same name, or the same [[user(name)]]") \
    X(VARYING_TYPE, "varying-type", INVALID, "Give it one type in both functions") \
    X(ATTACHMENT_FORMAT, "attachment-format", INVALID, "Use a pixel format of the right kind") \
    X(ATTACHMENT_MISSING, "attachment-missing", INVALID, "Add the attachment") \
    X(COLOR_TYPE, "color-type", INVALID, "Change the shader's type or the pixel format") \
    X(COLOR_COMPONENTS, "color-components", INVALID, "Return a component for every channel") \
    X(BLEND_INTEGER, "blend-integer", INVALID, "Turn blending off for it") \
    X(BLEND_SOURCE, "blend-source", INVALID, "Return a [[color(0), index(1)]] member, and blend with it only in attachment 0") \
    X(PRIMITIVE_TOPOLOGY, "primitive-topology", INVALID, "Set the pipeline's inputPrimitiveTopology to what is drawn") \
    \
    X(ALREADY_COMMITTED, "already-committed", INVALID, "Create a new command buffer") \
    X(NOT_COMMITTED, "not-committed", INVALID, "Commit it first") \
    X(WAIT_IN_HANDLER, "wait-in-handler", INVALID, "Wait on another thread") \
    X(ENCODER_OPEN, "encoder-open", INVALID, "End its encoding first") \
    X(ENCODER_ENDED, "encoder-ended", INVALID, "Begin a new one") \
    X(PASS_SIZE, "pass-size", INVALID, "Give a render target size that every attachment covers") \
    X(PASS_SAMPLE_COUNT, "pass-sample-count", INVALID, "Give them all one sample count") \
    X(ATTACHMENT_REPEATED, "attachment-repeated", INVALID, "Give each attachment its own texture, level or slice") \
    X(MEMORYLESS_ACTION, "memoryless-action", INVALID, "Use clear or dontCare to load it, and dontCare or multisampleResolve to store it") \
    X(RESOLVE, "resolve", INVALID, "Resolve a multisample texture into a single-sample one of its format and size") \
    X(NO_PIPELINE, "no-pipeline", INVALID, "Set one first") \
    X(PIPELINE_FORMAT, "pipeline-format", INVALID, "Create the pipeline with the formats of the pass") \
    X(PIPELINE_SAMPLE_COUNT, "pipeline-sample-count", INVALID, "Create the pipeline with the sample count of the pass") \
    X(VIEWPORT, "viewport", INVALID, "Give 1 to 16 viewports of finite numbers") \
    X(SCISSOR, "scissor", INVALID, "Give 1 to 16 rectangles inside the render target") \
    X(BINDING_INDEX, "binding-index", INVALID, "Use a lower index, or an argument buffer") \
    X(INLINE_BYTES, "inline-bytes", INVALID, "Put the data in a buffer") \
    X(UNBOUND_ARGUMENT, "unbound-argument", INVALID, "Bind it for that stage; each stage has its own tables") \
    X(BUFFER_TOO_SHORT, "buffer-too-short", INVALID, "Bind more bytes; padding counts, and a float3 takes 16") \
    X(TEXTURE_ARGUMENT, "texture-argument", INVALID, "Change the texture or the argument's type") \
    X(THREADGROUP_SIZE, "threadgroup-size", INVALID, "Change the threads per threadgroup") \
    X(THREADGROUP_MEMORY, "threadgroup-memory", INVALID, "Use less threadgroup memory") \
    X(THREADGROUP_MEMORY_LENGTH, "threadgroup-memory-length", INVALID, "Round the length up") \
    X(GRID_SIZE, "grid-size", INVALID, "Split the work over more dimensions or dispatches") \
    X(COPY_OVERLAP, "copy-overlap", INVALID, "Copy through another resource") \
    X(COPY_MISMATCH, "copy-mismatch", INVALID, "Copy between textures that are alike, or convert in a shader") \
    X(BLIT_OPTION, "blit-option", INVALID, "Name the depth or the stencil part exactly when the format has both") \
    X(MIPMAP_GENERATION, "mipmap-generation", INVALID, "Use a filterable colour texture with more than one level") \
    X(TIMEOUT, "timeout", TIMEOUT, "If it only needs longer, raise the timeout") \
    X(CANCELLED, "cancelled", CANCELLED, "Its results are incomplete")
// clang-format on

#define API_RULE_IDENTIFIER(identifier, ...) API_RULE_##identifier,
enum api_rule {
    API_RULES(API_RULE_IDENTIFIER) API_RULE_COUNT
};

const char *api_rule_name(enum api_rule rule);

// All return false after filling the error, which may be NULL.
bool api_fail(pw_error *error, enum api_rule rule, const char *format, ...) PRINTF_LIKE(3, 4);

// Fails if the pointer is NULL. `what` is a phrase such as "the descriptor".
static inline bool api_require(const void *pointer, const char *what, pw_error *error) {
    if (!pointer) {
        api_fail(error, API_RULE_MISSING_ARGUMENT, "%s is NULL", what);
    }
    return pointer != NULL;
}

// Zero passes, as the default. `what` names the member.
bool api_check_enum(pw_enum type, uint32_t value, const char *what, pw_error *error);

bool api_check_alignment(uint64_t offset, uint64_t alignment, const char *what, pw_error *error);
