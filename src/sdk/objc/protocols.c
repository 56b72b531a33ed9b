// Protocols. Every image has its own record of each, so they are compared by name.
#include "sdk/objc/internal.h"

#include <string.h>

COMPILER_CLASS(protocol_class, "._OBJC_CLASS_Protocol", "Protocol", NATIVE_CLASS_OF(NSObject),
               CLASS_UNCOUNTED);

static struct table protocols = {.keys = &text_keys};

Protocol *protocol_load(Protocol *protocol) {
    protocol->isa = &protocol_class;
    struct table_entry *entry = table_insert(&protocols, protocol->name);
    if (!entry->value) {
        entry->value = protocol;
    }
    return entry->value;
}

Protocol *objc_getProtocol(const char *name) {
    HOLD_LOCK(&runtime_lock);
    return table_get(&protocols, name);
}

// The library's own protocols can be named before they are defined.
static Protocol *native_protocol(const char *name) {
    Protocol *protocol = objc_getProtocol(name);
    if (!protocol) {
        protocol = sdk_allocate(1, sizeof *protocol);
        protocol->name = name;
        protocol_load(protocol);
    }
    return protocol;
}

static void add_to_list(struct protocol_list **lists, Protocol *protocol) {
    struct protocol_list *list = sdk_allocate(1, sizeof *list + sizeof protocol);
    list->next = *lists;
    list->items[list->count++] = protocol;
    *lists = list;
}

static void add_names(struct protocol_list **lists, const char *const *names) {
    for (; names && *names; names++) {
        add_to_list(lists, native_protocol(*names));
    }
}

void native_add_protocol(const char *name, const char *const *parent_names) {
    HOLD_LOCK(&runtime_lock);
    add_names(&native_protocol(name)->parents, parent_names);
}

void class_adopt(Class cls, const char *const *protocol_names) {
    add_names(&cls->protocols, protocol_names);
}

const char *protocol_getName(Protocol *protocol) {
    return protocol ? protocol->name : "nil";
}

BOOL protocol_isEqual(Protocol *first, Protocol *second) {
    return first && second && strcmp(first->name, second->name) == 0;
}

static bool list_conforms(const struct protocol_list *list, Protocol *protocol) {
    for (; list; list = list->next) {
        for (size_t i = 0; i < list->count; i++) {
            if (protocol_conformsToProtocol(list->items[i], protocol)) {
                return true;
            }
        }
    }
    return false;
}

BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other) {
    return protocol &&
           (protocol_isEqual(protocol, other) || list_conforms(protocol->parents, other));
}

BOOL class_conformsToProtocol(Class cls, Protocol *protocol) {
    HOLD_LOCK(&runtime_lock);
    return cls && list_conforms(cls->protocols, protocol);
}

BOOL class_addProtocol(Class cls, Protocol *protocol) {
    HOLD_LOCK(&runtime_lock);
    if (!cls || !protocol || class_conformsToProtocol(cls, protocol)) {
        return NO;
    }
    add_to_list(&cls->protocols, protocol);
    return YES;
}

Protocol **class_copyProtocolList(Class cls, unsigned *count) {
    HOLD_LOCK(&runtime_lock);
    struct copied_list copied = {0};
    for (struct protocol_list *list = cls ? cls->protocols : NULL; list; list = list->next) {
        for (size_t i = 0; i < list->count; i++) {
            copied_list_add(&copied, protocol_load(list->items[i]));
        }
    }
    return copied_list_finish(&copied, count);
}
