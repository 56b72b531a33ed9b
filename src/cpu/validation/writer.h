// What the functions that write the messages of findings share. reports.c has the table of rules.
#pragma once

#include "cpu/validation/findings.h"

struct writer {
    struct text text;
    const struct cpu_finding *finding;
    const struct ir_instruction *at; // What the finding is about.
};

// ---- reports.c

// Appends "file:line:column" in the user's own source.
void writer_name_place(struct text *text, const struct ir_position *position);
// Appends the quoted name of the finding's variable or binding.
void writer_name_object(struct writer *writer);
// Appends "byte 8", and the element too if the source indexed an array.
void writer_name_offset(struct writer *writer, int64_t offset);
// The verb for a load, a store or an atomic.
const char *writer_verb_of(const struct ir_instruction *at);
