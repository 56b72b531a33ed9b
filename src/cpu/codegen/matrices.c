// Products of SIMD-group matrices.
//
// The shader's layout scatters a row over the lanes, so that every multiplication would need its
// own shuffles. Here the work is done by rows instead, as a BLAS kernel does it: a row of the sum
// gains a row of the right matrix times one number of the left, which is broadcast from memory. A
// row fills only half of the widest vectors, so two products with the same left matrix go together.
#include "cpu/codegen/address.h"

enum {
    SIDE = CPU_MATRIX_SIDE,
    ELEMENTS = SIDE * SIDE,
    FURTHEST_PARTNER = 64, // Instructions.
};

// One or two products, and the rows of their sums side by side.
struct products {
    const struct ir_instruction *instructions[2];
    uint32_t count;
    LLVMValueRef rows[SIDE];
};

// ---- Layouts

LLVMValueRef cpu_in_row_order(struct cpu_builder *b, LLVMValueRef interleaved) {
    int32_t places[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++) {
        places[i] = 2 * cpu_lane_of_element(i / SIDE, i % SIDE) + i % 2;
    }
    return cpu_shuffle(b, interleaved, NULL, places, ELEMENTS);
}

static LLVMValueRef in_row_order(struct cpu_emitter *e, const struct ir_instruction *at,
                                 uint32_t matrix) {
    struct cpu_builder *b = e->b;
    LLVMValueRef values[] = {cpu_widen(b, cpu_operand(e, at, matrix)),
                             cpu_widen(b, cpu_operand(e, at, matrix + 1))};
    if (matrix == CPU_ADDEND) {
        return cpu_concatenate(b, values, 2);
    }
    const struct ir_instruction *load = cpu_matrix_load(at->operands + matrix);
    LLVMValueRef loaded = load ? map_get_pointer(&e->interleaved, load) : NULL;
    return loaded ? cpu_to_float(b, loaded, load->results->type)
                  : cpu_in_row_order(b, cpu_interleave(b, values, 2));
}

static void rows_side_by_side(struct cpu_emitter *e, const struct products *products,
                              uint32_t matrix, LLVMValueRef rows[SIDE]) {
    LLVMValueRef matrices[2];
    for (uint32_t i = 0; i < products->count; i++) {
        matrices[i] = in_row_order(e, products->instructions[i], matrix);
    }
    for (int row = 0; row < SIDE; row++) {
        LLVMValueRef halves[2];
        for (uint32_t i = 0; i < products->count; i++) {
            halves[i] = cpu_slice(e->b, matrices[i], row * SIDE, SIDE);
        }
        rows[row] = cpu_concatenate(e->b, halves, products->count);
    }
}

static void define_results(struct cpu_emitter *e, const struct products *products, uint32_t index) {
    const struct ir_instruction *at = products->instructions[index];
    LLVMValueRef rows[SIDE];
    for (int row = 0; row < SIDE; row++) {
        rows[row] = cpu_slice(e->b, products->rows[row], index * SIDE, SIDE);
    }
    cpu_define(e, &at->results[0], cpu_concatenate(e->b, rows, SIDE / 2));
    cpu_define(e, &at->results[1], cpu_concatenate(e->b, rows + SIDE / 2, SIDE / 2));
}

// ---- Multiplying

static void multiply(struct cpu_emitter *e, struct products *products) {
    struct cpu_builder *b = e->b;
    rows_side_by_side(e, products, CPU_ADDEND, products->rows);
    LLVMValueRef right[SIDE];
    rows_side_by_side(e, products, CPU_RIGHT, right);
    LLVMValueRef left = cpu_scratch_values(e, 0);
    cpu_store(b, in_row_order(e, products->instructions[0], CPU_LEFT), left);

    // A tile has more sums than there are registers. Left to itself, LLVM advances all of them
    // together, and so loads and stores a sum for every multiplication.
    cpu_separate_instructions(b);
    int rows_at_once = b->target.vector_lanes == 16 ? SIDE : SIDE / 2;
    for (int first = 0; first < SIDE; first += rows_at_once) {
        for (int k = 0; k < SIDE; k++) {
            for (int row = first; row < first + rows_at_once; row++) {
                LLVMValueRef factor =
                    cpu_load(b, b->f32, cpu_at(b, left, (row * SIDE + k) * (int64_t)sizeof(float)));
                products->rows[row] = cpu_fma(b, factor, right[k], products->rows[row]);
            }
        }
        cpu_separate_instructions(b);
    }
    for (uint32_t i = 0; i < products->count; i++) {
        define_results(e, products, i);
    }
}

static bool uses_results(const struct ir_instruction *user, const struct ir_instruction *at) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        if (user->operands[i] == &at->results[0] || user->operands[i] == &at->results[1]) {
            return true;
        }
    }
    return false;
}

// Whether the next product has the same left matrix, and `at` can wait until then.
static bool has_partner(const struct ir_instruction *at) {
    const struct ir_instruction *next = at->next;
    for (int i = 0; i < FURTHEST_PARTNER && !uses_results(next, at); i++, next = next->next) {
        if (next->opcode == IR_MATRIX_MULTIPLY_ADD) {
            return next->operands[CPU_LEFT] == at->operands[CPU_LEFT] &&
                   next->operands[CPU_LEFT + 1] == at->operands[CPU_LEFT + 1];
        }
        if (!ir_opcode_is(next->opcode, IR_PURE) && next->opcode != IR_LOAD &&
            !cpu_is_check(next->opcode) && next->opcode != IR_LOAD_SPAN &&
            next->opcode != IR_RESTORE) {
            return false;
        }
    }
    return false;
}

void cpu_emit_matrix_product(struct cpu_emitter *e, const struct ir_instruction *at) {
    const struct ir_instruction *waiting = e->waiting_product;
    e->waiting_product = !waiting && has_partner(at) ? at : NULL;
    if (e->waiting_product) {
        return;
    }
    struct products products = {{waiting ? waiting : at, at}, waiting ? 2 : 1};
    multiply(e, &products);
}
