// Accesses whose addresses follow no pattern, by the processor's gathers and scatters or in a loop.
#include "cpu/codegen/address.h"

enum {
    WORD = 4
};

LLVMTypeRef cpu_offset_type(const struct cpu_emitter *e, const struct cpu_address *address) {
    bool may_be_large = e->program->options.shader.reaches_large_buffers &&
                        address->space != IR_THREADGROUP_POINTER;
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
    return cpu_binary(b, LLVMLShr, words, cpu_multiply(b, skipped, cpu_i32(b, 8)));
}

void cpu_gather_values(struct cpu_emitter *e, const struct cpu_address *address,
                       LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    LLVMValueRef words =
        gather_words(b, address, cpu_offsets(e, address, cpu_offset_type(e, address)),
                     cpu_and(b, address->mask, cpu_lanes_inside(e, address)));
    for (uint32_t i = 0; i < address->count; i++) {
        LLVMValueRef shift = cpu_i32(b, (int64_t)i * ir_types[address->type].bits);
        LLVMTypeRef bits_type = cpu_type_of(b, ir_integer_of_size(ir_type_size(address->type)));
        LLVMValueRef bits = cpu_resize(b, cpu_binary(b, LLVMLShr, words, shift), bits_type, false);
        results[i] = cpu_cast(b, LLVMBitCast, bits, cpu_type_of(b, address->type));
    }
}

// Lines the lanes' values up in scratch memory, and gives each lane that is on one access.
void cpu_move_in_lane_loop(struct cpu_emitter *e, const struct cpu_address *address,
                           LLVMValueRef *results) {
    struct cpu_builder *b = e->b;
    bool is_load = address->instruction->result_count > 0;
    LLVMTypeRef element = cpu_type_of(b, address->type);
    LLVMValueRef mask = cpu_and(b, address->mask, cpu_lanes_inside(e, address));
    LLVMValueRef values[4];
    for (uint32_t i = 0; i < address->count; i++) {
        values[i] = is_load ? llvm.ConstNull(element) : cpu_stored_value(e, address, i);
    }
    LLVMValueRef table = cpu_scratch_values(e, 0);
    LLVMValueRef line = cpu_scratch_values(e, 1);
    LLVMTypeRef type = cpu_offset_type(e, address);
    cpu_store(b, cpu_offsets(e, address, type), table);
    cpu_store(b, cpu_interleave(b, values, address->count), line);

    LLVMValueRef bits = cpu_mask_to_bits(b, mask);
    LLVMValueRef waiting = cpu_variable(b, b->i32);
    cpu_set(b, waiting, bits);
    struct cpu_for lane_loop =
        cpu_for(b, cpu_i32(b, 0), cpu_math(b, "llvm.ctpop", CPU_VALUES(bits)));
    bits = cpu_get(b, waiting);
    cpu_set(b, waiting, cpu_and(b, bits, cpu_subtract(b, bits, cpu_i32(b, 1))));
    LLVMValueRef lane =
        cpu_intrinsic(b, "llvm.cttz", CPU_TYPES(b->i32), CPU_VALUES(bits, cpu_bool(b, true)));
    LLVMValueRef offset =
        cpu_load(b, type, cpu_offset(b, table, cpu_multiply(b, lane, cpu_i32(b, size_of(type)))));
    LLVMValueRef places[] = {
        cpu_offset(b, line, cpu_multiply(b, lane, cpu_i32(b, address->length))),
        cpu_offset(b, address->object.memory, offset),
    };
    cpu_store(b, cpu_load(b, llvm.VectorType(element, address->count), places[is_load]),
              places[!is_load]);
    cpu_end_for(b, &lane_loop);
    if (is_load) {
        results[0] = cpu_load(b, cpu_lanes_of(b, element), line);
    }
}

void cpu_scatter_values(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    LLVMValueRef offsets = cpu_offsets(e, address, cpu_offset_type(e, address));
    cpu_scatter(b, cpu_stored_value(e, address, 0), cpu_offset(b, address->object.memory, offsets),
                cpu_and(b, address->mask, cpu_lanes_inside(e, address)));
}
