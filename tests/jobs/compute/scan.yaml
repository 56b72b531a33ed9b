# An inclusive prefix sum of i mod 7 over 150 threads, by doubling with two barriers a turn.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void scan(device uint *sums, uint at [[thread_position_in_threadgroup]],
                   uint size [[threads_per_threadgroup]]) {
      threadgroup uint partial[256];
      uint sum = at % 7;
      for (uint distance = 1; distance < size; distance *= 2) {
          partial[at] = sum;
          threadgroup_barrier(mem_flags::mem_threadgroup);
          if (at >= distance) {
              sum += partial[at - distance];
          }
          threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      sums[at] = sum;
  }

buffers:
  sums: {type: uint, count: 150}
steps:
  - compute: {function: scan, buffers: {0: sums}, threads: [150], threadsPerThreadgroup: [256]}
  - expect: {report: none}
  - expect:
      buffer: sums
      values: [0, 1, 3, 6, 10, 15, 21, 21, 22, 24, 27, 31, 36, 42, 42, 43, 45, 48, 52, 57, 63,
               63, 64, 66, 69, 73, 78, 84, 84, 85, 87, 90, 94, 99, 105, 105, 106, 108, 111,
               115, 120, 126, 126, 127, 129, 132, 136, 141, 147, 147, 148, 150, 153, 157, 162,
               168, 168, 169, 171, 174, 178, 183, 189, 189, 190, 192, 195, 199, 204, 210, 210,
               211, 213, 216, 220, 225, 231, 231, 232, 234, 237, 241, 246, 252, 252, 253, 255,
               258, 262, 267, 273, 273, 274, 276, 279, 283, 288, 294, 294, 295, 297, 300, 304,
               309, 315, 315, 316, 318, 321, 325, 330, 336, 336, 337, 339, 342, 346, 351, 357,
               357, 358, 360, 363, 367, 372, 378, 378, 379, 381, 384, 388, 393, 399, 399, 400,
               402, 405, 409, 414, 420, 420, 421, 423, 426, 430, 435, 441, 441, 442, 444]
