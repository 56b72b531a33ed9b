# Counts the squares modulo 13 of 10,007 numbers, first in threadgroup memory and then in a buffer.
# The last threadgroup is partial.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void histogram(device atomic_uint *bins, uint at [[thread_position_in_grid]],
                        uint local [[thread_index_in_threadgroup]]) {
      threadgroup atomic_uint counts[13];
      if (local < 13) {
          atomic_store_explicit(&counts[local], 0, memory_order_relaxed);
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      atomic_fetch_add_explicit(&counts[at * at % 13], 1, memory_order_relaxed);
      threadgroup_barrier(mem_flags::mem_threadgroup);
      if (local < 13) {
          uint count = atomic_load_explicit(&counts[local], memory_order_relaxed);
          atomic_fetch_add_explicit(&bins[local], count, memory_order_relaxed);
      }
  }

buffers:
  bins: {type: uint, count: 13}
steps:
  - compute: {function: histogram, buffers: {0: bins}, threads: [10007], threadsPerThreadgroup: [256]}
  - expect: {report: none}
  - expect:
      buffer: bins
      values: [770, 1539, 0, 1540, 1539, 0, 0, 0, 0, 1539, 1540, 0, 1540]
