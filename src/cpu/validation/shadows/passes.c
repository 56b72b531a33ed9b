// What load and store actions do to the shadows of attachments, and the reports about a whole draw.
//
// Colours are followed pixel by pixel. Depth and stencil count as defined once a draw writes any.
#include "cpu/validation/shadows/storage.h"

#include "backend/attachments.h"
#include "base/memory.h"
#include "cpu/validation/findings.h"

static struct shadow_box drawn_box(const struct backend_render_pass *pass,
                                   const pw_attachment *attachment, bool resolves) {
    const pw_render_pass_descriptor *descriptor = &pass->descriptor;
    pw_texture_region region = {
        attachment->level, attachment->slice + attachment->depth_plane,
        .size = {descriptor->render_target_width, descriptor->render_target_height, 1}};
    if (resolves) {
        region.level = attachment->resolve_level;
        region.slice = attachment->resolve_slice + attachment->resolve_depth_plane;
    }
    return shadow_box_of(resolves ? attachment->resolve_texture : attachment->texture, region,
                         descriptor->render_target_array_length);
}

uint8_t *cpu_shadow_attachment_row(const pw_attachment *attachment, uint32_t layer, uint32_t sample,
                                   uint32_t y) {
    pw_texture_region region = {attachment->level,
                                attachment->slice + attachment->depth_plane + layer};
    struct shadow_box box = shadow_box_of(attachment->texture, region, 1);
    return box.shadow && box.shadow->texels.data ? shadow_row(box, y, sample) : NULL;
}

static bool changes_stencil(const pw_stencil_descriptor *face) {
    return face->write_mask && (face->stencil_failure_operation != PW_STENCIL_OPERATION_KEEP ||
                                face->depth_failure_operation != PW_STENCIL_OPERATION_KEEP ||
                                face->depth_stencil_pass_operation != PW_STENCIL_OPERATION_KEEP);
}

static bool is_drawn_to(const struct backend_render_pass *pass, uint32_t index) {
    bool is_drawn = false;
    for (uint32_t i = 0; i < pass->draw_count && !is_drawn; i++) {
        const pw_depth_stencil_descriptor *tests = &pass->draws[i].state->depth_stencil;
        is_drawn = index == BACKEND_DEPTH_ATTACHMENT ? tests->is_depth_write_enabled
                   : index == BACKEND_STENCIL_ATTACHMENT
                       ? changes_stencil(&tests->front_face_stencil) ||
                             changes_stencil(&tests->back_face_stencil)
                       : pass->draws[i].pipeline->descriptor.color_attachments[index].write_mask;
    }
    return is_drawn;
}

// A texel of depth and stencil has one shadow, which follows the depth unless stencil is kept.
static bool shares_depth_shadow(const struct backend_render_pass *pass, uint32_t index) {
    return index == BACKEND_STENCIL_ATTACHMENT &&
           pixel_format_get(backend_attachment_at(pass, index)->texture->descriptor.pixel_format)
               ->has_depth;
}

bool shadow_mark_attachments(const struct backend_render_pass *pass, const pw_texture *root,
                             struct cpu_texture_shadow *marker) {
    bool is_attached = false;
    for (uint32_t index = 0; index < BACKEND_ATTACHMENT_COUNT; index++) {
        const pw_attachment *attachment = backend_attachment_at(pass, index);
        if (attachment->texture && attachment->texture->root == root &&
            !shares_depth_shadow(pass, index) && is_drawn_to(pass, index)) {
            struct shadow_box box = drawn_box(pass, attachment, false);
            box.shadow = marker;
            is_attached = shadow_fill(box, true);
        }
    }
    return is_attached;
}

// ---- Reports

struct draw_report {
    struct cpu_execution *execution;
    enum cpu_rule rule;
    const struct ir_shader *vertex;
    struct arena arena;
};

static const struct ir_instruction *find_output(const struct ir_shader *shader,
                                                enum ir_semantic semantic) {
    IR_FOR_EACH_REVERSE(at, shader->code->body) {
        if (at->opcode == IR_OUTPUT &&
            shader->outputs.items[at->immediate.slot.index].semantic == semantic) {
            return at;
        }
    }
    return NULL;
}

// The report is placed where the vertex function returns its position.
static void add_report(void *context) {
    struct draw_report *draw = context;
    const struct ir_instruction *position = find_output(draw->vertex, IR_SEMANTIC_POSITION);
    if (position) {
        struct cpu_finding finding = {
            .rule = draw->rule, .source_id = position->id, .shader = draw->vertex, .count = 1};
        pw_shader_report report = cpu_write_report(&draw->arena, &finding);
        backend_add_report(draw->execution->shared, &report);
    }
}

static bool report_draw(struct cpu_execution *execution, enum cpu_rule rule,
                        const struct backend_draw *draw) {
    struct draw_report report = {execution, rule, backend_vertex_source(draw->pipeline)};
    bool succeeded =
        draw->pipeline->descriptor.is_rasterization_disabled || memory_guard(add_report, &report);
    arena_release(&report.arena);
    return succeeded;
}

static bool check_draws(struct cpu_execution *execution, const struct backend_render_pass *pass) {
    const pw_attachment *depth = backend_attachment_at(pass, BACKEND_DEPTH_ATTACHMENT);
    pw_origin first;
    bool is_depth_undefined =
        depth->texture && shadow_find_undefined(drawn_box(pass, depth, false), &first);
    bool succeeded = true;
    for (const struct backend_draw *draw = pass->draws; draw < pass->draws + pass->draw_count;
         draw++) {
        const pw_depth_stencil_descriptor *tests = &draw->state->depth_stencil;
        if (is_depth_undefined && tests->depth_compare_function != PW_COMPARE_FUNCTION_ALWAYS &&
            tests->depth_compare_function != PW_COMPARE_FUNCTION_NEVER) {
            succeeded &= report_draw(execution, CPU_RULE_UNDEFINED_CONTENTS, draw);
        }
        is_depth_undefined &= !tests->is_depth_write_enabled;
        if (draw->primitive_type == PW_PRIMITIVE_TYPE_POINT &&
            !find_output(backend_vertex_source(draw->pipeline), IR_SEMANTIC_POINT_SIZE)) {
            succeeded &= report_draw(execution, CPU_RULE_MISSING_POINT_SIZE, draw);
        }
    }
    return succeeded;
}

// ---- Actions

bool shadow_begin_pass(struct cpu_execution *execution, const struct backend_render_pass *pass) {
    bool succeeded = true;
    for (uint32_t index = 0; index < BACKEND_ATTACHMENT_COUNT; index++) {
        const pw_attachment *attachment = backend_attachment_at(pass, index);
        if (!attachment->texture || shares_depth_shadow(pass, index)) {
            continue;
        }
        struct shadow_box box = drawn_box(pass, attachment, false);
        if (attachment->load_action != PW_LOAD_ACTION_LOAD) {
            succeeded &= shadow_fill(box, attachment->load_action == PW_LOAD_ACTION_DONT_CARE);
        }
        if (index < BACKEND_DEPTH_ATTACHMENT && !shadow_is_all_defined(box.shadow)) {
            succeeded &= shadow_expand(box.shadow);
        }
    }
    return succeeded && check_draws(execution, pass);
}

// A pixel is undefined if any of its samples is.
static bool resolve(struct shadow_box from, struct shadow_box to) {
    if (!from.shadow || !from.shadow->texels.data || !to.shadow) {
        return shadow_fill(to, !shadow_is_all_defined(from.shadow));
    }
    if (!shadow_expand(to.shadow) || !shadow_fill(to, false)) {
        return false;
    }
    for (uint32_t z = 0; z < from.size.depth; z++) {
        for (uint32_t y = 0; y < from.size.height; y++) {
            const uint8_t *samples = shadow_row(from, y, z);
            uint8_t *pixels = shadow_row(to, y, z / from.shadow->texels.sample_count);
            for (uint32_t x = 0; x < from.size.width; x++) {
                pixels[x] |= samples[x];
            }
        }
    }
    return true;
}

static bool end_attachment(const struct backend_render_pass *pass, uint32_t index) {
    const pw_attachment *attachment = backend_attachment_at(pass, index);
    bool stores = backend_attachment_is_stored(attachment);
    bool shares_shadow = shares_depth_shadow(pass, index);
    struct shadow_box box = drawn_box(pass, attachment, false);
    bool succeeded = true;
    if (shares_shadow ? stores : index >= BACKEND_DEPTH_ATTACHMENT && is_drawn_to(pass, index)) {
        succeeded &= shadow_fill(box, false);
    }
    if (backend_attachment_is_resolved(attachment)) {
        succeeded &= resolve(shares_shadow ? (struct shadow_box){0} : box,
                             drawn_box(pass, attachment, true));
        shadow_note_write(&attachment->resolve_texture->object);
    }
    shadow_note_write(&attachment->texture->object);
    return succeeded && (stores || shares_shadow || shadow_fill(box, true));
}

bool shadow_end_pass(const struct backend_render_pass *pass) {
    bool succeeded = true;
    for (uint32_t index = 0; index < BACKEND_ATTACHMENT_COUNT; index++) {
        succeeded &= !backend_attachment_at(pass, index)->texture || end_attachment(pass, index);
    }
    return succeeded;
}
