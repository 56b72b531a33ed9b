namespace kit {
template <typename T> struct Trait { static constant constexpr int size = sizeof(T); };
template <typename T> struct Trait<device T *> { using type = T; enum { size = 1 }; };
template <typename T, int N = 2> struct Row {
    T cells[N];
    thread T &operator[](int i) { return cells[i]; }
    template <typename U> Row operator+(U u) const { return {{T(u) + cells[0]}}; }
};
constexpr int twice(int n) { return n ? 2 + twice(n - 1) : 0; }
}
static_assert(kit::twice(2) == 4, "even");

template <typename T> kernel void fill(device T *out, constant T &value) {
    kit::Row<typename kit::Trait<decltype(out)>::type, kit::twice(1)> row{};
    if constexpr (kit::Trait<T>::size > 2) row[1] = value;
    *out = (row + 1)[0];
}
template [[host_name("fill_int")]] kernel void fill<int>(device int *, constant int &);
