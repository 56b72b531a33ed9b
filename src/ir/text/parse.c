// Reads a shader from text. It appends instructions as they stand: the builder would simplify away
// what a test wants a pass to meet.
#include "ir/text/text.h"

#include "base/error.h"
#include "base/memory.h"
#include "ir/builder/emit.h"
#include "ir/passes/passes.h"
#include "ir/text/syntax.h"
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_NESTING = 1024
};

struct parser {
    const char *at;
    uint32_t line;
    uint32_t depth;
    struct ir_shader *shader;
    struct ir_builder builder;
    struct map values;                        // By name.
    struct map constructs;                    // By label.
    struct map symbols[IR_SYMBOL_KIND_COUNT]; // By name: the immediate that refers to it.
    pw_error *error;
    bool has_succeeded;
    jmp_buf on_error;
};

// A result or a parameter, before its instruction exists.
struct definition {
    const char *name;
    enum ir_type type;
};
typedef ARRAY(struct definition) definition_list;
typedef ARRAY(struct ir_value *) value_list;

// ---- Tokens

static _Noreturn void fail(struct parser *parser, const char *what, const char *subject) {
    error_set(parser->error, RULE_IR_SYNTAX, "line %u: %s '%.*s'", parser->line, what,
              (int)MINIMUM(strcspn(subject, "\n"), 40), subject);
    longjmp(parser->on_error, 1);
}

// The next character that is neither a space nor in a comment.
static char peek(struct parser *parser) {
    parser->at += strspn(parser->at, " \t\r");
    if (*parser->at == ';') {
        parser->at += strcspn(parser->at, "\n");
    }
    return *parser->at;
}

static bool accept(struct parser *parser, char wanted) {
    bool matches = peek(parser) == wanted;
    parser->at += matches;
    parser->line += matches && wanted == '\n';
    return matches;
}

static void expect(struct parser *parser, char wanted) {
    if (!accept(parser, wanted)) {
        const char *what = arena_format(&parser->shader->scratch, "expected '%c' before", wanted);
        fail(parser, wanted == '\n' ? "expected the end of the line before" : what, parser->at);
    }
}

static void skip_empty_lines(struct parser *parser) {
    while (accept(parser, '\n')) {
    }
}

static const char *read_word(struct parser *parser) {
    peek(parser);
    const char *start = parser->at;
    while (ir_is_word_character(*parser->at)) {
        parser->at++;
    }
    if (parser->at == start) {
        fail(parser, "expected a word before", start);
    }
    return arena_copy_string(&parser->shader->arena, start, (size_t)(parser->at - start));
}

static uint64_t to_number(struct parser *parser, const char *word, int base) {
    char *end;
    uint64_t number = strtoull(word, &end, base);
    if (*end || end == word) {
        fail(parser, "expected a number, and found", word);
    }
    return number;
}

static uint8_t read_hexadecimal_byte(struct parser *parser) {
    if (strspn(parser->at, "0123456789abcdef") < 2) {
        fail(parser, "expected two hexadecimal digits before", parser->at);
    }
    parser->at += 2;
    return (uint8_t)to_number(parser, (char[]){parser->at[-2], parser->at[-1], 0}, 16);
}

// name = word | '"' (character | '\' digit digit)* '"'
static const char *read_name(struct parser *parser) {
    if (!accept(parser, '"')) {
        return read_word(parser);
    }
    struct text text = {.arena = &parser->shader->arena};
    while (!strchr("\"\n", *parser->at)) {
        char character = *parser->at++;
        if (character == '\\') {
            character = (char)read_hexadecimal_byte(parser);
        }
        text_append_bytes(&text, &character, 1);
    }
    expect(parser, '"');
    return text_string(&text);
}

static uint64_t find_word(struct parser *parser, const struct ir_field *field, const char *word) {
    for (uint64_t value = 0; ir_field_word(field, value); value++) {
        if (strcmp(ir_field_word(field, value), word) == 0) {
            return value;
        }
    }
    fail(parser, arena_format(&parser->shader->scratch, "unknown %s", field->name), word);
}

static enum ir_type read_type(struct parser *parser) {
    static const struct ir_field type = {"type", .kind = IR_FIELD_TYPE};
    return (enum ir_type)find_word(parser, &type, read_word(parser));
}

static void define(struct parser *parser, struct map *map, const char *name, void *meaning) {
    struct map_entry *entry = map_insert(&parser->shader->scratch, map, name, strlen(name));
    if (entry->value) {
        fail(parser, "there is already a", name);
    }
    entry->value = meaning;
}

static void *look_up(struct parser *parser, const struct map *map, const char *name) {
    void *meaning = map_get(map, name, strlen(name));
    if (!meaning) {
        fail(parser, "nothing above defines", name);
    }
    return meaning;
}

// ---- Declarations

static uint64_t read_field(struct parser *parser, const struct ir_field *field) {
    switch (field->kind) {
    case IR_FIELD_FLAG:
        return 1;
    case IR_FIELD_STRING:
        return (uintptr_t)read_name(parser);
    case IR_FIELD_UNSIGNED:
    case IR_FIELD_SIGNED:
        return to_number(parser, read_word(parser), 0);
    default:
        return find_word(parser, field, read_word(parser));
    }
}

// fields = ['[' word [name] (',' word [name])* ']']
static void read_fields(struct parser *parser, const struct ir_field *fields, void *record) {
    if (!accept(parser, '[')) {
        return;
    }
    do {
        const char *name = read_word(parser);
        const struct ir_field *field = fields;
        while (field->name && strcmp(field->name, name) != 0) {
            field++;
        }
        if (!field->name) {
            fail(parser, "unknown field", name);
        }
        uint64_t value = read_field(parser, field);
        memcpy((char *)record + field->offset, &value, field->size);
    } while (accept(parser, ','));
    expect(parser, ']');
}

// symbol = '$' name ['#' number]
static const char *read_symbol(struct parser *parser, const char **name) {
    expect(parser, '$');
    *name = read_name(parser);
    return accept(parser, '#')
               ? arena_format(&parser->shader->scratch, "%s#%s", *name, read_word(parser))
               : *name;
}

static const struct ir_variable *read_variable(struct parser *parser, const char *name) {
    struct ir_variable *variable = ARENA_NEW(&parser->shader->arena, struct ir_variable);
    variable->name = name;
    read_fields(parser, ir_variable_fields, variable);
    variable->alignment = MAXIMUM(variable->alignment, 1);
    if (accept(parser, '=')) {
        const char *digits = read_word(parser);
        if (strlen(digits) != 2 * (size_t)variable->size) {
            fail(parser, "the size does not match the contents of", name);
        }
        uint8_t *contents = arena_allocate(&parser->shader->arena, variable->size, 1);
        for (size_t i = 0; i < variable->size; i++) {
            contents[i] = to_number(parser, (char[]){digits[2 * i], digits[2 * i + 1], 0}, 16);
        }
        variable->contents = contents;
    }
    return variable;
}

// declaration = ('binding' | 'input' | 'output' | 'variable') symbol fields ['=' digits]
static void read_declaration(struct parser *parser, enum ir_symbol_kind kind) {
    struct ir_shader *shader = parser->shader;
    union ir_immediate *reference = ARENA_NEW(&shader->scratch, union ir_immediate);
    const char *name;
    define(parser, &parser->symbols[kind], read_symbol(parser, &name), reference);
    if (kind == IR_SYMBOL_VARIABLE) {
        reference->variable = read_variable(parser, name);
    } else if (kind == IR_SYMBOL_BINDING) {
        reference->slot.index = shader->bindings.count;
        ARRAY_PUSH(&shader->arena, &shader->bindings, {name});
        read_fields(parser, ir_binding_fields, &ARRAY_LAST(&shader->bindings));
    } else {
        struct ir_stage_value value = {name};
        read_fields(parser, ir_stage_value_fields, &value);
        if (kind == IR_SYMBOL_INPUT) {
            reference->slot.index = shader->inputs.count;
            ARRAY_PUSH(&shader->arena, &shader->inputs, value);
        } else {
            reference->slot.index = shader->outputs.count;
            ARRAY_PUSH(&shader->arena, &shader->outputs, value);
        }
    }
    expect(parser, '\n');
}

// ---- Code

// operand = '%' word | '_' | 'true' | 'false' | number [':' type]
static struct ir_value *read_operand(struct parser *parser) {
    if (accept(parser, '%')) {
        return look_up(parser, &parser->values, read_word(parser));
    }
    const char *word = read_word(parser);
    if (strcmp(word, "_") == 0) {
        return NULL;
    }
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0) {
        return ir_constant(&parser->builder, IR_BOOL, *word == 't');
    }
    bool is_bits = strncmp(word, "0x", 2) == 0;
    enum ir_type type = !is_bits && strpbrk(word, ".e") ? IR_F32 : IR_I32;
    type = accept(parser, ':') ? read_type(parser) : type;
    if (is_bits || !ir_is_float(type)) {
        return ir_constant(&parser->builder, type, to_number(parser, word, is_bits ? 16 : 10));
    }
    char *end;
    float number = strtof(word, &end);
    if (*end) {
        fail(parser, "expected a number, and found", word);
    }
    return ir_float(&parser->builder, type, number);
}

// definition = '%' word ':' type
static enum ir_type read_definition(struct parser *parser, definition_list *list) {
    expect(parser, '%');
    const char *name = read_word(parser);
    expect(parser, ':');
    ARRAY_PUSH(&parser->shader->scratch, list, {name, read_type(parser)});
    return ARRAY_LAST(list).type;
}

static struct ir_value *make_values(struct parser *parser, struct ir_instruction *instruction,
                                    enum ir_value_kind kind, definition_list list) {
    struct ir_value *values = ir_new_values(parser->builder.code, instruction, kind, list.count);
    for (uint32_t i = 0; i < list.count; i++) {
        values[i].type = list.items[i].type;
        define(parser, &parser->values, list.items[i].name, &values[i]);
    }
    return values;
}

// immediate = [symbol] fields
static union ir_immediate read_immediate(struct parser *parser, enum ir_opcode opcode) {
    struct ir_immediate_syntax syntax = ir_syntax_of(opcode);
    union ir_immediate immediate = {0};
    void *record = &immediate;
    if (syntax.symbol != IR_SYMBOL_NONE) {
        const char *name;
        const char *symbol = read_symbol(parser, &name);
        immediate = *(union ir_immediate *)look_up(parser, &parser->symbols[syntax.symbol], symbol);
    } else if (syntax.pointee_size) {
        record = arena_allocate(&parser->shader->arena, 1, syntax.pointee_size);
        immediate.pointer = record;
    }
    read_fields(parser, syntax.fields, record);
    return immediate;
}

// operands = [operand (',' operand)*]. A loop has `definition '=' operand` in place of each, and a
// function has a definition.
static value_list read_operands(struct parser *parser, enum ir_opcode opcode,
                                definition_list *parameters) {
    struct arena *scratch = &parser->shader->scratch;
    value_list operands = {0};
    for (bool has_more = !strchr("{\n", peek(parser)); has_more; has_more = accept(parser, ',')) {
        if (opcode == IR_FUNCTION) {
            enum ir_type type = read_definition(parser, parameters);
            ARRAY_PUSH(scratch, &operands, ir_constant(&parser->builder, type, 0));
            continue;
        }
        if (opcode == IR_LOOP) {
            read_definition(parser, parameters);
            expect(parser, '=');
        }
        ARRAY_PUSH(scratch, &operands, read_operand(parser));
    }
    while (ir_opcodes[opcode].operand_count == IR_TEXTURE_OPERAND_COUNT &&
           operands.count < IR_TEXTURE_OPERAND_COUNT) {
        ARRAY_PUSH(scratch, &operands, NULL);
    }
    return operands;
}

static void read_region(struct parser *parser, struct ir_region *region);

static struct ir_region *read_inner_region(struct parser *parser, struct ir_instruction *owner) {
    struct ir_region *region = ARENA_NEW(&parser->builder.code->arena, struct ir_region);
    region->owner = owner;
    if (++parser->depth > DEEPEST_NESTING) {
        fail(parser, "constructs are nested too deeply at", parser->at);
    }
    read_region(parser, region);
    parser->depth--;
    region->is_closed = true;
    parser->builder.region = owner->region;
    return region;
}

// regions = region ['else' region]
static void read_regions(struct parser *parser, struct ir_instruction *construct) {
    construct->body = read_inner_region(parser, construct);
    if (construct->opcode == IR_IF) {
        if (peek(parser) != 'e' || strcmp(read_word(parser), "else") != 0) {
            fail(parser, "an 'if' needs its", "else");
        }
        construct->otherwise = read_inner_region(parser, construct);
    }
}

// instruction = [definition (',' definition)* '='] opcode ['@' word] immediate operands [regions]
static void read_instruction(struct parser *parser) {
    static const struct ir_field opcodes = {"opcode", .kind = IR_FIELD_OPCODE};
    struct ir_builder *builder = &parser->builder;
    if (!ir_is_reachable(builder)) {
        fail(parser, "expected '}' after a terminator, and found", parser->at);
    }
    struct ir_position position = {"text", parser->line, 1, parser->shader->name};
    builder->position = arena_copy(&parser->shader->arena, &position, sizeof position);
    definition_list results = {0};
    if (peek(parser) == '%') {
        do {
            read_definition(parser, &results);
        } while (accept(parser, ','));
        expect(parser, '=');
    }
    enum ir_opcode opcode = (enum ir_opcode)find_word(parser, &opcodes, read_word(parser));
    bool is_jump = opcode == IR_BREAK || opcode == IR_CONTINUE;
    const char *label = NULL;
    if (is_jump || opcode == IR_CALL || ir_opcode_is(opcode, IR_CONSTRUCT)) {
        expect(parser, '@');
        label = read_word(parser);
    }
    union ir_immediate immediate = read_immediate(parser, opcode);
    definition_list parameters = {0};
    value_list operands = read_operands(parser, opcode, &parameters);
    if (is_jump) {
        ir_jump(builder, opcode, look_up(parser, &parser->constructs, label), operands.items,
                operands.count);
        return;
    }
    struct ir_instruction *instruction = ir_append(builder, opcode, operands.items, operands.count);
    instruction->immediate = immediate;
    instruction->results = make_values(parser, instruction, IR_VALUE_RESULT, results);
    instruction->result_count = results.count;
    instruction->parameters = make_values(parser, instruction, IR_VALUE_PARAMETER, parameters);
    if (opcode == IR_CALL) {
        instruction->callee = look_up(parser, &parser->constructs, label);
    } else if (label) {
        define(parser, &parser->constructs, label, instruction);
        read_regions(parser, instruction);
    }
}

// region = '{' '\n' (instruction '\n')* '}'
static void read_region(struct parser *parser, struct ir_region *region) {
    parser->builder.region = region;
    expect(parser, '{');
    for (skip_empty_lines(parser); !accept(parser, '}'); skip_empty_lines(parser)) {
        read_instruction(parser);
        if (peek(parser) != '}') {
            expect(parser, '\n');
        }
    }
}

static enum ir_symbol_kind symbol_kind_of(const char *word) {
    enum ir_symbol_kind kind = IR_SYMBOL_KIND_COUNT - 1;
    while (kind != IR_SYMBOL_NONE && strcmp(ir_symbol_words[kind], word) != 0) {
        kind--;
    }
    return kind;
}

// shader = declaration* ('vertex' | 'fragment' | 'kernel') name fields region
static enum ir_stage find_stage(struct parser *parser, const char *word) {
    for (enum ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (strcmp(ir_stages[stage].name, word) == 0) {
            return stage;
        }
    }
    fail(parser, "unknown stage", word);
}

static void read_shader(struct parser *parser) {
    struct ir_shader *shader = parser->shader;
    skip_empty_lines(parser);
    const char *word = read_word(parser);
    for (; symbol_kind_of(word) != IR_SYMBOL_NONE; word = read_word(parser)) {
        read_declaration(parser, symbol_kind_of(word));
        skip_empty_lines(parser);
    }
    shader->stage = find_stage(parser, word);
    shader->name = read_name(parser);
    read_fields(parser, ir_shader_fields, shader);
    read_region(parser, shader->code->body);
    skip_empty_lines(parser);
    if (peek(parser)) {
        fail(parser, "expected the end of the text before", parser->at);
    }
}

static void parse(void *context) {
    struct parser *parser = context;
    if (setjmp(parser->on_error)) {
        return;
    }
    read_shader(parser);
    if (ir_validate(parser->shader, parser->error)) {
        ir_summarize(parser->shader);
        parser->has_succeeded = true;
    }
}

struct ir_shader *ir_parse(const char *source, pw_error *error) {
    struct ir_shader *shader = ir_shader_create(IR_STAGE_KERNEL, "");
    struct parser parser = {.at = source, .line = 1, .shader = shader, .error = error};
    if (shader) {
        parser.builder = ir_builder_begin(shader);
    }
    if (!shader || !memory_guard(parse, &parser)) {
        error_out_of_memory(error);
    }
    if (!parser.has_succeeded) {
        ir_shader_destroy(shader);
        return NULL;
    }
    return shader;
}
