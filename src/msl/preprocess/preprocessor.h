// The state that the preprocessor's files share.
//
// Tokens pass through three layers: `read_file_token` obeys directives, `read_token` adds the
// results of macros that are waiting to be rescanned, and `expand_token` starts new expansions.
#pragma once

#include "base/containers/map.h"
#include "msl/preprocess/lexer.h"
#include "msl/preprocess/preprocess.h"

enum builtin_macro {
    BUILTIN_NONE,
    BUILTIN_LINE,
    BUILTIN_FILE,
    BUILTIN_COUNTER,
    BUILTIN_PRAGMA, // This and the rest are defined, but are operators that never expand.
    BUILTIN_HAS_INCLUDE,
    BUILTIN_HAS_ATTRIBUTE,
    BUILTIN_HAS_FEATURE,
    BUILTIN_HAS_NOTHING,
};

struct msl_macro {
    struct msl_identifier *name;
    source_location location;
    enum builtin_macro builtin;
    bool is_function_like;
    bool is_variadic; // The last parameter takes the remaining arguments.
    bool is_expanding;
    bool is_system;
    // If false, the standard library does not see it, so `-D T=float` is harmless.
    bool reaches_library;
    uint32_t parameter_count;
    msl_tokens body;
    int *parameter_of; // For each token of the body, the parameter that it names, or -1.
};

struct macro_slot {
    struct msl_macro *macro;
    // While headers are precompiled: the last that looked the name up, and the last that set it.
    const struct msl_precompiled_header *found_by, *defined_by;
};

struct cached_file {
    struct source_file *source;
    uint32_t recorded_number; // Its position in the snapshot being recorded, plus one.
    bool was_entered;
    bool is_once_only;
};

struct open_file {
    struct cached_file *file;
    struct msl_lexer lexer;
    uint32_t outer_conditional_count;
    int64_t line_adjustment; // By #line.
    bool may_be_at_body;     // Its last directive was an #include or `#pragma once`.
};

struct conditional {
    source_location location;
    bool was_taken;
    bool has_else;
};

// Tokens to be read before the file's.
struct pending_tokens {
    msl_tokens tokens;
    uint32_t next;

    // The macro that made them. Without one the list is read in isolation: it ends in TOKEN_END
    // until it is popped.
    struct msl_macro *macro;
};

struct preprocessor {
    const struct msl_preprocess_options *options;
    struct arena *arena;
    struct source_set *sources;
    struct msl_identifiers *identifiers;
    struct diagnostics *diagnostics;

    struct arena *macro_arena;
    ARRAY(struct macro_slot) macros; // By the index of their names.

    struct map files;                   // Of cached_file, by identity.
    struct map replayed_lookups;        // Of msl_header_lookup.
    struct map recorded_lookups;        // Those that are in the snapshot already.
    struct source_position transcribed; // Where the last token in the transcript ended.
    ARRAY(struct open_file) open_files;
    ARRAY(struct conditional) conditionals;
    ARRAY(struct pending_tokens) pending;
    ARRAY(msl_tokens) spare_lists;
    ARRAY(struct macro_argument) arguments; // Of all the calls being expanded.
    struct map saved_macros;                // By `#pragma push_macro`.
    struct msl_token unread;                // TOKEN_END if none.
    struct text scratch;

    source_location end_location;
    uint32_t token_count;
    uint32_t include_count;
    uint32_t macro_depth;
    uint32_t counter;
    // For every token that goes out.
    uint8_t math_flags;
    uint8_t alignment_limit;
    ARRAY(uint8_t) pushed_alignment_limits;
    ARRAY(uint8_t) outer_math_flags; // A floating-point pragma lasts to the end of its block.
    msl_tokens output;

    struct msl_precompiled_header *recorded_header; // The one being precompiled, or NULL.
    // Precompiled headers refer to one another, so none can follow one that was read again.
    bool has_reread_declarations;
    bool has_stopped;
};

// preprocess.c

// Reports an error after which nothing more is read.
void msl_preprocessor_stop(struct preprocessor *preprocessor, source_location location,
                           const char *format, ...) PRINTF_LIKE(3, 4);
// The same, for a mistake that is usual while typing: for an editor, preprocessing goes on.
void msl_stop_unless_editing(struct preprocessor *preprocessor, source_location location,
                             const char *message);

// Counts work against MSL_TOKEN_LIMIT. Returns false once the preprocessor has stopped.
bool msl_count_tokens(struct preprocessor *preprocessor, uint32_t count, source_location location);

// Lists are recycled, since macro-heavy files make millions of short-lived ones.
msl_tokens msl_borrow_list(struct preprocessor *preprocessor);
void msl_return_list(struct preprocessor *preprocessor, msl_tokens list);

bool msl_token_is(const struct msl_token *token, const char *word);

// include.c

enum include_kind {
    INCLUDE_PLAIN,
    INCLUDE_IMPORT,
    INCLUDE_NEXT,
};

struct header_name {
    const char *path;
    bool is_angled;
    source_location location;
};

void msl_enter_main_file(struct preprocessor *preprocessor);
void msl_enter_text(struct preprocessor *preprocessor, const char *name, const char *text);
void msl_include(struct preprocessor *preprocessor, struct header_name name,
                 enum include_kind kind);
bool msl_header_exists(struct preprocessor *preprocessor, struct header_name name);

// Reads `"name"` or `<name>`, or a macro that gives one, from the pending tokens.
bool msl_read_header_name(struct preprocessor *preprocessor, source_location location,
                          struct header_name *name);

// directives.c

struct msl_token msl_read_file_token(struct preprocessor *preprocessor);

// define.c

// `line` holds the tokens after the directive's name, and ends with TOKEN_END.
void msl_define_macro(struct preprocessor *preprocessor, const struct msl_token *line);
bool msl_expect_macro_name(struct preprocessor *preprocessor, const struct msl_token *token);
bool msl_macros_are_alike(const struct msl_macro *first, const struct msl_macro *second);

// The slot is valid until the next call.
struct macro_slot *msl_macro_slot(struct preprocessor *preprocessor,
                                  const struct msl_identifier *name);
// `macro` is NULL to undefine the name.
void msl_set_macro(struct preprocessor *preprocessor, const struct msl_identifier *name,
                   struct msl_macro *macro);
// For #ifdef and `defined`.
bool msl_is_defined(struct preprocessor *preprocessor, const struct msl_identifier *name);

// The macro of that name, or NULL. A precompiled header does not record this as a lookup.
static inline struct msl_macro *msl_peek_macro(const struct preprocessor *preprocessor,
                                               const struct msl_identifier *name) {
    return name && name->index < preprocessor->macros.count
               ? preprocessor->macros.items[name->index].macro
               : NULL;
}

// expand.c

struct macro_argument {
    uint32_t first; // In the list of the call's tokens.
    uint32_t count;
    bool is_expanded;
    msl_tokens expanded;
};

struct msl_token msl_read_token(struct preprocessor *preprocessor);
struct msl_token msl_expand_token(struct preprocessor *preprocessor);

// Makes `tokens` all that can be read, until `msl_end_isolation` is given the result.
uint32_t msl_begin_isolation(struct preprocessor *preprocessor, struct msl_token *tokens,
                             uint32_t count);
void msl_end_isolation(struct preprocessor *preprocessor, uint32_t mark);

// condition.c

// Evaluates the pending tokens as the expression of an #if.
bool msl_evaluate_condition(struct preprocessor *preprocessor, source_location location);

// pragma.c

// `line` ends with TOKEN_END. These return a token for the parser, or TOKEN_END.
struct msl_token msl_obey_pragma(struct preprocessor *preprocessor, const struct msl_token *line);
struct msl_token msl_obey_pragma_operator(struct preprocessor *preprocessor,
                                          source_location location);

// precompiled.c

// The file with this text among the precompiled headers, or NULL.
struct source_file *msl_precompiled_source(const struct preprocessor *preprocessor,
                                           const char *text);
// For a file that `may_be_at_body`. Returns a TOKEN_PRECOMPILED, or TOKEN_END.
struct msl_token msl_begin_body(struct preprocessor *preprocessor, struct open_file *file);
void msl_end_header(struct preprocessor *preprocessor);
// Only while there is a `recorded_header`.
void msl_record_macro_lookup(struct preprocessor *preprocessor, const struct msl_identifier *name,
                             bool sees_user_macros);

// record.c. Each of these does nothing unless the options ask for it.

// What a search for the header found when the snapshot was made, or NULL if it found no file.
const struct msl_header_lookup *msl_replay_lookup(struct preprocessor *preprocessor,
                                                  struct header_name name, enum include_kind kind);
// Returns the file's position in the snapshot, of which there must be one.
uint32_t msl_record_file(struct preprocessor *preprocessor, struct cached_file *file);
// `file` is NULL if the source only asked whether the header exists.
void msl_record_lookup(struct preprocessor *preprocessor, struct header_name name,
                       enum include_kind kind, struct cached_file *file);

void msl_transcribe_token(struct preprocessor *preprocessor, const struct msl_token *token);
void msl_transcribe_pragma(struct preprocessor *preprocessor, const struct msl_token *line);
void msl_transcribe_include(struct preprocessor *preprocessor, struct header_name name,
                            const struct cached_file *file);
