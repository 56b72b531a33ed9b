template <typename T, int... I> struct Sum {
    T value[2];
    constexpr Sum(T x) : value{x, (I + ... + 0)} {}
    operator T() const { return value[0] + value[1]; }
};
enum class Mode : char { plain, doubled };
union Bits { float number; uint word : 12; };
constant int table[] = {[0 ... 2] = 4};

kernel void run(device float4 *p, uint i [[thread_position_in_grid]]) {
    auto twice = [&](auto x) { return x * Sum<float, 1, 2>(table[i]); };
    for (int k : table) {
        switch (Mode(k)) {
        case Mode::plain: continue;
        default: p[i].zx = twice(metal::float2x2(1) * p[k].xy) + Bits{.number = 1}.word;
        }
    }
}
