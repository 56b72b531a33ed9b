// Finds what a name refers to, and every token that refers to the same.
#include "msl/query/analysis.h"
#include "msl/templates/template.h"

static const char *link_name_of(struct msl_analysis *analysis, const struct symbol *symbol) {
    if (symbol && symbol->kind == SYMBOL_FUNCTION && symbol->function->is_external) {
        return msl_function_signature(analysis->checker, symbol->function);
    }
    return symbol && symbol->kind == SYMBOL_VARIABLE ? symbol->variable->link_name : NULL;
}

// 0 if the unit only declares it.
static source_location definition_of(const struct symbol *symbol) {
    if (symbol->kind == SYMBOL_FUNCTION) {
        return symbol->function->has_definition ? symbol->function->location : 0;
    }
    if (symbol->kind == SYMBOL_TEMPLATE || symbol->kind == SYMBOL_FUNCTION_TEMPLATE) {
        const struct syntax_declaration *syntax = symbol->template_of->source->definition.syntax;
        return syntax ? syntax->name->last.location : 0;
    }
    if (symbol->is_tag && symbol->type->kind == MSL_TYPE_RECORD) {
        return symbol->type->record->source->defined_at;
    }
    bool is_elsewhere = symbol->kind == SYMBOL_VARIABLE && symbol->variable->link_name &&
                        !symbol->variable->initializer;
    return is_elsewhere ? 0 : symbol->location;
}

static bool is_declaration(const struct binding *binding) {
    return binding->use->kind <= MSL_USE_REDECLARATION;
}

static void add_declaration(struct arena *arena, struct msl_symbol *symbol, const char *path,
                            uint32_t start, uint32_t end) {
    ARRAY_PUSH(arena, &symbol->declarations, {arena_format(arena, "%s", path), NULL, start, end});
}

static void describe_entity(struct msl_analysis *analysis, struct arena *arena,
                            const struct entity *entity, struct msl_symbol *symbol) {
    const struct symbol *declared = entity->symbol;
    const char *link_name = link_name_of(analysis, declared);
    symbol->link_name = link_name ? arena_format(arena, "%s", link_name) : NULL;
    if (declared) {
        enum scope_kind owner = declared->owner->kind;
        symbol->is_defined = definition_of(declared) != 0;
        symbol->is_local = owner == SCOPE_BLOCK || owner == SCOPE_TEMPLATE;
        symbol->is_member = owner == SCOPE_RECORD || owner == SCOPE_ENUM;
        symbol->is_function = msl_is_function_symbol(declared);
    }
    if (!msl_file_of_source(analysis, entity->position.file)) {
        return;
    }
    ARRAY_FOR_EACH(file, &analysis->files) {
        ARRAY_FOR_EACH(token, &file->tokens) {
            for (const struct binding *binding = token->bindings; binding;
                 binding = binding->next) {
                if (binding->entity == entity && is_declaration(binding)) {
                    add_declaration(arena, symbol, file->path, token->start, token->end);
                    break;
                }
            }
        }
    }
}

static const struct binding *first_effective(const struct written_token *token) {
    const struct binding *binding = token->bindings;
    while (binding && !msl_is_effective(token, binding)) {
        binding = binding->next;
    }
    return binding;
}

struct msl_range msl_query_symbol(struct msl_analysis *analysis, struct arena *arena,
                                  const char *path, uint32_t offset, struct msl_symbol *symbol) {
    struct user_file *file = msl_file_at_path(analysis, path);
    const struct written_token *token = msl_name_at(analysis, file, offset);
    if (!token) {
        return (struct msl_range){0};
    }
    const struct binding *binding = first_effective(token);
    *symbol = (struct msl_symbol){
        .name = arena_format(arena, "%s", binding ? binding->entity->name : token->word->text)};
    if (binding) {
        describe_entity(analysis, arena, binding->entity, symbol);
        return msl_token_range(file, token);
    }
    struct msl_range macro = msl_find_macro(analysis, file, token);
    if (!macro.path) {
        return macro;
    }
    symbol->is_macro = true;
    add_declaration(arena, symbol, macro.path, macro.start, macro.end);
    return msl_token_range(file, token);
}

struct msl_range msl_query_library_declaration(struct msl_analysis *analysis, const char *path,
                                               uint32_t offset) {
    struct user_file *file = msl_file_at_path(analysis, path);
    const struct written_token *token = msl_name_at(analysis, file, offset);
    const struct binding *binding = token ? first_effective(token) : NULL;
    struct msl_range range = {0};
    if (binding && binding->entity->position.file) {
        struct source_position position = binding->entity->position;
        const struct user_file *header = msl_scanned_file(analysis, position.file);
        const struct written_token *name = msl_token_at(&header->tokens, msl_offset_of(position));
        range = name ? msl_token_range(header, name) : range;
    } else if (token) {
        range = msl_find_outside_macro(analysis, file, token);
    }
    return range.file && range.file->is_system ? range : (struct msl_range){0};
}

struct search {
    struct msl_analysis *analysis;
    struct arena *arena;
    const struct msl_symbol *symbol;
    name_ref name;           // Of the symbol.
    struct map entities;     // Those of this unit that are the symbol.
    struct msl_range extent; // Of a local: the declaration that it cannot be named outside.
};

// Two units that each define a function of one signature are two programs, not one function.
static bool is_linked(const struct search *search, const struct entity *entity) {
    const struct msl_symbol *symbol = search->symbol;
    const char *link_name = symbol->link_name && entity->name == search->name->text
                                ? link_name_of(search->analysis, entity->symbol)
                                : NULL;
    return link_name && strcmp(link_name, symbol->link_name) == 0 &&
           !(symbol->is_defined && definition_of(entity->symbol));
}

// Returns whether the unit has a file that declares the symbol.
static bool find_entities(struct search *search) {
    bool has_file = false;
    ARRAY_FOR_EACH(range, &search->symbol->declarations) {
        const struct user_file *file = msl_file_at_path(search->analysis, range->path);
        const struct written_token *token = file ? msl_token_at(&file->tokens, range->start) : NULL;
        has_file |= file != NULL;
        for (const struct binding *binding = token ? token->bindings : NULL; binding;
             binding = binding->next) {
            if (is_declaration(binding) && binding->entity->name == search->name->text) {
                map_set_pointer(search->arena, &search->entities, binding->entity, search);
            }
        }
    }
    const struct map *all = &search->analysis->entities;
    for (uint32_t i = 0; i < all->capacity; i++) {
        const struct entity *entity = all->entries[i].key ? all->entries[i].value : NULL;
        bool is_same_in_library = entity && search->symbol->declarations.count == 0 &&
                                  entity->name == search->name->text &&
                                  !msl_file_of_source(search->analysis, entity->position.file);
        if (entity && (is_same_in_library || is_linked(search, entity))) {
            map_set_pointer(search->arena, &search->entities, entity, search);
        }
    }
    return has_file;
}

static bool contains(struct msl_range outer, const char *path, uint32_t offset) {
    return strcmp(outer.path, path) == 0 && outer.start <= offset && offset < outer.end;
}

static void narrow_extent(struct search *search, const msl_outline *outline) {
    const struct msl_range *declaration = search->symbol->declarations.items;
    ARRAY_FOR_EACH(item, outline) {
        if (contains(item->range, declaration->path, declaration->start)) {
            // A macro's arguments come after the name that its expansion is located at.
            search->extent = item->range.end > item->name_range.end ? item->range : search->extent;
            narrow_extent(search, &item->children);
        }
    }
}

// Whether a token that was never checked could mean the symbol.
static bool may_mean_symbol(const struct search *search, const struct user_file *file,
                            const struct written_token *token) {
    bool is_member = token > file->tokens.items &&
                     (token[-1].kind == TOKEN_DOT || token[-1].kind == TOKEN_ARROW);
    bool is_in_reach = !search->extent.path || token->is_in_define ||
                       contains(search->extent, file->path, token->start);
    return is_in_reach && !token->is_macro_parameter && !token->is_attribute &&
           !token->is_in_include && (search->symbol->is_member || !is_member);
}

static bool is_definition(const struct search *search, const struct binding *binding) {
    const struct source_set *sources = &search->analysis->library->sources;
    source_location location = binding->entity->symbol ? definition_of(binding->entity->symbol) : 0;
    struct source_position defined = source_resolve_spelling(sources, location);
    struct source_position here = source_resolve_spelling(sources, binding->use->location);
    return defined.file == here.file && defined.line == here.line && defined.column == here.column;
}

static struct msl_occurrence classify(const struct search *search, const struct user_file *file,
                                      const struct written_token *token) {
    struct msl_occurrence occurrence = {msl_token_range(file, token)};
    for (const struct binding *binding = token->bindings; binding; binding = binding->next) {
        if (!msl_is_effective(token, binding)) {
            continue;
        }
        if (map_get_pointer(&search->entities, binding->entity)) {
            occurrence.meanings |=
                MSL_MEANS_SYMBOL | (token->word == search->name ? 0 : MSL_MEANS_PASTED);
            occurrence.is_declaration |= is_declaration(binding);
            occurrence.is_definition |= is_declaration(binding) && is_definition(search, binding);
        } else if (binding->use->kind != MSL_USE_CANDIDATE || !search->symbol->is_function ||
                   token->bindings->next) {
            // With a lone candidate and no choice, argument-dependent lookup may still find the
            // symbol.
            occurrence.meanings |= MSL_MEANS_OTHER;
        }
    }
    if (!occurrence.meanings && !may_mean_symbol(search, file, token)) {
        occurrence.meanings = MSL_MEANS_OTHER;
    }
    return occurrence;
}

static struct msl_occurrence classify_macro(const struct search *search,
                                            const struct user_file *file,
                                            const struct written_token *token) {
    const struct msl_range *declaration = search->symbol->declarations.items;
    bool is_other = token->bindings || token->is_macro_parameter || token->is_in_include ||
                    token->word != search->name ||
                    !msl_file_at_path(search->analysis, declaration->path);
    return (struct msl_occurrence){
        msl_token_range(file, token), is_other ? MSL_MEANS_OTHER : MSL_MEANS_SYMBOL,
        token->defines_macro, contains(*declaration, file->path, token->start)};
}

struct msl_occurrences msl_query_occurrences(struct msl_analysis *analysis, struct arena *arena,
                                             const struct msl_symbol *symbol, const char *name) {
    msl_index_names(analysis);
    struct msl_identifiers *identifiers = analysis->checker->identifiers;
    struct search search = {analysis, arena, symbol, msl_intern_string(identifiers, symbol->name)};
    struct msl_occurrences result = {.sees_symbol = find_entities(&search)};
    result.sees_symbol |= search.entities.count > 0;
    if (symbol->is_local && symbol->declarations.count > 0) {
        msl_outline outline = msl_query_outline(analysis, arena, symbol->declarations.items->path);
        narrow_extent(&search, &outline);
    }
    name_ref wanted = msl_intern_string(identifiers, name);
    ARRAY_FOR_EACH(file, &analysis->files) {
        ARRAY_FOR_EACH(token, &file->tokens) {
            if (token->word != wanted && (!token->bindings || wanted != search.name)) {
                continue;
            }
            struct msl_occurrence occurrence =
                (symbol->is_macro ? classify_macro : classify)(&search, file, token);
            if (token->word == wanted || (occurrence.meanings & MSL_MEANS_PASTED)) {
                ARRAY_PUSH(arena, &result.list, occurrence);
            }
        }
    }
    return result;
}
