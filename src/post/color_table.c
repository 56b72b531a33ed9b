// Reads .cube files: Adobe's form, with one table, and Resolve's, with a 1D shaper before the cube.
#include "post/color_table.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/system/host.h"
#include "files/file.h"
#include <ctype.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAXIMUM_CURVE_SIZE = 65536,
    MAXIMUM_CUBE_SIZE = 256,
    MAXIMUM_FILE_SIZE = 1 << 30,
    SHORTEST_ROW = 5, // "0 0 0"
};

struct parser {
    pw_color_table *table;
    const char *name;
    const char *at;
    size_t text_length;
    unsigned line;
    size_t rows_read;
    pw_error *error;
};

static bool fail(const struct parser *parser, const char *problem) {
    return error_set(parser->error, RULE_COLOR_TABLE, "%s:%u: %s", parser->name, parser->line,
                     problem);
}

static bool at_line_end(struct parser *parser) {
    parser->at += strspn(parser->at, " \t");
    return strchr("#\r\n", *parser->at) != NULL;
}

// Reads the rest of the line, which must be `count` numbers.
static bool read_numbers(struct parser *parser, float *numbers, int count) {
    const char *expected = count == 1   ? "expected one number"
                           : count == 2 ? "expected two numbers"
                                        : "expected three numbers";
    for (int index = 0; index < count; index++) {
        if (at_line_end(parser)) {
            return fail(parser, expected);
        }
        char *end;
        numbers[index] = strtof(parser->at, &end);
        if (end == parser->at || !isfinite(numbers[index])) {
            return fail(parser, expected);
        }
        parser->at = end;
    }
    return at_line_end(parser) || fail(parser, expected);
}

static bool read_size(struct parser *parser, struct table_part *part, uint32_t maximum) {
    float size;
    if (!read_numbers(parser, &size, 1)) {
        return false;
    }
    if (size < 2 || size > maximum || size != floorf(size)) {
        return fail(parser, "a size is a whole number from 2 to 256, or to 65536 for a 1D table");
    }
    part->size = (uint32_t)size;
    return true;
}

static bool read_range(struct parser *parser, struct table_part *part) {
    float range[2];
    if (!read_numbers(parser, range, 2)) {
        return false;
    }
    part->minimum = (simd_float3){range[0], range[0], range[0]};
    part->maximum = (simd_float3){range[1], range[1], range[1]};
    return true;
}

// Adobe's form has one table, which may be 1D or 3D, so its domain is stored for both.
static bool read_bound(struct parser *parser, simd_float3 *of_curves, simd_float3 *of_cube) {
    float bound[3];
    if (!read_numbers(parser, bound, 3)) {
        return false;
    }
    *of_curves = *of_cube = (simd_float3){bound[0], bound[1], bound[2]};
    return true;
}

static bool takes(struct parser *parser, const char *keyword) {
    size_t length = strcspn(parser->at, " \t\r\n");
    bool matches = length == strlen(keyword) && strncasecmp(parser->at, keyword, length) == 0;
    parser->at += matches ? length : 0;
    return matches;
}

static bool read_keyword(struct parser *parser) {
    pw_color_table *table = parser->table;
    if (parser->rows_read > 0) {
        return fail(parser, "expected three numbers; keywords come before the table");
    }
    if (takes(parser, "LUT_1D_SIZE")) {
        return read_size(parser, &table->curves, MAXIMUM_CURVE_SIZE);
    }
    if (takes(parser, "LUT_3D_SIZE")) {
        return read_size(parser, &table->cube, MAXIMUM_CUBE_SIZE);
    }
    if (takes(parser, "LUT_1D_INPUT_RANGE")) {
        return read_range(parser, &table->curves);
    }
    if (takes(parser, "LUT_3D_INPUT_RANGE")) {
        return read_range(parser, &table->cube);
    }
    if (takes(parser, "DOMAIN_MIN")) {
        return read_bound(parser, &table->curves.minimum, &table->cube.minimum);
    }
    if (takes(parser, "DOMAIN_MAX")) {
        return read_bound(parser, &table->curves.maximum, &table->cube.maximum);
    }
    return takes(parser, "TITLE") ||
           fail(parser, "this is no keyword of a .cube file that Pewter knows");
}

static bool has_extent(const struct table_part *part) {
    return part->minimum.x < part->maximum.x && part->minimum.y < part->maximum.y &&
           part->minimum.z < part->maximum.z;
}

static bool begin_rows(struct parser *parser) {
    pw_color_table *table = parser->table;
    size_t side = table->cube.size;
    table->entry_count = table->curves.size + side * side * side;
    if (table->entry_count == 0) {
        return fail(parser, "LUT_3D_SIZE or LUT_1D_SIZE must come before the table");
    }
    if (!has_extent(&table->curves) || !has_extent(&table->cube)) {
        return fail(parser, "the minimum of the domain must be below its maximum");
    }
    // The memory follows the file's length, whatever size it claims.
    table->entries = memory_allocate(
        MINIMUM(table->entry_count, parser->text_length / SHORTEST_ROW + 1), 3 * sizeof(float));
    return table->entries || error_out_of_memory(parser->error);
}

static bool read_row(struct parser *parser) {
    if (parser->rows_read == 0 && !begin_rows(parser)) {
        return false;
    }
    if (parser->rows_read == parser->table->entry_count) {
        return fail(parser, "the table has more rows than its size gives");
    }
    return read_numbers(parser, &parser->table->entries[3 * parser->rows_read++], 3);
}

static bool read_lines(struct parser *parser) {
    if (strncmp(parser->at, "\xef\xbb\xbf", 3) == 0) {
        parser->at += 3;
    }
    if (strncmp(parser->at, "\xff\xfe", 2) == 0 || strncmp(parser->at, "\xfe\xff", 2) == 0) {
        return fail(parser, "the file is UTF-16; save it as UTF-8");
    }
    for (; *parser->at; parser->line++) {
        if (!at_line_end(parser) &&
            !(isalpha((unsigned char)*parser->at) ? read_keyword(parser) : read_row(parser))) {
            return false;
        }
        parser->at += strcspn(parser->at, "\r\n");
        parser->at += strncmp(parser->at, "\r\n", 2) == 0 ? 2 : *parser->at != '\0';
    }
    if (parser->rows_read == 0) {
        return fail(parser, "the file holds no table");
    }
    return parser->rows_read == parser->table->entry_count ||
           error_set(parser->error, RULE_COLOR_TABLE,
                     "%s: the table has %zu rows, but its size gives %zu", parser->name,
                     parser->rows_read, parser->table->entry_count);
}

pw_color_table *color_table_parse(const char *text, const char *name, pw_error *error) {
    static _Atomic uint64_t last_serial;
    struct parser parser = {memory_allocate(1, sizeof *parser.table),
                            name,
                            text,
                            strlen(text),
                            .line = 1,
                            .error = error};
    bool succeeded = parser.table || error_out_of_memory(error);
    if (succeeded) {
        parser.table->serial = ++last_serial;
        parser.table->curves.maximum = parser.table->cube.maximum = (simd_float3){1, 1, 1};
        succeeded = read_lines(&parser);
    }
    if (!succeeded) {
        pw_color_table_destroy(parser.table);
        return NULL;
    }
    return parser.table;
}

pw_color_table *pw_color_table_load(const char *path, pw_error *error) {
    HOST_CALL();
    size_t size;
    char *text = file_read(path, MAXIMUM_FILE_SIZE, &size, error);
    pw_color_table *table = text ? color_table_parse(text, path, error) : NULL;
    memory_free(text);
    return table;
}

void pw_color_table_destroy(pw_color_table *table) {
    if (table) {
        memory_free(table->entries);
        memory_free(table);
    }
}
