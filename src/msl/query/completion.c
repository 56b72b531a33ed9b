// Lists the names that can stand at the cursor.
#include "msl/interface/attributes.h"
#include "msl/interface/intersection.h"
#include "msl/query/cursor.h"
#include "msl/templates/template.h"

struct completer {
    struct arena *arena;
    struct msl_checker *checker;
    bool has_object; // So only what can follow a `.` is wanted.
    struct map seen; // Names, and the addresses of scopes.
    msl_completions items;
};

// Returns NULL if the name is there already, and so hides this one.
static struct msl_completion *add(struct completer *completer, enum msl_item_kind kind,
                                  const char *name) {
    struct map_entry *entry = map_insert(completer->arena, &completer->seen, name, strlen(name));
    if (entry->value) {
        return NULL;
    }
    entry->value = completer;
    ARRAY_PUSH(completer->arena, &completer->items, {kind, entry->key, "", true});
    return &ARRAY_LAST(&completer->items);
}

static enum msl_item_kind kind_of(const struct symbol *symbol) {
    static const enum msl_item_kind kinds[] = {
        [SYMBOL_NAMESPACE] = MSL_ITEM_NAMESPACE, [SYMBOL_TYPE] = MSL_ITEM_TYPE,
        [SYMBOL_TEMPLATE] = MSL_ITEM_TYPE,       [SYMBOL_ARGUMENT] = MSL_ITEM_TYPE,
        [SYMBOL_VARIABLE] = MSL_ITEM_VARIABLE,   [SYMBOL_VARIABLE_PACK] = MSL_ITEM_VARIABLE,
        [SYMBOL_FIELD] = MSL_ITEM_FIELD,         [SYMBOL_ENUMERATOR] = MSL_ITEM_ENUMERATOR,
        [SYMBOL_BINDING] = MSL_ITEM_VARIABLE,    [SYMBOL_BUILTIN] = MSL_ITEM_FUNCTION,
    };
    if (msl_is_function_symbol(symbol)) {
        return symbol->owner->kind == SCOPE_RECORD ? MSL_ITEM_METHOD : MSL_ITEM_FUNCTION;
    }
    return kinds[symbol->kind];
}

static bool is_offered(const struct completer *completer, const struct symbol *symbol) {
    const struct msl_record *owner = msl_scope_record(symbol->owner);
    return msl_is_plain_identifier(symbol->name->text) && !symbol->is_reserved &&
           !(symbol->is_system && symbol->name->text[0] == '_') &&
           !(completer->has_object && kind_of(symbol) == MSL_ITEM_TYPE) &&
           msl_is_in_sight(completer->checker, symbol) &&
           (!owner || msl_has_access(completer->checker, owner, symbol->access));
}

static void add_chain(struct completer *completer, const struct symbol *symbol) {
    while (symbol && !is_offered(completer, symbol)) {
        symbol = symbol->overload;
    }
    struct msl_completion *item =
        symbol ? add(completer, kind_of(symbol), symbol->name->text) : NULL;
    if (!item) {
        return;
    }
    item->is_from_library = symbol->is_system;
    if (!msl_is_function_symbol(symbol)) {
        item->detail = msl_describe_type(completer->arena, msl_type_of_symbol(symbol));
        return;
    }
    // The first overload to be declared is usually the plainest.
    while (symbol->overload && msl_is_function_symbol(symbol->overload)) {
        symbol = symbol->overload;
    }
    item->detail = msl_describe_overload(completer->arena, symbol).label;
}

static void add_scope(struct completer *completer, const struct msl_scope *scope) {
    if (map_get_pointer(&completer->seen, scope)) {
        return;
    }
    map_set_pointer(completer->arena, &completer->seen, scope, completer);
    for (uint32_t i = 0; i < scope->bucket_count; i++) {
        for (const struct symbol *chain = scope->buckets[i]; chain; chain = chain->next) {
            add_chain(completer, chain);
        }
    }
    for (const struct using_directive *used = scope->directives; used; used = used->next) {
        if (used->declaration_number <= completer->checker->context.point.declaration_number) {
            add_scope(completer, used->target);
        }
    }
    const struct msl_record *record = msl_scope_record(scope);
    for (uint32_t i = 0; record && i < record->fields.count; i++) {
        if (record->fields.items[i]->is_base) {
            add_scope(completer, record->fields.items[i]->type->record->source->scope);
        }
    }
}

// Each component, and the swizzles that keep the first few.
static void add_components(struct completer *completer, type_ref vector) {
    static const char *const alphabets[] = {"xyzw", "rgba"};
    for (size_t i = 0; i < COUNT_OF(alphabets); i++) {
        for (uint32_t count = 1; count <= MINIMUM(vector->count, 4); count++) {
            add(completer, MSL_ITEM_FIELD,
                arena_format(completer->arena, "%c", alphabets[i][count - 1]));
            add(completer, MSL_ITEM_FIELD,
                arena_copy_string(completer->arena, alphabets[i], count));
        }
    }
}

static void add_keywords(struct completer *completer) {
    static const uint8_t keywords[] = {
        TOKEN_AUTO,      TOKEN_BREAK,       TOKEN_CASE,      TOKEN_CONST,    TOKEN_CONSTANT,
        TOKEN_CONSTEXPR, TOKEN_CONTINUE,    TOKEN_DEFAULT,   TOKEN_DEVICE,   TOKEN_ELSE,
        TOKEN_ENUM,      TOKEN_FALSE,       TOKEN_FOR,       TOKEN_FRAGMENT, TOKEN_IF,
        TOKEN_INLINE,    TOKEN_KERNEL,      TOKEN_NAMESPACE, TOKEN_RETURN,   TOKEN_SIZEOF,
        TOKEN_STATIC,    TOKEN_STATIC_CAST, TOKEN_STRUCT,    TOKEN_SWITCH,   TOKEN_TEMPLATE,
        TOKEN_THREAD,    TOKEN_THREADGROUP, TOKEN_TRUE,      TOKEN_TYPENAME, TOKEN_USING,
        TOKEN_VERTEX,    TOKEN_VOID,        TOKEN_WHILE,     TOKEN_BOOL,     TOKEN_CHAR,
        TOKEN_SHORT,     TOKEN_INT,         TOKEN_LONG,      TOKEN_HALF,     TOKEN_FLOAT,
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        add(completer, MSL_ITEM_KEYWORD, msl_token_kind_spelling(keywords[i]));
    }
}

static void add_attributes(struct completer *completer) {
    for (size_t i = 0; msl_attribute_name(i); i++) {
        add(completer, MSL_ITEM_ATTRIBUTE, msl_attribute_name(i));
    }
    for (uint32_t i = 0; i < msl_ray_input_count; i++) {
        if (msl_ray_inputs[i].attribute) {
            add(completer, MSL_ITEM_ATTRIBUTE, msl_ray_inputs[i].attribute);
        }
    }
}

static void add_macros(struct completer *completer, const struct cursor_query *query) {
    ARRAY_FOR_EACH(macro, &query->macros) {
        struct msl_completion *item = add(completer, MSL_ITEM_MACRO, macro->name);
        if (item) {
            item->detail = arena_format(completer->arena, "#define %s", macro->definition);
            item->is_from_library = macro->is_from_library;
        }
    }
}

// Whether the cursor is in a condition, in the body of a macro, or the like.
static bool is_operand_of_directive(const struct cursor_query *query) {
    const struct written_token *first = query->cursor;
    while (!first->starts_line && first > query->tokens.items) {
        first--;
    }
    return first->kind == TOKEN_HASH && query->cursor - first >= 2 && !query->cursor->defines_macro;
}

static void complete(struct cursor_query *query, struct msl_checker *checker,
                     struct msl_scope *scope, type_ref object) {
    struct completer *completer = query->result;
    completer->checker = checker;
    completer->has_object = object != NULL;
    if (scope) {
        add_scope(completer, scope);
    } else if (!object) {
        add_macros(completer, query);
        for (scope = checker->context.point.scope; scope; scope = scope->parent) {
            add_scope(completer, scope);
        }
        add_keywords(completer);
    } else if (msl_is_vector(object)) {
        add_components(completer, object);
    } else if (object->kind == MSL_TYPE_MATRIX) {
        add(completer, MSL_ITEM_FIELD, "columns");
    }
}

msl_completions msl_query_completions(const struct msl_query_unit *unit, struct arena *arena,
                                      const char *path, uint32_t offset) {
    struct completer completer = {arena};
    struct cursor_query query = {
        .unit = unit, .arena = arena, .visit = complete, .result = &completer};
    msl_place_cursor(&query, path, offset);
    if (query.cursor && query.cursor->is_attribute) {
        add_attributes(&completer);
    } else if (query.cursor) {
        msl_compile_to_cursor(&query);
        if (!completer.checker && is_operand_of_directive(&query)) {
            add_macros(&completer, &query);
        }
    }
    return completer.items;
}
