// Finds the function constants that an entry point names, in its interface or in what it reaches.
#include "msl/lower/lower.h"
#include "msl/lower/walk.h"
#include <string.h>

struct search {
    struct arena *arena;
    struct msl_program *program;
    struct msl_checker *checker; // Of the definition that is being searched.
    struct map seen;             // Functions, variables and records.
    ARRAY(struct msl_definition) pending;
    const pw_function_reflection *reflection;
    pw_constant_use *uses;
};

// The constants are in order of index.
static uint32_t first_with_index(const pw_function_reflection *reflection, uint32_t index) {
    uint32_t first = 0;
    for (uint32_t end = reflection->constant_count; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (reflection->constants[middle]->index < index) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

// Once the code asks whether a constant is defined, it stays optional however often it is read.
static void note_constant(struct search *search, const struct msl_variable *variable,
                          pw_constant_use use) {
    uint32_t index = msl_function_constant_index(variable);
    const pw_function_reflection *reflection = search->reflection;
    for (uint32_t i = first_with_index(reflection, index);
         i < reflection->constant_count && reflection->constants[i]->index == index; i++) {
        if (strcmp(reflection->constants[i]->name, variable->name) == 0 &&
            search->uses[i] != PW_CONSTANT_USE_OPTIONAL) {
            search->uses[i] = use;
        }
    }
}

static void note_expression(void *context, const struct msl_expression *expression) {
    struct search *search = context;
    struct msl_definition reached = {search->checker};
    bool is_test = expression->kind == MSL_EXPRESSION_IS_CONSTANT_DEFINED;
    if (msl_names_function(expression)) {
        reached.function = expression->function;
    } else if (expression->kind != MSL_EXPRESSION_VARIABLE && !is_test) {
        return;
    } else if (expression->variable->storage == MSL_STORAGE_FUNCTION_CONSTANT) {
        note_constant(search, expression->variable,
                      is_test ? PW_CONSTANT_USE_OPTIONAL : PW_CONSTANT_USE_REQUIRED);
    } else if (expression->variable->storage == MSL_STORAGE_GLOBAL) {
        reached.variable = expression->variable;
    }
    const void *entity = reached.function ? (void *)reached.function : (void *)reached.variable;
    if (entity && map_add_pointer(search->arena, &search->seen, entity)) {
        ARRAY_PUSH(search->arena, &search->pending, reached);
    }
}

static void search_expression(struct search *search, const struct msl_expression *expression) {
    struct msl_statement statement = {MSL_STATEMENT_EXPRESSION, .expression = expression};
    msl_visit_expressions(&statement, note_expression, search);
}

static void search_attributes(struct search *search, const struct msl_attribute *attribute) {
    for (; attribute; attribute = attribute->next) {
        for (uint32_t i = 0; i < attribute->argument_count; i++) {
            search_expression(search, attribute->arguments[i].expression);
        }
    }
}

static void search_members(struct search *search, const struct msl_type *type) {
    if (type->kind == MSL_TYPE_RECORD &&
        map_add_pointer(search->arena, &search->seen, type->record)) {
        ARRAY_FOR_EACH(field, &type->record->fields) {
            search_attributes(search, (*field)->attributes);
            search_members(search, (*field)->type);
        }
    }
}

// What is undefined or faulty is passed over, since lowering reports it.
static void search_definition(struct search *search, struct msl_definition definition) {
    struct msl_program *program = search->program;
    if (!definition.function) {
        if (!definition.variable->initializer && definition.variable->link_name) {
            msl_resolve_variable(program, &definition);
        }
        search->checker = definition.checker;
        search_attributes(search, definition.variable->attributes);
        search_expression(search, definition.variable->initializer);
    } else if (msl_resolve_function(program, &definition) &&
               msl_check_body_quietly(program, definition.checker, definition.function)) {
        search->checker = definition.checker;
        msl_visit_expressions(definition.function->body, note_expression, search);
    }
}

void msl_find_constant_uses(struct arena *arena, struct msl_program *program,
                            const struct msl_program_entry *entry,
                            const pw_function_reflection *reflection, pw_constant_use *uses) {
    struct search search = {arena, program, entry->checker, .reflection = reflection, .uses = uses};
    for (uint32_t i = 0; i < reflection->constant_count; i++) {
        uses[i] = PW_CONSTANT_USE_NONE;
    }
    struct msl_function *function = entry->function;
    search_definition(&search, (struct msl_definition){entry->checker, function});
    search_attributes(&search, function->attributes);
    search_members(&search, function->result);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        search_attributes(&search, function->parameters[i]->attributes);
        search_members(&search, function->parameters[i]->type);
    }
    for (uint32_t i = 0; i < search.pending.count; i++) {
        search_definition(&search, search.pending.items[i]);
    }
}
