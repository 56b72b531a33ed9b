# Resources that alias in a heap really share memory, and the others do not.
heaps:
  automatic: {size: 262144}
  placed: {size: 262144, type: placement}
buffers:
  kept: {type: uchar, count: 4, heap: automatic}
  first: {type: uchar, count: 4, heap: automatic, makeAliasable: true}
  second: {type: uchar, count: 4, heap: automatic}
  whole: {type: uchar, count: 65540, heap: placed}
  tail: {type: uchar, count: 4, heap: placed, heapOffset: 65536}
textures:
  apart: {pixelFormat: r8Uint, width: 2, heap: placed, heapOffset: 131072, data: [5, 6]}
steps:
  - fill: {buffer: kept, value: 1}
  - fill: {buffer: first, value: 2}
  - expect: {buffer: second, every: 2}
  - expect: {buffer: kept, every: 1}
  - fill: {buffer: whole, value: 3}
  - fill: {buffer: tail, value: 4}
  - expect: {buffer: whole, at: 65535, values: [3, 4]}
  - expect: {texture: apart, values: [5, 6]}
