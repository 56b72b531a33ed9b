// Reads the `expect` step, and checks what it asks of the step before: counters, reports and logs.
#include "job/expect/expect.h"

#include "job/files.h"
#include "job/resources/texels.h"
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define AT(member) offsetof(struct job_expectation, member)
static const struct job_key expect_keys[] = {
    {"buffer", JOB_KEY_NODE, AT(subject.buffer_name)},
    {"texture", JOB_KEY_NODE, AT(subject.texture_name)},
    {"level", JOB_KEY_UINT, AT(subject.level)},
    {"aspect", JOB_KEY_NODE, AT(subject.aspect)},
    {"at", JOB_KEY_NODE, AT(at)},
    {"size", JOB_KEY_SIZE, AT(size)},
    {"values", JOB_KEY_NODE, AT(values)},
    {"every", JOB_KEY_NODE, AT(every)},
    {"file", JOB_KEY_NODE, AT(file)},
    {"image", JOB_KEY_NODE, AT(file)},
    {"fields", JOB_KEY_NODE, AT(fields)},
    {"struct", JOB_KEY_NODE, AT(struct_name)},
    {"tolerance", JOB_KEY_DOUBLE, AT(tolerance.absolute)},
    {"relative", JOB_KEY_DOUBLE, AT(tolerance.relative)},
    {"ulps", JOB_KEY_DOUBLE, AT(tolerance.ulps)},
    {"outliers", JOB_KEY_DOUBLE, AT(outliers)},
    {"counter", JOB_KEY_ENUM, AT(counter), PW_ENUM_COUNTER},
    {"value", JOB_KEY_BYTES, AT(minimum)},
    {"min", JOB_KEY_BYTES, AT(minimum)},
    {"max", JOB_KEY_BYTES, AT(maximum)},
    {"report", JOB_KEY_STRING, AT(report.rule)},
    {"line", JOB_KEY_POSITIVE, AT(report.line)},
    {"count", JOB_KEY_BYTES, AT(report.count)},
    {"message", JOB_KEY_STRING, AT(report.message)},
    {"log", JOB_KEY_STRING, AT(log)},
    {0},
};

void job_find_subject(struct job *job, const struct job_node *node, struct job_subject *subject) {
    if (subject->buffer_name) {
        job_forbid_keys(job, node, JOB_WORDS("level", "aspect", "image"), "to a buffer");
        subject->resource = job_find_resource(job, subject->buffer_name, JOB_BUFFER);
        return;
    }
    subject->resource = job_find_resource(job, subject->texture_name, JOB_TEXTURE);
    const char *name = subject->resource->name;
    const char *reason = job_why_no_contents(subject->resource->handle);
    if (reason) {
        job_fail(job, subject->texture_name, "cannot read '%s': %s", name, reason);
    }
    const pw_texture_descriptor *texture = pw_texture_get_descriptor(subject->resource->handle);
    if (subject->level >= texture->mipmap_level_count) {
        job_fail(job, job_find(node, "level"), "the last level of '%s' is %u", name,
                 texture->mipmap_level_count - 1);
    }
    if (subject->aspect) {
        const char *aspect = job_read_string(job, subject->aspect);
        const struct pixel_format *format = pixel_format_get(texture->pixel_format);
        subject->is_stencil = strcmp(aspect, "stencil") == 0;
        if (subject->is_stencil ? !format->has_stencil
                                : strcmp(aspect, "depth") != 0 || !format->has_depth) {
            job_fail(job, subject->aspect,
                     "an aspect is 'depth' or 'stencil', of a format that has it");
        }
    }
}

static void load_contents(struct job *job, struct job_expectation *expectation) {
    const struct job_node *node = expectation->node;
    job_find_subject(job, node, &expectation->subject);
    job_choose_key(job, node, JOB_WORDS("values", "file", "image", "fields", "every"), true);
    if (!expectation->subject.buffer_name) {
        job_forbid_keys(job, node, JOB_WORDS("fields"), "to a texture");
    }
    job_forbid_keys(job, node, expectation->fields ? JOB_WORDS("size") : JOB_WORDS("struct"),
                    expectation->fields ? "to 'fields'" : "without 'fields'");
    const struct job_tolerance *tolerance = &expectation->tolerance;
    if (!(tolerance->absolute >= 0 && tolerance->relative >= 0 && tolerance->ulps >= 0 &&
          expectation->outliers >= 0)) {
        job_fail(job, node, "'tolerance', 'relative', 'ulps' and 'outliers' cannot be negative");
    }
    if (job_find(node, "size") && expectation->size.width == 0) {
        job_fail(job, job_find(node, "size"), "this is empty, so nothing would be compared");
    }
}

static bool expects_no_report(const struct job_expectation *expectation) {
    return strcmp(expectation->report.rule, "none") == 0;
}

// Names what the device would need to check the expectation, or returns NULL if it can.
static const char *missing_ability(struct job *job, const struct job_expectation *expectation) {
    const pw_device_info *device = pw_device_get_info(job->device);
    if (job_find(expectation->node, "counter") && !(device->counters >> expectation->counter & 1)) {
        return arena_format(job->arena, "this device lacks the counter '%s'",
                            pw_enum_name(PW_ENUM_COUNTER, expectation->counter));
    }
    pw_feature feature = expectation->log ? PW_FEATURE_SHADER_LOG : PW_FEATURE_SHADER_REPORTS;
    bool needs_feature =
        expectation->log || (expectation->report.rule && !expects_no_report(expectation));
    if (needs_feature && !(device->features & feature)) {
        return arena_format(job->arena, "this device lacks the feature '%s'",
                            pw_enum_name(PW_ENUM_FEATURE, feature));
    }
    return NULL;
}

static void load_counter(struct job *job, struct job_expectation *expectation) {
    const struct job_node *node = expectation->node;
    if (job_find(node, "value")) {
        job_forbid_keys(job, node, JOB_WORDS("min", "max"), "with 'value'");
        expectation->maximum = expectation->minimum;
    } else if (!job_find(node, "min") && !job_find(node, "max")) {
        job_fail(job, node, "a counter needs 'value', 'min' or 'max'");
    }
}

static void load_result(struct job *job, struct job_expectation *expectation) {
    const struct job_node *node = expectation->node;
    job_forbid_keys(job, node,
                    JOB_WORDS("level", "aspect", "at", "size", "values", "every", "file", "image",
                              "fields", "struct", "tolerance", "relative", "ulps", "outliers"),
                    "without 'buffer' or 'texture'");
    expectation->step = job->last_command_step;
    if (!expectation->step) {
        job_fail(job, node, "this is about the step before, but none before it runs commands");
    }
    if (job_find(node, "counter")) {
        load_counter(job, expectation);
        expectation->step->has_expected_counters = true;
    } else if (expectation->report.rule && !expects_no_report(expectation)) {
        // A shader that is expected to be reported is faulty, so it must not run on a device that
        // cannot catch the fault.
        if (missing_ability(job, expectation)) {
            job_fail_unsupported(job, node, "%s", missing_ability(job, expectation));
        }
        ARRAY_PUSH(job->arena, &expectation->step->expected_reports, &expectation->report);
    }
}

static void *load(struct job *job, const struct job_node *node) {
    struct job_expectation *expectation = ARENA_NEW(job->arena, struct job_expectation);
    *expectation = (struct job_expectation){.node = node, .maximum = UINT64_MAX};
    job_read_keys(job, node, expect_keys, expectation);
    job_choose_key(job, node, JOB_WORDS("buffer", "texture", "counter", "report", "log"), true);
    if (!job_find(node, "counter")) {
        job_forbid_keys(job, node, JOB_WORDS("value", "min", "max"),
                        "without 'counter'; a buffer or texture takes 'values'");
    }
    if (!expectation->report.rule) {
        job_forbid_keys(job, node, JOB_WORDS("line", "count", "message"), "without 'report'");
    }
    if (expectation->subject.buffer_name || expectation->subject.texture_name) {
        load_contents(job, expectation);
    } else {
        load_result(job, expectation);
    }
    return expectation;
}

// An expected file that is also an input is compared as usual, which shows if it is out of date.
static bool is_also_input(struct job *job, const struct job_node *file, const char *path) {
    bool is_input = input_set_find(&job->inputs->read, path) ||
                    input_set_find(&job_batch_inputs(job, path)->read, path);
    if (is_input) {
        job_say(job, PW_JOB_MESSAGE_WARNING, file,
                "'%s' is also an input, so --update does not replace it", path);
    }
    return is_input;
}

bool job_should_update(struct job *job, const struct job_expectation *expectation) {
    const struct job_node *file = expectation->file;
    if (!file) {
        return false;
    }
    const char *path = job_path_to_read(job, file);
    if (!job->options.updates_expected) {
        if (access(path, F_OK) != 0) {
            job_fail(job, file, "'%s' does not exist; --update writes it", path);
        }
        return false;
    }
    if (is_also_input(job, file, path)) {
        return false;
    }
    job_check(job, file, file_make_folder_for(job_path_to_write(job, file), &job->api_error));
    return true;
}

// Each of these checks returns a message that says what is wrong, or NULL.

static const char *check_counter(struct job *job, const struct job_expectation *expectation) {
    uint64_t actual = expectation->step->counters[expectation->counter];
    bool is_low = actual < expectation->minimum;
    if (!is_low && actual <= expectation->maximum) {
        return NULL;
    }
    const char *bound = expectation->minimum == expectation->maximum ? ""
                        : is_low                                     ? "at least "
                                                                     : "at most ";
    return arena_format(job->arena, "'%s' is %" PRIu64 ", expected %s%" PRIu64,
                        pw_enum_name(PW_ENUM_COUNTER, expectation->counter), actual, bound,
                        is_low ? expectation->minimum : expectation->maximum);
}

static const char *check_report(struct job *job, const struct job_expectation *expectation) {
    if (expects_no_report(expectation)) {
        return expectation->step->report_count ? "shader validation made a report, expected none"
                                               : NULL;
    }
    return expectation->report.was_seen
               ? NULL
               : arena_format(job->arena, "shader validation made no such '%s' report",
                              expectation->report.rule);
}

static const char *check_log(struct job *job, const struct job_expectation *expectation) {
    const char *log = expectation->step->log;
    size_t length = strlen(expectation->log);
    bool matches = strncmp(log, expectation->log, length) == 0 &&
                   (!log[length] || strcmp(log + length, "\n") == 0);
    return matches ? NULL : arena_format(job->arena, "the log is not as expected; it is:\n%s", log);
}

static void perform(struct job *job, const struct job_step *step) {
    const struct job_expectation *expectation = step->plan;
    const char *missing = missing_ability(job, expectation);
    const char *problem = NULL;
    if (missing) {
        job_record_failure(job, expectation->node, RULE_JOB_UNSUPPORTED, missing);
    } else if (expectation->subject.buffer_name) {
        job_expect_buffer(job, expectation);
    } else if (expectation->subject.texture_name) {
        job_expect_texture(job, expectation);
    } else if (expectation->log) {
        problem = check_log(job, expectation);
    } else if (expectation->report.rule) {
        problem = check_report(job, expectation);
    } else {
        problem = check_counter(job, expectation);
    }
    if (problem) {
        job_record_failure(job, expectation->node, RULE_EXPECTATION_FAILED, problem);
    }
}

const struct job_step_type job_expect_step = {"expect", expect_keys, load, .perform = perform};
