# Returns, breaks and continues that leave several constructs at once, with threads that diverge.
source: |
  #include <metal_stdlib>
  using namespace metal;
  static int search(int n) {
      int total = 0;
      for (int i = 0; i < n; i++) {
          for (int j = 0; j < n; j++) {
              switch ((i * 3 + j + n) % 5) {
              case 0: continue;
              case 1: if (i + j > n) return total + 1000 * i; break;
              case 2: if (j > 3) break; total += 10;
              case 3: total += 100;
              }
              total++;
          }
      }
      return -total;
  }
  kernel void run(device int *out, uint n [[thread_position_in_grid]]) {
      int sum = 0;
      for (uint k = 0; k < n; k++) {
          int found = search(n - k);
          if (found > 3000) break;
          sum += found;
      }
      out[n] = sum;
  }
buffers:
  out: {type: int, count: 12}
steps:
  - compute: {function: run, buffers: {0: out}, threads: [12], threadsPerThreadgroup: [8]}
  - expect: {buffer: out, values: [0, -1, -214, 2102, 0, 0, 0, 0, 2738, 0, 0, 0]}
