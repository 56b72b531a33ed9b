// Describes the name under the cursor: its declaration, and its place in memory.
#include "msl/query/analysis.h"
#include "msl/scalars.h"
#include "msl/templates/template.h"
#include <inttypes.h>

enum {
    MEANING_LIMIT = 4,
    MACRO_TEXT_LIMIT = 2000,
};

// Textures and other resources have no layout to show, since their sizes are Pewter's and not
// Apple's.
static bool has_layout(type_ref type) {
    if (!type || type->is_pattern) {
        return false;
    }
    if (type->kind == MSL_TYPE_ARRAY) {
        return type->count > 0 && has_layout(type->element);
    }
    if (type->kind == MSL_TYPE_RECORD) {
        const struct msl_record *record = type->record;
        return record->is_complete && !record->source->is_faulty && !record->source->is_closure &&
               !(record->source->point.is_system && msl_is_opaque_record(type));
    }
    return type->kind > MSL_TYPE_VOID && type->kind != MSL_TYPE_FUNCTION;
}

static const char *describe_size(struct arena *arena, type_ref type) {
    return arena_format(arena, "size %" PRIu64 ", alignment %u", msl_size_of(type),
                        msl_alignment_of(type));
}

static const char *describe_layout(struct arena *arena, type_ref type) {
    if (type && msl_is_address(type)) {
        return has_layout(type->element)
                   ? arena_format(arena, "%s %s",
                                  type->kind == MSL_TYPE_POINTER ? "points to" : "refers to",
                                  describe_size(arena, type->element))
                   : "";
    }
    return has_layout(type) ? describe_size(arena, type) : "";
}

static const char *describe_place(struct arena *arena, const struct msl_field *field) {
    if (field->bit_width > 0) {
        return arena_format(arena, "offset %" PRIu64 ", bits %u to %u", field->offset,
                            field->bit_offset, field->bit_offset + field->bit_width - 1);
    }
    return arena_format(arena, "offset %" PRIu64 ", %s", field->offset,
                        describe_size(arena, field->type));
}

static const char *describe_record(struct arena *arena, type_ref type) {
    const struct msl_record *record = type->record;
    struct text text = {.arena = arena};
    text_format(&text, "%s %s", record->is_union ? "union" : "struct",
                msl_describe_type(arena, type->unqualified));
    if (!has_layout(type) || record->source->point.is_system) {
        return text_string(&text);
    }
    text_append(&text, " {\n");
    ARRAY_FOR_EACH(field, &record->fields) {
        text_format(&text, "    %s; // %s\n",
                    msl_declare_as(arena, msl_describe_type(arena, (*field)->type), (*field)->name),
                    describe_place(arena, *field));
    }
    text_append(&text, "}");
    return text_string(&text);
}

static const char *describe_type_name(struct arena *arena, const struct symbol *symbol,
                                      type_ref type) {
    const char *spelled = msl_describe_type(arena, type);
    if (!*spelled) {
        return arena_format(arena, "typename %s", symbol->name->text);
    }
    if (symbol->is_tag) {
        return type->kind == MSL_TYPE_RECORD
                   ? describe_record(arena, type)
                   : arena_format(arena, "enum %s : %s", spelled,
                                  msl_describe_type(arena, type->element));
    }
    return strcmp(spelled, symbol->name->text) == 0
               ? spelled
               : arena_format(arena, "using %s = %s", symbol->name->text, spelled);
}

// " = 3", or "" if the symbol is not a constant scalar.
static const char *describe_value(struct arena *arena, const struct symbol *symbol, type_ref type) {
    union msl_constant value;
    if (symbol->kind == SYMBOL_ENUMERATOR) {
        value.integer = symbol->enumerator->value;
    } else if (symbol->kind == SYMBOL_ARGUMENT) {
        value.integer = symbol->argument->value;
    } else if (symbol->kind == SYMBOL_VARIABLE && symbol->variable->is_immutable &&
               symbol->variable->initializer &&
               symbol->variable->initializer->kind == MSL_EXPRESSION_CONSTANT) {
        value = symbol->variable->initializer->constant;
    } else {
        return "";
    }
    if (msl_is_floating(type)) {
        return arena_format(arena, " = %.9g", value.real);
    }
    return msl_is_signed(type) ? arena_format(arena, " = %" PRId64, (int64_t)value.integer)
                               : arena_format(arena, " = %" PRIu64, value.integer);
}

static struct msl_description describe_symbol(struct arena *arena, const struct symbol *symbol) {
    const char *name = symbol->name->text;
    type_ref type = msl_type_of_symbol(symbol);
    if (msl_is_function_symbol(symbol)) {
        return (struct msl_description){msl_describe_overload(arena, symbol).label, ""};
    }
    if (!type) {
        const char *keyword = symbol->kind == SYMBOL_NAMESPACE  ? "namespace"
                              : symbol->kind == SYMBOL_TEMPLATE ? "template"
                                                                : "";
        return (struct msl_description){msl_declare_as(arena, keyword, name), ""};
    }
    if (symbol->kind == SYMBOL_TYPE ||
        (symbol->kind == SYMBOL_ARGUMENT && symbol->argument->kind == MSL_ARGUMENT_TYPE)) {
        return (struct msl_description){describe_type_name(arena, symbol, type),
                                        describe_layout(arena, type)};
    }
    const struct msl_record *owner =
        symbol->kind == SYMBOL_FIELD ? msl_scope_record(symbol->owner) : NULL;
    bool has_place = owner && has_layout(owner->type);
    return (struct msl_description){
        arena_format(arena, "%s%s", msl_declare_as(arena, msl_describe_type(arena, type), name),
                     describe_value(arena, symbol, type)),
        has_place ? arena_format(arena, "in %s: %s", msl_describe_type(arena, owner->type),
                                 describe_place(arena, symbol->field))
                  : describe_layout(arena, type)};
}

static struct msl_description describe_binding(struct arena *arena, const struct binding *binding) {
    const struct msl_use *use = binding->use;
    if (use->kind == MSL_USE_CHOICE) {
        return (struct msl_description){msl_describe_function(arena, use->function).label, ""};
    }
    if (use->kind == MSL_USE_COMPONENTS) {
        type_ref type = use->type->unqualified;
        return (struct msl_description){
            msl_declare_as(arena, msl_describe_type(arena, type), use->name),
            describe_layout(arena, type)};
    }
    const struct symbol *symbol = use->symbol ? use->symbol : binding->entity->symbol;
    return symbol ? describe_symbol(arena, symbol) : (struct msl_description){use->name, ""};
}

// A template is also checked without its arguments. Bindings from that check say less than those of
// any instantiation.
static bool is_vague(const struct binding *binding) {
    const struct symbol *symbol = binding->use->symbol;
    type_ref type = symbol ? msl_type_of_symbol(symbol) : NULL;
    if (symbol && symbol->kind == SYMBOL_ARGUMENT &&
        symbol->argument->kind == MSL_ARGUMENT_PATTERN) {
        return true;
    }
    return type && (type->is_pattern || msl_is_error_type(type));
}

static void add_meanings(struct arena *arena, struct msl_hover *hover,
                         const struct written_token *token, bool are_vague) {
    for (const struct binding *binding = token->bindings;
         binding && hover->meanings.count < MEANING_LIMIT; binding = binding->next) {
        if (!msl_is_effective(token, binding) || is_vague(binding) != are_vague) {
            continue;
        }
        struct msl_description description = describe_binding(arena, binding);
        bool is_new = true;
        ARRAY_FOR_EACH(known, &hover->meanings) {
            is_new &= strcmp(known->declaration, description.declaration) != 0 ||
                      strcmp(known->layout, description.layout) != 0;
        }
        if (is_new) {
            ARRAY_PUSH(arena, &hover->meanings, description);
        }
    }
}

static const char *describe_macro(struct msl_analysis *analysis, struct arena *arena,
                                  struct msl_range name) {
    const written_tokens *tokens = &msl_scanned_file(analysis, name.file)->tokens;
    const struct written_token *last = msl_token_at(tokens, name.start);
    while (last < &ARRAY_LAST(tokens) && last[1].is_in_define &&
           last->end - name.start < MACRO_TEXT_LIMIT) {
        last++;
    }
    return arena_format(arena, "#define %.*s", (int)(last->end - name.start),
                        name.file->text + name.start);
}

struct msl_hover msl_query_hover(struct msl_analysis *analysis, struct arena *arena,
                                 const char *path, uint32_t offset) {
    struct user_file *file = msl_file_at_path(analysis, path);
    const struct written_token *token = msl_name_at(analysis, file, offset);
    if (!token) {
        return (struct msl_hover){0};
    }
    struct msl_hover hover = {msl_token_range(file, token)};
    add_meanings(arena, &hover, token, false);
    if (hover.meanings.count == 0) {
        add_meanings(arena, &hover, token, true);
    }
    struct msl_range macro = msl_find_macro(analysis, file, token);
    macro = macro.path ? macro : msl_find_outside_macro(analysis, file, token);
    if (macro.path) {
        ARRAY_PUSH(arena, &hover.meanings, {describe_macro(analysis, arena, macro), ""});
    }
    return hover;
}
