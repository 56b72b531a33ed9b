// Render and compute pipelines.
#include "sdk/metal/reflection.h"

static void refuse_dynamic_strides(const pw_vertex_descriptor *vertices, pw_error *failure) {
    for (size_t i = 0; i < COUNT_OF(vertices->layouts); i++) {
        if (vertices->layouts[i].stride == saturate(MTLBufferLayoutStrideDynamic)) {
            refuse_unsupported(failure, "MTLBufferLayoutStrideDynamic");
        }
    }
}

// An archive holds nothing, so every pipeline that lists one misses it.
static void check_options(MTLPipelineOption options, const void *archives, pw_error *failure) {
    if (options & MTLPipelineOptionFailOnBinaryArchiveMiss && ns_array_count(archives) &&
        failure->status == PW_STATUS_OK) {
        error_set(failure, RULE_ARCHIVE_MISS,
                  "the pipeline is in no binary archive, as Pewter's hold nothing");
    }
}

// Metal returns reflection for any of these options, even the one that is about binary archives.
static bool wants_reflection(MTLPipelineOption options) {
    return options & (MTLPipelineOptionBindingInfo | MTLPipelineOptionBufferTypeInfo |
                      MTLPipelineOptionFailOnBinaryArchiveMiss);
}

// Returns whether there is now a reflection to fill in.
static bool begin_render_reflection(struct MTLRenderPipelineReflection **reflection,
                                    MTLPipelineOption options) {
    if (!reflection) {
        return false;
    }
    *reflection = wants_reflection(options)
                      ? native_autorelease(NATIVE_NEW(MTLRenderPipelineReflection))
                      : NULL;
    return *reflection != NULL;
}

void *MTLDevice_newRenderPipelineStateWithDescriptor_options_reflection_error(
    struct MTLDevice *self, struct MTLRenderPipelineDescriptor *descriptor,
    MTLPipelineOption options, struct MTLRenderPipelineReflection **reflection,
    struct NSError **error) {
    pw_error failure = {PW_STATUS_OK};
    pw_render_pipeline_descriptor wanted = {0};
    MTLRenderPipelineDescriptor_to_core(REQUIRED(descriptor), &wanted, &failure);
    refuse_dynamic_strides(&wanted.vertex_descriptor, &failure);
    check_options(options, descriptor->binaryArchives, &failure);
    void *core =
        failure.status ? NULL : pw_render_pipeline_create(core_of(self), &wanted, &failure);
    if (!core) {
        return metal_set_library_error(error, &failure);
    }
    if (begin_render_reflection(reflection, options)) {
        native_assign(&(*reflection)->vertexBindings, reflect_bindings(descriptor->vertexFunction));
        native_assign(&(*reflection)->fragmentBindings,
                      reflect_bindings(descriptor->fragmentFunction));
    }
    return metal_labelled(METAL_WRAP(MTLRenderPipelineState, self, core), descriptor->label);
}

void *MTLDevice_newRenderPipelineStateWithMeshDescriptor_options_reflection_error(
    struct MTLDevice *self, struct MTLMeshRenderPipelineDescriptor *descriptor,
    MTLPipelineOption options, struct MTLRenderPipelineReflection **reflection,
    struct NSError **error) {
    pw_error failure = {PW_STATUS_OK};
    pw_render_pipeline_descriptor wanted = {0};
    MTLMeshRenderPipelineDescriptor_to_core(REQUIRED(descriptor), &wanted, &failure);
    check_options(options, descriptor->binaryArchives, &failure);
    if (!wanted.mesh_function && !failure.status) {
        error_set(&failure, RULE_MISSING_ARGUMENT, "the mesh function is missing");
    }
    void *core =
        failure.status ? NULL : pw_render_pipeline_create(core_of(self), &wanted, &failure);
    if (!core) {
        return metal_set_library_error(error, &failure);
    }
    if (begin_render_reflection(reflection, options)) {
        native_assign(&(*reflection)->objects, reflect_bindings(descriptor->objectFunction));
        native_assign(&(*reflection)->meshes, reflect_bindings(descriptor->meshFunction));
        native_assign(&(*reflection)->fragmentBindings,
                      reflect_bindings(descriptor->fragmentFunction));
    }
    return metal_labelled(METAL_WRAP(MTLRenderPipelineState, self, core), descriptor->label);
}

void *MTLDevice_newRenderPipelineStateWithTileDescriptor_options_reflection_error(
    struct MTLDevice *self, struct MTLTileRenderPipelineDescriptor *descriptor,
    MTLPipelineOption options, struct MTLRenderPipelineReflection **reflection,
    struct NSError **error) {
    pw_error failure = {PW_STATUS_OK};
    pw_render_pipeline_descriptor wanted = {0};
    MTLTileRenderPipelineDescriptor_to_core(REQUIRED(descriptor), &wanted, &failure);
    check_options(options, descriptor->binaryArchives, &failure);
    if (!wanted.tile_function && !failure.status) {
        error_set(&failure, RULE_MISSING_ARGUMENT, "the tile function is missing");
    }
    void *core =
        failure.status ? NULL : pw_render_pipeline_create(core_of(self), &wanted, &failure);
    if (!core) {
        return metal_set_library_error(error, &failure);
    }
    if (begin_render_reflection(reflection, options)) {
        native_assign(&(*reflection)->tile, reflect_bindings(descriptor->tileFunction));
    }
    return metal_labelled(METAL_WRAP(MTLRenderPipelineState, self, core), descriptor->label);
}

void *MTLDevice_newComputePipelineStateWithDescriptor_options_reflection_error(
    struct MTLDevice *self, struct MTLComputePipelineDescriptor *descriptor,
    MTLPipelineOption options, struct MTLComputePipelineReflection **reflection,
    struct NSError **error) {
    pw_error failure = {PW_STATUS_OK};
    pw_compute_pipeline_descriptor wanted = {0};
    MTLComputePipelineDescriptor_to_core(REQUIRED(descriptor), &wanted, &failure);
    refuse_dynamic_strides(&wanted.stage_input_descriptor, &failure);
    check_options(options, descriptor->binaryArchives, &failure);
    // The limit of the library's options serves a function that has none of its own.
    struct MTLFunction *function = descriptor->computeFunction;
    if (function && !wanted.max_total_threads_per_threadgroup &&
        !pw_function_get_reflection(core_of(function))->max_total_threads_per_threadgroup) {
        wanted.max_total_threads_per_threadgroup = saturate(function->max_total_threads);
    }
    void *core =
        failure.status ? NULL : pw_compute_pipeline_create(core_of(self), &wanted, &failure);
    if (!core) {
        return metal_set_library_error(error, &failure);
    }
    if (reflection) {
        *reflection = NULL;
    }
    if (reflection && wants_reflection(options)) {
        *reflection = native_autorelease(NATIVE_NEW(MTLComputePipelineReflection));
        native_assign(&(*reflection)->bindings, reflect_bindings(function));
    }
    return metal_labelled(METAL_WRAP(MTLComputePipelineState, self, core), descriptor->label);
}

static struct MTLComputePipelineDescriptor *describe_kernel(struct MTLFunction *function) {
    struct MTLComputePipelineDescriptor *descriptor = MTLComputePipelineDescriptor_create();
    descriptor->computeFunction = native_retain(function);
    return descriptor;
}

void *MTLDevice_newComputePipelineStateWithFunction_options_reflection_error(
    struct MTLDevice *self, struct MTLFunction *function, MTLPipelineOption options,
    struct MTLComputePipelineReflection **reflection, struct NSError **error) {
    struct MTLComputePipelineDescriptor *descriptor = describe_kernel(function);
    void *state = MTLDevice_newComputePipelineStateWithDescriptor_options_reflection_error(
        self, descriptor, options, reflection, error);
    native_release(descriptor);
    return state;
}

// With a completion handler

// `reflection` points at a pointer to either kind of reflection, or is NULL.
static void *create_either(const struct metal_task *task, void *reflection,
                           struct NSError **error) {
    void *descriptor = task->arguments[0];
    if (native_is_kind(descriptor, NATIVE_CLASS_OF(MTLMeshRenderPipelineDescriptor))) {
        return native_autorelease(
            MTLDevice_newRenderPipelineStateWithMeshDescriptor_options_reflection_error(
                task->receiver, descriptor, task->options, reflection, error));
    }
    if (native_is_kind(descriptor, NATIVE_CLASS_OF(MTLTileRenderPipelineDescriptor))) {
        return native_autorelease(
            MTLDevice_newRenderPipelineStateWithTileDescriptor_options_reflection_error(
                task->receiver, descriptor, task->options, reflection, error));
    }
    return native_autorelease(
        native_is_kind(descriptor, NATIVE_CLASS_OF(MTLRenderPipelineDescriptor))
            ? MTLDevice_newRenderPipelineStateWithDescriptor_options_reflection_error(
                  task->receiver, descriptor, task->options, reflection, error)
            : MTLDevice_newComputePipelineStateWithDescriptor_options_reflection_error(
                  task->receiver, descriptor, task->options, reflection, error));
}

static void finish(const struct metal_task *task) {
    struct NSError *error = NULL;
    void *state = create_either(task, NULL, &error);
    BLOCK_CALL(void, task->handler, state, error);
}

static void finish_with_reflection(const struct metal_task *task) {
    struct NSError *error = NULL;
    void *reflection = NULL;
    void *state = create_either(task, &reflection, &error);
    BLOCK_CALL(void, task->handler, state, reflection, error);
}

static void start(void (*work)(const struct metal_task *), struct MTLDevice *device,
                  void *descriptor, MTLPipelineOption options, void *handler) {
    metal_run_later((struct metal_task){work, device, {snapshot(descriptor)}, options, handler});
}

void MTLDevice_newRenderPipelineStateWithDescriptor_completionHandler(
    struct MTLDevice *self, struct MTLRenderPipelineDescriptor *descriptor, void *handler) {
    start(finish, self, descriptor, MTLPipelineOptionNone, handler);
}

void MTLDevice_newRenderPipelineStateWithDescriptor_options_completionHandler(
    struct MTLDevice *self, struct MTLRenderPipelineDescriptor *descriptor,
    MTLPipelineOption options, void *handler) {
    start(finish_with_reflection, self, descriptor, options, handler);
}

void MTLDevice_newRenderPipelineStateWithMeshDescriptor_options_completionHandler(
    struct MTLDevice *self, struct MTLMeshRenderPipelineDescriptor *descriptor,
    MTLPipelineOption options, void *handler) {
    start(finish_with_reflection, self, descriptor, options, handler);
}

void MTLDevice_newRenderPipelineStateWithTileDescriptor_options_completionHandler(
    struct MTLDevice *self, struct MTLTileRenderPipelineDescriptor *descriptor,
    MTLPipelineOption options, void *handler) {
    start(finish_with_reflection, self, descriptor, options, handler);
}

void MTLDevice_newComputePipelineStateWithFunction_completionHandler(struct MTLDevice *self,
                                                                     struct MTLFunction *function,
                                                                     void *handler) {
    start(finish, self, native_autorelease(describe_kernel(function)), MTLPipelineOptionNone,
          handler);
}

void MTLDevice_newComputePipelineStateWithFunction_options_completionHandler(
    struct MTLDevice *self, struct MTLFunction *function, MTLPipelineOption options,
    void *handler) {
    start(finish_with_reflection, self, native_autorelease(describe_kernel(function)), options,
          handler);
}

void MTLDevice_newComputePipelineStateWithDescriptor_options_completionHandler(
    struct MTLDevice *self, struct MTLComputePipelineDescriptor *descriptor,
    MTLPipelineOption options, void *handler) {
    start(finish_with_reflection, self, descriptor, options, handler);
}
