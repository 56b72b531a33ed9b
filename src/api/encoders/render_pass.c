// Begins and ends render passes, whether one encoder records them or several in parallel.
#include "api/encoders/tiles.h"

struct pw_parallel_render_encoder {
    struct api_encoder base;
    struct api_open_pass pass;
    uint32_t first_part;       // Among the command buffer's.
    struct process_mutex lock; // Several threads may begin their encoders at once.
};

static bool use_attachments(pw_command_buffer *commands, pw_render_pass_descriptor *pass) {
    for (uint32_t i = 0; i < API_ATTACHMENT_COUNT; i++) {
        const pw_attachment *attachment = api_pass_attachment(pass, i);
        if ((attachment->texture && !api_use(commands, attachment->texture, "an attachment")) ||
            (attachment->resolve_texture &&
             !api_use(commands, attachment->resolve_texture, "a resolve texture"))) {
            return false;
        }
    }
    return !pass->visibility_result_buffer ||
           api_use(commands, pass->visibility_result_buffer, "the visibility result buffer");
}

static bool open_pass(pw_command_buffer *commands, struct api_open_pass *open,
                      const pw_render_pass_descriptor *descriptor) {
    if (!api_require(descriptor, "the pass descriptor", &commands->failure)) {
        return false;
    }
    open->recorded = api_record_allocate(commands, sizeof *open->recorded);
    if (!open->recorded) {
        return false;
    }
    *open->recorded = (struct backend_render_pass){*descriptor};
    for (uint32_t i = 0; i < API_ATTACHMENT_COUNT; i++) {
        open->late_store_actions[i] = PW_STORE_ACTION_UNKNOWN;
    }
    commands->barriers.count = 0;
    pw_render_pass_descriptor *pass = &open->recorded->descriptor;
    return api_resolve_pass(commands->object.device, pass, &commands->failure) &&
           api_resolve_tile_size(commands->object.device, pass, &commands->failure) &&
           use_attachments(commands, pass);
}

static bool record_pass(pw_command_buffer *commands, const struct backend_render_pass *pass) {
    return api_record_command(commands,
                              (struct backend_command){BACKEND_COMMAND_RENDER, .render = pass});
}

static bool check_tiles_are_empty(pw_command_buffer *commands,
                                  const struct backend_render_pass *pass) {
    return !api_has_tile_memory(pass) ||
           api_fail(&commands->failure, RULE_RENDER_BARRIER,
                    "the pass has a memory barrier, and keeps memory in its tiles");
}

// Records the pass's first draws as a pass of their own, whose attachments the rest then loads.
static bool split_off(pw_command_buffer *commands, struct backend_render_pass *rest,
                      uint32_t draw_count) {
    if (!check_tiles_are_empty(commands, rest)) {
        return false;
    }
    struct backend_render_pass *first = api_record_copy(commands, rest, sizeof *rest);
    if (!first) {
        return false;
    }
    first->draw_count = draw_count;
    rest->draw_count -= draw_count;
    rest->is_continued = true;
    for (uint32_t i = 0; i < API_ATTACHMENT_COUNT; i++) {
        pw_attachment *stored = api_pass_attachment(&first->descriptor, i);
        if (!stored->texture) {
            continue;
        }
        if (stored->texture->descriptor.storage_mode == PW_STORAGE_MODE_MEMORYLESS) {
            return api_fail(&commands->failure, RULE_RENDER_BARRIER,
                            "the pass has a memory barrier, and %s is memoryless",
                            api_attachment_name(i));
        }
        stored->store_action = PW_STORE_ACTION_STORE;
        stored->resolve_texture = NULL;
        api_pass_attachment(&rest->descriptor, i)->load_action = PW_LOAD_ACTION_LOAD;
    }
    return (!rest->descriptor.visibility_result_buffer ||
            api_fail(&commands->failure, RULE_RENDER_BARRIER,
                     "the pass has a memory barrier and a visibility result buffer")) &&
           record_pass(commands, first);
}

static bool close_pass(pw_command_buffer *commands, const struct api_open_pass *open) {
    struct backend_render_pass *pass = open->recorded;
    pass->descriptor.label = ARRAY_LAST(&commands->passes).label;
    for (uint32_t i = 0; i < API_ATTACHMENT_COUNT; i++) {
        if (api_pass_attachment(&pass->descriptor, i)->store_action == PW_STORE_ACTION_UNKNOWN &&
            !api_settle_store_action(&pass->descriptor, i, open->late_store_actions[i],
                                     &commands->failure)) {
            return false;
        }
    }
    // A pass that was split is checked again here, since the pipelines of indirect commands are
    // known only after the split.
    if (pass->is_continued && !check_tiles_are_empty(commands, pass)) {
        return false;
    }
    api_extend_clears(&pass->descriptor, pass->draw_count > 0);
    uint32_t done = 0;
    ARRAY_FOR_EACH(barrier, &commands->barriers) {
        uint32_t count = *barrier - done;
        if (count > 0 && count < pass->draw_count) {
            if (!split_off(commands, pass, count)) {
                return false;
            }
            done = *barrier;
        }
    }
    return record_pass(commands, pass);
}

static void set_store_action(struct api_encoder *encoder, struct api_open_pass *open,
                             uint32_t index, pw_store_action action) {
    pw_attachment *attachment = api_pass_attachment(&open->recorded->descriptor, index);
    pw_command_buffer *commands = encoder->commands;
    if (attachment->store_action == PW_STORE_ACTION_UNKNOWN ||
        (attachment->texture && attachment->store_action != action &&
         api_relax(commands->object.device, &commands->failure, RULE_STORE_ACTION,
                   "%s was given its store action when the pass began",
                   api_attachment_name(index)))) {
        attachment->store_action = PW_STORE_ACTION_UNKNOWN;
        open->late_store_actions[index] = action;
    }
}

static bool check_color_index(struct api_encoder *encoder, uint32_t index) {
    return index < PW_MAX_COLOR_ATTACHMENTS ||
           api_fail(&encoder->commands->failure, RULE_STORE_ACTION,
                    "there is no color attachment %u", index);
}

// ---- One encoder

pw_render_encoder *pw_render_encoder_begin(pw_command_buffer *commands,
                                           const pw_render_pass_descriptor *descriptor) {
    pw_render_encoder *encoder =
        api_begin_encoder(commands, sizeof *encoder, descriptor ? descriptor->label : NULL);
    bool has_begun = encoder && open_pass(commands, &encoder->pass, descriptor) &&
                     api_reset_render_state(encoder);
    return has_begun ? encoder : NULL;
}

pw_render_encoder *api_resume_render_pass(pw_command_buffer *commands,
                                          const struct backend_render_pass *pass) {
    pw_render_encoder *encoder =
        api_begin_encoder(commands, sizeof *encoder, pass->descriptor.label);
    struct backend_render_pass *copy =
        encoder ? api_record_copy(commands, pass, sizeof *pass) : NULL;
    if (!copy) {
        return NULL;
    }
    copy->draw_count = 0;
    encoder->pass.recorded = copy;
    return api_reset_render_state(encoder) ? encoder : NULL;
}

void pw_render_encoder_end_encoding(pw_render_encoder *encoder) {
    if (api_is_recording(encoder) &&
        (encoder->is_part || close_pass(encoder->base.commands, &encoder->pass))) {
        api_end_encoder(encoder);
    }
}

void pw_render_encoder_memory_barrier(pw_render_encoder *encoder) {
    if (api_is_recording(encoder)) {
        pw_command_buffer *commands = encoder->base.commands;
        (void)API_APPEND(commands, &commands->barriers, encoder->pass.recorded->draw_count);
    }
}

static bool owns_store_actions(pw_render_encoder *encoder) {
    return api_is_recording(encoder) &&
           (!encoder->is_part ||
            api_fail(&encoder->base.commands->failure, RULE_STORE_ACTION,
                     "a store action was set on a part of a parallel encoder, not on the whole"));
}

void pw_render_encoder_set_color_store_action(pw_render_encoder *encoder, pw_store_action action,
                                              uint32_t index) {
    if (owns_store_actions(encoder) && check_color_index(&encoder->base, index)) {
        set_store_action(&encoder->base, &encoder->pass, index, action);
    }
}

void pw_render_encoder_set_depth_store_action(pw_render_encoder *encoder, pw_store_action action) {
    if (owns_store_actions(encoder)) {
        set_store_action(&encoder->base, &encoder->pass, API_DEPTH_ATTACHMENT, action);
    }
}

void pw_render_encoder_set_stencil_store_action(pw_render_encoder *encoder,
                                                pw_store_action action) {
    if (owns_store_actions(encoder)) {
        set_store_action(&encoder->base, &encoder->pass, API_STENCIL_ATTACHMENT, action);
    }
}

// ---- Several encoders

pw_parallel_render_encoder *
pw_parallel_render_encoder_begin(pw_command_buffer *commands,
                                 const pw_render_pass_descriptor *descriptor) {
    pw_parallel_render_encoder *encoder =
        api_begin_encoder(commands, sizeof *encoder, descriptor ? descriptor->label : NULL);
    if (!encoder || !open_pass(commands, &encoder->pass, descriptor)) {
        return NULL;
    }
    encoder->first_part = commands->parts.count;
    return encoder;
}

static pw_render_encoder *begin_part(pw_parallel_render_encoder *whole) {
    pw_command_buffer *commands = whole->base.commands;
    pw_command_buffer *part = api_create_command_buffer(commands->queue, NULL, &commands->failure);
    if (!part || !API_APPEND(commands, &commands->parts, part)) {
        pw_release(part);
        return NULL;
    }
    pw_render_encoder *encoder = api_begin_encoder(part, sizeof *encoder, NULL);
    if (!encoder) {
        return NULL;
    }
    encoder->is_part = true;
    encoder->pass.recorded =
        api_record_copy(part, whole->pass.recorded, sizeof *whole->pass.recorded);
    return encoder->pass.recorded && api_reset_render_state(encoder) ? encoder : NULL;
}

pw_render_encoder *
pw_parallel_render_encoder_begin_render_encoder(pw_parallel_render_encoder *encoder) {
    if (!encoder) {
        return NULL;
    }
    process_mutex_lock(&encoder->lock);
    pw_render_encoder *part = api_is_recording(encoder) ? begin_part(encoder) : NULL;
    process_mutex_unlock(&encoder->lock);
    return part;
}

void pw_parallel_render_encoder_set_color_store_action(pw_parallel_render_encoder *encoder,
                                                       pw_store_action action, uint32_t index) {
    if (api_is_recording(encoder) && check_color_index(&encoder->base, index)) {
        set_store_action(&encoder->base, &encoder->pass, index, action);
    }
}

void pw_parallel_render_encoder_set_depth_store_action(pw_parallel_render_encoder *encoder,
                                                       pw_store_action action) {
    if (api_is_recording(encoder)) {
        set_store_action(&encoder->base, &encoder->pass, API_DEPTH_ATTACHMENT, action);
    }
}

void pw_parallel_render_encoder_set_stencil_store_action(pw_parallel_render_encoder *encoder,
                                                         pw_store_action action) {
    if (api_is_recording(encoder)) {
        set_store_action(&encoder->base, &encoder->pass, API_STENCIL_ATTACHMENT, action);
    }
}

// The draws still point at snapshots in the part's workspace, which it keeps until they have run.
static void take_over(pw_command_buffer *commands, struct backend_render_pass *pass,
                      const pw_command_buffer *part) {
    ARRAY_FOR_EACH(object, &part->objects) {
        api_use(commands, *object, "a resource");
    }
    ARRAY_FOR_EACH(texture, &part->declared_textures) {
        api_declare(commands, *texture);
    }
    ARRAY_FOR_EACH(blit, &part->commands) {
        api_record_command(commands, *blit);
    }
    ARRAY_FOR_EACH(use, &part->fence_uses) {
        api_encode_fence(commands->encoder, (pw_fence *)use->fence, use->is_wait);
    }
    ARRAY_FOR_EACH(barrier, &part->barriers) {
        (void)API_APPEND(commands, &commands->barriers, pass->draw_count + *barrier);
    }
    ARRAY_FOR_EACH(draw, &part->workspace->draws) {
        draw->number += pass->call_count;
        pass->draw_count += API_APPEND(commands, &commands->workspace->draws, *draw);
    }
    const struct backend_render_pass *own = ((pw_render_encoder *)part->encoder)->pass.recorded;
    pass->call_count += own->call_count;
    api_add_tile_use(commands, pass, &own->tiles);
}

void pw_parallel_render_encoder_end_encoding(pw_parallel_render_encoder *encoder) {
    if (!api_is_recording(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    for (uint32_t i = encoder->first_part; i < commands->parts.count; i++) {
        pw_command_buffer *part = commands->parts.items[i];
        if (!api_is_between_encoders(part)) {
            api_locate_failure(part);
            commands->failure = part->failure;
            return;
        }
        take_over(commands, encoder->pass.recorded, part);
        part->whole = commands;
    }
    if (api_is_recording(encoder) && close_pass(commands, &encoder->pass)) {
        api_end_encoder(encoder);
    }
}
