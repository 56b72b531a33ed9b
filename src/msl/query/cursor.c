#include "msl/query/cursor.h"

#include <ctype.h>

static bool is_word_byte(char byte) {
    return isalnum((uint8_t)byte) || byte == '_' || (byte & 0x80);
}

void msl_place_cursor(struct cursor_query *query, const char *path, uint32_t offset) {
    const struct msl_file_provider *provider = &query->unit->provider;
    query->original = provider->find_file(provider->context, path);
    const char *text = query->original->contents;
    text += msl_mark_size(text);
    size_t start = strnlen(text, offset);
    size_t end = start;
    while (start > 0 && is_word_byte(text[start - 1])) {
        start--;
    }
    while (is_word_byte(text[end])) {
        end++;
    }
    const char *marked =
        arena_format(query->arena, "%.*s" MSL_CURSOR_NAME "%s", (int)start, text, text + end);
    query->marked = (struct embedded_file){query->original->name, marked, strlen(marked)};
    query->tokens = msl_scan_tokens(msl_identifiers_create(query->arena, NULL), marked);
    const struct written_token *token = msl_token_at(&query->tokens, start);
    bool is_name = token && token->start == start && token->word && !token->is_in_include;
    query->cursor = is_name ? token : NULL;
}

static const struct embedded_file *find_file(struct msl_editor *editor, const char *path) {
    const struct cursor_query *query = (struct cursor_query *)editor;
    const struct msl_file_provider *provider = &query->unit->provider;
    const struct embedded_file *file = provider->find_file(provider->context, path);
    return file == query->original ? &query->marked : file;
}

static void see_macro(struct msl_editor *editor, const char *name,
                      struct source_position position) {
    struct cursor_query *query = (struct cursor_query *)editor;
    if (position.file && strncasecmp(name, "__pewter", strlen("__pewter")) != 0) {
        const char *text = position.file->text + msl_offset_of(position);
        ARRAY_PUSH(query->arena, &query->macros,
                   {arena_format(query->arena, "%s", name),
                    arena_copy_string(query->arena, text, strcspn(text, "\\\r\n")),
                    position.file->is_system || name[0] == '_'});
    }
}

static void reach_cursor(struct msl_editor *editor, struct msl_checker *checker,
                         struct msl_scope *scope, type_ref object) {
    struct cursor_query *query = (struct cursor_query *)editor;
    editor->reach_cursor = NULL;
    if (object && object->kind == MSL_TYPE_RECORD) {
        msl_complete_record(checker, object->record, object->record->location);
        scope = object->record->source->scope;
    }
    query->visit(query, checker, scope, object);
    msl_abandon_compilation();
}

static void check_at_program_scope(struct msl_request *request) {
    struct msl_checker *checker = request->library->program.units.items[0]->checker;
    msl_check_unevaluated(checker, checker->dialect->editor->cursor_expression);
}

void msl_compile_to_cursor(struct cursor_query *query) {
    query->analysis = msl_begin_analysis(query->unit);
    struct msl_editor *editor = &query->analysis.editor;
    editor->find_file = find_file;
    editor->reach_cursor = reach_cursor;
    editor->see_macro = see_macro;
    struct msl_library *library =
        msl_library_create_for_editor(query->unit->path, &query->unit->options, editor);
    // The checker never came to the cursor, as in a function's signature that is half written.
    if (library && editor->cursor_expression) {
        msl_run_request(&(struct msl_request){library, .work = check_at_program_scope});
    }
    msl_library_destroy(library);
}
