// Every arithmetic opcode must give what `ir_fold` gives, on awkward operands, as a vector and as a
// scalar, on every instruction set.
#include "reference.h"

#include "ir/fold.h"
#include "ir/passes/passes.h"
#include "unit.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EDGES = 24,
    CASES = EDGES * EDGES,
    MAX_FORMS = 400,
};

struct form {
    enum ir_opcode opcode;
    enum ir_type from;
    enum ir_type to;
};

struct forms {
    struct form items[MAX_FORMS];
    uint32_t count;
};

static uint64_t edge(enum ir_type type, uint32_t index) {
    static const float floats[EDGES] = {
        0,       -0.0F,      1,         -1,        0.5F,  -1.5F,    2.5F,      127.9F,
        -128.9F, 255.5F,     32768,     65519,     65520, 0x1p31F,  -0x1p31F,  0x1p32F,
        0x1p63F, 0x1.8p-25F, 0x1.01p0F, 0x1p-140F, 3e38F, INFINITY, -INFINITY, NAN};
    static const int64_t integers[EDGES - 4] = {0,
                                                1,
                                                -1,
                                                2,
                                                -2,
                                                3,
                                                7,
                                                -7,
                                                8,
                                                15,
                                                31,
                                                32,
                                                63,
                                                64,
                                                100,
                                                0x5a5a,
                                                0x1000001,
                                                0x7654321f,
                                                0x123456789abcdef1,
                                                -0x1000000001};
    if (ir_is_float(type)) {
        return ir_bits_from_float(type, floats[index]);
    }
    uint64_t highest = ir_type_mask(type) >> 1;
    return (index < 4 ? highest - 1 + index : (uint64_t)integers[index - 4]) & ir_type_mask(type);
}

static void add(struct forms *forms, enum ir_opcode opcode, enum ir_type from, enum ir_type to) {
    forms->items[forms->count++] = (struct form){opcode, from, to};
}

static struct forms forms_on(enum ir_type type) {
    struct forms forms = {0};
    for (enum ir_opcode opcode = 0; opcode < IR_TRUNCATE; opcode++) {
        enum ir_signature signature = ir_opcodes[opcode].signature;
        bool takes_floats =
            signature == IR_SIGNATURE_FLOAT || signature == IR_SIGNATURE_COMPARE_FLOAT;
        bool is_native = opcode >= IR_NATIVE_EXP2 && opcode <= IR_NATIVE_INVERSE_ROOT;
        if (!is_native && (takes_floats ? type == IR_F32 : ir_is_integer(type))) {
            add(&forms, opcode, type, signature >= IR_SIGNATURE_COMPARE_INTEGER ? IR_BOOL : type);
        }
    }
    if (ir_is_integer(type)) {
        add(&forms, IR_SIGNED_TO_FLOAT, type, IR_F32);
        add(&forms, IR_UNSIGNED_TO_FLOAT, type, IR_F32);
        add(&forms, IR_FLOAT_TO_SIGNED, IR_F32, type);
        add(&forms, IR_FLOAT_TO_UNSIGNED, IR_F32, type);
    }
    for (enum ir_type small = IR_F16; small < IR_F32 && type == IR_F32; small++) {
        add(&forms, IR_FLOAT_CONVERT, small, IR_F32);
        add(&forms, IR_FLOAT_CONVERT, IR_F32, small);
    }
    return forms;
}

// Buffer 0 has three operands for each form and case, and buffer 1 a result; all take 8 bytes.
static struct ir_shader *build(const struct forms *forms, enum ir_builtin index_source) {
    struct ir_shader *kernel = rig_kernel_create(2);
    struct ir_builder builder = ir_builder_begin(kernel);
    struct ir_value *index = ir_slot(&builder, IR_BUILTIN, IR_I32, index_source, 0);
    struct ir_value *rows[2];
    for (uint32_t i = 0; i < 2; i++) {
        rows[i] = ir_index(&builder, ir_slot(&builder, IR_BINDING, IR_DEVICE_POINTER, i, 0), index,
                           false, 8);
    }
    for (int64_t i = 0; i < forms->count; i++) {
        struct form form = forms->items[i];
        struct ir_value *operands[3];
        uint32_t count = ir_opcodes[form.opcode].operand_count;
        for (int64_t k = 0; k < count; k++) {
            ir_load(&builder,
                    ir_offset(&builder, rows[0], (form.from * INT64_C(3) + k) * CASES * 8),
                    (struct ir_access){8}, form.from, 1, &operands[k]);
        }
        struct ir_value *result =
            ir_compute(&builder, form.opcode, form.to, (union ir_immediate){0}, operands, count);
        ir_store(&builder, ir_offset(&builder, rows[1], i * CASES * 8), (struct ir_access){8},
                 &result, 1);
    }
    ir_return(&builder);
    ir_summarize(kernel);
    return kernel;
}

static bool is_same_result(enum ir_type type, uint64_t a, uint64_t b) {
    return a == b || (ir_is_float(type) && isnan(ir_bits_to_float(type, a)) &&
                      isnan(ir_bits_to_float(type, b)));
}

static void check(enum ir_type type, enum ir_builtin index_source, uint32_t group_size) {
    struct forms forms = forms_on(type);
    struct ir_shader *kernel = build(&forms, index_source);
    struct rig_buffer buffers[] = {rig_buffer_create(IR_TYPE_COUNT * 3 * CASES * 8, true),
                                   rig_buffer_create(forms.count * CASES * 8, true)};
    uint64_t(*inputs)[3][CASES] = (void *)buffers[0].bytes;
    uint64_t(*outputs)[CASES] = (void *)buffers[1].bytes;
    for (enum ir_type from = IR_I8; from <= IR_F32; from++) {
        for (uint32_t i = 0; i < CASES; i++) {
            inputs[from][0][i] = edge(from, i / EDGES);
            inputs[from][1][i] = edge(from, i % EDGES);
            inputs[from][2][i] = edge(from, i * 7 % 23);
        }
    }
    rig_dispatch(kernel, buffers, (struct rig_grid){{CASES, 1, 1}, {group_size, 1, 1}}, false);
    for (uint32_t i = 0; i < forms.count * CASES; i++) {
        struct form form = forms.items[i / CASES];
        uint64_t operands[] = {inputs[form.from][0][i % CASES], inputs[form.from][1][i % CASES],
                               inputs[form.from][2][i % CASES]};
        uint64_t expected = 0;
        assert_true(ir_fold(form.opcode, form.to, form.from, operands, &expected));
        if (!is_same_result(form.to, outputs[i / CASES][i % CASES], expected)) {
            fail_msg("%s of %s %#jx, %#jx is %#jx, not %#jx, with %s", ir_opcodes[form.opcode].name,
                     ir_types[form.from].name, (uintmax_t)operands[0], (uintmax_t)operands[1],
                     (uintmax_t)outputs[i / CASES][i % CASES], (uintmax_t)expected,
                     getenv("PEWTER_ISA"));
        }
    }
    rig_buffer_destroy(&buffers[0]);
    rig_buffer_destroy(&buffers[1]);
    ir_shader_destroy(kernel);
}

static void check_all_types(enum ir_builtin index_source, uint32_t group_size) {
    static const enum ir_type types[] = {IR_I8, IR_I16, IR_I32, IR_I64, IR_F32};
    for (uint32_t isa = 0; rig_choose_isa(isa); isa++) {
        for (size_t i = 0; i < COUNT_OF(types); i++) {
            check(types[i], index_source, group_size);
        }
    }
}

TEST(vectors_match_folding) {
    check_all_types(IR_BUILTIN_THREAD_POSITION_IN_GRID, 64);
}

TEST(scalars_match_folding) {
    check_all_types(IR_BUILTIN_THREADGROUP_POSITION_IN_GRID, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_match_folding),
        cmocka_unit_test(scalars_match_folding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
