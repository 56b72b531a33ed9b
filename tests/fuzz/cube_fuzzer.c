// A colour look-up table in the .cube format.
#include "fuzzer.h"
#include "post/color_table.h"
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pw_error error = {0};
    char *text = strndup((const char *)data, size);
    pw_color_table *table = color_table_parse(text, "input.cube", &error);
    if (!table) {
        require_clean_refusal(&error);
    }
    pw_color_table_destroy(table);
    free(text);
    return 0;
}
