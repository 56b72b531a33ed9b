// Queues of work, and what waits for them. In Objective-C these are objects, which ARC manages.
// Priorities and qualities of service are accepted, and all work is treated alike.
#pragma once

#include <Block.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if defined(__OBJC__) && (!defined(OS_OBJECT_USE_OBJC) || OS_OBJECT_USE_OBJC)
#undef OS_OBJECT_USE_OBJC
#define OS_OBJECT_USE_OBJC 1
@class NSObject;
#define OS_OBJECT_DECLARE(name) \
    @protocol OS_               \
    ##name @end                 \
    typedef NSObject<OS_##name> *name##_t
typedef NSObject *dispatch_object_t;
#define DISPATCH_RETURNS_RETAINED OBJC_RETURNS_RETAINED
#else
#undef OS_OBJECT_USE_OBJC
#define OS_OBJECT_USE_OBJC 0
#define OS_OBJECT_DECLARE(name) typedef struct name##_s *name##_t
typedef void *dispatch_object_t;
#define DISPATCH_RETURNS_RETAINED
#endif

OS_OBJECT_DECLARE(dispatch_queue);
OS_OBJECT_DECLARE(dispatch_group);
OS_OBJECT_DECLARE(dispatch_semaphore);
OS_OBJECT_DECLARE(dispatch_data);
OS_OBJECT_DECLARE(dispatch_source);
typedef dispatch_queue_t dispatch_queue_global_t, dispatch_queue_main_t, dispatch_queue_serial_t,
    dispatch_queue_concurrent_t;

#ifdef __BLOCKS__
typedef void (^dispatch_block_t)(void);
typedef void (^dispatch_apply_block_t)(size_t index);
typedef bool (^dispatch_data_applier_t)(dispatch_data_t region, size_t offset, const void *bytes,
                                        size_t size);
#else
typedef void *dispatch_block_t, *dispatch_apply_block_t, *dispatch_data_applier_t;
#endif
typedef void (*dispatch_function_t)(void *context);

// Objects

OBJC_EXPORT void dispatch_retain(dispatch_object_t object);
OBJC_EXPORT void dispatch_release(dispatch_object_t object);
// These take a queue or a source.
OBJC_EXPORT void dispatch_suspend(dispatch_object_t object);
OBJC_EXPORT void dispatch_resume(dispatch_object_t object);
OBJC_EXPORT void dispatch_activate(dispatch_object_t object);
OBJC_EXPORT void dispatch_set_target_queue(dispatch_object_t object, dispatch_queue_t target);

// Time, in the nanoseconds of mach_absolute_time

typedef uint64_t dispatch_time_t;
#define DISPATCH_TIME_NOW 0ull
#define DISPATCH_TIME_FOREVER (~0ull)
#define NSEC_PER_SEC 1000000000ull
#define NSEC_PER_MSEC 1000000ull
#define NSEC_PER_USEC 1000ull
#define USEC_PER_SEC 1000000ull
#define MSEC_PER_SEC 1000ull

OBJC_EXPORT dispatch_time_t dispatch_time(dispatch_time_t when, int64_t nanoseconds);
OBJC_EXPORT dispatch_time_t dispatch_walltime(const struct timespec *when, int64_t nanoseconds);

// Queues

typedef const struct dispatch_queue_attr_s *dispatch_queue_attr_t;
#define DISPATCH_QUEUE_SERIAL NULL
#define DISPATCH_QUEUE_CONCURRENT ((dispatch_queue_attr_t)1)
#define DISPATCH_QUEUE_SERIAL_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_SERIAL
#define DISPATCH_QUEUE_CONCURRENT_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_CONCURRENT
#define DISPATCH_TARGET_QUEUE_DEFAULT NULL
#define DISPATCH_CURRENT_QUEUE_LABEL NULL
#define DISPATCH_APPLY_AUTO NULL

typedef long dispatch_queue_priority_t;
#define DISPATCH_QUEUE_PRIORITY_HIGH 2
#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0
#define DISPATCH_QUEUE_PRIORITY_LOW (-2)
#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN

typedef enum {
    QOS_CLASS_USER_INTERACTIVE = 0x21,
    QOS_CLASS_USER_INITIATED = 0x19,
    QOS_CLASS_DEFAULT = 0x15,
    QOS_CLASS_UTILITY = 0x11,
    QOS_CLASS_BACKGROUND = 0x09,
    QOS_CLASS_UNSPECIFIED = 0,
} qos_class_t, dispatch_qos_class_t;

OBJC_EXPORT dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(
    dispatch_queue_attr_t attributes, qos_class_t quality, int priority);
OBJC_EXPORT dispatch_queue_t dispatch_queue_create(
    const char *label, dispatch_queue_attr_t attributes) DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT dispatch_queue_t
dispatch_queue_create_with_target(const char *label, dispatch_queue_attr_t attributes,
                                  dispatch_queue_t target) DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT dispatch_queue_t dispatch_get_global_queue(intptr_t priority, uintptr_t flags);
OBJC_EXPORT dispatch_queue_t dispatch_get_main_queue(void);
OBJC_EXPORT const char *dispatch_queue_get_label(dispatch_queue_t queue);
OBJC_EXPORT void dispatch_queue_set_specific(dispatch_queue_t queue, const void *key, void *context,
                                             dispatch_function_t destructor);
OBJC_EXPORT void *dispatch_queue_get_specific(dispatch_queue_t queue, const void *key);
OBJC_EXPORT void *dispatch_get_specific(const void *key);
OBJC_EXPORT void dispatch_assert_queue(dispatch_queue_t queue);
OBJC_EXPORT void dispatch_main(void) __attribute__((noreturn));

OBJC_EXPORT void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
OBJC_EXPORT void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block);
OBJC_EXPORT void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block);
OBJC_EXPORT void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block);
OBJC_EXPORT void dispatch_after(dispatch_time_t when, dispatch_queue_t queue,
                                dispatch_block_t block);
OBJC_EXPORT void dispatch_apply(size_t count, dispatch_queue_t queue, dispatch_apply_block_t block);

OBJC_EXPORT void dispatch_async_f(dispatch_queue_t queue, void *context,
                                  dispatch_function_t function);
OBJC_EXPORT void dispatch_sync_f(dispatch_queue_t queue, void *context,
                                 dispatch_function_t function);
OBJC_EXPORT void dispatch_barrier_async_f(dispatch_queue_t queue, void *context,
                                          dispatch_function_t function);
OBJC_EXPORT void dispatch_barrier_sync_f(dispatch_queue_t queue, void *context,
                                         dispatch_function_t function);
OBJC_EXPORT void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void *context,
                                  dispatch_function_t function);
OBJC_EXPORT void dispatch_apply_f(size_t count, dispatch_queue_t queue, void *context,
                                  void (*function)(void *context, size_t index));

// Waiting. A wait gives zero, or something else if its time ran out.

typedef intptr_t dispatch_once_t;
OBJC_EXPORT void dispatch_once(dispatch_once_t *once, dispatch_block_t block);
OBJC_EXPORT void dispatch_once_f(dispatch_once_t *once, void *context,
                                 dispatch_function_t function);

OBJC_EXPORT dispatch_semaphore_t dispatch_semaphore_create(intptr_t value)
    DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore,
                                             dispatch_time_t deadline);
OBJC_EXPORT intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore);

OBJC_EXPORT dispatch_group_t dispatch_group_create(void) DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT void dispatch_group_enter(dispatch_group_t group);
OBJC_EXPORT void dispatch_group_leave(dispatch_group_t group);
OBJC_EXPORT intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t deadline);
OBJC_EXPORT void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue,
                                      dispatch_block_t block);
OBJC_EXPORT void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue,
                                       dispatch_block_t block);
OBJC_EXPORT void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue,
                                        void *context, dispatch_function_t function);
OBJC_EXPORT void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue,
                                         void *context, dispatch_function_t function);

// Data, which is always in one piece, and is an NSData too

#define DISPATCH_DATA_DESTRUCTOR_DEFAULT NULL
#define DISPATCH_DATA_DESTRUCTOR_FREE _dispatch_data_destructor_free
#define dispatch_data_empty pewter_empty_dispatch_data()

OBJC_EXPORT const dispatch_block_t _dispatch_data_destructor_free;
OBJC_EXPORT dispatch_data_t pewter_empty_dispatch_data(void);
OBJC_EXPORT dispatch_data_t
dispatch_data_create(const void *bytes, size_t size, dispatch_queue_t queue,
                     dispatch_block_t destructor) DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT dispatch_data_t dispatch_data_create_map(dispatch_data_t data, const void **bytes,
                                                     size_t *size) DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT dispatch_data_t dispatch_data_create_concat(
    dispatch_data_t first, dispatch_data_t second) DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT dispatch_data_t dispatch_data_create_subrange(dispatch_data_t data, size_t offset,
                                                          size_t size) DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT size_t dispatch_data_get_size(dispatch_data_t data);
OBJC_EXPORT bool dispatch_data_apply(dispatch_data_t data, dispatch_data_applier_t applier);

// Sources of events: timers, and numbers that the program adds up

typedef const struct dispatch_source_type_s *dispatch_source_type_t;
#define DISPATCH_SOURCE_TYPE_TIMER ((dispatch_source_type_t)1)
#define DISPATCH_SOURCE_TYPE_DATA_ADD ((dispatch_source_type_t)2)
#define DISPATCH_TIMER_STRICT 1

OBJC_EXPORT dispatch_source_t dispatch_source_create(dispatch_source_type_t type, uintptr_t handle,
                                                     uintptr_t mask, dispatch_queue_t queue)
    DISPATCH_RETURNS_RETAINED;
OBJC_EXPORT void dispatch_source_set_event_handler(dispatch_source_t source,
                                                   dispatch_block_t handler);
OBJC_EXPORT void dispatch_source_set_cancel_handler(dispatch_source_t source,
                                                    dispatch_block_t handler);
OBJC_EXPORT void dispatch_source_set_timer(dispatch_source_t source, dispatch_time_t start,
                                           uint64_t interval, uint64_t leeway);
OBJC_EXPORT void dispatch_source_merge_data(dispatch_source_t source, uintptr_t value);
OBJC_EXPORT uintptr_t dispatch_source_get_data(dispatch_source_t source);
OBJC_EXPORT void dispatch_source_cancel(dispatch_source_t source);
OBJC_EXPORT intptr_t dispatch_source_testcancel(dispatch_source_t source);
