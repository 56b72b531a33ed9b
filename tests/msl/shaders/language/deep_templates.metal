// Recursion just within the limit is accepted.
template <int N> struct Count { static constexpr constant int value = 1 + Count<N - 1>::value; };
template <> struct Count<0> { static constexpr constant int value = 0; };
static_assert(Count<1000>::value == 1000, "");
