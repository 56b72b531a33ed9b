// Records and replays the files that were read, and writes the output as text: see msl/snapshot.h.
#include "msl/preprocess/preprocessor.h"

#include <string.h>

static struct msl_header_lookup describe_lookup(const struct preprocessor *preprocessor,
                                                struct header_name name, enum include_kind kind) {
    bool has_includer = preprocessor->open_files.count > 0;
    return (struct msl_header_lookup){
        .includer = has_includer ? ARRAY_LAST(&preprocessor->open_files).file->source->path : "",
        .name = name.path,
        .is_angled = name.is_angled,
        .is_next = kind == INCLUDE_NEXT,
        .file = MSL_FILE_NOT_READ,
    };
}

static struct map_entry *entry_for(struct preprocessor *preprocessor, struct map *map,
                                   const struct msl_header_lookup *lookup) {
    const char *key =
        arena_format(preprocessor->arena, "%d%d%zu:%s%s", lookup->is_angled, lookup->is_next,
                     strlen(lookup->includer), lookup->includer, lookup->name);
    return map_insert(preprocessor->arena, map, key, strlen(key));
}

// Of two records of one search the later counts: it is the #include after a __has_include.
const struct msl_header_lookup *msl_replay_lookup(struct preprocessor *preprocessor,
                                                  struct header_name name, enum include_kind kind) {
    const struct msl_snapshot *snapshot = preprocessor->options->replayed;
    if (!snapshot) {
        return NULL;
    }
    struct map *lookups = &preprocessor->replayed_lookups;
    if (lookups->count == 0) {
        ARRAY_FOR_EACH(lookup, &snapshot->lookups) {
            entry_for(preprocessor, lookups, lookup)->value = lookup;
        }
    }
    struct msl_header_lookup wanted = describe_lookup(preprocessor, name, kind);
    return entry_for(preprocessor, lookups, &wanted)->value;
}

uint32_t msl_record_file(struct preprocessor *preprocessor, struct cached_file *file) {
    struct msl_snapshot *snapshot = preprocessor->options->recorded;
    if (!file->recorded_number) {
        const struct source_file *source = file->source;
        ARRAY_PUSH(preprocessor->arena, &snapshot->files,
                   {source->path, source->text, source->size});
        file->recorded_number = snapshot->files.count;
    }
    return file->recorded_number - 1;
}

void msl_record_lookup(struct preprocessor *preprocessor, struct header_name name,
                       enum include_kind kind, struct cached_file *file) {
    struct msl_snapshot *snapshot = preprocessor->options->recorded;
    if (!snapshot) {
        return;
    }
    struct msl_header_lookup lookup = describe_lookup(preprocessor, name, kind);
    lookup.file = file ? msl_record_file(preprocessor, file) : MSL_FILE_NOT_READ;
    struct map_entry *entry = entry_for(preprocessor, &preprocessor->recorded_lookups, &lookup);
    const struct msl_header_lookup *earlier = entry->value;
    if (!earlier || (file && earlier->file == MSL_FILE_NOT_READ)) {
        lookup.name = arena_copy_string(preprocessor->arena, name.path, strlen(name.path));
        entry->value = arena_copy(preprocessor->arena, &lookup, sizeof lookup);
        ARRAY_PUSH(preprocessor->arena, &snapshot->lookups, lookup);
    }
}

// The text that goes on at `location`, or NULL if that is not to be transcribed.
static struct text *transcript_at(const struct preprocessor *preprocessor,
                                  source_location location) {
    struct msl_transcript *transcript = preprocessor->options->transcript;
    return transcript && location && !source_is_system(preprocessor->sources, location)
               ? &transcript->text
               : NULL;
}

static void begin_line(struct preprocessor *preprocessor, struct text *text) {
    text_append(text, text->length > 0 ? "\n" : "");
    preprocessor->transcribed = (struct source_position){0};
}

void msl_transcribe_token(struct preprocessor *preprocessor, const struct msl_token *token) {
    struct text *text = transcript_at(preprocessor, token->location);
    if (!text || token->kind == TOKEN_PRAGMA_UNROLL || token->kind == TOKEN_PRAGMA_NO_UNROLL) {
        return;
    }
    struct source_position position = source_resolve(preprocessor->sources, token->location);
    const char *spelling = msl_token_spelling(token);
    struct source_position last = preprocessor->transcribed;
    // Tokens that did not touch in the source might read as one if they touched here.
    if (position.file != last.file || position.line != last.line) {
        begin_line(preprocessor, text);
    } else if (position.column != last.column ||
               source_expansion_at(preprocessor->sources, token->location)) {
        text_append(text, " ");
    }
    text_append(text, spelling);
    bool is_expanded = source_expansion_at(preprocessor->sources, token->location);
    position.column = is_expanded ? 0 : position.column + strlen(spelling);
    preprocessor->transcribed = position;
}

void msl_transcribe_pragma(struct preprocessor *preprocessor, const struct msl_token *line) {
    struct text *text = transcript_at(preprocessor, line->location);
    if (!text || msl_token_is(line, "once")) {
        return;
    }
    begin_line(preprocessor, text);
    text_append(text, "#pragma");
    for (; line->kind != TOKEN_END; line++) {
        text_format(text, " %s", msl_token_spelling(line));
    }
}

void msl_transcribe_include(struct preprocessor *preprocessor, struct header_name name,
                            const struct cached_file *file) {
    struct msl_transcript *transcript = preprocessor->options->transcript;
    if (transcript && !file->source->is_system) {
        struct arena *arena = transcript->text.arena;
        const char *path = file->source->path;
        ARRAY_PUSH(arena, &transcript->files,
                   {arena_copy_string(arena, path, strlen(path)),
                    name.location ? preprocessor->open_files.count : 1});
    } else if (transcript_at(preprocessor, name.location)) {
        begin_line(preprocessor, &transcript->text);
        text_format(&transcript->text, "#include <%s>", name.path);
    }
}
