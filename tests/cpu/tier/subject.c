#include "subject.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void open_automatic_device(pw_device_descriptor descriptor) {
    char cache[PATH_MAX];
    snprintf(cache, sizeof cache, "%s/%s.cache", TEST_SCRATCH_DIRECTORY,
             program_invocation_short_name);
    nftw(cache, remove_file, 8, FTW_DEPTH | FTW_PHYS);
    setenv("XDG_CACHE_HOME", cache, true);
    unsetenv("PEWTER_CACHE");
    unsetenv("PEWTER_TIER");
    ASSERT_SUCCEEDS(test_device = pw_device_create(&descriptor, &test_error));
    ASSERT_SUCCEEDS(test_queue = pw_command_queue_create(test_device, &test_error));
}

pw_function *compile_function(const char *source, const char *name) {
    pw_library_descriptor descriptor = {.sources = &(pw_source){"subject.metal", source},
                                        .source_count = 1};
    pw_library *library = pw_library_create(&descriptor, &test_error);
    pw_function *function = library ? pw_function_create(library, name, &test_error) : NULL;
    ASSERT_SUCCEEDS(function);
    pw_release(library);
    return function;
}

struct subject make_subject(const char *body) {
    char source[2048];
    snprintf(source, sizeof source,
             "#include <metal_stdlib>\n"
             "using namespace metal;\n"
             "uint mix(uint value) { return (value ^ value >> 13) * 1664525 + 1; }\n"
             "kernel void subject(device uint *words, uint i [[thread_position_in_grid]],\n"
             "                    texture2d<uint, access::read_write> image) {\n"
             "    device atomic_uint *counters = (device atomic_uint *)words;\n"
             "    %s\n"
             "}\n",
             body);
    pw_function *function = compile_function(source, "subject");
    pw_texture_descriptor image = {
        .pixel_format = PW_PIXEL_FORMAT_R32_UINT,
        .width = 4,
        .height = 4,
        .usage = PW_TEXTURE_USAGE_SHADER_READ | PW_TEXTURE_USAGE_SHADER_WRITE,
    };
    struct subject subject = {
        pw_compute_pipeline_create(test_device, &(pw_compute_pipeline_descriptor){NULL, function},
                                   &test_error),
        pw_buffer_create(test_device, &(pw_buffer_descriptor){NULL, sizeof(uint32_t[WORD_COUNT])},
                         &test_error),
        pw_texture_create(test_device, &image, &test_error),
    };
    pw_release(function);
    ASSERT_SUCCEEDS(subject.pipeline && subject.buffer && subject.image);
    subject.words = pw_buffer_contents(subject.buffer);
    for (uint32_t i = 0; i < WORD_COUNT; i++) {
        subject.words[i] = i;
    }
    return subject;
}

void run_subject(struct subject *subject, uint32_t threads, uint32_t per_threadgroup) {
    pw_command_buffer *commands = begin_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, subject->pipeline);
    pw_compute_encoder_set_buffer(encoder, subject->buffer, 0, 0);
    pw_compute_encoder_set_texture(encoder, subject->image, 0);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){threads}, (pw_size){per_threadgroup});
    pw_compute_encoder_end_encoding(encoder);
    finish_commands(pw_retain(commands));
    subject->reported_count = 0;
    for (uint32_t i = 0; i < pw_command_buffer_report_count(commands); i++) {
        subject->reported_count += pw_command_buffer_report(commands, i)->count;
    }
    pw_release(commands);
}

const struct cpu_executable *executable_of(const struct subject *subject) {
    return ((const struct cpu_executables *)subject->pipeline->native)->first;
}

void release_subject(struct subject *subject) {
    pw_release(subject->pipeline);
    pw_release(subject->buffer);
    pw_release(subject->image);
}

uint32_t mix_often(uint32_t value, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        value = mix(value);
    }
    return value;
}
