# array, array_ref, uniform, and atomic_bool beside its neighbours in one word.
source: |
  #include "checks.msl"
  float total(array_ref<float> values) {
      float sum = 0;
      for (float value : values) {
          sum += value;
      }
      return sum;
  }

  constant array<int, 3> primes = {2, 3, 5};

  CHECKS(run) {
      array<float, 3> values = {one, 2, 4};
      array<float, 3> copy = values;
      copy[uint(one)] = 8;
      CHECK(total(values) == 7 && total(make_array_ref(copy)) == 13 && copy.back() == 4 && copy.size() == 3)
      CHECK(primes[uint(one) + 1] == 5)
      uniform<int> same = make_uniform(int(one));
      CHECK(same + 1 == 2)

      threadgroup atomic_uint word;
      threadgroup atomic_bool *flags = (threadgroup atomic_bool *)&word;
      atomic_store_explicit(&word, 0x01000001u, memory_order_relaxed);
      CHECK(!atomic_exchange_explicit(flags + 1, true, memory_order_relaxed))
      bool expected = false;
      CHECK(!atomic_compare_exchange_weak_explicit(flags + 3, &expected, false, memory_order_relaxed, memory_order_relaxed) && expected)
      CHECK(atomic_compare_exchange_weak_explicit(flags + 3, &expected, false, memory_order_relaxed, memory_order_relaxed))
      CHECK(atomic_load_explicit(flags, memory_order_relaxed))
      CHECK(atomic_load_explicit(&word, memory_order_relaxed) == 0x00000101u)
  }

buffers:
  failedLine: {type: uint, count: 1}
steps:
  - compute: {function: run, buffers: {0: failedLine, 1: {data: [1]}}, threads: [1], threadsPerThreadgroup: [1]}
  - expect: {buffer: failedLine, values: [0]}
