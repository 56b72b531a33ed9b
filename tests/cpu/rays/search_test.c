// Searches of large structures, against plain arithmetic in double precision and against each
// other.
#include "kit/kit.h"

#include "base/memory.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RAY_COUNT = 1024,
    TRIANGLE_COUNT = 4800, // Enough for a build on several threads.
    HEAP_SIZE = 1 << 22,
};

static struct ray { float origin[3], direction[3]; } rays[RAY_COUNT];

static struct hit {
    float distance, u, v;
    uint32_t primitive, instance, any, count, order;
} hits[RAY_COUNT];

static float triangles[TRIANGLE_COUNT][3][3];

static uint32_t random_word(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

static float random_unit(void) {
    return (float)(random_word() >> 8) * 0x1p-23F - 1;
}

// ---- A scene: one geometry, in instances that each lie a little further along x, and turn

static struct scene {
    pw_compute_pipeline *pipeline;
    pw_heap *heap;
    pw_acceleration_structure *inner, *outer;
    pw_acceleration_structure_descriptor descriptor;
    pw_geometry_descriptor geometry;
    pw_buffer *buffers[16];
    uint32_t buffer_count;
} scene;

static pw_buffer *buffer_of(const void *bytes, uint64_t length) {
    pw_buffer_descriptor descriptor = {.length = length, .bytes = bytes};
    return scene.buffers[scene.buffer_count++] = pw_buffer_create(test_device, &descriptor, NULL);
}

static void open_scene(const char *instruction_set, uint32_t thread_count) {
    setenv("PEWTER_ISA", instruction_set, true);
    pw_device_descriptor device = {.thread_count = thread_count, .timeout_seconds = 60};
    ASSERT_SUCCEEDS(test_device = pw_device_create(&device, &test_error));
    ASSERT_SUCCEEDS(test_queue = pw_command_queue_create(test_device, &test_error));
    pw_library *library = pw_library_create_with_file("trace.metal", &test_error);
    ASSERT_SUCCEEDS(library);
    pw_compute_pipeline_descriptor pipeline = {.compute_function =
                                                   pw_function_create(library, "trace", NULL)};
    pw_heap_descriptor heap = {.size = HEAP_SIZE, .type = PW_HEAP_TYPE_PLACEMENT};
    scene = (struct scene){pw_compute_pipeline_create(test_device, &pipeline, &test_error),
                           pw_heap_create(test_device, &heap, &test_error)};
    ASSERT_SUCCEEDS(scene.pipeline && scene.heap);
    pw_release(pipeline.compute_function);
    pw_release(library);
}

static void close_scene(void) {
    while (scene.buffer_count > 0) {
        pw_release(scene.buffers[--scene.buffer_count]);
    }
    pw_release(scene.inner);
    pw_release(scene.outer);
    pw_release(scene.heap);
    pw_release(scene.pipeline);
    close_test_device(NULL);
}

static pw_acceleration_structure *build(const pw_acceleration_structure_descriptor *descriptor,
                                        uint64_t heap_offset) {
    pw_acceleration_structure_sizes sizes =
        pw_device_acceleration_structure_sizes(test_device, descriptor, &test_error);
    pw_acceleration_structure *structure = pw_acceleration_structure_create(
        test_device, sizes.acceleration_structure_size, scene.heap, heap_offset, &test_error);
    ASSERT_SUCCEEDS(structure);
    pw_command_buffer *commands = begin_commands();
    pw_acceleration_structure_encoder *encoder =
        pw_acceleration_structure_encoder_begin(commands, NULL);
    pw_acceleration_structure_encoder_build(encoder, structure, descriptor,
                                            buffer_of(NULL, sizes.build_scratch_buffer_size), 0);
    pw_acceleration_structure_encoder_end_encoding(encoder);
    finish_commands(commands);
    return structure;
}

static void build_scene(pw_geometry_descriptor geometry, uint32_t instance_count) {
    scene.geometry = geometry;
    scene.descriptor = (pw_acceleration_structure_descriptor){PW_ACCELERATION_STRUCTURE_USAGE_REFIT,
                                                              &scene.geometry, 1};
    scene.inner = build(&scene.descriptor, HEAP_SIZE / 4);
    pw_instance instances[20];
    for (uint32_t i = 0; i < instance_count; i++) {
        // The last two instances coincide.
        float turn = 0.3F * (float)MINIMUM(i, instance_count - 2);
        instances[i] = (pw_instance){
            {cosf(turn), sinf(turn), 0, -sinf(turn), cosf(turn), 0, 0, 0, 1, turn}, .mask = 1};
    }
    pw_instances_descriptor outer = {PW_INSTANCE_DESCRIPTOR_TYPE_USER_ID,
                                     {buffer_of(instances, instance_count * sizeof *instances)},
                                     .count = instance_count,
                                     .structures = &scene.inner,
                                     .structure_count = 1};
    scene.outer = build(&(pw_acceleration_structure_descriptor){.instances = &outer}, 0);
}

static void build_triangles(uint32_t instance_count) {
    build_scene((pw_geometry_descriptor){.primitive_count = TRIANGLE_COUNT,
                                         .elements = {buffer_of(triangles, sizeof triangles)}},
                instance_count);
}

static bool run(pw_command_buffer *commands) {
    bool succeeded = pw_command_buffer_commit(commands, &test_error) &&
                     pw_command_buffer_wait_until_completed(commands, &test_error);
    pw_release(commands);
    return succeeded;
}

static bool trace(uint32_t count) {
    pw_command_buffer *commands = begin_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_buffer *results = buffer_of(NULL, sizeof hits);
    pw_compute_encoder_set_pipeline(encoder, scene.pipeline);
    pw_compute_encoder_set_resource(encoder, scene.outer, 0);
    pw_compute_encoder_use_heap(encoder, scene.heap);
    pw_compute_encoder_set_buffer(encoder, buffer_of(rays, sizeof rays), 0, 1);
    pw_compute_encoder_set_buffer(encoder, results, 0, 2);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){count}, (pw_size){64});
    pw_compute_encoder_end_encoding(encoder);
    bool succeeded = run(commands);
    memcpy(hits, pw_buffer_contents(results), sizeof hits);
    pw_release(scene.buffers[--scene.buffer_count]);
    pw_release(scene.buffers[--scene.buffer_count]);
    return succeeded;
}

// Each tenth triangle is there twice. Half of the rays are a camera's, and the others go anywhere.
static void scatter(void) {
    for (int i = 0; i < TRIANGLE_COUNT; i++) {
        for (int axis = 0; axis < 3; axis++) {
            float center = random_unit();
            for (int corner = 0; corner < 3; corner++) {
                triangles[i][corner][axis] =
                    i % 10 == 9 ? triangles[i - 5][corner][axis] : center + 0.1F * random_unit();
            }
        }
    }
    for (int i = 0; i < RAY_COUNT; i++) {
        int row = i / 32;
        rays[i] = i < RAY_COUNT / 2
                      ? (struct ray){{0, 0, -3}, {(float)(i % 32 - 16) / 64, (float)row / 64, 1}}
                      : (struct ray){{random_unit(), random_unit(), random_unit()},
                                     {random_unit(), i % 7 ? random_unit() : 0, random_unit()}};
    }
}

// ---- Tests

static double determinant(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

static struct hit try_every_triangle(struct ray ray) {
    struct hit nearest = {INFINITY};
    for (uint32_t i = 0; i < TRIANGLE_COUNT; i++) {
        double columns[4][3];
        for (int axis = 0; axis < 3; axis++) {
            columns[0][axis] = -ray.direction[axis];
            columns[1][axis] = (double)triangles[i][1][axis] - triangles[i][0][axis];
            columns[2][axis] = (double)triangles[i][2][axis] - triangles[i][0][axis];
            columns[3][axis] = (double)ray.origin[axis] - triangles[i][0][axis];
        }
        double volume = determinant(columns[0], columns[1], columns[2]);
        float distance = (float)(determinant(columns[3], columns[1], columns[2]) / volume);
        float u = (float)(determinant(columns[0], columns[3], columns[2]) / volume);
        float v = (float)(determinant(columns[0], columns[1], columns[3]) / volume);
        if (u >= 0 && v >= 0 && u + v <= 1 && distance >= 0) {
            nearest.count++;
            if (distance < nearest.distance) {
                nearest = (struct hit){distance, u, v, i, .count = nearest.count};
            }
        }
    }
    return nearest;
}

TEST(hits_are_those_of_trying_every_triangle) {
    scatter();
    open_scene("", 2);
    build_triangles(2);
    ASSERT_SUCCEEDS(trace(RAY_COUNT));
    for (int i = 0; i < RAY_COUNT; i++) {
        struct hit expected = try_every_triangle(rays[i]);
        assert_int_equal(hits[i].count, 2 * expected.count);
        assert_int_equal(hits[i].any != UINT32_MAX, expected.count > 0);
        if (expected.count > 0) {
            assert_int_equal(hits[i].primitive, expected.primitive);
            assert_int_equal(hits[i].instance, 0);
            ASSERT_NEAR(hits[i].distance, expected.distance, 1e-4);
            ASSERT_NEAR(hits[i].u, expected.u, 1e-3);
            ASSERT_NEAR(hits[i].v, expected.v, 1e-3);
        }
    }
    close_scene();
}

// Gives a vertex of a lumpy torus that has 60 by 40 quads.
static void place_on_ring(int around, int across, float offset, float point[3]) {
    float u = (float)(around % 60) * (float)M_PI / 30;
    float v = (float)(across % 40) * (float)M_PI / 20;
    float radius = 1 + 0.1F * sinf(5 * u + 3 * v);
    point[0] = offset + (3 + radius * cosf(v)) * cosf(u);
    point[1] = offset + (3 + radius * cosf(v)) * sinf(u);
    point[2] = offset + radius * sinf(v);
}

TEST(no_ray_leaves_a_closed_mesh_by_an_edge_or_a_vertex) {
    for (int offset = 0; offset <= 1000; offset += 1000) {
        for (int i = 0; i < 3 * TRIANGLE_COUNT; i++) {
            static const int corners[6] = {0, 1, 2, 2, 1, 3};
            int corner = corners[i % 6];
            place_on_ring(i / 240 + corner / 2, i / 6 + corner % 2, (float)offset,
                          triangles[i / 3 % TRIANGLE_COUNT][i % 3]);
        }
        for (int i = 0; i < RAY_COUNT; i++) {
            int around = i / 80;
            float angle = (float)around * (float)M_PI / 30;
            float along = i % 3 ? fabsf(random_unit()) : 0;
            const float center[3] = {3 * cosf(angle), 3 * sinf(angle), 0};
            for (int axis = 0; axis < 3; axis++) {
                float start = triangles[i][i % 3][axis];
                rays[i].origin[axis] = (float)offset + center[axis] + 0.1F * random_unit();
                rays[i].direction[axis] = start +
                                          along * (triangles[i][(i + 1) % 3][axis] - start) -
                                          rays[i].origin[axis];
            }
        }
        open_scene("", 2);
        build_triangles(2);
        ASSERT_SUCCEEDS(trace(RAY_COUNT));
        for (int i = 0; i < RAY_COUNT; i++) {
            ASSERT_NEAR(hits[i].distance, 1, 1e-3);
        }
        close_scene();
    }
}

// The camera's rays are traced in packets when they are in order, and singly when shuffled.
TEST(hits_have_the_same_bits_however_they_are_found) {
    static const char *const instruction_sets[] = {"baseline", "avx2", ""};
    static struct hit expected[RAY_COUNT];
    static struct ray in_order[RAY_COUNT];
    scatter();
    memcpy(in_order, rays, sizeof rays);
    for (uint32_t set = 0; set < COUNT_OF(instruction_sets); set++) {
#ifndef __x86_64__
        set += set == 1;
#endif
        open_scene(instruction_sets[set], 1 + set);
        build_triangles(12);
        for (uint32_t step = 1; step <= 293; step += 292) {
            for (uint32_t i = 0; i < RAY_COUNT; i++) {
                rays[i] = in_order[i * step % RAY_COUNT];
            }
            ASSERT_SUCCEEDS(trace(RAY_COUNT));
            if (set == 0 && step == 1) {
                memcpy(expected, hits, sizeof hits);
            }
            for (uint32_t i = 0; i < RAY_COUNT; i++) {
                assert_memory_equal(&hits[i], &expected[i * step % RAY_COUNT], sizeof *hits);
            }
        }
        close_scene();
    }
}

// How far along a ray the first of many spheres on a Bézier curve is.
static double try_many_spheres(struct ray ray, const float points[4][4]) {
    double nearest = INFINITY;
    for (int step = 0; step <= 2000; step++) {
        double t = step / 2000.0;
        const double weights[4] = {(1 - t) * (1 - t) * (1 - t), 3 * t * (1 - t) * (1 - t),
                                   3 * t * t * (1 - t), t * t * t};
        double sphere[4] = {-ray.origin[0], -ray.origin[1], -ray.origin[2]};
        for (int i = 0; i < 16; i++) {
            sphere[i % 4] += weights[i / 4] * points[i / 4][i % 4];
        }
        double square = sphere[3] * sphere[3] - sphere[0] * sphere[0] - sphere[1] * sphere[1];
        nearest = square >= 0 ? fmin(nearest, sphere[2] - sqrt(square)) : nearest;
    }
    return nearest;
}

TEST(a_round_curve_is_what_a_sphere_sweeps) {
    static const float points[4][4] = {
        {-1, -0.5F, 0, 0.1F}, {0, 2, 1, 0.3F}, {0.2F, -2, -2, 0.05F}, {1, 0.5F, 0.5F, 0.2F}};
    for (int i = 0; i < RAY_COUNT; i++) {
        rays[i] = (struct ray){{1.3F * random_unit(), 0.8F * random_unit(), -5}, {0, 0, 1}};
    }
    open_scene("", 2);
    pw_buffer *buffer = buffer_of(points, sizeof points);
    build_scene((pw_geometry_descriptor){.type = PW_GEOMETRY_TYPE_CURVE,
                                         .primitive_count = 1,
                                         .elements = {buffer},
                                         .stride = sizeof *points,
                                         .indices = {buffer_of(NULL, 4)},
                                         .radii = {buffer, 12},
                                         .radius_stride = sizeof *points,
                                         .control_point_count = 4,
                                         .curve_basis = PW_CURVE_BASIS_BEZIER,
                                         .curve_end_caps = PW_CURVE_END_CAPS_SPHERE},
                2);
    ASSERT_SUCCEEDS(trace(RAY_COUNT));
    for (int i = 0; i < RAY_COUNT; i++) {
        ASSERT_NEAR(fmin(hits[i].distance, 9), fmin(try_many_spheres(rays[i], points), 9), 1e-3);
    }
    close_scene();
}

// A buffer may alias an acceleration structure in a heap. Tracing may then fail, but must not crash
// or hang.
TEST(a_structure_that_is_written_over_leads_to_no_stray_access) {
    static uint32_t sound[HEAP_SIZE / 4];
    scatter();
    open_scene("", 2);
    build_triangles(12);
    pw_buffer *alias = pw_buffer_create(
        test_device, &(pw_buffer_descriptor){.length = HEAP_SIZE, .heap = scene.heap}, NULL);
    uint32_t *words = pw_buffer_contents(alias);
    memcpy(sound, words, HEAP_SIZE);
    for (uint32_t round = 0; round < 100; round++) {
        memcpy(words, sound, HEAP_SIZE);
        for (uint32_t reach = 64; reach <= 65536; reach *= 2) {
            static const uint32_t masks[] = {7, 255, 0x800000ff, UINT32_MAX};
            words[round % 2 * (HEAP_SIZE / 16) + random_word() % reach] =
                random_word() & masks[random_word() % 4];
        }
        trace(64);
        pw_command_buffer *commands = begin_commands();
        pw_acceleration_structure_encoder *encoder =
            pw_acceleration_structure_encoder_begin(commands, NULL);
        pw_acceleration_structure_encoder_refit(encoder, scene.inner, &scene.descriptor, NULL,
                                                scene.buffers[1], 0, 0);
        pw_acceleration_structure_encoder_copy_and_compact(encoder, scene.outer, scene.inner);
        pw_acceleration_structure_encoder_end_encoding(encoder);
        run(commands);
        assert_int_not_equal(test_error.status, PW_STATUS_TIMEOUT);
    }
    pw_release(alias);
    close_scene();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hits_are_those_of_trying_every_triangle),
        cmocka_unit_test(no_ray_leaves_a_closed_mesh_by_an_edge_or_a_vertex),
        cmocka_unit_test(hits_have_the_same_bits_however_they_are_found),
        cmocka_unit_test(a_round_curve_is_what_a_sphere_sweeps),
        cmocka_unit_test(a_structure_that_is_written_over_leads_to_no_stray_access),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
