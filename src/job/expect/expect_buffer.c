// Compares a buffer with values, a file or fields.
#include "job/expect/expect.h"
#include "job/files.h"
#include "job/library.h"
#include "job/yaml/fields.h"
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

// Returns the index that `at` gives, once `count` elements from it are known to be in the buffer.
static uint64_t check_range(struct job *job, const struct job_expectation *expectation,
                            uint64_t count, uint64_t total) {
    const struct job_node *at = expectation->at;
    at = at && job_item_count(at) == 1 ? job_item(at, 0) : at;
    uint64_t first = at ? job_read_integer(job, at, 0, INT64_MAX) : 0;
    if (first >= total || count > total - first) {
        job_fail(job, expectation->node,
                 "this reaches element %" PRIu64 ", but '%s' has only %" PRIu64 " elements",
                 first + MAXIMUM(count, 1) - 1, expectation->subject.resource->name, total);
    }
    return first;
}

static void expect_fields(struct job_comparison *comparison) {
    struct job *job = comparison->job;
    const struct job_expectation *expectation = comparison->expectation;
    const struct job_resource *buffer = expectation->subject.resource;
    const pw_type *type = expectation->struct_name ? job_find_type(job, expectation->struct_name)
                                                   : buffer->struct_type;
    if (!type) {
        job_fail(job, expectation->fields, "'%s' has no 'struct'; name one here or in the buffer",
                 buffer->name);
    }
    uint64_t count = job_element_count(type, expectation->fields);
    uint64_t first = check_range(job, expectation, count,
                                 pw_buffer_length(buffer->handle) / MAXIMUM(type->size, 1));
    const char *bytes = job_read_buffer(job, buffer, first * type->size, count * type->size);
    struct job_fields fields = job_list_fields(job, type, expectation->fields);
    comparison->count = fields.count;
    ARRAY_FOR_EACH(field, &fields) {
        scalar_value actual = field_load(field->field, bytes);
        struct job_precision precision = {field_scalar_type(field->field)};
        if (!job_value_matches(comparison, precision, actual, field->value) &&
            job_count_difference(comparison)) {
            text_format(&comparison->details, "  %s", buffer->name);
            if (first > 0) {
                text_format(&comparison->details, "[%" PRIu64 "...]", first);
            }
            text_append(&comparison->details, field->path);
            job_describe_values(comparison, &actual, &field->value, 1);
        }
    }
}

// An expected file that exists keeps its length when only a part of the buffer is compared.
static void update_file(struct job *job, const struct job_expectation *expectation,
                        uint64_t total) {
    pw_scalar_type type = expectation->subject.resource->scalar;
    const char *path = job_path(job, expectation->file);
    uint64_t count = expectation->size.width;
    if (count == 0 && expectation->at && access(path, F_OK) == 0) {
        struct npy_array old = job_load_array(job, expectation->file, type);
        count = npy_count(&old);
    }
    uint64_t first = check_range(job, expectation, count, total);
    uint32_t item_size = pw_scalar_type_size(type);
    count = count ? count : total - first;
    void *bytes =
        job_read_buffer(job, expectation->subject.resource, first * item_size, count * item_size);
    job_save_elements(job, expectation->file, type, bytes, count, path);
}

static void expect_elements(struct job_comparison *comparison) {
    struct job *job = comparison->job;
    const struct job_expectation *expectation = comparison->expectation;
    const struct job_resource *buffer = expectation->subject.resource;
    uint32_t item_size = pw_scalar_type_size(buffer->scalar);
    uint64_t total = pw_buffer_length(buffer->handle) / item_size;
    comparison->is_updated = job_should_update(job, expectation);
    if (comparison->is_updated) {
        update_file(job, expectation, total);
    }
    struct npy_array array = {0};
    struct job_numbers listed = {0};
    if (expectation->file) {
        array = job_load_array(job, expectation->file, buffer->scalar);
    } else {
        listed =
            job_read_numbers(job, expectation->values ? expectation->values : expectation->every);
    }
    uint64_t given = expectation->file ? npy_count(&array) : listed.count;
    uint64_t first = check_range(job, expectation, expectation->size.width, total);
    uint64_t count = expectation->size.width                  ? expectation->size.width
                     : expectation->at && !expectation->every ? given
                                                              : total - first;
    if (given == 0 || (expectation->every ? count % given != 0 : given != count)) {
        job_fail(job, expectation->node,
                 "there are %" PRIu64 " expected values for %" PRIu64
                 " elements of '%s'; give 'at' to compare a part",
                 given, count, buffer->name);
    }
    check_range(job, expectation, count, total);
    comparison->count = count;
    const char *bytes = job_read_buffer(job, buffer, first * item_size, count * item_size);
    job_check_bytes_defined(comparison, first * item_size, count * item_size);
    if (expectation->file && job_array_type(&array) == buffer->scalar &&
        array.item_size == item_size && memcmp(bytes, array.data, count * item_size) == 0) {
        return;
    }
    for (uint64_t i = 0; i < count; i++) {
        scalar_value actual = scalar_load(buffer->scalar, bytes + i * item_size);
        scalar_value expected =
            expectation->file ? job_array_get(&array, i) : listed.items[i % given];
        if (!job_value_matches(comparison, (struct job_precision){buffer->scalar}, actual,
                               expected) &&
            job_count_difference(comparison)) {
            text_format(&comparison->details, "  %s[%" PRIu64 "]", buffer->name, first + i);
            job_describe_values(comparison, &actual, &expected, 1);
        }
    }
}

void job_expect_buffer(struct job *job, const struct job_expectation *expectation) {
    struct job_comparison comparison = {job, expectation, "elements"};
    if (expectation->fields) {
        expect_fields(&comparison);
    } else {
        expect_elements(&comparison);
    }
    job_finish_comparison(&comparison);
}
