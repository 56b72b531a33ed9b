// The tables of a render encoder's arguments, stage by stage.
#include "api/encoders/render_encoder.h"

_Static_assert((int)PW_RENDER_STAGE_COUNT == (int)IR_RENDER_STAGE_COUNT &&
                   (int)PW_RENDER_STAGE_FRAGMENT == (int)IR_STAGE_FRAGMENT,
               "the stages have the same numbers");

// Whether the encoder is recording, and has such a stage.
static bool can_bind_to(pw_render_encoder *encoder, pw_render_stage stage) {
    return api_is_recording(encoder) && ((unsigned)stage < PW_RENDER_STAGE_COUNT ||
                                         api_check_enum(PW_ENUM_RENDER_STAGE, stage, "the stage",
                                                        &encoder->base.commands->failure));
}

void pw_render_encoder_set_buffer(pw_render_encoder *encoder, pw_render_stage stage,
                                  pw_buffer *buffer, uint64_t offset, uint32_t index) {
    if (can_bind_to(encoder, stage)) {
        api_bind_buffer(encoder->base.commands, &encoder->arguments[stage], buffer, offset, index);
    }
}

void pw_render_encoder_set_resource(pw_render_encoder *encoder, pw_render_stage stage,
                                    void *resource, uint32_t index) {
    if (can_bind_to(encoder, stage)) {
        api_bind_resource(encoder->base.commands, &encoder->arguments[stage], resource, index);
    }
}

void pw_render_encoder_set_buffer_offset(pw_render_encoder *encoder, pw_render_stage stage,
                                         uint64_t offset, uint32_t index) {
    if (can_bind_to(encoder, stage)) {
        api_bind_buffer_offset(encoder->base.commands, &encoder->arguments[stage], offset, index);
    }
}

void pw_render_encoder_set_bytes(pw_render_encoder *encoder, pw_render_stage stage,
                                 const void *bytes, size_t length, uint32_t index) {
    if (can_bind_to(encoder, stage)) {
        api_bind_bytes(encoder->base.commands, &encoder->arguments[stage], bytes, length, index);
    }
}

void pw_render_encoder_set_texture(pw_render_encoder *encoder, pw_render_stage stage,
                                   pw_texture *texture, uint32_t index) {
    if (can_bind_to(encoder, stage)) {
        api_bind_texture(encoder->base.commands, &encoder->arguments[stage], texture, index);
    }
}

void pw_render_encoder_set_sampler(pw_render_encoder *encoder, pw_render_stage stage,
                                   pw_sampler *sampler, uint32_t index) {
    if (can_bind_to(encoder, stage)) {
        api_bind_sampler(encoder->base.commands, &encoder->arguments[stage], sampler, index);
    }
}

void pw_render_encoder_set_vertex_buffer(pw_render_encoder *encoder, pw_buffer *buffer,
                                         uint64_t offset, uint32_t index) {
    pw_render_encoder_set_buffer(encoder, PW_RENDER_STAGE_VERTEX, buffer, offset, index);
}

void pw_render_encoder_set_vertex_buffer_offset(pw_render_encoder *encoder, uint64_t offset,
                                                uint32_t index) {
    pw_render_encoder_set_buffer_offset(encoder, PW_RENDER_STAGE_VERTEX, offset, index);
}

void pw_render_encoder_set_vertex_bytes(pw_render_encoder *encoder, const void *bytes,
                                        size_t length, uint32_t index) {
    pw_render_encoder_set_bytes(encoder, PW_RENDER_STAGE_VERTEX, bytes, length, index);
}

void pw_render_encoder_set_vertex_texture(pw_render_encoder *encoder, pw_texture *texture,
                                          uint32_t index) {
    pw_render_encoder_set_texture(encoder, PW_RENDER_STAGE_VERTEX, texture, index);
}

void pw_render_encoder_set_vertex_sampler(pw_render_encoder *encoder, pw_sampler *sampler,
                                          uint32_t index) {
    pw_render_encoder_set_sampler(encoder, PW_RENDER_STAGE_VERTEX, sampler, index);
}

void pw_render_encoder_set_fragment_buffer(pw_render_encoder *encoder, pw_buffer *buffer,
                                           uint64_t offset, uint32_t index) {
    pw_render_encoder_set_buffer(encoder, PW_RENDER_STAGE_FRAGMENT, buffer, offset, index);
}

void pw_render_encoder_set_fragment_buffer_offset(pw_render_encoder *encoder, uint64_t offset,
                                                  uint32_t index) {
    pw_render_encoder_set_buffer_offset(encoder, PW_RENDER_STAGE_FRAGMENT, offset, index);
}

void pw_render_encoder_set_fragment_bytes(pw_render_encoder *encoder, const void *bytes,
                                          size_t length, uint32_t index) {
    pw_render_encoder_set_bytes(encoder, PW_RENDER_STAGE_FRAGMENT, bytes, length, index);
}

void pw_render_encoder_set_fragment_texture(pw_render_encoder *encoder, pw_texture *texture,
                                            uint32_t index) {
    pw_render_encoder_set_texture(encoder, PW_RENDER_STAGE_FRAGMENT, texture, index);
}

void pw_render_encoder_set_fragment_sampler(pw_render_encoder *encoder, pw_sampler *sampler,
                                            uint32_t index) {
    pw_render_encoder_set_sampler(encoder, PW_RENDER_STAGE_FRAGMENT, sampler, index);
}
