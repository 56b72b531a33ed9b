# A 5x5 binomial blur through a tile with a halo, on an image that is no multiple of the group. The
# image is (7x + 13y) mod 17, and sums are left unscaled so that they are exact.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void paint(texture2d<float, access::write> image, uint2 at [[thread_position_in_grid]]) {
      image.write(float4((at.x * 7 + at.y * 13) % 17), at);
  }

  kernel void blur(texture2d<float> image, device float *sums,
                   uint2 at [[thread_position_in_grid]],
                   uint2 local [[thread_position_in_threadgroup]]) {
      threadgroup float tile[12][12];
      int2 size = int2(image.get_width(), image.get_height());
      for (uint y = local.y; y < 12; y += 8) {
          for (uint x = local.x; x < 12; x += 8) {
              int2 from = int2(at - local + uint2(x, y)) - 2;
              tile[y][x] = image.read(uint2(clamp(from, int2(0), size - 1))).x;
          }
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      if (any(int2(at) >= size)) {
          return;
      }
      const float weights[5] = {1, 4, 6, 4, 1};
      float sum = 0;
      for (uint y = 0; y < 5; y++) {
          for (uint x = 0; x < 5; x++) {
              sum += weights[x] * weights[y] * tile[local.y + y][local.x + x];
          }
      }
      sums[at.y * size.x + at.x] = sum;
  }

textures:
  image: {pixelFormat: r32Float, width: 21, height: 11}
buffers:
  sums: {count: 231}
steps:
  - compute: {function: paint, textures: {0: image}, threads: [21, 11], threadsPerThreadgroup: [8, 8]}
  - compute:
      {function: blur, textures: {0: image}, buffers: {0: sums}, threadgroups: [3, 2], threadsPerThreadgroup: [8, 8]}
  - expect: {report: none}
  - expect:
      buffer: sums
      values: [1291, 1792, 2061, 1932, 1752, 1759, 2021, 2249, 2171, 2008, 2015, 2277, 2505,
               2427, 2264, 2084, 1785, 1639, 1867, 1966, 1532, 1981, 2074, 2020, 1874, 1847,
               1871, 1912, 1987, 1994, 2001, 2059, 2151, 2243, 2250, 2257, 2230, 2067, 1989,
               2064, 1976, 1644, 2194, 2236, 2114, 2036, 2060, 1982, 1870, 1894, 1918, 1908,
               1949, 1990, 2048, 2106, 2147, 2188, 2178, 2202, 2226, 2104, 1976, 1884, 2130,
               2178, 2202, 2226, 2114, 2036, 2060, 1982, 1870, 1894, 1918, 1908, 1949, 1990,
               2048, 2106, 2147, 2188, 2134, 2040, 1778, 1990, 2106, 2147, 2188, 2178, 2202,
               2226, 2114, 2036, 2060, 1982, 1870, 1894, 1918, 1908, 1949, 1990, 2048, 2028,
               1815, 2012, 1918, 1949, 1990, 2048, 2106, 2147, 2188, 2178, 2202, 2226, 2114,
               2036, 2060, 1982, 1870, 1894, 1918, 1908, 1922, 1828, 2042, 1880, 1894, 1918,
               1908, 1949, 1990, 2048, 2106, 2147, 2188, 2178, 2202, 2226, 2114, 2036, 2060,
               1982, 1870, 1952, 2130, 1868, 1978, 2060, 1982, 1870, 1894, 1918, 1908, 1949,
               1990, 2048, 2106, 2147, 2188, 2178, 2202, 2226, 2114, 2036, 2118, 2228, 1966,
               2144, 2226, 2114, 2036, 2060, 1982, 1870, 1894, 1918, 1908, 1949, 1990, 2048,
               2106, 2147, 2188, 2178, 2202, 2216, 2054, 2264, 2136, 2184, 2225, 2249, 2222,
               2076, 2032, 2107, 2029, 1866, 1839, 1846, 1853, 1945, 2037, 2095, 2102, 2109,
               2174, 2131, 2325, 1942, 2075, 2337, 2344, 2164, 2035, 2229, 2457, 2311, 2012,
               1832, 1669, 1591, 1819, 2081, 2088, 1925, 1847, 2150, 2617]
