# Each thread takes its own path through loops, switches and returns.
library: control_flow.metal
buffers:
  in: {type: int, data: [1, 2, 3, 4, 6, 7, 9, 0]}
  out: {type: int, count: 8}
steps:
  - compute: &run {function: collatz, buffers: {0: in, 1: out}, threads: [8], threadsPerThreadgroup: [8]}
  - expect: {buffer: out, values: [0, 1, 7, 2, 8, 16, 19, 0]}
  - compute: {<<: *run, function: fall_through}
  - expect: {buffer: out, values: [11, 10, 1100, 1100, 1000, -5, -5, 1100]}
  - compute: {<<: *run, function: switch_in_loop}
  - expect: {buffer: out, values: [0, 1, 102, 102, 204, 204, 306, 0]}
  - compute: {<<: *run, function: return_from_loops}
  - expect: {buffer: out, values: [-1, 2, 3, 2, 2, 7, 3, -1]}
  - compute: {<<: *run, function: do_while}
  - expect: {buffer: out, values: [1, 1, 1, 2, 1, 2, 3, 1]}
  - compute: {<<: *run, function: short_circuit}
  - expect: {buffer: out, values: [-13, -13, 12, 12, 12, -123, 123, -13]}
  - compute: {<<: *run, function: early_exit}
  - expect: {buffer: out, values: [2, 1, 2, 1, 1, 2, 2, 1]}
  - compute: {<<: *run, function: range_for}
  - expect: {buffer: out, values: [246, 446, 646, 846, 1246, 1446, 1846, 46]}
  - compute: {<<: *run, function: long_chain}
  - expect: {buffer: out, values: [101, 202, 303, 11, 610, 711, 11, 11]}
  - compute: {<<: *run, function: tail_calls}
  - expect: {buffer: out, values: [11, 22, 32, 43, 63, 13, 34, 120]}
