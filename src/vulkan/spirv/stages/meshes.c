// Object and mesh functions. Their payload, grid and mesh are threadgroup memory, as on the CPU,
// and all threads copy between that and Vulkan's variables before and after the function.
#include "ir/interface/mesh.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/values/values.h"
#include <pewter/meshes.h>

// ---- Sharing work among the threads

struct loop {
    spirv_id index, next, header, latch, merge;
};

static struct loop begin_loop(struct spirv_emitter *emitter, spirv_id end) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id first = spirv_read_builtin(emitter, SpvBuiltInLocalInvocationIndex, 0);
    spirv_id before = writer->label;
    spirv_id body = spirv_new_id(writer);
    struct loop loop = {.next = spirv_new_id(writer)};
    loop.header = spirv_new_id(writer);
    loop.latch = spirv_new_id(writer);
    loop.merge = spirv_new_id(writer);
    spirv_branch(writer, loop.header);
    spirv_label(writer, loop.header);
    loop.index = spirv_instruction(writer, SpvOpPhi, spirv_type(writer, IR_I32),
                                   OPERANDS(first, before, loop.next, loop.latch));
    spirv_id goes_on = spirv_binary(writer, SpvOpULessThan, IR_BOOL, loop.index, end);
    spirv_write(writer, SPIRV_BODY, SpvOpLoopMerge, OPERANDS(loop.merge, loop.latch, 0));
    spirv_write(writer, SPIRV_BODY, SpvOpBranchConditional, OPERANDS(goes_on, body, loop.merge));
    spirv_label(writer, body);
    return loop;
}

static void end_loop(struct spirv_emitter *emitter, struct loop loop) {
    struct spirv_writer *writer = &emitter->writer;
    const uint32_t *size = emitter->options->local_size;
    spirv_id step = spirv_uint(writer, MAXIMUM(size[0] * size[1] * size[2], 1));
    spirv_branch(writer, loop.latch);
    spirv_label(writer, loop.latch);
    spirv_write(writer, SPIRV_BODY, SpvOpIAdd,
                OPERANDS(spirv_type(writer, IR_I32), loop.next, loop.index, step));
    spirv_branch(writer, loop.header);
    spirv_label(writer, loop.merge);
}

static void wait_for_all(struct spirv_writer *writer) {
    spirv_id scope = spirv_uint(writer, SpvScopeWorkgroup);
    spirv_id semantics = spirv_uint(writer, SpvMemorySemanticsAcquireReleaseMask |
                                                SpvMemorySemanticsWorkgroupMemoryMask);
    spirv_write(writer, SPIRV_BODY, SpvOpControlBarrier, OPERANDS(scope, scope, semantics));
}

// ---- Memory

static spirv_id element_of(struct spirv_writer *writer, SpvStorageClass storage, spirv_id type,
                           spirv_id array, spirv_id index) {
    return spirv_instruction(writer, SpvOpAccessChain, spirv_pointer_type(writer, storage, type),
                             OPERANDS(array, index));
}

// Word `first + index` of the threadgroup arguments.
static spirv_id word_at(struct spirv_emitter *emitter, uint32_t first, spirv_id index) {
    struct spirv_writer *writer = &emitter->writer;
    return element_of(
        writer, SpvStorageClassWorkgroup, spirv_type(writer, IR_I32),
        emitter->dynamic.storage->variable,
        spirv_with_uint(writer, SpvOpIAdd, index, emitter->dynamic.offset / 4 + first));
}

static spirv_id load_word(struct spirv_emitter *emitter, uint32_t first, spirv_id index) {
    return spirv_load(&emitter->writer, spirv_type(&emitter->writer, IR_I32),
                      word_at(emitter, first, index));
}

static uint32_t first_word_of(const struct spirv_emitter *emitter,
                              const struct ir_binding *binding) {
    const struct spirv_slot *slots = emitter->options->slots;
    uint32_t slot = emitter->first_slots[binding - emitter->shader->bindings.items];
    return slots ? slots[slot].threadgroup_offset / 4 : 0;
}

// Both functions of a pipeline declare it, if it has any length. Returns the variable, or 0.
static spirv_id copy_payload(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_binding *own = ir_find_supplied(emitter->shader, IR_SUPPLY_PAYLOAD);
    uint32_t count = divide_rounding_up(emitter->options->payload_length, 4);
    if (count == 0) {
        return 0;
    }
    spirv_id type = spirv_type(writer, IR_I32);
    spirv_id payload = spirv_variable(writer, SpvStorageClassTaskPayloadWorkgroupEXT,
                                      spirv_array_type(writer, type, count));
    struct loop loop = begin_loop(emitter, spirv_uint(writer, count));
    spirv_id word =
        element_of(writer, SpvStorageClassTaskPayloadWorkgroupEXT, type, payload, loop.index);
    if (emitter->shader->stage == IR_STAGE_OBJECT) {
        spirv_store(writer, word,
                    own ? load_word(emitter, first_word_of(emitter, own), loop.index)
                        : spirv_uint(writer, 0));
    } else if (own) {
        spirv_id value = spirv_load(writer, type, word);
        spirv_store(writer, word_at(emitter, first_word_of(emitter, own), loop.index), value);
    }
    end_loop(emitter, loop);
    return payload;
}

void spirv_begin_mesh_stage(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_require(emitter, SPIRV_FEATURE_MESHES);
    spirv_capability(writer, SpvCapabilityMeshShadingEXT, "SPV_EXT_mesh_shader");
    struct loop loop = begin_loop(emitter, spirv_uint(writer, emitter->dynamic.size / 4));
    spirv_store(writer, word_at(emitter, 0, loop.index), spirv_uint(writer, 0));
    end_loop(emitter, loop);
    wait_for_all(writer);
    if (emitter->shader->stage == IR_STAGE_MESH && copy_payload(emitter)) {
        wait_for_all(writer);
    }
}

// ---- The end of an object function

static void launch_meshes(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_binding *grid = ir_find_supplied(emitter->shader, IR_SUPPLY_MESH_GRID);
    spirv_id payload = copy_payload(emitter);
    wait_for_all(writer);
    spirv_id operands[4] = {[3] = payload};
    spirv_id longest = spirv_uint(writer, 0);
    spirv_id total = spirv_constant(writer, IR_I64, 1);
    for (uint32_t axis = 0; axis < 3; axis++) {
        operands[axis] =
            grid ? load_word(emitter, first_word_of(emitter, grid), spirv_uint(writer, axis))
                 : spirv_uint(writer, 0);
        longest = spirv_binary(writer, SpvOpBitwiseOr, IR_I32, longest, operands[axis]);
        total = spirv_binary(writer, SpvOpIMul, IR_I64, total,
                             spirv_resize(writer, IR_I64, IR_I32, operands[axis]));
    }
    spirv_id is_short = spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL, longest,
                                     spirv_uint(writer, PW_MAX_MESH_GRID_LENGTH));
    spirv_id is_small = spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL, total,
                                     spirv_constant(writer, IR_I64, PW_MAX_MESH_GRID_THREADGROUPS));
    spirv_id fits = spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, is_short, is_small);
    for (uint32_t axis = 0; axis < 3; axis++) {
        operands[axis] = spirv_select(writer, IR_I32, fits, operands[axis], spirv_uint(writer, 0));
    }
    spirv_write(writer, SPIRV_BODY, SpvOpEmitMeshTasksEXT,
                (struct spirv_operands){operands, payload ? 4 : 3});
}

// ---- The end of a mesh function

// The vertex or the primitive that one iteration of a loop writes.
struct element {
    struct spirv_emitter *emitter;
    uint32_t mesh; // Its first word.
    spirv_id index;
    bool is_primitive;
};

// Returns the variable, for the caller to decorate.
static spirv_id write_element(const struct element *element, spirv_id type, spirv_id value) {
    struct spirv_writer *writer = &element->emitter->writer;
    const struct ir_mesh *shape = &element->emitter->shader->mesh;
    uint32_t count = element->is_primitive ? shape->max_primitives : shape->max_vertices;
    spirv_id variable = spirv_variable(writer, SpvStorageClassOutput,
                                       spirv_array_type(writer, type, MAXIMUM(count, 1)));
    spirv_store(writer, element_of(writer, SpvStorageClassOutput, type, variable, element->index),
                value);
    return variable;
}

static void mark_as_builtin(struct spirv_writer *writer, spirv_id variable, SpvBuiltIn builtin) {
    spirv_decorate(writer, variable, OPERANDS(SpvDecorationBuiltIn, builtin));
}

static spirv_id load_component(const struct element *element, uint32_t output, uint32_t component) {
    struct spirv_emitter *emitter = element->emitter;
    spirv_id word = load_word(
        emitter, element->mesh + ir_mesh_row(emitter->shader, output, component), element->index);
    bool is_float = emitter->shader->outputs.items[output].type == IR_F32;
    return is_float ? spirv_unary(&emitter->writer, SpvOpBitcast, IR_F32, word) : word;
}

static void write_output(const struct element *element, uint32_t index) {
    struct spirv_emitter *emitter = element->emitter;
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_stage_value *output = &emitter->shader->outputs.items[index];
    const int32_t *locations = emitter->options->varying_locations;
    int32_t location = locations ? locations[index] : (int32_t)index;
    bool is_varying = output->semantic == IR_SEMANTIC_VARYING;
    if (is_varying && location < 0) {
        return;
    }
    spirv_id components[8];
    for (uint32_t i = 0; i < output->component_count; i++) {
        components[i] = load_component(element, index, i);
    }
    spirv_id scalar = spirv_type(writer, output->type);
    bool is_array = output->semantic == IR_SEMANTIC_CLIP_DISTANCE;
    spirv_id type =
        (is_array ? spirv_array_type : spirv_vector_type)(writer, scalar, output->component_count);
    spirv_id value =
        is_array ? spirv_instruction(writer, SpvOpCompositeConstruct, type,
                                     (struct spirv_operands){components, output->component_count})
                 : spirv_compose(writer, scalar, components, output->component_count);
    spirv_id variable = write_element(element, type, value);
    if (is_varying) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationLocation, location));
    } else if (output->semantic == IR_SEMANTIC_PRIMITIVE_ID) {
        mark_as_builtin(writer, variable, SpvBuiltInPrimitiveId);
    } else {
        spirv_decorate_builtin_output(emitter, variable, output->semantic);
    }
    if (element->is_primitive) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationPerPrimitiveEXT));
    }
}

// Returns a bit for the semantic of each.
static uint32_t write_outputs(const struct element *element) {
    const struct ir_shader *shader = element->emitter->shader;
    uint32_t semantics = 0;
    for (uint32_t i = 0; i < shader->outputs.count; i++) {
        const struct ir_stage_value *output = &shader->outputs.items[i];
        if (output->is_per_primitive == element->is_primitive &&
            output->semantic != IR_SEMANTIC_PRIMITIVE_CULLED) {
            write_output(element, i);
            semantics |= 1U << output->semantic;
        }
    }
    return semantics;
}

static void write_vertex(const struct element *vertex) {
    struct spirv_emitter *emitter = vertex->emitter;
    struct spirv_writer *writer = &emitter->writer;
    uint32_t written = write_outputs(vertex);
    if (written &
        (1U << IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX | 1U << IR_SEMANTIC_VIEWPORT_ARRAY_INDEX)) {
        spirv_refuse(emitter, "a layer or a viewport for each vertex of a mesh", NULL);
    }
    if (emitter->shader->mesh.corner_count == 1 && !(written & 1U << IR_SEMANTIC_POINT_SIZE)) {
        mark_as_builtin(writer,
                        write_element(vertex, spirv_type(writer, IR_F32), spirv_float(writer, 1)),
                        SpvBuiltInPointSize);
    }
}

// A primitive that is culled, or has an index that is no vertex, shrinks to vertex 0, since
// lavapipe 26.2 aborts on a store to CullPrimitiveEXT.
static void write_primitive(const struct element *primitive) {
    static const SpvBuiltIn index_builtins[] = {SpvBuiltInPrimitivePointIndicesEXT,
                                                SpvBuiltInPrimitiveLineIndicesEXT,
                                                SpvBuiltInPrimitiveTriangleIndicesEXT};
    struct spirv_emitter *emitter = primitive->emitter;
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_shader *shader = emitter->shader;
    uint32_t corner_count = shader->mesh.corner_count;
    spirv_id first = spirv_with_uint(writer, SpvOpIMul, primitive->index, corner_count);
    spirv_id is_culled = spirv_constant(writer, IR_BOOL, false);
    spirv_id corners[3];
    for (uint32_t i = 0; i < corner_count; i++) {
        corners[i] = load_word(emitter, primitive->mesh + IR_MESH_INDICES + i, first);
        spirv_id is_wild = spirv_binary(writer, SpvOpUGreaterThanEqual, IR_BOOL, corners[i],
                                        spirv_uint(writer, shader->mesh.max_vertices));
        is_culled = spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, is_culled, is_wild);
    }
    for (uint32_t i = 0; i < shader->outputs.count; i++) {
        if (shader->outputs.items[i].semantic == IR_SEMANTIC_PRIMITIVE_CULLED) {
            if (corner_count == 1) {
                spirv_refuse(emitter, "[[primitive_culled]] for points", NULL);
            }
            spirv_id is_set = spirv_binary(writer, SpvOpINotEqual, IR_BOOL,
                                           load_component(primitive, i, 0), spirv_uint(writer, 0));
            is_culled = spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, is_culled, is_set);
        }
    }
    for (uint32_t i = 0; i < corner_count; i++) {
        corners[i] = spirv_select(writer, IR_I32, is_culled, spirv_uint(writer, 0), corners[i]);
    }
    spirv_id word = spirv_type(writer, IR_I32);
    spirv_id indices = write_element(primitive, spirv_vector_type(writer, word, corner_count),
                                     spirv_compose(writer, word, corners, corner_count));
    mark_as_builtin(writer, indices, index_builtins[corner_count - 1]);
    write_outputs(primitive);
}

static void write_mesh(struct spirv_emitter *emitter) {
    static const SpvExecutionMode topologies[] = {
        SpvExecutionModeOutputTrianglesEXT, SpvExecutionModeOutputPoints,
        SpvExecutionModeOutputLinesEXT, SpvExecutionModeOutputTrianglesEXT};
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_mesh *shape = &emitter->shader->mesh;
    const struct ir_binding *binding = ir_find_supplied(emitter->shader, IR_SUPPLY_MESH);
    spirv_mode(writer, topologies[shape->corner_count], NO_OPERANDS);
    spirv_mode(writer, SpvExecutionModeOutputVertices, OPERANDS(MAXIMUM(shape->max_vertices, 1)));
    spirv_mode(writer, SpvExecutionModeOutputPrimitivesEXT,
               OPERANDS(MAXIMUM(shape->max_primitives, 1)));
    if (emitter->options->layer_offset) {
        spirv_refuse(emitter, "meshes in a view with a layer offset", NULL);
    }
    if (!binding || shape->max_vertices == 0) {
        return;
    }
    uint32_t mesh = first_word_of(emitter, binding);
    spirv_id vertex_count = spirv_uint(writer, shape->max_vertices);
    spirv_id asked = load_word(emitter, mesh, spirv_uint(writer, IR_MESH_PRIMITIVE_COUNT));
    spirv_id count = spirv_combine(emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I32, asked,
                                   spirv_uint(writer, shape->max_primitives));
    spirv_write(writer, SPIRV_BODY, SpvOpSetMeshOutputsEXT, OPERANDS(vertex_count, count));
    struct loop loop = begin_loop(emitter, vertex_count);
    write_vertex(&(struct element){emitter, mesh, loop.index, false});
    end_loop(emitter, loop);
    loop = begin_loop(emitter, count);
    write_primitive(&(struct element){emitter, mesh, loop.index, true});
    end_loop(emitter, loop);
}

void spirv_end_mesh_stage(struct spirv_emitter *emitter) {
    wait_for_all(&emitter->writer);
    if (emitter->shader->stage == IR_STAGE_OBJECT) {
        launch_meshes(emitter);
    } else {
        write_mesh(emitter);
        spirv_write(&emitter->writer, SPIRV_BODY, SpvOpReturn, NO_OPERANDS);
    }
}
