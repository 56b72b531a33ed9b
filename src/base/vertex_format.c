// The table of vertex formats.
#include "base/vertex_format.h"

// The size, channel count and channels of a format whose channels are alike and in order.
// clang-format off
#define X(bits) (bits) / 8, 1, {{0, bits}}
#define XY(bits) (bits) / 4, 2, {{0, bits}, {bits, bits}}
#define XYZ(bits) 3 * (bits) / 8, 3, {{0, bits}, {bits, bits}, {2 * (bits), bits}}
#define XYZW(bits) (bits) / 2, 4, {{0, bits}, {bits, bits}, {2 * (bits), bits}, {3 * (bits), bits}}
// clang-format on

const struct vertex_format vertex_formats[VERTEX_FORMAT_COUNT] = {
    [PW_VERTEX_FORMAT_INVALID] = {"invalid"},
    [PW_VERTEX_FORMAT_UCHAR] = {"uchar", X(8), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_UCHAR2] = {"uchar2", XY(8), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_UCHAR3] = {"uchar3", XYZ(8), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_UCHAR4] = {"uchar4", XYZW(8), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_UCHAR_NORMALIZED] = {"ucharNormalized", X(8), CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_UCHAR2_NORMALIZED] = {"uchar2Normalized", XY(8), CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_UCHAR3_NORMALIZED] = {"uchar3Normalized", XYZ(8), CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_UCHAR4_NORMALIZED] = {"uchar4Normalized", XYZW(8), CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_CHAR] = {"char", X(8), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_CHAR2] = {"char2", XY(8), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_CHAR3] = {"char3", XYZ(8), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_CHAR4] = {"char4", XYZW(8), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_CHAR_NORMALIZED] = {"charNormalized", X(8), CHANNEL_SNORM},
    [PW_VERTEX_FORMAT_CHAR2_NORMALIZED] = {"char2Normalized", XY(8), CHANNEL_SNORM},
    [PW_VERTEX_FORMAT_CHAR3_NORMALIZED] = {"char3Normalized", XYZ(8), CHANNEL_SNORM},
    [PW_VERTEX_FORMAT_CHAR4_NORMALIZED] = {"char4Normalized", XYZW(8), CHANNEL_SNORM},
    [PW_VERTEX_FORMAT_USHORT] = {"ushort", X(16), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_USHORT2] = {"ushort2", XY(16), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_USHORT3] = {"ushort3", XYZ(16), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_USHORT4] = {"ushort4", XYZW(16), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_USHORT_NORMALIZED] = {"ushortNormalized", X(16), CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_USHORT2_NORMALIZED] = {"ushort2Normalized", XY(16), CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_USHORT3_NORMALIZED] = {"ushort3Normalized", XYZ(16), CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_USHORT4_NORMALIZED] = {"ushort4Normalized", XYZW(16), CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_SHORT] = {"short", X(16), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_SHORT2] = {"short2", XY(16), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_SHORT3] = {"short3", XYZ(16), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_SHORT4] = {"short4", XYZW(16), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_SHORT_NORMALIZED] = {"shortNormalized", X(16), CHANNEL_SNORM},
    [PW_VERTEX_FORMAT_SHORT2_NORMALIZED] = {"short2Normalized", XY(16), CHANNEL_SNORM},
    [PW_VERTEX_FORMAT_SHORT3_NORMALIZED] = {"short3Normalized", XYZ(16), CHANNEL_SNORM},
    [PW_VERTEX_FORMAT_SHORT4_NORMALIZED] = {"short4Normalized", XYZW(16), CHANNEL_SNORM},
    [PW_VERTEX_FORMAT_HALF] = {"half", X(16), CHANNEL_FLOAT},
    [PW_VERTEX_FORMAT_HALF2] = {"half2", XY(16), CHANNEL_FLOAT},
    [PW_VERTEX_FORMAT_HALF3] = {"half3", XYZ(16), CHANNEL_FLOAT},
    [PW_VERTEX_FORMAT_HALF4] = {"half4", XYZW(16), CHANNEL_FLOAT},
    [PW_VERTEX_FORMAT_FLOAT] = {"float", X(32), CHANNEL_FLOAT},
    [PW_VERTEX_FORMAT_FLOAT2] = {"float2", XY(32), CHANNEL_FLOAT},
    [PW_VERTEX_FORMAT_FLOAT3] = {"float3", XYZ(32), CHANNEL_FLOAT},
    [PW_VERTEX_FORMAT_FLOAT4] = {"float4", XYZW(32), CHANNEL_FLOAT},
    [PW_VERTEX_FORMAT_INT] = {"int", X(32), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_INT2] = {"int2", XY(32), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_INT3] = {"int3", XYZ(32), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_INT4] = {"int4", XYZW(32), CHANNEL_SINT},
    [PW_VERTEX_FORMAT_UINT] = {"uint", X(32), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_UINT2] = {"uint2", XY(32), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_UINT3] = {"uint3", XYZ(32), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_UINT4] = {"uint4", XYZW(32), CHANNEL_UINT},
    [PW_VERTEX_FORMAT_INT1010102_NORMALIZED] = {"int1010102Normalized",
                                                4,
                                                4,
                                                {{0, 10}, {10, 10}, {20, 10}, {30, 2}},
                                                CHANNEL_SNORM,
                                                .is_packed = true},
    [PW_VERTEX_FORMAT_UINT1010102_NORMALIZED] = {"uint1010102Normalized",
                                                 4,
                                                 4,
                                                 {{0, 10}, {10, 10}, {20, 10}, {30, 2}},
                                                 CHANNEL_UNORM,
                                                 .is_packed = true},
    [PW_VERTEX_FORMAT_UCHAR4_NORMALIZED_BGRA] =
        {"uchar4Normalized_bgra", 4, 4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}}, CHANNEL_UNORM},
    [PW_VERTEX_FORMAT_FLOAT_RG11B10] = {"floatRG11B10",
                                        4,
                                        3,
                                        {{0, 11}, {11, 11}, {22, 10}},
                                        CHANNEL_SMALL_FLOAT,
                                        .is_packed = true},
    [PW_VERTEX_FORMAT_FLOAT_RGB9E5] = {"floatRGB9E5",
                                       4,
                                       3,
                                       {{0, 9}, {9, 9}, {18, 9}},
                                       CHANNEL_SHARED_EXPONENT,
                                       .is_packed = true},
};

uint32_t pw_vertex_format_size(pw_vertex_format format) {
    return vertex_format_get(format)->size;
}
