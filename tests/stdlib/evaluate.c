// Writes, compiles and runs the kernel for an evaluation.
#include "stdlib/evaluate.h"

#include "base/containers/text.h"

static pw_compute_pipeline *compile(const struct evaluation *evaluation) {
    struct arena arena = {0};
    struct text source = {.arena = &arena};
    text_format(&source,
                "#include <metal_stdlib>\nusing namespace metal;\nusing T = %s;\n"
                "kernel void run(const device T *in, device T *out, uint at "
                "[[thread_position_in_grid]]) {\n"
                "    const uint count = %zu;\n    T x, y, z;\n",
                evaluation->type, evaluation->count);
    for (size_t index = 0; index < evaluation->expression_count; index++) {
        text_format(&source,
                    "    x = in[at], y = in[at + count], z = in[at + 2 * count];\n"
                    "    out[at] = T(%s);\n    in += 3 * count, out += count;\n",
                    evaluation->expressions[index]);
    }
    text_append(&source, "}\n");
    pw_library *library = pw_library_create_with_source(text_string(&source), &test_error);
    arena_release(&arena);
    ASSERT_SUCCEEDS(library);
    pw_function *function = pw_function_create(library, "run", &test_error);
    ASSERT_SUCCEEDS(function);
    pw_compute_pipeline *pipeline = pw_compute_pipeline_create(
        test_device, &(pw_compute_pipeline_descriptor){NULL, function}, &test_error);
    ASSERT_SUCCEEDS(pipeline);
    pw_release(function);
    pw_release(library);
    return pipeline;
}

pw_buffer *evaluate(const struct evaluation *evaluation) {
    size_t size = evaluation->expression_count * evaluation->count * evaluation->type_size;
    pw_compute_pipeline *pipeline = compile(evaluation);
    pw_buffer *arguments = pw_buffer_create(
        test_device, &(pw_buffer_descriptor){NULL, 3 * size, .bytes = evaluation->arguments},
        &test_error);
    pw_buffer *results =
        pw_buffer_create(test_device, &(pw_buffer_descriptor){NULL, size}, &test_error);
    ASSERT_SUCCEEDS(arguments && results);
    pw_command_buffer *commands = begin_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_buffer(encoder, arguments, 0, 0);
    pw_compute_encoder_set_buffer(encoder, results, 0, 1);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){evaluation->count}, (pw_size){256});
    pw_compute_encoder_end_encoding(encoder);
    finish_commands(commands);
    pw_release(arguments);
    pw_release(pipeline);
    return results;
}
