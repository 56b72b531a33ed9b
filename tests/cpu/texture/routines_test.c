// The texture routines of every instruction set, against plain scalar code and against each other.
#include "base/formats/texel.h"
#include "base/numbers/floats.h"
#include "cpu/isa.h"
#include "cpu/texture/routines.h"
#include "ir/interface/sampler.h"
#include "random.h"
#include "unit.h"
#include <math.h>
#include <stdlib.h>

static const char *const instruction_sets[] = {"baseline", "avx2", "avx512"};

// Storage is exactly as large as asked for, so that a sanitizer sees any access past it.
static struct cpu_texture make_texture(const char *instruction_set,
                                       struct cpu_texture_layout layout, uint64_t seed) {
    setenv("PEWTER_ISA", instruction_set, true);
    assert_true(cpu_isa_choose(NULL));
    struct cpu_texture texture;
    size_t size = cpu_texture_initialize(&texture, &layout);
    texture.data = malloc(size);
    for (size_t at = 0; at < size; at += layout.format->size) {
        uint32_t bits[4];
        for (int i = 0; i < 4; i++) {
            bits[i] = float_to_bits(random_between(&seed, 0, 1));
        }
        texel_pack(layout.format, bits, texture.data + at);
    }
    return texture;
}

static void call(const struct cpu_texture *texture, enum cpu_texture_routine_index routine,
                 union ir_sampler sampler, uint32_t present, bool is_in_quads,
                 struct cpu_texture_frame *frame) {
    union cpu_texture_operation operation = {.present = present | 1 << IR_OPERAND_TEXTURE,
                                             .flags = IR_TEXEL_ROUNDS_TO_EVEN,
                                             .shape = texture->shape,
                                             .wanted = 15,
                                             .is_in_quads = is_in_quads};
    texture->routines[routine](texture, sampler.bits, operation.bits, UINT32_MAX, frame);
}

static bool same_or_both_nan(const struct pixel_format *format, uint32_t a, uint32_t b) {
    return a == b || (!channel_encoding_is_integer(format->encoding) && isnan(float_from_bits(a)) &&
                      isnan(float_from_bits(b)));
}

// Gives a lane's column in one of three orders: consecutive, as in a row of quads, or scattered.
static int32_t column_of(int order, int lane) {
    const int32_t columns[] = {lane, lane % 2 + lane / 4 * 2 + lane / 2 % 2 * 16,
                               lane * 5 % IR_LANE_COUNT};
    return columns[order];
}

static void check_write_and_read(const struct cpu_texture *texture, int order, uint64_t *seed) {
    static const float awkward[] = {0, 1, -1, 0.5F, 65504, 65520, 1e-6F, INFINITY, -INFINITY};
    const struct pixel_format *format = texture->format;
    struct cpu_texture_frame frame = {0};
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        frame.operands[IR_OPERAND_COORDINATE].integers[lane] = column_of(order, lane);
        for (int i = 0; i < 4; i++) {
            union cpu_texture_lanes *value = &frame.operands[IR_OPERAND_VALUE + i];
            value->floats[lane] =
                lane % 4 ? ldexpf(random_between(seed, -0.2F, 1.2F), lane % 3 * (lane - 20))
                         : awkward[random_below(seed, COUNT_OF(awkward))];
            value->integers[lane] >>= channel_encoding_is_integer(format->encoding) ? lane : 0;
        }
    }
    call(texture, CPU_TEXTURE_WRITE, (union ir_sampler){0}, 3 << IR_OPERAND_COORDINATE, order == 1,
         &frame);
    call(texture, CPU_TEXTURE_READ, (union ir_sampler){0}, 3 << IR_OPERAND_COORDINATE, order == 1,
         &frame);
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        uint32_t bits[4];
        uint8_t packed[16];
        for (int i = 0; i < 4; i++) {
            bits[i] = frame.operands[IR_OPERAND_VALUE + i].integers[lane];
        }
        texel_pack(format, bits, packed);
        size_t x = frame.operands[IR_OPERAND_COORDINATE].integers[lane];
        bool agrees = memcmp(texture->data + x * format->size, packed, format->size) == 0;
        texel_unpack(format, packed, bits);
        for (int i = 0; i < 4; i++) {
            agrees &= same_or_both_nan(format, frame.results[i].integers[lane], bits[i]);
        }
        if (!agrees) {
            fail_msg("%s differs in lane %d", format->name, lane);
        }
    }
}

TEST(every_format_converts_as_the_scalar_code_does) {
    uint64_t seed = 1;
    for (size_t set = 0; set < COUNT_OF(instruction_sets); set++) {
        for (int i = 1; i < PIXEL_FORMAT_COUNT; i++) {
            if (pixel_format_is_compressed(&pixel_formats[i])) {
                continue;
            }
            struct cpu_texture_layout layout = {
                &pixel_formats[i], IR_TEXTURE_2D, IR_LANE_COUNT, 1, 1, 1, 1, 1};
            struct cpu_texture texture = make_texture(instruction_sets[set], layout, 0);
            for (int round = 0; round < 40; round++) {
                check_write_and_read(&texture, round % 3, &seed);
            }
            free(texture.data);
        }
    }
}

// Returns -1 for an index that falls in the border.
static int wrap_index(enum ir_address_mode mode, int index, int size) {
    int period = ((index % (2 * size)) + 2 * size) % (2 * size);
    switch (mode) {
    case IR_ADDRESS_CLAMP_TO_EDGE:
        return CLAMP(index, 0, size - 1);
    case IR_ADDRESS_MIRROR_CLAMP_TO_EDGE:
        return MINIMUM(index < 0 ? -1 - index : index, size - 1);
    case IR_ADDRESS_REPEAT:
        return period % size;
    case IR_ADDRESS_MIRROR_REPEAT:
        return period < size ? period : 2 * size - 1 - period;
    default:
        return index >= 0 && index < size ? index : -1;
    }
}

// The red of one level, as a weighted sum of the eight texels around the point.
static double filter_red(const struct cpu_texture *texture, union ir_sampler sampler,
                         const float *point, int level) {
    const int sizes[] = {texture->width[level], texture->height[level], texture->depth[level]};
    const enum ir_address_mode modes[] = {
        sampler.address_s, sampler.address_t,
        texture->shape == IR_TEXTURE_3D ? sampler.address_r : IR_ADDRESS_CLAMP_TO_EDGE};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        int at[3];
        for (int axis = 0; axis < 3; axis++) {
            double position = floor((double)point[axis] * sizes[axis] * 256 + 0.5) / 256 - 0.5;
            int index = (int)floor(position) + (corner >> axis & 1);
            weight *= 1 - fabs(position - index);
            at[axis] = wrap_index(modes[axis], index, sizes[axis]);
        }
        if (at[0] >= 0 && at[1] >= 0 && at[2] >= 0) {
            uint32_t bits[4];
            texel_unpack(texture->format,
                         cpu_texture_row(texture, level, at[2], at[1]) +
                             (size_t)at[0] * texture->texel_size,
                         bits);
            sum += weight * float_from_bits(bits[0]);
        }
    }
    return sum;
}

// The coarsest results are halves. This covers their rounding, and the approximation of sRGB's
// curve.
#define FILTER_TOLERANCE 5e-4

// Returns an odd multiple of 1/65536. Its product with a texture's size is then exact in a float,
// and never lies halfway between two of the filter's quantised weights.
static float coordinate_between(uint64_t *seed, float low, float high) {
    return (floorf(random_between(seed, low, high) * 0x1p15F) + 0.5F) * 0x1p-15F;
}

static struct cpu_texture_layout any_layout(enum ir_texture_shape shape, uint64_t *seed) {
    static const pw_pixel_format formats[] = {
        PW_PIXEL_FORMAT_RGBA8_UNORM,      PW_PIXEL_FORMAT_BGRA8_UNORM,
        PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB, PW_PIXEL_FORMAT_R8_UNORM,
        PW_PIXEL_FORMAT_RGBA16_FLOAT,     PW_PIXEL_FORMAT_R16_FLOAT,
        PW_PIXEL_FORMAT_RGBA32_FLOAT,
    };
    struct cpu_texture_layout layout = {
        pixel_format_get(formats[random_below(seed, COUNT_OF(formats))]), shape, .level_count = 3,
        .sample_count = 1};
    layout.width = 4 + random_below(seed, 40);
    layout.height = shape == IR_TEXTURE_CUBE ? layout.width : 1 + random_below(seed, 12);
    layout.depth = shape == IR_TEXTURE_3D ? 1 + random_below(seed, 5) : 1;
    layout.layer_count = shape == IR_TEXTURE_CUBE ? 6 : 1;
    return layout;
}

static const union ir_sampler trilinear = {.magnify = IR_FILTER_LINEAR,
                                           .minify = IR_FILTER_LINEAR,
                                           .mip_filter = IR_MIP_LINEAR,
                                           .maximum_level = IR_SAMPLER_LEVEL_LIMIT};

TEST(filtering_is_the_weighted_sum_of_the_texels_around) {
    for (uint64_t round = 0; round < 1500; round++) {
        uint64_t seed = round;
        int dimensions = round % 4 ? 2 : 3;
        struct cpu_texture texture =
            make_texture(instruction_sets[round % 3],
                         any_layout(dimensions == 3 ? IR_TEXTURE_3D : IR_TEXTURE_2D, &seed), seed);
        union ir_sampler sampler = trilinear;
        sampler.address_s = random_below(&seed, 5);
        sampler.address_t = round % 2 ? sampler.address_s : random_below(&seed, 5);
        sampler.address_r = random_below(&seed, 5);
        struct cpu_texture_frame frame;
        float points[IR_LANE_COUNT][4];
        float reach = round % 5 ? 2.5F : 0.3F;
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            for (int axis = 0; axis < 3; axis++) {
                points[lane][axis] = coordinate_between(&seed, 0.5F - reach, 0.5F + reach);
                frame.operands[IR_OPERAND_COORDINATE + axis].floats[lane] = points[lane][axis];
            }
            points[lane][3] = frame.operands[IR_OPERAND_LEVEL].floats[lane] =
                random_between(&seed, 0, 1.99F);
        }
        call(&texture, CPU_TEXTURE_SAMPLE, sampler,
             ((1 << dimensions) - 1) << IR_OPERAND_COORDINATE | 1 << IR_OPERAND_LEVEL, false,
             &frame);
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            int level = (int)points[lane][3];
            double weight = points[lane][3] - (double)level;
            double expected = (1 - weight) * filter_red(&texture, sampler, points[lane], level) +
                              weight * filter_red(&texture, sampler, points[lane], level + 1);
            assert_float_equal(frame.results[0].floats[lane], expected, FILTER_TOLERANCE);
        }
        free(texture.data);
    }
}

// Kernels often sample with no mipmaps, in pixels, or with a border, which has paths of its own.
TEST(one_level_filters_alike_in_pixels_and_at_a_border) {
    for (uint64_t round = 0; round < 600; round++) {
        uint64_t seed = round;
        struct cpu_texture texture =
            make_texture(instruction_sets[round % 3], any_layout(IR_TEXTURE_2D, &seed), seed);
        union ir_sampler sampler = {.pixel_coordinates = round % 2};
        sampler.magnify = sampler.minify =
            random_below(&seed, 2) ? IR_FILTER_LINEAR : IR_FILTER_NEAREST;
        sampler.address_s =
            random_below(&seed, 2) ? IR_ADDRESS_CLAMP_TO_ZERO : IR_ADDRESS_CLAMP_TO_EDGE;
        sampler.address_t =
            random_below(&seed, 2) ? IR_ADDRESS_CLAMP_TO_ZERO : IR_ADDRESS_CLAMP_TO_EDGE;
        struct cpu_texture_frame frame;
        float points[IR_LANE_COUNT][3] = {0};
        for (int i = 0; i < 2 * IR_LANE_COUNT; i++) {
            float size = (float)texture.queries[IR_QUERY_WIDTH + i % 2];
            float pixel = coordinate_between(&seed, -2 / size, 1 + 2 / size) * size;
            frame.operands[IR_OPERAND_COORDINATE + i % 2].floats[i / 2] =
                sampler.pixel_coordinates ? pixel : pixel / size;
            points[i / 2][i % 2] =
                (sampler.minify == IR_FILTER_NEAREST ? floorf(pixel) + 0.5F : pixel) / size;
        }
        call(&texture, CPU_TEXTURE_SAMPLE, sampler, 3 << IR_OPERAND_COORDINATE, false, &frame);
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            assert_float_equal(frame.results[0].floats[lane],
                               filter_red(&texture, sampler, points[lane], 0), FILTER_TOLERANCE);
        }
        free(texture.data);
    }
}

// Each texel holds the direction of its centre, so a sample must point where it was asked to, on
// an edge and in a corner too.
TEST(a_cube_has_no_seams) {
    enum {
        SIZE = 16
    };
    struct cpu_texture_layout layout = {
        pixel_format_get(PW_PIXEL_FORMAT_RGBA32_FLOAT), IR_TEXTURE_CUBE, SIZE, SIZE, 1, 1, 6, 1};
    struct cpu_texture texture = make_texture("avx512", layout, 0);
    for (size_t i = 0; i < (size_t)6 * SIZE * SIZE; i++) {
        size_t y = i / SIZE % SIZE;
        float s = ((float)(i % SIZE) + 0.5F) * 2 / SIZE - 1;
        float t = ((float)y + 0.5F) * 2 / SIZE - 1;
        const float faces[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                   {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
        memcpy(cpu_texture_row(&texture, 0, i / SIZE / SIZE, y) + i % SIZE * 16,
               faces[i / SIZE / SIZE], sizeof *faces);
    }
    uint64_t seed = 2;
    for (int round = 0; round < 200; round++) {
        struct cpu_texture_frame frame;
        union cpu_texture_lanes *direction = &frame.operands[IR_OPERAND_COORDINATE];
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            for (int axis = 0; axis < 3; axis++) {
                float value = random_between(&seed, -1.5F, 1.5F);
                direction[axis].floats[lane] =
                    axis == lane % 3 ? copysignf(1, value) : CLAMP(value, -1, 1);
            }
        }
        call(&texture, CPU_TEXTURE_SAMPLE, trilinear, 7 << IR_OPERAND_COORDINATE, false, &frame);
        for (int i = 0; i < 3 * IR_LANE_COUNT; i++) {
            // Clamping to one face would be out by 1 / SIZE, and a wrong neighbour by far more.
            assert_float_equal(frame.results[i % 3].floats[i / 3], direction[i % 3].floats[i / 3],
                               0.7 / SIZE);
        }
    }
    free(texture.data);
}

// Neighbouring lanes lie close together, as they must for most short cuts to be taken.
static void fill_with_a_patch(struct cpu_texture_frame *frame, uint64_t *seed) {
    float spread = random_below(seed, 2) ? 0.05F : 1;
    for (int operand = 0; operand < IR_TEXTURE_OPERAND_COUNT; operand++) {
        float middle = random_between(seed, -0.4F, 1.4F);
        bool is_gradient = operand >= IR_OPERAND_GRADIENT_X && operand < IR_OPERAND_GRADIENT_Y + 3;
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            frame->operands[operand].floats[lane] =
                (middle + random_between(seed, -spread, spread)) * (is_gradient ? 0.1F : 1);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        int32_t offset = (int32_t)random_below(seed, 16) - 8;
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            frame->operands[IR_OPERAND_OFFSET + axis].integers[lane] = offset;
        }
    }
}

TEST(short_cuts_agree_with_the_general_routine) {
    static const enum ir_texture_shape shapes[] = {IR_TEXTURE_2D, IR_TEXTURE_3D, IR_TEXTURE_CUBE};
    for (uint64_t round = 0; round < 3000; round++) {
        uint64_t seed = round;
        struct cpu_texture texture = make_texture(instruction_sets[round / 3 % 3],
                                                  any_layout(shapes[round % 3], &seed), seed);
        union ir_sampler sampler = trilinear;
        sampler.magnify = random_below(&seed, 2);
        sampler.minify = random_below(&seed, 2);
        sampler.mip_filter = random_below(&seed, 3);
        sampler.address_s = random_below(&seed, 4);
        sampler.address_t = random_below(&seed, 4);
        sampler.address_r = random_below(&seed, 4);
        uint32_t axes = texture.shape == IR_TEXTURE_2D ? 3 : 7;
        uint32_t gradients = axes << IR_OPERAND_GRADIENT_X | axes << IR_OPERAND_GRADIENT_Y;
        uint32_t present = axes << IR_OPERAND_COORDINATE |
                           (random_below(&seed, 2) ? gradients : 1 << IR_OPERAND_LEVEL) |
                           (random_below(&seed, 2) ? axes << IR_OPERAND_OFFSET : 0);
        struct cpu_texture_frame fast;
        fill_with_a_patch(&fast, &seed);
        struct cpu_texture_frame general = fast;
        call(&texture, CPU_TEXTURE_SAMPLE, sampler, present, false, &fast);
        texture.routines[CPU_TEXTURE_SAMPLE] = cpu_texture_sample_baseline;
        call(&texture, CPU_TEXTURE_SAMPLE, sampler, present, false, &general);
        for (int i = 0; i < 4 * IR_LANE_COUNT; i++) {
            assert_float_equal(fast.results[i % 4].floats[i / 4],
                               general.results[i % 4].floats[i / 4], FILTER_TOLERANCE);
        }
        free(texture.data);
    }
}

// Quads that step by about a power of two, where the level changes, on a texture with infinities.
TEST(implicit_levels_and_edges_agree_with_the_general_routine) {
    for (uint64_t round = 0; round < 600; round++) {
        uint64_t seed = round;
        struct cpu_texture texture =
            make_texture(instruction_sets[round % 3],
                         (struct cpu_texture_layout){pixel_format_get(PW_PIXEL_FORMAT_RGBA16_FLOAT),
                                                     IR_TEXTURE_2D, 8, 8, 1, 4, 1, 1},
                         seed);
        // In memory, each infinity comes just after the last texel of the row above.
        for (uint32_t y = 0; y < 8; y += 2) {
            *(uint16_t *)cpu_texture_row(&texture, 0, 0, y) = half_from_float(INFINITY);
        }
        union ir_sampler sampler = trilinear;
        sampler.address_s = sampler.address_t =
            round % 2 ? IR_ADDRESS_REPEAT : IR_ADDRESS_CLAMP_TO_EDGE;
        struct cpu_texture_frame fast;
        for (int quad = 0; quad < IR_LANE_COUNT; quad += 4) {
            float step =
                (float)(1 << random_below(&seed, 4)) / 8 * random_between(&seed, 0.997F, 1.001F);
            for (int lane = 0; lane < 4; lane++) {
                fast.operands[IR_OPERAND_COORDINATE].floats[quad + lane] =
                    (float)(quad + 1) / 28 + (float)(lane & 1) * step;
                fast.operands[IR_OPERAND_COORDINATE + 1].floats[quad + lane] = (float)quad / 30;
            }
        }
        struct cpu_texture_frame general = fast;
        call(&texture, CPU_TEXTURE_SAMPLE, sampler, 3 << IR_OPERAND_COORDINATE, true, &fast);
        texture.routines[CPU_TEXTURE_SAMPLE] = cpu_texture_sample_baseline;
        call(&texture, CPU_TEXTURE_SAMPLE, sampler, 3 << IR_OPERAND_COORDINATE, true, &general);
        assert_memory_equal(fast.results, general.results, sizeof fast.results);
        free(texture.data);
    }
}

TEST(every_step_of_light_gets_its_srgb_code) {
    const struct pixel_format *format = pixel_format_get(PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB);
    for (size_t set = 0; set < COUNT_OF(instruction_sets); set++) {
        struct cpu_texture texture = make_texture(
            instruction_sets[set],
            (struct cpu_texture_layout){format, IR_TEXTURE_2D, IR_LANE_COUNT, 1, 1, 1, 1, 1}, 0);
        for (int first = 0; first < 4 * 4096; first += IR_LANE_COUNT) {
            struct cpu_texture_frame frame = {0};
            float *light = frame.operands[IR_OPERAND_VALUE].floats;
            for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
                frame.operands[IR_OPERAND_COORDINATE].integers[lane] = lane;
                light[lane] = (float)(first + lane) / (4 * 4095);
            }
            call(&texture, CPU_TEXTURE_WRITE, trilinear,
                 3 << IR_OPERAND_COORDINATE | 15 << IR_OPERAND_VALUE, false, &frame);
            for (size_t lane = 0; lane < IR_LANE_COUNT; lane++) {
                assert_int_equal(texture.data[4 * lane], srgb_encode(fminf(light[lane], 1)));
            }
        }
        free(texture.data);
    }
}

// Whole vectors of a row are halved directly, and the rest of it is sampled.
TEST(a_mipmap_is_the_same_all_along_a_row_that_repeats) {
    for (uint32_t i = 0; i < PIXEL_FORMAT_COUNT * COUNT_OF(instruction_sets); i++) {
        const struct pixel_format *format = &pixel_formats[i % PIXEL_FORMAT_COUNT];
        if (!pixel_format_is_color(format) || !(format->capabilities & FORMAT_FILTER)) {
            continue;
        }
        struct cpu_texture texture =
            make_texture(instruction_sets[i / PIXEL_FORMAT_COUNT],
                         (struct cpu_texture_layout){format, IR_TEXTURE_2D, 62, 2, 1, 2, 1, 1}, i);
        size_t size = format->size;
        for (uint32_t y = 0; y < 2; y++) {
            memcpy(cpu_texture_row(&texture, 0, 0, y) + 32 * size,
                   cpu_texture_row(&texture, 0, 0, y), 30 * size);
        }
        CPU_SIMD_SELECT(cpu_texture_reduce_rows)(&texture, 1, 0, 0, 1);
        const uint8_t *row = cpu_texture_row(&texture, 1, 0, 0);
        assert_memory_equal(row, row + 16 * size, 15 * size);
        free(texture.data);
    }
}

static void fill_with_anything(struct cpu_texture_frame *frame, uint64_t *seed) {
    static const float hostile[] = {NAN, INFINITY, -INFINITY, 3e38F, -1e10F, 0};
    for (int operand = 0; operand < IR_TEXTURE_OPERAND_COUNT; operand++) {
        for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
            frame->operands[operand].floats[lane] =
                random_below(seed, 40) ? random_between(seed, -0.3F, 1.3F)
                                       : hostile[random_below(seed, COUNT_OF(hostile))];
        }
    }
}

TEST(any_operands_are_safe_and_give_the_same_bits_on_every_instruction_set) {
    static const enum ir_texture_shape shapes[] = {IR_TEXTURE_2D, IR_TEXTURE_2D, IR_TEXTURE_3D,
                                                   IR_TEXTURE_CUBE};
    static const enum cpu_texture_routine_index routines[] = {
        CPU_TEXTURE_SAMPLE, CPU_TEXTURE_SAMPLE, CPU_TEXTURE_GATHER, CPU_TEXTURE_READ,
        CPU_TEXTURE_LEVEL_OF_DETAIL};
    for (uint64_t round = 0; round < 800; round++) {
        static struct cpu_texture_frame frames[COUNT_OF(instruction_sets)];
        for (size_t set = 0; set < COUNT_OF(instruction_sets); set++) {
            uint64_t seed = round;
            struct cpu_texture texture =
                make_texture(instruction_sets[set], any_layout(shapes[round % 4], &seed), round);
            bool is_usual = round % 3 == 0;
            uint64_t sampler =
                is_usual ? trilinear.bits : random_next(&seed) & ~(UINT64_C(0xfeff) << 32);
            uint32_t present = texture.shape == IR_TEXTURE_2D ? 3 << IR_OPERAND_COORDINATE
                                                              : 7 << IR_OPERAND_COORDINATE;
            union cpu_texture_operation operation = {
                .present = present | (is_usual ? 0 : (uint32_t)random_next(&seed)),
                .shape = texture.shape,
                .wanted = 15,
                .is_in_quads = true};
            memset(frames[set].results, 0, sizeof frames[set].results);
            fill_with_anything(&frames[set], &seed);
            texture.routines[routines[round % 5]](&texture, sampler, operation.bits, UINT32_MAX,
                                                  &frames[set]);
            for (int i = 0; i < 4 * IR_LANE_COUNT; i++) {
                if (!same_or_both_nan(texture.format, frames[set].results[i % 4].integers[i / 4],
                                      frames[0].results[i % 4].integers[i / 4])) {
                    fail_msg("round %d differs under %s", (int)round, instruction_sets[set]);
                }
            }
            free(texture.data);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_converts_as_the_scalar_code_does),
        cmocka_unit_test(filtering_is_the_weighted_sum_of_the_texels_around),
        cmocka_unit_test(one_level_filters_alike_in_pixels_and_at_a_border),
        cmocka_unit_test(a_cube_has_no_seams),
        cmocka_unit_test(short_cuts_agree_with_the_general_routine),
        cmocka_unit_test(implicit_levels_and_edges_agree_with_the_general_routine),
        cmocka_unit_test(every_step_of_light_gets_its_srgb_code),
        cmocka_unit_test(a_mipmap_is_the_same_all_along_a_row_that_repeats),
        cmocka_unit_test(any_operands_are_safe_and_give_the_same_bits_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
