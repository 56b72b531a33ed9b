# A grid that an earlier kernel computed may have more threadgroups than Vulkan takes at once.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void plan(device packed_uint3 *grids) {
      grids[0] = uint3(1, 70000, 2);
      grids[1] = uint3(5, 0, 1);
  }
  kernel void count(device atomic_uint *out, uint3 at [[threadgroup_position_in_grid]],
                    uint3 size [[threadgroups_per_grid]]) {
      atomic_fetch_add_explicit(&out[0], 1, memory_order_relaxed);
      atomic_fetch_max_explicit(&out[1], at.y + at.z * size.y, memory_order_relaxed);
  }
buffers:
  grids: {type: uint, count: 6, storageMode: private}
  out: {type: uint, count: 2}
steps:
  - compute: {function: plan, buffers: [grids], threads: 1}
  - compute: &count {function: count, buffers: [out], indirectBuffer: grids, threadsPerThreadgroup: [2]}
  - compute: {<<: *count, indirectBufferOffset: 12}
  - expect: {buffer: out, values: [280000, 139999]}
