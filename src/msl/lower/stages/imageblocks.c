// Lowers imageblocks. The explicit one is a threadgroup argument, which a fragment function loads
// from as a kernel does. What it returns are outputs instead, because only the tests that follow it
// decide whether they are stored. Each colour of the implicit one is a texture.
#include "msl/interface/imageblocks.h"
#include "msl/intrinsics.h"
#include "msl/lower/stages/stages.h"
#include <pewter/types.h>

// The scalars of an `imageblock<T>`: see <metal_imageblocks>.
enum {
    SCALAR_WIDTH,
    SCALAR_HEIGHT,
    SCALAR_SAMPLES,
    SCALAR_STRIDE,
    SCALAR_BYTES,
    SCALAR_GROUPS,
};

static struct ir_value *builtin(struct msl_walker *walker, enum ir_builtin which,
                                uint32_t component) {
    return ir_slot(&walker->builder, IR_BUILTIN, IR_I32, which, component);
}

static struct ir_value *word(struct msl_walker *walker, uint32_t number) {
    return msl_constant(walker, IR_I32, number);
}

static struct ir_value *multiply_add(struct msl_walker *walker, struct ir_value *a,
                                     struct ir_value *b, struct ir_value *c) {
    return msl_binary(walker, IR_ADD, msl_binary(walker, IR_MULTIPLY, a, b), c);
}

// ---- Built-ins

// The sides of a tile are powers of two.
struct ir_value *msl_pixel_position_in_tile(struct msl_walker *walker, uint32_t axis) {
    struct ir_value *position =
        ir_slot(&walker->builder, IR_BUILTIN, IR_F32, IR_BUILTIN_POSITION, axis);
    struct ir_value *last = msl_binary(
        walker, IR_SUBTRACT, builtin(walker, IR_BUILTIN_TILE_SIZE, axis), word(walker, 1));
    return msl_binary(walker, IR_AND, msl_convert(walker, position, true, IR_I32, true), last);
}

// Threads are numbered quad by quad, in rows of quads. At an odd edge a quad is one thread across.
static struct ir_value *index_by_quads(struct msl_walker *walker) {
    struct ir_value *sizes[2];
    struct ir_value *corner[2];
    struct ir_value *within[2];
    struct ir_value *across[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        struct ir_value *position =
            builtin(walker, IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP, axis);
        sizes[axis] = builtin(walker, IR_BUILTIN_DISPATCH_THREADS_PER_THREADGROUP, axis);
        within[axis] = msl_binary(walker, IR_AND, position, word(walker, 1));
        corner[axis] = msl_binary(walker, IR_SUBTRACT, position, within[axis]);
        across[axis] =
            msl_binary(walker, IR_MINIMUM_UNSIGNED,
                       msl_binary(walker, IR_SUBTRACT, sizes[axis], corner[axis]), word(walker, 2));
    }
    struct ir_value *in_quad = multiply_add(walker, within[1], across[0], within[0]);
    return multiply_add(walker, corner[1], sizes[0],
                        multiply_add(walker, corner[0], across[1], in_quad));
}

// An Apple GPU numbers threads by SIMD-group instead if threadgroups are declared to match the
// tiles.
struct ir_value *msl_thread_index_in_tile(struct msl_walker *walker) {
    struct ir_value *matches = msl_binary(
        walker, IR_EQUAL, builtin(walker, IR_BUILTIN_MATCHES_TILE_SIZE, 0), word(walker, 1));
    struct ir_value *simdgroup = builtin(walker, IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP, 0);
    struct ir_value *lane = builtin(walker, IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, 0);
    struct ir_value *by_lanes = multiply_add(walker, simdgroup, word(walker, IR_LANE_COUNT), lane);
    return msl_select(walker, matches, by_lanes, index_by_quads(walker));
}

// ---- Bindings

// Returns the binding's slot, and reuses an equal binding: inputs and outputs share the explicit
// imageblock, and all imageblocks share the texture of sample groups.
static uint32_t declare(struct msl_walker *walker, const struct msl_port *port,
                        struct ir_binding wanted) {
    struct ir_shader *shader = walker->shader;
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (binding->kind == wanted.kind && binding->index == wanted.index) {
            binding->minimum_size = MAXIMUM(binding->minimum_size, wanted.minimum_size);
            binding->alignment = MAXIMUM(binding->alignment, wanted.alignment);
            return (uint32_t)(binding - shader->bindings.items);
        }
    }
    wanted.name = msl_shader_name(walker, port->name);
    ARRAY_PUSH(&shader->arena, &shader->bindings, wanted);
    return shader->bindings.count - 1;
}

static uint32_t declare_data(struct msl_walker *walker, const struct msl_port *port) {
    const struct msl_type *master = port->imageblock->master;
    const struct ir_binding *other = ir_find_binding(walker->shader, IR_BINDING_IMAGEBLOCK_DATA);
    uint32_t index = port->imageblock->is_alias ? port->imageblock->first_color + 1 : 0;
    if (other && other->index != index) {
        msl_fail(walker, MSL_FAULT_UNSUPPORTED,
                 "'%s' and '%s' alias the implicit imageblock differently", other->name,
                 port->name);
    }
    return declare(walker, port,
                   (struct ir_binding){.kind = IR_BINDING_IMAGEBLOCK_DATA,
                                       .index = index,
                                       .minimum_size = msl_size_of(master),
                                       .alignment = msl_alignment_of(master),
                                       .is_writable = true});
}

static struct ir_texture_type texture_type_of(const struct msl_type *color) {
    return (struct ir_texture_type){IR_TEXTURE_2D_MULTISAMPLE, msl_texel_kind(color),
                                    IR_ACCESS_READ_WRITE};
}

static struct ir_value *texture_at(struct msl_walker *walker, const struct msl_port *port,
                                   uint32_t index, struct ir_texture_type type) {
    uint32_t slot = declare(walker, port,
                            (struct ir_binding){.kind = IR_BINDING_IMAGEBLOCK_TEXTURE,
                                                .index = index,
                                                .alignment = 1,
                                                .texture = type});
    return ir_slot(&walker->builder, IR_BINDING, IR_TEXTURE, slot, 0);
}

static struct ir_value *first_byte(struct msl_walker *walker, const struct msl_port *port) {
    return ir_slot(&walker->builder, IR_BINDING, IR_THREADGROUP_POINTER, declare_data(walker, port),
                   0);
}

// ---- Arguments

// Every colour is declared, used or not, so that a pipeline can check them all.
static void read_imageblock(struct msl_walker *walker, const struct msl_port *port,
                            struct ir_value **scalars) {
    scalars[SCALAR_WIDTH] = builtin(walker, IR_BUILTIN_TILE_SIZE, 0);
    scalars[SCALAR_HEIGHT] = builtin(walker, IR_BUILTIN_TILE_SIZE, 1);
    scalars[SCALAR_SAMPLES] = builtin(walker, IR_BUILTIN_SAMPLE_COUNT, 0);
    if (walker->shader->stage != IR_STAGE_TILE && !port->imageblock->is_implicit) {
        scalars[SCALAR_SAMPLES] = word(walker, 1);
        scalars[SCALAR_STRIDE] = word(walker, (uint32_t)msl_size_of(port->imageblock->master));
    } else {
        scalars[SCALAR_STRIDE] = builtin(walker, IR_BUILTIN_IMAGEBLOCK_STRIDE, 0);
    }
    if (!port->imageblock->is_implicit) {
        scalars[SCALAR_BYTES] = first_byte(walker, port);
    }
    ARRAY_FOR_EACH(color, &port->imageblock->parts) {
        texture_at(walker, port, color->place, texture_type_of(color->type));
    }
    scalars[SCALAR_GROUPS] = texture_at(
        walker, port, IR_IMAGEBLOCK_GROUPS,
        (struct ir_texture_type){IR_TEXTURE_2D, IR_TEXEL_UNSIGNED, IR_ACCESS_READ_WRITE});
}

static void read_fragment_data(struct msl_walker *walker, const struct msl_port *port,
                               struct ir_value **scalars) {
    struct ir_value *pixel = multiply_add(walker, msl_pixel_position_in_tile(walker, 1),
                                          builtin(walker, IR_BUILTIN_TILE_SIZE, 0),
                                          msl_pixel_position_in_tile(walker, 0));
    struct ir_value *sample =
        multiply_add(walker, pixel, builtin(walker, IR_BUILTIN_SAMPLE_COUNT, 0),
                     builtin(walker, IR_BUILTIN_SAMPLE_ID, 0));
    struct ir_value *offset =
        msl_binary(walker, IR_MULTIPLY, sample, builtin(walker, IR_BUILTIN_IMAGEBLOCK_STRIDE, 0));
    struct msl_place master = msl_place_at(
        port->imageblock->master, msl_index(walker, first_byte(walker, port), offset, false, 1));
    ARRAY_FOR_EACH(part, &port->imageblock->parts) {
        struct msl_value value =
            msl_load(walker, msl_part_of(walker, master, part->type, part->place));
        for (uint32_t i = 0; i < value.count; i++) {
            scalars[part->first_scalar + i] = value.scalars[i];
        }
    }
}

void msl_read_imageblock(struct msl_walker *walker, const struct msl_port *port,
                         struct ir_value **scalars) {
    (ir_has_threadgroups(walker->shader) ? read_imageblock : read_fragment_data)(walker, port,
                                                                                 scalars);
}

// ---- Results

struct stored_word {
    struct ir_value *bits;
    uint32_t bytes; // A bit for each that is written.
};

// A scalar of a packed struct may lie across two words, so a misaligned one is packed byte by byte.
static void pack_scalar(struct msl_walker *walker, struct stored_word *words, uint64_t offset,
                        struct ir_value *scalar) {
    uint32_t size = ir_type_size(scalar->type);
    struct ir_value *bits = msl_as_integer(walker, scalar);
    uint32_t step = offset % MINIMUM(size, 4U) == 0 ? MINIMUM(size, 4U) : 1;
    for (uint32_t done = 0; done < size; done += step) {
        struct ir_value *piece = msl_binary(walker, IR_SHIFT_RIGHT_UNSIGNED, bits,
                                            msl_constant(walker, bits->type, (uint64_t)8 * done));
        piece = msl_convert(walker, piece, false, ir_integer_of_size(step), false);
        uint32_t byte = (uint32_t)(offset + done) % 4;
        piece = msl_binary(walker, IR_SHIFT_LEFT, msl_convert(walker, piece, false, IR_I32, false),
                           word(walker, 8 * byte));
        struct stored_word *own = &words[(offset + done) / 4];
        own->bits = own->bits ? msl_binary(walker, IR_OR, own->bits, piece) : piece;
        own->bytes |= ((1U << step) - 1) << byte;
    }
}

void msl_write_imageblock(struct msl_walker *walker, const struct msl_port *port,
                          struct ir_value *const *scalars) {
    struct ir_shader *shader = walker->shader;
    struct stored_word words[PW_MAX_IMAGEBLOCK_SAMPLE_LENGTH / 4] = {0};
    declare_data(walker, port);
    ARRAY_FOR_EACH(part, &port->imageblock->parts) {
        struct ir_value *const *next = scalars + part->first_scalar;
        msl_runs runs = msl_runs_of(walker, part->type);
        ARRAY_FOR_EACH(run, &runs) {
            for (uint64_t i = 0; i < run->count; i++) {
                pack_scalar(walker, words, part->place + run->offset + i * ir_type_size(run->type),
                            *next++);
            }
        }
    }
    for (uint32_t i = 0; i < COUNT_OF(words); i++) {
        if (!words[i].bits) {
            continue;
        }
        union ir_immediate slot = {.slot.index = shader->outputs.count};
        ARRAY_PUSH(&shader->arena, &shader->outputs,
                   (struct ir_stage_value){
                       .name = arena_format(&shader->arena, "%s+%u", port->name, 4 * i),
                       .type_name = "uint",
                       .semantic = IR_SEMANTIC_IMAGEBLOCK,
                       .index = i,
                       .type = IR_I32,
                       .declared_bits = 32,
                       .component_count = 1,
                       .written_bytes = (uint8_t)words[i].bytes});
        ir_emit(&walker->builder, IR_OUTPUT, slot, &words[i].bits, 1, IR_VOID, 0);
    }
}

// ---- The colours of the implicit imageblock

struct color_access {
    const struct msl_port *port;
    struct ir_value *operands[IR_TEXTURE_OPERAND_COUNT];
};

// The call's operands from `first` on are the coordinate and the sample.
static struct color_access begin_access(struct msl_walker *walker,
                                        const struct msl_expression *call, uint32_t first) {
    struct color_access access = {0};
    ARRAY_FOR_EACH(port, &walker->interface->inputs) {
        if (port->imageblock && port->imageblock->is_implicit && !port->is_absent) {
            access.port = port;
        }
    }
    if (!access.port) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' takes no imageblock with the implicit layout",
                 walker->shader->name);
    }
    struct msl_value coordinate = msl_walk_value(walker, call->operands[first]);
    for (uint32_t axis = 0; axis < 2; axis++) {
        access.operands[IR_OPERAND_COORDINATE + axis] =
            msl_convert(walker, coordinate.scalars[axis], false, IR_I32, false);
    }
    access.operands[IR_OPERAND_SAMPLE_INDEX] = msl_walk_scalar(walker, call->operands[first + 1]);
    return access;
}

static enum ir_type channel_type(const struct msl_type *color) {
    return msl_is_floating(msl_scalar_of(color)) ? IR_F32 : IR_I32;
}

// A write rounds as a fragment function's colour does.
static struct ir_instruction *access_color(struct msl_walker *walker, struct color_access *access,
                                           const struct msl_imageblock_part *color,
                                           enum ir_opcode opcode) {
    bool writes = opcode == IR_TEXTURE_WRITE;
    union ir_immediate immediate = {.texture.type = texture_type_of(color->type)};
    immediate.texture.flags = writes ? IR_TEXEL_ROUNDS_TO_EVEN : 0;
    access->operands[IR_OPERAND_TEXTURE] =
        texture_at(walker, access->port, color->place, immediate.texture.type);
    return ir_emit(&walker->builder, opcode, immediate, access->operands, IR_TEXTURE_OPERAND_COUNT,
                   channel_type(color->type), writes ? 0 : 4);
}

static struct color_access begin_whole_access(struct msl_walker *walker,
                                              const struct msl_expression *call,
                                              const struct msl_type *type) {
    struct color_access access = begin_access(walker, call, 0);
    if (msl_scalar_count(type) != msl_scalar_count(access.port->imageblock->master)) {
        msl_fail(walker, MSL_FAULT_INVALID, "this imageblock is not the argument '%s'",
                 access.port->name);
    }
    return access;
}

static struct msl_value read_colors(struct msl_walker *walker, const struct msl_expression *call) {
    struct color_access access = begin_whole_access(walker, call, call->type);
    struct msl_value result = msl_zero_value(walker, call->type);
    ARRAY_FOR_EACH(color, &access.port->imageblock->parts) {
        struct ir_instruction *read = access_color(walker, &access, color, IR_TEXTURE_READ);
        struct ir_value **scalars = result.scalars + color->first_scalar;
        bool is_signed = msl_is_signed(color->type);
        for (uint32_t i = 0; i < msl_component_count(color->type); i++) {
            scalars[i] =
                msl_convert(walker, &read->results[i], is_signed, scalars[i]->type, is_signed);
        }
    }
    return result;
}

// A colour of fewer than four components is filled from (0, 0, 0, 1).
static void write_colors(struct msl_walker *walker, const struct msl_expression *call) {
    struct color_access access = begin_whole_access(walker, call, call->operands[2]->type);
    struct msl_value data = msl_walk_value(walker, call->operands[2]);
    ARRAY_FOR_EACH(color, &access.port->imageblock->parts) {
        bool is_signed = msl_is_signed(color->type);
        for (uint32_t i = 0; i < 4; i++) {
            struct ir_value *value = i < msl_component_count(color->type)
                                         ? data.scalars[color->first_scalar + i]
                                         : word(walker, i == 3);
            access.operands[IR_OPERAND_VALUE + i] =
                msl_convert(walker, value, is_signed, channel_type(color->type), is_signed);
        }
        access_color(walker, &access, color, IR_TEXTURE_WRITE);
    }
}

// The index may be known only after optimisation, so this chooses among all that it could be.
static struct msl_value read_one_color(struct msl_walker *walker,
                                       const struct msl_expression *call) {
    struct ir_value *index = msl_walk_scalar(walker, call->operands[0]);
    struct color_access access = begin_access(walker, call, 1);
    struct msl_value result = msl_zero_value(walker, call->type);
    ARRAY_FOR_EACH(color, &access.port->imageblock->parts) {
        struct ir_instruction *read = access_color(walker, &access, color, IR_TEXTURE_READ);
        struct ir_value *matches = msl_binary(walker, IR_EQUAL, index, word(walker, color->place));
        bool is_signed = msl_is_signed(color->type);
        for (uint32_t i = 0; i < result.count; i++) {
            struct ir_value *value = msl_convert(walker, &read->results[i], is_signed,
                                                 result.scalars[i]->type, is_signed);
            result.scalars[i] = msl_select(walker, matches, value, result.scalars[i]);
        }
    }
    return result;
}

struct msl_value msl_walk_imageblock_call(struct msl_walker *walker,
                                          const struct msl_expression *call) {
    switch (call->intrinsic) {
    case MSL_INTRINSIC_HAS_COLORS: {
        bool has_colors = msl_has_color_members(call->operands[0]->type->element);
        return msl_single_value(walker, msl_constant(walker, IR_BOOL, has_colors));
    }
    case MSL_INTRINSIC_IMAGEBLOCK_READ:
        return read_colors(walker, call);
    case MSL_INTRINSIC_IMAGEBLOCK_COLOR:
        return read_one_color(walker, call);
    default:
        write_colors(walker, call);
        return msl_new_value(walker, 0);
    }
}
