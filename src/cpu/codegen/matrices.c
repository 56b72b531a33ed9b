// Products of SIMD-group matrices.
//
// The work is done by rows, as a BLAS kernel does it: a row of the sum gains a row of the right
// matrix times one number of the left, which is broadcast from memory. Two products with the same
// left matrix go together, and share those broadcasts.
#include "cpu/codegen/address.h"

#include "ir/interface/matrix_layout.h"

enum {
    SIDE = CPU_MATRIX_SIDE,
    ELEMENTS = SIDE * SIDE,
};

// ---- Layouts

LLVMValueRef cpu_in_row_order(struct cpu_builder *b, LLVMValueRef interleaved) {
    int32_t places[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++) {
        places[i] = 2 * (int32_t)ir_matrix_lane(i / SIDE, i % SIDE) + i % 2;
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

static void rows_side_by_side(struct cpu_emitter *e, const struct cpu_products *products,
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

static void define_results(struct cpu_emitter *e, const struct ir_instruction *at,
                           const LLVMValueRef rows[SIDE]) {
    cpu_define(e, &at->results[0], cpu_concatenate(e->b, rows, SIDE / 2));
    cpu_define(e, &at->results[1], cpu_concatenate(e->b, rows + SIDE / 2, SIDE / 2));
}

// ---- Multiplying

// Adds the product to `count` rows of `sums`, starting at row `first`. `left` is in memory.
static void accumulate(struct cpu_builder *b, LLVMValueRef left, const LLVMValueRef right[SIDE],
                       LLVMValueRef sums[SIDE], int first, int count) {
    for (int k = 0; k < SIDE; k++) {
        for (int row = first; row < first + count; row++) {
            LLVMValueRef factor =
                cpu_load(b, b->f32, cpu_at(b, left, (row * SIDE + k) * (int64_t)sizeof(float)));
            sums[row] = cpu_fma(b, factor, right[k], sums[row]);
        }
    }
}

static void multiply_in_registers(struct cpu_emitter *e, const struct cpu_products *products) {
    struct cpu_builder *b = e->b;
    LLVMValueRef sums[SIDE];
    LLVMValueRef right[SIDE];
    rows_side_by_side(e, products, CPU_ADDEND, sums);
    rows_side_by_side(e, products, CPU_RIGHT, right);
    LLVMValueRef left = cpu_scratch_values(e, 0);
    cpu_store(b, in_row_order(e, products->instructions[0], CPU_LEFT), left);

    // A tile has more sums than there are registers. Left to itself, LLVM advances all of them
    // together, and so loads and stores a sum for every multiplication.
    cpu_separate_instructions(b);
    accumulate(b, left, right, sums, 0, SIDE);
    cpu_separate_instructions(b);
    for (uint32_t i = 0; i < products->count; i++) {
        LLVMValueRef rows[SIDE];
        for (int row = 0; row < SIDE; row++) {
            rows[row] = cpu_slice(b, sums[row], i * SIDE, SIDE);
        }
        define_results(e, products->instructions[i], rows);
    }
}

// ---- Multiplying in memory, by a subroutine

static LLVMValueRef row_in(struct cpu_builder *b, LLVMValueRef matrix, int64_t row) {
    return cpu_at(b, matrix, row * (int64_t)sizeof(float[SIDE]));
}

// Loads the same row of the matrices that `count` parameters point to, side by side.
static LLVMValueRef load_rows(struct cpu_builder *b, uint32_t first_parameter, uint32_t count,
                              int row) {
    LLVMValueRef parts[2];
    for (uint32_t i = 0; i < count; i++) {
        LLVMValueRef matrix = cpu_parameter(b, first_parameter + i);
        parts[i] = cpu_load(b, llvm.VectorType(b->f32, SIDE), row_in(b, matrix, row));
    }
    return cpu_concatenate(b, parts, count);
}

// The subroutine takes the left matrix, then `count` right ones, then their addends, and then their
// results.
static LLVMValueRef build_subroutine(struct cpu_builder *b, uint32_t count) {
    struct cpu_subroutine subroutine = cpu_begin_subroutine(b, 1 + 3 * count);
    int rows_at_once = SIDE / (int)count;
    for (int first = 0; first < SIDE; first += rows_at_once) {
        LLVMValueRef right[SIDE];
        LLVMValueRef sums[SIDE];
        for (int row = 0; row < SIDE; row++) {
            right[row] = load_rows(b, 1, count, row);
            sums[row] = load_rows(b, 1 + count, count, row);
        }
        accumulate(b, cpu_parameter(b, 0), right, sums, first, rows_at_once);
        for (uint32_t i = 0; i < count * rows_at_once; i++) {
            int row = first + (int)(i / count);
            cpu_store(b, cpu_slice(b, sums[row], i % count * SIDE, SIDE),
                      row_in(b, cpu_parameter(b, 1 + 2 * count + i % count), row));
        }
    }
    return cpu_end_subroutine(b, subroutine);
}

// A matrix on the stack, which later products of the same region may use too.
struct stored_matrix {
    const void *region;
    struct ir_value *values[2];
    uint64_t is_sum; // A sum and a factor have different layouts.
};

static LLVMValueRef *place_of(struct cpu_emitter *e, struct stored_matrix matrix) {
    struct map_entry *entry = map_insert(e->b->arena, &e->stored_matrices, &matrix, sizeof matrix);
    // A state machine's stack does not last over a barrier.
    if (!entry->value || e->resume_switch) {
        entry->value = ARENA_NEW(e->b->arena, LLVMValueRef);
    }
    return entry->value;
}

static LLVMValueRef in_memory(struct cpu_emitter *e, const struct ir_instruction *at,
                              uint32_t matrix) {
    LLVMValueRef *place = place_of(
        e, (struct stored_matrix){
               at->region, {at->operands[matrix], at->operands[matrix + 1]}, matrix == CPU_ADDEND});
    if (!*place) {
        *place = cpu_stack(e->b, sizeof(float[ELEMENTS]));
        cpu_store(e->b, in_row_order(e, at, matrix), *place);
    }
    return *place;
}

static void multiply_in_memory(struct cpu_emitter *e, const struct cpu_products *products) {
    struct cpu_builder *b = e->b;
    uint32_t count = products->count;
    LLVMValueRef arguments[7] = {in_memory(e, products->instructions[0], CPU_LEFT)};
    LLVMValueRef *results = &arguments[1 + 2 * count];
    for (uint32_t i = 0; i < count; i++) {
        arguments[1 + i] = in_memory(e, products->instructions[i], CPU_RIGHT);
        arguments[1 + count + i] = in_memory(e, products->instructions[i], CPU_ADDEND);
        results[i] = cpu_stack(b, sizeof(float[ELEMENTS]));
    }
    LLVMValueRef *subroutine = &e->product_subroutines[count - 1];
    *subroutine = *subroutine ? *subroutine : build_subroutine(b, count);
    cpu_call(b, *subroutine, b->nothing, arguments, 1 + 3 * count);
    for (uint32_t i = 0; i < count; i++) {
        const struct ir_instruction *at = products->instructions[i];
        *place_of(e, (struct stored_matrix){at->region, {&at->results[0], &at->results[1]}, true}) =
            results[i];
        LLVMValueRef rows[SIDE];
        for (int row = 0; row < SIDE; row++) {
            rows[row] = cpu_load(b, llvm.VectorType(b->f32, SIDE), row_in(b, results[i], row));
        }
        define_results(e, at, rows);
    }
}

void cpu_emit_matrix_product(struct cpu_emitter *e, const struct ir_instruction *at) {
    const struct cpu_products *products = e->program->products[at->id];
    if (products) {
        (products->are_in_memory ? multiply_in_memory : multiply_in_registers)(e, products);
    }
}
