#include "base/source/code_sites.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

void code_counts_add(pw_code_counts *sum, const pw_code_counts *counts) {
    sum->runs += counts->runs;
    sum->simdgroup_runs += counts->simdgroup_runs;
    sum->taken += counts->taken;
    sum->divergent += counts->divergent;
    sum->buffer_bytes_read += counts->buffer_bytes_read;
    sum->buffer_bytes_written += counts->buffer_bytes_written;
    sum->threadgroup_bytes_read += counts->threadgroup_bytes_read;
    sum->threadgroup_bytes_written += counts->threadgroup_bytes_written;
    sum->texture_accesses += counts->texture_accesses;
    sum->uncoalesced_accesses += counts->uncoalesced_accesses;
    sum->bank_conflicts += counts->bank_conflicts;
}

void code_sites_add(struct arena *arena, struct code_sites *sites, const pw_code_site *site) {
    // One use of a macro can define several functions, so their names are part of the place.
    char place[2 * PATH_MAX];
    snprintf(place, sizeof place, "%d %u %u %u %s %s", site->kind, site->line, site->column,
             site->discriminator, site->function, site->file);
    struct map_entry *entry = map_insert(arena, &sites->by_place, place, strlen(place));
    pw_code_site *known = entry->value;
    if (known) {
        code_counts_add(&known->counts, &site->counts);
        return;
    }
    known = arena_copy(arena, site, sizeof *site);
    known->file = arena_format(arena, "%s", site->file);
    known->function = arena_format(arena, "%s", site->function);
    ARRAY_PUSH(arena, sites, known);
    entry->value = known;
}

static int compare_numbers(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

int code_sites_compare(const void *left, const void *right) {
    const pw_code_site *a = left;
    const pw_code_site *b = right;
    int order = strcmp(a->file, b->file);
    order = order ? order : compare_numbers(a->line, b->line);
    order = order ? order : compare_numbers(a->column, b->column);
    order = order ? order : compare_numbers(a->kind, b->kind);
    order = order ? order : compare_numbers(a->discriminator, b->discriminator);
    return order ? order : strcmp(a->function, b->function);
}
