# A thread keeps the values with which it left a loop, while its neighbours go on.
source: |
  kernel void search(const device int *rows, device int2 *found, uint row [[thread_position_in_grid]]) {
      int column = 0, value;
      while ((value = rows[4 * row + column]) == 0) {
          column++;
      }
      found[row] = int2(value, column);
  }
buffers:
  rows: {type: int, data: [[5, 0, 0, 0], [0, 0, 6, 0], [0, 0, 0, 7]]}
  found: {type: int, count: 6}
steps:
  - compute: {function: search, buffers: [rows, found], threads: [3]}
  - expect: {buffer: found, values: [[5, 0], [6, 2], [7, 3]]}
