// Finds the commands that conflict, from the resources that each uses and the order that Metal
// gives them.
//
// Metal orders the dispatches of a serial encoder, those that a memory barrier separates, passes
// that a fence joins, and passes of which one writes a tracked resource that the other uses. A pass
// waits as a whole, so any of those also orders its untracked resources.
#include "cpu/validation/races/hazards.h"

#include "backend/slots.h"
#include "base/containers/map.h"
#include "cpu/compute/compute.h"
#include "cpu/lower/analysis/sharing.h"
#include "cpu/texture/texture.h"

struct use {
    struct cpu_memory_range range;
    const struct backend_object *resource; // NULL for whatever an argument buffer leads to.
    bool is_write;
    bool is_by_shader;
};

struct uses {
    ARRAY(struct use) writes;
    ARRAY(struct use) reads;
    struct map seen;
};

struct pass {
    struct uses tracked; // Each is a whole resource.
    uint64_t waits_for;  // Bit i is for the pass i + 1 before.
};

struct planner {
    struct arena *arena;
    const struct backend_command *commands;
    struct uses *uses; // By command.
    // From the pass of the first command on. NULL if every resource is tracked.
    struct pass *passes;
    uint32_t current; // The command whose uses are being listed.
};

// ---- Resources

struct cpu_memory_range cpu_range_of_texels(const struct cpu_texture *texture) {
    if (!texture->data) {
        return (struct cpu_memory_range){0};
    }
    uint32_t level = texture->level_count - 1;
    const uint8_t *last_row = cpu_texture_row(
        texture, level, cpu_texture_slice_count(texture, level) - 1, texture->height[level] - 1);
    return (struct cpu_memory_range){(uintptr_t)cpu_texture_row(texture, 0, 0, 0),
                                     (uintptr_t)last_row +
                                         (size_t)texture->width[level] * texture->texel_size};
}

struct cpu_memory_range cpu_range_of_resource(const struct backend_object *resource) {
    if (resource->kind == BACKEND_OBJECT_TEXTURE) {
        return cpu_range_of_texels(((const pw_texture *)resource)->native);
    }
    if (resource->kind != BACKEND_OBJECT_BUFFER) {
        return (struct cpu_memory_range){0};
    }
    const pw_buffer *buffer = (const pw_buffer *)resource;
    uintptr_t first = (uintptr_t)buffer->contents;
    return (struct cpu_memory_range){first, first + buffer->descriptor.length};
}

bool cpu_is_untracked(const struct backend_object *resource) {
    resource = backend_memory_owner(resource);
    pw_hazard_tracking_mode mode = PW_HAZARD_TRACKING_MODE_TRACKED;
    const pw_heap *heap = NULL;
    if (resource->kind == BACKEND_OBJECT_BUFFER) {
        mode = ((const pw_buffer *)resource)->descriptor.hazard_tracking_mode;
        heap = ((const pw_buffer *)resource)->descriptor.heap;
    } else if (resource->kind == BACKEND_OBJECT_TEXTURE) {
        mode = ((const pw_texture *)resource)->descriptor.hazard_tracking_mode;
        heap = ((const pw_texture *)resource)->descriptor.heap;
    }
    if (heap && mode == PW_HAZARD_TRACKING_MODE_DEFAULT) {
        mode = heap->descriptor.hazard_tracking_mode;
    }
    return mode == PW_HAZARD_TRACKING_MODE_UNTRACKED;
}

static struct cpu_memory_range range_of_binding(const struct backend_binding *slot) {
    const struct backend_object *resource = slot->resource;
    return resource ? cpu_range_of_resource(resource) : (struct cpu_memory_range){0};
}

// ---- What commands use

static void add_once(struct arena *arena, struct uses *uses, struct use use) {
    uintptr_t key[] = {use.range.first, use.range.end, use.is_write + 2 * use.is_by_shader};
    struct map_entry *entry = map_insert(arena, &uses->seen, key, sizeof key);
    if (!entry->value && use.is_write) {
        ARRAY_PUSH(arena, &uses->writes, use);
    } else if (!entry->value) {
        ARRAY_PUSH(arena, &uses->reads, use);
    }
    entry->value = uses;
}

static struct pass *pass_of(const struct planner *planner, uint32_t command) {
    return &planner->passes[planner->commands[command].pass - planner->commands->pass];
}

static void add_use(struct planner *planner, struct use use) {
    add_once(planner->arena, &planner->uses[planner->current], use);
    if (planner->passes && use.resource && !cpu_is_untracked(use.resource)) {
        use.range = cpu_range_of_resource(backend_memory_owner(use.resource));
        add_once(planner->arena, &pass_of(planner, planner->current)->tracked, use);
    }
}

static void add_fixed_use(void *context, const struct cpu_fixed_access *access) {
    add_use(context, (struct use){cpu_range_of_resource(access->resource), access->resource,
                                  access->is_write});
}

// `sharing` is NULL unless the shader is a kernel, of which more is known.
static void add_shader_uses(struct planner *planner, const struct ir_shader *shader,
                            const struct backend_binding *slots,
                            const struct cpu_sharing *sharing) {
    BACKEND_FOR_EACH_SLOT(binding, slot, shader, slots) {
        bool is_buffer = binding->kind == IR_BINDING_BUFFER;
        bool is_written = is_buffer && sharing ? sharing->written_buffers >> binding->index & 1
                                               : binding->is_written;
        if (binding->is_used && (is_buffer || binding->kind == IR_BINDING_TEXTURE) &&
            slot->resource) {
            add_use(planner,
                    (struct use){range_of_binding(slot), slot->resource, is_written, true});
        }
    }
    if (shader->summary.uses_indirect_resources) {
        bool writes = sharing ? sharing->writes_unknown : shader->summary.has_side_effects;
        add_use(planner, (struct use){{0, UINTPTR_MAX}, NULL, writes, true});
    }
}

static void add_draw_uses(struct planner *planner, const struct backend_render_pass *pass,
                          bool needs_reads) {
    for (const struct backend_draw *draw = pass->draws; draw < pass->draws + pass->draw_count;
         draw++) {
        BACKEND_FOR_EACH_STAGE(stage, draw->pipeline) {
            const struct ir_shader *shader = draw->pipeline->shaders[stage];
            if (needs_reads || shader->summary.has_side_effects) {
                add_shader_uses(planner, shader, draw->bindings[stage], NULL);
            }
        }
    }
}

static void list_uses(struct planner *planner) {
    const struct backend_command *command = &planner->commands[planner->current];
    if (command->kind == BACKEND_COMMAND_DISPATCH) {
        const pw_compute_pipeline *pipeline = command->dispatch->pipeline;
        add_shader_uses(planner, pipeline->kernel, command->dispatch->bindings,
                        cpu_kernel_sharing(pipeline));
    } else if (command->kind == BACKEND_COMMAND_RENDER && command->render->draw_count) {
        add_draw_uses(planner, command->render, planner->passes != NULL);
    }
    if (planner->passes || command->kind == BACKEND_COMMAND_DISPATCH) {
        cpu_visit_fixed_accesses(command, add_fixed_use, planner);
    }
}

static bool writes_what_is_used(const struct uses *writer, const struct uses *user) {
    ARRAY_FOR_EACH(write, &writer->writes) {
        for (uint32_t i = 0; i < user->writes.count + user->reads.count; i++) {
            const struct use *use = i < user->writes.count
                                        ? &user->writes.items[i]
                                        : &user->reads.items[i - user->writes.count];
            if (cpu_ranges_overlap(write->range, use->range)) {
                return true;
            }
        }
    }
    return false;
}

static bool may_conflict(const struct uses *a, const struct uses *b) {
    return writes_what_is_used(a, b) || writes_what_is_used(b, a);
}

// ---- The order of passes

static void wait_for(struct pass *pass, uint32_t distance) {
    pass->waits_for |= ((pass - distance)->waits_for << 1 | 1) << (distance - 1);
}

// A wait is for every earlier update of its fence, wherever in its pass it was encoded.
static void follow_fence(struct planner *planner, const struct backend_execution *execution,
                         const struct backend_fence_use *wait) {
    uint32_t first_pass = planner->commands->pass;
    for (const struct backend_fence_use *update = wait; update > execution->fence_uses;) {
        update--;
        uint32_t distance = wait->pass - update->pass;
        if (update->pass < first_pass || distance > CPU_HAZARD_WINDOW) {
            return;
        }
        if (distance && !update->is_wait && update->fence == wait->fence) {
            wait_for(&planner->passes[wait->pass - first_pass], distance);
        }
    }
}

static void order_passes(struct planner *planner, const struct backend_execution *execution,
                         uint32_t count) {
    uint32_t use = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = planner->commands->pass + i;
        for (; use < execution->fence_use_count && execution->fence_uses[use].pass <= number;
             use++) {
            if (execution->fence_uses[use].pass == number && execution->fence_uses[use].is_wait) {
                follow_fence(planner, execution, &execution->fence_uses[use]);
            }
        }
        struct pass *pass = &planner->passes[i];
        for (uint32_t distance = 1; distance <= MINIMUM(i, CPU_HAZARD_WINDOW); distance++) {
            if (!(pass->waits_for >> (distance - 1) & 1) &&
                may_conflict(&pass->tracked, &(pass - distance)->tracked)) {
                wait_for(pass, distance);
            }
        }
    }
}

// ---- Conflicts

static void add_contested(struct arena *arena, struct cpu_command_hazards *hazards,
                          struct cpu_memory_range range) {
    ARRAY_FOR_EACH(known, &hazards->contested) {
        if (cpu_ranges_overlap(*known, range)) {
            known->first = MINIMUM(known->first, range.first);
            known->end = MAXIMUM(known->end, range.end);
            return;
        }
    }
    ARRAY_PUSH(arena, &hazards->contested, range);
}

static void add_conflict(struct arena *arena, struct cpu_command_hazards *hazards,
                         const struct uses *other) {
    hazards->has_conflicts = true;
    ARRAY_FOR_EACH(write, &other->writes) {
        add_contested(arena, hazards, write->range);
    }
}

static void find_conflicts(const struct planner *planner, struct cpu_command_hazards *hazards,
                           uint32_t later) {
    const struct backend_command *commands = planner->commands;
    bool is_concurrent = true;
    for (uint32_t distance = 1; distance <= MINIMUM(later, CPU_HAZARD_WINDOW); distance++) {
        uint32_t earlier = later - distance;
        uint32_t passes_apart = commands[later].pass - commands[earlier].pass;
        is_concurrent &= commands[earlier + 1].is_concurrent;
        if (!is_concurrent && !planner->passes) {
            return;
        }
        bool is_unordered =
            is_concurrent || (passes_apart && passes_apart <= CPU_HAZARD_WINDOW &&
                              !(pass_of(planner, later)->waits_for >> (passes_apart - 1) & 1));
        if (is_unordered && may_conflict(&planner->uses[earlier], &planner->uses[later])) {
            hazards[later].conflicts |= UINT64_C(1) << (distance - 1);
            add_conflict(planner->arena, &hazards[later], &planner->uses[earlier]);
            add_conflict(planner->arena, &hazards[earlier], &planner->uses[later]);
            for (uint32_t i = earlier + 1; i <= later; i++) {
                hazards[i].needs_history = true;
            }
        }
    }
}

static void choose_watched(struct cpu_command_hazards *hazards,
                           const struct backend_dispatch *dispatch) {
    const struct ir_shader *kernel = dispatch->pipeline->kernel;
    if (kernel->summary.uses_indirect_resources && hazards->contested.count) {
        hazards->watched_buffers = CPU_UNKNOWN_BUFFER;
        hazards->watches_textures = true;
    }
    BACKEND_FOR_EACH_SLOT(binding, slot, kernel, dispatch->bindings) {
        bool is_buffer = binding->kind == IR_BINDING_BUFFER;
        if (binding->is_used && (is_buffer || binding->kind == IR_BINDING_TEXTURE) &&
            cpu_is_contested(hazards, range_of_binding(slot))) {
            hazards->watched_buffers |= is_buffer ? 1U << binding->index : 0;
            hazards->watches_textures |= !is_buffer;
        }
    }
}

const struct cpu_command_hazards *cpu_find_hazards(struct arena *arena,
                                                   const struct backend_execution *execution,
                                                   const struct backend_command *commands,
                                                   uint32_t count) {
    struct planner planner = {arena, commands, ARENA_ARRAY(arena, struct uses, count)};
    uint32_t pass_count = commands[count - 1].pass - commands->pass + 1;
    for (uint32_t i = 0; i < execution->object_count && pass_count > 1 && !planner.passes; i++) {
        if (cpu_is_untracked(execution->objects[i])) {
            planner.passes = ARENA_ARRAY(arena, struct pass, pass_count);
        }
    }
    for (; planner.current < count; planner.current++) {
        list_uses(&planner);
    }
    if (planner.passes) {
        order_passes(&planner, execution, pass_count);
    }
    struct cpu_command_hazards *hazards = ARENA_ARRAY(arena, struct cpu_command_hazards, count);
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_FOR_EACH(write, &planner.uses[i].writes) {
            if (write->is_by_shader) {
                add_contested(arena, &hazards[i], write->range);
            }
        }
        find_conflicts(&planner, hazards, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        hazards[i].is_watched = hazards[i].has_conflicts || hazards[i].contested.count;
        if (commands[i].kind == BACKEND_COMMAND_DISPATCH) {
            choose_watched(&hazards[i], commands[i].dispatch);
        }
    }
    return hazards;
}
