# Concurrent dispatches need a memory barrier, and passes with untracked resources a fence.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void produce(device uint *out, uint i [[thread_position_in_grid]]) { out[i] = i + 1; }
  kernel void consume(constant uint *in, device uint *out, uint i [[thread_position_in_grid]]) { out[i] = in[i]; }
  kernel void count(device atomic_uint &total) { atomic_fetch_add_explicit(&total, 1, memory_order_relaxed); }
  kernel void look(texture2d<float> image, device float &out) { out = image.sample(sampler(), float2(0.6)).x; }
  struct Vertex { float4 position [[attribute(0)]]; };
  vertex float4 fetch(Vertex in [[stage_in]]) { return in.position; }
  vertex float4 cover(uint id [[vertex_id]]) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
  fragment float4 paint(constant uint &level) { return level; }
  kernel void collect(texture2d<half> image, device half4 &out) { out = image.gather(sampler(), float2(0.6)); }
buffers:
  tracked: {type: uint, count: 128}
  loose: {type: uint, count: 128, hazardTrackingMode: untracked}
  out: {type: uint, count: 64}
  other: {type: uint, count: 64}
textures:
  image: {pixelFormat: rgba8Unorm, width: 4, height: 4, hazardTrackingMode: untracked}
steps:
  - compute:
      dispatchType: concurrent
      dispatches:
        - &produce {function: produce, buffers: [tracked], threads: 64}
        - &consume {function: consume, buffers: [tracked, out], threads: 64}
  - expect: {report: command-race, line: 6, count: 64, message: "of 'produce'; the dispatches are concurrent"}
  - compute: {dispatchType: concurrent, dispatches: [*consume, *produce]}
  - expect: {report: command-race, line: 5, count: 64}
  - compute: {dispatchType: concurrent, dispatches: [*produce, {<<: *consume, memoryBarrier: true}]}
  - expect: {report: none}
  # Other bytes of the buffer, and atomics.
  - compute:
      dispatchType: concurrent
      dispatches:
        - {<<: *produce, buffers: [{buffer: tracked, offset: 256}]}
        - *consume
        - &count {function: count, buffers: [other], threads: 64}
        - *count
  - expect: {report: none}
  # A serial pass orders even what is untracked.
  - compute:
      dispatches:
        - &produce_loose {<<: *produce, buffers: [loose]}
        - &consume_loose {<<: *consume, buffers: [loose, out]}
  - expect: {report: none}
  - compute: *produce
  - compute: *consume
  - expect: {report: none}
  - compute: *produce_loose
  - compute: *consume_loose
  - expect: {report: command-race, line: 6, count: 64, message: "in pass 0; the resource is untracked"}
  # Fences pass their order on.
  - compute: {<<: *produce_loose, updateFence: first}
  - compute: {<<: *count, waitForFence: first, updateFence: second}
  - compute: {<<: *consume_loose, waitForFence: second}
  - expect: {report: none}
  - compute: {<<: *produce_loose, updateFence: first}
  - compute: {<<: *consume_loose, waitForFence: second}
  - expect: {report: command-race}
  # So does a tracked resource that both passes use.
  - compute: {<<: *consume, buffers: [out, loose]}
  - compute: *consume_loose
  - expect: {report: none}
  # Copies, attachments and vertex buffers.
  - compute: *produce_loose
  - copy: {from: loose, to: tracked}
  - expect: {report: command-race, line: 5, message: "the read by a copy of 'loose' in pass 1"}
  - copy: {from: tracked, to: loose, updateFence: first}
  - compute: {<<: *consume_loose, waitForFence: first}
  - expect: {report: none}
  - render: &pass
      colorAttachments: [{texture: image}]
      draws: [&draw {vertexFunction: cover, fragmentFunction: paint, vertexCount: 3, fragmentBuffers: [other]}]
  - compute: &look {function: look, textures: [image], buffers: [out], threads: 1}
  - expect: {report: command-race, line: 8, message: "texel (2, 2) of 'image' after the write by an attachment"}
  - render: *pass
  - compute: {<<: *look, function: collect}
  - expect: {report: command-race, line: 13, message: "texel (2, 2) of 'image'"}
  - render: {<<: *pass, updateFence: first}
  - compute: {<<: *look, waitForFence: first}
  - expect: {report: none}
  - compute: *produce_loose
  - render: {<<: *pass, draws: [{<<: *draw, fragmentBuffers: [loose]}]}
  - expect: {report: command-race, line: 12, count: 16}
  - compute: *produce_loose
  - render:
      <<: *pass
      draws:
        - <<: *draw
          vertexFunction: fetch
          vertexBuffers: [loose]
          vertexDescriptor: {attributes: [{format: float4}], layouts: [{stride: 16}]}
  - expect: {report: command-race, message: "the fetch of vertices"}
