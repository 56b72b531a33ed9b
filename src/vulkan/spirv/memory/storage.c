// Thread and threadgroup memory, which SPIR-V can neither point into nor reinterpret.
//
// Each variable is an array of integers, and a pointer is an offset. Variables whose pointers go
// where their origin is lost share one array, the pool of their space. An array's elements have the
// size of the scalars that are accessed in it; if those differ they are words, and smaller values
// are parts of a word, written atomically where threads share it. Where the device
// allows, all of a kernel's threadgroup memory is instead one pool with an array for each size.

#include "ir/analysis/accesses.h"
#include "ir/analysis/origins.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/values/values.h"

// How far to follow OFFSET and INDEX back, to index an array without going through bytes.
enum {
    CHAIN_LIMIT = 8
};

static struct spirv_storage *pool_of(struct spirv_emitter *emitter, enum ir_type type) {
    return type == IR_THREAD_POINTER ? &emitter->thread_pool : &emitter->threadgroup_pool;
}

static const void *placement_key(const struct ir_instruction *definition) {
    return definition->opcode == IR_LOCAL ? (const void *)definition
                                          : definition->immediate.variable;
}

struct spirv_placement *spirv_placement_of(struct spirv_emitter *emitter,
                                           const struct ir_value *pointer) {
    const struct ir_value *base = ir_pointer_base(pointer);
    if (ir_defined_by(base, IR_BINDING)) {
        return &emitter->dynamic;
    }
    if (ir_defined_by(base, IR_LOCAL) || ir_defined_by(base, IR_GLOBAL)) {
        return map_get_pointer(&emitter->placements, placement_key(base->definition));
    }
    return NULL;
}

struct spirv_storage *spirv_storage_of(struct spirv_emitter *emitter,
                                       const struct ir_value *pointer) {
    const struct spirv_placement *placement = spirv_placement_of(emitter, pointer);
    return placement ? placement->storage : pool_of(emitter, pointer->type);
}

uint32_t spirv_largest_piece(const struct ir_instruction *access) {
    return MINIMUM(ir_type_size(ir_accessed_type(access)), 4);
}

// An access whose alignment is not proven has two sizes of piece, and chooses between them at run
// time.
static uint32_t piece_sizes(const struct spirv_emitter *emitter,
                            const struct ir_instruction *access) {
    uint32_t size = spirv_largest_piece(access);
    if (access->opcode == IR_ATOMIC) {
        return size;
    }
    return MINIMUM(size, spirv_promised_alignment(access)) |
           MINIMUM(size, spirv_proven_alignment(emitter, access));
}

static void note_uses(struct spirv_emitter *emitter, struct ir_origins origins,
                      const struct ir_instruction *at) {
    if (origins.escapes[at->id] && spirv_is_own_memory(at->results->type)) {
        spirv_placement_of(emitter, at->results)->escapes = true;
    }
    bool is_access =
        ir_follows_pointer(at->opcode) && at->opcode != IR_OFFSET && at->opcode != IR_INDEX;
    if (is_access && spirv_is_own_memory(at->operands[0]->type)) {
        struct spirv_placement *placement = spirv_placement_of(emitter, at->operands[0]);
        *(placement ? &placement->access_sizes
                    : &pool_of(emitter, at->operands[0]->type)->access_sizes) |=
            piece_sizes(emitter, at);
    }
}

static void declare_storage(struct spirv_writer *writer, struct spirv_storage *storage) {
    if (storage->access_sizes == 0 || storage->has_views) {
        return;
    }
    bool is_uniform = (storage->access_sizes & (storage->access_sizes - 1)) == 0;
    storage->element_size = is_uniform ? storage->access_sizes : 4;
    uint32_t count = MAXIMUM(divide_rounding_up(storage->size, storage->element_size), 1);
    spirv_id element = spirv_type(writer, ir_integer_of_size(storage->element_size));
    storage->variable =
        spirv_variable(writer, storage->storage_class, spirv_array_type(writer, element, count));
}

static void place(struct spirv_emitter *emitter, struct spirv_placement *placement) {
    bool is_apart = !placement->escapes && !placement->storage->has_views;
    if (is_apart) {
        SpvStorageClass storage_class = placement->storage->storage_class;
        placement->storage = ARENA_NEW(emitter->arena, struct spirv_storage);
        placement->storage->storage_class = storage_class;
    }
    struct spirv_storage *storage = placement->storage;
    placement->offset = align_up(storage->size, MAXIMUM(placement->alignment, 1));
    storage->size = placement->offset + placement->size;
    storage->access_sizes |= placement->access_sizes;
    if (is_apart) {
        declare_storage(&emitter->writer, storage);
    }
}

void spirv_plan_storage(struct spirv_emitter *emitter) {
    emitter->thread_pool.storage_class = SpvStorageClassFunction;
    emitter->threadgroup_pool.storage_class = SpvStorageClassWorkgroup;
    emitter->threadgroup_pool.has_views =
        emitter->options->aliases_threadgroup_memory && emitter->shader->stage == IR_STAGE_KERNEL;
    emitter->dynamic = (struct spirv_placement){.storage = &emitter->threadgroup_pool,
                                                .size = emitter->options->dynamic_threadgroup_size,
                                                .alignment = 16};
    emitter->dynamic.access_sizes = spirv_is_mesh_stage(emitter) ? sizeof(uint32_t) : 0;
    struct ir_origins origins = ir_find_origins(emitter->arena, emitter->shader);
    ARRAY(struct spirv_placement *) placements = {0};
    ARRAY_PUSH(emitter->arena, &placements, &emitter->dynamic);
    for (const struct ir_instruction *at = emitter->shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        bool is_variable = (at->opcode == IR_LOCAL || at->opcode == IR_GLOBAL) &&
                           spirv_is_own_memory(at->results->type);
        if (is_variable && !spirv_placement_of(emitter, at->results)) {
            struct spirv_placement placement = {.storage = pool_of(emitter, at->results->type),
                                                .size = at->immediate.variable->size,
                                                .alignment = at->immediate.variable->alignment};
            ARRAY_PUSH(emitter->arena, &placements,
                       arena_copy(emitter->arena, &placement, sizeof placement));
            map_set_pointer(emitter->arena, &emitter->placements, placement_key(at),
                            ARRAY_LAST(&placements));
        }
        bool orders_memory = at->opcode == IR_BARRIER || at->opcode == IR_FENCE;
        emitter->needs_coherence |=
            orders_memory && (at->immediate.barrier.memory & IR_MEMORY_DEVICE);
        if (at->opcode == IR_STORE && ir_accessed_type(at) != IR_F32) {
            emitter->stores_halves[spirv_is_own_memory(at->operands[0]->type)] = true;
        }
        note_uses(emitter, origins, at);
    }
    emitter->needs_coherence |=
        emitter->shader->has_raster_order_groups || emitter->has_textures_in_place;
    ARRAY_FOR_EACH(placement, &placements) {
        place(emitter, *placement);
    }
    declare_storage(&emitter->writer, &emitter->thread_pool);
    declare_storage(&emitter->writer, &emitter->threadgroup_pool);
}

// The offset of `pointer` in its storage, in units of `unit` bytes, of which it is a multiple.
// Adding up scaled indices, where dividing bytes would hide them, lets a driver merge accesses.
static spirv_id offset_in_units(struct spirv_emitter *emitter, const struct ir_value *pointer,
                                uint32_t unit, int depth) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_instruction *offset = ir_defined_by(pointer, IR_OFFSET);
    const struct ir_instruction *index = ir_defined_by(pointer, IR_INDEX);
    spirv_id step = 0;
    if (depth < CHAIN_LIMIT && offset && offset->immediate.offset % unit == 0) {
        step = spirv_uint(writer, (uint32_t)(offset->immediate.offset / unit));
    } else if (depth < CHAIN_LIMIT && index && index->immediate.index.stride % unit == 0) {
        step = spirv_resize(writer, IR_I32, index->operands[1]->type,
                            spirv_operand(emitter, index, 1));
        step = spirv_with_uint(writer, SpvOpIMul, step, index->immediate.index.stride / unit);
    } else {
        // The shift keeps the sign, since a pointer may lie before its object on the way.
        spirv_id bytes =
            spirv_with_uint(writer, SpvOpISub, spirv_value(emitter, pointer), SPIRV_POINTER_BIAS);
        return spirv_with_uint(writer, SpvOpShiftRightArithmetic, bytes, __builtin_ctz(unit));
    }
    spirv_id before = offset_in_units(emitter, pointer->definition->operands[0], unit, depth + 1);
    return spirv_binary(writer, SpvOpIAdd, IR_I32, before, step);
}

// Elements of over a word are vectors of words.
static spirv_id element_type(struct spirv_writer *writer, uint32_t size) {
    return spirv_vector_type(writer, spirv_type(writer, ir_integer_of_size(MINIMUM(size, 4))),
                             divide_rounding_up(size, 4));
}

static spirv_id view_of(struct spirv_writer *writer, const struct spirv_storage *storage,
                        uint32_t size) {
    spirv_id *view =
        spirv_remember(writer, OPERANDS(SpvOpVariable, SpvStorageClassWorkgroup, size));
    if (*view) {
        return *view;
    }
    spirv_capability(writer, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR,
                     "SPV_KHR_workgroup_memory_explicit_layout");
    if (size < 4) {
        spirv_capability(writer,
                         size == 1 ? SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR
                                   : SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
                         NULL);
    }
    // An array with a layout cannot share its type with one in thread memory.
    spirv_id array = spirv_new_id(writer);
    spirv_id block = spirv_new_id(writer);
    spirv_id length = spirv_uint(writer, align_up(MAXIMUM(storage->size, 1), 16) / size);
    spirv_write(writer, SPIRV_DECLARATIONS, SpvOpTypeArray,
                OPERANDS(array, element_type(writer, size), length));
    spirv_write(writer, SPIRV_DECLARATIONS, SpvOpTypeStruct, OPERANDS(block, array));
    spirv_decorate(writer, array, OPERANDS(SpvDecorationArrayStride, size));
    spirv_decorate(writer, block, OPERANDS(SpvDecorationBlock));
    spirv_write(writer, SPIRV_DECORATIONS, SpvOpMemberDecorate,
                OPERANDS(block, 0, SpvDecorationOffset, 0));
    *view = spirv_variable(writer, SpvStorageClassWorkgroup, block);
    spirv_decorate(writer, *view, OPERANDS(SpvDecorationAliased));
    return *view;
}

// `size` is the storage's `element_size`, unless it has views.
static spirv_id element_pointer(struct spirv_writer *writer, const struct spirv_storage *storage,
                                spirv_id index, uint32_t size) {
    spirv_id type = spirv_pointer_type(writer, storage->storage_class, element_type(writer, size));
    if (storage->has_views) {
        spirv_id view = view_of(writer, storage, size);
        return spirv_instruction(writer, SpvOpAccessChain, type,
                                 OPERANDS(view, spirv_uint(writer, 0), index));
    }
    return spirv_instruction(writer, SpvOpAccessChain, type, OPERANDS(storage->variable, index));
}

spirv_id spirv_storage_word(struct spirv_emitter *emitter, const struct ir_value *pointer) {
    return element_pointer(&emitter->writer, spirv_storage_of(emitter, pointer),
                           offset_in_units(emitter, pointer, 4, 0), 4);
}

// A piece of memory: a whole element, or the bits of a word from `shift` up.
struct piece {
    enum ir_type type;
    spirv_id pointer;
    spirv_id shift; // Zero for a whole element.
};

static struct piece find_piece(struct spirv_writer *writer, const struct spirv_storage *storage,
                               spirv_id index, uint32_t size) {
    struct piece piece = {.type = ir_integer_of_size(size)};
    uint32_t element_size = storage->has_views ? size : storage->element_size;
    if (size != element_size) {
        uint32_t per_word = 4 / size;
        piece.shift = spirv_with_uint(writer, SpvOpIMul,
                                      spirv_with_uint(writer, SpvOpBitwiseAnd, index, per_word - 1),
                                      8 * size);
        index = spirv_with_uint(writer, SpvOpShiftRightLogical, index, __builtin_ctz(per_word));
    }
    piece.pointer = element_pointer(writer, storage, index, element_size);
    return piece;
}

static spirv_id load_piece(struct spirv_writer *writer, struct piece piece, uint32_t mask) {
    spirv_id value =
        spirv_instruction(writer, SpvOpLoad, spirv_type(writer, piece.shift ? IR_I32 : piece.type),
                          OPERANDS(piece.pointer, mask));
    if (!piece.shift) {
        return value;
    }
    return spirv_resize(writer, piece.type, IR_I32,
                        spirv_binary(writer, SpvOpShiftRightLogical, IR_I32, value, piece.shift));
}

static void store_piece(struct spirv_writer *writer, const struct spirv_storage *storage,
                        struct piece piece, spirv_id value, uint32_t mask) {
    if (!piece.shift) {
        spirv_write(writer, SPIRV_BODY, SpvOpStore, OPERANDS(piece.pointer, value, mask));
        return;
    }
    spirv_id word_type = spirv_type(writer, IR_I32);
    spirv_id field = spirv_binary(writer, SpvOpShiftLeftLogical, IR_I32,
                                  spirv_uint(writer, ir_type_mask(piece.type)), piece.shift);
    spirv_id others = spirv_unary(writer, SpvOpNot, IR_I32, field);
    spirv_id bits = spirv_binary(writer, SpvOpShiftLeftLogical, IR_I32,
                                 spirv_resize(writer, IR_I32, piece.type, value), piece.shift);
    if (storage->storage_class == SpvStorageClassWorkgroup) {
        spirv_integer_atomic(writer, IR_OPERATION_AND, word_type, piece.pointer, SpvScopeWorkgroup,
                             others, 0);
        spirv_integer_atomic(writer, IR_OPERATION_OR, word_type, piece.pointer, SpvScopeWorkgroup,
                             bits, 0);
    } else {
        spirv_id kept = spirv_binary(writer, SpvOpBitwiseAnd, IR_I32,
                                     spirv_load(writer, word_type, piece.pointer), others);
        spirv_store(writer, piece.pointer,
                    spirv_binary(writer, SpvOpBitwiseOr, IR_I32, kept, bits));
    }
}

// Moves two or four words as one element of a view.
static void move_words(struct spirv_emitter *emitter, const struct ir_instruction *access,
                       spirv_id *values, uint32_t count, uint32_t mask) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = ir_accessed_type(access);
    spirv_id word_type = spirv_type(writer, IR_I32);
    spirv_id pointer =
        element_pointer(writer, &emitter->threadgroup_pool,
                        offset_in_units(emitter, access->operands[0], 4 * count, 0), 4 * count);
    if (access->opcode == IR_STORE) {
        spirv_id words[4];
        for (uint32_t i = 0; i < count; i++) {
            words[i] = spirv_resize(writer, IR_I32, type, values[i]);
        }
        spirv_write(writer, SPIRV_BODY, SpvOpStore,
                    OPERANDS(pointer, spirv_compose(writer, word_type, words, count), mask));
        return;
    }
    spirv_id vector = spirv_instruction(writer, SpvOpLoad, element_type(writer, 4 * count),
                                        OPERANDS(pointer, mask));
    for (uint32_t i = 0; i < count; i++) {
        values[i] =
            spirv_resize(writer, type, IR_I32, spirv_extract(writer, word_type, vector, count, i));
    }
}

void spirv_access_storage(struct spirv_emitter *emitter, const struct ir_instruction *access,
                          uint32_t alignment, spirv_id *values, uint32_t count) {
    struct spirv_writer *writer = &emitter->writer;
    const struct spirv_storage *storage = spirv_storage_of(emitter, access->operands[0]);
    enum ir_type type = ir_accessed_type(access);
    uint32_t size = MINIMUM(spirv_largest_piece(access), alignment);
    uint32_t piece_count = ir_type_size(type) / size;
    uint32_t mask = access->immediate.access.is_volatile ? SpvMemoryAccessVolatileMask : 0;
    if (emitter->has_tile_products && storage->storage_class == SpvStorageClassWorkgroup) {
        mask |= SpvMemoryAccessNonPrivatePointerMask;
    }
    if (storage->has_views && ir_type_size(type) == 4 && count % 2 == 0 &&
        4 * count <= 1U << ir_zero_bits_of(emitter->zero_bits, access->operands[0])) {
        move_words(emitter, access, values, count, mask);
        return;
    }
    spirv_id first = offset_in_units(emitter, access->operands[0], size, 0);
    for (uint32_t i = 0; i < count; i++) {
        spirv_id parts[8];
        if (access->opcode == IR_STORE) {
            spirv_split(writer, type, values[i], size, parts);
        }
        for (uint32_t j = 0; j < piece_count; j++) {
            spirv_id index = spirv_with_uint(writer, SpvOpIAdd, first, i * piece_count + j);
            struct piece piece = find_piece(writer, storage, index, size);
            if (access->opcode == IR_STORE) {
                store_piece(writer, storage, piece, parts[j], mask);
            } else {
                parts[j] = load_piece(writer, piece, mask);
            }
        }
        if (access->opcode == IR_LOAD) {
            values[i] = spirv_join(writer, type, size, parts);
        }
    }
}
