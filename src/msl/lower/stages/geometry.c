// Lowers what the functions around the rasteriser get from their draw, the control points of a
// patch, and the stores to a mesh.
#include "ir/interface/mesh.h"
#include "msl/interface/interface.h"
#include "msl/intrinsics.h"
#include "msl/lower/stages/stages.h"

// The binding for the draw's values is added when the shader first reads one.
struct ir_value *msl_read_draw_value(struct msl_walker *walker, enum ir_draw_value value) {
    struct ir_shader *shader = walker->shader;
    if (!ir_find_supplied(shader, IR_SUPPLY_DRAW_VALUES)) {
        ARRAY_PUSH(&shader->arena, &shader->bindings,
                   {"the draw's values", IR_BINDING_BUFFER, IR_SUPPLIED_INDEX,
                    .minimum_size = sizeof(uint32_t[IR_DRAW_VALUE_COUNT]),
                    .alignment = sizeof(uint32_t), .is_constant = true,
                    .supply = IR_SUPPLY_DRAW_VALUES});
    }
    uint32_t slot = ir_find_supplied(shader, IR_SUPPLY_DRAW_VALUES) - shader->bindings.items;
    struct ir_value *values = ir_slot(&walker->builder, IR_BINDING, IR_CONSTANT_POINTER, slot, 0);
    struct ir_value *result = NULL;
    ir_load(&walker->builder, msl_offset(walker, values, (int64_t)(value * sizeof(uint32_t))),
            (struct ir_access){.alignment = sizeof(uint32_t)}, IR_I32, 1, &result);
    return result;
}

static struct ir_value *control_point_count(struct msl_walker *walker) {
    uint32_t declared = walker->shader->patch.control_point_count;
    return declared ? msl_constant(walker, IR_I32, declared)
                    : msl_read_draw_value(walker, IR_DRAW_CONTROL_POINT_COUNT);
}

static struct msl_value read_control_point(struct msl_walker *walker,
                                           const struct msl_expression *call) {
    if (call->type->unqualified != walker->interface->control_point_type) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' is given no control points of type '%s'",
                 walker->shader->name, msl_type_name(walker->arena, call->type));
    }
    struct ir_value *position =
        msl_convert(walker, msl_walk_scalar(walker, call->operands[0]), false, IR_I32, false);
    struct ir_value *patch = ir_slot(&walker->builder, IR_BUILTIN, IR_I32, IR_BUILTIN_PATCH_ID, 0);
    struct ir_value *number =
        msl_binary(walker, IR_ADD,
                   msl_binary(walker, IR_MULTIPLY, patch, control_point_count(walker)), position);
    struct msl_value point = msl_zero_value(walker, call->type);
    ARRAY_FOR_EACH(port, &walker->interface->inputs) {
        uint64_t count =
            port->is_per_control_point && !port->is_absent ? msl_scalar_count(port->type) : 0;
        for (uint32_t i = 0; i < count; i++) {
            struct ir_value **scalar = &point.scalars[port->first_scalar + i];
            union ir_immediate slot = {.slot = {port->slot, (uint16_t)i, IR_AT_CONTROL_POINT}};
            struct ir_value *value =
                ir_compute(&walker->builder, IR_INPUT_AT,
                           walker->shader->inputs.items[port->slot].type, slot, &number, 1);
            *scalar = msl_convert(walker, value, false, (*scalar)->type, false);
        }
    }
    return point;
}

static void store_in_mesh(struct msl_walker *walker, const struct msl_expression *call) {
    const struct msl_mesh_type *mesh = &walker->interface->mesh;
    bool is_primitive = call->intrinsic == MSL_INTRINSIC_MESH_PRIMITIVE;
    if (call->operand_count != 3 || call->operands[1]->type->kind != MSL_TYPE_POINTER ||
        call->operands[2]->type->unqualified != (is_primitive ? mesh->primitive : mesh->vertex)) {
        msl_fail(walker, MSL_FAULT_INVALID, "only a mesh function can write to its mesh");
    }
    struct ir_value *index =
        msl_convert(walker, msl_walk_scalar(walker, call->operands[0]), false, IR_I32, false);
    struct ir_value *words = msl_walk_scalar(walker, call->operands[1]);
    struct msl_value value = msl_walk_value(walker, call->operands[2]);
    ARRAY_FOR_EACH(port, &walker->interface->outputs) {
        if (port->is_absent || port->is_per_primitive != is_primitive) {
            continue;
        }
        const struct ir_stage_value *output = &walker->shader->outputs.items[port->slot];
        for (uint32_t i = 0; i < output->component_count; i++) {
            int64_t row = (int64_t)sizeof(uint32_t) * ir_mesh_row(walker->shader, port->slot, i);
            struct ir_value *word = msl_convert(walker, value.scalars[port->first_scalar + i],
                                                output->is_signed, output->type, output->is_signed);
            ir_store(
                &walker->builder,
                msl_index(walker, msl_offset(walker, words, row), index, false, sizeof(uint32_t)),
                (struct ir_access){.alignment = sizeof(uint32_t)}, &word, 1);
        }
    }
}

bool msl_is_geometry_intrinsic(uint32_t intrinsic) {
    return intrinsic >= MSL_INTRINSIC_CONTROL_POINT && intrinsic <= MSL_INTRINSIC_MESH_PRIMITIVE;
}

struct msl_value msl_walk_geometry_call(struct msl_walker *walker,
                                        const struct msl_expression *call) {
    if (call->intrinsic >= MSL_INTRINSIC_MESH_VERTEX) {
        store_in_mesh(walker, call);
        return (struct msl_value){0};
    }
    if (!walker->shader->patch.type) {
        msl_fail(walker, MSL_FAULT_INVALID,
                 "only a post-tessellation vertex function has control points");
    }
    return call->intrinsic == MSL_INTRINSIC_CONTROL_POINT
               ? read_control_point(walker, call)
               : msl_single_value(walker, control_point_count(walker));
}
