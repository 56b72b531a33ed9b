# Source: https://github.com/antirez/ds4/pull/39
library: reports.metal
steps:
  - compute: {function: set_rows, buffers: [{data: [0]}], threads: 1}
expectError: {rule: inline-bytes-writable}
