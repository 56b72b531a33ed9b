// The texel layouts that most textures have. A routine that is inlined with one of these as a
// constant has no table left to consult.
#pragma once

#include "base/formats/pixel_format.h"
#include <string.h>

enum texel_layout {
    TEXEL_OTHER,
    TEXEL_R8,
    TEXEL_RGBA8,
    TEXEL_BGRA8,
    TEXEL_R16_FLOAT,
    TEXEL_RG16_FLOAT,
    TEXEL_RGBA16_FLOAT,
    TEXEL_R32_FLOAT,
    TEXEL_RG32_FLOAT,
    TEXEL_RGBA32_FLOAT,
    // Only linear filters have code of their own for the rest.
    TEXEL_RG8,
    TEXEL_RGBA8_SRGB,
    TEXEL_BGRA8_SRGB,
    TEXEL_R16,
    TEXEL_RG11B10_FLOAT,
    TEXEL_LAYOUT_COUNT,
};

// clang-format off
static const struct pixel_format texel_layouts[] = {
    [TEXEL_R8]           = {NULL, 1,  1, {{0, 8}},                                CHANNEL_UNORM},
    [TEXEL_RGBA8]        = {NULL, 4,  4, {{0, 8}, {8, 8}, {16, 8}, {24, 8}},      CHANNEL_UNORM},
    [TEXEL_BGRA8]        = {NULL, 4,  4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}},      CHANNEL_UNORM},
    [TEXEL_R16_FLOAT]    = {NULL, 2,  1, {{0, 16}},                               CHANNEL_FLOAT},
    [TEXEL_RG16_FLOAT]   = {NULL, 4,  2, {{0, 16}, {16, 16}},                     CHANNEL_FLOAT},
    [TEXEL_RGBA16_FLOAT] = {NULL, 8,  4, {{0, 16}, {16, 16}, {32, 16}, {48, 16}}, CHANNEL_FLOAT},
    [TEXEL_R32_FLOAT]    = {NULL, 4,  1, {{0, 32}},                               CHANNEL_FLOAT},
    [TEXEL_RG32_FLOAT]   = {NULL, 8,  2, {{0, 32}, {32, 32}},                     CHANNEL_FLOAT},
    [TEXEL_RGBA32_FLOAT] = {NULL, 16, 4, {{0, 32}, {32, 32}, {64, 32}, {96, 32}}, CHANNEL_FLOAT},
    [TEXEL_RG8]          = {NULL, 2,  2, {{0, 8}, {8, 8}},                        CHANNEL_UNORM},
    [TEXEL_RGBA8_SRGB]   = {NULL, 4,  4, {{0, 8}, {8, 8}, {16, 8}, {24, 8}},      CHANNEL_UNORM, true},
    [TEXEL_BGRA8_SRGB]   = {NULL, 4,  4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}},      CHANNEL_UNORM, true},
    [TEXEL_R16]          = {NULL, 2,  1, {{0, 16}},                               CHANNEL_UNORM},
    [TEXEL_RG11B10_FLOAT] = {NULL, 4, 3, {{0, 11}, {11, 11}, {22, 10}},           CHANNEL_SMALL_FLOAT},
};
// clang-format on

static inline bool texel_has_layout(const struct pixel_format *format, enum texel_layout layout) {
    const struct pixel_format *common = &texel_layouts[layout];
    // An alpha that holds 1 reads the same as one that is lacking, so its bits need not match.
    size_t compared = sizeof common->channels - (format->channels[3].offset != 0);
    return format->size == common->size && format->encoding == common->encoding &&
           format->is_srgb == common->is_srgb && !format->code_of_one &&
           memcmp(format->channels, common->channels, compared) == 0;
}

static inline enum texel_layout texel_layout_of(const struct pixel_format *format) {
    enum texel_layout layout = TEXEL_LAYOUT_COUNT - 1;
    while (layout != TEXEL_OTHER && !texel_has_layout(format, layout)) {
        layout--;
    }
    return layout;
}

#define TEXEL_LAYOUT_CASE(layout, function, ...)       \
    case layout:                                       \
        function(&texel_layouts[layout], __VA_ARGS__); \
        break;

// Calls `function(format, ...)`, with a constant in place of `format` if `layout` has one.
#define TEXEL_SPECIALIZE(layout, function, format, ...)              \
    switch (layout) {                                                \
        TEXEL_LAYOUT_CASE(TEXEL_R8, function, __VA_ARGS__)           \
        TEXEL_LAYOUT_CASE(TEXEL_RGBA8, function, __VA_ARGS__)        \
        TEXEL_LAYOUT_CASE(TEXEL_BGRA8, function, __VA_ARGS__)        \
        TEXEL_LAYOUT_CASE(TEXEL_R16_FLOAT, function, __VA_ARGS__)    \
        TEXEL_LAYOUT_CASE(TEXEL_RG16_FLOAT, function, __VA_ARGS__)   \
        TEXEL_LAYOUT_CASE(TEXEL_RGBA16_FLOAT, function, __VA_ARGS__) \
        TEXEL_LAYOUT_CASE(TEXEL_R32_FLOAT, function, __VA_ARGS__)    \
        TEXEL_LAYOUT_CASE(TEXEL_RG32_FLOAT, function, __VA_ARGS__)   \
        TEXEL_LAYOUT_CASE(TEXEL_RGBA32_FLOAT, function, __VA_ARGS__) \
    default:                                                         \
        function(format, __VA_ARGS__);                               \
    }
