// The patches of one pass, kept within a limit and packed for the report's page.
//
// What is too much is thinned: only every second pixel of every second row is kept, then every
// fourth, and so on. The values that are kept stay exact.
#pragma once

#include "base/containers/array.h"
#include <pewter/inspection.h>

enum {
    JOB_PICTURE_KINDS = PW_PATCH_FRAGMENT_COUNTS + 1
};

// Empty when zeroed.
struct job_pictures {
    struct arena arena;
    ARRAY(struct job_patch) patches;
    uint32_t arrivals;
    uint64_t size;      // Of the patches, unpacked.
    uint32_t step_bits; // They have the pixels whose coordinates are multiples of 2 to this power.
    uint32_t width, height, layer_count, sample_count;
    pw_pixel_format formats[JOB_PICTURE_KINDS];
    uint8_t *packed;
};

// Both need a memory guard.
void job_pictures_add(struct job_pictures *pictures, const pw_attachment_patch *patch);

// Sets `packed`, thinning until it has no more than `limit` bytes. Returns its size, or 0 if even
// one pixel is too much. page/pictures.js describes the format.
size_t job_pictures_pack(struct job_pictures *pictures, size_t limit);

void job_pictures_release(struct job_pictures *pictures);
