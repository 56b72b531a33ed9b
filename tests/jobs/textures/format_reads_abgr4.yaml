# As format_reads.yaml, for a format that some Vulkan devices lack.
library: probes.metal
buffers:
  floats: {count: 4}
  bits: {type: uint, data: [0xf630]}
textures:
  nibbles: {pixelFormat: abgr4Unorm, usage: [shaderRead]}
steps:
  - copy: {from: bits, to: nibbles}
  - compute: {function: read_rgba, buffers: [{data: [0, 0, 0, 0]}, floats], textures: [nibbles], threads: 1}
  - expect: {buffer: floats, values: [1, 0.4, 0.2, 0], tolerance: 0.001}
