// How Pewter reports failure. The library never prints and never exits.
//
// A function that can fail takes a `pw_error *` last, and returns false or NULL after filling it.
// The pointer may be NULL. On success the error is left as it was.
#ifndef PEWTER_ERROR_H
#define PEWTER_ERROR_H

#ifdef __cplusplus
#define PW_API extern "C" __attribute__((visibility("default")))
#else
#define PW_API __attribute__((visibility("default")))
#endif

typedef enum pw_status {
    PW_STATUS_OK = 0,
    PW_STATUS_INVALID = 1,     // The input or the call breaks a rule.
    PW_STATUS_UNSUPPORTED = 2, // Valid Metal that Pewter or this device cannot run.
    PW_STATUS_OUT_OF_MEMORY = 3,
    PW_STATUS_FILE = 4,      // A file cannot be read or written.
    PW_STATUS_EXECUTION = 5, // Shader validation found an error, or the device was lost.
    PW_STATUS_TIMEOUT = 6,
    PW_STATUS_CANCELLED = 7,
    PW_STATUS_INTERNAL = 8, // A fault in Pewter itself.
} pw_status;

// A plain value, so that reporting a failure needs no allocation and nothing has to be released.
typedef struct pw_error {
    pw_status status;
    const char *rule;   // A stable name such as "buffer-too-short". Lives as long as the program.
    char message[2048]; // What is wrong and what to change, in UTF-8.
} pw_error;

#endif
