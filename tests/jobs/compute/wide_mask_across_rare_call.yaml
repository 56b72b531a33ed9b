# A 64-bit mask outlives the slow path of a partial store, which has to keep every register.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void rank(device uint *marks, device ulong *masks, uint at [[thread_position_in_grid]]) {
      ulong mask = ulong(simd_active_threads_mask());
      marks[at] = 1;
      masks[at] = mask << 8 | at;
  }

buffers:
  marks: {type: uint, count: 3}
  masks: {type: ulong, count: 3}
steps:
  - compute: {function: rank, buffers: [marks, masks], threads: [3]}
  - expect: {buffer: masks, values: [0x700, 0x701, 0x702]}
