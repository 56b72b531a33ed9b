# Threadgroups that differ only in which lanes write back, or in which bins they add to, are checked
# by short cuts. The one threadgroup that races is still found.
source: |
  #include <metal_stdlib>
  using namespace metal;
  #define ARGUMENTS device uint *out, constant uint &faulty, uint at [[thread_position_in_threadgroup]], \
                    uint group [[threadgroup_position_in_grid]]

  // Two threads look at each key, and only in one threadgroup does either change it.
  kernel void raise(ARGUMENTS) {
      threadgroup uint keys[64];
      keys[at] = at + 1;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      threadgroup uint &key = keys[at % 32];
      if (key + 31 == (group == faulty ? at : 0)) key = 0;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[group * 64 + at] = keys[at];
  }

  kernel void swap(ARGUMENTS) {
      threadgroup uint keys[64];
      keys[at] = (at + group) * 37 % 64;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      uint other = at ^ 32;
      if (at < (group == faulty ? 64 : 32)) {
          uint a = keys[at], b = keys[other];
          if (a > b) { keys[at] = b; keys[other] = a; }
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[group * 64 + at] = keys[at];
  }

  kernel void count(ARGUMENTS) {
      threadgroup atomic_uint bins[64];
      atomic_store_explicit(&bins[at], 0, memory_order_relaxed);
      threadgroup_barrier(mem_flags::mem_threadgroup);
      atomic_fetch_add_explicit(&bins[at * group % 64], 1, memory_order_relaxed);
      if (group == faulty && at == 63) out[0] = *(threadgroup uint *)bins;
  }
buffers:
  out: {type: uint, count: 1024}
anchors:
  - &sound {buffers: [out, {type: uint, data: [99]}], threadgroups: [16], threadsPerThreadgroup: [64]}
  - &faulty {<<: *sound, buffers: [out, {type: uint, data: [11]}]}
steps:
  - compute: {<<: *sound, function: raise}
  - expect: {report: none}
  - compute: {<<: *sound, function: swap}
  - expect: {report: none}
  - compute: {<<: *faulty, function: swap}
  - expect: {report: threadgroup-race}
  - compute: {<<: *sound, function: count}
  - expect: {report: none}
  - compute: {<<: *faulty, function: count}
  - expect: {report: threadgroup-race, message: "thread (767, 0, 0)"}
  - compute: {<<: *faulty, function: raise}
  - expect: {report: threadgroup-race, line: 15, message: "'keys' at byte 0"}
