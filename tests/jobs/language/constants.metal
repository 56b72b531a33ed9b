#include <metal_stdlib>
using namespace metal;

constant int scale [[function_constant(0)]];
constant bool has_extra [[function_constant(1)]];
constant float2 pair [[function_constant(2)]];
enum Slot : int {};
constant Slot slot [[function_constant(3)]];
constant int scaled_table[] = {scale, scale * 2, scale * 3};
constant int offset = is_function_constant_defined(pair) ? int(pair.x * pair.y) : -1;

kernel void specialized(const device int *in [[buffer(0)]], device int *out [[buffer(slot)]],
                        constant int &extra [[buffer(2), function_constant(has_extra)]],
                        uint i [[thread_position_in_grid]]) {
    out[i] = scaled_table[in[i] % 3] + offset + (has_extra ? extra : 0);
}

struct Primes {
    int values[10];
    constexpr Primes() : values{} {
        int count = 0;
        for (int n = 2; count < 10; n++) {
            bool is_prime = true;
            for (int k = 0; k < count; k++) {
                is_prime = is_prime && n % values[k] != 0;
            }
            if (is_prime) {
                values[count++] = n;
            }
        }
    }
};
constexpr constant Primes primes;
static_assert(primes.values[9] == 29, "the tenth prime");

constexpr int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

// With no indices, `in` and `out` take the lowest that `unused` leaves free.
kernel void evaluated(const device int *in, device int *unused [[buffer(0)]], device int *out,
                      uint i [[thread_position_in_grid]]) {
    constexpr int large = fibonacci(15);
    const int local_table[] = {5, 6, 7};
    out[i] = primes.values[in[i]] * 10000 + large * 10 + local_table[in[i] % 3];
}

uint position [[thread_position_in_grid]];
device int *constant results [[buffer(5)]];

static void write_square() {
    results[position] = position * position;
}

kernel void program_scope() {
    write_square();
}
