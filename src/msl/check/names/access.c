// Which members and bases of a class may be reached from here.
#include "msl/check/declarations/declaration.h"

static bool is_friend(const struct msl_record *record, const char *name) {
    ARRAY_FOR_EACH(known, &record->source->friends) {
        if (*known == name) {
            return true;
        }
    }
    return false;
}

bool msl_has_access(const struct msl_checker *checker, const struct msl_record *owner,
                    enum syntax_access access) {
    const struct msl_function *function = checker->context.function;
    if (access == SYNTAX_PUBLIC || checker->context.point.is_system ||
        owner->source->has_unnamed_friend || (function && is_friend(owner, function->name))) {
        return true;
    }
    for (struct msl_scope *scope = checker->context.point.scope; scope; scope = scope->parent) {
        const struct msl_record *record = msl_scope_record(scope);
        // A lambda does not know the function that it is in, which may be a friend.
        bool may_be_friend =
            record && (is_friend(owner, record->name) ||
                       (record->source->is_closure && owner->source->friends.count > 0));
        if (record == owner || may_be_friend ||
            (record && access == SYNTAX_PROTECTED && msl_base_distance(record, owner) > 0)) {
            return true;
        }
    }
    return false;
}

bool msl_check_access(struct msl_checker *checker, const struct symbol *symbol,
                      source_location location) {
    struct msl_record *owner = msl_scope_record(symbol->owner);
    if (!owner || msl_has_access(checker, owner, symbol->access)) {
        return true;
    }
    const char *access = symbol->access == SYNTAX_PRIVATE ? "private" : "protected";
    msl_error(checker, location, "'%s' is a %s member of '%s'", symbol->name->text, access,
              msl_spell(checker, owner->type));
    msl_note(checker, symbol->location, "declared %s here", access);
    return false;
}

struct base_paths {
    const struct msl_record *base;
    name_ref member;
    uint32_t count;
    bool is_open;
};

static void follow_bases(struct msl_checker *checker, const struct msl_record *record, bool is_open,
                         struct base_paths *paths) {
    if (record == paths->base ||
        (paths->member && msl_find_symbol(checker, record->source->scope, paths->member))) {
        paths->count++;
        paths->is_open |= is_open;
        return;
    }
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i]->is_base; i++) {
        const struct msl_field *field = record->fields.items[i];
        follow_bases(checker, field->type->record,
                     is_open && msl_has_access(checker, record, field->source->base_access), paths);
    }
}

bool msl_check_base_path(struct msl_checker *checker, const struct msl_record *record,
                         const struct msl_record *base, name_ref member, source_location location) {
    struct base_paths paths = {base, member};
    follow_bases(checker, record, true, &paths);
    if (paths.count == 0 || (paths.count == 1 && paths.is_open)) {
        return true;
    }
    msl_error(checker, location, "'%s' is %s base of '%s'", msl_spell(checker, base->type),
              paths.count > 1 ? "more than once a" : "not a public",
              msl_spell(checker, record->type));
    return false;
}
