// A tile function is a kernel whose threadgroup arguments outlast it. They are copied in behind its
// own variables, where a kernel's code expects them, and copied out again.
#include "cpu/compute/tiles.h"

#include <string.h>

enum {
    COLUMN_QUADS = 8,
    BLOCK_QUADS = 4,
};

static void place_quad(struct cpu_runner *runner, uint32_t quad, uint32_t x, uint32_t y) {
    struct shape *shape = &runner->shape;
    struct cpu_simdgroup *group = &shape->simdgroups[4 * quad / IR_LANE_COUNT];
    if (4 * quad % IR_LANE_COUNT == 0) {
        *group = (struct cpu_simdgroup){.index = shape->simdgroup_count++};
    }
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t lane = (4 * quad + i) % IR_LANE_COUNT;
        uint8_t *place = runner->places[4 * quad + i];
        group->position[0][lane] = place[0] = (uint8_t)(2 * x + i % 2);
        group->position[1][lane] = place[1] = (uint8_t)(2 * y + i / 2);
        group->lanes |= (uint32_t)(place[0] < shape->size[0] && place[1] < shape->size[1]) << lane;
    }
}

// Threads are placed as on an Apple GPU: in columns of 16 pixels, and down each of those in blocks
// of 8x4.
static void place_threads(struct cpu_runner *runner) {
    uint32_t width = (runner->shape.size[0] + 1) / 2;
    uint32_t height = (runner->shape.size[1] + 1) / 2;
    uint32_t count = 0;
    runner->shape.simdgroup_count = 0;
    for (uint32_t column = 0; column < width; column += COLUMN_QUADS) {
        for (uint32_t top = 0; top < height; top += 2) {
            for (uint32_t i = 0; i < 2 * COLUMN_QUADS; i++) {
                uint32_t x = column + i / (2 * BLOCK_QUADS) * BLOCK_QUADS + i % BLOCK_QUADS;
                uint32_t y = top + i / BLOCK_QUADS % 2;
                if (x < width && y < height) {
                    place_quad(runner, count++, x, y);
                }
            }
        }
    }
}

// If a pipeline says that its threadgroups match its tiles, it sees threadgroups of the tile's
// size, whatever was dispatched.
static void describe_grid(struct cpu_runner *runner, const struct cpu_tile_dispatch *dispatch) {
    const pw_render_pass_descriptor *pass = &dispatch->pass->descriptor;
    const uint32_t target[2] = {pass->render_target_width, pass->render_target_height};
    bool matches = dispatch->draw->pipeline->descriptor.threadgroup_size_matches_tile_size;
    struct cpu_threadgroup *group = &runner->threadgroup;
    *group = (struct cpu_threadgroup){
        .size[2] = 1,
        .threadgroups_per_grid[2] = 1,
        .threads_per_grid[2] = 1,
        .tile_size = {pass->tile_width, pass->tile_height},
        .sample_count = pass->default_raster_sample_count,
        .imageblock_stride = dispatch->imageblock_stride,
        .layer = dispatch->layer,
        .matches_tile_size = matches,
        .memory = runner->memory + CPU_THREADGROUP_PADDING,
    };
    memcpy(group->full_size, runner->shape.size, sizeof group->full_size);
    for (int axis = 0; axis < 2; axis++) {
        group->size[axis] = matches ? group->tile_size[axis] : group->full_size[axis];
        group->threadgroups_per_grid[axis] =
            (uint32_t)divide_rounding_up(target[axis], group->tile_size[axis]);
        group->threads_per_grid[axis] = group->threadgroups_per_grid[axis] * group->size[axis];
    }
}

void cpu_tiles_begin(struct cpu_runner *runner, struct cpu_shader_worker *worker,
                     const struct cpu_tile_dispatch *dispatch) {
    const struct backend_draw *draw = dispatch->draw;
    cpu_runner_begin(runner, worker,
                     &(struct cpu_runner_work){draw, IR_STAGE_TILE, dispatch->executable,
                                               dispatch->bindings, dispatch->shared_bytes});
    runner->shape.size[0] = draw->threads_per_tile.width;
    runner->shape.size[1] = draw->threads_per_tile.height;
    runner->shape.size[2] = 1;
    runner->threads.places = runner->places;
    place_threads(runner);
    describe_grid(runner, dispatch);
}

void cpu_tiles_run(struct cpu_runner *runner, uint32_t column, uint32_t row, uint8_t *shared) {
    struct cpu_threadgroup *group = &runner->threadgroup;
    const uint32_t *counts = group->threadgroups_per_grid;
    group->position[0] = column;
    group->position[1] = row;
    runner->threads.origin[0] = group->origin[0] = column * group->size[0];
    runner->threads.origin[1] = group->origin[1] = row * group->size[1];
    cpu_runner_run(runner, (struct cpu_given_memory){shared, 0, runner->argument_bytes, true},
                   (uint64_t)counts[0] * (counts[1] - row - 1));
    for (size_t copy = 0; copy <= cpu_runner_validates(runner); copy++) {
        size_t start = copy * CPU_THREADGROUP_SHADOW_OFFSET;
        memcpy(shared + start, cpu_runner_arguments(runner) + start, runner->argument_bytes);
    }
}
