// Prefetches for loads whose steps are too long or too scattered for the processor to follow.
#include "cpu/codegen/address.h"

static LLVMValueRef history_member(struct cpu_emitter *e, uint32_t index, size_t member) {
    size_t offset = e->program->history_offset + index * sizeof(struct cpu_load_history) + member;
    return cpu_at(e->b, e->invocation->kernel->frames, (int64_t)offset);
}

// The first threadgroup finds garbage in the history, which costs no more than a useless prefetch.
void cpu_begin_prefetching(struct cpu_emitter *e) {
    struct cpu_builder *b = e->b;
    for (uint32_t i = 0; i < e->program->history_count; i++) {
        LLVMValueRef latest =
            cpu_load(b, b->i64, history_member(e, i, offsetof(struct cpu_load_history, latest)));
        LLVMValueRef previous =
            history_member(e, i, offsetof(struct cpu_load_history, in_previous_threadgroup));
        e->threadgroup_steps[i] = cpu_subtract(b, latest, cpu_load(b, b->i64, previous));
        cpu_store(b, latest, previous);
    }
}

void cpu_prefetch_line(struct cpu_builder *b, LLVMValueRef pointer) {
    enum {
        INTO_SECOND_LEVEL = 2
    };
    cpu_intrinsic(b, "llvm.prefetch", CPU_TYPES(b->pointer),
                  CPU_VALUES(pointer, cpu_i32(b, 0), cpu_i32(b, INTO_SECOND_LEVEL), cpu_i32(b, 1)));
}

static void prefetch_ahead(struct cpu_emitter *e, const struct cpu_address *address,
                           const struct cpu_access_path *path, LLVMValueRef step) {
    struct cpu_builder *b = e->b;
    LLVMValueRef ahead = cpu_offset(b, cpu_offset(b, address->object.memory, step), address->start);
    for (uint32_t i = 0; i < path->pattern->class_count; i++) {
        LLVMValueRef first =
            cpu_offset(b, ahead, cpu_terms_in_lane(e, address, path->first_lane[i]));
        for (uint64_t byte = 0; byte < path->extent; byte += CPU_CACHE_LINE) {
            cpu_prefetch_line(b, cpu_at(b, first, (int64_t)byte));
        }
    }
}

void cpu_prefetch(struct cpu_emitter *e, const struct cpu_address *address,
                  const struct cpu_access_path *path) {
    struct cpu_builder *b = e->b;
    if (!path->prefetches && !path->history) {
        return;
    }
    LLVMValueRef offset =
        cpu_add(b, address->start, cpu_terms_in_lane(e, address, path->first_lane[0]));
    if (path->prefetches) {
        LLVMValueRef previous = cpu_variable(b, b->i64);
        LLVMValueRef before = llvm.BuildFreeze(b->ir, cpu_get(b, previous), "");
        cpu_set(b, previous, offset);
        prefetch_ahead(e, address, path, cpu_subtract(b, offset, before));
    } else {
        cpu_store(b, offset,
                  history_member(e, path->history - 1, offsetof(struct cpu_load_history, latest)));
        prefetch_ahead(e, address, path, e->threadgroup_steps[path->history - 1]);
    }
}
