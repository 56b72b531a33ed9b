// The report's page: a list of JSON records inside the files of page/, with a limit on its size.
#pragma once

#include "base/containers/array.h"
#include <jansson.h>
#include <pewter/error.h>

// Each has its share of the page, so that no kind of record crowds out another.
enum job_page_part {
    JOB_PAGE_STEPS, // Jobs and reports too.
    JOB_PAGE_TEXTS, // Messages, logs, traces and histories.
    JOB_PAGE_DRAWS,
    JOB_PAGE_VERTICES,
    JOB_PAGE_PICTURES,
    JOB_PAGE_SOURCES,
    JOB_PAGE_COUNTS,
    JOB_PAGE_PART_COUNT,
};

// Empty when zeroed.
struct job_page {
    struct arena arena;
    struct job_page_records {
        ARRAY(char *) items;
        size_t size;
        uint32_t omitted_count;
    } parts[JOB_PAGE_PART_COUNT];
    char *unlisted; // A record that is being added, here so that it cannot leak.
};

// The bytes that the part still has.
size_t job_page_room(const struct job_page *page, enum job_page_part part);

// Takes the record, which is left out if it does not fit. Needs a memory guard, and treats NULL as
// a lack of memory.
void job_page_add(struct job_page *page, enum job_page_part part, json_t *record);
void job_page_clear(struct job_page *page, enum job_page_part part);

// A JSON string of any bytes: what is not UTF-8 is replaced. NULL if memory runs out.
json_t *job_page_text(const char *text, size_t length);
json_t *job_page_base64(const uint8_t *bytes, size_t size);

bool job_page_save(const struct job_page *page, const char *path, pw_error *error);
void job_page_release(struct job_page *page);
