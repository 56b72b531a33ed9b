// Keeps and sorts the lines that shaders print, within a limit on their size.
#include "cpu/validation/lines.h"

#include "base/memory.h"
#include <stdlib.h>

// Past this many bytes, a worker drops the lines that sort last, which the log would have no room
// for.
enum {
    BYTES_KEPT = BACKEND_TEXT_LIMIT + 4096
};

static int compare_lines(const void *left, const void *right) {
    const struct cpu_line *a = left;
    const struct cpu_line *b = right;
    int order = cpu_compare_threads(&a->thread, &b->thread);
    return order ? order : cpu_compare_numbers(a->sequence, b->sequence);
}

void cpu_sort_lines(struct cpu_line_list *list) {
    if (list->count > 0) {
        qsort(list->items, list->count, sizeof *list->items, compare_lines);
    }
}

static void trim(struct cpu_lines *lines) {
    struct cpu_line_list *list = &lines->list;
    cpu_sort_lines(list);
    while (lines->bytes - ARRAY_LAST(list).length >= BYTES_KEPT) {
        lines->bytes -= ARRAY_LAST(list).length;
        memory_free(ARRAY_LAST(list).text);
        list->count--;
        lines->is_full = true;
        lines->last_kept = ARRAY_LAST(list).thread;
    }
}

bool cpu_has_room_for_line(const struct cpu_lines *lines, const struct cpu_thread *thread) {
    return !lines->is_full || cpu_compare_threads(thread, &lines->last_kept) < 0;
}

void cpu_keep_line(struct cpu_lines *lines, struct cpu_thread thread, const char *text,
                   uint32_t length) {
    struct cpu_line line = {thread, lines->next_sequence++, NULL, length};
    ARRAY_PUSH(&lines->arena, &lines->list, line);
    lines->bytes += line.length;
    ARRAY_LAST(&lines->list).text = memory_copy_string(text);
    if (!ARRAY_LAST(&lines->list).text) {
        memory_exhausted();
    }
    if (lines->bytes > BYTES_KEPT + BYTES_KEPT / 4) {
        trim(lines);
    }
}

void cpu_release_lines(struct cpu_lines *lines) {
    ARRAY_FOR_EACH(line, &lines->list) {
        memory_free(line->text);
    }
    arena_release(&lines->arena);
}
