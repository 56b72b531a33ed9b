// Turns a race on device memory into a finding, and writes its message.
#include "cpu/validation/races/device.h"

#include "base/memory.h"
#include "base/rules.h"
#include "ir/analysis/accesses.h"
#include "ir/fold.h"
#include <inttypes.h>
#include <string.h>

// ---- Findings

static void locate(const struct cpu_accessor *accessor, const struct cpu_touch *touch,
                   uint32_t byte, uint32_t position[3]) {
    if (!accessor->shader) {
        return;
    }
    if (!ir_has_threadgroups(accessor->shader)) {
        bool is_vertex = accessor->shader->stage == IR_STAGE_VERTEX;
        position[0] = is_vertex ? touch->group : touch->group & UINT16_MAX;
        position[1] = is_vertex ? touch->time : touch->group >> 16;
        return;
    }
    if (accessor->shader->stage != IR_STAGE_KERNEL) {
        cpu_locate_thread(&accessor->draw_threadgroups.items[touch->group].threads,
                          cpu_thread_at(cpu_layout_of(touch), byte), position);
        return;
    }
    struct cpu_thread_block block = {0};
    uint32_t group = touch->group;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t full = accessor->full_size[axis];
        block.origin[axis] = group % accessor->threadgroups[axis] * full;
        block.size[axis] = accessor->packs_partial_threadgroups
                               ? MINIMUM(full, accessor->threads[axis] - block.origin[axis])
                               : full;
        group /= accessor->threadgroups[axis];
    }
    cpu_locate_thread(&block, cpu_thread_at(cpu_layout_of(touch), byte), position);
}

static enum cpu_rule rule_of(const struct cpu_race *race) {
    if (race->has_same_value) {
        return CPU_RULE_DEVICE_SAME_VALUE_RACE;
    }
    if (race->cause >= CPU_CAUSE_CONCURRENT_DISPATCHES) {
        return CPU_RULE_COMMAND_RACE;
    }
    if (race->cause <= CPU_CAUSE_NO_FENCES) {
        return race->cause == CPU_CAUSE_LOCKSTEP ? CPU_RULE_DEVICE_LOCKSTEP_RACE
                                                 : CPU_RULE_UNFENCED_HAND_OVER;
    }
    return race->later->is_texel ? CPU_RULE_TEXTURE_RACE : CPU_RULE_DEVICE_RACE;
}

// The texel at an address, with its x in the low half and its y in the high one.
static int64_t texel_at(const struct cpu_texture *texture, uintptr_t address) {
    int64_t texel = (int64_t)(address - (uintptr_t)texture->data) / texture->texel_size;
    uint32_t level = texture->level_count - 1;
    while (level > 0 && texel < texture->start[level]) {
        level--;
    }
    texel = (texel - texture->start[level]) % texture->slice_pitch[level];
    return texel % texture->row_pitch[level] | texel / texture->row_pitch[level] << 32;
}

static void name_accessor(struct text *text, const struct cpu_accessor *accessor,
                          uint32_t source_id, enum cpu_record_kind kind,
                          const uint32_t position[3]) {
    const char *verb = cpu_kind_is_atomic(kind) ? "atomic access"
                       : cpu_kind_writes(kind)  ? "write"
                                                : "read";
    if (!accessor->shader) {
        text_format(text, "the %s by %s", verb, accessor->what);
        return;
    }
    text_format(text, "the %s at ", verb);
    writer_name_place(text, cpu_instruction_at(accessor->shader, source_id)->position);
    text_append(text, " by ");
    cpu_name_thread(text, accessor->shader, position);
}

static const char *const explanations[] = {
    [CPU_CAUSE_LOCKSTEP] =
        "this counts on the SIMD-group running in step, so add a simdgroup_barrier",
    [CPU_CAUSE_NO_FENCES] = ("relaxed atomics alone order nothing between threadgroups, so add an "
                             "atomic_thread_fence before the signal and another after the wait"),
    [CPU_CAUSE_NO_BARRIER] = "no barrier separates them",
    [CPU_CAUSE_BARRIER_FLAGS] = "the barrier between them lacks the flag",
    [CPU_CAUSE_THREADGROUPS] = "they are in different threadgroups, which no barrier orders",
    [CPU_CAUSE_VERTICES] = "vertices run in any order",
    [CPU_CAUSE_DRAWS] =
        "the geometry of different draws runs in any order without a memory barrier",
    [CPU_CAUSE_TILES] = "different tiles run in any order",
    [CPU_CAUSE_PIXELS] = "different pixels run in any order",
    [CPU_CAUSE_FRAGMENTS] =
        "the fragments of a pixel run in any order without a raster_order_group",
    [CPU_CAUSE_CONCURRENT_DISPATCHES] =
        "the dispatches are concurrent, and no memory barrier separates them",
    [CPU_CAUSE_UNTRACKED] = "the resource is untracked, and no fence orders the two passes",
};

struct fixed_report {
    struct cpu_device_checker *checker;
    const struct cpu_race *race;
};

// A finding is about an instruction, and a blit or an attachment has none. Each is reported once.
static void report_without_shader(void *context) {
    struct cpu_device_checker *checker = ((struct fixed_report *)context)->checker;
    const struct cpu_race *race = ((struct fixed_report *)context)->race;
    struct backend_execution *execution = checker->reporter.execution->shared;
    const struct cpu_accessor *other = checker->accessors.items[race->earlier->accessor];
    uintptr_t address = race->line + race->byte;
    struct backend_object *const *resource = execution->objects;
    while (!cpu_ranges_overlap(cpu_range_of_resource(*resource),
                               (struct cpu_memory_range){address, address + 1})) {
        resource++;
    }
    const struct ir_position *place =
        other->shader ? ir_user_position(
                            cpu_instruction_at(other->shader, race->earlier->source_id)->position)
                      : NULL;
    uint32_t position[3] = {0};
    locate(other, race->earlier, race->byte, position);
    struct text text = {.arena = &checker->arena};
    if (place) {
        writer_name_place(&text, place);
        text_append(&text, ": ");
    }
    text_append(&text, "error: race between commands: nothing orders ");
    const struct cpu_accessor *accessor = checker->accessors.items[checker->accessor];
    name_accessor(&text, accessor, 0, race->later->kind, position);
    text_format(&text, " of '%s' in pass %u after ", (*resource)->label, accessor->pass);
    name_accessor(&text, other, race->earlier->source_id, race->earlier->kind, position);
    text_format(&text, " in pass %u; %s", other->pass, explanations[race->cause]);
    backend_add_report(execution, &(pw_shader_report){
                                      .is_error = true,
                                      .rule = rule_name(RULE_COMMAND_RACE),
                                      .message = text_string(&text),
                                      .file = place ? place->file : NULL,
                                      .line = place ? place->line : 0,
                                      .column = place ? place->column : 0,
                                      .function = other->shader ? other->shader->name : NULL,
                                      .position = {position[0], position[1], position[2]},
                                      .count = 1,
                                  });
}

void cpu_report_race(struct cpu_device_checker *checker, const struct cpu_race *race) {
    struct cpu_accessor *accessor = checker->accessors.items[checker->accessor];
    if (!accessor->shader) {
        checker->reporter.is_out_of_memory |=
            !accessor->was_reported &&
            !memory_guard(report_without_shader, &(struct fixed_report){checker, race});
        accessor->was_reported = true;
        return;
    }
    const struct cpu_device_record *record = race->record;
    const struct cpu_accessor *other = checker->accessors.items[race->earlier->accessor];
    uintptr_t address =
        race->line + race->byte - cpu_place_in_part(cpu_layout_of(race->later), race->byte);
    struct cpu_finding finding = {
        .rule = rule_of(race),
        .source_id = race->later->source_id,
        .shader = accessor->shader,
        .thread.order = cpu_order_in_pass(accessor->draw, accessor->shader->stage),
        .values = {record->texture ? texel_at(record->texture, address)
                                   : (int64_t)(address - (uintptr_t)record->memory),
                   race->values[0], race->values[1]},
        .origin = record->origin,
        .other_source_id = race->earlier->source_id,
        .other_accessor = other,
        .other_kind = race->earlier->kind,
        .cause = race->cause,
        .count = race->thread_count,
    };
    memcpy(finding.calls, checker->calls, sizeof finding.calls);
    locate(accessor, race->later, race->byte, finding.thread.position);
    locate(other, race->earlier, race->byte, finding.other_position);
    cpu_add_finding(&checker->reporter, &finding);
}

// ---- Words

static void name_texel(struct writer *writer) {
    const struct ir_instruction *at = writer->at;
    const struct ir_instruction *binding =
        ir_defined_by(at->operands[IR_OPERAND_TEXTURE], IR_BINDING);
    uint64_t texel = writer->finding->values[0];
    text_format(&writer->text, "%s of texel (%u, %u) of ",
                at->opcode == IR_TEXTURE_ATOMIC  ? "atomic access"
                : at->opcode == IR_TEXTURE_WRITE ? "write"
                                                 : "read",
                (uint32_t)texel, (uint32_t)(texel >> 32));
    text_format(&writer->text, binding ? "'%s'" : "%s",
                binding
                    ? writer->finding->shader->bindings.items[binding->immediate.slot.index].name
                    : "a texture");
}

static void name_value(struct writer *writer, int64_t bits) {
    enum ir_type type = ir_accessed_type(writer->at);
    if (ir_is_float(type)) {
        text_format(&writer->text, "%.9g", ir_bits_to_float(type, bits));
    } else {
        text_format(&writer->text, "%" PRId64, ir_bits_to_signed(type, bits));
    }
}

static void name_values(struct writer *writer) {
    const int64_t *values = writer->finding->values;
    if (writer->finding->rule == CPU_RULE_DEVICE_SAME_VALUE_RACE) {
        text_append(&writer->text, "; both write the same value");
    } else if (writer->at->opcode == IR_STORE && writer->at->operand_count == 2 &&
               values[1] != values[2]) {
        text_append(&writer->text, "; this writes ");
        name_value(writer, values[1]);
        text_append(&writer->text, " and that wrote ");
        name_value(writer, values[2]);
    }
}

void cpu_describe_device_race(struct writer *writer) {
    const struct cpu_finding *finding = writer->finding;
    const struct cpu_accessor *other = finding->other_accessor;
    struct text *text = &writer->text;
    bool is_texel = ir_takes_texture(writer->at->opcode);
    bool is_between_commands = finding->cause >= CPU_CAUSE_CONCURRENT_DISPATCHES;
    text_format(text, "race %s: nothing orders this ",
                is_between_commands ? "between commands"
                : is_texel          ? "on a texture"
                                    : "on device memory");
    if (is_texel) {
        name_texel(writer);
    } else {
        text_format(text, "%s of ", writer_verb_of(writer->at));
        writer_name_object(writer);
        text_append(text, " at ");
        writer_name_offset(writer, finding->values[0]);
    }
    text_append(text, " after ");
    name_accessor(text, other, finding->other_source_id, finding->other_kind,
                  finding->other_position);
    if (is_between_commands && other->shader) {
        text_format(text, " of '%s'", other->shader->name);
    }
    if (finding->cause == CPU_CAUSE_UNTRACKED) {
        text_format(text, " in pass %u", other->pass);
    } else if (!is_between_commands && other->draw != cpu_draw_of_order(finding->thread.order)) {
        text_format(text, " in draw %u", other->draw);
    }
    text_format(text, "; %s", explanations[finding->cause]);
    if (finding->cause == CPU_CAUSE_BARRIER_FLAGS) {
        text_append(text, is_texel ? " mem_texture" : " mem_device");
    }
    name_values(writer);
}
