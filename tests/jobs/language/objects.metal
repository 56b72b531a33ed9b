#include <metal_stdlib>
using namespace metal;
#pragma METAL internals : enable // For base classes.

#define TEST(name) \
    kernel void name(const device int *in, device int *out, uint i [[thread_position_in_grid]])

class Fraction {
public:
    Fraction(int top, int bottom = 1) : top(top), bottom(bottom) {}
    Fraction operator+(Fraction other) const {
        return {top * other.bottom + other.top * bottom, bottom * other.bottom};
    }
    thread Fraction &operator*=(int factor) {
        top *= factor;
        return *this;
    }
    explicit operator int() const { return top * 100 + bottom; }

private:
    int top;
    int bottom;
};

TEST(operators) {
    Fraction sum = Fraction(in[i], 2) + 1;
    (sum *= 2) *= 3;
    out[i] = int(sum);
}

template <typename Derived> struct Doubler {
    int padding = 5;
    int twice() const { return 2 * static_cast<thread const Derived *>(this)->value + padding; }
};
struct First {
    int first = 1000;
};
struct Number : First, Doubler<Number> {
    int value;
    explicit Number(int value) : value(value) {}
};

TEST(base_classes) {
    Number number(in[i]);
    out[i] = number.twice() + number.first;
}

struct Where {
    int value;
    int space() const thread { return 1; }
    int space() const device { return 2; }
    int space() const constant { return 3; }
    int space() const threadgroup { return 4; }
};
constant Where fixed = {0};

TEST(address_space_overloads) {
    threadgroup Where shared;
    Where own = {in[i]};
    out[i] = own.space() * 1000 + ((const device Where *)in)->space() * 100 + fixed.space() * 10 +
             shared.space();
}

TEST(unions) {
    union {
        float real;
        uint bits;
        uchar bytes[4];
    } value;
    value.real = float(in[i]);
    out[i] = (value.bits >> 23) * 1000 + value.bytes[3];
}

struct Packed {
    uint low : 3;
    int middle : 4;
    bool flag : 1;
};

TEST(bit_fields) {
    Packed packed = {uint(in[i]), in[i], in[i] > 5};
    packed.low += 1;
    out[i] = packed.low * 1000 + (packed.middle + 8) * 10 + packed.flag;
}

TEST(lambdas) {
    int total = 0;
    int step = in[i];
    auto add = [&total, step](auto times) { total += step * int(times); };
    step = 1000;
    add(2);
    add(3.5f);
    out[i] = total;
}

template <typename... Values> int digits(Values... values) {
    int result = 0;
    int unused[] = {(result = result * 10 + values, 0)...};
    (void)unused;
    return result * 10 + int(sizeof...(values));
}
template <typename T> enable_if_t<is_floating_point<T>::value, int> kind(T) { return 1; }
template <typename T> enable_if_t<!is_floating_point<T>::value, int> kind(T) { return 2; }
template <int N> int power(int base) {
    if constexpr (N == 0) {
        return 1;
    } else {
        return base * power<N - 1>(base);
    }
}

TEST(templates) {
    out[i] = power<2>(in[i]) * 1000 + digits(kind(0.5h), kind(in[i]));
}

struct Table {
    int values[600];
};

static int scribble(Table copy, int at) {
    copy.values[at] += 7;
    return copy.values[at] + copy.values[599];
}

TEST(large_copies) {
    Table first = {};
    first.values[in[i]] = in[i];
    first.values[599] = 100;
    Table second;
    second = first;
    first.values[in[i]] = -1;
    out[i] = scribble(second, in[i]) * 100 + second.values[in[i]] + second.values[0];
}

TEST(pointers) {
    int odd = 0;
    int even = 0;
    thread int &chosen = in[i] % 2 ? odd : even;
    chosen = in[i];
    const device int *end = in + 8;
    const device int *own = end - (8 - i);
    out[i] = odd * 1000 + even * 10 + int(end - own) * (own < end && own != nullptr);
}

struct Cell {
    int value;
    thread int *own;
    Cell(int value) : value(value), own(&this->value) {}
    Cell(thread const Cell &other) : Cell(other.value + 100) {}
};
struct Holder {
    Cell cell;
    Holder(int value) : cell(value) {}
};

static Holder make_holder(int value) {
    if (value % 2) {
        return Holder(-value);
    }
    return Holder(value);
}

// No copy is made, so the pointer still leads into the variable.
TEST(built_in_place) {
    Holder holder = make_holder(in[i]);
    *holder.cell.own *= 3;
    out[i] = holder.cell.value;
}

struct Counted {
    int copies = 0;
    Counted() = default;
    Counted(const thread Counted &other) : copies(other.copies + 1) {}
};
struct Carrier { Counted counted; int value; };
struct Front { int a; };
struct Back { int b; };
struct Joined : Front, Back {};

// Each `next++` must happen once, though the compiler needs its result several times.
TEST(evaluated_once) {
    int next = 0;
    Carrier holders[] = {{{}, in[i]}, {{}, 0}};
    Carrier copy = holders[next++];
    Joined both[2] = {};
    both[1].b = 7;
    thread Back *second = &both[0] + next++;
    int fallback = (in[i] + next++ - 2) ?: 5;
    out[i] = next * 10000 + copy.counted.copies * 1000 + copy.value * 100 + second->b * 10 + fallback;
}

struct Span { int start; int end = start + 2; int middle = (start + end) / 2; };

TEST(defaults_from_members) {
    constexpr Span fixed = {10};
    Span span = {in[i]};
    out[i] = fixed.middle * 100 + span.end + span.middle;
}

struct alignas(8) Bytes { uchar bytes[8]; };

TEST(copies_of_bytes) {
    if (i < 4) {
        ((device Bytes *)out)[i] = ((const device Bytes *)in)[3 - i];
    }
}

TEST(lists_that_read_themselves) {
    const int fixed[] = {1, fixed[0] + 1};
    int powers[3] = {in[i], powers[0] * 2, powers[1] * 2};
    Span span = {in[i], span.start + fixed[1]};
    out[i] = powers[2] * 100 + span.end;
}

template <typename... Values> int captured(Values... values) {
    auto copied = [values...] { return [=] { return (values + ...); }(); };
    auto doubled = [&] { ((values *= 2), ...); };
    doubled();
    return copied() * 100 + (values + ...);
}

TEST(captured_packs) { out[i] = captured(in[i], 1, 2); }
