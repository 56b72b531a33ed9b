# Indices that are nearly always consecutive or equal, in ways that cannot be proved. Each element
# holds its own index, so a kernel can tell whether it was given the right one.
source: |
  #include <metal_stdlib>
  using namespace metal;
  constant uint count = 4000;
  struct Record { float first; packed_float3 rest; };

  kernel void number(device uint *words, device uchar *bytes, device Record *records,
                     uint i [[thread_position_in_grid]]) {
      words[i] = i;
      bytes[i] = uchar(i);
      records[i] = {float(i), float3(i + 1, i + 2, i + 3)};
  }

  static uint faults_at(uint index, device const uint *words, device const uchar *bytes,
                        device const Record *records) {
      float3 rest = records[index].rest;
      return (words[index] != index) + (bytes[index] != uchar(index)) +
             any(rest != float3(index + 1, index + 2, index + 3));
  }

  kernel void read(device const uint *words, device const uchar *bytes,
                   device const Record *records, device atomic_uint *totals, constant int &width,
                   uint2 place [[thread_position_in_grid]]) {
      int x = place.x;
      int y = place.y;
      int flat = min(y * 100 + x, int(count) - 1);
      uint faults = faults_at(y * width + clamp(x - 3, 0, width - 1), words, bytes, records);
      faults += faults_at(flat / width, words, bytes, records);
      faults += faults_at(flat % width, words, bytes, records);
      faults += faults_at(size_t(flat) / size_t(width), words, bytes, records);
      faults += long(flat) / long(width) != flat / width;
      faults += faults_at(count - 1 - flat % width, words, bytes, records);
      faults += faults_at(min(flat + 20, int(count) - 1), words, bytes, records);
      atomic_fetch_add_explicit(&totals[0], faults, memory_order_relaxed);
      atomic_fetch_add_explicit(&totals[1], 1, memory_order_relaxed);
  }

  // Rows of `width` go to rows of `width + 1`, less every seventh element.
  kernel void spread(device uint *padded, constant uint &width, uint i [[thread_position_in_grid]]) {
      if (i % 7 != 0) {
          padded[i / width * (width + 1) + i % width] = i;
      }
  }

  kernel void inspect(device const uint *padded, device atomic_uint *totals,
                      uint2 place [[thread_position_in_grid]]) {
      uint i = place.y * 99 + place.x;
      uint expected = place.x == 99 || i % 7 == 0 ? 9999 : i;
      uint faults = padded[place.y * 100 + place.x] != expected;
      atomic_fetch_add_explicit(&totals[0], faults, memory_order_relaxed);
      atomic_fetch_add_explicit(&totals[1], 1, memory_order_relaxed);
  }
buffers:
  words: {type: uint, count: 4000}
  bytes: {type: uchar, count: 4000}
  records: {count: 16000}
  padded: {type: uint, count: 4000, fill: 9999}
  totals: {type: uint, count: 2}
anchors:
  - &buffers {words: words, bytes: bytes, records: records, padded: padded, totals: totals,
              width: {type: int, data: [99]}}
steps:
  - compute: {function: number, buffers: *buffers, threads: [4000]}
  - compute: {function: read, buffers: *buffers, threads: [100, 40], threadsPerThreadgroup: [64, 1]}
  - compute: {function: read, buffers: *buffers, threads: [100, 40], threadsPerThreadgroup: [16, 16]}
  - compute: {function: read, buffers: *buffers, threads: [100, 40], threadsPerThreadgroup: [8, 8]}
  - compute: {function: spread, buffers: *buffers, threads: [3960]}
  - compute: {function: inspect, buffers: *buffers, threads: [100, 40]}
  - expect: {buffer: totals, values: [0, 16000]}
