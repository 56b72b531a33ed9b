// The Swift names of the public enums.
#include <pewter/names.h>

#include "base/vertex_format.h"
#include <pewter/pipelines.h>
#include <string.h>

enum numbering {
    FROM_ZERO,
    FROM_ONE, // Zero is a nameless default.
    BITS,     // The nth name is bit n.
};

struct enumeration {
    enum numbering numbering;
    const char *const *names;
    uint32_t count;
};

#define NAMES(...) \
    (const char *const[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)

// The formats have tables of their own.
static const struct enumeration enumerations[] = {
    [PW_ENUM_PIXEL_FORMAT] = {FROM_ZERO, NULL, PIXEL_FORMAT_COUNT},
    [PW_ENUM_VERTEX_FORMAT] = {FROM_ZERO, NULL, VERTEX_FORMAT_COUNT},
    [PW_ENUM_DEVICE_KIND] = {FROM_ZERO, NAMES("cpu", "vulkan")},
    [PW_ENUM_FEATURE] = {BITS,
                         NAMES("simdWidth32", "smallTypes", "int64", "msaa2x", "msaa4x",
                               "framebufferReads", "rasterOrderGroups", "argumentBufferTextures",
                               "noCopyBuffers", "shaderReports", "shaderLog", "trace")},
    [PW_ENUM_COUNTER] = {FROM_ZERO,
                         NAMES("vertexInvocations", "kernelInvocations", "quads",
                               "fragmentInvocations", "helperInvocations", "earlyDepthRejected",
                               "hiddenSurfaceRemoved", "bytesLoaded", "bytesStored")},
    [PW_ENUM_COMPARE_FUNCTION] = {FROM_ONE, NAMES("never", "less", "equal", "lessEqual", "greater",
                                                  "notEqual", "greaterEqual", "always")},
    [PW_ENUM_STORAGE_MODE] = {FROM_ZERO, NAMES("shared", "managed", "private", "memoryless")},
    [PW_ENUM_HEAP_TYPE] = {FROM_ZERO, NAMES("automatic", "placement")},
    [PW_ENUM_TEXTURE_TYPE] = {FROM_ZERO,
                              NAMES("type2D", "type2DArray", "type2DMultisample",
                                    "type2DMultisampleArray", "type1D", "type1DArray", "type3D",
                                    "typeCube", "typeCubeArray", "typeTextureBuffer")},
    [PW_ENUM_TEXTURE_USAGE] = {BITS, NAMES("shaderRead", "shaderWrite", "renderTarget",
                                           "pixelFormatView", "shaderAtomic", "unknown")},
    [PW_ENUM_TEXTURE_SWIZZLE] = {FROM_ONE, NAMES("zero", "one", "red", "green", "blue", "alpha")},
    [PW_ENUM_SAMPLER_FILTER] = {FROM_ZERO, NAMES("nearest", "linear")},
    [PW_ENUM_SAMPLER_MIP_FILTER] = {FROM_ZERO, NAMES("notMipmapped", "nearest", "linear")},
    [PW_ENUM_SAMPLER_ADDRESS_MODE] = {FROM_ZERO,
                                      NAMES("clampToEdge", "mirrorClampToEdge", "repeat",
                                            "mirrorRepeat", "clampToZero", "clampToBorderColor")},
    [PW_ENUM_SAMPLER_BORDER_COLOR] = {FROM_ZERO,
                                      NAMES("transparentBlack", "opaqueBlack", "opaqueWhite")},
    [PW_ENUM_VERTEX_STEP_FUNCTION] = {FROM_ZERO,
                                      NAMES("perVertex", "perInstance", "constant",
                                            "threadPositionInGridX", "threadPositionInGridY")},
    [PW_ENUM_BLEND_FACTOR] = {FROM_ONE,
                              NAMES("zero", "one", "sourceColor", "oneMinusSourceColor",
                                    "sourceAlpha", "oneMinusSourceAlpha", "destinationColor",
                                    "oneMinusDestinationColor", "destinationAlpha",
                                    "oneMinusDestinationAlpha", "sourceAlphaSaturated",
                                    "blendColor", "oneMinusBlendColor", "blendAlpha",
                                    "oneMinusBlendAlpha", "source1Color", "oneMinusSource1Color",
                                    "source1Alpha", "oneMinusSource1Alpha")},
    [PW_ENUM_BLEND_OPERATION] = {FROM_ZERO,
                                 NAMES("add", "subtract", "reverseSubtract", "min", "max")},
    [PW_ENUM_COLOR_WRITE_MASK] = {BITS, NAMES("red", "green", "blue", "alpha", "none")},
    [PW_ENUM_PRIMITIVE_TOPOLOGY] = {FROM_ZERO, NAMES("unspecified", "point", "line", "triangle")},
    [PW_ENUM_STENCIL_OPERATION] = {FROM_ZERO, NAMES("keep", "zero", "replace", "incrementClamp",
                                                    "decrementClamp", "invert", "incrementWrap",
                                                    "decrementWrap")},
    [PW_ENUM_LOAD_ACTION] = {FROM_ONE, NAMES("dontCare", "load", "clear")},
    [PW_ENUM_STORE_ACTION] = {FROM_ONE, NAMES("dontCare", "store", "multisampleResolve",
                                              "storeAndMultisampleResolve")},
    [PW_ENUM_DEPTH_RESOLVE_FILTER] = {FROM_ZERO, NAMES("sample0", "min", "max")},
    [PW_ENUM_STENCIL_RESOLVE_FILTER] = {FROM_ZERO, NAMES("sample0", "depthResolvedSample")},
    [PW_ENUM_PRIMITIVE_TYPE] = {FROM_ZERO,
                                NAMES("triangle", "triangleStrip", "line", "lineStrip", "point")},
    [PW_ENUM_INDEX_TYPE] = {FROM_ZERO, NAMES("uint16", "uint32")},
    [PW_ENUM_CULL_MODE] = {FROM_ZERO, NAMES("none", "front", "back")},
    [PW_ENUM_WINDING] = {FROM_ZERO, NAMES("clockwise", "counterClockwise")},
    [PW_ENUM_TRIANGLE_FILL_MODE] = {FROM_ZERO, NAMES("fill", "lines")},
    [PW_ENUM_DEPTH_CLIP_MODE] = {FROM_ZERO, NAMES("clip", "clamp")},
    [PW_ENUM_VISIBILITY_RESULT_MODE] = {FROM_ZERO, NAMES("disabled", "boolean", "counting")},
    [PW_ENUM_BLIT_OPTION] = {FROM_ZERO,
                             NAMES("none", "depthFromDepthStencil", "stencilFromDepthStencil")},
};

pw_enum_entry pw_enum_entry_at(pw_enum type, uint32_t index) {
    if ((unsigned)type >= COUNT_OF(enumerations)) {
        return (pw_enum_entry){0};
    }
    const struct enumeration *enumeration = &enumerations[type];
    if (type == PW_ENUM_COLOR_WRITE_MASK && index == enumeration->count) {
        return (pw_enum_entry){"all", PW_COLOR_WRITE_MASK_ALL};
    }
    if (index >= enumeration->count) {
        return (pw_enum_entry){0};
    }
    if (type == PW_ENUM_PIXEL_FORMAT) {
        return (pw_enum_entry){pixel_formats[index].name, index};
    }
    if (type == PW_ENUM_VERTEX_FORMAT) {
        return (pw_enum_entry){vertex_formats[index].name, index};
    }
    uint32_t counted = index + (enumeration->numbering == FROM_ONE);
    return (pw_enum_entry){enumeration->names[index],
                           enumeration->numbering == BITS ? 1U << index : counted};
}

const char *pw_enum_name(pw_enum type, uint32_t value) {
    for (uint32_t i = 0;; i++) {
        pw_enum_entry entry = pw_enum_entry_at(type, i);
        if (!entry.name || entry.value == value) {
            return entry.name;
        }
    }
}

bool pw_enum_value(pw_enum type, const char *name, uint32_t *value) {
    for (uint32_t i = 0;; i++) {
        pw_enum_entry entry = pw_enum_entry_at(type, i);
        if (!entry.name || !name) {
            return false;
        }
        if (strcmp(entry.name, name) == 0) {
            *value = entry.value;
            return true;
        }
    }
}
