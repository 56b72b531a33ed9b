// What Foundation's files, and the bindings in its description, share.
#pragma once

#include "sdk/dispatch/main_queue.h"
#include "sdk/foundation/values.h"
#include "sdk/generated/Foundation.h"
#include "sdk/objc/internal.h"

// In a class method: an autoreleased instance, made by one of the class's init functions.
#define MAKE(init, ...) native_autorelease(init(native_new(self) __VA_OPT__(, ) __VA_ARGS__))
#define MAKE_EMPTY() native_autorelease(native_new(self))
// An instance that the caller owns.
#define NEW_AS(Name, init, ...) init(native_new(NATIVE_CLASS_OF(Name)), __VA_ARGS__)

// The one instance that belongs to this place in the code.
#define SINGLETON(Name)                                         \
    ({                                                          \
        static union {                                          \
            struct NSObject base;                               \
            struct Name whole;                                  \
        } only = {{NATIVE_CLASS_OF(Name), ENDLESS_REFERENCES}}; \
        &only.whole;                                            \
    })

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

// object.c
void *perform(const void *receiver, SEL selector, const void *first, const void *second);
bool objects_equal(const void *first, const void *second);
// What an init function returns when it fails.
void *fail_init(void *self);

// errors.c. These throw.
void *required(const void *argument);
void check_range(NSRange range, size_t length);

// splice.c
struct spliced {
    void *items;
    size_t count;
    size_t capacity;
};
// Replaces a range of a growing array's items. `items` may point into the array, or be NULL for
// zeros.
void splice_items(struct spliced *array, size_t item_size, NSRange range, const void *items,
                  size_t count);

// numbers.c
#define UNBOX(Type)                                            \
    ({                                                         \
        Type unboxed;                                          \
        NSValue_getValue_size(self, &unboxed, sizeof unboxed); \
        unboxed;                                               \
    })
#define NUMBER(type) number_init(self, type, value, &value, sizeof value)
void *number_init(struct NSNumber *self, const char *type, long double value, const void *bytes,
                  size_t size);
// The number as an integer, which wraps as C's conversions between integers do.
uint64_t number_bits(const struct NSNumber *self);

// urls.c
void *file_url(struct NSString *path);
// Stops the program if the URL is not that of a file.
void *file_path_of(const struct NSURL *url);
// The folder that paths relative to the URL are in.
void *url_folder(struct NSURL *url);

// file_manager.c. A nil path names no file.
const char *path_text(struct NSString *path);
bool may_access(struct NSString *path, int mode);
bool is_directory(struct NSString *path);
void *existing_path(struct NSString *path);
void *current_directory(void);
// These describe `errno`, or else the problem that is given, and return false.
bool fail_reading(struct NSError **error, struct NSString *path);
bool fail_writing(struct NSError **error, struct NSString *path);
bool fail_with_file(struct NSError **error, NSInteger code, struct NSString *path,
                    const char *problem);

// bundles.c. `flat_name` is the folder's name in a bundle without Contents, if that differs.
void *bundle_folder(struct NSBundle *self, const char *name, const char *flat_name);

// threads.c. The caller owns a new call.
struct NSCall *call_of_block(const void *block);
struct NSCall *call_of_message(const void *target, SEL selector, const void *argument);
void call_run(struct NSCall *call);
void call_run_with(struct NSCall *call, const void *argument);
dispatch_time_t deadline_of(struct NSDate *limit);
// `wanted` is NULL for any condition.
bool condition_lock_take(struct NSConditionLock *self, const NSInteger *wanted,
                         dispatch_time_t deadline);

// run_loop.c
// Stops the program unless this is the main thread.
void require_run_loop(void);
CFRunLoopRunResult run_loop_run(dispatch_time_t deadline, bool once);
// Takes over the call.
void *new_timer(NSTimeInterval seconds, struct NSCall *call, const void *user_info, bool repeats);
void *timer_schedule(struct NSTimer *timer);
