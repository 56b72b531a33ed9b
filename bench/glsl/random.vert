#version 450
#extension GL_GOOGLE_include_directive : require
#include "params.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 colorIn;
layout(location = 0) out vec3 color;
layout(location = 1) flat out vec3 flatColor;
layout(location = 2) out vec2 uv;

void main() {
    gl_Position = params.transform * vec4(position, 1);
    color = colorIn;
    flatColor = colorIn.brg;
    uv = position.xy * params.uvFromPixel.xy;
}
