// Residency sets. Programs add and commit once for each buffer that they make, so neither may cost
// as much as the whole set: members are in a tree, and a commit visits only those that changed.
#include "api/resources/residency_set.h"

#include "api/commands/queue.h"
#include "api/resources/resources.h"
#include "base/memory.h"
#include "ir/ir.h"
#include <search.h>

struct member {
    struct backend_object *allocation; // Retained.
    bool is_wanted;                    // After the changes so far.
    bool is_resident;                  // As of the last commit.
    bool has_changed;
    struct member *next_changed;
};

// The process lock guards every member.
struct pw_residency_set {
    struct backend_object object;
    void *members;
    struct member *changed;
    size_t resident_count;
    uint64_t resident_size;
};

static int compare_members(const void *first, const void *second) {
    uintptr_t a = (uintptr_t)((const struct member *)first)->allocation;
    uintptr_t b = (uintptr_t)((const struct member *)second)->allocation;
    return (a > b) - (a < b);
}

static struct member *find(pw_residency_set *set, const void *allocation) {
    struct member **node =
        tfind(&(struct member){(void *)allocation}, &set->members, compare_members);
    return node ? *node : NULL;
}

// `twalk` visits an inner node three times. This gives its member on one of those visits, and NULL
// on the others.
static struct member *visited(const void *node, VISIT visit) {
    return visit == leaf || visit == postorder ? *(struct member *const *)node : NULL;
}

static void destroy_member(void *member) {
    pw_release(((struct member *)member)->allocation);
    memory_free(member);
}

static void destroy_set(void *object) {
    tdestroy(((pw_residency_set *)object)->members, destroy_member);
}

pw_residency_set *pw_residency_set_create(pw_device *device, const char *label, pw_error *error) {
    if (!api_require(device, "the device", error)) {
        return NULL;
    }
    return api_object_create(sizeof(pw_residency_set), device, label, destroy_set, error);
}

static void change(pw_residency_set *set, struct member *member, bool is_wanted) {
    if (!member) {
        return;
    }
    member->is_wanted = is_wanted;
    if (!member->has_changed) {
        member->has_changed = true;
        member->next_changed = set->changed;
        set->changed = member;
    }
}

static struct member *insert(pw_residency_set *set, void *allocation) {
    struct member *member = memory_allocate(1, sizeof *member);
    if (member) {
        member->allocation = allocation;
    }
    if (!member || !tsearch(member, &set->members, compare_members)) {
        memory_free(member);
        return NULL;
    }
    pw_retain(allocation);
    return member;
}

bool pw_residency_set_add(pw_residency_set *set, void *allocation, pw_error *error) {
    if (!api_require(set, "the residency set", error) ||
        !api_check_device(set->object.device, allocation, "the allocation", error)) {
        return false;
    }
    if (((struct backend_object *)allocation)->kind == BACKEND_OBJECT_OTHER) {
        return api_fail(error, RULE_NOT_AN_ALLOCATION, "'%s' was added to a residency set",
                        api_name(allocation));
    }
    process_lock();
    struct member *member = find(set, allocation);
    member = member ? member : insert(set, allocation);
    change(set, member, true);
    process_unlock();
    return member || error_out_of_memory(error);
}

void pw_residency_set_remove(pw_residency_set *set, void *allocation) {
    process_lock();
    change(set, find(set, allocation), false);
    process_unlock();
}

static void remove_each(const void *node, VISIT visit, void *set) {
    change(set, visited(node, visit), false);
}

void pw_residency_set_remove_all(pw_residency_set *set) {
    process_lock();
    twalk_r(set->members, remove_each, set);
    process_unlock();
}

static uint64_t size_of(const struct backend_object *allocation) {
    return allocation->kind == BACKEND_OBJECT_HEAP ? pw_heap_size((const pw_heap *)allocation)
                                                   : pw_resource_allocated_size(allocation);
}

void pw_residency_set_commit(pw_residency_set *set) {
    struct member *removed = NULL;
    process_lock();
    while (set->changed) {
        struct member *member = set->changed;
        set->changed = member->next_changed;
        int64_t step = member->is_wanted - member->is_resident;
        set->resident_count += step;
        set->resident_size += step * size_of(member->allocation);
        member->is_resident = member->is_wanted;
        member->has_changed = false;
        if (!member->is_wanted) {
            tdelete(member, &set->members, compare_members);
            member->next_changed = removed;
            removed = member;
        }
    }
    process_unlock();
    while (removed) {
        struct member *next = removed->next_changed;
        destroy_member(removed);
        removed = next;
    }
}

bool pw_residency_set_contains(pw_residency_set *set, const void *allocation) {
    process_lock();
    const struct member *member = find(set, allocation);
    bool is_wanted = member && member->is_wanted;
    process_unlock();
    return is_wanted;
}

struct listing {
    void **allocations;
    size_t capacity;
    size_t count;
};

static void list_wanted(const void *node, VISIT visit, void *context) {
    struct listing *listing = context;
    const struct member *member = visited(node, visit);
    if (member && member->is_wanted && listing->count++ < listing->capacity) {
        listing->allocations[listing->count - 1] = member->allocation;
    }
}

size_t pw_residency_set_list(pw_residency_set *set, void **allocations, size_t capacity) {
    struct listing listing = {allocations, allocations ? capacity : 0};
    process_lock();
    twalk_r(set->members, list_wanted, &listing);
    process_unlock();
    return listing.count;
}

uint64_t pw_residency_set_allocated_size(pw_residency_set *set) {
    process_lock();
    uint64_t size = set->resident_size;
    process_unlock();
    return size;
}

// ---- Queues and command buffers

// The queue's place for that set, or NULL. Under the process lock.
static pw_residency_set **place_in(pw_command_queue *queue, const pw_residency_set *set) {
    pw_residency_set **sets = api_queue_residency_sets(queue);
    for (int i = 0; i < API_MAX_QUEUE_RESIDENCY_SETS; i++) {
        if (sets[i] == set) {
            return &sets[i];
        }
    }
    return NULL;
}

bool pw_command_queue_add_residency_set(pw_command_queue *queue, pw_residency_set *set,
                                        pw_error *error) {
    if (!api_require(queue, "the queue", error) ||
        !api_check_device(pw_get_device(queue), set, "the residency set", error)) {
        return false;
    }
    process_lock();
    pw_residency_set **place = place_in(queue, set);
    place = place ? place : place_in(queue, NULL);
    if (place && !*place) {
        *place = pw_retain(set);
    }
    process_unlock();
    return place || api_fail(error, RULE_TOO_MANY_RESOURCES,
                             "a queue has at most %d residency sets", API_MAX_QUEUE_RESIDENCY_SETS);
}

void pw_command_queue_remove_residency_set(pw_command_queue *queue, pw_residency_set *set) {
    process_lock();
    pw_residency_set **place = place_in(queue, set);
    if (place) {
        *place = NULL;
    }
    process_unlock();
    pw_release(place ? set : NULL);
}

void pw_command_buffer_use_residency_set(pw_command_buffer *commands, pw_residency_set *set) {
    if (commands && api_accepts_commands(commands) && api_use(commands, set, "the residency set")) {
        (void)API_APPEND(commands, &commands->residency_sets, set);
    }
}

static void retain_resident(const void *node, VISIT visit, void *context) {
    struct listing *listing = context;
    const struct member *member = visited(node, visit);
    if (member && member->is_resident) {
        listing->allocations[listing->count++] = pw_retain(member->allocation);
    }
}

static void declare_set(pw_command_buffer *commands, pw_residency_set *set) {
    process_lock();
    struct listing listing = {memory_allocate(set->resident_count, sizeof(void *))};
    if (listing.allocations) {
        twalk_r(set->members, retain_resident, &listing);
    }
    process_unlock();
    if (!listing.allocations) {
        error_out_of_memory(&commands->failure);
    }
    for (size_t i = 0; i < listing.count; i++) {
        api_declare(commands, listing.allocations[i]);
        pw_release(listing.allocations[i]);
    }
    memory_free(listing.allocations);
}

static void declare_again(pw_command_buffer *commands, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        pw_texture *texture = commands->declared_textures.items[i];
        (void)API_APPEND(commands, &commands->declared_textures, texture);
    }
}

// Each command has a single range of `declared_textures`. So a pass that declared textures of its
// own gets a new range, with the resident textures followed by its own.
static void share_textures(pw_command_buffer *commands, uint32_t first_resident) {
    uint32_t resident_count = commands->declared_textures.count - first_resident;
    uint32_t first = first_resident;
    uint32_t copied = 0; // How many of the pass's own were copied.
    uint32_t pass = UINT32_MAX;
    for (uint32_t i = 0; resident_count > 0 && i < commands->commands.count; i++) {
        struct backend_command *command = &commands->commands.items[i];
        if (command->declared_count == 0) {
            command->first_declared = first_resident;
            command->declared_count = resident_count;
            continue;
        }
        if (command->pass != pass) {
            pass = command->pass;
            first = commands->declared_textures.count;
            copied = 0;
            declare_again(commands, first_resident, first_resident + resident_count);
        }
        declare_again(commands, command->first_declared + copied,
                      command->first_declared + command->declared_count);
        copied = command->declared_count;
        command->first_declared = first;
        command->declared_count += resident_count;
    }
}

// Only a blit, or a kernel that takes all its resources as arguments, is sure to reach no resident
// resource.
static bool may_reach_residents(const pw_command_buffer *commands) {
    ARRAY_FOR_EACH(command, &commands->commands) {
        if (command->kind == BACKEND_COMMAND_DISPATCH
                ? command->dispatch->pipeline->kernel->summary.uses_indirect_resources
                : command->kind != BACKEND_COMMAND_BLIT) {
            return true;
        }
    }
    // Tables and acceleration structures name other resources.
    ARRAY_FOR_EACH(object, &commands->objects) {
        if (api_as_opaque_resource(*object)) {
            return true;
        }
    }
    return false;
}

bool api_declare_residents(pw_command_buffer *commands) {
    process_lock();
    pw_residency_set **queued = api_queue_residency_sets(commands->queue);
    for (int i = 0; i < API_MAX_QUEUE_RESIDENCY_SETS; i++) {
        if (queued[i]) {
            pw_command_buffer_use_residency_set(commands, queued[i]);
        }
    }
    process_unlock();
    // Declaring a set takes time in proportion to its members, so it is skipped if no command can
    // reach them.
    if (commands->residency_sets.count == 0 || !may_reach_residents(commands)) {
        return commands->failure.status == PW_STATUS_OK;
    }
    uint32_t first_resident = commands->declared_textures.count;
    ARRAY_FOR_EACH(set, &commands->residency_sets) {
        declare_set(commands, *set);
    }
    share_textures(commands, first_resident);
    return commands->failure.status == PW_STATUS_OK;
}
