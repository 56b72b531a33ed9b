# Sixty-four threads offer -20 to 43. As unsigned numbers, the least is 0 and the greatest is -1.
source: |
  #include <metal_stdlib>
  using namespace metal;
  kernel void offer(texture2d<int, access::read_write> integers,
                    texture2d<uint, access::read_write> naturals, uint i [[thread_position_in_grid]]) {
      int value = int(i) - 20;
      integers.atomic_fetch_min(uint2(0, 0), int4(value));
      integers.atomic_fetch_max(uint2(1, 0), int4(value));
      integers.atomic_fetch_add(uint2(2, 0), int4(value));
      integers.atomic_fetch_sub(uint2(3, 0), int4(value));
      naturals.atomic_fetch_min(uint2(0, 0), uint4(value));
      naturals.atomic_fetch_max(uint2(1, 0), uint4(value));
      naturals.atomic_fetch_or(uint2(2, 0), uint4(i));
      naturals.atomic_fetch_add(uint2(3, 0), uint4(1));
  }
textures:
  integers: {pixelFormat: r32Sint, width: 4, height: 1, data: [0, 0, 0, 0]}
  naturals: {pixelFormat: r32Uint, width: 4, height: 1, data: [5, 5, 256, 4294967290]}
steps:
  - compute: {function: offer, textures: {integers: integers, naturals: naturals}, threads: [64]}
  - expect: {texture: integers, values: [-20, 43, 736, -736]}
  - expect: {texture: naturals, values: [0, 4294967295, 319, 58]}
