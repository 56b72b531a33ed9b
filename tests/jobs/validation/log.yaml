# Lines come out by thread, and in each thread as it printed them, however the threads were
# scheduled.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void speak(uint at [[thread_position_in_grid]]) {
      if (at % 100 == 1) {
          os_log_default.log("thread %03u has %.2f and %d%%", at, at / 8.0f, -int(at));
          threadgroup_barrier(mem_flags::mem_none);
          os_log_default.log_info("%v2hlf %#x", float2(at, 0.5), at);
      } else {
          return;
      }
  }

steps:
  - compute: {function: speak, threads: [256], threadsPerThreadgroup: [128]}
  - expect:
      log: |
        thread 001 has 0.12 and -1%
        1.000000,0.500000 0x1
        thread 101 has 12.62 and -101%
        101.000000,0.500000 0x65
        thread 201 has 25.12 and -201%
        201.000000,0.500000 0xc9
