# Depth and stencil are copied apart, and each leaves the other alone.
buffers:
  depths: {data: [0.25, 0.75]}
  stencils: {type: uchar, data: [3, 200, 0, 0]}
  out: {count: 2}
textures:
  both: {pixelFormat: depth32Float_stencil8, width: 2, storageMode: private}
steps:
  - copy: {from: depths, to: both, options: depthFromDepthStencil}
  - copy: {from: stencils, to: both, options: stencilFromDepthStencil}
  - copy: {from: both, to: out, options: depthFromDepthStencil}
  - expect: {buffer: out, values: [0.25, 0.75]}
  - expect: {texture: both, aspect: stencil, values: [3, 200]}
