// Short forms for what the frameworks of windows and models do with objects again and again.
#pragma once

#include "sdk/foundation/foundation.h"

// Sends the message if the receiver, often a delegate, has such a method.
#define SEND_OPTIONAL(receiver, name, ...)                                  \
    ({                                                                      \
        void *optional_receiver = (receiver);                               \
        bool responds = native_responds(optional_receiver, name);           \
        if (responds) {                                                     \
            SEND(void, optional_receiver, name __VA_OPT__(, ) __VA_ARGS__); \
        }                                                                   \
        responds;                                                           \
    })

// Adds to an array that is made when it is first needed.
static inline void list_add(struct NSMutableArray **list, const void *object) {
    *list = *list ?: native_retain(ns_mutable_array());
    ns_array_add(*list, object);
}

static inline void list_remove(struct NSMutableArray *list, const void *object) {
    SEND(void, list, "removeObjectIdenticalTo:", object);
}

// An autoreleased copy, which is empty for nil. It stays as it is while a loop calls the program.
static inline void *list_copy(struct NSMutableArray *list) {
    return list ? native_autorelease(native_copy(list)) : ns_array(NULL, 0);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type, and `item` is being declared.
#define FOR_EACH_OBJECT(Type, item, array)                                   \
    for (struct {                                                            \
             void *all;                                                      \
             size_t at;                                                      \
         } item##_loop = {(array), 0};                                       \
         item##_loop.at < ns_array_count(item##_loop.all); item##_loop.at++) \
        for (Type *item = ns_array_at(item##_loop.all, item##_loop.at); item; item = NULL)
// NOLINTEND(bugprone-macro-parentheses)
