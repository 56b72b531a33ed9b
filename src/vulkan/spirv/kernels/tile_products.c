// Prepares products of 8x8 matrices of halves for a GPU's 16x8x8 product.
//
// Loading cooperative matrices from memory would serve only tiles that lie at one stride and whose
// elements the kernel never touches. Instead every matrix stays in the lanes' own values, and only
// the product is the GPU's. That asks two things of the code. The right factor is wanted
// transposed, so it is loaded that way if it comes straight from memory, and shuffled otherwise.
// And two products with the same right factor make one, so the first waits for the second.
#include "vulkan/spirv/kernels/passes.h"

#include "ir/analysis/accesses.h"
#include "ir/analysis/lanes.h"
#include "ir/fold.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "vulkan/spirv/kernels/scalars.h"

enum {
    FACTOR_ELEMENTS = 4, // The first operands: two of the left factor, and two of the right.
    RIGHT_FACTOR = 2,
    SELECT_DEPTH = 3,
    HALF_SIZE = 2,
};

// A matrix in memory, whose element (r, c) is at `corner + bytes + r * row_step + c * column_step`.
struct stored_matrix {
    const struct ir_value *corner; // The same in all lanes.
    int64_t bytes, row_step, column_step;
};

struct right_factor {
    struct stored_matrix stored;          // If `corner` is not NULL.
    struct ir_value *transposed[2];       // New halves, once they have been made.
    const struct ir_instruction *waiting; // While planning: the last product that has no partner.
};

struct product {
    struct right_factor *right;         // NULL unless it becomes a tile product.
    const struct ir_instruction *upper; // The earlier one that waits for it.
    bool waits;
};

struct tiler {
    struct ir_rewriter rewriter;
    struct ir_lanes lanes;
    struct product *products;      // By instruction.
    struct right_factor **reloads; // By LOAD: what is loaded again after it.
    uint32_t *first_users;         // By instruction: the id of the first that uses its results.
    struct map right_factors;      // By their two elements.
};

bool spirv_begins_tile_pair(const struct ir_instruction *at) {
    const struct ir_instruction *next = at->next;
    if (!spirv_is_tile_product(at) || !spirv_is_tile_product(next)) {
        return false;
    }
    for (uint32_t i = 0; i < next->operand_count; i++) {
        bool is_right = i >= RIGHT_FACTOR && i < FACTOR_ELEMENTS;
        if (is_right ? next->operands[i] != at->operands[i]
                     : ir_defined_by(next->operands[i], IR_MATRIX_MULTIPLY_ADD) == at) {
            return false;
        }
    }
    return true;
}

bool spirv_has_tile_products(const struct ir_shader *kernel) {
    const struct ir_instruction *at = kernel->code->body->first;
    while (at && !spirv_is_tile_product(at)) {
        at = ir_next_in_program(at);
    }
    return at != NULL;
}

// ---- Planning

static bool is_half(const struct ir_value *value, int depth) {
    if (ir_is_constant(value)) {
        uint64_t half = ir_fold_convert(value->bits, IR_F32, true, IR_F16, true);
        return ir_fold_convert(half, IR_F16, true, IR_F32, true) == value->bits;
    }
    const struct ir_instruction *choice = ir_defined_by(value, IR_SELECT);
    if (choice && depth < SELECT_DEPTH) {
        return is_half(choice->operands[1], depth + 1) && is_half(choice->operands[2], depth + 1);
    }
    return spirv_widened_half(value) != NULL;
}

static bool multiplies_halves(const struct ir_instruction *at) {
    bool holds = at->opcode == IR_MATRIX_MULTIPLY_ADD;
    for (uint32_t i = 0; holds && i < FACTOR_ELEMENTS; i++) {
        holds = is_half(at->operands[i], 0);
    }
    return holds;
}

// Scans and quads need the GPU's lanes in Metal's order. The emitter does not put textures in terms
// of the memory model that cooperative matrices come with.
static bool rules_out_tiles(const struct ir_instruction *at) {
    switch (at->opcode) {
    case IR_QUAD_SHUFFLE:
    case IR_SIMD_SCAN_INCLUSIVE:
    case IR_SIMD_SCAN_EXCLUSIVE:
        return true;
    case IR_SIMD_REDUCE:
        return at->immediate.group.width != IR_LANE_COUNT;
    default:
        return ir_takes_texture(at->opcode);
    }
}

static bool can_use_tiles(const struct ir_shader *kernel) {
    bool has_product = false;
    for (const struct ir_instruction *at = kernel->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (rules_out_tiles(at)) {
            return false;
        }
        has_product |= multiplies_halves(at);
    }
    return has_product;
}

static bool is_divergent(const struct tiler *tiler, const struct ir_instruction *at) {
    do {
        at = at->region->owner;
    } while (at && !tiler->lanes.constructs[at->id].is_divergent);
    return at != NULL;
}

// The id of the instruction from which some lanes of a SIMD-group may have returned without the
// others.
static uint32_t first_thinned(const struct tiler *tiler) {
    const struct ir_instruction *at = tiler->rewriter.shader->code->body->first;
    while (at && !(at->opcode == IR_RETURN && is_divergent(tiler, at))) {
        at = ir_next_in_program(at);
    }
    while (at && ir_is_in_loop(at->region->owner)) {
        at = at->region->owner;
    }
    return at ? at->id : UINT32_MAX;
}

// Finds where a loaded half is in each lane, from a pointer that they share. NULL if that is not
// constant.
static const struct ir_value *locate(const struct tiler *tiler, const struct ir_value *half,
                                     int64_t offsets[IR_LANE_COUNT]) {
    const struct ir_value *pointer = half->definition->operands[0];
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        offsets[lane] = (half - half->definition->results) * HALF_SIZE;
    }
    for (; !ir_is_uniform(&tiler->lanes, pointer); pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *offset = ir_defined_by(pointer, IR_OFFSET);
        const struct ir_instruction *index = ir_defined_by(pointer, IR_INDEX);
        const struct ir_lane_pattern *steps =
            index ? tiler->lanes.patterns[index->operands[1]->id] : NULL;
        if (!offset && !ir_pattern_is_constant(steps)) {
            return NULL;
        }
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            int64_t count = offset ? offset->immediate.offset : steps->offset[lane];
            if (count < 0 || count > INT16_MAX * 1024L ||
                (index && index->immediate.index.stride > 8)) {
                return NULL;
            }
            offsets[lane] += offset ? count : count * index->immediate.index.stride;
        }
    }
    return pointer;
}

static bool find_stored_matrix(const struct tiler *tiler, struct ir_value *const halves[2],
                               struct stored_matrix *found) {
    int64_t offsets[2][IR_LANE_COUNT];
    struct stored_matrix matrix = {locate(tiler, halves[0], offsets[0])};
    if (!matrix.corner || locate(tiler, halves[1], offsets[1]) != matrix.corner) {
        return false;
    }
    matrix.bytes = offsets[0][0];
    matrix.row_step = offsets[0][ir_matrix_lane(1, 0)] - matrix.bytes;
    matrix.column_step = offsets[1][0] - matrix.bytes;
    for (uint32_t i = 0; i < 2 * IR_LANE_COUNT; i++) {
        uint32_t lane = i / 2;
        if (offsets[i % 2][lane] !=
            matrix.bytes + IR_MATRIX_ROW(lane) * matrix.row_step +
                (IR_MATRIX_FIRST_COLUMN(lane) + i % 2) * matrix.column_step) {
            return false;
        }
    }
    if (matrix.row_step < 0 || matrix.column_step < 0) {
        return false;
    }
    *found = matrix;
    return true;
}

// The LOAD of the second half, if both are loaded from shared memory at one point of the program.
static const struct ir_instruction *loaded_together(struct ir_value *const halves[2]) {
    const struct ir_instruction *loads[2];
    for (int i = 0; i < 2; i++) {
        loads[i] = halves[i] ? ir_defined_by(halves[i], IR_LOAD) : NULL;
        if (!loads[i] || loads[i]->immediate.access.is_volatile ||
            loads[i]->operands[0]->type == IR_THREAD_POINTER) {
            return NULL;
        }
    }
    const struct ir_instruction *at = loads[0];
    while (at != loads[1] && (at->opcode == IR_LOAD || ir_opcode_is(at->opcode, IR_PURE))) {
        at = at->next;
    }
    return at == loads[1] ? at : NULL;
}

static struct right_factor *right_factor_of(struct tiler *tiler, const struct ir_instruction *at) {
    struct arena *arena = &tiler->rewriter.shader->scratch;
    struct ir_value *const *elements = at->operands + RIGHT_FACTOR;
    struct map_entry *entry =
        map_insert(arena, &tiler->right_factors, elements, sizeof(struct ir_value *[2]));
    if (!entry->value) {
        struct right_factor *right = entry->value = ARENA_NEW(arena, struct right_factor);
        struct ir_value *halves[] = {spirv_widened_half(elements[0]),
                                     spirv_widened_half(elements[1])};
        const struct ir_instruction *load = loaded_together(halves);
        if (load && !tiler->reloads[load->id] &&
            find_stored_matrix(tiler, halves, &right->stored)) {
            tiler->reloads[load->id] = right;
        }
    }
    return entry->value;
}

static void plan_product(struct tiler *tiler, const struct ir_instruction *at) {
    struct product *product = &tiler->products[at->id];
    product->right = right_factor_of(tiler, at);
    const struct ir_instruction *upper = product->right->waiting;
    product->right->waiting = at;
    if (upper && upper->region == at->region && tiler->first_users[upper->id] > at->id) {
        product->upper = upper;
        tiler->products[upper->id].waits = true;
        product->right->waiting = NULL;
    }
}

static void plan(struct tiler *tiler) {
    const struct ir_instruction *first = tiler->rewriter.shader->code->body->first;
    for (const struct ir_instruction *at = first; at; at = ir_next_in_program(at)) {
        for (uint32_t i = 0; i < at->operand_count; i++) {
            const struct ir_instruction *used =
                at->operands[i] ? ir_defined_by(at->operands[i], IR_MATRIX_MULTIPLY_ADD) : NULL;
            if (used && !tiler->first_users[used->id]) {
                tiler->first_users[used->id] = at->id;
            }
        }
    }
    uint32_t end = first_thinned(tiler);
    for (const struct ir_instruction *at = first; at && at->id < end; at = ir_next_in_program(at)) {
        if (multiplies_halves(at) && !is_divergent(tiler, at)) {
            plan_product(tiler, at);
        }
    }
}

// ---- Rewriting

// The bits of `value` in `mask`, moved left by `shift`, or right if that is negative.
static struct ir_value *field(struct ir_builder *builder, struct ir_value *value, uint32_t mask,
                              int shift) {
    value = ir_binary(builder, IR_AND, value, ir_constant(builder, IR_I32, mask));
    return ir_binary(builder, shift < 0 ? IR_SHIFT_RIGHT_UNSIGNED : IR_SHIFT_LEFT, value,
                     ir_constant(builder, IR_I32, shift < 0 ? -shift : shift));
}

static struct ir_value *two_fields(struct ir_builder *builder, struct ir_value *value,
                                   uint32_t high, int high_shift, uint32_t low, int low_shift) {
    struct ir_value *upper = field(builder, value, high, high_shift);
    return ir_binary(builder, IR_OR, upper, field(builder, value, low, low_shift));
}

// IR_MATRIX_ROW of this lane, and half its IR_MATRIX_FIRST_COLUMN.
struct place {
    struct ir_value *row, *pair;
};

static struct place own_place(struct ir_builder *builder) {
    struct ir_value *lane =
        ir_slot(builder, IR_BUILTIN, IR_I32, IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, 0);
    struct ir_value *row = two_fields(builder, lane, 16, -2, 6, -1);
    return (struct place){row, two_fields(builder, lane, 8, -2, 1, 0)};
}

static void load_transposed(struct ir_rewriter *rewriter, struct right_factor *right) {
    struct ir_builder *builder = &rewriter->builder;
    const struct stored_matrix *matrix = &right->stored;
    struct place own = own_place(builder);
    struct ir_value *pointer = ir_rewritten(rewriter, matrix->corner);
    pointer = ir_index(builder, pointer, own.row, false, matrix->column_step);
    pointer = ir_index(builder, pointer, own.pair, false, 2 * matrix->row_step);
    for (int i = 0; i < 2; i++) {
        ir_load(builder, ir_offset(builder, pointer, matrix->bytes + i * matrix->row_step),
                (struct ir_access){HALF_SIZE}, IR_F16, 1, &right->transposed[i]);
    }
}

static struct ir_value *as_half(struct ir_rewriter *rewriter, const struct ir_value *old) {
    struct ir_builder *builder = &rewriter->builder;
    const struct ir_instruction *choice = ir_defined_by(old, IR_SELECT);
    if (choice) {
        struct ir_value *if_true = as_half(rewriter, choice->operands[1]);
        return ir_select(builder, ir_rewritten(rewriter, choice->operands[0]), if_true,
                         as_half(rewriter, choice->operands[2]));
    }
    return ir_is_constant(old)
               ? ir_convert(builder, ir_rewritten(rewriter, old), true, IR_F16, true)
               : ir_rewritten(rewriter, spirv_widened_half(old));
}

// Both of a lane's halves travel in one word.
static void shuffle_transposed(struct ir_rewriter *rewriter, const struct ir_instruction *old,
                               struct right_factor *right) {
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value *word = ir_constant(builder, IR_I32, 0);
    for (int i = 0; i < 2; i++) {
        struct ir_value *bits =
            spirv_bits_of(builder, as_half(rewriter, old->operands[RIGHT_FACTOR + i]));
        word = ir_binary(builder, IR_OR, word, field(builder, bits, UINT32_MAX, 16 * i));
    }
    struct place own = own_place(builder);
    struct ir_value *of_row = two_fields(builder, own.pair, 2, 3, 1, 2);
    struct ir_value *of_column = two_fields(builder, own.row, 4, 1, 2, -1);
    struct ir_value *lane = ir_binary(builder, IR_OR, of_row, of_column);
    for (uint32_t i = 0; i < 2; i++) {
        struct ir_value *holder =
            ir_binary(builder, IR_OR, lane, ir_constant(builder, IR_I32, ir_matrix_lane(i, 0)));
        struct ir_value *held =
            ir_compute(builder, IR_SIMD_SHUFFLE, IR_I32, (union ir_immediate){0},
                       (struct ir_value *[]){word, holder}, 2);
        held = ir_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, held, field(builder, own.row, 1, 4));
        right->transposed[i] = spirv_from_bits(builder, IR_F16, held);
    }
}

static struct ir_value **tile_operands(struct tiler *tiler, const struct ir_instruction *old) {
    struct ir_rewriter *rewriter = &tiler->rewriter;
    struct right_factor *right = tiler->products[old->id].right;
    if (!right->transposed[0] || !ir_is_in_scope(right->transposed[0])) {
        shuffle_transposed(rewriter, old, right);
    }
    struct ir_value **operands = ir_rewritten_operands(rewriter, old);
    for (uint32_t i = 0; i < FACTOR_ELEMENTS; i++) {
        struct ir_value *half = i < RIGHT_FACTOR ? as_half(rewriter, old->operands[i])
                                                 : right->transposed[i - RIGHT_FACTOR];
        operands[i] = ir_convert(&rewriter->builder, half, true, IR_F32, true);
    }
    return operands;
}

static void emit_product(struct ir_rewriter *rewriter, const struct ir_instruction *old,
                         struct ir_value *const *operands) {
    struct ir_instruction *product =
        ir_emit(&rewriter->builder, IR_MATRIX_MULTIPLY_ADD,
                (union ir_immediate){SPIRV_TILE_PRODUCT}, operands, old->operand_count, IR_F32, 2);
    for (int i = 0; i < 2; i++) {
        rewriter->values[old->results[i].id] = &product->results[i];
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct tiler *tiler = (struct tiler *)rewriter;
    const struct product *product = &tiler->products[old->id];
    if (!product->right) {
        ir_rewrite_copy(rewriter, old);
    } else if (!product->waits) {
        struct ir_value **operands = tile_operands(tiler, old);
        if (product->upper) {
            emit_product(rewriter, product->upper, tile_operands(tiler, product->upper));
        }
        emit_product(rewriter, old, operands);
    }
    if (tiler->reloads[old->id]) {
        load_transposed(rewriter, tiler->reloads[old->id]);
    }
}

void spirv_tile_products(struct ir_shader *kernel, const uint32_t local_size[3]) {
    // Vulkan promises full subgroups only if the width is a multiple of their size.
    if (local_size[0] == 0 || local_size[0] % IR_LANE_COUNT != 0 || !can_use_tiles(kernel)) {
        return;
    }
    struct tiler tiler = {
        .rewriter = {.shader = kernel, .visit = visit},
        .lanes = ir_analyze_lanes(&kernel->scratch, kernel,
                                  (struct ir_lane_layout){.row_length = IR_LANE_COUNT}),
        .products = IR_TABLE_BY_INSTRUCTION(kernel, struct product),
        .reloads = IR_TABLE_BY_INSTRUCTION(kernel, struct right_factor *),
        .first_users = IR_TABLE_BY_INSTRUCTION(kernel, uint32_t),
    };
    plan(&tiler);
    ir_rewrite(&tiler.rewriter);
    ir_remove_dead_code(kernel);
}
