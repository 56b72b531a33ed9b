// Reads primitives and instances from the buffers that a descriptor names.
#pragma once

#include "cpu/rays/layout.h"

// One keyframe of a primitive as a leaf holds it. A degenerate one may be valid at another time, so
// its floats are written all the same.
enum ray_defect ray_read_primitive(const pw_geometry_descriptor *geometry, uint32_t primitive,
                                   uint32_t keyframe, float floats[RAY_MOST_FLOATS]);

// Adds those floats to a box.
void ray_bound_primitive(pw_geometry_type type, const float *floats, struct ray_box *box);

// The flags of RAY_ROW_GEOMETRY.
uint32_t ray_primitive_flags(const pw_geometry_descriptor *geometry, uint32_t primitive);

// `structure` is the one being built, with its transforms in place.
enum ray_defect ray_read_instance(const pw_instances_descriptor *instances, uint32_t index,
                                  const struct cpu_allocation *allocations,
                                  struct ray_structure structure, struct ray_instance *instance);
