// Compiles a unit as far as one name, to see what could be written there.
//
// The word at the cursor is replaced by MSL_CURSOR_NAME. Wherever the checker looks that up,
// through any macros and templates, it calls `visit` in that very context, and the compilation
// ends.
#pragma once

#include "msl/query/analysis.h"

struct visible_macro {
    const char *name;
    const char *definition; // The first line of it, from the name on.
    bool is_from_library;
};

struct cursor_query {
    struct msl_analysis analysis; // First, so that the editor's functions can find the rest.
    const struct msl_query_unit *unit;
    struct arena *arena;
    const struct embedded_file *original;
    struct embedded_file marked;
    written_tokens tokens;              // Of `marked`.
    const struct written_token *cursor; // NULL in a comment, a literal or an #include.
    ARRAY(struct visible_macro) macros; // Those that are defined at the cursor.

    // The name is a member of `object`, or of `scope`, or is unqualified if both are NULL.
    void (*visit)(struct cursor_query *query, struct msl_checker *checker, struct msl_scope *scope,
                  type_ref object);
    void *result;
};

// Finds the file, and puts the cursor's name in it. The query needs its unit and its arena.
void msl_place_cursor(struct cursor_query *query, const char *path, uint32_t offset);
void msl_compile_to_cursor(struct cursor_query *query);
