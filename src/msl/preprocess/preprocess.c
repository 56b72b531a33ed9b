// Sets the preprocessor up, with its predefined macros, and collects what it gives out.
#include "ir/interface/matrix_layout.h"
#include "ir/types.h"
#include "msl/dialect/editor.h"
#include "msl/preprocess/preprocessor.h"

#include <string.h>

#define QUOTED(text) #text
#define EXPANDED(text) QUOTED(text)
static const char matrix_layout[] = "#define __pewter_matrix_row(lane) " EXPANDED(
    IR_MATRIX_ROW(lane)) "\n"
                         "#define __pewter_matrix_first_column(lane) " EXPANDED(
                             IR_MATRIX_FIRST_COLUMN(lane)) "\n";

static const char fixed_definitions[] = "#define __METAL__ 1\n"
                                        "#define __AIR64__ 1\n"
                                        "#define __APPLE__ 1\n"
                                        "#define __PEWTER__ 1\n"
                                        "#define __clang__ 1\n"
                                        "#define __LP64__ 1\n"
                                        "#define __LITTLE_ENDIAN__ 1\n"
                                        "#define __ORDER_LITTLE_ENDIAN__ 1234\n"
                                        "#define __ORDER_BIG_ENDIAN__ 4321\n"
                                        "#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__\n"
                                        "#define __extension__\n";

static const struct {
    const char *name;
    enum builtin_macro builtin;
} builtin_macros[] = {
    {"__LINE__", BUILTIN_LINE},
    {"__FILE__", BUILTIN_FILE},
    {"__COUNTER__", BUILTIN_COUNTER},
    {"_Pragma", BUILTIN_PRAGMA},
    {"__has_include", BUILTIN_HAS_INCLUDE},
    {"__has_attribute", BUILTIN_HAS_ATTRIBUTE},
    {"__has_cpp_attribute", BUILTIN_HAS_ATTRIBUTE},
    {"__has_feature", BUILTIN_HAS_FEATURE},
    {"__has_extension", BUILTIN_HAS_FEATURE},
    {"__has_builtin", BUILTIN_HAS_NOTHING},
    {"__has_warning", BUILTIN_HAS_NOTHING},
};

void msl_preprocessor_stop(struct preprocessor *preprocessor, source_location location,
                           const char *format, ...) {
    if (preprocessor->has_stopped) {
        return;
    }
    preprocessor->has_stopped = true;
    va_list arguments;
    va_start(arguments, format);
    diagnostics_report_list(preprocessor->diagnostics, DIAGNOSTIC_ERROR, location, format,
                            arguments);
    va_end(arguments);
}

void msl_stop_unless_editing(struct preprocessor *preprocessor, source_location location,
                             const char *message) {
    bool goes_on = preprocessor->options->dialect->editor && !preprocessor->has_stopped;
    msl_preprocessor_stop(preprocessor, location, "%s", message);
    preprocessor->has_stopped = !goes_on;
}

bool msl_count_tokens(struct preprocessor *preprocessor, uint32_t count, source_location location) {
    preprocessor->token_count += count;
    if (preprocessor->token_count > MSL_TOKEN_LIMIT) {
        msl_preprocessor_stop(preprocessor, location,
                              "the source and its macro expansions exceed the limit of %d tokens",
                              MSL_TOKEN_LIMIT);
    }
    return !preprocessor->has_stopped;
}

msl_tokens msl_borrow_list(struct preprocessor *preprocessor) {
    if (preprocessor->spare_lists.count == 0) {
        return (msl_tokens){0};
    }
    return preprocessor->spare_lists.items[--preprocessor->spare_lists.count];
}

void msl_return_list(struct preprocessor *preprocessor, msl_tokens list) {
    list.count = 0;
    if (list.capacity > 0) {
        ARRAY_PUSH(preprocessor->arena, &preprocessor->spare_lists, list);
    }
}

bool msl_token_is(const struct msl_token *token, const char *word) {
    return (token->flags & TOKEN_IS_WORD) && strcmp(token->spelling->text, word) == 0;
}

static void define_builtins(struct preprocessor *preprocessor) {
    for (size_t i = 0; i < COUNT_OF(builtin_macros); i++) {
        struct msl_macro *macro = ARENA_NEW(preprocessor->macro_arena, struct msl_macro);
        macro->name = msl_intern_string(preprocessor->identifiers, builtin_macros[i].name);
        macro->builtin = builtin_macros[i].builtin;
        msl_set_macro(preprocessor, macro->name, macro);
    }
}

static const char *predefined_text(const struct preprocessor *preprocessor) {
    const struct msl_preprocess_options *options = preprocessor->options;
    struct text text = {.arena = preprocessor->arena};
    text_append(&text, fixed_definitions);
    text_append(&text, matrix_layout);
    text_format(&text, "#define __pewter_lane_count %d\n", IR_LANE_COUNT);
    text_format(&text, "#define __PEWTER_WRITES_ROUND_TO_EVEN %d\n",
                options->rounds_texture_writes_to_even);
    msl_define_version_macros(options->dialect, &text);
    if (options->is_fast_math) {
        text_append(&text, "#define __FAST_MATH__ 1\n#define __METAL_FAST_MATH__ 1\n");
    }
    for (size_t i = 0; i < options->definition_count; i++) {
        // As with other compilers, a definition ends at a line break.
        const char *definition = options->definitions[i];
        int name_length = (int)strcspn(definition, "=\r\n");
        const char *value = definition[name_length] == '=' ? definition + name_length + 1 : "1";
        text_format(&text, "#define %.*s %.*s\n\n", name_length, definition,
                    (int)strcspn(value, "\r\n"), value);
    }
    return text_string(&text);
}

static void report_invalid_token(struct preprocessor *preprocessor, const struct msl_token *token) {
    unsigned char first = token->spelling->text[0];
    const char *quote = strpbrk(token->spelling->text, "\"'");
    if (quote) {
        diagnostics_error(preprocessor->diagnostics, token->location,
                          "missing terminating %c character", *quote);
    } else if (token->spelling->length == 1 && (first < ' ' || first > '~')) {
        diagnostics_error(preprocessor->diagnostics, token->location,
                          "unexpected byte 0x%02x; outside comments, source must be UTF-8 text",
                          first);
    } else {
        diagnostics_error(preprocessor->diagnostics, token->location, "unexpected character '%s'",
                          token->spelling->text);
    }
}

static void emit_token(struct preprocessor *preprocessor, struct msl_token token) {
    token.flags |= preprocessor->math_flags;
    token.alignment_limit = preprocessor->alignment_limit;
    if (token.kind == TOKEN_LEFT_BRACE) {
        ARRAY_PUSH(preprocessor->arena, &preprocessor->outer_math_flags, preprocessor->math_flags);
    } else if (token.kind == TOKEN_RIGHT_BRACE && preprocessor->outer_math_flags.count > 0) {
        preprocessor->math_flags =
            preprocessor->outer_math_flags.items[--preprocessor->outer_math_flags.count];
    } else if (token.kind == TOKEN_GREATER_GREATER) {
        token.kind = TOKEN_GREATER;
        ARRAY_PUSH(preprocessor->arena, &preprocessor->output, token);
        ARRAY_LAST(&preprocessor->output).flags |= TOKEN_JOINS_NEXT;
        token.location++;
    }
    ARRAY_PUSH(preprocessor->arena, &preprocessor->output, token);
}

static void show_macros(const struct preprocessor *preprocessor, struct msl_editor *editor) {
    if (!editor || !editor->see_macro || editor->has_seen_macros) {
        return;
    }
    editor->has_seen_macros = true;
    ARRAY_FOR_EACH(slot, &preprocessor->macros) {
        if (slot->macro && !slot->macro->builtin) {
            editor->see_macro(editor, slot->macro->name->text,
                              source_resolve(preprocessor->sources, slot->macro->location));
        }
    }
}

// Reads the file that was entered last, to its end.
static void drain(struct preprocessor *preprocessor) {
    struct msl_editor *editor = preprocessor->options->dialect->editor;
    for (;;) {
        struct msl_token token = msl_expand_token(preprocessor);
        if (token.kind == TOKEN_END) {
            return;
        }
        if (token.kind == TOKEN_INVALID) {
            report_invalid_token(preprocessor, &token);
            continue;
        }
        if (token.kind == TOKEN_SEMICOLON) {
            msl_poll_cancellation(editor);
        } else if (msl_is_cursor(editor, token.spelling)) {
            show_macros(preprocessor, editor);
        }
        const struct msl_macro *macro = msl_peek_macro(preprocessor, token.spelling);
        if (token.kind == TOKEN_IDENTIFIER && macro && macro->builtin == BUILTIN_PRAGMA) {
            token = msl_obey_pragma_operator(preprocessor, token.location);
        }
        if (token.kind != TOKEN_END) {
            msl_transcribe_token(preprocessor, &token);
            emit_token(preprocessor, token);
        }
    }
}

msl_tokens msl_preprocess(const struct msl_preprocess_options *options, struct source_set *sources,
                          struct msl_identifiers *identifiers, struct diagnostics *diagnostics) {
    struct preprocessor preprocessor = {.options = options,
                                        .arena = sources->arena,
                                        .sources = sources,
                                        .identifiers = identifiers,
                                        .diagnostics = diagnostics,
                                        .scratch = {.arena = sources->arena}};
    preprocessor.macro_arena = options->scratch ? options->scratch : sources->arena;
    if (options->precompiling) {
        // Room for the whole standard library, so that its tokens are never copied.
        preprocessor.output.capacity = 90000;
        preprocessor.output.items =
            ARENA_ARRAY(sources->arena, struct msl_token, preprocessor.output.capacity);
    }
    define_builtins(&preprocessor);
    msl_enter_text(&preprocessor, "<command line>", predefined_text(&preprocessor));
    drain(&preprocessor);
    if (options->implicit_header) {
        struct header_name name = {.path = options->implicit_header, .is_angled = true};
        msl_include(&preprocessor, name, INCLUDE_PLAIN);
        drain(&preprocessor);
    }
    for (size_t i = 0; i < options->forced_include_count; i++) {
        msl_include(&preprocessor, (struct header_name){.path = options->forced_includes[i]},
                    INCLUDE_PLAIN);
        drain(&preprocessor);
    }
    msl_enter_main_file(&preprocessor);
    drain(&preprocessor);
    show_macros(&preprocessor, options->dialect->editor);

    if (preprocessor.has_stopped) {
        preprocessor.output.count = 0;
    }
    emit_token(&preprocessor, (struct msl_token){.location = preprocessor.end_location});
    return preprocessor.output;
}
