#include "workload.h"

#include "base/numbers/floats.h"
#include "support.h"
#include <math.h>
#include <stdlib.h>

enum {
    LAYER_COUNT = 8,
    LATTICE_SIZE = 100,
    RANDOM_TRIANGLES = 60,
};

// A 32-bit xorshift generator; the result is from 0 up to 1.
static float next_random(uint32_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return (float)(*state >> 8) * 0x1p-24F;
}

static uint32_t seed_from(uint32_t number) {
    return (number + 1) * 2654435761U;
}

size_t texture_level_offset(uint32_t level) {
    size_t offset = 0;
    for (uint32_t i = 0; i < level; i++) {
        offset += (size_t)(TEXTURE_SIZE >> i) * (TEXTURE_SIZE >> i) * 4;
    }
    return offset;
}

static void halve(const uint8_t *from, uint8_t *to, size_t size) {
    for (size_t i = 0; i < size * size * 4; i++) {
        const uint8_t *corner = from + i / (size * 4) * size * 16 + i % (size * 4) / 4 * 8 + i % 4;
        to[i] =
            (uint8_t)((corner[0] + corner[4] + corner[size * 8] + corner[size * 8 + 4] + 2) / 4);
    }
}

// Blocks of random colour, plus noise.
static uint8_t *make_texture(uint32_t number) {
    uint8_t *texels = allocate(texture_level_offset(TEXTURE_LEVELS), 1);
    uint32_t noise = seed_from(number);
    for (size_t i = 0; i < (size_t)TEXTURE_SIZE * TEXTURE_SIZE; i++) {
        uint32_t block =
            seed_from((size_t)number * 4096 + i / TEXTURE_SIZE / 32 * 64 + i % TEXTURE_SIZE / 32);
        for (size_t channel = 0; channel < 4; channel++) {
            texels[i * 4 + channel] =
                (uint8_t)(next_random(&block) * 224 + next_random(&noise) * 32);
        }
    }
    for (uint32_t level = 1; level < TEXTURE_LEVELS; level++) {
        halve(texels + texture_level_offset(level - 1), texels + texture_level_offset(level),
              TEXTURE_SIZE >> level);
    }
    return texels;
}

static void allocate_draws(struct workload *workload, uint32_t count) {
    workload->draws = allocate(count, sizeof *workload->draws);
    workload->draw_count = count;
}

static void allocate_mesh(struct workload *workload, uint32_t vertex_count, uint32_t index_count) {
    workload->vertices = allocate(vertex_count, sizeof *workload->vertices);
    workload->vertex_count = vertex_count;
    workload->indices = allocate(index_count, sizeof *workload->indices);
    workload->index_count = index_count;
}

static void make_layers(struct workload *workload) {
    allocate_draws(workload, LAYER_COUNT);
    for (uint32_t i = 0; i < LAYER_COUNT; i++) {
        float layer = (float)i;
        float angle = 0.1F + 0.2F * layer;
        float scale = (1.3F + 0.15F * layer) / TEXTURE_SIZE;
        workload->draws[i] = (struct draw_parameters){
            .uv_from_pixel = {scale * cosf(angle), -scale * sinf(angle), scale * sinf(angle),
                              scale * cosf(angle)},
            .uv_offset_and_depth = {0.13F * layer, 0.07F * layer, 0.9F - 0.1F * layer},
            .color = {1 - 0.05F * layer, 0.9F, 0.6F + 0.05F * layer, 0.6F},
        };
    }
}

static void make_march(struct workload *workload) {
    allocate_draws(workload, 1);
    workload->draws[0] =
        (struct draw_parameters){.uv_offset_and_depth = {0, 0, 0.5F}, .color = {0.3F, 1.5F, 0}};
}

static void make_grid(struct workload *workload, uint32_t columns, uint32_t rows) {
    allocate_mesh(workload, (columns + 1) * (rows + 1), columns * rows * 6);
    for (uint32_t i = 0; i < workload->vertex_count; i++) {
        uint32_t row = i / (columns + 1);
        float x = (float)(i % (columns + 1)) * 2 / (float)columns - 1;
        float y = (float)row * 2 / (float)rows - 1;
        workload->vertices[i] = (struct vertex){
            {x, y, 0.1F * sinf(9 * x) * cosf(7 * y)},
            {-0.9F * cosf(9 * x) * cosf(7 * y), 0.7F * sinf(9 * x) * sinf(7 * y), 1},
        };
    }
    const uint32_t corners[] = {0, 1, columns + 1, 1, columns + 2, columns + 1};
    for (uint32_t i = 0; i < workload->index_count; i++) {
        workload->indices[i] = i / 6 + i / 6 / columns + corners[i % 6];
    }
}

static const struct draw_parameters grid_draw = {
    .transform = {{0.95F, 0.01F, 0, 0},
                  {-0.01F, 0.95F, 0, 0.03F},
                  {0, 0.05F, 0.5F, 0.05F},
                  {0, 0, 0.5F, 1}},
    .color = {1, 0.9F, 0.6F, 1},
};

static void make_tiny(struct workload *workload) {
    make_grid(workload, 1000, 500);
    allocate_draws(workload, 1);
    workload->draws[0] = grid_draw;
}

// Its shaders make the vertices.
static void make_surface(struct workload *workload) {
    allocate_draws(workload, 1);
    workload->draws[0] = grid_draw;
}

static void make_msaa(struct workload *workload) {
    make_grid(workload, 200, 125);
    allocate_draws(workload, 1);
    workload->draws[0] = grid_draw;
}

static void make_draws(struct workload *workload) {
    make_grid(workload, 2, 2);
    allocate_draws(workload, LATTICE_SIZE * LATTICE_SIZE);
    for (uint32_t i = 0; i < workload->draw_count; i++) {
        uint32_t row = i / LATTICE_SIZE;
        float x = ((float)(i % LATTICE_SIZE) + 0.5F) * 2 / LATTICE_SIZE - 1;
        float y = ((float)row + 0.5F) * 2 / LATTICE_SIZE - 1;
        workload->draws[i] = (struct draw_parameters){
            .transform = {{0.008F}, {0, 0.008F}, {0, 0, 0.008F}, {x, y, 0.5F, 1}},
            .color = {0.5F + 0.5F * x, 0.5F + 0.5F * y, 0.6F, 1},
        };
    }
}

static void make_blur(struct workload *workload) {
    size_t count = picture_size(workload) / sizeof(uint16_t);
    workload->blur_source = allocate(count, sizeof(uint16_t));
    uint32_t state = seed_from(0);
    for (size_t i = 0; i < count; i++) {
        workload->blur_source[i] = half_from_float(next_random(&state));
    }
}

static uint32_t seed_of(const struct workload *workload) {
    return (uint32_t)strtoul(workload->name + strlen("random"), NULL, 10);
}

// Triangles of all sizes in perspective, many of them crossing the near plane or the picture's
// edge.
static void make_random(struct workload *workload) {
    uint32_t state = seed_from(seed_of(workload));
    allocate_mesh(workload, 3 * RANDOM_TRIANGLES, 3 * RANDOM_TRIANGLES);
    float center[3] = {0};
    float radius = 0;
    for (uint32_t i = 0; i < workload->vertex_count; i++) {
        radius = i % 3 ? radius : 0.05F + 2 * powf(next_random(&state), 3);
        for (int axis = 0; axis < 3; axis++) {
            center[axis] = i % 3 ? center[axis] : 2 * next_random(&state) - 1;
            workload->vertices[i].position[axis] =
                center[axis] + radius * (2 * next_random(&state) - 1);
            workload->vertices[i].normal[axis] = next_random(&state);
        }
        workload->indices[i] = i;
    }
    allocate_draws(workload, 3);
    for (uint32_t i = 0; i < workload->draw_count; i++) {
        float angle = 6.28F * next_random(&state);
        workload->draws[i] = (struct draw_parameters){
            .transform = {{cosf(angle), sinf(angle)},
                          {-sinf(angle), cosf(angle)},
                          {0, 0, 1.1F, 1},
                          {0, 0, 0.9F, 1.2F}},
            .uv_from_pixel = {next_random(&state), next_random(&state),
                              4 + 3 * next_random(&state)},
            .color = {1, 1, 1, 0.3F + 0.6F * next_random(&state)},
        };
    }
}

#define FULL_HD .width = 1920, .height = 1080

// Lavapipe approximates the level of detail and filters with 8-bit weights, hence the looser
// tolerances with textures. A ray that grazes a surface may take another number of steps.
static const struct {
    struct workload description;
    void (*make)(struct workload *workload);
} table[] = {
    {{"fill", "fill", "fullscreen", FULL_HD, .blends = true, .texture_count = 1, .tolerance = 0.03F,
      .outliers = 0.001F},
     make_layers},
    {{"overdraw", "overdraw", "fullscreen", FULL_HD, .is_half_float = true, .tests_depth = true,
      .texture_count = 3, .tolerance = 0.04F, .outliers = 0.01F},
     make_layers},
    {{"tiny", "mesh", "mesh", FULL_HD, .tests_depth = true, .tolerance = 0.005F,
      .outliers = 0.0001F},
     make_tiny},
    {{"msaa", "mesh", "mesh", FULL_HD, .tests_depth = true, .sample_count = 4, .tolerance = 0.005F,
      .outliers = 0.0001F},
     make_msaa},
    {{"blur", "blur", NULL, FULL_HD, .is_half_float = true, .tolerance = 0.002F}, make_blur},
    {{"march", "march", "fullscreen", FULL_HD, .tolerance = 0.01F, .outliers = 0.001F}, make_march},
    {{"draws", "mesh", "mesh", FULL_HD, .tests_depth = true, .tolerance = 0.005F,
      .outliers = 0.0005F},
     make_draws},
    {{"patches", "surface", "patches", FULL_HD, .tests_depth = true, .geometry = GEOMETRY_PATCHES,
      .tolerance = 0.01F, .outliers = 0.0005F},
     make_surface},
    {{"meshlets", "surface", "meshlets", FULL_HD, .tests_depth = true,
      .geometry = GEOMETRY_MESHLETS, .tolerance = 0.005F, .outliers = 0.0005F},
     make_surface},
    {{"random", "random", "random", 201, 149, .texture_count = 1, .tolerance = 0.015F,
      .outliers = 0.002F},
     make_random},
};

const char *workload_name(size_t index) {
    return index + 1 < COUNT_OF(table) ? table[index].description.name : NULL;
}

static int find_row(const char *name) {
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        size_t length = strlen(table[i].description.name);
        if (strncmp(name, table[i].description.name, length) == 0 &&
            (!name[length] || !workload_name(i))) {
            return (int)i;
        }
    }
    return -1;
}

bool workload_describe(const char *name, struct workload *workload) {
    int row = find_row(name);
    if (row < 0) {
        return false;
    }
    *workload = table[row].description;
    workload->name = name;
    if (table[row].make == make_random) {
        uint32_t seed = seed_of(workload);
        workload->tests_depth = seed & 1;
        workload->blends = seed & 2;
        workload->sample_count = seed & 4 ? 4 : 1;
        workload->culls_back = seed & 8;
        workload->is_half_float = seed % 3 == 0;
    }
    workload->sample_count = MAXIMUM(workload->sample_count, 1);
    return true;
}

void workload_generate(struct workload *workload) {
    table[find_row(workload->name)].make(workload);
    for (uint32_t i = 0; i < workload->texture_count; i++) {
        workload->textures[i] = make_texture(i);
    }
}

void workload_release(struct workload *workload) {
    for (uint32_t i = 0; i < workload->texture_count; i++) {
        free(workload->textures[i]);
    }
    free(workload->blur_source);
    free(workload->vertices);
    free(workload->indices);
    free(workload->draws);
}
