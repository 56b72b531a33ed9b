// Reads YAML nodes into C values. Tables of keys fill structs, and also give the JSON Schema.
#pragma once

#include "job/state.h"

// Each kind names the C type of the member that receives the value.
enum job_key_kind {
    JOB_KEY_BOOL,         // bool
    JOB_KEY_NOT,          // bool, which receives the opposite.
    JOB_KEY_UINT,         // uint32_t
    JOB_KEY_POSITIVE,     // uint32_t, never 0, which the API would take for its default.
    JOB_KEY_INT,          // int32_t
    JOB_KEY_BYTES,        // uint64_t
    JOB_KEY_FLOAT,        // float
    JOB_KEY_DOUBLE,       // double
    JOB_KEY_DOUBLES,      // double[count]
    JOB_KEY_SIZE,         // pw_size. Missing dimensions are 1, and any 0 makes it empty.
    JOB_KEY_ORIGIN,       // pw_origin
    JOB_KEY_STRING,       // const char *
    JOB_KEY_ENUM,         // One of `names`.
    JOB_KEY_WORD,         // uint32_t: its place among `words`.
    JOB_KEY_FLAGS,        // uint32_t, from a list of `names`.
    JOB_KEY_SWIZZLE,      // pw_texture_swizzle[4]
    JOB_KEY_STENCIL_MASK, // uint32_t, in the API's form.
    JOB_KEY_BUFFER,       // pw_buffer *, by name.
    JOB_KEY_TEXTURE,      // pw_texture *, by name.
    JOB_KEY_HEAP,         // pw_heap *, by name.
    JOB_KEY_STRUCT,       // A struct, filled from `keys`.
    JOB_KEY_INDEXED,      // `count` such structs, `stride` apart, from a list or a map by index.

    // These three store the `const struct job_node *`, for the caller to read. `keys`, if any,
    // tells the schema about the maps inside.
    JOB_KEY_NODE,       // Anything; a map has `keys`.
    JOB_KEY_LIST,       // A list of nodes.
    JOB_KEY_COLLECTION, // A list of nodes, or a map from names or indices to nodes.
};

// A table of these ends with an entry whose name is NULL.
struct job_key {
    const char *name;
    enum job_key_kind kind;
    size_t offset;
    pw_enum names;
    const struct job_key *keys;
    uint32_t count;
    uint32_t stride;
    const char *const *words; // Ends with NULL.
};

// The offset of a boolean or a word that is checked and then dropped: one of Metal's hints, which
// can change no result here.
#define JOB_HINT SIZE_MAX

// Members whose keys are absent or null are left as they were. An unknown key fails the job.
void job_read_keys(struct job *job, const struct job_node *map, const struct job_key *keys,
                   void *target);

// Returns false for an explicit null. A value that was simply left out fails the job.
bool job_has_value(struct job *job, const struct job_node *key, const struct job_node *value);

// Fails unless the node is of that kind.
void job_expect_kind(struct job *job, const struct job_node *node, enum job_node_kind kind);
const struct job_node *job_require(struct job *job, const struct job_node *map, const char *key);

// Fails if the map has more than one of the keys, which end with NULL. Returns the one that it
// has, or NULL; with `is_required`, having none fails too.
const char *job_choose_key(struct job *job, const struct job_node *map, const char *const *keys,
                           bool is_required);

// Fails if the map has one of the keys. `reason` completes "'key' does not apply ...".
void job_forbid_keys(struct job *job, const struct job_node *map, const char *const *keys,
                     const char *reason);

#define JOB_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

const char *job_read_string(struct job *job, const struct job_node *node);
bool job_read_bool(struct job *job, const struct job_node *node);

// A list has from `minimum` to `maximum` numbers. Returns how many.
uint32_t job_read_doubles(struct job *job, const struct job_node *list, double *values,
                          uint32_t minimum, uint32_t maximum);

// Where one value may stand for a list of one. An absent node is an empty list.
uint32_t job_item_count(const struct job_node *node);
const struct job_node *job_item(const struct job_node *node, uint32_t index);

// An entry of a list, or of a map from indices or names.
struct job_entry {
    const struct job_node *place;
    const struct job_node *value;
    const char *name; // NULL if it goes by index.
    uint32_t index;
};

// Returns false for an entry that is null. An index must be below `limit`.
bool job_read_entry(struct job *job, const struct job_node *collection, uint32_t position,
                    uint64_t limit, struct job_entry *entry);
