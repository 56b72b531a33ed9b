// Runs a command's frames, and writes its picture and its statistics.
#include "cli/pictures/canvas.h"

#include "base/error.h"
#include "cli/pictures/picture.h"
#include "files/file.h"
#include <pewter/image.h>
#include <stdlib.h>
#include <string.h>

static bool check_writable(const char *path, pw_error *error) {
    struct file_output output;
    if (!file_output_open(&output, path, error)) {
        return false;
    }
    file_output_discard(&output);
    return true;
}

int canvas_open(struct canvas *canvas, struct cli_device_settings device,
                enum canvas_shaders shaders, const char *output, const char *statistics) {
    *canvas = (struct canvas){
        .statistics_path = statistics, .passes = json_array(), .milliseconds = json_array()};
    pw_error error;
    if ((output && !pw_image_check_output(output, &canvas->is_linear, &error)) ||
        (statistics && !check_writable(statistics, &error))) {
        return cli_fail(&error);
    }
    // Pewter's own shaders always finish, so they get no timeout, however long a large picture
    // takes.
    if (shaders == CANVAS_OWN_SHADERS && !device.timeout) {
        device.timeout = "0";
    }
    // The CPU device keeps every shader inside its buffers. A GPU does so only when it validates.
    bool is_cpu = !device.device || strcmp(device.device, "cpu") == 0;
    const pw_device_descriptor descriptor = {.shader_validation =
                                                 shaders == CANVAS_VALIDATED_SHADERS ||
                                                 (shaders == CANVAS_USER_SHADERS && !is_cpu)};
    int status = cli_open_described_device(&device, descriptor, &canvas->device);
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    canvas->queue = pw_command_queue_create(canvas->device, &error);
    return canvas->queue ? CLI_EXIT_SUCCESS : cli_fail(&error);
}

void canvas_release(struct canvas *canvas) {
    json_decref(canvas->passes);
    json_decref(canvas->milliseconds);
    pw_release(canvas->texture);
    pw_release(canvas->queue);
    pw_release(canvas->device);
}

// The post chain applies the sRGB curve only to 8-bit textures, so a 16-bit picture stays in floats
// until it is saved.
static bool holds_floats(const struct canvas *canvas) {
    return canvas->is_linear || canvas->is_16_bit;
}

bool canvas_set_size(struct canvas *canvas, uint32_t width, uint32_t height, pw_error *error) {
    pw_texture_descriptor descriptor = {
        "picture",
        PW_TEXTURE_TYPE_2D,
        holds_floats(canvas) ? PW_PIXEL_FORMAT_RGBA32_FLOAT : PW_PIXEL_FORMAT_RGBA8_UNORM,
        width,
        height,
        .usage = PW_TEXTURE_USAGE_SHADER_WRITE | PW_TEXTURE_USAGE_RENDER_TARGET};
    canvas->texture = pw_texture_create(canvas->device, &descriptor, error);
    return canvas->texture != NULL;
}

pw_command_buffer *canvas_begin_frame(struct canvas *canvas, pw_error *error) {
    return pw_command_buffer_create(
        canvas->queue, &(pw_command_buffer_descriptor){"frame", canvas->statistics_path != NULL},
        error);
}

static json_t *describe_pass(const pw_pass_statistics *pass, uint32_t device_counters) {
    json_t *description =
        json_pack("{sssf}", "name", pass->label, "milliseconds", 1000 * pass->gpu_seconds);
    for (uint32_t counter = 0; counter < PW_MAX_COUNTERS; counter++) {
        if (device_counters >> counter & 1 && pass->counters[counter] > 0) {
            json_object_set_new(description, pw_enum_name(PW_ENUM_COUNTER, counter),
                                json_integer((json_int_t)pass->counters[counter]));
        }
    }
    return description;
}

static void record_statistics(struct canvas *canvas, pw_command_buffer *commands) {
    json_array_append_new(canvas->milliseconds,
                          json_real(canvas->carried_milliseconds +
                                    1000 * (pw_command_buffer_gpu_end_time(commands) -
                                            pw_command_buffer_gpu_start_time(commands))));
    if (canvas->carried_pass_count == 0) {
        json_array_clear(canvas->passes);
    }
    canvas->carried_pass_count = 0;
    canvas->carried_milliseconds = 0;
    const pw_pass_statistics *pass;
    for (uint32_t index = 0; (pass = pw_command_buffer_pass_statistics(commands, index)); index++) {
        json_array_append_new(canvas->passes,
                              describe_pass(pass, pw_device_get_info(canvas->device)->counters));
    }
}

void canvas_carry_statistics(struct canvas *canvas, const struct canvas *earlier) {
    json_array_extend(canvas->passes, earlier->passes);
    canvas->carried_pass_count += json_array_size(earlier->passes);
    canvas->carried_milliseconds += json_number_value(
        json_array_get(earlier->milliseconds, json_array_size(earlier->milliseconds) - 1));
}

// Returns false if one of the reports fails the frame.
static bool print_reports(const struct canvas *canvas, pw_command_buffer *commands,
                          pw_error *error) {
    bool passed = true;
    for (uint32_t index = 0; index < pw_command_buffer_report_count(commands); index++) {
        const pw_shader_report *report = pw_command_buffer_report(commands, index);
        int length = (int)strlen(report->message);
        length -= length > 0 && report->message[length - 1] == '\n';
        fprintf(stderr, "%.*s [%s]\n", length, report->message, report->rule);
        if (report->is_error || canvas->is_strict) {
            passed = error_forward(error, PW_STATUS_EXECUTION, report->rule,
                                   "%s failed %sshader validation, so no picture is written",
                                   report->function, report->is_error ? "" : "strict ");
        }
    }
    return passed;
}

bool canvas_end_frame(struct canvas *canvas, pw_command_buffer *commands, bool encoded,
                      pw_error *error) {
    bool succeeded = encoded && pw_command_buffer_commit(commands, error) &&
                     pw_command_buffer_wait_until_completed(commands, error);
    if (encoded) {
        fputs(pw_command_buffer_log(commands), stdout);
        succeeded &= print_reports(canvas, commands, error);
    }
    if (succeeded) {
        record_statistics(canvas, commands);
    }
    pw_release(commands);
    return succeeded;
}

bool canvas_can_save_alpha(const char *path) {
    return file_has_extension(path, ".png") || file_has_extension(path, ".exr") ||
           file_has_extension(path, ".npy");
}

bool canvas_save(const struct canvas *canvas, const char *path, uint32_t channels,
                 pw_error *error) {
    struct picture picture = {0};
    pw_image converted = {0};
    bool succeeded = picture_download(&picture.image, canvas->texture, error);
    if (succeeded && canvas->multiplies_by_alpha) {
        picture_set_premultiplied(&picture, true);
    }
    if (succeeded && (channels < 4 || canvas->is_16_bit)) {
        succeeded = pw_image_convert(
            &converted, &picture.image, channels,
            canvas->is_16_bit ? PW_IMAGE_TYPE_UINT16 : picture.image.type,
            canvas->is_16_bit ? PW_IMAGE_TRANSFER_ENCODE_SRGB : PW_IMAGE_TRANSFER_NONE, error);
    }
    succeeded =
        succeeded && pw_image_save(converted.pixels ? &converted : &picture.image, path, error);
    pw_image_release(&picture.image);
    pw_image_release(&converted);
    return succeeded;
}

bool canvas_save_statistics(const struct canvas *canvas, pw_post_memory memory, pw_error *error) {
    if (!canvas->statistics_path) {
        return true;
    }
    json_t *root = json_pack(
        "{sssOsOs{sIsIsI}}", "device", pw_device_get_info(canvas->device)->name, "milliseconds",
        canvas->milliseconds, "passes", canvas->passes, "heap", "textureBytes",
        (json_int_t)memory.texture_bytes, "heapBytes", (json_int_t)memory.heap_bytes, "bytesSaved",
        (json_int_t)(memory.texture_bytes - memory.heap_bytes));
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(5));
    json_decref(root);
    if (!text) {
        return error_out_of_memory(error);
    }
    size_t length = strlen(text);
    text[length] = '\n';
    bool succeeded = file_write(canvas->statistics_path, text, length + 1, error);
    free(text);
    return succeeded;
}
