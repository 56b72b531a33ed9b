// Finds the values that can be a source line's first NaN, and encodes lines as NaN payloads.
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

// The standard library also makes NaNs on purpose, as for the logarithm of a negative number.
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

// By value, for each parameter of a loop: one of its users if they are all on one source line, or
// else the loop. Passing it out of the loop does not count as a use.
static const struct ir_instruction **find_only_users(struct arena *arena,
                                                     const struct ir_shader *shader) {
    const struct ir_instruction **users =
        ARENA_ARRAY(arena, const struct ir_instruction *, shader->code->value_count);
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        for (uint32_t i = 0; i < at->operand_count; i++) {
            const struct ir_value *value = at->operands[i];
            if (!value || value->kind != IR_VALUE_PARAMETER ||
                (at->opcode == IR_BREAK && at->target == value->definition)) {
                continue;
            }
            const struct ir_instruction *other = users[value->id] ? users[value->id] : at;
            bool is_alike = is_arithmetic(at) && is_arithmetic(other) &&
                            is_same_line(at->position, other->position);
            users[value->id] = is_alike ? at : value->definition;
        }
    }
    return users;
}

// A sum that only its own line uses in the next iteration is marked once, as it leaves the loop.
static bool defer_to_exit(struct cpu_nan_lines *lines, const struct ir_instruction *const *users,
                          const struct ir_instruction *back_edge, uint32_t index, uint32_t number) {
    const struct ir_instruction *loop = back_edge->target;
    const struct ir_value *parameter = &loop->parameters[index];
    const struct ir_instruction *user = users[parameter->id];
    if (loop->break_count != 1 || !user || user == loop ||
        !is_same_line(user->position, lines->positions.items[number - 1])) {
        return false;
    }
    for (uint32_t i = 0; i < loop->result_count; i++) {
        if (loop->earlier_break->operands[i] == parameter) {
            lines->number_of[loop->results[i].id] = number;
        }
    }
    return true;
}

// Only values that leave their source line are marked. That keeps the check out of long formulas
// and the standard library.
struct cpu_nan_lines cpu_find_nan_lines(struct arena *arena, const struct ir_shader *shader) {
    struct cpu_nan_lines lines = {
        .number_of = ARENA_ARRAY(arena, uint32_t, shader->code->value_count),
    };
    struct map numbers = {0};
    const struct ir_instruction **only_users = find_only_users(arena, shader);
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
            if (!position || only_looks || stays) {
                continue;
            }
            uint32_t number = number_line(arena, &lines, &numbers, position);
            if (user->opcode != IR_CONTINUE ||
                !defer_to_exit(&lines, only_users, user, i, number)) {
                lines.number_of[value->id] = number;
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
