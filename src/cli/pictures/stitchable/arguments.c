#include "cli/pictures/stitchable/arguments.h"

#include "base/containers/text.h"
#include "base/error.h"
#include "base/formats/srgb.h"
#include "cli/inputs.h"
#include "cli/pictures/members.h"
#include "files/file.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    DATA_SIZE_LIMIT = 1 << 30,
};

// Values that change with the frame. A parameter gets one by its word, or else by its own name.
static const struct automatic {
    const char *word;
    uint64_t length;
    const char *expression;
    const char *names[4];
} automatics[] = {
    {"time", 1, "frame.time", {"time"}},
    {"size", 2, "frame.size", {"size", "resolution"}},
    {"bounds", 4, "float4(0, 0, frame.size)", {"bounds", "boundingRect", "extent"}},
};

struct reading {
    const struct effect_signature *signature;
    const struct cli_list *words;
    bool *is_taken; // For each word: it is not left to members.c.
    struct effect_argument *arguments;
    // The numbers are parsed as those of a filter's buffers are, so each poses as a buffer.
    struct cli_list numbers;
    ARRAY(const pw_binding *) bindings;
    bool has_structs;
    struct text missing;
    bool has_source; // An image parameter has been given the source image.
    pw_error *error;
};

// The value in the last word for this name, or NULL.
static const char *take_value(struct reading *reading, const char *name) {
    const char *value = NULL;
    for (size_t i = 0; i < reading->words->count; i++) {
        if (members_word_sets(reading->words->items[i], name)) {
            value = reading->words->items[i] + strlen(name) + 1;
            reading->is_taken[i] = true;
        }
    }
    return value;
}

static uint64_t length_of(const pw_type *type) {
    return type->kind == PW_TYPE_KIND_SCALAR   ? 1
           : type->kind == PW_TYPE_KIND_VECTOR ? type->length
                                               : 0;
}

static const struct automatic *find_automatic(const pw_stage_variable *parameter,
                                              const char *value) {
    for (const struct automatic *row = automatics; row < automatics + COUNT_OF(automatics); row++) {
        if (value && strcmp(value, row->word) == 0) {
            return row;
        }
        for (const char *const *name = row->names; !value && *name; name++) {
            if (strcasecmp(parameter->name, *name) == 0 &&
                length_of(parameter->type) == row->length) {
                return row;
            }
        }
    }
    return NULL;
}

// Appends the numbers of #RRGGBB or #RRGGBBAA, premultiplied. Returns the text after it, or NULL.
static const char *append_color(struct text *numbers, const char *text, uint64_t length,
                                bool is_linear) {
    size_t digits = strspn(++text, "0123456789abcdefABCDEF");
    if ((digits != 6 && digits != 8) || length < 3 || length > 4) {
        return NULL;
    }
    unsigned long bits = strtoul(arena_copy_string(cli_arena(), text, digits), NULL, 16);
    bits = digits == 6 ? bits << 8 | 0xff : bits;
    double alpha = (double)(bits & 0xff) / 255;
    for (uint64_t channel = 0; channel < length; channel++) {
        double value = (double)(bits >> (24 - 8 * channel) & 0xff) / 255;
        value = channel == 3 ? alpha : alpha * (is_linear ? srgb_to_linear(value) : value);
        text_format(numbers, " %.9g ", value);
    }
    return text + digits;
}

static void add_binding(struct reading *reading, const pw_stage_variable *parameter) {
    const pw_type *type = parameter->type;
    bool is_pointer = type->kind == PW_TYPE_KIND_POINTER;
    pw_binding binding = {effect_parameter_name(parameter), PW_BINDING_TYPE_BUFFER,
                          parameter->index, .type = is_pointer ? type->element : type,
                          .is_reference = !strchr(type->name, '*')};
    ARRAY_PUSH(cli_arena(), &reading->bindings, arena_copy(cli_arena(), &binding, sizeof binding));
}

static bool add_numbers(struct reading *reading, const pw_stage_variable *parameter,
                        const char *value) {
    add_binding(reading, parameter);
    const pw_binding *binding = ARRAY_LAST(&reading->bindings);
    struct text word = {.arena = cli_arena()};
    text_format(&word, "%s=", binding->name);
    for (const char *rest = value; *rest;) {
        int plain = (int)strcspn(rest, "#");
        text_format(&word, "%.*s", plain, rest);
        rest = rest[plain] ? append_color(&word, rest + plain, length_of(binding->type),
                                          effect_is_core_image(reading->signature->kind))
                           : rest + plain;
        if (!rest) {
            return error_set(reading->error, RULE_SET_VALUE,
                             "--set %s=%s: a colour is #RRGGBB or #RRGGBBAA, for a vector of 3 or "
                             "4; '%s' is a %s",
                             binding->name, value, binding->name, parameter->type->name);
        }
    }
    reading->numbers.items[reading->numbers.count++] = text_string(&word);
    return true;
}

static void note_missing(struct reading *reading, const pw_stage_variable *parameter,
                         const char *what) {
    text_format(&reading->missing, "%s%s (%s)", reading->missing.length ? ", " : "",
                effect_parameter_name(parameter), what);
}

static bool read_value(struct reading *reading, const pw_stage_variable *parameter,
                       const char *value) {
    const struct automatic *automatic = find_automatic(parameter, value);
    if (automatic && automatic->length != length_of(parameter->type)) {
        return error_set(reading->error, RULE_SET_VALUE,
                         "--set %s=%s: that gives %s, but the parameter is a %s",
                         effect_parameter_name(parameter), value,
                         automatic->length == 1   ? "one number"
                         : automatic->length == 2 ? "two numbers"
                                                  : "four numbers",
                         parameter->type->name);
    }
    if (automatic) {
        reading->arguments[parameter->index].expression = automatic->expression;
    } else if (!value) {
        note_missing(reading, parameter, parameter->type->name);
    }
    return automatic || !value || add_numbers(reading, parameter, value);
}

static bool read_data(struct effect_argument *argument, const char *path, pw_error *error) {
    cli_note_input(path);
    char *bytes = file_read(path, DATA_SIZE_LIMIT, &argument->size, error);
    if (bytes) {
        argument->bytes = arena_copy(cli_arena(), bytes, argument->size + 1);
    }
    free(bytes);
    return argument->bytes != NULL;
}

static bool read_pointer(struct reading *reading, const pw_stage_variable *parameter,
                         const char *value) {
    pw_type_kind kind = parameter->type->element->kind;
    if (value && value[0] == '@') {
        return read_data(&reading->arguments[parameter->index], value + 1, reading->error);
    }
    if (kind == PW_TYPE_KIND_STRUCT && !value) {
        add_binding(reading, parameter);
        reading->has_structs = true;
    } else if (value && (kind == PW_TYPE_KIND_STRUCT || kind == PW_TYPE_KIND_OPAQUE)) {
        return error_set(reading->error, RULE_SET_VALUE,
                         "--set %s=%s: a %s takes the bytes of a file, as @FILE",
                         effect_parameter_name(parameter), value, parameter->type->name);
    } else if (value) {
        return add_numbers(reading, parameter, value);
    } else {
        note_missing(reading, parameter, parameter->type->name);
    }
    return true;
}

static bool read_parameter(struct reading *reading, const pw_stage_variable *parameter) {
    enum parameter_role role = reading->signature->roles[parameter->index];
    if (role < ROLE_TEXTURE || role == ROLE_COUNT) {
        return true;
    }
    const char *value = take_value(reading, effect_parameter_name(parameter));
    if (role == ROLE_VALUE) {
        return read_value(reading, parameter, value);
    }
    if (role == ROLE_POINTER) {
        return read_pointer(reading, parameter, value);
    }
    if (!value && (role == ROLE_TEXTURE || reading->has_source)) {
        note_missing(reading, parameter, "an image file");
    }
    reading->has_source |= !value;
    reading->arguments[parameter->index].image = value;
    return true;
}

static bool names_constant(const pw_function_reflection *function, const char *word) {
    for (uint32_t i = 0; i < function->constant_count; i++) {
        if (members_word_sets(word, function->constants[i]->name)) {
            return true;
        }
    }
    return false;
}

static bool report_stray_word(const struct reading *reading, const char *word) {
    const pw_function_reflection *function = reading->signature->function;
    struct text names = {.arena = cli_arena()};
    for (uint32_t i = 0; i < function->input_count; i++) {
        enum parameter_role role = reading->signature->roles[i];
        if (role >= ROLE_TEXTURE && role != ROLE_COUNT) {
            text_format(&names, "%s%s", names.length ? ", " : "",
                        effect_parameter_name(function->inputs[i]));
        }
    }
    return error_set(reading->error, RULE_SET_MEMBER,
                     "--set %s is not NAME=VALUE for an argument of %s, which takes %s", word,
                     function->name, names.length ? text_string(&names) : "none");
}

// What is left may be for a function constant, or a member of a struct.
static bool hand_on_other_words(struct reading *reading) {
    for (size_t i = 0; i < reading->words->count; i++) {
        const char *word = reading->words->items[i];
        if (reading->is_taken[i]) {
            continue;
        }
        if (!reading->has_structs && !names_constant(reading->signature->function, word)) {
            return report_stray_word(reading, word);
        }
        reading->numbers.items[reading->numbers.count++] = word;
    }
    return true;
}

static void fill_numbers(const struct reading *reading) {
    ARRAY_FOR_EACH(item, &reading->bindings) {
        const pw_binding *binding = *item;
        struct effect_argument *argument = &reading->arguments[binding->index];
        argument->size = members_size(binding, &reading->numbers);
        uint8_t *bytes = arena_allocate(cli_arena(), 1, argument->size);
        members_fill(binding, &(struct member_values){&reading->numbers}, bytes);
        argument->bytes = bytes;
    }
}

// A count is of elements, or of bytes after a pointer to void.
static bool count_elements(const struct reading *reading) {
    const pw_function_reflection *function = reading->signature->function;
    for (uint32_t i = 0; i < function->input_count; i++) {
        if (reading->signature->roles[i] != ROLE_POINTER) {
            continue;
        }
        const pw_stage_variable *pointer = function->inputs[i];
        size_t stride = MAXIMUM(pointer->type->stride, 1);
        size_t size = reading->arguments[i].size;
        if (size % stride != 0) {
            return error_set(reading->error, RULE_SET_VALUE,
                             "the %zu bytes for '%s' are not a whole number of %s, of %zu each",
                             size, effect_parameter_name(pointer), pointer->type->element->name,
                             stride);
        }
        if (reading->signature->roles[i + 1] == ROLE_COUNT) {
            reading->arguments[i + 1].expression = arena_format(cli_arena(), "%zu", size / stride);
        }
    }
    return true;
}

bool effect_read_arguments(struct effect_arguments *arguments,
                           const struct effect_signature *signature, const struct cli_list *words,
                           pw_error *error) {
    const pw_function_reflection *function = signature->function;
    arguments->items = ARENA_ARRAY(cli_arena(), struct effect_argument, function->input_count);
    struct reading reading = {
        signature,
        words,
        ARENA_ARRAY(cli_arena(), bool, words->count + 1),
        arguments->items,
        {ARENA_ARRAY(cli_arena(), const char *, words->count + function->input_count)},
        .missing = {.arena = cli_arena()},
        .error = error};
    for (uint32_t i = 0; i < function->input_count; i++) {
        if (!read_parameter(&reading, function->inputs[i])) {
            return false;
        }
    }
    if (!hand_on_other_words(&reading)) {
        return false;
    }
    if (reading.missing.length > 0) {
        return error_set(error, RULE_EFFECT_ARGUMENT, "%s needs --set NAME=VALUE for: %s",
                         function->name, text_string(&reading.missing));
    }
    pw_function_reflection as_buffers = *function;
    as_buffers.bindings = reading.bindings.items;
    as_buffers.binding_count = reading.bindings.count;
    if (!members_check(&as_buffers, &reading.numbers, error)) {
        return false;
    }
    fill_numbers(&reading);
    arguments->specialized = members_specialize(function, &reading.numbers);
    return count_elements(&reading);
}
