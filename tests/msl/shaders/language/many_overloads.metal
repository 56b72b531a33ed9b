// A name with many function templates is indexed by their types. Redeclarations must still be found.
template <int N> struct tag {};

#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define FORTY(each) EIGHT(each, 1) EIGHT(each, 2) EIGHT(each, 3) EIGHT(each, 4) EIGHT(each, 5)
#define DECLARE(n) template <typename T> constexpr T pick(T, tag<n>);
#define DEFINE(n) template <typename T> constexpr T pick(T value, tag<n>) { return value + n; }
#define CHECK(n) static_assert(pick(100, tag<n>()) == 100 + n, "");

FORTY(DECLARE)
constexpr int pick(bool) { return 0; }
FORTY(DEFINE)
FORTY(DECLARE)
FORTY(CHECK)

// These have one pattern, and are still two templates.
template <typename T> constexpr metal::enable_if_t<sizeof(T) == 2, int> pick(T, T);
template <typename T> constexpr metal::enable_if_t<sizeof(T) == 2, int> pick(T, T) { return 2; }
template <typename T> constexpr metal::enable_if_t<sizeof(T) == 4, int> pick(T, T) { return 4; }
static_assert(pick(short(0), short(0)) == 2 && pick(0, 0) == 4, "");

// The first was declared before the index was made, and the second after.
template <typename T> constexpr T pick(T value, tag<10>) { return value; } // error: redefinition of 'pick'
template <typename T> constexpr T pick(T value, tag<57>) { return value; } // error: redefinition of 'pick'
