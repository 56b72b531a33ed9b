// A generated kernel, with its dispatch and the memory that it starts from.
//
// generate.c makes one from a seed, print.c gives its source, model.c works out what it must leave
// in memory, and kernels_test.c runs the source through the public API and compares. None of them
// uses any part of the compiler, so they hold whatever becomes of it.
#pragma once

#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "scalars.h"

enum {
    LANE_COUNT = 32,
    MOST_SIMDGROUPS = 32,
    MOST_COMPONENTS = 6,
    MATRIX_SIDE = 8,
};

// ---- Memory

enum space {
    DEVICE,
    THREADGROUP,
    CONSTANT,
    THREAD,
};

enum form {
    PLAIN, // A scalar or a vector.
    PACKED,
    RECORD, // A struct that holds an array.
};

struct element {
    enum scalar type;
    uint32_t count;
    enum form form;
};

static inline uint32_t stride_of(struct element element) {
    return scalars[element.type].size *
           (element.form == PLAIN && element.count == 3 ? 4 : element.count);
}

static inline uint32_t alignment_of(struct element element) {
    return element.form == PLAIN ? stride_of(element) : scalars[element.type].size;
}

// A buffer or an array.
struct object {
    uint32_t id;
    enum space space;
    bool is_argument;
    uint32_t size;
    uint8_t *contents; // At the start. NULL in threadgroup and thread space.
    // Buffers only.
    uint64_t skipped;  // So many zeros come before `contents`, to make a buffer of gigabytes.
    bool ends_at_page; // Which end touches a guard page.
};

struct pointer {
    const char *name;
    uint32_t id;
    enum space space;
    struct element element;
    bool is_writable;
    // For an argument or an array. A pointer variable has no object.
    const struct object *object;
    uint64_t bound_offset;
    // The indices that are meant to be in range.
    uint64_t first_index;
    uint32_t index_count;
};

// ---- Expressions

struct variable {
    const char *name;
    uint32_t id;
    enum scalar type;
    bool is_assignable;
};

// The first variables are the kernel's built-in arguments. Each vector takes three.
enum builtin {
    GRID_POSITION = 0,
    LOCAL_POSITION = 3,
    GROUP_POSITION = 6,
    GROUP_SIZE = 9,
    // These tell which threads share a SIMD-group.
    LOCAL_INDEX = 12,
    LANE,
    SIMDGROUP_INDEX,
    BUILTIN_COUNT,
};

enum group_function {
    REDUCE, // These three take their operation from the expression.
    SCAN_INCLUSIVE,
    SCAN_EXCLUSIVE,
    BROADCAST_FIRST,
    SHUFFLE, // From here to ROTATE_DOWN, a second operand names a lane.
    SHUFFLE_XOR,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    ROTATE_DOWN,
    BALLOT,
    ACTIVE_MASK,
    ANY,
    ALL,
    IS_FIRST,
    GROUP_FUNCTION_COUNT,
};

enum expression_kind {
    LITERAL,
    VARIABLE,
    OPERATION,
    CONVERSION,
    REINTERPRETATION,
    CONDITIONAL, // Evaluates only one of its last two operands.
    GROUP_CALL,
    LOAD, // One component.
};

struct place {
    const struct pointer *pointer;
    const struct expression *index;
    uint32_t component;
};

struct expression {
    enum expression_kind kind;
    enum scalar type;
    uint64_t value;
    const struct variable *variable;
    enum operation operation;
    enum group_function function;
    uint32_t width; // 32, or 4 for a quad.
    struct place place;
    const struct expression *operands[3];
};

// ---- Statements

enum statement_kind {
    DECLARE,         // variables[0] = values[0]
    ASSIGN,          // The same.
    LOAD_ELEMENT,    // A variable for each component of `source`.
    STORE_ELEMENT,   // target = values
    STORE_COMPONENT, // target = values[0]
    COPY_ELEMENT,    // target = source
    // `operation` with values[0] on `target`. The old value goes to variables[0], if there is one.
    ATOMIC,
    DECLARE_POINTER, // target.pointer = (values[0] ? other : source.pointer) + source.index
    ADVANCE_POINTER, // target.pointer += target.index
    // Stores A B + B A and then A A at `target`. The 8x8 matrices A and B start at `source` and one
    // row later.
    MATRIX_PRODUCT,
    BARRIER,             // For device and threadgroup memory.
    THREADGROUP_BARRIER, // For threadgroup memory alone.
    SIMDGROUP_BARRIER,
    BREAK,
    CONTINUE,
    RETURN,
    IF,     // values[0], blocks[0], blocks[1]
    SWITCH, // values[0] picks blocks[0], [1] or [2] for any other value; each falls into the next.
    FOR,    // variables[0] = values[0]; values[1]; variables[0] += values[2]
    DO,     // The same, with no test before the first turn.
};

struct block {
    ARRAY(struct statement *) statements;
    bool was_entered; // Set by the model.
};

struct statement {
    enum statement_kind kind;
    const char *name; // Of the element that LOAD_ELEMENT declares.
    const struct variable *variables[MOST_COMPONENTS];
    const struct expression *values[MOST_COMPONENTS];
    struct place target, source;
    const struct pointer *other;
    enum operation operation;
    struct block blocks[3];
};

struct program {
    struct arena arena;
    uint32_t threads[3];
    uint32_t group_size[3];
    ARRAY(struct object *) objects;
    ARRAY(struct pointer *) roots; // Arguments and arrays. An argument's index is its place here.
    uint32_t variable_count;
    uint32_t pointer_count;
    struct block body;
};

static inline uint32_t volume_of(const uint32_t size[3]) {
    return size[0] * size[1] * size[2];
}

// ---- generate.c and print.c

void generate_program(struct program *program, uint64_t seed); // Release its arena afterwards.
const char *print_program(struct program *program);
const char *spell_component(struct arena *arena, const char *whole, struct element element,
                            uint32_t component);

// ---- model.c

struct outcome {
    // False if Metal allows several results, as after a race or a barrier that some threads miss.
    bool is_defined;
    bool strays;        // Some access is outside its object.
    bool loses_stores;  // A store outside a buffer is among them.
    uint8_t **contents; // By object.
};

// The outcome lives in `arena`.
struct outcome run_model(struct arena *arena, struct program *program);
