struct Pair {
    int a;
    constexpr Pair(int b) : a&b) {}
};
static_assert(Pair(4).a == 4, "");
