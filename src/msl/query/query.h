// The front end as an editor sees it: problems, names and completions of source that may be unsaved
// and broken. This header is all that the language server includes of the compiler.
//
// Call these under `memory_guard`. Results are in the `arena` that is passed, but their paths and
// files last only as long as the analysis. Offsets count bytes, after any byte-order mark.
#pragma once

#include "base/source/diagnostics.h"
#include "msl/msl.h"

// Both functions are called on another thread, while the caller waits.
struct msl_file_provider {
    // Text to use in place of the file at `path`, which need not exist; or NULL to read the disk.
    // One file always gives one pointer, and its name is the path that ranges then have.
    const struct embedded_file *(*find_file)(void *context, const char *path);
    bool (*is_cancelled)(void *context); // Asked often.
    void *context;
};

// A translation unit: a main file, and how to compile it.
struct msl_query_unit {
    const char *path;
    struct msl_options options;
    struct msl_file_provider provider;
    bool is_draft; // Saves time by checking only one of the kernels from each template or macro.
};

struct msl_range {
    const char *path; // Without links. NULL for nowhere, or for the standard library.
    const struct source_file *file;
    uint32_t start, end;
};

// The size of the byte-order mark that the text begins with, or 0.
static inline size_t msl_mark_size(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

struct msl_analysis;

// Checks the whole unit, whatever errors it has. NULL if it was cancelled or memory ran out.
struct msl_analysis *msl_analyze(const struct msl_query_unit *unit);
void msl_analysis_destroy(struct msl_analysis *analysis);

// The files that were read, without the standard library's. NULL past the last.
const char *msl_analysis_file(const struct msl_analysis *analysis, size_t index);
// Whether it is a draft that has left something out.
bool msl_analysis_is_partial(const struct msl_analysis *analysis);
bool msl_analysis_has_errors(const struct msl_analysis *analysis);

struct msl_note {
    struct msl_range range;
    const char *message;
};

struct msl_problem {
    enum diagnostic_severity severity;
    // In the user's files: for a fault within the standard library, where it was used.
    struct msl_range range;
    // Where the main file includes or instantiates the code, if `range` is in a header.
    struct msl_range cause;
    const char *message;
    ARRAY(struct msl_note) notes;
};
typedef ARRAY(struct msl_problem) msl_problems;

msl_problems msl_query_problems(struct msl_analysis *analysis, struct arena *arena);

enum msl_item_kind {
    MSL_ITEM_NAMESPACE,
    MSL_ITEM_STRUCT,
    MSL_ITEM_ENUM,
    MSL_ITEM_ENUMERATOR,
    MSL_ITEM_TYPE,
    MSL_ITEM_FUNCTION,
    MSL_ITEM_METHOD,
    MSL_ITEM_VARIABLE,
    MSL_ITEM_FIELD,
    MSL_ITEM_KEYWORD,
    MSL_ITEM_ATTRIBUTE,
    MSL_ITEM_MACRO,
};

typedef ARRAY(struct msl_outline_item) msl_outline;
struct msl_outline_item {
    enum msl_item_kind kind;
    const char *name;
    const char *detail;
    struct msl_range range; // Of the whole declaration. It contains `name_range`.
    struct msl_range name_range;
    msl_outline children;
};

msl_outline msl_query_outline(struct msl_analysis *analysis, struct arena *arena, const char *path);

struct msl_description {
    const char *declaration; // As MSL.
    const char *layout;      // Size, alignment and offset as a sentence, or "".
};

// In a template or a macro, a name may have several meanings. The first few are described.
struct msl_hover {
    struct msl_range range;
    ARRAY(struct msl_description) meanings;
};

struct msl_hover msl_query_hover(struct msl_analysis *analysis, struct arena *arena,
                                 const char *path, uint32_t offset);

// What a name refers to. It outlives the analysis, and finds the same thing in other units.
struct msl_symbol {
    const char *name;
    ARRAY(struct msl_range) declarations; // Without `file`. Empty if the standard library has it.
    const char *link_name;                // If other units can name it without a shared header.
    bool is_defined;                      // In the unit that it was found in.
    bool is_local;
    bool is_member;
    bool is_function;
    bool is_macro;
};

// Returns the range of the name at `offset`, which has no path if nothing is known of one.
struct msl_range msl_query_symbol(struct msl_analysis *analysis, struct arena *arena,
                                  const char *path, uint32_t offset, struct msl_symbol *symbol);

// Where the standard library declares the name or defines the macro at `offset`, or nowhere. The
// path is the header's name, which is not on the disk.
struct msl_range msl_query_library_declaration(struct msl_analysis *analysis, const char *path,
                                               uint32_t offset);

// The header that an #include at `offset` names, or NULL.
const char *msl_query_included_file(struct msl_analysis *analysis, const char *path,
                                    uint32_t offset);

enum msl_meaning {
    MSL_MEANS_SYMBOL = 1,
    MSL_MEANS_OTHER = 2,
    MSL_MEANS_PASTED = 4, // A macro makes the symbol's name from this token and others.
};

struct msl_occurrence {
    struct msl_range range;
    // A set of `enum msl_meaning`. It is empty in code that was never checked: an inactive #if, or
    // a macro or a template that nothing uses.
    unsigned meanings;
    bool is_declaration;
    bool is_definition;
};

struct msl_occurrences {
    ARRAY(struct msl_occurrence) list;
    bool sees_symbol; // The unit declares it, or has a file that does.
};

// Every token outside comments and strings that is spelled `name`, and whether it means `symbol`.
struct msl_occurrences msl_query_occurrences(struct msl_analysis *analysis, struct arena *arena,
                                             const struct msl_symbol *symbol, const char *name);

// A hash of which declaration each name refers to. It ignores spelling, so a correct renaming keeps
// it, and one that hides or captures another name changes it. So does a change to a [[host_name]].
uint64_t msl_query_binding_hash(struct msl_analysis *analysis);

// Whether the text is one identifier, and not a keyword.
bool msl_query_is_identifier(struct arena *arena, const char *text);

// The next two compile the unit anew, as far as the cursor. The provider must have `path`.

struct msl_completion {
    enum msl_item_kind kind;
    const char *name;
    const char *detail;
    bool is_from_library;
};
typedef ARRAY(struct msl_completion) msl_completions;

// All the names that can stand at the cursor, whatever has been typed of one.
msl_completions msl_query_completions(const struct msl_query_unit *unit, struct arena *arena,
                                      const char *path, uint32_t offset);

struct msl_signature {
    const char *label;
    ARRAY(const char *) parameters; // Each is a part of the label.
};

struct msl_signatures {
    ARRAY(struct msl_signature) overloads;
    uint32_t argument; // The position of the one that holds the cursor.
};

// Of the innermost call around the cursor.
struct msl_signatures msl_query_signatures(const struct msl_query_unit *unit, struct arena *arena,
                                           const char *path, uint32_t offset);
