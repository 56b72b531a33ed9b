// Numbers as a job writes them, and as MSL's scalar types store them.
#include "job/yaml/numbers.h"

#include "base/memory.h"
#include "base/numbers/narrowing.h"
#include "job/yaml/keys.h"
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "job_number must hold 64-bit integers");

static const struct {
    char kind; // NumPy's letter.
    job_number maximum;
    const char *other_names[3];
} scalars[] = {
    [PW_SCALAR_TYPE_BOOL] = {'b', 1},
    [PW_SCALAR_TYPE_CHAR] = {'i', INT8_MAX, {"int8_t", "signed char"}},
    [PW_SCALAR_TYPE_UCHAR] = {'u', UINT8_MAX, {"uint8_t", "unsigned char"}},
    [PW_SCALAR_TYPE_SHORT] = {'i', INT16_MAX, {"int16_t"}},
    [PW_SCALAR_TYPE_USHORT] = {'u', UINT16_MAX, {"uint16_t", "unsigned short"}},
    [PW_SCALAR_TYPE_INT] = {'i', INT32_MAX, {"int32_t"}},
    [PW_SCALAR_TYPE_UINT] = {'u', UINT32_MAX, {"uint32_t", "unsigned int"}},
    [PW_SCALAR_TYPE_LONG] = {'i', INT64_MAX, {"int64_t", "ptrdiff_t"}},
    [PW_SCALAR_TYPE_ULONG] = {'u', UINT64_MAX, {"uint64_t", "size_t", "unsigned long"}},
    [PW_SCALAR_TYPE_HALF] = {'f', 65504},
    [PW_SCALAR_TYPE_BFLOAT] = {'f', 0x1.fep127},
    [PW_SCALAR_TYPE_FLOAT] = {'f', FLT_MAX},
};

// Whole numbers are parsed as such, since a double would round those of 64 bits.
static bool parse_integer(const char *text, job_number *value) {
    int base = 10;
    if (text[0] == '0' && text[1] && strchr("xXob", text[1])) {
        base = text[1] == 'o' ? 8 : text[1] == 'b' ? 2 : 16;
        text += 2;
    }
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, base);
    return isxdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

static bool parse_real(const char *text, job_number *value) {
    if (strcasecmp(text, ".inf") == 0 || strcasecmp(text, ".nan") == 0) {
        text++;
    }
    char *end = NULL;
    errno = 0;
    *value = strtod(text, &end);
    bool overflowed = errno == ERANGE && isinf(*value);
    return !strchr("+- ", text[0]) && *end == '\0' && !overflowed;
}

job_number job_read_number(struct job *job, const struct job_node *node) {
    const char *text = job_read_string(job, node);
    const char *digits = text + (text[0] == '-' || text[0] == '+');
    job_number value = 0;
    if (parse_integer(digits, &value) || parse_real(digits, &value)) {
        return text[0] == '-' ? -value : value;
    }
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0) {
        return job_read_bool(job, node);
    }
    job_fail(job, node, "expected a number, but found '%.200s'", text);
}

static void check_integer(struct job *job, const struct job_node *place, job_number value,
                          job_number minimum, job_number maximum) {
    if (!(value >= minimum && value <= maximum) || value != floorl(value)) {
        job_fail(job, place, "expected a whole number from %.0Lf to %.0Lf, but found %.*Lg",
                 minimum, maximum, value == floorl(value) ? 20 : 9, value);
    }
}

job_number job_read_integer(struct job *job, const struct job_node *node, job_number minimum,
                            job_number maximum) {
    job_number value = job_read_number(job, node);
    check_integer(job, node, value, minimum, maximum);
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
    job_number *numbers = ARENA_ARRAY(&job->scratch.arena, job_number, leaves.count);
    for (uint32_t i = 0; i < leaves.count; i++) {
        numbers[i] = job_read_number(job, leaves.items[i]);
    }
    return (struct job_numbers){numbers, leaves.count};
}

pw_scalar_type job_read_scalar_type(struct job *job, const struct job_node *node) {
    const char *name = job_read_string(job, node);
    for (pw_scalar_type type = PW_SCALAR_TYPE_BOOL; type < COUNT_OF(scalars); type++) {
        bool matches = strcmp(name, pw_scalar_type_name(type)) == 0;
        for (size_t i = 0; i < 3 && scalars[type].other_names[i]; i++) {
            matches |= strcmp(name, scalars[type].other_names[i]) == 0;
        }
        if (matches) {
            return type;
        }
    }
    struct job_suggestion suggestion = {node};
    for (pw_scalar_type type = PW_SCALAR_TYPE_BOOL; type < COUNT_OF(scalars); type++) {
        job_suggest(&suggestion, pw_scalar_type_name(type));
    }
    job_fail_unknown(job, &suggestion, "scalar type");
}

bool job_scalar_is_float(pw_scalar_type type) {
    return scalars[type].kind == 'f';
}

bool job_scalar_is_signed(pw_scalar_type type) {
    return scalars[type].kind == 'i';
}

job_number job_scalar_maximum(pw_scalar_type type) {
    return scalars[type].maximum;
}

static uint32_t nearest_bits(pw_scalar_type type, double value) {
    return type == PW_SCALAR_TYPE_HALF     ? half_from_double(value)
           : type == PW_SCALAR_TYPE_BFLOAT ? bfloat_from_double(value)
                                           : float_to_bits((float)value);
}

static float float_of_bits(pw_scalar_type type, uint32_t bits) {
    return type == PW_SCALAR_TYPE_HALF     ? half_to_float(bits)
           : type == PW_SCALAR_TYPE_BFLOAT ? bfloat_to_float(bits)
                                           : float_from_bits(bits);
}

float job_round_to(pw_scalar_type type, double value) {
    return float_of_bits(type, nearest_bits(type, value));
}

void job_store_float(struct job *job, const struct job_node *place, pw_scalar_type type,
                     double value, void *bytes) {
    uint32_t bits = nearest_bits(type, value);
    if (isinf(float_of_bits(type, bits)) && !isinf(value)) {
        job_fail(job, place, "%g is too large for %s, whose largest value is %Lg", value,
                 pw_scalar_type_name(type), scalars[type].maximum);
    }
    if (type == PW_SCALAR_TYPE_FLOAT) {
        memcpy(bytes, &bits, sizeof(float));
    } else {
        memcpy(bytes, &bits, sizeof(uint16_t));
    }
}

void job_store_scalar(struct job *job, const struct job_node *place, pw_scalar_type type,
                      job_number value, void *bytes) {
    if (job_scalar_is_float(type)) {
        job_store_float(job, place, type, (double)value, bytes);
        return;
    }
    job_number maximum = scalars[type].maximum;
    check_integer(job, place, value, job_scalar_is_signed(type) ? -maximum - 1 : 0, maximum);
    uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    memcpy(bytes, &bits, pw_scalar_type_size(type));
}

job_number job_load_scalar(pw_scalar_type type, const void *bytes) {
    uint64_t bits = 0;
    if (type == PW_SCALAR_TYPE_FLOAT) {
        memcpy(&bits, bytes, sizeof(float)); // The commonest type is worth a copy of known size.
        return float_from_bits(bits);
    }
    uint32_t size = pw_scalar_type_size(type);
    memcpy(&bits, bytes, size);
    if (job_scalar_is_float(type)) {
        return float_of_bits(type, bits);
    }
    uint32_t unused = 64 - 8 * size;
    return job_scalar_is_signed(type) ? (job_number)((int64_t)(bits << unused) >> unused) : bits;
}

struct npy_array job_array_of(struct job *job, pw_scalar_type type, void *data, uint64_t count) {
    if (type == PW_SCALAR_TYPE_BFLOAT) {
        float *widened = ARENA_ARRAY(&job->scratch.arena, float, count);
        for (uint64_t i = 0; i < count; i++) {
            widened[i] = bfloat_to_float(((const uint16_t *)data)[i]);
        }
        return job_array_of(job, PW_SCALAR_TYPE_FLOAT, widened, count);
    }
    return (struct npy_array){scalars[type].kind, pw_scalar_type_size(type), 1, {count}, data};
}

pw_scalar_type job_array_type(const struct npy_array *array) {
    for (pw_scalar_type type = PW_SCALAR_TYPE_BOOL; type < COUNT_OF(scalars); type++) {
        if (scalars[type].kind == array->kind && pw_scalar_type_size(type) == array->item_size) {
            return type;
        }
    }
    return PW_SCALAR_TYPE_FLOAT;
}

job_number job_array_get(const struct npy_array *array, uint64_t index) {
    if (array->item_size == 8 && array->kind != 'f') {
        return job_load_scalar(job_array_type(array), (const uint64_t *)array->data + index);
    }
    return npy_get(array, index);
}
