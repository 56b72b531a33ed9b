// Functions: an entry point of a library, with values for its constants.
#include "api/library/library.h"

#include "base/containers/map.h"
#include "base/memory.h"
#include "base/source/spelling.h"
#include <string.h>

static void destroy_function(void *object) {
    pw_release(((pw_function *)object)->library);
}

static bool set_constant(pw_function *function, const pw_function_constant *constant,
                         const pw_constant_value *value, pw_error *error) {
    const pw_type *type = constant->type;
    uint32_t length = MAXIMUM(value->length, 1U);
    if (value->scalar != type->scalar ||
        length != (type->kind == PW_TYPE_KIND_VECTOR ? type->length : 1)) {
        const char *scalar = pw_scalar_type_name(value->scalar);
        return api_fail(error, RULE_CONSTANT_TYPE,
                        "function constant '%s' is %s, and was given %s%.0u", constant->name,
                        type->name, scalar ? scalar : "a value of no type",
                        length > 1 ? length : 0);
    }
    if (!api_require(value->value, "the value of a function constant", error)) {
        return false;
    }
    struct msl_constant_value *kept = &function->constants[function->constant_count++];
    *kept = (struct msl_constant_value){constant->index, value->scalar, length};
    memcpy(kept->bytes, value->value, (size_t)length * pw_scalar_type_size(value->scalar));
    return true;
}

// Values by the names or the indices that they are given for. A function may have thousands.
struct given_values {
    pw_function *function;
    const pw_function_descriptor *descriptor;
    pw_error *error;
    struct arena arena;
    struct map by_name, by_index; // Of several values for one constant, the last counts.
    bool *is_declared;            // By the position of such a value.
    bool has_succeeded;
};

static struct map_entry *entry_for(struct given_values *given, const pw_constant_value *value) {
    return value->name
               ? map_insert(&given->arena, &given->by_name, value->name, strlen(value->name))
               : map_insert(&given->arena, &given->by_index, &value->index, sizeof value->index);
}

static bool *declared_flag(struct given_values *given, const pw_constant_value *last) {
    return &given->is_declared[last - given->descriptor->constants];
}

// Also notes that the constant's name and index are declared. NULL if it has no value.
static const pw_constant_value *find_value(struct given_values *given,
                                           const pw_function_constant *constant) {
    const pw_constant_value *found[] = {
        map_get(&given->by_name, constant->name, strlen(constant->name)),
        map_get(&given->by_index, &constant->index, sizeof constant->index)};
    const pw_constant_value *last = NULL;
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        if (found[i]) {
            *declared_flag(given, found[i]) = true;
            last = last && last > found[i] ? last : found[i];
        }
    }
    return last;
}

static bool report_unknown(const pw_constant_value *value,
                           const pw_function_constant *const *constants, size_t count,
                           pw_error *error) {
    if (!value->name) {
        return api_fail(error, RULE_UNKNOWN_CONSTANT, "no function constant has the index %u",
                        value->index);
    }
    if (count == 0) {
        return api_fail(error, RULE_UNKNOWN_CONSTANT,
                        "there is no function constant '%s', nor any other", value->name);
    }
    const char *nearest = constants[0]->name;
    for (size_t i = 1; i < count; i++) {
        const char *name = constants[i]->name;
        if (spelling_distance(value->name, name) < spelling_distance(value->name, nearest)) {
            nearest = name;
        }
    }
    return api_fail(error, RULE_UNKNOWN_CONSTANT,
                    "there is no function constant '%s'; the nearest is '%s'", value->name,
                    nearest);
}

// Checks that every given value names a constant. The function's own constants are tried first,
// because listing those of a stored library compiles the whole library.
static bool check_declared(struct given_values *given) {
    const pw_function_reflection *reflection = given->function->reflection;
    const pw_function_constant *const *constants = reflection->constants;
    size_t count = reflection->constant_count;
    const pw_constant_value *value = given->descriptor->constants;
    const pw_constant_value *end = value + given->descriptor->constant_count;
    for (int attempt = 0; attempt < 2 && value < end; attempt++) {
        if (attempt > 0) {
            constants = pw_library_function_constants(given->function->library, &count);
        }
        for (size_t i = 0; i < count; i++) {
            find_value(given, constants[i]);
        }
        while (value < end && *declared_flag(given, entry_for(given, value)->value)) {
            value++;
        }
    }
    return value == end || report_unknown(value, constants, count, given->error);
}

static void match_values(void *context) {
    struct given_values *given = context;
    const pw_function_descriptor *descriptor = given->descriptor;
    const pw_function_reflection *reflection = given->function->reflection;
    given->is_declared = ARENA_ARRAY(&given->arena, bool, descriptor->constant_count);
    for (size_t i = 0; i < descriptor->constant_count; i++) {
        entry_for(given, &descriptor->constants[i])->value = (void *)&descriptor->constants[i];
    }
    given->has_succeeded = descriptor->ignores_unknown_constants || check_declared(given);
    for (uint32_t i = 0; i < reflection->constant_count && given->has_succeeded; i++) {
        const pw_constant_value *value = find_value(given, reflection->constants[i]);
        given->has_succeeded =
            !value || set_constant(given->function, reflection->constants[i], value, given->error);
    }
}

static bool set_constants(pw_function *function, const pw_function_descriptor *descriptor,
                          pw_error *error) {
    if (descriptor->constant_count == 0) {
        return true;
    }
    struct given_values given = {function, descriptor, error};
    bool had_memory = memory_guard(match_values, &given);
    arena_release(&given.arena);
    return had_memory ? given.has_succeeded : error_out_of_memory(error);
}

pw_function *pw_function_create_specialized(pw_library *library,
                                            const pw_function_descriptor *descriptor,
                                            pw_error *error) {
    HOST_CALL();
    struct api_entry_point entry_point;
    if (!api_require(descriptor, "the descriptor", error) ||
        !api_find_entry_point(library, descriptor->name, &entry_point, error) ||
        (descriptor->constant_count &&
         !api_require(descriptor->constants, "the list of constants", error))) {
        return NULL;
    }
    const pw_function_reflection *reflection = msl_reflect_entry_point(
        entry_point.compiled, entry_point.number, api_listener(library), error);
    if (!reflection) {
        return NULL;
    }
    size_t size =
        sizeof(pw_function) + reflection->constant_count * sizeof(struct msl_constant_value);
    const char *name =
        descriptor->specialized_name ? descriptor->specialized_name : descriptor->name;
    pw_function *function = api_object_create(size, NULL, name, destroy_function, error);
    if (!function) {
        return NULL;
    }
    function->library = pw_retain(library);
    function->name = pw_label(function); // It outlasts a change of label.
    function->entry_point = entry_point;
    function->reflection = reflection;
    function->leaves_constants_open = descriptor->leaves_constants_open;
    return api_object_finish(function, set_constants(function, descriptor, error));
}

pw_function *api_rename_function(const pw_function *function, const char *name, pw_error *error) {
    pw_function_descriptor descriptor = {function->reflection->name, .specialized_name = name};
    pw_function *copy = pw_function_create_specialized(function->library, &descriptor, error);
    if (copy) {
        copy->constant_count = function->constant_count;
        memcpy(copy->constants, function->constants,
               function->constant_count * sizeof *function->constants);
    }
    return copy;
}

pw_function *pw_function_create(pw_library *library, const char *name, pw_error *error) {
    return pw_function_create_specialized(library, &(pw_function_descriptor){name}, error);
}

const char *pw_function_name(const pw_function *function) {
    return function->name;
}

bool api_is_same_function(const pw_function *a, const pw_function *b) {
    return a->reflection == b->reflection && a->constant_count == b->constant_count &&
           memcmp(a->constants, b->constants, a->constant_count * sizeof *a->constants) == 0;
}

const pw_function_reflection *pw_function_get_reflection(const pw_function *function) {
    return function->reflection;
}
