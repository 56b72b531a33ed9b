# Atomics pass data on if a fence comes before the signal, and another after the wait.
source: |
  #include <metal_stdlib>
  using namespace metal;
  #define RELAXED memory_order_relaxed
  kernel void last_adds(coherent(device) device uint *parts, device atomic_uint &done, constant uint &fences,
                        uint group [[threadgroup_position_in_grid]], uint count [[threadgroups_per_grid]]) {
      if (fences != 4) parts[group] = group;
      if (fences & 1) atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);
      uint ticket = atomic_fetch_add_explicit(&done, 1, RELAXED);
      if (fences == 4) parts[group] = group;
      if (fences & 2) atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);
      if (ticket % count != count - 1) return;
      uint sum = 0;
      for (uint i = 0; i < count; i++) sum += parts[i];
      parts[count] = sum;
  }
  kernel void passes_within(device uint &out, constant bool &fences, uint i [[thread_position_in_grid]]) {
      threadgroup atomic_uint ready;
      threadgroup uint value;
      if (i == 0) atomic_store_explicit(&ready, 0, RELAXED);
      threadgroup_barrier(mem_flags::mem_threadgroup);
      if (i == 32) {
          value = 5;
          if (fences) atomic_thread_fence(mem_flags::mem_threadgroup, memory_order_seq_cst, thread_scope_threadgroup);
          atomic_store_explicit(&ready, 1, RELAXED);
      }
      if (i == 0) {
          while (!atomic_load_explicit(&ready, RELAXED)) {}
          atomic_thread_fence(mem_flags::mem_threadgroup, memory_order_seq_cst, thread_scope_threadgroup);
          out = value;
      }
  }
buffers:
  parts: {type: uint, count: 17}
  done: {type: uint, count: 1}
steps:
  - compute: &adds {function: last_adds, buffers: [parts, done, {fields: 3}], threadgroups: 16, threadsPerThreadgroup: 1}
  - expect: {report: none}
  - expect: {buffer: parts, at: 16, values: [120]}
  - compute: {<<: *adds, buffers: [parts, done, {fields: 1}]}
  - expect: {report: unfenced-hand-over, line: 15, count: 15}
  - compute: {<<: *adds, buffers: [parts, done, {fields: 2}]}
  - expect: {report: unfenced-hand-over, line: 15, count: 15}
  # The signal comes before the data.
  - compute: {<<: *adds, buffers: [parts, done, {fields: 4}]}
  - expect: {report: device-race, line: 15, count: 15}
  - compute: {function: passes_within, buffers: [done, {fields: true}], threads: 64}
  - expect: {report: none}
  - expect: {buffer: done, values: [5]}
  - compute: {function: passes_within, buffers: [done, {fields: false}], threads: 64}
  - expect: {report: threadgroup-race, line: 31, count: 1}
