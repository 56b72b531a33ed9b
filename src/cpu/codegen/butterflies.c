// Accesses to threadgroup memory at `lane ^ bits`. The high bits choose which register's worth of
// memory each register of lanes gets, and the low bits permute it. That permutation undoes itself.
#include "cpu/codegen/address.h"

enum {
    WORD = 4
};

LLVMValueRef cpu_butterfly_block(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    const struct cpu_address_term *term = address->terms.items;
    const struct ir_instruction *flip = term->index->definition;
    LLVMValueRef first = cpu_binary(b, LLVMXor, cpu_value_in_lane(e, flip->operands[0], 0),
                                    cpu_value_in_lane(e, flip->operands[1], 0));
    first = cpu_and(b, first, cpu_i32(b, -(int64_t)b->lanes));
    return cpu_multiply(b, cpu_resize(b, first, b->i64, term->is_signed), cpu_i64(b, WORD));
}

static LLVMValueRef permute(struct cpu_builder *b, LLVMValueRef words, LLVMValueRef sources) {
    bool is_wide = llvm.GetVectorSize(llvm.TypeOf(words)) == 16;
    return cpu_intrinsic(b, is_wide ? "llvm.x86.avx512.permvar.si.512" : "llvm.x86.avx2.permd",
                         NULL, 0, CPU_VALUES(words, sources));
}

void cpu_move_butterfly(struct cpu_emitter *e, const struct cpu_address *address,
                        const struct cpu_access_path *path, LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    uint32_t width = MINIMUM(b->lanes, b->target.vector_lanes);
    LLVMValueRef bits = cpu_value(e, path->flipped_bits);
    LLVMValueRef sources = cpu_binary(b, LLVMXor, cpu_slice(b, cpu_lane_indices(b), 0, width),
                                      cpu_and(b, bits, cpu_i32(b, width - 1)));
    LLVMValueRef block = cpu_offset(b, address->object.memory,
                                    cpu_add(b, address->start, cpu_butterfly_block(e, address)));
    LLVMValueRef stored = cpu_stored_value(e, address, 0);
    LLVMValueRef parts[IR_LANE_COUNT];
    for (uint32_t first = 0; first < b->lanes; first += width) {
        LLVMValueRef index = cpu_binary(b, LLVMXor, cpu_i32(b, first),
                                        cpu_and(b, bits, cpu_i32(b, b->lanes - width)));
        LLVMValueRef pointer = cpu_offset(b, block, cpu_multiply(b, index, cpu_i32(b, WORD)));
        LLVMValueRef words = cpu_load(b, llvm.VectorType(b->i32, width), pointer);
        parts[first / width] = permute(b, words, sources);
        if (stored) {
            // No other worker touches threadgroup memory, so the lanes that are off can write back
            // what was there.
            LLVMValueRef own = cpu_slice(b, cpu_cast(b, LLVMBitCast, stored, b->i32), first, width);
            LLVMValueRef mask = cpu_slice(b, address->mask, first, width);
            cpu_store(b, permute(b, cpu_select(b, mask, own, parts[first / width]), sources),
                      pointer);
        }
    }
    if (!stored) {
        results[0] = cpu_cast(b, LLVMBitCast, cpu_concatenate(b, parts, b->lanes / width),
                              cpu_type_of(b, address->type));
    }
}
