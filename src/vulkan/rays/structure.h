// What the files of this folder share.
//
// A structure's buffer begins with the tables of spirv/rays/structures.h, and the driver's trees
// follow. A Vulkan tree holds one type of primitive, and a query starts only at a tree of
// instances. So a structure of primitives has a tree for each type, and one on top that has those
// as instances.
#pragma once

#include "backend/structure_inputs.h"
#include "base/error.h"
#include "vulkan/rays/rays.h"
#include "vulkan/spirv/rays/structures.h"
#include <stdatomic.h>

// The first two are the values of `pw_geometry_type`.
enum vulkan_tree_kind {
    VULKAN_TRIANGLE_TREE,
    VULKAN_BOX_TREE,
    VULKAN_TOP_TREE,
    VULKAN_TREE_COUNT,
};

struct vulkan_tree {
    uint64_t offset;
    uint64_t size; // 0 if there is no such tree.
    VkAccelerationStructureKHR handle;
    uint64_t address;
};

// Tells the structures that have instances of this one whether its trees still exist.
struct vulkan_lifetime {
    atomic_uint holder_count;
    atomic_bool has_ended;
};

struct vulkan_structure {
    uint32_t usage;
    bool has_instances;
    bool is_compact;
    bool is_complete; // The command that placed it has recorded all of its work.
    uint64_t tables_size;
    uint64_t size;
    struct vulkan_tree trees[VULKAN_TREE_COUNT];
    struct vulkan_buffer storage; // The same memory, with the usage that trees need.
    struct vulkan_lifetime *lifetime;
    struct vulkan_lifetime **instanced;
    uint32_t instanced_count;
};

static inline struct vulkan_structure *vulkan_structure_of(const pw_buffer *buffer) {
    return ((const struct vulkan_buffer *)buffer->native)->structure;
}

// NULL if it has not been built, or if a command that was replacing it was stopped.
static inline struct vulkan_structure *vulkan_built_structure(const pw_buffer *buffer) {
    struct vulkan_structure *structure = vulkan_structure_of(buffer);
    return structure && structure->is_complete ? structure : NULL;
}

static inline uint32_t vulkan_primitive_size(enum vulkan_tree_kind kind) {
    return kind == VULKAN_TRIANGLE_TREE ? sizeof(float[9]) : sizeof(float[6]);
}

// Every device takes 2^24 - 1 geometries or instances, and an instance may need one for each tree.
static inline bool vulkan_is_too_large(const pw_acceleration_structure_descriptor *descriptor) {
    uint64_t count = descriptor->instances ? descriptor->instances->count * VULKAN_TOP_TREE
                                           : descriptor->geometry_count;
    return count >= 1 << 24;
}

// ---- trees.c

// Mapped memory for the command that is running, or NULL on failure.
struct vulkan_buffer *vulkan_take_temporary(struct vulkan_recorder *recorder, uint64_t size);

// Gives the size of the tables. Writes the rows for geometries if `tables` is not NULL.
uint64_t vulkan_lay_out_tables(const pw_acceleration_structure_descriptor *descriptor,
                               uint8_t *tables);
// Sets the sizes and the offsets. Returns false if memory runs out.
bool vulkan_plan_structure(const struct vulkan_device *device,
                           const pw_acceleration_structure_descriptor *descriptor,
                           struct vulkan_structure *plan);
// Changes a copy of a built structure into the plan of its compacted form.
bool vulkan_plan_compaction(struct vulkan_recorder *recorder, struct vulkan_structure *plan);
// Replaces what a buffer holds by trees that are still to be built. The plan must fit.
bool vulkan_place_structure(struct vulkan_recorder *recorder, const pw_buffer *buffer,
                            const struct vulkan_structure *plan);

// `primitives` is the address of those of this kind, packed in the order of the geometries.
bool vulkan_build_primitive_tree(struct vulkan_recorder *recorder,
                                 const struct vulkan_structure *structure,
                                 enum vulkan_tree_kind kind,
                                 const pw_acceleration_structure_descriptor *descriptor,
                                 uint64_t primitives, bool refits);
bool vulkan_build_top_tree(struct vulkan_recorder *recorder,
                           const struct vulkan_structure *structure, uint64_t instances,
                           uint32_t count);

// ---- lifetimes.c

// NULL if memory runs out.
struct vulkan_lifetime *vulkan_begin_lifetime(void);
void vulkan_end_lifetime(struct vulkan_structure *structure);
// Call once, for a structure that has just been placed.
bool vulkan_watch_instanced(struct vulkan_recorder *recorder, struct vulkan_structure *structure,
                            struct vulkan_lifetime *const *instanced, uint32_t count);

// ---- contents.c. These read descriptors whose buffers the host can read, and write into `tables`.

// Fails the commands as a shader that breaks the rule does.
bool vulkan_break_structure_rule(struct vulkan_recorder *recorder, const pw_buffer *structure,
                                 enum rule rule, const char *problem);

bool vulkan_fill_primitives(struct vulkan_recorder *recorder, const pw_buffer *structure,
                            const pw_acceleration_structure_descriptor *descriptor, uint8_t *tables,
                            bool refits);
void vulkan_fill_primitive_data(const pw_acceleration_structure_descriptor *descriptor,
                                uint8_t *tables);
// Builds the top tree of a structure of primitives, after the others.
bool vulkan_fill_top_tree(struct vulkan_recorder *recorder,
                          const struct vulkan_structure *structure);
bool vulkan_fill_instances(struct vulkan_recorder *recorder, const pw_buffer *structure,
                           const pw_instances_descriptor *instances, uint8_t *tables);
