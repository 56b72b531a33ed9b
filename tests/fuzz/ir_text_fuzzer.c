// The IR as text. What the parser accepts must be printed as text that it accepts again.
#include "fuzzer.h"
#include "ir/text/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pw_error error = {0};
    struct arena arena = {0};
    struct ir_shader *shader =
        ir_parse(arena_copy_string(&arena, (const char *)data, size), &error);
    if (shader) {
        struct ir_shader *again = ir_parse(ir_print(&arena, shader), &error);
        require(again, error.message);
        ir_shader_destroy(again);
    } else {
        require(error.message[0], "a failure has no message");
    }
    ir_shader_destroy(shader);
    arena_release(&arena);
    return 0;
}
