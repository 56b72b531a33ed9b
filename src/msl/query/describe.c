// Spells types and signatures: as they are resolved, or as they are written where they are not.
#include "msl/query/analysis.h"
#include "msl/templates/template.h"
#include <ctype.h>
#include <inttypes.h>

bool msl_is_plain_identifier(const char *name) {
    for (const char *character = name; *character; character++) {
        if (!isalnum((uint8_t)*character) && !strchr("_$", *character) && !(*character & 0x80)) {
            return false;
        }
    }
    return *name && strcmp(name, "operator") != 0;
}

static void append_type(struct text *text, const struct syntax_type *type);
static void append_name(struct text *text, const struct syntax_name *name);

// Anything but a name or an integer is elided.
static void append_value(struct text *text, const struct syntax_expression *value) {
    if (value->kind == SYNTAX_EXPRESSION_NAME) {
        append_name(text, value->name);
    } else if (value->kind == SYNTAX_EXPRESSION_INTEGER) {
        text_format(text, "%" PRIu64, value->integer.value);
    } else {
        text_append(text, "...");
    }
}

static void append_part(struct text *text, const struct syntax_name_part *part) {
    text_append(text, part->identifier->text);
    text_append(text, part->has_template_arguments ? "<" : "");
    ARRAY_FOR_EACH(argument, &part->template_arguments) {
        text_append(text, argument == part->template_arguments.items ? "" : ", ");
        if (argument->type) {
            append_type(text, argument->type);
        } else {
            append_value(text, argument->expression);
        }
    }
    text_append(text, part->has_template_arguments ? ">" : "");
}

static void append_name(struct text *text, const struct syntax_name *name) {
    ARRAY_FOR_EACH(part, &name->qualifiers) {
        append_part(text, part);
        text_append(text, "::");
    }
    append_part(text, &name->last);
}

static void append_type(struct text *text, const struct syntax_type *type) {
    static const char *const fundamentals[] = {
        "void",
        "bool",
        "char",
        "signed char",
        "uchar",
        "short",
        "ushort",
        "int",
        "uint",
        "long",
        "ulong",
        "long long",
        "unsigned long long",
        "half",
        "float",
        "double",
    };
    static const char *const suffixes[] = {
        [SYNTAX_TYPE_AUTO] = "auto",
        [SYNTAX_TYPE_DECLTYPE_AUTO] = "decltype(auto)",
        [SYNTAX_TYPE_DECLTYPE] = "decltype(...)",
        [SYNTAX_TYPE_TYPEOF] = "__typeof__(...)",
        [SYNTAX_TYPE_POINTER] = " *",
        [SYNTAX_TYPE_REFERENCE] = " &",
        [SYNTAX_TYPE_RVALUE_REFERENCE] = " &&",
        [SYNTAX_TYPE_FUNCTION] = "(...)",
    };
    if (type->inner) {
        append_type(text, type->inner);
    } else {
        text_append(text, type->qualifiers.is_const ? "const " : "");
        if (type->qualifiers.space) {
            text_format(text, "%s ", msl_address_space_name((int)type->qualifiers.space));
        }
    }
    if (type->kind == SYNTAX_TYPE_FUNDAMENTAL) {
        text_append(text, fundamentals[type->fundamental]);
    } else if (type->kind == SYNTAX_TYPE_NAME) {
        append_name(text, type->name);
    } else if (type->kind == SYNTAX_TYPE_ARRAY) {
        text_append(text, "[");
        if (type->expression) {
            append_value(text, type->expression);
        }
        text_append(text, "]");
    } else {
        text_append(text, suffixes[type->kind]);
    }
}

const char *msl_describe_written_type(struct arena *arena, const struct syntax_type *type) {
    struct text text = {.arena = arena};
    if (type) {
        append_type(&text, type);
    }
    return text_string(&text);
}

// Locals are in the thread address space without the user having said so. The copy is not interned.
static type_ref without_thread(struct arena *arena, type_ref type) {
    if (type->qualifiers.space != MSL_SPACE_THREAD) {
        return type;
    }
    struct msl_type *copy = arena_copy(arena, type, sizeof *type);
    copy->qualifiers.space = MSL_SPACE_NONE;
    copy->element =
        type->kind == MSL_TYPE_ARRAY ? without_thread(arena, type->element) : type->element;
    return copy;
}

const char *msl_describe_type(struct arena *arena, type_ref type) {
    if (!type || msl_is_error_type(type) || type->is_pattern) {
        return "";
    }
    return msl_type_name(arena, without_thread(arena, type));
}

const char *msl_declare_as(struct arena *arena, const char *type, const char *name) {
    size_t length = strlen(type);
    size_t before = length;
    while (before > 0 && type[before - 1] == ']') {
        before = (const char *)memrchr(type, '[', before) - type;
    }
    bool needs_space = *name && before > 0 && !strchr("*& ", type[before - 1]);
    return arena_format(arena, "%.*s%s%s%s", (int)before, type, needs_space ? " " : "", name,
                        type + before);
}

static struct msl_signature add_label(struct arena *arena, struct msl_signature signature,
                                      const char *result, const char *name) {
    struct text label = {.arena = arena};
    text_format(&label, "%s(", msl_declare_as(arena, result, name));
    for (uint32_t i = 0; i < signature.parameters.count; i++) {
        text_format(&label, "%s%s", i > 0 ? ", " : "", signature.parameters.items[i]);
    }
    text_append(&label, ")");
    signature.label = text_string(&label);
    return signature;
}

struct msl_signature msl_describe_written_function(struct arena *arena,
                                                   const struct syntax_declaration *syntax) {
    struct msl_signature signature = {0};
    ARRAY_FOR_EACH(parameter, &syntax->type->signature->parameters) {
        const char *type = msl_describe_written_type(arena, parameter->type);
        ARRAY_PUSH(arena, &signature.parameters,
                   msl_declare_as(arena,
                                  parameter->is_pack ? arena_format(arena, "%s...", type) : type,
                                  parameter->name ? parameter->name->text : ""));
    }
    return add_label(arena, signature, msl_describe_written_type(arena, syntax->type->inner),
                     syntax->name->last.identifier->text);
}

struct msl_signature msl_describe_function(struct arena *arena,
                                           const struct msl_function *function) {
    const struct msl_function_source *source = function->source;
    if (source->has_faulty_signature && source->syntax) {
        return msl_describe_written_function(arena, source->syntax);
    }
    struct msl_signature signature = {0};
    for (uint32_t i = source->has_this; i < function->parameter_count; i++) {
        const struct msl_variable *parameter = function->parameters[i];
        ARRAY_PUSH(
            arena, &signature.parameters,
            msl_declare_as(arena, msl_describe_type(arena, parameter->type), parameter->name));
    }
    const char *result = function->result ? msl_describe_type(arena, function->result) : "auto";
    return add_label(arena, signature, source->is_constructor ? "" : result, function->name);
}

struct msl_signature msl_describe_overload(struct arena *arena, const struct symbol *symbol) {
    if (symbol->kind == SYMBOL_FUNCTION) {
        return msl_describe_function(arena, symbol->function);
    }
    return msl_describe_written_function(
        arena, msl_strip_template_headers(symbol->kind == SYMBOL_DEFERRED
                                              ? symbol->deferred
                                              : symbol->template_of->source->declaration.syntax));
}

type_ref msl_type_of_symbol(const struct symbol *symbol) {
    switch (symbol->kind) {
    case SYMBOL_TYPE:
        return symbol->type;
    case SYMBOL_ARGUMENT:
        return symbol->argument->kind == MSL_ARGUMENT_TYPE ||
                       symbol->argument->kind == MSL_ARGUMENT_INTEGER
                   ? symbol->argument->type
                   : NULL;
    case SYMBOL_VARIABLE:
        return symbol->variable->type;
    case SYMBOL_FIELD:
        return symbol->field->source->captured_type ? symbol->field->source->captured_type
                                                    : symbol->field->type;
    case SYMBOL_ENUMERATOR:
        return symbol->enumerator->type;
    case SYMBOL_BINDING:
        return symbol->binding->type;
    default:
        return NULL;
    }
}
