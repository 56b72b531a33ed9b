// Checks all of a library, including the function bodies that nothing has needed yet.
#include "msl/driver/library.h"
#include "msl/lower/lower.h"

// Some errors show only in lowering. That costs too much for every entry point, so only those that
// may have such an error are lowered.
static void check_entry(struct msl_request *request, const struct msl_program_entry *entry,
                        struct map *surveys) {
    struct msl_program *program = &request->library->program;
    if (msl_analyze_interface(&(struct msl_interface){&request->scratch, program, entry}) &&
        msl_may_fail_to_lower(program->arena, surveys, entry->function)) {
        msl_try_lowering(request, entry);
    }
}

void msl_check_library(struct msl_request *request) {
    struct msl_program *program = &request->library->program;
    msl_repeat_messages(program, &program->deferred_faults);
    ARRAY_FOR_EACH(unit, &program->units) {
        msl_check_all_functions((*unit)->checker);
    }
    // A function is checked once, so a later request that needs it must be told why it failed.
    if (diagnostics_have_failed(program->diagnostics) && program->deferred_faults.count == 0) {
        program->deferred_faults = msl_save_messages(program, 0);
    }
    struct map surveys = {0};
    ARRAY_FOR_EACH(entry, &program->entries) {
        if (!diagnostics_are_full(program->diagnostics)) {
            check_entry(request, entry, &surveys);
            arena_release(&request->scratch);
        }
    }
}

bool msl_library_check(struct msl_library *library, const struct msl_listener *listener,
                       pw_error *error) {
    return msl_run_request(
        &(struct msl_request){library, listener, error, .work = msl_check_library});
}

static void finish_snapshots(struct msl_request *request) {
    struct msl_library *library = request->library;
    msl_check_library(request);
    // Checking that was cut short has not seen every call.
    bool is_cut_short = diagnostics_are_full(&library->diagnostics);
    library->diagnostics.unsupported_count = 0;
    for (uint32_t i = 0; i < library->snapshots.count && !library->has_finished_snapshots; i++) {
        struct msl_snapshot *snapshot = &library->snapshots.items[i];
        const struct msl_unit *unit = library->program.units.items[i];
        snapshot->needs_other_files = is_cut_short || msl_needs_other_units(unit->checker);
        ARRAY_FOR_EACH(point, &unit->entry_points) {
            ARRAY_PUSH(&library->arena, &snapshot->entry_points, point->name);
        }
    }
    library->has_finished_snapshots = true;
}

const struct msl_snapshot *msl_library_snapshots(struct msl_library *library, size_t *count,
                                                 const struct msl_listener *listener,
                                                 pw_error *error) {
    static const struct msl_snapshot none;
    if (!msl_run_request(
            &(struct msl_request){library, listener, error, .work = finish_snapshots})) {
        return NULL;
    }
    *count = library->snapshots.count;
    return *count ? library->snapshots.items : &none;
}
