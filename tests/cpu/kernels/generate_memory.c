// Chooses a kernel's grid, its buffers and its arrays.
#include "generator.h"

#include <string.h>

enum {
    MOST_THREADS = 320, // But for a few kernels with one large threadgroup.
    MOST_ARRAY_BYTES = 8192,
};

static void choose_grid(struct generator *g) {
    uint32_t *size = g->program->group_size;
    uint32_t *threads = g->program->threads;
    if (chance(g, 2)) {
        size[0] = threads[0] = ONE_OF(g, 1024, 1000, 512, 32);
        size[1] = threads[1] = size[0] == 32 ? 32 : 1;
        size[2] = threads[2] = 1;
        return;
    }
    uint32_t dimensions = ONE_OF(g, 1, 1, 1, 2, 2, 3);
    uint32_t partial_axes = chance(g, 60) ? 0 : ONE_OF(g, 1, 1, 1, 2, 2, 4, 3, 7);
    do {
        for (uint32_t axis = 0; axis < 3; axis++) {
            size[axis] = dimensions == 1 ? ONE_OF(g, 1, 7, 18, 32, 32, 33, 48, 64, 64, 96, 100, 128)
                                         : ONE_OF(g, 1, 2, 2, 3, 4, 4, 5, 8, 8, 16, 16, 32);
            threads[axis] = size[axis] * ONE_OF(g, 1, 1, 2, 2, 3);
            threads[axis] -= partial_axes >> axis & 1 ? below(g, size[axis]) : 0;
            if (axis >= dimensions) {
                size[axis] = threads[axis] = 1;
            }
        }
    } while (volume_of(threads) > MOST_THREADS || volume_of(size) > MOST_THREADS);
}

struct element random_element(struct generator *g) {
    struct element element = {
        .type = chance(g, 3) ? BOOL : random_type(g, NUMBERS),
        .count = ONE_OF(g, 1, 1, 1, 2, 3, 4, 4),
    };
    if (element.count > 1 && element.type != BOOL) {
        element.form = ONE_OF(g, PLAIN, PLAIN, PLAIN, PACKED, PACKED, RECORD);
    }
    if (element.form == RECORD) {
        element.count = 2 + below(g, MOST_COMPONENTS - 1);
    }
    return element;
}

struct pointer *new_pointer(struct generator *g, const char *prefix) {
    struct pointer *pointer = ARENA_NEW(g->arena, struct pointer);
    pointer->id = g->program->pointer_count++;
    pointer->name = arena_format(g->arena, "%s%u", prefix, pointer->id);
    return pointer;
}

static void set_number(struct object *object, enum scalar type, size_t index, uint64_t value) {
    memcpy(object->contents + index * scalars[type].size, &value, scalars[type].size);
}

static struct object *add_object(struct generator *g, enum space space, enum scalar type,
                                 uint32_t size) {
    struct object *object = ARENA_NEW(g->arena, struct object);
    *object = (struct object){g->program->objects.count, space, .size = size};
    if (space == DEVICE || space == CONSTANT) {
        object->is_argument = true;
        object->ends_at_page = size >= 4 && chance(g, 70);
        object->contents = ARENA_ARRAY(g->arena, uint8_t, size);
        for (uint32_t i = 0; i < size / scalars[type].size; i++) {
            set_number(object, type, i, random_number(g, type));
        }
    }
    ARRAY_PUSH(g->arena, &g->program->objects, object);
    return object;
}

static struct pointer *add_root(struct generator *g, const char *prefix,
                                const struct object *object, struct element element,
                                bool is_writable) {
    struct pointer *root = new_pointer(g, prefix);
    root->space = object->space;
    root->element = element;
    root->is_writable = is_writable;
    root->object = object;
    root->index_count = object->size / stride_of(element);
    ARRAY_PUSH(g->arena, &g->program->roots, root);
    return root;
}

static uint32_t random_length(struct generator *g, uint32_t thread_count) {
    if (chance(g, 8)) {
        return 1 + below(g, 5);
    }
    uint32_t length = thread_count * ONE_OF(g, 1, 1, 2, 3, 4) + ONE_OF(g, 0, 0, 1, 3, 16, 40);
    return g->features.may_stray && chance(g, 30) ? length - below(g, length) : length;
}

// Puts gigabytes before the contents, to be skipped by the binding or by every index.
static void make_large(struct generator *g, struct object *object, struct pointer *root) {
    uint64_t stride = stride_of(root->element);
    uint64_t limit = UINT64_C(1) << ONE_OF(g, 31, 31, 32, 32, 33);
    bool counts_elements = chance(g, 50) && limit * stride <= UINT64_C(1) << 36;
    uint64_t skipped = (counts_elements ? limit : limit / stride) - below(g, root->index_count);
    object->skipped = skipped * stride;
    if (chance(g, 70)) {
        root->first_index = skipped;
    } else {
        root->bound_offset = object->skipped;
    }
}

static void bind_at_offset(struct generator *g, struct pointer *root) {
    uint32_t skipped = below(g, MINIMUM(root->index_count, 40));
    root->bound_offset = (uint64_t)skipped * stride_of(root->element);
    root->index_count -= skipped;
}

// Bindings are at multiples of 4 bytes.
static void keep_binding_aligned(struct pointer *root) {
    if (root->bound_offset % 4 != 0) {
        root->first_index = root->bound_offset / stride_of(root->element);
        root->bound_offset = 0;
    }
}

static void add_buffer(struct generator *g, enum space space, struct element element,
                       bool is_writable) {
    uint32_t stride = stride_of(element);
    uint32_t size = random_length(g, volume_of(g->program->threads)) * stride;
    size += g->features.may_stray && chance(g, 25) ? below(g, stride) : 0;
    struct object *object = add_object(g, space, element.type, size);
    const char *prefix = is_writable ? "out" : "in";
    uint32_t binding_count = is_writable && chance(g, 30) ? 2 : 1;
    for (uint32_t i = 0; i < binding_count; i++) {
        struct pointer *root =
            add_root(g, prefix, object, element, is_writable && (i == 0 || chance(g, 60)));
        if (binding_count == 1 && space == DEVICE && chance(g, 6)) {
            make_large(g, object, root);
        } else if (chance(g, 25)) {
            bind_at_offset(g, root);
        }
        keep_binding_aligned(root);
        ARRAY_PUSH(g->arena, &g->pointers, root);
    }
}

static void add_array(struct generator *g, enum space space, const char *prefix, uint32_t length) {
    struct element element =
        g->features.uses_idioms && chance(g, 40) ? (struct element){UINT, 1} : random_element(g);
    uint32_t size = MINIMUM(length, MOST_ARRAY_BYTES / stride_of(element)) * stride_of(element);
    bool is_argument = space == THREADGROUP && chance(g, 30);
    struct object *object =
        add_object(g, space, element.type, is_argument ? align_up(size, 16) : size);
    object->is_argument = is_argument;
    // The source cannot give a value to the padding of a vector of three.
    uint32_t used = element.count * scalars[element.type].size;
    for (uint32_t start = 0; space == CONSTANT && start < size; start += stride_of(element)) {
        memset(object->contents + start + used, 0, stride_of(element) - used);
    }
    ARRAY_PUSH(g->arena, &g->pointers, add_root(g, prefix, object, element, space != CONSTANT));
}

static void add_parameters(struct generator *g) {
    int64_t values[PARAMETER_COUNT] = {
        [GRID_WIDTH] = g->program->threads[0],
        [SMALL_NUMBER] = 1 + below(g, 4),
        [OTHER_SMALL_NUMBER] = below(g, 40),
        [NEGATIVE_NUMBER] = -1 - (int64_t)below(g, 40),
        [NEAR_SHORT_LIMIT] = INT16_MAX - below(g, 40),
        [NEAR_USHORT_LIMIT] = UINT16_MAX - below(g, 40),
        [NEAR_INT_LIMIT] = INT32_MAX - below(g, 40),
    };
    struct object *object = add_object(g, CONSTANT, INT, PARAMETER_COUNT * sizeof(int32_t));
    for (size_t i = 0; i < PARAMETER_COUNT; i++) {
        set_number(object, INT, i, values[i]);
    }
    g->parameters = add_root(g, "parameters", object, (struct element){INT, 1}, false);
}

static void add_matrices(struct generator *g) {
    enum scalar type = ONE_OF(g, FLOAT, HALF);
    uint32_t length = 4 * MATRIX_SIDE * MATRIX_SIDE;
    struct object *factors = add_object(g, DEVICE, type, length * scalars[type].size);
    for (uint32_t i = 0; i < length; i++) {
        set_number(factors, type, i, from_real(type, (int)below(g, 17) - 8));
    }
    g->factors = add_root(g, "factors", factors, (struct element){type, 1}, false);
    // A SIMD-group's matrix goes after as many as the number of its first thread.
    uint32_t size = volume_of(g->program->threads) * sizeof(float[MATRIX_SIDE][MATRIX_SIDE]);
    g->products = add_root(g, "products", add_object(g, DEVICE, FLOAT, size),
                           (struct element){FLOAT, 1}, true);
}

void generate_resources(struct generator *g) {
    choose_grid(g);
    uint32_t thread_count = volume_of(g->program->threads);
    uint32_t member_count = volume_of(g->program->group_size);
    add_parameters(g);
    g->checksums =
        add_root(g, "checksums", add_object(g, DEVICE, UINT, thread_count * sizeof(uint32_t)),
                 (struct element){UINT, 1}, true);
    // Buffers often have one element type, so that whole elements can be copied.
    struct element element = random_element(g);
    for (uint32_t i = 0, count = 2 + below(g, 3); i < count; i++) {
        add_buffer(g, i % 2 == 0 && chance(g, 15) ? CONSTANT : DEVICE, element, i % 2 == 1);
        element = chance(g, 60) ? random_element(g) : element;
    }
    if (chance(g, 25)) {
        add_buffer(g, DEVICE, (struct element){ONE_OF(g, INT, UINT, UINT, ULONG), 1}, true);
    }
    for (uint32_t left = ONE_OF(g, 0, 0, 0, 0, 1, 1, 1, 2); left; left--) {
        add_array(g, THREADGROUP, "shared", random_length(g, member_count));
    }
    for (uint32_t left = ONE_OF(g, 0, 0, 0, 0, 1, 1, 2); left; left--) {
        add_array(g, THREAD, "own", 1 + below(g, 7));
    }
    if (chance(g, 15)) {
        add_array(g, CONSTANT, "table", 1 + below(g, 20));
    }
    if (g->features.uses_groups && member_count >= LANE_COUNT && thread_count <= 128 &&
        chance(g, 30)) {
        add_matrices(g);
    }
}
