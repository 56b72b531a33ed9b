// The objects that a shader can reach, and the parts of a pointer into one.
#include "cpu/codegen/address.h"

#include "ir/analysis/accesses.h"
#include <string.h>

// ---- Variables

LLVMValueRef cpu_embed(struct cpu_builder *b, const void *contents, uint32_t size) {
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

void cpu_emit_constants(struct cpu_emitter *e) {
    ARRAY_FOR_EACH(variable, &e->program->variables) {
        const struct ir_variable *declared = (*variable)->declared;
        if ((*variable)->space == IR_CONSTANT_POINTER) {
            map_set_pointer(e->b->arena, &e->constants, *variable,
                            cpu_embed(e->b, declared->contents, declared->size));
        }
    }
    e->zeros = cpu_embed(e->b, NULL, sizeof(int64_t[4]));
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
    LLVMValueRef values =
        cpu_at(b, e->invocation->bindings, offsetof(struct backend_binding, value));
    LLVMValueRef place =
        cpu_offset(b, values, cpu_multiply(b, slot, cpu_i32(b, sizeof(struct backend_binding))));
    LLVMValueRef value = cpu_is_vector(place) ? cpu_gather(b, b->i64, place, cpu_bool(b, true))
                                              : cpu_load_invariant(b, b->i64, place);
    return cpu_select(b, exists, value, cpu_i64(b, 0));
}

LLVMValueRef cpu_emit_origin(struct cpu_emitter *e, const struct ir_instruction *at) {
    if (cpu_names_variable(at)) {
        return cpu_i64(e->b, (int64_t)cpu_find_variable(e->program, at)->address);
    }
    return at->operand_count ? binding_element(e, at) : LOAD_BINDING(e, slot_of(e, at), i64, value);
}

static struct cpu_object variable_object(struct cpu_emitter *e,
                                         const struct cpu_variable *variable) {
    struct cpu_builder *b = e->b;
    LLVMValueRef contents = map_get_pointer(&e->constants, variable);
    struct cpu_object object = {
        .memory = contents ? contents : e->zeros,
        .place = cpu_i64(b, variable->start),
        .address = cpu_i64(b, (int64_t)variable->address),
        .before = cpu_i64(b, 0),
        .origin = cpu_i32(b, variable->source_id),
        .variable = variable,
    };
    if (variable->declared) {
        object.size = cpu_i64(b, variable->declared->size);
    } else {
        object.place = cpu_add(b, LOAD_BINDING(e, variable->slot, i64, value), object.place);
        object.size = LOAD_BINDING(e, variable->slot, i64, length);
    }
    if (variable->space == IR_THREADGROUP_POINTER && e->invocation->kernel) {
        object.memory = cpu_offset(b, e->invocation->kernel->threadgroup_memory, object.place);
    } else if (!variable->declared && e->invocation->tile_memory) {
        object.memory = cpu_offset(b, e->invocation->tile_memory, object.place);
    } else if (variable->space == IR_THREADGROUP_POINTER) {
        object.size = cpu_i64(b, 0);
    }
    return object;
}

static struct cpu_object bound_object(struct cpu_emitter *e, const struct ir_instruction *origin) {
    struct cpu_builder *b = e->b;
    uint32_t slot = slot_of(e, origin);
    // The whole buffer counts as in bounds, since real kernels step back from the offset that it is
    // bound at.
    LLVMValueRef before = LOAD_BINDING(e, slot, i64, offset);
    return (struct cpu_object){
        .memory = LOAD_BINDING(e, slot, pointer, memory),
        .address = LOAD_BINDING(e, slot, i64, value),
        .before = before,
        .size = cpu_add(b, before, LOAD_BINDING(e, slot, i64, length)),
        .origin = cpu_i32(b, origin->source_id),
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
        .origin = cpu_i32(b, CPU_UNKNOWN_SOURCE),
    };
    if (space == IR_DEVICE_POINTER || space == IR_CONSTANT_POINTER) {
        LLVMValueRef table = cpu_load_invariant(b, b->pointer, CPU_WORKER_MEMBER(e, allocations));
        LLVMValueRef entry =
            cpu_offset(b, table, cpu_multiply(b, id, cpu_i64(b, sizeof(struct cpu_allocation))));
        object.memory = cpu_load_invariant(b, b->pointer, entry);
        object.size =
            cpu_load_invariant(b, b->i64, cpu_at(b, entry, offsetof(struct cpu_allocation, size)));
    }
    ARRAY_FOR_EACH(variable, &e->program->variables) {
        if ((*variable)->escapes && (*variable)->space == space) {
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
    if (e->program->origins.of_value[at->operands[0]->id]) {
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

static LLVMValueRef index_of(struct cpu_emitter *e, const struct cpu_address_term *term) {
    return e->is_rare ? cpu_value_afresh(e, term->index) : cpu_value(e, term->index);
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
    return pointer->kind == IR_VALUE_RESULT &&
           pointer->definition == e->program->origins.of_value[pointer->id];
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
        } else if (!ir_defined_by(pointer, IR_ASSUME_INSIDE)) {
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

struct cpu_address cpu_resolve_address(struct cpu_emitter *e, const struct ir_instruction *at,
                                       LLVMValueRef key) {
    struct cpu_address address = {
        .instruction = at,
        .space = at->operands[0]->type,
        .type = ir_accessed_type(at),
        .count = ir_accessed_count(at),
        .plan = e->program->plans[at->id],
    };
    address.length = address.plan->length;
    bool has_effect = ir_opcode_is(at->opcode, IR_HAS_EFFECT) && address.space != IR_THREAD_POINTER;
    address.mask = has_effect ? cpu_writing_mask(e) : e->mask;

    const struct ir_instruction *origin = e->program->origins.of_value[at->operands[0]->id];
    if (!origin) {
        address.object = object_with_id(e, address.space, key);
    } else if (cpu_names_variable(origin)) {
        address.object = variable_object(e, cpu_find_variable(e->program, origin));
    } else {
        address.object = bound_object(e, origin);
    }
    cpu_split_pointer(e, &address, 1, address.plan->span ? address.plan->span->displacement : 0);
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
        LLVMValueRef bytes = scale_term(b, *term, index_of(e, term), type);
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

union cpu_access_shape cpu_describe_access(struct cpu_emitter *e,
                                           const struct cpu_address *address) {
    struct cpu_builder *b = e->b;
    union cpu_access_shape shape = cpu_shape_of(address->instruction);
    shape.element_count = address->count;
    LLVMValueRef start = address->start;
    const struct cpu_address_term *term = address->terms.items;
    if (address->terms.count == 1) {
        bool is_wide = ir_type_size(term->index->type) == sizeof(int64_t);
        enum cpu_index_kind narrow = term->is_signed ? CPU_INDEX_SIGNED : CPU_INDEX_UNSIGNED;
        shape.index_kind = is_wide ? CPU_INDEX_WIDE : narrow;
        shape.stride = term->stride;
        cpu_store_lanes_in(e, index_of(e, term), CPU_WORKER_MEMBER(e, scratch.access.index));
    } else if (address->terms.count > 1) {
        shape.index_kind = CPU_INDEX_WIDE;
        shape.stride = 1;
        start = cpu_i64(b, 0);
        cpu_store_lanes_in(e, cpu_offsets(e, address, b->i64),
                           CPU_WORKER_MEMBER(e, scratch.access.index));
    }
    cpu_store(b, address->object.memory, CPU_WORKER_MEMBER(e, scratch.access.memory));
    cpu_store(b, start, CPU_WORKER_MEMBER(e, scratch.access.start));
    cpu_store(b, address->object.before, CPU_WORKER_MEMBER(e, scratch.access.before));
    cpu_store(b, address->object.size, CPU_WORKER_MEMBER(e, scratch.access.size));
    return shape;
}
