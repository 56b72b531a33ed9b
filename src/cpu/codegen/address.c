// The objects that a shader can reach, and the parts of a pointer into one.
//
// Variables get addresses like buffers do: a number above an offset. So a pointer of unknown origin
// still names one object, and is checked against that object alone.
#include "cpu/codegen/address.h"

#include <string.h>

enum {
    // Times 32 lanes, this leaves half of a worker's stack.
    MAX_THREAD_MEMORY = CPU_WORKER_STACK_SIZE / 2 / CPU_LANES,
    // Buffers stop short of this number, and variables count from it.
    FIRST_VARIABLE_ID = 0xff000,
};

// ---- Variables

// Several instructions can name one global or argument.
static const void *identity_of(const struct cpu_emitter *e, const struct ir_instruction *origin) {
    if (origin->opcode == IR_BINDING) {
        return &e->shader->bindings.items[origin->immediate.slot.index];
    }
    return origin->opcode == IR_GLOBAL ? (const void *)origin->immediate.variable : origin;
}

struct cpu_variable *cpu_find_variable(struct cpu_emitter *e, const struct ir_instruction *origin) {
    return map_get_pointer(&e->variables_by_origin, identity_of(e, origin));
}

static LLVMValueRef embed(struct cpu_builder *b, const uint8_t *contents, uint32_t size) {
    uint32_t padded_size = MAXIMUM(size, sizeof(int32_t));
    char *padded = arena_allocate(b->arena, padded_size, 1);
    if (contents) {
        memcpy(padded, contents, size);
    }
    LLVMValueRef bytes = llvm.ConstStringInContext(b->context, padded, padded_size, true);
    LLVMValueRef global = llvm.AddGlobal(b->module, llvm.TypeOf(bytes), "");
    llvm.SetInitializer(global, bytes);
    llvm.SetGlobalConstant(global, true);
    llvm.SetLinkage(global, LLVMPrivateLinkage);
    llvm.SetAlignment(global, 16);
    return global;
}

static uint32_t place_in_threadgroup(const struct ir_shader *shader,
                                     const struct ir_variable *wanted) {
    uint32_t end = 0;
    ARRAY_FOR_EACH(variable, &shader->summary.globals) {
        if ((*variable)->pointer_type == IR_THREADGROUP_POINTER) {
            end = align_up(end, (*variable)->alignment);
            if (*variable == wanted) {
                break;
            }
            end += (*variable)->size;
        }
    }
    return end;
}

static void add_variable(struct cpu_emitter *e, const struct ir_instruction *origin) {
    struct cpu_variable *variable = ARENA_NEW(e->b->arena, struct cpu_variable);
    variable->origin = origin;
    // Only constant variables share their numbers with buffers.
    uint64_t id = e->variables.count + 1;
    const struct ir_variable *declared = origin->immediate.variable;
    if (origin->opcode == IR_LOCAL) {
        variable->start = align_up(e->thread_memory_size, 8);
        e->thread_memory_size =
            MINIMUM(variable->start + align_up(declared->size, 8), MAX_THREAD_MEMORY + 8);
    } else if (origin->results->type == IR_CONSTANT_POINTER) {
        variable->contents = embed(e->b, declared->contents, declared->size);
        id = FIRST_VARIABLE_ID + e->constant_count++;
    } else if (origin->opcode == IR_GLOBAL) {
        variable->start = place_in_threadgroup(e->shader, declared);
    }
    variable->address = id << CPU_POINTER_OFFSET_BITS;
    ARRAY_PUSH(e->b->arena, &e->variables, variable);
    map_set_pointer(e->b->arena, &e->variables_by_origin, identity_of(e, origin), variable);
}

static bool is_variable(const struct ir_instruction *at) {
    return at->opcode == IR_LOCAL || at->opcode == IR_GLOBAL ||
           (at->opcode == IR_BINDING && at->results->type == IR_THREADGROUP_POINTER);
}

static void note_escapes(struct cpu_emitter *e, const struct ir_instruction *at) {
    bool follows_pointer = at->opcode == IR_LOAD || at->opcode == IR_STORE ||
                           at->opcode == IR_ATOMIC || at->opcode == IR_OFFSET ||
                           at->opcode == IR_INDEX;
    for (uint32_t i = follows_pointer; i < at->operand_count; i++) {
        const struct ir_instruction *origin =
            at->operands[i] ? e->lanes.origins[at->operands[i]->id] : NULL;
        if (origin && is_variable(origin)) {
            cpu_find_variable(e, origin)->escapes = true;
        }
    }
}

static void clear_thread_memory(struct cpu_emitter *e) {
    struct cpu_builder *b = e->b;
    LLVMTypeRef row = cpu_lanes_of(b, b->i64);
    struct cpu_for rows = cpu_for(b, cpu_i64(b, 0), cpu_i64(b, e->thread_memory_size / 8));
    LLVMValueRef offset = cpu_multiply(b, rows.index, cpu_i64(b, sizeof(int64_t[CPU_LANES])));
    cpu_store(b, llvm.ConstNull(row), cpu_offset(b, e->thread_memory, offset));
    cpu_end_for(b, &rows);
}

void cpu_place_variables(struct cpu_emitter *e) {
    for (const struct ir_instruction *at = e->shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (is_variable(at) && !cpu_find_variable(e, at)) {
            add_variable(e, at);
        }
        note_escapes(e, at);
        if (at->result_count && at->results->type == IR_THREAD_POINTER) {
            e->thread_pointer_steps |= cpu_step_of(at);
        }
    }
    cpu_choose_planes(e);
    e->zeros = embed(e->b, NULL, sizeof(int64_t[4]));
    if (e->thread_memory_size > MAX_THREAD_MEMORY) {
        cpu_fail(e->b, PW_STATUS_UNSUPPORTED, "local-arrays-too-large",
                 "'%s' needs more than %d bytes of local arrays for each thread; use a buffer",
                 e->shader->name, MAX_THREAD_MEMORY);
    }
    if (e->constant_count > BACKEND_RESOURCE_ID_COUNT - FIRST_VARIABLE_ID) {
        cpu_fail(e->b, PW_STATUS_UNSUPPORTED, "too-many-constant-arrays",
                 "'%s' indexes more than %d constant variables; put some in a buffer",
                 e->shader->name, BACKEND_RESOURCE_ID_COUNT - FIRST_VARIABLE_ID);
    }
    if (e->thread_memory_size) {
        e->thread_memory = e->site->kernel
                               ? e->site->kernel->frame
                               : cpu_stack(e->b, (size_t)e->thread_memory_size * CPU_LANES);
        clear_thread_memory(e);
    }
}

// ---- Objects

static uint32_t slot_of(struct cpu_emitter *e, const struct ir_instruction *binding) {
    return backend_first_slot(e->shader, binding->immediate.slot.index);
}

#define LOAD_BINDING(e, slot, type, member) \
    cpu_load_binding(e, slot, offsetof(struct backend_binding, member), (e)->b->type)

// An element past the end of the array is null.
static LLVMValueRef binding_element(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    LLVMValueRef index = cpu_operand(e, at, 0);
    uint32_t length = e->shader->bindings.items[at->immediate.slot.index].array_length;
    LLVMValueRef exists = cpu_compare(b, LLVMIntULT, index, cpu_i32(b, length));
    LLVMValueRef slot =
        cpu_add(b, cpu_select(b, exists, index, cpu_i32(b, 0)), cpu_i32(b, slot_of(e, at)));
    LLVMValueRef values = cpu_at(b, e->site->bindings, offsetof(struct backend_binding, value));
    LLVMValueRef place =
        cpu_offset(b, values, cpu_multiply(b, slot, cpu_i32(b, sizeof(struct backend_binding))));
    LLVMValueRef value = cpu_is_vector(place) ? cpu_gather(b, b->i64, place, cpu_bool(b, true))
                                              : cpu_load_invariant(b, b->i64, place);
    return cpu_select(b, exists, value, cpu_i64(b, 0));
}

LLVMValueRef cpu_emit_origin(struct cpu_emitter *e, const struct ir_instruction *at) {
    if (is_variable(at)) {
        return cpu_i64(e->b, (int64_t)cpu_find_variable(e, at)->address);
    }
    return at->operand_count ? binding_element(e, at) : LOAD_BINDING(e, slot_of(e, at), i64, value);
}

static struct cpu_object variable_object(struct cpu_emitter *e,
                                         const struct cpu_variable *variable) {
    struct cpu_builder *b = e->b;
    const struct ir_instruction *origin = variable->origin;
    struct cpu_object object = {
        .memory = variable->contents ? variable->contents : e->zeros,
        .place = cpu_i64(b, variable->start),
        .address = cpu_i64(b, (int64_t)variable->address),
        .before = cpu_i64(b, 0),
        .origin = cpu_i32(b, e->sites[origin->id]),
    };
    if (origin->opcode == IR_BINDING) {
        uint32_t slot = slot_of(e, origin);
        LLVMValueRef first = cpu_i64(b, align_up(e->shader->summary.threadgroup_size, 16));
        object.place = cpu_add(b, LOAD_BINDING(e, slot, i64, value), first);
        object.size = LOAD_BINDING(e, slot, i64, length);
    } else {
        object.known_size = origin->immediate.variable->size;
        object.size = cpu_i64(b, (int64_t)object.known_size);
    }
    if (origin->results->type == IR_THREADGROUP_POINTER && e->site->kernel) {
        object.memory = cpu_offset(b, e->site->kernel->threadgroup_memory, object.place);
    } else if (origin->results->type == IR_THREADGROUP_POINTER) {
        object.known_size = 0;
        object.size = cpu_i64(b, 0);
    }
    return object;
}

static struct cpu_object bound_object(struct cpu_emitter *e, const struct ir_instruction *origin) {
    struct cpu_builder *b = e->b;
    uint32_t slot = slot_of(e, origin);
    const struct ir_binding *binding = &e->shader->bindings.items[origin->immediate.slot.index];
    // The whole buffer is in reach, since real kernels step back from the bound offset.
    LLVMValueRef before = LOAD_BINDING(e, slot, i64, offset);
    return (struct cpu_object){
        .memory = LOAD_BINDING(e, slot, pointer, memory),
        .address = LOAD_BINDING(e, slot, i64, value),
        .before = before,
        .size = cpu_add(b, before, LOAD_BINDING(e, slot, i64, length)),
        .origin = cpu_i32(b, e->sites[origin->id]),
        .known_size = binding->may_be_short ? 0 : binding->minimum_size,
    };
}

static struct cpu_object object_with_id(struct cpu_emitter *e, enum ir_type space,
                                        LLVMValueRef id) {
    struct cpu_builder *b = e->b;
    LLVMValueRef zero = cpu_i64(b, 0);
    struct cpu_object object = {
        .memory = e->zeros,
        .place = zero,
        .address = cpu_binary(b, LLVMShl, id, cpu_i64(b, CPU_POINTER_OFFSET_BITS)),
        .before = zero,
        .size = zero,
        .origin = cpu_i32(b, CPU_UNKNOWN_SITE),
    };
    if (space == IR_DEVICE_POINTER || space == IR_CONSTANT_POINTER) {
        LLVMValueRef table = cpu_load_invariant(b, b->pointer, CPU_WORKER_MEMBER(e, allocations));
        LLVMValueRef entry =
            cpu_offset(b, table, cpu_multiply(b, id, cpu_i64(b, sizeof(struct cpu_allocation))));
        object.memory = cpu_load_invariant(b, b->pointer, entry);
        object.size =
            cpu_load_invariant(b, b->i64, cpu_at(b, entry, offsetof(struct cpu_allocation, size)));
    }
    ARRAY_FOR_EACH(variable, &e->variables) {
        if ((*variable)->escapes && (*variable)->origin->results->type == space) {
            struct cpu_object other = variable_object(e, *variable);
            LLVMValueRef matches = cpu_compare(b, LLVMIntEQ, object.address, other.address);
            object.memory = cpu_select(b, matches, other.memory, object.memory);
            object.place = cpu_select(b, matches, other.place, object.place);
            object.size = cpu_select(b, matches, other.size, object.size);
            object.origin = cpu_select(b, matches, other.origin, object.origin);
        }
    }
    return object;
}

LLVMValueRef cpu_object_key(struct cpu_emitter *e, const struct ir_instruction *at) {
    struct cpu_builder *b = e->b;
    if (e->lanes.origins[at->operands[0]->id]) {
        return NULL;
    }
    // Rounding keeps a pointer that has stepped back before its object with that object.
    LLVMValueRef half_step = cpu_i64(b, INT64_C(1) << (CPU_POINTER_OFFSET_BITS - 1));
    LLVMValueRef base = cpu_value(e, ir_pointer_base(at->operands[0]));
    base = cpu_is_vector(cpu_operand(e, at, 0)) ? base : cpu_lane(b, base, cpu_i32(b, 0));
    return cpu_binary(b, LLVMLShr, cpu_add(b, base, half_step),
                      cpu_i64(b, CPU_POINTER_OFFSET_BITS));
}

// ---- Offsets

static LLVMValueRef scale_term(struct cpu_builder *b, struct cpu_address_term term,
                               LLVMValueRef index, LLVMTypeRef type) {
    index = cpu_resize(b, index, type, term.is_signed);
    return term.stride == 1 ? index : cpu_multiply(b, index, cpu_integer_like(index, term.stride));
}

static void add_term(struct cpu_emitter *e, struct cpu_address *address,
                     struct cpu_address_term term) {
    LLVMValueRef index = cpu_value(e, term.index);
    if (cpu_is_vector(index)) {
        ARRAY_PUSH(e->b->arena, &address->terms, term);
    } else {
        address->start = cpu_add(e->b, scale_term(e->b, term, index, e->b->i64), address->start);
    }
}

static bool is_origin(const struct cpu_emitter *e, const struct ir_value *pointer) {
    return pointer->kind == IR_VALUE_RESULT && pointer->definition == e->lanes.origins[pointer->id];
}

void cpu_split_pointer(struct cpu_emitter *e, struct cpu_address *address, uint32_t divisor,
                       int64_t adjustment) {
    struct cpu_builder *b = e->b;
    const struct ir_value *pointer = address->instruction->operands[0];
    uint64_t constant = adjustment;
    address->start = cpu_i64(b, 0);
    memset(&address->terms, 0, sizeof address->terms);
    for (;;) {
        const struct ir_instruction *offset = ir_defined_by(pointer, IR_OFFSET);
        const struct ir_instruction *index = ir_defined_by(pointer, IR_INDEX);
        if (offset) {
            constant += offset->immediate.offset;
        } else if (index) {
            add_term(e, address,
                     (struct cpu_address_term){index->operands[1],
                                               index->immediate.index.stride / divisor,
                                               index->immediate.index.is_signed});
        } else {
            break;
        }
        pointer = pointer->definition->operands[0];
    }
    if (!is_origin(e, pointer)) {
        add_term(e, address, (struct cpu_address_term){pointer, 1, true});
        address->start = cpu_subtract(b, address->start, address->object.address);
    }
    address->start = cpu_add(b, address->start, cpu_i64(b, (int64_t)constant / divisor));
    if (address->terms.count && !cpu_is_vector(cpu_operand(e, address->instruction, 0))) {
        // The terms cancel each other's differences.
        address->start = cpu_add(b, address->start, cpu_terms_in_lane(e, address, 0));
        address->terms.count = 0;
    }
}

// Whether the ranges of the indices keep the access within the bytes that are sure to exist.
static bool is_always_inside(struct cpu_emitter *e, const struct cpu_address *address) {
    const struct ir_value *pointer = address->instruction->operands[0];
    const struct ir_value *base = ir_pointer_base(pointer);
    __int128 lowest = 0;
    __int128 highest = address->length;
    for (; pointer != base; pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *step = pointer->definition;
        if (step->opcode == IR_OFFSET) {
            lowest += step->immediate.offset;
            highest += step->immediate.offset;
            continue;
        }
        struct ir_range range = ir_range_of(&e->lanes, step->operands[1]);
        if (range.low < 0 && !step->immediate.index.is_signed) {
            return false;
        }
        lowest += (__int128)range.low * step->immediate.index.stride;
        highest += (__int128)range.high * step->immediate.index.stride;
    }
    return is_origin(e, base) && lowest >= 0 && highest <= address->object.known_size;
}

struct cpu_address cpu_resolve_address(struct cpu_emitter *e, const struct ir_instruction *at,
                                       LLVMValueRef key) {
    struct cpu_address address = {
        .instruction = at,
        .space = at->operands[0]->type,
        .type = cpu_accessed_type(at),
        .count = cpu_accessed_count(at),
        .pattern = e->lanes.patterns[at->operands[0]->id],
    };
    address.length = address.count * ir_type_size(address.type);
    bool has_effect = at->opcode != IR_LOAD && address.space != IR_THREAD_POINTER;
    address.mask = has_effect ? cpu_writing_mask(e) : e->mask;

    const struct ir_instruction *origin = e->lanes.origins[at->operands[0]->id];
    if (!origin) {
        address.object = object_with_id(e, address.space, key);
    } else if (is_variable(origin)) {
        address.object = variable_object(e, cpu_find_variable(e, origin));
    } else {
        address.object = bound_object(e, origin);
    }
    cpu_split_pointer(e, &address, 1, 0);
    address.is_always_inside = is_always_inside(e, &address);
    return address;
}

LLVMValueRef cpu_terms_in_lane(struct cpu_emitter *e, const struct cpu_address *address, int lane) {
    struct cpu_builder *b = e->b;
    LLVMValueRef sum = NULL;
    ARRAY_FOR_EACH(term, &address->terms) {
        LLVMValueRef bytes = scale_term(b, *term, cpu_value_in_lane(e, term->index, lane), b->i64);
        sum = sum ? cpu_add(b, sum, bytes) : bytes;
    }
    return sum;
}

LLVMValueRef cpu_sum_of_terms(struct cpu_emitter *e, const struct cpu_address *address,
                              LLVMTypeRef type) {
    struct cpu_builder *b = e->b;
    LLVMValueRef sum = NULL;
    ARRAY_FOR_EACH(term, &address->terms) {
        LLVMValueRef bytes = scale_term(b, *term, cpu_value(e, term->index), type);
        sum = sum ? cpu_add(b, sum, bytes) : bytes;
    }
    return sum;
}

LLVMValueRef cpu_offsets(struct cpu_emitter *e, const struct cpu_address *address,
                         LLVMTypeRef type) {
    LLVMValueRef sum = cpu_sum_of_terms(e, address, type);
    LLVMValueRef start = cpu_resize(e->b, address->start, type, true);
    return sum ? cpu_add(e->b, sum, start) : start;
}

LLVMValueRef cpu_room_for(struct cpu_builder *b, const struct cpu_object *object, uint64_t length) {
    if (llvm.IsAConstantInt(object->size)) {
        uint64_t size = llvm.ConstIntGetZExtValue(object->size);
        return cpu_i64(b, size >= length ? (int64_t)(size - length + 1) : 0);
    }
    return cpu_math(b, "llvm.usub.sat", CPU_VALUES(object->size, cpu_i64(b, (int64_t)length - 1)));
}

LLVMValueRef cpu_lanes_inside(struct cpu_emitter *e, const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    if (address->is_always_inside) {
        return cpu_bool(b, true);
    }
    LLVMValueRef offsets = cpu_add(b, cpu_offsets(e, address, b->i64), address->object.before);
    return cpu_compare(b, LLVMIntULT, offsets, cpu_room_for(b, &address->object, address->length));
}

union cpu_access_shape cpu_shape_of(const struct cpu_address *address) {
    const struct ir_instruction *at = address->instruction;
    union cpu_access_shape shape = {0};
    shape.element_size = ir_type_size(address->type);
    shape.element_count = address->count;
    shape.is_atomic = at->opcode == IR_ATOMIC;
    shape.operation = shape.is_atomic ? at->immediate.atomic : 0;
    shape.is_write = at->opcode != IR_LOAD && shape.operation != IR_OPERATION_LOAD;
    shape.is_float = ir_is_float(address->type);
    shape.is_shared = address->space == IR_DEVICE_POINTER;
    return shape;
}

union cpu_access_shape cpu_describe_access(struct cpu_emitter *e,
                                           const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    union cpu_access_shape shape = cpu_shape_of(address);
    LLVMValueRef start = address->start;
    const struct cpu_address_term *term = address->terms.items;
    if (address->terms.count == 1) {
        bool is_wide = ir_type_size(term->index->type) == sizeof(int64_t);
        enum cpu_index_kind narrow = term->is_signed ? CPU_INDEX_SIGNED : CPU_INDEX_UNSIGNED;
        shape.index_kind = is_wide ? CPU_INDEX_WIDE : narrow;
        shape.stride = term->stride;
        cpu_store(b, cpu_value(e, term->index), CPU_WORKER_MEMBER(e, scratch.access.index));
    } else if (address->terms.count > 1) {
        shape.index_kind = CPU_INDEX_WIDE;
        shape.stride = 1;
        start = cpu_i64(b, 0);
        cpu_store(b, cpu_offsets(e, address, b->i64), CPU_WORKER_MEMBER(e, scratch.access.index));
    }
    cpu_store(b, address->object.memory, CPU_WORKER_MEMBER(e, scratch.access.memory));
    cpu_store(b, start, CPU_WORKER_MEMBER(e, scratch.access.start));
    cpu_store(b, address->object.before, CPU_WORKER_MEMBER(e, scratch.access.before));
    cpu_store(b, address->object.size, CPU_WORKER_MEMBER(e, scratch.access.size));
    return shape;
}
