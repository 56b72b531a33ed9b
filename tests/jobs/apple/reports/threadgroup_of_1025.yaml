# Source: https://github.com/gfx-rs/metal-rs/issues/244
library: reports.metal
steps:
  - compute: {function: empty, threadgroups: 1, threadsPerThreadgroup: 1025}
expectError: {rule: threadgroup-size}
