// Translates the IR to SPIR-V 1.6 for Vulkan 1.3, and says what the device must supply to it.
//
// A module is emitted for one use of a shader: the options hold whatever Vulkan needs to know
// early and Metal does not, and the device keeps a pipeline for each set of options that it meets.
// Zeroed options, with every feature, give a valid module for any shader that can be translated.
//
// Buffers are reached by their device addresses, and need no descriptors. The entry point is
// "main". The device flips the viewport, so positions pass through unchanged. A slot is an index
// into a command's `struct backend_binding` array.
#pragma once

#include "ir/analysis/zero_bits.h"
#include <pewter/pipelines.h>

// A shader that needs a missing feature is refused as unsupported, by the feature's name.
enum spirv_feature {
    SPIRV_FEATURE_INT8 = 1 << 0,  // Arithmetic and storage.
    SPIRV_FEATURE_INT16 = 1 << 1, // Arithmetic and storage.
    SPIRV_FEATURE_FLOAT16 = 1 << 2,
    SPIRV_FEATURE_INT64_ATOMICS = 1 << 3,
    SPIRV_FEATURE_FLOAT_ATOMIC_ADD = 1 << 4, // Without it, a loop of compare-and-exchange.
    SPIRV_FEATURE_SUBGROUPS = 1 << 5, // In this stage: 32 wide, or the user accepts any width.
    SPIRV_FEATURE_QUADS = 1 << 6,     // Quad operations in this stage.
    SPIRV_FEATURE_READ_WITHOUT_FORMAT = 1 << 7,
    SPIRV_FEATURE_INTERLOCK = 1 << 8, // For raster order groups on buffers and textures.
    SPIRV_FEATURE_BARYCENTRICS = 1 << 9,
    SPIRV_FEATURE_STENCIL_EXPORT = 1 << 10,
    SPIRV_FEATURE_POST_DEPTH_COVERAGE = 1 << 11,
    SPIRV_FEATURE_MINIMUM_LEVEL = 1 << 12,  // The MinLod operand.
    SPIRV_FEATURE_LAYER_OUTPUT = 1 << 13,   // Layer and ViewportIndex from a vertex function.
    SPIRV_FEATURE_PRESERVES_NAN = 1 << 14,  // SignedZeroInfNanPreserve, at 16 and 32 bits.
    SPIRV_FEATURE_STORED_HANDLES = 1 << 15, // The options list the bindless resources.
    SPIRV_FEATURE_STORES = 1 << 16,         // To buffers and textures, in this stage.
    SPIRV_FEATURE_GEOMETRY = 1 << 17,       // PrimitiveId and Layer in a fragment function.
    SPIRV_FEATURE_VIEWPORT_INPUT = 1 << 18,
    SPIRV_FEATURE_CLIP_DISTANCE = 1 << 19,
    SPIRV_FEATURE_SAMPLE_SHADING = 1 << 20,
    SPIRV_FEATURE_CUBE_ARRAYS = 1 << 21,
    SPIRV_FEATURE_DRAW_PARAMETERS = 1 << 22,
    SPIRV_FEATURE_WRITE_WITHOUT_FORMAT = 1 << 23,
    SPIRV_FEATURE_GATHER_OFFSETS = 1 << 24,
    // The next two are used where the device has them.
    SPIRV_FEATURE_FLUSHES_FLOATS = 1 << 25, // DenormFlushToZero, at 32 bits alone.
    SPIRV_FEATURE_KEEPS_HALF_DENORMALS = 1 << 26,
    SPIRV_FEATURE_MESHES = 1 << 27,
    SPIRV_FEATURE_RAY_QUERIES = 1 << 28,
    SPIRV_FEATURE_ALL = (1 << 29) - 1,
};

// What is bound at a slot. No padding, since these are part of a pipeline's key.
struct spirv_slot {
    // A texture that is read as storage or used atomically: its SpvImageFormat, or 0.
    uint16_t image_format;
    // The texture is unbound: it gets no descriptor, and reads as zeros.
    bool is_null;
    // A sampler is in pixel coordinates. Vulkan's samplers never are, so the shader divides by the
    // texture's size, as it does for a constant sampler with that bit.
    bool has_pixel_coordinates;
    bool is_nearest; // Set only with pixel coordinates.
    // A texture's mipmap levels, if `spirv_needs_level_counts`. Otherwise 0, which is taken as 1.
    uint8_t level_count;
    // A threadgroup argument: bytes from the start of the dynamic threadgroup memory.
    uint16_t threadgroup_offset;
    // A 2D texture over a buffer is bound as a texel buffer, so that it is the buffer's own bytes.
    // The shader must not sample it.
    bool is_in_place;
    bool lacks_alpha;      // It is bound as a texel buffer, and its format has no alpha.
    uint16_t pixel_format; // Of a texture that may be written, or if `spirv_needs_formats`. Or 0.
};

// A texture that the shader may find in a buffer, or a group of them. No padding, as above.
struct spirv_bindless_texture {
    uint8_t shape; // enum ir_texture_shape
    uint8_t texel; // enum ir_texel_kind
    bool is_readable;
    bool is_writable;
    uint16_t image_format; // As a slot's.
    uint8_t level_count;
    bool lacks_alpha;
    uint16_t pixel_format;
    uint16_t capacity_shift; // A group is an array of two to this power. Zero for one texture.
};

enum {
    SPIRV_TEXTURE_ELEMENT_BITS = 20,
    SPIRV_MOST_TEXTURE_GROUPS = (1 << (32 - SPIRV_TEXTURE_ELEMENT_BITS)) - 1,
};

// `group` is an index in `bindless_textures`. An ID that names no texture has the entry zero.
static inline uint32_t spirv_texture_table_entry(uint32_t group, uint32_t element) {
    return (group + 1) << SPIRV_TEXTURE_ELEMENT_BITS | element;
}

struct spirv_options {
    uint32_t features;              // enum spirv_feature
    const struct spirv_slot *slots; // NULL for all zeros.
    bool checks_bounds; // An access outside its pointer's object gives zeros or is dropped.
    // For a shader with `spirv_has_untraced_pointers`: the table of buffers has at most two to the
    // power of this many entries.
    uint32_t buffer_search_steps;
    // The device rounds Fma twice, and has shaderFloat64. Multiply-adds are then done in double
    // precision, since the maths library's exact algorithms depend on a single rounding.
    bool splits_multiply_add;
    // The driver is known not to drop a conversion to half and back. NVIDIA's does, whatever the
    // decorations, so without this the shader rounds by arithmetic first.
    bool keeps_half_rounding;
    // The driver converts to the nearest half, as NVIDIA's does. Then the shader need not round by
    // arithmetic, and only hides from the driver that a half which it widens was a float.
    bool rounds_halves_to_even;
    // The driver has no mode that flushes denormal floats, so the shader does.
    bool keeps_denormals;
    // The driver flushes floats in sums and products by itself, and keeps denormal halves, unless
    // it is given a mode for halves. NVIDIA's does.
    bool flushes_arithmetic;
    // The driver silently ends every loop once all loops together have made a fixed number of
    // iterations, and can lose a value with which a lane left a loop. The first is detected, and
    // the second avoided.
    bool needs_loop_workarounds;
    uint32_t descriptor_set;
    uint32_t push_offset; // Where its words start in the push constants, in bytes.
    uint32_t push_size;   // The bytes that they may take there: a multiple of 8. 0 means 128.

    // For a shader with `spirv_stores_handles`. A texture or sampler from a buffer is sought among
    // these and the bound ones; one that matches none reads as zeros. The textures take the slots
    // after the shader's own. Only groups and `indexes_samplers` need descriptor indexing.
    const struct spirv_bindless_texture *bindless_textures;
    uint32_t bindless_texture_count;
    const uint64_t *bindless_samplers; // Their bits.
    uint32_t bindless_sampler_count;
    bool indexes_samplers;
    // Threads of a quad may sample different elements: quadDivergentImplicitLod.
    bool quads_may_differ;
    uint32_t array_set; // The descriptor set of the arrays.

    // Kernels. A dispatch with partial threadgroups is split into parts of one local size each, so
    //     threadgroup position = WorkgroupId + SPIRV_WORD_FIRST_THREADGROUP
    //     thread position = threadgroup position * threadgroup_size + LocalInvocationId
    uint32_t threadgroup_size[3]; // As dispatched. 0 means 1.
    uint32_t local_size[3];       // Of this part. 0 means 1.
    uint32_t dynamic_threadgroup_size;
    const struct spirv_assumptions *assumptions; // May be NULL.
    // Subgroups of 32 multiply cooperative matrices of 16x8 by 8x8 halves. Element i of lane n is
    // in row n / 4 + i / 2 * 8 and column n % 4 * 2 + i % 2, or for the right factor the reverse.
    // Vulkan leaves that to the driver. NVIDIA's follows the layout of its `mma` instruction, and
    // each kernel checks that with a product whose result it knows.
    bool has_tile_products;
    bool aliases_threadgroup_memory; // VK_KHR_workgroup_memory_explicit_layout, for every size.
    bool has_32_lanes; // Every subgroup has 32 lanes, and threadgroup memory has as many banks.
    uint32_t payload_length; // From an object function to a mesh function, which are like kernels.
    bool guards_grid; // Threads outside SPIRV_WORD_THREADS return at once, instead of a split.

    // Vertex functions. Attribute n is at location n.
    bool draws_points;     // PointSize must be written: 1, if the shader does not.
    float largest_point;   // Of a device that stops short of Metal's largest. Otherwise 0.
    uint32_t layer_offset; // Of the view: added to the layer that the shader chooses, or to 0.
    // A bit for each attribute that its format delivers as signed integers.
    uint32_t signed_attributes;
    // The same for unsigned ones. The shader converts if it wants floats.
    uint32_t unsigned_attributes;
    pw_tessellation_descriptor tessellation; // For a function with [[patch]].
    // The location of each varying, by index in a vertex function's `outputs` or a fragment
    // function's `inputs`; -1 leaves it out. NULL numbers them in order.
    const int32_t *varying_locations;
    const bool *per_primitive_inputs; // Of a fragment function, by the same index. May be NULL.

    // Fragment functions. Colour n is at location n, filled to four components from (0, 0, 0, 1).
    //
    // With `helpers_cannot_load`, helper lanes load only zeros from buffers and from atomics, and
    // HelperInvocation cannot be read. Live lanes then load for them. It implies
    // `needs_loop_workarounds`.
    bool helpers_cannot_load;
    bool rewrites_depth;     // Write the depth that the fragment has, so that it is tested late.
    uint32_t dropped_colors; // A bit for each colour output to leave out.
    uint32_t sample_count;   // 0 means 1. Above 1, a colour input is read at SampleId.
    // The pipeline's options, done in the shader: drivers cover samples each in its own way, and
    // Vulkan's alpha to one changes every colour.
    bool has_alpha_to_coverage, has_alpha_to_one;
    // Of each colour that is stored without blending, so that the shader can round it. Otherwise 0.
    pw_pixel_format unblended_formats[PW_MAX_COLOR_ATTACHMENTS];
};

enum spirv_word_kind {
    // These have 8 bytes.
    SPIRV_WORD_CONSTANTS_ADDRESS,     // Of a copy of `spirv_module.constants`.
    SPIRV_WORD_OVERFLOW_ADDRESS,      // Of the words that did not fit the push constants.
    SPIRV_WORD_FAULTS_ADDRESS,        // Of a `struct spirv_faults`.
    SPIRV_WORD_ZEROS_ADDRESS,         // Of SPIRV_LARGEST_LOAD zero bytes.
    SPIRV_WORD_BUFFER_TABLE_ADDRESS,  // Of `struct spirv_buffer_range`s, apart and in rising order.
    SPIRV_WORD_TEXTURE_TABLE_ADDRESS, // Of a `spirv_texture_table_entry` for each ID.
    SPIRV_WORD_BUFFER_START,   // The address of the first byte of the buffer in slot `index`.
    SPIRV_WORD_BUFFER_SIZE,    // The bytes from there to the end of the binding.
    SPIRV_WORD_BUFFER_ADDRESS, // The `value` of slot `index`: for a texture or sampler, its ID.
    // The rest have 4.
    SPIRV_WORD_LAST_BUFFER,  // The index of the table's last entry.
    SPIRV_WORD_LAST_TEXTURE, // The same for the table of textures. That entry is zero.
    // Of the texture in slot `index`, if it is bound as a texel buffer. All count texels.
    SPIRV_WORD_TEXTURE_WIDTH,
    SPIRV_WORD_TEXTURE_HEIGHT,
    SPIRV_WORD_TEXTURE_ROW_LENGTH,
    SPIRV_WORD_FIRST_TEXEL,
    // Along axis `index`.
    SPIRV_WORD_FIRST_THREADGROUP,
    SPIRV_WORD_THREADS,
    SPIRV_WORD_THREADGROUPS,
};

static inline uint32_t spirv_word_size(enum spirv_word_kind kind) {
    return kind <= SPIRV_WORD_BUFFER_ADDRESS ? sizeof(uint64_t) : sizeof(uint32_t);
}

enum {
    SPIRV_CHECKED_ITERATIONS = 8, // More than a compiler would peel off a loop.
    SPIRV_LARGEST_LOAD = 32,
    SPIRV_LARGEST_POINT = 511, // Metal's, in pixels.
};

// Where a shader reports that it met a limit of the device or made a bad call, by writing 1.
struct spirv_faults {
    // The device writes SPIRV_CHECKED_ITERATIONS here, so that the driver cannot know it when it
    // compiles.
    uint32_t iterations;
    uint32_t was_loop_cut;
    uint32_t was_point_too_large;
    uint32_t was_tile_layout_wrong;
    uint32_t broken_rules[IR_FAULT_COUNT]; // By FAULT instructions.
};

struct spirv_buffer_range {
    uint64_t start;
    uint64_t size;
};

// A value that the device writes for each draw or dispatch, as a push constant if there is room.
struct spirv_word {
    enum spirv_word_kind kind;
    uint32_t index;
    uint32_t offset; // Bytes from `push_offset`, or from the overflow address.
    bool is_in_overflow;
    uint8_t alignment; // What the code takes the address of a buffer to be a multiple of. Else 1.
};

enum spirv_descriptor_kind {
    SPIRV_DESCRIPTOR_SAMPLED_IMAGE, // Access `sample` or `read`.
    SPIRV_DESCRIPTOR_STORAGE_IMAGE, // Access `write` or `read_write`.
    SPIRV_DESCRIPTOR_UNIFORM_TEXELS,
    SPIRV_DESCRIPTOR_STORAGE_TEXELS,
    SPIRV_DESCRIPTOR_SAMPLER,
    SPIRV_DESCRIPTOR_CONSTANT_SAMPLER,
    SPIRV_DESCRIPTOR_INPUT_ATTACHMENT, // `slot` is the colour index and the InputAttachmentIndex.
};

// The nth of a list has binding number n. Each element of an array of arguments has its own, and
// one slot may have several, for different uses.
struct spirv_descriptor {
    enum spirv_descriptor_kind kind;
    uint32_t slot;
    uint32_t level; // Of a storage image, which shows only one.
    // Of a group of images, or of the module's `indexed_samplers`. Otherwise 0.
    uint32_t array_length;
    // Samplers. Vulkan's must be made for the way in which they are used.
    uint64_t sampler_bits; // Of a constant one.
    bool compares;
    bool is_for_integers;
    bool gathers;
    // A storage image or storage texels that declare no format.
    bool is_read_without_format;
    bool is_written_without_format;
    // The image is declared as a 2D array: a cube that is read or written by face.
    bool views_cube_as_array;
};

typedef ARRAY(struct spirv_descriptor) spirv_descriptor_list;

// An image that is sampled through a sampler which may filter it.
struct spirv_sampling {
    struct spirv_descriptor image;
    struct spirv_descriptor sampler;
};

struct spirv_module {
    const uint32_t *code;
    size_t size; // In bytes.
    ARRAY(struct spirv_word) words;
    uint32_t overflow_size;
    spirv_descriptor_list descriptors, arrays;
    ARRAY(uint64_t) indexed_samplers; // Their bits.
    ARRAY(struct spirv_sampling) samplings;
    const uint8_t *constants; // The shader's constant variables, if it needs them in memory.
    uint32_t constants_size;
};

// The push constants of a draw of patches begin with these.
struct spirv_patch_words {
    uint64_t factors, factors_length;
    uint64_t instance_stride; // Less than 2^31, and 0 unless the factors step by instance.
    uint64_t patch_indices;   // 0 if there are none, and then so is their count.
    uint32_t patch_index_count;
    float scale; // Positive and finite.
};

// Stage 0 or 1, of the two that come before a post-tessellation vertex function. Needs a memory
// guard.
struct spirv_module spirv_emit_patch_stage(struct arena *arena, uint32_t stage,
                                           const pw_tessellation_descriptor *rules,
                                           pw_patch_type type);

// Whether textures or samplers pass through buffers, as in an argument buffer.
bool spirv_stores_handles(const struct ir_shader *shader);

// Whether it has pointers to buffers that it loads from memory or makes from integers. Their bounds
// must be looked up as it runs.
bool spirv_has_untraced_pointers(const struct ir_shader *shader);

// A number that the host may know when it records a command, and that the alignment of accesses may
// follow from: the address of a slot, or an integer that is loaded from a fixed place in it.
struct spirv_known_number {
    const struct ir_value *value;
    uint32_t slot;
    uint32_t offset;
    uint32_t size; // 0 for the address.
};
typedef ARRAY(struct spirv_known_number) spirv_known_numbers;

// What a variant assumes about those numbers.
struct spirv_assumptions {
    const spirv_known_numbers *numbers;
    // Each number has at least this many low zero bits, up to IR_MOST_ZERO_BITS.
    uint8_t *zero_bits;
};

// Finds none if they would prove nothing of use. These three need a memory guard.
spirv_known_numbers spirv_find_known_numbers(struct arena *arena, const struct ir_shader *shader);

// A measure of the useful alignments that follow from the assumptions.
uint32_t spirv_sum_alignments(const struct ir_shader *shader,
                              const struct spirv_assumptions *assumptions, struct arena *scratch);

// Lowers the assumptions as far as it can without changing that measure.
void spirv_weaken_assumptions(const struct ir_shader *shader, struct spirv_assumptions *assumptions,
                              struct arena *scratch);

bool spirv_has_storage_textures(const struct ir_shader *shader);
// Whether its code depends on how many mipmap levels its textures have.
bool spirv_needs_level_counts(const struct ir_shader *shader);
// Whether it may depend on the pixel formats of the textures that it samples.
bool spirv_needs_formats(const struct ir_shader *shader);

// Needs a memory guard. The module is in `arena`. The shader is not changed.
bool spirv_emit(struct arena *arena, const struct ir_shader *shader,
                const struct spirv_options *options, struct spirv_module *module, pw_error *error);
