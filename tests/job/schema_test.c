// docs/job.schema.json is made from the tables that read jobs. This fails when it is out of date,
// and leaves the new one in the build folder.
#include "job/steps/steps.h"
#include "unit.h"
#include <jansson.h>

#define PUBLISHED_SCHEMA "../../docs/job.schema.json"
#define FRESH_SCHEMA TEST_SCRATCH_DIRECTORY "/job.schema.json"

// Each table and enum is written once, under the name of the first key that uses it.
static json_t *definitions;
static struct {
    const void *table;
    char name[64];
} defined[128];

static json_t *describe_key(const struct job_key *key);

static json_t *describe_table(const struct job_key *keys) {
    json_t *properties = json_object();
    for (; keys->name; keys++) {
        json_object_set_new(properties, keys->name, describe_key(keys));
    }
    return json_pack("{so sb}", "properties", properties, "additionalProperties", false);
}

static json_t *describe_enum(pw_enum names) {
    json_t *values = json_array();
    for (uint32_t i = 0; pw_enum_entry_at(names, i).name; i++) {
        json_array_append_new(values, json_string(pw_enum_entry_at(names, i).name));
    }
    return json_pack("{so}", "enum", values);
}

static json_t *describe_words(const char *const *words) {
    json_t *values = json_array();
    for (; *words; words++) {
        json_array_append_new(values, json_string(*words));
    }
    return json_pack("{so}", "enum", values);
}

static json_t *refer(const struct job_key *key) {
    static const char enum_identities[64];
    const void *table = key->keys ? (const void *)key->keys : &enum_identities[key->names];
    size_t i = 0;
    while (defined[i].table && defined[i].table != table) {
        i++;
    }
    if (!defined[i].table) {
        char *name = defined[i].name;
        defined[i].table = table;
        bool is_taken = json_object_get(definitions, key->name) != NULL;
        snprintf(name, sizeof defined[i].name, is_taken ? "%s%zu" : "%s", key->name, i);
        json_object_set_new(definitions, name, json_null());
        json_object_set_new(definitions, name,
                            key->keys ? describe_table(key->keys) : describe_enum(key->names));
    }
    return json_pack("{s s+}", "$ref", "#/definitions/", defined[i].name);
}

static json_t *describe_collection(const struct job_key *key) {
    if (!key->keys) {
        return json_pack("{s[ss]}", "type", "array", "object");
    }
    return json_pack("{s[ss] so so}", "type", "array", "object", "items", refer(key),
                     "additionalProperties", refer(key));
}

static json_t *describe_value(const struct job_key *key) {
    switch (key->kind) {
    case JOB_KEY_BOOL:
    case JOB_KEY_NOT:
        return json_pack("{ss}", "type", "boolean");
    case JOB_KEY_UINT:
    case JOB_KEY_POSITIVE:
    case JOB_KEY_BYTES:
    case JOB_KEY_STENCIL_MASK:
        return json_pack("{ss si}", "type", "integer", "minimum", key->kind == JOB_KEY_POSITIVE);
    case JOB_KEY_INT:
        return json_pack("{ss}", "type", "integer");
    case JOB_KEY_FLOAT:
    case JOB_KEY_DOUBLE:
        // To a YAML 1.1 reader, 1e-3 is a string.
        return json_pack("{s[ss]}", "type", "number", "string");
    case JOB_KEY_DOUBLES:
        return json_pack("{ss si si}", "type", "array", "minItems", key->count, "maxItems",
                         key->count);
    case JOB_KEY_SIZE:
    case JOB_KEY_ORIGIN:
        return json_pack("{s[sss] s{ss} si}", "type", "integer", "array", "object", "items", "type",
                         "integer", "maxItems", 3);
    case JOB_KEY_STRING:
    case JOB_KEY_BUFFER:
    case JOB_KEY_TEXTURE:
    case JOB_KEY_HEAP:
        return json_pack("{ss}", "type", "string");
    case JOB_KEY_WORD:
        return describe_words(key->words);
    case JOB_KEY_ENUM:
    case JOB_KEY_STRUCT:
        return refer(key);
    case JOB_KEY_FLAGS:
    case JOB_KEY_SWIZZLE:
        return json_pack("{s[o{ss so}]}", "anyOf", refer(key), "type", "array", "items",
                         refer(key));
    case JOB_KEY_NODE:
        return key->keys ? refer(key) : json_object();
    case JOB_KEY_LIST:
        return json_pack("{ss so*}", "type", "array", "items", key->keys ? refer(key) : NULL);
    default:
        return describe_collection(key);
    }
}

static json_t *describe_key(const struct job_key *key) {
    json_t *value = describe_value(key);
    // Null stands for an absent key, which undoes one that was merged in.
    json_t *type = json_object_get(value, "type");
    if (json_is_string(type)) {
        json_object_set_new(value, "type", json_pack("[Os]", type, "null"));
    } else if (type) {
        json_array_append_new(type, json_string("null"));
    }
    return value;
}

static json_t *describe_steps(void) {
    json_t *kinds = json_object();
    for (const struct job_step_type *const *type = job_step_types; *type; type++) {
        const struct job_key key = {(*type)->name, JOB_KEY_NODE, .keys = (*type)->keys};
        json_object_set_new(kinds, key.name, describe_key(&key));
    }
    return json_pack("{ss s{ss so sb si si}}", "type", "array", "items", "type", "object",
                     "properties", kinds, "additionalProperties", false, "minProperties", 1,
                     "maxProperties", 1);
}

TEST(published_schema_matches_the_tables) {
    definitions = json_object();
    json_t *schema =
        json_pack("{ss ss ss s[s]}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                  "A Pewter job", "type", "object", "required", "steps");
    json_object_update_new(schema, describe_table(job_document_keys));
    json_object_set_new(json_object_get(schema, "properties"), "steps", describe_steps());
    json_object_set_new(schema, "definitions", definitions);
    assert_int_equal(json_dump_file(schema, FRESH_SCHEMA, JSON_INDENT(1)), 0);
    json_t *published = json_load_file(PUBLISHED_SCHEMA, 0, NULL);
    bool is_current = json_equal(schema, published);
    json_decref(published);
    json_decref(schema);
    if (!is_current) {
        fail_msg("the job format has changed: copy " FRESH_SCHEMA " to docs/");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(published_schema_matches_the_tables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
