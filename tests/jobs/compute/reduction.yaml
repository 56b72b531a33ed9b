# Sums 0 to 999 by halving in dynamic threadgroup memory, with a barrier in a loop in a callee. Each
# group of 256 leaves its own sum.
source: |
  #include <metal_stdlib>
  using namespace metal;

  static uint sum_of_group(threadgroup uint *partial, uint value, uint local, uint size) {
      partial[local] = value;
      for (uint step = size / 2; step > 0; step /= 2) {
          threadgroup_barrier(mem_flags::mem_threadgroup);
          if (local < step) {
              partial[local] += partial[local + step];
          }
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      return partial[0];
  }

  kernel void reduce(device uint *sums, threadgroup uint *partial [[threadgroup(0)]],
                     uint at [[thread_position_in_grid]],
                     uint local [[thread_position_in_threadgroup]],
                     uint group [[threadgroup_position_in_grid]],
                     uint size [[threads_per_threadgroup]]) {
      uint sum = sum_of_group(partial, at < 1000 ? at : 0, local, size);
      if (local == size - 1) {
          sums[group] = sum;
      }
  }

buffers:
  sums: {type: uint, count: 4}
steps:
  - compute:
      function: reduce
      buffers: {0: sums}
      threadgroupMemoryLength: {0: 1024}
      threadgroups: [4]
      threadsPerThreadgroup: [256]
  - expect: {report: none}
  - expect: {buffer: sums, values: [32640, 98176, 163712, 204972]}
