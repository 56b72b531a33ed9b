// A NumPy array, whose shape must then agree with its data.
#include "base/memory.h"
#include "fuzzer.h"
#include "image/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pw_error error = {0};
    struct npy_array array;
    if (!npy_decode(&array, data, size, "input.npy", &error)) {
        require_clean_refusal(&error);
        return 0;
    }
    require(npy_count(&array) <= size / array.item_size, "more elements than bytes");
    for (uint64_t i = 0; i < npy_count(&array); i++) {
        npy_get(&array, i);
    }
    memory_free(array.data);
    return 0;
}
