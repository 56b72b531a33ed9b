// Checks the descriptor of an acceleration structure, and makes a copy for a back end.
#pragma once

#include "api/rules.h"
#include "backend/structures.h"
#include "base/containers/arena.h"

// Checks all but its buffers, and makes it a deep copy in `arena` with the defaults filled in.
bool api_resolve_structure_descriptor(struct arena *arena,
                                      pw_acceleration_structure_descriptor *descriptor,
                                      pw_error *error);

// The size of one vertex, box or control point.
uint32_t api_geometry_element_size(const pw_geometry_descriptor *geometry);

bool api_check_ray_tracing(const pw_device *device, pw_error *error);

// For a descriptor that has been resolved.
pw_acceleration_structure_sizes
api_measure_structure(const pw_device *device,
                      const pw_acceleration_structure_descriptor *descriptor);
