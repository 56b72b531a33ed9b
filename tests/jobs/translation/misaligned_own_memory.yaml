# In thread and threadgroup memory too, the bytes move that are at the address.
source: |
  #include <metal_stdlib>
  using namespace metal;
  template <typename Bytes, typename Word, typename Short>
  void shift(Bytes bytes, uint at, device uint *out) {
      for (uint i = 0; i < 16; i++) { bytes[i] = i; }
      out[0] = *(Word)(bytes + at);
      *(Word)(bytes + at + 5) = 0xa3a2a1a0;
      *(Short)(bytes + at + 10) = 0xb1b0;
      out[1] = *(Word)(bytes + 8);
      out[2] = *(Word)(bytes + 12);
  }
  kernel void run(device uint *out, constant uint &at) {
      alignas(4) threadgroup uchar shared[16];
      alignas(4) uchar own[16];
      shift<threadgroup uchar *, threadgroup uint *, threadgroup ushort *>(shared, at, out);
      shift<thread uchar *, thread uint *, thread ushort *>(own, at, out + 3);
  }
buffers:
  out: {type: uint, count: 6}
steps:
  - compute: {function: run, buffers: [out, {type: uint, data: [1]}], threads: 1}
  - expect: {buffer: out, values: [0x04030201, 0xb00aa3a2, 0x0f0e0db1, 0x04030201, 0xb00aa3a2, 0x0f0e0db1]}
  - compute: {function: run, buffers: [out, {type: uint, data: [3]}], threads: 1}
  - expect: {buffer: out, values: [0x06050403, 0xa3a2a1a0, 0x0fb1b00c, 0x06050403, 0xa3a2a1a0, 0x0fb1b00c]}
