// Selectors are numbered in the order in which their names are first seen.
#include "sdk/objc/internal.h"

pthread_mutex_t runtime_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static struct table selectors = {.keys = &text_keys};

SEL sel_registerName(const char *name) {
    if (!name) {
        return NULL;
    }
    HOLD_LOCK(&runtime_lock);
    struct table_entry *entry = table_insert(&selectors, name);
    if (!entry->value) {
        SEL selector = sdk_allocate(1, sizeof *selector);
        selector->number = selectors.count;
        entry->key = selector->name = sdk_copy_text(name);
        entry->value = selector;
    }
    return entry->value;
}

void selector_load(SEL selector) {
    *selector = *sel_registerName(selector->unloaded_name);
}

SEL sel_getUid(const char *name) {
    return sel_registerName(name);
}

const char *sel_getName(SEL selector) {
    return selector ? selector->name : "<null selector>";
}

BOOL sel_isEqual(SEL first, SEL second) {
    return first == second || (first && second && first->number == second->number);
}
