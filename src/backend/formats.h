// How the types in a shader meet the formats of resources.
#pragma once

#include "base/formats/pixel_format.h"
#include "ir/interface/interface.h"
#include <pewter/resources.h>

// What a shader gets when it reads channels of this encoding.
static inline enum ir_texel_kind backend_kind_of_encoding(enum channel_encoding encoding) {
    if (!channel_encoding_is_integer(encoding)) {
        return IR_TEXEL_FLOAT;
    }
    return encoding == CHANNEL_SINT ? IR_TEXEL_SIGNED : IR_TEXEL_UNSIGNED;
}

static inline const char *backend_kind_name(enum ir_texel_kind kind) {
    static const char *const names[] = {"floats", "signed integers", "unsigned integers"};
    return names[kind];
}

static inline enum ir_texel_kind backend_kind_of_value(const struct ir_stage_value *value) {
    if (value->type == IR_F32) {
        return IR_TEXEL_FLOAT;
    }
    return value->is_signed ? IR_TEXEL_SIGNED : IR_TEXEL_UNSIGNED;
}

static inline enum ir_texture_shape backend_texture_shape(pw_texture_type type) {
    static const uint8_t shapes[] = {
        [PW_TEXTURE_TYPE_1D] = IR_TEXTURE_1D,
        [PW_TEXTURE_TYPE_1D_ARRAY] = IR_TEXTURE_1D_ARRAY,
        [PW_TEXTURE_TYPE_2D] = IR_TEXTURE_2D,
        [PW_TEXTURE_TYPE_2D_ARRAY] = IR_TEXTURE_2D_ARRAY,
        [PW_TEXTURE_TYPE_2D_MULTISAMPLE] = IR_TEXTURE_2D_MULTISAMPLE,
        [PW_TEXTURE_TYPE_2D_MULTISAMPLE_ARRAY] = IR_TEXTURE_2D_MULTISAMPLE_ARRAY,
        [PW_TEXTURE_TYPE_3D] = IR_TEXTURE_3D,
        [PW_TEXTURE_TYPE_CUBE] = IR_TEXTURE_CUBE,
        [PW_TEXTURE_TYPE_CUBE_ARRAY] = IR_TEXTURE_CUBE_ARRAY,
        [PW_TEXTURE_TYPE_TEXTURE_BUFFER] = IR_TEXTURE_BUFFER,
    };
    return (enum ir_texture_shape)shapes[type];
}

static inline pw_texture_type backend_texture_type(enum ir_texture_shape shape) {
    pw_texture_type type = 0;
    while (backend_texture_shape(type) != shape) {
        type++;
    }
    return type;
}
