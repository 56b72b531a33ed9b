// Creates devices, and keeps what all of a device's resources share.
#include "api/device.h"

#include "backend/thread.h"
#include "base/memory.h"
#include <stdlib.h>
#include <string.h>

static const struct backend *find_backend(pw_device_kind kind, pw_error *error) {
    if (!api_check_enum(PW_ENUM_DEVICE_KIND, kind, "the device kind", error)) {
        return NULL;
    }
    if (kind == PW_DEVICE_KIND_VULKAN) {
        return &vulkan_backend;
    }
#if PEWTER_CPU
    return &cpu_backend;
#else
    api_fail(error, RULE_MISSING_FEATURE, "this build of Pewter has no CPU device");
    return NULL;
#endif
}

uint32_t pw_list_devices(pw_device_kind kind, pw_device_info *infos, uint32_t capacity,
                         pw_error *error) {
    HOST_CALL();
    const struct backend *backend = find_backend(kind, error);
    return backend ? backend->list_devices(infos, infos ? capacity : 0, error) : 0;
}

bool pw_device_descriptor_set_name(pw_device_descriptor *descriptor, const char *name) {
    const char prefix[] = "vulkan:";
    const char *digits = strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : "";
    bool has_index = *digits && digits[strspn(digits, "0123456789")] == '\0';
    bool is_cpu = strcmp(name, "cpu") == 0;
    if (!is_cpu && !has_index && strcmp(name, "vulkan") != 0) {
        return false;
    }
    unsigned long index = has_index ? strtoul(digits, NULL, 10) : 0;
    descriptor->kind = is_cpu ? PW_DEVICE_KIND_CPU : PW_DEVICE_KIND_VULKAN;
    descriptor->index = MINIMUM(index, UINT32_MAX);
    return true;
}

bool pw_device_descriptor_set_schedule(pw_device_descriptor *descriptor, const char *name) {
    const char prefix[] = "random:";
    const char *digits = strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : "";
    bool has_seed = *digits && digits[strspn(digits, "0123456789")] == '\0' &&
                    strtoul(digits, NULL, 10) <= UINT32_MAX;
    if (has_seed || strcmp(name, "random") == 0) {
        descriptor->schedule = PW_SCHEDULE_RANDOM;
        descriptor->schedule_seed = has_seed
                                        ? strtoul(digits, NULL, 10)
                                        : (uint32_t)backend_timespec(monotonic_seconds()).tv_nsec;
    } else if (strcmp(name, "reverse") == 0) {
        descriptor->schedule = PW_SCHEDULE_REVERSE;
    } else if (strcmp(name, "forward") == 0) {
        descriptor->schedule = PW_SCHEDULE_FORWARD;
    } else {
        return false;
    }
    return true;
}

static bool check_options(const pw_device_descriptor *options, pw_error *error) {
    if ((unsigned)options->schedule > PW_SCHEDULE_RANDOM) {
        return api_fail(error, RULE_DEVICE_OPTION, "the schedule is %u, which means nothing",
                        options->schedule);
    }
    if (options->schedule != PW_SCHEDULE_FORWARD && options->kind != PW_DEVICE_KIND_CPU) {
        return error_set(error, RULE_MISSING_FEATURE,
                         "only the CPU device takes a schedule; a GPU chooses its own");
    }
    if (options->thread_count > BACKEND_MAX_THREADS) {
        return api_fail(error, RULE_DEVICE_OPTION, "the thread count is %u, and the limit is %d",
                        options->thread_count, BACKEND_MAX_THREADS);
    }
    return options->timeout_seconds >= 0 ||
           api_fail(error, RULE_DEVICE_OPTION, "the timeout is %g seconds",
                    options->timeout_seconds);
}

static void destroy_device(void *object) {
    struct api_device *device = object;
    api_watchdog_stop(&device->watchdog);
    device->common.backend->destroy_device(&device->common);
    memory_free(device->buffer_ids.owners);
    memory_free(device->texture_ids.owners);
    memory_free(device->pipeline_ids.owners);
}

pw_device *pw_device_create(const pw_device_descriptor *descriptor, pw_error *error) {
    HOST_CALL();
    pw_device_descriptor options = descriptor ? *descriptor : (pw_device_descriptor){0};
    const struct backend *backend = find_backend(options.kind, error);
    if (!backend || !check_options(&options, error)) {
        return NULL;
    }
    struct api_device *device =
        api_object_create(sizeof *device, NULL, NULL, destroy_device, error);
    if (!device) {
        return NULL;
    }
    // A relaxed rule is safe on a GPU only with bounds checks, and those are all that validation
    // does there.
    options.shader_validation |= options.relaxes_debug_rules && backend->is_gpu;
    device->common.backend = backend;
    device->common.options = device->original_options = options;
    device->buffer_ids.taken[0] = 1; // 0 is null.
    device->texture_ids.taken[0] = 1;
    device->pipeline_ids.taken[0] = 1;
    return api_object_finish(
        device,
        api_watchdog_start(&device->watchdog, options.timeout_seconds, error) &&
            backend->create_device(&device->common, error) &&
            (!options.traces || api_check_feature(&device->common, PW_FEATURE_TRACE, error)) &&
            (!options.counts_lines ||
             api_check_feature(&device->common, PW_FEATURE_LINE_COUNTS, error)));
}

const pw_device_info *pw_device_get_info(const pw_device *device) {
    return &device->info;
}

static void set_relaxation(pw_device *device, const pw_device_descriptor *from) {
    device->options.relaxes_debug_rules = from->relaxes_debug_rules;
    device->options.warning_handler = from->warning_handler;
    device->options.warning_context = from->warning_context;
    for (int rule = 0; rule < API_RULE_COUNT; rule++) {
        api_device(device)->has_warned[rule] = false;
    }
}

bool pw_device_begin_relaxing_rules(pw_device *device, pw_warning_handler handler, void *context,
                                    pw_error *error) {
    if (!api_require(device, "the device", error)) {
        return false;
    }
    if (device->backend->is_gpu && !device->options.shader_validation) {
        return api_fail(error, RULE_MISSING_FEATURE,
                        "%s can relax the debug layer's rules only with shader validation",
                        device->info.name);
    }
    set_relaxation(device, &(pw_device_descriptor){.relaxes_debug_rules = true,
                                                   .warning_handler = handler,
                                                   .warning_context = context});
    return true;
}

void pw_device_end_relaxing_rules(pw_device *device) {
    if (device) {
        set_relaxation(device, &api_device(device)->original_options);
    }
}

uint64_t pw_device_allocated_size(const pw_device *device) {
    return ((const struct api_device *)device)->allocated_size;
}

void pw_device_cancel(pw_device *device) {
    if (device) {
        api_watchdog_cancel(&api_device(device)->watchdog);
    }
}

bool api_check_feature(const pw_device *device, pw_feature feature, pw_error *error) {
    return (device->info.features & feature) ||
           api_fail(error, RULE_MISSING_FEATURE, "%s lacks the feature %s", device->info.name,
                    pw_enum_name(PW_ENUM_FEATURE, feature));
}

bool api_check_sample_count(const pw_device *device, uint32_t sample_count, pw_error *error) {
    if (sample_count == 2 || sample_count == 4) {
        pw_feature feature = sample_count == 2 ? PW_FEATURE_MSAA_2X : PW_FEATURE_MSAA_4X;
        return api_check_feature(device, feature, error);
    }
    return sample_count == 1 ||
           api_fail(error, RULE_SAMPLE_COUNT, "the sample count is %u", sample_count);
}

bool pw_device_supports_sample_count(const pw_device *device, uint32_t sample_count) {
    return api_check_sample_count(device, sample_count, NULL);
}

bool pw_device_get_default_sample_positions(const pw_device *device, uint32_t sample_count,
                                            float *positions) {
    // Metal's standard sample positions. The pattern for n samples starts at index n - 1.
    static const float patterns[][2] = {{0.5F, 0.5F},     {0.75F, 0.75F},   {0.25F, 0.25F},
                                        {0.375F, 0.125F}, {0.875F, 0.375F}, {0.125F, 0.625F},
                                        {0.625F, 0.875F}};
    if (!positions || !pw_device_supports_sample_count(device, sample_count)) {
        return false;
    }
    memcpy(positions, patterns[sample_count - 1], sample_count * sizeof *patterns);
    return true;
}

// Programs choose their SIMD-group code by GPU family, and assume 32 lanes in the later families.
bool pw_device_supports_family(const pw_device *device, pw_gpu_family family) {
    if (family == PW_GPU_FAMILY_COMMON1 || family == PW_GPU_FAMILY_MAC1 ||
        (family >= PW_GPU_FAMILY_APPLE1 && family <= PW_GPU_FAMILY_APPLE3)) {
        return true;
    }
    return (device->info.features & PW_FEATURE_SIMD_WIDTH_32) &&
           ((family >= PW_GPU_FAMILY_APPLE4 && family <= PW_GPU_FAMILY_APPLE7) ||
            family == PW_GPU_FAMILY_COMMON2 || family == PW_GPU_FAMILY_COMMON3 ||
            family == PW_GPU_FAMILY_MAC2 || family == PW_GPU_FAMILY_METAL3);
}

bool pw_device_supports(const pw_device *device, pw_capability capability) {
    // Functions are linked before a device sees them.
    if (capability == PW_CAPABILITY_FUNCTION_POINTERS ||
        capability == PW_CAPABILITY_DYNAMIC_LIBRARIES) {
        return true;
    }
    return (unsigned)capability < 32 && device->info.capabilities >> capability & 1;
}

static struct api_id_pool *pool_of(const struct backend_object *resource) {
    struct api_device *device = api_device(resource->device);
    return resource->kind == BACKEND_OBJECT_BUFFER    ? &device->buffer_ids
           : resource->kind == BACKEND_OBJECT_TEXTURE ? &device->texture_ids
                                                      : &device->pipeline_ids;
}

static bool make_room(struct api_id_pool *pool, uint32_t count) {
    if (count <= pool->capacity) {
        return true;
    }
    const size_t size = sizeof(struct backend_object *);
    struct backend_object **owners = memory_resize(pool->owners, 2 * (size_t)count, size);
    if (owners) {
        memset(owners + pool->capacity, 0, (2 * count - pool->capacity) * size);
        pool->owners = owners;
        pool->capacity = 2 * count;
    }
    return owners != NULL;
}

bool api_take_id(struct backend_object *resource, uint32_t *id, pw_error *error) {
    struct api_id_pool *pool = pool_of(resource);
    process_lock();
    uint32_t word = pool->first_open_word;
    while (word < COUNT_OF(pool->taken) && pool->taken[word] == UINT64_MAX) {
        word++;
    }
    pool->first_open_word = word;
    bool found = word < COUNT_OF(pool->taken);
    if (found && !make_room(pool, (word + 1) * 64)) {
        process_unlock();
        return error_out_of_memory(error);
    }
    if (found) {
        uint32_t bit = __builtin_ctzll(~pool->taken[word]);
        pool->taken[word] |= UINT64_C(1) << bit;
        *id = word * 64 + bit;
        pool->owners[*id] = resource;
    }
    process_unlock();
    return found || api_fail(error, RULE_TOO_MANY_RESOURCES,
                             "a device holds at most %d buffers, and as many textures",
                             BACKEND_FIRST_RESERVED_ID - 1);
}

void api_return_id(const struct backend_object *resource, uint32_t id) {
    if (id == 0) {
        return;
    }
    struct api_id_pool *pool = pool_of(resource);
    process_lock();
    pool->taken[id / 64] &= ~(UINT64_C(1) << id % 64);
    pool->owners[id] = NULL;
    pool->first_open_word = MINIMUM(pool->first_open_word, id / 64);
    process_unlock();
}
