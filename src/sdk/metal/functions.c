// Functions, and the values of their constants.
#include "sdk/metal/reflection.h"

#include <stdlib.h>
#include <string.h>

struct constant_value {
    struct NSString *name; // Or nil, to go by the index.
    NSUInteger index;
    struct data_shape shape;
    uint64_t bytes[4];
};

static struct data_shape constant_shape(MTLDataType type) {
    struct data_shape shape = shape_of(type);
    if (!shape.scalar || shape.columns != 1) {
        sdk_abort("a function constant is a scalar or a vector, and MTLDataType %lu is not", type);
    }
    return shape;
}

// Of several values for one constant the C API takes the last, so an earlier one is only replaced
// to keep the list from growing.
static struct constant_value *append(struct MTLFunctionConstantValues *self, struct NSString *name,
                                     NSUInteger index) {
    for (size_t i = 0; i < self->count; i++) {
        struct constant_value *old = &self->values[i];
        if (name ? SEND(BOOL, name, "isEqual:", old->name) : !old->name && old->index == index) {
            native_release(old->name);
            memmove(old, old + 1, (--self->count - i) * sizeof *old);
            break;
        }
    }
    self->values = sdk_resize(self->values, self->count + 1, sizeof *self->values);
    self->values[self->count] = (struct constant_value){native_copy(name), index};
    return &self->values[self->count++];
}

static void set_value(struct constant_value *constant, const void *value, MTLDataType type) {
    constant->shape = constant_shape(type);
    memcpy(constant->bytes, REQUIRED(value),
           (size_t)constant->shape.rows * pw_scalar_type_size(constant->shape.scalar));
}

void MTLFunctionConstantValues_setConstantValue_type_atIndex(struct MTLFunctionConstantValues *self,
                                                             const void *value, MTLDataType type,
                                                             NSUInteger index) {
    set_value(append(self, NULL, index), value, type);
}

void MTLFunctionConstantValues_setConstantValue_type_withName(
    struct MTLFunctionConstantValues *self, const void *value, MTLDataType type,
    struct NSString *name) {
    set_value(append(self, REQUIRED(name), 0), value, type);
}

void MTLFunctionConstantValues_setConstantValues_type_withRange(
    struct MTLFunctionConstantValues *self, const void *values, MTLDataType type, NSRange range) {
    // A vector of three takes the room of four.
    struct data_shape shape = constant_shape(type);
    size_t stride = (size_t)(shape.rows + (shape.rows == 3)) * pw_scalar_type_size(shape.scalar);
    for (NSUInteger i = 0; i < range.length; i++) {
        set_value(append(self, NULL, range.location + i), (const char *)values + i * stride, type);
    }
}

void MTLFunctionConstantValues_finalize(struct MTLFunctionConstantValues *self) {
    while (self->count) {
        native_release(self->values[--self->count].name);
    }
    free(self->values);
    self->values = NULL;
}

void *MTLFunctionConstantValues_copyWithZone(struct MTLFunctionConstantValues *self, void *zone) {
    (void)zone;
    struct MTLFunctionConstantValues *copy = NATIVE_NEW(MTLFunctionConstantValues);
    copy->values = sdk_allocate(self->count, sizeof *copy->values);
    for (; copy->count < self->count; copy->count++) {
        copy->values[copy->count] = self->values[copy->count];
        native_retain(copy->values[copy->count].name);
    }
    return copy;
}

// Programs give one set of values to all their functions, so Metal ignores those that are unknown.
static struct MTLFunction *create_function(struct MTLLibrary *library, struct NSString *name,
                                           struct NSString *specialized_name,
                                           const struct MTLFunctionConstantValues *values,
                                           pw_error *failure) {
    size_t count = values ? values->count : 0;
    pw_constant_value *constants = sdk_allocate(count, sizeof *constants);
    for (size_t i = 0; i < count; i++) {
        const struct constant_value *value = &values->values[i];
        constants[i] = (pw_constant_value){ns_string_text(value->name), saturate(value->index),
                                           value->shape.scalar, value->shape.rows, value->bytes};
    }
    pw_function_descriptor wanted = {ns_string_text(REQUIRED(name)), constants, count,
                                     .ignores_unknown_constants = true,
                                     .specialized_name = ns_string_text(specialized_name)};
    pw_function *core = pw_function_create_specialized(core_of(library), &wanted, failure);
    free(constants);
    struct MTLFunction *function = METAL_WRAP(MTLFunction, device_of(library), core);
    if (function) {
        function->name = native_copy(specialized_name ?: name);
        function->is_specialized = values != NULL;
        function->max_total_threads = library->max_total_threads;
    }
    return function;
}

// Programs ask for a name to learn whether it is there, so that alone is not worth a message.
void *MTLLibrary_newFunctionWithName(struct MTLLibrary *self, struct NSString *name) {
    pw_error failure;
    struct MTLFunction *function = create_function(self, name, NULL, NULL, &failure);
    if (!function && !error_is(&failure, RULE_UNKNOWN_FUNCTION)) {
        metal_set_library_error(NULL, &failure);
    }
    return function;
}

void *MTLLibrary_newFunctionWithName_constantValues_error(struct MTLLibrary *self,
                                                          struct NSString *name,
                                                          struct MTLFunctionConstantValues *values,
                                                          struct NSError **error) {
    pw_error failure;
    return (void *)create_function(self, name, NULL, values, &failure)
               ?: metal_set_library_error(error, &failure);
}

void *MTLLibrary_newFunctionWithDescriptor_error(struct MTLLibrary *self,
                                                 struct MTLFunctionDescriptor *descriptor,
                                                 struct NSError **error) {
    pw_error failure;
    struct MTLFunction *function =
        create_function(self, REQUIRED(descriptor)->name, descriptor->specializedName,
                        descriptor->constantValues, &failure);
    if (!function) {
        return metal_set_library_error(error, &failure);
    }
    function->options = descriptor->options;
    return function;
}

static void finish_function(const struct metal_task *task) {
    struct NSError *error = NULL;
    void *function =
        MTLLibrary_newFunctionWithDescriptor_error(task->receiver, task->arguments[0], &error);
    BLOCK_CALL(void, task->handler, native_autorelease(function), error);
}

void MTLLibrary_newFunctionWithDescriptor_completionHandler(
    struct MTLLibrary *self, struct MTLFunctionDescriptor *descriptor,
    MTLNewFunctionCompletionHandler handler) {
    metal_run_later(
        (struct metal_task){finish_function, self, {snapshot(descriptor)}, .handler = handler});
}

void MTLLibrary_newFunctionWithName_constantValues_completionHandler(
    struct MTLLibrary *self, struct NSString *name, struct MTLFunctionConstantValues *values,
    MTLNewFunctionCompletionHandler handler) {
    struct MTLFunctionDescriptor *descriptor = native_autorelease(MTLFunctionDescriptor_create());
    MTLFunctionDescriptor_setName(descriptor, name);
    MTLFunctionDescriptor_setConstantValues(descriptor, values);
    MTLLibrary_newFunctionWithDescriptor_completionHandler(self, descriptor, handler);
}
