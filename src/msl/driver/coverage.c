// Lists the sites that lower/debug/counters.c would count, so coverage can show what never ran.
#include "msl/driver/library.h"
#include "msl/lower/debug/debug.h"

struct listing {
    pw_site_handler handler;
    void *context;
    struct host_mode host;
    struct arena *arena;
    struct msl_program *program;
    struct map seen;
    ARRAY(struct msl_function *) waiting;
    const struct msl_function *function; // The one whose sites are being listed.
};

static void add_site(const struct listing *listing, pw_code_kind kind, source_location location) {
    const struct source_set *sources = listing->program->diagnostics->sources;
    struct source_position place = source_resolve(sources, location);
    if (place.file && !listing->function->is_from_library) {
        pw_code_site site = {kind,
                             place.file->path,
                             place.line,
                             place.column,
                             msl_discriminator(sources, location),
                             listing->function->name};
        HOST_HANDLER(listing->host, listing->handler(&site, listing->context));
    }
}

static void add_function(struct listing *listing, struct msl_function *function) {
    if (!function->is_from_library && map_add_pointer(listing->arena, &listing->seen, function)) {
        ARRAY_PUSH(listing->arena, &listing->waiting, function);
    }
}

static void list_statements(const struct listing *listing, const struct msl_statement *statement);

static void list_expression(void *context, const struct msl_expression *expression) {
    if (msl_names_function(expression)) {
        add_function(context, expression->function);
    } else if (expression->kind == MSL_EXPRESSION_STATEMENTS) {
        list_statements(context, expression->statements);
    } else if ((expression->kind == MSL_EXPRESSION_CONDITIONAL || msl_short_circuits(expression)) &&
               msl_is_nonconstant_condition(expression->operands[0])) {
        add_site(context, PW_CODE_KIND_BRANCH, expression->location);
    }
}

static bool is_branch(const struct msl_statement *statement) {
    if (statement->kind == MSL_STATEMENT_IF || statement->kind == MSL_STATEMENT_LOOP) {
        return statement->expression && msl_is_nonconstant_condition(statement->expression);
    }
    return statement->kind == MSL_STATEMENT_CASE && !statement->is_default;
}

static void list_statements(const struct listing *listing, const struct msl_statement *statement) {
    for (; statement; statement = statement->next) {
        if (msl_statement_has_code(statement)) {
            add_site(listing, PW_CODE_KIND_STATEMENT, statement->location);
        }
        if (is_branch(statement)) {
            add_site(listing, PW_CODE_KIND_BRANCH, statement->location);
        }
        list_statements(listing, statement->body);
        if (statement->kind == MSL_STATEMENT_IF) {
            list_statements(listing, statement->otherwise);
        }
    }
}

// A function with an error is skipped, since it cannot run. The request that needs it reports the
// error.
static void list_unit(struct listing *listing, const struct msl_unit *unit) {
    ARRAY_FOR_EACH(function, &unit->functions) {
        add_function(listing, *function);
    }
    while (listing->waiting.count > 0) {
        struct msl_function *function = listing->waiting.items[--listing->waiting.count];
        if (function->has_definition &&
            msl_check_body_quietly(listing->program, unit->checker, function)) {
            listing->function = function;
            add_site(listing, PW_CODE_KIND_FUNCTION, function->location);
            list_statements(listing, function->body);
            msl_visit_expressions(function->body, list_expression, listing);
        }
    }
}

static void list_sites(struct msl_request *request) {
    struct listing *listing = request->context;
    listing->host = request->host;
    listing->arena = &request->scratch;
    listing->program = &request->library->program;
    ARRAY_FOR_EACH(unit, &listing->program->units) {
        list_unit(listing, *unit);
    }
}

bool msl_list_sites(struct msl_library *library, pw_site_handler handler, void *context,
                    pw_error *error) {
    struct listing listing = {handler, context};
    return msl_run_request(
        &(struct msl_request){library, NULL, error, .work = list_sites, .context = &listing});
}
