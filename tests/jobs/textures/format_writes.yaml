# A write rounds to nearest and clamps to what the format holds. The results are checked as bits.
library: probes.metal
buffers:
  bits: {type: uint, count: 2}
textures:
  unorm: {pixelFormat: rgba8Unorm}
  snorm: {pixelFormat: rgba8Snorm}
  halves: {pixelFormat: rgba16Float}
  packed: {pixelFormat: rgb10a2Unorm}
  small: {pixelFormat: rg11b10Float}
  unsigned: {pixelFormat: rgba16Uint}
  signed: {pixelFormat: rgba8Sint}
steps:
  - compute: {function: write_float, textures: [unorm], buffers: [{data: [-1, 0.199, 0.401, 7]}], threads: 1}
  - copy: {from: unorm, to: bits}
  - expect: {buffer: bits, at: 0, values: [0xff663300]}
  - compute: {function: write_float, textures: [snorm], buffers: [{data: [-2, 0, 0.25, 2]}], threads: 1}
  - copy: {from: snorm, to: bits}
  - expect: {buffer: bits, at: 0, values: [0x7f200081]}
  - compute: {function: write_float, textures: [halves], buffers: [{data: [1, -2, 0.5, 65504]}], threads: 1}
  - copy: {from: halves, to: bits}
  - expect: {buffer: bits, values: [0xc0003c00, 0x7bff3800]}
  - compute: {function: write_float, textures: [packed], buffers: [{data: [1, 0, 0, 0.6]}], threads: 1}
  - copy: {from: packed, to: bits}
  - expect: {buffer: bits, at: 0, values: [0x800003ff]}
  - compute: {function: write_float, textures: [small], buffers: [{data: [1, -5, 0.5, 0]}], threads: 1}
  - copy: {from: small, to: bits}
  - expect: {buffer: bits, at: 0, values: [0x700003c0]}
  - compute: {function: write_uint, textures: [unsigned], buffers: [{type: uint, data: [1, 2, 3, 65535]}], threads: 1}
  - copy: {from: unsigned, to: bits}
  - expect: {buffer: bits, values: [0x00020001, 0xffff0003]}
  - compute: {function: write_int, textures: [signed], buffers: [{type: int, data: [1, -1, -128, 127]}], threads: 1}
  - copy: {from: signed, to: bits}
  - expect: {buffer: bits, at: 0, values: [0x7f80ff01]}
