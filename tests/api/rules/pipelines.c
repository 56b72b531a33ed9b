// Functions, linking and pipelines.
#include "rules.h"

TEST(functions) {
    assert_null(pw_function_create(library, "plaice", &error));
    expect(RULE_UNKNOWN_FUNCTION, "has place, ");
    pw_constant_value value = {"taps", .scalar = PW_SCALAR_TYPE_FLOAT, .value = &(float){1}};
    assert_null(pw_function_create_specialized(
        library, &(pw_function_descriptor){"empty", &value, 1}, &error));
    expect(RULE_CONSTANT_TYPE, "'taps' is int, and was given float.");
    value.name = "Tapps";
    pw_function_descriptor misspelt = {"empty", &value, 1};
    assert_null(pw_function_create_specialized(library, &misspelt, &error));
    expect(RULE_UNKNOWN_CONSTANT, "'Tapps'; the nearest is 'taps'");
    value = (pw_constant_value){.index = 9};
    assert_null(pw_function_create_specialized(library, &misspelt, &error));
    expect(RULE_UNKNOWN_CONSTANT, "index 9");
    misspelt.ignores_unknown_constants = true;
    keep(pw_function_create_specialized(library, &misspelt, &error));
    pw_function *open = keep(pw_function_create_specialized(
        library, &(pw_function_descriptor){"empty", .leaves_constants_open = true}, &error));
    assert_true(pw_function_check_codegen(open, device, &error));
    assert_null(pw_compute_pipeline_create(
        device, &(pw_compute_pipeline_descriptor){.compute_function = open}, &error));
    expect(RULE_CONSTANTS_OPEN, "'empty'");
    assert_null(kernel("tapped"));
    expect(RULE_CONSTANT_MISSING, "'taps'");
    assert_null(kernel("white"));
    expect(RULE_FUNCTION_STAGE, "is a fragment function");
    assert_null(kernel("staged"));
    expect(RULE_ATTRIBUTE_MISSING, "kernel 'staged'");
    assert_null(kernel("many_samplers"));
    expect(RULE_SAMPLER_COUNT, "15 samplers as arguments and 2 in its source");
}

TEST(stitching) {
    pw_library *parts = keep(
        pw_library_create_with_source("[[stitchable]] int next(int x) { return x + 1; }", &error));
    pw_function *next = keep(pw_function_create(parts, "next", &error));
    pw_stitching_argument argument = {.is_input = false};
    pw_stitching_graph graphs[] = {{"first", &(pw_stitching_node){"next", &argument, 1}, 1},
                                   {"first"}};
    pw_stitched_library_descriptor descriptor = {NULL, &next, 1, graphs, 2};
    assert_null(pw_library_create_stitched(&descriptor, &error));
    expect(RULE_STITCHING_GRAPH, "node 0, which is not before it");
    argument.is_input = true;
    assert_null(pw_library_create_stitched(&descriptor, &error));
    expect(RULE_LINKED_NAME, "two graphs");
    graphs[1] = (pw_stitching_graph){"second", .has_output = true};
    assert_null(pw_library_create_stitched(&descriptor, &error));
    expect(RULE_STITCHING_GRAPH, "of 0 nodes");
}

TEST(linking) {
    pw_library *own = keep(pw_library_create_with_source(
        "[[visible]] void a() {}\n[[visible]] void b() {}\nkernel void k() {}", &error));
    pw_function *both[] = {
        keep(pw_function_create(own, "a", &error)),
        keep(pw_function_create_specialized(
            own, &(pw_function_descriptor){"b", .specialized_name = "a"}, &error))};
    pw_compute_pipeline_descriptor descriptor = {.compute_function =
                                                     keep(pw_function_create(own, "k", &error)),
                                                 .linked_functions = {both, 2}};
    assert_null(pw_compute_pipeline_create(device, &descriptor, &error));
    expect(RULE_LINKED_NAME, "named 'a'");
    descriptor.linked_functions = (pw_linked_functions){.max_call_stack_depth = 5000};
    assert_null(pw_compute_pipeline_create(device, &descriptor, &error));
    expect(RULE_CALL_STACK_DEPTH, "5000");
    descriptor.linked_functions = (pw_linked_functions){both, 1};
    pw_compute_pipeline *pipeline = keep(pw_compute_pipeline_create(device, &descriptor, &error));
    assert_null(pw_compute_pipeline_create_function_handle(
        pipeline, keep(pw_function_create(own, "b", &error)), &error));
    expect(RULE_FUNCTION_NOT_LINKED, "'b'");
    assert_null(pw_compute_pipeline_create_with_functions(pipeline, both, 1, &error));
    expect(RULE_ADDING_FUNCTIONS, "more functions");
    pw_function_table *table = keep(pw_function_table_create(
        device, &(pw_function_table_descriptor){.function_count = 2}, &error));
    assert_false(pw_function_table_set_function(table, NULL, 2, &error));
    expect(RULE_FUNCTION_TABLE_INDEX, "2");
    pw_library_descriptor linking = {NULL, &(pw_source){.text = ""}, 1, .libraries = &own,
                                     .library_count = 1};
    assert_null(pw_library_create(&linking, &error));
    expect(RULE_DYNAMIC_LIBRARY, "not a dynamic library");
}

TEST(stage_interfaces) {
    try_pipeline(describe("nothing", "white"));
    expect(RULE_RASTERIZATION, "no position");
    try_pipeline(describe("place", "other_name"));
    expect(RULE_VARYING_MISSING, "'normal'");
    try_pipeline(describe("place", "other_type"));
    expect(RULE_VARYING_TYPE, "'uv' is a float2");
    try_pipeline(describe("place", "integers"));
    expect(RULE_COLOR_TYPE, "uint4");
    try_pipeline(describe("place", "no_alpha"));
    expect(RULE_COLOR_COMPONENTS, "only a float3");
    try_pipeline(describe("place", "with_depth"));
    expect(RULE_ATTACHMENT_MISSING, "depth attachment");
    try_pipeline(describe("layered", "white"));
    expect(RULE_PRIMITIVE_TOPOLOGY, "render_target_array_index");
    pw_render_pipeline_descriptor dots = describe("dot_of_two", "white");
    keep(pw_render_pipeline_create(device, &dots, &error));
    dots.input_primitive_topology = PW_PRIMITIVE_TOPOLOGY_LINE;
    try_pipeline(dots);
    expect(RULE_PRIMITIVE_TOPOLOGY, "point_size");
}

TEST(pipeline_state) {
    pw_render_pipeline_descriptor descriptor = describe("fetch", "white");
    pw_vertex_attribute *bones = &descriptor.vertex_descriptor.attributes[1];
    bones->format = PW_VERTEX_FORMAT_INVALID;
    try_pipeline(descriptor);
    expect(RULE_ATTRIBUTE_MISSING, "'bones'");
    bones->format = PW_VERTEX_FORMAT_UCHAR4;
    try_pipeline(descriptor);
    expect(RULE_ATTRIBUTE_FORMAT, "uchar4");
    bones->format = PW_VERTEX_FORMAT_INT4;
    try_pipeline(descriptor);
    expect(RULE_VERTEX_LAYOUT, "is 20");
    bones->format = PW_VERTEX_FORMAT_INT;
    descriptor.vertex_function = function("narrow");
    try_pipeline(descriptor);
    expect(RULE_ATTRIBUTE_FORMAT, "is int, and 'bones' reads it as short4");
    bones->format = PW_VERTEX_FORMAT_SHORT2;
    descriptor.vertex_descriptor.layouts[2].stride = 4;
    try_pipeline(descriptor);
    expect(RULE_VERTEX_LAYOUT, "layout 2 has a stride");
    descriptor.vertex_descriptor.attributes[0].format = PW_VERTEX_FORMAT_UINT4;
    try_pipeline(descriptor);
    expect(RULE_ATTRIBUTE_FORMAT, "is uint4, and 'position' reads it as float4");

    descriptor = describe("place", "white");
    descriptor.depth_attachment_pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8;
    descriptor.stencil_attachment_pixel_format = PW_PIXEL_FORMAT_STENCIL8;
    try_pipeline(descriptor);
    expect(RULE_DEPTH_STENCIL_FORMATS, "is stencil8");

    descriptor = describe("place", "white");
    descriptor.color_attachments[0].pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT;
    try_pipeline(descriptor);
    expect(RULE_ATTACHMENT_FORMAT, "color attachment 0");
    descriptor.color_attachments[0] =
        (pw_pipeline_color_attachment){PW_PIXEL_FORMAT_R8_UINT, .is_blending_enabled = true};
    try_pipeline(descriptor);
    expect(RULE_BLEND_INTEGER, "r8Uint");
    descriptor.color_attachments[0].source_rgb_blend_factor = PW_BLEND_FACTOR_SOURCE1_ALPHA;
    try_pipeline(descriptor);
    expect(RULE_BLEND_SOURCE, "source1Alpha");
}

int test_rules_of_pipelines(void) {
    const struct CMUnitTest tests[] = {
        RULE_TEST(functions),        RULE_TEST(stitching),      RULE_TEST(linking),
        RULE_TEST(stage_interfaces), RULE_TEST(pipeline_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
