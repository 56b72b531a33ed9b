// An OBJ, MTL, PLY, STL or OFF file, as far as Pewter reads it before assimp does. The files that
// it names are looked for in the current folder.
#include "base/memory.h"
#include "fuzzer.h"
#include "scene/model/loader.h"

struct reading {
    struct loader loader;
    bool (*open)(struct loader *loader);
};

static void read_model(void *context) {
    struct reading *reading = context;
    if (!reading->open(&reading->loader)) {
        require_clean_refusal(reading->loader.error);
    }
}

static void open_as(const char *path, bool (*open)(struct loader *), const char *text,
                    size_t size) {
    write_file(path, text, size);
    pw_error error = {0};
    struct reading reading = {
        {memory_allocate(1, sizeof(pw_model)), path, .error = &error, .confinement = {path}}, open};
    memory_guard(read_model, &reading);
    ARRAY_FOR_EACH(allocation, &reading.loader.allocations) {
        memory_free(*allocation);
    }
    arena_release(&reading.loader.scratch);
    arena_release(&reading.loader.transient);
    pw_model_destroy(reading.loader.model);
}

static void parse_obj(char *text, size_t size) {
    write_file("input.mtl", "", 0);
    open_as("input.obj", wavefront_open, text, size);
}

static void parse_mtl(char *text, size_t size) {
    static const char model[] = "mtllib input.mtl\n";
    write_file("input.mtl", text, size);
    open_as("input.obj", wavefront_open, model, strlen(model));
}

static void parse_ply(char *text, size_t size) {
    open_as("input.ply", ply_open, text, size);
}

static void parse_stl(char *text, size_t size) {
    open_as("input.stl", stl_open, text, size);
}

static void parse_off(char *text, size_t size) {
    open_as("input.off", off_open, text, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct parser parsers[] = {
        {'o', parse_obj}, {'m', parse_mtl}, {'p', parse_ply},
        {'s', parse_stl}, {'f', parse_off}, {0},
    };
    run_parser(parsers, data, size);
    return 0;
}
