// Writes a program as Metal source.
#include "program.h"

#include "base/containers/text.h"
#include <inttypes.h>
#include <string.h>

static const char prelude[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "#pragma METAL fp contract(off)\n"
    "template <typename T, int count> struct record { T members[count]; };\n";

static const char builtins[] = "    uint3 grid [[thread_position_in_grid]],\n"
                               "    uint3 local [[thread_position_in_threadgroup]],\n"
                               "    uint3 group [[threadgroup_position_in_grid]],\n"
                               "    uint3 size [[threads_per_threadgroup]],\n"
                               "    uint index [[thread_index_in_threadgroup]],\n"
                               "    uint lane [[thread_index_in_simdgroup]],\n"
                               "    uint simdgroup [[simdgroup_index_in_threadgroup]]) {\n";

static const char *const space_names[] = {"device", "threadgroup", "constant", "thread"};

struct printer {
    struct arena *arena;
    struct text text;
    int depth;
    bool makes_functions;
};

// ---- Expressions

static const char *spell(struct arena *arena, const struct expression *expression);

static const char *spell_element(struct arena *arena, struct element element) {
    const char *name = scalars[element.type].name;
    if (element.form == RECORD) {
        return arena_format(arena, "record<%s, %u>", name, element.count);
    }
    const char *prefix = element.form == PACKED ? "packed_" : "";
    return element.count == 1 ? name : arena_format(arena, "%s%s%u", prefix, name, element.count);
}

static const char *spell_literal(struct arena *arena, enum scalar type, uint64_t value) {
    const char *name = scalars[type].name;
    if (is_float(type)) {
        return arena_format(arena, "%s(%af)", name, (double)to_real(type, value));
    }
    return value + 100000 < 200000 ? arena_format(arena, "%s(%" PRId64 ")", name, (int64_t)value)
                                   : arena_format(arena, "%s(%#" PRIx64 "ul)", name, value);
}

static const char *spell_place(struct arena *arena, struct place place) {
    return arena_format(arena, "%s[%s]", place.pointer->name, spell(arena, place.index));
}

const char *spell_component(struct arena *arena, const char *whole, struct element element,
                            uint32_t component) {
    if (element.form == RECORD) {
        return arena_format(arena, "%s.members[%u]", whole, component);
    }
    return element.count == 1 ? whole : arena_format(arena, "%s.%c", whole, "xyzw"[component]);
}

static const char *spell_part(struct arena *arena, struct place place) {
    return spell_component(arena, spell_place(arena, place), place.pointer->element,
                           place.component);
}

// Puts the operands in place of $0, $1 and $2, and converts the result to the expression's type.
static const char *substitute(struct arena *arena, const char *source,
                              const struct expression *expression) {
    struct text text = {.arena = arena};
    text_format(&text, "%s(", scalars[expression->type].name);
    for (; *source; source++) {
        if (*source == '$') {
            text_append(&text, spell(arena, expression->operands[*++source - '0']));
        } else {
            text_append_bytes(&text, source, 1);
        }
    }
    text_append(&text, ")");
    return text_string(&text);
}

static const char *group_call_source(struct arena *arena, const struct expression *call) {
    static const char *const reductions[] = {
        [ADD] = "sum", [MULTIPLY] = "product", [AND] = "and",      [OR] = "or",
        [XOR] = "xor", [LEAST] = "min",        [GREATEST] = "max",
    };
    static const char *const names[GROUP_FUNCTION_COUNT] = {
        [REDUCE] = "",
        [SCAN_INCLUSIVE] = "prefix_inclusive_",
        [SCAN_EXCLUSIVE] = "prefix_exclusive_",
        [BROADCAST_FIRST] = "broadcast_first",
        [SHUFFLE] = "shuffle",
        [SHUFFLE_XOR] = "shuffle_xor",
        [SHUFFLE_UP] = "shuffle_up",
        [SHUFFLE_DOWN] = "shuffle_down",
        [ROTATE_DOWN] = "shuffle_rotate_down",
        [BALLOT] = "ballot",
        [ACTIVE_MASK] = "active_threads_mask",
        [ANY] = "any",
        [ALL] = "all",
        [IS_FIRST] = "is_first",
    };
    const char *arguments = call->operands[1] ? "$0, $1" : call->operands[0] ? "$0" : "";
    return arena_format(
        arena, "%s_%s%s(%s)", call->width == LANE_COUNT ? "simd" : "quad", names[call->function],
        call->function <= SCAN_EXCLUSIVE ? reductions[call->operation] : "", arguments);
}

static const char *spell(struct arena *arena, const struct expression *expression) {
    switch (expression->kind) {
    case LITERAL:
        return spell_literal(arena, expression->type, expression->value);
    case VARIABLE:
        return expression->variable->name;
    case OPERATION:
        return substitute(arena, operations[expression->operation].source, expression);
    case CONVERSION:
        return substitute(arena, "$0", expression);
    case REINTERPRETATION:
        return arena_format(arena, "as_type<%s>(%s)", scalars[expression->type].name,
                            spell(arena, expression->operands[0]));
    case CONDITIONAL:
        return substitute(arena, "$0 ? $1 : $2", expression);
    case GROUP_CALL:
        return substitute(arena, group_call_source(arena, expression), expression);
    default:
        return spell_part(arena, expression->place);
    }
}

// ---- Statements

static PRINTF_LIKE(2, 3) void line(struct printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format(&printer->text, "%*s%s\n", 4 * printer->depth, "",
                arena_format_list(printer->arena, format, arguments));
    va_end(arguments);
}

static const char *spell_pointer_type(struct arena *arena, const struct pointer *pointer) {
    return arena_format(arena, "%s%s %s *", pointer->is_writable ? "" : "const ",
                        space_names[pointer->space], spell_element(arena, pointer->element));
}

static const char *construct(struct arena *arena, struct element element,
                             const char *const *components) {
    struct text text = {.arena = arena};
    text_format(&text, "%s%s", spell_element(arena, element), element.form == RECORD ? "{{" : "(");
    for (uint32_t i = 0; i < element.count; i++) {
        text_format(&text, "%s%s", i ? ", " : "", components[i]);
    }
    text_append(&text, element.form == RECORD ? "}}" : ")");
    return text_string(&text);
}

static void print_atomic(struct printer *printer, const struct statement *statement,
                         const char *operand) {
    static const char *const names[] = {
        [ADD] = "add", [SUBTRACT] = "sub", [AND] = "and",      [OR] = "or",
        [XOR] = "xor", [LEAST] = "min",    [GREATEST] = "max",
    };
    enum scalar type = statement->values[0]->type;
    const struct variable *old = statement->variables[0];
    line(printer, "%satomic_%s%s_explicit((%s atomic_%s *)(%s + %s), %s, memory_order_relaxed);",
         old ? arena_format(printer->arena, "%s %s = ", scalars[type].name, old->name) : "",
         type == ULONG ? "" : "fetch_", names[statement->operation],
         space_names[statement->target.pointer->space], scalars[type].name,
         statement->target.pointer->name, spell(printer->arena, statement->target.index), operand);
}

static void print_pointer(struct printer *printer, const struct statement *statement,
                          const char *condition) {
    struct arena *arena = printer->arena;
    const char *type = spell_pointer_type(arena, statement->target.pointer);
    const char *base = arena_format(arena, "(%s)%s", type, statement->source.pointer->name);
    if (statement->other) {
        base = arena_format(arena, "(%s ? (%s)%s : %s)", condition, type, statement->other->name,
                            base);
    }
    line(printer, "%s%s = %s + %s;", type, statement->target.pointer->name, base,
         spell(arena, statement->source.index));
}

static void print_matrix_product(struct printer *printer, const struct statement *statement) {
    const char *source = spell_place(printer->arena, statement->source);
    const char *target = spell_place(printer->arena, statement->target);
    line(printer, "{ simdgroup_%s8x8 a, b; simdgroup_float8x8 c(0.0f), d(0.0f);",
         scalars[statement->source.pointer->element.type].name);
    line(printer, "  simdgroup_load(a, &%s, 8); simdgroup_load(b, &%s + 8, 8);", source, source);
    line(printer, "  simdgroup_multiply_accumulate(c, a, b, c);");
    line(printer, "  simdgroup_multiply_accumulate(d, a, a, d);");
    line(printer, "  simdgroup_multiply_accumulate(c, b, a, c);");
    line(printer, "  simdgroup_store(c, &%s, 8); simdgroup_store(d, &%s + 64, 8); }", target,
         target);
}

static void print_statement(struct printer *printer, const struct statement *statement);

static void print_block(struct printer *printer, const struct block *block, const char *after) {
    printer->depth++;
    ARRAY_FOR_EACH(statement, &block->statements) {
        print_statement(printer, *statement);
    }
    printer->depth--;
    line(printer, "%s", after);
}

static void print_compound(struct printer *printer, const struct statement *statement,
                           const char *const *values) {
    const struct block *blocks = statement->blocks;
    const struct variable *counter = statement->variables[0];
    switch (statement->kind) {
    case IF:
        line(printer, "if (%s) {", values[0]);
        print_block(printer, &blocks[0], "} else {");
        print_block(printer, &blocks[1], "}");
        break;
    case SWITCH:
        line(printer, "switch (%s) { case 0: {", values[0]);
        print_block(printer, &blocks[0], "} case 1: {");
        print_block(printer, &blocks[1], "} default: {");
        print_block(printer, &blocks[2], "} }");
        break;
    case FOR:
        line(printer, "for (%s %s = %s; %s; %s += %s) {", scalars[counter->type].name,
             counter->name, values[0], values[1], counter->name, values[2]);
        print_block(printer, blocks, "}");
        break;
    default:
        line(printer, "%s %s = %s; do {", scalars[counter->type].name, counter->name, values[0]);
        print_block(printer, blocks,
                    arena_format(printer->arena, "} while (%s += %s, %s);", counter->name,
                                 values[2], values[1]));
    }
}

// Whether it jumps out of itself, given which jumps the statements around it inside would catch.
static bool jumps_out(const struct statement *statement, bool is_in_loop, bool is_in_switch) {
    enum statement_kind kind = statement->kind;
    bool jumps = kind == RETURN || (kind == CONTINUE && !is_in_loop) ||
                 (kind == BREAK && !is_in_loop && !is_in_switch);
    for (size_t i = 0; i < COUNT_OF(statement->blocks); i++) {
        ARRAY_FOR_EACH(inner, &statement->blocks[i].statements) {
            jumps |= jumps_out(*inner, is_in_loop || kind >= FOR, is_in_switch || kind == SWITCH);
        }
    }
    return jumps;
}

// In every third kernel, compound statements become functions where they can. The padding
// keeps the compiler from taking them for too small to be worth a call.
static void print_compound_or_call(struct printer *printer, const struct statement *statement,
                                   const char *const *values) {
    bool is_called =
        printer->makes_functions && statement->kind != DO && !jumps_out(statement, false, false);
    if (is_called) {
        line(printer, "[&]() __attribute__((noinline)) { (void)(PAD(PAD(PAD(PAD(0)))));");
    }
    print_compound(printer, statement, values);
    if (is_called) {
        line(printer, "}();");
    }
}

static void print_statement(struct printer *printer, const struct statement *statement) {
    static const char *const fixed[] = {
        [BARRIER] = "threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup)",
        [THREADGROUP_BARRIER] = "threadgroup_barrier(mem_flags::mem_threadgroup)",
        [SIMDGROUP_BARRIER] = "simdgroup_barrier(mem_flags::mem_none)",
        [BREAK] = "break",
        [CONTINUE] = "continue",
        [RETURN] = "return",
    };
    struct arena *arena = printer->arena;
    const char *values[MOST_COMPONENTS] = {0};
    for (uint32_t i = 0; i < MOST_COMPONENTS && statement->values[i]; i++) {
        values[i] = spell(arena, statement->values[i]);
    }
    const struct variable *variable = statement->variables[0];
    struct place target = statement->target;
    switch (statement->kind) {
    case DECLARE:
        line(printer, "%s %s = %s;", scalars[variable->type].name, variable->name, values[0]);
        break;
    case ASSIGN:
        line(printer, "%s = %s;", variable->name, values[0]);
        break;
    case LOAD_ELEMENT:
        line(printer, "%s %s = %s;", spell_element(arena, statement->source.pointer->element),
             statement->name, spell_place(arena, statement->source));
        break;
    case STORE_ELEMENT:
        line(printer, "%s = %s;", spell_place(arena, target),
             construct(arena, target.pointer->element, values));
        break;
    case STORE_COMPONENT:
        line(printer, "%s = %s;", spell_part(arena, target), values[0]);
        break;
    case COPY_ELEMENT:
        line(printer, "%s = %s;", spell_place(arena, target),
             spell_place(arena, statement->source));
        break;
    case ATOMIC:
        print_atomic(printer, statement, values[0]);
        break;
    case DECLARE_POINTER:
        print_pointer(printer, statement, values[0]);
        break;
    case ADVANCE_POINTER:
        line(printer, "%s += %s;", target.pointer->name, spell(arena, target.index));
        break;
    case MATRIX_PRODUCT:
        print_matrix_product(printer, statement);
        break;
    case BARRIER ... RETURN:
        line(printer, "%s;", fixed[statement->kind]);
        break;
    default:
        print_compound_or_call(printer, statement, values);
    }
}

// ---- The kernel

static const char *spell_contents(struct arena *arena, const struct pointer *array) {
    struct element element = array->element;
    size_t size = scalars[element.type].size;
    struct text text = {.arena = arena};
    for (size_t start = 0; start < array->object->size; start += stride_of(element)) {
        const char *components[MOST_COMPONENTS] = {0};
        for (uint32_t i = 0; i < element.count; i++) {
            uint64_t bits = 0;
            memcpy(&bits, array->object->contents + start + i * size, size);
            components[i] = spell_literal(arena, element.type, wrap(element.type, bits));
        }
        text_format(&text, "%s, ", construct(arena, element, components));
    }
    return text_string(&text);
}

static void print_arrays(struct printer *printer, const struct program *program, enum space space) {
    struct arena *arena = printer->arena;
    ARRAY_FOR_EACH(root, &program->roots) {
        const struct pointer *array = *root;
        if (array->space != space || array->object->is_argument) {
            continue;
        }
        const char *contents = space == CONSTANT ? spell_contents(arena, array) : "";
        line(printer, "%s %s %s[%u]%s;", space_names[space], spell_element(arena, array->element),
             array->name, array->index_count,
             space == THREADGROUP ? "" : arena_format(arena, " = {%s}", contents));
    }
}

const char *print_program(struct program *program) {
    struct printer printer = {&program->arena, {.arena = &program->arena}};
    printer.makes_functions = program->variable_count % 3 == 0;
    const uint32_t *threads = program->threads;
    const uint32_t *size = program->group_size;
    line(&printer, "%s// %u x %u x %u threads, in groups of %u x %u x %u", prelude, threads[0],
         threads[1], threads[2], size[0], size[1], size[2]);
    line(&printer, "#define PAD(x) (x | x | x | x)");
    print_arrays(&printer, program, CONSTANT);
    line(&printer, "kernel void generated(");
    printer.depth++;
    for (uint32_t i = 0; i < program->roots.count; i++) {
        const struct pointer *root = program->roots.items[i];
        if (root->object->is_argument) {
            line(&printer, "%s%s [[%s(%u)]], // %" PRIu64 " bytes, bound at %" PRIu64,
                 spell_pointer_type(printer.arena, root), root->name,
                 root->space == THREADGROUP ? "threadgroup" : "buffer", i,
                 root->object->skipped + root->object->size, root->bound_offset);
        }
    }
    text_append(&printer.text, builtins);
    print_arrays(&printer, program, THREADGROUP);
    print_arrays(&printer, program, THREAD);
    printer.depth--;
    print_block(&printer, &program->body, "}");
    return text_string(&printer.text);
}
