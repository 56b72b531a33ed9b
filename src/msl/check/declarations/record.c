// Declares and defines structs, classes and unions.
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/names/uses.h"
#include "msl/templates/template.h"

// A record whose members are being declared.
struct definition {
    struct msl_record *record;
    ARRAY(struct msl_field_layout) layouts;
    struct msl_field_layout next_layout;
    uint32_t alignment_limit;
};

static uint32_t argument_depth(const struct msl_argument *arguments, size_t count) {
    uint32_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t own = arguments[i].kind == MSL_ARGUMENT_TYPE ? arguments[i].type->depth : 0;
        if (arguments[i].kind == MSL_ARGUMENT_PACK) {
            own = argument_depth(arguments[i].pack, arguments[i].value);
        }
        depth = MAXIMUM(depth, own + 1);
    }
    return depth;
}

struct msl_record *msl_new_record(struct msl_checker *checker, const char *name,
                                  source_location location, struct msl_scope *parent) {
    struct msl_record *record = ARENA_NEW(checker->arena, struct msl_record);
    struct msl_record_source *source = ARENA_NEW(checker->arena, struct msl_record_source);
    source->scope = msl_new_named_scope(checker, SCOPE_RECORD, parent, name);
    source->scope->details->record = record;
    source->point = checker->context.point;
    source->is_templated = checker->context.is_in_template;
    record->source = source;
    record->name = name;
    record->qualified_name = source->scope->details->qualified_name;
    record->location = location;
    record->type = msl_intern_type(checker->types,
                                   (struct msl_type){.kind = MSL_TYPE_RECORD, .record = record});
    return record;
}

void msl_set_record_arguments(struct msl_record *record, struct msl_template *template_of,
                              const struct msl_argument *arguments) {
    record->source->template_of = template_of;
    record->source->is_templated = true;
    record->arguments = arguments;
    record->argument_count = template_of->source->parameter_count;
    ((struct msl_type *)record->type)->depth = argument_depth(arguments, record->argument_count);
}

struct msl_field *msl_add_field(struct msl_checker *checker, struct msl_record *record,
                                const char *name, type_ref type, source_location location) {
    struct msl_field *field = ARENA_NEW(checker->arena, struct msl_field);
    field->name = name;
    field->type = type;
    field->location = location;
    field->index = record->fields.count;
    field->source = ARENA_NEW(checker->arena, struct msl_field_source);
    ARRAY_PUSH(checker->arena, &record->fields, field);
    return field;
}

static struct msl_field *add_data(struct msl_checker *checker, struct definition *definition,
                                  const char *name, type_ref type, source_location location) {
    struct msl_record_source *source = definition->record->source;
    const struct msl_record *inner = msl_element_record(type);
    if (inner && !definition->record->is_union) {
        source->has_default_initializers |=
            inner->source->has_default_initializers || inner->source->has_constructors;
        definition->record->needs_destruction |= inner->needs_destruction;
    }
    source->holds_atomics |= inner && inner->source->holds_atomics;
    source->has_references |= type->kind == MSL_TYPE_REFERENCE;
    source->has_fixed_members |= type->kind == MSL_TYPE_REFERENCE || type->qualifiers.is_const;
    ARRAY_PUSH(checker->arena, &definition->layouts, definition->next_layout);
    definition->next_layout = (struct msl_field_layout){0};
    return msl_add_field(checker, definition->record, name, type, location);
}

static bool has_direct_base(const struct msl_record *record, type_ref base) {
    ARRAY_FOR_EACH(field, &record->fields) {
        if ((*field)->type == base) {
            return true;
        }
    }
    return false;
}

static void add_base(struct msl_checker *checker, struct definition *definition,
                     const struct syntax_base *base) {
    type_ref type = msl_resolve_type(checker, base->type)->unqualified;
    if (type->kind != MSL_TYPE_RECORD && !msl_is_error_type(type)) {
        msl_error(checker, base->type->location, "'%s' cannot be a base class",
                  msl_spell(checker, type));
    } else if (type->kind == MSL_TYPE_RECORD && has_direct_base(definition->record, type)) {
        msl_error(checker, base->type->location, "'%s' is already a base",
                  msl_spell(checker, type));
    } else if (msl_require_complete(checker, type, base->type->location)) {
        struct msl_record_source *source = definition->record->source;
        source->base_count += type->record->source->base_count + 1;
        if (source->base_count > MSL_BASE_LIMIT) {
            msl_limit_error(checker, base->type->location, "the number of base classes",
                            MSL_BASE_LIMIT);
            return;
        }
        struct msl_field *field = add_data(checker, definition, "", type, base->type->location);
        field->is_base = true;
        field->source->base_access = base->access;
        field->source->is_dependent_base = msl_mentions_template_parameter(checker, base->type);
    }
}

static void add_bases(struct msl_checker *checker, struct definition *definition,
                      const struct syntax_record *syntax) {
    ARRAY_FOR_EACH(base, &syntax->bases) {
        if (!base->is_pack_expansion) {
            add_base(checker, definition, base);
            continue;
        }
        int64_t length =
            msl_measure_expansion(checker, base->type, NULL, base->type->location).length;
        for (int64_t i = 0; i < length; i++) {
            checker->context.pack_position = i + 1;
            add_base(checker, definition, base);
        }
        checker->context.pack_position = 0;
    }
}

// Negative after an error.
static int bit_field_width(struct msl_checker *checker, type_ref type,
                           const struct syntax_declaration *syntax) {
    expression_ref width =
        msl_integer_constant(checker, msl_check_expression(checker, syntax->variable.bit_width),
                             "the width of a bit-field");
    if (msl_is_error(width) || msl_is_error_type(type)) {
        return -1;
    }
    if (!msl_is_integer_or_enum(type)) {
        msl_error(checker, syntax->location, "a bit-field cannot have type '%s'",
                  msl_spell(checker, type));
        return -1;
    }
    if (width->constant.integer > 8 * msl_size_of(type) ||
        (width->constant.integer == 0 && syntax->name)) {
        msl_error(checker, width->location, "a bit-field of type '%s' cannot have this width",
                  msl_spell(checker, type));
        return -1;
    }
    return (int)width->constant.integer;
}

static type_ref field_type(struct msl_checker *checker, const struct syntax_declaration *syntax) {
    type_ref type = msl_resolve_type(checker, syntax->type);
    if (type->qualifiers.space > MSL_SPACE_THREAD) {
        return msl_type_error(checker, syntax->location,
                              "a field cannot be in an address space of its own, such as '%s'",
                              msl_address_space_name(type->qualifiers.space));
    }
    if (msl_is_unsized_array(type)) {
        return msl_type_error(checker, syntax->location,
                              "Metal has no flexible array members; give this one a length of 1, "
                              "and index past it");
    }
    return msl_require_complete(checker, type, syntax->location)
               ? msl_type_in_space(checker->types, type, MSL_SPACE_NONE)
               : msl_error_type(checker);
}

static void declare_field(struct msl_checker *checker, struct definition *definition,
                          const struct syntax_declaration *syntax) {
    struct msl_record_source *source = definition->record->source;
    type_ref type = field_type(checker, syntax);
    int width = syntax->variable.bit_width ? bit_field_width(checker, type, syntax) : 0;
    if (!syntax->name) {
        definition->next_layout.padding_bits += MAXIMUM(width, 0);
        definition->next_layout.boundary_bits = width == 0 ? 8 * msl_size_of(type) : 0;
        return;
    }
    const struct msl_attribute *attributes = msl_check_attributes(checker, &syntax->attributes);
    definition->next_layout.alignment = msl_requested_alignment(checker, attributes);
    definition->next_layout.is_packed = msl_find_attribute(attributes, "packed") != NULL;
    struct symbol symbol = msl_symbol_for(checker, syntax, SYMBOL_FIELD);
    struct msl_field *field =
        add_data(checker, definition, symbol.name->text, type, symbol.location);
    field->attributes = attributes;
    field->bit_width = MAXIMUM(width, 0);
    field->is_mutable = (syntax->specifiers & SYNTAX_MUTABLE) != 0;
    if (syntax->variable.initializer.kind != SYNTAX_INITIALIZER_NONE) {
        field->source->syntax = syntax;
        source->has_default_initializers = true;
    }
    source->is_aggregate &= syntax->access == SYNTAX_PUBLIC;
    symbol.field = field;
    msl_declare_symbol(checker, source->scope, symbol);
}

// Makes the members of an anonymous struct or union visible around it. `object` is the variable
// that holds it, or NULL within a record.
static void expose_members(struct msl_checker *checker, const struct msl_record *record,
                           expression_ref object) {
    ARRAY_FOR_EACH(item, &record->fields) {
        const struct msl_field *field = *item;
        expression_ref member =
            object ? msl_make_member(checker, object, field, field->location) : NULL;
        if (!*field->name) {
            expose_members(checker, field->type->record, member);
            continue;
        }
        struct symbol symbol = *msl_find_symbol(
            checker, record->source->scope, msl_intern_string(checker->identifiers, field->name));
        if (member) {
            symbol.kind = SYMBOL_BINDING;
            symbol.binding = member;
            symbol.owner = NULL;
        }
        msl_declare_symbol(checker, checker->context.point.scope, symbol);
    }
}

static struct msl_record *define_anonymous(struct msl_checker *checker,
                                           const struct syntax_declaration *syntax) {
    struct msl_record *record =
        msl_new_record(checker, "", syntax->location, checker->context.point.scope);
    msl_define_record(checker, record, syntax);
    return record;
}

static void add_friend(struct msl_checker *checker, struct msl_record_source *source,
                       const struct syntax_declaration *syntax) {
    bool is_type = syntax->kind == SYNTAX_DECLARATION_FRIEND_TYPE;
    // Without `struct` before it, the friend's name may be an alias of any class.
    if (is_type &&
        (syntax->type->kind != SYNTAX_TYPE_NAME || syntax->type->tag == SYNTAX_TAG_NONE)) {
        source->has_unnamed_friend = true;
        return;
    }
    const struct syntax_name *name = is_type ? syntax->type->name : syntax->name;
    if (name) {
        ARRAY_PUSH(checker->arena, &source->friends, name->last.identifier->text);
    }
}

static void note_special_member(struct msl_checker *checker, struct msl_record *record,
                                const struct syntax_declaration *member) {
    struct msl_record_source *source = record->source;
    const struct syntax_declaration *inner = msl_strip_template_headers(member);
    if (inner->kind == SYNTAX_DECLARATION_FRIEND_TYPE || (inner->specifiers & SYNTAX_FRIEND)) {
        add_friend(checker, source, inner);
    }
    if (inner->kind == SYNTAX_DECLARATION_FUNCTION &&
        inner->name->last.kind == SYNTAX_NAME_DESTRUCTOR &&
        !msl_is_empty_destructor(checker, inner)) {
        record->needs_destruction = true;
        checker->has_destructors = true;
    }
    if (inner->kind == SYNTAX_DECLARATION_FUNCTION && inner->function.is_constructor) {
        source->has_constructors = true;
        source->hides_default_constructor = true;
        source->is_aggregate &= inner->function.body_kind >= SYNTAX_BODY_DEFAULT;
    }
}

static void declare_member(struct msl_checker *checker, struct definition *definition,
                           const struct syntax_declaration *member) {
    note_special_member(checker, definition->record, member);
    const struct syntax_declaration *inner = msl_strip_template_headers(member);
    if (member->kind == SYNTAX_DECLARATION_VARIABLE && !(member->specifiers & SYNTAX_STATIC)) {
        if (!msl_declare_function_by_type(checker, member)) {
            declare_field(checker, definition, member);
        }
    } else if (member->kind == SYNTAX_DECLARATION_RECORD && member->record.is_anonymous) {
        struct msl_record *anonymous = define_anonymous(checker, member);
        add_data(checker, definition, "", anonymous->type, member->location)->attributes =
            anonymous->attributes;
        expose_members(checker, anonymous, NULL);
    } else if (inner->kind == SYNTAX_DECLARATION_FUNCTION || !(inner->specifiers & SYNTAX_FRIEND)) {
        msl_check_declaration(checker, member, NULL);
    }
}

// Matrices are classes with constructors in Apple's library.
static bool is_plain_data(const struct msl_record *record) {
    bool is_plain = record->source->is_aggregate && !record->source->has_default_initializers;
    ARRAY_FOR_EACH(field, &record->fields) {
        type_ref type = msl_innermost_element((*field)->type);
        is_plain &= !(*field)->is_base && type->kind != MSL_TYPE_REFERENCE &&
                    type->kind != MSL_TYPE_MATRIX &&
                    (type->kind != MSL_TYPE_RECORD || type->record->is_plain_data);
    }
    return is_plain;
}

static void finish_definition(struct msl_checker *checker, struct definition *definition) {
    struct msl_record *record = definition->record;
    record->alignment = msl_requested_alignment(checker, record->attributes);
    record->is_plain_data = is_plain_data(record);
    record->source->holds_atomics |=
        msl_find_attribute(record->attributes, "__pewter_atomic") != NULL;
    ARRAY_PUSH(checker->arena, &definition->layouts, definition->next_layout);
    bool is_packed = msl_find_attribute(record->attributes, "packed") != NULL;
    for (uint32_t i = 0; i < record->fields.count; i++) {
        definition->layouts.items[i].is_packed |= is_packed && !record->fields.items[i]->is_base;
        definition->layouts.items[i].alignment_limit = definition->alignment_limit;
    }
    msl_lay_out_record(record, definition->layouts.items);
    if (record->size > MSL_OBJECT_SIZE_LIMIT) {
        msl_limit_error(checker, record->location, "the size of a struct, in bytes,",
                        MSL_OBJECT_SIZE_LIMIT);
    }
    // Members count towards a type's depth, so that whatever walks a type may recurse.
    struct msl_type *type = (struct msl_type *)record->type;
    ARRAY_FOR_EACH(field, &record->fields) {
        type->depth = MAXIMUM(type->depth, (*field)->type->unqualified->depth + 1);
    }
    record->is_complete = true;
}

void msl_define_record(struct msl_checker *checker, struct msl_record *record,
                       const struct syntax_declaration *syntax) {
    struct msl_record_source *source = record->source;
    struct definition definition = {record, .alignment_limit = syntax->record.alignment_limit};
    uint32_t fault_count = checker->fault_count;
    struct context before = checker->context;
    source->progress = PROGRESS_UNDER_WAY;
    source->point = before.point;
    source->defined_at = syntax->location;
    source->scope->parent = before.point.scope;
    source->is_aggregate = true;
    record->is_union = syntax->record.tag == SYNTAX_TAG_UNION;
    record->attributes = msl_check_attributes(checker, &syntax->attributes);
    add_bases(checker, &definition, &syntax->record);

    checker->context.point.scope = source->scope;
    checker->context.control = NULL;
    if (syntax->name) {
        msl_add_symbol(checker, source->scope,
                       (struct symbol){.kind = SYMBOL_TYPE,
                                       .is_tag = true,
                                       .name = syntax->name->last.identifier,
                                       .location = record->location,
                                       .type = record->type});
    }
    ARRAY_FOR_EACH(member, &syntax->record.members) {
        declare_member(checker, &definition, *member);
    }
    checker->context = before;
    finish_definition(checker, &definition);
    // An ordinary struct stays usable, so that other errors are still found.
    source->is_faulty = checker->fault_count != fault_count;
    source->progress = source->is_faulty && source->is_templated ? PROGRESS_FAILED : PROGRESS_DONE;
}

bool msl_complete_record(struct msl_checker *checker, struct msl_record *record,
                         source_location location) {
    struct msl_record_source *source = record->source;
    if (source->progress != PROGRESS_NOT_BEGUN) {
        return source->progress == PROGRESS_DONE;
    }
    if (!msl_go_deeper(checker, location)) {
        return false;
    }
    struct msl_record *outer = msl_scope_record(source->scope->parent);
    if (outer && !source->pending) {
        msl_apply_outside_members(checker, outer);
    }
    if (source->template_of && !source->pending && !source->is_specialized) {
        msl_choose_record_definition(checker, record, location);
    }
    if (source->pending) {
        const struct instantiation *chain = checker->context.instantiation;
        if (source->is_templated) {
            bool is_known = !checker->context.is_in_template && !checker->context.point.is_system;
            source->instantiated_at = is_known ? checker->context.point.declaration_number : 0;
            chain = msl_instantiation(checker, (struct instantiation){
                                                   .location = location,
                                                   .name = record->qualified_name,
                                                   .arguments = record->arguments,
                                                   .argument_count = record->argument_count,
                                               });
        }
        struct saved_context saved = msl_begin_definition(checker, source->point, chain);
        checker->context.is_in_template = source->is_templated;
        msl_define_record(checker, record, source->pending);
        msl_end_definition(checker, &saved);
    }
    msl_come_back(checker);
    return source->progress == PROGRESS_DONE;
}

static struct msl_record *find_or_add_record(struct msl_checker *checker,
                                             const struct syntax_declaration *syntax) {
    struct msl_scope *scope = checker->context.point.scope;
    struct symbol symbol = msl_symbol_for(checker, syntax, SYMBOL_TYPE);
    for (const struct symbol *old = msl_find_symbol(checker, msl_home_scope(scope), symbol.name);
         old; old = old->overload) {
        if (old->kind != SYMBOL_TYPE || old->type->kind != MSL_TYPE_RECORD || !old->is_tag) {
            continue;
        }
        const struct msl_record_source *source = old->type->record->source;
        if (!syntax->record.is_definition || (!source->pending && !source->progress)) {
            msl_record_redeclaration(checker, symbol.name->text, symbol.location, old->location);
            return old->type->record;
        }
    }
    struct msl_record *record = msl_new_record(checker, symbol.name->text, symbol.location, scope);
    symbol.type = record->type;
    symbol.is_tag = true;
    msl_declare_symbol(checker, msl_home_scope(scope), symbol);
    return record;
}

void msl_declare_record(struct msl_checker *checker, const struct syntax_declaration *syntax,
                        struct block *block) {
    if (syntax->record.is_anonymous && block) {
        struct msl_record *record = define_anonymous(checker, syntax);
        struct msl_variable *holder =
            msl_new_hidden_local(checker, record->type, NULL, syntax->location, block);
        expose_members(checker, record, msl_make_variable(checker, holder, syntax->location));
        return;
    }
    if (!syntax->name || syntax->name->last.has_template_arguments) {
        msl_error(checker, syntax->location,
                  syntax->name ? "a specialization must begin with 'template <>'"
                               : "an anonymous struct or union cannot be declared here");
        return;
    }
    struct msl_record *record = find_or_add_record(checker, syntax);
    if (!syntax->record.is_definition) {
        record->attributes = record->attributes
                                 ? record->attributes
                                 : msl_check_attributes(checker, &syntax->attributes);
        return;
    }
    if (checker->context.is_in_template && !block) {
        record->source->pending = syntax;
        record->source->point = checker->context.point;
        return;
    }
    msl_define_record(checker, record, syntax);
    if (!checker->context.point.is_system && !block) {
        ARRAY_PUSH(checker->arena, &checker->unit->records, record);
    }
}
