# Lanes recurse to different depths: the greatest common divisor, and the sum of the digits.
source: |
  int divisor(const int a, const int b) {
      if (b == 0) { return a; }
      return divisor(b, a % b);
  }
  struct Digits {
      int sum = 0;
      void add(int n, thread int &calls) {
          calls++;
          sum += n % 10;
          if (n >= 10) { add(n / 10, calls); }
      }
  };
  kernel void recurse(const device int2 *in, device int *out, uint i [[thread_position_in_grid]]) {
      Digits digits;
      int calls = 0;
      digits.add(in[i].x, calls);
      out[3 * i] = divisor(in[i].x, in[i].y);
      out[3 * i + 1] = digits.sum;
      out[3 * i + 2] = calls;
  }
buffers:
  in: {type: int, data: [[1071, 462], [7, 0], [89, 55]]}
  out: {type: int, count: 9}
steps:
  - compute: {function: recurse, buffers: {0: in, 1: out}, threads: [3], threadsPerThreadgroup: [3]}
  - expect: {buffer: out, values: [[21, 9, 4], [7, 7, 1], [1, 17, 2]]}
