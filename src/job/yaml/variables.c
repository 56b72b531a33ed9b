#include "job/yaml/variables.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The variable whose whole name the text starts with, or NULL.
static const struct job_variable *find_variable(const char *text,
                                                const struct job_variable *variables) {
    for (const struct job_variable *variable = variables; variable->name; variable++) {
        size_t length = strlen(variable->name);
        if (strncmp(text, variable->name, length) == 0 && !isalpha((unsigned char)text[length])) {
            return variable;
        }
    }
    return NULL;
}

static struct job_node *copy_node(struct job *job, const struct job_node *node) {
    return memcpy(ARENA_NEW(job->arena, struct job_node), node, sizeof *node);
}

static const struct job_node *with_text(struct job *job, const struct job_node *place,
                                        const char *text) {
    struct job_node *scalar = copy_node(job, place);
    scalar->text = text;
    return scalar;
}

// Applies what follows a variable: factors and then terms, as in " * 30 + 5". False for other text.
static bool calculate(const char *text, double *value) {
    const char *operators = "*/+-";
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        char *end = NULL;
        double operand = strtod(text + 1, &end);
        if (!strchr(operators, *text) || end == text + 1) {
            return false;
        }
        *value = *text == '+'   ? *value + operand
                 : *text == '-' ? *value - operand
                 : *text == '*' ? *value * operand
                                : *value / operand;
        operators = strchr("+-", *text) ? "+-" : operators;
        text = end;
    }
    return true;
}

// Returns NULL unless the scalar is a variable that has numbers, with any arithmetic after it.
static const struct job_node *as_numbers(struct job *job, const struct job_node *node,
                                         const struct job_variable *variables) {
    const struct job_variable *variable = find_variable(node->text, variables);
    if (!variable || variable->count == 0) {
        return NULL;
    }
    struct job_node *list = copy_node(job, node);
    list->kind = JOB_NODE_LIST;
    list->count = variable->count;
    list->items = ARENA_ARRAY(job->arena, const struct job_node *, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        double value = variable->numbers[i];
        if (!calculate(node->text + strlen(variable->name), &value)) {
            return NULL;
        }
        list->items[i] = with_text(job, node, arena_format(job->arena, "%.17g", value));
    }
    return list->count == 1 ? list->items[0] : list;
}

static const struct job_node *as_text(struct job *job, const struct job_node *node,
                                      const struct job_variable *variables) {
    struct text text = {.arena = job->arena};
    for (const char *rest = node->text; *rest;) {
        const struct job_variable *variable = find_variable(rest, variables);
        if (variable && variable->text) {
            text_append(&text, variable->text);
            rest += strlen(variable->name);
        } else {
            text_append_bytes(&text, rest++, 1);
        }
    }
    return with_text(job, node, text_string(&text));
}

static const struct job_node **child(const struct job_node *node, uint32_t index) {
    return node->kind == JOB_NODE_LIST ? &node->items[index] : &node->pairs[index].value;
}

static struct job_node *copy_collection(struct job *job, const struct job_node *node) {
    struct job_node *copy = copy_node(job, node);
    size_t size = node->kind == JOB_NODE_LIST ? sizeof(void *) : sizeof(struct job_pair);
    copy->items =
        memcpy(arena_allocate(job->arena, node->count, size), node->items, node->count * size);
    return copy;
}

const struct job_node *job_substitute(struct job *job, const struct job_node *node,
                                      const struct job_variable *variables) {
    if (node->kind == JOB_NODE_SCALAR && strchr(node->text, '$')) {
        const struct job_node *numbers = as_numbers(job, node, variables);
        return numbers ? numbers : as_text(job, node, variables);
    }
    const struct job_node *result = node;
    bool is_collection = node->kind == JOB_NODE_LIST || node->kind == JOB_NODE_MAP;
    for (uint32_t i = 0; is_collection && i < node->count; i++) {
        const struct job_node *value = job_substitute(job, *child(node, i), variables);
        if (value != *child(node, i)) {
            result = result == node ? copy_collection(job, node) : result;
            *child(result, i) = value;
        }
    }
    return result;
}

void job_count_copies(struct job *job, const struct job_node *node, uint64_t count) {
    job->copied_node_count += count * node->expanded_count;
    if (job->copied_node_count > JOB_NODE_LIMIT) {
        job_fail_unsupported(job, node,
                             "with a copy of this for each frame or submesh, the job has more than "
                             "%d values, which is the limit",
                             JOB_NODE_LIMIT);
    }
}
