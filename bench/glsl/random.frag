#version 450
#extension GL_GOOGLE_include_directive : require
#include "params.glsl"

layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec3 color;
layout(location = 1) flat in vec3 flatColor;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    vec3 texel = textureLod(image, uv, params.uvFromPixel.z).rgb;
    float side = gl_FrontFacing ? 0.15 : 0.0;
    result = vec4(0.35 * color + 0.2 * flatColor + 0.2 * texel + 0.1 * gl_FragCoord.z + side, params.color.a);
}
