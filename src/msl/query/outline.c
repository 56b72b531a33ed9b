// Lists the declarations of one file, from the syntax alone.
#include "msl/query/analysis.h"

struct outliner {
    struct msl_analysis *analysis;
    struct arena *arena;
    const struct source_file *file;
};

static struct msl_range range_in_file(const struct outliner *outliner, source_location location) {
    struct source_position position =
        source_resolve(&outliner->analysis->library->sources, location);
    return position.file == outliner->file ? msl_range_at(outliner->analysis, position)
                                           : (struct msl_range){0};
}

static struct msl_range widen(struct msl_range range, struct msl_range other) {
    if (other.path) {
        range.start = MINIMUM(range.start, other.start);
        range.end = MAXIMUM(range.end, other.end);
    }
    return range;
}

static void add_enumerators(const struct outliner *outliner, const struct syntax_enum *syntax,
                            msl_outline *outline) {
    ARRAY_FOR_EACH(enumerator, &syntax->enumerators) {
        struct msl_range range = range_in_file(outliner, enumerator->location);
        if (range.path) {
            ARRAY_PUSH(outliner->arena, outline,
                       {MSL_ITEM_ENUMERATOR, enumerator->name->text, "", range, range});
        }
    }
}

static msl_outline list(const struct outliner *outliner, const syntax_declarations *declarations,
                        bool are_members);

// Returns false if an outline does not show the declaration.
static bool describe(const struct outliner *outliner, const struct syntax_declaration *syntax,
                     bool is_member, struct msl_outline_item *item) {
    struct arena *arena = outliner->arena;
    switch (syntax->kind) {
    case SYNTAX_DECLARATION_NAMESPACE:
        item->kind = MSL_ITEM_NAMESPACE;
        item->children = list(outliner, &syntax->members, false);
        return true;
    case SYNTAX_DECLARATION_RECORD:
        item->kind = MSL_ITEM_STRUCT;
        item->children = list(outliner, &syntax->record.members, true);
        return true;
    case SYNTAX_DECLARATION_ENUM:
        item->kind = MSL_ITEM_ENUM;
        add_enumerators(outliner, &syntax->enumeration, &item->children);
        return true;
    case SYNTAX_DECLARATION_FUNCTION:
        item->kind = is_member ? MSL_ITEM_METHOD : MSL_ITEM_FUNCTION;
        item->detail = msl_describe_written_function(arena, syntax).label;
        return true;
    case SYNTAX_DECLARATION_ALIAS:
    case SYNTAX_DECLARATION_VARIABLE:
        item->kind = is_member ? MSL_ITEM_FIELD : MSL_ITEM_VARIABLE;
        item->kind = syntax->kind == SYNTAX_DECLARATION_ALIAS ? MSL_ITEM_TYPE : item->kind;
        item->detail = msl_describe_written_type(arena, syntax->type);
        return syntax->name != NULL;
    default:
        return false;
    }
}

static const char *name_of(const struct syntax_declaration *syntax) {
    const char *name = syntax->name ? syntax->name->last.identifier->text : "";
    return *name && *name != '(' ? name : "(unnamed)";
}

static msl_outline list(const struct outliner *outliner, const syntax_declarations *declarations,
                        bool are_members) {
    msl_outline outline = {0};
    ARRAY_FOR_EACH(declaration, declarations) {
        const struct syntax_declaration *syntax = msl_strip_template_headers(*declaration);
        struct msl_outline_item item = {.name = name_of(syntax),
                                        .detail = "",
                                        .name_range = range_in_file(outliner, syntax->location)};
        if (item.name_range.path && describe(outliner, syntax, are_members, &item)) {
            item.range = widen(item.name_range, range_in_file(outliner, (*declaration)->first));
            item.range = widen(item.range, range_in_file(outliner, (*declaration)->last));
            ARRAY_FOR_EACH(child, &item.children) {
                item.range = widen(item.range, child->range);
            }
            ARRAY_PUSH(outliner->arena, &outline, item);
        }
    }
    return outline;
}

msl_outline msl_query_outline(struct msl_analysis *analysis, struct arena *arena,
                              const char *path) {
    const struct user_file *file = msl_file_at_path(analysis, path);
    return file ? list(&(struct outliner){analysis, arena, file->source},
                       &analysis->checker->unit->syntax, false)
                : (msl_outline){0};
}
