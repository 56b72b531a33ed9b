// Chooses what a kernel's variant may assume about the alignment of a dispatch's arguments.
#include "vulkan/pipelines/known_alignments.h"

#include "vulkan/resources/buffer.h"
#include <string.h>

// An earlier command may write any buffer, so only values from `setBytes` are known.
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

static bool holds(const struct spirv_assumptions *assumptions, const uint8_t *zero_bits) {
    for (uint32_t i = 0; i < assumptions->numbers->count; i++) {
        if (assumptions->zero_bits[i] > zero_bits[i]) {
            return false;
        }
    }
    return true;
}

// Earlier assumptions are used again if they hold, and prove as much as the full knowledge would.
static struct spirv_assumptions *choose(struct vulkan_known_alignments *known,
                                        const struct ir_shader *kernel, uint8_t *zero_bits,
                                        struct arena *kept, struct arena *scratch) {
    struct spirv_assumptions all = {&known->numbers, zero_bits};
    uint32_t sum = spirv_sum_alignments(kernel, &all, scratch);
    ARRAY_FOR_EACH(earlier, &known->chosen) {
        if (holds(*earlier, zero_bits) && spirv_sum_alignments(kernel, *earlier, scratch) == sum) {
            return *earlier;
        }
    }
    all.zero_bits = arena_copy(kept, zero_bits, known->numbers.count);
    spirv_weaken_assumptions(kernel, &all, scratch);
    struct spirv_assumptions *chosen = arena_copy(kept, &all, sizeof all);
    ARRAY_PUSH(kept, &known->chosen, chosen);
    return chosen;
}

const struct spirv_assumptions *vulkan_assumptions_for(struct vulkan_known_alignments *known,
                                                       const struct backend_dispatch *dispatch,
                                                       struct arena *kept, struct arena *scratch) {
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
        entry->value = choose(known, kernel, zero_bits, kept, scratch);
    }
    return entry->value;
}
