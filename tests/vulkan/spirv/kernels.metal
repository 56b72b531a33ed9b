// Arithmetic in every type, memory in every space, atomics and SIMD-groups.
#include <metal_stdlib>
using namespace metal;

template <typename T> kernel void integers(device T *p, device float *f) {
    T a = p[0];
    T b = p[1];
    p[2] = a / b + a % b + a / T(3) + mulhi(a, b) + (a << b) + (a >> b) + min(a, b);
    p[3] = clz(a) + ctz(a) + popcount(a) + reverse_bits(a) + T(f[0]) + T((a < b) < (a == b));
    p[4] = simd_sum(a) + simd_prefix_exclusive_sum(a) + simd_max(a) + simd_shuffle(a, b) + quad_sum(a);
    f[1] = a;
}
#define INTEGERS(T) template [[host_name("integers_" #T)]] kernel void integers(device T *, device float *);
INTEGERS(char)
INTEGERS(ushort)
INTEGERS(int)
INTEGERS(uint)

kernel void longs(device long *p, device ulong *u, device float *f, device atomic_ulong *most) {
    p[2] = p[0] / p[1] + p[0] % p[1] + mulhi(p[0], p[1]) + clz(p[0]) + long(f[0]);
    u[2] = mulhi(u[0], u[1]) + reverse_bits(u[0]) + (u[0] << u[1]) + ulong(f[0]);
    atomic_max_explicit(most, u[3], memory_order_relaxed);
}

constant bool is_doubled [[function_constant(0)]];
constant half scale [[function_constant(1)]];
constant float weights[] = {1, 4, 6, 4, 1};

kernel void floats(device float *f, device half *h, device bfloat *b, uint i [[thread_position_in_grid]]) {
    f[i] = precise::sin(f[0]) + fast::exp(f[1]) + sqrt(f[2]) / f[3] + weights[i];
    h[i] = is_doubled ? h[0] * scale : simd_shuffle_xor(h[1], 1);
    b[i] = b[0] * b[1];
}

struct __attribute__((packed)) Tight {
    char tag;
    float value;
    long count;
};

kernel void memory(device Tight *tight, threadgroup uint *dynamic, device uint *out,
                   uint i [[thread_index_in_threadgroup]], uint3 size [[threads_per_threadgroup]],
                   uint3 groups [[threadgroups_per_grid]]) {
    threadgroup float4 tile[8];
    threadgroup half halves[8];
    Tight copies[4] = {tight[0], tight[1], tight[2], tight[3]};
    uint first[4] = {1, 2, 3, 4};
    uint second[4] = {5, 6, 7, 8};
    thread uint *chosen = i > 3 ? first : second;
    ((threadgroup uchar *)tile)[i] = chosen[i & 3];
    halves[i] = copies[i & 3].value;
    threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
    tight[i].count = tile[i].y + halves[7 - i] + dynamic[i];
    out[i] = size.x + groups.y;
}

kernel void atomics(device atomic_float *sum, device atomic_int *word, device float *out) {
    threadgroup atomic_uint count;
    int expected = atomic_load_explicit(word, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(word, &expected, expected * 2, memory_order_relaxed, memory_order_relaxed)) {
    }
    atomic_store_explicit(&count, 0, memory_order_relaxed);
    out[0] = atomic_fetch_sub_explicit(sum, 1.5f, memory_order_relaxed) + atomic_fetch_max_explicit(&count, 3, memory_order_relaxed);
}

kernel void matrices(device float *p, uint group [[simdgroup_index_in_threadgroup]]) {
    simdgroup_float8x8 a;
    simdgroup_load(a, p + 64 * group, 8);
    simdgroup_multiply_accumulate(a, a, a, a);
    simdgroup_barrier(mem_flags::mem_none);
    simdgroup_store(a, p, 8);
    p[64] = quad_shuffle(p[0], ushort(group)) + simd_any(p[1] > 0);
}

static int search(device const int *p) {
    for (int i = 0; i < p[0]; i++) {
        for (int j = 0; j < p[1]; j++) {
            switch (p[i + j]) {
            case 0:
                continue;
            case 1:
                return i;
            case 2:
                if (j > 4) {
                    break;
                }
            default:
                j += 2;
            }
        }
    }
    return -1;
}

kernel void control(device int *p) {
    while (search(p) != 3) {
        if (p[5]++ > 9) {
            return;
        }
    }
    p[6] = 1;
}
