// Arrays and enumerators.
#include "sdk/foundation/collections.h"
#include "sdk/foundation/strings.h"

// The objects that leave are released last, when the array is whole again.
void *array_replace(void *array, NSRange range, void *const *objects, size_t count) {
    struct NSArray *self = array;
    check_range(range, self->count);
    for (size_t i = 0; i < count; i++) {
        required(objects[i]);
    }
    for (size_t i = 0; i < count; i++) {
        native_retain(objects[i]);
    }
    void **removed = range.length ? sdk_allocate(range.length, sizeof *removed) : NULL;
    NSArray_getObjects_range(self, removed, range);
    struct spliced items = {self->objects, self->count, self->capacity};
    splice_items(&items, sizeof *objects, range, objects, count);
    self->objects = items.items;
    self->count = items.count;
    self->capacity = items.capacity;
    self->changes++;
    for (size_t i = 0; i < range.length; i++) {
        native_release(removed[i]);
    }
    free(removed);
    return self;
}

void *NSArray_initWithObjects_count(struct NSArray *self, void *const *objects, NSUInteger count) {
    return array_replace(self, array_end(self), objects, count);
}

void *NSArray_initWithObjects(struct NSArray *self, void *first, va_list arguments) {
    for (void *object = first; object; object = va_arg(arguments, void *)) {
        ns_array_add(self, object);
    }
    return self;
}

void *NSArray_initWithArray_copyItems(struct NSArray *self, struct NSArray *array, BOOL copies) {
    NSArray_initWithArray(self, array);
    for (size_t i = 0; copies && i < self->count; i++) {
        native_assign_copy(&self->objects[i], self->objects[i]);
    }
    return self;
}

void NSArray_dealloc(struct NSArray *self) {
    for (size_t i = 0; i < self->count; i++) {
        native_release(self->objects[i]);
    }
    free(self->objects);
}

void *ns_array(const void *objects, size_t count) {
    return NSArray_class_arrayWithObjects_count(NATIVE_CLASS_OF(NSArray), objects, count);
}

void *ns_mutable_array(void) {
    return native_autorelease(NATIVE_NEW(NSMutableArray));
}

struct NSArray *array_duplicate(const struct NSArray *array) {
    return ns_array(array->objects, array->count);
}

void ns_array_add(void *mutable_array, const void *object) {
    NSArray_initWithObjects_count(mutable_array, (void *const *)&object, 1);
}

size_t ns_array_count(const void *array) {
    return array ? ((const struct NSArray *)array)->count : 0;
}

void *ns_array_at(const void *array, size_t index) {
    if (index >= ns_array_count(array)) {
        ns_raise("NSRangeException", "index %zu is beyond the %zu objects of an array", index,
                 ns_array_count(array));
    }
    return ((const struct NSArray *)array)->objects[index];
}

void NSArray_getObjects_range(struct NSArray *self, void **buffer, NSRange range) {
    check_range(range, self->count);
    for (size_t i = 0; i < range.length; i++) {
        buffer[i] = self->objects[range.location + i];
    }
}

void *NSArray_subarrayWithRange(struct NSArray *self, NSRange range) {
    check_range(range, self->count);
    return ns_array(range.length ? self->objects + range.location : NULL, range.length);
}

typedef bool matcher(const void *object, const void *wanted);

static bool is_identical(const void *object, const void *wanted) {
    return object == wanted;
}

static bool is_in_set(const void *object, const void *set) {
    return NSSet_containsObject((struct NSSet *)set, (void *)object);
}

static NSUInteger find(struct NSArray *self, matcher *matches, const void *wanted) {
    for (size_t i = 0; i < self->count; i++) {
        if (matches(self->objects[i], wanted)) {
            return i;
        }
    }
    return NSNotFound;
}

NSUInteger NSArray_indexOfObject(struct NSArray *self, void *object) {
    return find(self, objects_equal, object);
}

NSUInteger NSArray_indexOfObjectIdenticalTo(struct NSArray *self, void *object) {
    return find(self, is_identical, object);
}

NSUInteger NSArray_indexOfObjectPassingTest(struct NSArray *self, void *test) {
    BOOL stop = NO;
    for (size_t i = 0; i < self->count && !stop; i++) {
        if (BLOCK_CALL(BOOL, test, self->objects[i], i, &stop)) {
            return i;
        }
    }
    return NSNotFound;
}

// Objects that stay are swapped to the front, so that the rest can be removed as one range.
static void remove_matches(struct NSArray *self, matcher *matches, const void *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (!matches(self->objects[i], wanted)) {
            void *object = self->objects[i];
            self->objects[i] = self->objects[kept];
            self->objects[kept++] = object;
        }
    }
    if (kept < self->count) {
        array_replace(self, NSMakeRange(kept, self->count - kept), NULL, 0);
    }
}

void NSMutableArray_removeObject(struct NSMutableArray *self, void *object) {
    remove_matches(&self->base, objects_equal, object);
}

void NSMutableArray_removeObjectIdenticalTo(struct NSMutableArray *self, void *object) {
    remove_matches(&self->base, is_identical, object);
}

void NSMutableArray_removeObjectsInArray(struct NSMutableArray *self, struct NSArray *other) {
    remove_matches(&self->base, is_in_set, NSSet_class_setWithArray(NATIVE_CLASS_OF(NSSet), other));
}

void NSMutableArray_exchangeObjectAtIndex_withObjectAtIndex(struct NSMutableArray *self,
                                                            NSUInteger first, NSUInteger second) {
    void *object = ns_array_at(self, first);
    self->base.objects[first] = ns_array_at(self, second);
    self->base.objects[second] = object;
    self->base.changes++;
}

BOOL NSArray_isEqual(struct NSArray *self, void *other) {
    bool is_equal =
        native_is_kind(other, NATIVE_CLASS_OF(NSArray)) && ns_array_count(other) == self->count;
    for (size_t i = 0; is_equal && i < self->count; i++) {
        is_equal = objects_equal(self->objects[i], ns_array_at(other, i));
    }
    return is_equal;
}

static int compare_by_block(const void *first, const void *second, void *block) {
    NSComparisonResult order =
        BLOCK_CALL(NSComparisonResult, block, *(const id *)first, *(const id *)second);
    return ORDER(order, 0);
}

static int compare_by_message(const void *first, const void *second, void *selector) {
    NSComparisonResult order =
        (NSComparisonResult)perform(*(const id *)first, selector, *(const id *)second, nil);
    return ORDER(order, 0);
}

static void *sort(struct NSArray *array, __compar_d_fn_t compare, void *context) {
    if (array->count) {
        qsort_r(array->objects, array->count, sizeof *array->objects, compare, context);
    }
    array->changes++;
    return array;
}

void *array_sort_by_block(struct NSArray *array, NSComparator comparator) {
    return sort(array, compare_by_block, comparator);
}

void *array_sort_by_message(struct NSArray *array, SEL selector) {
    return sort(array, compare_by_message, selector);
}

void *NSArray_componentsJoinedByString(struct NSArray *self, struct NSString *separator) {
    struct NSString *joined = ns_string("");
    for (size_t i = 0; i < self->count; i++) {
        if (i && separator) {
            string_append(joined, span_of(separator));
        }
        string_append(joined, span_of(SEND(id, self->objects[i], "description")));
    }
    return joined;
}

// Running the blocks one after another is one of the orders that NSEnumerationConcurrent allows.
void NSArray_enumerateObjectsWithOptions_usingBlock(struct NSArray *self,
                                                    NSEnumerationOptions options, void *block) {
    BOOL stop = NO;
    for (size_t i = 0, count = self->count; i < count && !stop; i++) {
        size_t index = options & NSEnumerationReverse ? count - 1 - i : i;
        if (index < self->count) {
            BLOCK_CALL(void, block, self->objects[index], index, &stop);
        }
    }
}

void NSArray_makeObjectsPerformSelector_withObject(struct NSArray *self, SEL selector,
                                                   void *argument) {
    for (size_t i = 0; i < self->count; i++) {
        perform(self->objects[i], selector, argument, nil);
    }
}

NSUInteger NSArray_countByEnumeratingWithState_objects_count(struct NSArray *self,
                                                             NSFastEnumerationState *state,
                                                             void **buffer, NSUInteger capacity) {
    (void)buffer, (void)capacity;
    state->itemsPtr = (id *)self->objects;
    state->mutationsPtr = &self->changes;
    return state->state++ ? 0 : self->count;
}

void *enumerator_of(struct NSArray *array) {
    struct NSEnumerator *enumerator = NATIVE_NEW(NSEnumerator);
    enumerator->objects = native_retain(array);
    return native_autorelease(enumerator);
}

void *NSArray_reverseObjectEnumerator(struct NSArray *self) {
    struct NSArray *reversed = ns_mutable_array();
    for (size_t i = self->count; i--;) {
        ns_array_add(reversed, self->objects[i]);
    }
    return enumerator_of(reversed);
}

void *NSEnumerator_nextObject(struct NSEnumerator *self) {
    return self->next < ns_array_count(self->objects) ? self->objects->objects[self->next++] : nil;
}

void *NSEnumerator_allObjects(struct NSEnumerator *self) {
    void *array = ns_mutable_array();
    for (void *object; (object = SEND(id, self, "nextObject"));) {
        ns_array_add(array, object);
    }
    return array;
}

NSUInteger NSEnumerator_countByEnumeratingWithState_objects_count(struct NSEnumerator *self,
                                                                  NSFastEnumerationState *state,
                                                                  void **buffer,
                                                                  NSUInteger capacity) {
    state->itemsPtr = (id *)buffer;
    state->mutationsPtr = &state->extra[0];
    return capacity && (*buffer = SEND(id, self, "nextObject"));
}
