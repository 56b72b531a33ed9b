// What the files of this folder share while they emit a ray query.
#pragma once

#include "ir/interface/rays.h"
#include "vulkan/spirv/expressions.h"
#include "vulkan/spirv/rays/structures.h"

enum {
    HIT_WORDS = IR_HIT_INSTANCES + 1 // With one level of instances.
};

// It stands in for zero where a distance or a divisor must be more.
#define TINY 0x1p-100F

// Something in a structure. If it does not exist, it reads as zeros.
struct record {
    spirv_id address;
    spirv_id exists;
};

#define HEADER(member) offsetof(struct spirv_structure, member)
#define INSTANCE(member) offsetof(struct spirv_instance, member)
#define GEOMETRY(member) offsetof(struct spirv_geometry, member)

struct search {
    struct spirv_emitter *emitter;
    const spirv_id *operands;
    struct record header;
    spirv_id has_instances; // As the shader declares.
    spirv_id minimum, maximum;
    spirv_id previous_distance; // Or -1.
    spirv_id query;
    spirv_id best[HIT_WORDS]; // Variables.
};

// An intersection that the driver's ray query offers.
struct candidate {
    spirv_id words[HIT_WORDS]; // As a hit.
    spirv_id is_box;
    spirv_id instance_options;
    struct record structure; // The one that holds the primitive.
    struct record geometry;
};

static inline spirv_id has_option(const struct search *search, uint32_t option) {
    return has_bits(&search->emitter->writer, search->operands[IR_RAY_OPTIONS], option);
}

// ---- tables.c

spirv_id spirv_read_member(struct spirv_emitter *emitter, struct record record, enum ir_type type,
                           size_t offset);
struct record spirv_header_at(struct spirv_writer *writer, spirv_id address);
spirv_id spirv_element_address(struct spirv_writer *writer, spirv_id first, spirv_id index,
                               spirv_id size);
struct record spirv_instance_at(struct spirv_emitter *emitter, struct record header,
                                spirv_id index);
struct record spirv_geometry_at(struct spirv_emitter *emitter, struct record header,
                                spirv_id index);
// Of an array that a geometry has the offset of.
spirv_id spirv_array_address(struct spirv_emitter *emitter, struct record header,
                             struct record geometry, size_t member);

// ---- candidates.c

// Returns whether the ray's mask and options let it hit.
spirv_id spirv_read_candidate(const struct search *search, struct candidate *candidate);

// ---- search.c

// Emits IR_RAY_TRACE.
void spirv_trace_ray(struct spirv_emitter *emitter, struct record header, const spirv_id *operands,
                     spirv_id *results);
