# Pointers that come out of memory are bounded too, among more buffers than one stride of the search.
source: |
  struct Table { device uint *rows[20]; };
  kernel void sweep(constant Table &table, device uint *sums, constant uint &count,
                    uint i [[thread_position_in_grid]]) {
      device uint *p = table.rows[i] - count / 2;
      for (uint turn = 0; turn < count; turn++, p++) {
          sums[i] += *p;
          *p += 1;
      }
  }
  // A pointer that was outside its buffer when it was stored still reaches it.
  kernel void come_back(device uint *a, device uint *out, constant uint &which) {
      device uint *kept[] = {a - 1, a + 2, nullptr};
      out[0] = kept[which][1];
      out[1] = kept[which + 1][-1];
      out[2] = kept[which + 1][0];
      out[3] = kept[which + 2][0];
  }
anchors: [&row {type: uint, data: [1, 2]}]
buffers:
  {r0: *row, r1: *row, r2: *row, r3: *row, r4: *row, r5: *row, r6: *row, r7: *row, r8: *row,
   r9: *row, r10: *row, r11: *row, r12: *row, r13: *row, r14: *row, r15: *row, r16: *row,
   r17: *row, r18: *row, sums: {type: uint, count: 20}}
steps:
  - compute:
      function: sweep
      buffers:
        table: {fields: {rows: [r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, r13, r14, r15, r16, r17, r18]}}
        sums: sums
        count: {type: uint, data: [6000]}
      threads: 20
  - expect: {buffer: sums, at: 0, size: 19, every: 3}
  - expect: {buffer: sums, at: 19, values: [0]}
  - expect: {buffer: r0, values: [2, 3]}
  - expect: {buffer: r18, values: [2, 3]}
  - compute: {function: come_back, buffers: [r5, sums, {type: uint, data: [0]}], threads: 1}
  - expect: {buffer: sums, at: 0, values: [2, 3, 0, 0]}
