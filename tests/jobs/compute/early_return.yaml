# Threads that have returned hold up no barrier, whether they are part of a SIMD-group or all of
# one, and whether they return from the kernel or from the function that it calls last.
source: |
  #include <metal_stdlib>
  using namespace metal;

  static void reverse(device uint *values, threadgroup uint *staged, uint at) {
      if (at >= 10) {
          return;
      }
      staged[at] = values[at];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      values[at] = staged[9 - at];
  }

  kernel void from_callee(device uint *values, uint at [[thread_position_in_grid]]) {
      threadgroup uint staged[10];
      reverse(values, staged, at);
  }

  kernel void from_kernel(device uint *values, uint at [[thread_position_in_grid]]) {
      threadgroup uint staged[10];
      if (at >= 10) {
          return;
      }
      staged[at] = values[at];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      values[at] = staged[(at + 1) % 10];
  }

buffers:
  values: {type: uint, data: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
steps:
  - compute: &wide {function: from_callee, buffers: {0: values}, threadgroups: [1], threadsPerThreadgroup: [96]}
  - expect: {report: none}
  - compute: {<<: *wide, function: from_kernel}
  - expect: {report: none}
  - expect: {buffer: values, values: [8, 7, 6, 5, 4, 3, 2, 1, 0, 9]}
