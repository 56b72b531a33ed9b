# Calls that multiply past the budget for inlining, and a body that is compiled in several parts.
# The expected numbers are the same steps in Python's integers.
source: |
  #include <metal_stdlib>
  using namespace metal;

  #define FOUR(code) code code code code

  uint stir(uint x) {
      FOUR(FOUR(FOUR(x = (x ^ x >> 7) * 2654435761u + 12345;)))
      return x;
  }

  uint once_or_twice(uint x) {
      if (x % 3 == 0) {
          return stir(x);
      }
      return stir(stir(x) + 1);
  }

  uint several(uint x) {
      for (uint turns = x % 4; turns > 0; turns--) {
          x = once_or_twice(x);
      }
      return once_or_twice(x) ^ once_or_twice(x + 1);
  }

  kernel void calls(device uint *out, uint at [[thread_position_in_grid]]) {
      uint x = at, step = 0;
      if (at % 2) {
          FOUR(x = several(x + step++);)
      }
      threadgroup_barrier(mem_flags::mem_device);
      if (at % 2) {
          FOUR(x = several(x + step++);)
      }
      out[at] = x;
  }

  kernel void long_body(device uint *out, uint at [[thread_position_in_grid]]) {
      out[at] = at + 99;
      for (uint turn = 0; turn < at % 3; turn++) {
          uint x = out[at];
          FOUR(FOUR(FOUR(FOUR(
              if (x & 4) {
                  out[at] = x = (x * 3 + 1) / (at + 1);
              } else {
                  x = (x >> 1 ^ turn) + 0x9e3779b9u;
              }))))
          out[at] = x;
      }
  }

buffers:
  out: {type: uint, count: 40}
steps:
  - compute: {function: calls, buffers: {0: out}, threads: [40], threadsPerThreadgroup: [40]}
  - expect:
      buffer: out
      values: [0, 3447370061, 2, 920167528, 4, 2052940403, 6, 809399008, 8, 3383313019, 10, 1491387946, 12,
        3048572603, 14, 1911873304, 16, 2273328544, 18, 1195362096, 20, 21817578, 22,
        1323705274, 24, 620504925, 26, 112899232, 28, 2146362550, 30, 720285762, 32, 3178404503,
        34, 1792742993, 36, 544304900, 38, 1264884145]
  - compute: {function: long_body, buffers: {0: out}, threads: [40], threadsPerThreadgroup: [40]}
  - expect:
      buffer: out
      values: [99, 19775306, 101, 102, 35388535, 44956091, 105, 2734085654, 4075776553, 108, 4065871293,
        305705496, 111, 255193992, 284405705, 114, 1141533, 33988650, 117, 2669224046,
        2654690762, 120, 169896141, 2736357489, 123, 352330253, 2716566149, 126, 11968332,
        395845093, 129, 364630282, 962187, 132, 363563401, 106305902, 135, 100357743,
        2703130085, 138]
