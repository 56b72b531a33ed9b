# Pointers inside buffers: with offsets, to inline data, null, and in a cycle.
source: |
  struct Node { int value; device Node *next; };
  struct Table { constant float *numbers[2]; device float *out; device Node *first; device int *absent; };
  kernel void follow(constant Table &table) {
      table.out[0] = table.numbers[0][0] + table.numbers[1][1];
      table.out[1] = table.absent == nullptr;
      device Node *node = table.first;
      for (int i = 0; i < 3; i++, node = node->next) {
          table.out[2 + i] = node->value;
      }
  }
buffers:
  table: {struct: Table, fields: {numbers: [{buffer: numbers, offset: 8}, {data: [10, 20]}], out: out, first: even}}
  even: {struct: Node, fields: {value: 2, next: odd}}
  odd: {struct: Node, fields: {value: 1, next: even}}
  numbers: {data: [1, 2, 3]}
  out: {count: 5}
steps:
  - compute: {function: follow, buffers: [table], threads: 1}
  - expect: {buffer: out, values: [23, 1, 2, 1, 2]}
  - compute:
      function: follow
      buffers: [{fields: {numbers: [numbers, numbers], out: out, first: odd, absent: numbers}}]
      threads: 1
  - expect: {buffer: out, values: [3, 0, 1, 2, 1]}
