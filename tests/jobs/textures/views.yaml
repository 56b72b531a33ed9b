# A view shares its parent's memory, under another format, type, range or swizzle.
library: probes.metal
buffers:
  out: {count: 4}
  words: {type: uint, count: 4}
textures:
  colour: {data: [0.502, 0.2, 0, 1]}
  decoded: {parent: colour, pixelFormat: rgba8Unorm_srgb}
  word: {parent: colour, pixelFormat: r32Uint}
  shuffled: {parent: colour, swizzle: [green, one, alpha, zero]}
  sheets: {pixelFormat: r32Float, textureType: type2DArray, width: 2, arrayLength: 2, levels: [[1, 2, 3, 4], [5, 6]]}
  corner: {parent: sheets, textureType: type2D, parentRelativeLevel: 1, parentRelativeSlice: 1}
anchors:
  - &origin {data: [0, 0, 0, 0]}
  - &read {function: read_rgba, buffers: [*origin, out], threads: 1}
steps:
  - compute: {<<: *read, textures: [decoded]}
  - expect: {buffer: out, values: [0.2159, 0.0331, 0, 1], tolerance: 0.001}
  - compute: {function: read_uint, textures: [word], buffers: [*origin, words], threads: 1}
  - expect: {buffer: words, values: [0xff003380, 0, 0, 1]}
  - compute: {<<: *read, textures: [shuffled]}
  - expect: {buffer: out, values: [0.2, 1, 1, 0], tolerance: 1e-6}
  - compute: {<<: *read, textures: [corner]}
  - expect: {buffer: out, values: [6, 0, 0, 1]}
  - compute: {function: write_float, textures: [corner], buffers: [{data: [9, 0, 0, 0]}], threads: 1}
  - expect: {texture: sheets, level: 1, values: [5, 9]}
