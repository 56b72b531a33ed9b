# SIMD-group and quad functions over 40 threads, so the second group is partial, in a branch that
# every third thread skips.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void combine(device uint *sums, device uint *prefixes, device uint *extremes,
                      device uint *ballots, device uint *firsts, device uint *quads,
                      device uint *shuffled, uint at [[thread_position_in_grid]]) {
      if (at % 3 != 0) {
          sums[at] = simd_sum(float(at));
          prefixes[at] = simd_prefix_exclusive_sum(at);
          extremes[at] = 100 * simd_min(at) + simd_max(int(at));
          ballots[at] = uint(simd_vote::vote_t(simd_ballot(at % 2 == 1))) & 0xffff;
          firsts[at] = simd_broadcast_first(at);
          quads[at] = quad_sum(at);
      }
      shuffled[at] = quad_broadcast(at, 2) * 1000000 + simd_shuffle(at, at * 5 % 8) * 1000 +
                     simd_shuffle_xor(at, 3);
  }

buffers:
  sums: {type: uint, count: 40}
  prefixes: {type: uint, count: 40}
  extremes: {type: uint, count: 40}
  ballots: {type: uint, count: 40}
  firsts: {type: uint, count: 40}
  quads: {type: uint, count: 40}
  shuffled: {type: uint, count: 40}
steps:
  - compute:
      function: combine
      buffers: {0: sums, 1: prefixes, 2: extremes, 3: ballots, 4: firsts, 5: quads, 6: shuffled}
      threads: [40]
      threadsPerThreadgroup: [64]
  - expect: {report: none}
  - expect:
      buffer: sums
      values: [0, 331, 331, 0, 331, 331, 0, 331, 331, 0, 331, 331, 0, 331, 331, 0, 331, 331, 0,
               331, 331, 0, 331, 331, 0, 331, 331, 0, 331, 331, 0, 331, 176, 0, 176, 176, 0,
               176, 176, 0]
  - expect:
      buffer: prefixes
      values: [0, 0, 1, 0, 3, 7, 0, 12, 19, 0, 27, 37, 0, 48, 61, 0, 75, 91, 0, 108, 127, 0,
               147, 169, 0, 192, 217, 0, 243, 271, 0, 300, 0, 0, 32, 66, 0, 101, 138, 0]
  - expect:
      buffer: extremes
      values: [0, 131, 131, 0, 131, 131, 0, 131, 131, 0, 131, 131, 0, 131, 131, 0, 131, 131, 0,
               131, 131, 0, 131, 131, 0, 131, 131, 0, 131, 131, 0, 131, 3238, 0, 3238, 3238, 0,
               3238, 3238, 0]
  - expect:
      buffer: ballots
      values: [0, 10402, 10402, 0, 10402, 10402, 0, 10402, 10402, 0, 10402, 10402, 0, 10402,
               10402, 0, 10402, 10402, 0, 10402, 10402, 0, 10402, 10402, 0, 10402, 10402, 0,
               10402, 10402, 0, 10402, 40, 0, 40, 40, 0, 40, 40, 0]
  - expect:
      buffer: firsts
      values: [0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1,
               0, 1, 1, 0, 1, 32, 0, 32, 32, 0, 32, 32, 0]
  - expect:
      buffer: quads
      values: [0, 3, 3, 0, 16, 16, 0, 16, 29, 0, 29, 29, 0, 27, 27, 0, 52, 52, 0, 52, 65, 0,
               65, 65, 0, 51, 51, 0, 88, 88, 0, 88, 101, 0, 101, 101, 0, 75, 75, 0]
  - expect:
      buffer: shuffled
      values: [2000003, 2005002, 2002001, 2007000, 6004007, 6001006, 6006005, 6003004,
               10000011, 10005010, 10002009, 10007008, 14004015, 14001014, 14006013, 14003012,
               18000019, 18005018, 18002017, 18007016, 22004023, 22001022, 22006021, 22003020,
               26000027, 26005026, 26002025, 26007024, 30004031, 30001030, 30006029, 30003028,
               34032035, 34037034, 34034033, 34039032, 38036039, 38033038, 38038037, 38035036]
