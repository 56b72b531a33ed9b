// Emits reads of the tables at the start of an acceleration structure (see structures.h).
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/rays/query.h"

spirv_id spirv_read_member(struct spirv_emitter *emitter, struct record record, enum ir_type type,
                           size_t offset) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id address = spirv_add_bytes(writer, record.address, offset);
    spirv_id zeros = spirv_read_word(emitter, SPIRV_WORD_ZEROS_ADDRESS, 0);
    return spirv_load_supplied(emitter, type,
                               spirv_select(writer, IR_I64, record.exists, address, zeros), 0);
}

struct record spirv_header_at(struct spirv_writer *writer, spirv_id address) {
    return (struct record){
        address, compare(writer, SpvOpINotEqual, address, spirv_constant(writer, IR_I64, 0))};
}

spirv_id spirv_element_address(struct spirv_writer *writer, spirv_id first, spirv_id index,
                               spirv_id size) {
    index = spirv_resize(writer, IR_I64, IR_I32, index);
    size = spirv_resize(writer, IR_I64, IR_I32, size);
    return spirv_binary(writer, SpvOpIAdd, IR_I64, first,
                        spirv_binary(writer, SpvOpIMul, IR_I64, index, size));
}

static struct record table_row(struct spirv_emitter *emitter, struct record header,
                               size_t count_offset, size_t size, spirv_id index) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id table = spirv_add_bytes(writer, header.address, sizeof(struct spirv_structure));
    spirv_id address = spirv_element_address(writer, table, index, spirv_uint(writer, size));
    spirv_id count = spirv_read_member(emitter, header, IR_I32, count_offset);
    return (struct record){address, compare(writer, SpvOpULessThan, index, count)};
}

struct record spirv_instance_at(struct spirv_emitter *emitter, struct record header,
                                spirv_id index) {
    return table_row(emitter, header, HEADER(instance_count), sizeof(struct spirv_instance), index);
}

struct record spirv_geometry_at(struct spirv_emitter *emitter, struct record header,
                                spirv_id index) {
    return table_row(emitter, header, HEADER(geometry_count), sizeof(struct spirv_geometry), index);
}

spirv_id spirv_array_address(struct spirv_emitter *emitter, struct record header,
                             struct record geometry, size_t member) {
    return spirv_binary(&emitter->writer, SpvOpIAdd, IR_I64, header.address,
                        spirv_read_member(emitter, geometry, IR_I64, member));
}
