// Writes a shader's addresses and sizes into push constants, and into scratch memory once those are
// full.
#include "vulkan/commands/arguments.h"

#include "vulkan/resources/texture.h"
#include <string.h>

static uint64_t grid_word(const struct spirv_word *word, const struct vulkan_grid *grid) {
    if (word->kind == SPIRV_WORD_FIRST_THREADGROUP) {
        return grid->first_threadgroup[word->index];
    }
    return (word->kind == SPIRV_WORD_THREADS ? grid->dispatch->threads
                                             : grid->dispatch->threadgroups)[word->index];
}

static uint32_t texture_word(enum spirv_word_kind kind, const pw_texture *texture) {
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    if (kind == SPIRV_WORD_FIRST_TEXEL) {
        return ((const struct vulkan_texture *)texture->native)->first_texel;
    }
    if (kind == SPIRV_WORD_TEXTURE_ROW_LENGTH) {
        return descriptor->bytes_per_row / pw_pixel_format_size(descriptor->pixel_format);
    }
    return kind == SPIRV_WORD_TEXTURE_WIDTH ? descriptor->width : descriptor->height;
}

static bool find_address(const struct vulkan_recorder *recorder, const struct backend_binding *slot,
                         uint32_t alignment, uint64_t *value) {
    *value = vulkan_value_of(slot);
    return vulkan_check_alignment(recorder->device, *value, alignment, "arguments of this type",
                                  recorder->error);
}

// Returns false on failure, which only words that need scratch memory can meet.
static bool find_word(struct vulkan_recorder *recorder, const struct spirv_word *word,
                      const struct vulkan_stage *stage, const struct slots *slots,
                      const struct vulkan_grid *grid, uint64_t *value) {
    switch (word->kind) {
    case SPIRV_WORD_BUFFER_ADDRESS:
        return find_address(recorder, slot_at(slots, word->index), word->alignment, value);
    case SPIRV_WORD_BUFFER_START:
        *value = vulkan_value_of(slot_at(slots, word->index)) - slot_at(slots, word->index)->offset;
        return true;
    case SPIRV_WORD_BUFFER_SIZE:
        *value = slot_at(slots, word->index)->offset + slot_at(slots, word->index)->length;
        return true;
    case SPIRV_WORD_CONSTANTS_ADDRESS:
        *value = stage->constants.address;
        return true;
    case SPIRV_WORD_FAULTS_ADDRESS:
        *value = vulkan_faults_address(recorder, stage->shader);
        return *value != 0;
    case SPIRV_WORD_ZEROS_ADDRESS:
        *value = vulkan_make_zeros(recorder) ? recorder->zeros.address : 0;
        return *value != 0;
    case SPIRV_WORD_BUFFER_TABLE_ADDRESS:
        *value = recorder->buffer_table.address;
        return true;
    case SPIRV_WORD_LAST_BUFFER:
        *value = recorder->buffer_table.last;
        return true;
    case SPIRV_WORD_TEXTURE_TABLE_ADDRESS:
        *value = recorder->bindless.table_address;
        return true;
    case SPIRV_WORD_LAST_TEXTURE:
        *value = recorder->bindless.last_id;
        return true;
    case SPIRV_WORD_TEXTURE_WIDTH:
    case SPIRV_WORD_TEXTURE_HEIGHT:
    case SPIRV_WORD_TEXTURE_ROW_LENGTH:
    case SPIRV_WORD_FIRST_TEXEL:
        *value = texture_word(word->kind, slot_at(slots, word->index)->resource);
        return true;
    default:
        *value = grid ? grid_word(word, grid) : 0;
        return true;
    }
}

static bool write_words(struct vulkan_recorder *recorder, const struct vulkan_stage *stage,
                        const struct backend_binding *bindings, const struct vulkan_grid *grid,
                        uint8_t *pushed) {
    struct vulkan_scratch overflow = {0};
    if (stage->module.overflow_size > 0 &&
        !vulkan_take_scratch(recorder, stage->module.overflow_size, &overflow)) {
        return false;
    }
    struct slots slots = {bindings, stage->slot_count, recorder->bindless.bindings.items};
    ARRAY_FOR_EACH(word, &stage->other_words) {
        uint64_t value = overflow.address;
        if (word->kind != SPIRV_WORD_OVERFLOW_ADDRESS &&
            !find_word(recorder, word, stage, &slots, grid, &value)) {
            return false;
        }
        uint8_t *place =
            (word->is_in_overflow ? overflow.contents : pushed + stage->push_offset) + word->offset;
        if (spirv_word_size(word->kind) == sizeof(uint64_t)) {
            memcpy(place, &value, sizeof(uint64_t));
        } else {
            memcpy(place, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
        }
    }
    return true;
}

bool vulkan_push_words(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                       const struct backend_binding *const bindings[],
                       const struct vulkan_grid *grid) {
    uint8_t pushed[VULKAN_MAX_PUSH_SIZE]; // No shader reads the gaps between words.
    ARRAY_FOR_EACH(address, &variant->addresses) {
        uint64_t value = 0;
        if (!find_address(recorder, &bindings[address->stage][address->slot], address->alignment,
                          &value)) {
            return false;
        }
        memcpy(pushed + address->offset, &value, sizeof value);
    }
    for (uint32_t i = 0; i < variant->stage_count; i++) {
        if (variant->stages[i].other_words.count > 0 &&
            !write_words(recorder, &variant->stages[i], bindings[i], grid, pushed)) {
            return false;
        }
    }
    if (variant->pushed_size > 0) {
        vkCmdPushConstants(recorder->commands, variant->layout, variant->stage_bits, 0,
                           variant->pushed_size, pushed);
    }
    return true;
}
