// Fills a structure whose shape is settled: its leaves, instances and data, and then its bounds.
// A build and a refit both end with this.
#pragma once

#include "cpu/rays/inputs.h"

// The first primitive or instance that has a defect, in the descriptor's order, and how many do.
struct ray_defects {
    uint64_t first; // The complement of a word with the geometry above the primitive.
    uint64_t count;
};

struct ray_filling {
    struct cpu_device *device;
    const pw_acceleration_structure_descriptor *descriptor;
    struct ray_structure structure;
    struct ray_defects defects[RAY_DEFECT_COUNT];
};

// Returns a box around all keyframes of a primitive. The box is empty if no ray may hit the
// primitive, and `defect` then says why. Unless `column` is NULL, the floats are written there,
// `stride` words apart.
struct ray_box ray_load_primitive(const pw_geometry_descriptor *geometry, uint32_t primitive,
                                  uint32_t *column, uint32_t stride, enum ray_defect *defect);

// The counts of instances and of transforms may be less than the header has room for.
void ray_fill_instances(struct ray_filling *filling, uint32_t count, uint32_t transform_count);
void ray_fill_primitive_data(struct ray_filling *filling);
// Call after `ray_fill_instances`.
void ray_fill_trees(struct ray_filling *filling);
