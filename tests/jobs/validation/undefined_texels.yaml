# What a dontCare action leaves, and a private texture that nothing has written, are undefined texel
# by texel. A pass must not read the level that it draws to.
source: |
  #include <metal_stdlib>
  using namespace metal;

  vertex float4 cover(uint id [[vertex_id]]) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }
  fragment float4 paint(constant float &alpha) { return alpha; }
  fragment float4 show(float4 at [[position]], texture2d<float> image, constant float &lod) {
      constexpr sampler linear(filter::linear, mip_filter::nearest, address::clamp_to_border, border_color::opaque_white);
      return image.sample(linear, at.xy / 4, level(lod));
  }
  kernel void fill(texture2d<float, access::write> image, uint2 at [[thread_position_in_grid]]) {
      image.write(1, at);
  }

textures:
  a: {pixelFormat: rgba8Unorm, width: 4, height: 4}
  b: {like: a}
  fresh: {like: a, storageMode: private}
  levels: {like: a, mipmapLevelCount: 2}
  samples: {like: a, textureType: type2DMultisample, sampleCount: 4}
  depth: {like: a, pixelFormat: depth32Float}
anchors:
  - &paint {vertexFunction: cover, fragmentFunction: paint, vertexCount: 3, fragmentBuffers: {0: {data: [1]}}}
  - &show {vertexFunction: cover, fragmentFunction: show, vertexCount: 3, fragmentTextures: [a], fragmentBuffers: {0: {data: [0]}}}
  - &show_a {colorAttachments: [{texture: b}], draws: [*show]}
  - &over {isBlendingEnabled: true, sourceRGBBlendFactor: sourceAlpha, destinationRGBBlendFactor: oneMinusSourceAlpha}
  - &tested {<<: *paint, depthStencil: {depthCompareFunction: less, isDepthWriteEnabled: true}}
steps:
  - render: {colorAttachments: [{texture: a, storeAction: dontCare}], draws: [*paint]}
  - render: *show_a
  - expect: {report: undefined-contents, count: 16, message: "it was read from 'image' at"}
  - render: {colorAttachments: [{texture: a, loadAction: dontCare}], draws: [{<<: *paint, scissorRect: [0, 0, 3, 4]}]}
  - render: *show_a
  - expect: {report: undefined-contents, count: 4, message: "pixel (3, 0)"}
  - render: {colorAttachments: [{texture: a, loadAction: load}], draws: [{<<: *paint, scissorRect: [3, 0, 1, 4]}]}
  - render: *show_a
  - expect: {report: none}

  - render: {colorAttachments: [{texture: a, loadAction: dontCare}], draws: [{<<: *paint, colorAttachments: [*over], fragmentBuffers: {0: {data: [0.5]}}}]}
  - render: *show_a
  - expect: {report: undefined-contents, count: 16}
  - render: {colorAttachments: [{texture: a, loadAction: dontCare}], draws: [{<<: *paint, colorAttachments: [*over]}]}
  - render: *show_a
  - expect: {report: none}

  - render: {colorAttachments: [{texture: samples, resolveTexture: a, loadAction: dontCare}], draws: [{<<: *paint, scissorRect: [0, 0, 4, 2]}]}
  - render: *show_a
  - expect: {report: undefined-contents, count: 8}

  - compute: {function: fill, textures: [fresh], threads: [4, 3]}
  - render: {<<: *show_a, draws: [{<<: *show, fragmentTextures: [fresh]}]}
  - expect: {report: undefined-contents, count: 4, message: "pixel (0, 3)"}
  - copy: {from: fresh, to: a}
  - render: *show_a
  - expect: {report: undefined-contents, count: 4}
  - compute: {function: fill, textures: [a], threads: [4, 4]}
  - render: *show_a
  - expect: {report: none}

  - render: {colorAttachments: [{texture: b}], depthAttachment: {texture: depth, storeAction: dontCare}, draws: [*tested]}
  - expect: {report: none}
  - render: {colorAttachments: [{texture: b}], depthAttachment: {texture: depth, loadAction: load}, draws: [*tested]}
  - expect: {report: undefined-contents, message: "tests depth against undefined contents"}

  - render: {colorAttachments: [{texture: levels, level: 1}], draws: [{<<: *show, fragmentTextures: [levels]}]}
  - expect: {report: none}
  - render: {colorAttachments: [{texture: levels, level: 1}], draws: [{<<: *show, fragmentTextures: [levels], fragmentBuffers: {0: {data: [1]}}}]}
  - expect: {report: feedback-loop, line: 11, count: 4, message: "reads 'image' while the pass draws to it"}
