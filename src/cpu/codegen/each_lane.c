// Accesses that take one plain load or store for each lane, of up to four words. Shuffles that stay
// within 128-bit blocks turn the words of four lanes into four words of each lane, and back.
#include "cpu/codegen/address.h"

enum {
    WORD = 4,
    BLOCK = 4, // Words.
    MOST_WORDS = CPU_MAX_SPAN_WORDS,
    MOST_REGISTERS = IR_LANE_COUNT / BLOCK,
    // Lanes that must not store write to this offset, in the padding before threadgroup memory.
    DUMP = -64,
};

// Where each lane's bytes are.
struct lane_pointers {
    const struct cpu_access_path *path; // If NULL, `e->lane_table` holds offsets from `base`.
    LLVMValueRef base;
    LLVMTypeRef offset_type;
    LLVMValueRef counts; // The lanes that are on and inside.
};

// ---- Addresses

static struct lane_pointers own_pointers(struct cpu_emitter *e, const struct cpu_address *address,
                                         LLVMValueRef counts) {
    struct cpu_builder *b = e->b;
    const struct cpu_object *object = &address->object;
    LLVMTypeRef type = cpu_offset_type(e, address);
    struct lane_pointers pointers = {.offset_type = type, .counts = counts};
    LLVMValueRef start = object->before;
    LLVMValueRef astray = llvm.ConstNull(type);
    if (!ir_opcode_is(address->instruction->opcode, IR_HAS_EFFECT)) {
        // Lanes that are off or out of bounds read the object's first bytes, or zeros if it is too
        // small.
        LLVMValueRef first = cpu_offset(b, object->memory, cpu_subtract(b, cpu_i64(b, 0), start));
        LLVMValueRef has_room =
            cpu_compare(b, LLVMIntUGE, object->size, cpu_i64(b, address->length));
        pointers.base = cpu_select(b, has_room, first, e->zeros);
    } else if (address->space == IR_THREADGROUP_POINTER && e->invocation->kernel) {
        pointers.base = e->invocation->kernel->threadgroup_memory;
        start = object->place;
        astray = cpu_i32(b, DUMP);
    } else {
        // The path's test has shown that every lane is on and in bounds.
        pointers.base = object->memory;
        pointers.counts = cpu_bool(b, true);
        start = cpu_i64(b, 0);
    }
    LLVMValueRef offsets = cpu_add(b, cpu_sum_of_terms(e, address, type) ?: llvm.ConstNull(type),
                                   cpu_resize(b, cpu_add(b, address->start, start), type, true));
    cpu_store(b, cpu_widen(b, cpu_select(b, pointers.counts, offsets, astray)), e->lane_table);
    return pointers;
}

static LLVMValueRef pointer_of(struct cpu_emitter *e, const struct cpu_address *address,
                               const struct lane_pointers *pointers, uint32_t lane) {
    struct cpu_builder *b = e->b;
    const struct cpu_access_path *path = pointers->path;
    if (!path) {
        int64_t size = llvm.GetIntTypeWidth(pointers->offset_type) / 8;
        LLVMValueRef offset =
            cpu_load(b, pointers->offset_type, cpu_at(b, e->lane_table, lane * size));
        llvm.SetVolatile(offset, true); // Reloading is cheaper than extracting from the vector.
        return cpu_offset(b, pointers->base, offset);
    }
    int first = path->first_lane[path->pattern->class_of[lane]];
    LLVMValueRef common = cpu_offset(b, address->object.memory, address->start);
    return cpu_at(b, cpu_offset(b, common, cpu_terms_in_lane(e, address, first)),
                  cpu_distance_in_class(path, lane));
}

// ---- Transposing

// In each block, takes the elements that `picks` name: 0 to 3 from `x`, and 4 to 7 from `y`.
static LLVMValueRef mix(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y,
                        const int picks[BLOCK]) {
    int32_t length = (int32_t)llvm.GetVectorSize(llvm.TypeOf(x));
    int32_t indices[IR_LANE_COUNT];
    for (int32_t i = 0; i < length; i++) {
        int pick = picks[i % BLOCK];
        indices[i] = i - i % BLOCK + pick % BLOCK + pick / BLOCK * length;
    }
    return cpu_shuffle(b, x, y, indices, length);
}

static void mix_pair(struct cpu_builder *b, LLVMValueRef *x, LLVMValueRef *y,
                     const int picks[2][BLOCK]) {
    LLVMValueRef first = mix(b, *x, *y, picks[0]);
    *y = mix(b, *x, *y, picks[1]);
    *x = first;
}

// Converts between `count` registers that each hold one word of all lanes, and the same words in
// the order of memory.
static void transpose(struct cpu_builder *b, LLVMValueRef *rows, uint32_t count, bool to_memory) {
    static const int zipped[2][BLOCK] = {{0, 4, 1, 5}, {2, 6, 3, 7}};
    static const int unzipped[2][BLOCK] = {{0, 2, 4, 6}, {1, 3, 5, 7}};
    static const int halves[2][BLOCK] = {{0, 1, 4, 5}, {2, 3, 6, 7}};
    if (count == 2) {
        mix_pair(b, &rows[0], &rows[1], to_memory ? zipped : unzipped);
    } else if (count == BLOCK) {
        mix_pair(b, &rows[0], &rows[1], zipped);
        mix_pair(b, &rows[2], &rows[3], zipped);
        mix_pair(b, &rows[0], &rows[2], halves);
        mix_pair(b, &rows[1], &rows[3], halves);
        LLVMValueRef second = rows[2];
        rows[2] = rows[1];
        rows[1] = second;
    }
}

// Some consecutive words of each lane, which one access moves.
struct chunk {
    uint32_t first_word;
    uint32_t word_count; // 1, 2 or 4.
    uint32_t length;     // In bytes. It may be less than a word at the end of an access.
};

static struct chunk chunk_at(const struct cpu_address *address, uint32_t word) {
    uint32_t left = address->length - MINIMUM(word * WORD, address->length);
    uint32_t count = left >= BLOCK * WORD ? BLOCK : left >= 2 * WORD ? 2 : 1;
    return (struct chunk){word, count, MINIMUM(count * WORD, left)};
}

// In memory's order, a lane's chunk is in this row, at this multiple of its own length.
static uint32_t row_of(struct chunk chunk, uint32_t lane) {
    return lane % BLOCK * chunk.word_count / BLOCK;
}

static uint32_t place_of(struct chunk chunk, uint32_t lane) {
    uint32_t per_block = BLOCK / chunk.word_count;
    return lane / BLOCK * per_block + lane % per_block;
}

// The chunk is typed as floats, which x86 can load straight into part of a register.
static LLVMTypeRef type_of(struct cpu_builder *b, struct chunk chunk) {
    if (chunk.length < WORD) {
        return b->i32;
    }
    return chunk.word_count == BLOCK ? llvm.VectorType(b->f32, BLOCK)
           : chunk.word_count == 2   ? b->f64
                                     : b->f32;
}

static LLVMValueRef load_chunk(struct cpu_builder *b, struct chunk chunk, LLVMValueRef pointer) {
    pointer = cpu_at(b, pointer, (int64_t)chunk.first_word * WORD);
    if (chunk.length >= WORD) {
        return cpu_load(b, type_of(b, chunk), pointer);
    }
    LLVMValueRef bits = cpu_load(b, llvm.IntTypeInContext(b->context, 8 * chunk.length), pointer);
    return cpu_resize(b, bits, b->i32, false);
}

static LLVMValueRef join(struct cpu_builder *b, const LLVMValueRef *pieces, uint32_t count) {
    if (cpu_is_vector(pieces[0])) {
        return cpu_concatenate(b, pieces, count);
    }
    LLVMValueRef row = llvm.GetPoison(llvm.VectorType(llvm.TypeOf(pieces[0]), count));
    for (uint32_t i = 0; i < count; i++) {
        row = llvm.BuildInsertElement(b->ir, row, pieces[i], cpu_i32(b, i), "");
    }
    return row;
}

// The lanes that one register holds.
struct lane_range {
    const struct lane_pointers *pointers;
    uint32_t first;
    uint32_t width;
};

// Each pointer is made just before its load. Made all at once, they would not fit the registers.
static LLVMValueRef load_row(struct cpu_emitter *e, const struct cpu_address *address,
                             struct lane_range lanes, struct chunk chunk, uint32_t row) {
    struct cpu_builder *b = e->b;
    LLVMValueRef pieces[IR_LANE_COUNT] = {0};
    for (uint32_t lane = 0; lane < lanes.width; lane++) {
        if (row_of(chunk, lane) == row) {
            LLVMValueRef pointer = pointer_of(e, address, lanes.pointers, lanes.first + lane);
            pieces[place_of(chunk, lane)] = load_chunk(b, chunk, pointer);
            if (address->plan->row_prefetch && chunk.first_word == 0) {
                cpu_prefetch_line(b, cpu_at(b, pointer, address->plan->row_prefetch));
            }
        }
    }
    return llvm.BuildBitCast(b->ir, join(b, pieces, lanes.width / chunk.word_count),
                             llvm.VectorType(b->f32, lanes.width), "");
}

// `words` gets one register for each word.
static void load_register(struct cpu_emitter *e, const struct cpu_address *address,
                          struct lane_range lanes, LLVMValueRef *words) {
    struct cpu_builder *b = e->b;
    for (struct chunk chunk = chunk_at(address, 0); chunk.length;
         chunk = chunk_at(address, chunk.first_word + chunk.word_count)) {
        LLVMValueRef *rows = words + chunk.first_word;
        for (uint32_t row = 0; row < chunk.word_count; row++) {
            rows[row] = load_row(e, address, lanes, chunk, row);
        }
        transpose(b, rows, chunk.word_count, false);
    }
}

static LLVMValueRef take_chunk(struct cpu_builder *b, struct chunk chunk, LLVMValueRef row,
                               uint32_t place) {
    if (chunk.word_count == BLOCK) {
        return cpu_slice(b, row, place * BLOCK, BLOCK);
    }
    uint32_t count = llvm.GetVectorSize(llvm.TypeOf(row)) / chunk.word_count;
    row = llvm.BuildBitCast(b->ir, row, llvm.VectorType(type_of(b, chunk), count), "");
    LLVMValueRef piece = cpu_lane(b, row, cpu_i32(b, place));
    return chunk.length >= WORD
               ? piece
               : cpu_resize(b, piece, llvm.IntTypeInContext(b->context, 8 * chunk.length), false);
}

// Stores one lane after another, so that the last one wins where they overlap.
static void store_register(struct cpu_emitter *e, const struct cpu_address *address,
                           struct lane_range lanes, LLVMValueRef *words) {
    struct cpu_builder *b = e->b;
    for (uint32_t lane = 0; lane < lanes.width; lane++) {
        LLVMValueRef pointer = pointer_of(e, address, lanes.pointers, lanes.first + lane);
        for (struct chunk chunk = chunk_at(address, 0); chunk.length;
             chunk = chunk_at(address, chunk.first_word + chunk.word_count)) {
            LLVMValueRef *rows = words + chunk.first_word;
            if (lane == 0) {
                transpose(b, rows, chunk.word_count, true);
            }
            cpu_store(b, take_chunk(b, chunk, rows[row_of(chunk, lane)], place_of(chunk, lane)),
                      cpu_at(b, pointer, (int64_t)chunk.first_word * WORD));
        }
    }
}

// ---- Values and words

static LLVMValueRef shift(struct cpu_builder *b, LLVMOpcode opcode, LLVMValueRef value,
                          uint32_t bytes) {
    return bytes ? cpu_binary(b, opcode, value, cpu_integer_like(value, INT64_C(8) * bytes))
                 : value;
}

static LLVMValueRef value_from_words(struct cpu_builder *b, const LLVMValueRef *words,
                                     enum ir_type type, uint32_t index) {
    uint32_t size = ir_type_size(type);
    LLVMTypeRef integer = cpu_type_of(b, ir_integer_of_size(size));
    LLVMValueRef value = NULL;
    for (uint32_t done = 0; done < size; done += WORD) {
        uint32_t byte = index * size + done;
        LLVMValueRef word = cpu_cast(b, LLVMBitCast, words[byte / WORD], b->i32);
        word = cpu_resize(b, shift(b, LLVMLShr, word, byte % WORD), integer, false);
        value = value ? cpu_or(b, value, shift(b, LLVMShl, word, done)) : word;
    }
    return cpu_cast(b, LLVMBitCast, value, cpu_type_of(b, type));
}

static void words_from_values(struct cpu_emitter *e, const struct cpu_address *address,
                              LLVMValueRef *words) {
    struct cpu_builder *b = e->b;
    uint32_t size = ir_type_size(address->type);
    for (uint32_t byte = 0; byte < address->count * size; byte += MINIMUM(size, WORD)) {
        LLVMValueRef bits = cpu_cast(b, LLVMBitCast, cpu_stored_value(e, address, byte / size),
                                     cpu_type_of(b, ir_integer_of_size(size)));
        bits = cpu_resize(b, shift(b, LLVMLShr, bits, byte % size), b->i32, false);
        bits = shift(b, LLVMShl, bits, byte % WORD);
        words[byte / WORD] = byte % WORD ? cpu_or(b, words[byte / WORD], bits) : bits;
    }
}

void cpu_move_each_lane(struct cpu_emitter *e, const struct cpu_address *address,
                        const struct cpu_access_path *path, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    bool is_load = address->instruction->result_count > 0;
    struct lane_pointers all = {.path = path, .counts = cpu_bool(b, true)};
    if (!path) {
        bool loads_all = is_load && address->plan->is_always_inside;
        all = own_pointers(e, address,
                           loads_all ? all.counts
                                     : cpu_and(b, address->mask, cpu_lanes_inside(e, address)));
    }
    uint32_t word_count = divide_rounding_up(address->length, WORD);
    uint32_t width = MINIMUM(b->lanes, b->target.vector_lanes);
    LLVMValueRef words[MOST_WORDS] = {0};
    LLVMValueRef parts[MOST_WORDS][MOST_REGISTERS];
    if (!is_load) {
        words_from_values(e, address, words);
    }
    for (uint32_t first = 0; first < b->lanes; first += width) {
        LLVMValueRef registers[MOST_WORDS] = {0};
        for (uint32_t i = 0; i < word_count && !is_load; i++) {
            LLVMValueRef part = cpu_slice(b, cpu_widen(b, words[i]), first, width);
            registers[i] = cpu_cast(b, LLVMBitCast, part, b->f32);
        }
        (is_load ? load_register
                 : store_register)(e, address, (struct lane_range){&all, first, width}, registers);
        for (uint32_t i = 0; i < word_count; i++) {
            parts[i][first / width] = registers[i];
        }
    }
    for (uint32_t i = 0; i < word_count && is_load; i++) {
        words[i] = cpu_concatenate(b, parts[i], b->lanes / width);
        // A span's path has made sure that no running lane is outside.
        words[i] =
            address->plan->span ? words[i] : cpu_select(b, all.counts, words[i], cpu_f32(b, 0));
    }
    for (uint32_t i = 0; i < address->count && is_load; i++) {
        results[i] = value_from_words(b, words, address->type, i);
    }
}

// A misaligned atomic is dropped like one that is outside.
void cpu_update_each_lane(struct cpu_emitter *e, const struct cpu_address *address,
                          LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *at = address->instruction;
    LLVMValueRef places = cpu_add(b, cpu_offsets(e, address, b->i32),
                                  cpu_resize(b, address->object.place, b->i32, false));
    LLVMValueRef is_aligned =
        cpu_compare(b, LLVMIntEQ, cpu_and(b, places, cpu_i32(b, WORD - 1)), cpu_i32(b, 0));
    struct lane_pointers pointers = own_pointers(
        e, address,
        cpu_and(b, cpu_and(b, address->mask, is_aligned), cpu_lanes_inside(e, address)));
    LLVMTypeRef type = cpu_type_of(b, address->type);
    LLVMValueRef operands = cpu_stored_value(e, address, 0);
    LLVMValueRef olds[IR_LANE_COUNT];
    for (uint32_t lane = 0; lane < b->lanes; lane++) {
        LLVMValueRef cell = pointer_of(e, address, &pointers, lane);
        olds[lane] = cpu_load(b, type, cell);
        LLVMValueRef operand = cpu_lane(b, operands, cpu_i32(b, lane));
        cpu_store(b, cpu_combine(b, at->immediate.atomic, olds[lane], operand), cell);
    }
    results[0] = cpu_select(b, pointers.counts, join(b, olds, b->lanes), llvm.ConstNull(type));
}
