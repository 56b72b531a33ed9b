# A texture over a buffer is that buffer's bytes, also within one command.
source: |
  #include <metal_stdlib>
  using namespace metal;
  constant mem_flags everything = mem_flags::mem_device | mem_flags::mem_texture;
  kernel void both(texture2d<float, access::write> t, device float *b) {
      b[5] = 2; // A texel,
      b[9] = 3; // padding,
      b[13] = 4; // and a texel that the texture then gives its first value back.
      threadgroup_barrier(everything);
      t.write(1, uint2(0, 0));
      t.write(9, uint2(1, 1));
      t.write(8, uint2(2, 0));
      t.write(8, uint2(0, 2));
  }
  kernel void relay(texture2d<float, access::write> left, texture2d<float> again,
                    texture_buffer<float, access::write> all, device float *b, device float4 *out) {
      left.write(5, uint2(0, 1));
      b[4] = 6;
      all.write(7, 5u);
      threadgroup_barrier(everything);
      out[0] = float4(b[12], again.read(uint2(0, 1)).x, again.read(uint2(0, 0)).x, again.read(uint2(1, 0)).x);
      out[1] = float4(again.read(uint2(2, 0)).xw, again.get_width(), again.get_height());
  }
  kernel void side_by_side(texture2d<float, access::write> left, texture2d<float, access::write> right,
                           uint2 at [[thread_position_in_grid]]) {
      left.write(10, at);
      right.write(20, at);
  }
  kernel void sample_into_padding(texture2d<float> t, device float *b) {
      b[0] = t.sample(sampler(filter::nearest), float2(0.25)).x + 1;
  }
  vertex float4 screen(uint id [[vertex_id]]) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
  fragment float4 from_padding(constant float *b) { return b[0] + 1; }
buffers:
  b: {count: 20, fill: 9}
  out: {count: 8}
  one: {data: [30]}
textures:
  left: &left {pixelFormat: r32Float, width: 2, height: 2, buffer: b, bufferOffset: 16, bufferBytesPerRow: 32}
  again: *left
  right: {<<: *left, bufferOffset: 32}
  all: {pixelFormat: r32Float, textureType: typeTextureBuffer, width: 20, buffer: b}
steps:
  - compute: {function: both, textures: [left], buffers: [b], threads: 1}
  - expect: {buffer: b, values: [9, 9, 9, 9, 1, 2, 9, 9, 9, 3, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9]}
  - compute: {function: relay, textures: [left, again, all], buffers: [b, out], threads: 1}
  - expect: {buffer: out, values: [5, 5, 6, 7, 0, 1, 2, 2]}
  - compute: {function: side_by_side, textures: [left, right], threads: [2, 2]}
  - compute: {function: sample_into_padding, textures: [left], buffers: [b], threads: 1}
  - expect: {buffer: b, values: [11, 9, 9, 9, 10, 10, 9, 9, 20, 20, 9, 9, 10, 10, 9, 9, 20, 20, 9, 9]}
  - render:
      colorAttachments: [{texture: left}]
      draws: [{vertexFunction: screen, fragmentFunction: from_padding, vertexCount: 3, fragmentBuffers: [b]}]
  - copy: {from: one, to: right, sourceSize: [1, 1], destinationOrigin: [1, 1]}
  - expect: {buffer: b, values: [11, 9, 9, 9, 12, 12, 9, 9, 20, 20, 9, 9, 12, 12, 9, 9, 20, 30, 9, 9]}
