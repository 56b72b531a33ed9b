# Source: https://github.com/ggml-org/llama.cpp/pull/3938
library: reports.metal
steps:
  - compute: {function: share, threadgroupMemoryLength: [4], threads: 1}
expectError: {rule: threadgroup-memory-length}
