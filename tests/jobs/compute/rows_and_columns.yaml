# Positions divided by a width that is known only at run time: within a row, across the ends of rows,
# and where the numbers wrap or turn negative. The same numbers, read from memory, must give the same.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void number(device uint *numbers, uint i [[thread_position_in_grid]]) { numbers[i] = i; }

  template <typename T> ulong split(T x, T width) {
      T row = x / width, column = x % width;
      return ulong(row) * 31 + ulong(column / (width >> 1)) * 7 + column % (width >> 1);
  }

  #define KERNEL(name, expression)                                                              \
      kernel void name(device const uint *numbers, device atomic_uint *faults,                  \
                       constant uint2 *cases, uint2 place [[thread_position_in_grid]],          \
                       uint2 group [[threadgroup_position_in_grid]]) {                          \
          uint first = cases[group.y].x, width = cases[group.y].y, x = first + place.x;         \
          auto from_position = expression;                                                      \
          x = first + numbers[place.x];                                                         \
          atomic_fetch_add_explicit(faults, from_position != (expression), memory_order_relaxed); \
          atomic_fetch_add_explicit(faults + 1, 1, memory_order_relaxed);                       \
      }
  KERNEL(unsigned_rows, split<uint>(x, width))
  KERNEL(signed_rows, split<int>(x, width))
  KERNEL(long_rows, split<long>(int(x), int(width)))
  KERNEL(masked, x & (width - 1))
  KERNEL(shifted, int(x) >> (width & 31))
buffers:
  numbers: {type: uint, count: 400}
  faults: {type: uint, count: 2}
  cases: # The first number and the width.
    type: uint
    data: [0, 192, 5, 200, 0, 256, 0, 2, 0, 3, 0, 7, 2147483448, 1000, 2147483448, 2147483647,
           4294967096, 128, 4294967096, 4294967200, 4294967096, 7, 7, 2147483648]
steps:
  - compute: {function: number, threads: 400, buffers: {0: numbers}}
  - compute:
      function: unsigned_rows
      threads: [400, 12]
      threadsPerThreadgroup: [64, 1]
      buffers: {0: numbers, 1: faults, 2: cases}
  - compute:
      function: signed_rows
      threads: [400, 12]
      threadsPerThreadgroup: [64, 1]
      buffers: {0: numbers, 1: faults, 2: cases}
  - compute:
      function: long_rows
      threads: [400, 12]
      threadsPerThreadgroup: [64, 1]
      buffers: {0: numbers, 1: faults, 2: cases}
  - compute:
      function: masked
      threads: [400, 12]
      threadsPerThreadgroup: [64, 1]
      buffers: {0: numbers, 1: faults, 2: cases}
  - compute:
      function: shifted
      threads: [400, 12]
      threadsPerThreadgroup: [64, 1]
      buffers: {0: numbers, 1: faults, 2: cases}
  - expect: {buffer: faults, values: [0, 24000]}
