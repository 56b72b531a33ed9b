// The model's memory: bounds as Pewter documents them, and a record for each byte that finds races.
#pragma once

#include "program.h"

// Who touches memory, and when.
struct accessor {
    uint32_t thread; // From 1, over the whole grid.
    uint32_t local_index;
    uint16_t group;
    uint16_t epochs[2]; // For DEVICE and THREADGROUP: how many barriers the group has passed.
};

struct address {
    const struct object *object;
    int64_t offset; // From the object's `contents`.
};

struct memory {
    const struct program *program;
    struct outcome *outcome;
    struct history **histories; // By object and byte.
};

struct memory memory_create(struct arena *arena, const struct program *program,
                            struct outcome *outcome);
void memory_begin_threadgroup(struct memory *memory);

// Whether an element is to be touched: false if it is outside its object. Pewter treats a vector
// that is partly outside as outside, and promises nothing for parts of one, or for structs.
bool memory_reaches(struct memory *memory, struct address address, struct element element,
                    bool is_whole, bool is_write);

uint64_t memory_read(struct memory *memory, const struct accessor *accessor, struct address address,
                     enum scalar type);
void memory_write(struct memory *memory, const struct accessor *accessor, struct address address,
                  enum scalar type, uint64_t value);

// An atomic whose result is not used. It does not race with others of its kind.
void memory_accumulate(struct memory *memory, const struct accessor *accessor,
                       struct address address, const struct statement *atomic, uint64_t operand);
