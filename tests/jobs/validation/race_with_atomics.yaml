# A plain write races with the atomics of other threads, even after an atomic of the writer's own.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void count(constant bool &waits, device int &total, uint i [[thread_position_in_grid]]) {
      threadgroup int sum;
      if (i == 0) sum = 0;
      if (waits) threadgroup_barrier(mem_flags::mem_threadgroup);
      atomic_fetch_add_explicit((threadgroup atomic_int *)&sum, 1, memory_order_relaxed);
      threadgroup_barrier(mem_flags::mem_threadgroup);
      if (i == 0) total = sum;
  }
buffers:
  total: {type: int, count: 1}
steps:
  - compute: {function: count, buffers: [{fields: false}, total], threads: 64}
  - expect: {report: threadgroup-race, line: 9, count: 63}
  - compute: {function: count, buffers: [{fields: true}, total], threads: 64}
  - expect: {report: none}
  - expect: {buffer: total, values: [64]}
