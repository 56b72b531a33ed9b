// Finds a file's compiler flags in compile_flags.txt or compile_commands.json.
//
// Those files also serve other tools, so a flag that means nothing to the front end is passed over.
#include "base/source/language_standard.h"
#include "lsp/server.h"
#include <ctype.h>
#include <sys/stat.h>

enum {
    FLAGS_FILE_LIMIT = 1 << 20,
};

uint64_t lsp_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return 0;
    }
    uint64_t time = (uint64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
    return ((time * 31 + status.st_size) * 31 + status.st_ino) | 1ULL << 63;
}

static const char *join(struct arena *arena, const char *folder, const char *path) {
    return path[0] == '/' ? path : arena_format(arena, "%s/%s", folder, path);
}

// The value of the flag at `*position` if it is `name`: attached, or else the next word.
static const char *take_value(const msl_strings *words, uint32_t *position, const char *name) {
    const char *word = words->items[*position];
    if (strncmp(word, name, strlen(name)) != 0) {
        return NULL;
    }
    word += strlen(name);
    if (*word) {
        return word + (*word == '=' || *word == ' ');
    }
    return *position + 1 < words->count ? words->items[++*position] : NULL;
}

static void undefine(msl_strings *definitions, const char *name) {
    uint32_t kept = 0;
    ARRAY_FOR_EACH(definition, definitions) {
        if (strcspn(*definition, "=(") != strlen(name) ||
            strncmp(*definition, name, strlen(name)) != 0) {
            definitions->items[kept++] = *definition;
        }
    }
    definitions->count = kept;
}

static void read_switch(const char *word, struct msl_options *options) {
    static const struct {
        const char *name;
        bool is_precise;
    } math_modes[] = {
        {"-ffast-math", false},
        {"-fno-fast-math", true},
        {"-fmetal-math-mode=fast", false},
        {"-fmetal-math-mode=relaxed", true},
        {"-fmetal-math-mode=safe", true},
        {"-fmetal-math-fp32-functions=precise", true},
    };
    for (size_t i = 0; i < COUNT_OF(math_modes); i++) {
        if (strcmp(word, math_modes[i].name) == 0) {
            options->precise_math = math_modes[i].is_precise;
        }
    }
    options->hides_warnings |= strcmp(word, "-w") == 0;
}

// Paths are relative to `folder`. Returns what is wrong, or NULL.
static const char *read_flags(struct arena *arena, const msl_strings *words, const char *folder,
                              struct msl_options *options) {
    msl_strings folders = {0};
    msl_strings definitions = {0};
    msl_strings includes = {0};
    msl_strings warnings = {0};
    struct language_standard standard = {0};
    const char *error = NULL;
    for (uint32_t i = 0; i < words->count; i++) {
        const char *value;
        if ((value = take_value(words, &i, "-I")) || (value = take_value(words, &i, "-isystem")) ||
            (value = take_value(words, &i, "-iquote"))) {
            ARRAY_PUSH(arena, &folders, join(arena, folder, value));
        } else if ((value = take_value(words, &i, "-include"))) {
            const char *beside = join(arena, folder, value);
            ARRAY_PUSH(arena, &includes, file_is_regular(beside) ? beside : value);
        } else if ((value = take_value(words, &i, "-D"))) {
            ARRAY_PUSH(arena, &definitions, value);
        } else if ((value = take_value(words, &i, "-U"))) {
            undefine(&definitions, value);
        } else if (strcmp(words->items[i], "-fcikernel") == 0) {
            ARRAY_PUSH(arena, &definitions, "__METAL_CIKERNEL__=1");
        } else if (strncmp(words->items[i], "-W", 2) == 0) {
            ARRAY_PUSH(arena, &warnings, words->items[i] + 2);
        } else if (!(value = take_value(words, &i, "-std"))) {
            read_switch(words->items[i], options);
        } else if (strstr(value, "metal") && !language_standard_parse(value, &standard)) {
            error = arena_format(arena, "-std takes " LANGUAGE_STANDARD_NAMES ", not '%s'", value);
            standard = (struct language_standard){0};
        }
    }
    options->include_folders = folders.items;
    options->include_folder_count = folders.count;
    options->definitions = definitions.items;
    options->definition_count = definitions.count;
    options->forced_includes = includes.items;
    options->forced_include_count = includes.count;
    options->warning_options = warnings.items;
    options->warning_option_count = warnings.count;
    options->language_version = standard.version;
    options->targets_ios = standard.is_ios;
    return error;
}

// One flag a line.
static const char *read_flags_file(struct arena *arena, const char *path, const char *folder,
                                   struct msl_options *options) {
    pw_error error;
    size_t size;
    char *contents = file_read(path, FLAGS_FILE_LIMIT, &size, &error);
    if (!contents) {
        return arena_format(arena, "%s", error.message);
    }
    char *text = arena_format(arena, "%s", contents + msl_mark_size(contents));
    memory_free(contents);
    msl_strings words = {0};
    for (char *line; (line = strsep(&text, "\n"));) {
        for (char *end = line + strlen(line); end > line && isspace((uint8_t)end[-1]);) {
            *--end = '\0';
        }
        if (*line) {
            ARRAY_PUSH(arena, &words, line + strspn(line, " \t"));
        }
    }
    return read_flags(arena, &words, folder, options);
}

// As a shell does, but with no expansions.
static msl_strings split_command(struct arena *arena, const char *command) {
    msl_strings words = {0};
    while (*(command += strspn(command, " \t\n"))) {
        struct text word = {.arena = arena};
        for (char quote = 0; *command && (quote || !strchr(" \t\n", *command)); command++) {
            if (quote ? *command == quote : *command == '"' || *command == '\'') {
                quote = quote ? '\0' : *command;
                continue;
            }
            command += *command == '\\' && quote != '\'' && command[1];
            text_append_bytes(&word, command, 1);
        }
        ARRAY_PUSH(arena, &words, text_string(&word));
    }
    return words;
}

static const char *folder_of_entry(struct arena *arena, const json_t *entry, const char *folder) {
    const char *directory = lsp_string(entry, "directory");
    return directory ? join(arena, folder, directory) : folder;
}

// The file's own entry, or else the first for any shader; or NULL.
static const json_t *find_entry(struct lsp_server *server, const char *folder, const char *path) {
    const json_t *fallback = NULL;
    for (size_t i = 0; i < json_array_size(server->database); i++) {
        const json_t *entry = json_array_get(server->database, i);
        const char *file = lsp_string(entry, "file");
        if (!file || !file_has_extension(file, ".metal")) {
            continue;
        }
        char resolved[PATH_MAX];
        file = join(&server->arena, folder_of_entry(&server->arena, entry, folder), file);
        if (file_resolve(file, resolved) && strcmp(resolved, path) == 0) {
            return entry;
        }
        fallback = fallback ? fallback : entry;
    }
    return fallback;
}

static const char *read_entry(struct arena *arena, const json_t *entry, const char *folder,
                              struct msl_options *options) {
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *command = lsp_string(entry, "command");
    msl_strings words = split_command(arena, command && !arguments ? command : "");
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        ARRAY_PUSH(arena, &words, arena_format(arena, "%s", word ? word : ""));
    }
    return read_flags(arena, &words, folder_of_entry(arena, entry, folder), options);
}

// Returns whether the file settles the flags. `*error` then says what is wrong with it, if
// anything.
static bool try_file(struct lsp_server *server, const char *file, const char *path,
                     struct msl_options *options, const char **error) {
    struct arena *arena = &server->arena;
    const char *folder = arena_copy_string(arena, file, strrchr(file, '/') - file);
    uint64_t stamp = lsp_file_stamp(file);
    if (!stamp) {
        return false;
    }
    if (file_has_extension(file, ".txt")) {
        *error = read_flags_file(arena, file, folder, options);
        return true;
    }
    if (stamp != server->database_stamp || !json_is_array(server->database)) {
        json_error_t problem;
        json_decref(server->database);
        server->database = json_load_file(file, 0, &problem);
        server->database_stamp = stamp;
        if (!json_is_array(server->database)) {
            *error = server->database
                         ? "it must be an array"
                         : arena_format(arena, "line %d: %s", problem.line, problem.text);
            return true;
        }
    }
    const json_t *entry = find_entry(server, folder, path);
    *error = entry ? read_entry(arena, entry, folder, options) : NULL;
    return entry != NULL;
}

const char *lsp_find_flags(struct lsp_server *server, const char *path,
                           struct msl_options *options) {
    static const char *const names[] = {"compile_commands.json", "build/compile_commands.json",
                                        "compile_flags.txt"};
    for (size_t length = strlen(path); length-- > 0;) {
        for (size_t i = 0; path[length] == '/' && i < COUNT_OF(names); i++) {
            const char *file = arena_format(&server->arena, "%.*s/%s", (int)length, path, names[i]);
            const char *error = NULL;
            if (try_file(server, file, path, options, &error)) {
                return error ? arena_format(&server->arena, "%s: %s", file, error) : NULL;
            }
        }
    }
    return NULL;
}
