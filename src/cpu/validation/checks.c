// The routines that shaders call when a check fails. Each turns the failing lanes into a finding.
#include "cpu/validation/findings.h"

static int64_t reported_value(const struct cpu_shader_worker *worker, uint64_t detail, int index,
                              uint32_t lane) {
    const union cpu_lane_values *values = &worker->scratch.values[index];
    return detail & CPU_REPORT_HAS_WIDE_VALUES ? values->wide[lane] : values->narrow[lane];
}

static uint32_t lanes_with_channels(const struct cpu_shader_worker *worker, uint32_t lanes,
                                    uint64_t detail) {
    uint32_t kept = 0;
    CPU_FOR_EACH_LANE(lane, lanes) {
        uint32_t value = (uint32_t)reported_value(worker, detail, 1, lane);
        const struct cpu_texture *texture =
            worker->textures[(value >> 4) % BACKEND_RESOURCE_ID_COUNT];
        for (uint32_t channel = 0; texture && channel < 4; channel++) {
            kept |= (value >> channel & 1 && texture->format->channels[channel].bits ? 1U : 0U)
                    << lane;
        }
    }
    return kept;
}

void cpu_report_lanes(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                      uint64_t detail) {
    uint32_t lane = 0;
    enum cpu_rule rule = (enum cpu_rule)(detail % CPU_REPORT_HAS_WIDE_VALUES);
    lanes =
        detail & CPU_REPORT_IS_FOR_CHANNELS ? lanes_with_channels(worker, lanes, detail) : lanes;
    if (!lanes || ((detail & CPU_REPORT_IS_FOR_POINTS) && !worker->draws_points)) {
        return;
    }
    struct cpu_finding finding = cpu_finding_for(worker, rule, source_id, lanes, &lane);
    for (int i = 0; i < 2; i++) {
        finding.values[i] = reported_value(worker, detail, i, lane);
    }
    cpu_add_finding(worker, &finding);
}

void cpu_report_attribute(struct cpu_shader_worker *worker, uint32_t input, uint32_t vertex,
                          uint32_t instance, uint64_t start, uint64_t length) {
    struct cpu_finding finding = {
        .rule = CPU_RULE_BUFFER_BOUNDS,
        .shader = worker->shader,
        .thread = {worker->order, {vertex, instance}},
        .values = {(int64_t)start, (int64_t)length},
        .count = 1,
    };
    for (const struct ir_instruction *at = worker->shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->opcode == IR_INPUT && at->immediate.slot.index == input) {
            finding.source_id = at->id;
            cpu_add_finding(worker, &finding);
            return;
        }
    }
}

static const char *argument_with_buffer(const struct cpu_shader_worker *worker, uint64_t address) {
    const struct ir_shader *shader = worker->shader;
    for (uint32_t i = 0; i < shader->bindings.count && address; i++) {
        const struct ir_binding *binding = &shader->bindings.items[i];
        uint64_t bound = worker->bindings[backend_first_slot(shader, i)].value;
        if (binding->kind == IR_BINDING_BUFFER && !((bound ^ address) >> CPU_POINTER_OFFSET_BITS)) {
            return binding->name;
        }
    }
    return NULL;
}

static void report_access(struct cpu_shader_worker *worker, enum cpu_rule rule, uint32_t source_id,
                          uint32_t lanes, union cpu_access_shape shape) {
    const struct cpu_access *access = &worker->scratch.access;
    uint32_t lane = 0;
    struct cpu_finding finding = cpu_finding_for(worker, rule, source_id, lanes, &lane);
    finding.values[0] = cpu_access_offset(access, shape, lane);
    finding.values[1] = (int64_t)(access->size - access->before);
    finding.values[2] = (int64_t)access->address;
    finding.origin = access->origin;
    if (access->origin == CPU_UNKNOWN_SOURCE && finding.rule == CPU_RULE_BUFFER_BOUNDS) {
        finding.argument = argument_with_buffer(worker, access->address);
    }
    cpu_add_finding(worker, &finding);
}

void cpu_check_bounds(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                      uint64_t detail) {
    const struct cpu_access *access = &worker->scratch.access;
    union cpu_access_shape shape = {detail};
    uint32_t outside = 0;
    uint32_t before = 0;
    CPU_FOR_EACH_LANE(lane, lanes) {
        int64_t offset = cpu_access_offset(access, shape, lane);
        bool is_inside =
            cpu_access_is_inside(access, offset, shape.element_size * shape.element_count);
        outside |= (is_inside ? 0U : 1U) << lane;
        before |= (is_inside && offset < 0 ? 1U : 0U) << lane;
    }
    if (outside) {
        report_access(worker, shape.rule, source_id, outside, shape);
    }
    if (before) {
        report_access(worker, CPU_RULE_BEFORE_OFFSET, source_id, before, shape);
    }
}
