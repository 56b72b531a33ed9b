// The walk's bookkeeping: faults, limits and source positions.
#include "msl/lower/walker.h"

#include <stdio.h>
#include <string.h>

enum {
    CALL_NOTE_LIMIT = 8
};

static bool is_in_library(const struct msl_frame *frame) {
    return frame->function && frame->function->is_from_library;
}

// A fault inside the standard library is shown where the user called it.
static void report(struct msl_walker *walker, enum msl_fault fault, const char *message) {
    struct diagnostics *diagnostics = walker->environment->program->diagnostics;
    const struct msl_frame *frame = walker->frame;
    source_location location = walker->location;
    for (; is_in_library(frame); frame = frame->caller) {
        location = frame->call_location;
    }
    if (fault == MSL_FAULT_UNSUPPORTED) {
        diagnostics_unsupported(diagnostics, location, "%s", message);
    } else {
        diagnostics_error(diagnostics, location, "%s", message);
    }
    for (int notes = 0; frame->caller && notes < CALL_NOTE_LIMIT; frame = frame->caller) {
        if (frame->function && frame->caller->function) {
            diagnostics_note(diagnostics, frame->call_location, "in this call of '%s'",
                             frame->function->name);
            notes++;
        }
    }
}

void msl_fail(struct msl_walker *walker, enum msl_fault fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(walker->failure.reason, sizeof walker->failure.reason, format, arguments);
    va_end(arguments);
    walker->failure.location = walker->location;
    walker->fault = fault;
    if (!msl_is_evaluating(walker)) {
        report(walker, fault, walker->failure.reason);
    }
    longjmp(walker->on_fault, 1);
}

void msl_report_error(struct msl_walker *walker, const char *message) {
    report(walker, MSL_FAULT_INVALID, message);
}

void msl_require_lowering(struct msl_walker *walker, const char *what) {
    if (msl_is_evaluating(walker)) {
        msl_fail(walker, MSL_FAULT_INVALID, "%s is not known until the shader runs", what);
    }
}

void msl_count_steps(struct msl_walker *walker, uint64_t steps) {
    walker->steps += MINIMUM(steps, UINT32_MAX);
    if (msl_is_evaluating(walker)) {
        if (walker->steps > MSL_EVALUATION_STEP_LIMIT) {
            msl_fail(walker, MSL_FAULT_INVALID,
                     "evaluating it takes more than the limit of %d steps",
                     MSL_EVALUATION_STEP_LIMIT);
        }
    } else if (walker->steps > MSL_LOWERING_STEP_LIMIT ||
               walker->builder.code->instruction_count > IR_INSTRUCTION_LIMIT) {
        msl_fail(walker, MSL_FAULT_INVALID,
                 "'%s' is too large once its calls are inlined: the limit is %d instructions, from "
                 "%d expressions",
                 walker->shader->name, IR_INSTRUCTION_LIMIT, MSL_LOWERING_STEP_LIMIT);
    }
}

void msl_descend(struct msl_walker *walker) {
    msl_count_steps(walker, 1);
    if (++walker->depth > MSL_WALK_DEPTH_LIMIT) {
        msl_fail(walker, MSL_FAULT_INVALID,
                 "calls and expressions are nested more deeply than the limit of %d",
                 MSL_WALK_DEPTH_LIMIT);
    }
}

void msl_check_branch_depth(struct msl_walker *walker) {
    uint32_t depth = 0;
    for (const struct ir_region *at = walker->builder.region; at && at->owner;
         at = at->owner->region) {
        depth++;
    }
    if (depth >= IR_NESTING_LIMIT) {
        msl_fail(walker, MSL_FAULT_INVALID,
                 "once calls are inlined, branches and loops are nested more deeply than the limit "
                 "of %d",
                 IR_NESTING_LIMIT);
    }
}

const char *msl_shader_name(struct msl_walker *walker, const char *name) {
    struct map_entry *entry = map_insert(walker->arena, &walker->names, &name, sizeof name);
    if (!entry->value) {
        entry->value = arena_copy_string(&walker->shader->arena, name, strlen(name));
    }
    return entry->value;
}

static const struct ir_position *new_position(struct msl_walker *walker) {
    const struct msl_frame *frame = walker->frame;
    const struct source_set *sources = walker->environment->program->diagnostics->sources;
    struct source_position source = source_resolve(sources, walker->location);
    struct ir_position *position = ARENA_NEW(&walker->shader->arena, struct ir_position);
    *position = (struct ir_position){
        .file = source.file ? msl_shader_name(walker, source.file->path) : "",
        .line = source.line,
        .column = source.column,
        .function = frame->function ? msl_shader_name(walker, frame->function->name) : "",
        .is_library = is_in_library(frame),
        .caller = frame->call_position,
    };
    return position;
}

void msl_set_location(struct msl_walker *walker, source_location location) {
    if (location) {
        walker->location = location;
    }
    if (msl_is_evaluating(walker)) {
        return;
    }
    // Reports never point into the standard library, so one position serves a whole call of it.
    struct msl_frame *frame = walker->frame;
    if (!frame->position ||
        (frame->position_location != walker->location && !is_in_library(frame))) {
        frame->position = new_position(walker);
        frame->position_location = walker->location;
    }
    walker->builder.position = frame->position;
}
