// Runs tile functions between the draws of a tile.
//
// Each colour of the implicit imageblock is a small texture of the worker's own, under a reserved
// ID. A block's pixels are copied to it, and back if the function may have written them.
#include "backend/slots.h"
#include "base/memory.h"
#include "cpu/compute/tiles.h"
#include "cpu/raster/inspect/inspection.h"
#include "cpu/raster/tile/tile_memory.h"
#include "cpu/validation/shadows/shadows.h"
#include <string.h>

enum {
    TEXTURE_COUNT = IR_IMAGEBLOCK_GROUPS + 1,
    BLOCK_SAMPLES = PW_MAX_TILE_SIZE * PW_MAX_TILE_SIZE * RASTER_MAX_SAMPLES,
};

_Static_assert(BACKEND_FIRST_RESERVED_ID + CPU_MAX_WORKERS * TEXTURE_COUNT <=
                   BACKEND_RESOURCE_ID_COUNT,
               "every worker's textures have IDs");

struct stand_in {
    struct cpu_texture texture, shadow;
    _Alignas(64) uint8_t texels[BLOCK_SAMPLES * 16];
    uint8_t shadow_texels[BLOCK_SAMPLES];
};

struct raster_tile_functions {
    struct cpu_runner runner;
    struct stand_in stand_ins[TEXTURE_COUNT];
};

// One tile function in one tile.
struct dispatch {
    struct raster_tile *tile;
    struct cpu_execution *execution;
    const struct ir_shader *kernel;
    uint32_t used, written; // A bit for each of the stand-ins.
    uint32_t shadowed;
};

static uint32_t id_of(const struct raster_tile *tile, uint32_t index) {
    return BACKEND_FIRST_RESERVED_ID + tile->worker->index * TEXTURE_COUNT + index;
}

static void describe(struct cpu_texture *texture, uint8_t *texels, const struct raster_pass *pass,
                     const struct pixel_format *format, enum ir_texture_shape shape) {
    uint32_t width = pass->descriptor->tile_width;
    cpu_texture_initialize(texture, &(struct cpu_texture_layout){
                                        format, shape, width, pass->descriptor->tile_height, 1, 1,
                                        1, shape == IR_TEXTURE_2D ? 1 : pass->sample_count,
                                        (size_t)width * format->size});
    texture->data = texels;
}

static void lend_texture(struct dispatch *dispatch, const struct ir_binding *binding) {
    const struct raster_tile *tile = dispatch->tile;
    const struct raster_pass *pass = tile->worker->pass;
    const struct cpu_texture **textures = dispatch->execution->device->textures;
    uint32_t index = binding->index;
    struct stand_in *own = &tile->functions->stand_ins[index];
    bool is_color = index != IR_IMAGEBLOCK_GROUPS;
    if (is_color ? !pass->targets[index].attachment : pass->sample_count == 1) {
        return;
    }
    dispatch->used |= 1U << index;
    dispatch->written |= (uint32_t)(is_color && binding->is_written) << index;
    describe(&own->texture, own->texels, pass,
             is_color ? pass->targets[index].format : pixel_format_get(PW_PIXEL_FORMAT_R32_UINT),
             binding->texture.shape);
    textures[id_of(tile, index)] = &own->texture;
    if (is_color && dispatch->execution->follows_shadows &&
        cpu_shadow_attachment_row(pass->targets[index].attachment, tile->layer, 0, 0)) {
        dispatch->shadowed |= 1U << index;
        describe(&own->shadow, own->shadow_texels, pass, pixel_format_get(PW_PIXEL_FORMAT_R8_UNORM),
                 binding->texture.shape);
        textures[id_of(tile, index) ^ CPU_SHADOW_ID_BIT] = &own->shadow;
    }
}

static void lend_textures(struct dispatch *dispatch, struct backend_binding *slot) {
    ARRAY_FOR_EACH(binding, &dispatch->kernel->bindings) {
        if (binding->kind == IR_BINDING_IMAGEBLOCK_TEXTURE && binding->is_used) {
            lend_texture(dispatch, binding);
        }
        if (binding->kind == IR_BINDING_IMAGEBLOCK_TEXTURE &&
            dispatch->used >> binding->index & 1) {
            *slot = (struct backend_binding){
                &dispatch->tile->functions->stand_ins[binding->index].texture,
                id_of(dispatch->tile, binding->index)};
        }
        slot += backend_slots_of_binding(binding);
    }
}

static void take_textures_back(const struct dispatch *dispatch) {
    const struct cpu_texture **textures = dispatch->execution->device->textures;
    CPU_FOR_EACH_LANE(index, dispatch->used) {
        textures[id_of(dispatch->tile, index)] = NULL;
    }
    CPU_FOR_EACH_LANE(index, dispatch->shadowed) {
        textures[id_of(dispatch->tile, index) ^ CPU_SHADOW_ID_BIT] = NULL;
    }
}

// ---- One block

// Pixels past the edge count as defined.
static void move_shadow(const struct raster_tile *tile, uint32_t index, const uint32_t corner[2],
                        bool to_texture) {
    const struct raster_pass *pass = tile->worker->pass;
    struct stand_in *own = &tile->functions->stand_ins[index];
    uint32_t width = MINIMUM(pass->descriptor->tile_width, tile->size[0] - corner[0]);
    uint32_t height = MINIMUM(pass->descriptor->tile_height, tile->size[1] - corner[1]);
    if (to_texture) {
        memset(own->shadow_texels, 0, sizeof own->shadow_texels);
    }
    for (uint32_t sample = 0; sample < pass->sample_count; sample++) {
        for (uint32_t y = 0; y < height; y++) {
            uint8_t *copy = cpu_texture_row(&own->shadow, 0, sample, y);
            uint8_t *real = cpu_shadow_attachment_row(pass->targets[index].attachment, tile->layer,
                                                      sample, tile->origin[1] + corner[1] + y) +
                            tile->origin[0] + corner[0];
            memcpy(to_texture ? copy : real, to_texture ? real : copy, width);
        }
    }
}

static void move_colors(const struct dispatch *dispatch, uint32_t colors, const uint32_t corner[2],
                        bool to_texture) {
    struct raster_tile *tile = dispatch->tile;
    CPU_FOR_EACH_LANE(index, colors & ~(1U << IR_IMAGEBLOCK_GROUPS)) {
        CPU_SIMD_SELECT(raster_move_block)
        (tile, index, corner, &tile->functions->stand_ins[index].texture, to_texture);
        if (dispatch->shadowed >> index & 1) {
            move_shadow(tile, index, corner, to_texture);
        }
    }
}

// `data` is the pixel's explicit imageblock.
static bool are_alike(const struct raster_tile *tile, size_t word, const uint8_t *data, uint32_t a,
                      uint32_t b) {
    const struct raster_pass *pass = tile->worker->pass;
    for (uint32_t index = 0; index < PW_MAX_COLOR_ATTACHMENTS; index++) {
        for (uint32_t i = 0; i < pass->targets[index].word_count; i++) {
            if (raster_plane(tile, index, a, i)[word] != raster_plane(tile, index, b, i)[word]) {
                return false;
            }
        }
    }
    size_t stride = pass->tile_memory.imageblocks[0].stride;
    return memcmp(data + a * stride, data + b * stride, stride) == 0;
}

// Samples share a colour if they hold the same bits.
static uint32_t groups_of_pixel(const struct raster_tile *tile, size_t word, const uint8_t *data) {
    uint32_t sample_count = tile->worker->pass->sample_count;
    uint32_t groups = 0;
    for (uint32_t left = (1U << sample_count) - 1; left;) {
        uint32_t first = (uint32_t)__builtin_ctz(left);
        uint32_t group = 1U << first;
        CPU_FOR_EACH_LANE(other, left & ~group) {
            group |= (uint32_t)are_alike(tile, word, data, first, other) << other;
        }
        CPU_FOR_EACH_LANE(sample, group) {
            groups |= group << 4 * sample;
        }
        left &= ~group;
    }
    return groups;
}

static void find_groups(const struct raster_tile *tile, uint32_t block, const uint32_t corner[2]) {
    const struct raster_pass *pass = tile->worker->pass;
    const struct raster_imageblock *imageblock = &pass->tile_memory.imageblocks[0];
    const uint8_t *data = raster_block_memory(tile, block) + imageblock->start;
    uint32_t *groups = (uint32_t *)tile->functions->stand_ins[IR_IMAGEBLOCK_GROUPS].texels;
    for (uint32_t y = 0; y < pass->descriptor->tile_height; y++) {
        for (uint32_t x = 0; x < pass->descriptor->tile_width; x++) {
            *groups++ =
                groups_of_pixel(tile, raster_word_of_pixel(corner[0] + x, corner[1] + y), data);
            data += (size_t)imageblock->stride * pass->sample_count;
        }
    }
}

static void run_block(const struct dispatch *dispatch, uint32_t block, const uint32_t corner[2]) {
    struct raster_tile *tile = dispatch->tile;
    const uint32_t *shifts = tile->worker->pass->tile_memory.shifts;
    move_colors(dispatch, dispatch->used, corner, true);
    if (dispatch->used >> IR_IMAGEBLOCK_GROUPS) {
        find_groups(tile, block, corner);
    }
    raster_exchange_alias(tile, dispatch->kernel, block, false);
    cpu_tiles_run(&tile->functions->runner, (tile->origin[0] + corner[0]) >> shifts[0],
                  (tile->origin[1] + corner[1]) >> shifts[1], raster_block_memory(tile, block));
    raster_exchange_alias(tile, dispatch->kernel, block, true);
    move_colors(dispatch, dispatch->written, corner, false);
}

// ---- One tile

static void run_function(struct raster_tile *tile, uint32_t index) {
    struct raster_worker *worker = tile->worker;
    struct raster_pass *pass = worker->pass;
    const struct backend_draw *draw = &pass->source->draws[index];
    const struct raster_shader *shader =
        &((const struct raster_pipeline *)draw->pipeline->native)->shaders[IR_STAGE_TILE];
    struct backend_binding *bindings = raster_bind_imageblock(tile, draw, IR_STAGE_TILE);
    if (!bindings) {
        return;
    }
    struct dispatch dispatch = {tile, worker->call.worker->execution, shader->source};
    lend_textures(&dispatch, bindings);
    cpu_tiles_begin(&tile->functions->runner, worker->call.worker,
                    &(struct cpu_tile_dispatch){
                        pass->source, draw, shader->executables[pass->variant], bindings,
                        tile->layer, worker->call.imageblock_stride, pass->tile_memory.length});
    for (uint32_t block = 0; block < RASTER_MOST_BLOCKS && !raster_should_stop(pass); block++) {
        uint32_t corner[2];
        if (raster_locate_block(tile, block, corner)) {
            run_block(&dispatch, block, corner);
            worker->counters[PW_COUNTER_KERNEL_INVOCATIONS] +=
                (uint64_t)draw->threads_per_tile.width * draw->threads_per_tile.height;
        }
    }
    cpu_runner_end(&tile->functions->runner);
    take_textures_back(&dispatch);
}

void raster_run_tile_functions(struct raster_tile *tile, uint32_t draw) {
    struct raster_pass *pass = tile->worker->pass;
    const struct raster_tile_memory *memory = &pass->tile_memory;
    for (; tile->next_function < memory->end_function &&
           memory->functions[tile->next_function] < draw;
         tile->next_function++) {
        uint32_t index = memory->functions[tile->next_function];
        if (!tile->functions) {
            tile->functions = memory_allocate_aligned(64, sizeof *tile->functions);
        }
        if (!tile->functions) {
            raster_out_of_memory(pass);
            return;
        }
        CPU_SIMD_SELECT(raster_shade_all)(tile);
        run_function(tile, index);
        if (pass->inspection) {
            raster_charge_draw(tile->worker, index, CHARGE_TILE_FUNCTION);
        }
        if (tile->watch) {
            raster_watch_tile_function(tile, index);
        }
    }
}
