# Function constants, tables computed by the compiler, and variables at program scope.
library: constants.metal
buffers:
  in: {type: int, data: [1, 2, 3, 4, 6, 7, 9, 0]}
  out: {type: int, count: 8}
steps:
  - compute: &run
      function: specialized
      constants: {scale: 10, has_extra: false, slot: 1}
      buffers: {0: in, 1: out}
      threads: [8]
      threadsPerThreadgroup: [8]
  - expect: {buffer: out, values: [19, 29, 9, 19, 9, 19, 9, 9]}
  - compute:
      <<: *run
      constants: {scale: 100, has_extra: true, pair: [1.5, 4], slot: 7}
      buffers: {0: in, 7: out, 2: {type: int, data: [5000]}}
  - expect: {buffer: out, values: [5206, 5306, 5106, 5206, 5106, 5206, 5106, 5106]}
  - compute: {<<: *run, function: evaluated, buffers: {1: in, 2: out}}
  - expect: {buffer: out, values: [36106, 56107, 76105, 116106, 176105, 196106, 296105, 26105]}
  - compute: {<<: *run, function: program_scope, buffers: {5: out}}
  - expect: {buffer: out, values: [0, 1, 4, 9, 16, 25, 36, 49]}
