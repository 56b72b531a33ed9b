// The one edit that strings, data and arrays are changed by.
#include "sdk/foundation/foundation.h"

void splice_items(struct spliced *array, size_t item_size, NSRange range, const void *items,
                  size_t count) {
    check_range(range, array->count);
    if (count > PTRDIFF_MAX / item_size - array->count) {
        ns_raise("NSInvalidArgumentException", "a length of %zu is too large", count);
    }
    void *own_items = NULL;
    if (count && (uintptr_t)items - (uintptr_t)array->items < array->count * item_size) {
        items = own_items = memcpy(sdk_allocate(count, item_size), items, count * item_size);
    }
    size_t total = array->count - range.length + count;
    if (total > array->capacity) {
        array->capacity = MAXIMUM(total, array->count * 2);
        array->items = sdk_resize(array->items, array->capacity, item_size);
    }
    size_t tail = array->count - NSMaxRange(range);
    if (count || tail) {
        char *start = (char *)array->items + range.location * item_size;
        if (count != range.length) {
            memmove(start + count * item_size, start + range.length * item_size, tail * item_size);
        }
        items ? memcpy(start, items, count * item_size) : memset(start, 0, count * item_size);
    }
    array->count = total;
    free(own_items);
}
