# A false assertion is reported with its text. One may stand in a constexpr function.
source: |
  #include <metal_stdlib>
  using namespace metal;

  constexpr int halved(int n) { assert(n % 2 == 0 && "even"); return n / 2; }
  static_assert(halved(4) == 2, "");

  kernel void guard(device int *out, constant uint &count, uint at [[thread_position_in_grid]]) {
      assert(at < count);
      out[at] = halved(2 * at);
  }

buffers:
  out: {type: int, count: 8}
steps:
  - compute: &run {function: guard, buffers: {0: out, 1: {type: uint, data: [8]}}, threads: [8]}
  - expect: {report: none}
  - compute: {<<: *run, buffers: {0: out, 1: {type: uint, data: [6]}}}
  - expect: {report: assertion, line: 10, count: 2, message: "assertion failed: at < count"}
