// Cuts a very large LLVM function into parts, each a function of its own.
//
// LLVM's register allocator takes time in proportion to a function's values times its blocks, and
// its schedulers to the square of a block. With parts of a bounded size, the whole is linear.
//
// A part is a run of blocks in the order of the program. A jump into another part returns the
// number of its target, and what is left of the function calls the part that has it. A value that
// may not reach its use within one call goes through a slot on that function's stack. Cuts are made
// inside as few loops as possible, so that each call has much work to do.
#include "cpu/jit/vector.h"

#include "base/containers/array.h"
#include "base/containers/map.h"

// In LLVM's instructions.
enum {
    LARGEST_WHOLE = 10000, // A function up to this size is left as it is.
    // Promoting variables to SSA values is quadratic too, so past this size it is done after the
    // cut.
    LARGEST_PROMOTED = 3 * LARGEST_WHOLE,
    SMALLEST_PART = 700,
    LARGEST_PART = 5000,
    LONGEST_BLOCK = 500,
};

enum {
    // What a part returns instead of a block's number, once the whole function has returned.
    RETURNED = 0,
    SLOT_ALIGNMENT = 64,
};

struct part {
    LLVMValueRef function;
    LLVMValueRef slots;
    LLVMValueRef dispatch; // The switch on the number of the block to start at.
    struct map exits;      // By the block of another part: the block that returns its number.
};

struct block {
    LLVMBasicBlockRef handle;
    uint32_t number; // Its place in the function.
    uint32_t size;
    int32_t loop_change; // The loops that begin here, less those that ended with the block before.
    ARRAY(struct block *) predecessors;
    struct part *part;
    bool is_entry; // Another part jumps to it.
    // Within one call, every path to this block leads through `root` and then stays among the
    // blocks that share that root. So among those blocks, a definition still dominates its uses.
    struct block *root;
    LLVMValueRef last_set;  // The last variable that was found to be set here,
    LLVMValueRef last_seen; // and the last that was followed back through here.
};

struct partition {
    struct cpu_builder *b;
    LLVMValueRef whole;
    ARRAY(struct block) blocks;
    struct map by_handle;
    struct part top; // The function itself, with its first block: that one holds the variables.
    ARRAY(struct part *) parts;
    struct map slots; // By value: its offset.
    uint32_t slots_size;
    uint32_t result_offset;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared.
#define FOR_EACH_BLOCK(name, function)                                     \
    for (LLVMBasicBlockRef name = llvm.GetFirstBasicBlock(function); name; \
         name = llvm.GetNextBasicBlock(name))
#define FOR_EACH_INSTRUCTION(name, block)                           \
    for (LLVMValueRef name = llvm.GetFirstInstruction(block); name; \
         name = llvm.GetNextInstruction(name))
// NOLINTEND(bugprone-macro-parentheses)

static bool is_phi(LLVMValueRef instruction) {
    return llvm.GetInstructionOpcode(instruction) == LLVMPHI;
}

static uint32_t size_of_block(LLVMBasicBlockRef block) {
    uint32_t size = 0;
    FOR_EACH_INSTRUCTION(instruction, block) {
        size++;
    }
    return size;
}

static struct block *block_of(const struct partition *p, LLVMBasicBlockRef handle) {
    return map_get_pointer(&p->by_handle, handle);
}

// ---- Choosing the parts

// Moves the start of a block into a new block before it. The end stays in the old block, since phis
// refer to that.
static void split_off_start(struct cpu_builder *b, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef start = llvm.InsertBasicBlockInContext(b->context, block, "");
    for (LLVMUseRef use; (use = llvm.GetFirstUse(llvm.BasicBlockAsValue(block)));) {
        LLVMValueRef jump = llvm.GetUser(use);
        for (unsigned i = 0; i < llvm.GetNumSuccessors(jump); i++) {
            if (llvm.GetSuccessor(jump, i) == block) {
                llvm.SetSuccessor(jump, i, start);
            }
        }
    }
    llvm.PositionBuilderAtEnd(b->ir, start);
    LLVMValueRef first = llvm.GetFirstInstruction(block);
    for (int moved = 0; moved < LONGEST_BLOCK; first = llvm.GetFirstInstruction(block)) {
        if (first == llvm.GetBasicBlockTerminator(block)) {
            break;
        }
        moved += !is_phi(first);
        llvm.InstructionRemoveFromParent(first);
        llvm.InsertIntoBuilder(b->ir, first);
    }
    cpu_jump(b, block);
}

static void describe_blocks(struct partition *p) {
    struct arena *arena = p->b->arena;
    FOR_EACH_BLOCK(handle, p->whole) {
        for (uint32_t size = size_of_block(handle);
             size > 2 * LONGEST_BLOCK && handle != llvm.GetEntryBasicBlock(p->whole);
             size -= LONGEST_BLOCK) {
            split_off_start(p->b, handle);
        }
    }
    FOR_EACH_BLOCK(handle, p->whole) {
        ARRAY_PUSH(arena, &p->blocks, {handle, p->blocks.count, size_of_block(handle)});
    }
    ARRAY_FOR_EACH(block, &p->blocks) {
        map_set_pointer(arena, &p->by_handle, block->handle, block);
    }
    ARRAY_FOR_EACH(block, &p->blocks) {
        LLVMValueRef jump = llvm.GetBasicBlockTerminator(block->handle);
        for (unsigned i = 0; i < llvm.GetNumSuccessors(jump); i++) {
            struct block *target = block_of(p, llvm.GetSuccessor(jump, i));
            ARRAY_PUSH(arena, &target->predecessors, block);
            if (target <= block) {
                target->loop_change++;
                block[block->number + 1 < p->blocks.count].loop_change--;
            }
        }
    }
}

// The first block that is not in the part that starts at `first`.
static uint32_t choose_cut(const struct partition *p, uint32_t first) {
    uint32_t size = 0;
    int32_t depth = 0;
    int32_t least_depth = INT32_MAX;
    uint32_t best = p->blocks.count;
    for (uint32_t i = first; i < p->blocks.count; i++) {
        depth += p->blocks.items[i].loop_change;
        if (size >= SMALLEST_PART && depth < least_depth) {
            least_depth = depth;
            best = i;
        }
        if (size >= LARGEST_PART) {
            return best;
        }
        size += p->blocks.items[i].size;
    }
    return size < 2 * SMALLEST_PART ? p->blocks.count : best;
}

static void assign_parts(struct partition *p) {
    p->blocks.items[0].part = &p->top;
    for (uint32_t first = 1; first < p->blocks.count;) {
        struct part *part = ARENA_NEW(p->b->arena, struct part);
        ARRAY_PUSH(p->b->arena, &p->parts, part);
        for (uint32_t end = choose_cut(p, first); first < end; first++) {
            p->blocks.items[first].part = part;
        }
    }
    ARRAY_FOR_EACH(block, &p->blocks) {
        ARRAY_FOR_EACH(predecessor, &block->predecessors) {
            block->is_entry |= (*predecessor)->part != block->part;
        }
        block->root = block->is_entry || block->predecessors.count == 0 ? block : NULL;
    }
}

// A block takes the root that all its predecessors share. If they differ, it becomes a root itself,
// and stays one.
static void find_roots(struct partition *p) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        ARRAY_FOR_EACH(block, &p->blocks) {
            struct block *shared = NULL;
            for (uint32_t i = 0; block->root != block && i < block->predecessors.count; i++) {
                struct block *root = block->predecessors.items[i]->root;
                shared = !root || root == shared ? shared : shared ? block : root;
            }
            has_changed |= shared && shared != block->root;
            block->root = shared ? shared : block->root;
        }
    }
}

// ---- Slots

// A mask is stored with 32 bits for each lane, which needs no unpacking.
static LLVMTypeRef stored_type(struct cpu_builder *b, LLVMValueRef value) {
    if (cpu_element_type(value) != b->i1) {
        return llvm.TypeOf(value);
    }
    return cpu_is_vector(value) ? llvm.VectorType(b->i32, llvm.GetVectorSize(llvm.TypeOf(value)))
                                : b->i32;
}

static uint32_t new_slot(struct partition *p, LLVMTypeRef type) {
    uint32_t size = llvm.StoreSizeOfType(llvm.GetModuleDataLayout(p->b->module), type);
    uint32_t offset = align_up(p->slots_size, size > sizeof(uint64_t) ? SLOT_ALIGNMENT : 8);
    p->slots_size = offset + size;
    return offset;
}

static struct part *part_around(const struct partition *p, LLVMValueRef instruction) {
    return block_of(p, llvm.GetInstructionParent(instruction))->part;
}

static void store_before(struct partition *p, LLVMValueRef place, LLVMValueRef value,
                         uint32_t offset) {
    struct cpu_builder *b = p->b;
    llvm.PositionBuilderBefore(b->ir, place);
    LLVMTypeRef type = stored_type(b, value);
    if (type != llvm.TypeOf(value)) {
        value = llvm.BuildCast(b->ir, LLVMSExt, value, type, "");
    }
    cpu_store(b, value, cpu_at(b, part_around(p, place)->slots, offset));
}

// Loads a slot just before `place`, as a value of the same type as `model`.
static LLVMValueRef load_before(struct partition *p, LLVMValueRef place, LLVMValueRef model,
                                uint32_t offset) {
    struct cpu_builder *b = p->b;
    llvm.PositionBuilderBefore(b->ir, place);
    LLVMTypeRef type = stored_type(b, model);
    LLVMValueRef value = cpu_load(b, type, cpu_at(b, part_around(p, place)->slots, offset));
    return type == llvm.TypeOf(model)
               ? value
               : llvm.BuildICmp(b->ir, LLVMIntSLT, value, llvm.ConstNull(type), "");
}

static LLVMValueRef skip_phis(LLVMValueRef instruction) {
    while (is_phi(instruction)) {
        instruction = llvm.GetNextInstruction(instruction);
    }
    return instruction;
}

// The jumps to an entry will come from elsewhere, so each predecessor leaves its value in a slot.
static void replace_phis(struct partition *p, LLVMBasicBlockRef block) {
    LLVMValueRef place = skip_phis(llvm.GetFirstInstruction(block));
    for (LLVMValueRef phi; is_phi(phi = llvm.GetFirstInstruction(block));) {
        uint32_t offset = new_slot(p, stored_type(p->b, phi));
        for (unsigned i = 0; i < llvm.CountIncoming(phi); i++) {
            store_before(p, llvm.GetBasicBlockTerminator(llvm.GetIncomingBlock(phi, i)),
                         llvm.GetOperand(phi, i), offset);
        }
        LLVMValueRef load = load_before(p, place, phi, offset);
        llvm.ReplaceAllUsesWith(phi, load);
        llvm.InstructionEraseFromParent(phi);
    }
}

// Returns the offset of the value's slot. The first call allocates it, and stores the value after
// its definition.
static uint32_t slot_of(struct partition *p, LLVMValueRef value, const struct block *home) {
    uint32_t *offset = map_get_pointer(&p->slots, value);
    if (!offset) {
        offset = ARENA_NEW(p->b->arena, uint32_t);
        *offset = new_slot(p, stored_type(p->b, value));
        map_set_pointer(p->b->arena, &p->slots, value, offset);
        store_before(p,
                     home->part == &p->top ? llvm.GetBasicBlockTerminator(home->handle)
                                           : skip_phis(llvm.GetNextInstruction(value)),
                     value, *offset);
    }
    return *offset;
}

static void reload_operands(struct partition *p, LLVMValueRef user) {
    for (int i = 0; i < llvm.GetNumOperands(user); i++) {
        LLVMValueRef value = llvm.GetOperand(user, i);
        bool is_parameter = llvm.IsAArgument(value) && llvm.GetParamParent(value) == p->whole;
        if (!is_parameter && !llvm.IsAInstruction(value)) {
            continue;
        }
        // NULL for a variable that the part has been handed.
        const struct block *home =
            is_parameter ? p->blocks.items : block_of(p, llvm.GetInstructionParent(value));
        LLVMValueRef place =
            is_phi(user) ? llvm.GetBasicBlockTerminator(llvm.GetIncomingBlock(user, i)) : user;
        const struct block *block = block_of(p, llvm.GetInstructionParent(place));
        if (!home || block == home || (block->root && block->root == home->root)) {
            continue;
        }
        // A phi that names a block twice must give the same value for both.
        int earlier = 0;
        while (is_phi(user) && llvm.GetIncomingBlock(user, earlier) != block->handle) {
            earlier++;
        }
        llvm.SetOperand(user, i,
                        is_phi(user) && earlier < i
                            ? llvm.GetOperand(user, earlier)
                            : load_before(p, place, value, slot_of(p, value, home)));
    }
}

// ---- Variables

static bool sets(LLVMValueRef instruction, LLVMValueRef variable) {
    return llvm.GetInstructionOpcode(instruction) == LLVMStore &&
           llvm.GetOperand(instruction, 1) == variable;
}

// Whether every path from an entry of the part to the start of `block` sets the variable.
static bool is_set_before(struct block *block, LLVMValueRef variable) {
    if (block->is_entry) {
        return false;
    }
    ARRAY_FOR_EACH(item, &block->predecessors) {
        struct block *predecessor = *item;
        if (predecessor->last_set != variable && predecessor->last_seen != variable) {
            predecessor->last_seen = variable;
            if (!is_set_before(predecessor, variable)) {
                return false;
            }
        }
    }
    return true;
}

static bool reads_own_value(const struct partition *p, LLVMValueRef load, LLVMValueRef variable) {
    for (LLVMValueRef at = load; at; at = llvm.GetPreviousInstruction(at)) {
        if (sets(at, variable)) {
            return true;
        }
    }
    return is_set_before(block_of(p, llvm.GetInstructionParent(load)), variable);
}

// The one part that uses a variable, if it only reads there what the same call has set. Else NULL.
static struct part *owner_of(const struct partition *p, LLVMValueRef variable) {
    struct part *owner = NULL;
    for (LLVMUseRef use = llvm.GetFirstUse(variable); use; use = llvm.GetNextUse(use)) {
        LLVMValueRef user = llvm.GetUser(use);
        struct block *block = block_of(p, llvm.GetInstructionParent(user));
        bool is_load = llvm.GetInstructionOpcode(user) == LLVMLoad;
        if ((owner && block->part != owner) || !(is_load || sets(user, variable))) {
            return NULL;
        }
        owner = block->part;
        block->last_set = is_load ? block->last_set : variable;
    }
    for (LLVMUseRef use = llvm.GetFirstUse(variable); use; use = llvm.GetNextUse(use)) {
        if (!reads_own_value(p, llvm.GetUser(use), variable)) {
            return NULL;
        }
    }
    return owner == &p->top ? NULL : owner;
}

static void hand_out_variables(struct partition *p) {
    LLVMValueRef next = llvm.GetFirstInstruction(p->blocks.items->handle);
    while (llvm.GetInstructionOpcode(next) == LLVMAlloca) {
        LLVMValueRef variable = next;
        next = llvm.GetNextInstruction(variable);
        const struct part *owner = owner_of(p, variable);
        if (owner) {
            llvm.InstructionRemoveFromParent(variable);
            llvm.PositionBuilderBefore(
                p->b->ir, llvm.GetBasicBlockTerminator(llvm.GetEntryBasicBlock(owner->function)));
            llvm.InsertIntoBuilder(p->b->ir, variable);
        }
    }
}

// ---- Moving the blocks

static void begin_part(struct cpu_builder *b, struct part *part) {
    cpu_begin_inner_function(b, b->i32, CPU_TYPES(b->pointer, b->i32));
    part->function = b->function;
    part->slots = cpu_parameter(b, 0);
    cpu_mark_unaliased(b, 0);
    LLVMBasicBlockRef never = cpu_new_block(b);
    part->dispatch = llvm.BuildSwitch(b->ir, cpu_parameter(b, 1), never, 0);
    cpu_enter(b, never);
    llvm.BuildUnreachable(b->ir);
}

static LLVMBasicBlockRef exit_to(struct cpu_builder *b, struct part *part,
                                 const struct block *target) {
    LLVMBasicBlockRef exit = map_get_pointer(&part->exits, target);
    if (!exit) {
        exit = llvm.AppendBasicBlockInContext(b->context, part->function, "");
        map_set_pointer(b->arena, &part->exits, target, exit);
        cpu_enter(b, exit);
        llvm.BuildRet(b->ir, cpu_i32(b, target->number));
    }
    return exit;
}

static void move_block(struct partition *p, const struct block *block) {
    struct cpu_builder *b = p->b;
    llvm.RemoveBasicBlockFromParent(block->handle);
    llvm.AppendExistingBasicBlock(block->part->function, block->handle);
    if (block->is_entry) {
        llvm.AddCase(block->part->dispatch, cpu_i32(b, block->number), block->handle);
    }
    LLVMValueRef jump = llvm.GetBasicBlockTerminator(block->handle);
    for (unsigned i = 0; i < llvm.GetNumSuccessors(jump); i++) {
        const struct block *target = block_of(p, llvm.GetSuccessor(jump, i));
        if (target->part != block->part) {
            llvm.SetSuccessor(jump, i, exit_to(b, block->part, target));
        }
    }
    if (llvm.GetInstructionOpcode(jump) == LLVMRet) {
        if (llvm.GetNumOperands(jump) > 0) {
            llvm.PositionBuilderBefore(b->ir, jump);
            cpu_store(b, llvm.GetOperand(jump, 0), cpu_at(b, block->part->slots, p->result_offset));
        }
        llvm.InstructionEraseFromParent(jump);
        cpu_enter(b, block->handle);
        llvm.BuildRet(b->ir, cpu_i32(b, RETURNED));
    }
}

// The first block ends in a plain jump, as `cpu_begin_function` left it.
static void call_parts(struct partition *p) {
    struct cpu_builder *b = p->b;
    LLVMValueRef jump = llvm.GetBasicBlockTerminator(p->blocks.items->handle);
    LLVMValueRef next = cpu_variable(b, b->i32);
    llvm.PositionBuilderBefore(b->ir, jump);
    cpu_set(b, next, cpu_i32(b, block_of(p, llvm.GetSuccessor(jump, 0))->number));
    LLVMBasicBlockRef choice = cpu_new_block(b);
    LLVMBasicBlockRef end = cpu_new_block(b);
    llvm.SetSuccessor(jump, 0, choice);
    cpu_enter(b, choice);
    LLVMValueRef number = cpu_get(b, next);
    LLVMValueRef dispatch = llvm.BuildSwitch(b->ir, number, end, 0);
    const struct part *called = NULL;
    ARRAY_FOR_EACH(block, &p->blocks) {
        if (block->is_entry && block->part != called) {
            called = block->part;
            cpu_enter(b, cpu_new_block(b));
            cpu_set(b, next,
                    cpu_call(b, called->function, b->i32, CPU_VALUES(p->top.slots, number)));
            cpu_jump(b, choice);
        }
        if (block->is_entry) {
            llvm.AddCase(dispatch, cpu_i32(b, block->number), cpu_current_block(b));
        }
    }
    cpu_enter(b, end);
    LLVMTypeRef result = llvm.GetReturnType(llvm.GlobalGetValueType(p->whole));
    if (result == b->nothing) {
        llvm.BuildRetVoid(b->ir);
    } else {
        llvm.BuildRet(b->ir, cpu_load(b, result, cpu_at(b, p->top.slots, p->result_offset)));
    }
}

static void cut_function(struct cpu_builder *b, LLVMValueRef function) {
    struct partition p = {b, function};
    describe_blocks(&p);
    assign_parts(&p);
    find_roots(&p);
    ARRAY_FOR_EACH(part, &p.parts) {
        begin_part(b, *part);
    }
    hand_out_variables(&p);
    b->function = function;
    llvm.PositionBuilderBefore(b->ir, llvm.GetFirstInstruction(p.blocks.items->handle));
    p.top.slots = llvm.BuildArrayAlloca(b->ir, b->i8, cpu_i32(b, 1), "");
    llvm.SetAlignment(p.top.slots, SLOT_ALIGNMENT);
    p.result_offset = new_slot(&p, b->i64);
    ARRAY_FOR_EACH(block, &p.blocks) {
        if (block->is_entry) {
            replace_phis(&p, block->handle);
        }
    }
    ARRAY_FOR_EACH(block, &p.blocks) {
        FOR_EACH_INSTRUCTION(user, block->handle) {
            reload_operands(&p, user);
        }
    }
    llvm.SetOperand(p.top.slots, 0, cpu_i32(b, p.slots_size));
    for (uint32_t i = 1; i < p.blocks.count; i++) {
        move_block(&p, &p.blocks.items[i]);
    }
    call_parts(&p);
}

// A float constant counts too: it becomes a load, which LLVM compares with every other such load.
static uint32_t size_of_function(struct cpu_builder *b, LLVMValueRef function) {
    uint32_t size = 0;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            size++;
            for (int i = 0; i < llvm.GetNumOperands(instruction); i++) {
                LLVMValueRef operand = llvm.GetOperand(instruction, i);
                size += llvm.IsConstant(operand) && cpu_element_type(operand) == b->f32;
            }
        }
    }
    return size;
}

void cpu_cut_large_functions(struct cpu_builder *b) {
    ARRAY(LLVMValueRef) large = {0};
    uint32_t largest = 0;
    for (LLVMValueRef function = llvm.GetFirstFunction(b->module); function;
         function = llvm.GetNextFunction(function)) {
        uint32_t size = size_of_function(b, function);
        if (size > LARGEST_WHOLE) {
            ARRAY_PUSH(b->arena, &large, function);
            largest = MAXIMUM(largest, size);
        }
    }
    if (large.count > 0 && largest <= LARGEST_PROMOTED) {
        // Half of staggered code is dead concatenations and repeated broadcasts, so it is cleaned
        // up before it is measured again.
        cpu_run_passes(b, "function(mem2reg,adce,early-cse)");
    }
    for (uint32_t i = 0; i < large.count && !b->failed; i++) {
        if (size_of_function(b, large.items[i]) > LARGEST_WHOLE) {
            cut_function(b, large.items[i]);
        }
    }
}
