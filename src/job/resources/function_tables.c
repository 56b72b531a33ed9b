// Function tables, and the functions that a step links.
#include "job/resources/function_tables.h"

#include "job/library.h"
#include "job/yaml/buffer_arguments.h"
#include <string.h>

typedef ARRAY(void *) object_list;

struct table_description {
    const struct job_node *functions, *buffers;
    pw_function_table_descriptor descriptor;
};

#define AT(member) offsetof(struct table_description, member)
const struct job_key job_function_table_keys[] = {
    {"functions", JOB_KEY_COLLECTION, AT(functions), .keys = job_function_keys},
    {"kind", JOB_KEY_WORD, AT(descriptor.kind), .words = JOB_WORDS("visible", "intersection")},
    {"buffers", JOB_KEY_COLLECTION, AT(buffers), .keys = job_buffer_argument_keys},
    {"functionCount", JOB_KEY_UINT, AT(descriptor.function_count)},
    {"label", JOB_KEY_STRING, AT(descriptor.label)},
    {0},
};
#undef AT

uint32_t job_count_slots(struct job *job, const struct job_node *functions) {
    uint32_t count = functions && functions->kind == JOB_NODE_LIST ? functions->count : 0;
    for (uint32_t i = 0; functions && i < functions->count; i++) {
        struct job_entry entry;
        if (job_read_entry(job, functions, i, UINT32_MAX, &entry)) {
            count = MAXIMUM(count, entry.index + 1);
        }
    }
    return count;
}

// The resource remembers the function, so that a step which reaches it links that.
static pw_function_handle *read_slot(struct job *job, struct job_resource *holder,
                                     const struct job_entry *entry) {
    if (entry->name) {
        job_fail(job, entry->place, "a table's functions go by index, not by name");
    }
    pw_function *function = job_find_function(job, entry->value, NULL);
    ARRAY_PUSH(job->arena, &holder->functions, function);
    return job_keep(job, entry->value,
                    pw_function_handle_create(job->device, function, &job->api_error));
}

static void fill_slot(struct job *job, struct job_resource *table, const struct job_entry *entry) {
    job_check(job, entry->place,
              pw_function_table_set_function(table->handle, read_slot(job, table, entry),
                                             entry->index, &job->api_error));
}

void job_write_function_ids(struct job *job, struct job_resource *buffer,
                            const struct job_node *functions) {
    for (uint32_t i = 0; i < functions->count; i++) {
        struct job_entry entry;
        if (job_read_entry(job, functions, i, UINT32_MAX, &entry)) {
            uint64_t id = pw_function_handle_gpu_resource_id(read_slot(job, buffer, &entry));
            job_write_buffer(job, entry.place, buffer, entry.index * sizeof id, &id, sizeof id);
        }
    }
}

// The first argument of the table's functions that an entry names, or NULL.
static const pw_binding *find_argument(const struct job_resource *table,
                                       const struct job_entry *entry) {
    ARRAY_FOR_EACH(function, &table->functions) {
        const pw_function_reflection *reflection = pw_function_get_reflection(*function);
        for (uint32_t i = 0; i < reflection->binding_count; i++) {
            const pw_binding *argument = reflection->bindings[i];
            if (entry->name ? strcmp(argument->name, entry->name) == 0
                            : argument->index == entry->index) {
                return argument;
            }
        }
    }
    return NULL;
}

static void set_buffer(struct job *job, struct job_resource *table, const struct job_entry *entry) {
    const pw_binding *declared = find_argument(table, entry);
    if (entry->name && !declared) {
        job_fail(job, entry->place, "no function of the table has an argument '%s'", entry->name);
    }
    uint32_t index = declared ? declared->index : entry->index;
    struct job_buffer_argument argument = {
        entry->value->kind == JOB_NODE_SCALAR ? job_look_up_resource(job, entry->value) : NULL};
    if (argument.buffer && argument.buffer->kind > JOB_SAMPLER) {
        job_find_resource(job, entry->value, argument.buffer->kind);
    } else {
        argument = job_read_buffer_argument(job, entry->value, declared ? declared->type : NULL);
        job_argument_to_buffer(job, entry->value, &argument);
    }
    void *handle = argument.buffer->handle;
    job_check(job, entry->place,
              argument.buffer->kind == JOB_FUNCTION_TABLE
                  ? pw_function_table_set_visible_function_table(table->handle, handle, index,
                                                                 &job->api_error)
                  : pw_function_table_set_buffer(table->handle, handle, argument.offset, index,
                                                 &job->api_error));
    ARRAY_PUSH(job->arena, &table->uses,
               {argument.buffer, PW_RESOURCE_USAGE_READ | PW_RESOURCE_USAGE_WRITE});
}

void job_create_function_table(struct job *job, struct job_resource *table) {
    struct table_description given = {.descriptor.label = table->name};
    job_read_keys(job, table->node, job_function_table_keys, &given);
    if (!job_find(table->node, "functionCount")) {
        given.descriptor.function_count = job_count_slots(job, given.functions);
    }
    table->handle =
        job_keep(job, table->place,
                 pw_function_table_create(job->device, &given.descriptor, &job->api_error));
    for (uint32_t i = 0; given.functions && i < given.functions->count; i++) {
        struct job_entry entry;
        if (job_read_entry(job, given.functions, i, UINT32_MAX, &entry)) {
            fill_slot(job, table, &entry);
        }
    }
    for (uint32_t i = 0; given.buffers && i < given.buffers->count; i++) {
        struct job_entry entry;
        if (job_read_entry(job, given.buffers, i, PW_MAX_BUFFERS, &entry)) {
            set_buffer(job, table, &entry);
        }
    }
}

struct links_description {
    const struct job_node *functions, *private_functions, *groups, *libraries;
};

#define AT(member) offsetof(struct links_description, member)
const struct job_key job_linked_functions_keys[] = {
    {"functions", JOB_KEY_LIST, AT(functions), .keys = job_function_keys},
    {"privateFunctions", JOB_KEY_LIST, AT(private_functions), .keys = job_function_keys},
    {"groups", JOB_KEY_NODE, AT(groups)},
    {"preloadedLibraries", JOB_KEY_NODE, AT(libraries)},
    {0},
};
#undef AT

// Pipelines are shared by the bytes of their descriptors, so equal lists have to be one list.
static void *share(struct job *job, object_list list, size_t *count) {
    *count = list.count;
    if (list.count == 0) {
        return NULL;
    }
    size_t size = list.count * sizeof *list.items;
    void **shared = job_shared_object(job, "list", list.items, size);
    return *shared = *shared ? *shared : arena_copy(job->arena, list.items, size);
}

static pw_function *const *read_functions(struct job *job, const struct job_node *node,
                                          size_t *count) {
    object_list list = {0};
    for (uint32_t i = 0; i < job_item_count(node); i++) {
        ARRAY_PUSH(&job->scratch.arena, &list, job_find_function(job, job_item(node, i), NULL));
    }
    return share(job, list, count);
}

static void read_groups(struct job *job, const struct job_node *map, pw_linked_functions *linked) {
    job_expect_kind(job, map, JOB_NODE_MAP);
    pw_function_group *groups = ARENA_ARRAY(job->arena, pw_function_group, map->count);
    for (uint32_t i = 0; i < map->count; i++) {
        groups[i].name = job_read_string(job, map->pairs[i].key);
        groups[i].functions = read_functions(job, map->pairs[i].value, &groups[i].function_count);
    }
    linked->groups = groups;
    linked->group_count = map->count;
}

void job_read_linked_functions(struct job *job, const struct job_node *node,
                               const struct job_uses *reached, pw_linked_functions *linked) {
    struct links_description given = {node};
    if (node && node->kind == JOB_NODE_MAP) {
        given.functions = NULL;
        job_read_keys(job, node, job_linked_functions_keys, &given);
    }
    if (given.functions) {
        linked->functions = read_functions(job, given.functions, &linked->function_count);
    } else {
        object_list list = {0};
        ARRAY_FOR_EACH(use, reached) {
            ARRAY_FOR_EACH(function, &use->resource->functions) {
                ARRAY_PUSH(&job->scratch.arena, &list, *function);
            }
        }
        linked->functions = share(job, list, &linked->function_count);
    }
    linked->private_functions =
        read_functions(job, given.private_functions, &linked->private_function_count);
    object_list libraries = {0};
    for (uint32_t i = 0; i < job_item_count(given.libraries); i++) {
        ARRAY_PUSH(&job->scratch.arena, &libraries,
                   job_find_library(job, job_item(given.libraries, i)));
    }
    linked->preloaded_libraries = share(job, libraries, &linked->preloaded_library_count);
    if (given.groups) {
        read_groups(job, given.groups, linked);
    }
}
