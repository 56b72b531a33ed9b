# With no option, `pewter run` keeps a shader inside its buffer on Vulkan: a read beyond it gives
# zero. Unbounded, this one would reach far outside anything that is allocated.
source: |
  kernel void stray(device float *values, constant uint &far) {
      values[0] = values[far] + 5;
      values[far + 1] = 1;
  }
buffers:
  values: {data: [1, 2]}
steps:
  - compute:
      function: stray
      buffers: {values: values, far: {type: uint, data: [500000000]}}
      threads: 1
  - expect: {buffer: values, values: [5, 2]}
