// Products of SIMD-group matrices.
//
// The shader's layout scatters a row over the lanes, so that every multiplication would need its
// own shuffles. Here the work is done by rows instead, as a BLAS kernel does it: a row of the sum
// gains a row of the right matrix times one number of the left, which is broadcast from memory. A
// row fills only half of the widest vectors, so two products with the same left matrix go together.
#include "cpu/codegen/emitter.h"

enum {
    SIDE = 8,
    ELEMENTS = SIDE * SIDE,
    FURTHEST_PARTNER = 64, // Instructions.
    // The first of each matrix's two operands.
    LEFT = 0,
    RIGHT = 2,
    ADDEND = 4,
};

// One or two products, and the rows of their sums side by side.
struct products {
    const struct ir_instruction *instructions[2];
    uint32_t count;
    LLVMValueRef rows[SIDE];
};

// ---- Layouts

// Where an element is in a matrix's two values, laid end to end.
static int32_t place_in_lanes(int row, int column) {
    return column % 2 * IR_LANE_COUNT + (row & 4) * 4 + (column & 4) * 2 + row % 4 * 2 +
           column / 2 % 2;
}

static bool is_shuffle(LLVMValueRef value) {
    return llvm.IsAInstruction(value) && llvm.GetInstructionOpcode(value) == LLVMShuffleVector;
}

static LLVMValueRef in_row_order(struct cpu_emitter *e, const struct ir_instruction *at,
                                 uint32_t matrix) {
    LLVMValueRef values[] = {cpu_widen(e->b, cpu_operand(e, at, matrix)),
                             cpu_widen(e->b, cpu_operand(e, at, matrix + 1))};
    // A matrix that has just been loaded was shuffled out of this very order.
    bool undoes_shuffle = is_shuffle(values[0]) && is_shuffle(values[1]) &&
                          llvm.GetOperand(values[0], 0) == llvm.GetOperand(values[1], 0) &&
                          llvm.GetOperand(values[0], 1) == llvm.GetOperand(values[1], 1);
    int32_t places[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++) {
        int32_t place = place_in_lanes(i / SIDE, i % SIDE);
        places[i] = undoes_shuffle
                        ? llvm.GetMaskValue(values[place / IR_LANE_COUNT], place % IR_LANE_COUNT)
                        : place;
    }
    LLVMValueRef first = undoes_shuffle ? llvm.GetOperand(values[0], 0) : values[0];
    LLVMValueRef second = undoes_shuffle ? llvm.GetOperand(values[0], 1) : values[1];
    return cpu_shuffle(e->b, first, second, places, ELEMENTS);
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

// If the next product takes the rows as they are, LLVM drops all of this.
static void define_results(struct cpu_emitter *e, const struct products *products, uint32_t index) {
    const struct ir_instruction *at = products->instructions[index];
    LLVMValueRef rows[SIDE];
    for (int row = 0; row < SIDE; row++) {
        rows[row] = cpu_slice(e->b, products->rows[row], index * SIDE, SIDE);
    }
    LLVMValueRef matrix = cpu_concatenate(e->b, rows, SIDE);
    int32_t elements[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++) {
        elements[place_in_lanes(i / SIDE, i % SIDE)] = i;
    }
    cpu_define(e, &at->results[0], cpu_shuffle(e->b, matrix, NULL, elements, IR_LANE_COUNT));
    cpu_define(e, &at->results[1],
               cpu_shuffle(e->b, matrix, NULL, elements + IR_LANE_COUNT, IR_LANE_COUNT));
}

// ---- Multiplying

// The earlier products whose sums these ones continue, if there are such.
static const struct products *find_previous(struct cpu_emitter *e,
                                            const struct products *products) {
    const struct products *previous =
        map_get_pointer(&e->products, products->instructions[0]->operands[ADDEND]);
    bool continues = previous && previous->count == products->count;
    for (uint32_t i = 0; continues && i < 2 * products->count; i++) {
        continues = products->instructions[i / 2]->operands[ADDEND + i % 2] ==
                    &previous->instructions[i / 2]->results[i % 2];
    }
    return continues ? previous : NULL;
}

static void multiply(struct cpu_emitter *e, struct products *products) {
    struct cpu_builder *b = e->b;
    const struct products *previous = find_previous(e, products);
    for (int row = 0; previous && row < SIDE; row++) {
        products->rows[row] = previous->rows[row];
    }
    if (!previous) {
        rows_side_by_side(e, products, ADDEND, products->rows);
    }
    LLVMValueRef right[SIDE];
    rows_side_by_side(e, products, RIGHT, right);
    LLVMValueRef left = cpu_scratch_values(e, 0);
    cpu_store(b, in_row_order(e, products->instructions[0], LEFT), left);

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
    map_set_pointer(b->arena, &e->products, products->instructions[0]->results, products);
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
            return next->operands[LEFT] == at->operands[LEFT] &&
                   next->operands[LEFT + 1] == at->operands[LEFT + 1];
        }
        if (!ir_opcode_is(next->opcode, IR_PURE) && next->opcode != IR_LOAD &&
            !cpu_is_check(next->opcode) && next->opcode != IR_LOAD_SPAN) {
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
    multiply(e, arena_copy(e->b->arena, &products, sizeof products));
}
