// Keeps masks as vectors of 32-bit lanes, on processors that have no mask registers.
//
// LLVM carries a vector of i1 from one basic block to the next in the narrowest lanes that fill a
// register, so each block packs its masks and the next unpacks them. Here every mask that is
// combined or passed on gets a wide twin, and whatever uses one compares that twin with zero, in
// its own block. The instructions that select and test look only at the sign, so that compare is
// free.
#include "cpu/jit/vector.h"

#include "base/containers/array.h"
#include "base/containers/map.h"

struct widener {
    struct cpu_builder *b;
    struct map twins;
    ARRAY(LLVMValueRef) unfilled_phis;
};

static bool is_mask(const struct cpu_builder *b, LLVMValueRef value) {
    return cpu_is_vector(value) && cpu_element_type(value) == b->i1;
}

// Whether the instruction only moves or combines masks, and so can do the same with their wide
// twins.
static bool is_transparent(const struct cpu_builder *b, LLVMValueRef value) {
    if (!llvm.IsAInstruction(value) || !is_mask(b, value)) {
        return false;
    }
    LLVMOpcode opcode = llvm.GetInstructionOpcode(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMPHI ||
           opcode == LLVMShuffleVector ||
           (opcode == LLVMSelect && !cpu_is_vector(llvm.GetOperand(value, 0)));
}

static LLVMValueRef twin_of(struct widener *widener, LLVMValueRef mask);

static LLVMValueRef make_twin(struct widener *widener, LLVMValueRef mask) {
    struct cpu_builder *b = widener->b;
    if (!is_transparent(b, mask)) {
        llvm.PositionBuilderBefore(b->ir, llvm.GetNextInstruction(mask));
        return cpu_cast(b, LLVMSExt, mask, b->i32);
    }
    LLVMOpcode opcode = llvm.GetInstructionOpcode(mask);
    if (opcode == LLVMPHI) {
        ARRAY_PUSH(b->arena, &widener->unfilled_phis, mask);
        llvm.PositionBuilderBefore(b->ir, mask);
        return llvm.BuildPhi(b->ir, cpu_shaped_like(mask, b->i32), "");
    }
    bool is_select = opcode == LLVMSelect;
    LLVMValueRef x = twin_of(widener, llvm.GetOperand(mask, is_select));
    LLVMValueRef y = twin_of(widener, llvm.GetOperand(mask, is_select + 1));
    llvm.PositionBuilderBefore(b->ir, mask);
    if (is_select) {
        return cpu_select(b, llvm.GetOperand(mask, 0), x, y);
    }
    if (opcode != LLVMShuffleVector) {
        return cpu_binary(b, opcode, x, y);
    }
    unsigned length = llvm.GetVectorSize(llvm.TypeOf(mask));
    int32_t *indices = ARENA_ARRAY(b->arena, int32_t, length);
    for (unsigned i = 0; i < length; i++) {
        indices[i] = llvm.GetMaskValue(mask, i);
    }
    return cpu_shuffle(b, x, y, indices, length);
}

static LLVMValueRef twin_of(struct widener *widener, LLVMValueRef mask) {
    if (llvm.IsConstant(mask)) {
        return cpu_cast(widener->b, LLVMSExt, mask, widener->b->i32);
    }
    LLVMValueRef twin = map_get_pointer(&widener->twins, mask);
    if (!twin) {
        twin = make_twin(widener, mask);
        map_set_pointer(widener->b->arena, &widener->twins, mask, twin);
    }
    return twin;
}

static void replace_operands(struct widener *widener, LLVMValueRef user) {
    struct cpu_builder *b = widener->b;
    for (int i = 0; i < llvm.GetNumOperands(user); i++) {
        LLVMValueRef mask = llvm.GetOperand(user, i);
        if (llvm.IsAInstruction(mask) && is_mask(b, mask) &&
            (is_transparent(b, mask) ||
             llvm.GetInstructionParent(mask) != llvm.GetInstructionParent(user))) {
            LLVMValueRef twin = twin_of(widener, mask);
            llvm.PositionBuilderBefore(b->ir, user);
            llvm.SetOperand(user, i, cpu_compare(b, LLVMIntSLT, twin, cpu_i32(b, 0)));
        }
    }
}

static void fill_phi(struct widener *widener, LLVMValueRef phi) {
    for (unsigned i = 0; i < llvm.CountIncoming(phi); i++) {
        LLVMValueRef value = twin_of(widener, llvm.GetOperand(phi, i));
        LLVMBasicBlockRef block = llvm.GetIncomingBlock(phi, i);
        llvm.AddIncoming(twin_of(widener, phi), &value, &block, 1);
    }
}

void cpu_widen_masks(struct cpu_builder *b) {
    if (b->failed || b->target.has_mask_registers) {
        return;
    }
    struct widener widener = {b};
    for (LLVMValueRef function = llvm.GetFirstFunction(b->module); function;
         function = llvm.GetNextFunction(function)) {
        for (LLVMBasicBlockRef block = llvm.GetFirstBasicBlock(function); block;
             block = llvm.GetNextBasicBlock(block)) {
            for (LLVMValueRef user = llvm.GetFirstInstruction(block); user;
                 user = llvm.GetNextInstruction(user)) {
                if (!is_transparent(b, user)) {
                    replace_operands(&widener, user);
                }
            }
        }
    }
    while (widener.unfilled_phis.count) {
        fill_phi(&widener, widener.unfilled_phis.items[--widener.unfilled_phis.count]);
    }
    cpu_run_passes(b, "function(adce)");
}
