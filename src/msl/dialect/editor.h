// What the stages of the front end do differently for an editor (see query/query.h): they read
// unsaved files, go on after syntax errors, record what each name means, and can be cancelled.
#pragma once

#include "base/containers/map.h"
#include "base/embedded.h"
#include "base/memory.h"
#include "msl/preprocess/token.h"

struct msl_checker;
struct msl_scope;
struct msl_type;

// For completion, this name is written in place of the word at the cursor.
#define MSL_CURSOR_NAME "__pewter_cursor"

struct msl_editor {
    // The text to use in place of the file at `path`, or NULL. One file always gives one pointer.
    const struct embedded_file *(*find_file)(struct msl_editor *editor, const char *path);
    bool (*is_cancelled)(struct msl_editor *editor);
    // Called where the checker looks MSL_CURSOR_NAME up: among the members of `object`, else in
    // `scope`, or from the current scope if both are NULL. It does not return. May be NULL.
    void (*reach_cursor)(struct msl_editor *editor, struct msl_checker *checker,
                         struct msl_scope *scope, const struct msl_type *object);
    // Called before that for each macro that is defined at the cursor, or at the end of the file if
    // the cursor is in a directive. The position is that of its name in its #define.
    void (*see_macro)(struct msl_editor *editor, const char *name, struct source_position position);
    bool has_seen_macros;

    // See check/declarations/draft.c.
    bool is_draft;
    bool is_partial; // Something has been left out.
    uint32_t copy_count;
    struct map originals;

    // Names that code which was skipped may declare. Using one is not reported as a mistake.
    struct map lost_names;
    bool has_lost_header; // So any name may have been lost.

    // The name or member at the cursor. It is checked even if the statement around it is skipped.
    struct syntax_expression *cursor_expression;
    const struct msl_token *cursor_token;
};

// All of a compilation's memory is in arenas, so it can be left at any point, as when memory runs
// out. Its library is then good only for destroying.
static inline _Noreturn void msl_abandon_compilation(void) {
    memory_exhausted();
}

// `editor` may be NULL, here and below.
static inline void msl_poll_cancellation(struct msl_editor *editor) {
    if (editor && editor->is_cancelled(editor)) {
        msl_abandon_compilation();
    }
}

static inline bool msl_is_cursor(const struct msl_editor *editor,
                                 const struct msl_identifier *name) {
    return editor && editor->reach_cursor && name && strcmp(name->text, MSL_CURSOR_NAME) == 0;
}

static inline void msl_note_lost_header(struct msl_editor *editor) {
    if (editor) {
        editor->has_lost_header = true;
    }
}

static inline bool msl_is_lost_name(const struct msl_editor *editor,
                                    const struct msl_identifier *name) {
    return editor && (editor->has_lost_header || map_get_pointer(&editor->lost_names, name));
}
