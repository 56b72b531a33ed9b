# A use means the declaration that C++ chooses, where another would compile too.
library: declarations.metal
buffers:
  specializations: {type: int, count: 11}
  redeclarations: {type: int, count: 10}
  lookups: {type: int, count: 8}
  copies: {type: int, count: 8}
  values: {type: int, count: 10}
  later: {type: int, count: 10}
  associations: {type: int, count: 8}
steps:
  - compute: {function: specializations, buffers: [specializations], threads: 1}
  - expect: {buffer: specializations, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}
  - compute: {function: redeclarations, buffers: [redeclarations], threads: 1}
  - expect: {buffer: redeclarations, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
  - compute: {function: lookups, buffers: [lookups], threads: 1}
  - expect: {buffer: lookups, values: [1, 2, 3, 4, 5, 6, 7, 8]}
  - compute: {function: copies, buffers: [copies], threads: 1}
  - expect: {buffer: copies, values: [1, 2, 3, 4, 5, 6, 7, 8]}
  - compute: {function: values, buffers: [values], threads: 1}
  - expect: {buffer: values, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
  - compute: {function: later_declarations, buffers: [later], threads: 1}
  - expect: {buffer: later, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
  - compute: {function: associations, buffers: [associations], threads: 1}
  - expect: {buffer: associations, values: [1, 2, 3, 4, 5, 6, 7, 8]}
