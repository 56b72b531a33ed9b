# Other atomics on the same bytes do not hide a race between an atomic and a plain access.
source: |
  #include <metal_stdlib>
  using namespace metal;
  #define RELAXED memory_order_relaxed
  kernel void peeks(device uint &out, constant bool &waits, uint i [[thread_position_in_grid]]) {
      threadgroup uint count;
      if (i == 0) count = 0;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      atomic_fetch_add_explicit((threadgroup atomic_uint *)&count, 1, RELAXED);
      if (waits) threadgroup_barrier(mem_flags::mem_threadgroup);
      if (i == 63) out = count;
  }
  kernel void overwrites(device uint *out, constant bool &waits, uint i [[thread_position_in_grid]]) {
      threadgroup uint count;
      if (i == 0) count = 0;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      if (i == 1) out[64] = count;
      out[i] = atomic_load_explicit((threadgroup atomic_uint *)&count, RELAXED);
      if (waits) threadgroup_barrier(mem_flags::mem_threadgroup);
      if (i == 63) atomic_store_explicit((threadgroup atomic_uint *)&count, 1, RELAXED);
  }
buffers:
  out: {type: uint, count: 65}
steps:
  - compute: {function: peeks, buffers: [out, {fields: true}], threads: 64}
  - expect: {report: none}
  - compute: {function: peeks, buffers: [out, {fields: false}], threads: 64}
  - expect: {report: threadgroup-race, line: 12, count: 1, message: "from the atomic access"}
  - compute: {function: overwrites, buffers: [out, {fields: true}], threads: 64}
  - expect: {report: none}
  - compute: {function: overwrites, buffers: [out, {fields: false}], threads: 64}
  - expect: {report: threadgroup-race, line: 21, count: 1, message: "by thread (1, 0, 0)"}
