# An access outside its buffer or its constant reads zeros, all of them, and writes nothing.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void edges(device uint *a, device uint *out, constant long *places,
                    uint i [[thread_position_in_grid]]) {
      out[i] = a[places[i]] + 100;
      out[8 + i] = atomic_fetch_add_explicit((device atomic_uint *)a + places[i], 10, memory_order_relaxed);
  }
  kernel void straddle(device uint *a, device uint4 *out) {
      *out = *(device packed_uint4 *)(a + 1);
      *(device packed_uint4 *)(a + 1) = uint4(9);
  }
  constant uint table[] = {1, 2, 3};
  kernel void constants(device uint *out, uint i [[thread_position_in_grid]]) {
      out[i] = table[int(i) - 1];
  }
buffers:
  a: {type: uint, data: [1, 2, 3, 4]}
  out: {type: uint, count: 16}
steps:
  - compute:
      function: edges
      buffers: [{buffer: a, offset: 4}, out, {type: long, data: [-2, -1, 2, 3, 1024, 1073741824, -1073741824, 1099511627776]}]
      threads: 8
  - expect: {buffer: out, values: [100, 101, 104, 100, 100, 100, 100, 100, 0, 1, 4, 0, 0, 0, 0, 0]}
  - compute: {function: straddle, buffers: [a, out], threads: 1}
  - expect: {buffer: out, at: 0, values: [0, 0, 0, 0]}
  - expect: {buffer: a, values: [11, 2, 3, 14]}
  - compute: {function: constants, buffers: [out], threads: 5}
  - expect: {buffer: out, at: 0, values: [0, 1, 2, 3, 0]}
