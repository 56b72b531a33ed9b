# Swizzles, matrices, conversions (which round ties to even) and reinterpretation.
library: vectors.metal
buffers:
  in: {type: float, data: [[1, 2, 3, 4], [3, 6, 7, 5]]}
  out: {type: float, count: 8}
steps:
  - compute: &run {function: swizzles, buffers: {0: in, 1: out}, threads: [2], threadsPerThreadgroup: [2]}
  - expect: {buffer: out, values: [14, 1, 23, 2, 15, 3, 27, 6]}
  - compute: {<<: *run, function: chosen_components}
  - expect: {buffer: out, values: [101, 4, 3, 4, 3, 106, 7, 7]}
  - compute: {<<: *run, function: matrix_products}
  - expect: {buffer: out, values: [-58, 43, 0, 1004, -44, 57, 4, 1005]}
  - compute: {<<: *run, function: conversions}
  - expect: {buffer: out, values: [144, -1, 2048, 256, 244, -2, 2052, 260]}
  - compute: {<<: *run, function: reinterpretation}
  - expect: {buffer: out, values: [196610, 4, 3, 2, 458758, 5, 7, 8]}
  - compute: {<<: *run, function: packed_vectors}
  - expect: {buffer: out, values: [6, 4, 2, 4, 14, 12, 6, 5]}
  - compute: {<<: *run, function: wide_vectors}
  - expect: {buffer: out, values: [3, 12, 114, 10, 5, 13, 14, 110]}
