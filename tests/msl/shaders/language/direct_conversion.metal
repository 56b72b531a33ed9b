// flags: -std=metal4.0
// From C++17 on, a conversion function competes with the constructors in direct initialization.
struct Converted;
struct Convertible { constexpr operator Converted(); };
struct Converted {
    int way;
    constexpr Converted(int way) : way(way) {}
    constexpr Converted(const thread Convertible &) : way(1) {}
};
constexpr Convertible::operator Converted() { return Converted(2); }
constexpr int direct_initialization() {
    Convertible from = {};
    Converted to(from);
    return to.way;
}
static_assert(direct_initialization() == (__cplusplus >= 201703L ? 2 : 1), "the better match");
