kernel void crc32(global const uchar *bytes,
                  global const uint *table,
                  global uint *out,
                  uint length) {
    uint gid = get_global_id(0);
    uint crc = 0xffffffff;
    for (uint i = 0; i < length; i++) crc = table[(crc ^ bytes[gid * length + i]) & 255] ^ crc >> 8;
    out[gid] = ~crc;
}
