// Lists what blits, attachments, indirect arguments and vertex fetches touch.
#include "cpu/validation/races/hazards.h"

#include "backend/attachments.h"
#include "backend/blocks.h"
#include "base/formats/indices.h"
#include "cpu/texture/texture.h"

struct listing {
    cpu_fixed_visitor *visit;
    void *context;
    const char *what;
};

static void list_range(const struct listing *listing, const void *resource, const uint8_t *first,
                       uint64_t length, bool is_write) {
    struct cpu_memory_range range = {(uintptr_t)first, (uintptr_t)first + length};
    if (length) {
        listing->visit(listing->context,
                       &(struct cpu_fixed_access){listing->what, resource, range, is_write});
    }
}

static void list_read(const struct listing *listing, const struct backend_binding *binding,
                      uint64_t offset, uint64_t length) {
    if (binding && offset < binding->length) {
        list_range(listing, binding->resource, (const uint8_t *)binding->memory + offset,
                   MINIMUM(length, binding->length - offset), false);
    }
}

static void list_region(const struct listing *listing, const pw_texture *texture,
                        pw_texture_region region, bool is_write) {
    const struct cpu_texture *storage = texture->native;
    size_t row_size = (size_t)region.size.width * storage->texel_size;
    bool is_packed = row_size == cpu_texture_row_bytes(storage, region.level);
    uint32_t rows_at_once = is_packed ? region.size.height : 1;
    uint32_t first_slice = region.slice * storage->sample_count + region.origin.z;
    for (uint32_t z = 0; storage->data && z < region.size.depth * storage->sample_count; z++) {
        for (uint32_t y = 0; y < region.size.height; y += rows_at_once) {
            const uint8_t *row =
                cpu_texture_row(storage, region.level, first_slice + z, region.origin.y + y);
            list_range(listing, texture, row + (size_t)region.origin.x * storage->texel_size,
                       rows_at_once * row_size, is_write);
        }
    }
}

// ---- Blits

static void list_mipmaps(const struct listing *listing, const pw_texture *texture) {
    for (uint32_t level = 0; level < texture->descriptor.mipmap_level_count; level++) {
        for (uint32_t slice = 0; slice < backend_slice_count(&texture->descriptor); slice++) {
            pw_texture_region whole = {level, slice,
                                       .size = backend_level_size(&texture->descriptor, level)};
            list_region(listing, texture, whole, level > 0);
        }
    }
}

static void list_end(const struct listing *listing, const struct backend_blit *blit,
                     bool is_write) {
    const struct backend_blit_end *end = is_write ? &blit->destination : &blit->source;
    const struct backend_blit_end *other = is_write ? &blit->source : &blit->destination;
    if (end->texture) {
        // Depth and stencil share their texels here, and are copied apart without conflict.
        if (blit->option == PW_BLIT_OPTION_NONE || !is_write) {
            list_region(listing, end->texture, end->region, is_write);
        }
        return;
    }
    const uint8_t *first = end->buffer->contents + end->offset;
    if (!other->texture) {
        list_range(listing, end->buffer, first, blit->length, is_write);
        return;
    }
    pw_size size = backend_size_in_blocks(other->texture, other->region.size);
    uint64_t row_size =
        (uint64_t)size.width * backend_copied_texel_size(other->texture, blit->option);
    for (uint64_t row = 0; row < (uint64_t)size.height * size.depth; row++) {
        list_range(listing, end->buffer,
                   first + row / size.height * end->layout.bytes_per_image +
                       row % size.height * end->layout.bytes_per_row,
                   row_size, is_write);
    }
}

static void list_blit(struct listing *listing, const struct backend_blit *blit) {
    if (blit->kind == BACKEND_BLIT_GENERATE_MIPMAPS) {
        listing->what = "the generation of mipmaps";
        list_mipmaps(listing, blit->destination.texture);
        return;
    }
    listing->what = blit->kind == BACKEND_BLIT_FILL ? "a fill" : "a copy";
    if (blit->kind != BACKEND_BLIT_FILL) {
        list_end(listing, blit, false);
    }
    list_end(listing, blit, true);
}

// ---- Render passes

static void list_attachment(const struct listing *listing, const pw_render_pass_descriptor *pass,
                            const pw_attachment *attachment) {
    pw_size size = {pass->render_target_width, pass->render_target_height, 1};
    bool stores = backend_attachment_is_stored(attachment);
    if (attachment->texture && (stores || attachment->load_action == PW_LOAD_ACTION_LOAD)) {
        pw_texture_region region = {
            attachment->level, attachment->slice, {.z = attachment->depth_plane}, size};
        list_region(listing, attachment->texture, region, stores);
    }
    if (attachment->texture && backend_attachment_is_resolved(attachment)) {
        pw_texture_region region = {attachment->resolve_level,
                                    attachment->resolve_slice,
                                    {.z = attachment->resolve_depth_plane},
                                    size};
        list_region(listing, attachment->resolve_texture, region, true);
    }
}

// Only the first vertex is listed, since a draw need not fetch what lies between its vertices.
static void list_first_vertex(const struct listing *listing, const struct backend_draw *draw) {
    uint64_t vertex = draw->first;
    if (draw->indices) {
        vertex = index_read(draw->indices->memory, draw->index_type, vertex) + draw->base_vertex;
    }
    const pw_vertex_descriptor *descriptor = &draw->pipeline->descriptor.vertex_descriptor;
    ARRAY_FOR_EACH(input, &draw->pipeline->shaders[IR_STAGE_VERTEX]->inputs) {
        const pw_vertex_attribute *attribute = &descriptor->attributes[input->index];
        const pw_vertex_buffer_layout *layout = &descriptor->layouts[attribute->buffer_index];
        uint64_t element = layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_VERTEX ? vertex
                           : layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_INSTANCE
                               ? draw->base_instance
                               : 0;
        if (input->is_used && input->semantic == IR_SEMANTIC_ATTRIBUTE) {
            list_read(listing, &draw->vertex_buffers[attribute->buffer_index],
                      (uint32_t)element * (uint64_t)layout->stride + attribute->offset, 1);
        }
    }
}

// Only the first patch's factors are listed.
static void list_patches(struct listing *listing, const struct backend_draw *draw) {
    listing->what = "the fetch of patch indices";
    list_read(listing, draw->patches->patch_indices, draw->first * sizeof(uint32_t),
              draw->count * sizeof(uint32_t));
    listing->what = "the tessellator";
    list_read(listing, draw->patches->factors,
              backend_factors_offset(draw, draw->first, draw->base_instance),
              backend_factors_size(draw->pipeline));
}

static void list_draw(struct listing *listing, const struct backend_draw *draw) {
    if (draw->indirect) {
        listing->what = "an indirect draw";
        list_read(listing, draw->indirect, 0,
                  (draw->kind == BACKEND_DRAW_MESHES ? 3 : 4) * sizeof(uint32_t));
        return;
    }
    if (draw->kind == BACKEND_DRAW_MESHES) {
        return;
    }
    if (draw->kind == BACKEND_DRAW_PATCHES) {
        list_patches(listing, draw);
        return;
    }
    uint64_t index_size = index_type_size(draw->index_type);
    listing->what = "the fetch of indices";
    list_read(listing, draw->indices, draw->first * index_size, draw->count * index_size);
    if (!draw->indices || (draw->first + UINT64_C(1)) * index_size <= draw->indices->length) {
        listing->what = "the fetch of vertices";
        list_first_vertex(listing, draw);
    }
}

static void list_pass(struct listing *listing, const struct backend_render_pass *pass) {
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        if (pass->draws[i].kind != BACKEND_DRAW_TILES) {
            list_draw(listing, &pass->draws[i]);
        }
    }
    listing->what = "an attachment";
    for (uint32_t i = 0; i < BACKEND_ATTACHMENT_COUNT; i++) {
        list_attachment(listing, &pass->descriptor, backend_attachment_at(pass, i));
    }
}

static void list_structure_command(struct listing *listing,
                                   const struct backend_structure_command *command) {
    listing->what = "a command on an acceleration structure";
    for (const struct backend_range *range = command->ranges;
         range < command->ranges + command->range_count; range++) {
        list_range(listing, range->buffer, range->buffer->contents + range->offset, range->length,
                   range->is_written);
    }
}

void cpu_visit_fixed_accesses(const struct backend_command *command, cpu_fixed_visitor *visit,
                              void *context) {
    struct listing listing = {visit, context};
    if (command->kind == BACKEND_COMMAND_BLIT) {
        list_blit(&listing, command->blit);
    } else if (command->kind == BACKEND_COMMAND_STRUCTURE) {
        list_structure_command(&listing, command->structure);
    } else if (command->kind == BACKEND_COMMAND_RENDER) {
        list_pass(&listing, command->render);
    } else {
        listing.what = "an indirect dispatch";
        list_read(&listing, command->dispatch->indirect, 0, sizeof(uint32_t[3]));
    }
}
