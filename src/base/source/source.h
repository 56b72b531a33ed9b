// Source files, and positions in them that fit in 32 bits.
//
// Every file and every macro expansion is given its own range of one space of numbers, so a
// position needs no table of its own, and still tells through which macros it came.
#pragma once

#include "base/containers/array.h"

// Zero is nowhere.
typedef uint32_t source_location;

struct source_file {
    const char *path;
    const char *text; // Without a byte-order mark, and followed by a zero byte.
    uint32_t size;
    source_location start;       // Of text[0].
    source_location included_at; // Zero for a main file.
    bool is_system;              // Part of the standard library.
    const uint32_t *line_starts;
    uint32_t line_count;
};

// One use of a macro. Tokens of its arguments keep the locations that they had.
struct source_expansion {
    source_location start;
    source_location spelling;   // Where the body begins in the definition; `start` stands for it.
    source_location invocation; // Where the macro was named, which may be in another expansion.
    const char *macro_name;
};

// `struct source_set sources = {.arena = arena};` Any number of compiled files may share one.
// Resolving changes nothing, so threads may resolve at once while none adds.
struct source_set {
    struct arena *arena;
    ARRAY(struct source_file *) files;
    ARRAY(struct source_expansion) expansions;
    uint32_t file_space_used;
    uint32_t expansion_space_used;
    const struct source_set *base; // Holds the locations below those of this set. May be NULL.
};

// A set that begins with all the locations of `base`, which must not grow afterwards.
struct source_set source_extend(struct arena *arena, const struct source_set *base);

// Lines and columns count from 1, columns in bytes. `file` is NULL for nowhere.
struct source_position {
    const struct source_file *file;
    uint32_t line;
    uint32_t column;
};

// `path` and `text` must last as long as the set, and a zero byte must follow the text. Returns
// NULL when the set is full, at 1 GiB.
struct source_file *source_add_file(struct source_set *sources, const char *path, const char *text,
                                    size_t size);

// Reserves `size` locations for an expansion and returns the first, or zero when the set is full.
source_location source_add_expansion(struct source_set *sources, struct source_expansion expansion,
                                     uint32_t size);

// The expansion that produced a location, or NULL if it is directly in a file.
const struct source_expansion *source_expansion_at(const struct source_set *sources,
                                                   source_location location);

// The place to show a user: for a token of a macro's body, where the outermost macro was used.
struct source_position source_resolve(const struct source_set *sources, source_location location);

// Where the characters are written: for a token of a macro's body, in the definition.
struct source_position source_resolve_spelling(const struct source_set *sources,
                                               source_location location);

// True if `source_resolve` would give a file of the standard library.
bool source_is_system(const struct source_set *sources, source_location location);

// The text of a position's line, without its line ending.
const char *source_line_text(struct source_position position, size_t *length);
