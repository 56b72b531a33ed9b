// The memory that machine code lives in: never writable and executable at once.
#include "cpu/jit/image.h"

#include "base/memory.h"
#include <string.h>
#include <sys/mman.h>

bool cpu_image_reserve(struct cpu_code *code, size_t size) {
    if (memory_should_fail()) {
        return false;
    }
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    code->memory = memory;
    code->memory_size = size;
    return true;
}

bool cpu_image_seal(struct cpu_code *code, const struct cpu_image_layout *layout) {
    char *memory = code->memory;
    for (uint32_t i = 0; i < layout->function_count; i++) {
        void *address = memory + layout->function_offsets[i];
        memcpy(&code->functions[i], &address, sizeof address);
    }
    memcpy(code->metadata, layout->metadata, sizeof code->metadata);
    __builtin___clear_cache(memory, memory + layout->size);
    return mprotect(memory, code->memory_size, PROT_READ | PROT_EXEC) == 0;
}

void cpu_code_release(struct cpu_code *code) {
    if (code->memory) {
        munmap(code->memory, code->memory_size);
    }
    *code = (struct cpu_code){0};
}
