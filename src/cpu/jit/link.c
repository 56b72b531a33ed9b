// ORC places every section in one block that Pewter owns. Position-independent code refers only to
// that block, by relative addresses, so its bytes can be cached as they are and ORC can be dropped
// as soon as it has linked.
#include "cpu/jit/link.h"

const char *const cpu_function_names[CPU_CODE_MAX_FUNCTIONS] = {"pewter0", "pewter1", "pewter2",
                                                                "pewter3"};

struct linking {
    struct cpu_code *code;
    size_t used;
    bool calls_outside;
};

bool cpu_check_llvm_error(LLVMErrorRef failure, pw_error *error) {
    if (!failure) {
        return true;
    }
    char *message = llvm.GetErrorMessage(failure);
    error_set(error, RULE_LLVM_FAILED, "LLVM failed: %s", message);
    llvm.DisposeErrorMessage(message);
    return false;
}

static uint8_t *place_code(void *context, uintptr_t size, unsigned alignment, unsigned section,
                           const char *name) {
    (void)section;
    (void)name;
    struct linking *linking = context;
    size_t start = align_up(linking->used, MAXIMUM(alignment, 64));
    if (start + size > linking->code->memory_size) {
        return NULL;
    }
    linking->used = start + size;
    return (uint8_t *)linking->code->memory + start;
}

static uint8_t *place_data(void *context, uintptr_t size, unsigned alignment, unsigned section,
                           const char *name, LLVMBool is_read_only) {
    (void)is_read_only;
    return place_code(context, size, alignment, section, name);
}

// The block is sealed and released with its `cpu_code`, not by ORC.
static LLVMBool leave_unsealed(void *context, char **message) {
    (void)context;
    (void)message;
    return false;
}

static void leave_alone(void *context) {
    (void)context;
}

static void *share_context(void *context) {
    return context;
}

static LLVMOrcObjectLayerRef create_layer(void *context, LLVMOrcExecutionSessionRef session,
                                          const char *triple) {
    (void)triple;
    return llvm.OrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
        session, context, share_context, leave_alone, place_code, place_data, leave_unsealed,
        leave_alone);
}

static int note_outside_symbol(void *context, LLVMOrcSymbolStringPoolEntryRef name) {
    (void)name;
    ((struct linking *)context)->calls_outside = true;
    return true;
}

// Without this handler ORC would print the error. The lookup that caused it fails too, and that is
// reported.
static void drop_error(void *context, LLVMErrorRef failure) {
    (void)context;
    llvm.ConsumeError(failure);
}

static bool link_object(LLVMOrcLLJITRef jit, LLVMMemoryBufferRef object, struct linking *linking,
                        struct cpu_image_layout *layout, pw_error *error) {
    LLVMOrcJITDylibRef library = llvm.OrcLLJITGetMainJITDylib(jit);
    llvm.OrcExecutionSessionSetErrorReporter(llvm.OrcLLJITGetExecutionSession(jit), drop_error,
                                             NULL);
    LLVMOrcDefinitionGeneratorRef c_library = NULL;
    if (!cpu_check_llvm_error(llvm.OrcLLJITAddObjectFile(jit, library, object), error) ||
        !cpu_check_llvm_error(llvm.OrcCreateDynamicLibrarySearchGeneratorForProcess(
                                  &c_library, '\0', note_outside_symbol, linking),
                              error)) {
        return false;
    }
    llvm.OrcJITDylibAddGenerator(library, c_library);
    for (uint32_t i = 0; i < layout->function_count; i++) {
        LLVMOrcExecutorAddress address = 0;
        if (!cpu_check_llvm_error(llvm.OrcLLJITLookup(jit, &address, cpu_function_names[i]),
                                  error)) {
            return false;
        }
        layout->function_offsets[i] = (uint32_t)(address - (uintptr_t)linking->code->memory);
    }
    return true;
}

bool cpu_link(LLVMMemoryBufferRef object, struct cpu_code *code, struct cpu_image_layout *layout,
              bool *movable, pw_error *error) {
    // The linker adds alignment and stubs. A call's stub is smaller than its relocation, so twice
    // the object's size is enough.
    if (!cpu_image_reserve(code, 2 * llvm.GetBufferSize(object) + 4096)) {
        llvm.DisposeMemoryBuffer(object);
        return error_out_of_memory(error);
    }
    struct linking linking = {.code = code};
    LLVMOrcLLJITBuilderRef builder = llvm.OrcCreateLLJITBuilder();
    llvm.OrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create_layer, &linking);
    LLVMOrcLLJITRef jit = NULL;
    if (!cpu_check_llvm_error(llvm.OrcCreateLLJIT(&jit, builder), error)) {
        llvm.DisposeMemoryBuffer(object);
        return false;
    }
    bool linked = link_object(jit, object, &linking, layout, error);
    layout->size = (uint32_t)linking.used;
    *movable = !linking.calls_outside;
    return cpu_check_llvm_error(llvm.OrcDisposeLLJIT(jit), error) && linked;
}
