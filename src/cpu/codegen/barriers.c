// Makes a kernel that was not split at its barriers a state machine, which returns at each of them
// and resumes after it.
//
// A barrier is first emitted as a branch that either returns or goes on, so that LLVM optimises
// whole loops. Then the second way is cut, and replaced by a jump from the start of the function.
// Every value whose way from definition to use was cut goes through the SIMD-group's frame. Doing
// this on LLVM's values rather than the shader's covers masks and hoisted addresses too.
#include "cpu/codegen/emitter.h"

// `lcssa` moves the store of a loop's result out of that loop.
static const char passes_before_cutting[] =
    "function(mem2reg,early-cse,adce,loop-mssa(licm),lcssa)";

struct block {
    ARRAY(struct block *) predecessors;
    bool follows_barrier;
    bool always_runs; // It comes before the jump to where the SIMD-group left off.
    uint32_t visit;
};

struct cutting {
    struct cpu_emitter *e;
    struct map blocks;  // From LLVM's basic blocks to `struct block`.
    struct map answers; // Cached results of `is_cut`, by pairs of blocks.
    struct map slots;   // From a value to its offset in the frame.
    uint32_t visit;
    uint32_t frame_size;
};

void cpu_begin_resumable(struct cpu_emitter *e) {
    LLVMBasicBlockRef start = cpu_new_block(e->b);
    e->resume_switch = llvm.BuildSwitch(e->b->ir, e->invocation->kernel->resume_at, start, 0);
    cpu_enter(e->b, start);
}

void cpu_emit_barrier(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    // A threadgroup runs on one worker, and a SIMD-group's lanes in step, so little needs ordering.
    if (at->immediate.barrier.scope == IR_SCOPE_DEVICE) {
        llvm.BuildFence(b->ir, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    }
    if (at->opcode == IR_FENCE || at->immediate.barrier.scope != IR_SCOPE_THREADGROUP) {
        return;
    }
    if (e->program->runs_threadgroup && e->program->options.shader.validates) {
        cpu_call_routine(e, CPU_ROUTINE_NOTE_ROUND, at, cpu_bool(b, true), at->immediate.bits);
    }
    if (!e->resume_switch) {
        return;
    }
    // A call that LLVM cannot see into stands for what the other SIMD-groups do meanwhile.
    LLVMValueRef waits = cpu_call(b, e->invocation->worker, b->i1, NULL, 0);
    LLVMBasicBlockRef suspend = cpu_new_block(b);
    LLVMBasicBlockRef resume = cpu_new_block(b);
    LLVMValueRef branch = llvm.BuildCondBr(b->ir, waits, suspend, resume);
    ARRAY_PUSH(b->arena, &e->barriers, (struct cpu_barrier){branch, resume});
    cpu_enter(b, suspend);
    llvm.BuildRet(b->ir, cpu_i32(b, e->barriers.count));
    cpu_enter(b, resume);
}

// ---- Which uses are cut off from their definitions

static struct block *block_of(struct cutting *cutting, LLVMBasicBlockRef key) {
    struct arena *arena = cutting->e->b->arena;
    struct map_entry *entry = map_insert(arena, &cutting->blocks, &key, sizeof key);
    if (!entry->value) {
        entry->value = ARENA_NEW(arena, struct block);
    }
    return entry->value;
}

static void describe_blocks(struct cutting *cutting) {
    struct cpu_emitter *e = cutting->e;
    for (LLVMBasicBlockRef block = llvm.GetFirstBasicBlock(e->b->function); block;
         block = llvm.GetNextBasicBlock(block)) {
        LLVMValueRef terminator = llvm.GetBasicBlockTerminator(block);
        for (unsigned i = 0; i < llvm.GetNumSuccessors(terminator); i++) {
            struct block *successor = block_of(cutting, llvm.GetSuccessor(terminator, i));
            ARRAY_PUSH(e->b->arena, &successor->predecessors, block_of(cutting, block));
        }
    }
    ARRAY_FOR_EACH(barrier, &e->barriers) {
        block_of(cutting, barrier->resume)->follows_barrier = true;
    }
    block_of(cutting, llvm.GetEntryBasicBlock(e->b->function))->always_runs = true;
    block_of(cutting, llvm.GetInstructionParent(e->resume_switch))->always_runs = true;
}

static bool meets_barrier(struct cutting *cutting, struct block *from, const struct block *until) {
    if (from == until || from->visit == cutting->visit) {
        return false;
    }
    from->visit = cutting->visit;
    bool found = from->follows_barrier;
    for (uint32_t i = 0; i < from->predecessors.count && !found; i++) {
        found = meets_barrier(cutting, from->predecessors.items[i], until);
    }
    return found;
}

static bool is_cut(struct cutting *cutting, LLVMValueRef value, LLVMBasicBlockRef used_in) {
    if (!llvm.IsAInstruction(value) || llvm.GetInstructionParent(value) == used_in) {
        return false;
    }
    struct block *pair[] = {block_of(cutting, llvm.GetInstructionParent(value)),
                            block_of(cutting, used_in)};
    struct arena *arena = cutting->e->b->arena;
    struct map_entry *entry = map_insert(arena, &cutting->answers, pair, sizeof pair);
    if (!entry->value) {
        cutting->visit++;
        bool answer = !pair[0]->always_runs && meets_barrier(cutting, pair[1], pair[0]);
        entry->value = arena_copy(arena, &answer, sizeof answer);
    }
    return *(bool *)entry->value;
}

// ---- Passing them through the frame

// Returns the offset of `value` in the frame. The first call allocates the slot, and stores the
// value after its definition.
static uint32_t slot_of(struct cutting *cutting, LLVMValueRef value) {
    struct cpu_builder *b = cutting->e->b;
    struct map_entry *entry = map_insert(b->arena, &cutting->slots, &value, sizeof value);
    if (entry->value) {
        return *(uint32_t *)entry->value;
    }
    uint32_t size = llvm.StoreSizeOfType(llvm.GetModuleDataLayout(b->module), llvm.TypeOf(value));
    uint32_t slot = align_up(cutting->frame_size, size >= 32 ? 64 : 8);
    cutting->frame_size = slot + size;
    entry->value = arena_copy(b->arena, &slot, sizeof slot);

    LLVMValueRef next = llvm.GetNextInstruction(value);
    while (llvm.GetInstructionOpcode(next) == LLVMPHI) {
        next = llvm.GetNextInstruction(next);
    }
    llvm.PositionBuilderBefore(b->ir, next);
    cpu_store(b, value, cpu_at(b, cutting->e->invocation->kernel->frames, slot));
    return slot;
}

// Returns `value` in a form that is available just before `place`, reloading it from the frame if
// need be.
static LLVMValueRef reload(struct cutting *cutting, LLVMValueRef value, LLVMValueRef place) {
    struct cpu_builder *b = cutting->e->b;
    if (!is_cut(cutting, value, llvm.GetInstructionParent(place))) {
        return value;
    }
    // A fixed offset from a pointer is free in the instruction that uses it.
    if (llvm.GetInstructionOpcode(value) == LLVMGetElementPtr &&
        llvm.IsAConstantInt(llvm.GetOperand(value, 1))) {
        LLVMValueRef base = reload(cutting, llvm.GetOperand(value, 0), place);
        llvm.PositionBuilderBefore(b->ir, place);
        return cpu_offset(b, base, llvm.GetOperand(value, 1));
    }
    uint32_t slot = slot_of(cutting, value);
    llvm.PositionBuilderBefore(b->ir, place);
    return cpu_load(b, llvm.TypeOf(value), cpu_at(b, cutting->e->invocation->kernel->frames, slot));
}

static void reload_operands(struct cutting *cutting, LLVMValueRef user) {
    bool is_phi = llvm.GetInstructionOpcode(user) == LLVMPHI;
    for (int i = 0; i < llvm.GetNumOperands(user); i++) {
        LLVMValueRef value = llvm.GetOperand(user, i);
        LLVMValueRef place =
            is_phi ? llvm.GetBasicBlockTerminator(llvm.GetIncomingBlock(user, i)) : user;
        LLVMValueRef reloaded = reload(cutting, value, place);
        if (reloaded != value) {
            llvm.SetOperand(user, i, reloaded);
        }
    }
}

uint32_t cpu_finish_resumable(struct cpu_emitter *e, uint32_t used) {
    struct cpu_builder *b = e->b;
    llvm.BuildRet(b->ir, cpu_i32(b, 0));
    if (e->barriers.count == 0) {
        return used;
    }
    cpu_run_passes(b, passes_before_cutting);
    if (b->failed) {
        return used;
    }
    struct cutting cutting = {.e = e, .frame_size = used};
    describe_blocks(&cutting);
    for (LLVMBasicBlockRef block = llvm.GetFirstBasicBlock(b->function); block;
         block = llvm.GetNextBasicBlock(block)) {
        for (LLVMValueRef user = llvm.GetFirstInstruction(block); user;
             user = llvm.GetNextInstruction(user)) {
            reload_operands(&cutting, user);
        }
    }
    for (uint32_t i = 0; i < e->barriers.count; i++) {
        const struct cpu_barrier *barrier = &e->barriers.items[i];
        LLVMValueRef placeholder = llvm.GetCondition(barrier->branch);
        llvm.SetCondition(barrier->branch, cpu_bool(b, true));
        llvm.InstructionEraseFromParent(placeholder);
        llvm.AddCase(e->resume_switch, cpu_i32(b, i + 1), barrier->resume);
    }
    return align_up(cutting.frame_size, 64);
}
