// Reporting, limits, and moving between the places where things were declared.
#include "msl/check/checker.h"

enum {
    CHAIN_NOTE_LIMIT = 10,
};

struct arena *msl_checker_arena(struct msl_checker *checker) {
    return checker->arena;
}

struct msl_dialect *msl_checker_dialect(struct msl_checker *checker) {
    return checker->dialect;
}

type_ref msl_error_type(struct msl_checker *checker) {
    checker->fault_count++;
    return msl_basic(checker, MSL_TYPE_ERROR);
}

expression_ref msl_error_expression(struct msl_checker *checker) {
    checker->fault_count++;
    return checker->error_expression;
}

static void report(struct msl_checker *checker, enum diagnostic_severity severity,
                   source_location location, const char *format, va_list arguments) {
    bool may_be_dependent =
        checker->lacks_arguments && checker->fault_count != checker->faults_before_statement;
    if (!checker->is_past_limit && !may_be_dependent) {
        diagnostics_report_list(checker->diagnostics, severity, location, format, arguments);
    }
}

expression_ref msl_error(struct msl_checker *checker, source_location location, const char *format,
                         ...) {
    va_list arguments;
    va_start(arguments, format);
    report(checker, DIAGNOSTIC_ERROR, location, format, arguments);
    va_end(arguments);
    return msl_error_expression(checker);
}

type_ref msl_type_error(struct msl_checker *checker, source_location location, const char *format,
                        ...) {
    va_list arguments;
    va_start(arguments, format);
    report(checker, DIAGNOSTIC_ERROR, location, format, arguments);
    va_end(arguments);
    return msl_error_type(checker);
}

expression_ref msl_unsupported(struct msl_checker *checker, source_location location,
                               const char *what) {
    diagnostics_unsupported(checker->diagnostics, location, "%s", what);
    return msl_error_expression(checker);
}

void msl_note(struct msl_checker *checker, source_location location, const char *format, ...) {
    if (!location) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    report(checker, DIAGNOSTIC_NOTE, location, format, arguments);
    va_end(arguments);
}

bool msl_warning(struct msl_checker *checker, enum msl_warning warning, source_location location,
                 const char *format, ...) {
    if (checker->is_past_limit) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    enum diagnostic_severity severity =
        msl_warn_list(checker->dialect, warning, location, format, arguments);
    va_end(arguments);
    checker->fault_count += severity == DIAGNOSTIC_ERROR;
    return severity != DIAGNOSTIC_NOTE;
}

bool msl_check_feature(struct msl_checker *checker, enum msl_feature_kind kind, const char *name,
                       source_location location) {
    bool is_allowed = checker->context.point.is_system ||
                      msl_require_feature(checker->dialect, kind, name, location);
    checker->fault_count += !is_allowed;
    return is_allowed;
}

void msl_limit_error(struct msl_checker *checker, source_location location, const char *what,
                     int limit) {
    struct diagnostic_trap *trap = diagnostics_set_trap(checker->diagnostics, NULL);
    msl_error(checker, location, "%s exceeds the limit of %d", what, limit);
    diagnostics_set_trap(checker->diagnostics, trap);
    checker->is_past_limit = true;
}

bool msl_is_reporting(const struct msl_checker *checker) {
    const struct diagnostic_trap *trap = checker->diagnostics->trap;
    return !checker->is_past_limit && !diagnostics_are_full(checker->diagnostics) &&
           (!trap || trap->wants_message);
}

const char *msl_spell(struct msl_checker *checker, type_ref type) {
    if (!msl_is_reporting(checker)) {
        return "";
    }
    // Locals are in the thread address space without the user having said so.
    if (type->qualifiers.space == MSL_SPACE_THREAD) {
        type = msl_type_in_space(checker->types, type, MSL_SPACE_NONE);
    }
    return msl_type_name(checker->arena, type);
}

static void add_instantiation_notes(void *context) {
    struct msl_checker *checker = context;
    uint32_t position = 0;
    for (const struct instantiation *link = checker->context.instantiation; link;
         link = link->outer, position++) {
        if (position >= CHAIN_NOTE_LIMIT / 2 && link->depth > CHAIN_NOTE_LIMIT / 2) {
            continue;
        }
        struct text name = {.arena = checker->arena};
        text_append(&name, link->name);
        if (link->arguments) {
            msl_append_arguments(&name, link->arguments, link->argument_count);
        }
        msl_note(checker, link->location, "in instantiation of '%s' requested here",
                 text_string(&name));
    }
}

bool msl_go_deeper(struct msl_checker *checker, source_location location) {
    if (checker->recursion_depth >= MSL_CHECK_DEPTH_LIMIT) {
        msl_limit_error(checker, location, "nesting, counted through templates,",
                        MSL_CHECK_DEPTH_LIMIT);
    }
    if (checker->is_past_limit) {
        checker->fault_count++;
        return false;
    }
    checker->recursion_depth++;
    return true;
}

void msl_begin_sfinae(struct msl_checker *checker, struct sfinae_context *sfinae) {
    *sfinae = (struct sfinae_context){.fault_count = checker->fault_count,
                                      .was_unevaluated = checker->context.is_unevaluated};
    sfinae->outer = diagnostics_set_trap(checker->diagnostics, &sfinae->trap);
}

bool msl_end_sfinae(struct msl_checker *checker, struct sfinae_context *sfinae) {
    bool succeeded = checker->fault_count == sfinae->fault_count && !checker->is_past_limit;
    checker->fault_count = sfinae->fault_count;
    checker->context.is_unevaluated = sfinae->was_unevaluated;
    diagnostics_set_trap(checker->diagnostics, sfinae->outer);
    return succeeded;
}

struct context msl_enter_point(struct msl_checker *checker, struct declaration_point point) {
    struct context before = checker->context;
    checker->context = (struct context){
        .point = point,
        .instantiation = before.instantiation,
        .is_in_template = before.is_in_template,
    };
    return before;
}

struct saved_context msl_begin_definition(struct msl_checker *checker,
                                          struct declaration_point point,
                                          const struct instantiation *instantiation) {
    struct saved_context saved = {
        .context = checker->context,
        .trap = diagnostics_set_trap(checker->diagnostics, NULL),
        .fault_count = checker->fault_count,
    };
    // The units of a library may share their diagnostics, and take turns.
    checker->diagnostics->add_context = add_instantiation_notes;
    checker->diagnostics->context = checker;
    checker->context = (struct context){
        .point = point,
        .instantiation = instantiation,
        .is_in_template = instantiation != NULL,
    };
    return saved;
}

bool msl_end_definition(struct msl_checker *checker, const struct saved_context *saved) {
    bool succeeded = checker->fault_count == saved->fault_count && !checker->is_past_limit;
    checker->fault_count = saved->fault_count;
    checker->context = saved->context;
    diagnostics_set_trap(checker->diagnostics, saved->trap);
    return succeeded;
}

const struct instantiation *msl_instantiation(struct msl_checker *checker,
                                              struct instantiation link) {
    link.outer = checker->context.instantiation;
    link.depth = link.outer ? link.outer->depth + 1 : 1;
    if (link.depth > MSL_INSTANTIATION_DEPTH_LIMIT) {
        msl_limit_error(checker, link.location, "template instantiation depth",
                        MSL_INSTANTIATION_DEPTH_LIMIT);
    } else if (++checker->instantiation_count > MSL_INSTANTIATION_LIMIT) {
        msl_limit_error(checker, link.location, "the number of template instantiations",
                        MSL_INSTANTIATION_LIMIT);
    }
    return arena_copy(checker->arena, &link, sizeof link);
}
