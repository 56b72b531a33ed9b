// What BC6H and BC7 share. A block's texels fall into one to three subsets, each with two
// endpoints, and every texel has an index that weighs them.
#pragma once

#include "base/formats/blocks/decoders.h"

struct bptc_partition {
    uint32_t subsets; // Two bits for each texel.
    uint32_t anchors; // A bit for each texel whose index lacks its top bit, which is zero.
};

struct bptc_partition bptc_partition(uint32_t subset_count, uint32_t number);

static inline size_t bptc_subset_of(struct bptc_partition partition, uint32_t texel) {
    return partition.subsets >> 2 * texel & 3;
}

// Takes the sixteen indices, and gives each as a weight in 64ths.
void bptc_take_weights(block_bits *bits, struct bptc_partition partition, uint32_t index_bits,
                       uint8_t weights[16]);
