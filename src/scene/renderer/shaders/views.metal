// Colours the renderer's inner buffers for people to look at, and draws a legend over them.
#include "uniforms.h"

using namespace metal;

// The characters from '+' to 'Z', three dots wide. Each octal digit is one row, from the top.
constant uint font[48] = {
    002720, 000024, 000700, 000002, 011244, 075557, 026227, 071747, 071317, 055711, 074717, 074757,
    071122, 075757, 075717, 002020, 000000, 012421, 007070, 042124, 000000, 000000, 025755, 065656,
    034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
    025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247,
};

static bool is_ink(constant uint *text, int2 at) {
    if (at.x < 0 || at.x >= 4 * LEGEND_LENGTH || at.x % 4 == 3 || at.y < 0 || at.y >= 5) {
        return false;
    }
    uint glyph = text[at.x / 4] - '+';
    return glyph < 48 && (font[glyph] >> (14 - 3 * at.y - at.x % 4) & 1) != 0;
}

// From dark blue through green and yellow to red.
static float3 heat(float amount) {
    return saturate(1.5 - abs(4.0 * mix(0.05, 0.9, saturate(amount)) - float3(3.0, 2.0, 1.0)));
}

static float3 hue(float turns) {
    return saturate(abs(fract(turns + float3(1.0, 2.0 / 3.0, 1.0 / 3.0)) * 6.0 - 3.0) - 1.0);
}

// The colour at each place along the legend's scale, from 0 to 1.
static float3 scale_color(float along, uint kind) {
    switch (kind) {
    case VIEW_OVERDRAW:
        return heat(floor(along * 8.0) / 7.0);
    case VIEW_QUADS:
        return heat(floor(along * 4.0) / 3.0);
    case VIEW_DEPTH:
        return mix(1.0, 0.1, along);
    case VIEW_NORMALS:
        return 0.5 + 0.5 * float3(int3(0, 1, 2) == int(along * 3.0));
    case VIEW_VELOCITY:
        return hue(along - 0.125);
    default:
        return along;
    }
}

static float3 value_color(float4 value, float2 size, constant view_uniforms &view) {
    switch (view.kind) {
    case VIEW_OVERDRAW:
        return value.x > 0.0 ? heat((value.x - 1.0) / 7.0) : 0.0;
    case VIEW_QUADS:
        return value.x > 0.0 ? heat((value.x - 1.0) / 3.0) : 0.0;
    case VIEW_DEPTH: {
        float4 z = view.projection[2], one = view.projection[3];
        float distance = (one.z - value.x * one.w) / (z.z - value.x * z.w);
        float along =
            (distance - view.distance_range.x) / (view.distance_range.y - view.distance_range.x);
        return value.x > 0.0 ? scale_color(saturate(along), VIEW_DEPTH) : 0.0;
    }
    case VIEW_NORMALS:
        return any(value.xyz != 0.0) ? 0.5 + 0.5 * value.xyz : 0.0;
    case VIEW_VELOCITY: {
        float2 pixels = value.xy * size;
        return hue(precise::atan2(pixels.y, pixels.x) * (0.5 * M_1_PI_F)) *
               sqrt(saturate(length(pixels) / 16.0));
    }
    default:
        return value.x;
    }
}

kernel void draw_view(constant view_uniforms &view [[buffer(0)]],
                      texture2d<float> source [[texture(1)]],
                      texture2d<float, access::write> result [[texture(0)]],
                      uint2 at [[thread_position_in_grid]]) {
    int2 size = int2(result.get_width(), result.get_height());
    float3 color = value_color(source.read(at), float2(size), view);

    // The legend is measured in the font's dots, from its own top left.
    int dot_size = max(min(size.x / 400, size.y / 200), 1);
    int2 place = int2(int(at.x) / dot_size, 24 - (size.y - 1 - int(at.y)) / dot_size) - 2;
    if (place.y >= -2 && place.x < 4 * LEGEND_LENGTH + 2) {
        bool in_scale = place.y >= 7 && place.y < 14 && place.x >= 0 && place.x < 4 * LEGEND_LENGTH;
        bool in_text = is_ink(view.title, place) || is_ink(view.ticks, place - int2(0, 16));
        color = in_scale  ? scale_color(float(place.x) / float(4 * LEGEND_LENGTH), view.kind)
                : in_text ? 1.0
                          : 0.12;
    }
    // These are colours for the screen, so the sRGB curve that follows is undone.
    result.write(
        float4(select(powr((color + 0.055) / 1.055, 2.4), color / 12.92, color <= 0.04045), 1.0),
        at);
}
