// NumPy's .npy files: arrays of numbers with a type and a shape.
#pragma once

#include "base/common.h"
#include <pewter/error.h>
#include <stdio.h>

#define NPY_MAX_DIMENSIONS 8

struct npy_array {
    char kind;          // NumPy's letter: 'b' for bool, 'i', 'u' or 'f'.
    uint32_t item_size; // 1, 2, 4 or 8.
    uint32_t dimensions;
    uint64_t shape[NPY_MAX_DIMENSIONS];
    void *data; // In C order and the host's byte order.
};

// The data is a copy, and the caller's to `memory_free`.
bool npy_decode(struct npy_array *array, const void *bytes, size_t size, const char *name,
                pw_error *error);

uint64_t npy_count(const struct npy_array *array);

// An element as a double, which rounds a 64-bit integer.
double npy_get(const struct npy_array *array, uint64_t index);

bool npy_save(const struct npy_array *array, const char *path, pw_error *error);
