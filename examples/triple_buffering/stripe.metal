#include <metal_stdlib>
using namespace metal;

struct Frame {
    uint number;
};

// Each frame paints a column of its own, so the picture shows which uniforms each one saw.
kernel void paint(constant Frame &frame [[buffer(0)]], texture2d<float, access::write> target [[texture(0)]],
                  uint y [[thread_position_in_grid]]) {
    target.write(float4(frame.number / 255.0, y / 255.0, 0.5, 1), uint2(frame.number, y));
}
