# No barrier orders threadgroups. Each kernel races, and then does not.
source: |
  #include <metal_stdlib>
  using namespace metal;
  #define RELAXED memory_order_relaxed
  kernel void sum(device uint *total, constant bool &is_atomic, uint i [[thread_position_in_grid]]) {
      if (i % 32 == 0 && is_atomic) atomic_fetch_add_explicit((device atomic_uint *)total, 1, RELAXED);
      if (i % 32 == 0 && !is_atomic) total[0] += 1u << i / 32;
  }
  kernel void smooth(device const float *from, device float *to, uint i [[thread_position_in_grid]]) {
      float next = from[min(i + 1, 4095u)];
      threadgroup_barrier(mem_flags::mem_device);
      to[i] = next + 1;
  }
  kernel void bytes(device uchar *out, constant uint &step, uint group [[threadgroup_position_in_grid]]) {
      out[group / step] = group;
  }
  kernel void flag(device uint *found, constant uint &only, uint group [[threadgroup_position_in_grid]]) {
      if (group < only) found[0] = 7;
  }
  kernel void rows(device packed_float3 *out, constant uint &pitch, uint2 at [[thread_position_in_grid]]) {
      out[at.y * pitch + 2 * at.x] = float3(at.x, at.y, 1);
  }
  kernel void reset(device uint *count, constant bool &clears, uint group [[threadgroup_position_in_grid]]) {
      if (group == 0 && clears) count[0] = 0;
      atomic_fetch_add_explicit((device atomic_uint *)count, 1, RELAXED);
  }
buffers:
  total: {type: uint, count: 1}
  a: {count: 4096}
  b: {count: 4096}
steps:
  - compute: {function: sum, buffers: [total, {fields: true}], threadgroups: 64, threadsPerThreadgroup: 32}
  - expect: {report: none}
  - expect: {buffer: total, values: [64]}
  # Each threadgroup adds a bit of its own, so that no two write the same value when an update is lost.
  - compute: {function: sum, buffers: [total, {fields: false}], threadgroups: 32, threadsPerThreadgroup: 32}
  - expect: {report: device-race, line: 8, count: 62, message: "by thread (0, 0, 0); they are in different threadgroups"}
  # One buffer is bound twice. Only the last thread of each threadgroup reads another's element.
  - compute: {function: smooth, buffers: [a, b], threads: 4096}
  - expect: {report: none}
  - compute: {function: smooth, buffers: [a, a], threads: 4096}
  - expect: {report: device-race, line: 13, count: 63, message: "this write of 'to' at byte 256 (index 64) after the read at"}
  # The bytes of one word are apart.
  - compute: {function: bytes, buffers: [a, {fields: 1}], threadgroups: 200, threadsPerThreadgroup: 1}
  - expect: {report: none}
  - compute: {function: bytes, buffers: [a, {fields: 2}], threadgroups: 200, threadsPerThreadgroup: 1}
  - expect: {report: device-race, line: 16, count: 100, message: "this writes 1 and that wrote 0"}
  - compute: {function: flag, buffers: [total, {fields: 1}], threadgroups: 9, threadsPerThreadgroup: 1}
  - expect: {report: none}
  - compute: {function: flag, buffers: [total, {fields: 9}], threadgroups: 9, threadsPerThreadgroup: 1}
  - expect: {report: same-value-race, line: 19, count: 8, message: "both write the same value"}
  # Elements with gaps between them, which straddle lines, in partial threadgroups.
  - compute: {function: rows, buffers: [a, {fields: 80}], threads: [40, 10], threadsPerThreadgroup: [32, 1]}
  - expect: {report: none}
  - compute: {function: rows, buffers: [a, {fields: 79}], threads: [40, 10], threadsPerThreadgroup: [32, 1]}
  - expect: {report: none}
  - compute: {function: rows, buffers: [a, {fields: 78}], threads: [40, 10], threadsPerThreadgroup: [32, 1]}
  - expect: {report: device-race, line: 22, message: "by thread (39, 0, 0)"}
  - compute: {function: reset, buffers: [total, {fields: false}], threadgroups: 9, threadsPerThreadgroup: 1}
  - expect: {report: none}
  - compute: {function: reset, buffers: [total, {fields: true}], threadgroups: 9, threadsPerThreadgroup: 1}
  - expect: {report: device-race, line: 26, count: 8, message: "this atomic access"}
