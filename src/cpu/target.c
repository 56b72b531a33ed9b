#include "cpu/target.h"

static const struct cpu_target targets[] = {
    [CPU_ISA_BASELINE] = {.vector_lanes = 4, .isa = CPU_ISA_BASELINE},
    [CPU_ISA_AVX2] = {.vector_lanes = 8,
                      .converts_halves = true,
                      .has_fast_gather = true,
                      .has_upper_halves = true,
                      .isa = CPU_ISA_AVX2},
    [CPU_ISA_AVX512] = {.vector_lanes = 16,
                        .converts_halves = true,
                        .has_fast_gather = true,
                        .has_scatter = true,
                        .has_masked_stores = true,
                        .has_mask_registers = true,
                        .has_upper_halves = true,
                        .isa = CPU_ISA_AVX512},
};

struct cpu_target cpu_target_for(enum cpu_isa isa) {
    return targets[isa];
}

struct cpu_target cpu_target_current(void) {
    return cpu_target_for(cpu_isa_current());
}
