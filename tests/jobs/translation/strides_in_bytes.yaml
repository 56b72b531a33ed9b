# One kernel meets aligned and misaligned strides and offsets, inline and in a buffer. It copies
# through threadgroup memory too, where even a driver on a CPU would show a wrong assumption.
source: |
  struct Layout { uint count; ushort stride; };
  kernel void gather(constant Layout &layout, device const uchar *bytes, device uint *out) {
      alignas(4) threadgroup uchar staged[12];
      for (uint i = 0; i < 12; i++) { staged[i] = bytes[i]; }
      for (uint i = 0; i < layout.count; i++) {
          out[i] = *(device const uint *)(bytes + i * layout.stride);
          out[2 + i] = *(threadgroup uint *)(staged + i * layout.stride);
      }
  }
  kernel void change(device Layout &layout) { layout.stride = 3; }
buffers:
  bytes: {type: uchar, data: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
  layout: {type: uint, data: [2, 4]}
  out: {type: uint, count: 4}
anchors: [&gather {function: gather, threads: 1}]
steps:
  - compute: {<<: *gather, buffers: [{type: uint, data: [2, 4]}, bytes, out]}
  - expect: {buffer: out, values: [0x03020100, 0x07060504, 0x03020100, 0x07060504]}
  - compute: {<<: *gather, buffers: [{type: uint, data: [2, 6]}, bytes, out]}
  - expect: {buffer: out, values: [0x03020100, 0x09080706, 0x03020100, 0x09080706]}
  - compute: {<<: *gather, buffers: [{type: uint, data: [2, 4]}, {buffer: bytes, offset: 1}, out]}
  - expect: {buffer: out, values: [0x04030201, 0x08070605, 0x04030201, 0x08070605]}
  - compute: {function: change, buffers: [layout], threads: 1}
  - compute: {<<: *gather, buffers: [layout, bytes, out]}
  - expect: {buffer: out, values: [0x03020100, 0x06050403, 0x03020100, 0x06050403]}
