# Threadgroup and thread memory written in one type and read in another, through chosen pointers.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct __attribute__((packed)) Tight {
      uchar tag;
      uint value;
  };
  kernel void run(device uint *out, threadgroup ushort *dynamic, uint i [[thread_index_in_threadgroup]]) {
      threadgroup uint words[2];
      ((threadgroup uchar *)words)[i] = i + 1;
      dynamic[i] = 0x100 * i;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      threadgroup uint *chosen = i < 2 ? words : (threadgroup uint *)dynamic;
      out[i] = chosen[i % 2];

      uint own[3] = {0x03020100, 0x07060504, 0x0b0a0908};
      ((thread uchar *)own)[i + 2] = 0xff;
      out[8 + i] = ((thread Tight *)((thread uchar *)own + i))->value;
  }
buffers:
  out: {type: uint, count: 16}
steps:
  - compute:
      function: run
      buffers: [out]
      threadgroupMemoryLength: {0: 16}
      threads: [8]
      threadsPerThreadgroup: [8]
  - expect: {buffer: out, at: 0, values: [0x04030201, 0x08070605, 0x01000000, 0x03000200]}
  - expect: {buffer: out, at: 8, values: [0x0403ff01, 0x0504ff02, 0x0605ff03, 0x0706ff04]}
