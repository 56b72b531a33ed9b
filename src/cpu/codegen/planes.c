// Accesses to variables that are stored in planes. See cpu/lower/choose_planes.c.
#include "cpu/codegen/address.h"

uint32_t cpu_split_into_planes(struct cpu_emitter *e, const struct cpu_address *address,
                               struct cpu_address parts[4]) {
    struct cpu_builder *b = e->b;
    const struct cpu_variable *variable = address->object.variable;
    if (!variable || !variable->record_size) {
        return 0;
    }
    uint32_t plane_count = variable->record_size / variable->member_size;
    int64_t constant = cpu_constant_offset(address->instruction->operands[0]);
    uint32_t place = cpu_place_in_record(variable, constant);

    struct cpu_address part = *address;
    part.count = 1;
    part.length = variable->member_size;
    part.object.size = cpu_binary(b, LLVMUDiv, address->object.size, cpu_i64(b, plane_count));
    cpu_split_pointer(e, &part, plane_count, -(int64_t)place);
    for (uint32_t i = 0; i < address->count; i++) {
        LLVMValueRef plane = cpu_i64(b, place / variable->member_size + i);
        parts[i] = part;
        parts[i].first = i;
        LLVMValueRef start = cpu_multiply(b, plane, part.object.size);
        parts[i].object.memory = cpu_offset(b, address->object.memory, start);
        parts[i].object.place = cpu_add(b, address->object.place, start);
    }
    return address->count;
}
