// Each allocation of a job's run is made to fail in turn. That is an error, and never a crash or,
// under the sanitizers, a leak.
#include "base/memory.h"
#include "unit.h"
#include <pewter/job.h>
#include <pewter/pewter.h>
#include <string.h>

static const char job[] = "buffers: {b: {type: uchar, data: [1, 2, 3, 4], storageMode: private}}\n"
                          "textures: {t: {}}\n"
                          "steps:\n"
                          "  - render: {colorAttachments: [texture: t]}\n"
                          "  - copy: {from: b, to: t}\n"
                          "  - save: {texture: t, file: t.png}\n"
                          "  - expect: {texture: t, image: t.png}\n";

static bool run(pw_device *device, pw_error *error) {
    const pw_job_options options = {.output_folder = TEST_SCRATCH_DIRECTORY "/out",
                                    .repeat_count = 1,
                                    .report = pw_job_report_create(error)};
    bool passed = options.report &&
                  pw_job_run_text(device, job, strlen(job), TEST_SCRATCH_DIRECTORY "/job.yaml",
                                  &options, error) &&
                  pw_job_report_save(options.report, TEST_SCRATCH_DIRECTORY "/page.html", error);
    pw_job_report_destroy(options.report);
    return passed;
}

TEST(any_allocation_may_fail) {
    if (!PEWTER_CPU) {
        skip();
    }
    pw_device *device = pw_device_create(NULL, NULL);
    long failures = 0;
    for (bool has_failed = true; has_failed; failures++) {
        pw_error error = {0};
        memory_fail_after(failures);
        bool passed = run(device, &error);
        has_failed = memory_fail_after(-1) < 0;
        if (!passed) {
            assert_true(has_failed);
            assert_int_equal(error.status, PW_STATUS_OUT_OF_MEMORY);
        }
    }
    assert_true(failures > 20);
    pw_release(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
