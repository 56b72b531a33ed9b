// The state of one translation, shared by the files of this folder.
//
// Steps are first drafted over temporaries, of which there can be any number. Then those that
// nothing needs are dropped, temporaries get registers, and the steps are laid out.
#pragma once

#include "cpu/interpreter/steps/steps.h"
#include "cpu/interpreter/translate/translate.h"

enum register_class {
    REGISTER_UNIFORM_32,
    REGISTER_UNIFORM_64,
    REGISTER_VARYING_32,
    REGISTER_VARYING_64,
    REGISTER_OBJECT,
    REGISTER_CLASS_COUNT,
};

// A virtual register. Positions are indices of drafts in the body.
struct cpu_temporary {
    enum register_class class;
    bool is_invariant; // The prologue computes it.
    bool has_one_definition;
    uint32_t definition; // The position of that definition.
    uint32_t last_use;   // Among the drafts so far.
    const struct loop *parameter_of;
    // The loop's parameter whose next value it is, and whose register it is computed in.
    struct cpu_temporary *coalesced;

    bool is_pinned; // Callers use it too, so its register is never given to another.

    // For registers.c.
    bool is_needed;
    bool is_placed;
    uint32_t start, end; // Of its live range, once it `is_placed`.
    uint32_t offset;     // In the frame; 0 until it has a register.
    struct cpu_temporary *next_to_end;
};

struct label {
    uint32_t position;
};

struct loop {
    uint32_t start, end; // Its first position, and its last.
    struct loop *outer;
};

enum draft_flags {
    DRAFT_REMOVABLE = 1 << 0, // The draft has no effect but its results.
    DRAFT_HOISTABLE = 1 << 1, // Its results depend on its operands alone.
    DRAFT_IN_PLACE = 1 << 2,  // Its results may share a register with an operand.
    DRAFT_PURE = DRAFT_REMOVABLE | DRAFT_HOISTABLE,
};

struct draft {
    cpu_step_routine *run; // NULL if the draft only begins the live ranges of its registers.
    union cpu_step_immediate immediate;
    uint32_t flags;
    uint32_t result_count;
    uint32_t register_count;
    struct cpu_temporary *const *registers;
    const struct label *target;
    struct loop *loop; // The innermost around it.
    bool is_dropped;
    uint32_t offset; // Of its step, from the first.
};

// In an initialiser of a draft.
#define REGISTERS(...)                                    \
    .registers = (struct cpu_temporary *[]){__VA_ARGS__}, \
    .register_count = sizeof((struct cpu_temporary *[]){__VA_ARGS__}) / sizeof(void *)

typedef ARRAY(struct draft) draft_list;

enum {
    MOST_OUTPUT_COMPONENTS = 8
};

struct cpu_translator {
    struct arena *arena; // Released after the translation.
    struct cpu_bytecode *bytecode;
    const struct cpu_program *program;
    struct ir_lanes lanes;
    const struct cpu_stage_translator *stage;
    const void *context;
    const struct cpu_arithmetic_steps *arithmetic_steps;
    const struct cpu_lane_steps *lane_steps;
    const struct cpu_memory_steps *memory_steps;

    draft_list prologue;
    draft_list body;
    struct loop *loop;
    struct construct *innermost;
    struct label exit;

    struct cpu_temporary **values; // By value id.
    const bool *is_used;           // By value id.
    struct cpu_temporary *(*outputs)[MOST_OUTPUT_COMPONENTS];
    struct cpu_temporary *lane_names[3]; // NULL if nothing reports or prints.
    struct map constants;
    struct map objects;
    struct map functions; // By FUNCTION.
    const struct ir_instruction *refused;
};

static inline bool is_uniform(const struct cpu_temporary *temporary) {
    return temporary->class != REGISTER_VARYING_32 && temporary->class != REGISTER_VARYING_64;
}

static inline bool is_wide(const struct cpu_temporary *temporary) {
    return temporary->class == REGISTER_UNIFORM_64 || temporary->class == REGISTER_VARYING_64;
}

static inline bool is_wide_type(enum ir_type type) {
    return ir_types[type].bits == 64;
}

// ---- drafts.c

struct cpu_temporary *translator_temporary(struct cpu_translator *t, enum register_class class);
struct cpu_temporary *translator_temporary_like(struct cpu_translator *t, bool wide, bool uniform);

// Appends a draft, and copies its list of registers. A hoistable draft goes to the prologue if its
// operands are computed there.
void translator_add(struct cpu_translator *t, struct draft draft);
// The same for a draft whose results are new, and get no other definition. Returns the first.
struct cpu_temporary *translator_define(struct cpu_translator *t, struct draft draft);

struct label *translator_label(struct cpu_translator *t);
// The label names the next draft.
void translator_place(struct cpu_translator *t, struct label *label);
void translator_jump(struct cpu_translator *t, const struct label *target);

// The drafts between these two calls can be repeated by a jump back. The first returns the label to
// jump to.
struct label *translator_begin_loop(struct cpu_translator *t);
void translator_end_loop(struct cpu_translator *t);

struct cpu_temporary *translator_table(struct cpu_translator *t,
                                       const uint32_t values[IR_LANE_COUNT]);
// `value`, in a register with all 32 lanes.
struct cpu_temporary *translator_varying(struct cpu_translator *t, struct cpu_temporary *value);
// If `is_masked`, lanes that are off keep what they have.
void translator_move(struct cpu_translator *t, struct cpu_temporary *to, struct cpu_temporary *from,
                     bool is_masked);

// ---- control.c

void translate_region(struct cpu_translator *t, const struct ir_region *region);
void translate_control(struct cpu_translator *t, const struct ir_instruction *at);
void translate_call(struct cpu_translator *t, const struct ir_instruction *at);

// Translates an instruction that needs two 64-bit values to be uniform, such as the texture that it
// samples. `translate` gives the results. It runs once for each combination of `keys` among the
// lanes, for the lanes that have it.
typedef void keyed_translation(struct cpu_translator *t, const struct ir_instruction *at,
                               struct cpu_temporary *const keys[2], struct cpu_temporary **results);
void translate_for_each_key(struct cpu_translator *t, const struct ir_instruction *at,
                            struct cpu_temporary *const keys[2], keyed_translation *translate);

// ---- The other files

void translate_instruction(struct cpu_translator *t, const struct ir_instruction *at);
// Fails the translation, for an instruction that the CPU device should never see.
void translator_refuse(struct cpu_translator *t, const struct ir_instruction *at);
void translate_arithmetic(struct cpu_translator *t, const struct ir_instruction *at);
struct cpu_temporary *translator_index(struct cpu_translator *t, const struct ir_instruction *index,
                                       struct cpu_temporary *pointer);
void translate_cross_lane(struct cpu_translator *t, const struct ir_instruction *at);
void translate_access(struct cpu_translator *t, const struct ir_instruction *at);
void translate_texture(struct cpu_translator *t, const struct ir_instruction *at);

// Makes the bytecode's steps from the drafts.
void translator_finish(struct cpu_translator *t);
