// What an intersection function table has beside its functions.
#include "api/resources/function_table.h"

static bool check_argument(pw_function_table *table, const void *argument, uint32_t index,
                           pw_error *error) {
    return api_require(table, "the function table", error) &&
           api_check_resource_kind(table, PW_TYPE_KIND_INTERSECTION_FUNCTION_TABLE, error) &&
           (!argument || api_check_device(pw_get_device(table), argument, "the argument", error)) &&
           (index < PW_MAX_BUFFERS ||
            api_fail(error, RULE_BINDING_INDEX,
                     "there is no buffer index %u; the limit is %d, from 0", index,
                     PW_MAX_BUFFERS));
}

bool pw_function_table_set_buffer(pw_function_table *table, pw_buffer *buffer, uint64_t offset,
                                  uint32_t index, pw_error *error) {
    if (!check_argument(table, buffer, index, error) ||
        (buffer && !api_check_buffer_range(buffer, offset, 0, "the table's buffer", error))) {
        return false;
    }
    api_function_table_contents(table)->buffers[index] =
        buffer ? pw_buffer_gpu_address(buffer) + offset : 0;
    return true;
}

bool pw_function_table_set_visible_function_table(pw_function_table *table,
                                                  pw_function_table *visible, uint32_t index,
                                                  pw_error *error) {
    if (!check_argument(table, visible, index, error) ||
        (visible &&
         !api_check_resource_kind(visible, PW_TYPE_KIND_VISIBLE_FUNCTION_TABLE, error))) {
        return false;
    }
    api_function_table_contents(table)->visible_tables[index] = pw_resource_gpu_id(visible);
    return true;
}
