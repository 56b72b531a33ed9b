// Shows a function as SPIR-V, or as the text of its IR after any pass.
#include "vulkan/pipelines/translate.h"
#include "api/data.h"
#include "api/library/lower.h"
#include "api/pipelines/attributes.h"
#include "base/memory.h"
#include "ir/passes/passes.h"
#include "ir/text/text.h"
#include <string.h>

struct translation {
    pw_translation kind;
    struct ir_shader *shader;
    struct arena arena;
    pw_error *error;
    const void *bytes; // NULL if it failed.
    size_t size;
};

static void translate(void *context) {
    struct translation *translation = context;
    if (translation->kind == PW_TRANSLATION_SPIRV) {
        translation->bytes = vulkan_translate(&translation->arena, translation->shader,
                                              &translation->size, translation->error);
    } else {
        translation->bytes = ir_print(&translation->arena, translation->shader);
        translation->size = strlen(translation->bytes);
    }
}

pw_data *pw_function_translate(pw_function *function, pw_translation translation, pw_error *error) {
    HOST_CALL();
    if (!api_require(function, "the function", error)) {
        return NULL;
    }
    struct translation work = {translation, .error = error};
    work.shader = translation == PW_TRANSLATION_SPIRV
                      ? api_lower_for_codegen(function, true, error)
                      : api_lower_until(function, false, NULL, NULL, NULL, error);
    pw_data *data = NULL;
    if (work.shader && (memory_guard(translate, &work) || error_out_of_memory(error)) &&
        work.bytes) {
        data = api_data_create(work.bytes, work.size, error);
    }
    arena_release(&work.arena);
    ir_shader_destroy(work.shader);
    return data;
}

struct printing {
    pw_function *function;
    pw_device *device;
    const char *pass;
    uint32_t threadgroup_size[3];
    pw_error *error;
    struct ir_shader *shader;
    struct arena arena;
    const char *text; // NULL if it failed.
};

static bool check_pass(struct printing *printing) {
    const struct backend *backend = printing->device ? printing->device->backend : NULL;
    struct text names = {.arena = &printing->arena};
    bool is_known = ir_find_pass(printing->pass) != NULL;
    for (const struct ir_pass *pass = ir_passes; pass->name; pass++) {
        text_format(&names, "%s%s", names.length ? ", " : "", pass->name);
    }
    for (uint32_t i = 0; backend && backend->pass_name && backend->pass_name(i); i++) {
        is_known |= strcmp(backend->pass_name(i), printing->pass) == 0;
        text_format(&names, ", %s", backend->pass_name(i));
    }
    return is_known ||
           error_set(printing->error, RULE_UNKNOWN_PASS, "there is no pass '%s'; there are %s",
                     printing->pass, text_string(&names));
}

static void print_after_pass(void *context) {
    struct printing *printing = context;
    pw_device *device = printing->device;
    if (!check_pass(printing)) {
        return;
    }
    const struct ir_pass *last_pass = ir_find_pass(printing->pass);
    struct ir_shader *shader = printing->shader =
        api_lower_until(printing->function, device && device->backend->is_gpu, device, NULL,
                        last_pass, printing->error);
    if (shader && (last_pass || !device)) {
        printing->text = ir_print(&printing->arena, shader);
    } else if (shader && api_fetch_any_attributes(shader, printing->error)) {
        printing->text = device->backend->print_shader(device, shader, printing->pass,
                                                       printing->threadgroup_size, &printing->arena,
                                                       printing->error);
    }
}

pw_data *pw_function_print_ir(pw_function *function, pw_device *device, const char *pass,
                              pw_size threads_per_threadgroup, pw_error *error) {
    HOST_CALL();
    if (!api_require(function, "the function", error) || !api_require(pass, "the pass", error)) {
        return NULL;
    }
    struct printing printing = {
        function,
        device,
        pass,
        {CLAMP(threads_per_threadgroup.width, 1, PW_MAX_THREADS_PER_THREADGROUP),
         CLAMP(threads_per_threadgroup.height, 1, PW_MAX_THREADS_PER_THREADGROUP),
         CLAMP(threads_per_threadgroup.depth, 1, PW_MAX_THREADS_PER_THREADGROUP)},
        error,
    };
    pw_data *data = NULL;
    if ((memory_guard(print_after_pass, &printing) || error_out_of_memory(error)) &&
        printing.text) {
        data = api_data_create(printing.text, strlen(printing.text), error);
    }
    arena_release(&printing.arena);
    ir_shader_destroy(printing.shader);
    return data;
}
