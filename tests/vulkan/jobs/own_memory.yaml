# An index far outside thread or threadgroup memory reads zero and writes nothing.
source: |
  kernel void stray(device uint *out, constant int &far) {
      threadgroup uint shared[4];
      uint own[4];
      for (int i = 0; i < 4; i++) { shared[i] = own[i] = i + 1; }
      shared[far] = own[far] = 9;
      out[0] = shared[-far] + own[-far];
      out[1] = shared[far & 3] + own[far & 3];
  }
buffers:
  out: {type: uint, count: 2, fill: 7}
steps:
  - compute: {function: stray, buffers: [out, {type: int, data: [40000001]}], threads: 1}
  - expect: {buffer: out, values: [0, 4]}
