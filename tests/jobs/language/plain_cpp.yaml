# The rarer parts of C++, and Clang's extensions, on values from a buffer.
library: plain_cpp.metal
options: {warnings: [error]}
buffers:
  in: {type: int, data: [0, 1, 2, 3]}
  out: {type: int, count: 4}
steps:
  - compute: &run {function: destructors_at_jumps, buffers: {0: in, 1: out}, threads: [4], threadsPerThreadgroup: [4]}
  - expect: {buffer: out, values: [215, 210, 2310, 727310]}
  - compute: {<<: *run, function: destructors_of_parts}
  - expect: {buffer: out, values: [96540, 96541, 96542, 96543]}
  - compute: {<<: *run, function: labels_in_a_loop}
  - expect: {buffer: out, values: [12123, 2123, 3123, 0]}
  - compute: {<<: *run, function: case_ranges}
  - expect: {buffer: out, values: [11, 11, 10, 1000]}
  - compute: {<<: *run, function: member_pointers}
  - expect: {buffer: out, values: [110, 21, 112, 23]}
  - compute: {<<: *run, function: statement_expressions}
  - expect: {buffer: out, values: [102, 404, 906, 1608]}
  - compute: {<<: *run, function: functions_as_constants}
  - expect: {buffer: out, values: [0, -3, -6, -9]}
  - compute: {<<: *run, function: literals}
  - expect: {buffer: out, values: [92, 8364, 128512, 8]}
  - compute: {<<: *run, function: elision_after_a_designator}
  - expect: {buffer: out, values: [73, 173, 273, 373]}
  - compute: {<<: *run, function: templates}
  - expect: {buffer: out, values: [2, 3, 4, 5]}
  - compute: {<<: *run, function: short_constructors}
  - expect: {buffer: out, values: [171, 181, 122, 133]}
  - compute: {<<: *run, function: builtins}
  - expect: {buffer: out, values: [16909060, 16, 64, 1]}
