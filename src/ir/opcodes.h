// The one table of the IR's opcodes, and the meaning of each.
//
// Every operation is total: none traps, and none has an undefined result. Integers have no sign of
// their own. Floating-point operations round to nearest even. A denormal IR_F32 or IR_BF16
// acts as the zero of its sign in arithmetic and comparisons, and a denormal result becomes that
// zero. What only moves or chooses a value, or changes its sign, keeps its bits: that includes
// FLOAT_MINIMUM and FLOAT_MAXIMUM. A denormal IR_F16 is an ordinary number.
#pragma once

#include "base/common.h"

// What the operands and results of an opcode look like. T is any one type of the stated class.
enum ir_signature {
    IR_SIGNATURE_INTEGER,         // T... -> T
    IR_SIGNATURE_BITS,            // T... -> T, an integer or bool
    IR_SIGNATURE_FLOAT,           // T... -> T
    IR_SIGNATURE_COMPARE_INTEGER, // T, T -> bool; T is an integer or bool
    IR_SIGNATURE_COMPARE_FLOAT,   // T, T -> bool
    IR_SIGNATURE_CONVERT,         // one operand, and a result of another type
    IR_SIGNATURE_SPECIAL,         // as its comment says
};

enum ir_opcode_flags {
    IR_PURE = 1 << 0, // The results depend on the operands and the immediate alone.
    IR_COMMUTATIVE = 1 << 1,
    IR_HAS_EFFECT = 1 << 2, // Stays even if nothing uses its results.
    IR_CROSS_LANE = 1 << 3, // Depends on which other threads run it, so it must not be moved.
    IR_CONSTRUCT = 1 << 4,  // Holds regions.
    IR_TERMINATOR = 1 << 5, // The last instruction of a region.
    IR_SYMMETRIC = IR_PURE | IR_COMMUTATIVE,
};

enum {
    IR_ANY_COUNT = -1
};

// X(identifier, name, operand count, signature, flags)
// clang-format off
#define IR_OPCODES(X) \
    /* These wrap. With `immediate.arithmetic.is_signed`, validation warns when they do. */ \
    X(ADD,      "add",      2, INTEGER, IR_SYMMETRIC) \
    X(SUBTRACT, "subtract", 2, INTEGER, IR_PURE) \
    X(MULTIPLY, "multiply", 2, INTEGER, IR_SYMMETRIC) \
    X(MULTIPLY_HIGH_SIGNED,   "multiply_high_signed",   2, INTEGER, IR_SYMMETRIC) \
    X(MULTIPLY_HIGH_UNSIGNED, "multiply_high_unsigned", 2, INTEGER, IR_SYMMETRIC) \
    /* A zero divisor gives 0. The most negative number divided by -1 wraps, with remainder 0. */ \
    X(DIVIDE_SIGNED,      "divide_signed",      2, INTEGER, IR_PURE) \
    X(DIVIDE_UNSIGNED,    "divide_unsigned",    2, INTEGER, IR_PURE) \
    X(REMAINDER_SIGNED,   "remainder_signed",   2, INTEGER, IR_PURE) \
    X(REMAINDER_UNSIGNED, "remainder_unsigned", 2, INTEGER, IR_PURE) \
    X(MINIMUM_SIGNED,     "minimum_signed",     2, INTEGER, IR_SYMMETRIC) \
    X(MINIMUM_UNSIGNED,   "minimum_unsigned",   2, INTEGER, IR_SYMMETRIC) \
    X(MAXIMUM_SIGNED,     "maximum_signed",     2, INTEGER, IR_SYMMETRIC) \
    X(MAXIMUM_UNSIGNED,   "maximum_unsigned",   2, INTEGER, IR_SYMMETRIC) \
    /* The count has the type of the value, and is taken modulo its width. */ \
    X(SHIFT_LEFT,           "shift_left",           2, INTEGER, IR_PURE) \
    X(SHIFT_RIGHT_SIGNED,   "shift_right_signed",   2, INTEGER, IR_PURE) \
    X(SHIFT_RIGHT_UNSIGNED, "shift_right_unsigned", 2, INTEGER, IR_PURE) \
    /* Zero has as many leading and trailing zeros as the type has bits. */ \
    X(LEADING_ZEROS,  "leading_zeros",  1, INTEGER, IR_PURE) \
    X(TRAILING_ZEROS, "trailing_zeros", 1, INTEGER, IR_PURE) \
    X(COUNT_ONES,     "count_ones",     1, INTEGER, IR_PURE) \
    X(REVERSE_BITS,   "reverse_bits",   1, INTEGER, IR_PURE) \
    X(AND, "and", 2, BITS, IR_SYMMETRIC) \
    X(OR,  "or",  2, BITS, IR_SYMMETRIC) \
    X(XOR, "xor", 2, BITS, IR_SYMMETRIC) \
    X(NOT, "not", 1, BITS, IR_PURE) \
    /* Swap the operands for "greater". Pointers and handles are compared as IR_I64. */ \
    X(EQUAL,               "equal",               2, COMPARE_INTEGER, IR_SYMMETRIC) \
    X(NOT_EQUAL,           "not_equal",           2, COMPARE_INTEGER, IR_SYMMETRIC) \
    X(LESS_SIGNED,         "less_signed",         2, COMPARE_INTEGER, IR_PURE) \
    X(LESS_UNSIGNED,       "less_unsigned",       2, COMPARE_INTEGER, IR_PURE) \
    X(LESS_EQUAL_SIGNED,   "less_equal_signed",   2, COMPARE_INTEGER, IR_PURE) \
    X(LESS_EQUAL_UNSIGNED, "less_equal_unsigned", 2, COMPARE_INTEGER, IR_PURE) \
    \
    /* With `immediate.arithmetic.may_fuse` on both, a pass fuses a product into a sum. */ \
    X(FLOAT_ADD,      "float_add",      2, FLOAT, IR_SYMMETRIC) \
    X(FLOAT_SUBTRACT, "float_subtract", 2, FLOAT, IR_PURE) \
    X(FLOAT_MULTIPLY, "float_multiply", 2, FLOAT, IR_SYMMETRIC) \
    X(FLOAT_DIVIDE,   "float_divide",   2, FLOAT, IR_PURE) \
    /* a * b + c, rounded once. */ \
    X(MULTIPLY_ADD,   "multiply_add",   3, FLOAT, IR_PURE) \
    X(NEGATE,         "negate",         1, FLOAT, IR_PURE) \
    X(ABSOLUTE,       "absolute",       1, FLOAT, IR_PURE) \
    X(SQUARE_ROOT,    "square_root",    1, FLOAT, IR_PURE) \
    X(FLOOR,          "floor",          1, FLOAT, IR_PURE) \
    X(CEILING,        "ceiling",        1, FLOAT, IR_PURE) \
    X(ROUND_TO_ZERO,  "round_to_zero",  1, FLOAT, IR_PURE) \
    X(ROUND_TO_EVEN,  "round_to_even",  1, FLOAT, IR_PURE) \
    /* (a < b || isnan(b)) ? a : b, and the same with `>`: a NaN loses to a number. */ \
    X(FLOAT_MINIMUM,  "float_minimum",  2, FLOAT, IR_PURE) \
    X(FLOAT_MAXIMUM,  "float_maximum",  2, FLOAT, IR_PURE) \
    /* A GPU's own approximations, on IR_F32. The CPU device never sees these. */ \
    X(NATIVE_EXP2,    "native_exp2",    1, FLOAT, IR_PURE) \
    X(NATIVE_LOG2,    "native_log2",    1, FLOAT, IR_PURE) \
    X(NATIVE_SINE,    "native_sine",    1, FLOAT, IR_PURE) \
    X(NATIVE_COSINE,  "native_cosine",  1, FLOAT, IR_PURE) \
    X(NATIVE_INVERSE_ROOT, "native_inverse_root", 1, FLOAT, IR_PURE) \
    /* FLOAT_DIVIDE and SQUARE_ROOT on IR_F32, for a GPU that in fast maths only comes close. */ \
    X(EXACT_DIVIDE,      "exact_divide",      2, FLOAT, IR_PURE) \
    X(EXACT_SQUARE_ROOT, "exact_square_root", 1, FLOAT, IR_PURE) \
    /* With a NaN, only "not equal" is true. With `immediate.arithmetic.may_fuse`, fast maths would */ \
    /* let a GPU's compiler take both operands to be finite, and validation warns if that matters. */ \
    X(FLOAT_EQUAL,      "float_equal",      2, COMPARE_FLOAT, IR_SYMMETRIC) \
    X(FLOAT_NOT_EQUAL,  "float_not_equal",  2, COMPARE_FLOAT, IR_SYMMETRIC) \
    X(FLOAT_LESS,       "float_less",       2, COMPARE_FLOAT, IR_PURE) \
    X(FLOAT_LESS_EQUAL, "float_less_equal", 2, COMPARE_FLOAT, IR_PURE) \
    \
    /* Between integers. Extension may start from bool; truncation never ends there. */ \
    X(TRUNCATE,          "truncate",          1, CONVERT, IR_PURE) \
    X(EXTEND_SIGNED,     "extend_signed",     1, CONVERT, IR_PURE) \
    X(EXTEND_UNSIGNED,   "extend_unsigned",   1, CONVERT, IR_PURE) \
    /* Back ends see IR_F32 on one side of each of these five: the builder goes through it, in a */ \
    /* way that still rounds only once. */ \
    X(FLOAT_CONVERT,     "float_convert",     1, CONVERT, IR_PURE) \
    X(SIGNED_TO_FLOAT,   "signed_to_float",   1, CONVERT, IR_PURE) \
    X(UNSIGNED_TO_FLOAT, "unsigned_to_float", 1, CONVERT, IR_PURE) \
    /* Towards zero, saturating; NaN gives 0. */ \
    X(FLOAT_TO_SIGNED,   "float_to_signed",   1, CONVERT, IR_PURE) \
    X(FLOAT_TO_UNSIGNED, "float_to_unsigned", 1, CONVERT, IR_PURE) \
    /* Between types of one size, never bool; pointers and handles have 64 bits. */ \
    X(REINTERPRET,       "reinterpret",       1, CONVERT, IR_PURE) \
    /* condition, if true, if false */ \
    X(SELECT,            "select",            3, SPECIAL, IR_PURE) \
    \
    /* A pointer to `immediate.variable`, in thread space. Each LOCAL instruction has storage of */ \
    /* its own for the thread's whole life. Until written it holds zeros, or what an earlier */ \
    /* iteration of a loop left there. */ \
    X(LOCAL,    "local",    0, SPECIAL, 0) \
    /* A pointer to `immediate.variable`, which is in threadgroup or constant space. */ \
    X(GLOBAL,   "global",   0, SPECIAL, IR_PURE) \
    /* The pointer, texture or sampler of `bindings[immediate.slot.index]`. For an array of them, */ \
    /* the one operand is the IR_I32 element; otherwise there is none. */ \
    X(BINDING,  "binding",  IR_ANY_COUNT, SPECIAL, IR_PURE) \
    /* pointer + `immediate.offset` bytes */ \
    X(OFFSET,   "offset",   1, SPECIAL, IR_PURE) \
    /* pointer + index * `immediate.index.stride` bytes, computed in 64 bits. The index is IR_I32 */ \
    /* or IR_I64, and is extended as `immediate.index.is_signed` says. */ \
    X(INDEX,    "index",    2, SPECIAL, IR_PURE) \
    /* pointer -> 1 to 4 consecutive values of one type, with `immediate.access`. Never bool: that */ \
    /* is an IR_I8 in memory. Outside the object that the pointer came from, zeros. */ \
    X(LOAD,     "load",     1, SPECIAL, 0) \
    /* pointer, 1 to 4 values of one type. Dropped outside the object, and for helper threads */ \
    /* unless to thread space. */ \
    X(STORE,    "store",    IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* pointer, value (none for a load), expected (to compare) -> the old value (none for a store). */ \
    /* `immediate.atomic` is the operation; the type is IR_I32, IR_I64 or IR_F32. */ \
    X(ATOMIC,   "atomic",   IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* Waits for `immediate.barrier.scope` and orders its `memory`. */ \
    X(BARRIER,  "barrier",  0, SPECIAL, IR_HAS_EFFECT | IR_CROSS_LANE) \
    /* Orders memory as a barrier does, and waits for nobody. */ \
    X(FENCE,    "fence",    0, SPECIAL, IR_HAS_EFFECT) \
    \
    /* Component `immediate.slot.component` of the `enum ir_builtin` in `immediate.slot.index`. */ \
    X(BUILTIN,  "builtin",  0, SPECIAL, IR_PURE) \
    /* A component of `inputs[immediate.slot.index]`. */ \
    X(INPUT,    "input",    0, SPECIAL, IR_PURE) \
    /* The same, interpolated where `immediate.slot.location` says. IR_AT_SAMPLE takes the IR_I32 */ \
    /* sample; IR_AT_OFFSET takes IR_F32 x and y, from the top left of the pixel. */ \
    /* IR_AT_CONTROL_POINT takes the IR_I32 number of one among those of all patches. */ \
    X(INPUT_AT, "input_at", IR_ANY_COUNT, SPECIAL, IR_PURE) \
    /* Sets a component of `outputs[immediate.slot.index]`. In the outermost region only, and */ \
    /* once for each component. */ \
    X(OUTPUT,   "output",   1, SPECIAL, IR_HAS_EFFECT) \
    /* A component of function constant `immediate.slot.index`, and whether it has a value. These */ \
    /* remain only in code that is generated to be checked and never run. */ \
    X(FUNCTION_CONSTANT,         "function_constant",         0, SPECIAL, IR_PURE) \
    X(FUNCTION_CONSTANT_DEFINED, "function_constant_defined", 0, SPECIAL, IR_PURE) \
    /* IR_I32 sample -> component `immediate.slot.component` of its place in the pixel. */ \
    X(SAMPLE_POSITION, "sample_position", 1, SPECIAL, IR_PURE) \
    /* The thread goes on as a helper. */ \
    X(DISCARD,      "discard",      0, SPECIAL, IR_HAS_EFFECT) \
    X(IS_HELPER,    "is_helper",    0, SPECIAL, 0) \
    /* Right minus left in the thread's own row of the quad; lower minus upper in its column. */ \
    X(DERIVATIVE_X, "derivative_x", 1, FLOAT, IR_CROSS_LANE) \
    X(DERIVATIVE_Y, "derivative_y", 1, FLOAT, IR_CROSS_LANE) \
    \
    /* value, IR_I32 lane (modulo 32, or modulo 4 within the quad) -> that lane's value */ \
    X(SIMD_SHUFFLE, "simd_shuffle", 2, SPECIAL, IR_CROSS_LANE) \
    X(QUAD_SHUFFLE, "quad_shuffle", 2, SPECIAL, IR_CROSS_LANE) \
    /* bool -> IR_I32, with a bit for each active lane in which it is true */ \
    X(SIMD_BALLOT,  "simd_ballot",  1, SPECIAL, IR_CROSS_LANE) \
    /* `immediate.group.operation` over the active lanes of each `immediate.group.width` (4 or 32): */ \
    /* all of them, those up to this lane, or those before it. */ \
    X(SIMD_REDUCE,         "simd_reduce",         1, SPECIAL, IR_CROSS_LANE) \
    X(SIMD_SCAN_INCLUSIVE, "simd_scan_inclusive", 1, SPECIAL, IR_CROSS_LANE) \
    X(SIMD_SCAN_EXCLUSIVE, "simd_scan_exclusive", 1, SPECIAL, IR_CROSS_LANE) \
    /* a0, a1, b0, b1, c0, c1 -> d0, d1, all IR_F32: D = A B + C for 8x8 matrices, summed in order */ \
    /* of k with fused multiply-adds. ir/interface/matrix_layout.h says which elements a lane holds. */ \
    X(MATRIX_MULTIPLY_ADD, "matrix_multiply_add", 6, SPECIAL, IR_CROSS_LANE) \
    \
    /* Operands are placed by `enum ir_texture_operand`, with `immediate.texture`. Results are four */ \
    /* IR_F32 or IR_I32, with depth in the first. SAMPLE with neither level nor gradients takes */ \
    /* them from the quad in a fragment function, and uses level 0 elsewhere. A WRITE to a format */ \
    /* of smaller floats rounds toward zero, and a finite value stays finite. */ \
    X(TEXTURE_SAMPLE, "texture_sample", IR_TEXTURE_OPERAND_COUNT, SPECIAL, IR_CROSS_LANE) \
    X(TEXTURE_GATHER, "texture_gather", IR_TEXTURE_OPERAND_COUNT, SPECIAL, 0) \
    X(TEXTURE_READ,   "texture_read",   IR_TEXTURE_OPERAND_COUNT, SPECIAL, 0) \
    X(TEXTURE_WRITE,  "texture_write",  IR_TEXTURE_OPERAND_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* One IR_I32 texel: the value is operand VALUE, the expected one VALUE + 1 -> as ATOMIC. */ \
    X(TEXTURE_ATOMIC, "texture_atomic", IR_TEXTURE_OPERAND_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* -> the level of detail that SAMPLE would use, clamped and unclamped: two IR_F32 */ \
    X(TEXTURE_LEVEL_OF_DETAIL, "texture_level_of_detail", IR_TEXTURE_OPERAND_COUNT, SPECIAL, IR_CROSS_LANE) \
    /* -> the IR_I32 that `immediate.texture.query` names; sizes are of operand LEVEL, or of 0. */ \
    X(TEXTURE_QUERY,  "texture_query",  IR_TEXTURE_OPERAND_COUNT, SPECIAL, IR_PURE) \
    \
    /* IR_I32 words -> IR_I32 words: the `enum ir_ray_operation` in `immediate.bits`. */ \
    X(RAY_OPERATION, "ray_operation", IR_ANY_COUNT, SPECIAL, 0) \
    \
    /* Prints the operands through the format in `immediate.message`. */ \
    X(LOG,   "log",   IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* A constant `enum ir_fault`, IR_I32: the running threads have done what `immediate.message` */ \
    /* says, in which %u stands for the number. It is reported with validation or without. */ \
    X(FAULT, "fault", 2, SPECIAL, IR_HAS_EFFECT) \
    /* Only in code lowered for tracing: this line ran, and gave the operands, if any, to what */ \
    /* `immediate.message` names. */ \
    X(TRACE, "trace", IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* Only in code lowered for counting: the running threads have come to `immediate.site`. A */ \
    /* branch has its condition as an operand. In lane IR, an access has its address, as IR_I64. */ \
    X(COUNTER, "counter", IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* Only in code lowered for validation: an access is about to use this IR_I32 or IR_I64 as an */ \
    /* index into `immediate.subscript`, which may be a small part of the object that holds it. */ \
    X(CHECK_INDEX, "check_index", 1, SPECIAL, IR_HAS_EFFECT) \
    /* The same: the bool is the condition of the `assert` whose text is in `immediate.message`. */ \
    X(CHECK_ASSERTION, "check_assertion", 1, SPECIAL, IR_HAS_EFFECT) \
    /* The same: all 32 lanes must be here, with one pointer and one IR_I64 stride, to load or */ \
    /* store a matrix. */ \
    X(CHECK_MATRIX_ACCESS, "check_matrix_access", 2, SPECIAL, IR_HAS_EFFECT | IR_CROSS_LANE) \
    /* The same: some components are about to be taken from the vector at this pointer, whose type */ \
    /* promises `immediate.access.alignment`. */ \
    X(CHECK_ALIGNMENT, "check_alignment", 1, SPECIAL, IR_HAS_EFFECT) \
    /* The same: -> zero, as a part of `immediate.variable` that the source has not set. */ \
    X(UNSET, "unset", 0, SPECIAL, IR_PURE) \
    \
    /* A construct's results are the operands of the BREAK that leaves it. */ \
    /* condition: runs `body`, or else `otherwise`. */ \
    X(IF,    "if",    1, SPECIAL, IR_CONSTRUCT) \
    /* Runs `body` once. It gives an inlined function, a switch or an iteration a way out. */ \
    X(BLOCK, "block", 0, SPECIAL, IR_CONSTRUCT) \
    /* The operands are the first values of its `parameters`. */ \
    X(LOOP,  "loop",  IR_ANY_COUNT, SPECIAL, IR_CONSTRUCT) \
    /* Runs only when it is called, and returns by a BREAK to itself. All functions come first in */ \
    /* the outermost region, each after those that it calls. Its operands are zeros, one for each */ \
    /* of its `parameters`. It uses no value from outside, and nothing uses its results. */ \
    X(FUNCTION, "function", IR_ANY_COUNT, SPECIAL, IR_CONSTRUCT) \
    /* arguments -> what `callee` returns, which may be of several types */ \
    X(CALL, "call", IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT | IR_CROSS_LANE) \
    /* IR_I64 address, arguments -> what that one of the shader's `callees` returns. The text of */ \
    /* `immediate.message` is the type that the source calls. Only before "link-functions". */ \
    X(CALL_INDIRECT, "call_indirect", IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT | IR_CROSS_LANE) \
    /* Leaves `target`, which is any construct around it. */ \
    X(BREAK, "break", IR_ANY_COUNT, SPECIAL, IR_TERMINATOR) \
    /* The next values of the parameters. Only directly in a loop's body, so a loop has at most */ \
    /* one back edge. */ \
    X(CONTINUE, "continue", IR_ANY_COUNT, SPECIAL, IR_TERMINATOR) \
    /* Ends the thread. Anywhere in a kernel; in other stages, only in the outermost region. */ \
    X(RETURN, "return", 0, SPECIAL, IR_TERMINATOR) \
    /* Follows a construct that no BREAK leaves. */ \
    X(UNREACHABLE, "unreachable", 0, SPECIAL, IR_TERMINATOR) \
    \
    /* Lane IR only (see cpu/lower/lower.h). Findings name the instruction's `source_id`. */ \
    /* condition, up to two IR_I32 or two IR_I64: reports the `enum cpu_rule` in `immediate.bits`, */ \
    /* with those values, for the threads in which the condition holds and that are not helpers. */ \
    X(REPORT, "report", IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* pointer: reports those threads if the access in `immediate.checked` leaves its object. */ \
    X(CHECK_BOUNDS, "check_bounds", 1, SPECIAL, IR_HAS_EFFECT) \
    /* A threadgroup pointer, and for a store an IR_I32 digest of its values: shows the race */ \
    /* checker the access in `immediate.checked`, in the threads where it stays inside its object. */ \
    X(CHECK_RACE, "check_race", IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* These tell it that the running threads reach a barrier with `immediate.barrier`, return */ \
    /* early, or meet in a SIMD-group function. */ \
    X(CHECK_BARRIER,  "check_barrier",  0, SPECIAL, IR_HAS_EFFECT | IR_CROSS_LANE) \
    X(NOTE_RETURN,    "note_return",    0, SPECIAL, IR_HAS_EFFECT) \
    X(NOTE_LANES_MET, "note_lanes_met", 0, SPECIAL, IR_HAS_EFFECT) \
    /* texture -> the `enum ir_texture_shape` and the `enum ir_texel_kind` that it has: two IR_I32 */ \
    X(TEXTURE_TYPE, "texture_type", 1, SPECIAL, 0) \
    \
    /* The rest come from the passes for speed, so only the LLVM emitter meets them. */ \
    /* Several neighbouring accesses of one thread as whole IR_I32 words; `immediate.bits` numbers */ \
    /* their `struct cpu_span`. pointer, index -> words, and pointer, words, index. */ \
    X(LOAD_SPAN,  "load_span",  2, SPECIAL, 0) \
    X(STORE_SPAN, "store_span", IR_ANY_COUNT, SPECIAL, IR_HAS_EFFECT) \
    /* bool -> whether it holds in every lane, on or off. */ \
    X(ALL_LANES,  "all_lanes",  1, SPECIAL, 0) \
    /* pointer -> bool: true only if in every lane, on or off, the access in `immediate.checked` is */ \
    /* inside its object and the pointer is as its lane pattern has it. */ \
    X(ALL_INSIDE, "all_inside", 1, SPECIAL, 0) \
    /* pointer -> the same. ALL_INSIDE has vouched for every access through it. */ \
    X(ASSUME_INSIDE, "assume_inside", 1, SPECIAL, IR_PURE) \
    /* Runs `body` for each SIMD-group in turn. The code around it runs once for the threadgroup. */ \
    X(EACH_SIMDGROUP, "each_simdgroup", 0, SPECIAL, IR_CONSTRUCT) \
    /* Names room in each SIMD-group's frame for a value of the result's type. slot, value fills it */ \
    /* and slot -> value reads it. */ \
    X(SLOT,    "slot",    0, SPECIAL, 0) \
    X(SAVE,    "save",    2, SPECIAL, IR_HAS_EFFECT) \
    X(RESTORE, "restore", 1, SPECIAL, 0) \
    /* Runs `body` for each `immediate.slices.lane_count` lanes in turn, and joins the results. The */ \
    /* first `immediate.slices.uniform_count` of those are the same in all lanes. */ \
    X(EACH_SLICE, "each_slice", 0, SPECIAL, IR_CONSTRUCT) \
    /* A value from outside the EACH_SLICE -> its lanes that are in this slice. */ \
    X(SLICE, "slice", 1, SPECIAL, 0)
// clang-format on

#define IR_OPCODE_IDENTIFIER(identifier, ...) IR_##identifier,
enum ir_opcode {
    IR_OPCODES(IR_OPCODE_IDENTIFIER) IR_OPCODE_COUNT
};

struct ir_opcode_info {
    const char *name;
    int operand_count;
    enum ir_signature signature;
    uint32_t flags;
};

extern const struct ir_opcode_info ir_opcodes[IR_OPCODE_COUNT];

static inline bool ir_opcode_is(enum ir_opcode opcode, enum ir_opcode_flags flag) {
    return (ir_opcodes[opcode].flags & flag) != 0;
}

static inline bool ir_is_comparison(enum ir_opcode opcode) {
    enum ir_signature signature = ir_opcodes[opcode].signature;
    return signature == IR_SIGNATURE_COMPARE_INTEGER || signature == IR_SIGNATURE_COMPARE_FLOAT;
}

// A quotient or a remainder.
static inline bool ir_divides_integers(enum ir_opcode opcode) {
    return opcode >= IR_DIVIDE_SIGNED && opcode <= IR_REMAINDER_UNSIGNED;
}

static inline bool ir_accesses_memory(enum ir_opcode opcode) {
    return opcode == IR_LOAD || opcode == IR_STORE || opcode == IR_ATOMIC;
}

static inline bool ir_uses_sampler(enum ir_opcode opcode) {
    return opcode == IR_TEXTURE_SAMPLE || opcode == IR_TEXTURE_GATHER ||
           opcode == IR_TEXTURE_LEVEL_OF_DETAIL;
}

// A shuffle, a ballot, a reduction, a scan or a product of matrices.
static inline bool ir_is_group_function(enum ir_opcode opcode) {
    return opcode >= IR_SIMD_SHUFFLE && opcode <= IR_MATRIX_MULTIPLY_ADD;
}

// Whether the front end emits the opcode only for validation. Lowering replaces these, so neither
// the interpreter nor the code generator sees one.
static inline bool ir_is_for_validation(enum ir_opcode opcode) {
    return opcode >= IR_CHECK_INDEX && opcode <= IR_UNSET;
}

// Whether the opcode is there only for a debugging tool. No choice that affects rounding may depend
// on it.
static inline bool ir_only_watches(enum ir_opcode opcode) {
    return opcode == IR_TRACE || opcode == IR_COUNTER || ir_is_for_validation(opcode);
}
