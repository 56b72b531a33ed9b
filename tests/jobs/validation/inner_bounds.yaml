# An index that leaves its own row, member or vector, but stays inside the object around it.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void rows(device int *out, constant uint &shift, uint at [[thread_position_in_grid]]) {
      threadgroup int tile[2][8];
      tile[at / 8][at % 8] = at;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      threadgroup int *end = &tile[0][8];
      out[at] = tile[0][at % 8 + shift] + end[-1];
  }

  struct Pair { int values[4]; int after; };

  kernel void member(device int *out, constant int &shift, uint at [[thread_position_in_grid]]) {
      Pair pair = {{out[0], 1, 2, 3}, 9};
      out[at + 1] = pair.values[int(at % 4) + shift];
  }

  kernel void component(device int4 *out, constant int &shift) {
      int4 vector = out[0];
      out[1] = vector[3 + shift];
  }

  struct Table { Pair pair; int rest[1]; };

  kernel void in_buffer(device Table &table, constant int &shift) {
      table.rest[5] = table.pair.values[3 + shift];
  }

buffers:
  out: {type: int, count: 32}
anchors:
  - &inside {buffers: {0: out, 1: {type: int, data: [0]}}, threads: [16]}
  - &outside {buffers: {0: out, 1: {type: int, data: [1]}}, threads: [16]}
steps:
  - compute: {<<: *inside, function: rows}
  - expect: {report: none}
  - compute: {<<: *outside, function: rows}
  - expect: {report: threadgroup-out-of-bounds, line: 11, count: 2, message: "index 8 of 'tile[0]', which has 8"}
  - compute: {<<: *inside, function: member}
  - expect: {report: none}
  - compute: {<<: *outside, function: member}
  - expect: {report: local-out-of-bounds, line: 18, count: 4, message: "index 4 of 'pair.values'"}
  - compute: {<<: *inside, function: component, threads: [1]}
  - expect: {report: none}
  - compute: {<<: *outside, function: component, threads: [1]}
  - expect: {report: local-out-of-bounds, line: 23, message: "index 4 of 'vector'"}
  - compute: {<<: *inside, function: in_buffer, threads: [1]}
  - expect: {report: none}
  - compute: {<<: *outside, function: in_buffer, threads: [1]}
  - expect: {report: index-out-of-range, line: 29, message: "index 4 of 'table.pair.values'"}
