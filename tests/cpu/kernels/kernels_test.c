// Generated kernels leave in memory what the model says, on every instruction set that the machine
// has, on both engines, with validation on and off, and touch nothing else. Both engines make the
// same reports.
//
// `cpu_kernels_kernels_test FIRST COUNT [EVERY]` tries other seeds, and validates every EVERY-th
// run, which is every third by default. With a COUNT of 0 it prints the source for FIRST.
// PEWTER_TIER limits it to one engine.
//
// Nine tenths of the time is LLVM's, so a run without arguments takes two samples. LLVM is slowest
// for SSE2, which few machines are limited to, so only every fourth kernel is compiled for it; all
// are still interpreted with it. And a build with a sanitizer, which cannot see into machine code,
// takes only the first 30 of the 100 kernels.
#include "program.h"

#include "kit/kit.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FILLER = 0xa5, // Between a buffer and its guard pages.
};

#ifdef __x86_64__
#define IS_X86_64 1
#else
#define IS_X86_64 0
#endif

static const char *const instruction_sets[] = {"baseline", "avx2", "avx512"};
static const char *const tiers[] = {"interpret", "compile"};

static struct {
    uint64_t first_seed;
    uint64_t count;
    uint64_t validation_interval;
    uint64_t sse2_compilation_interval;
    size_t first_tier, last_tier;
} batch = {.count = IS_SANITIZED ? 30 : 100,
           .validation_interval = 3,
           .sse2_compilation_interval = 4,
           .last_tier = PEWTER_LLVM};

// ---- Buffers between guard pages

struct guarded {
    uint8_t *mapping;
    size_t mapping_size;
    uint8_t *pages; // Those that can be written.
    size_t pages_size;
    uint8_t *contents;
    pw_buffer *buffer;
};

static struct guarded guard(const struct object *object) {
    size_t page = sysconf(_SC_PAGESIZE);
    size_t zeros = align_up(object->skipped, page);
    struct guarded guarded = {.pages_size = align_up(object->size, page)};
    guarded.mapping_size = page + zeros + guarded.pages_size + page;
    guarded.mapping = mmap(NULL, guarded.mapping_size, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(guarded.mapping, MAP_FAILED);
    guarded.pages = guarded.mapping + page + zeros;
    assert_int_equal(mprotect(guarded.mapping + page, zeros, PROT_READ), 0);
    assert_int_equal(mprotect(guarded.pages, guarded.pages_size, PROT_READ | PROT_WRITE), 0);
    guarded.contents =
        guarded.pages + (object->ends_at_page ? guarded.pages_size - object->size : 0);
    memset(guarded.pages, FILLER, guarded.pages_size);
    memset(guarded.pages, 0, object->skipped ? guarded.contents - guarded.pages : 0);
    memcpy(guarded.contents, object->contents, object->size);
    pw_buffer_descriptor descriptor = {.length = object->skipped + object->size,
                                       .bytes_no_copy = guarded.contents - object->skipped};
    ASSERT_SUCCEEDS(guarded.buffer = pw_buffer_create(test_device, &descriptor, &test_error));
    return guarded;
}

static bool is_buffer(const struct object *object) {
    return object->is_argument && object->space != THREADGROUP;
}

// NULL if all is as it should be.
static const char *compare(struct arena *arena, const struct pointer *root,
                           const struct guarded *guarded, const uint8_t *expected) {
    const struct object *object = root->object;
    for (const uint8_t *byte = guarded->pages; byte < guarded->pages + guarded->pages_size;
         byte++) {
        ptrdiff_t offset = byte - guarded->contents;
        uint8_t outside = offset < 0 && object->skipped ? 0 : FILLER;
        uint8_t wanted = offset >= 0 && offset < object->size ? expected[offset] : outside;
        if (*byte != wanted) {
            return arena_format(arena, "byte %td of %s is %#x, not %#x", offset, root->name, *byte,
                                wanted);
        }
    }
    return NULL;
}

// ---- One run

// Validation may report an access that strays, and must if a store is lost. Nothing else is wrong.
static const char *check_reports(struct arena *arena, pw_command_buffer *commands,
                                 const struct outcome *outcome) {
    bool has_error = false;
    for (uint32_t i = 0; i < pw_command_buffer_report_count(commands); i++) {
        const pw_shader_report *report = pw_command_buffer_report(commands, i);
        if (report->is_error && !(outcome->strays && strstr(report->rule, "-out-of-bounds"))) {
            return arena_format(arena, "false report: %s", report->message);
        }
        has_error |= report->is_error;
    }
    return outcome->loses_stores && !has_error ? "a store out of bounds was not reported" : NULL;
}

static const char *list_reports(struct arena *arena, pw_command_buffer *commands) {
    const char *list = "";
    for (uint32_t i = 0; i < pw_command_buffer_report_count(commands); i++) {
        const pw_shader_report *report = pw_command_buffer_report(commands, i);
        list = arena_format(arena, "%s%u: %s (%" PRIu64 ")\n", list, report->line, report->message,
                            report->count);
    }
    return list;
}

static pw_size size_of(const uint32_t size[3]) {
    return (pw_size){size[0], size[1], size[2]};
}

static void encode(pw_command_buffer *commands, const struct program *program,
                   pw_function *function, const struct guarded *buffers) {
    pw_compute_pipeline *pipeline = pw_compute_pipeline_create(
        test_device, &(pw_compute_pipeline_descriptor){NULL, function}, &test_error);
    ASSERT_SUCCEEDS(pipeline);
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    for (uint32_t i = 0; i < program->roots.count; i++) {
        const struct pointer *root = program->roots.items[i];
        if (is_buffer(root->object)) {
            pw_compute_encoder_set_buffer(encoder, buffers[root->object->id].buffer,
                                          root->bound_offset, i);
        } else if (root->object->is_argument) {
            pw_compute_encoder_set_threadgroup_memory_length(encoder, root->object->size, i);
        }
    }
    pw_compute_encoder_dispatch_threads(encoder, size_of(program->threads),
                                        size_of(program->group_size));
    pw_compute_encoder_end_encoding(encoder);
    pw_release(pipeline);
}

// On `test_device`. Returns what went wrong, or NULL.
static const char *run(struct program *program, pw_function *function,
                       const struct outcome *outcome, bool validates, const char **reports) {
    struct arena *arena = &program->arena;
    struct guarded *buffers = ARENA_ARRAY(arena, struct guarded, program->objects.count);
    ARRAY_FOR_EACH(object, &program->objects) {
        if (is_buffer(*object)) {
            buffers[(*object)->id] = guard(*object);
        }
    }
    pw_command_buffer *commands = begin_commands();
    encode(commands, program, function, buffers);
    ASSERT_SUCCEEDS(pw_command_buffer_commit(commands, &test_error));
    const char *fault = NULL;
    if (!pw_command_buffer_wait_until_completed(commands, &test_error) &&
        !pw_command_buffer_report_count(commands)) {
        fault = arena_format(arena, "%s", test_error.message);
    } else if (validates) {
        fault = check_reports(arena, commands, outcome);
    }
    *reports = list_reports(arena, commands);
    pw_release(commands);
    ARRAY_FOR_EACH(root, &program->roots) {
        uint32_t id = (*root)->object->id;
        if (!fault && buffers[id].buffer) {
            fault = compare(arena, *root, &buffers[id], outcome->contents[id]);
        }
    }
    for (uint32_t id = 0; id < program->objects.count; id++) {
        if (buffers[id].buffer) {
            pw_release(buffers[id].buffer);
            munmap(buffers[id].mapping, buffers[id].mapping_size);
        }
    }
    return fault;
}

// ---- One kernel

// False if the machine lacks the instruction set. The device is opened all the same.
static bool open_device(const char *instruction_set, bool validates) {
    setenv("PEWTER_ISA", instruction_set, true);
    pw_device_descriptor descriptor = {
        .thread_count = 2, .shader_validation = validates, .timeout_seconds = 60};
    ASSERT_SUCCEEDS(test_device = pw_device_create(&descriptor, &test_error));
    ASSERT_SUCCEEDS(test_queue = pw_command_queue_create(test_device, &test_error));
    return strstr(pw_device_get_info(test_device)->driver, instruction_set) != NULL;
}

static pw_function *compile(struct program *program, uint64_t seed) {
    pw_source source = {"generated.metal", print_program(program)};
    pw_library_descriptor descriptor = {
        .sources = &source, .source_count = 1, .options.precise_math = true};
    pw_library *library = pw_library_create(&descriptor, &test_error);
    pw_function *function = library ? pw_function_create(library, "generated", &test_error) : NULL;
    if (!function) {
        fail_msg("seed %" PRIu64 ": %s", seed, test_error.message);
    }
    pw_release(library);
    return function;
}

static size_t last_tier_for(uint64_t seed, size_t set) {
    bool is_sse2 = IS_X86_64 && strcmp(instruction_sets[set], "baseline") == 0;
    return is_sse2 && seed % batch.sse2_compilation_interval ? batch.first_tier : batch.last_tier;
}

// Returns what went wrong, or NULL.
static const char *run_on_each_engine(struct program *program, pw_function *function,
                                      const struct outcome *outcome, uint64_t seed, size_t set,
                                      bool validates, uint64_t *run_count) {
    const char *reports[COUNT_OF(tiers)];
    size_t last_tier = last_tier_for(seed, set);
    for (size_t tier = batch.first_tier; tier <= last_tier; tier++) {
        setenv("PEWTER_TIER", tiers[tier], true);
        bool has_set = open_device(instruction_sets[set], validates);
        const char *fault =
            has_set ? run(program, function, outcome, validates, &reports[tier]) : NULL;
        close_test_device(NULL);
        if (fault || !has_set) {
            return fault ? arena_format(&program->arena, "%s: %s", tiers[tier], fault) : NULL;
        }
    }
    ++*run_count;
    const char *first = reports[batch.first_tier];
    const char *last = reports[last_tier];
    return strcmp(first, last) == 0
               ? NULL
               : arena_format(&program->arena, "the engines report\n%sand\n%s", first, last);
}

// Counts the runs on each instruction set, without and with validation.
static bool agrees(uint64_t seed, uint64_t run_counts[][2]) {
    struct program program;
    generate_program(&program, seed);
    struct outcome outcome = run_model(&program.arena, &program);
    assert_true(outcome.is_defined);
    pw_function *function = compile(&program, seed);
    bool is_right = true;
    for (size_t set = 0; set < COUNT_OF(instruction_sets); set++) {
        bool is_validated_too = (seed + set) % batch.validation_interval == 0;
        for (int validates = 0; validates <= is_validated_too; validates++) {
            const char *fault = run_on_each_engine(&program, function, &outcome, seed, set,
                                                   validates, &run_counts[set][validates]);
            if (fault) {
                print_error("seed %" PRIu64 ", %s%s: %s\n", seed, instruction_sets[set],
                            validates ? ", validated" : "", fault);
                is_right = false;
            }
        }
    }
    pw_release(function);
    arena_release(&program.arena);
    return is_right;
}

TEST(generated_kernels_agree_with_the_model) {
    uint64_t run_counts[COUNT_OF(instruction_sets)][2] = {0};
    uint64_t wrong_count = 0;
    for (uint64_t i = 0; i < batch.count; i++) {
        wrong_count += !agrees(batch.first_seed + i, run_counts);
    }
    for (size_t set = 0; set < COUNT_OF(instruction_sets); set++) {
        print_message("%s: %" PRIu64 " kernels, %" PRIu64 " of them validated too\n",
                      instruction_sets[set], run_counts[set][0], run_counts[set][1]);
    }
    assert_int_equal(run_counts[0][0], batch.count);
    assert_int_equal(wrong_count, 0);
}

int main(int argument_count, char **arguments) {
    uint64_t *settings[] = {&batch.first_seed, &batch.count, &batch.validation_interval};
    for (int i = 1; i < argument_count && i <= (int)COUNT_OF(settings); i++) {
        *settings[i - 1] = strtoull(arguments[i], NULL, 10);
    }
    if (argument_count > 1) {
        batch.sse2_compilation_interval = 1;
    }
    batch.validation_interval = MAXIMUM(batch.validation_interval, 1);
    if (batch.count == 0) {
        struct program program;
        generate_program(&program, batch.first_seed);
        fputs(print_program(&program), stdout);
        arena_release(&program.arena);
        return 0;
    }
    for (size_t tier = 0; tier < COUNT_OF(tiers) && getenv("PEWTER_TIER"); tier++) {
        if (strcmp(getenv("PEWTER_TIER"), tiers[tier]) == 0) {
            batch.first_tier = batch.last_tier = tier;
        }
    }
    setenv("PEWTER_CACHE", "off", true);
    const struct CMUnitTest tests[] = {cmocka_unit_test(generated_kernels_agree_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
