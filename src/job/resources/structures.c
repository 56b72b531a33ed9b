#include "job/resources/structures.h"

#include "base/formats/indices.h"
#include "base/formats/vertex_format.h"
#include "job/yaml/buffer_arguments.h"
#include "job/yaml/matrices.h"
#include <string.h>

#define BUFFER_KEY(name, member) \
    { name, JOB_KEY_NODE, AT(member), .keys = job_buffer_argument_keys }
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a member.
#define MOTION_KEYS(range)                                                                         \
    {"motionStartTime", JOB_KEY_FLOAT, AT(range.start_time)},                                      \
        {"motionEndTime", JOB_KEY_FLOAT, AT(range.end_time)},                                      \
        {"motionStartBorderMode", JOB_KEY_ENUM, AT(range.start_border_mode),                       \
         PW_ENUM_MOTION_BORDER_MODE},                                                              \
    {                                                                                              \
        "motionEndBorderMode", JOB_KEY_ENUM, AT(range.end_border_mode), PW_ENUM_MOTION_BORDER_MODE \
    }
// NOLINTEND(bugprone-macro-parentheses)

static pw_buffer_location read_location(struct job *job, const struct job_node *node) {
    if (!node) {
        return (pw_buffer_location){0};
    }
    struct job_buffer_argument argument = job_read_buffer_argument(job, node, NULL);
    job_argument_to_buffer(job, node, &argument);
    return (pw_buffer_location){argument.buffer->handle, argument.offset};
}

// How many elements there are from a location to the end of its buffer.
static uint64_t count_elements(pw_buffer_location from, uint64_t stride, uint64_t size) {
    uint64_t length = from.buffer ? pw_buffer_length(from.buffer) : 0;
    length -= MINIMUM(from.offset, length);
    return length >= size && size > 0 ? (length - size) / (stride ? stride : size) + 1 : 0;
}

static void read_matrix(struct job *job, const struct job_node *node, float packed[12]) {
    double matrix[4][4] = {{1}, {0, 1}, {0, 0, 1}};
    if (node) {
        job_read_matrix(job, node, matrix);
    }
    for (int i = 0; i < 12; i++) {
        packed[i] = (float)matrix[i / 3][i % 3];
    }
}

// ---- Geometries

struct geometry {
    pw_geometry_descriptor own;
    const struct job_node *elements, *indices, *matrix, *data, *radii;
};

#define AT(member) offsetof(struct geometry, member)
static const struct job_key geometry_keys[] = {
    BUFFER_KEY("vertexBuffer", elements),
    {"vertexFormat", JOB_KEY_ENUM, AT(own.format), PW_ENUM_VERTEX_FORMAT},
    {"vertexStride", JOB_KEY_BYTES, AT(own.stride)},
    {"triangleCount", JOB_KEY_BYTES, AT(own.primitive_count)},
    BUFFER_KEY("indexBuffer", indices),
    {"indexType", JOB_KEY_ENUM, AT(own.index_type), PW_ENUM_INDEX_TYPE},
    BUFFER_KEY("transformationMatrixBuffer", matrix),
    {"transformationMatrixLayout", JOB_KEY_ENUM, AT(own.transformation_matrix_layout),
     PW_ENUM_MATRIX_LAYOUT},
    BUFFER_KEY("boundingBoxBuffer", elements),
    {"boundingBoxStride", JOB_KEY_BYTES, AT(own.stride)},
    {"boundingBoxCount", JOB_KEY_BYTES, AT(own.primitive_count)},
    BUFFER_KEY("controlPointBuffer", elements),
    {"controlPointFormat", JOB_KEY_ENUM, AT(own.format), PW_ENUM_VERTEX_FORMAT},
    {"controlPointStride", JOB_KEY_BYTES, AT(own.stride)},
    {"controlPointCount", JOB_KEY_BYTES, AT(own.control_point_count)},
    BUFFER_KEY("radiusBuffer", radii),
    {"radiusFormat", JOB_KEY_ENUM, AT(own.radius_format), PW_ENUM_VERTEX_FORMAT},
    {"radiusStride", JOB_KEY_BYTES, AT(own.radius_stride)},
    {"segmentCount", JOB_KEY_BYTES, AT(own.primitive_count)},
    {"segmentControlPointCount", JOB_KEY_POSITIVE, AT(own.segment_control_point_count)},
    {"curveType", JOB_KEY_ENUM, AT(own.curve_type), PW_ENUM_CURVE_TYPE},
    {"curveBasis", JOB_KEY_ENUM, AT(own.curve_basis), PW_ENUM_CURVE_BASIS},
    {"curveEndCaps", JOB_KEY_ENUM, AT(own.curve_end_caps), PW_ENUM_CURVE_END_CAPS},
    BUFFER_KEY("primitiveDataBuffer", data),
    {"primitiveDataStride", JOB_KEY_BYTES, AT(own.primitive_data_stride)},
    {"primitiveDataElementSize", JOB_KEY_BYTES, AT(own.primitive_data_element_size)},
    {"opaque", JOB_KEY_BOOL, AT(own.is_opaque)},
    {"intersectionFunctionTableOffset", JOB_KEY_BYTES, AT(own.intersection_function_table_offset)},
    {"allowDuplicateIntersectionFunctionInvocation", JOB_KEY_BOOL, JOB_HINT},
    {"label", JOB_KEY_STRING, AT(own.label)},
    {0},
};
#undef AT

// A list has a buffer for each keyframe.
static const pw_buffer_location *read_keyframes(struct job *job, const struct job_node *node,
                                                uint32_t count) {
    if (job_item_count(node) != count || count == 0) {
        job_fail(job, node, "expected a buffer for each of %u keyframes", MAXIMUM(count, 1U));
    }
    pw_buffer_location *keyframes = ARENA_ARRAY(job->arena, pw_buffer_location, count);
    for (uint32_t i = 0; i < count; i++) {
        keyframes[i] = read_location(job, job_item(node, i));
    }
    return keyframes;
}

// A count that the job leaves out is taken from the length of the buffers.
static void count_primitives(const struct job_node *node, pw_geometry_descriptor *own) {
    bool is_box = own->type == PW_GEOMETRY_TYPE_BOUNDING_BOX;
    uint64_t element_count =
        count_elements(own->keyframes[0], own->stride,
                       is_box ? sizeof(float[6]) : vertex_format_get(own->format)->size);
    if (!job_find(node, "controlPointCount")) {
        own->control_point_count = element_count;
    }
    if (!job_find(node, "triangleCount") && !job_find(node, "boundingBoxCount") &&
        !job_find(node, "segmentCount")) {
        uint64_t count = own->indices.buffer && !is_box
                             ? count_elements(own->indices, 0, index_type_size(own->index_type))
                             : element_count;
        own->primitive_count = own->type == PW_GEOMETRY_TYPE_TRIANGLE ? count / 3 : count;
    }
}

static pw_geometry_descriptor read_geometry(struct job *job, const struct job_node *node) {
    struct geometry given = {
        {.format = PW_VERTEX_FORMAT_FLOAT3, .index_type = PW_INDEX_TYPE_UINT32}};
    pw_geometry_descriptor *own = &given.own;
    job_read_keys(job, node, geometry_keys, &given);
    const char *key = job_choose_key(
        job, node, JOB_WORDS("vertexBuffer", "boundingBoxBuffer", "controlPointBuffer"), true);
    own->type = strcmp(key, "vertexBuffer") == 0        ? PW_GEOMETRY_TYPE_TRIANGLE
                : strcmp(key, "boundingBoxBuffer") == 0 ? PW_GEOMETRY_TYPE_BOUNDING_BOX
                                                        : PW_GEOMETRY_TYPE_CURVE;
    own->keyframe_count = job_item_count(job_require(job, node, key));
    own->keyframes = read_keyframes(job, given.elements, own->keyframe_count);
    if (own->type == PW_GEOMETRY_TYPE_CURVE) {
        job_require(job, node, "indexBuffer");
        own->radius_keyframes =
            read_keyframes(job, job_require(job, node, "radiusBuffer"), own->keyframe_count);
    }
    if (given.data) {
        job_require(job, node, "primitiveDataElementSize");
    }
    own->indices = read_location(job, given.indices);
    own->transformation_matrix = read_location(job, given.matrix);
    own->primitive_data = read_location(job, given.data);
    count_primitives(node, own);
    return *own;
}

// ---- Structures

struct instance {
    pw_motion_instance own;
    const struct job_node *structure, *transform, *motion_transforms, *options;
};

static const char *const option_names[] = {"disableTriangleCulling",
                                           "triangleFrontFacingWindingCounterClockwise", "opaque",
                                           "nonOpaque", NULL};

#define AT(member) offsetof(struct instance, member)
static const struct job_key instance_keys[] = {
    {"structure", JOB_KEY_NODE, AT(structure)},
    {"transformationMatrix", JOB_KEY_NODE, AT(transform)},
    {"motionTransforms", JOB_KEY_LIST, AT(motion_transforms)},
    {"options", JOB_KEY_NODE, AT(options)},
    {"mask", JOB_KEY_UINT, AT(own.mask)},
    {"userID", JOB_KEY_UINT, AT(own.user_id)},
    {"intersectionFunctionTableOffset", JOB_KEY_UINT, AT(own.intersection_function_table_offset)},
    MOTION_KEYS(own.motion),
    {0},
};
#undef AT

struct structure {
    pw_acceleration_structure_descriptor own;
    pw_instances_descriptor instances;
    const struct job_node *geometries, *listed, *descriptors, *structures, *count;
    const struct job_node *transforms, *transform_count;
    uint64_t size, heap_offset;
    pw_heap *heap;
};

#define AT(member) offsetof(struct structure, member)
const struct job_key job_structure_keys[] = {
    {"geometries", JOB_KEY_LIST, AT(geometries), .keys = geometry_keys},
    MOTION_KEYS(own.motion),
    {"instances", JOB_KEY_LIST, AT(listed), .keys = instance_keys},
    BUFFER_KEY("instanceDescriptorBuffer", descriptors),
    {"instanceDescriptorType", JOB_KEY_ENUM, AT(instances.type), PW_ENUM_INSTANCE_DESCRIPTOR_TYPE},
    {"instanceDescriptorStride", JOB_KEY_BYTES, AT(instances.stride)},
    {"instanceCount", JOB_KEY_BYTES, AT(instances.count)},
    BUFFER_KEY("instanceCountBuffer", count),
    {"instancedAccelerationStructures", JOB_KEY_LIST, AT(structures)},
    {"instanceTransformationMatrixLayout", JOB_KEY_ENUM, AT(instances.transformation_matrix_layout),
     PW_ENUM_MATRIX_LAYOUT},
    BUFFER_KEY("motionTransformBuffer", transforms),
    {"motionTransformType", JOB_KEY_ENUM, AT(instances.motion_transform_type),
     PW_ENUM_TRANSFORM_TYPE},
    {"motionTransformStride", JOB_KEY_BYTES, AT(instances.motion_transform_stride)},
    {"motionTransformCount", JOB_KEY_BYTES, AT(instances.motion_transform_count)},
    BUFFER_KEY("motionTransformCountBuffer", transform_count),
    {"usage", JOB_KEY_FLAGS, AT(own.usage), PW_ENUM_ACCELERATION_STRUCTURE_USAGE},
    {"size", JOB_KEY_BYTES, AT(size)},
    {"heap", JOB_KEY_HEAP, AT(heap)},
    {"heapOffset", JOB_KEY_BYTES, AT(heap_offset)},
    {0},
};
#undef AT

static void read_geometries(struct job *job, struct structure *given) {
    uint32_t count = given->geometries->count;
    pw_geometry_descriptor *geometries = ARENA_ARRAY(job->arena, pw_geometry_descriptor, count);
    for (uint32_t i = 0; i < count; i++) {
        geometries[i] = read_geometry(job, given->geometries->items[i]);
        given->own.motion_keyframe_count = geometries[0].keyframe_count;
    }
    given->own.geometries = geometries;
    given->own.geometry_count = count;
}

// A pass that uses the outer structure must declare the inner one too.
static pw_acceleration_structure *refer_to(struct job *job, struct job_resource *outer,
                                           const struct job_node *name) {
    struct job_resource *inner = job_find_resource(job, name, JOB_STRUCTURE);
    ARRAY_PUSH(job->arena, &outer->uses, {inner, PW_RESOURCE_USAGE_READ});
    return inner->handle;
}

static uint32_t read_options(struct job *job, const struct job_node *list) {
    uint32_t options = 0;
    for (uint32_t i = 0; i < job_item_count(list); i++) {
        struct job_suggestion suggestion = {job_item(list, i)};
        const char *name = job_read_string(job, suggestion.word);
        uint32_t bit = 0;
        for (; option_names[bit] && strcmp(option_names[bit], name) != 0; bit++) {
            job_suggest(&suggestion, option_names[bit]);
        }
        if (!option_names[bit]) {
            job_fail_unknown(job, &suggestion, "option");
        }
        options |= 1U << bit;
    }
    return options;
}

static pw_buffer_location keep_bytes(struct job *job, const struct job_node *place,
                                     const void *bytes, uint64_t length) {
    return (pw_buffer_location){length ? job_anonymous_buffer(job, place, bytes, length)->handle
                                       : NULL};
}

struct packed_matrix {
    float floats[12];
};

// If any instance moves, all are described as moving ones.
static void read_listed_instances(struct job *job, struct job_resource *outer,
                                  const struct job_node *list, pw_instances_descriptor *own) {
    struct arena *scratch = &job->scratch.arena;
    pw_acceleration_structure **structures =
        arena_allocate(job->arena, list->count, sizeof(void *));
    pw_instance *still = ARENA_ARRAY(scratch, pw_instance, list->count);
    pw_motion_instance *moving = ARENA_ARRAY(scratch, pw_motion_instance, list->count);
    ARRAY(struct packed_matrix) matrices = {0};
    bool moves = false;
    for (uint32_t i = 0; i < list->count; i++) {
        struct instance given = {{.mask = UINT32_MAX, .motion.end_time = 1}};
        job_read_keys(job, list->items[i], instance_keys, &given);
        job_choose_key(job, list->items[i], JOB_WORDS("transformationMatrix", "motionTransforms"),
                       false);
        structures[i] = refer_to(job, outer, job_require(job, list->items[i], "structure"));
        given.own.options = read_options(job, given.options);
        given.own.acceleration_structure_index = i;
        given.own.motion_transforms_start_index = matrices.count;
        given.own.motion_transforms_count =
            given.motion_transforms ? given.motion_transforms->count : 1;
        for (uint32_t k = 0; k < given.own.motion_transforms_count; k++) {
            ARRAY_PUSH(scratch, &matrices, {{0}});
            read_matrix(
                job, given.motion_transforms ? given.motion_transforms->items[k] : given.transform,
                ARRAY_LAST(&matrices).floats);
        }
        moves |= given.motion_transforms != NULL;
        moving[i] = given.own;
        still[i] = (pw_instance){
            {0}, given.own.options, given.own.mask, given.own.intersection_function_table_offset,
            i,   given.own.user_id};
        read_matrix(job, given.transform, still[i].transformation_matrix);
    }
    *own = (pw_instances_descriptor){
        .type = moves ? PW_INSTANCE_DESCRIPTOR_TYPE_MOTION : PW_INSTANCE_DESCRIPTOR_TYPE_USER_ID,
        .descriptors = moves ? keep_bytes(job, list, moving, list->count * sizeof *moving)
                             : keep_bytes(job, list, still, list->count * sizeof *still),
        .count = list->count,
        .structures = structures,
        .structure_count = list->count,
        .motion_transforms = keep_bytes(job, list, matrices.items,
                                        moves ? matrices.count * sizeof *matrices.items : 0),
        .motion_transform_count = matrices.count,
    };
}

static void read_instance_buffers(struct job *job, struct job_resource *outer,
                                  struct structure *given) {
    pw_instances_descriptor *own = &given->instances;
    job_require(job, outer->node, "instanceCount");
    own->descriptors = read_location(job, given->descriptors);
    own->count_buffer = read_location(job, given->count);
    own->motion_transforms = read_location(job, given->transforms);
    own->motion_transform_count_buffer = read_location(job, given->transform_count);
    own->structure_count = job_item_count(given->structures);
    pw_acceleration_structure **structures =
        arena_allocate(job->arena, own->structure_count, sizeof(void *));
    for (uint32_t i = 0; i < own->structure_count; i++) {
        structures[i] = refer_to(job, outer, job_item(given->structures, i));
    }
    own->structures = structures;
}

void job_create_structure(struct job *job, struct job_resource *structure) {
    struct structure *given = ARENA_NEW(job->arena, struct structure);
    given->own.motion.end_time = 1;
    job_read_keys(job, structure->node, job_structure_keys, given);
    bool is_described = job_choose_key(
        job, structure->node, JOB_WORDS("geometries", "instances", "instanceDescriptorBuffer"),
        !given->size);
    if (given->geometries) {
        read_geometries(job, given);
    } else if (given->listed) {
        read_listed_instances(job, structure, given->listed, &given->instances);
    } else if (given->descriptors) {
        read_instance_buffers(job, structure, given);
    }
    given->own.instances = given->listed || given->descriptors ? &given->instances : NULL;
    structure->structure = is_described ? &given->own : NULL;
    if (!given->size) {
        given->size =
            pw_device_acceleration_structure_sizes(job->device, &given->own, &job->api_error)
                .acceleration_structure_size;
        job_check(job, structure->place, given->size > 0);
    }
    structure->handle =
        job_keep(job, structure->place,
                 pw_acceleration_structure_create(job->device, given->size, given->heap,
                                                  given->heap_offset, &job->api_error));
    job_check(job, structure->place,
              pw_set_label(structure->handle, structure->name, &job->api_error));
}
