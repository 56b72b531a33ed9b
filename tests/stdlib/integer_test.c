// Compares the integer functions of every width with the same arithmetic in 128 bits.
#include "base/memory.h"
#include "random.h"
#include "stdlib/evaluate.h"

#include <string.h>

typedef __int128 wide;

enum {
    CASE_COUNT = 4096
};

struct integer_type {
    const char *name;
    int bits;
    bool is_signed;
};

// The offset and the length of a bit field come from z, and stay within the type.
#define FIELD "uint(z & 7) % 5, (uint(z >> 3) & 15) * (sizeof(T) * 8 - 4) / 15"

// X(expression in the shader, the same here)
#define FUNCTIONS(X)                                                                         \
    X("abs(x)", x < 0 ? -x : x)                                                              \
    X("absdiff(x, y)", x < y ? y - x : x - y)                                                \
    X("addsat(x, y)", CLAMP(x + y, lowest, highest))                                         \
    X("subsat(x, y)", CLAMP(x - y, lowest, highest))                                         \
    X("hadd(x, y)", (x + y) >> 1)                                                            \
    X("rhadd(x, y)", (x + y + 1) >> 1)                                                       \
    X("mulhi(x, y)", product_high)                                                           \
    X("madhi(x, y, z)", product_high + z)                                                    \
    X("madsat(x, y, z)", overflows ? highest : CLAMP(product + z, lowest, highest))          \
    X("min3(x, y, z)", MINIMUM(MINIMUM(x, y), z))                                            \
    X("max3(x, y, z)", MAXIMUM(MAXIMUM(x, y), z))                                            \
    X("median3(x, y, z)", x + y + z - MINIMUM(MINIMUM(x, y), z) - MAXIMUM(MAXIMUM(x, y), z)) \
    X("clamp(x, min(y, z), max(y, z))", CLAMP(x, MINIMUM(y, z), MAXIMUM(y, z)))              \
    X("popcount(x)", __builtin_popcountll(pattern))                                          \
    X("clz(x)", pattern ? __builtin_clzll(pattern) - (64 - bits) : bits)                     \
    X("ctz(x)", pattern ? __builtin_ctzll(pattern) : bits)                                   \
    X("reverse_bits(x)", reverse(pattern, bits))                                             \
    X("rotate(x, y)", pattern << turn | (wide)pattern >> (bits - turn))                      \
    X("extract_bits(x, " FIELD ")", length ? wrap(x >> offset, length, type->is_signed) : 0) \
    X("insert_bits(x, y, " FIELD ")", (x & ~mask) | (y * (1 << offset) & mask))

#define EXPRESSION(expression, reference) (expression),
#define REFERENCE(expression, reference) reference,
static const char *const expressions[] = {FUNCTIONS(EXPRESSION)};

static wide wrap(wide value, int bits, bool is_signed) {
    wide range = (wide)1 << bits;
    wide low = value & (range - 1);
    return is_signed && low >= range / 2 ? low - range : low;
}

static uint64_t reverse(uint64_t pattern, int bits) {
    uint64_t result = 0;
    for (int bit = 0; bit < bits; bit++) {
        result = result << 1 | (pattern >> bit & 1);
    }
    return result;
}

static wide expect(size_t function, const struct integer_type *type, wide x, wide y, wide z) {
    int bits = type->bits;
    wide highest = ((wide)1 << (bits - type->is_signed)) - 1;
    wide lowest = type->is_signed ? -highest - 1 : 0;
    wide product = (wide)((unsigned __int128)x * (unsigned __int128)y);
    wide product_high = product >> bits;
    bool overflows = !type->is_signed && product_high != 0;
    uint64_t pattern = wrap(x, bits, false);
    int turn = y & (bits - 1);
    int offset = (z & 7) % 5;
    int length = (z >> 3 & 15) * (bits - 4) / 15;
    wide mask = (((wide)1 << length) - 1) << offset;
    const wide results[] = {FUNCTIONS(REFERENCE)};
    return wrap(results[function], bits, type->is_signed);
}

static wide element(const void *array, size_t index, const struct integer_type *type) {
    uint64_t value = 0;
    memcpy(&value, (const char *)array + index * type->bits / 8, type->bits / 8);
    return wrap(value, type->bits, type->is_signed);
}

// Most of the faults are beside zero and the ends of the range.
static uint64_t random_operand(uint64_t *seed, int bits) {
    uint64_t nudge = random_below(seed, 5) - UINT64_C(2);
    const uint64_t choices[] = {nudge, (UINT64_C(1) << (bits - 1)) + nudge, random_next(seed),
                                random_next(seed) >> (64 - bits / 2)};
    return choices[random_below(seed, COUNT_OF(choices))];
}

static void check_type(const struct integer_type *type) {
    uint64_t seed = 1;
    size_t size = type->bits / 8;
    size_t total = COUNT_OF(expressions) * 3 * CASE_COUNT;
    char *arguments = memory_allocate(total, size);
    for (size_t index = 0; index < total; index++) {
        memcpy(arguments + index * size, (uint64_t[]){random_operand(&seed, type->bits)}, size);
    }
    pw_buffer *results = evaluate(&(struct evaluation){
        type->name, size, expressions, COUNT_OF(expressions), arguments, CASE_COUNT});
    for (size_t index = 0; index < COUNT_OF(expressions) * CASE_COUNT; index++) {
        size_t function = index / CASE_COUNT;
        size_t first = index + 2 * function * CASE_COUNT;
        wide x = element(arguments, first, type);
        wide y = element(arguments, first + CASE_COUNT, type);
        wide z = element(arguments, first + (size_t)2 * CASE_COUNT, type);
        wide result = element(pw_buffer_contents(results), index, type);
        if (result != expect(function, type, x, y, z)) {
            fail_msg("%s of %s at %lld, %lld, %lld is %lld", expressions[function], type->name,
                     (long long)x, (long long)y, (long long)z, (long long)result);
        }
    }
    pw_release(results);
    memory_free(arguments);
}

TEST(every_width_and_sign) {
    static const struct integer_type types[] = {
        {"char", 8, true}, {"uchar", 8}, {"short", 16, true}, {"ushort", 16},
        {"int", 32, true}, {"uint", 32}, {"long", 64, true},  {"ulong", 64},
    };
    for (size_t index = 0; index < COUNT_OF(types); index++) {
        check_type(&types[index]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_width_and_sign)};
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
