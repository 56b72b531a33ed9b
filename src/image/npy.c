// NumPy's .npy files. After a short prefix comes a Python dictionary, then the elements:
//
//     {'descr': '<f4', 'fortran_order': False, 'shape': (480, 640, 3), }
#include "image/npy.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/numbers/floats.h"
#include "files/file.h"
#include "image/formats.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_SIZE 6
#define HEADER_LIMIT 10000 // NumPy's own.

// How a file's elements differ from those in memory.
struct layout {
    size_t data_offset;
    bool is_big_endian;
    bool is_fortran_order;
};

// Returns where the value of a key starts, or "" if the key is absent.
static const char *find_value(const char *header, const char *key) {
    const char *found = strstr(header, key);
    if (!found) {
        return "";
    }
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

static bool parse_type(const char *text, struct npy_array *array, struct layout *layout) {
    if (!text[0] || !strchr("<>|=", text[0]) || !text[1] || !strchr("biuf", text[1]) || !text[2] ||
        !strchr("1248", text[2]) || isalnum((unsigned char)text[3])) {
        return false;
    }
    layout->is_big_endian = text[0] == '>';
    array->kind = text[1];
    array->item_size = text[2] - '0';
    return array->kind == 'f' ? array->item_size > 1 : array->kind != 'b' || array->item_size == 1;
}

static bool parse_shape(const char *text, struct npy_array *array) {
    if (*text++ != '(') {
        return false;
    }
    uint64_t bytes = array->item_size;
    while (isdigit((unsigned char)*text) && array->dimensions < NPY_MAX_DIMENSIONS) {
        char *end = NULL;
        uint64_t length = strtoull(text, &end, 10);
        if (__builtin_mul_overflow(bytes, length, &bytes)) {
            return false;
        }
        array->shape[array->dimensions++] = length;
        text = end + strspn(end, "L, ");
    }
    return *text == ')';
}

// Returns what is wrong, or NULL.
static const char *parse_header(const uint8_t *bytes, size_t size, struct npy_array *array,
                                struct layout *layout) {
    if (size < 12 || memcmp(bytes, MAGIC, MAGIC_SIZE) != 0) {
        return "it does not start as an .npy file does";
    }
    size_t length_size = bytes[MAGIC_SIZE] == 1 ? 2 : 4;
    size_t start = MAGIC_SIZE + 2 + length_size;
    uint32_t length = 0;
    memcpy(&length, bytes + MAGIC_SIZE + 2, length_size);
    if (length > HEADER_LIMIT || length > size - start) {
        return "its header is cut short or too long";
    }
    char header[HEADER_LIMIT + 1];
    memcpy(header, bytes + start, length);
    header[length] = '\0';
    if (!parse_type(find_value(header, "descr"), array, layout)) {
        return "its elements are not bools, integers or floats";
    }
    if (!parse_shape(find_value(header, "shape"), array)) {
        return "its shape is damaged, too large, or has more than 8 dimensions";
    }
    layout->is_fortran_order = find_value(header, "fortran_order")[0] == 'T';
    layout->data_offset = start + length;
    if (npy_count(array) * array->item_size > size - layout->data_offset) {
        return "the file is cut short";
    }
    return NULL;
}

// Where the element with a C-order index lies in Fortran order.
static uint64_t fortran_index(const struct npy_array *array, uint64_t index) {
    uint64_t result = 0;
    for (uint32_t axis = array->dimensions; axis-- > 0;) {
        result = result * array->shape[axis] + index % array->shape[axis];
        index /= array->shape[axis];
    }
    return result;
}

static void copy_elements(struct npy_array *array, const uint8_t *from,
                          const struct layout *layout) {
    uint64_t count = npy_count(array);
    uint32_t size = array->item_size;
    if (!layout->is_fortran_order && !layout->is_big_endian) {
        memcpy(array->data, from, count * size);
        return;
    }
    uint8_t *to = array->data;
    for (uint64_t i = 0; i < count; i++) {
        const uint8_t *item =
            from + (layout->is_fortran_order ? fortran_index(array, i) : i) * size;
        for (uint32_t byte = 0; byte < size; byte++) {
            *to++ = item[layout->is_big_endian ? size - 1 - byte : byte];
        }
    }
}

bool npy_decode(struct npy_array *array, const void *bytes, size_t size, const char *name,
                pw_error *error) {
    *array = (struct npy_array){0};
    struct layout layout = {0};
    const char *problem = parse_header(bytes, size, array, &layout);
    if (problem) {
        return error_set(error, RULE_NPY_DAMAGED, "cannot read '%s' as .npy: %s", name, problem);
    }
    array->data = memory_allocate(MAXIMUM(npy_count(array), 1), array->item_size);
    if (!array->data) {
        return error_out_of_memory(error);
    }
    copy_elements(array, (const uint8_t *)bytes + layout.data_offset, &layout);
    return true;
}

uint64_t npy_count(const struct npy_array *array) {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < array->dimensions; axis++) {
        count *= array->shape[axis];
    }
    return count;
}

double npy_get(const struct npy_array *array, uint64_t index) {
    if (array->kind == 'f') {
        return array->item_size == 2   ? half_to_float(((const uint16_t *)array->data)[index])
               : array->item_size == 4 ? ((const float *)array->data)[index]
                                       : ((const double *)array->data)[index];
    }
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array->data + index * array->item_size, array->item_size);
    uint32_t unused = 64 - 8 * array->item_size;
    return array->kind == 'i' ? (double)((int64_t)(bits << unused) >> unused) : (double)bits;
}

static void npy_encode(const struct npy_array *array, FILE *stream) {
    char header[512];
    int length = sprintf(header, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (",
                         array->item_size == 1 ? '|' : '<', array->kind, array->item_size);
    for (uint32_t axis = 0; axis < array->dimensions; axis++) {
        length += sprintf(header + length, "%" PRIu64 ", ", array->shape[axis]);
    }
    length += sprintf(header + length, "), }");
    // Spaces and a newline pad the header so that the elements start on a multiple of 64.
    const int prefix_size = MAGIC_SIZE + 4;
    int padded = (int)align_up(prefix_size + length + 1, 64) - prefix_size;
    fprintf(stream, MAGIC "%c%c%c%c%-*s\n", 1, 0, padded & 0xff, padded >> 8, padded - 1, header);
    if (npy_count(array) > 0) {
        fwrite(array->data, array->item_size, npy_count(array), stream);
    }
}

bool npy_save(const struct npy_array *array, const char *path, pw_error *error) {
    struct file_output output;
    if (!file_output_open(&output, path, error)) {
        return false;
    }
    npy_encode(array, output.stream);
    return file_output_commit(&output, error);
}

static bool array_to_image(pw_image *image, const struct npy_array *array,
                           const struct image_input *input, pw_error *error) {
    uint64_t channels = array->dimensions == 2 ? 1 : array->dimensions == 3 ? array->shape[2] : 0;
    if (channels < 1 || channels > 4) {
        return image_damaged(input, "an image",
                             "its shape must be height x width, or height x width x 1 to 4", error);
    }
    bool is_float = array->kind == 'f';
    if (!is_float && (array->kind != 'u' || array->item_size > 2)) {
        return image_damaged(input, "an image", "its type must be uint8, uint16 or a float", error);
    }
    pw_image_type type = is_float                ? PW_IMAGE_TYPE_FLOAT32
                         : array->item_size == 1 ? PW_IMAGE_TYPE_UINT8
                                                 : PW_IMAGE_TYPE_UINT16;
    if (!image_create_for(image, input, (int64_t)array->shape[1], (int64_t)array->shape[0],
                          channels, type, error)) {
        return false;
    }
    if (!is_float || array->item_size == sizeof(float)) {
        memcpy(image->pixels, array->data, pw_image_byte_size(image));
        return true;
    }
    for (uint64_t i = 0, count = npy_count(array); i < count; i++) {
        ((float *)image->pixels)[i] = (float)npy_get(array, i);
    }
    return true;
}

bool image_decode_npy(pw_image *image, const struct image_input *input, pw_error *error) {
    struct npy_array array;
    bool decoded = npy_decode(&array, input->bytes, input->size, input->name, error) &&
                   array_to_image(image, &array, input, error);
    memory_free(array.data);
    return decoded;
}

bool image_encode_npy(const pw_image *image, FILE *stream) {
    const struct npy_array array = {
        .kind = image->type == PW_IMAGE_TYPE_FLOAT32 ? 'f' : 'u',
        .item_size = image_row_size(image) / image->width / image->channels,
        .dimensions = 3,
        .shape = {image->height, image->width, image->channels},
        .data = image->pixels,
    };
    npy_encode(&array, stream);
    return true;
}
