// The intermediate representation: one entry point and its functions, for one thread.
//
// It is scalar SSA with structured control flow. A region is a list of instructions that ends in
// one terminator, and a construct (if, block, loop) is an instruction that holds regions. A value
// can be used later in the region that defines it, and in regions nested there; it leaves a
// construct only as an operand of `break`. So there are no phi instructions, a lane mask follows
// from the nesting, and a value that is the same in all running lanes of a loop cannot leak to
// lanes that left it earlier.
//
//     %sum = loop (%i = 0, %total = 0.0) {
//         %done = less_equal_signed %count, %i
//         if %done { break loop %total } else { break if }
//         ...
//         continue %next_i, %next_total
//     }
#pragma once

#include "base/containers/array.h"
#include "base/containers/map.h"
#include "ir/interface/interface.h"
#include "ir/opcodes.h"
#include "ir/types.h"
#include <pewter/error.h>

enum {
    IR_INSTRUCTION_LIMIT = 1 << 20,
    IR_NESTING_LIMIT = 512,        // Of constructs, which passes and back ends recurse over.
    IR_FUNCTION_HEIGHT_LIMIT = 32, // Every function's height is below it.
};

// Where an instruction came from.
struct ir_position {
    const char *file;
    uint32_t line;
    uint32_t column;
    const char *function;
    bool is_library;                  // In the standard library, so reports skip to `caller`.
    const struct ir_position *caller; // The call that this function was inlined at, or NULL.
};

struct ir_variable {
    const char *name;
    enum ir_type pointer_type; // Thread, threadgroup or constant.
    uint32_t size;
    uint32_t alignment;
    const uint8_t *contents;            // In constant space only.
    bool starts_unset;                  // For validation: a local that is declared with no value.
    const struct ir_variable *shadowed; // In lane IR: the variable whose unset bits this one holds.
};

// A function that a pointer can name. It is called only by CALL_INDIRECT.
struct ir_callee {
    uint64_t address;
    const char *name;
    const char *type_name; // As the source spells it.
};

// What a FAULT instruction reports. faults.h gives the rule of each.
enum ir_fault {
    IR_FAULT_INVALID_CALL,
    IR_FAULT_CALL_MISMATCH,
    IR_FAULT_CALL_STACK,
    IR_FAULT_TABLE_INDEX,
    IR_FAULT_IMAGEBLOCK,
    IR_FAULT_INVALID_RAY,
    IR_FAULT_STRUCTURE,
    IR_FAULT_HIT_DISTANCE,
    IR_FAULT_QUERY,
    IR_FAULT_MESH,
    IR_FAULT_COUNT,
};

// The text of an instruction that has one.
struct ir_message {
    const char *text;
    // A letter for each operand: f float, d signed, u unsigned, b bool, p pointer or handle. In a
    // TRACE, l is the lane, which says where the two elements of a SIMD-group matrix before it lie.
    const char *operand_kinds;
};

// The array, vector or matrix of a CHECK_INDEX instruction.
struct ir_subscript {
    const char *name; // Roughly as the source writes it.
    uint64_t length;
    enum ir_type pointer_type;
    bool is_signed; // Of the index.
};

// Where each operand of a texture instruction sits. Those that it does not use are NULL.
enum ir_texture_operand {
    IR_OPERAND_TEXTURE,
    IR_OPERAND_SAMPLER,
    // Up to three: IR_F32 with a sampler, else IR_I32. Reads and writes of a cube have two.
    IR_OPERAND_COORDINATE,
    // IR_I32. Reads and writes of a cube put 6 * array index + face here.
    IR_OPERAND_LAYER = IR_OPERAND_COORDINATE + 3,
    IR_OPERAND_LEVEL, // IR_F32 with a sampler, else IR_I32.
    IR_OPERAND_BIAS,
    IR_OPERAND_MINIMUM_LEVEL,
    IR_OPERAND_SAMPLE_INDEX,
    IR_OPERAND_REFERENCE,  // The depth to compare with.
    IR_OPERAND_GRADIENT_X, // One for each coordinate.
    IR_OPERAND_GRADIENT_Y = IR_OPERAND_GRADIENT_X + 3,
    IR_OPERAND_OFFSET = IR_OPERAND_GRADIENT_Y + 3, // IR_I32 texels, one for each coordinate.
    IR_OPERAND_VALUE = IR_OPERAND_OFFSET + 3,      // Four IR_F32 or IR_I32.
    IR_TEXTURE_OPERAND_COUNT = IR_OPERAND_VALUE + 4,
};

enum ir_texture_query {
    IR_QUERY_WIDTH,
    IR_QUERY_HEIGHT,
    IR_QUERY_DEPTH,
    IR_QUERY_ARRAY_SIZE,
    IR_QUERY_LEVEL_COUNT,
    IR_QUERY_SAMPLE_COUNT,
    IR_QUERY_IS_NULL, // 0 or 1.
};

// What an atomic or a SIMD-group instruction combines values with. On floats, the signed minimum
// and maximum are the floating-point ones.
enum ir_operation {
    IR_OPERATION_ADD,
    IR_OPERATION_MINIMUM_SIGNED,
    IR_OPERATION_MINIMUM_UNSIGNED,
    IR_OPERATION_MAXIMUM_SIGNED,
    IR_OPERATION_MAXIMUM_UNSIGNED,
    IR_OPERATION_AND,
    IR_OPERATION_OR,
    IR_OPERATION_XOR,
    IR_OPERATION_MULTIPLY, // SIMD-groups only.
    IR_OPERATION_SUBTRACT, // This and the rest: atomics only.
    IR_OPERATION_LOAD,
    IR_OPERATION_STORE,
    IR_OPERATION_EXCHANGE,
    IR_OPERATION_COMPARE_EXCHANGE, // Compares bits, and never fails spuriously.
};

enum ir_scope {
    IR_SCOPE_SIMDGROUP,
    IR_SCOPE_THREADGROUP,
    IR_SCOPE_DEVICE, // Fences only.
};

enum ir_memory_flags {
    IR_MEMORY_DEVICE = 1,
    IR_MEMORY_THREADGROUP = 2,
    IR_MEMORY_TEXTURE = 4,
};

// How a texture instruction converts float texels.
enum ir_texel_flags {
    IR_TEXEL_IS_HALF = 1, // The shader's values are halves, though the instruction's are IR_F32.
    IR_TEXEL_ROUNDS_TO_EVEN = 2, // A write does, in place of rounding toward zero.
    IR_TEXEL_SHOWS_NANS = 4,     // The bits of a result can be seen: see settle_nans.c.
};

// A LOAD, STORE or ATOMIC, apart from its pointer.
struct ir_accessed {
    uint16_t opcode;    // enum ir_opcode
    uint16_t operation; // enum ir_operation, for an atomic.
    uint16_t type;      // enum ir_type
    uint16_t count;
};

// What an opcode needs beside its operands; opcodes.h says which member. Every member fills all 64
// bits without padding, so that instructions can be compared by `bits`.
union ir_immediate {
    uint64_t bits;
    int64_t offset;
    const void *pointer; // Any of the next three.
    const struct ir_variable *variable;
    const struct ir_message *message;
    const struct ir_subscript *subscript;
    struct {
        uint32_t is_signed;
        uint32_t may_fuse;
    } arithmetic;
    struct {
        uint32_t stride;
        uint32_t is_signed;
    } index;
    struct {
        uint32_t alignment; // What the source's types promise. A shader can break the promise.
        uint32_t is_volatile;
    } access;
    struct {
        uint32_t index;
        uint16_t component;
        uint16_t location; // enum ir_location
    } slot;
    struct {
        uint32_t operation; // enum ir_operation
        uint32_t width;
    } group;
    struct {
        uint32_t scope;  // enum ir_scope
        uint32_t memory; // enum ir_memory_flags
    } barrier;
    struct {
        uint32_t height;      // More than that of any function that it calls.
        uint16_t is_noinline; // The source asks for it to stay a function.
        uint16_t callee;      // One more than its place in the shader's `callees`, or 0.
    } function;
    struct {
        uint32_t kind; // pw_code_kind
        uint32_t discriminator;
    } site;
    uint64_t atomic; // enum ir_operation
    struct ir_accessed checked;
    struct {
        uint32_t lane_count;
        uint32_t uniform_count;
    } slices;
    struct {
        struct ir_texture_type type;
        uint8_t component; // To gather.
        uint8_t query;     // enum ir_texture_query
        uint8_t atomic;    // enum ir_operation
        uint8_t flags;     // enum ir_texel_flags
    } texture;
};

enum ir_value_kind {
    IR_VALUE_CONSTANT,
    IR_VALUE_RESULT,
    IR_VALUE_PARAMETER,
};

// Constants belong to no region, and equal ones are one object.
struct ir_value {
    enum ir_type type;
    enum ir_value_kind kind;
    uint32_t id; // Below `value_count`, for passes to index tables of their own.
    union {
        uint64_t bits;                     // A constant's, extended with zeros.
        struct ir_instruction *definition; // For a parameter, its loop or function.
    };
};

struct ir_region {
    struct ir_instruction *first;
    struct ir_instruction *last;
    struct ir_instruction *owner; // NULL for the outermost.
    bool is_closed;               // The builder has moved past it.
    bool is_discarded;            // It was begun after a terminator, and is not part of the code.
};

struct ir_instruction {
    enum ir_opcode opcode;
    uint32_t id;        // Below `instruction_count`. Increases in program order.
    uint32_t source_id; // In a fork: the `id` of the instruction that this one came from.
    uint32_t operand_count;
    uint32_t result_count;
    struct ir_value **operands;
    struct ir_value *results;
    union ir_immediate immediate;
    const struct ir_position *position;
    struct ir_region *region;
    struct ir_instruction *previous;
    struct ir_instruction *next;

    struct ir_instruction *target; // Of a BREAK or CONTINUE.
    struct ir_instruction *callee; // Of a CALL: the FUNCTION.
    // A construct's newest BREAK, and from each BREAK the one before it.
    struct ir_instruction *earlier_break;
    // Constructs only.
    struct ir_region *body;
    struct ir_region *otherwise; // IF only.
    struct ir_value *parameters; // LOOP and FUNCTION only, one for each operand.
    uint32_t break_count;        // How many BREAKs leave it.
};

// A hash set with open addressing. Its items are their own keys, which a `struct map` would copy.
struct ir_table {
    struct ir_table_entry *entries;
    uint32_t count;
    uint32_t capacity;
};

// The instructions. A pass builds a new one and releases the old, so keep no pointer across it.
struct ir_code {
    struct arena arena;
    struct ir_region *body;
    uint32_t value_count;
    uint32_t instruction_count;
    struct ir_instruction *last_function; // That the builder has finished.
    struct ir_table constants;
    struct ir_table expressions; // Pure instructions, for value numbering in the builder.
};

// What the code does, as far as a pipeline needs to know. Set by `ir_summarize`.
struct ir_summary {
    uint64_t builtins; // A bit for each `enum ir_builtin` that is read.
    bool discards;
    bool has_side_effects; // It writes buffers or textures, or logs.
    bool uses_quads;       // Derivatives, implicit levels of detail or quad functions.
    bool uses_simdgroups;  // It depends on a SIMD-group being 32 wide.
    bool has_threadgroup_barrier;
    bool uses_indirect_resources; // It may reach memory or textures that are not bindings.
    uint32_t threadgroup_size;    // Bytes of threadgroup variables, each placed at its alignment.
    // The threadgroup and constant variables in use, in order of first use.
    ARRAY(const struct ir_variable *) globals;
};

struct ir_shader {
    struct arena arena; // For all but the code: names, positions, variables and messages too.
    const char *name;
    enum ir_stage stage;
    ARRAY(struct ir_binding) bindings;
    ARRAY(struct ir_stage_value) inputs;
    ARRAY(struct ir_stage_value) outputs;

    bool is_fast_math;
    bool has_early_fragment_tests;
    bool has_post_depth_coverage;
    bool has_invariant_position;
    bool has_raster_order_groups;
    bool runs_per_sample; // It declares [[sample_id]] or a varying interpolated at samples.
    enum ir_depth_promise depth_promise;
    uint32_t maximum_threads; // [[max_total_threads_per_threadgroup]], or 0.
    struct ir_patch patch;
    struct ir_mesh mesh;

    // For the "link-functions" pass.
    ARRAY(struct ir_callee) callees;
    bool had_indirect_calls;   // Before they were linked.
    uint32_t call_stack_depth; // How many calls of one cycle may be under way at once.
    bool explains_faults;      // Indirect calls get extra code, to report what a bad pointer names.

    bool may_keep_functions; // The device runs calls. Otherwise the optimiser inlines them all.
    bool is_too_large;       // Inlining would pass a limit, so the optimiser gave up.

    struct ir_code *code;
    bool borrows_code;                // `code` still belongs to the shader that this is a fork of.
    struct ir_code *code_in_progress; // What a pass is building, here so that it cannot leak.
    struct arena scratch;             // A pass's own tables, released after it.
    struct ir_summary summary;
};

static inline bool ir_has_threadgroups(const struct ir_shader *shader) {
    return ir_stages[shader->stage].has_threadgroups;
}

// The binding that has this `supply`, or NULL.
const struct ir_binding *ir_find_supplied(const struct ir_shader *shader, enum ir_supply supply);

// The first binding of this kind, or NULL.
static inline const struct ir_binding *ir_find_binding(const struct ir_shader *shader,
                                                       enum ir_binding_kind kind) {
    for (uint32_t i = 0; i < shader->bindings.count; i++) {
        if (shader->bindings.items[i].kind == kind) {
            return &shader->bindings.items[i];
        }
    }
    return NULL;
}

// For an IR_BINDING_IMAGEBLOCK_DATA.
static inline bool ir_is_alias(const struct ir_binding *data) {
    return data->index != 0;
}

static inline uint32_t ir_first_aliased_color(const struct ir_binding *data) {
    return data->index - 1;
}

// Whether its threadgroup arguments are the memory of a tile, which other shaders see too.
static inline bool ir_shares_tile_memory(const struct ir_shader *shader) {
    return shader->stage == IR_STAGE_TILE || shader->stage == IR_STAGE_FRAGMENT;
}

// Whether it needs anything of a tile or an imageblock but [[color]] inputs. After `ir_summarize`.
static inline bool ir_uses_tiles(const struct ir_shader *shader) {
    uint64_t builtins = UINT64_C(1) << IR_BUILTIN_TILE_SIZE | UINT64_C(1) << IR_BUILTIN_TILE_INDEX;
    if (shader->stage == IR_STAGE_KERNEL) {
        builtins |= UINT64_C(1) << IR_BUILTIN_RENDER_TARGET_ARRAY_INDEX;
    }
    const struct ir_binding *memory = ir_find_binding(shader, IR_BINDING_THREADGROUP);
    return shader->stage == IR_STAGE_TILE || (shader->summary.builtins & builtins) ||
           (memory && shader->stage == IR_STAGE_FRAGMENT) ||
           ir_find_binding(shader, IR_BINDING_IMAGEBLOCK_DATA) ||
           ir_find_binding(shader, IR_BINDING_IMAGEBLOCK_TEXTURE);
}

// Returns NULL if memory runs out. Whatever else changes a shader needs a `memory_guard`.
struct ir_shader *ir_shader_create(enum ir_stage stage, const char *name);
// A shader that passes can change while `source` stays as it is. It shares all but the code with
// `source`, which must outlive it. Returns NULL if memory runs out.
struct ir_shader *ir_shader_fork(const struct ir_shader *source);
void ir_shader_destroy(struct ir_shader *shader);

// NOLINTBEGIN(bugprone-macro-parentheses): `instruction` is a name being declared.
#define IR_FOR_EACH(instruction, region)                                    \
    for (struct ir_instruction *instruction = (region)->first; instruction; \
         instruction = instruction->next)
#define IR_FOR_EACH_REVERSE(instruction, region)                           \
    for (struct ir_instruction *instruction = (region)->last; instruction; \
         instruction = instruction->previous)
// NOLINTEND(bugprone-macro-parentheses)

// Walks all instructions in program order, entering constructs. Returns NULL after the last:
//     for (at = shader->code->body->first; at; at = ir_next_in_program(at))
struct ir_instruction *ir_next_in_program(const struct ir_instruction *instruction);

static inline bool ir_is_constant(const struct ir_value *value) {
    return value->kind == IR_VALUE_CONSTANT;
}

// The instruction that computes `value` if it has this opcode, else NULL.
static inline struct ir_instruction *ir_defined_by(const struct ir_value *value,
                                                   enum ir_opcode opcode) {
    bool matches = value->kind == IR_VALUE_RESULT && value->definition->opcode == opcode;
    return matches ? value->definition : NULL;
}

// The pointer that `pointer` was made from by OFFSET and INDEX alone.
const struct ir_value *ir_pointer_base(const struct ir_value *pointer);

// Whether `value` is made in `construct` or is one of its parameters. Ask only about values that
// can be used at some point inside it.
static inline bool ir_is_made_inside(const struct ir_value *value,
                                     const struct ir_instruction *construct) {
    return !ir_is_constant(value) && value->definition->id >= construct->id;
}

// The instruction after `instruction` and all that it holds, in program order, or NULL.
struct ir_instruction *ir_next_outside(const struct ir_instruction *instruction);

static inline bool ir_has_functions(const struct ir_code *code) {
    return code->body->first->opcode == IR_FUNCTION;
}

static inline bool ir_is_callee(const struct ir_instruction *instruction) {
    return instruction->opcode == IR_FUNCTION && instruction->immediate.function.callee;
}

// The first instruction of the entry point's own code, after the functions.
struct ir_instruction *ir_entry_of(const struct ir_code *code);

// The FUNCTION around an instruction, or NULL.
const struct ir_instruction *ir_function_of(const struct ir_instruction *instruction);

// Whether a device can run this instruction in a function. Any other makes its function be inlined.
bool ir_may_be_in_function(const struct ir_instruction *instruction);

// By the id of each FUNCTION, how many CALLs of it the entry point can reach. A callee counts as
// called. In `arena`.
const uint32_t *ir_count_calls(struct arena *arena, const struct ir_code *code);

// The first position on the chain of calls that is in the user's own source.
const struct ir_position *ir_user_position(const struct ir_position *position);

// Checks every rule of opcodes.h. A failure is a fault in Pewter, and names the instruction.
bool ir_validate(const struct ir_shader *shader, pw_error *error);

// A digest of the interface and the code, for keys of cached machine code. Source positions and
// variables' names count only if `with_positions`.
struct ir_digest {
    uint64_t low;
    uint64_t high;
};
struct ir_digest ir_digest(const struct ir_shader *shader, bool with_positions);

static inline bool ir_is_in_loop(const struct ir_instruction *at) {
    while (at && at->opcode != IR_LOOP) {
        at = at->region->owner;
    }
    return at != NULL;
}
