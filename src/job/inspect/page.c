#include "job/inspect/page.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "files/file.h"
#include <stdlib.h>
#include <string.h>

extern const struct embedded_file job_page_files[];

// These shares and the files of page/ add up to less than the 64 MiB that docs/debugging.md states.
static const struct {
    const char *name;
    size_t mebibytes;
} shares[JOB_PAGE_PART_COUNT] = {
    [JOB_PAGE_STEPS] = {"steps", 4},        [JOB_PAGE_TEXTS] = {"texts", 4},
    [JOB_PAGE_DRAWS] = {"draws", 6},        [JOB_PAGE_VERTICES] = {"vertices", 10},
    [JOB_PAGE_PICTURES] = {"pictures", 32}, [JOB_PAGE_SOURCES] = {"sources", 4},
    [JOB_PAGE_COUNTS] = {"counts", 3},
};

size_t job_page_room(const struct job_page *page, enum job_page_part part) {
    return (shares[part].mebibytes << 20) - page->parts[part].size;
}

// JSON has "<" only inside strings, where it can be escaped. No record can then close the page's
// script element.
static const char escaped_bracket[] = "\\u003c";

static size_t size_in_page(const char *record) {
    size_t size = strlen(record) + strlen(",\n");
    for (const char *at = record; (at = strchr(at, '<')); at++) {
        size += strlen(escaped_bracket) - 1;
    }
    return size;
}

void job_page_add(struct job_page *page, enum job_page_part part, json_t *record) {
    char *text = record ? json_dumps(record, JSON_COMPACT) : NULL;
    json_decref(record);
    if (!text) {
        memory_exhausted();
    }
    struct job_page_records *records = &page->parts[part];
    size_t size = size_in_page(text);
    if (size > job_page_room(page, part)) {
        records->omitted_count++;
        free(text);
        return;
    }
    records->size += size;
    page->unlisted = text;
    ARRAY_PUSH(&page->arena, &records->items, text);
    page->unlisted = NULL;
}

void job_page_clear(struct job_page *page, enum job_page_part part) {
    ARRAY_FOR_EACH(text, &page->parts[part].items) {
        free(*text);
    }
    page->parts[part] = (struct job_page_records){0};
}

void job_page_release(struct job_page *page) {
    for (enum job_page_part part = 0; part < JOB_PAGE_PART_COUNT; part++) {
        job_page_clear(page, part);
    }
    free(page->unlisted);
    arena_release(&page->arena);
}

// A file in another encoding loses only the lines that are not UTF-8, and of those only the bytes
// that are not ASCII.
json_t *job_page_text(const char *text, size_t length) {
    json_t *whole = json_stringn(text, length);
    char *copy = whole ? NULL : memory_allocate(1, length + 1);
    if (!copy) {
        return whole;
    }
    memcpy(copy, text, length);
    for (char *line = copy, *end; line < copy + length; line = end + 1) {
        end = memchr(line, '\n', copy + length - line);
        end = end ? end : copy + length;
        json_t *valid = json_stringn(line, end - line);
        for (char *at = line; !valid && at < end; at++) {
            *at = *at & 0x80 ? '?' : *at;
        }
        json_decref(valid);
    }
    whole = json_stringn(copy, length);
    memory_free(copy);
    return whole;
}

json_t *job_page_base64(const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = divide_rounding_up(8 * size, 6);
    char *text = memory_allocate(1, length + 1);
    for (size_t i = 0; text && i < length; i++) {
        size_t at = 6 * i / 8;
        uint32_t pair = (uint32_t)bytes[at] << 8 | (at + 1 < size ? bytes[at + 1] : 0);
        text[i] = digits[pair >> (10 - 6 * i % 8) & 63];
    }
    json_t *string = text ? json_stringn_nocheck(text, length) : NULL;
    memory_free(text);
    return string;
}

static void write_record(FILE *stream, const char *record) {
    for (const char *bracket; (bracket = strchr(record, '<')); record = bracket + 1) {
        fwrite(record, 1, bracket - record, stream);
        fputs(escaped_bracket, stream);
    }
    fputs(record, stream);
}

static void write_data(FILE *stream, const struct job_page *page) {
    for (enum job_page_part part = 0; part < JOB_PAGE_PART_COUNT; part++) {
        const struct job_page_records *records = &page->parts[part];
        fprintf(stream, "%s\"%s\":{\"omitted\":%u,\"records\":[", part ? ",\n" : "{",
                shares[part].name, records->omitted_count);
        for (uint32_t i = 0; i < records->items.count; i++) {
            fputs(i ? ",\n" : "", stream);
            write_record(stream, records->items.items[i]);
        }
        fputs("]}", stream);
    }
    fputs("}", stream);
}

// In the page, {{data}} stands for the records and {{NAME}} for the file of that name.
bool job_page_save(const struct job_page *page, const char *path, pw_error *error) {
    struct file_output output;
    if (!file_output_open(&output, path, error)) {
        return false;
    }
    const char *rest = embedded_find(job_page_files, "inspect/page/page.html")->contents;
    for (const char *mark; (mark = strstr(rest, "{{")); rest = strstr(mark, "}}") + 2) {
        fwrite(rest, 1, mark - rest, output.stream);
        char name[64];
        snprintf(name, sizeof name, "inspect/page/%.*s", (int)strcspn(mark + 2, "}"), mark + 2);
        const struct embedded_file *file = embedded_find(job_page_files, name);
        if (file) {
            fputs(file->contents, output.stream);
        } else {
            write_data(output.stream, page);
        }
    }
    fputs(rest, output.stream);
    return file_output_commit(&output, error);
}
