# Indices that are shifted or divided with no remainder move evenly from lane to lane, except where
# the dividend wraps. Each element holds its own index.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void number(device uint *words, uint i [[thread_position_in_grid]]) { words[i] = i; }

  kernel void read(device const uint *words, device atomic_uint *totals, constant uint &start,
                   uint gid [[thread_position_in_grid]]) {
      uint i = gid + start;
      uint faults = words[(i << 24) >> 24] != (i & 255);
      faults += words[(i << 27) >> 26] != 2 * (i & 31);
      faults += words[(i << 25) / (1u << 25)] != (i & 127);
      faults += words[int(i << 26) / (1 << 26) + 32] != ((i + 32) & 63);
      faults += words[(int(0 - (i << 25)) >> 25) + 64] != ((64 - i) & 127);
      atomic_fetch_add_explicit(&totals[0], faults, memory_order_relaxed);
      atomic_fetch_add_explicit(&totals[1], 1, memory_order_relaxed);
  }
buffers:
  words: {type: uint, count: 1000}
  totals: {type: uint, count: 2}
steps:
  - compute: {function: number, buffers: {words: words}, threads: [1000]}
  - compute:
      function: read
      buffers: {words: words, totals: totals, start: {type: uint, data: [11]}}
      threads: [640]
      threadsPerThreadgroup: [64]
  - expect: {buffer: totals, values: [0, 640]}
