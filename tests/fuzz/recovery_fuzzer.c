// Source text as an editor has it: checked despite its syntax errors, then asked every kind of
// query.
#include "base/memory.h"
#include "fuzzer.h"
#include "msl/query/query.h"

#define PATH "/fuzzed.metal"

static const struct embedded_file *find_file(void *context, const char *path) {
    return strcmp(path, PATH) == 0 ? context : NULL;
}

static bool is_cancelled(void *context) {
    (void)context;
    return false;
}

static void require_within(struct msl_range range) {
    require(!range.path || (range.start <= range.end && range.end <= range.file->size),
            "a range leaves its file");
}

static void require_nested(const msl_outline *outline) {
    ARRAY_FOR_EACH(item, outline) {
        require_within(item->range);
        require(item->range.start <= item->name_range.start &&
                    item->name_range.end <= item->range.end,
                "a name is outside its declaration");
        require_nested(&item->children);
    }
}

static void ask_at(struct msl_analysis *analysis, struct arena *arena, uint32_t offset) {
    require_within(msl_query_hover(analysis, arena, PATH, offset).range);
    require_within(msl_query_library_declaration(analysis, PATH, offset));
    struct msl_symbol symbol;
    if (msl_query_symbol(analysis, arena, PATH, offset, &symbol).path) {
        struct msl_occurrences found = msl_query_occurrences(analysis, arena, &symbol, symbol.name);
        ARRAY_FOR_EACH(occurrence, &found.list) {
            require_within(occurrence->range);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct embedded_file file = {PATH, arena_copy_string(&arena, (const char *)data, size), size};
    struct msl_query_unit unit = {PATH, .provider = {find_file, is_cancelled, &file}};
    struct msl_analysis *analysis = msl_analyze(&unit);
    require(analysis, "there is no analysis");
    msl_problems problems = msl_query_problems(analysis, &arena);
    ARRAY_FOR_EACH(problem, &problems) {
        require_within(problem->range);
    }
    msl_outline outline = msl_query_outline(analysis, &arena, PATH);
    require_nested(&outline);
    for (size_t offset = 0; offset < size; offset += 1 + size / 64) {
        ask_at(analysis, &arena, offset);
    }
    msl_query_binding_hash(analysis);
    msl_analysis_destroy(analysis);
    uint32_t cursor = size ? (data[0] * 257 + data[size - 1] + size * 31) % size : 0;
    msl_query_completions(&unit, &arena, PATH, cursor);
    msl_query_signatures(&unit, &arena, PATH, cursor);
    arena_release(&arena);
    return 0;
}
