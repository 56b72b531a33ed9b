// How a failure of the C API reaches a program written for Metal.
#pragma once

#include "base/error.h"
#include "sdk/objc/native.h"

// For a method with no way to report it. What Pewter lacks stops the program with status 3, and a
// broken rule aborts it, as Metal's assertions do. A lack of memory is printed, and gives nil.
void *metal_refuse(const pw_error *failure);

// For a method that takes an `NSError **`, which may be NULL. Returns nil.
void *metal_set_error(void *error, const void *domain, NSInteger code, const pw_error *failure);

// The same, in MTLLibraryErrorDomain, which serves libraries, functions and pipelines.
void *metal_set_library_error(void *error, const pw_error *failure);

// For a draw or a dispatch of nothing. The C API allows those, and so does Metal unless its debug
// layer is on: then this aborts.
void metal_note_empty_call(const char *what);

// Writes a line to standard error.
void metal_print(const char *format, ...) PRINTF_LIKE(1, 2);

// Calls a function of the C API, with an error as its last argument, and gives its result.
#define MUST_SUCCEED(function, ...)                                     \
    ({                                                                  \
        pw_error call_failure;                                          \
        call_failure.status = PW_STATUS_OK;                             \
        __auto_type call_result = function(__VA_ARGS__, &call_failure); \
        if (call_failure.status != PW_STATUS_OK) {                      \
            metal_refuse(&call_failure);                                \
        }                                                               \
        call_result;                                                    \
    })

// An argument that Metal does not allow to be nil.
#define REQUIRED(argument) \
    ((argument) ? (argument) : (sdk_abort("%s is nil in %s", #argument, __func__), (argument)))
