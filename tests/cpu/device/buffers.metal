#include <metal_stdlib>
using namespace metal;

// Each adds one to the elements that `places` names, and keeps what was there.
template <typename T>
kernel void exchange(device T *values, const device long *places, device uint *found,
                     uint at [[thread_position_in_grid]]) {
    T old = values[places[at]];
    found[at] = uint(old);
    values[places[at]] = old + 1;
}

template [[host_name("exchange_uchar")]] kernel decltype(exchange<uchar>) exchange<uchar>;
template [[host_name("exchange_uint")]] kernel decltype(exchange<uint>) exchange<uint>;
template [[host_name("exchange_ulong")]] kernel decltype(exchange<ulong>) exchange<ulong>;

kernel void exchange_atomic(device atomic_uint *values, const device long *places,
                            device uint *found, uint at [[thread_position_in_grid]]) {
    found[at] = atomic_fetch_add_explicit(&values[places[at]], 1, memory_order_relaxed);
}

struct Arguments {
    device uint *values;
};

kernel void exchange_indirect(constant Arguments &arguments [[buffer(3)]],
                              const device long *places [[buffer(1)]],
                              device uint *found [[buffer(2)]],
                              uint at [[thread_position_in_grid]]) {
    found[at] = arguments.values[places[at]]++;
}

struct Fetched {
    uint value [[attribute(0)]];
};

vertex void read_vertices(Fetched fetched [[stage_in]], const device uint *values [[buffer(1)]],
                          device uint2 *found [[buffer(2)]], uint id [[vertex_id]]) {
    found[id >> 29] = uint2(fetched.value, values[id]);
}
