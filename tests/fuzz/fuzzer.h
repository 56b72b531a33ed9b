// What every fuzz target defines, and how it reports a fault that no sanitizer would see.
#pragma once

#include <pewter/error.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

// For a parser that takes a path. Replaces the file if there is one.
static inline void write_file(const char *path, const void *data, size_t size) {
    remove(path); // ext4 waits for the disk when a file is truncated and written again.
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0,
            "cannot write the input");
}

// One of several small parsers that share a target. An input's first byte is the parser's letter.
struct parser {
    char letter;
    // A zero byte follows the text, in a block of exactly that size.
    void (*parse)(char *text, size_t size);
};

// The table ends with a zero entry.
static inline void run_parser(const struct parser *parsers, const uint8_t *data, size_t size) {
    for (const struct parser *parser = parsers; size > 0 && parser->letter; parser++) {
        if (parser->letter == (char)data[0]) {
            static char *text; // Freed next time, since a parser may leave by a jump.
            free(text);
            text = calloc(size, 1);
            require(text, "out of memory");
            parser->parse(memcpy(text, data + 1, size - 1), size - 1);
        }
    }
}
