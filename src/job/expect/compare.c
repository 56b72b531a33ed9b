// Decides whether a value is close enough to the expected one, and words the verdict.
#include "job/expect/expect.h"
#include <inttypes.h>
#include <math.h>

#define DIFFERENCES_SHOWN 8

// Numbers a type's values in order, so that neighbours differ by 1.
static scalar_value ordinal(struct job *job, struct job_precision precision, scalar_value value) {
    if (precision.steps > 0) {
        return roundl(value * precision.steps);
    }
    if (!scalar_is_float(precision.scalar)) {
        return value;
    }
    uint32_t magnitude = 0;
    job_store_scalar(job, NULL, precision.scalar,
                     scalar_round(precision.scalar, (double)fabsl(value)), &magnitude);
    return copysignl(magnitude, value);
}

// Whether storing the expected value would have given the actual one.
static bool is_nearest(struct job_precision precision, scalar_value actual, scalar_value expected) {
    if (precision.steps > 0) {
        return fabsl(roundl(actual * precision.steps) - expected * precision.steps) <= 0.5001;
    }
    return scalar_is_float(precision.scalar) &&
           scalar_round(precision.scalar, (double)expected) == actual;
}

static bool is_within(const struct job_comparison *comparison, struct job_precision precision,
                      scalar_value actual, scalar_value expected) {
    const struct job_tolerance *tolerance = &comparison->expectation->tolerance;
    if (tolerance->absolute == 0 && tolerance->relative == 0 && tolerance->ulps == 0) {
        return is_nearest(precision, actual, expected);
    }
    scalar_value difference = fabsl(actual - expected);
    return difference <= tolerance->absolute ||
           difference <= tolerance->relative * fabsl(expected) ||
           (scalar_is_float(precision.scalar) && (float)expected == actual) ||
           (tolerance->ulps > 0 &&
            fabsl(ordinal(comparison->job, precision, actual) -
                  ordinal(comparison->job, precision, expected)) <= tolerance->ulps);
}

bool job_unequal_value_matches(struct job_comparison *comparison, struct job_precision precision,
                               scalar_value actual, scalar_value expected) {
    if (isnan(actual) && isnan(expected)) {
        return true;
    }
    bool are_finite = isfinite(actual) && isfinite(expected);
    if (are_finite && is_within(comparison, precision, actual, expected)) {
        return true;
    }
    scalar_value difference = are_finite ? fabsl(actual - expected) : INFINITY;
    comparison->largest_difference = MAXIMUM(comparison->largest_difference, difference);
    return false;
}

bool job_count_difference(struct job_comparison *comparison) {
    comparison->details.arena = &comparison->job->scratch.arena;
    return ++comparison->differing_count <= DIFFERENCES_SHOWN;
}

static void append_values(struct text *text, const scalar_value *values, uint32_t count) {
    text_append(text, count > 1 ? "[" : "");
    for (uint32_t i = 0; i < count; i++) {
        bool is_whole = values[i] == floorl(values[i]) && fabsl(values[i]) <= 0x1p64;
        text_format(text, "%s%.*Lg", i > 0 ? ", " : "", is_whole ? 20 : 9, values[i]);
    }
    text_append(text, count > 1 ? "]" : "");
}

void job_describe_values(struct job_comparison *comparison, const scalar_value *actual,
                         const scalar_value *expected, uint32_t count) {
    text_append(&comparison->details, " is ");
    append_values(&comparison->details, actual, count);
    text_append(&comparison->details, ", expected ");
    append_values(&comparison->details, expected, count);
    text_append(&comparison->details, "\n");
}

bool job_comparison_failed(const struct job_comparison *comparison) {
    double outliers = comparison->expectation->outliers;
    return comparison->differing_count > (outliers < 1 ? outliers * comparison->count : outliers);
}

void job_finish_comparison(struct job_comparison *comparison) {
    struct job *job = comparison->job;
    const struct job_expectation *expectation = comparison->expectation;
    if (!job_comparison_failed(comparison)) {
        return;
    }
    if (comparison->is_updated) {
        job_say(job, PW_JOB_MESSAGE_WARNING, expectation->file,
                "this kind of file cannot hold the values of '%s' within the tolerance; use .npy",
                expectation->subject.resource->name);
        return;
    }
    const char *message = arena_format(
        &job->scratch.arena,
        "'%s' is not as expected: %" PRIu64 " of %" PRIu64 " %s differ, by up to %.6Lg\n%s",
        expectation->subject.resource->name, comparison->differing_count, comparison->count,
        comparison->unit, comparison->largest_difference, text_string(&comparison->details));
    job_record_failure(job, expectation->node, RULE_EXPECTATION_FAILED, message);
}
