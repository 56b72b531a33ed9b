#include "vulkan/spirv/kernels/staging.h"

#include "ir/analysis/origins.h"
#include "vulkan/spirv/kernels/scalars.h"

struct search {
    struct spirv_thread_values *values;
    const uint8_t *zero_bits;
    struct map by_variable; // The argument is under NULL.
    staged_objects objects;
};

// NULL if the pointer is not plainly into one.
static struct staged_object *object_of(struct search *search, const struct ir_value *pointer) {
    uint32_t size =
        pointer->type == IR_THREADGROUP_POINTER ? spirv_object_size(search->values, pointer) : 0;
    if (size == 0) {
        return NULL;
    }
    struct arena *arena = &search->values->kernel->scratch;
    const struct ir_instruction *global = ir_defined_by(ir_pointer_base(pointer), IR_GLOBAL);
    const void *key = global ? global->immediate.variable : NULL;
    struct map_entry *entry = map_insert(arena, &search->by_variable, &key, sizeof key);
    if (!entry->value) {
        entry->value =
            arena_copy(arena, &(struct staged_object){size}, sizeof(struct staged_object));
        ARRAY_PUSH(arena, &search->objects, entry->value);
    }
    return entry->value;
}

static void note_access(struct search *search, const struct ir_instruction *at,
                        bool is_in_main_loop) {
    struct staged_object *object = object_of(search, at->operands[0]);
    if (!object || object->is_ruled_out) {
        return;
    }
    struct staged_access access = {
        at, is_in_main_loop ? spirv_offsets_by_thread(search->values, at->operands[0]) : NULL};
    object->is_ruled_out =
        at->opcode == IR_ATOMIC || (is_in_main_loop && !access.offsets) ||
        spirv_scalar_size(at) > 1U << ir_zero_bits_of(search->zero_bits, at->operands[0]);
    ARRAY_PUSH(&search->values->kernel->scratch, &object->accesses, access);
}

static bool is_main_loop(const struct ir_instruction *loop) {
    for (const struct ir_instruction *at = loop; loop->opcode == IR_LOOP && at != loop->next;
         at = ir_next_in_program(at)) {
        if (at->opcode == IR_BARRIER && at->immediate.barrier.scope == IR_SCOPE_THREADGROUP) {
            return true;
        }
    }
    return false;
}

staged_objects spirv_find_staged_objects(struct spirv_thread_values *values,
                                         const uint8_t *zero_bits) {
    struct ir_shader *kernel = values->kernel;
    if (!kernel->summary.has_threadgroup_barrier || values->thread_count < IR_LANE_COUNT) {
        return (staged_objects){0};
    }
    struct search search = {values, zero_bits};
    struct ir_origins origins = ir_find_origins(&kernel->scratch, kernel);
    uint32_t main_loop_end = 0;
    for (const struct ir_instruction *at = kernel->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->id >= main_loop_end && is_main_loop(at)) {
            main_loop_end = at->next->id;
        }
        struct staged_object *escaped =
            origins.escapes[at->id] ? object_of(&search, at->results) : NULL;
        if (escaped) {
            escaped->is_ruled_out = true;
        } else if (ir_accesses_memory(at->opcode)) {
            note_access(&search, at, at->id < main_loop_end);
        }
    }
    staged_objects found = {0};
    ARRAY_FOR_EACH(object, &search.objects) {
        if (!(*object)->is_ruled_out) {
            ARRAY_PUSH(&kernel->scratch, &found, *object);
        }
    }
    return found;
}

uint32_t spirv_used_bits(const struct spirv_thread_values *values, const uint64_t *offsets) {
    uint32_t bits = offsets ? 0 : UINT32_MAX;
    for (uint32_t thread = 0; offsets && thread < values->thread_count; thread++) {
        bits |= offsets[thread];
    }
    return bits;
}

struct ir_value *spirv_offset_in_object(struct ir_rewriter *rewriter,
                                        const struct ir_value *pointer) {
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value *sum = ir_constant(builder, IR_I32, 0);
    for (const struct ir_value *base = ir_pointer_base(pointer); pointer != base;
         pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *step = pointer->definition;
        struct ir_value *bytes = ir_constant(builder, IR_I32, step->immediate.offset);
        if (step->opcode == IR_INDEX) {
            bytes = ir_convert(builder, ir_rewritten(rewriter, step->operands[1]), false, IR_I32,
                               false);
            bytes = ir_with_constant(builder, IR_MULTIPLY, bytes, step->immediate.index.stride);
        }
        sum = ir_binary(builder, IR_ADD, sum, bytes);
    }
    return sum;
}

struct ir_value *spirv_pointer_in_object(struct ir_rewriter *rewriter,
                                         const struct ir_value *pointer, struct ir_value *offset,
                                         int64_t bytes) {
    struct ir_value *start = ir_rewritten(rewriter, ir_pointer_base(pointer));
    return ir_offset(&rewriter->builder, ir_index(&rewriter->builder, start, offset, false, 1),
                     bytes);
}
