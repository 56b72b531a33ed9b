// Answers questions about a library's entry points, function constants and types.
#include "base/error.h"
#include "msl/driver/library.h"
#include "msl/lower/lower.h"
#include <string.h>

size_t msl_entry_point_count(const struct msl_library *library) {
    return library->program.entries.count;
}

const char *msl_entry_point_name(const struct msl_library *library, size_t entry_point) {
    return library->program.entries.items[entry_point].name;
}

bool msl_find_entry_point(const struct msl_library *library, const char *name,
                          size_t *entry_point) {
    const size_t *found = map_get(&library->program.entry_numbers, name, strlen(name));
    if (found) {
        *entry_point = *found;
    }
    return found != NULL;
}

const char *msl_file_path(const struct msl_library *library, size_t index) {
    return index < library->file_paths.count ? library->file_paths.items[index] : NULL;
}

const pw_function_constant *const *msl_function_constants(const struct msl_library *library,
                                                          size_t *count) {
    *count = library->reflector.constants.count;
    return library->reflector.constants.items;
}

struct function_query {
    const struct msl_program_entry *entry;
    const pw_function_reflection *result;
};

static void reflect_entry_point(struct msl_request *request) {
    struct function_query *query = request->context;
    struct msl_library *library = request->library;
    struct msl_interface interface = {&request->scratch, &library->program, query->entry};
    if (msl_analyze_interface(&interface)) {
        query->result = msl_reflect_interface(&library->reflector, &interface);
        map_set_pointer(&library->arena, &library->reflections, query->entry,
                        (void *)query->result);
    }
}

const pw_function_reflection *msl_reflect_entry_point(struct msl_library *library,
                                                      size_t entry_point,
                                                      const struct msl_listener *listener,
                                                      pw_error *error) {
    struct function_query query = {&library->program.entries.items[entry_point]};
    process_mutex_lock(&library->lock);
    query.result = map_get_pointer(&library->reflections, query.entry);
    process_mutex_unlock(&library->lock);
    struct msl_request request = {library, listener, error, .work = reflect_entry_point,
                                  .context = &query};
    return query.result || msl_run_request(&request) ? query.result : NULL;
}

struct uses_query {
    struct function_query function;
    pw_constant_use *uses;
};

static void find_constant_uses(struct msl_request *request) {
    const struct uses_query *query = request->context;
    msl_find_constant_uses(&request->scratch, &request->library->program, query->function.entry,
                           query->function.result, query->uses);
}

bool msl_get_constant_uses(struct msl_library *library, size_t entry_point, pw_constant_use *uses,
                           pw_error *error) {
    struct uses_query query = {{&library->program.entries.items[entry_point],
                                msl_reflect_entry_point(library, entry_point, NULL, error)},
                               uses};
    struct msl_request request = {library, NULL, error, .work = find_constant_uses,
                                  .context = &query};
    return query.function.result && msl_run_request(&request);
}

struct type_query {
    const char *name;
    const pw_type *result;
};

static void reflect_type(struct msl_request *request) {
    struct type_query *query = request->context;
    ARRAY_FOR_EACH(unit, &request->library->program.units) {
        const struct msl_type *found = msl_find_type((*unit)->checker, query->name);
        const pw_type *type =
            found ? msl_public_type(&request->library->reflector, (*unit)->checker, found) : NULL;
        if (!type || type->kind == PW_TYPE_KIND_OPAQUE) {
            continue;
        }
        if (query->result && !msl_have_same_layout(query->result, type)) {
            request->has_failed =
                !error_set(request->error, RULE_TYPE_AMBIGUOUS,
                           "the files of the library have different types named '%s'; rename one",
                           query->name);
            return;
        }
        query->result = type;
    }
    if (!query->result) {
        request->has_failed = !error_set(request->error, RULE_TYPE_NOT_FOUND,
                                         "the library defines no type named '%s'", query->name);
    }
}

const pw_type *msl_reflect_type(struct msl_library *library, const char *name, pw_error *error) {
    struct type_query query = {name};
    struct msl_request request = {library, NULL, error, .work = reflect_type, .context = &query};
    return msl_run_request(&request) ? query.result : NULL;
}
