#include "job/steps/frames.h"

#include "job/resources/resources.h"
#include "job/yaml/variables.h"

struct loop {
    uint32_t count;
    double frames_per_second;
    const struct job_node *steps;
};

static const struct job_key frames_keys[] = {
    {"count", JOB_KEY_POSITIVE, offsetof(struct loop, count)},
    {"framesPerSecond", JOB_KEY_DOUBLE, offsetof(struct loop, frames_per_second)},
    {"steps", JOB_KEY_LIST, offsetof(struct loop, steps)},
    {0},
};

typedef ARRAY(const struct job_node *) node_list;

static void unroll(struct job *job, const struct job_node *node, node_list *unrolled) {
    struct loop loop = {.frames_per_second = 60};
    job_read_keys(job, node, frames_keys, &loop);
    job_require(job, node, "count");
    if (job_require(job, node, "steps")->count == 0 || !(loop.frames_per_second > 0)) {
        job_fail(job, node, "'frames' needs at least one step, and 'framesPerSecond' above 0");
    }
    job_count_copies(job, loop.steps, loop.count);
    int digits = snprintf(NULL, 0, "%u", loop.count - 1);
    for (uint32_t frame = 0; frame < loop.count; frame++) {
        const struct job_variable variables[] = {
            {"$frame", {frame}, 1, arena_format(job->arena, "%0*u", digits, frame)},
            {"$time", {frame / loop.frames_per_second}, 1},
            {0},
        };
        for (uint32_t i = 0; i < loop.steps->count; i++) {
            ARRAY_PUSH(job->arena, unrolled, job_substitute(job, loop.steps->items[i], variables));
        }
        ARRAY_PUSH(job->arena, &job->frame_ends,
                   (struct job_frame_end){unrolled->count, 1 / loop.frames_per_second});
    }
}

const struct job_node *job_unroll_frames(struct job *job, const struct job_node *steps) {
    if (!steps || steps->kind != JOB_NODE_LIST) {
        return steps;
    }
    node_list unrolled = {0};
    for (uint32_t i = 0; i < steps->count; i++) {
        const struct job_node *loop = job_find(steps->items[i], job_frames_step.name);
        if (loop && steps->items[i]->count == 1) {
            unroll(job, loop, &unrolled);
        } else {
            ARRAY_PUSH(job->arena, &unrolled, steps->items[i]);
        }
    }
    struct job_node *list = ARENA_NEW(job->arena, struct job_node);
    *list = *steps;
    list->items = unrolled.items;
    list->count = unrolled.count;
    return list;
}

static bool show_frame(struct job *job, pw_job_frame *frame) {
    ARRAY(const char *) names = {0};
    ARRAY(pw_texture *) textures = {0};
    ARRAY_FOR_EACH(resource, &job->resources) {
        if ((*resource)->kind == JOB_TEXTURE) {
            ARRAY_PUSH(&job->scratch.arena, &names, (*resource)->name);
            ARRAY_PUSH(&job->scratch.arena, &textures, (*resource)->handle);
        }
    }
    frame->texture_names = names.items;
    frame->textures = textures.items;
    frame->texture_count = textures.count;
    frame->latest_output = job->latest_output;
    frame->library = job->library;
    bool goes_on = false;
    HOST_HANDLER(job->host,
                 goes_on = job->options.frame_handler(frame, job->options.frame_context));
    return goes_on;
}

bool job_end_step(struct job *job, uint32_t done) {
    bool ends_frame =
        job->frame < job->frame_ends.count && job->frame_ends.items[job->frame].step_count == done;
    pw_job_frame frame = {
        .number = job->frame,
        .is_last = done == job->step_count,
        .seconds = ends_frame ? job->frame_ends.items[job->frame].seconds : 0,
    };
    job->frame += ends_frame;
    return !job->options.frame_handler || !(ends_frame || frame.is_last) || show_frame(job, &frame);
}

// Valid `frames` steps are unrolled before loading, so one that arrives here is malformed or
// nested.
static void *load(struct job *job, const struct job_node *node) {
    job_expect_kind(job, node, JOB_NODE_MAP);
    job_fail(job, node, "'frames' cannot be inside other 'frames'");
}

const struct job_step_type job_frames_step = {"frames", frames_keys, load};
