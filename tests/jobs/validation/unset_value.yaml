# A value that was never set is reported where it reaches an output, a branch or an address, with
# the variable that it came from. Each kernel is sound when `all` is 1.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void sum(device float *out, constant int &all, uint at [[thread_position_in_grid]]) {
      float other, total;
      if (all || at < 5) total = 0;
      if (at > 100) other = 1;
      for (uint i = 0; i < at; i++) total += at > 100 ? other : i;
      out[at] = total;
  }

  kernel void branch(device float *out, constant int &all) {
      int2 limits;
      limits.x = 1;
      if (all) limits.y = 2;
      if (limits.y > 1) out[0] = 1;
  }

  kernel void address(device float *out, constant int &all) {
      struct { int first, second; } pair;
      pair.first = 1;
      if (all) pair.second = 2;
      out[pair.second] = pair.first;
  }

  // The array is in memory, and is declared again at each turn.
  kernel void table(device float *out, constant int &all, uint at [[thread_position_in_grid]]) {
      for (int turn = 0; turn <= 2 - all; turn++) {
          float items[300];
          for (int i = 0; i < (turn == 2 ? 7 : 8 + all); i++) items[i] = i;
          out[at] += items[at];
      }
  }

  kernel void staged(device float *out, constant int &all, uint at [[thread_position_in_grid]]) {
      threadgroup half shared[8];
      half own;
      if (all || at != 2) own = at;
      shared[at] = own;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at] = shared[7 - at];
  }

  struct Range {
      float low, high;
      Range(bool all) : low(0) { if (all) high = 1; }
  };
  kernel void constructed(device float *out, constant int &all) {
      Range range(all);
      out[0] = range.high - range.low;
  }

  __attribute__((noinline)) float blend(float a, float b, int all) {
      float weight;
      if (all >= 0) weight = 0.25f;
      for (int i = 0; i < 3 + all; i++) a = a * weight + b * (1 - weight) + a * a * b + i * b * b - a / (b + 9);
      return a + b * 2 + a * b - weight * (a - b) * (a + b) + (a - 3) * (b - 4) * weight;
  }
  kernel void called(device float *out, constant int &all) {
      float given;
      if (all) given = 1;
      out[0] = blend(0.5f, 0.5f, all);
      out[1] = blend(0.5f, given, all);
  }

  // Only row 0 of the left matrix is unset, and so only row 0 of the product.
  kernel void product(device float *out, constant int &all, uint lane [[thread_index_in_simdgroup]]) {
      simdgroup_float8x8 left, result;
      if (all || lane != 0) left.thread_elements() = 1;
      simdgroup_multiply(result, left, simdgroup_float8x8(2));
      simdgroup_store(result, out);
  }

  // Copies, masked bits, unused sides and the library's own branches are no uses.
  kernel void harmless(device float *out, constant int &all, uint at [[thread_position_in_grid]]) {
      float4 partial;
      partial.x = at;
      float4 copy = partial * 2;
      uint packed;
      packed = (packed & 0xffff0000) | at;
      half2 halves;
      halves.x = 1;
      bool flag;
      float spare[40];
      spare[at] = at;
      float angle = precise::sin(spare[at + 1]);
      threadgroup float shared[8];
      shared[at] = at < 4 ? at : copy.y;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      struct { uint low : 4, high : 4; } fields;
      fields.low = at;
      out[at] = copy.x + (packed & 0xff) + as_type<half2>(simd_shuffle_xor(as_type<uint>(halves), 1)).x +
                (all ? spare[at] : angle) + (all || flag) + shared[at % 4] + fields.low;
  }

buffers:
  out: {count: 64}
anchors:
  - &sound {0: out, 1: {type: int, data: [1]}}
  - &faulty {0: out, 1: {type: int, data: [0]}}
steps:
  - compute: {function: sum, buffers: *sound, threads: [8]}
  - expect: {report: none}
  - compute: {function: sum, buffers: *faulty, threads: [8]}
  - expect: {report: unset-value, line: 12, count: 3, message: "never set reaches 'out'; it comes from 'total', declared at"}
  - expect: {report: unset-value, message: "thread (5, 0, 0)"}
  - compute: {function: branch, buffers: *sound, threads: [1]}
  - expect: {report: none}
  - compute: {function: branch, buffers: *faulty, threads: [1]}
  - expect: {report: unset-value, line: 19, message: "decides this branch; it comes from 'limits'"}
  - compute: {function: address, buffers: *sound, threads: [1]}
  - expect: {report: none}
  - compute: {function: address, buffers: *faulty, threads: [1]}
  - expect: {report: unset-value, line: 26, message: "is in this address into 'out'; it comes from 'pair'"}
  - compute: {function: table, buffers: *sound, threads: [8]}
  - expect: {report: none}
  - compute: {function: table, buffers: *faulty, threads: [8]}
  - expect: {report: unset-value, count: 1, message: "'items'"}
  - compute: {function: staged, buffers: *sound, threads: [8], threadsPerThreadgroup: [8]}
  - expect: {report: none}
  - compute: {function: staged, buffers: *faulty, threads: [8], threadsPerThreadgroup: [8]}
  - expect: {report: unset-value, count: 1, message: "'own'"}
  - expect: {report: unset-value, message: "thread (5, 0, 0)"}
  - compute: {function: constructed, buffers: *sound, threads: [1]}
  - expect: {report: none}
  - compute: {function: constructed, buffers: *faulty, threads: [1]}
  - expect: {report: unset-value, message: "'Range'"}
  - compute: {function: called, buffers: *sound, threads: [1]}
  - expect: {report: none}
  - compute: {function: called, buffers: *faulty, threads: [1]}
  - expect: {report: unset-value, line: 66, count: 1, message: "'given'"}
  - compute: {function: product, buffers: *sound, threads: [32], threadsPerThreadgroup: [32]}
  - expect: {report: none}
  - compute: {function: product, buffers: *faulty, threads: [32], threadsPerThreadgroup: [32]}
  - expect: {report: unset-value, count: 4, message: "'left'"}
  - compute: {function: harmless, buffers: *sound, threads: [8], threadsPerThreadgroup: [8]}
  - expect: {report: none}
