// Thread memory, and accesses whose addresses follow no pattern. Both work in 32-bit words, the
// only size that processors gather well.
//
// Thread memory is interleaved: a row holds the same word of all 32 lanes. An index that the lanes
// share, as in most loops over a local array, is then a plain vector access.
#include "cpu/codegen/address.h"

enum {
    WORD = 4
};

static LLVMValueRef bytes_to_bits(struct cpu_builder *b, LLVMValueRef bytes) {
    return cpu_binary(b, LLVMShl, bytes, cpu_i32(b, 3));
}

// ---- Thread memory

struct local_word {
    LLVMValueRef pointer; // To a row, or to a word for each lane.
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
        cpu_multiply(b, cpu_and(b, offset, cpu_i32(b, -WORD)), cpu_i32(b, CPU_LANES));
    if (cpu_is_vector(row)) {
        row = cpu_add(b, row, cpu_multiply(b, cpu_lane_indices(b), cpu_i32(b, WORD)));
    }
    return (struct local_word){
        .pointer = cpu_offset(b, e->thread_memory, row),
        .shift = bytes_to_bits(b, cpu_and(b, offset, cpu_i32(b, WORD - 1))),
        .inside = inside,
    };
}

// Lanes that are outside their object have been sent to the first word, so all can load.
static LLVMValueRef read_word(struct cpu_builder *b, struct local_word word) {
    return cpu_is_vector(word.pointer) ? cpu_gather(b, b->i32, word.pointer, cpu_bool(b, true))
                                       : cpu_load(b, cpu_lanes_of(b, b->i32), word.pointer);
}

static void write_word(struct cpu_builder *b, struct local_word word, LLVMValueRef bits,
                       uint32_t size, LLVMValueRef mask) {
    LLVMValueRef old = read_word(b, word);
    if (size < WORD) {
        LLVMValueRef field = cpu_binary(b, LLVMShl, cpu_i32(b, (1 << 8 * size) - 1), word.shift);
        bits =
            cpu_or(b, cpu_and(b, old, cpu_not(b, field)), cpu_binary(b, LLVMShl, bits, word.shift));
    }
    mask = cpu_and(b, mask, word.inside);
    if (!cpu_is_vector(word.pointer)) {
        cpu_store(b, cpu_select(b, mask, bits, old), word.pointer);
    } else if (b->isa == CPU_ISA_AVX512) {
        cpu_scatter(b, bits, word.pointer, mask);
    } else {
        // Without a mask, the 32 scalar stores need no branches.
        cpu_scatter(b, cpu_select(b, mask, bits, old), word.pointer, cpu_bool(b, true));
    }
}

// The largest pieces of a value that are sure not to straddle two words. A cast can misalign a
// pointer, so this goes by the steps that made it, and not by its type.
static uint32_t piece_size(const struct cpu_emitter *e, const struct cpu_address *address) {
    uint64_t sizes = WORD | ir_type_size(address->type);
    const struct ir_value *pointer = address->instruction->operands[0];
    for (const struct ir_value *base = ir_pointer_base(pointer); pointer != base;
         pointer = pointer->definition->operands[0]) {
        sizes |= cpu_step_of(pointer->definition);
    }
    sizes |= ir_defined_by(pointer, IR_LOCAL) ? 0 : e->thread_pointer_steps;
    return (uint32_t)(sizes & -sizes);
}

void cpu_load_local(struct cpu_emitter *e, const struct cpu_address *address, LLVMValueRef inside,
                    LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    uint32_t size = ir_type_size(address->type);
    uint32_t piece = piece_size(e, address);
    LLVMTypeRef bits_type = cpu_type_of(b, ir_integer_of_size(size));
    for (uint32_t i = 0; i < address->count; i++) {
        LLVMValueRef zero = llvm.ConstNull(bits_type);
        LLVMValueRef value = zero;
        for (uint32_t byte = 0; byte < size && e->thread_memory; byte += piece) {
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

void cpu_store_local(struct cpu_emitter *e, const struct cpu_address *address,
                     LLVMValueRef inside) {
    struct cpu_builder *b = e->b;
    uint32_t size = ir_type_size(address->type);
    uint32_t piece = piece_size(e, address);
    for (uint32_t i = 0; i < address->count && e->thread_memory; i++) {
        LLVMValueRef value = cpu_cast(b, LLVMBitCast, cpu_stored_value(e, address, i),
                                      cpu_type_of(b, ir_integer_of_size(size)));
        for (uint32_t byte = 0; byte < size; byte += piece) {
            LLVMValueRef bits =
                cpu_binary(b, LLVMLShr, value, cpu_integer_like(value, INT64_C(8) * byte));
            bits = cpu_resize(b, bits, cpu_type_of(b, ir_integer_of_size(piece)), false);
            write_word(b, find_word(e, address, inside, i * size + byte),
                       cpu_resize(b, bits, b->i32, false), piece, address->mask);
        }
    }
}

// ---- Gathers

// The narrowest type that holds every offset inside the object.
static LLVMTypeRef offset_type(const struct cpu_emitter *e, const struct cpu_address *address) {
    bool may_be_large =
        e->site->options.reaches_large_buffers && address->space != IR_THREADGROUP_POINTER;
    return may_be_large ? e->b->i64 : e->b->i32;
}

static int64_t size_of(LLVMTypeRef integer) {
    return llvm.GetIntTypeWidth(integer) / 8;
}

// A word that would reach past the end of the object is read from further back, and shifted down.
// Even the smallest object starts with a whole word that can be read.
static LLVMValueRef gather_words(struct cpu_builder *b, const struct cpu_address *address,
                                 LLVMValueRef offsets, LLVMValueRef mask) {
    const struct cpu_object *object = &address->object;
    if (address->length == WORD) {
        return cpu_gather(b, b->i32, cpu_offset(b, object->memory, offsets), mask);
    }
    LLVMValueRef last = cpu_math(b, "llvm.usub.sat", CPU_VALUES(object->size, cpu_i64(b, WORD)));
    last = cpu_resize(b, cpu_subtract(b, last, object->before), cpu_element_type(offsets), true);
    LLVMValueRef from = cpu_math(b, "llvm.smin", CPU_VALUES(offsets, last));
    LLVMValueRef skipped = cpu_resize(b, cpu_subtract(b, offsets, from), b->i32, false);
    skipped = cpu_and(b, skipped, cpu_i32(b, WORD - 1));
    LLVMValueRef words = cpu_gather(b, b->i32, cpu_offset(b, object->memory, from), mask);
    return cpu_binary(b, LLVMLShr, words, bytes_to_bits(b, skipped));
}

// Lines the lanes' values up in scratch memory, `slot` elements for each lane, and returns them.
// One load for each lane is several times faster than a gather for each word.
static LLVMValueRef copy_lanes(struct cpu_emitter *e, const struct cpu_address *address,
                               LLVMValueRef inside, uint32_t slot) {
    enum {
        LANES_A_TURN = 4
    };
    struct cpu_builder *b = e->b;
    const struct cpu_object *object = &address->object;
    // Lanes that are outside read the object's first bytes, or zeros if it has too few.
    LLVMValueRef has_room = cpu_compare(b, LLVMIntUGE, object->size, cpu_i64(b, address->length));
    LLVMValueRef first_byte =
        cpu_offset(b, object->memory, cpu_subtract(b, cpu_i64(b, 0), object->before));
    first_byte = cpu_select(b, has_room, first_byte, e->zeros);
    LLVMTypeRef type = offset_type(e, address);
    LLVMValueRef offsets =
        cpu_add(b, cpu_offsets(e, address, type), cpu_resize(b, object->before, type, false));
    LLVMValueRef table = cpu_scratch_values(e, 0);
    LLVMValueRef line = cpu_scratch_values(e, 1);
    cpu_store(b, cpu_select(b, inside, offsets, llvm.ConstNull(type)), table);

    LLVMTypeRef element = cpu_type_of(b, address->type);
    int64_t slot_size = (int64_t)slot * ir_type_size(address->type);
    struct cpu_for turns = cpu_for(b, cpu_i64(b, 0), cpu_i64(b, CPU_LANES / LANES_A_TURN));
    LLVMValueRef first_lane = cpu_multiply(b, turns.index, cpu_i64(b, LANES_A_TURN));
    LLVMValueRef entries =
        cpu_offset(b, table, cpu_multiply(b, first_lane, cpu_i64(b, size_of(type))));
    LLVMValueRef parts[LANES_A_TURN];
    for (int64_t i = 0; i < LANES_A_TURN; i++) {
        LLVMValueRef offset = cpu_load(b, type, cpu_at(b, entries, i * size_of(type)));
        parts[i] = cpu_load(b, llvm.VectorType(element, address->count),
                            cpu_offset(b, first_byte, offset));
        parts[i] = cpu_shuffle(b, parts[i], NULL,
                               (int32_t[]){0, 1, 2, address->count == 4 ? 3 : -1}, slot);
    }
    cpu_store(b, cpu_concatenate(b, parts, LANES_A_TURN),
              cpu_offset(b, line, cpu_multiply(b, first_lane, cpu_i64(b, slot_size))));
    cpu_end_for(b, &turns);
    return cpu_load(b, llvm.VectorType(element, slot * CPU_LANES), line);
}

void cpu_gather_values(struct cpu_emitter *e, const struct cpu_address *address,
                       LLVMValueRef inside, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    if (address->length <= WORD && b->isa != CPU_ISA_BASELINE) {
        LLVMValueRef words =
            gather_words(b, address, cpu_offsets(e, address, offset_type(e, address)),
                         cpu_and(b, address->mask, inside));
        for (uint32_t i = 0; i < address->count; i++) {
            LLVMValueRef shift = cpu_i32(b, (int64_t)i * ir_types[address->type].bits);
            LLVMTypeRef bits_type = cpu_type_of(b, ir_integer_of_size(ir_type_size(address->type)));
            LLVMValueRef bits =
                cpu_resize(b, cpu_binary(b, LLVMLShr, words, shift), bits_type, false);
            results[i] = cpu_cast(b, LLVMBitCast, bits, cpu_type_of(b, address->type));
        }
        return;
    }
    uint32_t slot = address->count == 3 ? 4 : address->count;
    LLVMValueRef line = copy_lanes(e, address, inside, slot);
    for (uint32_t i = 0; i < address->count; i++) {
        int32_t indices[CPU_LANES];
        for (uint32_t lane = 0; lane < CPU_LANES; lane++) {
            indices[lane] = (int32_t)(lane * slot + i);
        }
        results[i] = cpu_select(b, inside, cpu_pick_lanes(b, line, slot * CPU_LANES, indices),
                                llvm.ConstNull(cpu_type_of(b, address->type)));
    }
}

// ---- Scatters

// Lines the lanes' values up in scratch memory, and gives each lane that is on one store.
static void store_each_lane(struct cpu_emitter *e, const struct cpu_address *address,
                            LLVMValueRef mask) {
    struct cpu_builder *b = e->b;
    LLVMValueRef values[4];
    for (uint32_t i = 0; i < address->count; i++) {
        values[i] = cpu_stored_value(e, address, i);
    }
    LLVMValueRef table = cpu_scratch_values(e, 0);
    LLVMValueRef line = cpu_scratch_values(e, 1);
    LLVMTypeRef type = offset_type(e, address);
    cpu_store(b, cpu_offsets(e, address, type), table);
    cpu_store(b, cpu_interleave(b, values, address->count), line);

    LLVMValueRef bits = cpu_mask_to_bits(b, mask);
    LLVMValueRef waiting = cpu_variable(b, b->i32);
    cpu_set(b, waiting, bits);
    struct cpu_for turns = cpu_for(b, cpu_i32(b, 0), cpu_math(b, "llvm.ctpop", CPU_VALUES(bits)));
    bits = cpu_get(b, waiting);
    cpu_set(b, waiting, cpu_and(b, bits, cpu_subtract(b, bits, cpu_i32(b, 1))));
    LLVMValueRef lane =
        cpu_intrinsic(b, "llvm.cttz", CPU_TYPES(b->i32), CPU_VALUES(bits, cpu_bool(b, true)));
    LLVMValueRef offset =
        cpu_load(b, type, cpu_offset(b, table, cpu_multiply(b, lane, cpu_i32(b, size_of(type)))));
    LLVMValueRef value =
        cpu_load(b, llvm.VectorType(cpu_type_of(b, address->type), address->count),
                 cpu_offset(b, line, cpu_multiply(b, lane, cpu_i32(b, address->length))));
    cpu_store(b, value, cpu_offset(b, address->object.memory, offset));
    cpu_end_for(b, &turns);
}

void cpu_scatter_values(struct cpu_emitter *e, const struct cpu_address *address,
                        LLVMValueRef inside) {
    struct cpu_builder *b = e->b;
    LLVMValueRef mask = cpu_and(b, address->mask, inside);
    if (b->isa != CPU_ISA_AVX512 || address->count > 1 || address->length < WORD) {
        store_each_lane(e, address, mask);
        return;
    }
    LLVMValueRef offsets = cpu_offsets(e, address, offset_type(e, address));
    cpu_scatter(b, cpu_stored_value(e, address, 0), cpu_offset(b, address->object.memory, offsets),
                mask);
}
