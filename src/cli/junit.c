// The results of jobs as JUnit XML, which CI servers display.
#include "cli/junit.h"

#include "cli/cli.h"
#include "cli/json.h"
#include "files/file.h"
#include <string.h>

// XML cannot hold control characters, U+FFFE or U+FFFF in any form. Terminal colours are dropped.
static void append_escaped(struct text *xml, const char *text) {
    json_t *valid = cli_json_text(text);
    for (const char *next = json_string_value(valid); next && *next; next++) {
        if (next[0] == '\033' && next[1] == '[' &&
            next[2 + strspn(next + 2, "0123456789;")] == 'm') {
            next = strchr(next, 'm');
        } else if (strchr("<>&\"'", *next)) {
            text_format(xml, "&#%d;", *next);
        } else if (strncmp(next, "\xef\xbf\xbe", 3) == 0 || strncmp(next, "\xef\xbf\xbf", 3) == 0) {
            next += 2;
        } else {
            bool is_control = (unsigned char)*next < ' ' && *next != '\n' && *next != '\t';
            text_append_bytes(xml, is_control ? "?" : next, 1);
        }
    }
    json_decref(valid);
}

static void append_element(struct text *xml, const char *name, const char *message,
                           const char *body) {
    text_format(xml, "      <%s", name);
    if (message) {
        text_append(xml, " message=\"");
        append_escaped(xml, arena_copy_string(cli_arena(), message, strcspn(message, "\n")));
        text_append(xml, "\"");
    }
    text_append(xml, ">");
    append_escaped(xml, body);
    text_format(xml, "</%s>\n", name);
}

static void append_case(struct text *xml, const struct cli_job_result *result) {
    text_append(xml, "    <testcase classname=\"pewter\" name=\"");
    append_escaped(xml, result->path);
    text_format(xml, "\" time=\"%.3f\">\n", result->seconds);
    if (result->status != PW_STATUS_OK) {
        append_element(xml, result->is_skipped ? "skipped" : "failure", result->reason,
                       text_string(&result->messages));
    } else if (result->messages.length > 0) {
        append_element(xml, "system-err", NULL, text_string(&result->messages));
    }
    if (result->output.length > 0) {
        append_element(xml, "system-out", NULL, text_string(&result->output));
    }
    text_append(xml, "    </testcase>\n");
}

bool cli_write_junit(const char *path, const struct cli_job_result *results, size_t count,
                     pw_error *error) {
    size_t failures = 0;
    size_t skipped = 0;
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        failures += results[i].status != PW_STATUS_OK && !results[i].is_skipped;
        skipped += results[i].is_skipped;
        seconds += results[i].seconds;
    }
    const char *totals = arena_format(
        cli_arena(), "tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\" time=\"%.3f\"",
        count, failures, skipped, seconds);
    struct text xml = {.arena = cli_arena()};
    text_format(&xml,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
                "  <testsuite name=\"pewter\" %s>\n",
                totals, totals);
    for (size_t i = 0; i < count; i++) {
        append_case(&xml, &results[i]);
    }
    text_append(&xml, "  </testsuite>\n</testsuites>\n");
    return file_make_folder_for(path, error) && file_write(path, xml.characters, xml.length, error);
}
