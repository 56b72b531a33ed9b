// `pewter run`: runs job files.
#include "base/containers/map.h"
#include "base/system/clock.h"
#include "cli/junit.h"
#include "cli/library.h"
#include "cli/tools.h"
#include <ctype.h>
#include <pewter/job.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct settings {
    struct cli_device_settings device;
    pw_job_options job;
    struct cli_list allowed_folders;
    const char *junit_path;
    struct cli_tool_settings tools;
    bool skips_validation;
    bool validates;
    bool skips_unsupported;
    bool allows_any_simd_width;
    const char *schedule;
};

#define AT(member) offsetof(struct settings, member)
static const struct cli_option options[] = {
    {"--out", "DIR", CLI_STRING, AT(job.output_folder),
     "Write every buffer and texture, and stats.json, here"},
    {"--allow", "DIR", CLI_LIST, AT(allowed_folders),
     "Let jobs read and write under this folder too"},
    {"--no-validate", NULL, CLI_FLAG, AT(skips_validation),
     "Turn shader validation off, and on Vulkan the bounds of buffers"},
    {"--validate", NULL, CLI_FLAG, AT(validates), "Keep shader validation on, as it is by default"},
    {"--strict", NULL, CLI_FLAG, AT(job.is_strict),
     "Fail on the warnings of shader validation too"},
    {"--schedule", "forward|reverse|random[:SEED]", CLI_STRING, AT(schedule),
     "The order of threadgroups, SIMD-groups and atomics"},
    {"--repeat", "N", CLI_COUNT, AT(job.repeat_count),
     "Then run the steps N more times, timed in stats.json", 0, 1000000},
    {"--update", NULL, CLI_FLAG, AT(job.updates_expected), "Rewrite the expected files"},
    {"--junit", "FILE", CLI_STRING, AT(junit_path), "Write the results as JUnit XML"},
    {"--skip-unsupported", NULL, CLI_FLAG, AT(skips_unsupported),
     "Count a job that the device cannot run as skipped"},
    {"--any-simd-width", NULL, CLI_FLAG, AT(allows_any_simd_width),
     "Run SIMD-group functions where groups are not 32 wide"},
    {0},
};

static const char *const job_extensions[] = {".yaml", ".yml", ".json", NULL};

static int open_device(const struct settings *settings, const struct cli_tools *tools,
                       pw_device **device) {
    pw_device_descriptor descriptor = {
        .waits_for_machine_code = settings->job.repeat_count > 0,
        .shader_validation = !settings->skips_validation,
        .allows_any_simd_width = settings->allows_any_simd_width,
    };
    cli_tools_describe_device(tools, &descriptor);
    if (settings->schedule && !pw_device_descriptor_set_schedule(&descriptor, settings->schedule)) {
        return cli_usage_error("--schedule takes forward, reverse, random or random:SEED, not '%s'",
                               settings->schedule);
    }
    if (settings->schedule && strcmp(settings->schedule, "random") == 0) {
        fprintf(stderr, "pewter: note: --schedule random:%u repeats this run\n",
                descriptor.schedule_seed);
    }
    return cli_open_described_device(&settings->device, descriptor, device);
}

static void on_message(pw_job_message_kind kind, const char *text, void *context) {
    struct cli_job_result *result = context;
    bool is_output = kind == PW_JOB_MESSAGE_OUTPUT;
    text_append(is_output ? &result->output : &result->messages, text);
    if (is_output) {
        fputs(text, stdout);
        fflush(stdout);
    }
}

// The job's file name without its extension, and with a number if another job has had that name.
static const char *subfolder(const char *folder, const char *path, struct map *taken) {
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    int length = dot && dot > name + strspn(name, ".") ? (int)(dot - name) : (int)strlen(name);
    for (unsigned number = 1;; number++) {
        char *candidate =
            number == 1 ? arena_format(cli_arena(), "%s/%.*s", folder, length, name)
                        : arena_format(cli_arena(), "%s/%.*s-%u", folder, length, name, number);
        struct map_entry *entry = map_insert(cli_arena(), taken, candidate, strlen(candidate));
        if (!entry->value) {
            entry->value = candidate;
            return candidate;
        }
    }
}

static void run_job(const struct settings *settings, pw_device *device, pw_job_options job,
                    struct cli_job_result *result) {
    result->messages.arena = result->output.arena = cli_arena();
    job.colors_messages = cli_use_colour();
    job.message_handler = on_message;
    job.message_context = result;
    pw_error error = {0};
    double start = monotonic_seconds();
    bool passed = pw_job_run(device, result->path, &job, &error);
    result->seconds = monotonic_seconds() - start;
    result->status = error.status;
    result->is_skipped = settings->skips_unsupported && error.status == PW_STATUS_UNSUPPORTED;
    result->reason = arena_copy_string(cli_arena(), error.message, strcspn(error.message, "\n"));
    if (result->is_skipped) {
        bool names_job = strncmp(result->reason, result->path, strlen(result->path)) == 0;
        printf("skipped: %s%s%s\n", names_job ? "" : result->path, names_job ? "" : ": ",
               result->reason);
    } else {
        fputs(text_string(&result->messages), stderr);
        printf("%s: %s\n",
               passed                                  ? "passed"
               : error.status == PW_STATUS_UNSUPPORTED ? "unsupported"
                                                       : "FAILED",
               result->path);
    }
    fflush(stdout);
}

static int conclude(const struct settings *settings, const struct cli_job_result *results,
                    size_t count) {
    size_t passed = 0;
    size_t unsupported = 0;
    for (size_t i = 0; i < count; i++) {
        passed += results[i].status == PW_STATUS_OK;
        unsupported += results[i].status == PW_STATUS_UNSUPPORTED;
    }
    size_t failed = count - passed - unsupported;
    if (count > 1) {
        printf("Jobs: %zu passed, %zu failed, %zu %s\n", passed, failed, unsupported,
               settings->skips_unsupported ? "skipped" : "unsupported");
    }
    pw_error error;
    if (settings->junit_path && !cli_write_junit(settings->junit_path, results, count, &error)) {
        return cli_fail(&error);
    }
    return failed                                        ? CLI_EXIT_FAILURE
           : unsupported && !settings->skips_unsupported ? CLI_EXIT_UNSUPPORTED
                                                         : CLI_EXIT_SUCCESS;
}

static int run_batch(const struct settings *settings, const struct file_list *files,
                     const pw_job_options *shared, const struct cli_tools *tools,
                     bool has_subfolders) {
    pw_device *device = NULL;
    int status = open_device(settings, tools, &device);
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    struct cli_job_result *results = ARENA_ARRAY(cli_arena(), struct cli_job_result, files->count);
    struct map taken = {0};
    bool is_silent = true;
    for (uint32_t i = 0; i < files->count; i++) {
        pw_job_options job = *shared;
        if (job.output_folder && has_subfolders) {
            job.output_folder = subfolder(job.output_folder, files->items[i], &taken);
        }
        results[i].path = files->items[i];
        run_job(settings, device, job, &results[i]);
        is_silent &= results[i].status == PW_STATUS_OK && !*text_string(&results[i].output);
    }
    pw_release(device);
    if (settings->tools.trace && is_silent) {
        fprintf(stderr, "pewter: note: no thread, vertex or fragment ran at --trace %s\n",
                settings->tools.trace);
    }
    status = conclude(settings, results, files->count);
    return cli_tools_save(tools) ? status : CLI_EXIT_FAILURE;
}

static bool is_statistics_of_job(const char *path, const char *output_folder) {
    const char *name = basename(path);
    char above[PATH_MAX];
    char folder[PATH_MAX];
    return strcmp(name, "stats.json") == 0 &&
           file_resolve(arena_format(cli_arena(), "%.*s..", (int)(name - path), path), above) &&
           file_resolve(output_folder, folder) && strcmp(above, folder) == 0;
}

// The output folder may be among the jobs, and hold the JSON of an earlier run.
static void drop_statistics(struct file_list *files, const char *output_folder) {
    uint32_t kept = 0;
    ARRAY_FOR_EACH(path, files) {
        if (!is_statistics_of_job(*path, output_folder)) {
            files->items[kept++] = *path;
        }
    }
    files->count = kept > 0 ? kept : files->count; // A run of no jobs must not pass.
}

static int run(const void *given, const struct cli_list *operands) {
    const struct settings *settings = given;
    struct cli_tools tools = {&settings->tools};
    struct file_list files = {0};
    int status = cli_tools_read(&tools, settings->device.device);
    status = status == CLI_EXIT_SUCCESS ? cli_list_files(operands, job_extensions, &files) : status;
    if (status != CLI_EXIT_SUCCESS) {
        return status;
    }
    bool has_subfolders = operands->count > 1 || file_is_folder(operands->items[0]);
    pw_job_options shared = settings->job;
    if (shared.output_folder && has_subfolders) {
        drop_statistics(&files, shared.output_folder);
    }
    shared.allowed_folders = settings->allowed_folders.items;
    shared.allowed_folder_count = settings->allowed_folders.count;
    pw_error error;
    shared.batch = pw_job_batch_create(files.items, files.count, &shared, &error);
    status = shared.batch && cli_tools_begin(&tools, settings->junit_path, &shared, &error)
                 ? run_batch(settings, &files, &shared, &tools, has_subfolders)
                 : cli_fail(&error);
    cli_tools_release(&tools);
    pw_job_batch_destroy(shared.batch);
    return status;
}

const struct cli_command cli_run_command = {
    .name = "run",
    .operands = "JOB...",
    .summary = "Run job files, or every job under a folder",
    .minimum_operands = 1,
    .maximum_operands = SIZE_MAX,
    .groups = {{options}, {cli_tool_options, AT(tools)}, {cli_device_options, AT(device)}},
    .settings_size = sizeof(struct settings),
    .run = run,
};
