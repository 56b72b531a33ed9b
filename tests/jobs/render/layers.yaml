# Each instance chooses a layer, or a viewport with its own scissor and depth range.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Layered { float4 position [[position]]; uint layer [[render_target_array_index]]; };
  struct Ported { float4 position [[position]]; uint viewport [[viewport_array_index]]; };
  vertex Layered to_layer(uint id [[vertex_id]], uint instance [[instance_id]]) {
      return {float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1), 2 * instance};
  }
  vertex Ported to_viewport(uint id [[vertex_id]], uint instance [[instance_id]]) {
      return {float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1), instance};
  }
  fragment float show_layer(Layered in [[stage_in]]) { return in.layer + 1; }
  fragment float show_viewport(Ported in [[stage_in]]) { return in.viewport + 1 + in.position.z; }
textures:
  layers: {pixelFormat: r32Float, textureType: type2DArray, width: 2, height: 1, arrayLength: 3}
  target: {pixelFormat: r32Float, width: 4, height: 2}
steps:
  - render:
      colorAttachments: [{texture: layers, clearColor: [9, 0, 0, 0]}]
      renderTargetArrayLength: 3
      draws:
        - {vertexFunction: to_layer, fragmentFunction: show_layer, inputPrimitiveTopology: triangle,
           vertexCount: 3, instanceCount: 2}
  - expect: {texture: layers, values: [1, 1, 9, 9, 3, 3]}
  - render:
      colorAttachments: [{texture: target}]
      draws:
        - vertexFunction: to_viewport
          fragmentFunction: show_viewport
          inputPrimitiveTopology: triangle
          vertexCount: 3
          instanceCount: 2
          viewports: [[0, 0, 1, 2, 0, 1], [2, 0, 2, 2, 0.5, 1]]
          scissorRects: [[0, 0, 4, 2], [0, 1, 4, 1]]
  - expect: {texture: target, values: [[1, 0, 0, 0], [1, 0, 2.5, 2.5]]}
