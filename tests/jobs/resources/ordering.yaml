# Each step sees what the ones before it wrote: through fences, events and indirect arguments.
source: |
  kernel void plan(device uint *groups) { groups[0] = 3, groups[1] = 1, groups[2] = 1; }
  kernel void mark(device uint *out, uint i [[thread_position_in_grid]]) { out[i] = i + 1; }
buffers:
  groups: {type: uint, count: 4}
  marks: {type: uint, count: 8}
  out: {type: uint, count: 8}
steps:
  - compute: {function: plan, buffers: [{buffer: groups, offset: 4}], threads: 1, updateFence: planned}
  - signalEvent: {event: ready, value: 2}
  - waitForEvent: {event: ready, value: 1}
  - compute: {function: mark, buffers: [marks], indirectBuffer: groups, indirectBufferOffset: 4,
              threadsPerThreadgroup: 2, waitForFence: planned, updateFence: marked}
  - copy: {from: marks, to: out, waitForFence: marked}
  - expect: {buffer: out, values: [1, 2, 3, 4, 5, 6, 0, 0]}
