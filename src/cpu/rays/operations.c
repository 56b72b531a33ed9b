// The operations of ir/interface/rays.h, as both engines call them.
#include "cpu/rays/rays.h"

#include "base/numbers/floats.h"
#include "cpu/rays/motion.h"
#include "cpu/rays/search.h"

struct question {
    struct ray_structure structure;
    uint64_t address;
    uint32_t index;
    uint32_t detail;
};

union answer {
    uint32_t words[24];
    float matrices[2][12];
};

static void put_words(union answer *answer, uint64_t first_two, uint32_t third, uint32_t fourth) {
    answer->words[0] = (uint32_t)first_two;
    answer->words[1] = (uint32_t)(first_two >> 32);
    answer->words[2] = third;
    answer->words[3] = fourth;
}

static void describe_structure(const struct question *question, union answer *answer) {
    const struct ray_header *header = question->structure.header;
    put_words(answer, (uint64_t)header->keyframe_count << 32 | header->instances.count,
              float_to_bits(header->motion.start_time), float_to_bits(header->motion.end_time));
}

static void describe_instance(const struct question *question, union answer *answer) {
    const struct ray_instance *instance = ray_instance_at(question->structure, question->index);
    if (instance) {
        put_words(answer, instance->input.structure, instance->input.user_id,
                  instance->input.table_offset);
    }
}

static void find_transforms(const struct question *question, union answer *answer) {
    const struct ray_instance *instance = ray_instance_at(question->structure, question->index);
    if (instance) {
        ray_place_instance(question->structure, instance, float_from_bits(question->detail),
                           answer->matrices[0], answer->matrices[1]);
    }
}

static void describe_primitive(const struct question *question, union answer *answer) {
    const struct ray_geometry *geometry = ray_geometry_at(question->structure, question->index);
    if (geometry) {
        uint64_t offset = geometry->data_offset + (uint64_t)question->detail * geometry->data_size;
        put_words(answer, geometry->data_size ? question->address + offset : 0,
                  geometry->table_offset, 0);
    }
}

static const struct {
    void (*describe)(const struct question *question, union answer *answer);
    uint32_t word_count;
} descriptions[] = {
    [IR_RAY_DESCRIBE_STRUCTURE] = {describe_structure, 4},
    [IR_RAY_DESCRIBE_INSTANCE] = {describe_instance, 4},
    [IR_RAY_TRANSFORMS] = {find_transforms, 24},
    [IR_RAY_DESCRIBE_PRIMITIVE] = {describe_primitive, 3},
};

void cpu_run_ray_operation(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                           uint64_t detail) {
    (void)source_id;
    struct cpu_ray_frame *frame = &worker->scratch.rays;
    if (detail == IR_RAY_TRACE && lanes) {
        CPU_SIMD_SELECT(ray_trace)(worker->allocations, worker->stop, frame, lanes);
        return;
    }
    CPU_FOR_EACH_LANE(lane, lanes) {
        struct question question = {.address = ray_structure_address(frame->operands, lane),
                                    .index = frame->operands[IR_RAY_INDEX].words[lane],
                                    .detail = frame->operands[IR_RAY_DETAIL].words[lane]};
        union answer answer = {0};
        if (ray_open(worker->allocations, question.address, &question.structure) == IR_RAY_SOUND) {
            descriptions[detail].describe(&question, &answer);
        }
        for (uint32_t i = 0; i < descriptions[detail].word_count; i++) {
            frame->results[i].words[lane] = answer.words[i];
        }
    }
}
