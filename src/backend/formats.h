// How the types in a shader meet the formats of resources.
#pragma once

#include "base/pixel_format.h"
#include "ir/interface.h"

// What a shader gets when it reads channels of this encoding.
static inline enum ir_texel_kind backend_kind_of_encoding(enum channel_encoding encoding) {
    if (!channel_encoding_is_integer(encoding)) {
        return IR_TEXEL_FLOAT;
    }
    return encoding == CHANNEL_SINT ? IR_TEXEL_SIGNED : IR_TEXEL_UNSIGNED;
}

static inline enum ir_texel_kind backend_kind_of_value(const struct ir_stage_value *value) {
    if (value->type == IR_F32) {
        return IR_TEXEL_FLOAT;
    }
    return value->is_signed ? IR_TEXEL_SIGNED : IR_TEXEL_UNSIGNED;
}
