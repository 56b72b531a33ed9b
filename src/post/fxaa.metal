// Fast approximate anti-aliasing, after Lottes (2009): find an edge, walk along it to its ends, and
// blend across it by how near the pixel is to a step.
#include "effect.msl"

// Roughly as the eye sees it. Alpha counts too, for an outline against a transparent background.
static float brightness(float4 color) {
    color = saturate(color);
    return sqrt(luminance(color.rgb)) + 0.25 * color.a;
}

struct EdgeEnd {
    float distance; // In pixels.
    float change;   // In brightness, from the edge's own.
};

static EdgeEnd walk_edge(texture2d<float> source, float2 start, float2 step, float own,
                         float enough) {
    EdgeEnd end = {0.0, 0.0};
    for (int count = 0; count < 10 && abs(end.change) < enough; count++) {
        end.distance += count < 5 ? 1.0 : float(count - 3);
        end.change =
            brightness(source.sample(bilinear, start + step * end.distance, level(0))) - own;
    }
    return end;
}

static float4 fxaa(Pixel pixel, constant fxaa_uniforms &uniforms, texture2d<float> source) {
    float4 color = source.read(uint2(pixel.at));
    float middle = brightness(color);
    float4 sides; // West, east, north, south.
    for (int side = 0; side < 4; side++) {
        int offset = (side & 1) * 2 - 1;
        sides[side] = brightness(
            read_clamped(source, pixel.at + (side < 2 ? int2(offset, 0) : int2(0, offset))));
    }
    float brightest = max3(middle, max(sides.x, sides.y), max(sides.z, sides.w));
    float range = brightest - min3(middle, min(sides.x, sides.y), min(sides.z, sides.w));
    if (range < max(0.03, (brightest - 0.25) * uniforms.threshold)) {
        return color;
    }
    float4 corners; // North-west, north-east, south-west, south-east.
    for (int corner = 0; corner < 4; corner++) {
        corners[corner] =
            brightness(read_clamped(source, pixel.at + int2(corner & 1, corner >> 1) * 2 - 1));
    }
    float3 down_columns = float3(corners.x + corners.z, sides.z + sides.w, corners.y + corners.w) -
                          2.0 * float3(sides.x, middle, sides.y);
    float3 along_rows = float3(corners.x + corners.y, sides.x + sides.y, corners.z + corners.w) -
                        2.0 * float3(sides.z, middle, sides.w);
    bool is_horizontal = dot(abs(down_columns) - abs(along_rows), float3(1.0, 2.0, 1.0)) >= 0.0;

    float2 texel = 1.0 / float2(size_of(source));
    float2 along = is_horizontal ? float2(texel.x, 0.0) : float2(0.0, texel.y);
    float2 changes = (is_horizontal ? sides.zw : sides.xy) - middle;
    bool faces_back = abs(changes.x) >= abs(changes.y);
    float2 across = (texel - along) * (faces_back ? -1.0 : 1.0);
    float enough = 0.25 * abs(faces_back ? changes.x : changes.y);

    float2 start = pixel.uv + 0.5 * across;
    float on_edge = brightness(source.sample(bilinear, start, level(0)));
    EdgeEnd back = walk_edge(source, start, -along, on_edge, enough);
    EdgeEnd ahead = walk_edge(source, start, along, on_edge, enough);
    EdgeEnd nearer = back.distance < ahead.distance ? back : ahead;
    bool steps_here = (nearer.change < 0.0) != (middle < on_edge);
    float edge_blend = steps_here ? 0.5 - nearer.distance / (back.distance + ahead.distance) : 0.0;

    // A speck has no edge to follow, so it is blended by how far it stands out.
    float surroundings = dot(2.0 * sides + corners, float4(1.0 / 12.0));
    float speck = smoothstep(0.0, 1.0, abs(surroundings - middle) / range);
    return finite(source.sample(bilinear, pixel.uv + across * max(edge_blend, 0.5 * speck * speck),
                                level(0)));
}
PIXEL_EFFECT(fxaa, fxaa_uniforms, uniforms, first)
