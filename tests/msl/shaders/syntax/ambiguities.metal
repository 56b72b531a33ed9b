// Where C++ can be read in two ways, the values show which was taken.
#include <metal_stdlib>
using namespace metal;

template <int N> struct Box { static constant constexpr int value = N; };
template <typename T> struct Wrap { using type = T; };
static_assert(Wrap<Wrap<Box<(8 >> 1)>>>::type::type::value == 4, "");
static_assert(Box<1>::value < 2 && 3 > (2), "");

constexpr int hides_a_type() {
    int Box = 3;
    int length = 5;
    return (Box) - 1 + (length < 9) + (Box < length > 0);
}
static_assert(hides_a_type() == 4, "");

struct Later {
    constexpr int use() const { return get<2>() * Inner(3); }
    template <int N> constexpr int get() const { return N; }
    using Inner = int;
};
static_assert(Later().use() == 6, "");

typedef enum Mode : int Mode;
enum Mode : int { fast_mode = 1, slow_mode };
typedef struct Node { Mode mode; } Node;
using Bits = union { float number; uint word; };
static_assert(sizeof(Bits) == sizeof(Node) && sizeof(device int (*)[4]) == 8, "");

// `type` is declared only in a specialisation.
static_assert((enable_if<true, char>::type) - 1 < 0, "");

struct Origin { int x; }
constant origin = {3};
static_assert(is_same<thread const device int *, const device int *>::value, "");
