// The indices of draws and of acceleration structures.
#pragma once

#include <pewter/encoders.h>

static inline uint32_t index_type_size(pw_index_type type) {
    return type == PW_INDEX_TYPE_UINT16 ? sizeof(uint16_t) : sizeof(uint32_t);
}

// `indices` need not be aligned.
static inline uint32_t index_read(const uint8_t *indices, pw_index_type type, uint64_t position) {
    if (type == PW_INDEX_TYPE_UINT16) {
        uint16_t index;
        __builtin_memcpy(&index, indices + position * sizeof index, sizeof index);
        return index;
    }
    uint32_t index;
    __builtin_memcpy(&index, indices + position * sizeof index, sizeof index);
    return index;
}
