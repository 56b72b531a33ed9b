// Emits the operations of ir/interface/rays.h. Only tracing needs a ray query; the others read
// tables.
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/rays/query.h"
#include "vulkan/spirv/values/values.h"
#include "vulkan/spirv/workarounds.h"

static void describe_primitive(struct spirv_emitter *emitter, struct record header,
                               const spirv_id *operands, spirv_id *results) {
    struct spirv_writer *writer = &emitter->writer;
    struct record geometry = spirv_geometry_at(emitter, header, operands[IR_RAY_INDEX]);
    spirv_id size = spirv_read_member(emitter, geometry, IR_I32, GEOMETRY(data_size));
    spirv_id data = spirv_element_address(
        writer, spirv_array_address(emitter, header, geometry, GEOMETRY(data_offset)),
        operands[IR_RAY_DETAIL], size);
    spirv_id has_data = spirv_with_uint(writer, SpvOpINotEqual, size, 0);
    spirv_to_words(writer, IR_I64,
                   spirv_select(writer, IR_I64, has_data, data, spirv_constant(writer, IR_I64, 0)),
                   results);
    results[2] = spirv_read_member(emitter, geometry, IR_I32, GEOMETRY(table_offset));
}

static void read_words(struct spirv_emitter *emitter, struct record record, size_t offset,
                       spirv_id *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        words[i] = spirv_read_member(emitter, record, IR_I32, offset + i * sizeof(uint32_t));
    }
}

void spirv_emit_ray_operation(struct spirv_emitter *emitter,
                              const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_require(emitter, SPIRV_FEATURE_RAY_QUERIES);
    if (spirv_loads_for_helpers(emitter)) {
        spirv_refuse(emitter, "ray tracing beside derivatives or quad functions",
                     "loads in helper threads");
    }
    spirv_id operands[IR_RAY_MOST_WORDS];
    spirv_id results[IR_HIT_MOST_WORDS];
    for (uint32_t i = 0; i < COUNT_OF(operands); i++) {
        operands[i] = i < instruction->operand_count ? spirv_operand(emitter, instruction, i)
                                                     : spirv_uint(writer, 0);
    }
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        results[i] = spirv_uint(writer, 0);
    }
    struct record header =
        spirv_header_at(writer, spirv_from_words(writer, IR_I64, &operands[IR_RAY_STRUCTURE]));
    if (emitter->options->checks_bounds) { // The structure may have been released.
        header.exists =
            both(writer, header.exists,
                 spirv_lies_in_any_buffer(emitter, header.address, sizeof(struct spirv_structure)));
    }
    switch ((enum ir_ray_operation)instruction->immediate.bits) {
    case IR_RAY_TRACE:
        if (instruction->result_count > HIT_WORDS) {
            spirv_refuse(emitter, "ray tracing through several levels of instances", NULL);
        }
        spirv_trace_ray(emitter, header, operands, results);
        break;
    case IR_RAY_DESCRIBE_STRUCTURE:
        read_words(emitter, header, HEADER(instance_count), results, 4);
        break;
    case IR_RAY_DESCRIBE_INSTANCE:
        read_words(emitter, spirv_instance_at(emitter, header, operands[IR_RAY_INDEX]),
                   INSTANCE(structure), results, 4);
        break;
    case IR_RAY_TRANSFORMS:
        read_words(emitter, spirv_instance_at(emitter, header, operands[IR_RAY_INDEX]),
                   INSTANCE(to_world), results, 24);
        break;
    case IR_RAY_DESCRIBE_PRIMITIVE:
        describe_primitive(emitter, header, operands, results);
        break;
    }
    spirv_set_results(emitter, instruction, results);
}
