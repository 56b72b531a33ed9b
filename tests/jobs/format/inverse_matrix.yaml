source: |
  struct Matrices { metal::float4x4 undone, swapped, normal; };
buffers:
  matrices:
    struct: Matrices
    fields:
      undone: {inverse: {product: [{translation: [1, 2, 3]}, {scale: [2, 4, 8]}]}}
      swapped: {inverse: [[0, 2, 0, 0], [4, 0, 0, 0], [0, 0, 0, 1], [0, 0, 8, 0]]}
      normal: {transpose: {inverse: {translation: [1, 2, 3]}}}
steps:
  - expect:
      buffer: matrices
      fields:
        undone: [[0.5, 0, 0, 0], [0, 0.25, 0, 0], [0, 0, 0.125, 0], [-0.5, -0.5, -0.375, 1]]
        swapped: [[0, 0.25, 0, 0], [0.5, 0, 0, 0], [0, 0, 0, 0.125], [0, 0, 1, 0]]
        normal: [[1, 0, 0, -1], [0, 1, 0, -2], [0, 0, 1, -3], [0, 0, 0, 1]]
