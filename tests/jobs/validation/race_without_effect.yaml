# Races that leave the result alone are warnings. Their near twins, which do not, are errors.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void fill(device int4 *out, constant int &spread, uint at [[thread_position_in_grid]]) {
      threadgroup int4 table[32];
      table[at % 32] = int4(at % 32, 1, 2, at / 32 * spread);
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at] = table[31 - at % 32];
  }

  kernel void share(device int *out, constant int &meets, uint at [[thread_position_in_grid]]) {
      threadgroup int staged[64];
      staged[at] = at;
      int total = meets ? simd_sum(out[at]) : 0;
      out[at] = total + staged[at ^ 1];
  }

  kernel void add(device int *out, constant uint &writers, uint at [[thread_position_in_grid]]) {
      threadgroup int total;
      if (at == 0) {
          total = 5;
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at] = total;
      if (at < writers) {
          total = out[at] + 1;
      }
  }

  kernel void repaired(device int *out, uint at [[thread_position_in_grid]]) {
      threadgroup int table[32], staged[64];
      if (at < 32) table[at] = at;
      staged[at] = at;
      simdgroup_barrier(mem_flags::mem_threadgroup);
      int total = simd_sum(out[at]) + staged[at ^ 1];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at] = total + table[31 - at % 32];
  }

buffers:
  out: {type: int, count: 256}
anchors:
  - &zero {buffers: {0: out, 1: {type: int, data: [0]}}, threads: [64]}
  - &one {buffers: {0: out, 1: {type: int, data: [1]}}, threads: [64]}
steps:
  - compute: {<<: *zero, function: fill}
  - expect: {report: same-value-race, count: 32}
  - compute: {<<: *one, function: fill}
  - expect: {report: threadgroup-race, count: 32}
  - compute: {<<: *one, function: share}
  - expect: {report: lockstep-race, count: 64}
  - compute: {<<: *zero, function: share}
  - expect: {report: threadgroup-race, count: 64}
  - compute: {<<: *one, function: add, threads: [32]}
  - expect: {report: lockstep-race, count: 1}
  - compute: {function: add, buffers: {0: out, 1: {type: int, data: [32]}}, threads: [32]}
  - expect: {report: threadgroup-race}
  - compute: {function: repaired, buffers: [out], threads: [64]}
  - expect: {report: none}
