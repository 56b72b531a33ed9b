// The inside of an analysis, and what the files of this folder share.
#pragma once

#include "msl/check/names/uses.h"
#include "msl/driver/library.h"
#include "msl/query/query.h"

// What one or more declarations declare. Those that turn out to be the same are joined.
struct entity {
    struct entity *joined; // NULL for the one that stands for them all.
    const char *name;
    struct source_position position; // Of a declaration's spelling.
    const struct symbol *symbol;     // May be NULL.
};

struct binding {
    const struct msl_use *use;
    struct entity *entity;
    bool is_repeat; // The token has another binding to the entity, in another instantiation.
    struct binding *next;
};

// A token as it is written, before preprocessing.
struct written_token {
    uint32_t start, end;
    uint8_t kind;  // enum msl_token_kind
    name_ref word; // NULL unless it is an identifier or a keyword.
    bool starts_line;
    bool is_in_include;
    bool is_in_define;
    bool defines_macro; // The name after #define.
    bool is_macro_parameter;
    bool is_attribute; // The name of one, within [[ ]].
    struct binding *bindings;
};
typedef ARRAY(struct written_token) written_tokens;

struct user_file {
    const struct source_file *source;
    const char *path;
    written_tokens tokens; // Empty until `msl_file_tokens`.
};

struct msl_analysis {
    struct msl_editor editor; // First, so that the editor's functions can find the rest.
    struct msl_file_provider provider;
    struct msl_library *library;
    struct msl_checker *checker;
    ARRAY(struct user_file) files;
    struct map library_files; // Of user_file, by source: the headers that have been looked into.
    struct map entities;
    bool is_indexed;
};

// analysis.c

// Sets up the editor's functions.
struct msl_analysis msl_begin_analysis(const struct msl_query_unit *unit);
// These return NULL if the unit has no such file.
struct user_file *msl_file_at_path(const struct msl_analysis *analysis, const char *path);
struct user_file *msl_file_of_source(const struct msl_analysis *analysis,
                                     const struct source_file *source);
// Any file, with its tokens, even one of the standard library.
struct user_file *msl_scanned_file(struct msl_analysis *analysis, const struct source_file *source);
const written_tokens *msl_file_tokens(struct msl_analysis *analysis, struct user_file *file);
struct msl_range msl_token_range(const struct user_file *file, const struct written_token *token);
// Of the token at a position, or of the one that ends there.
struct msl_range msl_range_at(struct msl_analysis *analysis, struct source_position position);

static inline uint32_t msl_offset_of(struct source_position position) {
    return position.file->line_starts[position.line - 1] + position.column - 1;
}

// tokens.c

written_tokens msl_scan_tokens(struct msl_identifiers *identifiers, const char *text);
// The token that holds the offset, or else ends there; or NULL.
struct written_token *msl_token_at(const written_tokens *tokens, uint32_t offset);

// index.c

// Gives each written token its bindings, once.
void msl_index_names(struct msl_analysis *analysis);
// The identifier that holds the offset or ends there, with its bindings; or NULL.
const struct written_token *msl_name_at(struct msl_analysis *analysis, struct user_file *file,
                                        uint32_t offset);
// False for a candidate, if an overload was chosen.
bool msl_is_effective(const struct written_token *token, const struct binding *binding);
// The name in the #define that a token without bindings refers to, or nowhere.
struct msl_range msl_find_macro(struct msl_analysis *analysis, const struct user_file *file,
                                const struct written_token *token);
// The same, for a macro of the standard library or of the flags, if it was expanded at the token.
struct msl_range msl_find_outside_macro(struct msl_analysis *analysis, const struct user_file *file,
                                        const struct written_token *token);

// describe.c

// Whether the name is one that a program can spell, and not that of an operator or the like.
bool msl_is_plain_identifier(const char *name);
const char *msl_describe_written_type(struct arena *arena, const struct syntax_type *type);
struct msl_signature msl_describe_written_function(struct arena *arena,
                                                   const struct syntax_declaration *syntax);
struct msl_signature msl_describe_function(struct arena *arena,
                                           const struct msl_function *function);
// For a function, a template of one, or one that is deferred.
struct msl_signature msl_describe_overload(struct arena *arena, const struct symbol *symbol);
// The type of a symbol that is a type or a value, or NULL.
type_ref msl_type_of_symbol(const struct symbol *symbol);
// "" for NULL, and for the type of an error.
const char *msl_describe_type(struct arena *arena, type_ref type);
// Such as "float weights[4]", from "float[4]" and "weights".
const char *msl_declare_as(struct arena *arena, const char *type, const char *name);
