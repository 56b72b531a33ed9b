# Fields follow the shader's own layout, in buffers, in bindings and in expectations.
source: |
  #include <metal_stdlib>
  using namespace metal;
  enum Mode { matte = 2, glossy = 5 };
  struct Light { float3 colour; float power; packed_float3 direction; half weight; };
  struct Scene { bool is_on; Mode mode; float2x2 turn; Light lights[2]; uint low : 3; int high : 5; };

  kernel void flatten(constant Scene &scene, device float *out) {
      Light light = scene.lights[1];
      float values[] = {float(scene.is_on), float(scene.mode), scene.turn[0].y, scene.turn[1].x,
                        scene.lights[0].power, light.colour.z, light.power, light.direction.y,
                        float(light.weight), float(scene.low), float(scene.high)};
      for (int i = 0; i < 11; i++) {
          out[i] = values[i];
      }
  }

  kernel void brighten(device Light *lights, uint i [[thread_position_in_grid]]) {
      lights[i].power *= 2;
  }
anchors:
  - &scene
    is_on: true
    mode: glossy
    turn: [[1, 2], [3, 4]]
    lights: [{}, {colour: [5, 6, 7], power: 8, direction: [9, 10, 11], weight: 0.5}]
    low: 6
    high: -3
  - &flat [1, 5, 2, 3, 0, 7, 8, 10, 0.5, 6, -3]
buffers:
  scene: {struct: Scene, fields: *scene}
  lights: {struct: Light, fields: [{power: 1}, {power: 3, colour: [1, 2, 3]}]}
  words: {count: 24}
  inline: {count: 11}
  stored: {count: 11}
steps:
  - compute: {function: flatten, buffers: {scene: {fields: *scene}, out: inline}, threads: 1}
  - expect: {buffer: inline, values: *flat}
  - compute: {function: flatten, buffers: {"0": scene, 1: stored, 7: {fields: {unused: 1}}}, threads: 1}
  - expect: {buffer: stored, values: *flat}
  - expect: {buffer: scene, fields: *scene}
  - compute: {function: brighten, buffers: [lights], threads: 2}
  - expect: {buffer: lights, fields: [{power: 2}, {power: 6, colour: [1, 2, 3]}]}
  - expect: {buffer: lights, at: 1, fields: {power: 6}}
  # A Light takes 48 bytes, and its power comes after the 16 of a float3.
  - copy: {from: lights, to: words}
  - expect: {buffer: words, at: 12, values: [1, 2, 3, 0, 6]}
