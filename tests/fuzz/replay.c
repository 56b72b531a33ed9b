// Stands in for libFuzzer: gives a target each file that is named, in a block of exactly its size.
#include "base/memory.h"
#include "fuzzer.h"
#include <sys/stat.h>

int main(int argument_count, char **arguments) {
    require(argument_count > 1, "there are no inputs");
    for (int i = 1; i < argument_count; i++) {
        puts(arguments[i]);
        fflush(stdout);
        struct stat status;
        FILE *file = fopen(arguments[i], "rb");
        require(file && fstat(fileno(file), &status) == 0, "cannot open the input");
        size_t size = status.st_size;
        uint8_t *data = memory_allocate(size, 1);
        require(data && fread(data, 1, size, file) == size, "cannot read the input");
        fclose(file);
        LLVMFuzzerTestOneInput(data, size);
        memory_free(data);
    }
    return 0;
}
