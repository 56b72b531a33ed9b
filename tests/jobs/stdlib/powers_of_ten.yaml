# The specification allows 4 ulps, but programs test that these are whole numbers.
source: |
  #include <metal_stdlib>
  kernel void logarithm(device float *x, uint i [[thread_position_in_grid]]) {
      x[i] = metal::precise::log10(x[i]);
  }
buffers:
  x: {type: float, data: [1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000]}
steps:
  - compute: {function: logarithm, buffers: {x: x}, threads: [10]}
  - expect: {buffer: x, values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
