# A loop over frames, with the host writing between its commands.
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Uniforms { float4x4 turn; float time; uint frame; };
  kernel void step(device float *trail, constant Uniforms &uniforms, constant float &push) {
      trail[uniforms.frame] = (uniforms.turn * float4(1, 0, 0, 1)).x + uniforms.time + push;
  }
buffers:
  trail: {count: 3}
  uniforms: {struct: Uniforms}
  kept: {type: int, count: 4, storageMode: private}
textures:
  picture: {pixelFormat: r8Uint, width: 2, height: 1, mipmapLevelCount: 2}
steps:
  - frames:
      count: 3
      framesPerSecond: 2
      steps:
        - write:
            buffer: uniforms
            fields: {turn: {rotation: {degrees: $time * 180}}, time: $time, frame: $frame}
        - compute:
            function: step
            buffers: {trail: trail, uniforms: uniforms, push: {data: [$frame * 10 + 10]}}
            threads: [1]
        - write: {buffer: kept, at: $frame + 1, data: [$frame * -2]}
        - write: {texture: picture, level: 1, data: [$frame]}
        - expect: {texture: picture, level: 1, values: [$frame]}
  # cos(0, 90, 180 degrees) + (0, 0.5, 1) + (10, 20, 30)
  - expect: {buffer: trail, values: [11, 20.5, 30], tolerance: 1e-5}
  - expect: {buffer: kept, at: 1, values: [0, -2, -4]}
