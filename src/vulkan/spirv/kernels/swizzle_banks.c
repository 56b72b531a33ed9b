// Lays threadgroup memory out anew, so that lanes do not wait for each other's banks.
//
// A GPU's threadgroup memory has 32 banks of words, and serves one word of each at a time. Layouts
// that were tuned on Apple's GPUs can send many lanes to one bank. So the chunks of 16 bytes change
// places within each line of 128: a chunk's number is XORed with a hash of the line's. That is
// right for any hash, and the hash is chosen by trying the addresses in the kernel's main loops,
// which often depend on nothing but the thread's index.
#include "vulkan/spirv/kernels/passes.h"

#include "ir/analysis/accesses.h"
#include "ir/passes/passes.h"
#include "vulkan/spirv/kernels/scalars.h"
#include "vulkan/spirv/kernels/staging.h"

enum {
    BANK_COUNT = 32,
    WORD_SIZE = 4,
    CHUNK_SIZE = 16,
    LINE_BITS = 7,
    LINE_SIZE = 1 << LINE_BITS,
    CHUNK_MASK = LINE_SIZE - CHUNK_SIZE,
    HASHED_BITS = 8, // Metal's 32 KiB are 256 lines.
    SWEEPS = 2,
};

// What each bit of a line's number adds to the hash.
struct hash {
    uint8_t of_bit[HASHED_BITS];
};

// An access in a main loop, by one SIMD-group. The lanes are in the GPU's order.
struct sample {
    uint32_t offsets[IR_LANE_COUNT];
    uint32_t size;
};

typedef ARRAY(struct sample) samples;

struct swizzler {
    struct ir_rewriter rewriter;
    struct spirv_thread_values values;
    const uint8_t *zero_bits;
    const struct hash **hashes; // By access, if its object changes.
};

// ---- Choosing a hash

static uint32_t hash_of(const struct hash *hash, uint32_t offset) {
    uint32_t result = 0;
    for (uint32_t bit = 0; bit < HASHED_BITS; bit++) {
        result ^= (offset >> (LINE_BITS + bit) & 1) * hash->of_bit[bit];
    }
    return result;
}

// The most different words that `count` lanes want of one bank.
static uint32_t count_cycles(const uint32_t *offsets, uint32_t count, const struct hash *hash) {
    uint8_t cycles[BANK_COUNT] = {0};
    uint32_t most = 0;
    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t first = 0;
        while (offsets[first] / WORD_SIZE != offsets[lane] / WORD_SIZE) {
            first++;
        }
        uint32_t bank = (offsets[lane] ^ hash_of(hash, offsets[lane])) / WORD_SIZE % BANK_COUNT;
        cycles[bank] += first == lane;
        most = MAXIMUM(most, cycles[bank]);
    }
    return most;
}

// Wide accesses are served for as many lanes at a time as fill a line.
static uint32_t cost_of(const samples *accesses, const struct hash *hash) {
    uint32_t cost = 0;
    ARRAY_FOR_EACH(sample, accesses) {
        uint32_t count = LINE_SIZE / MAXIMUM(sample->size, WORD_SIZE);
        for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane += count) {
            cost += count_cycles(sample->offsets + lane, count, hash);
        }
    }
    return cost;
}

// The hash costs registers and arithmetic, so this fails unless it saves a quarter.
static bool choose_hash(const samples *accesses, struct hash *best) {
    uint32_t before = cost_of(accesses, best);
    uint32_t least = before;
    for (uint32_t step = 0; step < SWEEPS * HASHED_BITS; step++) {
        struct hash candidate = *best;
        for (uint32_t chunk = 0; chunk < LINE_SIZE; chunk += CHUNK_SIZE) {
            candidate.of_bit[step % HASHED_BITS] = chunk;
            uint32_t cost = cost_of(accesses, &candidate);
            if (cost < least) {
                least = cost;
                *best = candidate;
            }
        }
    }
    return least * 4 < before * 3;
}

// The bytes of an access that surely lie in one chunk: all of them, or one scalar's.
static uint32_t piece_size(const struct swizzler *swizzler, const struct ir_instruction *access) {
    uint32_t size = spirv_scalar_size(access);
    uint32_t whole = size * ir_accessed_count(access);
    return whole <= 1U << ir_zero_bits_of(swizzler->zero_bits, access->operands[0]) ? whole : size;
}

// Returns whether the object is to change.
static bool plan(struct swizzler *swizzler, const struct staged_object *object) {
    struct ir_shader *kernel = swizzler->rewriter.shader;
    bool has_tile_lanes = spirv_has_tile_products(kernel);
    samples accesses = {0};
    ARRAY_FOR_EACH(access, &object->accesses) {
        if (access->offsets) {
            struct sample sample = {
                .size = 1U << (31 - __builtin_clz(piece_size(swizzler, access->at)))};
            for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
                sample.offsets[has_tile_lanes ? spirv_tile_lane(lane) : lane] =
                    access->offsets[lane];
            }
            ARRAY_PUSH(&kernel->scratch, &accesses, sample);
        }
    }
    struct hash *hash = ARENA_NEW(&kernel->scratch, struct hash);
    if (object->size % LINE_SIZE != 0 || !choose_hash(&accesses, hash)) {
        return false;
    }
    ARRAY_FOR_EACH(access, &object->accesses) {
        swizzler->hashes[access->at->id] = hash;
    }
    return true;
}

// ---- Rewriting

static struct ir_value *swizzled(struct ir_builder *builder, const struct hash *hash,
                                 struct ir_value *offset) {
    struct ir_value *result = offset;
    for (uint32_t bit = 0; bit < HASHED_BITS; bit++) {
        struct ir_value *is_set = ir_with_constant(
            builder, IR_AND,
            ir_with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, offset, LINE_BITS + bit), 1);
        result = ir_binary(builder, IR_XOR, result,
                           ir_with_constant(builder, IR_MULTIPLY, is_set, hash->of_bit[bit]));
    }
    return result;
}

// The hash is linear. So where adding a constant carries in no thread, most of the constant stays
// outside it, and many accesses share a few registers.
static struct ir_value *moved_pointer(struct swizzler *swizzler, const struct hash *hash,
                                      struct ir_displacement place) {
    struct ir_rewriter *rewriter = &swizzler->rewriter;
    struct ir_builder *builder = &rewriter->builder;
    const uint64_t *offsets = spirv_offsets_by_thread(&swizzler->values, place.base);
    bool may_carry = place.bytes < 0 || (spirv_used_bits(&swizzler->values, offsets) & place.bytes);
    uint32_t outside = may_carry ? 0 : place.bytes;
    struct ir_value *offset = ir_with_constant(
        builder, IR_ADD, spirv_offset_in_object(rewriter, place.base), place.bytes - outside);
    offset = ir_with_constant(builder, IR_XOR, swizzled(builder, hash, offset),
                              (outside & CHUNK_MASK) ^ hash_of(hash, outside));
    return spirv_pointer_in_object(rewriter, place.base, offset, outside & ~CHUNK_MASK);
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct swizzler *swizzler = (struct swizzler *)rewriter;
    const struct hash *hash = swizzler->hashes[old->id];
    if (!hash) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    uint32_t size = piece_size(swizzler, old);
    uint32_t count = size / spirv_scalar_size(old);
    struct ir_access access = {size & -size, old->immediate.access.is_volatile};
    struct ir_displacement place = ir_split_offset(old->operands[0]);
    for (uint32_t i = 0; i < ir_accessed_count(old); i += count, place.bytes += size) {
        struct ir_value *pointer = moved_pointer(swizzler, hash, place);
        if (old->opcode == IR_LOAD) {
            ir_load(&rewriter->builder, pointer, access, old->results->type, count,
                    &rewriter->values[old->results[i].id]);
        } else {
            ir_store(&rewriter->builder, pointer, access,
                     ir_rewritten_operands(rewriter, old) + 1 + i, count);
        }
    }
}

void spirv_swizzle_banks(struct ir_shader *kernel, const struct spirv_options *options) {
    struct swizzler swizzler = {
        .rewriter = {.shader = kernel, .visit = visit},
        .values = spirv_begin_thread_values(kernel, options),
        .zero_bits = ir_find_zero_bits(&kernel->scratch, kernel, NULL),
        .hashes = IR_TABLE_BY_INSTRUCTION(kernel, const struct hash *),
    };
    staged_objects objects = spirv_find_staged_objects(&swizzler.values, swizzler.zero_bits);
    bool changes = false;
    ARRAY_FOR_EACH(object, &objects) {
        changes |= plan(&swizzler, *object);
    }
    if (changes) {
        ir_rewrite(&swizzler.rewriter);
        ir_remove_dead_code(kernel);
        ir_hoist_invariants(kernel);
    }
}
