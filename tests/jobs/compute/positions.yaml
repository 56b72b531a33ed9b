# A 6x3 grid in groups of 4x2 has partial groups at two edges. Each thread writes its group, its
# place there, the size of the group and its index as seven digits.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void describe(device uint *digits, device uint4 *grid, uint2 at [[thread_position_in_grid]],
                       uint2 group [[threadgroup_position_in_grid]],
                       uint2 local [[thread_position_in_threadgroup]],
                       uint2 size [[threads_per_threadgroup]],
                       uint2 full [[dispatch_threads_per_threadgroup]],
                       uint2 threads [[threads_per_grid]], uint2 groups [[threadgroups_per_grid]],
                       uint index [[thread_index_in_threadgroup]]) {
      digits[at.y * threads.x + at.x] = group.x * 1000000 + group.y * 100000 + local.x * 10000 +
                                        local.y * 1000 + size.x * 100 + size.y * 10 + index;
      if (all(at + 1 == threads)) {
          *grid = uint4(full, groups);
      }
  }

buffers:
  digits: {type: uint, count: 18}
  grid: {type: uint, count: 4}
steps:
  - compute: {function: describe, buffers: {0: digits, 1: grid}, threads: [6, 3], threadsPerThreadgroup: [4, 2]}
  - expect:
      buffer: digits
      values: [420, 10421, 20422, 30423, 1000220, 1010221, 1424, 11425, 21426, 31427, 1001222,
               1011223, 100410, 110411, 120412, 130413, 1100210, 1110211]
  - expect: {buffer: grid, values: [4, 2, 2, 2]}
