# Neighbouring threads choose different buffers, threadgroup arrays and textures, and a pointer steps
# back from the offset at which its buffer is bound.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void choose(device int *out, const device int *even, const device int *odd,
                     array<texture2d<int>, 2> images, uint at [[thread_position_in_grid]]) {
      threadgroup int low[4];
      threadgroup int high[4];
      threadgroup int *mine = at < 2 ? low : high;
      mine[at] = at + 1;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      const device int *source = at % 2 ? odd - 1 : even;
      out[at] = source[at / 2] + images[at % 2].read(uint2(0)).x + (at < 2 ? high[3] : low[1]);
  }

buffers:
  out: {type: int, count: 4}
  even: {type: int, data: [10, 20]}
  odd: {type: int, data: [30, 40]}
textures:
  first: {pixelFormat: r32Sint, width: 1, height: 1, data: [100]}
  second: {like: first, data: [200]}
steps:
  - compute:
      function: choose
      buffers: {0: out, 1: even, 2: {buffer: odd, offset: 4}}
      textures: {0: first, 1: second}
      threads: [4]
      threadsPerThreadgroup: [4]
  - expect: {report: none}
  - expect: {buffer: out, values: [114, 234, 122, 242]}
