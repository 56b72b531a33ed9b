// Accesses that go through 32-bit words, the only size that processors gather well.
//
// Thread memory is interleaved: a row holds the same word of all 32 lanes. An index that the lanes
// share, as in most loops over a local array, is then a plain vector access.
#include "cpu/codegen/address.h"

enum {
    WORD = 4
};

static LLVMValueRef as_bits(struct cpu_builder *b, LLVMValueRef value) {
    return cpu_element_type(value) == b->f32 ? cpu_cast(b, LLVMBitCast, value, b->i32) : value;
}

// The value in the low bits of `low`, and if it takes two words, in `high`.
static LLVMValueRef from_words(struct cpu_builder *b, enum ir_type type, LLVMValueRef low,
                               LLVMValueRef high) {
    if (type == IR_F32) {
        return cpu_cast(b, LLVMBitCast, low, b->f32);
    }
    LLVMValueRef value = cpu_resize(b, low, cpu_type_of(b, type), false);
    if (!high) {
        return value;
    }
    return cpu_or(b, value,
                  cpu_binary(b, LLVMShl, cpu_resize(b, high, b->i64, false), cpu_i64(b, 32)));
}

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
                                       : cpu_load(b, cpu_lanes_of(b->i32), word.pointer);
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

void cpu_load_local(struct cpu_emitter *e, const struct cpu_address *address, LLVMValueRef inside,
                    LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    uint32_t size = ir_type_size(address->type);
    LLVMValueRef zero = llvm.ConstNull(cpu_type_of(b, address->type));
    for (uint32_t i = 0; i < address->count; i++) {
        if (!e->thread_memory) {
            results[i] = zero;
            continue;
        }
        struct local_word word = find_word(e, address, inside, i * size);
        LLVMValueRef low = read_word(b, word);
        low = size < WORD ? cpu_binary(b, LLVMLShr, low, word.shift) : low;
        LLVMValueRef high =
            size > WORD ? read_word(b, find_word(e, address, inside, i * size + WORD)) : NULL;
        results[i] = cpu_select(b, inside, from_words(b, address->type, low, high), zero);
    }
}

void cpu_store_local(struct cpu_emitter *e, const struct cpu_address *address,
                     LLVMValueRef inside) {
    struct cpu_builder *b = e->b;
    uint32_t size = ir_type_size(address->type);
    for (uint32_t i = 0; i < address->count && e->thread_memory; i++) {
        LLVMValueRef bits = as_bits(b, cpu_operand(e, address->instruction, i + 1));
        write_word(b, find_word(e, address, inside, i * size), cpu_resize(b, bits, b->i32, false),
                   size, address->mask);
        if (size > WORD) {
            LLVMValueRef high = cpu_binary(b, LLVMLShr, bits, cpu_i64(b, 32));
            write_word(b, find_word(e, address, inside, i * size + WORD),
                       cpu_resize(b, high, b->i32, false), WORD, address->mask);
        }
    }
}

// ---- Gathers

// Gives the word at `byte` of each lane's access. A word that would reach past the access, and so
// perhaps past the buffer, is read from further back and shifted down.
static LLVMValueRef gather_word(struct cpu_builder *b, const struct cpu_address *address,
                                LLVMValueRef offsets, uint32_t byte, LLVMValueRef inside) {
    const struct cpu_object *object = &address->object;
    if (address->length >= WORD) {
        uint32_t from = MINIMUM(byte, address->length - WORD);
        LLVMValueRef pointers = cpu_offset(b, cpu_at(b, object->memory, from), offsets);
        LLVMValueRef word = cpu_gather(b, b->i32, pointers, inside);
        return from == byte ? word
                            : cpu_binary(b, LLVMLShr, word, cpu_i32(b, INT64_C(8) * (byte - from)));
    }
    // Even the smallest object starts with a whole word that can be read.
    LLVMValueRef last = cpu_math(b, "llvm.usub.sat", CPU_VALUES(object->size, cpu_i64(b, WORD)));
    last = cpu_resize(b, cpu_subtract(b, last, object->before), b->i32, true);
    LLVMValueRef from = cpu_math(b, "llvm.smin", CPU_VALUES(offsets, last));
    LLVMValueRef skipped = cpu_and(b, cpu_subtract(b, offsets, from), cpu_i32(b, WORD - 1));
    LLVMValueRef word = cpu_gather(b, b->i32, cpu_offset(b, object->memory, from), inside);
    return cpu_binary(b, LLVMLShr, word, bytes_to_bits(b, skipped));
}

void cpu_gather_values(struct cpu_emitter *e, const struct cpu_address *address,
                       LLVMValueRef inside, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMValueRef offsets = cpu_offsets(e, address, b->i32);
    LLVMValueRef words[8] = {0};
    for (uint32_t byte = 0; byte < address->length; byte += WORD) {
        words[byte / WORD] = gather_word(b, address, offsets, byte, inside);
    }
    uint32_t size = ir_type_size(address->type);
    for (uint32_t i = 0; i < address->count; i++) {
        uint32_t byte = i * size;
        LLVMValueRef low = words[byte / WORD];
        low = byte % WORD ? cpu_binary(b, LLVMLShr, low, cpu_i32(b, INT64_C(8) * (byte % WORD)))
                          : low;
        results[i] = from_words(b, address->type, low, size > WORD ? words[byte / WORD + 1] : NULL);
    }
}
