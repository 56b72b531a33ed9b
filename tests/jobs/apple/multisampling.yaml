# Rules that steelbrain/metal2vulkan states from its probes of an M3 Max, outside its recordings.
# The order in which alpha covers samples is from webgpu/webgpu-samples, for an M1 Pro.
library: drawing.metal
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void find_drawn(texture2d_ms<float> samples, device uint *masks,
                         uint2 place [[thread_position_in_grid]]) {
      uint mask = 0;
      for (uint i = 0; i < 4; i++) {
          mask |= uint(samples.read(place, i).r > 0) << i;
      }
      masks[2 * place.y + place.x] = mask;
  }
  fragment float4 place_of_sample(float4 position [[position]], uint sample [[sample_id]]) {
      return float4(position.xy * position.xy, sample, 0);
  }
buffers:
  masks: {type: uint, count: 4}
textures:
  samples: {pixelFormat: rgba16Float, width: 2, height: 2, sampleCount: 4}
  pixels: {pixelFormat: rgba16Float, width: 2, height: 2}
anchors:
  - &cover {vertexFunction: cover, fragmentFunction: solid, vertexCount: 3,
            isAlphaToCoverageEnabled: true}
  - &samples [{texture: samples, clearColor: [0, 0, 0, 0]}]
  - &pixels [{texture: pixels, clearColor: [0, 0, 0, 0]}]
  - &find {compute: {function: find_drawn, textures: {0: samples}, buffers: {0: masks}, threads: [2, 2]}}
steps:
  # Four samples are dithered: each sixteenth of alpha adds one sample to one pixel of a quad.
  - render: {colorAttachments: *samples, draws: [{<<: *cover, fragmentBuffers: {0: {data: [1, 0, 0, 0.0625]}}}]}
  - *find
  - expect: {buffer: masks, values: [0x1, 0x0, 0x0, 0x0]}
  - render: {colorAttachments: *samples, draws: [{<<: *cover, fragmentBuffers: {0: {data: [1, 0, 0, 0.375]}}}]}
  - *find
  - expect: {buffer: masks, values: [0x9, 0x1, 0x1, 0x9]}
  - render: {colorAttachments: *samples, draws: [{<<: *cover, fragmentBuffers: {0: {data: [1, 0, 0, 0.6875]}}}]}
  - *find
  - expect: {buffer: masks, values: [0xb, 0xb, 0x9, 0xb]}
  - render: {colorAttachments: *samples, draws: [{<<: *cover, fragmentBuffers: {0: {data: [1, 0, 0, 7]}}}]}
  - *find
  - expect: {buffer: masks, every: 0xf}
  # One sample is not dithered, and needs more than a half.
  - render: {colorAttachments: *pixels, draws: [{<<: *cover, fragmentBuffers: {0: {data: [1, 0, 0, 0.5]}}}]}
  - expect: {texture: pixels, every: [0, 0, 0, 0]}
  - render: {colorAttachments: *pixels, draws: [{<<: *cover, fragmentBuffers: {0: {data: [1, 0, 0, 0.515625]}}}]}
  - expect: {texture: pixels, every: [1, 0, 0, 0.515625]}
  # Every sample of a pixel is told the pixel's centre. It is squared, or the mean would hide a change.
  - render:
      colorAttachments: [{texture: samples, resolveTexture: pixels, clearColor: [0, 0, 0, 0]}]
      draws: [{vertexFunction: cover, fragmentFunction: place_of_sample, vertexCount: 3}]
  - expect: {texture: pixels, at: [1, 0], values: [2.25, 0.25, 1.5, 0]}
