// Builds a job's tree from libyaml's events. Its own loader has no limits and no merge keys.
#include "base/memory.h"
#include "job/state.h"
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

struct parser {
    struct job *job;
    yaml_parser_t yaml;
    yaml_event_t event;
    struct map anchors;
    struct map key_owners;                  // From the text of a key to the latest map that has it.
    ARRAY(const struct job_node *) pending; // The children of every unfinished list and map.
    uint64_t expanded_count;
};

static void release_parser(void *object) {
    struct parser *parser = object;
    yaml_event_delete(&parser->event);
    yaml_parser_delete(&parser->yaml);
}

static struct job_node place_of(yaml_mark_t mark) {
    return (struct job_node){.line = mark.line + 1, .column = mark.column + 1};
}

static bool looks_like_json(const struct job *job) {
    size_t start = 0;
    while (start < job->text_length && strchr(" \t\r\n\xef\xbb\xbf", job->text[start])) {
        start++;
    }
    return start < job->text_length && job->text[start] == '{';
}

// Searches the line of a syntax error and the line before, since libyaml often reports a mistake
// one line late. Lines count from 0 here.
static bool is_on_or_before(const struct job *job, size_t problem_line, const char *wanted) {
    size_t length = strlen(wanted);
    size_t line = 0;
    for (size_t i = 0; i + length <= job->text_length && line <= problem_line; i++) {
        if (line + 1 >= problem_line && memcmp(job->text + i, wanted, length) == 0) {
            return true;
        }
        line += job->text[i] == '\n';
    }
    return false;
}

static const char *find_hint(const struct parser *parser) {
    struct job *job = parser->job;
    const yaml_parser_t *yaml = &parser->yaml;
    size_t line = yaml->problem_mark.line;
    if (yaml->error == YAML_SCANNER_ERROR && yaml->buffer.pointer[0] == '\t') {
        return "; YAML is indented with spaces, not tabs";
    }
    if (is_on_or_before(job, line, "\xc2\xa0")) {
        return "; this line or the one before has a non-breaking space";
    }
    if (is_on_or_before(job, line, "```")) {
        return "; remove the ``` around the job";
    }
    if (looks_like_json(job) && is_on_or_before(job, line, "// ")) {
        return "; a comment starts with #, not //";
    }
    return yaml->context ? arena_format(job->arena, " (%s that starts on line %zu)", yaml->context,
                                        yaml->context_mark.line + 1)
                         : "";
}

static _Noreturn void fail_to_parse(struct parser *parser) {
    struct job *job = parser->job;
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR) {
        memory_exhausted();
    }
    if (yaml->error == YAML_READER_ERROR) {
        uint32_t line = 1;
        for (size_t i = 0; i < MINIMUM(yaml->problem_offset, job->text_length); i++) {
            line += job->text[i] == '\n';
        }
        job_fail(job, NULL, "line %u is not UTF-8 text (%s); save the file as UTF-8", line,
                 yaml->problem);
    }
    struct job_node place = place_of(yaml->problem_mark);
    job_fail(job, &place, "invalid YAML: %s%s", yaml->problem, find_hint(parser));
}

static yaml_event_type_t advance(struct parser *parser) {
    yaml_event_delete(&parser->event);
    if (!yaml_parser_parse(&parser->yaml, &parser->event)) {
        fail_to_parse(parser);
    }
    return parser->event.type;
}

static void count_nodes(struct parser *parser, uint32_t count, uint32_t depth) {
    struct job_node place = place_of(parser->event.start_mark);
    parser->expanded_count += count;
    if (parser->expanded_count > JOB_NODE_LIMIT) {
        job_fail(parser->job, &place,
                 "the job is over the limit of %d values, counting each use of an alias; "
                 "put large data in a file",
                 JOB_NODE_LIMIT);
    }
    if (depth > JOB_DEPTH_LIMIT) {
        job_fail(parser->job, &place, "lists and maps are nested past the limit of %d levels",
                 JOB_DEPTH_LIMIT);
    }
}

static const struct job_node *parse_alias(struct parser *parser, uint32_t depth) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    const struct job_node *node = map_get(&parser->anchors, name, strlen(name));
    if (!node) {
        struct job_node place = place_of(parser->event.start_mark);
        job_fail(parser->job, &place, "the alias '*%s' has no complete '&%s' before it", name,
                 name);
    }
    count_nodes(parser, node->expanded_count, depth + node->height);
    return node;
}

static void parse_scalar(struct parser *parser, struct job_node *node) {
    const char *text = (const char *)parser->event.data.scalar.value;
    size_t length = parser->event.data.scalar.length;
    yaml_scalar_style_t style = parser->event.data.scalar.style;
    if (strlen(text) != length) {
        job_fail(parser->job, node, "text cannot hold a zero byte");
    }
    bool is_null = style == YAML_PLAIN_SCALAR_STYLE &&
                   (length == 0 || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
    node->kind = is_null ? JOB_NODE_NULL : JOB_NODE_SCALAR;
    node->text = arena_copy_string(parser->job->arena, text, length);
    node->is_literal_block = style == YAML_LITERAL_SCALAR_STYLE;
}

// Returns false if the map has the key already.
static bool add_pair(struct parser *parser, struct job_node *map, struct job_pair pair) {
    struct map_entry *owner = map_insert(&parser->job->scratch.arena, &parser->key_owners,
                                         pair.key->text, strlen(pair.key->text));
    if (owner->value == map) {
        return false;
    }
    owner->value = map;
    map->pairs[map->count++] = pair;
    return true;
}

// With no `map` to add to, this only counts. Returns the number of pairs offered.
static size_t merge(struct parser *parser, struct job_node *map, const struct job_node *source) {
    if (source->kind == JOB_NODE_LIST) {
        size_t count = 0;
        for (uint32_t i = 0; i < source->count; i++) {
            count += merge(parser, map, source->items[i]);
        }
        return count;
    }
    if (source->kind != JOB_NODE_MAP) {
        job_fail(parser->job, source, "'<<' merges a map, or a list of maps");
    }
    for (uint32_t i = 0; map && i < source->count; i++) {
        add_pair(parser, map, source->pairs[i]);
    }
    return source->count;
}

static bool is_merge_key(const struct job_node *key) {
    return strcmp(key->text, "<<") == 0;
}

static void build_map(struct parser *parser, struct job_node *map,
                      const struct job_node *const *children, size_t count) {
    size_t capacity = 0;
    for (size_t i = 0; i < count; i += 2) {
        if (children[i]->kind != JOB_NODE_SCALAR) {
            job_fail(parser->job, children[i], "a key must be a word or a number");
        }
        capacity += is_merge_key(children[i]) ? merge(parser, NULL, children[i + 1]) : 1;
    }
    map->pairs = ARENA_ARRAY(parser->job->arena, struct job_pair, capacity);
    for (size_t i = 0; i < count; i += 2) {
        struct job_pair pair = {children[i], children[i + 1]};
        if (!is_merge_key(pair.key) && !add_pair(parser, map, pair)) {
            job_fail(parser->job, pair.key, "the key '%s' is given twice", pair.key->text);
        }
    }
    for (size_t i = 0; i < count; i += 2) {
        if (is_merge_key(children[i])) {
            merge(parser, map, children[i + 1]);
        }
    }
}

static const struct job_node *parse_node(struct parser *parser, uint32_t depth);

static void parse_collection(struct parser *parser, struct job_node *node, uint32_t depth) {
    bool is_list = parser->event.type == YAML_SEQUENCE_START_EVENT;
    uint32_t first = parser->pending.count;
    while (advance(parser) != (is_list ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT)) {
        const struct job_node *child = parse_node(parser, depth + 1);
        ARRAY_PUSH(&parser->job->scratch.arena, &parser->pending, child);
        node->height = MAXIMUM(node->height, child->height + 1);
        node->expanded_count += child->expanded_count;
    }
    uint32_t count = parser->pending.count - first;
    node->kind = is_list ? JOB_NODE_LIST : JOB_NODE_MAP;
    if (count > 0 && is_list) {
        node->count = count;
        node->items =
            arena_copy(parser->job->arena, parser->pending.items + first, count * sizeof(void *));
    } else if (count > 0) {
        build_map(parser, node, parser->pending.items + first, count);
    }
    parser->pending.count = first;
}

static const char *anchor_of(const yaml_event_t *event) {
    return (const char *)(event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                          : event->type == YAML_SEQUENCE_START_EVENT
                              ? event->data.sequence_start.anchor
                              : event->data.mapping_start.anchor);
}

// Parses the node that starts at the current event.
static const struct job_node *parse_node(struct parser *parser, uint32_t depth) {
    if (parser->event.type == YAML_ALIAS_EVENT) {
        return parse_alias(parser, depth);
    }
    count_nodes(parser, 1, depth);
    struct arena *scratch = &parser->job->scratch.arena;
    const char *anchor = anchor_of(&parser->event);
    anchor = anchor ? arena_format(scratch, "%s", anchor) : NULL;
    struct job_node *node = ARENA_NEW(parser->job->arena, struct job_node);
    *node = place_of(parser->event.start_mark);
    node->expanded_count = 1;
    if (parser->event.type == YAML_SCALAR_EVENT) {
        parse_scalar(parser, node);
    } else {
        parse_collection(parser, node, depth);
    }
    if (anchor) {
        map_insert(scratch, &parser->anchors, anchor, strlen(anchor))->value = node;
    }
    return node;
}

// The value of the escape \uXXXX at `text`, or 0.
static uint32_t read_escape(const char *text) {
    char digits[5] = {0};
    memcpy(digits, text + 2, 4);
    return text[0] == '\\' && text[1] == 'u' ? strtoul(digits, NULL, 16) : 0;
}

// JSON writes a character beyond U+FFFF as two escapes, which libyaml takes only as one.
static void join_surrogates(struct job *job) {
    const size_t pair_length = strlen("\\ud83d\\ude00");
    struct text joined = {.arena = job->arena};
    size_t copied = 0;
    for (size_t i = 0; i + pair_length <= job->text_length; i += job->text[i] == '\\' ? 2 : 1) {
        uint32_t high = read_escape(job->text + i) - 0xd800;
        uint32_t low = read_escape(job->text + i + pair_length / 2) - 0xdc00;
        if (high < 0x400 && low < 0x400) {
            text_append_bytes(&joined, job->text + copied, i - copied);
            text_format(&joined, "\\U%08x", 0x10000 + (high << 10 | low));
            copied = i + pair_length;
        }
    }
    if (copied > 0) {
        text_append_bytes(&joined, job->text + copied, job->text_length - copied);
        job->text = joined.characters;
        job->text_length = joined.length;
    }
}

const struct job_node *job_parse_document(struct job *job) {
    struct parser *parser = ARENA_NEW(&job->scratch.arena, struct parser);
    parser->job = job;
    if (!yaml_parser_initialize(&parser->yaml)) {
        memory_exhausted();
    }
    job_register(job, &job->scratch, NULL, parser, release_parser);
    if (looks_like_json(job)) {
        join_surrogates(job);
    }
    yaml_parser_set_input_string(&parser->yaml, (const unsigned char *)job->text, job->text_length);
    const struct job_node *root = NULL;
    advance(parser);
    while (advance(parser) == YAML_DOCUMENT_START_EVENT) {
        advance(parser);
        const struct job_node *document = parse_node(parser, 0);
        if (document->kind != JOB_NODE_NULL) {
            if (root) {
                job_fail(job, document, "a second document starts here; a file holds one job");
            }
            root = document;
        }
        advance(parser);
    }
    if (!root) {
        job_fail(job, &(struct job_node){.line = 1, .column = 1},
                 "the job is empty; it needs at least 'steps'");
    }
    job_scope_end(&job->scratch);
    return root;
}

const struct job_node *job_find(const struct job_node *map, const char *key) {
    for (uint32_t i = 0; map && map->kind == JOB_NODE_MAP && i < map->count; i++) {
        if (strcmp(map->pairs[i].key->text, key) == 0) {
            return map->pairs[i].value->kind == JOB_NODE_NULL ? NULL : map->pairs[i].value;
        }
    }
    return NULL;
}
