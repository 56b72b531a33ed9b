# Each pixel loops a different number of times, and a kernel checks the sums against their formula.
source: |
  #include <metal_stdlib>
  using namespace metal;
  vertex float4 cover(uint i [[vertex_id]]) {
      return float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1);
  }

  fragment float4 sum(float4 position [[position]], constant float &step) {
      uint2 place = uint2(position.xy);
      float total = 0;
      half turns = 0;
      for (uint i = 1; i <= place.x + 2 * place.y; i++) {
          if (i > 100) {
              discard_fragment();
              break;
          }
          total += i * step;
          turns += 1;
      }
      return float4(total, turns, 0, 1);
  }

  kernel void inspect(texture2d<float> sums, device atomic_uint *totals,
                      uint2 place [[thread_position_in_grid]]) {
      float n = place.x + 2 * place.y;
      float4 expected = n > 100 ? float4(7) : float4(n * (n + 1) / 4, n, 0, 1);
      atomic_fetch_add_explicit(&totals[any(sums.read(place) != expected)], 1, memory_order_relaxed);
  }
buffers:
  totals: {type: uint, count: 2}
textures:
  sums: {pixelFormat: rgba32Float, width: 75, height: 21}
steps:
  - render:
      colorAttachments: [{texture: sums, clearColor: [7, 7, 7, 7]}]
      draws:
        - {vertexFunction: cover, fragmentFunction: sum, fragmentBuffers: {step: {data: [0.5]}},
           vertexCount: 3}
  - compute: {function: inspect, textures: {sums: sums}, buffers: {totals: totals}, threads: [75, 21]}
  - expect: {buffer: totals, values: [1575, 0]}
