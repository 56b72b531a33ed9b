# Metal's hints are accepted, and its maths modes turn fast maths off.
options: {mathMode: safe, preserveInvariance: true, optimizationLevel: size, preprocessorMacros: {GAIN: 2}}
source: |
  #include <metal_stdlib>
  kernel void squash(device float *values) {
      *values = GAIN * metal::tanh(*values);
  }
heaps:
  pool: {size: 4096, hazardTrackingMode: tracked}
buffers:
  values: {data: [50], cpuCacheMode: writeCombined, hazardTrackingMode: untracked}
textures:
  spare: {allowGPUOptimizedContents: false, compressionType: lossless, cpuCacheMode: defaultCache}
steps:
  - compute:
      function: squash
      buffers: [values]
      threads: 1
      threadGroupSizeIsMultipleOfThreadExecutionWidth: true
  - expect: {buffer: values, values: 2}
