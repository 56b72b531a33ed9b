// The lines that one worker's threads have printed. Memory stays bounded, yet which lines survive
// does not depend on the order in which the threads ran.
#pragma once

#include "cpu/validation/findings.h"

struct cpu_line {
    struct cpu_thread thread;
    uint64_t sequence; // A thread runs on one worker, so this orders its own lines.
    char *text;
    uint32_t length;
};

struct cpu_line_list {
    struct cpu_line *items;
    uint32_t count;
    uint32_t capacity;
};

struct cpu_lines {
    struct arena arena;
    struct cpu_line_list list;
    uint64_t next_sequence;
    size_t bytes;
    bool is_full;
    struct cpu_thread last_kept; // Set once the list is full.
};

bool cpu_has_room_for_line(const struct cpu_lines *lines, const struct cpu_thread *thread);
void cpu_keep_line(struct cpu_lines *lines, struct cpu_thread thread, const char *text,
                   uint32_t length);
void cpu_sort_lines(struct cpu_line_list *list);
void cpu_release_lines(struct cpu_lines *lines);
