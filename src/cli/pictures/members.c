// Walks a shader's structs down to their numbers, and matches each with a MEMBER=VALUE word.
#include "cli/pictures/members.h"

#include "base/error.h"
#include "base/numbers/floats.h"
#include "base/source/spelling.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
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

static void store_scalar(uint8_t *bytes, pw_scalar_type scalar, double value) {
    uint64_t bits = scalar == PW_SCALAR_TYPE_FLOAT    ? float_to_bits((float)value)
                    : scalar == PW_SCALAR_TYPE_HALF   ? half_from_float((float)value)
                    : scalar == PW_SCALAR_TYPE_BFLOAT ? bfloat_from_float((float)value)
                    : scalar == PW_SCALAR_TYPE_BOOL   ? value != 0
                                                      : (uint64_t)llrint(value);
    memcpy(bytes, &bits, pw_scalar_type_size(scalar));
}

static bool has_elements(const pw_type *type) {
    return type->kind == PW_TYPE_KIND_VECTOR || type->kind == PW_TYPE_KIND_MATRIX ||
           type->kind == PW_TYPE_KIND_ARRAY;
}

static const pw_type *scalar_of(const pw_type *type) {
    return has_elements(type) ? scalar_of(type->element) : type;
}

static uint64_t scalar_count(const pw_type *type) {
    return has_elements(type) ? type->length * scalar_count(type->element) : 1;
}

static uint64_t scalar_offset(const pw_type *type, uint64_t index) {
    if (!has_elements(type)) {
        return 0;
    }
    uint64_t each = scalar_count(type->element);
    return index / each * type->stride + scalar_offset(type->element, index % each);
}

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

static bool parse_value(const char *text, size_t length, const pw_type *type, double *value) {
    for (uint32_t index = 0; index < type->enumerator_count; index++) {
        if (is_word(text, length, type->enumerators[index]->name)) {
            *value = (double)type->enumerators[index]->value;
            return true;
        }
    }
    if (is_word(text, length, "true") || is_word(text, length, "false")) {
        *value = text[0] == 't';
        return true;
    }
    char *end;
    *value = strtod(text, &end);
    return length > 0 && end == text + length &&
           (type->scalar >= PW_SCALAR_TYPE_HALF || *value == floor(*value));
}

static const char separators[] = ", []()";

// Values are apart by commas or spaces, in brackets or not. A single one fills a whole vector.
static void assign(struct walk *walk, const pw_type *type, uint64_t offset, const char *word) {
    uint64_t needed = scalar_count(type);
    uint64_t count = 0;
    double value = 0;
    const char *text = strchr(word, '=') + 1;
    bool is_valid = true;
    for (text += strspn(text, separators); *text && is_valid; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        is_valid = count < needed && parse_value(text, length, scalar_of(type), &value);
        if (is_valid && walk->bytes) {
            store_scalar(walk->bytes + offset + scalar_offset(type, count), scalar_of(type)->scalar,
                         value);
        }
        count++;
        text += length;
    }
    bool spreads = count == 1 && type->kind == PW_TYPE_KIND_VECTOR;
    for (uint64_t index = 1; spreads && walk->bytes && index < needed; index++) {
        store_scalar(walk->bytes + offset + scalar_offset(type, index), type->scalar, value);
    }
    if (!is_valid || (count != needed && !spreads)) {
        walk->failed =
            !error_set(walk->error, RULE_SET_VALUE,
                       "--set %s: %s is a %s, which takes %llu value%s of its type", word,
                       walk->path, type->name, (unsigned long long)needed, needed == 1 ? "" : "s");
    }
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

static bool fill_automatically(struct walk *walk, const pw_type *type, uint64_t offset) {
    const char *name = strrchr(walk->path, '.') ? strrchr(walk->path, '.') + 1 : walk->path;
    bool is_time = strcasecmp(name, "time") == 0 && scalar_count(type) == 1;
    bool is_resolution = strcasecmp(name, "resolution") == 0 && scalar_count(type) == 2;
    for (uint64_t index = 0;
         walk->bytes && (is_time || is_resolution) && index < scalar_count(type); index++) {
        store_scalar(walk->bytes + offset + scalar_offset(type, index), scalar_of(type)->scalar,
                     is_time ? walk->values->time : walk->values->resolution[index]);
    }
    return is_time || is_resolution;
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
static bool apply_assignments(struct walk *walk, const pw_type *type, uint64_t offset) {
    const struct cli_list *assignments = walk->values->assignments;
    bool is_set = false;
    for (size_t index = 0; index < assignments->count; index++) {
        if (names(assignments->items[index], walk->path)) {
            assign(walk, type, offset, assignments->items[index]);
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

static void visit_numbers(struct walk *walk, const pw_type *type, uint64_t offset) {
    bool is_automatic = fill_automatically(walk, type, offset);
    if (!apply_assignments(walk, type, offset) && !is_automatic) {
        size_t length = strlen(walk->unset);
        snprintf(walk->unset + length, sizeof walk->unset - length, "%s%s", length ? ", " : "",
                 walk->path);
    }
}

static void visit(struct walk *walk, const pw_type *type, uint64_t offset) {
    size_t length = strlen(walk->path);
    pw_type_kind innermost = scalar_of(type)->kind;
    if (innermost == PW_TYPE_KIND_SCALAR || innermost == PW_TYPE_KIND_ENUM) {
        visit_numbers(walk, type, offset);
    } else if (type->kind == PW_TYPE_KIND_ARRAY) {
        for (uint64_t index = 0; index < type->length; index++) {
            snprintf(walk->path + length, sizeof walk->path - length, "[%llu]",
                     (unsigned long long)index);
            visit(walk, type->element, offset + index * type->stride);
        }
    }
    for (uint32_t index = 0; index < type->member_count; index++) {
        const pw_struct_member *member = type->members[index];
        if (member->bit_width == 0) {
            snprintf(walk->path + length, sizeof walk->path - length, ".%s", member->name);
            visit(walk, member->type, offset + member->offset);
        }
    }
}

static uint64_t count_values(const char *word) {
    uint64_t count = 0;
    const char *text = strchr(word, '=') + 1;
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        text += strcspn(text, separators);
        count++;
    }
    return count;
}

// A pointer to numbers is an array of as many as its word gives.
static pw_type type_of(const pw_binding *binding, const struct cli_list *assignments) {
    const pw_type *element = binding->type;
    bool holds_numbers = !binding->is_reference && scalar_of(element)->kind == PW_TYPE_KIND_SCALAR;
    uint64_t length = 1;
    for (size_t index = 0; holds_numbers && index < assignments->count; index++) {
        if (names(assignments->items[index], binding->name)) {
            length = count_values(assignments->items[index]) / scalar_count(element);
        }
    }
    return length <= 1 ? *element
                       : (pw_type){.kind = PW_TYPE_KIND_ARRAY,
                                   .name = element->name,
                                   .size = length * element->size,
                                   .length = length,
                                   .stride = element->size,
                                   .element = element};
}

static void visit_binding(struct walk *walk, const pw_binding *binding) {
    snprintf(walk->path, sizeof walk->path, "%s", binding->name);
    pw_type type = type_of(binding, walk->values->assignments);
    visit(walk, &type, 0);
}

// Returns false if no word sets the constant.
static bool visit_constant(struct walk *walk, const pw_function_constant *constant) {
    snprintf(walk->path, sizeof walk->path, "%s", constant->name);
    return apply_assignments(walk, constant->type, 0);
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
                                                  .length = scalar_count(constant->type),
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
