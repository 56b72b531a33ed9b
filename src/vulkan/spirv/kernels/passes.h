// Passes that fit a kernel to a GPU and to one variant's options, just before it becomes SPIR-V.
// They run on a fork of the kernel, under a memory guard.
#pragma once

#include "ir/interface/matrix_layout.h"
#include "vulkan/spirv/spirv.h"

// The `immediate.bits` of a MATRIX_MULTIPLY_ADD that runs on a cooperative matrix. All lanes reach
// it, each factor is a FLOAT_CONVERT of a half or a constant that is one, and the right factor is
// given transposed.
enum {
    SPIRV_TILE_PRODUCT = 1
};

static inline bool spirv_is_tile_product(const struct ir_instruction *at) {
    return at->opcode == IR_MATRIX_MULTIPLY_ADD && at->immediate.bits == SPIRV_TILE_PRODUCT;
}

// The half that a float was converted from, or NULL.
static inline struct ir_value *spirv_widened_half(const struct ir_value *value) {
    const struct ir_instruction *conversion = ir_defined_by(value, IR_FLOAT_CONVERT);
    return conversion && conversion->operands[0]->type == IR_F16 ? conversion->operands[0] : NULL;
}

// Whether `at` and the next instruction are the upper and lower half of one product of 16 rows.
bool spirv_begins_tile_pair(const struct ir_instruction *at);

// A cooperative matrix has the elements of each row in four neighbouring lanes, and Metal's matrix
// does not. So in a kernel with tile products, this lane of the GPU runs Metal's `lane`.
static inline uint32_t spirv_tile_lane(uint32_t lane) {
    return IR_MATRIX_ROW(lane) * 4 + IR_MATRIX_FIRST_COLUMN(lane) / 2;
}

bool spirv_has_tile_products(const struct ir_shader *kernel);

// Runs the passes below that the options allow, in this order.
void spirv_fit_kernel(struct ir_shader *kernel, const struct spirv_options *options);

// Writes the assumptions into the code and the bindings, where `ir_find_zero_bits` sees them.
void spirv_apply_assumptions(struct ir_shader *kernel, const struct spirv_assumptions *assumptions);

void spirv_remove_idle_barriers(struct ir_shader *kernel);
void spirv_hoist_constants(struct ir_shader *kernel);
void spirv_tile_products(struct ir_shader *kernel, const uint32_t local_size[3]);

void spirv_flatten_choices(struct ir_shader *kernel); // Only where bounds are checked.
void spirv_align_variables(struct ir_shader *kernel, uint32_t dynamic_size);
void spirv_interleave_rows(struct ir_shader *kernel, const struct spirv_options *options);

// A load may then read bytes beside those that it needs, within 16 aligned ones. With bounds it
// uses ALL_INSIDE, as a test by each lane for itself, and ASSUME_INSIDE.
void spirv_merge_accesses(struct ir_shader *kernel, const struct spirv_options *options);

void spirv_swizzle_banks(struct ir_shader *kernel, const struct spirv_options *options);

// By instruction, the accesses to threadgroup memory that need no test of their bounds.
const bool *spirv_find_safe_accesses(struct ir_shader *kernel, const struct spirv_options *options);
