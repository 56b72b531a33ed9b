// Names that come along when a shader is ported from another language.
#include "msl/check/names/scope.h"

static const struct {
    const char *foreign;
    const char *metal;
} translations[] = {
    // GLSL
    {"vec2", "float2"},
    {"vec3", "float3"},
    {"vec4", "float4"},
    {"ivec2", "int2"},
    {"ivec3", "int3"},
    {"ivec4", "int4"},
    {"uvec2", "uint2"},
    {"uvec3", "uint3"},
    {"uvec4", "uint4"},
    {"bvec2", "bool2"},
    {"bvec3", "bool3"},
    {"bvec4", "bool4"},
    {"mat2", "float2x2"},
    {"mat3", "float3x3"},
    {"mat4", "float4x4"},
    {"sampler2D", "texture2d<float>"},
    {"sampler3D", "texture3d<float>"},
    {"samplerCube", "texturecube<float>"},
    {"texture", "texture.sample(sampler, coordinate)"},
    {"textureLod", "texture.sample(sampler, coordinate, level(lod))"},
    {"texelFetch", "texture.read(coordinate)"},
    {"mod", "x - y * floor(x / y)"},
    {"inversesqrt", "rsqrt"},
    {"radians", "x * M_PI_F / 180"},
    {"degrees", "x * 180 / M_PI_F"},
    {"dFdx", "dfdx"},
    {"dFdy", "dfdy"},
    {"discard", "discard_fragment()"},
    {"floatBitsToUint", "as_type<uint>"},
    {"floatBitsToInt", "as_type<int>"},
    {"uintBitsToFloat", "as_type<float>"},
    {"intBitsToFloat", "as_type<float>"},
    {"gl_FragCoord", "[[position]]"},
    {"gl_Position", "[[position]]"},
    {"gl_VertexID", "[[vertex_id]]"},
    {"gl_GlobalInvocationID", "[[thread_position_in_grid]]"},
    {"barrier", "threadgroup_barrier"},
    // HLSL
    {"Texture2D", "texture2d<float>"},
    {"SamplerState", "sampler"},
    {"lerp", "mix"},
    {"frac", "fract"},
    {"mul", "a * b"},
    {"ddx", "dfdx"},
    {"ddy", "dfdy"},
    {"asuint", "as_type<uint>"},
    {"asint", "as_type<int>"},
    {"asfloat", "as_type<float>"},
    // CUDA
    {"__syncthreads", "threadgroup_barrier"},
    {"threadIdx", "[[thread_position_in_threadgroup]]"},
    {"blockIdx", "[[threadgroup_position_in_grid]]"},
    {"blockDim", "[[threads_per_threadgroup]]"},
    {"atomicAdd", "atomic_fetch_add_explicit"},
    // C and C++
    {"std", "metal"},
    {"atomic_fetch_add", "atomic_fetch_add_explicit"},
    {"atomic_load", "atomic_load_explicit"},
    {"atomic_store", "atomic_store_explicit"},
    {"printf", "os_log_default.log"},
    {"M_PI", "M_PI_F"},
    {"INT32_MAX", "INT_MAX"},
    {"UINT32_MAX", "UINT_MAX"},
};

const char *msl_translate_foreign_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(translations); i++) {
        if (strcmp(name, translations[i].foreign) == 0) {
            return translations[i].metal;
        }
    }
    return NULL;
}
