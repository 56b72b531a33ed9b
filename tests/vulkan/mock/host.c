// A program that treats the Vulkan device as real ones do: it exits, forks and enables traps at
// awkward times. Its argument names one scene, and its exit status says whether all went well.
#include <fenv.h>
#include <pewter/pewter.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pw_error error;
static pw_device *device;
static pw_command_queue *queue;
static pw_compute_pipeline *pipeline;
static pw_buffer *buffer;
static pw_texture *texture;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "%s: %s\n", what, error.message);
        _exit(1);
    }
}

#define REQUIRE(condition) require((condition), #condition)

static pw_device *open_device(void) {
    return pw_device_create(&(pw_device_descriptor){PW_DEVICE_KIND_VULKAN}, &error);
}

static void create_objects(void) {
    const char *source =
        "kernel void spin(device float *out, constant uint &turns,\n"
        "                 uint i [[thread_position_in_grid]]) {\n"
        "    float sum = i;\n"
        "    for (uint turn = 0; turn < turns; turn++) { sum = sum * out[1] + 1; }\n"
        "    if (i == 0 || sum < 0) { out[0] = sum / out[2]; }\n"
        "}\n";
    const float values[] = {0, 1, 0};
    REQUIRE(device = open_device());
    REQUIRE(queue = pw_command_queue_create(device, &error));
    REQUIRE(buffer = pw_buffer_create(
                device, &(pw_buffer_descriptor){.bytes = values, .length = sizeof values}, &error));
    REQUIRE(texture = pw_texture_create(device, &(pw_texture_descriptor){0}, &error));
    pw_library *library = pw_library_create_with_source(source, &error);
    pw_function *function = pw_function_create(library, "spin", &error);
    REQUIRE(pipeline = pw_compute_pipeline_create(
                device, &(pw_compute_pipeline_descriptor){.compute_function = function}, &error));
    pw_release(function);
    pw_release(library);
}

static void release_objects(void) {
    void *objects[] = {texture, buffer, pipeline, queue, device};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) {
        pw_release(objects[i]);
    }
}

// Returns NULL on failure.
static pw_command_buffer *commit(uint32_t threads, uint32_t turns) {
    pw_command_buffer *commands = pw_command_buffer_create(queue, NULL, &error);
    if (!commands) {
        return NULL;
    }
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_buffer(encoder, buffer, 0, 0);
    pw_compute_encoder_set_bytes(encoder, &turns, sizeof turns, 1);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){threads}, (pw_size){32});
    pw_compute_encoder_end_encoding(encoder);
    if (!pw_command_buffer_commit(commands, &error)) {
        pw_release(commands);
        return NULL;
    }
    return commands;
}

static bool run(void) {
    pw_command_buffer *commands = commit(32, 3);
    bool succeeded = commands && pw_command_buffer_wait_until_completed(commands, &error);
    pw_release(commands);
    return succeeded;
}

// The exit handler is registered before the driver is loaded, so it runs after the driver's own, as
// the destructor of a static object would.
static void late_release(void) {
    atexit(release_objects);
    create_objects();
    REQUIRE(run());
}

static void work_late(void) {
    // Encoding would write inline bytes to memory that the driver has unmapped.
    REQUIRE(!pw_command_buffer_create(queue, NULL, &error) && strstr(error.message, "exiting"));
    release_objects();
}

static void late_work(void) {
    atexit(work_late);
    create_objects();
    REQUIRE(run());
}

static void commit_many(void) {
    for (int i = 0; i < 50; i++) {
        pw_command_buffer *commands = commit(32 * 256, 30000);
        REQUIRE(commands);
        pw_release(commands);
    }
}

static void exit_while_compiling(void) {
    atexit(release_objects);
    create_objects();
    commit_many();
}

static void exit_while_running(void) {
    late_release();
    commit_many();
}

static void fork_while_running(void) {
    const unsigned patience_seconds = 60;
    const int child_status = 7;
    create_objects();
    REQUIRE(run());
    pw_command_buffer *commands = commit(32 * 64, 30000);
    pid_t child = fork();
    if (child == 0) {
        alarm(patience_seconds);
        REQUIRE(!open_device() && strstr(error.message, "forked"));
        REQUIRE(!run() && strstr(error.message, "fork"));
        pw_release(commands);
        release_objects();
        exit(child_status);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status) &&
            WEXITSTATUS(status) == child_status);
    REQUIRE(pw_command_buffer_wait_until_completed(commands, &error) && run());
    pw_release(commands);
    release_objects();
}

// The kernel divides by zero, on threads that lavapipe started from this one.
static void traps(void) {
    const int trapped = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW;
    feenableexcept(trapped);
    fesetround(FE_UPWARD);
    create_objects();
    REQUIRE(run());
    REQUIRE(*(uint32_t *)pw_buffer_contents(buffer) == 0x7f800000);
    release_objects();
    REQUIRE(fegetexcept() == trapped && fegetround() == FE_UPWARD);
}

// The driver refuses to import host memory. Copies must still work and keep their order, even those
// that are larger than the staging buffer.
static void refused_import(void) {
    const uint64_t length = 20 << 20;
    uint8_t *bytes = calloc(2, length);
    create_objects();
    pw_buffer *between = pw_buffer_create(
        device, &(pw_buffer_descriptor){.length = length, .storage_mode = PW_STORAGE_MODE_PRIVATE},
        &error);
    pw_release(buffer);
    REQUIRE(
        buffer = pw_buffer_create(
            device, &(pw_buffer_descriptor){.bytes_no_copy = bytes, .length = 2 * length}, &error));
    bytes[0] = 1;
    bytes[length - 1] = 2;
    pw_command_buffer *commands = pw_command_buffer_create(queue, NULL, &error);
    pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_copy_buffer(encoder, buffer, 0, between, 0, length);
    pw_blit_encoder_copy_buffer(encoder, between, 0, buffer, length, length);
    pw_blit_encoder_copy_buffer(encoder, buffer, 2 * length - 1, buffer, 1, 1);
    pw_blit_encoder_end_encoding(encoder);
    REQUIRE(pw_command_buffer_commit(commands, &error) &&
            pw_command_buffer_wait_until_completed(commands, &error));
    REQUIRE(bytes[length] == 1 && bytes[2 * length - 1] == 2 && bytes[1] == 2);
    REQUIRE(!run() && error.status == PW_STATUS_UNSUPPORTED &&
            strstr(error.message, "without a copy"));
    pw_release(commands);
    pw_release(between);
    release_objects();
    free(bytes);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"late-release", late_release},
        {"late-work", late_work},
        {"exit-while-compiling", exit_while_compiling},
        {"exit-while-running", exit_while_running},
        {"fork", fork_while_running},
        {"traps", traps},
        {"refused-import", refused_import},
    };
    for (size_t i = 0; count == 2 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(arguments[1], scenes[i].name) == 0) {
            scenes[i].play();
            return 0;
        }
    }
    return 2;
}
