# A cast may promise more alignment than the address has. The bytes at that address still move.
source: |
  kernel void shift(device const uchar *from, device uchar *to, device ulong *wide,
                    uint i [[thread_position_in_grid]]) {
      wide[i] = *(device const uint *)(from + i);
      wide[4 + i] = *(device const ulong *)(from + 2 * i);
      if (i == 1) {
          *(device ushort4 *)(to + i) = *(device const ushort4 *)(from + 2 * i);
          *(device half *)(to + 8 + i) = *(device const half *)(from + 11 * i);
      }
  }
  kernel void pairs(device float *numbers, uint i [[thread_position_in_grid]]) {
      *(device float4 *)(numbers + 6 + 5 * i) = *(device float4 *)(numbers + 1 + i);
  }
buffers:
  from: {type: uchar, data: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]}
  to: {type: uchar, count: 12}
  wide: {type: ulong, count: 8}
  numbers: {data: [0, 1, 2, 3, 4, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
steps:
  - compute: {function: shift, buffers: [from, to, wide], threads: 4}
  - expect: {buffer: to, values: [0, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 0]}
  - expect:
      buffer: wide
      values: [0x03020100, 0x04030201, 0x05040302, 0x06050403,
               0x0706050403020100, 0x0908070605040302, 0x0b0a090807060504, 0x0d0c0b0a09080706]
  - compute: {function: pairs, buffers: [numbers], threads: 2}
  - expect: {buffer: numbers, at: 6, values: [1, 2, 3, 4, 0, 2, 3, 4, 5, 0]}
