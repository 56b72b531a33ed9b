# A private heap starts undefined, and writing to a resource spoils the textures that overlap it.
# Undefined bytes may be copied within such heaps.
source: |
  #include <metal_stdlib>
  using namespace metal;

  kernel void fill(device uint *values, uint at [[thread_position_in_grid]]) { values[at] = at; }
  kernel void copy(device const uint *from, device uint *to, uint at [[thread_position_in_grid]]) {
      to[at] = from[at];
  }
  kernel void count(device atomic_uint *counter, device uint *out) {
      out[0] = atomic_fetch_add_explicit(counter + 7, 1, memory_order_relaxed);
  }
  kernel void paint(texture2d<float, access::write> image, uint2 at [[thread_position_in_grid]]) {
      image.write(1, at);
  }
  kernel void look(texture2d<float> image, device float *out) { out[0] = image.read(uint2(1)).x; }

heaps:
  pool: {size: 1048576, type: placement}
buffers:
  first: {type: uint, count: 8, heap: pool, heapOffset: 0}
  second: {type: uint, count: 8, heap: pool, heapOffset: 65536}
  out: {type: uint, count: 8}
textures:
  early: {width: 4, height: 4, heap: pool, heapOffset: 131072}
  late: {width: 4, height: 4, heap: pool, heapOffset: 131072}
steps:
  - compute: {function: fill, buffers: [first], threads: [6]}
  - compute: {function: copy, buffers: [first, second], threads: [8]}
  - expect: {report: none}
  - compute: {function: copy, buffers: [second, out], threads: [6]}
  - expect: {report: none}
  - compute: {function: copy, buffers: [second, out], threads: [8]}
  - expect: {report: undefined-contents, line: 9, count: 2, message: "reaches 'to'; it was read from 'from'"}
  - compute: {function: count, buffers: [first, out], threads: [1]}
  - expect: {report: undefined-contents, line: 12}
  - fill: {buffer: first, value: 0}
  - compute: {function: count, buffers: [first, out], threads: [1]}
  - expect: {report: none}

  - compute: {function: paint, textures: [early], threads: [4, 4]}
  - compute: &look {function: look, textures: [early], buffers: [out], threads: [1]}
  - expect: {report: none}
  - compute: {function: paint, textures: [late], threads: [4, 4]}
  - compute: *look
  - expect: {report: undefined-contents, message: "'image'"}
