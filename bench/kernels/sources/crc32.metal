#include <metal_stdlib>
using namespace metal;

kernel void crc32(device const uchar *bytes,
                  device const uint *table,
                  device uint *out,
                  constant uint &length,
                  uint gid [[thread_position_in_grid]]) {
    uint crc = 0xffffffff;
    for (uint i = 0; i < length; i++) crc = table[(crc ^ bytes[gid * length + i]) & 255] ^ crc >> 8;
    out[gid] = ~crc;
}
