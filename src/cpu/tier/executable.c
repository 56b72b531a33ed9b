// Decides when a shader is compiled, and runs the compilation on a thread of its own.
//
// Compiling pays once the interpreter has lost, or is about to lose, as much time as LLVM will
// take. A shader that stops at just that point costs twice what was needed, and none costs more.
// Work is counted in steps, not seconds: every step loses about the same time against machine code,
// and the choice then does not depend on what else the machine is doing.
#include "cpu/tier/executable.h"

#include "base/memory.h"
#include "base/system/process.h"
#include "cpu/jit/llvm_library.h"
#include <string.h>

// What compiling costs, as the number of interpreted steps that lose as much time.
enum {
    STEPS_FOR_ANY_SHADER = 5000000,
    STEPS_FOR_EACH_INSTRUCTION = 50000,
};

static struct process_condition compilation_ended;

// ---- Making

static bool compile(struct cpu_executable *executable, pw_error *error) {
    return executable->stage->compile(&executable->code, executable->request, error);
}

static bool make_ready(struct cpu_executable *executable, struct cpu_lowering_options options,
                       enum cpu_tier tier, pw_error *error) {
    // The cache comes first, since asking whether LLVM is there loads it.
    bool is_cached =
        tier != CPU_TIER_INTERPRET && cpu_code_find(&executable->code, &executable->request);
    if (is_cached || tier == CPU_TIER_COMPILE ||
        (tier == CPU_TIER_COMPILE_IF_POSSIBLE && cpu_can_compile(NULL))) {
        executable->state = CPU_CODE_READY;
        return is_cached || compile(executable, error);
    }
    if (tier == CPU_TIER_COMPILE_IF_POSSIBLE) {
        cpu_warn_if_llvm_is_missing();
    }
    executable->state = tier == CPU_TIER_AUTO ? CPU_CODE_ABSENT : CPU_CODE_UNAVAILABLE;
    executable->bytecode =
        cpu_translate(executable->request.shader, options, executable->stage->translator,
                      &executable->request, error);
    return executable->bytecode != NULL;
}

static void destroy(struct cpu_executable *executable) {
    cpu_bytecode_destroy(executable->bytecode);
    cpu_code_release(&executable->code);
    memory_free(executable);
}

static struct cpu_executable *create(const struct cpu_executable_request *request,
                                     enum cpu_tier tier, pw_error *error) {
    struct cpu_executable *executable = memory_allocate(1, sizeof *executable + request->key_size);
    if (!executable) {
        error_out_of_memory(error);
        return NULL;
    }
    executable->stage = request->stage;
    executable->request = (struct cpu_code_request){
        .name = request->stage->name,
        .shader = request->shader,
        // Validated code depends on which instructions share a source line.
        .uses_positions = request->options.shader.validates,
        .state = memcpy(executable->key, request->key, request->key_size),
        .state_size = request->key_size,
    };
    if (!make_ready(executable, request->options, tier, error)) {
        destroy(executable);
        return NULL;
    }
    return executable;
}

// Two threads may both add the same key. Only the newer entry is found afterwards.
struct cpu_executable *cpu_executable_get(struct cpu_executables *list,
                                          const struct cpu_executable_request *request,
                                          enum cpu_tier tier, pw_error *error) {
    for (struct cpu_executable *known = list->first; known; known = known->next) {
        if (memcmp(known->key, request->key, request->key_size) == 0) {
            return known;
        }
    }
    struct cpu_executable *executable = create(request, tier, error);
    while (executable &&
           !atomic_compare_exchange_weak(&list->first, &executable->next, executable)) {
    }
    return executable;
}

// A child of a fork has none of its parent's threads.
static bool is_compiling(const struct cpu_executable *executable) {
    return executable->compiled_in == process_generation() && executable->state == CPU_CODE_ABSENT;
}

void cpu_executables_release(struct cpu_executables *list) {
    while (list->first) {
        struct cpu_executable *executable = list->first;
        list->first = executable->next;
        process_lock();
        while (is_compiling(executable)) {
            process_wait(&compilation_ended, NULL);
        }
        process_unlock();
        destroy(executable);
    }
}

// ---- Compiling in the background

static void end_compilation(struct cpu_executable *executable, enum cpu_code_state state) {
    process_lock();
    executable->state = state;
    process_wake(&compilation_ended);
    process_unlock();
}

// The interpreter has accepted the shader and gives the same results, so a failure costs only time.
static void *compile_in_background(void *context) {
    pw_error ignored;
    bool is_compiled = compile(context, &ignored);
    if (!is_compiled) {
        cpu_warn_if_llvm_is_missing();
    }
    end_compilation(context, is_compiled ? CPU_CODE_READY : CPU_CODE_UNAVAILABLE);
    return NULL;
}

// The number of these threads needs no limit, since each starts only after the interpreter has
// spent as long as the compilation will take.
static void begin_compilation(struct cpu_executable *executable) {
    if (executable->state != CPU_CODE_ABSENT ||
        atomic_exchange(&executable->compiled_in, process_generation()) == process_generation()) {
        return;
    }
    pthread_t thread;
    if (backend_start_thread(&thread, compile_in_background, executable, NULL)) {
        pthread_detach(thread);
    } else {
        end_compilation(executable, CPU_CODE_UNAVAILABLE);
    }
}

void cpu_executable_wait_for_code(struct cpu_executable *executable,
                                  struct cpu_execution *execution) {
    begin_compilation(executable);
    process_lock();
    while (is_compiling(executable) && !backend_should_stop(execution->shared)) {
        backend_note_compiling(execution->shared);
        struct timespec until = backend_timespec(monotonic_seconds() + BACKEND_COMPILING_GAP / 4);
        process_wait(&compilation_ended, &until);
    }
    process_unlock();
}

void cpu_executable_count_steps(struct cpu_executable *executable, struct cpu_execution *execution,
                                uint64_t steps_run, uint64_t steps_ahead) {
    if (executable->state != CPU_CODE_ABSENT) {
        return;
    }
    uint64_t instruction_count = executable->bytecode->program->shader->code->instruction_count;
    uint64_t cost = STEPS_FOR_ANY_SHADER + STEPS_FOR_EACH_INSTRUCTION * instruction_count;
    uint64_t total =
        atomic_fetch_add_explicit(&executable->steps_run, steps_run, memory_order_relaxed) +
        steps_run;
    if (total < cost && steps_ahead < cost - total && !is_compiling(executable)) {
        return;
    }
    // If the workers could not finish before LLVM does, interpreting would keep every processor
    // busy for what machine code does in a moment.
    const struct cpu_device *device = execution->device;
    if (device->has_one_processor || steps_ahead / cpu_pool_worker_count(device->pool) > cost) {
        cpu_executable_wait_for_code(executable, execution);
    } else {
        begin_compilation(executable);
        backend_note_compiling(execution->shared);
    }
}
