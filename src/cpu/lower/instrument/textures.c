// The checks of textures, and of the quads that give derivatives.
#include "cpu/lower/instrument/instrumenter.h"

#include "cpu/validation/thread_rules.h"
#include "ir/analysis/accesses.h"
#include "ir/interface/sampler.h"

static struct ir_value *query(struct ir_builder *builder, struct ir_value *texture,
                              struct ir_texture_type type, enum ir_texture_query asked,
                              struct ir_value *level) {
    struct ir_value *operands[IR_TEXTURE_OPERAND_COUNT] = {
        [IR_OPERAND_TEXTURE] = texture, [IR_OPERAND_LEVEL] = level};
    union ir_immediate immediate = {.texture = {.type = type, .query = asked}};
    return ir_compute(builder, IR_TEXTURE_QUERY, IR_I32, immediate, operands, COUNT_OF(operands));
}

static struct ir_value *limit_of(struct instrumenter *in, const struct ir_instruction *old,
                                 enum ir_texture_operand which) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_texture_type type = old->immediate.texture.type;
    struct ir_value *texture = operand(in, old, IR_OPERAND_TEXTURE);
    if (which < IR_OPERAND_LAYER) {
        return query(builder, texture, type, IR_QUERY_WIDTH + which - IR_OPERAND_COORDINATE,
                     operand(in, old, IR_OPERAND_LEVEL));
    }
    enum ir_texture_query asked = which == IR_OPERAND_LAYER   ? IR_QUERY_ARRAY_SIZE
                                  : which == IR_OPERAND_LEVEL ? IR_QUERY_LEVEL_COUNT
                                                              : IR_QUERY_SAMPLE_COUNT;
    bool counts_faces = which == IR_OPERAND_LAYER &&
                        (type.shape == IR_TEXTURE_CUBE || type.shape == IR_TEXTURE_CUBE_ARRAY);
    return ir_with_constant(builder, IR_MULTIPLY, query(builder, texture, type, asked, NULL),
                            counts_faces ? 6 : 1);
}

// The report holds the first operand that is too large, and a second value that packs its limit
// above its number.
static void check_texel(struct instrumenter *in, const struct ir_instruction *old,
                        struct ir_value *is_null) {
    static const uint8_t last_to_first[] = {IR_OPERAND_SAMPLE_INDEX,   IR_OPERAND_LAYER,
                                            IR_OPERAND_COORDINATE + 2, IR_OPERAND_COORDINATE + 1,
                                            IR_OPERAND_COORDINATE,     IR_OPERAND_LEVEL};
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *exceeds[COUNT_OF(last_to_first)] = {0};
    struct ir_value *is_outside = ir_constant(builder, IR_BOOL, false);
    for (size_t i = 0; i < COUNT_OF(last_to_first); i++) {
        struct ir_value *given = operand(in, old, last_to_first[i]);
        if (given && !(ir_is_constant(given) && given->bits == 0)) {
            exceeds[i] = ir_binary(builder, IR_LESS_EQUAL_UNSIGNED,
                                   limit_of(in, old, last_to_first[i]), given);
            is_outside = ir_binary(builder, IR_OR, is_outside, exceeds[i]);
        }
    }
    if (ir_is_constant(is_outside)) {
        return;
    }
    struct ir_instruction *rare = ir_begin_if(builder, is_outside, NULL, 0);
    struct ir_value *given = ir_constant(builder, IR_I32, 0);
    struct ir_value *limit = given;
    for (size_t i = 0; i < COUNT_OF(last_to_first); i++) {
        if (exceeds[i]) {
            struct ir_value *own = ir_with_constant(
                builder, IR_MULTIPLY, limit_of(in, old, last_to_first[i]), CPU_TEXTURE_LIMIT_SCALE);
            given = ir_select(builder, exceeds[i], operand(in, old, last_to_first[i]), given);
            limit = ir_select(
                builder, exceeds[i],
                ir_with_constant(builder, IR_ADD, own, last_to_first[i] - IR_OPERAND_COORDINATE),
                limit);
        }
    }
    instrument_report_if(builder, CPU_RULE_TEXTURE_BOUNDS, ir_unary(builder, IR_NOT, is_null),
                         given, limit);
    ir_end(builder, rare);
}

// The API has checked the types of textures that are bound, but cannot see into argument buffers.
static void check_texture(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    bool is_query = old->opcode == IR_TEXTURE_QUERY;
    if (is_query && old->immediate.texture.query == IR_QUERY_IS_NULL) {
        return;
    }
    struct ir_texture_type declared = old->immediate.texture.type;
    struct ir_value *texture = operand(in, old, IR_OPERAND_TEXTURE);
    struct ir_value *is_null = ir_with_constant(
        builder, IR_NOT_EQUAL, query(builder, texture, declared, IR_QUERY_IS_NULL, NULL), 0);
    instrument_report_if(builder, CPU_RULE_NULL_TEXTURE, is_null,
                         ir_reinterpret(builder, IR_I64, texture), NULL);
    if (!is_query && !old->operands[IR_OPERAND_SAMPLER]) {
        check_texel(in, old, is_null);
    }
    if (is_query || ir_defined_by(texture, IR_BINDING)) {
        return;
    }
    struct ir_value *actual =
        ir_emit(builder, IR_TEXTURE_TYPE, (union ir_immediate){0}, &texture, 1, IR_I32, 2)->results;
    struct ir_value *differs = ir_binary(
        builder, IR_OR, ir_with_constant(builder, IR_NOT_EQUAL, &actual[0], declared.shape),
        ir_with_constant(builder, IR_NOT_EQUAL, &actual[1], declared.texel));
    instrument_report_if(builder, CPU_RULE_TEXTURE_MISMATCH,
                         ir_binary(builder, IR_AND, differs, ir_unary(builder, IR_NOT, is_null)),
                         &actual[0], &actual[1]);
}

static bool needs_quad(const struct ir_instruction *at) {
    bool is_implicit = at->opcode == IR_TEXTURE_SAMPLE && !at->operands[IR_OPERAND_LEVEL] &&
                       !at->operands[IR_OPERAND_GRADIENT_X];
    return is_implicit || at->opcode == IR_DERIVATIVE_X || at->opcode == IR_DERIVATIVE_Y ||
           at->opcode == IR_TEXTURE_LEVEL_OF_DETAIL;
}

static struct ir_value *sampler_field(struct ir_builder *builder, struct ir_value *sampler,
                                      union ir_sampler field) {
    struct ir_value *bits =
        ir_convert(builder, ir_reinterpret(builder, IR_I64, sampler), false, IR_I32, false);
    return ir_with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED,
                            ir_with_constant(builder, IR_AND, bits, field.bits),
                            __builtin_ctzll(field.bits));
}

// Whether the level of detail matters. It chooses a mipmap level, one of two filters, and the taps
// of anisotropy.
static struct ir_value *depends_on_derivatives(struct instrumenter *in,
                                               const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    if (old->opcode != IR_TEXTURE_SAMPLE) {
        return ir_constant(builder, IR_BOOL, true);
    }
    struct ir_value *sampler = operand(in, old, IR_OPERAND_SAMPLER);
    struct ir_value *levels = query(builder, operand(in, old, IR_OPERAND_TEXTURE),
                                    old->immediate.texture.type, IR_QUERY_LEVEL_COUNT, NULL);
    struct ir_value *has_levels = ir_binary(
        builder, IR_AND, ir_with_constant(builder, IR_NOT_EQUAL, levels, 1),
        ir_with_constant(builder, IR_NOT_EQUAL,
                         sampler_field(builder, sampler, (union ir_sampler){.mip_filter = 3}),
                         IR_MIP_NONE));
    struct ir_value *has_two_filters = ir_binary(
        builder, IR_NOT_EQUAL, sampler_field(builder, sampler, (union ir_sampler){.magnify = 3}),
        sampler_field(builder, sampler, (union ir_sampler){.minify = 3}));
    struct ir_value *is_anisotropic = ir_with_constant(
        builder, IR_NOT_EQUAL,
        sampler_field(builder, sampler, (union ir_sampler){.anisotropy_minus_one = 15}), 0);
    return ir_binary(builder, IR_OR, has_levels,
                     ir_binary(builder, IR_OR, has_two_filters, is_anisotropic));
}

static void check_quad(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *absent =
        ir_binary(builder, IR_XOR, in->first_ballot, instrument_running_lanes(builder));
    struct ir_value *lane =
        ir_slot(builder, IR_BUILTIN, IR_I32, IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, 0);
    struct ir_value *quad = ir_binary(builder, IR_SHIFT_LEFT, ir_constant(builder, IR_I32, 0xf),
                                      ir_with_constant(builder, IR_AND, lane, -4));
    struct ir_value *is_divergent =
        ir_with_constant(builder, IR_NOT_EQUAL, ir_binary(builder, IR_AND, absent, quad), 0);
    instrument_report_if(builder, CPU_RULE_DIVERGENT_QUAD,
                         ir_binary(builder, IR_AND, is_divergent, depends_on_derivatives(in, old)),
                         NULL, NULL);
}

void instrument_textures(struct instrumenter *in, const struct ir_instruction *old) {
    if (in->first_ballot && old->region->owner && needs_quad(old)) {
        check_quad(in, old);
    }
    if (ir_takes_texture(old->opcode)) {
        check_texture(in, old);
    }
}
