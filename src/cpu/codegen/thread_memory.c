// Thread memory is interleaved: a row holds the same 32-bit word of all 32 lanes. An index that the
// lanes share, as in most loops over a local array, is then a plain vector access.
#include "cpu/codegen/address.h"

enum {
    WORD = 4
};

static LLVMValueRef bytes_to_bits(struct cpu_builder *b, LLVMValueRef bytes) {
    return cpu_binary(b, LLVMShl, bytes, cpu_i32(b, 3));
}

// Each basic block gets a pointer of its own, which LLVM cannot see through. Otherwise LLVM moves
// every address out of its loop and then back in, which takes time quadratic in their number.
static LLVMValueRef first_row(struct cpu_emitter *e) {
    struct cpu_builder *b = e->b;
    if (!e->first_row || llvm.GetInstructionParent(e->first_row) != cpu_current_block(b)) {
        LLVMValueRef offset = cpu_multiply(b, e->first_lane, cpu_i32(b, WORD));
        cpu_store(b, cpu_offset(b, e->frame, offset), e->lane_table);
        e->first_row = cpu_load(b, b->pointer, e->lane_table);
        llvm.SetVolatile(e->first_row, true);
    }
    return e->first_row;
}

struct local_word {
    LLVMValueRef pointer; // To a row, or to a word for each lane.
    LLVMValueRef offset;  // Of `pointer`, from the first row.
    LLVMValueRef shift;   // Of the byte within the word, in bits.
    LLVMValueRef inside;
};

static struct local_word find_word(struct cpu_emitter *e, const struct cpu_address *address,
                                   LLVMValueRef inside, uint32_t byte) {
    struct cpu_builder *b = e->b;
    LLVMValueRef place = cpu_resize(b, address->object.place, b->i32, false);
    LLVMValueRef offset =
        cpu_add(b, cpu_offsets(e, address, b->i32), cpu_add(b, place, cpu_i32(b, byte)));
    offset = cpu_select(b, inside, offset, cpu_i32(b, 0));
    LLVMValueRef row =
        cpu_multiply(b, cpu_and(b, offset, cpu_i32(b, -WORD)), cpu_i32(b, IR_LANE_COUNT));
    if (cpu_is_vector(row)) {
        row = cpu_add(b, row, cpu_multiply(b, cpu_lane_indices(b), cpu_i32(b, WORD)));
    }
    return (struct local_word){
        .pointer = cpu_offset(b, first_row(e), row),
        .offset = row,
        .shift = bytes_to_bits(b, cpu_and(b, offset, cpu_i32(b, WORD - 1))),
        .inside = inside,
    };
}

// Lanes that are outside their object have been sent to the first word, so all can load.
static LLVMValueRef read_word(struct cpu_builder *b, struct local_word word) {
    return cpu_is_vector(word.pointer)
               ? cpu_gather(b, b->i32, word.pointer, cpu_bool(b, true))
               : cpu_load(b, b->lanes == 1 ? b->i32 : cpu_lanes_of(b, b->i32), word.pointer);
}

// With the lanes that are off sent to a spare row, the scalar stores need no branches. Their
// operands come from memory, which is quicker than taking vectors apart.
static void store_each_lane(struct cpu_emitter *e, struct local_word word, LLVMValueRef bits,
                            LLVMValueRef mask) {
    struct cpu_builder *b = e->b;
    LLVMValueRef rows = first_row(e);
    LLVMValueRef lines[] = {cpu_scratch_values(e, 0), cpu_scratch_values(e, 1)};
    LLVMValueRef spare = cpu_i32(b, e->program->spare_row_offset);
    cpu_store(b, cpu_select(b, mask, word.offset, spare), lines[0]);
    cpu_store(b, cpu_widen(b, bits), lines[1]);
    for (uint32_t lane = 0; lane < b->lanes; lane++) {
        LLVMValueRef operands[2];
        for (int i = 0; i < 2; i++) {
            operands[i] = cpu_load(b, b->i32, cpu_at(b, lines[i], (int64_t)lane * WORD));
            llvm.SetVolatile(operands[i], true);
        }
        cpu_store(b, operands[1], cpu_offset(b, rows, operands[0]));
    }
}

static void write_word(struct cpu_emitter *e, struct local_word word, LLVMValueRef bits,
                       uint32_t size, LLVMValueRef mask) {
    struct cpu_builder *b = e->b;
    if (size < WORD) {
        LLVMValueRef field = cpu_binary(b, LLVMShl, cpu_i32(b, (1 << 8 * size) - 1), word.shift);
        bits = cpu_or(b, cpu_and(b, read_word(b, word), cpu_not(b, field)),
                      cpu_binary(b, LLVMShl, bits, word.shift));
    }
    mask = cpu_and(b, mask, word.inside);
    if (!cpu_is_vector(word.pointer)) {
        cpu_store(b, cpu_select(b, mask, bits, read_word(b, word)), word.pointer);
    } else if (b->target.has_scatter) {
        cpu_scatter(b, bits, word.pointer, mask);
    } else {
        store_each_lane(e, word, bits, mask);
    }
}

void cpu_load_local(struct cpu_emitter *e, const struct cpu_address *address,
                    LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMValueRef inside = cpu_lanes_inside(e, address);
    uint32_t size = ir_type_size(address->type);
    uint32_t piece = address->plan->piece_size;
    LLVMTypeRef bits_type = cpu_type_of(b, ir_integer_of_size(size));
    for (uint32_t i = 0; i < address->count; i++) {
        LLVMValueRef zero = llvm.ConstNull(bits_type);
        LLVMValueRef value = zero;
        for (uint32_t byte = 0; byte < size && e->program->thread_memory_size; byte += piece) {
            struct local_word word = find_word(e, address, inside, i * size + byte);
            LLVMValueRef bits = read_word(b, word);
            bits = piece < WORD ? cpu_binary(b, LLVMLShr, bits, word.shift) : bits;
            bits = cpu_resize(b, bits, cpu_type_of(b, ir_integer_of_size(piece)), false);
            bits = cpu_resize(b, bits, bits_type, false);
            value = cpu_or(b, value,
                           cpu_binary(b, LLVMShl, bits, cpu_integer_like(bits, INT64_C(8) * byte)));
        }
        results[i] = cpu_cast(b, LLVMBitCast, cpu_select(b, inside, value, zero),
                              cpu_type_of(b, address->type));
    }
}

void cpu_store_local(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    LLVMValueRef inside = cpu_lanes_inside(e, address);
    uint32_t size = ir_type_size(address->type);
    uint32_t piece = address->plan->piece_size;
    for (uint32_t i = 0; i < address->count && e->program->thread_memory_size; i++) {
        LLVMValueRef value = cpu_cast(b, LLVMBitCast, cpu_stored_value(e, address, i),
                                      cpu_type_of(b, ir_integer_of_size(size)));
        for (uint32_t byte = 0; byte < size; byte += piece) {
            LLVMValueRef bits =
                cpu_binary(b, LLVMLShr, value, cpu_integer_like(value, INT64_C(8) * byte));
            bits = cpu_resize(b, bits, cpu_type_of(b, ir_integer_of_size(piece)), false);
            write_word(e, find_word(e, address, inside, i * size + byte),
                       cpu_resize(b, bits, b->i32, false), piece, address->mask);
        }
    }
}
