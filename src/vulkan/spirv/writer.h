// Assembles a SPIR-V module, section by section.
#pragma once

#include "base/containers/array.h"
#include "base/containers/map.h"
#include "ir/types.h"
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

// Zero is none.
typedef uint32_t spirv_id;

typedef ARRAY(uint32_t) spirv_words;

struct spirv_operands {
    const uint32_t *words;
    size_t count;
};

// The operands are evaluated once, in no certain order.
#define OPERANDS(...)                                         \
    ((struct spirv_operands){(const uint32_t[]){__VA_ARGS__}, \
                             sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define NO_OPERANDS ((struct spirv_operands){0})

// In the order in which they make up a module.
enum spirv_section {
    SPIRV_CAPABILITIES,
    SPIRV_EXTENSIONS,
    SPIRV_PREAMBLE,
    SPIRV_MODES,
    SPIRV_DECORATIONS,
    SPIRV_DECLARATIONS,
    SPIRV_LOCALS, // The start of the function, where its variables must be.
    SPIRV_BODY,
    SPIRV_SECTION_COUNT,
};

struct spirv_writer {
    struct arena *arena;
    spirv_words sections[SPIRV_SECTION_COUNT];
    spirv_words globals; // The entry point lists every variable that it uses.
    struct map known;    // What has been written that must not be repeated, by its words.
    spirv_id scalar_types[IR_TYPE_COUNT];
    spirv_id last_id;
    spirv_id function;
    spirv_id glsl;
    spirv_id label; // Of the block being written.
};

void spirv_begin_module(struct spirv_writer *writer, struct arena *arena);
// Ends the function, and begins a new entry point that calls it. The new function can have no
// variables.
void spirv_continue_after_call(struct spirv_writer *writer);
spirv_words spirv_end_module(struct spirv_writer *writer, SpvExecutionModel model);

static inline spirv_id spirv_new_id(struct spirv_writer *writer) {
    return ++writer->last_id;
}

void spirv_write(struct spirv_writer *writer, enum spirv_section section, SpvOp opcode,
                 struct spirv_operands operands);

// Where an id is kept for `key`, which begins with an opcode. It holds zero at first.
spirv_id *spirv_remember(struct spirv_writer *writer, struct spirv_operands key);

// These may be repeated. `extension` may be NULL.
void spirv_capability(struct spirv_writer *writer, SpvCapability capability, const char *extension);
void spirv_mode(struct spirv_writer *writer, SpvExecutionMode mode, struct spirv_operands operands);
void spirv_decorate(struct spirv_writer *writer, spirv_id target, struct spirv_operands decoration);

bool spirv_has_capability(struct spirv_writer *writer, SpvCapability capability);

// Types and constants are declared once. Integers are unsigned; bfloat is its bits; thread and
// threadgroup pointers have 32 bits, and other pointers and handles 64.
spirv_id spirv_declare_type(struct spirv_writer *writer, SpvOp opcode,
                            struct spirv_operands operands);
spirv_id spirv_declare_constant(struct spirv_writer *writer, SpvOp opcode, spirv_id type,
                                struct spirv_operands operands);
enum ir_type spirv_representation(enum ir_type type);
spirv_id spirv_type(struct spirv_writer *writer, enum ir_type type);
spirv_id spirv_signed_type(struct spirv_writer *writer);
// A count of 1 gives the scalar.
spirv_id spirv_vector_type(struct spirv_writer *writer, spirv_id scalar, uint32_t count);
spirv_id spirv_array_type(struct spirv_writer *writer, spirv_id element, uint32_t count);
spirv_id spirv_pointer_type(struct spirv_writer *writer, SpvStorageClass storage, spirv_id type);
spirv_id spirv_constant(struct spirv_writer *writer, enum ir_type type, uint64_t bits);
spirv_id spirv_uint(struct spirv_writer *writer, uint32_t value);
spirv_id spirv_float(struct spirv_writer *writer, float value);
spirv_id spirv_variable(struct spirv_writer *writer, SpvStorageClass storage, spirv_id type);

// Instructions of the body that have a result.
spirv_id spirv_instruction(struct spirv_writer *writer, SpvOp opcode, spirv_id type,
                           struct spirv_operands operands);
spirv_id spirv_unary(struct spirv_writer *writer, SpvOp opcode, enum ir_type type, spirv_id a);
spirv_id spirv_binary(struct spirv_writer *writer, SpvOp opcode, enum ir_type type, spirv_id a,
                      spirv_id b);
spirv_id spirv_select(struct spirv_writer *writer, enum ir_type type, spirv_id condition,
                      spirv_id if_true, spirv_id if_false);
spirv_id spirv_glsl(struct spirv_writer *writer, enum GLSLstd450 function, spirv_id type,
                    struct spirv_operands operands);

// An operation on a 32-bit integer and a literal.
spirv_id spirv_with_uint(struct spirv_writer *writer, SpvOp opcode, spirv_id a, uint32_t b);
spirv_id spirv_add_bytes(struct spirv_writer *writer, spirv_id address, uint32_t bytes);

// Keeps the bits if the sizes agree. Otherwise both are integers, extended with zeros or cut.
spirv_id spirv_resize(struct spirv_writer *writer, enum ir_type to, enum ir_type from,
                      spirv_id value);

// Vectors of one component are scalars.
spirv_id spirv_compose(struct spirv_writer *writer, spirv_id scalar_type,
                       const spirv_id *components, uint32_t count);
spirv_id spirv_extract(struct spirv_writer *writer, spirv_id scalar_type, spirv_id vector,
                       uint32_t count, uint32_t index);

spirv_id spirv_load(struct spirv_writer *writer, spirv_id type, spirv_id pointer);
void spirv_store(struct spirv_writer *writer, spirv_id pointer, spirv_id value);
void spirv_label(struct spirv_writer *writer, spirv_id label);
void spirv_branch(struct spirv_writer *writer, spirv_id label);

// An `if` with no `else`. Ending it replaces `values`, which were made inside, by phis that are
// zero if it was skipped. With no condition, neither function does anything.
struct spirv_guard {
    spirv_id before;
    spirv_id merge;
};
struct spirv_guard spirv_begin_guard(struct spirv_writer *writer, spirv_id condition);
void spirv_end_guard(struct spirv_writer *writer, struct spirv_guard guard, enum ir_type type,
                     spirv_id *values, uint32_t count);
