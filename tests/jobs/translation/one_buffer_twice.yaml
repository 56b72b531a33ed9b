# A binding that is only read sees what the same thread wrote through another.
source: |
  kernel void relay(device const uint *read, device uint *written, device uint *out, constant uint &at) {
      out[0] = read[at];
      written[1] = 5;
      out[1] = read[at];
      for (uint i = 2; i < 2 + at * 4; i++) { written[i] = read[i - 1] + 1; }
  }
buffers:
  both: {type: uint, count: 6, fill: 3}
  out: {type: uint, count: 2}
steps:
  - compute: {function: relay, buffers: [both, both, out, {type: uint, data: [1]}], threads: 1}
  - expect: {buffer: out, values: [3, 5]}
  - expect: {buffer: both, values: [3, 5, 6, 7, 8, 9]}
