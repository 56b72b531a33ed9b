// The steps that work lane by lane. Most are made from the tables of ir/arithmetic.h.
#include "cpu/interpreter/steps/chunks.h"

#include "ir/arithmetic.h"

STEP_INLINE uint64_t bits_of_integer(uint64_t value) {
    return value;
}

#define BITS_OF(value) _Generic((value), float : float_to_bits, default : bits_of_integer)(value)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and declarations.

// One lane of an operation on `count` operands: `a` of type `first`, and `b` and `c` of `other`.
#define READ_OPERANDS(count, first, other, chunk, lane)                   \
    const first a = ((const first *)chunk_of(frame, x, chunk))[lane];     \
    __attribute__((unused)) const other b =                               \
        count > 1 ? ((const other *)chunk_of(frame, y, chunk))[lane] : 0; \
    __attribute__((unused)) const other c =                               \
        count > 2 ? ((const other *)chunk_of(frame, z, chunk))[lane] : 0

#define READ_REGISTERS(count, type)                                                          \
    type *results =                                                                          \
        __builtin_assume_aligned(cpu_contents(frame, step->registers[0]), sizeof(simd_int)); \
    const struct cpu_register x = step->registers[1];                                        \
    const struct cpu_register y = step->registers[1 + (count > 1)];                          \
    const struct cpu_register z = step->registers[count]

// Defines both forms of a step. `setup` declares what `result` needs besides the operands.
#define LANEWISE(name, count, type, first, other, setup, result)         \
    STEP(name##_varying) {                                               \
        READ_REGISTERS(count, type);                                     \
        setup;                                                           \
        FOR_EACH_CHUNK(chunk) {                                          \
            VECTORIZE for (size_t lane = 0; lane < SIMD_WIDTH; lane++) { \
                READ_OPERANDS(count, first, other, chunk, lane);         \
                results[chunk * SIMD_WIDTH + lane] = (type)(result);     \
            }                                                            \
        }                                                                \
        return cpu_step_after(step, 1 + count);                          \
    }                                                                    \
    STEP(name##_uniform) {                                               \
        READ_REGISTERS(count, type);                                     \
        setup;                                                           \
        READ_OPERANDS(count, first, other, 0, 0);                        \
        fill_uniform(results, sizeof(type), BITS_OF((type)(result)));    \
        return cpu_step_after(step, 1 + count);                          \
    }

#define FORMS(name) \
    { name##_varying, name##_uniform }

// ---- Integers and floats

#define WIDTH(bits) __attribute__((unused)) const uint32_t width = bits
#define OWN_WIDTH WIDTH(step->immediate.widths.operand)
#define CUT_TO(bits, value) ((value) & (UINT32_MAX >> (32 - (bits))))

#define INTEGER_STEPS(opcode, count, result)                                      \
    LANEWISE(opcode##_narrow, count, uint32_t, uint32_t, uint32_t, OWN_WIDTH,     \
             CUT_TO(width, result))                                               \
    LANEWISE(opcode##_32, count, uint32_t, uint32_t, uint32_t, WIDTH(32), result) \
    LANEWISE(opcode##_64, count, uint64_t, uint64_t, uint64_t, WIDTH(64), result)
IR_INTEGER_ARITHMETIC(INTEGER_STEPS)

#define COMPARISON_STEPS(opcode, count, result)                                       \
    LANEWISE(opcode##_narrow, count, uint32_t, uint32_t, uint32_t, OWN_WIDTH, result) \
    LANEWISE(opcode##_32, count, uint32_t, uint32_t, uint32_t, WIDTH(32), result)     \
    LANEWISE(opcode##_64, count, uint32_t, uint64_t, uint64_t, WIDTH(64), result)
IR_INTEGER_COMPARISONS(COMPARISON_STEPS)

#define FLOAT_STEPS(opcode, count, result) \
    LANEWISE(opcode##_32, count, float, float, float, , result)
IR_FLOAT_ARITHMETIC(FLOAT_STEPS)

#define FLOAT_COMPARISON_STEPS(opcode, count, result) \
    LANEWISE(opcode##_32, count, uint32_t, float, float, , result)
IR_FLOAT_COMPARISONS(FLOAT_COMPARISON_STEPS)

// ---- Conversions

#define CONVERSION(name, to, from, setup, result) LANEWISE(name, 1, to, from, from, setup, result)
#define RESULT_WIDTH const uint32_t result_width = step->immediate.widths.result

CONVERSION(cut_32, uint32_t, uint32_t, RESULT_WIDTH, CUT_TO(result_width, a))
CONVERSION(cut_64, uint32_t, uint64_t, RESULT_WIDTH, CUT_TO(result_width, (uint32_t)a))
CONVERSION(extend_to_64, uint64_t, uint32_t, , a)
CONVERSION(extend_sign, uint32_t, uint32_t, OWN_WIDTH;
           RESULT_WIDTH, CUT_TO(result_width, IR_SIGNED(a)))
CONVERSION(extend_sign_to_64, uint64_t, uint32_t, OWN_WIDTH, (int64_t)IR_SIGNED(a))
CONVERSION(signed_32_to_float, float, uint32_t, OWN_WIDTH, IR_SIGNED(a))
CONVERSION(signed_64_to_float, float, int64_t, , a)
CONVERSION(unsigned_32_to_float, float, uint32_t, , a)
CONVERSION(unsigned_64_to_float, float, uint64_t, , a)

#define LIMITS(is_signed)                                                   \
    RESULT_WIDTH;                                                           \
    const uint32_t highest = CUT_TO(result_width, UINT32_MAX) >> is_signed; \
    const float limit = (float)(highest + INT64_C(1))
CONVERSION(float_to_signed_32, uint32_t, float, LIMITS(true),
           CUT_TO(result_width, IR_FLOAT_TO_SIGNED_RESULT(int32_t, highest, limit)))
CONVERSION(float_to_unsigned_32, uint32_t, float, LIMITS(false),
           IR_FLOAT_TO_UNSIGNED_RESULT(uint32_t, highest, limit))
CONVERSION(float_to_signed_64, uint64_t, float, ,
           IR_FLOAT_TO_SIGNED_RESULT(int64_t, INT64_MAX, 0x1p63F))
CONVERSION(float_to_unsigned_64, uint64_t, float, ,
           IR_FLOAT_TO_UNSIGNED_RESULT(uint64_t, UINT64_MAX, 0x1p64F))
CONVERSION(from_bfloat, float, uint32_t, , bfloat_to_float((uint16_t)a))
CONVERSION(to_bfloat, uint32_t, float, , bfloat_from_float(a))

// Conversions of halves work on whole chunks, since no compiler vectorises a loop with those
// instructions.
#define CHUNKWISE(name, result)                                                                   \
    STEP_INLINE const struct cpu_step *name(const struct cpu_step *step, struct cpu_frame *frame, \
                                            size_t count) {                                       \
        const struct cpu_register to = step->registers[0];                                        \
        const struct cpu_register from = step->registers[1];                                      \
        SIMD_UNROLL for (size_t chunk = 0; chunk < count; chunk++) {                              \
            const simd_int a = load_chunk(frame, from, chunk);                                    \
            store_chunk(frame, to, chunk, (simd_int)(result));                                    \
        }                                                                                         \
        return cpu_step_after(step, 2);                                                           \
    }                                                                                             \
    STEP(name##_varying) {                                                                        \
        return name(step, frame, CHUNK_COUNT);                                                    \
    }                                                                                             \
    STEP(name##_uniform) {                                                                        \
        return name(step, frame, 1);                                                              \
    }
CHUNKWISE(from_half, simd_from_half(a, false))
CHUNKWISE(to_half, simd_to_half((simd_float)a))

// NOLINTEND(bugprone-macro-parentheses)

// ---- Moves and pointers

LANEWISE(select_32, 3, uint32_t, uint32_t, uint32_t, , a ? b : c)
LANEWISE(select_64, 3, uint64_t, uint32_t, uint64_t, , a ? b : c)
CONVERSION(move_32, uint32_t, uint32_t, , a)
CONVERSION(move_64, uint64_t, uint64_t, , a)

#define STRIDE const uint32_t stride = (uint32_t)step->immediate.bits
// Processors are best at multiplying unsigned 32-bit numbers to 64 bits, so a signed index is
// biased to be unsigned.
LANEWISE(index_signed, 2, uint64_t, uint64_t, uint32_t, STRIDE,
         a + (uint64_t)(b ^ 0x80000000) * stride - ((uint64_t)stride << 31))
LANEWISE(index_unsigned, 2, uint64_t, uint64_t, uint32_t, STRIDE, a + (uint64_t)b * stride)
LANEWISE(index_wide, 2, uint64_t, uint64_t, uint64_t, STRIDE, a + b * stride)

STEP(move_masked_32) {
    const struct cpu_register to = step->registers[0];
    const struct cpu_register from = step->registers[1];
    const uint32_t mask = frame->mask;
    FOR_EACH_CHUNK(chunk) {
        store_chunk(frame, to, chunk,
                    simd_select(chunk_of_mask(mask, chunk), load_chunk(frame, from, chunk),
                                load_chunk(frame, to, chunk)));
    }
    return cpu_step_after(step, 2);
}

STEP(move_masked_64) {
    uint64_t *results = cpu_contents(frame, step->registers[0]);
    const struct cpu_register from = step->registers[1];
    CPU_FOR_EACH_LANE(lane, frame->mask) {
        results[lane] = ((const uint64_t *)cpu_contents(frame, from))[from.stride ? lane : 0];
    }
    return cpu_step_after(step, 2);
}

STEP(constant_32) {
    fill_uniform(cpu_contents(frame, step->registers[0]), sizeof(uint32_t), step->immediate.bits);
    return cpu_step_after(step, 1);
}

STEP(constant_64) {
    fill_uniform(cpu_contents(frame, step->registers[0]), sizeof(uint64_t), step->immediate.bits);
    return cpu_step_after(step, 1);
}

// ---- The table

#define INTEGER_ENTRY(opcode, ...) \
    [IR_##opcode] = {FORMS(opcode##_narrow), FORMS(opcode##_32), FORMS(opcode##_64)},
#define FLOAT_ENTRY(opcode, ...) [IR_##opcode][CPU_32_BITS] = FORMS(opcode##_32),

const struct cpu_arithmetic_steps *CPU_SIMD_NAME(cpu_arithmetic_steps)(void) {
    // clang-format off
    static const struct cpu_arithmetic_steps steps = {
        .chunk_lanes = SIMD_WIDTH,
        .by_opcode = {
            IR_INTEGER_ARITHMETIC(INTEGER_ENTRY)
            IR_INTEGER_COMPARISONS(INTEGER_ENTRY)
            IR_FLOAT_ARITHMETIC(FLOAT_ENTRY)
            IR_FLOAT_COMPARISONS(FLOAT_ENTRY)
        },
        .conversions = {
            [CPU_RESIZE_UNSIGNED]   = {{FORMS(cut_32), FORMS(extend_to_64)}, {FORMS(cut_64)}},
            [CPU_RESIZE_SIGNED]     = {{FORMS(extend_sign), FORMS(extend_sign_to_64)}},
            [CPU_SIGNED_TO_FLOAT]   = {{FORMS(signed_32_to_float)}, {FORMS(signed_64_to_float)}},
            [CPU_UNSIGNED_TO_FLOAT] = {{FORMS(unsigned_32_to_float)}, {FORMS(unsigned_64_to_float)}},
            [CPU_FLOAT_TO_SIGNED]   = {{FORMS(float_to_signed_32), FORMS(float_to_signed_64)}},
            [CPU_FLOAT_TO_UNSIGNED] = {{FORMS(float_to_unsigned_32), FORMS(float_to_unsigned_64)}},
        },
        .from_half = FORMS(from_half),
        .to_half = FORMS(to_half),
        .from_bfloat = FORMS(from_bfloat),
        .to_bfloat = FORMS(to_bfloat),
        .select = {FORMS(select_32), FORMS(select_64)},
        .move = {FORMS(move_32), FORMS(move_64)},
        .index = {FORMS(index_signed), FORMS(index_unsigned), FORMS(index_wide)},
        .move_masked = {move_masked_32, move_masked_64},
        .constant = {constant_32, constant_64},
    };
    // clang-format on
    return &steps;
}
