# Each definition of a function template belongs to the prototype that has its signature.
library: template_prototypes.metal
buffers:
  out: {type: int, count: 14}
steps:
  - compute: {function: pairs, buffers: [out], threads: 1}
  - expect: {buffer: out, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]}
