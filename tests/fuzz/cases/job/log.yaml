source: |
  #include <metal_logging>
  kernel void k(uint i [[thread_position_in_grid]]) {
      metal::os_log_default.log("%{public}-5u %+.2v2hlf %s %#lx %c%%", i, float2(1), "text", 1ul, 65);
  }
steps:
  - compute: {function: k, threads: [1], threadsPerThreadgroup: [1]}
