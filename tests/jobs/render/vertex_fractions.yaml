# Every plain normalised and floating-point vertex format, with one to four components.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct FloatVertex { float4 value [[attribute(0)]]; };
  vertex void record_float(FloatVertex in [[stage_in]], device float4 *results [[buffer(1)]],
      uint row [[instance_id]]) { results[row] = in.value; }
buffers:
  uchars: {type: uchar, data: [255, 51, 102, 204]}
  ucharResults: {type: float, count: 16}
  ushorts: {type: ushort, data: [65535, 13107, 26214, 52428]}
  ushortResults: {type: float, count: 16}
  chars: {type: char, data: [-128, 127, -127, 64]}
  charResults: {type: float, count: 16}
  shorts: {type: short, data: [-32768, 32767, -32767, 16384]}
  shortResults: {type: float, count: 16}
  halfs: {type: half, data: [-2, 0.5, 65504, 0.25]}
  halfResults: {type: float, count: 16}
  floats: {type: float, data: [-2, 0.5, 16777216, 0.25]}
  floatResults: {type: float, count: 16}
textures:
  target: {pixelFormat: r8Unorm, width: 1, height: 1}
anchors:
  - &point {isRasterizationEnabled: false, primitiveType: point, vertexCount: 1}
  - &uchar {<<: *point, vertexFunction: record_float, vertexBuffers: [uchars, ucharResults]}
  - &ushort {<<: *point, vertexFunction: record_float, vertexBuffers: [ushorts, ushortResults]}
  - &char {<<: *point, vertexFunction: record_float, vertexBuffers: [chars, charResults]}
  - &short {<<: *point, vertexFunction: record_float, vertexBuffers: [shorts, shortResults]}
  - &half {<<: *point, vertexFunction: record_float, vertexBuffers: [halfs, halfResults]}
  - &float {<<: *point, vertexFunction: record_float, vertexBuffers: [floats, floatResults]}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - {<<: *uchar, baseInstance: 0, vertexDescriptor: {attributes: [{format: ucharNormalized}], layouts: [{stride: 4}]}}
        - {<<: *uchar, baseInstance: 1, vertexDescriptor: {attributes: [{format: uchar2Normalized}], layouts: [{stride: 4}]}}
        - {<<: *uchar, baseInstance: 2, vertexDescriptor: {attributes: [{format: uchar3Normalized}], layouts: [{stride: 4}]}}
        - {<<: *uchar, baseInstance: 3, vertexDescriptor: {attributes: [{format: uchar4Normalized}], layouts: [{stride: 4}]}}
        - {<<: *ushort, baseInstance: 0, vertexDescriptor: {attributes: [{format: ushortNormalized}], layouts: [{stride: 8}]}}
        - {<<: *ushort, baseInstance: 1, vertexDescriptor: {attributes: [{format: ushort2Normalized}], layouts: [{stride: 8}]}}
        - {<<: *ushort, baseInstance: 2, vertexDescriptor: {attributes: [{format: ushort3Normalized}], layouts: [{stride: 8}]}}
        - {<<: *ushort, baseInstance: 3, vertexDescriptor: {attributes: [{format: ushort4Normalized}], layouts: [{stride: 8}]}}
        - {<<: *char, baseInstance: 0, vertexDescriptor: {attributes: [{format: charNormalized}], layouts: [{stride: 4}]}}
        - {<<: *char, baseInstance: 1, vertexDescriptor: {attributes: [{format: char2Normalized}], layouts: [{stride: 4}]}}
        - {<<: *char, baseInstance: 2, vertexDescriptor: {attributes: [{format: char3Normalized}], layouts: [{stride: 4}]}}
        - {<<: *char, baseInstance: 3, vertexDescriptor: {attributes: [{format: char4Normalized}], layouts: [{stride: 4}]}}
        - {<<: *short, baseInstance: 0, vertexDescriptor: {attributes: [{format: shortNormalized}], layouts: [{stride: 8}]}}
        - {<<: *short, baseInstance: 1, vertexDescriptor: {attributes: [{format: short2Normalized}], layouts: [{stride: 8}]}}
        - {<<: *short, baseInstance: 2, vertexDescriptor: {attributes: [{format: short3Normalized}], layouts: [{stride: 8}]}}
        - {<<: *short, baseInstance: 3, vertexDescriptor: {attributes: [{format: short4Normalized}], layouts: [{stride: 8}]}}
        - {<<: *half, baseInstance: 0, vertexDescriptor: {attributes: [{format: half}], layouts: [{stride: 8}]}}
        - {<<: *half, baseInstance: 1, vertexDescriptor: {attributes: [{format: half2}], layouts: [{stride: 8}]}}
        - {<<: *half, baseInstance: 2, vertexDescriptor: {attributes: [{format: half3}], layouts: [{stride: 8}]}}
        - {<<: *half, baseInstance: 3, vertexDescriptor: {attributes: [{format: half4}], layouts: [{stride: 8}]}}
        - {<<: *float, baseInstance: 0, vertexDescriptor: {attributes: [{format: float}], layouts: [{stride: 16}]}}
        - {<<: *float, baseInstance: 1, vertexDescriptor: {attributes: [{format: float2}], layouts: [{stride: 16}]}}
        - {<<: *float, baseInstance: 2, vertexDescriptor: {attributes: [{format: float3}], layouts: [{stride: 16}]}}
        - {<<: *float, baseInstance: 3, vertexDescriptor: {attributes: [{format: float4}], layouts: [{stride: 16}]}}
  - expect:
      buffer: ucharResults
      tolerance: 0.000001
      values:
        - [1, 0, 0, 1]
        - [1, 0.2, 0, 1]
        - [1, 0.2, 0.4, 1]
        - [1, 0.2, 0.4, 0.8]
  - expect:
      buffer: ushortResults
      tolerance: 0.000001
      values:
        - [1, 0, 0, 1]
        - [1, 0.2, 0, 1]
        - [1, 0.2, 0.4, 1]
        - [1, 0.2, 0.4, 0.8]
  - expect:
      buffer: charResults
      tolerance: 0.000001
      values:
        - [-1, 0, 0, 1]
        - [-1, 1, 0, 1]
        - [-1, 1, -1, 1]
        - [-1, 1, -1, 0.503937]
  - expect:
      buffer: shortResults
      tolerance: 0.000001
      values:
        - [-1, 0, 0, 1]
        - [-1, 1, 0, 1]
        - [-1, 1, -1, 1]
        - [-1, 1, -1, 0.5000153]
  - expect:
      buffer: halfResults
      values:
        - [-2, 0, 0, 1]
        - [-2, 0.5, 0, 1]
        - [-2, 0.5, 65504, 1]
        - [-2, 0.5, 65504, 0.25]
  - expect:
      buffer: floatResults
      values:
        - [-2, 0, 0, 1]
        - [-2, 0.5, 0, 1]
        - [-2, 0.5, 16777216, 1]
        - [-2, 0.5, 16777216, 0.25]
