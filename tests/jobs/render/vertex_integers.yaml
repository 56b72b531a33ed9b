# Every integer vertex format, with one to four components. The rest come from (0, 0, 0, 1).
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct UintVertex { uint4 value [[attribute(0)]]; };
  vertex void record_uint(UintVertex in [[stage_in]], device uint4 *results [[buffer(1)]],
      uint row [[instance_id]]) { results[row] = in.value; }
  struct IntVertex { int4 value [[attribute(0)]]; };
  vertex void record_int(IntVertex in [[stage_in]], device int4 *results [[buffer(1)]],
      uint row [[instance_id]]) { results[row] = in.value; }
buffers:
  uchars: {type: uchar, data: [255, 128, 2, 7]}
  ucharResults: {type: uint, count: 16}
  ushorts: {type: ushort, data: [65535, 32768, 2, 7]}
  ushortResults: {type: uint, count: 16}
  uints: {type: uint, data: [4294967295, 16777217, 2, 7]}
  uintResults: {type: uint, count: 16}
  chars: {type: char, data: [-128, 127, -1, 7]}
  charResults: {type: int, count: 16}
  shorts: {type: short, data: [-32768, 32767, -1, 7]}
  shortResults: {type: int, count: 16}
  ints: {type: int, data: [-2147483648, 16777217, -1, 7]}
  intResults: {type: int, count: 16}
textures:
  target: {pixelFormat: r8Unorm, width: 1, height: 1}
anchors:
  - &point {isRasterizationEnabled: false, primitiveType: point, vertexCount: 1}
  - &uchar {<<: *point, vertexFunction: record_uint, vertexBuffers: [uchars, ucharResults]}
  - &ushort {<<: *point, vertexFunction: record_uint, vertexBuffers: [ushorts, ushortResults]}
  - &uint {<<: *point, vertexFunction: record_uint, vertexBuffers: [uints, uintResults]}
  - &char {<<: *point, vertexFunction: record_int, vertexBuffers: [chars, charResults]}
  - &short {<<: *point, vertexFunction: record_int, vertexBuffers: [shorts, shortResults]}
  - &int {<<: *point, vertexFunction: record_int, vertexBuffers: [ints, intResults]}
steps:
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - {<<: *uchar, baseInstance: 0, vertexDescriptor: {attributes: [{format: uchar}], layouts: [{stride: 4}]}}
        - {<<: *uchar, baseInstance: 1, vertexDescriptor: {attributes: [{format: uchar2}], layouts: [{stride: 4}]}}
        - {<<: *uchar, baseInstance: 2, vertexDescriptor: {attributes: [{format: uchar3}], layouts: [{stride: 4}]}}
        - {<<: *uchar, baseInstance: 3, vertexDescriptor: {attributes: [{format: uchar4}], layouts: [{stride: 4}]}}
        - {<<: *ushort, baseInstance: 0, vertexDescriptor: {attributes: [{format: ushort}], layouts: [{stride: 8}]}}
        - {<<: *ushort, baseInstance: 1, vertexDescriptor: {attributes: [{format: ushort2}], layouts: [{stride: 8}]}}
        - {<<: *ushort, baseInstance: 2, vertexDescriptor: {attributes: [{format: ushort3}], layouts: [{stride: 8}]}}
        - {<<: *ushort, baseInstance: 3, vertexDescriptor: {attributes: [{format: ushort4}], layouts: [{stride: 8}]}}
        - {<<: *uint, baseInstance: 0, vertexDescriptor: {attributes: [{format: uint}], layouts: [{stride: 16}]}}
        - {<<: *uint, baseInstance: 1, vertexDescriptor: {attributes: [{format: uint2}], layouts: [{stride: 16}]}}
        - {<<: *uint, baseInstance: 2, vertexDescriptor: {attributes: [{format: uint3}], layouts: [{stride: 16}]}}
        - {<<: *uint, baseInstance: 3, vertexDescriptor: {attributes: [{format: uint4}], layouts: [{stride: 16}]}}
        - {<<: *char, baseInstance: 0, vertexDescriptor: {attributes: [{format: char}], layouts: [{stride: 4}]}}
        - {<<: *char, baseInstance: 1, vertexDescriptor: {attributes: [{format: char2}], layouts: [{stride: 4}]}}
        - {<<: *char, baseInstance: 2, vertexDescriptor: {attributes: [{format: char3}], layouts: [{stride: 4}]}}
        - {<<: *char, baseInstance: 3, vertexDescriptor: {attributes: [{format: char4}], layouts: [{stride: 4}]}}
        - {<<: *short, baseInstance: 0, vertexDescriptor: {attributes: [{format: short}], layouts: [{stride: 8}]}}
        - {<<: *short, baseInstance: 1, vertexDescriptor: {attributes: [{format: short2}], layouts: [{stride: 8}]}}
        - {<<: *short, baseInstance: 2, vertexDescriptor: {attributes: [{format: short3}], layouts: [{stride: 8}]}}
        - {<<: *short, baseInstance: 3, vertexDescriptor: {attributes: [{format: short4}], layouts: [{stride: 8}]}}
        - {<<: *int, baseInstance: 0, vertexDescriptor: {attributes: [{format: int}], layouts: [{stride: 16}]}}
        - {<<: *int, baseInstance: 1, vertexDescriptor: {attributes: [{format: int2}], layouts: [{stride: 16}]}}
        - {<<: *int, baseInstance: 2, vertexDescriptor: {attributes: [{format: int3}], layouts: [{stride: 16}]}}
        - {<<: *int, baseInstance: 3, vertexDescriptor: {attributes: [{format: int4}], layouts: [{stride: 16}]}}
  - expect:
      buffer: ucharResults
      values:
        - [255, 0, 0, 1]
        - [255, 128, 0, 1]
        - [255, 128, 2, 1]
        - [255, 128, 2, 7]
  - expect:
      buffer: ushortResults
      values:
        - [65535, 0, 0, 1]
        - [65535, 32768, 0, 1]
        - [65535, 32768, 2, 1]
        - [65535, 32768, 2, 7]
  - expect:
      buffer: uintResults
      values:
        - [4294967295, 0, 0, 1]
        - [4294967295, 16777217, 0, 1]
        - [4294967295, 16777217, 2, 1]
        - [4294967295, 16777217, 2, 7]
  - expect:
      buffer: charResults
      values:
        - [-128, 0, 0, 1]
        - [-128, 127, 0, 1]
        - [-128, 127, -1, 1]
        - [-128, 127, -1, 7]
  - expect:
      buffer: shortResults
      values:
        - [-32768, 0, 0, 1]
        - [-32768, 32767, 0, 1]
        - [-32768, 32767, -1, 1]
        - [-32768, 32767, -1, 7]
  - expect:
      buffer: intResults
      values:
        - [-2147483648, 0, 0, 1]
        - [-2147483648, 16777217, 0, 1]
        - [-2147483648, 16777217, -1, 1]
        - [-2147483648, 16777217, -1, 7]
