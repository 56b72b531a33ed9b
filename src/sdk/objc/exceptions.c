// An Objective-C exception is a C++ exception whose value is the object. C++ code therefore runs
// its destructors for one, and `catch (...)` takes it.
#include "sdk/objc/exceptions.h"

#include "sdk/foundation/values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cxx_thread_state {
    struct cxx_exception *caught;
    unsigned uncaught_count;
};

typedef void terminate_handler(void);
typedef _Unwind_Reason_Code personality(int version, _Unwind_Action actions,
                                        _Unwind_Exception_Class kind,
                                        struct _Unwind_Exception *unwind,
                                        struct _Unwind_Context *context);

void *__cxa_allocate_exception(size_t size);
_Noreturn void __cxa_throw(void *value, void *type, void (*destructor)(void *));
_Noreturn void __cxa_rethrow(void);
void *__cxa_begin_catch(void *unwind);
void __cxa_end_catch(void);
struct cxx_thread_state *__cxa_get_globals(void);
personality __gxx_personality_v0;
terminate_handler *set_terminate(terminate_handler *handler) __asm__("_ZSt13set_terminatePFvvE");

SDK_EXPORT personality __gnustep_objcxx_personality_v0;
SDK_EXPORT id objc_begin_catch(struct _Unwind_Exception *unwind);
SDK_EXPORT void objc_end_catch(void);
SDK_EXPORT _Noreturn void objc_exception_rethrow(struct _Unwind_Exception *unwind);

// "GNUCC++" and a last byte, which is 1 if std::rethrow_exception threw it.
static const _Unwind_Exception_Class cxx_exception_class = 0x474e5543432b2b00;

bool catch_clause_matches(const char *class_name, id object) {
    return strcmp(class_name, "@id") == 0 || native_is_kind(object, objc_getClass(class_name));
}

// The virtual functions of the std::type_info that Clang makes for each class that Objective-C++
// catches. libstdc++ passes a thrown pointer itself, and not its address.
SDK_EXPORT extern const struct type_info __objc_id_type_info;

static bool answer_yes(void) {
    return true;
}

static bool answer_no(void) {
    return false;
}

static bool catches(const struct type_info *self, const struct type_info *thrown, id *object) {
    return thrown == &__objc_id_type_info && catch_clause_matches(self->name, *object);
}

extern const char type_info_of_type_info[] __asm__("_ZTISt9type_info");

SDK_EXPORT const struct {
    ptrdiff_t offset_to_top;
    const void *type;
    IMP destructors[2];
    IMP is_pointer, is_function, catches, converts_to_base;
} class_type_table __asm__("_ZTVN7gnustep7libobjc22__objc_class_type_infoE") = {
    .type = type_info_of_type_info,
    .is_pointer = (IMP)answer_yes,
    .is_function = (IMP)answer_no,
    .catches = (IMP)catches,
    .converts_to_base = (IMP)answer_no,
};

const struct type_info __objc_id_type_info = {class_type_table.destructors, "@id"};

static struct cxx_exception *header_of_value(void *value) {
    return (struct cxx_exception *)value - 1;
}

id thrown_object(struct _Unwind_Exception *unwind) {
    if ((unwind->exception_class & ~1ull) != cxx_exception_class) {
        return nil;
    }
    void *value = unwind + 1;
    if (unwind->exception_class & 1) {
        value = header_of_value(value)->primary_value;
    }
    return header_of_value(value)->type == &__objc_id_type_info ? *(id *)value : nil;
}

static terminate_handler *previous_terminate_handler;
static _Atomic(uncaught_handler *) program_handler;

uncaught_handler *exchange_uncaught_handler(uncaught_handler *handler) {
    return atomic_exchange(&program_handler, handler);
}

static void terminate(void) {
    struct cxx_exception *exception = __cxa_get_globals()->caught;
    id object = exception ? thrown_object(&exception->unwind) : nil;
    if (!object) {
        previous_terminate_handler();
    }
    uncaught_handler *handler = program_handler;
    if (handler) {
        handler(object);
    }
    const char *name = native_responds(object, "reason") ? ns_describe(SEND(id, object, "name"))
                                                         : object_getClassName(object);
    sdk_abort("uncaught exception %s: %s", name, ns_describe(object));
}

static void install_terminate_handler(void) {
    previous_terminate_handler = set_terminate(terminate);
}

static void release_value(void *value) {
    native_release(*(id *)value);
}

void objc_exception_throw(id object) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_terminate_handler);
    id *value = __cxa_allocate_exception(sizeof *value);
    *value = native_retain(object);
    __cxa_throw(value, (void *)&__objc_id_type_info, release_value);
}

id objc_begin_catch(struct _Unwind_Exception *unwind) {
    __cxa_begin_catch(unwind);
    return thrown_object(unwind);
}

void objc_end_catch(void) {
    __cxa_end_catch();
}

void objc_exception_rethrow(struct _Unwind_Exception *unwind) {
    (void)unwind;
    __cxa_rethrow();
}

// At the end of @finally, Objective-C++ raises the caught exception again without __cxa_rethrow,
// so leaving the handler would free it in flight. The search for a handler has changed nothing yet,
// so it is abandoned here, and begun again through that function.
_Unwind_Reason_Code __gnustep_objcxx_personality_v0(int version, _Unwind_Action actions,
                                                    _Unwind_Exception_Class kind,
                                                    struct _Unwind_Exception *unwind,
                                                    struct _Unwind_Context *context) {
    struct cxx_thread_state *state = __cxa_get_globals();
    if (state->caught && &state->caught->unwind == unwind &&
        (kind & ~1ull) == cxx_exception_class && state->caught->handler_count > 0) {
        __cxa_rethrow();
    }
    return __gxx_personality_v0(version, actions, kind, unwind, context);
}
