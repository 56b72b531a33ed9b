#include "msl/parse/standard_library.h"

#include "base/memory.h"
#include "base/system/process.h"
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// Only what the headers depend on is in the key, so a process has few variants.
struct variant_key {
    uint32_t language_version;
    bool is_fast_math;
    bool rounds_texture_writes_to_even;
    uint16_t is_whole; // A bool, widened so that the key has no padding.
};

struct variant {
    struct variant_key key;
    struct msl_precompiled precompiled;
    const struct variant *older;
};

static void precompile(void *context) {
    struct variant *variant = context;
    struct msl_precompiled *result = &variant->precompiled;
    struct arena *arena = &result->arena;
    const char *text = variant->key.is_whole ? "#include <metal_stdlib>\n" : "";
    result->sources.arena = arena;
    result->diagnostics = (struct diagnostics){.arena = arena, .sources = &result->sources};
    result->identifiers = msl_identifiers_create(arena, NULL);
    struct msl_preprocess_options options = {
        .text = text,
        .text_size = strlen(text),
        .implicit_header = MSL_IMPLICIT_HEADER,
        .precompiling = &result->headers,
        .dialect = msl_new_dialect(arena, &result->diagnostics,
                                   (struct language_standard){variant->key.language_version}),
        .is_fast_math = variant->key.is_fast_math,
        .rounds_texture_writes_to_even = variant->key.rounds_texture_writes_to_even,
    };
    result->headers.tokens =
        msl_preprocess(&options, &result->sources, result->identifiers, &result->diagnostics);
    result->parser = msl_parser_create(result->identifiers, options.dialect, NULL);
    msl_parse_precompiled(result->parser, &result->headers);
}

// NULL if memory runs out.
static const struct variant *find_or_add(struct variant_key key) {
    static const struct variant *newest;
    for (const struct variant *known = newest; known; known = known->older) {
        if (memcmp(&known->key, &key, sizeof key) == 0) {
            return known;
        }
    }
    struct variant *variant = memory_allocate(1, sizeof *variant);
    if (!variant) {
        return NULL;
    }
    *variant = (struct variant){.key = key, .older = newest};
    if (!memory_guard(precompile, variant)) {
        arena_release(&variant->precompiled.arena);
        memory_free(variant);
        return NULL;
    }
    newest = variant;
    return variant;
}

const struct msl_precompiled *msl_precompile(const struct msl_options *options, bool is_whole) {
    static struct process_mutex lock;
    uint32_t version = options->language_version ? options->language_version : MSL_DEFAULT_VERSION;
    process_mutex_lock(&lock);
    const struct variant *variant = find_or_add((struct variant_key){
        version, !options->precise_math, options->rounds_texture_writes_to_even, is_whole});
    process_mutex_unlock(&lock);
    if (!variant) {
        memory_exhausted();
    }
    return &variant->precompiled;
}

bool msl_stdlib_has_name(uint32_t language_version, const char *name) {
    const struct msl_precompiled *library =
        msl_precompile(&(struct msl_options){.language_version = language_version}, true);
    ARRAY_FOR_EACH(header, &library->headers.list) {
        ARRAY_FOR_EACH(macro, &(*header)->defined) {
            if (strcmp(macro->name->text, name) == 0) {
                return true;
            }
        }
    }
    return msl_precompiled_declares(library, name);
}

static bool mentions_include(const char *text, size_t length) {
    return memmem(text, length, "include", strlen("include")) ||
           memmem(text, length, "import", strlen("import"));
}

bool msl_may_include(const struct msl_source *source) {
    if (source->snapshot) {
        const struct embedded_file *main_file =
            &source->snapshot->files.items[source->snapshot->main_file];
        return mentions_include(main_file->contents, main_file->size);
    }
    if (source->text) {
        return mentions_include(source->text, source->length);
    }
    // What is wrong with the file is for the preprocessor to report.
    struct stat status;
    bool is_regular = source->path && stat(source->path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = is_regular ? fopen(source->path, "re") : NULL;
    if (!file) {
        return false;
    }
    char start[16 << 10];
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return length == sizeof start || mentions_include(start, length);
}
