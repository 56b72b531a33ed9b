# A report names the calls that led to it, whether or not they were inlined.
source: |
  #include <metal_stdlib>
  using namespace metal;

  #define FOUR(code) code code code code
  #define STIR FOUR(FOUR(FOUR(x ^= x >> 3;)))

  uint quotient(uint x, uint y) { return x / y; }
  __attribute__((noinline)) uint inner(uint x, uint y) { STIR return quotient(x, y); }
  uint middle(uint x, uint y) { STIR return inner(x, y); }
  __attribute__((noinline)) uint outer(uint x, uint y) { return inner(x, 1) + middle(x, y); }

  kernel void share(device uint *out, uint at [[thread_position_in_grid]]) {
      out[at] = outer(at, 1);
      out[at] += outer(at, at - 5);
  }

buffers:
  out: {type: uint, count: 8}
steps:
  - compute: {function: share, buffers: {0: out}, threads: [8], threadsPerThreadgroup: [8]}
  - expect: {report: division-by-zero, line: 9, count: 1, message: "call_chain.yaml:12:79\n  in 'outer', called at"}
