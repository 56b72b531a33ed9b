// Prints a shader after any of the lowering passes.
#include "cpu/device/print.h"

#include "base/memory.h"
#include "cpu/lower/lower.h"
#include <string.h>

const char *cpu_pass_name(uint32_t number) {
    return cpu_passes[number].name;
}

struct printing {
    struct arena *arena;
    struct cpu_program *program;
    const char *text;
};

static void print(void *context) {
    struct printing *printing = context;
    printing->text = cpu_print_program(printing->arena, printing->program);
}

const char *cpu_print_shader(pw_device *device, const struct ir_shader *shader,
                             const char *last_pass, const uint32_t threadgroup_size[3],
                             struct arena *arena, pw_error *error) {
    struct cpu_lowering_options options = {
        .shader = {.validates = device->options.shader_validation,
                   .traces = device->options.traces},
        .target = cpu_target_current(),
    };
    if (ir_has_threadgroups(shader)) {
        memset(options.shader.kernel.watched_buffers, 0xff, sizeof(uint32_t));
        options.layout = ir_layout_of_threadgroups(threadgroup_size);
    }
    struct printing printing = {arena, cpu_lower(shader, options, last_pass, error)};
    if (printing.program && !memory_guard(print, &printing)) {
        error_out_of_memory(error);
    }
    cpu_program_destroy(printing.program);
    return printing.text;
}
