# Threadgroups that repeat a clean one are not checked again. One that differs must be.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void rotate(device uint *out, constant uint3 &odd, constant uint &turns,
                     uint i [[thread_index_in_threadgroup]], uint group [[threadgroup_position_in_grid]]) {
      threadgroup uint tile[64][2];
      uint sum = 0;
      for (uint turn = 0; turn < turns; turn++) {
          bool is_last = turn == turns - 1;
          if (group != odd.x || i != 9) tile[group == odd.y && is_last ? i / 2 : i][0] = i;
          tile[i][1] = 1;
          threadgroup_barrier(mem_flags::mem_threadgroup);
          sum += tile[63 - i][0] + tile[63 - i][1];
          if (group != odd.z) threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      out[64 * group + i] = sum;
  }
buffers:
  out: {type: uint, count: 6400}
steps:
  - compute: &rotate {function: rotate, buffers: [out, {fields: [999, 999, 999]}, {fields: 2}], threads: 6400}
  - expect: {report: none}
  - compute: {<<: *rotate, buffers: [out, {fields: [70, 999, 999]}, {fields: 2}]}
  - expect: {report: unwritten-read, line: 14, count: 2, message: "first for thread (4534, 0, 0)"}
  - compute: {<<: *rotate, buffers: [out, {fields: [999, 71, 999]}, {fields: 2}]}
  - expect: {report: threadgroup-race, line: 11, count: 32}
  - compute: {<<: *rotate, buffers: [out, {fields: [999, 999, 72]}, {fields: 2}]}
  - expect: {report: threadgroup-race}
  # A log too long to keep.
  - compute: {<<: *rotate, buffers: [out, {fields: [999, 1, 999]}, {fields: 12000}], threads: 128}
  - expect: {report: threadgroup-race, line: 11, count: 32}
