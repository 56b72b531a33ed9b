// Turns local variables into SSA values.
//
// A local is promoted if every use is a load or a store at a constant offset inside it. Splitting
// by declared members would fail on unions and on `reinterpret_cast`, which quantised kernels use
// on every block. So it is cut wherever any access begins or ends, each piece becomes a variable,
// and an access that spans several pieces joins or splits them with shifts.
#include "ir/passes/passes.h"

#include "ir/analysis/origins.h"
#include "ir/passes/rewrite.h"

// Larger arrays are rarely indexed by constants alone, and would cost more to analyse than to keep.
enum {
    LARGEST_PROMOTED_SIZE = 4096
};

struct piece {
    uint32_t size;
    enum ir_type type;  // IR_VOID until an access has been seen.
    bool holds_numbers; // Something other than 0 or 1 may be stored in it.
    const struct ir_instruction *declaration;
};

struct local {
    bool stays_in_memory;
    bool *is_cut;       // By byte, and one more: a piece begins here.
    uint32_t *piece_at; // By byte, where one begins.
    uint32_t first_piece;
    uint32_t piece_count;
};

struct promotion {
    struct ir_rewriter rewriter;
    struct local *locals; // By LOCAL instruction.
    ARRAY(struct piece) pieces;
    ir_variable_list *changed;
    uint32_t *last_store; // By piece: the instruction that last stored it.
};

// The values that a load or a store moves, and where.
struct access {
    struct local *local;
    uint32_t offset;
    uint32_t count;
    enum ir_type type;
    uint32_t size; // Of one value.
};

static struct local *local_of(struct promotion *promotion, struct ir_value *pointer) {
    const struct ir_instruction *declaration =
        ir_defined_by(ir_split_offset(pointer).base, IR_LOCAL);
    return declaration ? &promotion->locals[declaration->id] : NULL;
}

// `local` is NULL unless the instruction is an access wholly inside a local that may be promoted.
static struct access describe_access(struct promotion *promotion,
                                     const struct ir_instruction *instruction) {
    bool is_load = instruction->opcode == IR_LOAD;
    if (!is_load && instruction->opcode != IR_STORE) {
        return (struct access){0};
    }
    struct ir_displacement place = ir_split_offset(instruction->operands[0]);
    struct access access = {
        .offset = (uint32_t)place.bytes,
        .count = is_load ? instruction->result_count : instruction->operand_count - 1,
        .type = is_load ? instruction->results[0].type : instruction->operands[1]->type,
    };
    access.size = ir_type_size(access.type);
    if (ir_variable_holding(place, IR_LOCAL, access.count * access.size)) {
        struct local *local = local_of(promotion, place.base);
        access.local = local->stays_in_memory ? NULL : local;
    }
    return access;
}

static void find_cuts(struct promotion *promotion, struct ir_origins origins,
                      const struct ir_instruction *at) {
    if (at->opcode == IR_LOCAL) {
        uint32_t size = at->immediate.variable->size;
        struct local *local = &promotion->locals[at->id];
        local->stays_in_memory = origins.is_indexed[at->id] || size > LARGEST_PROMOTED_SIZE;
        if (!local->stays_in_memory) {
            local->is_cut = ARENA_ARRAY(&promotion->rewriter.shader->scratch, bool, size + 1);
        }
    } else if (at->opcode == IR_LOAD || at->opcode == IR_STORE) {
        struct local *local = local_of(promotion, at->operands[0]);
        struct access access = describe_access(promotion, at);
        if (local && !access.local) {
            local->stays_in_memory = true; // The access strays outside it.
        }
        for (uint32_t i = 0; access.local && i <= access.count; i++) {
            access.local->is_cut[access.offset + i * access.size] = true;
        }
    }
}

static void cut_into_pieces(struct promotion *promotion, const struct ir_instruction *declaration) {
    struct arena *scratch = &promotion->rewriter.shader->scratch;
    struct local *local = &promotion->locals[declaration->id];
    uint32_t size = declaration->immediate.variable->size;
    local->piece_at = ARENA_ARRAY(scratch, uint32_t, size);
    local->first_piece = promotion->pieces.count;
    for (uint32_t offset = 0; offset < size;) {
        uint32_t length = 1;
        while (length < 8 && offset + length < size && !local->is_cut[offset + length]) {
            length++;
        }
        length = 1U << (31 - __builtin_clz(length)); // There is no three-byte integer.
        local->piece_at[offset] = promotion->pieces.count;
        ARRAY_PUSH(scratch, &promotion->pieces, {.size = length, .declaration = declaration});
        offset += length;
    }
    local->piece_count = promotion->pieces.count - local->first_piece;
}

static bool is_zero_or_one(const struct ir_value *value) {
    const struct ir_instruction *extension = ir_defined_by(value, IR_EXTEND_UNSIGNED);
    return extension ? extension->operands[0]->type == IR_BOOL
                     : ir_is_constant(value) && value->bits <= 1;
}

// Adds the piece to each construct between the store and the declaration. A construct that began
// before the previous store to the piece, and is still open, has it already.
static void note_change(struct promotion *promotion, const struct ir_instruction *store,
                        uint32_t piece) {
    uint32_t known =
        MAXIMUM(promotion->last_store[piece], promotion->pieces.items[piece].declaration->id);
    for (const struct ir_instruction *owner = store->region->owner; owner && owner->id > known;
         owner = owner->region->owner) {
        ARRAY_PUSH(&promotion->rewriter.shader->scratch, &promotion->changed[owner->id], piece);
    }
    promotion->last_store[piece] = store->id;
}

static void note_access(struct promotion *promotion, const struct ir_instruction *at) {
    struct access access = describe_access(promotion, at);
    for (uint32_t done = 0; access.local && done < access.count * access.size;) {
        uint32_t index = access.local->piece_at[access.offset + done];
        struct piece *piece = &promotion->pieces.items[index];
        // Integers are often only the means of copying or clearing, so any other type wins.
        if (piece->size == access.size && (piece->type == IR_VOID || !ir_is_integer(access.type))) {
            piece->type = access.type;
        }
        if (at->opcode == IR_STORE) {
            piece->holds_numbers |= !is_zero_or_one(at->operands[1 + done / access.size]);
            note_change(promotion, at, index);
        }
        done += piece->size;
    }
}

// A byte that only ever holds a bool is kept as one: across lanes, that is a mask.
static void choose_type(struct piece *piece) {
    if (piece->size == 1 && !piece->holds_numbers) {
        piece->type = IR_BOOL;
    } else if (piece->type == IR_VOID) {
        piece->type = ir_integer_of_size(piece->size);
    }
}

static struct ir_value *as_integer(struct ir_builder *builder, struct ir_value *value,
                                   enum ir_type type) {
    if (value->type != IR_BOOL) {
        value = ir_reinterpret(builder, ir_integer_of_size(ir_type_size(value->type)), value);
    }
    return ir_convert(builder, value, false, type, false);
}

static struct ir_value *read_value(struct promotion *promotion, struct access access,
                                   uint32_t offset) {
    struct ir_builder *builder = &promotion->rewriter.builder;
    uint32_t index = access.local->piece_at[offset];
    if (promotion->pieces.items[index].type == access.type) {
        return promotion->rewriter.variables[index];
    }
    enum ir_type integer = ir_integer_of_size(access.size);
    struct ir_value *whole = ir_constant(builder, integer, 0);
    for (uint64_t done = 0; done < access.size; done += promotion->pieces.items[index++].size) {
        struct ir_value *part = as_integer(builder, promotion->rewriter.variables[index], integer);
        part = ir_binary(builder, IR_SHIFT_LEFT, part, ir_constant(builder, integer, done * 8));
        whole = ir_binary(builder, IR_OR, whole, part);
    }
    return ir_reinterpret(builder, access.type, whole);
}

static void write_value(struct promotion *promotion, struct access access, uint32_t offset,
                        struct ir_value *value) {
    struct ir_builder *builder = &promotion->rewriter.builder;
    uint32_t index = access.local->piece_at[offset];
    if (promotion->pieces.items[index].type == access.type) {
        promotion->rewriter.variables[index] = value;
        return;
    }
    struct ir_value *whole = as_integer(builder, value, ir_integer_of_size(access.size));
    for (uint64_t done = 0; done < access.size; done += promotion->pieces.items[index++].size) {
        const struct piece *piece = &promotion->pieces.items[index];
        struct ir_value *shift = ir_constant(builder, whole->type, done * 8);
        struct ir_value *part = ir_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, whole, shift);
        part = ir_convert(builder, part, false, ir_integer_of_size(piece->size), false);
        promotion->rewriter.variables[index] =
            piece->type == IR_BOOL ? ir_convert(builder, part, false, IR_BOOL, false)
                                   : ir_reinterpret(builder, piece->type, part);
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct promotion *promotion = (struct promotion *)rewriter;
    bool is_address = old->opcode == IR_LOCAL || old->opcode == IR_OFFSET;
    const struct local *addressed = is_address ? local_of(promotion, old->results) : NULL;
    if (addressed && !addressed->stays_in_memory) {
        for (uint32_t i = 0; old->opcode == IR_LOCAL && i < addressed->piece_count; i++) {
            uint32_t index = addressed->first_piece + i;
            enum ir_type type = promotion->pieces.items[index].type;
            rewriter->variables[index] =
                old->immediate.variable->starts_unset
                    ? ir_compute(&rewriter->builder, IR_UNSET, type, old->immediate, NULL, 0)
                    : ir_constant(&rewriter->builder, type, 0);
        }
        return;
    }
    struct access access = describe_access(promotion, old);
    if (!access.local) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    for (uint32_t i = 0; i < access.count; i++) {
        uint32_t offset = access.offset + i * access.size;
        if (old->opcode == IR_LOAD) {
            rewriter->values[old->results[i].id] = read_value(promotion, access, offset);
        } else {
            write_value(promotion, access, offset, ir_rewritten(rewriter, old->operands[1 + i]));
        }
    }
}

static bool has_locals(const struct ir_instruction *at) {
    while (at && at->opcode != IR_LOCAL) {
        at = ir_next_in_program(at);
    }
    return at != NULL;
}

bool ir_promote_locals(struct ir_shader *shader) {
    const struct ir_instruction *first = shader->code->body->first;
    if (!has_locals(first)) {
        return false;
    }
    struct ir_origins origins = ir_find_origins(&shader->scratch, shader);
    struct promotion promotion = {
        .rewriter = {.shader = shader, .visit = visit, .has_changed = true},
        .locals = IR_TABLE_BY_INSTRUCTION(shader, struct local),
    };
    for (const struct ir_instruction *at = first; at; at = ir_next_in_program(at)) {
        find_cuts(&promotion, origins, at);
    }
    for (const struct ir_instruction *at = first; at; at = ir_next_in_program(at)) {
        if (at->opcode == IR_LOCAL && !promotion.locals[at->id].stays_in_memory) {
            cut_into_pieces(&promotion, at);
        }
    }
    if (promotion.pieces.count == 0) {
        arena_release(&shader->scratch);
        return false;
    }
    promotion.changed = IR_TABLE_BY_INSTRUCTION(shader, ir_variable_list);
    promotion.last_store = ARENA_ARRAY(&shader->scratch, uint32_t, promotion.pieces.count);
    for (const struct ir_instruction *at = first; at; at = ir_next_in_program(at)) {
        note_access(&promotion, at);
    }
    ARRAY_FOR_EACH(piece, &promotion.pieces) {
        choose_type(piece);
    }
    promotion.rewriter.changed = promotion.changed;
    promotion.rewriter.variables =
        ARENA_ARRAY(&shader->scratch, struct ir_value *, promotion.pieces.count);
    return ir_rewrite(&promotion.rewriter);
}
