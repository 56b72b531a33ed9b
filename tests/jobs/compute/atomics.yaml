# Every atomic on a buffer, from 1,001 threads in several groups. Thread i brings i, or i - 500
# where the sign matters.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void update(device atomic_uint *words, device atomic_int *integers,
                     device atomic_float *total, uint at [[thread_position_in_grid]]) {
      atomic_fetch_add_explicit(&words[0], at, memory_order_relaxed);
      atomic_fetch_or_explicit(&words[1], at, memory_order_relaxed);
      atomic_fetch_xor_explicit(&words[2], at, memory_order_relaxed);
      atomic_fetch_and_explicit(&words[3], ~at, memory_order_relaxed);
      atomic_fetch_max_explicit(&words[4], at - 500, memory_order_relaxed);
      // Each ticket is given once, so the tickets add up as the threads do.
      uint ticket = atomic_fetch_add_explicit(&words[5], 1, memory_order_relaxed);
      uint seen = atomic_load_explicit(&words[6], memory_order_relaxed);
      while (!atomic_compare_exchange_weak_explicit(&words[6], &seen, seen + ticket,
                                                    memory_order_relaxed, memory_order_relaxed)) {
      }
      atomic_fetch_min_explicit(&integers[0], int(at) - 500, memory_order_relaxed);
      atomic_fetch_max_explicit(&integers[1], int(at) - 500, memory_order_relaxed);
      atomic_fetch_sub_explicit(&integers[2], int(at), memory_order_relaxed);
      atomic_fetch_add_explicit(total, 0.25f * at, memory_order_relaxed);
  }

buffers:
  words: {type: uint, data: [0, 0, 0, 4095, 0, 0, 0]}
  integers: {type: int, count: 3}
  total: {count: 1}
steps:
  - compute: {function: update, buffers: {0: words, 1: integers, 2: total}, threads: [1001], threadsPerThreadgroup: [96]}
  - expect: {buffer: words, values: [500500, 1023, 1000, 3072, 4294967295, 1001, 500500]}
  - expect: {buffer: integers, values: [-500, 500, -500500]}
  - expect: {buffer: total, values: [125125]}
