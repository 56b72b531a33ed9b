# Bytes of each kind of vertex format, and what a float4 makes of them. Missing components come from
# (0, 0, 0, 1).
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Vertex { float4 value [[attribute(0)]]; };
  vertex void record(Vertex in [[stage_in]], device float4 &result [[buffer(1)]]) { result = in.value; }
buffers:
  results: {count: 64}
textures:
  target: {pixelFormat: r8Unorm, width: 1, height: 1}
anchors:
  - &fetch {vertexFunction: record, isRasterizationEnabled: false, primitiveType: point, vertexCount: 1}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: uchar2}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [1, 255, 0, 0]}, 1: {buffer: results, offset: 0}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: uchar3Normalized}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [0, 51, 255, 0]}, 1: {buffer: results, offset: 16}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: uchar4Normalized_bgra}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [255, 51, 0, 102]}, 1: {buffer: results, offset: 32}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: char4}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [255, 128, 127, 0]}, 1: {buffer: results, offset: 48}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: char3Normalized}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [128, 129, 127, 0]}, 1: {buffer: results, offset: 64}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: ushort}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [0, 1, 0, 0]}, 1: {buffer: results, offset: 80}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: ushort2Normalized}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [255, 255, 51, 51]}, 1: {buffer: results, offset: 96}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: short3}], layouts: [{stride: 8}]}
          vertexBuffers: {0: {type: uchar, data: [255, 255, 0, 128, 2, 0, 0, 0]}, 1: {buffer: results, offset: 112}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: short2Normalized}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [0, 128, 255, 127]}, 1: {buffer: results, offset: 128}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: half3}], layouts: [{stride: 8}]}
          vertexBuffers: {0: {type: uchar, data: [0, 60, 0, 192, 0, 56, 0, 0]}, 1: {buffer: results, offset: 144}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: float}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [0, 0, 192, 63]}, 1: {buffer: results, offset: 160}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: float3}], layouts: [{stride: 12}]}
          vertexBuffers: {0: {type: uchar, data: [0, 0, 128, 63, 0, 0, 0, 64, 0, 0, 64, 64]}, 1: {buffer: results, offset: 176}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: int1010102Normalized}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [255, 1, 8, 192]}, 1: {buffer: results, offset: 192}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: uint1010102Normalized}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [255, 87, 5, 128]}, 1: {buffer: results, offset: 208}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: floatRG11B10}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [192, 3, 33, 112]}, 1: {buffer: results, offset: 224}}
        - <<: *fetch
          vertexDescriptor: {attributes: [{format: floatRGB9E5}], layouts: [{stride: 4}]}
          vertexBuffers: {0: {type: uchar, data: [0, 1, 1, 134]}, 1: {buffer: results, offset: 240}}
  - expect:
      buffer: results
      tolerance: 0.000001
      values:
        - [1, 255, 0, 1] # uchar2
        - [0, 0.2, 1, 1] # uchar3Normalized
        - [0, 0.2, 1, 0.4] # uchar4Normalized_bgra
        - [-1, -128, 127, 0] # char4
        - [-1, -1, 1, 1] # char3Normalized
        - [256, 0, 0, 1] # ushort
        - [1, 0.2, 0, 1] # ushort2Normalized
        - [-1, -32768, 2, 1] # short3
        - [-1, 1, 0, 1] # short2Normalized
        - [1, -2, 0.5, 1] # half3
        - [1.5, 0, 0, 1] # float
        - [1, 2, 3, 1] # float3
        - [1, -1, 0, -1] # int1010102Normalized
        - [1, 0.333333, 0, 0.666667] # uint1010102Normalized
        - [1, 3, 0.5, 1] # floatRG11B10
        - [1, 0.5, 1.5, 1] # floatRGB9E5
