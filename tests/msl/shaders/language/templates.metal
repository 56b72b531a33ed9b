// Templates, with results that constant evaluation checks.
#include <metal_stdlib>
using namespace metal;
#pragma METAL internals : enable // For base classes.

template <int N> struct Factorial { static constexpr constant int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static constexpr constant int value = 1; };
static_assert(Factorial<5>::value == 120, "");

template <typename A, typename B = A> struct Kind { enum { value = 0 }; };
template <typename A> struct Kind<A, A> { enum { value = 1 }; };
template <typename A, typename B> struct Kind<device A *, B> { enum { value = 2 }; };
template <typename A> struct Kind<device A *, device A *> { enum { value = 3 }; };
template <typename A, size_t N, typename B> struct Kind<A[N], B> { enum { value = N }; };
template <typename R, typename... P> struct Kind<R(P...), void> { enum { value = sizeof...(P) }; };
static_assert(Kind<int, float>::value == 0 && Kind<int>::value == 1, "");
static_assert(Kind<device int *, int>::value == 2 && Kind<device int *>::value == 3, "");
static_assert(Kind<float[7], int>::value == 7 && Kind<int(int, int, half, int, int), void>::value == 5, "");

template <typename...> using Void = void;
template <typename T, typename = void> struct HasSize : false_type {};
template <typename T> struct HasSize<T, Void<decltype(declval<T>().size())>> : true_type {};
static_assert(HasSize<array<int, 2>>::value && !HasSize<int>::value && !HasSize<Kind<int>>::value, "");

template <typename T> constexpr enable_if_t<is_integral_v<T>, int> sort(T) { return 1; }
template <typename T> constexpr enable_if_t<is_floating_point_v<T>, int> sort(T) { return 2; }
template <typename T, enable_if_t<is_class_v<T>, bool> = true> constexpr int sort(T) { return 3; }
static_assert(sort(1) == 1 && sort(1.0h) == 2 && sort(Kind<int>()) == 3, "");

template <typename T> constexpr auto probe(T t, int) -> decltype(t.x, 1) { return 1; }
template <typename T> constexpr int probe(T, long) { return 2; }
static_assert(probe(int2(), 0) == 1 && probe(3, 0) == 2, "");

constexpr int sum() { return 0; }
template <typename T, typename... Rest> constexpr int sum(T first, Rest... rest) { return first + sum(rest...); }
template <int... N> constexpr int from_right() { return (N - ...); }
template <int... N> constexpr int from_left() { return (100 - ... - N); }
template <typename... T> constexpr bool all_small() { return ((sizeof(T) < 4) && ...); }
static_assert(sum(1, 2u, short(3)) == 6 && from_right<8, 4, 1>() == 5 && from_left<8, 4>() == 88, "");
static_assert(all_small<>() && all_small<char, half>() && !all_small<char, int>(), "");

template <int... I> struct Indices {};
template <int N, int... I> struct MakeIndices : MakeIndices<N - 1, N - 1, I...> {};
template <int... I> struct MakeIndices<0, I...> { using type = Indices<I...>; };
template <int... I> constexpr int squares(Indices<I...>) { return sum((I * I)...); }
static_assert(squares(MakeIndices<4>::type()) == 14, "");

template <typename... T> struct Tuple {};
template <typename Head, typename... Tail> struct Tuple<Head, Tail...> : Tuple<Tail...> {
    Head head;
    constexpr Tuple(Head head, Tail... tail) : Tuple<Tail...>(tail...), head(head) {}
};
template <int I, typename Head, typename... Tail> constexpr auto get(const thread Tuple<Head, Tail...> &tuple) {
    if constexpr (I == 0) {
        return tuple.head;
    } else {
        return get<I - 1>(static_cast<const thread Tuple<Tail...> &>(tuple));
    }
}
static_assert(get<2>(Tuple<int, float, char>(1, 2.0f, 'c')) == 'c', "");

template <typename T> constexpr constant int width = 1;
template <typename T, int N> constexpr constant int width<vec<T, N>> = N;
template <> constexpr constant int width<void> = 0;
static_assert(width<int> == 1 && width<half3> == 3 && width<void> == 0, "");

template <template <typename, typename> class Pair, typename T> constexpr int twice() { return Pair<T, T>::value; }
template <template <typename...> class Any, typename... T> constexpr int arity(Any<T...>) { return sizeof...(T); }
template <template <typename, typename> class Pair, typename A, typename B> constexpr int second_size(Pair<A, B>) { return sizeof(B); }
static_assert(twice<Kind, int>() == 1 && second_size(Kind<int, half>()) == 2, "");
static_assert(arity(Tuple<int, int>(1, 2)) == 2 && arity(Kind<int, half>()) == 2, "");

constexpr int triple(int x) { return 3 * x; }
constexpr float triple(float x) { return 3 * x; }
template <typename T> constexpr T negate(T x) { return -x; }
template <int (*Function)(int)> constexpr int apply(int x) { return Function(x); }
template <auto Value> constexpr auto same() { return Value; }
static_assert(apply<triple>(2) == 6 && apply<negate>(2) == -2 && apply<&negate<int>>(3) == -3, "");
static_assert(is_same_v<decltype(same<2u>()), uint>, "");

template <typename T> constexpr T declared_after_apply(T x) { return x + 1; }
static_assert(apply<declared_after_apply>(1) == 2, "");

constexpr int add(int a, int b) { return a + b; }
template <typename F> constexpr int combine(F f) { return f(1, 2) * (*f)(3, 4); }
template <typename F> constexpr int pass_on(const thread F &f) { return combine(f); }
static_assert(combine(add) == 21 && pass_on(&add) == 21, "");
static_assert(is_same_v<matrix<half, 3>, half3x3>, "");

template <typename T> constexpr int late(T);
constexpr int calls_late() { return late(1); }
template <typename T> constexpr int late(T) { return 1; }
template <> constexpr int late<float>(float) { return 2; }
template <> constexpr int late(half) { return 3; }
static_assert(calls_late() == 1 && late(1.0) == 2 && late(1.0h) == 3, "");

template <typename T> struct Outside {
    struct Inner { T value; };
    static constant int count;
    constexpr Outside(T value);
    constexpr T get() const;
    template <typename U> constexpr U as() const;
    static constexpr int size();
    void never_called() { T::no_such_member(); }
    Inner inner;
};
template <typename T> constant int Outside<T>::count = sizeof(T);
template <typename T> constexpr Outside<T>::Outside(T value) : inner{value} {}
template <typename U> constexpr U Outside<U>::get() const { return inner.value; }
template <typename T> template <typename U> constexpr U Outside<T>::as() const { return U(get()); }
template <typename T> constexpr int Outside<T>::size() { return sizeof(Inner); }
template <> constexpr char Outside<char>::get() const { return 'x'; }
static_assert(Outside<int>(4).get() == 4 && Outside<float>(2.5).as<int>() == 2, "");
static_assert(Outside<half>::size() == 2 && Outside<long>::count == 8 && Outside<char>(0).get() == 'x', "");

template <typename T> struct Container { struct Iterator; };
template <typename T> struct Container<T>::Iterator { T at[3]; };
static_assert(sizeof(Container<half>::Iterator) == 6, "");

// A name is looked up where the template is written, except through the types of arguments.
constexpr int where() { return 1; }
struct Shadowing { constexpr int where() const { return 2; } };
template <typename Base> struct Mixin : Base {
    constexpr int plain() const { return where(); }
    constexpr int member() const { return this->where(); }
};
static_assert(Mixin<Shadowing>().plain() == 1 && Mixin<Shadowing>().member() == 2, "");
template <typename T> constexpr int describe_later(T value) { return describe(value); }
constexpr int describe(Shadowing) { return 9; }
static_assert(describe_later(Shadowing()) == 9, "");

template <typename Self> struct Counter {
    constexpr int twice() const { return 2 * static_cast<const thread Self *>(this)->count; }
    int padding = 0;
};
struct Ahead { int first = 1; };
struct Counted : Ahead, Counter<Counted> { int count = 21; };
static_assert(Counted().twice() == 42, "");
constexpr bool stays_null(thread Counted *whole) {
    thread Counter<Counted> *part = whole;
    return part == nullptr && static_cast<thread Counted *>(part) == nullptr;
}
static_assert(stays_null(nullptr), "");

template <typename T, int Size>
[[kernel]] void fill(device T *out [[buffer(0)]], uint i [[thread_position_in_grid]]) { out[i] = T(Size); }
template [[host_name("fill_float")]] [[kernel]] void fill<float, 1>(device float *, uint);
template [[host_name("fill_half")]] [[kernel]] decltype(fill<half, 2>) fill<half, 2>;
typedef decltype(fill<int, 0>) fill_type;
template [[host_name("fill_int")]] kernel fill_type fill<int, 3>;
template struct Kind<half, int>;
