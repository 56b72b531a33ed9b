// Walks a shader's structs down to their numbers, and matches each with a MEMBER=VALUE word.
#include "cli/pictures/members.h"

#include "base/error.h"
#include "base/packing.h"
#include "base/source/spelling.h"
#include <math.h>
#include <stdio.h>
#include <strings.h>

struct suggestion {
    const char *name;
    size_t distance;
};

struct walk {
    const struct member_values *values;
    uint8_t *bytes; // NULL when only checking.
    char path[256]; // Such as "uniforms.lights[1].color".
    bool *is_used;  // For each assignment.
    char unset[512];
    pw_error *error;
    bool failed;
    // When checking: for each assignment, the name that is most like its own.
    struct suggestion *suggestions;
};

static void assign(struct walk *walk, pw_field field, const char *word) {
    pw_error reason;
    if (!field_set(field, strchr(word, '=') + 1, walk->bytes, &reason)) {
        error_set(walk->error, RULE_SET_VALUE, "--set %s: %s is a %s: %s", word, walk->path,
                  field.type->name, reason.message);
        walk->failed = true;
    }
}

bool members_word_sets(const char *word, const char *name) {
    size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && word[length] == '=';
}

// A word may give the whole path, or any end of it.
static bool names(const char *word, const char *path) {
    size_t length = strcspn(word, "=");
    if (word[length] != '=' || length > strlen(path)) {
        return false;
    }
    const char *end = path + strlen(path) - length;
    return strncmp(end, word, length) == 0 && (end == path || end[-1] == '.');
}

static bool fill_automatically(struct walk *walk, pw_field field) {
    const char *name = strrchr(walk->path, '.') ? strrchr(walk->path, '.') + 1 : walk->path;
    uint64_t count = field_innermost_count(field.type);
    bool is_time = strcasecmp(name, "time") == 0 && count == 1;
    if (!is_time && !(strcasecmp(name, "resolution") == 0 && count == 2)) {
        return false;
    }
    for (uint64_t index = 0; index < count; index++) {
        pw_field scalar = field_innermost(field, index);
        float value = is_time ? walk->values->time : walk->values->resolution[index];
        // A type that is too narrow for the value keeps its zero.
        field_store(scalar, scalar_is_float(scalar.type->scalar) ? value : rintf(value),
                    walk->bytes, NULL);
    }
    return true;
}

static void suggest(struct suggestion *suggestion, const char *word, const char *path) {
    const char *wanted = arena_copy_string(cli_arena(), word, strcspn(word, "="));
    const char *last = strrchr(path, '.');
    const char *name = last && !strchr(wanted, '.') ? last + 1 : path;
    size_t distance = spelling_distance(wanted, name);
    if (!suggestion->name || distance < suggestion->distance) {
        *suggestion = (struct suggestion){arena_format(cli_arena(), "%s", name), distance};
    }
}

// Returns false if no word names the walk's path.
static bool apply_assignments(struct walk *walk, pw_field field) {
    const struct cli_list *assignments = walk->values->assignments;
    bool is_set = false;
    for (size_t index = 0; index < assignments->count; index++) {
        if (names(assignments->items[index], walk->path)) {
            assign(walk, field, assignments->items[index]);
            is_set = true;
            if (walk->is_used) {
                walk->is_used[index] = true;
            }
        } else if (walk->suggestions) {
            suggest(&walk->suggestions[index], assignments->items[index], walk->path);
        }
    }
    return is_set;
}

static void visit_numbers(struct walk *walk, pw_field field) {
    bool is_automatic = fill_automatically(walk, field);
    if (!apply_assignments(walk, field) && !is_automatic) {
        size_t length = strlen(walk->unset);
        snprintf(walk->unset + length, sizeof walk->unset - length, "%s%s", length ? ", " : "",
                 walk->path);
    }
}

static void visit(struct walk *walk, pw_field field) {
    const pw_type *type = field.type;
    size_t length = strlen(walk->path);
    if (field_holds_numbers(type)) {
        visit_numbers(walk, field);
    } else if (type->kind == PW_TYPE_KIND_ARRAY) {
        for (uint64_t index = 0; index < type->length; index++) {
            snprintf(walk->path + length, sizeof walk->path - length, "[%llu]",
                     (unsigned long long)index);
            visit(walk, field_element(field, index));
        }
    }
    for (uint32_t index = 0; index < type->member_count; index++) {
        const pw_struct_member *member = type->members[index];
        snprintf(walk->path + length, sizeof walk->path - length, ".%s", member->name);
        visit(walk, field_member(field, member));
    }
}

// A pointer to numbers is an array of as many as its word gives.
static pw_type type_of(const pw_binding *binding, const struct cli_list *assignments) {
    const pw_type *element = binding->type;
    bool holds_numbers =
        !binding->is_reference && field_innermost_type(element)->kind == PW_TYPE_KIND_SCALAR;
    uint64_t length = 1;
    for (size_t index = 0; holds_numbers && index < assignments->count; index++) {
        if (names(assignments->items[index], binding->name)) {
            length = field_count_values(strchr(assignments->items[index], '=') + 1) /
                     field_innermost_count(element);
        }
    }
    return length <= 1 ? *element : field_array_type(element, length);
}

static void visit_binding(struct walk *walk, const pw_binding *binding) {
    snprintf(walk->path, sizeof walk->path, "%s", binding->name);
    pw_type type = type_of(binding, walk->values->assignments);
    visit(walk, (pw_field){&type});
}

// Returns false if no word sets the constant.
static bool visit_constant(struct walk *walk, const pw_function_constant *constant) {
    snprintf(walk->path, sizeof walk->path, "%s", constant->name);
    return apply_assignments(walk, (pw_field){constant->type});
}

bool members_check(const pw_function_reflection *function, const struct cli_list *assignments,
                   pw_error *error) {
    struct walk walk = {
        &(struct member_values){assignments},
        .is_used = ARENA_ARRAY(cli_arena(), bool, assignments->count + 1), .error = error,
        .suggestions = ARENA_ARRAY(cli_arena(), struct suggestion, assignments->count + 1)};
    for (uint32_t index = 0; index < function->binding_count; index++) {
        if (function->bindings[index]->binding_type == PW_BINDING_TYPE_BUFFER) {
            visit_binding(&walk, function->bindings[index]);
        }
    }
    for (uint32_t index = 0; index < function->constant_count; index++) {
        visit_constant(&walk, function->constants[index]);
    }
    for (size_t index = 0; index < assignments->count; index++) {
        if (!walk.is_used[index]) {
            const char *nearest = walk.suggestions[index].name;
            return error_set(error, RULE_SET_MEMBER,
                             "--set %s is not MEMBER=VALUE for a function constant, or a member of "
                             "the buffers of %s%s%s%s",
                             assignments->items[index], function->name,
                             walk.unset[0] ? "; still to set: " : "", walk.unset,
                             nearest ? arena_format(cli_arena(), "; did you mean '%s'?", nearest)
                                     : "");
        }
    }
    if (walk.unset[0] && !walk.failed) {
        cli_warn("no --set gives these a value, so they are zero: %s", walk.unset);
    }
    return !walk.failed;
}

pw_function_descriptor members_specialize(const pw_function_reflection *function,
                                          const struct cli_list *assignments) {
    pw_constant_value *values =
        ARENA_ARRAY(cli_arena(), pw_constant_value, function->constant_count + 1);
    size_t count = 0;
    for (uint32_t index = 0; index < function->constant_count; index++) {
        const pw_function_constant *constant = function->constants[index];
        struct walk walk = {&(struct member_values){assignments},
                            arena_allocate(cli_arena(), constant->type->size, 1)};
        if (visit_constant(&walk, constant)) {
            values[count++] = (pw_constant_value){.name = constant->name,
                                                  .scalar = constant->type->scalar,
                                                  .length = field_innermost_count(constant->type),
                                                  .value = walk.bytes};
        }
    }
    return (pw_function_descriptor){function->name, values, count};
}

uint64_t members_size(const pw_binding *binding, const struct cli_list *assignments) {
    return MAXIMUM(type_of(binding, assignments).size, 1);
}

void members_fill(const pw_binding *binding, const struct member_values *values, uint8_t *bytes) {
    struct walk walk = {values, bytes};
    visit_binding(&walk, binding);
}
