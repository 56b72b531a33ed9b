# What a shader reads from bits that are spelled out from each format's layout.
library: probes.metal
anchors:
  - &origin {data: [0, 0, 0, 0]}
  - &float {function: read_rgba, buffers: [*origin, floats], threads: 1}
  - &uint {function: read_uint, buffers: [*origin, uints], threads: 1}
  - &int {function: read_int, buffers: [*origin, ints], threads: 1}
buffers:
  floats: {count: 4}
  uints: {type: uint, count: 4}
  ints: {type: int, count: 4}
  a8Unorm_bits: {type: uint, data: [0x33]}
  r8Unorm_bits: {type: uint, data: [0x33]}
  rg8Snorm_bits: {type: uint, data: [0x7f80]}
  rgba8Unorm_bits: {type: uint, data: [0xff663300]}
  bgra8Unorm_bits: {type: uint, data: [0xff663300]}
  bgra8Unorm_srgb_bits: {type: uint, data: [0x33800aff]}
  rg16Unorm_bits: {type: uint, data: [0xffff3333]}
  r16Snorm_bits: {type: uint, data: [0x8001]}
  rgba16Float_bits: {type: uint, data: [0xc0003c00, 0x7bff3555]}
  rg32Float_bits: {type: uint, data: [0x3f800000, 0xc0400000]}
  b5g6r5Unorm_bits: {type: uint, data: [0xfaa0]}
  a1bgr5Unorm_bits: {type: uint, data: [0xf801]}
  bgr5A1Unorm_bits: {type: uint, data: [0x801f]}
  rgb10a2Unorm_bits: {type: uint, data: [0x400557ff]}
  bgr10a2Unorm_bits: {type: uint, data: [0xc00003ff]}
  rg11b10Float_bits: {type: uint, data: [0x702103c0]}
  rgb9e5Float_bits: {type: uint, data: [0x89010100]}
  rg8Uint_bits: {type: uint, data: [0xff01]}
  rgb10a2Uint_bits: {type: uint, data: [0x80300bff]}
  r32Uint_bits: {type: uint, data: [0xffffffff]}
  rgba8Sint_bits: {type: uint, data: [0x7f80ff01]}
  rg16Sint_bits: {type: uint, data: [0x8000ffff]}
textures:
  a8Unorm: {pixelFormat: a8Unorm, usage: [shaderRead]}
  r8Unorm: {pixelFormat: r8Unorm, usage: [shaderRead]}
  rg8Snorm: {pixelFormat: rg8Snorm, usage: [shaderRead]}
  rgba8Unorm: {pixelFormat: rgba8Unorm, usage: [shaderRead]}
  bgra8Unorm: {pixelFormat: bgra8Unorm, usage: [shaderRead]}
  bgra8Unorm_srgb: {pixelFormat: bgra8Unorm_srgb, usage: [shaderRead]}
  rg16Unorm: {pixelFormat: rg16Unorm, usage: [shaderRead]}
  r16Snorm: {pixelFormat: r16Snorm, usage: [shaderRead]}
  rgba16Float: {pixelFormat: rgba16Float, usage: [shaderRead]}
  rg32Float: {pixelFormat: rg32Float, usage: [shaderRead]}
  b5g6r5Unorm: {pixelFormat: b5g6r5Unorm, usage: [shaderRead]}
  a1bgr5Unorm: {pixelFormat: a1bgr5Unorm, usage: [shaderRead]}
  bgr5A1Unorm: {pixelFormat: bgr5A1Unorm, usage: [shaderRead]}
  rgb10a2Unorm: {pixelFormat: rgb10a2Unorm, usage: [shaderRead]}
  bgr10a2Unorm: {pixelFormat: bgr10a2Unorm, usage: [shaderRead]}
  rg11b10Float: {pixelFormat: rg11b10Float, usage: [shaderRead]}
  rgb9e5Float: {pixelFormat: rgb9e5Float, usage: [shaderRead]}
  rg8Uint: {pixelFormat: rg8Uint, usage: [shaderRead]}
  rgb10a2Uint: {pixelFormat: rgb10a2Uint, usage: [shaderRead]}
  r32Uint: {pixelFormat: r32Uint, usage: [shaderRead]}
  rgba8Sint: {pixelFormat: rgba8Sint, usage: [shaderRead]}
  rg16Sint: {pixelFormat: rg16Sint, usage: [shaderRead]}
steps:
  - copy: {from: a8Unorm_bits, to: a8Unorm}
  - compute: {<<: *float, textures: [a8Unorm]}
  - expect: {buffer: floats, values: [0, 0, 0, 0.2], tolerance: 0.001}
  - copy: {from: r8Unorm_bits, to: r8Unorm}
  - compute: {<<: *float, textures: [r8Unorm]}
  - expect: {buffer: floats, values: [0.2, 0, 0, 1], tolerance: 0.001}
  - copy: {from: rg8Snorm_bits, to: rg8Snorm}
  - compute: {<<: *float, textures: [rg8Snorm]}
  - expect: {buffer: floats, values: [-1, 1, 0, 1], tolerance: 0.001}
  - copy: {from: rgba8Unorm_bits, to: rgba8Unorm}
  - compute: {<<: *float, textures: [rgba8Unorm]}
  - expect: {buffer: floats, values: [0, 0.2, 0.4, 1], tolerance: 0.001}
  - copy: {from: bgra8Unorm_bits, to: bgra8Unorm}
  - compute: {<<: *float, textures: [bgra8Unorm]}
  - expect: {buffer: floats, values: [0.4, 0.2, 0, 1], tolerance: 0.001}
  - copy: {from: bgra8Unorm_srgb_bits, to: bgra8Unorm_srgb}
  - compute: {<<: *float, textures: [bgra8Unorm_srgb]}
  - expect: {buffer: floats, values: [0.21586, 0.003035, 1, 0.2], tolerance: 0.001}
  - copy: {from: rg16Unorm_bits, to: rg16Unorm}
  - compute: {<<: *float, textures: [rg16Unorm]}
  - expect: {buffer: floats, values: [0.2, 1, 0, 1], tolerance: 0.001}
  - copy: {from: r16Snorm_bits, to: r16Snorm}
  - compute: {<<: *float, textures: [r16Snorm]}
  - expect: {buffer: floats, values: [-1, 0, 0, 1], tolerance: 0.001}
  - copy: {from: rgba16Float_bits, to: rgba16Float}
  - compute: {<<: *float, textures: [rgba16Float]}
  - expect: {buffer: floats, values: [1, -2, 0.333252, 65504], tolerance: 0.001}
  - copy: {from: rg32Float_bits, to: rg32Float}
  - compute: {<<: *float, textures: [rg32Float]}
  - expect: {buffer: floats, values: [1, -3, 0, 1], tolerance: 0.001}
  - copy: {from: b5g6r5Unorm_bits, to: b5g6r5Unorm}
  - compute: {<<: *float, textures: [b5g6r5Unorm]}
  - expect: {buffer: floats, values: [1, 0.33333, 0, 1], tolerance: 0.001}
  - copy: {from: a1bgr5Unorm_bits, to: a1bgr5Unorm}
  - compute: {<<: *float, textures: [a1bgr5Unorm]}
  - expect: {buffer: floats, values: [1, 0, 0, 1], tolerance: 0.001}
  - copy: {from: bgr5A1Unorm_bits, to: bgr5A1Unorm}
  - compute: {<<: *float, textures: [bgr5A1Unorm]}
  - expect: {buffer: floats, values: [0, 0, 1, 1], tolerance: 0.001}
  - copy: {from: rgb10a2Unorm_bits, to: rgb10a2Unorm}
  - compute: {<<: *float, textures: [rgb10a2Unorm]}
  - expect: {buffer: floats, values: [1, 0.33333, 0, 0.33333], tolerance: 0.001}
  - copy: {from: bgr10a2Unorm_bits, to: bgr10a2Unorm}
  - compute: {<<: *float, textures: [bgr10a2Unorm]}
  - expect: {buffer: floats, values: [0, 0, 1, 1], tolerance: 0.001}
  - copy: {from: rg11b10Float_bits, to: rg11b10Float}
  - compute: {<<: *float, textures: [rg11b10Float]}
  - expect: {buffer: floats, values: [1, 3, 0.5, 1], tolerance: 0.001}
  - copy: {from: rgb9e5Float_bits, to: rgb9e5Float}
  - compute: {<<: *float, textures: [rgb9e5Float]}
  - expect: {buffer: floats, values: [2, 1, 0.5, 1], tolerance: 0.001}
  - copy: {from: rg8Uint_bits, to: rg8Uint}
  - compute: {<<: *uint, textures: [rg8Uint]}
  - expect: {buffer: uints, values: [1, 255, 0, 1]}
  - copy: {from: rgb10a2Uint_bits, to: rgb10a2Uint}
  - compute: {<<: *uint, textures: [rgb10a2Uint]}
  - expect: {buffer: uints, values: [1023, 2, 3, 2]}
  - copy: {from: r32Uint_bits, to: r32Uint}
  - compute: {<<: *uint, textures: [r32Uint]}
  - expect: {buffer: uints, values: [4294967295, 0, 0, 1]}
  - copy: {from: rgba8Sint_bits, to: rgba8Sint}
  - compute: {<<: *int, textures: [rgba8Sint]}
  - expect: {buffer: ints, values: [1, -1, -128, 127]}
  - copy: {from: rg16Sint_bits, to: rg16Sint}
  - compute: {<<: *int, textures: [rg16Sint]}
  - expect: {buffer: ints, values: [-1, -32768, 0, 1]}
