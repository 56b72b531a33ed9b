// Ties the uses that the checker recorded to the tokens that they are written as.
#include "msl/query/analysis.h"

enum {
    INSTANCES_KEPT = 4, // Of one token and one entity, with different types.
};

static struct entity *representative(struct entity *entity) {
    while (entity->joined) {
        entity = entity->joined;
    }
    return entity;
}

// All the expansions of one declaration in a macro count as one, since they share their spelling.
static struct entity *entity_at(struct msl_analysis *analysis, source_location location,
                                const char *name) {
    struct arena *arena = &analysis->library->arena;
    struct source_position position =
        source_resolve_spelling(&analysis->library->sources, location);
    uintptr_t key[] = {(uintptr_t)name, (uintptr_t)position.file, position.line, position.column};
    struct map_entry *entry = map_insert(arena, &analysis->entities, key, sizeof key);
    if (!entry->value) {
        struct entity entity = {.name = name, .position = position};
        entry->value = arena_copy(arena, &entity, sizeof entity);
    }
    return representative(entry->value);
}

static void join_declarations(struct msl_analysis *analysis, const struct msl_use *use) {
    struct entity *later = entity_at(analysis, use->location, use->name);
    struct entity *earlier = entity_at(analysis, use->target, use->name);
    if (later != earlier) {
        later->joined = earlier;
    }
}

static struct written_token *token_of_use(struct msl_analysis *analysis,
                                          const struct msl_use *use) {
    struct source_position position =
        source_resolve_spelling(&analysis->library->sources, use->location);
    struct user_file *file = msl_file_of_source(analysis, position.file);
    if (!file) {
        return NULL;
    }
    struct written_token *token = msl_token_at(&file->tokens, msl_offset_of(position));
    // A destructor and a capture by reference are located at their first token.
    if (token && token < &ARRAY_LAST(&file->tokens) &&
        (token->kind == TOKEN_TILDE || token->kind == TOKEN_AMPERSAND)) {
        token++;
    }
    return token && token->word ? token : NULL;
}

static const void *instance_of(const struct msl_use *use) {
    if (use->kind >= MSL_USE_CHOICE) {
        return use->function;
    }
    return use->symbol ? msl_type_of_symbol(use->symbol) : NULL;
}

static void bind(struct msl_analysis *analysis, struct written_token *token,
                 const struct msl_use *use, struct entity *entity) {
    uint32_t repeats = 0;
    struct binding **link = &token->bindings;
    for (; *link; link = &(*link)->next) {
        const struct msl_use *known = (*link)->use;
        if ((*link)->entity == entity && known->kind == use->kind &&
            (instance_of(known) == instance_of(use) || ++repeats == INSTANCES_KEPT)) {
            return;
        }
    }
    struct binding binding = {use, entity, repeats > 0};
    *link = arena_copy(&analysis->library->arena, &binding, sizeof binding);
}

void msl_index_names(struct msl_analysis *analysis) {
    if (analysis->is_indexed) {
        return;
    }
    ARRAY_FOR_EACH(file, &analysis->files) {
        msl_file_tokens(analysis, file);
    }
    ARRAY_FOR_EACH(use, &analysis->checker->uses) {
        if (use->kind == MSL_USE_REDECLARATION || use->kind == MSL_USE_CAPTURE) {
            join_declarations(analysis, use);
        }
    }
    ARRAY_FOR_EACH(use, &analysis->checker->uses) {
        if (use->kind == MSL_USE_CAPTURE || !msl_is_plain_identifier(use->name)) {
            continue;
        }
        struct entity *entity = entity_at(analysis, use->target, use->name);
        if (!entity->symbol || entity->symbol->kind == SYMBOL_DEFERRED) {
            entity->symbol = use->symbol ? use->symbol : entity->symbol;
        }
        struct written_token *token = token_of_use(analysis, use);
        if (token) {
            bind(analysis, token, use, entity);
        }
    }
    analysis->is_indexed = true;
}

const struct written_token *msl_name_at(struct msl_analysis *analysis, struct user_file *file,
                                        uint32_t offset) {
    msl_index_names(analysis);
    const struct written_token *token = file ? msl_token_at(&file->tokens, offset) : NULL;
    if (token && !token->word && token > file->tokens.items && token[-1].end == offset) {
        token--;
    }
    return token && token->kind == TOKEN_IDENTIFIER ? token : NULL;
}

bool msl_is_effective(const struct written_token *token, const struct binding *binding) {
    for (const struct binding *other = token->bindings;
         other && binding->use->kind == MSL_USE_CANDIDATE; other = other->next) {
        if (other->use->kind == MSL_USE_CHOICE) {
            return false;
        }
    }
    return true;
}

// Where the body of the macro that was expanded at a token is written, or nowhere.
static struct source_position expanded_body(const struct msl_analysis *analysis,
                                            source_location invocation) {
    const struct source_set *sources = &analysis->library->sources;
    ARRAY_FOR_EACH(expansion, &sources->expansions) {
        if (expansion->invocation == invocation) {
            return source_resolve(sources, expansion->spelling);
        }
    }
    return (struct source_position){0};
}

struct msl_range msl_find_macro(struct msl_analysis *analysis, const struct user_file *file,
                                const struct written_token *token) {
    if (token->bindings || token->is_macro_parameter || token->defines_macro) {
        return token->defines_macro ? msl_token_range(file, token) : (struct msl_range){0};
    }
    // Of several definitions, the one that was expanded, or else the last.
    struct source_position body = expanded_body(analysis, file->source->start + token->start);
    struct msl_range found = {0};
    ARRAY_FOR_EACH(other, &analysis->files) {
        ARRAY_FOR_EACH(name, &other->tokens) {
            if (name->defines_macro && name->word == token->word &&
                (!body.file || (body.file == other->source && name->start < msl_offset_of(body)))) {
                found = msl_token_range(other, name);
            }
        }
    }
    return found;
}

struct msl_range msl_find_outside_macro(struct msl_analysis *analysis, const struct user_file *file,
                                        const struct written_token *token) {
    struct source_position body = expanded_body(analysis, file->source->start + token->start);
    struct msl_range found = {0};
    if (body.file) {
        const struct user_file *other = msl_scanned_file(analysis, body.file);
        ARRAY_FOR_EACH(name, &other->tokens) {
            if (name->defines_macro && name->start < msl_offset_of(body)) {
                found = msl_token_range(other, name);
            }
        }
    }
    return found;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

// An entity is identified by the number of its token, since a renaming changes byte offsets.
static uint64_t hash_entity(const struct msl_analysis *analysis, const struct entity *entity) {
    const struct user_file *file = msl_file_of_source(analysis, entity->position.file);
    const struct written_token *token =
        file ? msl_token_at(&file->tokens, msl_offset_of(entity->position)) : NULL;
    return token ? mix(mix(1, file - analysis->files.items), token - file->tokens.items)
                 : mix(mix(2, entity->position.line), entity->position.column);
}

// Macros often make a [[host_name]] from a name in the code, with `#`. An entry point without one
// is known to the host by its own name, which is meant to change with it.
static uint64_t hash_host_names(const struct msl_unit *unit) {
    uint64_t hash = 0;
    ARRAY_FOR_EACH(point, &unit->entry_points) {
        bool is_own_name =
            strpbrk(point->name, ":<") || strcmp(point->name, point->function->name) == 0;
        for (const char *character = point->name; !is_own_name && *character; character++) {
            hash = mix(hash, *character);
        }
    }
    return hash;
}

uint64_t msl_query_binding_hash(struct msl_analysis *analysis) {
    msl_index_names(analysis);
    uint64_t hash = hash_host_names(analysis->checker->unit);
    ARRAY_FOR_EACH(file, &analysis->files) {
        ARRAY_FOR_EACH(token, &file->tokens) {
            uint64_t sum = 0;
            for (const struct binding *binding = token->bindings; binding;
                 binding = binding->next) {
                if (!binding->is_repeat && msl_is_effective(token, binding)) {
                    sum += hash_entity(analysis, binding->entity);
                }
            }
            hash = mix(hash + 1, sum);
        }
    }
    return hash;
}
