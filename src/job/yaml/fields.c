// Walks a job's `fields` beside the shader's type, and stores or lists each scalar.
#include "job/yaml/fields.h"

#include "job/yaml/buffer_arguments.h"
#include "job/yaml/matrices.h"
#include <inttypes.h>
#include <string.h>

struct walk {
    struct job *job;
    char *bytes; // NULL when listing.
    struct job_uses *uses;
    struct job_fields list;
};

// A `position` below is a job_field whose value is still to be read. Paths are made only when
// listing.

static struct job_field element_of(struct walk *walk, struct job_field outer, uint64_t index) {
    return (struct job_field){field_element(outer.field, index),
                              walk->bytes ? NULL
                                          : arena_format(&walk->job->scratch.arena,
                                                         "%s[%" PRIu64 "]", outer.path, index)};
}

static struct job_field member_of(struct walk *walk, struct job_field outer,
                                  const pw_struct_member *member) {
    return (struct job_field){
        field_member(outer.field, member),
        walk->bytes ? NULL
                    : arena_format(&walk->job->scratch.arena, "%s.%s", outer.path, member->name)};
}

static void emit(struct walk *walk, struct job_field position, const struct job_node *place,
                 scalar_value value) {
    struct job *job = walk->job;
    if (walk->bytes) {
        job_check_value(job, place,
                        field_store(position.field, value, walk->bytes, &job->api_error));
    } else {
        position.value = value;
        ARRAY_PUSH(&job->scratch.arena, &walk->list, position);
    }
}

static scalar_value read_enumerator(struct job *job, const pw_type *type,
                                    const struct job_node *node) {
    const char *name = job_read_string(job, node);
    if (name[0] && strchr("-0123456789", name[0])) {
        return job_read_number(job, node);
    }
    const char *qualifier = strrchr(name, ':');
    scalar_value value = 0;
    if (field_find_enumerator(type, qualifier ? qualifier + 1 : name, &value)) {
        return value;
    }
    struct job_suggestion suggestion = {node};
    for (uint32_t i = 0; i < type->enumerator_count; i++) {
        job_suggest(&suggestion, type->enumerators[i]->name);
    }
    job_fail_unknown(job, &suggestion, arena_format(job->arena, "%s value", type->name));
}

static void walk_value(struct walk *walk, const struct job_node *node, struct job_field position);

// A vector's components, or a matrix's columns. One number stands for a whole vector.
static void walk_components(struct walk *walk, const struct job_node *node,
                            struct job_field position) {
    const pw_type *type = position.field.type;
    bool is_list = node->kind == JOB_NODE_LIST;
    if (is_list && node->count != type->length) {
        job_fail(walk->job, node, "%s takes a list of %" PRIu64 " %s, but this has %u", type->name,
                 type->length, type->kind == PW_TYPE_KIND_MATRIX ? "columns" : "numbers",
                 node->count);
    }
    for (uint32_t i = 0; i < type->length; i++) {
        if (type->kind == PW_TYPE_KIND_MATRIX) {
            job_expect_kind(walk->job, node->items[i], JOB_NODE_LIST);
        }
        walk_value(walk, is_list ? node->items[i] : node, element_of(walk, position, i));
    }
}

// A smaller matrix takes the upper left of the 4x4 one.
static void walk_named_matrix(struct walk *walk, const struct job_node *node,
                              struct job_field position) {
    const pw_type *type = position.field.type;
    double matrix[4][4];
    job_read_matrix(walk->job, node, matrix);
    for (uint32_t x = 0; x < type->length; x++) {
        struct job_field column = element_of(walk, position, x);
        for (uint32_t y = 0; y < type->element->length; y++) {
            emit(walk, element_of(walk, column, y), node, matrix[x][y]);
        }
    }
}

static void walk_array(struct walk *walk, const struct job_node *node, struct job_field position) {
    const pw_type *type = position.field.type;
    if (node->kind != JOB_NODE_MAP) {
        job_expect_kind(walk->job, node, JOB_NODE_LIST);
    }
    for (uint32_t i = 0; i < node->count; i++) {
        struct job_entry entry;
        bool is_present = job_read_entry(walk->job, node, i, type->length, &entry);
        if (entry.name) {
            job_fail(walk->job, entry.place, "%s takes a list, or a map from index", type->name);
        }
        if (is_present) {
            walk_value(walk, entry.value, element_of(walk, position, entry.index));
        }
    }
}

static const struct map *members_by_name(struct job *job, const pw_type *type) {
    struct map *members = map_get_pointer(&job->members_by_type, type);
    if (!members) {
        members = ARENA_NEW(job->arena, struct map);
        // A member that hides one of a base class comes after it.
        for (uint32_t i = 0; i < type->member_count; i++) {
            const char *name = type->members[i]->name;
            map_insert(job->arena, members, name, strlen(name))->value = (void *)type->members[i];
        }
        map_set_pointer(job->arena, &job->members_by_type, type, members);
    }
    return members;
}

static const pw_struct_member *find_member(struct job *job, const pw_type *type,
                                           const struct job_node *name) {
    const pw_struct_member *member =
        map_get(members_by_name(job, type), name->text, strlen(name->text));
    if (member) {
        return member;
    }
    struct job_suggestion suggestion = {name};
    for (uint32_t i = 0; i < type->member_count; i++) {
        job_suggest(&suggestion, type->members[i]->name);
    }
    job_fail_unknown(job, &suggestion, arena_format(job->arena, "%s member", type->name));
}

static void walk_struct(struct walk *walk, const struct job_node *node, struct job_field position) {
    const pw_type *type = position.field.type;
    job_expect_kind(walk->job, node, JOB_NODE_MAP);
    for (uint32_t i = 0; i < node->count; i++) {
        const pw_struct_member *member = find_member(walk->job, type, node->pairs[i].key);
        if (job_has_value(walk->job, node->pairs[i].key, node->pairs[i].value)) {
            walk_value(walk, node->pairs[i].value, member_of(walk, position, member));
        }
    }
}

// What an argument buffer stores for a resource.
static uint64_t read_reference(struct walk *walk, const pw_type *type,
                               const struct job_node *node) {
    struct job *job = walk->job;
    if (type->kind == PW_TYPE_KIND_SAMPLER) {
        return pw_sampler_gpu_resource_id(job_read_sampler(job, node));
    }
    struct job_use use = {
        .usage = (type->access == PW_BINDING_ACCESS_WRITE_ONLY ? 0 : PW_RESOURCE_USAGE_READ) |
                 (type->access == PW_BINDING_ACCESS_READ_ONLY ? 0 : PW_RESOURCE_USAGE_WRITE)};
    uint64_t reference = 0;
    if (type->kind == PW_TYPE_KIND_TEXTURE) {
        use.resource = job_find_resource(job, node, JOB_TEXTURE);
        reference = pw_texture_gpu_resource_id(use.resource->handle);
    } else if (type->kind != PW_TYPE_KIND_POINTER) {
        use.resource = job_find_opaque_resource(job, node, type->kind);
        reference = pw_resource_gpu_id(use.resource->handle);
    } else {
        struct job_buffer_argument argument = job_read_buffer_argument(job, node, type->element);
        job_argument_to_buffer(job, node, &argument);
        use.resource = argument.buffer;
        reference = pw_buffer_gpu_address(argument.buffer->handle) + argument.offset;
    }
    if (walk->uses) {
        ARRAY_PUSH(job->arena, walk->uses, use);
    }
    return reference;
}

static void walk_value(struct walk *walk, const struct job_node *node, struct job_field position) {
    const pw_type *type = position.field.type;
    struct job *job = walk->job;
    switch (type->kind) {
    case PW_TYPE_KIND_SCALAR:
        emit(walk, position, node,
             type->scalar == PW_SCALAR_TYPE_BOOL ? job_read_bool(job, node)
                                                 : job_read_number(job, node));
        break;
    case PW_TYPE_KIND_ENUM:
        emit(walk, position, node, read_enumerator(job, type, node));
        break;
    case PW_TYPE_KIND_VECTOR:
        walk_components(walk, node, position);
        break;
    case PW_TYPE_KIND_MATRIX:
        (node->kind == JOB_NODE_LIST ? walk_components : walk_named_matrix)(walk, node, position);
        break;
    case PW_TYPE_KIND_ARRAY:
        walk_array(walk, node, position);
        break;
    case PW_TYPE_KIND_STRUCT:
        walk_struct(walk, node, position);
        break;
    case PW_TYPE_KIND_OPAQUE:
        job_fail(job, node, "'%s' has no layout that 'fields' could follow", type->name);
    default:
        emit(walk, position, node, read_reference(walk, type, node));
        break;
    }
}

// Whether the node nests deeper than one value of the type would.
static bool is_list_of(const pw_type *type, const struct job_node *node) {
    if (node->kind != JOB_NODE_LIST) {
        return false;
    }
    if (type->kind == PW_TYPE_KIND_MATRIX && node->count > 0 &&
        node->items[0]->kind != JOB_NODE_LIST) {
        return true;
    }
    return !field_has_elements(type) ||
           (node->count > 0 && is_list_of(type->element, node->items[0]));
}

uint64_t job_element_count(const pw_type *type, const struct job_node *fields) {
    return is_list_of(type, fields) ? fields->count : 1;
}

static void walk_elements(struct walk *walk, const pw_type *type, const struct job_node *fields) {
    if (!is_list_of(type, fields)) {
        walk_value(walk, fields, (struct job_field){{type}, ""});
        return;
    }
    const pw_type array = field_array_type(type, fields->count);
    for (uint32_t i = 0; i < fields->count; i++) {
        walk_value(walk, fields->items[i], element_of(walk, (struct job_field){{&array}, ""}, i));
    }
}

void job_write_fields(struct job *job, const pw_type *type, const struct job_node *fields,
                      void *bytes, struct job_uses *uses) {
    walk_elements(&(struct walk){job, bytes, uses}, type, fields);
}

struct job_fields job_list_fields(struct job *job, const pw_type *type,
                                  const struct job_node *fields) {
    struct walk walk = {job};
    walk_elements(&walk, type, fields);
    return walk.list;
}

// The type of a member that could hold what the node names.
static pw_type reference_type(struct job *job, const struct job_node *node) {
    const struct job_resource *named =
        node->kind == JOB_NODE_SCALAR ? job_look_up_resource(job, node) : NULL;
    if (named && named->kind == JOB_TEXTURE) {
        bool is_writable = job_is_writable(job_find_resource(job, node, JOB_TEXTURE));
        return (pw_type){PW_TYPE_KIND_TEXTURE, .access = is_writable ? PW_BINDING_ACCESS_READ_WRITE
                                                                     : PW_BINDING_ACCESS_READ_ONLY};
    }
    if (named && named->kind == JOB_FUNCTION_TABLE) {
        return (pw_type){PW_TYPE_KIND_VISIBLE_FUNCTION_TABLE};
    }
    bool is_sampler = named ? named->kind == JOB_SAMPLER
                            : node->kind == JOB_NODE_MAP && !job_find(node, "buffer");
    return (pw_type){is_sampler ? PW_TYPE_KIND_SAMPLER : PW_TYPE_KIND_POINTER,
                     .access = PW_BINDING_ACCESS_READ_WRITE};
}

struct job_references job_read_references(struct job *job, const struct job_node *map,
                                          uint64_t length, struct job_uses *uses) {
    struct job_references references = {0};
    if (map) {
        job_expect_kind(job, map, JOB_NODE_MAP);
    }
    for (uint32_t i = 0; map && i < map->count; i++) {
        const struct job_pair pair = map->pairs[i];
        struct job_reference reference = {job_read_integer(job, pair.key, 0, INT64_MAX)};
        if (reference.offset + sizeof reference.value > length) {
            job_fail(job, pair.key, "a reference takes 8 bytes, and there are %" PRIu64 " in all",
                     length);
        }
        const pw_type type = reference_type(job, pair.value);
        reference.value = read_reference(&(struct walk){job, .uses = uses}, &type, pair.value);
        ARRAY_PUSH(job->arena, &references, reference);
    }
    return references;
}
