# Classes, unions, lambdas, templates and pointers, on values from a buffer.
library: objects.metal
buffers:
  in: {type: int, data: [1, 2, 3, 4, 6, 7, 9, 0]}
  out: {type: int, count: 8}
steps:
  - compute: &run {function: operators, buffers: {0: in, 1: out}, threads: [8], threadsPerThreadgroup: [8]}
  - expect: {buffer: out, values: [1802, 2402, 3002, 3602, 4802, 5402, 6602, 1202]}
  - compute: {<<: *run, function: base_classes}
  - expect: {buffer: out, values: [1007, 1009, 1011, 1013, 1017, 1019, 1023, 1005]}
  - compute: {<<: *run, function: address_space_overloads}
  - expect: {buffer: out, values: [1234, 1234, 1234, 1234, 1234, 1234, 1234, 1234]}
  - compute: {<<: *run, function: unions}
  - expect: {buffer: out, values: [127063, 128064, 128064, 129064, 129064, 129064, 130065, 0]}
  - compute: {<<: *run, function: bit_fields}
  - expect: {buffer: out, values: [2090, 3100, 4110, 5120, 7141, 151, 2011, 1080]}
  - compute: {<<: *run, function: lambdas}
  - expect: {buffer: out, values: [5, 10, 15, 20, 30, 35, 45, 0]}
  - compute: {<<: *run, function: templates}
  - expect: {buffer: out, values: [1122, 4122, 9122, 16122, 36122, 49122, 81122, 122]}
  - compute: {<<: *run, function: large_copies}
  - expect: {buffer: out, values: [10801, 10902, 11003, 11104, 11306, 11407, 11609, 10700]}
  - compute: {<<: *run, function: pointers}
  - expect: {buffer: out, values: [1008, 27, 3006, 45, 64, 7003, 9002, 1]}
  - compute: {<<: *run, function: built_in_place}
  - expect: {buffer: out, values: [-3, 6, -9, 12, 18, -21, -27, 0]}
  - compute: {<<: *run, function: evaluated_once}
  - expect: {buffer: out, values: [31171, 31272, 31373, 31474, 31676, 31777, 31979, 31075]}
  - compute: {<<: *run, function: defaults_from_members}
  - expect: {buffer: out, values: [1105, 1107, 1109, 1111, 1115, 1117, 1121, 1103]}
  - compute: {<<: *run, function: copies_of_bytes}
  - expect: {buffer: out, values: [9, 0, 6, 7, 3, 4, 1, 2]}
  - compute: {<<: *run, function: lists_that_read_themselves}
  - expect: {buffer: out, values: [403, 804, 1205, 1606, 2408, 2809, 3611, 2]}
  - compute: {<<: *run, function: captured_packs}
  - expect: {buffer: out, values: [408, 510, 612, 714, 918, 1020, 1224, 306]}
