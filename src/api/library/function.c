// Functions: an entry point with values for its constants. It is lowered anew for each use,
// because the IR depends on the device.
#include "api/library/library.h"

#include "api/library/dynamic.h"
#include "api/pipelines/attributes.h"
#include "api/pipelines/sampler_count.h"
#include "base/memory.h"
#include "base/source/spelling.h"
#include "ir/passes/passes.h"
#include "ir/text/text.h"
#include "vulkan/pipelines/translate.h"
#include <string.h>

struct pw_data {
    struct backend_object object;
    size_t size;
    _Alignas(16) char bytes[];
};

static void destroy_function(void *object) {
    pw_release(((pw_function *)object)->library);
}

static bool set_constant(pw_function *function, const pw_function_constant *constant,
                         const pw_constant_value *value, pw_error *error) {
    const pw_type *type = constant->type;
    uint32_t length = MAXIMUM(value->length, 1U);
    if (value->scalar != type->scalar ||
        length != (type->kind == PW_TYPE_KIND_VECTOR ? type->length : 1)) {
        const char *scalar = pw_scalar_type_name(value->scalar);
        return api_fail(error, RULE_CONSTANT_TYPE,
                        "function constant '%s' is %s, and was given %s%.0u", constant->name,
                        type->name, scalar ? scalar : "a value of no type",
                        length > 1 ? length : 0);
    }
    if (!api_require(value->value, "the value of a function constant", error)) {
        return false;
    }
    struct msl_constant_value *kept = &function->constants[function->constant_count++];
    *kept = (struct msl_constant_value){constant->index, value->scalar, length};
    memcpy(kept->bytes, value->value, (size_t)length * pw_scalar_type_size(value->scalar));
    return true;
}

// Values by the names or the indices that they are given for. A function may have thousands.
struct given_values {
    pw_function *function;
    const pw_function_descriptor *descriptor;
    pw_error *error;
    struct arena arena;
    struct map by_name, by_index; // Of several values for one constant, the last counts.
    bool *is_declared;            // By the position of such a value.
    bool has_succeeded;
};

static struct map_entry *entry_for(struct given_values *given, const pw_constant_value *value) {
    return value->name
               ? map_insert(&given->arena, &given->by_name, value->name, strlen(value->name))
               : map_insert(&given->arena, &given->by_index, &value->index, sizeof value->index);
}

static bool *declared_flag(struct given_values *given, const pw_constant_value *last) {
    return &given->is_declared[last - given->descriptor->constants];
}

// Also notes that the constant's name and index are declared. NULL if it has no value.
static const pw_constant_value *find_value(struct given_values *given,
                                           const pw_function_constant *constant) {
    const pw_constant_value *found[] = {
        map_get(&given->by_name, constant->name, strlen(constant->name)),
        map_get(&given->by_index, &constant->index, sizeof constant->index)};
    const pw_constant_value *last = NULL;
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        if (found[i]) {
            *declared_flag(given, found[i]) = true;
            last = last && last > found[i] ? last : found[i];
        }
    }
    return last;
}

static bool report_unknown(const pw_constant_value *value,
                           const pw_function_constant *const *constants, size_t count,
                           pw_error *error) {
    if (!value->name) {
        return api_fail(error, RULE_UNKNOWN_CONSTANT, "no function constant has the index %u",
                        value->index);
    }
    if (count == 0) {
        return api_fail(error, RULE_UNKNOWN_CONSTANT,
                        "there is no function constant '%s', nor any other", value->name);
    }
    const char *nearest = constants[0]->name;
    for (size_t i = 1; i < count; i++) {
        const char *name = constants[i]->name;
        if (spelling_distance(value->name, name) < spelling_distance(value->name, nearest)) {
            nearest = name;
        }
    }
    return api_fail(error, RULE_UNKNOWN_CONSTANT,
                    "there is no function constant '%s'; the nearest is '%s'", value->name,
                    nearest);
}

// Checks that every given value names a constant. The function's own constants are tried first,
// because listing those of a stored library compiles the whole library.
static bool check_declared(struct given_values *given) {
    const pw_function_reflection *reflection = given->function->reflection;
    const pw_function_constant *const *constants = reflection->constants;
    size_t count = reflection->constant_count;
    const pw_constant_value *value = given->descriptor->constants;
    const pw_constant_value *end = value + given->descriptor->constant_count;
    for (int attempt = 0; attempt < 2 && value < end; attempt++) {
        if (attempt > 0) {
            constants = pw_library_function_constants(given->function->library, &count);
        }
        for (size_t i = 0; i < count; i++) {
            find_value(given, constants[i]);
        }
        while (value < end && *declared_flag(given, entry_for(given, value)->value)) {
            value++;
        }
    }
    return value == end || report_unknown(value, constants, count, given->error);
}

static void match_values(void *context) {
    struct given_values *given = context;
    const pw_function_descriptor *descriptor = given->descriptor;
    const pw_function_reflection *reflection = given->function->reflection;
    given->is_declared = ARENA_ARRAY(&given->arena, bool, descriptor->constant_count);
    for (size_t i = 0; i < descriptor->constant_count; i++) {
        entry_for(given, &descriptor->constants[i])->value = (void *)&descriptor->constants[i];
    }
    given->has_succeeded = descriptor->ignores_unknown_constants || check_declared(given);
    for (uint32_t i = 0; i < reflection->constant_count && given->has_succeeded; i++) {
        const pw_constant_value *value = find_value(given, reflection->constants[i]);
        given->has_succeeded =
            !value || set_constant(given->function, reflection->constants[i], value, given->error);
    }
}

static bool set_constants(pw_function *function, const pw_function_descriptor *descriptor,
                          pw_error *error) {
    if (descriptor->constant_count == 0) {
        return true;
    }
    struct given_values given = {function, descriptor, error};
    bool had_memory = memory_guard(match_values, &given);
    arena_release(&given.arena);
    return had_memory ? given.has_succeeded : error_out_of_memory(error);
}

pw_function *pw_function_create_specialized(pw_library *library,
                                            const pw_function_descriptor *descriptor,
                                            pw_error *error) {
    HOST_CALL();
    struct api_entry_point entry_point;
    if (!api_require(descriptor, "the descriptor", error) ||
        !api_find_entry_point(library, descriptor->name, &entry_point, error) ||
        (descriptor->constant_count &&
         !api_require(descriptor->constants, "the list of constants", error))) {
        return NULL;
    }
    const pw_function_reflection *reflection = msl_reflect_entry_point(
        entry_point.compiled, entry_point.number, api_listener(library), error);
    if (!reflection) {
        return NULL;
    }
    size_t size =
        sizeof(pw_function) + reflection->constant_count * sizeof(struct msl_constant_value);
    const char *name =
        descriptor->specialized_name ? descriptor->specialized_name : descriptor->name;
    pw_function *function = api_object_create(size, NULL, name, destroy_function, error);
    if (!function) {
        return NULL;
    }
    function->library = pw_retain(library);
    function->name = pw_label(function); // It outlasts a change of label.
    function->entry_point = entry_point;
    function->reflection = reflection;
    function->leaves_constants_open = descriptor->leaves_constants_open;
    return api_object_finish(function, set_constants(function, descriptor, error));
}

pw_function *api_rename_function(const pw_function *function, const char *name, pw_error *error) {
    pw_function_descriptor descriptor = {function->reflection->name, .specialized_name = name};
    pw_function *copy = pw_function_create_specialized(function->library, &descriptor, error);
    if (copy) {
        copy->constant_count = function->constant_count;
        memcpy(copy->constants, function->constants,
               function->constant_count * sizeof *function->constants);
    }
    return copy;
}

pw_function *pw_function_create(pw_library *library, const char *name, pw_error *error) {
    return pw_function_create_specialized(library, &(pw_function_descriptor){name}, error);
}

const char *pw_function_name(const pw_function *function) {
    return function->name;
}

bool api_is_same_function(const pw_function *a, const pw_function *b) {
    return a->reflection == b->reflection && a->constant_count == b->constant_count &&
           memcmp(a->constants, b->constants, a->constant_count * sizeof *a->constants) == 0;
}

const pw_function_reflection *pw_function_get_reflection(const pw_function *function) {
    return function->reflection;
}

// `device` is the one that will run it. It and `links` may be NULL.
static struct ir_shader *lower_entry_point(pw_function *function,
                                           struct api_entry_point entry_point, bool is_for_gpu,
                                           pw_device *device, const struct msl_links *links,
                                           bool is_for_tiles, const struct ir_pass *last_pass,
                                           pw_error *error) {
    const pw_device_descriptor *options = device ? &device->options : NULL;
    struct msl_specialization specialization = {
        .constants = function->constants,
        .constant_count = function->constant_count,
        .constants_at_run_time = function->leaves_constants_open,
        .has_native_math = is_for_gpu,
        .runs_calls = !is_for_gpu,
        .is_traced = options && options->traces,
        .counts_lines = options && options->counts_lines,
        .is_validated = options && options->shader_validation && !is_for_gpu,
        .links = links ? *links : (struct msl_links){0},
        .is_for_tiles = is_for_tiles,
        .last_pass = last_pass,
    };
    const struct msl_listener *listener = api_listener(function->library);
    pw_error failure;
    struct ir_shader *shader = msl_lower_entry_point(entry_point.compiled, entry_point.number,
                                                     &specialization, listener, &failure);
    if (shader || !error_is(&failure, RULE_CONSTANT_MISSING)) {
        if (!shader && error) {
            *error = failure;
        }
        return shader;
    }
    // A Mac refuses a function that was given no constants at all, but ggml runs there with one of
    // several left out.
    bool goes_on = device && (function->constant_count || specialization.links.function_count)
                       ? api_relax(device, error, RULE_CONSTANT_MISSING, "%s", failure.message)
                       : api_fail(error, RULE_CONSTANT_MISSING, "%s", failure.message);
    specialization.missing_constants_are_zero = true;
    return goes_on ? msl_lower_entry_point(entry_point.compiled, entry_point.number,
                                           &specialization, listener, error)
                   : NULL;
}

// Lowers a function outside any pipeline, and stops after `last_pass` unless that is NULL.
static struct ir_shader *lower_until(pw_function *function, bool is_for_gpu, pw_device *device,
                                     const struct msl_links *links, const struct ir_pass *last_pass,
                                     pw_error *error) {
    struct api_loaded_libraries loaded = {0};
    struct api_entry_point entry_point;
    struct ir_shader *shader = NULL;
    if (api_load_libraries(&loaded, function, NULL, error) &&
        api_relink(&loaded, function, &entry_point, error)) {
        shader = lower_entry_point(function, entry_point, is_for_gpu, device, links, false,
                                   last_pass, error);
    }
    api_unload_libraries(&loaded);
    return shader;
}

static struct ir_shader *lower(pw_function *function, bool is_for_gpu, pw_device *device,
                               pw_error *error) {
    return lower_until(function, is_for_gpu, device, NULL, NULL, error);
}

static bool check_for_gpu(const struct ir_shader *shader, bool is_for_tiles, pw_error *error) {
    return !(is_for_tiles || ir_uses_tiles(shader)) ||
           api_fail(error, RULE_MISSING_FEATURE,
                    "'%s' needs tile shading or imageblocks, which only the CPU device has",
                    shader->name);
}

struct ir_shader *api_lower_with_links(pw_function *function, struct api_entry_point entry_point,
                                       const struct msl_links *links, pw_device *device,
                                       pw_function_type stage, pw_error *error) {
    static const char *const stages[] = {
        [PW_FUNCTION_TYPE_VERTEX] = "vertex",
        [PW_FUNCTION_TYPE_FRAGMENT] = "fragment",
        [PW_FUNCTION_TYPE_KERNEL] = "kernel",
        [PW_FUNCTION_TYPE_MESH] = "mesh",
        [PW_FUNCTION_TYPE_OBJECT] = "object",
        [PW_FUNCTION_TYPE_VISIBLE] = "visible",
        [PW_FUNCTION_TYPE_INTERSECTION] = "intersection",
    };
    // Lowering says what is unsupported about a function of any other kind.
    pw_function_type type = function->reflection->function_type;
    bool is_for_tiles = stage == API_FUNCTION_TYPE_TILE;
    if (is_for_tiles) {
        stage = type == PW_FUNCTION_TYPE_FRAGMENT ? type : PW_FUNCTION_TYPE_KERNEL;
    }
    if (type != stage) {
        api_fail(error, RULE_FUNCTION_STAGE, "'%s' is a %s function, where a %s function is needed",
                 api_name(function), stages[type], stages[stage]);
        return NULL;
    }
    if (function->leaves_constants_open) {
        api_fail(error, RULE_CONSTANTS_OPEN, "'%s' leaves its constants open, so it cannot run",
                 api_name(function));
        return NULL;
    }
    struct ir_shader *shader = lower_entry_point(function, entry_point, device->backend->is_gpu,
                                                 device, links, is_for_tiles, NULL, error);
    for (uint32_t i = 0; shader && i < shader->bindings.count; i++) {
        shader->bindings.items[i].may_be_short = device->options.relaxes_debug_rules;
    }
    if (shader && (!api_check_sampler_count(shader, error) ||
                   (device->backend->is_gpu && !check_for_gpu(shader, is_for_tiles, error)))) {
        ir_shader_destroy(shader);
        return NULL;
    }
    return shader;
}

// NULL if the function constants leave it out.
static const struct ir_binding *lowered_binding(const struct ir_shader *shader,
                                                const pw_binding *declared) {
    const struct ir_binding *found = NULL; // An imageblock has several.
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (strcmp(binding->name, declared->name) == 0 && !(found && found->is_used)) {
            found = binding;
        }
    }
    return found;
}

// What a function passes to a callee that only a pipeline will link counts as used.
static struct ir_shader *lower_for_bindings(pw_function *function, pw_error *error) {
    const struct msl_links open = {.may_get_libraries = true};
    struct ir_shader *shader = lower_until(function, false, NULL, &open, NULL, error);
    if (!shader || !shader->had_indirect_calls) {
        return shader;
    }
    ir_shader_destroy(shader);
    return lower_until(function, false, NULL, &open, ir_find_pass("link-functions") - 1, error);
}

// Either list may be NULL.
static bool describe_bindings(pw_function *function, uint32_t *indices, bool *is_used,
                              pw_error *error) {
    struct ir_shader *shader =
        api_require(function, "the function", error) ? lower_for_bindings(function, error) : NULL;
    if (!shader) {
        return false;
    }
    for (uint32_t i = 0; i < function->reflection->binding_count; i++) {
        const struct ir_binding *binding =
            lowered_binding(shader, function->reflection->bindings[i]);
        if (indices) {
            indices[i] = !binding ? PW_INDEX_ABSENT
                         : binding->kind >= IR_BINDING_IMAGEBLOCK_DATA || binding->supply
                             ? 0
                             : binding->index;
        }
        if (is_used) {
            is_used[i] = binding && binding->is_used;
        }
    }
    ir_shader_destroy(shader);
    return true;
}

bool pw_function_get_binding_indices(pw_function *function, uint32_t *indices, pw_error *error) {
    return api_require(indices, "the list of indices", error) &&
           describe_bindings(function, indices, NULL, error);
}

bool pw_function_get_binding_uses(pw_function *function, bool *is_used, pw_error *error) {
    return api_require(is_used, "the list of uses", error) &&
           describe_bindings(function, NULL, is_used, error);
}

bool pw_function_get_constant_uses(pw_function *function, pw_constant_use *uses, pw_error *error) {
    HOST_CALL();
    return api_require(function, "the function", error) &&
           api_require(uses, "the list of uses", error) &&
           msl_get_constant_uses(function->entry_point.compiled, function->entry_point.number, uses,
                                 error);
}

// Lowers a function for code generation outside any pipeline. With no vertex descriptor, its
// attributes get an arbitrary layout.
static struct ir_shader *lower_alone(pw_function *function, bool is_for_gpu, pw_error *error) {
    struct ir_shader *shader = lower(function, is_for_gpu, NULL, error);
    if (shader && ((is_for_gpu && !check_for_gpu(shader, false, error)) ||
                   !api_fetch_any_attributes(shader, error))) {
        ir_shader_destroy(shader);
        return NULL;
    }
    return shader;
}

bool pw_function_check_codegen(pw_function *function, pw_device *device, pw_error *error) {
    HOST_CALL();
    if (!api_require(function, "the function", error) ||
        !api_require(device, "the device", error)) {
        return false;
    }
    struct ir_shader *shader = lower_alone(function, device->backend->is_gpu, error);
    bool succeeded = shader && device->backend->check_shader(device, shader, error);
    ir_shader_destroy(shader);
    return succeeded;
}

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
    work.shader = translation == PW_TRANSLATION_SPIRV ? lower_alone(function, true, error)
                                                      : lower(function, false, NULL, error);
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
        lower_until(printing->function, device && device->backend->is_gpu, device, NULL, last_pass,
                    printing->error);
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

pw_data *api_data_create(const void *bytes, size_t size, pw_error *error) {
    pw_data *data = api_object_create(sizeof *data + size + 1, NULL, NULL, NULL, error);
    if (data) {
        data->size = size;
        memcpy(data->bytes, bytes, size);
    }
    return data;
}

const void *pw_data_bytes(const pw_data *data) {
    return data->bytes;
}

size_t pw_data_size(const pw_data *data) {
    return data->size;
}
