// Adds up the counts of places in the source.
#pragma once

#include "base/containers/array.h"
#include "base/containers/map.h"
#include <pewter/inspection.h>

// Each place once, in the order in which they were first added. Empty when zeroed.
struct code_sites {
    pw_code_site **items;
    uint32_t count;
    uint32_t capacity;
    struct map by_place;
};

// Copies the site and its strings into `arena`, or adds its counts to those of the same place.
void code_sites_add(struct arena *arena, struct code_sites *sites, const pw_code_site *site);

void code_counts_add(pw_code_counts *sum, const pw_code_counts *counts);

// For `qsort` over sites: by file, line, column, kind and function.
int code_sites_compare(const void *left, const void *right);
