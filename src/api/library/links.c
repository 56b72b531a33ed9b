#include "api/library/links.h"

#include "api/library/dynamic.h"
#include "api/library/lower.h"
#include "base/memory.h"
#include <string.h>

static bool check_list(pw_function *const *functions, size_t count, pw_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!api_require(functions, "a list of linked functions", error) ||
            !api_require(functions[i], "a linked function", error)) {
            return false;
        }
    }
    return true;
}

bool api_check_linked_lists(const pw_linked_functions *linked, pw_error *error) {
    for (size_t i = 0; i < linked->group_count; i++) {
        if (!api_require(linked->groups, "the list of function groups", error) ||
            !api_require(linked->groups[i].name, "the name of a function group", error) ||
            !check_list(linked->groups[i].functions, linked->groups[i].function_count, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < linked->preloaded_library_count; i++) {
        if (!api_require(linked->preloaded_libraries, "the list of preloaded libraries", error) ||
            !api_require(linked->preloaded_libraries[i], "a preloaded library", error)) {
            return false;
        }
    }
    return check_list(linked->functions, linked->function_count, error) &&
           check_list(linked->private_functions, linked->private_function_count, error);
}

static void *copy_list(struct arena *arena, const void *objects, size_t count) {
    return count ? arena_copy(arena, objects, count * sizeof objects) : NULL;
}

static void visit_list(pw_function *const *functions, size_t count, void (*visit)(void *)) {
    for (size_t i = 0; i < count; i++) {
        visit(functions[i]);
    }
}

static void visit_functions(const pw_linked_functions *linked, void (*visit)(void *)) {
    visit_list(linked->functions, linked->function_count, visit);
    visit_list(linked->private_functions, linked->private_function_count, visit);
    for (size_t i = 0; i < linked->group_count; i++) {
        visit_list(linked->groups[i].functions, linked->groups[i].function_count, visit);
    }
    for (size_t i = 0; i < linked->preloaded_library_count; i++) {
        visit(linked->preloaded_libraries[i]);
    }
}

static void retain(void *object) {
    pw_retain(object);
}

void api_copy_linked_functions(struct arena *arena, pw_linked_functions *linked) {
    pw_linked_functions copy = *linked;
    *linked = (pw_linked_functions){0};
    copy.functions = copy_list(arena, copy.functions, copy.function_count);
    copy.private_functions = copy_list(arena, copy.private_functions, copy.private_function_count);
    copy.preloaded_libraries =
        copy_list(arena, copy.preloaded_libraries, copy.preloaded_library_count);
    pw_function_group *groups = ARENA_ARRAY(arena, pw_function_group, copy.group_count);
    for (size_t i = 0; i < copy.group_count; i++) {
        const pw_function_group *group = &copy.groups[i];
        groups[i] = (pw_function_group){arena_format(arena, "%s", group->name),
                                        copy_list(arena, group->functions, group->function_count),
                                        group->function_count};
    }
    copy.groups = groups;
    visit_functions(&copy, retain);
    *linked = copy;
}

void api_release_linked_functions(const pw_linked_functions *linked) {
    visit_functions(linked, pw_release);
}

struct resolution {
    struct api_links *links;
    const pw_linked_functions *given;
    pw_error *error;
    struct api_loaded_libraries loaded;
    struct map by_name;
    ARRAY(struct msl_linked_function) functions;
    struct msl_links resolved; // Each function once.
    bool has_failed;
};

bool api_check_linkable(const pw_function *function, pw_error *error) {
    if (function->leaves_constants_open) {
        return api_fail(error, RULE_CONSTANTS_OPEN,
                        "'%s' leaves its constants open, so it cannot run", function->name);
    }
    pw_function_type type = function->reflection->function_type;
    return type == PW_FUNCTION_TYPE_VISIBLE || type == PW_FUNCTION_TYPE_INTERSECTION ||
           api_fail(error, RULE_FUNCTION_STAGE,
                    "'%s' cannot be linked, since it is not [[visible]] or [[intersection]]",
                    function->name);
}

static bool add_function(struct resolution *resolution, pw_function *function) {
    struct arena *arena = &resolution->links->arena;
    struct map_entry *entry =
        map_insert(arena, &resolution->by_name, function->name, strlen(function->name));
    if (entry->value) {
        return api_is_same_function(entry->value, function) ||
               api_fail(resolution->error, RULE_LINKED_NAME,
                        "two different linked functions are named '%s'", function->name);
    }
    entry->value = function;
    struct api_entry_point entry_point;
    if (!api_relink(&resolution->loaded, function, &entry_point, resolution->error)) {
        return false;
    }
    ARRAY_PUSH(arena, &resolution->functions,
               {function->name, entry_point.compiled, entry_point.number, function->constants,
                function->constant_count, api_listener(function->library)});
    return api_check_linkable(function, resolution->error);
}

static void add_functions(struct resolution *resolution, pw_function *const *functions,
                          size_t count) {
    for (size_t i = 0; i < count && !resolution->has_failed; i++) {
        resolution->has_failed = !add_function(resolution, functions[i]);
        add_functions(resolution, functions[i]->library->parts, functions[i]->library->part_count);
    }
}

static struct msl_function_group resolve_group(struct resolution *resolution,
                                               const pw_function_group *group) {
    const char **names =
        ARENA_ARRAY(&resolution->links->arena, const char *, group->function_count);
    for (size_t i = 0; i < group->function_count; i++) {
        names[i] = group->functions[i]->name;
    }
    return (struct msl_function_group){group->name, names, group->function_count};
}

static void resolve(void *context) {
    struct resolution *resolution = context;
    struct api_links *links = resolution->links;
    const pw_linked_functions *given = &links->given;
    links->given = *resolution->given;
    api_copy_linked_functions(&links->arena, &links->given);
    for (size_t i = given->function_count; i-- > 0;) {
        const char *name = given->functions[i]->name;
        map_insert(&links->arena, &links->public_functions, name, strlen(name))->value =
            given->functions[i];
    }
    add_functions(resolution, given->functions, given->function_count);
    add_functions(resolution, given->private_functions, given->private_function_count);
    struct msl_function_group *groups =
        ARENA_ARRAY(&links->arena, struct msl_function_group, given->group_count);
    for (size_t i = 0; i < given->group_count; i++) {
        groups[i] = resolve_group(resolution, &given->groups[i]);
    }
    resolution->resolved = (struct msl_links){
        resolution->functions.items, resolution->functions.count, groups,
        given->group_count,          given->max_call_stack_depth, .is_final = true};
}

static struct ir_shader *resolve_and_lower(struct resolution *resolution, pw_device *device,
                                           pw_function_type stage) {
    pw_function *function = resolution->links->entry_point;
    pw_error *error = resolution->error;
    struct api_entry_point entry_point;
    if (!api_load_libraries(&resolution->loaded, function, resolution->given, error) ||
        !api_relink(&resolution->loaded, function, &entry_point, error) ||
        !(memory_guard(resolve, resolution) || error_out_of_memory(error)) ||
        resolution->has_failed) {
        return NULL;
    }
    return api_lower_with_links(function, entry_point, &resolution->resolved, device, stage, error);
}

struct ir_shader *api_lower_linked_stage(pw_function *function, const pw_linked_functions *linked,
                                         struct api_links **links, pw_device *device,
                                         pw_function_type stage, pw_error *error) {
    if (!api_check_linked_lists(linked, error)) {
        return NULL;
    }
    if (linked->max_call_stack_depth > PW_MAX_CALL_STACK_DEPTH) {
        api_fail(error, RULE_CALL_STACK_DEPTH, "maxCallStackDepth is %u, and the limit is %d",
                 linked->max_call_stack_depth, PW_MAX_CALL_STACK_DEPTH);
        return NULL;
    }
    struct api_links *own = memory_allocate(1, sizeof *own);
    if (!own) {
        error_out_of_memory(error);
        return NULL;
    }
    *own = (struct api_links){links ? *links : NULL, IR_STAGE_COUNT, pw_retain(function)};
    struct resolution resolution = {own, linked, error};
    struct ir_shader *shader = resolve_and_lower(&resolution, device, stage);
    api_unload_libraries(&resolution.loaded);
    own->stage = shader ? shader->stage : own->stage;
    if (links) {
        *links = own;
    } else {
        api_destroy_links(own);
    }
    return shader;
}

static const struct {
    pw_function_type type;
    size_t offset; // Of its function in the descriptor.
} render_stages[IR_RENDER_STAGE_COUNT] = {
    [IR_STAGE_VERTEX] = {PW_FUNCTION_TYPE_VERTEX,
                         offsetof(pw_render_pipeline_descriptor, vertex_function)},
    [IR_STAGE_OBJECT] = {PW_FUNCTION_TYPE_OBJECT,
                         offsetof(pw_render_pipeline_descriptor, object_function)},
    [IR_STAGE_MESH] = {PW_FUNCTION_TYPE_MESH,
                       offsetof(pw_render_pipeline_descriptor, mesh_function)},
    [IR_STAGE_FRAGMENT] = {PW_FUNCTION_TYPE_FRAGMENT,
                           offsetof(pw_render_pipeline_descriptor, fragment_function)},
    [IR_STAGE_TILE] = {API_FUNCTION_TYPE_TILE,
                       offsetof(pw_render_pipeline_descriptor, tile_function)},
};

pw_function **api_stage_function(pw_render_pipeline_descriptor *descriptor, enum ir_stage stage) {
    return (pw_function **)((char *)descriptor + render_stages[stage].offset);
}

// If any stage has links, every stage is remembered, because adding functions to one rebuilds them
// all.
bool api_lower_render_stage(pw_render_pipeline *pipeline,
                            const pw_render_pipeline_descriptor *descriptor, enum ir_stage stage,
                            pw_error *error) {
    bool has_links = false;
    for (size_t i = 0; i < COUNT_OF(descriptor->linked_functions); i++) {
        has_links |= api_has_links(&descriptor->linked_functions[i]);
    }
    pipeline->shaders[stage] = api_lower_linked_stage(
        *api_stage_function((pw_render_pipeline_descriptor *)descriptor, stage),
        &descriptor->linked_functions[stage], has_links ? &pipeline->links : NULL,
        pipeline->object.device, render_stages[stage].type, error);
    return pipeline->shaders[stage] != NULL;
}

struct api_links *api_links_of(struct api_links *links, enum ir_stage stage) {
    while (links && links->stage != stage) {
        links = links->next;
    }
    return links;
}

void api_destroy_links(struct api_links *links) {
    while (links) {
        struct api_links *next = links->next;
        api_release_linked_functions(&links->given);
        pw_release(links->entry_point);
        arena_release(&links->arena);
        memory_free(links);
        links = next;
    }
}
