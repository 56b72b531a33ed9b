// Values laid out as a shader's own types are, and the resources that they point at.
#pragma once

#include "base/packing.h"
#include "job/resources/resources.h"

// One scalar that `fields` gives.
struct job_field {
    pw_field field;
    const char *path; // Such as "lights[2].color.y". Only when listing.
    scalar_value value;
};

struct job_fields {
    struct job_field *items;
    uint32_t count;
    uint32_t capacity;
};

// 1, unless `fields` is a list of values of the type.
uint64_t job_element_count(const pw_type *type, const struct job_node *fields);

// `bytes` has room for every element. The resources that members point at are added to `uses`.
void job_write_fields(struct job *job, const pw_type *type, const struct job_node *fields,
                      void *bytes, struct job_uses *uses);

// The scalars that `fields` names, in scratch memory.
struct job_fields job_list_fields(struct job *job, const pw_type *type,
                                  const struct job_node *fields);

// What an argument buffer holds for a buffer, a texture or a sampler, and at which byte.
struct job_reference {
    uint64_t offset, value;
};

struct job_references {
    struct job_reference *items;
    uint32_t count;
    uint32_t capacity;
};

// Reads a map from offsets in `length` bytes to resources, which are added to `uses`. It may be
// NULL.
struct job_references job_read_references(struct job *job, const struct job_node *map,
                                          uint64_t length, struct job_uses *uses);
