// Growing arrays in an arena. Empty when zeroed.
//
//     ARRAY(int) numbers = {0};
//     ARRAY_PUSH(arena, &numbers, 7);
//     ARRAY_FOR_EACH(number, &numbers) { total += *number; }
#pragma once

#include "base/containers/arena.h"

#define ARRAY(type)              \
    struct {                     \
        __typeof__(type) *items; \
        uint32_t count;          \
        uint32_t capacity;       \
    }

// The item is evaluated first, so computing it may itself push to the array.
#define ARRAY_PUSH(arena, array, ...)                                                      \
    do {                                                                                   \
        __typeof__(*(array)->items) pushed_item = __VA_ARGS__;                             \
        if ((array)->count == (array)->capacity) {                                         \
            (array)->items =                                                               \
                array_grow(arena, (array)->items, &(array)->capacity, sizeof pushed_item); \
        }                                                                                  \
        (array)->items[(array)->count++] = pushed_item;                                    \
    } while (0)

// `item` points at each element in turn. The array must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared.
#define ARRAY_FOR_EACH(item, array)                          \
    for (__typeof__(*(array)->items) *item = (array)->items; \
         item && item < (array)->items + (array)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

// Returns a copy of a full array with twice the capacity.
void *array_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t item_size);
