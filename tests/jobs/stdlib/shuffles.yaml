# The shuffles and votes that the library builds from a plain shuffle and a ballot.
source: |
  #include "checks.msl"
  CHECKS(run) {
      uint data = lane * uint(one);
      uint fill = data + 100;
      uint quad = lane & ~3u;
      CHECK(simd_shuffle_up(data, 2) == (lane < 2 ? lane : lane - 2))
      CHECK(simd_shuffle_down(data, 2) == (lane >= 30 ? lane : lane + 2))
      CHECK(simd_shuffle_rotate_up(data, 3) == (lane + 29) % 32)
      CHECK(simd_shuffle_and_fill_down(data, fill, 2) == (lane >= 30 ? lane + 70 : lane + 2))
      CHECK(simd_shuffle_and_fill_up(data, fill, 2, 8) == (lane % 8 < 2 ? lane + 106 : lane - 2))
      CHECK(quad_shuffle_rotate_down(data, 1) == quad + (lane + 1) % 4)
      CHECK(quad_shuffle_and_fill_up(data, fill, 1, 2) == (lane % 2 == 0 ? lane + 101 : lane - 1))
      CHECK(quad_prefix_exclusive_sum(uint2(1, quad)) == lane % 4 * uint2(1, quad))
      CHECK(quad_vote::vote_t(quad_ballot(data % 2 == 1)) == 0b1010)
      CHECK(simd_ballot(true).all() && !simd_ballot(data > 0).all() && !quad_ballot(data > 99).any())
      if (data % 4 >= 2 && data > 4) {
          CHECK(simd_broadcast_first(data) == 6 && quad_broadcast_first(data) == quad + 2)
          CHECK(simd_is_first() == (lane == 6) && quad_is_first() == (lane % 4 == 2))
          CHECK(uint(simd_vote::vote_t(simd_active_threads_mask())) == 0xccccccc0u)
          CHECK(simd_all(data > 4) && !quad_any(data % 4 < 2))
      }
  }

buffers:
  failedLine: {type: uint, count: 1}
steps:
  - compute: {function: run, buffers: {0: failedLine, 1: {data: [1]}}, threads: [32], threadsPerThreadgroup: [32]}
  - expect: {buffer: failedLine, values: [0]}
