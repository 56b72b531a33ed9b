#include "api/resources/function_table.h"

#include "api/library/library.h"

static void destroy_table(void *object) {
    pw_function_table *table = object;
    for (uint32_t i = 0; i < table->count; i++) {
        pw_release(table->handles[i]);
    }
}

static bool check_descriptor(const pw_function_table_descriptor *descriptor, pw_error *error) {
    if (descriptor->kind > PW_FUNCTION_TABLE_INTERSECTION) {
        return api_fail(error, RULE_UNKNOWN_ENUMERATOR, "the table's kind is %u", descriptor->kind);
    }
    return descriptor->function_count <= API_FUNCTION_TABLE_LIMIT ||
           api_fail(error, RULE_FUNCTION_TABLE_INDEX, "the table has %u slots, and the limit is %d",
                    descriptor->function_count, API_FUNCTION_TABLE_LIMIT);
}

pw_function_table *pw_function_table_create(pw_device *device,
                                            const pw_function_table_descriptor *descriptor,
                                            pw_error *error) {
    if (!api_require(descriptor, "the descriptor", error) || !check_descriptor(descriptor, error)) {
        return NULL;
    }
    size_t count = descriptor->function_count;
    // The standard library declares one slot, so a shader expects room for it.
    pw_buffer_descriptor buffer = {.label = descriptor->label,
                                   .length = sizeof(struct api_function_table_contents) +
                                             MAXIMUM(count, 1) * sizeof(uint64_t)};
    pw_function_table *table = api_create_opaque_resource(
        sizeof *table + count * sizeof *table->handles,
        descriptor->kind == PW_FUNCTION_TABLE_VISIBLE ? PW_TYPE_KIND_VISIBLE_FUNCTION_TABLE
                                                      : PW_TYPE_KIND_INTERSECTION_FUNCTION_TABLE,
        device, &buffer, destroy_table, error);
    if (table) {
        table->count = api_function_table_contents(table)->count = descriptor->function_count;
    }
    return table;
}

static bool check_handle(const pw_function_table *table, const pw_function_handle *handle,
                         pw_error *error) {
    const pw_buffer *buffer = &table->resource.buffer.common;
    bool is_visible = handle->function->reflection->function_type == PW_FUNCTION_TYPE_VISIBLE;
    return api_check_device(buffer->object.device, handle, "the function handle", error) &&
           (is_visible == (buffer->kind == PW_TYPE_KIND_VISIBLE_FUNCTION_TABLE) ||
            api_fail(error, RULE_FUNCTION_STAGE, "'%s' cannot go in %s", handle->function->name,
                     resource_kind_get(buffer->kind)->description));
}

bool pw_function_table_set_function(pw_function_table *table, pw_function_handle *handle,
                                    uint32_t index, pw_error *error) {
    if (!api_require(table, "the function table", error) ||
        (handle && !check_handle(table, handle, error))) {
        return false;
    }
    if (index >= table->count) {
        return api_fail(error, RULE_FUNCTION_TABLE_INDEX, "'%s' has %u slots, and no slot %u",
                        api_name(table), table->count, index);
    }
    pw_retain(handle);
    pw_release(table->handles[index]);
    table->handles[index] = handle;
    api_function_table_contents(table)->functions[index] =
        handle ? pw_function_handle_gpu_resource_id(handle) : 0;
    return true;
}
