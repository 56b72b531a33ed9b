// Finds an `expect` that reads what Metal leaves undefined, and so holds only by luck.
#include "job/expect/expect.h"

#include <inttypes.h>

static void warn(const struct job_comparison *comparison, const char *part) {
    struct job *job = comparison->job;
    const struct job_expectation *expectation = comparison->expectation;
    const char *message =
        arena_format(job->arena,
                     "this compares %s of '%s', which is undefined: nothing has written it since "
                     "it was created, discarded by dontCare, or overlapped in its heap",
                     part, expectation->subject.resource->name);
    if (job->options.is_strict) {
        job_record_failure(job, expectation->node, RULE_UNDEFINED_CONTENTS, message);
    } else {
        job_say(job, PW_JOB_MESSAGE_WARNING, expectation->node, "%s", message);
    }
}

void job_check_bytes_defined(const struct job_comparison *comparison, uint64_t offset,
                             uint64_t length) {
    uint64_t first;
    if (pw_buffer_find_undefined(comparison->expectation->subject.resource->handle, offset, length,
                                 &first)) {
        warn(comparison, arena_format(comparison->job->arena, "byte %" PRIu64, first));
    }
}

void job_check_texels_defined(const struct job_comparison *comparison, pw_origin origin,
                              pw_size size, uint64_t skipped) {
    const struct job_subject *subject = &comparison->expectation->subject;
    bool is_3d =
        pw_texture_get_descriptor(subject->resource->handle)->texture_type == PW_TEXTURE_TYPE_3D;
    for (uint64_t index = skipped, end = skipped + comparison->count; index < end;) {
        uint32_t x = index % size.width;
        uint32_t layer = origin.z + index / size.width / size.height;
        pw_texture_region row = {
            subject->level,
            is_3d ? 0 : layer,
            {origin.x + x, origin.y + index / size.width % size.height, is_3d ? layer : 0},
            {MINIMUM(size.width - x, end - index), 1, 1}};
        pw_origin first;
        if (pw_texture_find_undefined(subject->resource->handle, row, &first)) {
            warn(comparison, arena_format(comparison->job->arena, "texel (%u, %u, %u)", first.x,
                                          first.y, layer));
            return;
        }
        index += row.size.width;
    }
}
