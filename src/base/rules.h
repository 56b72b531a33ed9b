// Every rule that an error or a shader validation report can name, in one table.
//
// The names are public, in `pw_error.rule` and `pw_shader_report.rule`, and never change. Code
// refers to a rule by its identifier, so the compiler catches a misspelt one, and a rule has the
// same status wherever it is broken.
#pragma once

#include <pewter/error.h>

// clang-format off

// What the API checks in each call: X(identifier, name, status, enforcement, advice)
//
// ALWAYS: on a Mac the call fails, or has no result that a program could rely on.
// DEBUG_LAYER: a Mac carries on unless its debug layer is on. So does a device that has
// `relaxes_debug_rules`, wherever the check calls `api_relax`; docs/api.md lists those cases.
//
// `api_fail` appends the advice to the message.
#define API_RULES(X) \
    X(MISSING_ARGUMENT, "missing-argument", INVALID, ALWAYS, "Give it a value") \
    X(UNKNOWN_ENUMERATOR, "unknown-enumerator", INVALID, ALWAYS, "Use one of its named values") \
    X(OTHER_DEVICE, "other-device", INVALID, ALWAYS, "Create everything that is used together on one device") \
    X(DEVICE_OPTION, "device-option", INVALID, ALWAYS, "Leave it at zero for the default") \
    X(MISSING_FEATURE, "missing-feature", UNSUPPORTED, ALWAYS, "`pewter devices` lists what each device has") \
    X(TOO_MANY_RESOURCES, "too-many-resources", OUT_OF_MEMORY, ALWAYS, "Release some, or put several in one") \
    \
    X(STORAGE_MODE, "storage-mode", INVALID, ALWAYS, "Choose another storage mode") \
    X(BUFFER_STORAGE_MODE, "buffer-storage-mode", INVALID, DEBUG_LAYER, "Give the texture the storage mode of its buffer") \
    X(HEAP_FULL, "heap-full", OUT_OF_MEMORY, ALWAYS, "Make the heap larger, or make a resource in it aliasable") \
    X(HEAP_PLACEMENT, "heap-placement", INVALID, ALWAYS, "Place it by the size and alignment that the device reports") \
    X(BUFFER_LENGTH, "buffer-length", INVALID, ALWAYS, "Give a length in that range") \
    X(BUFFER_RANGE, "buffer-range", INVALID, DEBUG_LAYER, "Shorten the range or lengthen the buffer") \
    X(OFFSET_ALIGNMENT, "offset-alignment", INVALID, DEBUG_LAYER, "Round the offset up") \
    X(TEXTURE_SIZE, "texture-size", INVALID, ALWAYS, "Make it smaller") \
    X(TEXTURE_TYPE, "texture-type", INVALID, ALWAYS, "Change that, or the texture type") \
    X(MIPMAP_COUNT, "mipmap-count", INVALID, ALWAYS, "Ask for fewer levels") \
    X(SAMPLE_COUNT, "sample-count", INVALID, ALWAYS, "Use 1, 2 or 4") \
    X(TEXTURE_USAGE, "texture-usage", INVALID, DEBUG_LAYER, "Change the usage in the texture's descriptor") \
    X(FORMAT_CAPABILITY, "format-capability", INVALID, DEBUG_LAYER, "Choose a pixel format that can do that") \
    X(SWIZZLED_WRITE, "swizzled-write", INVALID, ALWAYS, "Write to the texture without it, and read through a swizzled view") \
    X(TEXTURE_OVER_BUFFER, "texture-over-buffer", INVALID, ALWAYS, "Use an ordinary texture and copy into it") \
    X(VIEW_FORMAT, "view-format", INVALID, ALWAYS, "Use a colour format with texels of the same size, or a compressed format's sRGB or signed twin") \
    X(VIEW_TYPE, "view-type", INVALID, ALWAYS, "Give the view a type of the same kind") \
    X(TEXTURE_RANGE, "texture-range", INVALID, ALWAYS, "Keep inside the texture") \
    X(BLOCK_ALIGNMENT, "block-alignment", INVALID, ALWAYS, "Start at the corner of a block, and end at another or at the edge of the level") \
    X(BLOCK_OVERHANG, "block-overhang", INVALID, DEBUG_LAYER, "Clamp the size to the edge of the level") \
    X(TEXEL_LAYOUT, "texel-layout", INVALID, ALWAYS, "Leave it at zero for tightly packed texels") \
    X(TENSOR_SHAPE, "tensor-shape", INVALID, ALWAYS, "Change the dimensions") \
    X(TENSOR_STRIDES, "tensor-strides", INVALID, ALWAYS, "Change the strides or the offset") \
    X(TENSOR_SLICE, "tensor-slice", INVALID, ALWAYS, "Give slices that are inside their tensors, and alike in data type and count") \
    X(SAMPLER_RANGE, "sampler-range", INVALID, ALWAYS, "Give a value in that range") \
    X(SAMPLER_PIXEL_COORDINATES, "sampler-pixel-coordinates", INVALID, ALWAYS, "Change that, or use normalized coordinates") \
    \
    X(UNKNOWN_FUNCTION, "unknown-function", INVALID, ALWAYS, "Name an entry point or a visible function of the library") \
    X(UNKNOWN_CONSTANT, "unknown-constant", INVALID, ALWAYS, "Name a function constant of the library") \
    X(CONSTANT_TYPE, "constant-type", INVALID, ALWAYS, "Give a value of the declared type") \
    X(CONSTANT_MISSING, "function-constant-missing", INVALID, DEBUG_LAYER, "Give it one, or test is_function_constant_defined first") \
    X(CONSTANTS_OPEN, "constants-open", INVALID, ALWAYS, "Create the function with values for its constants") \
    X(FUNCTION_STAGE, "function-stage", INVALID, ALWAYS, "Give a function of the right kind") \
    X(LINKED_NAME, "linked-name", INVALID, ALWAYS, "Give one of them a specializedName") \
    X(STITCHING_GRAPH, "stitching-graph", INVALID, ALWAYS, "Give each call one value of the right type for each parameter") \
    X(DYNAMIC_LIBRARY, "dynamic-library", INVALID, ALWAYS, "Build it with an install name, and put it there or preload it") \
    X(FUNCTION_NOT_LINKED, "function-not-linked", INVALID, ALWAYS, "List it among the stage's linked functions") \
    X(ADDING_FUNCTIONS, "adding-functions", INVALID, ALWAYS, "Set supportAddingBinaryFunctions for that stage") \
    X(CALL_STACK_DEPTH, "call-stack-depth", INVALID, ALWAYS, "Lower it, or turn the recursion into a loop") \
    X(FUNCTION_TABLE_INDEX, "function-table-index", INVALID, ALWAYS, "Keep inside the table's functionCount") \
    X(RASTERIZATION, "rasterization", INVALID, ALWAYS, "Disable rasterization exactly when the vertex function returns void") \
    X(SAMPLER_COUNT, "sampler-count", INVALID, ALWAYS, "Use fewer, or put some in an argument buffer") \
    X(ATTRIBUTE_MISSING, "attribute-missing", INVALID, ALWAYS, "Add it to the vertex descriptor") \
    X(ATTRIBUTE_FORMAT, "attribute-format", INVALID, ALWAYS, "Read an integer format as integers of its sign that are at least as wide, and any format but int and uint as float or half") \
    X(VERTEX_LAYOUT, "vertex-layout", INVALID, ALWAYS, "Correct the vertex descriptor") \
    X(VARYING_MISSING, "varying-missing", INVALID, ALWAYS, "Return a member with the same name, or the same [[user(name)]]") \
    X(VARYING_TYPE, "varying-type", INVALID, ALWAYS, "Give it one type in both functions") \
    X(ATTACHMENT_FORMAT, "attachment-format", INVALID, ALWAYS, "Use a pixel format of the right kind") \
    X(DEPTH_STENCIL_FORMATS, "depth-stencil-formats", INVALID, DEBUG_LAYER, "Use depth32Float_stencil8 for both, or for neither") \
    X(ATTACHMENT_MISSING, "attachment-missing", INVALID, DEBUG_LAYER, "Add the attachment") \
    X(COLOR_TYPE, "color-type", INVALID, ALWAYS, "Change the shader's type or the pixel format") \
    X(COLOR_COMPONENTS, "color-components", INVALID, ALWAYS, "Return a component for every channel") \
    X(BLEND_INTEGER, "blend-integer", INVALID, ALWAYS, "Turn blending off for it") \
    X(BLEND_SOURCE, "blend-source", INVALID, ALWAYS, "Return a [[color(0), index(1)]] member, and blend with it only in attachment 0") \
    X(TESSELLATION_FACTOR, "tessellation-factor", INVALID, DEBUG_LAYER, "Give a maxTessellationFactor up to 64: a power of two for pow2, and even for the fractional modes") \
    X(CONTROL_POINTS, "control-points", INVALID, ALWAYS, "Make the draw agree with the vertex function's [[patch]] and with the pipeline") \
    X(AMPLIFICATION_COUNT, "amplification-count", INVALID, ALWAYS, "Keep it from 1 to the pipeline's maxVertexAmplificationCount, which is at most 8") \
    X(MESH_FUNCTION, "mesh-function", INVALID, ALWAYS, "Give the pipeline a vertex function, or else a mesh function") \
    X(PAYLOAD_LENGTH, "payload-length", INVALID, ALWAYS, "Give a payloadMemoryLength from the payload's size to 16384") \
    X(MESH_GRID, "mesh-grid", INVALID, DEBUG_LAYER, "Split the meshes over several draws, or use an object function") \
    X(DRAW_KIND, "draw-kind", INVALID, ALWAYS, "Use the kind of draw that the pipeline's functions are for") \
    X(PRIMITIVE_TOPOLOGY, "primitive-topology", INVALID, DEBUG_LAYER, "Set the pipeline's inputPrimitiveTopology to what is drawn") \
    \
    X(ALREADY_COMMITTED, "already-committed", INVALID, ALWAYS, "Create a new command buffer") \
    X(NOT_COMMITTED, "not-committed", INVALID, ALWAYS, "Commit it first") \
    X(WAIT_IN_HANDLER, "wait-in-handler", INVALID, ALWAYS, "Wait on another thread") \
    X(ENCODER_OPEN, "encoder-open", INVALID, ALWAYS, "End its encoding first") \
    X(ENCODER_ENDED, "encoder-ended", INVALID, ALWAYS, "Begin a new one") \
    X(PASS_SIZE, "pass-size", INVALID, ALWAYS, "Give a render target size that every attachment covers") \
    X(PASS_SAMPLE_COUNT, "pass-sample-count", INVALID, ALWAYS, "Give them all one sample count") \
    X(ATTACHMENT_REPEATED, "attachment-repeated", INVALID, ALWAYS, "Give each attachment its own texture, level or slice") \
    X(MEMORYLESS_ACTION, "memoryless-action", INVALID, ALWAYS, "Use clear or dontCare to load it, and dontCare or multisampleResolve to store it") \
    X(RESOLVE, "resolve", INVALID, DEBUG_LAYER, "Resolve a multisample texture into a single-sample one of its format and size") \
    X(NO_PIPELINE, "no-pipeline", INVALID, ALWAYS, "Set one first") \
    X(PIPELINE_FORMAT, "pipeline-format", INVALID, DEBUG_LAYER, "Create the pipeline with the formats of the pass") \
    X(PIPELINE_SAMPLE_COUNT, "pipeline-sample-count", INVALID, ALWAYS, "Create the pipeline with the sample count of the pass") \
    X(VIEWPORT, "viewport", INVALID, ALWAYS, "Give 1 to 16 viewports of finite numbers") \
    X(SCISSOR, "scissor", INVALID, DEBUG_LAYER, "Give 1 to 16 rectangles inside the render target") \
    X(VISIBILITY_OFFSET, "visibility-offset", INVALID, DEBUG_LAYER, "Keep the results in the first 256 KiB of the buffer") \
    X(BINDING_INDEX, "binding-index", INVALID, ALWAYS, "Use a lower index, or an argument buffer") \
    X(INLINE_BYTES, "inline-bytes", INVALID, DEBUG_LAYER, "Put the data in a buffer") \
    X(INLINE_BYTES_WRITABLE, "inline-bytes-writable", INVALID, DEBUG_LAYER, "Declare the argument `constant` or `const device`, or bind a buffer") \
    X(UNBOUND_ARGUMENT, "unbound-argument", INVALID, DEBUG_LAYER, "Bind it for that stage; each stage has its own tables") \
    X(BUFFER_TOO_SHORT, "buffer-too-short", INVALID, DEBUG_LAYER, "Bind more bytes; padding counts, and a float3 takes 16") \
    X(RESOURCE_KIND, "resource-kind", INVALID, ALWAYS, "Give the kind of resource that the shader declares") \
    X(TEXTURE_ARGUMENT, "texture-argument", INVALID, ALWAYS, "Change the texture or the argument's type") \
    X(THREADGROUP_SIZE, "threadgroup-size", INVALID, DEBUG_LAYER, "Change the threads per threadgroup") \
    X(THREADGROUP_MEMORY, "threadgroup-memory", INVALID, ALWAYS, "Use less threadgroup memory") \
    X(THREADGROUP_MEMORY_LENGTH, "threadgroup-memory-length", INVALID, DEBUG_LAYER, "Round the length up") \
    X(GRID_SIZE, "grid-size", INVALID, ALWAYS, "Split the work over more dimensions or dispatches") \
    X(GRID_ARGUMENT, "grid-argument", INVALID, DEBUG_LAYER, "Give the argument a type with more components or more bits") \
    X(EMPTY_RANGE, "empty-range", INVALID, DEBUG_LAYER, "Leave the command out") \
    X(COPY_MISMATCH, "copy-mismatch", INVALID, DEBUG_LAYER, "Copy between textures that are alike, or convert in a shader") \
    X(BLIT_OPTION, "blit-option", INVALID, ALWAYS, "Name the depth or the stencil part exactly when the format has both") \
    X(MIPMAP_GENERATION, "mipmap-generation", INVALID, DEBUG_LAYER, "Use a filterable colour texture with more than one level") \
    X(STORE_ACTION, "store-action", INVALID, DEBUG_LAYER, "Set the store actions that the pass leaves unknown, and no others, before it ends") \
    X(TILE_FUNCTION, "tile-function", INVALID, ALWAYS, "See docs/tiles.md for what each kind of pipeline takes") \
    X(TILE_SIZE, "tile-size", INVALID, ALWAYS, "Use 16x16, 32x16 or, with fewer than 4 samples, 32x32") \
    X(TILE_MEMORY, "tile-memory", INVALID, ALWAYS, "Keep less in a tile, or give the pass smaller tiles or its imageblockSampleLength") \
    X(TILE_THREADGROUP_RANGE, "tile-threadgroup-range", INVALID, ALWAYS, "Raise the threadgroupMemoryLength of the pass") \
    X(THREADS_PER_TILE, "threads-per-tile", INVALID, DEBUG_LAYER, "Dispatch the tile's width and height, or less for a kernel that need not match it") \
    X(IMAGEBLOCK_LENGTH, "imageblock-length", INVALID, DEBUG_LAYER, "Give the pass the imageblockSampleLength of its largest pipeline") \
    X(IMAGEBLOCK_SIZE, "imageblock-size", INVALID, ALWAYS, "Use powers of two, and at most 1024 pixels") \
    X(RENDER_BARRIER, "render-barrier", UNSUPPORTED, ALWAYS, "End the pass and begin another") \
    X(STRUCTURE_DESCRIPTOR, "structure-descriptor", INVALID, ALWAYS, "Correct the descriptor of the acceleration structure") \
    X(STRUCTURE_SIZE, "structure-size", INVALID, ALWAYS, "Create it with the size that the device gives for the descriptor") \
    X(ARGUMENT_LAYOUT, "argument-layout", INVALID, ALWAYS, "Correct the argument descriptors") \
    X(ARGUMENT_INDEX, "argument-index", INVALID, ALWAYS, "Give the index of an argument of that kind") \
    X(INDIRECT_COMMAND, "indirect-command", INVALID, ALWAYS, "Keep to what the indirect command buffer was made for") \
    X(INDIRECT_BIND_COUNT, "indirect-bind-count", INVALID, DEBUG_LAYER, "Raise that count in the indirect command buffer's descriptor") \
    X(INDIRECT_PIPELINE, "indirect-pipeline", INVALID, ALWAYS, "Make the pipeline with supportIndirectCommandBuffers, and pass textures and samplers in an argument buffer") \
    X(NOT_RESIDENT, "not-resident", INVALID, DEBUG_LAYER, "Call useResource or useHeap on the encoder that executes the commands") \
    X(NOT_AN_ALLOCATION, "not-an-allocation", INVALID, ALWAYS, "Add only buffers, textures and heaps") \
    X(ARCHIVE_FILE, "archive-file", FILE, ALWAYS, "Create a new archive, and write it to a file of its own") \
    X(FORKED, "forked", CANCELLED, ALWAYS, "Wait for it before forking, or encode it again in the child") \
    X(TIMEOUT, "timeout", TIMEOUT, ALWAYS, "If it only needs longer, raise the timeout") \
    X(CANCELLED, "cancelled", CANCELLED, ALWAYS, "Its results are incomplete")

// What shader validation reports, as docs/validation.md describes: X(identifier, name, status)
#define SHADER_RULES(X) \
    X(BUFFER_OUT_OF_BOUNDS, "buffer-out-of-bounds", EXECUTION) \
    X(THREADGROUP_OUT_OF_BOUNDS, "threadgroup-out-of-bounds", EXECUTION) \
    X(LOCAL_OUT_OF_BOUNDS, "local-out-of-bounds", EXECUTION) \
    X(THREADGROUP_RACE, "threadgroup-race", EXECUTION) \
    X(DIVERGENT_BARRIER, "divergent-barrier", EXECUTION) \
    X(NULL_TEXTURE, "null-texture", EXECUTION) \
    X(TEXTURE_MISMATCH, "texture-mismatch", EXECUTION) \
    X(INDEX_OUT_OF_RANGE, "index-out-of-range", EXECUTION) \
    X(SAME_VALUE_RACE, "same-value-race", EXECUTION) \
    X(LOCKSTEP_RACE, "lockstep-race", EXECUTION) \
    X(DEVICE_RACE, "device-race", EXECUTION) \
    X(TEXTURE_RACE, "texture-race", EXECUTION) \
    X(COMMAND_RACE, "command-race", EXECUTION) \
    X(UNFENCED_HAND_OVER, "unfenced-hand-over", EXECUTION) \
    X(DIVERGENT_QUAD, "divergent-quad", EXECUTION) \
    X(UNWRITTEN_READ, "unwritten-read", EXECUTION) \
    X(SIGNED_OVERFLOW, "signed-overflow", EXECUTION) \
    X(DIVISION_BY_ZERO, "division-by-zero", EXECUTION) \
    X(DEPTH_PROMISE, "depth-promise", EXECUTION) \
    X(NAN_OUTPUT, "nan-output", EXECUTION) \
    X(UNSET_VALUE, "unset-value", EXECUTION) \
    X(INACTIVE_LANE, "inactive-lane", EXECUTION) \
    X(UNDEFINED_CONTENTS, "undefined-contents", EXECUTION) \
    X(FEEDBACK_LOOP, "feedback-loop", EXECUTION) \
    X(MISSING_POINT_SIZE, "missing-point-size", EXECUTION) \
    X(MISALIGNED_ACCESS, "misaligned-access", EXECUTION) \
    X(ACCESS_BEFORE_OFFSET, "access-before-offset", EXECUTION) \
    X(TEXTURE_OUT_OF_BOUNDS, "texture-out-of-bounds", EXECUTION) \
    X(DIVERGENT_MATRIX, "divergent-matrix", EXECUTION) \
    X(VARYING_MATRIX_ADDRESS, "varying-matrix-address", EXECUTION) \
    X(ASSERTION, "assertion", EXECUTION) \
    X(INFINITE_OUTPUT, "infinite-output", EXECUTION) \
    X(FAST_MATH, "fast-math", EXECUTION) \
    X(INVALID_CALL, "invalid-call", EXECUTION) \
    X(CALL_MISMATCH, "call-mismatch", EXECUTION) \
    X(CALL_STACK_OVERFLOW, "call-stack-overflow", EXECUTION) \
    X(TABLE_OUT_OF_BOUNDS, "table-out-of-bounds", EXECUTION) \
    X(IMAGEBLOCK_OUT_OF_BOUNDS, "imageblock-out-of-bounds", EXECUTION) \
    X(INVALID_RAY, "invalid-ray", EXECUTION) \
    X(ACCELERATION_STRUCTURE, "acceleration-structure", EXECUTION) \
    X(INTERSECTION_DISTANCE, "intersection-distance", EXECUTION) \
    X(INTERSECTION_QUERY, "intersection-query", EXECUTION) \
    X(MESH_OUT_OF_BOUNDS, "mesh-out-of-bounds", EXECUTION) \
    X(STRUCTURE_INDEX, "structure-index", EXECUTION) \
    X(DEGENERATE_PRIMITIVE, "degenerate-primitive", EXECUTION)

// Every other failure: X(identifier, name, status)
#define OTHER_RULES(X) \
    /* The system, and the choice of a device */ \
    X(OUT_OF_MEMORY, "out-of-memory", OUT_OF_MEMORY) \
    X(EXITING, "exiting", CANCELLED) \
    X(LIBRARY_MISSING, "library-missing", UNSUPPORTED) \
    X(NO_DEVICE, "no-device", UNSUPPORTED) \
    X(DEVICE_LOST, "device-lost", EXECUTION) \
    X(VULKAN, "vulkan", INTERNAL) \
    X(UNKNOWN_INSTRUCTION_SET, "unknown-instruction-set", INVALID) \
    X(UNKNOWN_TIER, "unknown-tier", INVALID) \
    X(LLVM_MISSING, "llvm-missing", UNSUPPORTED) \
    X(LLVM_FAILED, "llvm-failed", INTERNAL) \
    X(EXECUTABLE_MEMORY, "executable-memory", UNSUPPORTED) \
    /* Compiling and running shaders */ \
    X(SHADER_INVALID, "shader-invalid", INVALID) \
    X(SHADER_UNSUPPORTED, "shader-unsupported", UNSUPPORTED) \
    X(LANGUAGE_VERSION, "language-version", INVALID) \
    X(TYPE_AMBIGUOUS, "type-ambiguous", INVALID) \
    X(TYPE_NOT_FOUND, "type-not-found", INVALID) \
    X(IR_SYNTAX, "ir-syntax", INVALID) \
    X(INVALID_IR, "invalid-ir", INTERNAL) \
    X(UNKNOWN_OPCODE, "unknown-opcode", INTERNAL) \
    X(UNKNOWN_PASS, "unknown-pass", INVALID) \
    X(ADDRESS_SPACE, "address-space", UNSUPPORTED) \
    X(LOCAL_ARRAYS_TOO_LARGE, "local-arrays-too-large", UNSUPPORTED) \
    X(TOO_MANY_CONSTANT_ARRAYS, "too-many-constant-arrays", UNSUPPORTED) \
    X(LOG_TOO_LONG, "log-too-long", UNSUPPORTED) \
    X(TOO_MANY_VARYINGS, "too-many-varyings", INVALID) \
    X(MESH_TOO_LARGE, "mesh-too-large", UNSUPPORTED) \
    X(STITCHING_TYPE, "stitching-type", UNSUPPORTED) \
    X(SHADER_VALIDATION, "shader-validation", EXECUTION) \
    /* Stored libraries */ \
    X(LIBRARY_DAMAGED, "library-damaged", INVALID) \
    X(LIBRARY_FROM_APPLE, "library-from-apple", UNSUPPORTED) \
    X(LIBRARY_TOO_LARGE, "library-too-large", UNSUPPORTED) \
    X(LIBRARY_TOO_NEW, "library-too-new", UNSUPPORTED) \
    X(LIBRARY_UNKNOWN_FORMAT, "library-unknown-format", INVALID) \
    X(LIBRARY_UNREADABLE, "library-unreadable", FILE) \
    X(LIBRARY_UNWRITABLE, "library-unwritable", FILE) \
    /* Files */ \
    X(FILE_NOT_ALLOWED, "file-not-allowed", FILE) \
    X(FILE_READ, "file-read", FILE) \
    X(FILE_TOO_LARGE, "file-too-large", INVALID) \
    X(FILE_UNREADABLE, "file-unreadable", FILE) \
    X(FILE_UNRESOLVED, "file-unresolved", FILE) \
    X(FILE_UNWRITABLE, "file-unwritable", FILE) \
    X(FOLDER_EMPTY, "folder-empty", FILE) \
    X(OUTPUT_REPLACES_INPUT, "output-replaces-input", FILE) \
    X(OUTPUT_REPLACES_OUTPUT, "output-replaces-output", FILE) \
    X(OUTPUT_TWICE, "output-twice", FILE) \
    /* Images and arrays */ \
    X(IMAGE_DAMAGED, "image-damaged", INVALID) \
    X(IMAGE_EXTENSION, "image-extension", INVALID) \
    X(IMAGE_FORMAT, "image-format", INVALID) \
    X(IMAGE_INVALID, "image-invalid", INVALID) \
    X(IMAGE_LAYOUT, "image-layout", INVALID) \
    X(IMAGE_SIZE, "image-size", INVALID) \
    X(IMAGE_UNSUPPORTED, "image-unsupported", UNSUPPORTED) \
    X(NPY_DAMAGED, "npy-damaged", INVALID) \
    /* Models and the renderer */ \
    X(MODEL_FORMAT, "model-format", UNSUPPORTED) \
    X(MODEL_INVALID, "model-invalid", INVALID) \
    X(MODEL_NOT_FINITE, "model-not-finite", INVALID) \
    X(MODEL_TOO_LARGE, "model-too-large", INVALID) \
    X(GLTF_EXTENSION, "gltf-extension", UNSUPPORTED) \
    X(GLTF_VERSION, "gltf-version", UNSUPPORTED) \
    X(ANIMATION_MISSING, "animation-missing", INVALID) \
    X(CAMERA_MISSING, "camera-missing", INVALID) \
    X(CAMERA_INVALID, "camera-invalid", INVALID) \
    X(VARIANT_MISSING, "variant-missing", INVALID) \
    X(MESH_ATTRIBUTE_FORMAT, "mesh-attribute-format", UNSUPPORTED) \
    X(MESH_ATTRIBUTE_LAYOUT, "mesh-attribute-layout", INVALID) \
    X(MESH_ATTRIBUTE_SEMANTIC, "mesh-attribute-semantic", INVALID) \
    X(MESH_SIZE, "mesh-size", INVALID) \
    X(RENDERER_FRAME_INVALID, "renderer-frame-invalid", INVALID) \
    X(WINDOW, "window", UNSUPPORTED) \
    X(WINDOW_NO_DRAWABLE, "window-no-drawable", INVALID) \
    /* The post-processing chain */ \
    X(COLOR_TABLE, "color-table", INVALID) \
    X(POST_ALPHA, "post-alpha", INVALID) \
    X(POST_IN_PLACE, "post-in-place", INVALID) \
    X(POST_PROJECTION_MISSING, "post-projection-missing", INVALID) \
    X(POST_TEXTURE_MISSING, "post-texture-missing", INVALID) \
    X(POST_TEXTURE_SIZE, "post-texture-size", INVALID) \
    /* Jobs */ \
    X(JOB_INVALID, "job-invalid", INVALID) \
    X(JOB_UNSUPPORTED, "job-unsupported", UNSUPPORTED) \
    X(EXPECTATION_FAILED, "expectation-failed", INVALID) \
    /* Filters and effects on the command line */ \
    X(FILTER_FUNCTION, "filter-function", INVALID) \
    X(FILTER_INPUT, "filter-input", INVALID) \
    X(FILTER_RESULT, "filter-result", INVALID) \
    X(EFFECT_ARGUMENT, "effect-argument", INVALID) \
    X(EFFECT_SIGNATURE, "effect-signature", INVALID) \
    X(SET_MEMBER, "set-member", INVALID) \
    X(SET_VALUE, "set-value", INVALID) \
    /* The SDK */ \
    X(ARCHIVE_MISS, "archive-miss", INVALID) \
    X(INVALID_ENUM, "invalid-enum", INVALID) \
    X(NOT_IMPLEMENTED, "not-implemented", UNSUPPORTED) \
    X(MESH, "mesh", INVALID) \
    X(TEXTURE_LOADER, "texture-loader", INVALID) \
    X(TEXTURE_LOADER_SOURCE, "texture-loader", FILE) \
    X(TEXTURE_LOADER_MEMORY, "texture-loader", OUT_OF_MEMORY)
// clang-format on

// The API's rules come first, so that they can index an array of API_RULE_COUNT.
#define ALL_RULES(X) API_RULES(X) SHADER_RULES(X) OTHER_RULES(X)

#define RULE_ENUMERATOR(identifier, ...) RULE_##identifier,
enum rule {
    ALL_RULES(RULE_ENUMERATOR)
};

#define RULE_PLUS_ONE(...) +1 // NOLINT(bugprone-macro-parentheses): it is a term of a sum.
enum {
    API_RULE_COUNT = 0 API_RULES(RULE_PLUS_ONE)
};

const char *rule_name(enum rule rule);
pw_status rule_status(enum rule rule);
