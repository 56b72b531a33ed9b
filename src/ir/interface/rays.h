// The operands and results of RAY_OPERATION, which are all IR_I32: a float is given as its bits.
// The structs of stdlib/pewter_internal/ray_operations have the same words in the same order.
#pragma once

enum ir_ray_operation {
    // Finds the first hit of a ray, or the next after a given one. Hits are in order of distance,
    // then of instance, geometry and primitive, so no state is kept between the steps of a query.
    // The distance of a bounding box is where the ray enters it. -> a hit
    IR_RAY_TRACE,
    // The rest take a structure, `IR_RAY_INDEX` and `IR_RAY_DETAIL`. What is missing gives zeros.
    IR_RAY_DESCRIBE_STRUCTURE, // -> its counts of instances and keyframes; start and end time
    IR_RAY_DESCRIBE_INSTANCE,  // instance -> its structure (two words), user ID and table offset
    IR_RAY_TRANSFORMS,         // instance, time -> to the world and back: twelve floats each
    IR_RAY_DESCRIBE_PRIMITIVE, // geometry, primitive -> its data's address (two), table offset
};

enum {
    IR_RAY_MOST_LEVELS = 32 // Of structures within one another.
};

enum ir_hit_word {
    IR_HIT_TYPE, // enum ir_hit_type
    IR_HIT_DISTANCE,
    IR_HIT_GEOMETRY,
    IR_HIT_PRIMITIVE,
    IR_HIT_U, // Also the parameter of a curve.
    IR_HIT_V,
    IR_HIT_FLAGS, // enum ir_hit_flag
    IR_HIT_FAULT, // enum ir_ray_fault: something that the ray met, whether or not it hit.
    IR_HIT_INSTANCE_COUNT,
    IR_HIT_INSTANCES, // From the outermost. There is room for one at least.
    IR_HIT_MOST_WORDS = IR_HIT_INSTANCES + IR_RAY_MOST_LEVELS - 1,
};

enum ir_ray_word {
    IR_RAY_STRUCTURE, // The low and the high word of its address.
    IR_RAY_INDEX = IR_RAY_STRUCTURE + 2,
    IR_RAY_DETAIL,
    // Of IR_RAY_TRACE, in place of those two.
    IR_RAY_ORIGIN = IR_RAY_STRUCTURE + 2,
    IR_RAY_DIRECTION = IR_RAY_ORIGIN + 3,
    IR_RAY_MINIMUM = IR_RAY_DIRECTION + 3,
    IR_RAY_MAXIMUM,
    IR_RAY_MASK,
    IR_RAY_TIME,
    IR_RAY_OPTIONS,  // enum ir_ray_option
    IR_RAY_PREVIOUS, // A hit, which is of no type at the first step.
    IR_RAY_MOST_WORDS = IR_RAY_PREVIOUS + IR_HIT_MOST_WORDS,
};

enum ir_hit_type {
    IR_HIT_NONE,
    IR_HIT_TRIANGLE,
    IR_HIT_BOUNDING_BOX,
    IR_HIT_CURVE,
};

enum ir_hit_flag {
    IR_HIT_IS_OPAQUE = 1 << 0,
    IR_HIT_IS_FRONT_FACING = 1 << 1,
};

enum ir_ray_fault {
    IR_RAY_SOUND,
    IR_RAY_NOT_FINITE, // A NaN, an infinite origin or direction, or no direction.
    IR_RAY_NULL_STRUCTURE,
    IR_RAY_NOT_RESIDENT,
    IR_RAY_NOT_BUILT,
    IR_RAY_WRONG_KIND,
    IR_RAY_TOO_DEEP,
};

enum ir_ray_option {
    IR_RAY_SKIPS_TRIANGLES = 1 << 0, // This and the next two are in the order of hit types.
    IR_RAY_SKIPS_BOUNDING_BOXES = 1 << 1,
    IR_RAY_SKIPS_CURVES = 1 << 2,
    IR_RAY_CULLS_FRONT = 1 << 3,
    IR_RAY_CULLS_BACK = 1 << 4,
    IR_RAY_CULLS_OPAQUE = 1 << 5,
    IR_RAY_CULLS_NON_OPAQUE = 1 << 6,
    IR_RAY_FORCES_OPAQUE = 1 << 7,
    IR_RAY_FORCES_NON_OPAQUE = 1 << 8,
    IR_RAY_FRONT_IS_COUNTERCLOCKWISE = 1 << 9,
    IR_RAY_TAKES_ANY_HIT = 1 << 10, // The first in the order of the tree, and not the nearest.
    IR_RAY_LEVELS_SHIFT = 16,       // From here up: the most levels of instances.
};
