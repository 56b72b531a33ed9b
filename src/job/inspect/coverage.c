// Adds up sites, and writes them by line: for lcov, and as a table.
#include "job/inspect/coverage.h"

#include "base/containers/text.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/source/code_sites.h"
#include "base/system/host.h"
#include "files/file.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct pw_coverage {
    struct arena arena;
    struct code_sites sites;
    struct map names; // By any path that leads to the file.
    bool is_out_of_memory;

    // Made anew for each question.
    struct arena answers;
    ARRAY(pw_code_site) sorted;
    ARRAY(pw_line_counts) lines;
    struct text text;
};

pw_coverage *pw_coverage_create(pw_error *error) {
    pw_coverage *coverage = memory_allocate(1, sizeof *coverage);
    if (!coverage) {
        error_out_of_memory(error);
    }
    return coverage;
}

void pw_coverage_destroy(pw_coverage *coverage) {
    if (coverage) {
        arena_release(&coverage->answers);
        arena_release(&coverage->arena);
        memory_free(coverage);
    }
}

// Text that was given in memory has a name, but no file.
static const char *absolute_path(const char *path, char resolved[PATH_MAX]) {
    return file_is_regular(path) && file_resolve(path, resolved) ? resolved : path;
}

const char *coverage_file_name(pw_coverage *coverage, const char *path) {
    struct arena *arena = &coverage->arena;
    char *name = map_get(&coverage->names, path, strlen(path));
    if (!name) {
        char resolved[PATH_MAX];
        const char *absolute = absolute_path(path, resolved);
        name = map_get(&coverage->names, absolute, strlen(absolute));
        name = name ? name : arena_format(arena, "%s", path);
        map_insert(arena, &coverage->names, absolute, strlen(absolute))->value = name;
        map_insert(arena, &coverage->names, path, strlen(path))->value = name;
    }
    return name;
}

struct addition {
    pw_coverage *coverage;
    pw_code_site site;
};

static void add_guarded(void *context) {
    struct addition *addition = context;
    pw_coverage *coverage = addition->coverage;
    addition->site.file = coverage_file_name(coverage, addition->site.file);
    code_sites_add(&coverage->arena, &coverage->sites, &addition->site);
}

static void add_site(const pw_code_site *site, void *context) {
    HOST_CALL();
    pw_coverage *coverage = context;
    coverage->is_out_of_memory |= !memory_guard(add_guarded, &(struct addition){coverage, *site});
}

static bool is_whole(const pw_coverage *coverage, pw_error *error) {
    return !coverage->is_out_of_memory || error_out_of_memory(error);
}

bool pw_coverage_add_library(pw_coverage *coverage, pw_library *library, pw_error *error) {
    return pw_library_list_sites(library, add_site, coverage, error) && is_whole(coverage, error);
}

bool pw_coverage_add_commands(pw_coverage *coverage, pw_command_buffer *commands, pw_error *error) {
    HOST_CALL();
    for (uint32_t i = 0; i < pw_command_buffer_site_count(commands); i++) {
        add_site(pw_command_buffer_site(commands, i), coverage);
    }
    return is_whole(coverage, error);
}

// ---- Lines

static void add_to_line(pw_line_counts *line, const pw_code_site *site) {
    pw_code_counts before = line->counts;
    code_counts_add(&line->counts, &site->counts);
    // One statement can make many accesses, and a library function can make them in a loop.
    bool is_busiest = site->kind != PW_CODE_KIND_ACCESS && site->counts.runs > before.runs;
    line->counts.runs = is_busiest ? site->counts.runs : before.runs;
    line->counts.simdgroup_runs = is_busiest ? site->counts.simdgroup_runs : before.simdgroup_runs;
    if (site->kind == PW_CODE_KIND_BRANCH) {
        line->branch_count += 2;
        line->taken_branch_count +=
            (site->counts.taken > 0) + (site->counts.runs > site->counts.taken);
    }
}

static bool is_on_line(const pw_code_site *site, const char *file, uint32_t line) {
    return site->line == line && strcmp(site->file, file) == 0;
}

static void list_lines(void *context) {
    pw_coverage *coverage = context;
    struct arena *arena = &coverage->answers;
    arena_release(arena);
    coverage->sorted = (__typeof__(coverage->sorted)){0};
    coverage->lines = (__typeof__(coverage->lines)){0};
    coverage->text = (struct text){.arena = arena};
    ARRAY_FOR_EACH(site, &coverage->sites) {
        ARRAY_PUSH(arena, &coverage->sorted, **site);
    }
    if (coverage->sorted.count > 0) {
        qsort(coverage->sorted.items, coverage->sorted.count, sizeof(pw_code_site),
              code_sites_compare);
    }
    pw_line_counts *line = NULL;
    ARRAY_FOR_EACH(site, &coverage->sorted) {
        if (!line || !is_on_line(site, line->file, line->line)) {
            ARRAY_PUSH(arena, &coverage->lines, {site->file, site->line});
            line = &ARRAY_LAST(&coverage->lines);
        }
        add_to_line(line, site);
    }
}

const pw_line_counts *pw_coverage_lines(pw_coverage *coverage, size_t *count, pw_error *error) {
    HOST_CALL();
    static const pw_line_counts none;
    *count = 0;
    if (!is_whole(coverage, error) ||
        !(memory_guard(list_lines, coverage) || error_out_of_memory(error))) {
        return NULL;
    }
    *count = coverage->lines.count;
    return *count ? coverage->lines.items : &none;
}

// ---- Files

// Neither format can quote, so what would end a field becomes a question mark.
static void append_field(struct text *text, const char *string, const char *separators) {
    for (; *string; string++) {
        text_append_bytes(text, strchr(separators, *string) ? "?" : string, 1);
    }
}

// The sorted sites of one file.
struct record {
    struct text *text;
    const pw_code_site *first, *end;
};

// lcov knows a function by its name alone, so an overload also gets its place.
static void append_functions(const struct record *record) {
    struct text *text = record->text;
    struct text runs = {.arena = text->arena};
    struct map names = {0};
    uint32_t hit_count = 0;
    for (const pw_code_site *site = record->first; site < record->end; site++) {
        if (site->kind != PW_CODE_KIND_FUNCTION) {
            continue;
        }
        struct text name = {.arena = text->arena};
        append_field(&name, site->function, ",\r\n");
        while (map_get(&names, name.characters, name.length)) {
            text_format(&name, ":%u:%u", site->line, site->column);
        }
        map_insert(text->arena, &names, name.characters, name.length)->value = text;
        text_format(text, "FN:%u,%s\n", site->line, text_string(&name));
        text_format(&runs, "FNDA:%" PRIu64 ",%s\n", site->counts.runs, text_string(&name));
        hit_count += site->counts.runs > 0;
    }
    text_format(text, "%sFNF:%u\nFNH:%u\n", text_string(&runs), names.count, hit_count);
}

// A block is one condition of a line. Its branch 0 is "true", and "-" means "never tested".
static void append_branches(const struct record *record) {
    uint32_t count = 0;
    uint32_t hit_count = 0;
    uint32_t line = 0;
    uint32_t block = 0;
    for (const pw_code_site *site = record->first; site < record->end; site++) {
        if (site->kind != PW_CODE_KIND_BRANCH) {
            continue;
        }
        block = site->line == line ? block + 1 : 0;
        line = site->line;
        const uint64_t ways[] = {site->counts.taken, site->counts.runs - site->counts.taken};
        for (uint32_t way = 0; way < COUNT_OF(ways); way++) {
            text_format(record->text, "BRDA:%u,%u,%u,", line, block, way);
            text_format(record->text, site->counts.runs ? "%" PRIu64 "\n" : "-\n", ways[way]);
            count++;
            hit_count += ways[way] > 0;
        }
    }
    text_format(record->text, "BRF:%u\nBRH:%u\n", count, hit_count);
}

// A line with nothing but accesses continues a statement, and whether it has any depends on the
// optimiser. Returns the first line of the next file.
static const pw_line_counts *append_lines(const struct record *record, const pw_line_counts *line) {
    uint32_t count = 0;
    uint32_t hit_count = 0;
    for (const pw_code_site *site = record->first; site < record->end; line++) {
        bool has_code = false;
        for (; site < record->end && site->line == line->line; site++) {
            has_code |= site->kind != PW_CODE_KIND_ACCESS;
        }
        if (has_code) {
            text_format(record->text, "DA:%u,%" PRIu64 "\n", line->line, line->counts.runs);
            count++;
            hit_count += line->counts.runs > 0;
        }
    }
    text_format(record->text, "LF:%u\nLH:%u\n", count, hit_count);
    return line;
}

static void format_lcov(void *context) {
    pw_coverage *coverage = context;
    list_lines(coverage);
    const pw_line_counts *line = coverage->lines.items;
    for (uint32_t first = 0, end = 0; first < coverage->sorted.count; first = end) {
        const pw_code_site *sites = coverage->sorted.items;
        while (end < coverage->sorted.count && strcmp(sites[end].file, sites[first].file) == 0) {
            end++;
        }
        struct record record = {&coverage->text, sites + first, sites + end};
        char resolved[PATH_MAX];
        text_append(record.text, "TN:\nSF:");
        append_field(record.text, absolute_path(sites[first].file, resolved), "\r\n");
        text_append(record.text, "\n");
        append_functions(&record);
        append_branches(&record);
        line = append_lines(&record, line);
        text_append(record.text, "end_of_record\n");
    }
}

#define COLUMN(name, member) \
    { name, offsetof(pw_code_counts, member) }
const struct coverage_column coverage_columns[] = {
    COLUMN("runs", runs),
    COLUMN("simdgroupRuns", simdgroup_runs),
    COLUMN("divergent", divergent),
    COLUMN("bufferBytesRead", buffer_bytes_read),
    COLUMN("bufferBytesWritten", buffer_bytes_written),
    COLUMN("threadgroupBytesRead", threadgroup_bytes_read),
    COLUMN("threadgroupBytesWritten", threadgroup_bytes_written),
    COLUMN("textureAccesses", texture_accesses),
    COLUMN("uncoalescedAccesses", uncoalesced_accesses),
    COLUMN("bankConflicts", bank_conflicts),
    {0},
};

static void format_counts(void *context) {
    pw_coverage *coverage = context;
    struct text *text = &coverage->text;
    list_lines(coverage);
    text_append(text, "file\tline");
    for (const struct coverage_column *column = coverage_columns; column->name; column++) {
        text_format(text, "\t%s", column->name);
    }
    ARRAY_FOR_EACH(line, &coverage->lines) {
        text_append(text, "\n");
        append_field(text, line->file, "\t\r\n");
        text_format(text, "\t%u", line->line);
        for (const struct coverage_column *column = coverage_columns; column->name; column++) {
            text_format(text, "\t%" PRIu64, coverage_count(&line->counts, column));
        }
    }
    text_append(text, "\n");
}

static bool save(pw_coverage *coverage, void (*format)(void *), const char *path, pw_error *error) {
    HOST_CALL();
    return is_whole(coverage, error) &&
           (memory_guard(format, coverage) || error_out_of_memory(error)) &&
           file_write(path, text_string(&coverage->text), coverage->text.length, error);
}

bool pw_coverage_save_lcov(pw_coverage *coverage, const char *path, pw_error *error) {
    return save(coverage, format_lcov, path, error);
}

bool pw_coverage_save_counts(pw_coverage *coverage, const char *path, pw_error *error) {
    return save(coverage, format_counts, path, error);
}
