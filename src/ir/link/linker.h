// What the files of the "link-functions" pass share.
#pragma once

#include "ir/passes/rewrite.h"

struct link_component;

// A function that pointers can name.
struct link_node {
    const struct ir_callee *callee;
    const struct ir_instruction *function; // In the old code.
    struct link_component *component;      // NULL unless the entry point can reach it.
    uint32_t visit_number, lowest_reached; // For Tarjan's algorithm.
    struct ir_instruction *copy;           // If it is in no cycle, once something has called it.
    uint32_t first_state;                  // If it is in a cycle: see recursion.c.
};

// Functions that can all reach one another.
struct link_component {
    ARRAY(struct link_node *) members;
    bool is_cyclic;
    uint32_t cooperating_lanes; // How many lanes its instructions involve at most: 1, 4 or 32.
    ARRAY(struct ir_instruction *) machines; // One for each signature that it is entered with.
};

struct linker {
    struct ir_rewriter rewriter;
    ARRAY(struct link_node) nodes;
    struct link_machine *machine; // The one being built, or NULL.
};

// ---- call_graph.c

void link_find_components(struct linker *linker);

// Whether a function takes and gives what an indirect call does. Its own parameters start at
// `first_parameter`.
bool link_has_signature(const struct ir_instruction *function, uint32_t first_parameter,
                        const struct ir_instruction *call);
bool link_may_call(const struct ir_instruction *call, const struct link_node *node);

// ---- link_functions.c

// Emits an indirect call for the functions outside `excluded`, which may be NULL, and a fault for
// any other pointer. Returns the construct whose results are the call's.
struct ir_instruction *link_emit_choice(struct linker *linker, const struct ir_instruction *call,
                                        const struct link_component *excluded);
// The IR_I32 first state of the member that the call's pointer names, or LINK_NO_STATE.
struct ir_value *link_choose_member(struct linker *linker, const struct ir_instruction *call,
                                    const struct link_component *component);

// ---- recursion.c

enum {
    LINK_NO_STATE = UINT16_MAX
};

// A function that runs a cyclic component. It takes the first state of a member that has the
// signature of `call`, and then the call's arguments.
struct ir_instruction *link_machine_for(struct linker *linker, struct link_component *component,
                                        const struct ir_instruction *call);
// While a machine is being built: emits `old` and returns true if it is a LOCAL or a jump to
// another state.
bool link_visit_in_machine(struct linker *linker, const struct ir_instruction *old);
