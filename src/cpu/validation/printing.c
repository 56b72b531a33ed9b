// Formats the lines of `os_log` and of a trace.
//
// A log's format is printf's, with a vector size before the length: %[flags][width][.precision]
// [v2|v3|v4][length]conversion. The operand's own type decides how it is read, so no format can
// misread memory.
#include "cpu/validation/findings.h"

#include "base/numbers/float_text.h"
#include "ir/interface/matrix_layout.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_FIELD = 1024
};

struct operands {
    const struct ir_instruction *at;
    const int64_t *values;
    uint32_t next;
};

struct conversion {
    char flags[8];
    int width;
    int precision; // Negative if there is none.
    int count;
    char letter;
};

static double as_double(int64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return isnan(number) ? NAN : number; // The sign of a NaN differs between processors.
}

static int read_number(const char **format) {
    char *end = NULL;
    long number = **format >= '0' && **format <= '9' ? strtol(*format, &end, 10) : 0;
    *format = end ? end : *format;
    return (int)MINIMUM(number, LONGEST_FIELD);
}

// `format` is just past the percent sign. Returns what follows the conversion.
static const char *parse_conversion(const char *format, struct conversion *conversion) {
    *conversion = (struct conversion){.precision = -1, .count = 1};
    if (*format == '{') {
        format += strcspn(format, "}"); // An annotation such as {public}.
        format += *format == '}';
    }
    size_t flag_count = strspn(format, "-+ #0");
    memcpy(conversion->flags, format, MINIMUM(flag_count, sizeof conversion->flags - 1));
    format += flag_count;
    conversion->width = read_number(&format);
    if (*format == '.') {
        format++;
        conversion->precision = read_number(&format);
    }
    if (*format == 'v') {
        format++;
        conversion->count = read_number(&format);
    }
    format += strspn(format, "hlzjt");
    conversion->letter = *format;
    return format + (*format != '\0');
}

static void write_operand(struct text *text, const struct conversion *conversion,
                          struct operands *operands) {
    if (operands->next == operands->at->operand_count) {
        text_append(text, "<missing>");
        return;
    }
    char kind = operands->at->immediate.message->operand_kinds[operands->next];
    enum ir_type type = operands->at->operands[operands->next]->type;
    int64_t value = operands->values[operands->next++];
    char letter = conversion->letter;
    if (letter == 'p' || letter == 'c') {
        text_append(text, letter == 'p' ? arena_format(text->arena, "0x%" PRIx64, value)
                                        : (char[]){(char)value, 0});
        return;
    }
    bool wants_float = strchr("aAeEfFgG", letter) != NULL;
    if (kind == 'f' || wants_float) {
        double integer = kind == 'd' ? (double)value : (double)(uint64_t)value;
        text_format(
            text,
            arena_format(text->arena, "%%%s*.*%c", conversion->flags, wants_float ? letter : 'g'),
            conversion->width, conversion->precision, kind == 'f' ? as_double(value) : integer);
        return;
    }
    // As in C, what is narrower than an int is passed as one.
    bool is_signed = strchr("ouxX", letter) == NULL;
    if (ir_types[type].bits < 64) {
        value = is_signed ? (int64_t)(int32_t)value : (int64_t)(uint32_t)value;
    }
    text_format(
        text, arena_format(text->arena, "%%%s*.*ll%c", conversion->flags, is_signed ? 'd' : letter),
        conversion->width, conversion->precision, (long long)value);
}

void cpu_write_log_line(struct text *text, const struct ir_instruction *at,
                        const int64_t *operands) {
    struct operands remaining = {at, operands};
    const char *format = at->immediate.message->text;
    while (*format) {
        size_t plain = strcspn(format, "%");
        text_append_bytes(text, format, plain);
        format += plain;
        if (*format == '\0') {
            break;
        }
        struct conversion conversion;
        format = parse_conversion(format + 1, &conversion);
        if (conversion.letter == '%' || conversion.letter == '\0') {
            text_append(text, "%");
            continue;
        }
        for (int i = 0; i < conversion.count; i++) {
            text_append(text, i ? "," : "");
            write_operand(text, &conversion, &remaining);
        }
    }
    if (text->length == 0 || text->characters[text->length - 1] != '\n') {
        text_append(text, "\n");
    }
}

static void write_value(struct text *text, char kind, int64_t value) {
    if (kind == 'f') {
        text_append(text, float_text((float)as_double(value)).digits);
    } else if (kind == 'b') {
        text_append(text, value ? "true" : "false");
    } else if (kind == 'd') {
        text_format(text, "%" PRId64, value);
    } else {
        text_format(text, kind == 'p' ? "0x%" PRIx64 : "%" PRIu64, (uint64_t)value);
    }
}

static bool is_first_trace(const struct ir_instruction *at) {
    const struct ir_instruction *earlier = at->previous;
    while (earlier && earlier->opcode != IR_TRACE) {
        earlier = earlier->previous;
    }
    return !earlier && !at->region->owner;
}

static void write_heading(struct text *text, const struct ir_shader *shader,
                          const struct cpu_thread *thread) {
    if (shader->stage == IR_STAGE_KERNEL) {
        text_format(text, "kernel '%s', ", shader->name);
    } else {
        text_format(text, "draw %u, %s '%s', ", cpu_draw_of_order(thread->order),
                    ir_stages[shader->stage].noun, shader->name);
    }
    cpu_name_thread(text, shader, thread->position);
    text_append(text, ":\n");
}

void cpu_write_trace_line(struct text *text, const struct ir_shader *shader,
                          const struct cpu_thread *thread, const struct ir_instruction *at,
                          const int64_t *operands) {
    if (is_first_trace(at)) {
        write_heading(text, shader, thread);
        return;
    }
    const struct ir_position *position = ir_user_position(at->position);
    const struct ir_message *message = at->immediate.message;
    text_format(text, "%s:%u", position ? position->file : "", position ? position->line : 0);
    if (message->text && message->text[0]) {
        text_format(text, ": %s", message->text);
    }
    uint32_t total = (uint32_t)strcspn(message->operand_kinds, "l");
    uint32_t count = MINIMUM(total, CPU_MAX_PRINTED_VALUES);
    for (uint32_t i = 0; i < count; i++) {
        const char *opening = count > 1 ? " = (" : " = ";
        text_append(text, i ? ", " : opening);
        write_value(text, message->operand_kinds[i], operands[i]);
    }
    text_append(text, total > count ? ", ..." : "");
    text_append(text, count > 1 ? ")" : "");
    if (total < at->operand_count) {
        uint32_t lane = (uint32_t)operands[total];
        text_format(text, " in row %u, columns %u and %u", IR_MATRIX_ROW(lane),
                    IR_MATRIX_FIRST_COLUMN(lane), IR_MATRIX_FIRST_COLUMN(lane) + 1);
    }
    text_append(text, "\n");
}
