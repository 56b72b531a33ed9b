// The CPU device's table of back-end functions, and the loop that runs its commands.
#include "cpu/device/device.h"

#include "base/memory.h"
#include "cpu/compute/compute.h"
#include "cpu/device/blit.h"
#include "cpu/device/print.h"
#include "cpu/device/resources.h"
#include "cpu/isa.h"
#include "cpu/jit/llvm_library.h"
#include "cpu/raster/raster.h"
#include "cpu/rays/rays.h"
#include "cpu/validation/races/device.h"
#include "cpu/validation/shadows/shadows.h"
#include "ir/ir.h"
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define ALLOCATIONS_SIZE (BACKEND_RESOURCE_ID_COUNT * sizeof(struct cpu_allocation))
#define TEXTURES_SIZE (BACKEND_RESOURCE_ID_COUNT * sizeof(struct cpu_texture *))

static uint32_t processor_count(void) {
    cpu_set_t allowed;
    int count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_MAX_WORKERS;
    return MINIMUM(count, CPU_MAX_WORKERS);
}

static uint32_t list_devices(pw_device_info *infos, uint32_t capacity, pw_error *error) {
    if (!cpu_isa_choose(error)) {
        return 0;
    }
    if (capacity > 0) {
        *infos = (pw_device_info){
            .kind = PW_DEVICE_KIND_CPU,
            .name = "Pewter CPU",
            .features = 2 * PW_FEATURE_LINE_COUNTS - 1,
            .counters = (2U << PW_COUNTER_CLIPPED_PRIMITIVES) - 1,
            .simd_width = IR_LANE_COUNT,
            .thread_count = processor_count(),
            .max_buffer_length = CPU_MAX_BUFFER_LENGTH,
            .recommended_max_working_set_size = (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize(),
            .has_unified_memory = true,
            .capabilities = ((2U << PW_CAPABILITY_BARYCENTRIC_COORDINATES) - 1) |
                            1U << PW_CAPABILITY_BC_TEXTURE_COMPRESSION |
                            1U << PW_CAPABILITY_RAYTRACING |
                            1U << PW_CAPABILITY_PRIMITIVE_MOTION_BLUR,
            .read_write_texture_tier = 2,
            .argument_buffers_tier = 2,
            .linear_texture_alignment = 16, // The largest texel.
        };
        snprintf(infos->driver, sizeof infos->driver, "%s, %s", cpu_isa_name(cpu_isa_current()),
                 cpu_llvm_description());
    }
    return 1;
}

static bool create_device(pw_device *device, pw_error *error) {
    if (device->options.index != 0) {
        return error_set(error, RULE_DEVICE_OPTION, "there is only one CPU device, with index 0");
    }
    if (list_devices(&device->info, 1, error) == 0) {
        return false;
    }
    if (device->options.thread_count > 0) {
        device->info.thread_count = device->options.thread_count;
    }
    struct cpu_device *cpu = memory_allocate(1, sizeof *cpu);
    device->native = cpu;
    if (!cpu) {
        return error_out_of_memory(error);
    }
    cpu->options = device->options;
    cpu->has_one_processor = processor_count() == 1;
    if (!cpu_tier_choose(&cpu->options, &cpu->tier, error)) {
        return false;
    }
    cpu->allocations = cpu_reserve_pages(ALLOCATIONS_SIZE);
    cpu->textures = cpu_reserve_pages(TEXTURES_SIZE);
    cpu->rasterizer = cpu_rasterizer_create();
    cpu->checker = cpu->options.shader_validation ? cpu_device_checker_create() : NULL;
    if (!cpu->allocations || !cpu->textures || !cpu->rasterizer ||
        (cpu->options.shader_validation && !cpu->checker)) {
        return error_out_of_memory(error);
    }
    cpu->pool = cpu_pool_create(device->info.thread_count, error);
    return cpu->pool != NULL;
}

static void destroy_device(pw_device *device) {
    struct cpu_device *cpu = device->native;
    if (!cpu) {
        return;
    }
    cpu_pool_destroy(cpu->pool);
    if (cpu->rasterizer && !cpu->is_executing) {
        cpu_rasterizer_destroy(cpu->rasterizer);
    }
    if (!cpu->is_executing) {
        cpu_device_checker_destroy(cpu->checker);
    }
    cpu_release_pages(cpu->allocations, ALLOCATIONS_SIZE);
    cpu_release_pages(cpu->textures, TEXTURES_SIZE);
    memory_free(cpu);
}

static bool create_render_pipeline(pw_render_pipeline *pipeline, pw_error *error) {
    return cpu_render_pipeline_create(pipeline->object.device->native, pipeline, error);
}

static bool create_compute_pipeline(pw_compute_pipeline *pipeline, pw_error *error) {
    return cpu_compute_pipeline_create(pipeline->object.device->native, pipeline, error);
}

static bool check_shader(pw_device *device, struct ir_shader *shader, pw_error *error) {
    return ir_has_threadgroups(shader) ? cpu_compute_check_shader(device->native, shader, error)
                                       : cpu_render_check_shader(device->native, shader, error);
}

static struct cpu_execution describe_execution(pw_device *device,
                                               struct backend_execution *shared) {
    struct cpu_execution execution = {device->native, shared};
    for (uint32_t i = 0; i < shared->object_count; i++) {
        const struct backend_object *object = shared->objects[i];
        execution.has_large_buffer |= object->kind == BACKEND_OBJECT_BUFFER &&
                                      ((const pw_buffer *)object)->descriptor.length > INT32_MAX;
    }
    return execution;
}

struct plan {
    const struct backend_execution *execution;
    const struct backend_command *commands;
    uint32_t count;
    struct arena arena;
    const struct cpu_command_hazards *hazards; // For each command. NULL without validation.
};

static void find_hazards(void *context) {
    struct plan *plan = context;
    plan->hazards = cpu_find_hazards(&plan->arena, plan->execution, plan->commands, plan->count);
}

static bool make_plan(const struct cpu_device *device, struct plan *plan, pw_error *error) {
    return !device->options.shader_validation || memory_guard(find_hazards, plan) ||
           error_out_of_memory(error);
}

static bool prepare(pw_device *device, struct backend_execution *shared,
                    const struct backend_command *commands, uint32_t count, pw_error *error) {
    struct cpu_execution execution = describe_execution(device, shared);
    struct plan plan = {shared, commands, count};
    bool succeeded = make_plan(execution.device, &plan, error);
    for (uint32_t i = 0; i < count && succeeded && !backend_should_stop(shared); i++) {
        const struct backend_command *command = &commands[i];
        shared->pass = command->pass;
        execution.hazards = plan.hazards ? &plan.hazards[i] : NULL;
        if (command->kind == BACKEND_COMMAND_DISPATCH) {
            succeeded = cpu_dispatch_prepare(&execution, command->dispatch, error);
        } else if (command->kind == BACKEND_COMMAND_RENDER) {
            succeeded = cpu_render_pass_prepare(&execution, command->render, error);
        }
    }
    arena_release(&plan.arena);
    return succeeded;
}

static void set_residency(struct cpu_execution *execution, bool is_resident) {
    struct cpu_device *device = execution->device;
    for (uint32_t i = 0; i < execution->shared->object_count; i++) {
        const struct backend_object *object = execution->shared->objects[i];
        if (object->kind == BACKEND_OBJECT_BUFFER) {
            const pw_buffer *buffer = (const pw_buffer *)object;
            struct cpu_allocation allocation = {buffer->contents, buffer->descriptor.length};
            device->allocations[buffer->id] = is_resident ? allocation : (struct cpu_allocation){0};
        } else if (object->kind == BACKEND_OBJECT_TEXTURE) {
            const pw_texture *texture = (const pw_texture *)object;
            bool has_texels = texture->descriptor.storage_mode != PW_STORAGE_MODE_MEMORYLESS;
            device->textures[texture->id] = is_resident && has_texels ? texture->native : NULL;
        }
    }
}

static bool execute_command(struct cpu_execution *execution, const struct backend_command *command,
                            pw_error *error) {
    switch (command->kind) {
    case BACKEND_COMMAND_RENDER:
        return cpu_render_pass_execute(execution, command->render, error);
    case BACKEND_COMMAND_DISPATCH:
        return cpu_dispatch_execute(execution, command->dispatch, error);
    case BACKEND_COMMAND_STRUCTURE:
        return cpu_structure_command_execute(execution, command->structure, error);
    default:
        cpu_blit_execute(execution->device, command->blit);
        return true;
    }
}

static bool execute_watched(struct cpu_execution *execution, const struct plan *plan,
                            struct cpu_shadow_tracker *shadows, uint32_t index, pw_error *error) {
    struct cpu_device_checker *checker = plan->hazards ? execution->device->checker : NULL;
    if (checker) {
        execution->hazards = &plan->hazards[index];
        cpu_device_checker_begin_command(checker, index, execution->hazards);
    }
    bool succeeded =
        cpu_run_with_shadows(shadows, execution, &plan->commands[index], execute_command, error);
    if (checker && !cpu_device_checker_end_command(checker)) {
        return error_out_of_memory(error);
    }
    return succeeded;
}

// A rasteriser or a checker that was at work during a fork may point at freed memory, so the child
// abandons it and makes a new one.
static bool recover_from_fork(struct cpu_device *device, pw_error *error) {
    if (device->is_executing) {
        struct cpu_rasterizer *rasterizer = cpu_rasterizer_create();
        struct cpu_device_checker *checker = device->checker ? cpu_device_checker_create() : NULL;
        if (!rasterizer || (device->checker && !checker)) {
            memory_free(checker);
            if (rasterizer) {
                cpu_rasterizer_destroy(rasterizer);
            }
            return error_out_of_memory(error);
        }
        device->checker = checker;
        device->rasterizer = rasterizer;
        // The pages read as zeros again.
        madvise(device->allocations, ALLOCATIONS_SIZE, MADV_DONTNEED);
        madvise(device->textures, TEXTURES_SIZE, MADV_DONTNEED);
        device->is_executing = false;
    }
    struct cpu_pool *stale = device->pool;
    struct cpu_pool *pool = cpu_pool_create(cpu_pool_worker_count(stale), error);
    if (pool) {
        device->pool = pool;
        cpu_pool_destroy(stale);
    }
    return pool != NULL;
}

static bool execute(pw_device *device, struct backend_execution *shared,
                    const struct backend_command *commands, uint32_t count, pw_error *error) {
    struct cpu_execution execution = describe_execution(device, shared);
    if (!cpu_pool_has_threads(execution.device->pool) &&
        !recover_from_fork(execution.device, error)) {
        return false;
    }
    execution.device->is_executing = true;
    set_residency(&execution, true);
    struct cpu_shadow_tracker shadows = {0};
    struct plan plan = {shared, commands, count};
    bool succeeded = make_plan(execution.device, &plan, error);
    if (plan.hazards) {
        cpu_device_checker_begin(execution.device->checker, &execution, commands);
    }
    for (uint32_t i = 0; i < count && succeeded && !backend_should_stop(shared); i++) {
        shared->pass = commands[i].pass;
        double start = shared->statistics ? monotonic_seconds() : 0;
        succeeded = execute_watched(&execution, &plan, &shadows, i, error);
        if (shared->statistics) {
            shared->statistics[shared->pass].gpu_seconds += monotonic_seconds() - start;
        }
    }
    if (plan.hazards) {
        cpu_device_checker_end(execution.device->checker);
    }
    arena_release(&plan.arena);
    set_residency(&execution, false);
    execution.device->is_executing = false;
    return succeeded;
}

const struct backend cpu_backend = {
    .list_devices = list_devices,
    .create_device = create_device,
    .destroy_device = destroy_device,
    .create_heap = cpu_heap_create,
    .destroy_heap = cpu_heap_destroy,
    .measure_buffer = cpu_measure_buffer,
    .measure_texture = cpu_measure_texture,
    .measure_structure = cpu_measure_structure,
    .create_buffer = cpu_buffer_create,
    .destroy_buffer = cpu_buffer_destroy,
    .create_texture = cpu_texture_create,
    .destroy_texture = cpu_texture_destroy,
    .transfer_texels = cpu_transfer_texels,
    .find_undefined_byte = cpu_find_undefined_byte,
    .find_undefined_texel = cpu_find_undefined_texel,
    .create_render_pipeline = create_render_pipeline,
    .destroy_render_pipeline = cpu_render_pipeline_destroy,
    .create_compute_pipeline = create_compute_pipeline,
    .destroy_compute_pipeline = cpu_compute_pipeline_destroy,
    .check_shader = check_shader,
    .prepare = prepare,
    .pass_name = cpu_pass_name,
    .print_shader = cpu_print_shader,
    .submit = execute,
};
