// Which of several declarations a use means. Each group writes 1, 2, 3 and so on.
#include <metal_stdlib>
using namespace metal;

template <typename T> struct Wrap {};

template <typename... Values> void write_all(device int *out, Values... values) {
    ((*out++ = values), ...);
}

// ---- Specializations

// Nested<Wrap<Wrap<int>>> matches both, and has the members of only the second.
template <typename T> struct Nested;
template <typename T> struct Nested<Wrap<T>> {
    static constant int value;
    template <typename U> int get(U);
};
template <typename T> struct Nested<Wrap<Wrap<T>>> {
    static constant int value;
    template <typename U> int get(U);
};
template <typename T> constant int Nested<Wrap<Wrap<T>>>::value = 1;
template <typename T> constant int Nested<Wrap<T>>::value = -1;
template <typename T> template <typename U> int Nested<Wrap<T>>::get(U) { return -1; }
template <typename T> template <typename U> int Nested<Wrap<Wrap<T>>>::get(U) { return 2; }

template <typename... T> struct List { int get(); };
template <typename T> struct List<T> { int get(); };
template <typename... T> int List<T...>::get() { return 3; }
template <typename T> int List<T>::get() { return 4; }

template <typename T> struct Both {
    int get(int) { return -1; }
    template <typename U> int get(U) { return 6; }
    int later() { return -1; }
};
template <> int Both<int>::get(int) { return 5; }
template <> int Both<int>::later();
int call_later() { return Both<int>().later(); }
template <> int Both<int>::later() { return 7; }

template <typename T> struct Partly {};
template <> struct Partly<int>;
template <typename T> struct Partly<Wrap<T>>;
template <typename T> struct Partly<Wrap<Wrap<T>>>;
template <typename T> struct Partly<Wrap<Wrap<T>>> {};
template <typename T, typename = size_t> struct Complete { enum { value = 0 }; };
template <typename T> struct Complete<T, decltype(sizeof(T))> { enum { value = 1 }; };

template <auto Length> int size_of_length(const thread int (&)[Length]) { return sizeof(Length); }

kernel void specializations(device int *out) {
    using Twice = Nested<Wrap<Wrap<int>>>;
    int pair[2] = {};
    write_all(out, Twice::value, Twice().get(0), List<int, int>().get(), List<int>().get(),
              Both<int>().get(0), Both<int>().get<int>(0), call_later(), size_of_length(pair),
              9 + Complete<Partly<int>>::value, 10 + Complete<Partly<Wrap<int>>>::value,
              10 + Complete<Partly<Wrap<Wrap<int>>>>::value);
}

// ---- Redeclarations

template <typename T, typename U> int late_default(T);
template <typename V, typename W = V> int late_default(V) { return sizeof(W); }
int late_default(long) { return -1; }

template <typename A, typename B = char> struct Defaults;
template <typename A = char, typename B> struct Defaults { A a; B b; };

template <typename T> int repeated(T);
template <typename T> int repeated(T);
template <typename T> int repeated(T) { return 3; }

template <typename T> typename enable_if<sizeof(T) == 1, uint>::type respelled(T);
template <typename T> typename enable_if<sizeof(T) == 4, uint>::type respelled(T);
template <typename T> enable_if_t<sizeof(T) == 4, unsigned> respelled(T) { return 5; }
template <typename T> enable_if_t<sizeof(T) == 1, unsigned> respelled(T) { return 4; }

template <typename A, typename B> struct Renamed {
    template <typename U> enable_if_t<is_same_v<A, U>, int> get(U);
    template <typename U> enable_if_t<is_same_v<B, U>, int> get(U);
};
template <typename B, typename A> template <typename U>
enable_if_t<is_same_v<B, U>, int> Renamed<B, A>::get(U) { return 6; }
template <typename B, typename A> template <typename U>
enable_if_t<is_same_v<A, U>, int> Renamed<B, A>::get(U) { return 7; }

int gains_default(int, int);
int gains_default(long) { return 8; }
int call_before_default() { return gains_default(0); }
int gains_default(int, int = 0) { return 9; }

int in_block(int) { return -1; }
int in_block(long) { return 10; }

kernel void redeclarations(device int *out) {
    int in_block(long);
    Renamed<int, char> renamed;
    write_all(out, late_default('a'), sizeof(Defaults<>), repeated(0), respelled('a'), respelled(0),
              renamed.get(0), renamed.get('a'), call_before_default(), gains_default(0), in_block(0));
}

// ---- Friends and argument-dependent lookup

int measure(long) { return 1; }
namespace shapes {
struct Side {
    Side(int) {}
    friend int measure(Side) { return 2; }
    friend int revealed(int) { return 4; }
};
int revealed(long) { return 3; }
int call_hidden() { return revealed(0); }
int revealed(int);
int measure_number() { return measure(0); }

inline namespace current { struct Corner {}; }
int place(Corner, int) { return 5; }

template <typename T> struct Pattern {};
template <typename T> int style(T, int) { return 6; }

int shadow(Side, int) { return 7; }
struct shadow {};
}
template <typename T> int place(T, long) { return -1; }
template <typename T> int style(T, long) { return -1; }
template <typename T> int shadow(T, long) { return -1; }
template <template <typename> class Template> struct Holder {};

template <typename T> class Secret;
template <typename T> int open(Secret<T>);
template <typename T> class Secret {
    int value = 8;
    friend int open<>(Secret);
};
template <typename T> int open(Secret<T> secret) { return secret.value; }

kernel void lookups(device int *out) {
    write_all(out, shapes::measure_number(), measure(shapes::Side(0)), shapes::call_hidden(),
              shapes::revealed(0), place(shapes::Corner(), 0), style(Holder<shapes::Pattern>(), 0),
              shadow(shapes::Side(0), 0), open(Secret<int>()));
}

// ---- Copies and conversions

// The templates take an object that is not const better than the implicit functions do.
struct Greedy {
    int value;
    Greedy(int value, int) : value(value) {}
    template <typename T> Greedy(thread T &&other) : value(other.value + 1) {}
    template <typename T> void operator=(thread T &&other) { value = other.value + 3; }
};
struct Outer { Greedy inner; };
Greedy returned() {
    Greedy local(5, 0);
    return local;
}

struct Source;
struct Target {
    int value;
    Target(int value) : value(value) {}
    Target(const thread Source &) : value(8) {}
};
struct Source { operator Target() { return Target(7); } };

kernel void copies(device int *out) {
    Greedy one(1, 0);
    const Greedy fixed(1, 0);
    Greedy from_fixed = fixed;
    Greedy two = one;
    Greedy three(two);
    Greedy four(0, 0);
    four = one;
    Outer outer = {Greedy(6, 0)};
    Outer by_members = outer;
    Source source;
    const Source fixed_source = {};
    Target converted = source;
    Target constructed = fixed_source;
    write_all(out, from_fixed.value, two.value, three.value, four.value, returned().value,
              by_members.inner.value, converted.value, constructed.value);
}

// ---- Deduced values

#pragma METAL internals : enable // For base classes.

template <uint N> struct Count {};
template <uint... N> struct Counts {};
struct Three : Count<3> {};
template <int N> int count(Count<N>, int) { return -1; }
template <uint N> int count(Count<N>, long) { return N; }
template <int... N> int counts(Counts<N...>, int) { return -1; }
template <uint... N> int counts(Counts<N...>, long) { return sizeof...(N); }

// For a partial specialization, Clang converts the value.
template <typename T> struct Counted { enum { value = -1 }; };
template <int N> struct Counted<Count<N>> { enum { value = 4 }; };

template <auto V> struct Any { enum { value = 5 }; };
template <int V> struct Any<V> { enum { value = 6 }; };
template <int V> int which(Any<V>, int) { return 8; }
template <typename T> int which(T, long) { return 7; }

template <short N> int length_of(Wrap<int[N]>) { return N; }

kernel void values(device int *out) {
    write_all(out, count(Count<1>(), 0), counts(Counts<0, 0>(), 0), count(Three(), 0),
              Counted<Count<0>>::value, Any<1L << 40>::value, Any<1u>::value, which(Any<1u>(), 0),
              which(Any<1>(), 0), length_of(Wrap<int[9]>()), count<10>(Count<10>(), 0) + 11);
}

// ---- Later declarations

struct Tag {};
int later(Tag, long) { return 1; }
template <typename T> int with_temporary() { return later(Tag(), 0); }
template <typename T> int with_variables(Tag tag) {
    int zero = 0;
    return later(tag, zero) + 1;
}
template <typename T> int with_dependent(T given) {
    decltype(given) tag;
    return later(tag, 0);
}
template <typename T> struct Tagged : Tag {
    int get() { return later(*this, 0) + 1; }
};
int later(Tag, int) { return 3; }

struct Unfinished;
template <typename T, int = sizeof(T)> constexpr int finished(int) { return 6; }
template <typename T> constexpr int finished(long) { return 5; }
constant constexpr int before_definition = finished<Unfinished>(0);
struct Unfinished {};

template <typename T> struct Host {
    template <typename U> struct Guest { enum { value = -1 }; };
    template <typename U> static constant constexpr int number = -1;
};
template <typename T> template <typename U> struct Host<T>::Guest<Wrap<U>> { enum { value = 7 }; };
template <typename T> template <typename U> constant constexpr int Host<T>::number<Wrap<U>> = 8;

template <typename T> struct Static { static constant int value; };
template <typename T> constant int Static<T>::value = 10;
template <> constant int Static<int>::value;
template <> constant int Static<int>::value = 9;

kernel void later_declarations(device int *out) {
    write_all(out, with_temporary<int>(), with_variables<int>(Tag()), with_dependent(Tag()),
              Tagged<int>().get(), before_definition, finished<Unfinished>(0),
              Host<int>::Guest<Wrap<int>>::value, Host<char>::number<Wrap<int>>, Static<int>::value,
              Static<char>::value);
}

// ---- Associated classes and namespaces

namespace club {
struct Visitor {};
struct Member {
    struct Card {};
    enum Rank { first };
    friend int admit(Visitor, int) { return -1; }
    friend int admit(Card, int) { return 2; }
    friend int admit(Rank, int) { return 3; }
    template <typename T> friend int enrol(T, int) { return 4; }
    template <typename T> friend int shared(T, int);
};
struct Partner {
    template <typename T> friend int shared(T, int) { return 6; }
};
template <typename T> int greet(T, int) { return 8; }
}
template <typename T> int admit(T, long) { return 1; }
template <typename T> int greet(T, long) { return 7; }
struct Heir : club::Member {};
struct Wrapped : Wrap<club::Visitor> {};

kernel void associations(device int *out) {
    write_all(out, admit(club::Visitor(), 0), admit(club::Member::Card(), 0),
              admit(club::Member::first, 0), enrol(Heir(), 0), enrol(Wrap<club::Member>(), 0) + 1,
              shared(club::Partner(), 0), greet(Wrapped(), 0), greet(Wrap<club::Visitor>(), 0));
}
