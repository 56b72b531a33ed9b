#include <metal_stdlib>
using namespace metal;

#define KERNEL(name) \
    kernel void name(const device int *in, device int *out, uint i [[thread_position_in_grid]])

// Appends its digit to a number when it is destroyed.
struct Mark {
    thread int *log;
    int digit;
    ~Mark() { *log = *log * 10 + digit; }
};
struct Two {
    Mark first, second;
    ~Two() { *first.log = *first.log * 10 + 9; }
};

int leave(int way, thread int &log) {
    Mark outer{&log, 1};
    for (int turn = 0; turn < 2; turn++) {
        Mark inner{&log, 2 + turn};
        if (way == 0) return log + 5;
        if (way == 1) break;
        if (way == 2) continue;
        Mark last{&log, 7};
    }
    return 0;
}

KERNEL(destructors_at_jumps) {
    int log = 0;
    int result = leave(in[i], log);
    out[i] = log * 10 + result;
}

KERNEL(destructors_of_parts) {
    int log = 0;
    {
        Mark row[2] = {{&log, in[i]}, {&log, 4}};
        Two two{{&log, 5}, {&log, 6}};
    }
    out[i] = log;
}

KERNEL(labels_in_a_loop) {
    int turns = 2, digits = 0;
    switch (in[i]) {
    case 0:
        do {
            digits = digits * 10 + 1;
        case 1:
            digits = digits * 10 + 2;
            if (turns == 1) {
            case 2:
                digits = digits * 10 + 3;
            }
        } while (--turns > 0);
    }
    out[i] = digits;
}

KERNEL(case_ranges) {
    int sum = 0;
    switch (in[i] * 3 - 4) {
    case -9 ... -1: sum += 1;
    case 2: sum += 10; break;
    case 3 ... 4: sum += 100; break;
    default: sum += 1000;
    }
    out[i] = sum;
}

struct Point { char tag; int x, y; };

KERNEL(member_pointers) {
    Point point{0, 10, 20};
    int Point::*chosen = in[i] & 1 ? &Point::y : &Point::x;
    int Point::*none = nullptr;
    (&point)->*chosen += in[i];
    out[i] = point.*chosen + (none ? 1000 : 0) + (chosen == &Point::x ? 100 : 0);
}

KERNEL(statement_expressions) {
    int doubled = 0;
    int square = ({ int own = in[i] + 1; doubled = 2 * own; own * own; });
    out[i] = 100 * square + doubled;
}

template <int N> int times(int x) { return N * x; }
typedef int unary(int);
unary negated;
int negated(int x) asm("negated.int");
int negated(int x) { return -x; }

constexpr constant auto thrice = times<3>;

KERNEL(functions_as_constants) {
    auto other = negated;
    out[i] = other(thrice(in[i]));
}

constexpr int operator""_length(const constant char *, size_t length) { return int(length); }
template <char... Digits> constexpr int operator""_digits() { return sizeof...(Digits); }

KERNEL(literals) {
    const int values[] = {R"x(a\n)")x"[in[i] + 1], u"é€"[1], U"😀"[0], "ab" "c"_length + 12345_digits};
    out[i] = values[i];
}

struct Inner { int a, b; };
struct Outer { Inner inner; int c; };

KERNEL(elision_after_a_designator) {
    Outer outer{.inner = in[i], 7, .c = 3};
    out[i] = 100 * outer.inner.a + 10 * outer.inner.b + outer.c;
}

template <typename T> struct Box { struct Lid { T weight(T x); }; };
template <typename T> T Box<T>::Lid::weight(T x) { return x + T(sizeof(T)); }
template <typename T> void put(thread T &place, int value) { place = value; }

KERNEL(templates) { put(out[i], Box<short>::Lid().weight(in[i])); }

#pragma clang diagnostic ignored "-Wshort-constructor"
KERNEL(short_constructors) {
    int next = in[i];
    int4 after = int4(int2(7, 8), next++), before = int4(1, int2(2, 3));
    out[i] = 100 * (next - in[i]) + 10 * after[i] + before[i];
}

KERNEL(builtins) {
    const uint values[] = {__builtin_bswap32(0x04030201 + in[i]), __builtin_rotateright32(in[i], 28),
                           __builtin_bitreverse32(in[i] << 24), uint(__builtin_parity(in[i] + 4))};
    out[i] = values[i];
}
