// The instances of arrays, dictionaries and sets. The mutable kinds add only methods.
#pragma once

#include "sdk/foundation/foundation.h"

struct NSArray {
    struct NSObject base;
    void **objects;
    size_t count;
    size_t capacity;
    unsigned long changes; // Fast enumeration notices when this differs.
};

struct NSMutableArray {
    struct NSArray base;
};

struct NSEnumerator {
    struct NSObject base;
    struct NSArray *objects;
    size_t next;
};

// A dictionary, or a set, whose values are all nil.
struct keyed {
    struct NSObject base;
    struct table table;
    unsigned long changes;
};

struct NSDictionary {
    struct keyed keyed;
};

struct NSMutableDictionary {
    struct NSDictionary base;
};

struct NSSet {
    struct keyed keyed;
};

struct NSMutableSet {
    struct NSSet base;
};

// A duplicate is autoreleased, and may be changed until it is handed out. Functions that change a
// collection return it.
struct NSArray *array_duplicate(const struct NSArray *array);
void *array_replace(void *array, NSRange range, void *const *objects, size_t count);
void *array_sort_by_block(struct NSArray *array, NSComparator comparator);
void *array_sort_by_message(struct NSArray *array, SEL selector);
void *enumerator_of(struct NSArray *array);

static inline NSRange array_end(const struct NSArray *array) {
    return NSMakeRange(array->count, 0);
}

void *set_duplicate(struct NSSet *set);
void *keyed_add_all(void *collection, const void *other);
void keyed_replace_all(void *collection, const void *other);
void keyed_remove(void *collection, const void *key);
void keyed_remove_each(void *collection, struct NSArray *keys);
void keyed_clear(void *collection);
// How many entries of the first are in the second too.
size_t keyed_count_shared(const void *collection, const void *other);
bool keyed_equal(const void *collection, const void *other);
NSUInteger keyed_enumerate(void *collection, NSFastEnumerationState *state, void **buffer,
                           NSUInteger capacity);
