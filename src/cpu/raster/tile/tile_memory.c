#include "cpu/raster/tile/tile_memory.h"

#include "backend/imageblocks.h"
#include "backend/slots.h"
#include "base/memory.h"
#include "cpu/lower/lower.h"
#include "cpu/validation/shadows/shadows.h"
#include "ir/analysis/origins.h"
#include <string.h>

enum {
    SHADOW = CPU_THREADGROUP_SHADOW_OFFSET
};

// ---- Layout

static uint32_t block_count_of(const struct raster_tile_memory *memory) {
    return 1U << (2 * RASTER_TILE_BITS - memory->shifts[0] - memory->shifts[1]);
}

// A shadow is at a fixed distance from its block. So blocks come in runs of as many as fit in that
// distance, and each run is followed by its shadows.
static size_t offset_of_block(const struct raster_tile_memory *memory, size_t block) {
    size_t bytes = align_up(MAXIMUM(memory->length, 1U), 64);
    size_t run = SHADOW / bytes;
    return memory->has_shadow ? block / run * 2 * SHADOW + block % run * bytes : block * bytes;
}

bool raster_lay_out_tile_memory(struct raster_pass *pass) {
    const struct backend_render_pass *source = pass->source;
    const pw_render_pass_descriptor *descriptor = pass->descriptor;
    struct raster_tile_memory *memory = &pass->tile_memory;
    uint32_t samples = descriptor->tile_width * descriptor->tile_height * pass->sample_count;
    *memory = (struct raster_tile_memory){
        .shifts = {(uint32_t)__builtin_ctz(descriptor->tile_width),
                   (uint32_t)__builtin_ctz(descriptor->tile_height)},
        .starts_unset = true,
        .first_plane = pass->plane_count,
        .length = descriptor->threadgroup_memory_length,
        .functions = memory_allocate(source->draw_count + 1, sizeof *memory->functions),
    };
    for (int is_alias = 0; is_alias < 2; is_alias++) {
        struct raster_imageblock *imageblock = &memory->imageblocks[is_alias];
        imageblock->start = memory->length;
        imageblock->stride = backend_imageblock_stride(&source->tiles, is_alias);
        imageblock->length = imageblock->stride * samples;
        memory->length += imageblock->length;
    }
    for (uint32_t i = 0; memory->functions && i < source->draw_count; i++) {
        const struct raster_pipeline *pipeline = source->draws[i].pipeline->native;
        memory->has_shadow |= pipeline->is_validated;
        memory->starts_unset &= !pipeline->has_unseen_stores;
        if (source->draws[i].kind == BACKEND_DRAW_TILES) {
            memory->functions[memory->function_count++] = i;
        }
    }
    size_t bytes = offset_of_block(memory, block_count_of(memory) - 1) + memory->length +
                   (memory->has_shadow ? SHADOW : 0);
    pass->plane_count += (uint32_t)divide_rounding_up(bytes, PLANE_WORDS * sizeof(int32_t));
    return memory->functions != NULL;
}

void raster_release_tile_memory(struct raster_pass *pass) {
    memory_free(pass->tile_memory.functions);
}

bool raster_locate_block(const struct raster_tile *tile, uint32_t block, uint32_t corner[2]) {
    const uint32_t *shifts = tile->worker->pass->tile_memory.shifts;
    corner[0] = (block << shifts[0]) % RASTER_TILE_SIZE;
    corner[1] = (block << shifts[0]) / RASTER_TILE_SIZE << shifts[1];
    return corner[0] < tile->size[0] && corner[1] < tile->size[1];
}

uint8_t *raster_block_memory(const struct raster_tile *tile, uint32_t block) {
    const struct raster_tile_memory *memory = &tile->worker->pass->tile_memory;
    return (uint8_t *)&tile->planes[(size_t)memory->first_plane * PLANE_WORDS] +
           offset_of_block(memory, block);
}

void raster_reset_tile_memory(struct raster_tile *tile) {
    const struct raster_tile_memory *memory = &tile->worker->pass->tile_memory;
    // A tile function also sees the pixels that lie past the edge, which no load reaches.
    if (tile->size[0] < RASTER_TILE_SIZE || tile->size[1] < RASTER_TILE_SIZE) {
        memset(tile->planes, 0, (size_t)memory->first_plane * PLANE_WORDS * sizeof(int32_t));
    }
    for (uint32_t block = 0; block < block_count_of(memory); block++) {
        uint8_t *bytes = raster_block_memory(tile, block);
        memset(bytes, 0, memory->length);
        if (memory->has_shadow) {
            memset(bytes + SHADOW, memory->starts_unset ? 0xff : 0, memory->length);
        }
    }
}

static void look_for_unseen_store(void *context) {
    struct ir_shader **shader = context;
    struct ir_origins origins = ir_find_origins(&(*shader)->scratch, *shader);
    for (const struct ir_instruction *at = (*shader)->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (ir_accesses_memory(at->opcode) && at->opcode != IR_LOAD &&
            at->operands[0]->type == IR_THREADGROUP_POINTER &&
            !origins.of_value[at->operands[0]->id]) {
            *shader = NULL;
            return;
        }
    }
}

bool raster_stores_are_followed(struct ir_shader *shader) {
    struct ir_shader *sound = shader;
    bool has_looked = memory_guard(look_for_unseen_store, (void *)&sound);
    arena_release(&shader->scratch);
    return has_looked && sound;
}

// ---- Arguments

static const struct raster_imageblock *imageblock_of(const struct raster_tile *tile,
                                                     const struct ir_binding *data) {
    return &tile->worker->pass->tile_memory.imageblocks[data && ir_is_alias(data)];
}

struct backend_binding *raster_bind_imageblock(struct raster_tile *tile,
                                               const struct backend_draw *draw,
                                               enum ir_stage stage) {
    const struct ir_shader *shader = draw->pipeline->shaders[stage];
    uint32_t count = backend_slots_of_shader(shader);
    if (!RASTER_RESERVE(&tile->bindings, count + 1)) {
        raster_out_of_memory(tile->worker->pass);
        return NULL;
    }
    struct backend_binding *slots = tile->bindings.items;
    memcpy(slots, draw->bindings[stage], count * sizeof *slots);
    const struct ir_binding *data = ir_find_binding(shader, IR_BINDING_IMAGEBLOCK_DATA);
    const struct raster_imageblock *imageblock = imageblock_of(tile, data);
    tile->worker->call.imageblock_stride = imageblock->stride;
    if (data) {
        slots[backend_first_slot(shader, (uint32_t)(data - shader->bindings.items))] =
            (struct backend_binding){.value = imageblock->start, .length = imageblock->length};
    }
    return slots;
}

bool raster_select_block(struct raster_tile *tile, uint32_t block) {
    const struct raster_pass *pass = tile->worker->pass;
    const uint32_t *shifts = pass->tile_memory.shifts;
    uint32_t corner[2];
    if (!raster_locate_block(tile, block, corner)) {
        return false;
    }
    uint32_t columns = (uint32_t)divide_rounding_up(pass->descriptor->render_target_width,
                                                    pass->descriptor->tile_width);
    tile->worker->call.tile_memory = raster_block_memory(tile, block);
    tile->worker->call.tile_index = ((tile->origin[1] + corner[1]) >> shifts[1]) * columns +
                                    ((tile->origin[0] + corner[0]) >> shifts[0]);
    return true;
}

// ---- Samples

// One sample of a tile.
struct place {
    uint32_t x, y, sample;
};

static uint8_t *sample_at(const struct raster_tile *tile, const struct ir_binding *data,
                          uint8_t *block_memory, struct place place) {
    const struct raster_pass *pass = tile->worker->pass;
    const struct raster_imageblock *imageblock = imageblock_of(tile, data);
    uint32_t width = pass->descriptor->tile_width;
    size_t pixel =
        (place.y & (pass->descriptor->tile_height - 1)) * width + (place.x & (width - 1));
    return block_memory + imageblock->start +
           (pixel * pass->sample_count + place.sample) * imageblock->stride;
}

// NULL if the pixel is outside, or all of the attachment is defined.
static uint8_t *shadow_of_color(const struct raster_tile *tile, uint32_t index,
                                struct place place) {
    const struct raster_pass *pass = tile->worker->pass;
    if (!pass->tile_memory.has_shadow || place.x >= tile->size[0] || place.y >= tile->size[1]) {
        return NULL;
    }
    uint8_t *row = cpu_shadow_attachment_row(pass->targets[index].attachment, tile->layer,
                                             place.sample, tile->origin[1] + place.y);
    return row ? row + tile->origin[0] + place.x : NULL;
}

// Moves the first `size` bytes of a colour to an alias, or back.
static void exchange_color(struct raster_tile *tile, uint32_t index, struct place place,
                           uint8_t *bytes, uint32_t size, bool stores) {
    int32_t *words =
        raster_plane(tile, index, place.sample, 0) + raster_word_of_pixel(place.x, place.y);
    for (uint32_t done = 0; done < size; done += 4, words += PLANE_WORDS) {
        memcpy(stores ? (void *)words : bytes + done, stores ? (void *)(bytes + done) : words,
               MINIMUM(size - done, 4U));
    }
    uint8_t *shadow = shadow_of_color(tile, index, place);
    if (stores && shadow) {
        *shadow = bytes[SHADOW];
    } else if (!stores && tile->worker->pass->tile_memory.has_shadow) {
        bool is_unset = shadow && *shadow && tile->worker->pass->tile_memory.starts_unset;
        memset(bytes + SHADOW, is_unset ? 0xff : 0, size);
    }
}

static void exchange_sample(struct raster_tile *tile, const struct ir_binding *data,
                            uint8_t *block_memory, struct place place, bool stores) {
    uint8_t *bytes = sample_at(tile, data, block_memory, place);
    uint32_t end = 0;
    for (uint32_t index = ir_first_aliased_color(data); index < PW_MAX_COLOR_ATTACHMENTS; index++) {
        const struct raster_target *target = &tile->worker->pass->targets[index];
        uint32_t start = target->attachment ? backend_place_color(&end, target->format) : end;
        if (start < end && start < data->minimum_size) {
            exchange_color(tile, index, place, bytes + start,
                           MINIMUM(end, (uint32_t)data->minimum_size) - start, stores);
        }
    }
}

void raster_exchange_alias(struct raster_tile *tile, const struct ir_shader *shader, uint32_t block,
                           bool stores) {
    const struct raster_pass *pass = tile->worker->pass;
    const struct ir_binding *data = ir_find_binding(shader, IR_BINDING_IMAGEBLOCK_DATA);
    uint32_t corner[2];
    if (!data || !ir_is_alias(data) || !raster_locate_block(tile, block, corner)) {
        return;
    }
    uint8_t *memory = raster_block_memory(tile, block);
    for (uint32_t y = corner[1]; y < corner[1] + pass->descriptor->tile_height; y++) {
        for (uint32_t x = corner[0]; x < corner[0] + pass->descriptor->tile_width; x++) {
            for (uint32_t sample = 0; sample < pass->sample_count; sample++) {
                exchange_sample(tile, data, memory, (struct place){x, y, sample}, stores);
            }
        }
    }
}

// ---- Fragments

static struct place place_of(struct raster_fragments quad, uint32_t coverage_bit) {
    return (struct place){quad.quad % QUADS_ACROSS * 2 + coverage_bit % 2,
                          quad.quad / QUADS_ACROSS * 2 + coverage_bit / 2 % 2,
                          coverage_bit / SPAN_LANES};
}

void raster_fetch_imageblock(struct raster_tile *tile) {
    const struct raster_queue *queue = &tile->queue;
    const struct ir_binding *data = queue->draw.pipeline->imageblock.data;
    for (uint32_t i = 0; ir_is_alias(data) && i < raster_queued_lanes(queue) / 4; i++) {
        struct raster_fragments quad = raster_queued_quad(queue, i);
        for (uint32_t lane = 0; lane < 4; lane++) {
            exchange_sample(tile, data, tile->worker->call.tile_memory,
                            place_of(quad, SPAN_LANES * queue->sample + lane), false);
        }
    }
}

static void merge_word(uint8_t *bytes, uint32_t value, uint32_t mask, uint32_t size) {
    uint32_t word = 0;
    if (mask == UINT32_MAX) {
        memcpy(bytes, &value, sizeof value);
        return;
    }
    memcpy(&word, bytes, size);
    word = (word & ~mask) | (value & mask);
    memcpy(bytes, &word, size);
}

static void merge_sample(struct raster_tile *tile, struct place place, uint32_t lane) {
    const struct raster_imageblock_use *use = &tile->queue.draw.pipeline->imageblock;
    const union raster_row *rows = &tile->worker->rows[FRAGMENT_ROW_IMAGEBLOCK];
    uint8_t *memory = tile->worker->call.tile_memory;
    uint8_t *bytes = sample_at(tile, use->data, memory, place);
    bool has_shadow = tile->worker->pass->tile_memory.has_shadow;
    if (ir_is_alias(use->data)) {
        exchange_sample(tile, use->data, memory, place, false);
    }
    CPU_FOR_EACH_LANE(word, use->written_words) {
        uint32_t size = MINIMUM((uint32_t)use->data->minimum_size - 4 * word, 4U);
        merge_word(bytes + (size_t)4 * word, (uint32_t)rows[word].integers[lane],
                   use->written_bits[word], size);
        if (has_shadow) {
            merge_word(bytes + SHADOW + (size_t)4 * word, 0, use->written_bits[word], size);
        }
    }
    if (ir_is_alias(use->data)) {
        exchange_sample(tile, use->data, memory, place, true);
    }
}

// If the function writes only the first few words, and all the bits of each, returns how many.
// Otherwise 0.
static size_t count_whole_words(const struct raster_imageblock_use *use) {
    size_t count = 0;
    while (count < COUNT_OF(use->written_bits) && use->written_bits[count] == UINT32_MAX) {
        count++;
    }
    return use->written_words >> count == 0 ? count : 0;
}

static void merge_whole_words(struct raster_tile *tile, size_t count) {
    const struct raster_queue *queue = &tile->queue;
    const struct raster_pass *pass = tile->worker->pass;
    const union raster_row *rows = &tile->worker->rows[FRAGMENT_ROW_IMAGEBLOCK];
    size_t stride = pass->tile_memory.imageblocks[0].stride;
    size_t across = stride * pass->sample_count;
    size_t down = across * pass->descriptor->tile_width;
    for (size_t i = 0; i < raster_queued_lanes(queue) / 4; i++) {
        struct raster_fragments quad = raster_queued_quad(queue, (uint32_t)i);
        uint8_t *corner = sample_at(tile, queue->draw.pipeline->imageblock.data,
                                    tile->worker->call.tile_memory, place_of(quad, 0));
        for (uint64_t left = quad.coverage; left; left &= left - 1) {
            size_t bit = (size_t)__builtin_ctzll(left);
            uint8_t *bytes =
                corner + bit % 2 * across + bit / 2 % 2 * down + bit / SPAN_LANES * stride;
            for (size_t word = 0; word < count; word++) {
                memcpy(bytes + 4 * word, &rows[word].integers[4 * i + bit % SPAN_LANES], 4);
            }
        }
    }
}

void raster_merge_imageblock(struct raster_tile *tile) {
    const struct raster_queue *queue = &tile->queue;
    const struct raster_imageblock_use *use = &queue->draw.pipeline->imageblock;
    size_t count = count_whole_words(use);
    if (count > 0 && !ir_is_alias(use->data) && !tile->worker->pass->tile_memory.has_shadow) {
        merge_whole_words(tile, count);
        return;
    }
    for (uint32_t i = 0; i < raster_queued_lanes(queue) / 4; i++) {
        struct raster_fragments quad = raster_queued_quad(queue, i);
        for (uint64_t left = quad.coverage; left; left &= left - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(left);
            merge_sample(tile, place_of(quad, bit), 4 * i + bit % SPAN_LANES);
        }
    }
}
