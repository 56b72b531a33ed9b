// Evaluates the arguments of attributes. msl/interface gives them their meaning.
#include "msl/check/expressions/expression.h"

enum {
    ALIGNMENT_LIMIT = 1 << 16,
    LARGEST_NATURAL_ALIGNMENT = 16,
};

// Attributes whose arguments are expressions. The names in any other are only words.
static const char *const evaluated_attributes[] = {
    "alias_implicit_imageblock_color",
    "alignas",
    "aligned",
    "attribute",
    "buffer",
    "color",
    "ext_vector_type",
    "function_constant",
    "id",
    "index",
    "max_total_threadgroups_per_mesh_grid",
    "max_total_threads_per_threadgroup",
    "raster_order_group",
    "required_threads_per_threadgroup",
    "sampler",
    "texture",
    "threadgroup",
};

static bool is_evaluated(const char *name) {
    for (size_t i = 0; i < COUNT_OF(evaluated_attributes); i++) {
        if (strcmp(name, evaluated_attributes[i]) == 0) {
            return true;
        }
    }
    return strncmp(name, "__pewter_", strlen("__pewter_")) == 0;
}

// The first argument of [[patch]] is a word, and the second an expression.
static bool is_control_point_count(const char *name, const struct syntax_expression *syntax) {
    const char *word =
        syntax->kind == SYNTAX_EXPRESSION_NAME ? syntax->name->last.identifier->text : "";
    return strcmp(name, "patch") == 0 && strcmp(word, "quad") != 0 && strcmp(word, "triangle") != 0;
}

static struct msl_attribute_argument check_argument(struct msl_checker *checker, const char *name,
                                                    const struct syntax_expression *syntax) {
    struct msl_attribute_argument argument = {.location = syntax->location};
    if (syntax->kind == SYNTAX_EXPRESSION_STRING) {
        argument.text = syntax->string.bytes;
        return argument;
    }
    if (syntax->kind == SYNTAX_EXPRESSION_ALIGNOF && strcmp(name, "imageblock_data") == 0) {
        argument.type = msl_resolve_type(checker, syntax->cast.type);
        return argument;
    }
    if (syntax->kind != SYNTAX_EXPRESSION_INTEGER && !is_evaluated(name) &&
        !is_control_point_count(name, syntax)) {
        argument.text =
            syntax->kind == SYNTAX_EXPRESSION_NAME ? syntax->name->last.identifier->text : "";
        return argument;
    }
    expression_ref value = msl_value(checker, msl_check_expression(checker, syntax));
    union msl_constant constant = value->constant;
    argument.expression = value;
    argument.is_integer = msl_is_integer_or_enum(value->type) &&
                          (value->kind == MSL_EXPRESSION_CONSTANT ||
                           checker->evaluator->evaluate_scalar(checker, value, &constant, NULL));
    argument.integer = argument.is_integer ? (int64_t)constant.integer : 0;
    return argument;
}

const struct msl_attribute *msl_check_attributes(struct msl_checker *checker,
                                                 const syntax_attributes *syntax) {
    const struct msl_attribute *first = NULL;
    const struct msl_attribute **link = &first;
    for (uint32_t i = 0; i < syntax->count && !checker->context.is_in_pattern; i++) {
        const struct syntax_attribute *written = &syntax->items[i];
        struct msl_attribute *attribute = ARENA_NEW(checker->arena, struct msl_attribute);
        attribute->name = written->name->text;
        attribute->location = written->location;
        if (!written->is_gnu && !written->scope) {
            msl_check_feature(checker, MSL_FEATURE_ATTRIBUTE, attribute->name, written->location);
        }
        if (written->scope && strcmp(written->scope->text, "metal") != 0) {
            attribute->name =
                arena_format(checker->arena, "%s::%s", written->scope->text, attribute->name);
        }
        struct msl_attribute_argument *arguments =
            ARENA_ARRAY(checker->arena, struct msl_attribute_argument, written->arguments.count);
        for (uint32_t j = 0; j < written->arguments.count; j++) {
            arguments[j] = check_argument(checker, attribute->name, written->arguments.items[j]);
        }
        attribute->arguments = arguments;
        attribute->argument_count = written->arguments.count;
        *link = attribute;
        link = &attribute->next;
    }
    return first;
}

const struct msl_attribute *msl_join_attributes(struct msl_checker *checker,
                                                const struct msl_attribute *first,
                                                const struct msl_attribute *second) {
    const struct msl_attribute *joined = first;
    const struct msl_attribute **link = &joined;
    for (const struct msl_attribute *old = first; old && second; old = old->next) {
        struct msl_attribute *copy = arena_copy(checker->arena, old, sizeof *old);
        *link = copy;
        link = &copy->next;
    }
    for (; second; second = second->next) {
        if (!msl_find_attribute(first, second->name)) {
            struct msl_attribute *copy = arena_copy(checker->arena, second, sizeof *second);
            copy->next = NULL;
            *link = copy;
            link = &copy->next;
        }
    }
    return joined;
}

uint32_t msl_requested_alignment(struct msl_checker *checker, const struct msl_attribute *list) {
    uint32_t largest = 0;
    for (; list; list = list->next) {
        if (strcmp(list->name, "alignas") != 0 && strcmp(list->name, "aligned") != 0) {
            continue;
        }
        int64_t alignment = LARGEST_NATURAL_ALIGNMENT;
        if (list->argument_count > 0) {
            alignment = list->arguments[0].is_integer ? list->arguments[0].integer : -1;
        }
        if (alignment < 0 || alignment > ALIGNMENT_LIMIT || (alignment & (alignment - 1)) != 0) {
            msl_error(checker, list->location,
                      "an alignment must be a constant power of two, up to %d", ALIGNMENT_LIMIT);
        } else {
            largest = MAXIMUM(largest, alignment);
        }
    }
    return largest;
}

const char *msl_missing_feature(const struct msl_attribute *list) {
    const struct msl_attribute *mark = msl_find_attribute(list, "__pewter_unsupported");
    return mark && mark->argument_count > 0 ? mark->arguments[0].text : NULL;
}
