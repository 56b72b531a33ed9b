// What every fuzz target defines, and how it reports a fault that no sanitizer would see.
#pragma once

#include <pewter/error.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "fault: %s\n", message);
        abort();
    }
}

// Any input may be refused, but with a message, and never for a fault in Pewter.
static inline void require_clean_refusal(const pw_error *error) {
    require(error->status != PW_STATUS_OK && error->message[0], "a failure has no message");
    require(error->status != PW_STATUS_INTERNAL, error->message);
}
