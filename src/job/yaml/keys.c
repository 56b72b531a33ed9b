// Reads YAML nodes into C values.
#include "job/yaml/keys.h"

#include "job/resources/resources.h"
#include "job/yaml/numbers.h"
#include <inttypes.h>
#include <string.h>

void job_expect_kind(struct job *job, const struct job_node *node, enum job_node_kind kind) {
    static const char *const names[] = {[JOB_NODE_NULL] = "nothing",
                                        [JOB_NODE_SCALAR] = "a single value",
                                        [JOB_NODE_LIST] = "a list",
                                        [JOB_NODE_MAP] = "a map"};
    if (node->kind != kind) {
        job_fail(job, node, "expected %s here, but found %s", names[kind], names[node->kind]);
    }
}

bool job_has_value(struct job *job, const struct job_node *key, const struct job_node *value) {
    if (value->kind == JOB_NODE_NULL && !value->text[0]) {
        job_fail(job, key, "this has no value; write 'key: value', or null for the default");
    }
    return value->kind != JOB_NODE_NULL;
}

const struct job_node *job_require(struct job *job, const struct job_node *map, const char *key) {
    const struct job_node *value = job_find(map, key);
    if (!value) {
        job_fail(job, map, "the key '%s' is missing", key);
    }
    return value;
}

const char *job_choose_key(struct job *job, const struct job_node *map, const char *const *keys,
                           bool is_required) {
    const char *chosen = NULL;
    for (const char *const *key = keys; *key; key++) {
        const struct job_node *value = job_find(map, *key);
        if (value && chosen) {
            job_fail(job, value, "give '%s' or '%s', not both", chosen, *key);
        }
        chosen = value ? *key : chosen;
    }
    if (!chosen && is_required) {
        struct text list = {.arena = job->arena};
        for (const char *const *key = keys; *key; key++) {
            text_format(&list, "%s'%s'", key == keys ? "" : key[1] ? ", " : " or ", *key);
        }
        job_fail(job, map, "this needs %s", text_string(&list));
    }
    return chosen;
}

void job_forbid_keys(struct job *job, const struct job_node *map, const char *const *keys,
                     const char *reason) {
    for (; *keys; keys++) {
        if (job_find(map, *keys)) {
            job_fail(job, job_find(map, *keys), "'%s' does not apply %s", *keys, reason);
        }
    }
}

const char *job_read_string(struct job *job, const struct job_node *node) {
    job_expect_kind(job, node, JOB_NODE_SCALAR);
    return node->text;
}

bool job_read_bool(struct job *job, const struct job_node *node) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    const char *text = job_read_string(job, node);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            return i % 2;
        }
    }
    job_fail(job, node, "expected true or false, but found '%.200s'", text);
}

// Metal has these families of pixel formats, and Pewter does not.
static void refuse_missing_format(struct job *job, const struct job_node *node, const char *name) {
    static const char *const prefixes[] = {"pvrtc_", "depth24", "x24_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            job_fail_unsupported(job, node, "the pixel format '%.200s' is not supported", name);
        }
    }
}

// A word of Metal's for something that Pewter lacks is no typing mistake.
static void refuse_missing_feature(struct job *job, const struct job_node *node, const char *word) {
    static const struct {
        const char *word, *feature;
    } missing[] = {
        {"binaryArchives", "binary archives"},
        {"binaryFunctions", "precompiled functions"},
        {"rasterizationRateMap", "rasterization rate maps"},
        {"sampleBufferAttachments", "counter sample buffers"},
        {"samplePositions", "programmable sample positions"},
        {"sparse", "sparse resources"},
        {"sparsePageSize", "sparse resources"},
        {"placementSparsePageSize", "sparse resources"},
        {"stageInRegion", "stage-in regions"},
        {"supportColorAttachmentMapping", "maps of colour attachments"},
        {"supportDynamicAttributeStride", "dynamic strides in indirect commands"},
    };
    for (size_t i = 0; i < COUNT_OF(missing); i++) {
        if (strcmp(missing[i].word, word) == 0) {
            job_fail_unsupported(job, node, "'%s' is for %s, which jobs do not support", word,
                                 missing[i].feature);
        }
    }
}

static const char *read_enumerator_name(struct job *job, const struct job_node *node) {
    const char *name = job_read_string(job, node);
    return name + (name[0] == '.'); // As pasted from Swift.
}

static uint32_t read_enum(struct job *job, const struct job_node *node, pw_enum names) {
    const char *name = read_enumerator_name(job, node);
    uint32_t value = 0;
    if (pw_enum_value(names, name, &value)) {
        return value;
    }
    if (names == PW_ENUM_PIXEL_FORMAT) {
        refuse_missing_format(job, node, name);
    }
    refuse_missing_feature(job, node, name);
    struct job_suggestion suggestion = {node};
    for (uint32_t i = 0; pw_enum_entry_at(names, i).name; i++) {
        job_suggest(&suggestion, pw_enum_entry_at(names, i).name);
    }
    job_fail_unknown(job, &suggestion, "value");
}

static uint32_t read_word(struct job *job, const struct job_node *node, const char *const *words) {
    const char *name = read_enumerator_name(job, node);
    struct job_suggestion suggestion = {node};
    for (uint32_t i = 0; words[i]; i++) {
        if (strcmp(words[i], name) == 0) {
            return i;
        }
        job_suggest(&suggestion, words[i]);
    }
    job_fail_unknown(job, &suggestion, "value");
}

static void expect_length(struct job *job, const struct job_node *node, uint32_t minimum,
                          uint32_t maximum) {
    uint32_t count = job_item_count(node);
    if (count != maximum && minimum == maximum) {
        job_fail(job, node, "expected a list of %u values, but found %u", maximum, count);
    }
    if (count < minimum || count > maximum) {
        job_fail(job, node, "expected %u to %u values, but found %u", minimum, maximum, count);
    }
}

uint32_t job_read_doubles(struct job *job, const struct job_node *list, double *values,
                          uint32_t minimum, uint32_t maximum) {
    expect_length(job, list, minimum, maximum);
    for (uint32_t i = 0; i < job_item_count(list); i++) {
        values[i] = (double)job_read_number(job, job_item(list, i));
    }
    return job_item_count(list);
}

uint32_t job_item_count(const struct job_node *node) {
    return !node ? 0 : node->kind == JOB_NODE_LIST ? node->count : 1;
}

const struct job_node *job_item(const struct job_node *node, uint32_t index) {
    return node->kind == JOB_NODE_LIST ? node->items[index] : node;
}

bool job_read_entry(struct job *job, const struct job_node *collection, uint32_t position,
                    uint64_t limit, struct job_entry *entry) {
    if (collection->kind == JOB_NODE_LIST) {
        const struct job_node *item = collection->items[position];
        *entry = (struct job_entry){item, item, NULL, position};
    } else {
        struct job_pair pair = collection->pairs[position];
        *entry = (struct job_entry){pair.key, pair.value, pair.key->text};
        if (pair.key->text[0] && strchr("-0123456789", pair.key->text[0])) {
            entry->name = NULL;
            entry->index = job_read_uint(job, pair.key);
        }
    }
    if (!entry->name && entry->index >= limit) {
        job_fail(job, entry->place, "index %u is out of range: the limit is %" PRIu64 " entries",
                 entry->index, limit);
    }
    return job_has_value(job, entry->place, entry->value);
}

static void expect_collection(struct job *job, const struct job_node *node) {
    if (node->kind != JOB_NODE_LIST) {
        job_expect_kind(job, node, JOB_NODE_MAP);
    }
}

static void read_indexed(struct job *job, const struct job_node *node, const struct job_key *key,
                         char *elements) {
    expect_collection(job, node);
    for (uint32_t i = 0; i < node->count; i++) {
        struct job_entry entry;
        bool is_present = job_read_entry(job, node, i, key->count, &entry);
        if (entry.name) {
            job_fail(job, entry.place,
                     "'%s' is a list, or a map from index, and '%.200s' is no index", key->name,
                     entry.name);
        }
        if (is_present) {
            job_read_keys(job, entry.value, key->keys,
                          elements + (size_t)entry.index * key->stride);
        }
    }
}

static void read_triple(struct job *job, const struct job_node *node, uint32_t values[3]) {
    expect_length(job, node, 1, 3);
    for (uint32_t i = 0; i < job_item_count(node); i++) {
        values[i] = job_read_uint(job, job_item(node, i));
    }
}

static pw_size read_size(struct job *job, const struct job_node *node) {
    static const char *const names[] = {"width", "height", "depth"};
    uint32_t size[3] = {1, 1, 1};
    if (node->kind == JOB_NODE_MAP) {
        const struct job_key keys[] = {{names[0], JOB_KEY_UINT, 0},
                                       {names[1], JOB_KEY_UINT, sizeof size[0]},
                                       {names[2], JOB_KEY_UINT, 2 * sizeof size[0]},
                                       {0}};
        job_read_keys(job, node, keys, size);
    } else {
        read_triple(job, node, size);
    }
    // The API takes a height or depth of 0 for 1, and a width of 0 for empty.
    return (pw_size){size[1] && size[2] ? size[0] : 0, MAXIMUM(size[1], 1), MAXIMUM(size[2], 1)};
}

static pw_origin read_origin(struct job *job, const struct job_node *node) {
    uint32_t origin[3] = {0};
    read_triple(job, node, origin);
    return (pw_origin){origin[0], origin[1], origin[2]};
}

static uint32_t read_flags(struct job *job, const struct job_node *node, pw_enum names) {
    uint32_t flags = 0;
    for (uint32_t i = 0; i < job_item_count(node); i++) {
        flags |= read_enum(job, job_item(node, i), names);
    }
    // An empty set of flags means "none" or "unknown" in Metal, but the default in the C API, which
    // has bits of its own for those two.
    uint32_t none =
        names == PW_ENUM_COLOR_WRITE_MASK ? PW_COLOR_WRITE_MASK_NONE : PW_TEXTURE_USAGE_UNKNOWN;
    return flags ? flags : none;
}

static void read_swizzle(struct job *job, const struct job_node *node,
                         pw_texture_swizzle *swizzle) {
    expect_length(job, node, 4, 4);
    for (uint32_t i = 0; i < 4; i++) {
        swizzle[i] = read_enum(job, node->items[i], PW_ENUM_TEXTURE_SWIZZLE);
    }
}

static uint32_t read_stencil_mask(struct job *job, const struct job_node *node) {
    uint32_t mask = job_read_uint(job, node) & UINT8_MAX;
    return mask ? mask : PW_STENCIL_MASK_NONE;
}

static void read_value(struct job *job, const struct job_node *node, const struct job_key *key,
                       void *member) {
    switch (key->kind) {
    case JOB_KEY_BOOL:
    case JOB_KEY_NOT:
        *(bool *)member = job_read_bool(job, node) == (key->kind == JOB_KEY_BOOL);
        break;
    case JOB_KEY_UINT:
    case JOB_KEY_POSITIVE:
        *(uint32_t *)member =
            job_read_integer(job, node, key->kind == JOB_KEY_POSITIVE, UINT32_MAX);
        break;
    case JOB_KEY_INT:
        *(int32_t *)member = job_read_integer(job, node, INT32_MIN, INT32_MAX);
        break;
    case JOB_KEY_BYTES:
        *(uint64_t *)member = job_read_integer(job, node, 0, INT64_MAX);
        break;
    case JOB_KEY_FLOAT:
        *(float *)member = (float)job_read_number(job, node);
        break;
    case JOB_KEY_DOUBLE:
        *(double *)member = (double)job_read_number(job, node);
        break;
    case JOB_KEY_DOUBLES:
        job_read_doubles(job, node, member, key->count, key->count);
        break;
    case JOB_KEY_SIZE:
        *(pw_size *)member = read_size(job, node);
        break;
    case JOB_KEY_ORIGIN:
        *(pw_origin *)member = read_origin(job, node);
        break;
    case JOB_KEY_STRING:
        *(const char **)member = job_read_string(job, node);
        break;
    case JOB_KEY_ENUM:
        *(uint32_t *)member = read_enum(job, node, key->names);
        break;
    case JOB_KEY_WORD:
        *(uint32_t *)member = read_word(job, node, key->words);
        break;
    case JOB_KEY_FLAGS:
        *(uint32_t *)member = read_flags(job, node, key->names);
        break;
    case JOB_KEY_SWIZZLE:
        read_swizzle(job, node, member);
        break;
    case JOB_KEY_STENCIL_MASK:
        *(uint32_t *)member = read_stencil_mask(job, node);
        break;
    case JOB_KEY_BUFFER:
        *(pw_buffer **)member = job_find_resource(job, node, JOB_BUFFER)->handle;
        break;
    case JOB_KEY_TEXTURE:
        *(pw_texture **)member = job_find_resource(job, node, JOB_TEXTURE)->handle;
        break;
    case JOB_KEY_HEAP:
        *(pw_heap **)member = job_find_resource(job, node, JOB_HEAP)->handle;
        break;
    case JOB_KEY_STRUCT:
        job_read_keys(job, node, key->keys, member);
        break;
    case JOB_KEY_INDEXED:
        read_indexed(job, node, key, member);
        break;
    case JOB_KEY_LIST:
        job_expect_kind(job, node, JOB_NODE_LIST);
        *(const struct job_node **)member = node;
        break;
    case JOB_KEY_COLLECTION:
        expect_collection(job, node);
        *(const struct job_node **)member = node;
        break;
    case JOB_KEY_NODE:
        *(const struct job_node **)member = node;
        break;
    }
}

static const struct job_key *find_key(struct job *job, const struct job_node *word,
                                      const struct job_key *keys) {
    for (const struct job_key *key = keys; key->name; key++) {
        if (strcmp(key->name, word->text) == 0) {
            return key;
        }
    }
    refuse_missing_feature(job, word, word->text);
    struct job_suggestion suggestion = {word};
    for (const struct job_key *key = keys; key->name; key++) {
        job_suggest(&suggestion, key->name);
    }
    job_fail_unknown(job, &suggestion, "key");
}

void job_read_keys(struct job *job, const struct job_node *map, const struct job_key *keys,
                   void *target) {
    job_expect_kind(job, map, JOB_NODE_MAP);
    for (uint32_t i = 0; i < map->count; i++) {
        const struct job_key *key = find_key(job, map->pairs[i].key, keys);
        const struct job_node *value = map->pairs[i].value;
        // A section may be empty, as it is when all its entries are commented out.
        bool is_section = key->keys || key->kind == JOB_KEY_COLLECTION;
        if (is_section ? value->kind != JOB_NODE_NULL
                       : job_has_value(job, map->pairs[i].key, value)) {
            uint32_t dropped;
            read_value(job, value, key,
                       key->offset == JOB_HINT ? (void *)&dropped : (char *)target + key->offset);
        }
    }
}
