// The sizes of ASTC's blocks, for tables of formats.
#pragma once

// A list of `X(width, height, number)`, numbered in the order that Vulkan and OpenGL share.
#define ASTC_BLOCK_SIZES(X)                                                               \
    X(4, 4, 0), X(5, 4, 1), X(5, 5, 2), X(6, 5, 3), X(6, 6, 4), X(8, 5, 5), X(8, 6, 6),   \
        X(8, 8, 7), X(10, 5, 8), X(10, 6, 9), X(10, 8, 10), X(10, 10, 11), X(12, 10, 12), \
        X(12, 12, 13)
