// Where moving primitives and instances are at a ray's time.
#pragma once

#include "cpu/rays/layout.h"

// A time between two keyframes, which are the same if there is only one.
struct ray_moment {
    uint32_t earlier, later;
    float weight; // Of the later.
};

// Returns false if the object has vanished at that time.
bool ray_find_moment(const pw_motion_range *motion, uint32_t keyframe_count, float time,
                     struct ray_moment *moment);

// Returns false if the instance has no place at that time.
bool ray_place_instance(struct ray_structure structure, const struct ray_instance *instance,
                        float time, float to_world[12], float to_object[12]);

// A box around every place that the instance's motion takes `box` to. It is empty if a transform is
// not finite.
struct ray_box ray_bound_instance(struct ray_structure structure,
                                  const struct ray_instance *instance, const struct ray_box *box);
