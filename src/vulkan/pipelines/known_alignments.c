#include "vulkan/pipelines/known_alignments.h"

#include "vulkan/resources/buffer.h"
#include <string.h>

// An earlier command may write any buffer, so only inline bytes are known.
static uint8_t find_zero_bits(const struct spirv_known_number *number,
                              const struct backend_binding *slot) {
    if (number->size == 0) {
        return ir_trailing_zeros(vulkan_value_of(slot));
    }
    const uint8_t *bytes = backend_inline_bytes(slot);
    if (!bytes || number->offset + number->size > slot->length) {
        return 0;
    }
    uint64_t value = 0;
    memcpy(&value, bytes + number->offset, number->size);
    return ir_trailing_zeros(value);
}

const bool *vulkan_aligned_accesses(struct vulkan_known_alignments *known,
                                    const struct backend_dispatch *dispatch, struct arena *kept,
                                    struct arena *scratch) {
    const struct ir_shader *kernel = dispatch->pipeline->kernel;
    if (!known->has_numbers) {
        known->numbers = spirv_find_known_numbers(kept, kernel);
        known->has_numbers = true;
    }
    uint32_t count = known->numbers.count;
    if (count == 0) {
        return NULL;
    }
    uint8_t *zero_bits = ARENA_ARRAY(scratch, uint8_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct spirv_known_number *number = &known->numbers.items[i];
        zero_bits[i] = find_zero_bits(number, &dispatch->bindings[number->slot]);
    }
    struct map_entry *entry = map_insert(kept, &known->by_zero_bits, zero_bits, count);
    if (!entry->value) {
        const bool *answer =
            spirv_find_aligned_accesses(scratch, kernel, &known->numbers, zero_bits);
        entry->value =
            (void *)map_insert(kept, &known->answers, answer, kernel->code->instruction_count)->key;
    }
    return entry->value;
}
