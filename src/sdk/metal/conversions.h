// Converts Metal's small values to the C API's. Generated methods find these by their names.
#pragma once

#include "sdk/foundation/values.h"
#include "sdk/generated/Metal.h"
#include "sdk/metal/failure.h"
#include <string.h>

#define IDENTITY_SWIZZLE                                                       \
    ((MTLTextureSwizzleChannels){MTLTextureSwizzleRed, MTLTextureSwizzleGreen, \
                                 MTLTextureSwizzleBlue, MTLTextureSwizzleAlpha})
#define MAX_THREADS_PER_THREADGROUP                                            \
    ((MTLSize){PW_MAX_THREADS_PER_THREADGROUP, PW_MAX_THREADS_PER_THREADGROUP, \
               PW_MAX_THREADS_PER_THREADGROUP})

// MTLResourceOptions packs three enums, which a descriptor also has as properties.
#define OPTION_FIELD(options, Name) \
    (((options)&MTLResource##Name##Mask) >> MTLResource##Name##Shift)
#define JOIN_OPTIONS(descriptor)                                  \
    ((descriptor)->cpuCacheMode << MTLResourceCPUCacheModeShift | \
     (descriptor)->storageMode << MTLResourceStorageModeShift |   \
     (descriptor)->hazardTrackingMode << MTLResourceHazardTrackingModeShift)
#define SPLIT_OPTIONS(descriptor, options)                             \
    ((descriptor)->cpuCacheMode = OPTION_FIELD(options, CPUCacheMode), \
     (descriptor)->storageMode = OPTION_FIELD(options, StorageMode),   \
     (descriptor)->hazardTrackingMode = OPTION_FIELD(options, HazardTrackingMode))

// An M3 Max keeps these when a compute pipeline's descriptor is reset, whatever Metal documents.
#define RESET_ALL_BUT_THREAD_LIMITS(self)                                          \
    ({                                                                             \
        struct MTLComputePipelineDescriptor old = *(self);                         \
        fields_clear(self, MTLComputePipelineDescriptor_fields);                   \
        MTLComputePipelineDescriptor_set_defaults(self);                           \
        (self)->maxTotalThreadsPerThreadgroup = old.maxTotalThreadsPerThreadgroup; \
        (self)->requiredThreadsPerThreadgroup = old.requiredThreadsPerThreadgroup; \
        (self)->threadGroupSizeIsMultipleOfThreadExecutionWidth =                  \
            old.threadGroupSizeIsMultipleOfThreadExecutionWidth;                   \
    })

static inline pw_hazard_tracking_mode hazard_tracking_of(MTLResourceOptions options) {
    return (pw_hazard_tracking_mode)OPTION_FIELD(options, HazardTrackingMode);
}

static inline uint32_t saturate(NSUInteger value) {
    return MINIMUM(value, (NSUInteger)UINT32_MAX);
}

// The index of a buffer that is bound with an attribute stride. A pipeline's strides are fixed.
static inline uint32_t with_stride(NSUInteger index, NSUInteger stride) {
    if (stride != MTLAttributeStrideStatic) {
        sdk_unsupported("an attributeStride other than MTLAttributeStrideStatic");
    }
    return saturate(index);
}

static inline const char *text_of(const void *string) {
    return ns_string_text(string);
}

// In Metal any side of 0 makes a size empty. In the C API only a width of 0 does.
static inline pw_size MTLSize_to_core(MTLSize size) {
    bool is_usual = ((size.width - 1) | (size.height - 1) | (size.depth - 1)) < INT32_MAX;
    if (!is_usual) {
        size = size.width && size.height && size.depth
                   ? (MTLSize){saturate(size.width), saturate(size.height), saturate(size.depth)}
                   : (MTLSize){0, 1, 1};
    }
    // Width and height are passed in one register. If they are written separately, GCC joins them
    // through memory, which stalls.
    uint64_t width_and_height = size.width | size.height << 32;
    pw_size core = {.depth = size.depth};
    memcpy(&core, &width_and_height, sizeof width_and_height);
    return core;
}

static inline MTLSize MTLSize_from_core(pw_size core) {
    return (MTLSize){core.width, core.height, core.depth};
}

static inline bool has_meshes(const pw_render_pipeline *pipeline) {
    return pw_render_pipeline_threadgroup_limits(pipeline, PW_RENDER_STAGE_MESH).max_total_threads >
           0;
}

static inline pw_size checked_grid(MTLSize size) {
    pw_size grid = MTLSize_to_core(size);
    if (grid.width == 0) {
        metal_note_empty_call("a dispatch has no threads");
    }
    return grid;
}

static inline pw_texture_region region_of(NSUInteger level, NSUInteger slice, MTLOrigin origin,
                                          MTLSize size) {
    return (pw_texture_region){saturate(level),
                               saturate(slice),
                               {saturate(origin.x), saturate(origin.y), saturate(origin.z)},
                               MTLSize_to_core(size)};
}

static inline pw_viewport MTLViewport_to_core(MTLViewport viewport) {
    return (pw_viewport){viewport.originX, viewport.originY, viewport.width,
                         viewport.height,  viewport.znear,   viewport.zfar};
}

static inline pw_scissor_rect MTLScissorRect_to_core(MTLScissorRect rect) {
    return (pw_scissor_rect){saturate(rect.x), saturate(rect.y), saturate(rect.width),
                             saturate(rect.height)};
}

static inline MTLResourceID MTLResourceID_from_core(uint64_t identifier) {
    return (MTLResourceID){identifier};
}

static inline MTLSizeAndAlign MTLSizeAndAlign_from_core(pw_size_and_align core) {
    return (MTLSizeAndAlign){core.size, core.align};
}

// In the C API, zero asks for the default of each of these.

static inline void set_clear_color(pw_attachment *core, MTLClearColor color) {
    core->has_clear_color = true;
    core->clear_color[0] = color.red;
    core->clear_color[1] = color.green;
    core->clear_color[2] = color.blue;
    core->clear_color[3] = color.alpha;
}

static inline void set_read_mask(pw_stencil_descriptor *core, uint32_t mask) {
    core->read_mask = (uint8_t)mask ? (uint8_t)mask : PW_STENCIL_MASK_NONE;
}

static inline void set_write_mask(pw_stencil_descriptor *core, uint32_t mask) {
    core->write_mask = (uint8_t)mask ? (uint8_t)mask : PW_STENCIL_MASK_NONE;
}

// The lists last as long as the autorelease pool. (function_tables.c)
void metal_convert_links(pw_linked_functions *core, const struct MTLLinkedFunctions *linked);
// The cores of the objects in two arrays, either of which may be nil.
void *metal_list_cores(void *first, void *second, size_t *count);

// Four properties of a pipeline's descriptor make the linked functions of one stage.
// NOLINTBEGIN(bugprone-macro-parentheses): these are a type and a member.
#define LINK_SETTERS(stage, descriptor, member)                                       \
    static inline void set_##stage##_links(descriptor *core,                          \
                                           const struct MTLLinkedFunctions *linked) { \
        metal_convert_links(&core->member, linked);                                   \
    }                                                                                 \
    static inline void set_##stage##_libraries(descriptor *core, void *libraries) {   \
        core->member.preloaded_libraries =                                            \
            metal_list_cores(libraries, NULL, &core->member.preloaded_library_count); \
    }                                                                                 \
    static inline void set_##stage##_adding(descriptor *core, BOOL supports) {        \
        core->member.supports_adding_functions = supports;                            \
    }                                                                                 \
    static inline void set_##stage##_depth(descriptor *core, NSUInteger depth) {      \
        core->member.max_call_stack_depth = saturate(depth);                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

LINK_SETTERS(kernel, pw_compute_pipeline_descriptor, linked_functions)
LINK_SETTERS(vertex, pw_render_pipeline_descriptor, linked_functions[PW_RENDER_STAGE_VERTEX])
LINK_SETTERS(fragment, pw_render_pipeline_descriptor, linked_functions[PW_RENDER_STAGE_FRAGMENT])
LINK_SETTERS(object, pw_render_pipeline_descriptor, linked_functions[PW_RENDER_STAGE_OBJECT])
LINK_SETTERS(mesh, pw_render_pipeline_descriptor, linked_functions[PW_RENDER_STAGE_MESH])
LINK_SETTERS(tile, pw_render_pipeline_descriptor, linked_functions[PW_RENDER_STAGE_TILE])
