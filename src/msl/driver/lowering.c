// Lowers an entry point and its linked functions to one shader, and optimises that.
#include "base/error.h"
#include "ir/passes/passes.h"
#include "msl/driver/library.h"
#include "msl/lower/lower.h"
#include <pewter/pipelines.h>

struct lowering {
    const struct msl_program_entry *entry;
    struct msl_specialization specialization;
    struct msl_linkage linkage;
    msl_missing_constants missing;
    const struct msl_linked_function *linked; // The one being added.
};

// A visible function on its own is checked in a stage that has all that it uses.
static enum msl_stage stage_of(struct msl_request *request, const struct msl_function *function) {
    if (function->stage != MSL_STAGE_NONE) {
        return function->stage;
    }
    return msl_needs_fragment(&request->scratch, function) ? MSL_STAGE_FRAGMENT : MSL_STAGE_KERNEL;
}

static void lower_once(struct msl_request *request, struct lowering *lowering) {
    struct msl_program *program = &request->library->program;
    const struct msl_program_entry *entry = lowering->entry;
    const struct msl_specialization *specialization = &lowering->specialization;
    struct msl_environment environment = {&request->scratch, program, specialization,
                                          &lowering->linkage, entry->name};
    struct msl_interface interface = {&request->scratch, program, entry, &environment};
    enum msl_stage stage = stage_of(request, entry->function);
    if (!(stage == entry->function->stage ? msl_analyze_interface(&interface)
                                          : msl_analyze_linked_interface(&interface, stage))) {
        return;
    }
    bool is_tile_function = stage == MSL_STAGE_KERNEL && specialization->is_for_tiles;
    request->shader =
        ir_shader_create(is_tile_function ? IR_STAGE_TILE : msl_stages[stage].stage, entry->name);
    if (!request->shader) {
        request->has_failed = !error_out_of_memory(request->error);
        return;
    }
    request->shader->is_fast_math = request->library->is_fast_math;
    request->shader->may_keep_functions =
        lowering->specialization.runs_calls && request->shader->stage == IR_STAGE_KERNEL;
    request->shader->explains_faults = specialization->is_validated;
    uint32_t depth = specialization->links.call_stack_depth;
    request->shader->call_stack_depth = depth > 1 ? depth : PW_DEFAULT_CALL_STACK_DEPTH;
    msl_lower(&interface, request->shader, &lowering->missing);
}

static void lower(struct msl_request *request, struct lowering *lowering) {
    do {
        ir_shader_destroy(request->shader);
        request->shader = NULL;
        lowering->missing.count = 0;
        lowering->linkage.has_found_recursion = false;
        lower_once(request, lowering);
    } while (lowering->linkage.has_found_recursion &&
             !diagnostics_have_failed(&request->library->diagnostics));
}

void msl_try_lowering(struct msl_request *request, const struct msl_program_entry *entry) {
    lower(request, &(struct lowering){entry, {.constants_at_run_time = true}, {&request->scratch}});
    ir_shader_destroy(request->shader);
    request->shader = NULL;
}

static void lower_for_caller(struct msl_request *request) {
    lower(request, request->context);
}

bool msl_is_entry_of(const struct msl_linked_function *linked,
                     const struct msl_function *function) {
    return linked->library->program.entries.items[linked->entry_point].function == function;
}

static void lower_linked(struct msl_request *request) {
    struct lowering *lowering = request->context;
    const struct msl_linked_function *linked = lowering->linked;
    struct msl_program *program = &request->library->program;
    struct msl_specialization specialization = lowering->specialization;
    specialization.constants = linked->constants;
    specialization.constant_count = linked->constant_count;
    struct msl_environment environment = {&request->scratch, program, &specialization,
                                          &lowering->linkage, linked->name};
    struct msl_interface interface = {&request->scratch, program,
                                      &program->entries.items[linked->entry_point], &environment};
    if (msl_analyze_linked_interface(&interface, lowering->entry->function->stage)) {
        bool was_fast_math = request->shader->is_fast_math;
        request->shader->is_fast_math = request->library->is_fast_math;
        msl_lower_linked(&interface, request->shader, &lowering->missing);
        request->shader->is_fast_math &= was_fast_math;
    }
}

static void optimize(struct msl_request *request) {
    struct lowering *lowering = request->context;
    if (lowering->linkage.has_found_recursion) {
        return;
    }
    request->shader->had_indirect_calls = lowering->linkage.has_indirect_calls;
    ir_optimize_until(request->shader, lowering->specialization.last_pass);
    const struct msl_variable *needed =
        msl_find_needed_constant(request->shader, &lowering->missing);
    if (request->shader->is_too_large) {
        request->has_failed = !error_set(
            request->error, RULE_SHADER_INVALID,
            "'%s' is too large once its calls are inlined: the limits are %d instructions, and %d "
            "branches and loops within one another%s",
            lowering->entry->name, IR_INSTRUCTION_LIMIT, IR_NESTING_LIMIT,
            request->shader->callees.count
                ? "; its chains of function pointers, or its call stack, may also be too deep"
                : "");
    } else if (needed && !lowering->specialization.constants_at_run_time &&
               !lowering->specialization.last_pass) {
        request->has_failed =
            !error_set(request->error, RULE_CONSTANT_MISSING,
                       "'%s' uses the function constant '%s' (index %u), which has no value",
                       lowering->entry->name, needed->name, msl_function_constant_index(needed));
    } else {
        request->has_failed = !ir_validate(request->shader, request->error);
    }
}

// Each library adds its own functions in a request of its own, so no two are ever locked at once.
static struct ir_shader *lower_and_link(struct msl_library *library, struct lowering *lowering,
                                        const struct msl_listener *listener, pw_error *error) {
    const struct msl_links *links = &lowering->specialization.links;
    struct msl_request request = {library, listener, error, .work = lower_for_caller};
    for (size_t next = 0;; next++) {
        request.context = lowering;
        request.finish = next == links->function_count ? optimize : NULL;
        if (!msl_run_request(&request)) {
            lowering->linkage.has_found_recursion = false;
            return NULL;
        }
        if (lowering->linkage.has_found_recursion) {
            ir_shader_destroy(request.shader);
            return NULL;
        }
        if (request.finish) {
            return request.shader;
        }
        lowering->linked = &links->functions[next];
        request = (struct msl_request){lowering->linked->library, lowering->linked->listener, error,
                                       .work = lower_linked, .shader = request.shader};
    }
}

struct ir_shader *msl_lower_entry_point(struct msl_library *library, size_t entry_point,
                                        const struct msl_specialization *specialization,
                                        const struct msl_listener *listener, pw_error *error) {
    struct arena arena = {0};
    struct lowering lowering = {&library->program.entries.items[entry_point], .linkage = {&arena}};
    if (specialization) {
        lowering.specialization = *specialization;
    }
    struct ir_shader *shader = NULL;
    do {
        shader = lower_and_link(library, &lowering, listener, error);
    } while (lowering.linkage.has_found_recursion);
    arena_release(&arena);
    return shader;
}
