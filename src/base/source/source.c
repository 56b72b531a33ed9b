// Hands out ranges of locations, and finds the file, line and column of one.
#include "base/source/source.h"

#include <string.h>

// Files lie below this and expansions above.
#define EXPANSIONS_START (1U << 30)

static void index_lines(struct arena *arena, struct source_file *file) {
    const char *end = file->text + file->size;
    ARRAY(uint32_t) starts = {0};
    for (const char *line = file->text; line;) {
        ARRAY_PUSH(arena, &starts, (uint32_t)(line - file->text));
        const char *newline = memchr(line, '\n', end - line);
        line = newline ? newline + 1 : NULL;
    }
    file->line_starts = starts.items;
    file->line_count = starts.count;
}

struct source_set source_extend(struct arena *arena, const struct source_set *base) {
    return (struct source_set){.arena = arena,
                               .file_space_used = base->file_space_used,
                               .expansion_space_used = base->expansion_space_used,
                               .base = base};
}

struct source_file *source_add_file(struct source_set *sources, const char *path, const char *text,
                                    size_t size) {
    if (size + 2 > EXPANSIONS_START - sources->file_space_used) {
        return NULL;
    }
    struct source_file *file = ARENA_NEW(sources->arena, struct source_file);
    file->path = path;
    file->text = text;
    file->size = size;
    file->start = sources->file_space_used + 1;
    index_lines(sources->arena, file);
    ARRAY_PUSH(sources->arena, &sources->files, file);
    sources->file_space_used += size + 1;
    return file;
}

source_location source_add_expansion(struct source_set *sources, struct source_expansion expansion,
                                     uint32_t size) {
    if (size > UINT32_MAX - EXPANSIONS_START - sources->expansion_space_used) {
        return 0;
    }
    expansion.start = EXPANSIONS_START + sources->expansion_space_used;
    ARRAY_PUSH(sources->arena, &sources->expansions, expansion);
    sources->expansion_space_used += size;
    return expansion.start;
}

// The last of `count` records, `stride` bytes apart and sorted by `first_key` and its like, whose
// key is at most `value`.
static uint32_t find_last_at_most(const uint32_t *first_key, size_t stride, uint32_t count,
                                  uint32_t value) {
    uint32_t low = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        if (*(const uint32_t *)((const char *)first_key + (low + half) * stride) <= value) {
            low += half;
        }
        count -= half;
    }
    return low;
}

const struct source_expansion *source_expansion_at(const struct source_set *sources,
                                                   source_location location) {
    if (sources->base && location < EXPANSIONS_START + sources->base->expansion_space_used) {
        sources = sources->base;
    }
    if (location < EXPANSIONS_START || sources->expansions.count == 0) {
        return NULL;
    }
    const struct source_expansion *all = sources->expansions.items;
    return all + find_last_at_most(&all->start, sizeof *all, sources->expansions.count, location);
}

static const struct source_file *file_at(const struct source_set *sources,
                                         source_location location) {
    if (location == 0 || location > sources->file_space_used) {
        return NULL;
    }
    if (sources->base && location <= sources->base->file_space_used) {
        sources = sources->base;
    }
    uint32_t low = 0;
    for (uint32_t count = sources->files.count; count > 1; count -= count / 2) {
        if (sources->files.items[low + count / 2]->start <= location) {
            low += count / 2;
        }
    }
    return sources->files.items[low];
}

static struct source_position position_at(const struct source_set *sources,
                                          source_location location) {
    const struct source_file *file = file_at(sources, location);
    if (!file) {
        return (struct source_position){0};
    }
    uint32_t offset = location - file->start;
    uint32_t line = find_last_at_most(file->line_starts, sizeof offset, file->line_count, offset);
    return (struct source_position){file, line + 1, offset - file->line_starts[line] + 1};
}

static source_location outermost_invocation(const struct source_set *sources,
                                            source_location location) {
    const struct source_expansion *expansion;
    while ((expansion = source_expansion_at(sources, location))) {
        location = expansion->invocation;
    }
    return location;
}

struct source_position source_resolve(const struct source_set *sources, source_location location) {
    return position_at(sources, outermost_invocation(sources, location));
}

struct source_position source_resolve_spelling(const struct source_set *sources,
                                               source_location location) {
    const struct source_expansion *expansion = source_expansion_at(sources, location);
    if (expansion) {
        location = expansion->spelling + (location - expansion->start);
    }
    return position_at(sources, location);
}

bool source_is_system(const struct source_set *sources, source_location location) {
    const struct source_file *file = file_at(sources, outermost_invocation(sources, location));
    return file && file->is_system;
}

const char *source_line_text(struct source_position position, size_t *length) {
    const char *line = position.file->text + position.file->line_starts[position.line - 1];
    *length = strcspn(line, "\r\n");
    return line;
}
