// A stored library. One that opens must be written and opened again with the same entry points.
#include "fuzzer.h"
#include <endian.h>
#include <pewter/pewter.h>
#include <string.h>
#include <xxhash.h>

enum {
    TRAILER_SIZE = 12
};

static void use_library(const uint8_t *data, size_t size) {
    pw_error error = {0};
    pw_library *library = pw_library_create_with_data(data, size, &error);
    if (!library) {
        require_clean_refusal(&error);
        return;
    }
    size_t count = pw_library_function_count(library);
    pw_data *stored = pw_library_serialize(library, &error);
    require(stored, error.message);
    pw_library *again =
        pw_library_create_with_data(pw_data_bytes(stored), pw_data_size(stored), &error);
    require(again && pw_library_function_count(again) == count, "it does not open again");
    if (count > 0 &&
        !pw_library_reflect_function(again, pw_library_function_name(library, count - 1), &error)) {
        require_clean_refusal(&error);
    }
    pw_release(again);
    pw_release(stored);
    pw_release(library);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    use_library(data, size);
    // No mutation would get past the checksum, so it is also tried with the right one.
    if (size >= TRAILER_SIZE) {
        uint8_t *repaired = memcpy(malloc(size), data, size);
        uint64_t checksum = htole64(XXH64(data, size - TRAILER_SIZE, 0));
        memcpy(repaired + size - TRAILER_SIZE, &checksum, sizeof checksum);
        use_library(repaired, size);
        free(repaired);
    }
    return 0;
}
