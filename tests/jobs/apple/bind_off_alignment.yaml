# Source: the module buffer_bind_off_alignment, whose recording holds the debug layer's refusal.
source: |
  kernel void move(const device uint *from, device uint *to, uint i [[thread_position_in_grid]]) { to[i] = from[i]; }
buffers: {from: {type: uint, count: 2048}, to: {type: uint, count: 2048}}
steps:
  - compute: {function: move, buffers: [{buffer: from, offset: 2}, {buffer: to, offset: 2}], threads: 64}
expectError: {rule: offset-alignment, message: "offset 2, which is not a multiple of 4"}
