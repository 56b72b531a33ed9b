// Finds the values that can be a line's first NaN, and codes lines as payloads.
#include "cpu/validation/nans.h"

#include <string.h>

enum {
    QUIET_NAN = 0x7fc00000,
    PAYLOAD_BITS = 22,
};

static bool is_same_line(const struct ir_position *a, const struct ir_position *b) {
    a = ir_user_position(a);
    b = ir_user_position(b);
    return a == b || (a && b && a->line == b->line && strcmp(a->file, b->file) == 0);
}

// The library also makes NaNs on purpose, as for the logarithm of a negative number.
static bool can_make_nan(const struct ir_instruction *at) {
    switch (at->opcode) {
    case IR_FLOAT_ADD:
    case IR_FLOAT_SUBTRACT:
    case IR_FLOAT_MULTIPLY:
    case IR_FLOAT_DIVIDE:
    case IR_MULTIPLY_ADD:
    case IR_SQUARE_ROOT:
    case IR_SIMD_REDUCE:
    case IR_MATRIX_MULTIPLY_ADD:
        return true;
    case IR_SELECT:
    case IR_IF:
    case IR_BLOCK:
    case IR_REINTERPRET:
        return at->position && at->position->is_library && at->position->caller;
    default:
        return false;
    }
}

static bool is_arithmetic(const struct ir_instruction *at) {
    return can_make_nan(at) && !ir_opcode_is(at->opcode, IR_CONSTRUCT) &&
           at->opcode != IR_REINTERPRET;
}

static uint32_t number_line(struct arena *arena, struct cpu_nan_lines *lines, struct map *numbers,
                            const struct ir_position *position) {
    const char *key = arena_format(arena, "%u:%s", position->line, position->file);
    struct map_entry *entry = map_insert(arena, numbers, key, strlen(key));
    if (!entry->value) {
        ARRAY_PUSH(arena, &lines->positions, position);
        entry->value = arena_copy(arena, &lines->positions.count, sizeof lines->positions.count);
    }
    return *(uint32_t *)entry->value;
}

// Only what leaves a line is marked. That keeps the check out of long formulas and the library.
struct cpu_nan_lines cpu_find_nan_lines(struct arena *arena, const struct ir_shader *shader) {
    struct cpu_nan_lines lines = {
        .number_of = ARENA_ARRAY(arena, uint32_t, shader->code->value_count),
    };
    struct map numbers = {0};
    for (const struct ir_instruction *user = shader->code->body->first; user;
         user = ir_next_in_program(user)) {
        for (uint32_t i = 0; i < user->operand_count; i++) {
            const struct ir_value *value = user->operands[i];
            if (!value || value->kind != IR_VALUE_RESULT || value->type != IR_F32 ||
                lines.number_of[value->id] || !can_make_nan(value->definition)) {
                continue;
            }
            const struct ir_position *position = ir_user_position(value->definition->position);
            bool only_looks = user->opcode >= IR_FLOAT_EQUAL && user->opcode <= IR_FLOAT_LESS_EQUAL;
            bool stays = is_arithmetic(user) && is_same_line(position, user->position);
            if (position && !only_looks && !stays) {
                lines.number_of[value->id] = number_line(arena, &lines, &numbers, position);
            }
        }
    }
    return lines;
}

// A half keeps only the top of the payload, so the number's low bits go there.
static uint32_t mirror(uint32_t bits) {
    uint32_t mirrored = 0;
    for (int i = 0; i < PAYLOAD_BITS; i++) {
        mirrored = mirrored << 1 | (bits >> i & 1);
    }
    return mirrored;
}

uint32_t cpu_nan_with_line(uint32_t number) {
    return QUIET_NAN | mirror(number);
}

const struct ir_position *cpu_line_of_nan(const struct cpu_nan_lines *lines, uint32_t bits) {
    uint32_t number = mirror(bits);
    return number - 1 < lines->positions.count ? lines->positions.items[number - 1] : NULL;
}
