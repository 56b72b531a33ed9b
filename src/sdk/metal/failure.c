#include "sdk/metal/bridge.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_UNSUPPORTED = 3
};

void metal_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("pewter: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

void *metal_refuse(const pw_error *failure) {
    if (failure->status == PW_STATUS_INVALID) {
        sdk_abort("error: %s [%s]", failure->message, failure->rule);
    }
    // A full heap is not reported, since allocators try a heap first and expect nil.
    if (!error_is(failure, RULE_HEAP_FULL)) {
        metal_print("error: %s [%s]", failure->message, failure->rule);
    }
    if (failure->status == PW_STATUS_UNSUPPORTED) {
        exit(EXIT_UNSUPPORTED);
    }
    return NULL;
}

// A program that passes no place for the error would otherwise go on with nil and no reason.
void *metal_set_error(void *error, const void *domain, NSInteger code, const pw_error *failure) {
    if (error) {
        *(void **)error = ns_error(domain, code, "%s", failure->message);
        return NULL;
    }
    if (failure->status == PW_STATUS_UNSUPPORTED) {
        return metal_refuse(failure);
    }
    metal_print("error: %s [%s]", failure->message, failure->rule);
    return NULL;
}

static MTLLibraryError library_code(const pw_error *failure) {
    switch (failure->status) {
    case PW_STATUS_UNSUPPORTED:
        return MTLLibraryErrorUnsupported;
    case PW_STATUS_FILE:
        return MTLLibraryErrorFileNotFound;
    case PW_STATUS_INVALID:
        return error_is(failure, RULE_UNKNOWN_FUNCTION) ? MTLLibraryErrorFunctionNotFound
                                                        : MTLLibraryErrorCompileFailure;
    default:
        return MTLLibraryErrorInternal;
    }
}

void *metal_set_library_error(void *error, const pw_error *failure) {
    return metal_set_error(error, MTLLibraryErrorDomain, library_code(failure), failure);
}
