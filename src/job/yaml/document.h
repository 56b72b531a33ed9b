// A job's YAML as a tree, with aliases and merge keys resolved.
#pragma once

#include "base/common.h"
#include "base/job_limits.h"

enum job_node_kind {
    JOB_NODE_NULL,
    JOB_NODE_SCALAR,
    JOB_NODE_LIST,
    JOB_NODE_MAP,
};

struct job_pair {
    const struct job_node *key; // Always a scalar.
    const struct job_node *value;
};

// An alias is the very node that its anchor names.
struct job_node {
    union {
        const char *text;
        const struct job_node **items;
        struct job_pair *pairs; // A map's own come first, then those merged in.
    };
    uint32_t count; // Of items or pairs.
    uint32_t line;
    uint32_t column;
    uint32_t expanded_count;
    uint8_t kind;
    uint8_t height;
    bool is_literal_block; // A scalar written after `|`, whose lines are those of the file.
};

struct job;

// Parses the job's text, or fails the job.
const struct job_node *job_parse_document(struct job *job);

// Returns NULL if the node is no map, or the key is absent or null.
const struct job_node *job_find(const struct job_node *map, const char *key);
