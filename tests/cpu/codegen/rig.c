#include "rig.h"

#include "base/memory.h"
#include "cpu/isa.h"
#include "ir/text/text.h"
#include "unit.h"
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct rig_buffer rig_buffer_create(uint32_t size, bool guards_end) {
    size_t page = sysconf(_SC_PAGESIZE);
    size_t usable = align_up(size, page);
    struct rig_buffer buffer = {.size = size, .mapping_size = usable + 2 * page};
    buffer.mapping = mmap(NULL, buffer.mapping_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(buffer.mapping + page, usable, PROT_READ | PROT_WRITE), 0);
    buffer.bytes = buffer.mapping + page + (guards_end ? usable - size : 0);
    return buffer;
}

void rig_buffer_destroy(struct rig_buffer *buffer) {
    munmap(buffer->mapping, buffer->mapping_size);
}

struct ir_shader *rig_kernel_create(uint32_t buffer_count) {
    struct ir_shader *kernel = ir_shader_create(IR_STAGE_KERNEL, "test");
    for (uint32_t i = 0; i < buffer_count; i++) {
        ARRAY_PUSH(&kernel->arena, &kernel->bindings,
                   (struct ir_binding){.name = "buffer", .kind = IR_BINDING_BUFFER, .index = i});
    }
    return kernel;
}

static void run(struct cpu_device *device, struct backend_dispatch *dispatch,
                struct ir_shader *kernel) {
    pw_error error = {0};
    pw_compute_pipeline pipeline = {.kernel = kernel};
    dispatch->pipeline = &pipeline;
    struct backend_execution shared = {0};
    backend_execution_initialize(&shared);
    if (!cpu_tier_choose(&device->options, &device->tier, &error) || !ir_validate(kernel, &error) ||
        !cpu_compute_pipeline_create(device, &pipeline, &error) ||
        !cpu_dispatch_execute(&(struct cpu_execution){device, &shared}, dispatch, &error)) {
        fail_msg("%s\n%s", error.message, ir_print(&kernel->arena, kernel));
    }
    cpu_compute_pipeline_destroy(&pipeline);
    backend_execution_release(&shared);
    dispatch->pipeline = NULL;
}

void rig_dispatch(struct ir_shader *kernel, struct rig_buffer *buffers, struct rig_grid grid,
                  bool validates) {
    static struct cpu_allocation allocations[BACKEND_RESOURCE_ID_COUNT];
    struct cpu_device device = {
        .options.shader_validation = validates,
        .pool = cpu_pool_create(2, NULL),
        .allocations = allocations,
    };
    struct backend_binding bindings[RIG_MAX_BUFFERS] = {0};
    for (uint32_t i = 0; i < kernel->bindings.count; i++) {
        allocations[i + 1] = (struct cpu_allocation){buffers[i].bytes, buffers[i].size};
        bindings[i] = (struct backend_binding){
            buffers[i].bytes, (uint64_t)(i + 1) << CPU_POINTER_OFFSET_BITS, buffers[i].size};
    }
    struct backend_dispatch dispatch = {.bindings = bindings};
    for (int axis = 0; axis < 3; axis++) {
        dispatch.threads[axis] = grid.threads[axis];
        dispatch.threads_per_threadgroup[axis] = grid.per_threadgroup[axis];
        dispatch.threadgroups[axis] =
            divide_rounding_up(grid.threads[axis], grid.per_threadgroup[axis]);
    }
    run(&device, &dispatch, kernel);
    for (uint32_t i = 0; i < kernel->bindings.count; i++) {
        allocations[i + 1] = (struct cpu_allocation){0};
    }
    cpu_pool_destroy(device.pool);
}

bool rig_choose_isa(uint32_t index) {
    static const char *const names[] = {"avx512", "avx2", "baseline"};
    setenv("PEWTER_ISA", names[index % COUNT_OF(names)], true);
    assert_true(cpu_isa_choose(NULL));
    return index < COUNT_OF(names);
}

uint32_t rig_random(uint64_t *seed, uint32_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}
