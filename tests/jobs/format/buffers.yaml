# Every way to describe a buffer's contents, checked through its bytes where the type matters.
buffers:
  nested: {data: [[1, 2], [3, [4]]]}
  spelled: {data: [1e-3, .5, 5., +2, 0x10, .inf, -.inf, .nan, "7"]}
  zeros: {type: int, count: 3}
  filled: {type: short, count: 5, fill: -7}
  flags: {type: bool, data: [true, False, yes, 0]}
  wide: {type: ulong, data: [18446744073709551615, 9007199254740993]}
  halves: {type: half, data: [1, -2, 1.0004883]}
  brains: {type: bfloat, data: [1, -2, 3.140625]}
  hidden: {type: uint8_t, data: [1, 2, 3], storageMode: private}
  noise: {count: 1000, random: {seed: 7, min: 2, max: 4}}
  dice: {type: int, count: 1000, random: {seed: 7, min: -1, max: 1}}
  bits: {type: ushort, count: 6}
steps:
  - expect: {buffer: nested, values: [1, 2, 3, 4]}
  - expect: {buffer: spelled, values: [0.001, 0.5, 5, 2, 16, inf, -inf, nan, 7]}
  - expect: {buffer: zeros, every: 0}
  - expect: {buffer: filled, at: 3, values: [-7, -7]}
  - expect: {buffer: flags, values: [1, 0, 1, 0]}
  - expect: {buffer: wide, values: [0xffffffffffffffff, 0x20000000000001]}
  - expect: {buffer: hidden, values: [1, 2, 3]}
  - expect: {buffer: noise, every: 3, tolerance: 1}
  - expect: {buffer: dice, every: 0, tolerance: 1}
  - expect: {buffer: dice, every: 1, outliers: 0.72}
  - expect: {buffer: dice, every: -1, outliers: 720}
  - copy: {from: halves, to: bits}
  - copy: {from: brains, to: bits, destinationOffset: 6}
  # The third half is just above a tie, which going through a float would lose.
  - expect: {buffer: bits, values: [0x3c00, 0xc000, 0x3c01, 0x3f80, 0xc000, 0x4049]}
