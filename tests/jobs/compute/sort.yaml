# A bitonic sort of 37 i mod 101, which is 0 to 100 in another order, padded to 128.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void sort(device int *sorted, uint at [[thread_index_in_threadgroup]],
                   uint size [[threads_per_threadgroup]]) {
      threadgroup int keys[128];
      keys[at] = at < 101 ? at * 37 % 101 : INT_MAX;
      for (uint block = 2; block <= size; block *= 2) {
          for (uint distance = block / 2; distance > 0; distance /= 2) {
              threadgroup_barrier(mem_flags::mem_threadgroup);
              uint partner = at ^ distance;
              if (partner > at && (keys[at] > keys[partner]) == ((at & block) == 0)) {
                  int kept = keys[at];
                  keys[at] = keys[partner];
                  keys[partner] = kept;
              }
          }
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      if (at < 101) {
          sorted[at] = keys[at];
      }
  }

buffers:
  sorted: {type: int, count: 101}
steps:
  - compute: {function: sort, buffers: {0: sorted}, threadgroups: [1], threadsPerThreadgroup: [128]}
  - expect: {report: none}
  - expect:
      buffer: sorted
      values: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
               22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41,
               42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61,
               62, 63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81,
               82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100]
