// Replaces each indirect call by a choice among direct ones.
//
// Every function that a pointer can name is known once a pipeline's functions are linked, so a
// pointer is only a number and no device ever jumps through one. A number that names nothing that
// fits the call gives a fault and zeros. Cycles of calls are left to recursion.c.
#include "ir/link/linker.h"
#include "ir/passes/passes.h"
#include <string.h>

static struct ir_value *points_at(struct linker *linker, const struct ir_instruction *call,
                                  uint64_t address) {
    struct ir_builder *builder = &linker->rewriter.builder;
    return ir_binary(builder, IR_EQUAL, ir_rewritten(&linker->rewriter, call->operands[0]),
                     ir_constant(builder, IR_I64, address));
}

static void report_type(struct linker *linker, const struct ir_instruction *call,
                        const struct link_node *node, enum ir_fault fault) {
    struct ir_shader *shader = linker->rewriter.shader;
    ir_fault(&linker->rewriter.builder, shader, fault,
             arena_format(&shader->scratch, "'%s' has the type '%s', and is called as '%s'",
                          node->callee->name, node->callee->type_name,
                          call->immediate.message->text),
             NULL);
}

// Types that differ only in name, or in the sign of an integer, are passed alike.
static void warn_of_other_type(struct linker *linker, const struct ir_instruction *call,
                               const struct link_node *node) {
    struct ir_builder *builder = &linker->rewriter.builder;
    if (linker->rewriter.shader->explains_faults &&
        strcmp(node->callee->type_name, call->immediate.message->text) != 0) {
        struct ir_instruction *test =
            ir_begin_if(builder, points_at(linker, call, node->callee->address), NULL, 0);
        report_type(linker, call, node, IR_FAULT_CALL_MISMATCH);
        ir_end(builder, test);
    }
}

struct ir_value *link_choose_member(struct linker *linker, const struct ir_instruction *call,
                                    const struct link_component *component) {
    struct ir_builder *builder = &linker->rewriter.builder;
    struct ir_value *state = ir_constant(builder, IR_I32, LINK_NO_STATE);
    ARRAY_FOR_EACH(member, &component->members) {
        if (link_may_call(call, *member)) {
            warn_of_other_type(linker, call, *member);
            state = ir_select(builder, points_at(linker, call, (*member)->callee->address),
                              ir_constant(builder, IR_I32, (*member)->first_state), state);
        }
    }
    return state;
}

static struct ir_instruction *copy_of(struct linker *linker, struct link_node *node) {
    struct ir_rewriter *rewriter = &linker->rewriter;
    if (!node->copy) {
        struct ir_builder caller = rewriter->builder;
        struct link_machine *machine = linker->machine;
        linker->machine = NULL;
        ir_rewrite_take_origin(rewriter, node->function);
        ir_rewrite_copy(rewriter, node->function);
        node->copy = rewriter->constructs[node->function->id];
        node->copy->immediate.function.callee = 0;
        linker->machine = machine;
        rewriter->builder = caller;
    }
    return node->copy;
}

// Calls the one function of a component, or the machine that runs its cycle.
static void emit_case(struct linker *linker, const struct ir_instruction *call,
                      struct link_node *node, struct ir_instruction *choice) {
    struct ir_rewriter *rewriter = &linker->rewriter;
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value **operands = ir_rewritten_operands(rewriter, call);
    struct ir_instruction *function = NULL;
    struct ir_value *is_chosen = NULL;
    if (node->component->is_cyclic) {
        function = link_machine_for(linker, node->component, call);
        operands[0] = link_choose_member(linker, call, node->component);
        is_chosen = ir_binary(builder, IR_NOT_EQUAL, operands[0],
                              ir_constant(builder, IR_I32, LINK_NO_STATE));
    } else {
        function = copy_of(linker, node);
        operands++;
        warn_of_other_type(linker, call, node);
        is_chosen = points_at(linker, call, node->callee->address);
    }
    rewriter->shader->is_too_large |=
        function->immediate.function.height >= IR_FUNCTION_HEIGHT_LIMIT;
    struct ir_instruction *test = ir_begin_if(builder, is_chosen, NULL, 0);
    struct ir_instruction *direct = ir_call(builder, function, operands);
    struct ir_value **results =
        ARENA_ARRAY(&rewriter->shader->scratch, struct ir_value *, call->result_count);
    for (uint32_t i = 0; i < call->result_count; i++) {
        results[i] = &direct->results[i];
    }
    ir_break(builder, choice, results);
    ir_end(builder, test);
}

// `node` is NULL for the null pointer.
static void explain_pointer(struct linker *linker, const struct ir_instruction *call,
                            const struct link_node *node, struct ir_instruction *explanation) {
    struct ir_builder *builder = &linker->rewriter.builder;
    struct ir_instruction *test =
        ir_begin_if(builder, points_at(linker, call, node ? node->callee->address : 0), NULL, 0);
    if (node) {
        report_type(linker, call, node, IR_FAULT_INVALID_CALL);
    } else {
        ir_fault(builder, linker->rewriter.shader, IR_FAULT_INVALID_CALL,
                 "call through a null function pointer, as from an empty slot of a table", NULL);
    }
    ir_break(builder, explanation, NULL);
    ir_end(builder, test);
}

static void emit_faults(struct linker *linker, const struct ir_instruction *call) {
    struct ir_shader *shader = linker->rewriter.shader;
    struct ir_builder *builder = &linker->rewriter.builder;
    struct ir_instruction *explanation = ir_begin_block(builder, NULL, 0);
    explain_pointer(linker, call, NULL, explanation);
    ARRAY_FOR_EACH(node, &linker->nodes) {
        if (shader->explains_faults && !link_has_signature(node->function, 0, call)) {
            explain_pointer(linker, call, node, explanation);
        }
    }
    ir_fault(builder, shader, IR_FAULT_INVALID_CALL,
             arena_format(&shader->scratch,
                          "call through a pointer to no function of the type '%s' that is linked "
                          "into this stage of the pipeline",
                          call->immediate.message->text),
             NULL);
    ir_end(builder, explanation);
}

static bool is_first_candidate(const struct ir_instruction *call, const struct link_node *node) {
    struct link_node *const *member = node->component->members.items;
    while (!link_may_call(call, *member)) {
        member++;
    }
    return *member == node;
}

struct ir_instruction *link_emit_choice(struct linker *linker, const struct ir_instruction *call,
                                        const struct link_component *excluded) {
    struct ir_builder *builder = &linker->rewriter.builder;
    struct ir_instruction *choice =
        ir_begin_block(builder, ir_types_of(&linker->rewriter, call->results, call->result_count),
                       call->result_count);
    ARRAY_FOR_EACH(node, &linker->nodes) {
        if (link_may_call(call, node) && node->component != excluded &&
            is_first_candidate(call, node)) {
            emit_case(linker, call, node, choice);
        }
    }
    emit_faults(linker, call);
    ir_end(builder, choice);
    return choice;
}

// A function that pointers can name is copied when a call first needs it.
static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct linker *linker = (struct linker *)rewriter;
    if (old->opcode == IR_CALL_INDIRECT) {
        struct ir_instruction *choice = link_emit_choice(linker, old, NULL);
        for (uint32_t i = 0; i < old->result_count; i++) {
            rewriter->values[old->results[i].id] = &choice->results[i];
        }
    } else if (!ir_is_callee(old) && !(linker->machine && link_visit_in_machine(linker, old))) {
        ir_rewrite_copy(rewriter, old);
    }
}

bool ir_link_functions(struct ir_shader *shader) {
    const struct ir_instruction *at = shader->code->body->first;
    while (at && at->opcode != IR_CALL_INDIRECT && !ir_is_callee(at)) {
        at = ir_next_in_program(at);
    }
    if (!at) {
        return false;
    }
    struct linker linker = {{.shader = shader, .visit = visit}};
    link_find_components(&linker);
    ir_rewrite(&linker.rewriter);
    ir_renumber(shader->code);
    return true;
}
