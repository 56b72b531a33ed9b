#include "job/yaml/numbers.h"

#include "job/yaml/keys.h"
#include <strings.h>

// What MSL also calls each type.
static const char *const other_names[PW_SCALAR_TYPE_FLOAT + 1][3] = {
    [PW_SCALAR_TYPE_CHAR] = {"int8_t", "signed char"},
    [PW_SCALAR_TYPE_UCHAR] = {"uint8_t", "unsigned char"},
    [PW_SCALAR_TYPE_SHORT] = {"int16_t"},
    [PW_SCALAR_TYPE_USHORT] = {"uint16_t", "unsigned short"},
    [PW_SCALAR_TYPE_INT] = {"int32_t"},
    [PW_SCALAR_TYPE_UINT] = {"uint32_t", "unsigned int"},
    [PW_SCALAR_TYPE_LONG] = {"int64_t", "ptrdiff_t"},
    [PW_SCALAR_TYPE_ULONG] = {"uint64_t", "size_t", "unsigned long"},
};

scalar_value job_read_number(struct job *job, const struct job_node *node) {
    const char *text = job_read_string(job, node);
    scalar_value value = 0;
    if (scalar_parse(text, &value)) {
        return value;
    }
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        return job_read_bool(job, node);
    }
    job_fail(job, node, "expected a number, but found '%.200s'", text);
}

scalar_value job_read_integer(struct job *job, const struct job_node *node, scalar_value minimum,
                              scalar_value maximum) {
    scalar_value value = job_read_number(job, node);
    job_check_value(job, node, scalar_check_integer(value, minimum, maximum, &job->api_error));
    return value;
}

uint32_t job_read_uint(struct job *job, const struct job_node *node) {
    return (uint32_t)job_read_integer(job, node, 0, UINT32_MAX);
}

static void collect_leaves(struct job *job, const struct job_node *node,
                           struct job_leaves *leaves) {
    if (node->kind != JOB_NODE_LIST) {
        ARRAY_PUSH(&job->scratch.arena, leaves, node);
        return;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        collect_leaves(job, node->items[i], leaves);
    }
}

struct job_leaves job_flatten(struct job *job, const struct job_node *node) {
    struct job_leaves leaves = {0};
    collect_leaves(job, node, &leaves);
    return leaves;
}

struct job_numbers job_read_numbers(struct job *job, const struct job_node *node) {
    struct job_leaves leaves = job_flatten(job, node);
    scalar_value *numbers = ARENA_ARRAY(&job->scratch.arena, scalar_value, leaves.count);
    for (uint32_t i = 0; i < leaves.count; i++) {
        numbers[i] = job_read_number(job, leaves.items[i]);
    }
    return (struct job_numbers){numbers, leaves.count};
}

pw_scalar_type job_read_scalar_type(struct job *job, const struct job_node *node) {
    const char *name = job_read_string(job, node);
    for (pw_scalar_type type = PW_SCALAR_TYPE_BOOL; type <= PW_SCALAR_TYPE_FLOAT; type++) {
        bool matches = strcmp(name, pw_scalar_type_name(type)) == 0;
        for (size_t i = 0; i < 3 && other_names[type][i]; i++) {
            matches |= strcmp(name, other_names[type][i]) == 0;
        }
        if (matches) {
            return type;
        }
    }
    struct job_suggestion suggestion = {node};
    for (pw_scalar_type type = PW_SCALAR_TYPE_BOOL; type <= PW_SCALAR_TYPE_FLOAT; type++) {
        job_suggest(&suggestion, pw_scalar_type_name(type));
    }
    job_fail_unknown(job, &suggestion, "scalar type");
}

struct npy_array job_array_of(struct job *job, pw_scalar_type type, void *data, uint64_t count) {
    if (type == PW_SCALAR_TYPE_BFLOAT) {
        float *widened = ARENA_ARRAY(&job->scratch.arena, float, count);
        for (uint64_t i = 0; i < count; i++) {
            widened[i] = bfloat_to_float(((const uint16_t *)data)[i]);
        }
        return job_array_of(job, PW_SCALAR_TYPE_FLOAT, widened, count);
    }
    return (struct npy_array){scalar_kind(type), pw_scalar_type_size(type), 1, {count}, data};
}

pw_scalar_type job_array_type(const struct npy_array *array) {
    for (pw_scalar_type type = PW_SCALAR_TYPE_BOOL; type <= PW_SCALAR_TYPE_FLOAT; type++) {
        if (scalar_kind(type) == array->kind && pw_scalar_type_size(type) == array->item_size) {
            return type;
        }
    }
    return PW_SCALAR_TYPE_FLOAT;
}

scalar_value job_array_get(const struct npy_array *array, uint64_t index) {
    if (array->item_size == 8 && array->kind != 'f') {
        return scalar_load(job_array_type(array), (const uint64_t *)array->data + index);
    }
    return npy_get(array, index);
}
