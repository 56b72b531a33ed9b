// Builds the function around a kernel, and gives it the positions of its threads.
#include "cpu/compute/kernel.h"

#include "backend/slots.h"
#include "cpu/codegen/shader.h"

struct kernel_build {
    const struct ir_shader *kernel;
    struct cpu_kernel_key key;
    struct cpu_program *program;
    LLVMValueRef threadgroup;
    LLVMValueRef simdgroup;
    LLVMValueRef simdgroup_index;
};

static LLVMValueRef load_component(struct cpu_builder *b, LLVMValueRef record, size_t member,
                                   uint32_t axis) {
    return cpu_load_invariant(b, b->i32,
                              cpu_at(b, record, (int64_t)(member + axis * sizeof(uint32_t))));
}

static LLVMValueRef local_position(struct cpu_builder *b, const struct kernel_build *build,
                                   uint32_t axis, bool of_all_lanes) {
    size_t offset =
        offsetof(struct cpu_simdgroup, position) + axis * sizeof(uint32_t[IR_LANE_COUNT]);
    return cpu_load_invariant(b, of_all_lanes ? cpu_lanes_of(b, b->i32) : b->i32,
                              cpu_at(b, build->simdgroup, (int64_t)offset));
}

static LLVMValueRef grid_position(struct cpu_builder *b, const struct kernel_build *build,
                                  uint32_t axis, bool of_all_lanes) {
    return cpu_add(
        b, load_component(b, build->threadgroup, offsetof(struct cpu_threadgroup, origin), axis),
        local_position(b, build, axis, of_all_lanes));
}

static LLVMValueRef read_builtin(struct cpu_builder *b, void *context,
                                 const struct ir_instruction *at, const LLVMValueRef *operands) {
    (void)operands;
    const struct kernel_build *build = context;
    uint32_t axis = at->immediate.slot.component;
    bool is_irregular = build->key.layout.row_length == 0;
    switch (at->immediate.slot.index) {
    case IR_BUILTIN_THREAD_POSITION_IN_GRID:
        return grid_position(b, build, axis, is_irregular);
    case IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP:
        return local_position(b, build, axis, is_irregular);
    case IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP:
        return cpu_multiply(b, build->simdgroup_index, cpu_i32(b, IR_LANE_COUNT));
    case IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP:
        return build->simdgroup_index;
    case IR_BUILTIN_GRID_ORIGIN:
        return cpu_i32(b, 0);
    default:
        return load_component(b, build->threadgroup,
                              cpu_threadgroup_member(at->immediate.slot.index), axis);
    }
}

static LLVMValueRef enter_simdgroup(struct cpu_builder *b, void *context, LLVMValueRef index,
                                    LLVMValueRef position[3]) {
    struct kernel_build *build = context;
    build->simdgroup = cpu_offset(b, cpu_parameter(b, 3),
                                  cpu_multiply(b, index, cpu_i32(b, sizeof(struct cpu_simdgroup))));
    build->simdgroup_index =
        build->program->runs_threadgroup
            ? index
            : load_component(b, build->simdgroup, offsetof(struct cpu_simdgroup, index), 0);
    for (uint32_t axis = 0; axis < 3; axis++) {
        position[axis] = grid_position(b, build, axis, true);
    }
    LLVMValueRef lanes =
        load_component(b, build->simdgroup, offsetof(struct cpu_simdgroup, lanes), 0);
    return build->key.layout.is_full ? cpu_bool(b, true) : cpu_bits_to_mask(b, lanes);
}

static void build_kernel(struct cpu_builder *b, void *context) {
    struct kernel_build *build = context;
    build->program = cpu_lower_for(b, build->kernel, build->key.options, build->key.layout);
    if (!build->program) {
        return;
    }
    cpu_begin_function(
        b, build->program->runs_threadgroup ? b->nothing : b->i32,
        CPU_TYPES(b->pointer, b->pointer, b->pointer, b->pointer, b->pointer, b->i32));
    // In a state machine, a load that was hoisted out of a loop would only have to be spilled
    // across its barriers.
    if (build->program->runs_threadgroup || !build->kernel->summary.has_threadgroup_barrier) {
        uint32_t slot_count = backend_slots_of_shader(build->kernel);
        // LLVM drops a load's `invariant.load` when it hoists it out of one loop, so these
        // attributes let it leave the outer ones too.
        cpu_mark_unaliased(b, 0);
        cpu_promise_readable(b, 0, slot_count * sizeof(struct backend_binding));
        cpu_promise_readable(b, 1, sizeof(struct cpu_shader_worker));
        cpu_promise_readable(b, 2, sizeof(struct cpu_threadgroup));
    }
    build->threadgroup = cpu_parameter(b, 2);
    struct cpu_kernel_invocation kernel = {
        .threadgroup_memory = cpu_load_invariant(
            b, b->pointer, cpu_at(b, build->threadgroup, offsetof(struct cpu_threadgroup, memory))),
        .frames = cpu_parameter(b, 4),
        .simdgroup_count = cpu_parameter(b, 5),
        .enter_simdgroup = enter_simdgroup,
        .resume_at = cpu_parameter(b, 5),
    };
    struct cpu_invocation invocation = {
        .program = build->program,
        .bindings = cpu_parameter(b, 0),
        .worker = cpu_parameter(b, 1),
        .mask = cpu_bool(b, true),
        .read = read_builtin,
        .context = build,
        .kernel = &kernel,
    };
    if (!build->program->runs_threadgroup) {
        invocation.mask = enter_simdgroup(b, build, cpu_i32(b, 0), invocation.position);
    }
    b->metadata[CPU_METADATA_HAS_THREADGROUP_SHADOW] = build->program->has_threadgroup_shadow;
    b->metadata[CPU_METADATA_RUNS_THREADGROUP] = build->program->runs_threadgroup;
    b->metadata[CPU_METADATA_FRAME_SIZE] = cpu_emit_shader(b, &invocation).frame_size;
}

bool cpu_compile_kernel(struct cpu_code *code, struct cpu_code_request request, pw_error *error) {
    struct kernel_build build = {request.shader, *(const struct cpu_kernel_key *)request.state};
    request.build = build_kernel;
    request.context = &build;
    bool created = cpu_code_create(code, &request, error);
    cpu_program_destroy(build.program);
    return created;
}
