// Spells types as users write them.
#include "msl/types/entity.h"
#include <inttypes.h>
#include <string.h>

enum {
    // Templates can double the length of a name at each level, so a name is cut off here.
    NAME_LENGTH_LIMIT = 4096,
};

const char *msl_address_space_name(enum msl_address_space space) {
    static const char *const names[] = {
        [MSL_SPACE_NONE] = "",
        [MSL_SPACE_THREAD] = "thread",
        [MSL_SPACE_DEVICE] = "device",
        [MSL_SPACE_CONSTANT] = "constant",
        [MSL_SPACE_THREADGROUP] = "threadgroup",
        [MSL_SPACE_THREADGROUP_IMAGEBLOCK] = "threadgroup_imageblock",
        [MSL_SPACE_RAY_DATA] = "ray_data",
        [MSL_SPACE_OBJECT_DATA] = "object_data",
    };
    return names[space];
}

static void append_integer(struct text *text, const struct msl_argument *argument) {
    if (argument->type->kind == MSL_TYPE_BOOL) {
        text_append(text, argument->value ? "true" : "false");
        return;
    }
    if (argument->type->kind == MSL_TYPE_ENUM) {
        const struct msl_enumeration *enumeration = argument->type->enumeration;
        ARRAY_FOR_EACH(enumerator, &enumeration->enumerators) {
            if ((*enumerator)->value == argument->value) {
                text_format(text, "%s::%s", enumeration->name, (*enumerator)->name);
                return;
            }
        }
    }
    text_format(text, "%" PRId64, argument->value);
}

static void append_argument_list(struct text *text, const struct msl_argument *arguments,
                                 size_t count) {
    for (size_t i = 0; i < count && text->length < NAME_LENGTH_LIMIT; i++) {
        const struct msl_argument *argument = &arguments[i];
        if (i > 0 && (argument->kind != MSL_ARGUMENT_PACK || argument->value > 0)) {
            text_append(text, ", ");
        }
        switch (argument->kind) {
        case MSL_ARGUMENT_TYPE:
            msl_append_type_name(text, argument->type);
            break;
        case MSL_ARGUMENT_INTEGER:
            append_integer(text, argument);
            break;
        case MSL_ARGUMENT_FUNCTION:
            text_append(text, argument->function->name);
            break;
        case MSL_ARGUMENT_TEMPLATE:
            text_append(text, argument->template_of->name);
            break;
        case MSL_ARGUMENT_OBJECT:
            text_format(text, "%s{", argument->pack->type->record->name);
            append_argument_list(text, argument->pack + 1, argument->value - 1);
            text_append(text, "}");
            break;
        case MSL_ARGUMENT_PACK:
            append_argument_list(text, argument->pack, argument->value);
            break;
        default:
            text_append(text, "_");
            break;
        }
    }
}

void msl_append_arguments(struct text *text, const struct msl_argument *arguments, size_t count) {
    text_append(text, "<");
    append_argument_list(text, arguments, count);
    text_append(text, ">");
}

static void append_qualifiers(struct text *text, struct msl_qualifiers qualifiers,
                              const char *before, const char *after) {
    if (qualifiers.is_const && qualifiers.space != MSL_SPACE_CONSTANT) {
        text_format(text, "%sconst%s", before, after);
    }
    if (qualifiers.is_volatile) {
        text_format(text, "%svolatile%s", before, after);
    }
    if (qualifiers.space != MSL_SPACE_NONE) {
        text_format(text, "%s%s%s", before, msl_address_space_name(qualifiers.space), after);
    }
}

// Hardly any texture is declared with a coherence, so the default would only lengthen messages.
static size_t written_argument_count(const struct msl_record *record) {
    if (record->argument_count == 0) {
        return 0;
    }
    const struct msl_argument *last = &record->arguments[record->argument_count - 1];
    bool is_default =
        last->kind == MSL_ARGUMENT_INTEGER && last->value == 0 &&
        last->type->kind == MSL_TYPE_ENUM &&
        strcmp(last->type->enumeration->qualified_name, "metal::memory_coherence") == 0;
    return record->argument_count - is_default;
}

static void append_specifier(struct text *text, const struct msl_type *type) {
    append_qualifiers(text, type->qualifiers, "", " ");
    switch (type->kind) {
    case MSL_TYPE_ENUM:
        text_append(text, type->enumeration->qualified_name);
        break;
    case MSL_TYPE_VECTOR:
    case MSL_TYPE_PACKED_VECTOR:
        text_format(text, type->count > 4 ? "%svec<%s, %" PRIu64 ">" : "%s%s%" PRIu64,
                    type->kind == MSL_TYPE_VECTOR ? "" : "packed_",
                    msl_basic_types[type->element->kind].name, type->count);
        break;
    case MSL_TYPE_MATRIX:
        text_format(text, "%s%" PRIu64 "x%" PRIu64, msl_basic_types[msl_scalar_of(type)->kind].name,
                    type->count, type->element->count);
        break;
    case MSL_TYPE_RECORD:
        text_append(text, *type->record->name ? type->record->qualified_name : "(unnamed)");
        if (type->record->arguments) {
            msl_append_arguments(text, type->record->arguments,
                                 written_argument_count(type->record));
        }
        break;
    case MSL_TYPE_SPECIALIZATION:
        text_append(text, type->template_of ? type->template_of->name : "_");
        msl_append_arguments(text, type->arguments, type->count);
        break;
    default:
        text_append(text, type->kind <= MSL_TYPE_NULLPTR ? msl_basic_types[type->kind].name : "_");
        break;
    }
}

static bool has_suffix(const struct msl_type *type) {
    return type->kind == MSL_TYPE_ARRAY || type->kind == MSL_TYPE_FUNCTION;
}

// What stands before the name in a declaration.
static void append_prefix(struct text *text, const struct msl_type *type) {
    if (has_suffix(type)) {
        append_prefix(text, type->element);
    } else if (msl_is_address(type)) {
        const char *reference = type->is_rvalue_reference ? "&&" : "&";
        append_prefix(text, type->element);
        text_format(text, " %s%s", has_suffix(type->element) ? "(" : "",
                    type->kind == MSL_TYPE_POINTER ? "*" : reference);
        append_qualifiers(text, type->qualifiers, " ", "");
    } else {
        append_specifier(text, type);
    }
}

static void append_suffix(struct text *text, const struct msl_type *type) {
    if (type->kind == MSL_TYPE_ARRAY && type->count > 0) {
        text_format(text, "[%" PRIu64 "]", type->count);
    } else if (type->kind == MSL_TYPE_ARRAY) {
        text_append(text, "[]");
    } else if (type->kind == MSL_TYPE_FUNCTION) {
        text_append(text, "(");
        for (uint64_t i = 0; i < type->count && text->length < NAME_LENGTH_LIMIT; i++) {
            text_append(text, i > 0 ? ", " : "");
            msl_append_type_name(text, type->parameters[i]);
        }
        text_append(text, ")");
    } else if (msl_is_address(type)) {
        text_append(text, has_suffix(type->element) ? ")" : "");
    } else {
        return;
    }
    append_suffix(text, type->element);
}

void msl_append_type_name(struct text *text, const struct msl_type *type) {
    append_prefix(text, type);
    append_suffix(text, type);
}

const char *msl_type_name(struct arena *arena, const struct msl_type *type) {
    struct text text = {.arena = arena};
    msl_append_type_name(&text, type);
    return text_string(&text);
}
