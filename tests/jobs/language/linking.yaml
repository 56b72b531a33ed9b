# A function and a table come from another file, which has its own `Local` and `own`.
library: linking
buffers:
  in: {type: int, data: [1, 2, 3, 4, 6, 7, 9, 0]}
  out: {type: int, count: 8}
steps:
  - compute: {function: linked, buffers: {0: in, 1: out}, threads: [8], threadsPerThreadgroup: [8]}
  - expect: {buffer: out, values: [1080, 2120, 3160, 1200, 2280, 3320, 1400, 2040]}
