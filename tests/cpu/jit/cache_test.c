// The disk cache saves compilations. A missing or damaged entry only makes the code compile again.
#include "cpu/jit/cache.h"
#include "cpu/jit/vector.h"
#include "unit.h"
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define CACHE TEST_SCRATCH_DIRECTORY "/cache"

static int build_count;

// The table makes the code refer to data of its own, which must move with it.
static void build(struct cpu_builder *b, void *context) {
    build_count++;
    cpu_begin_function(b, b->i32, CPU_TYPES(b->i32));
    LLVMValueRef table = cpu_multiply(b, cpu_lane_indices(b), cpu_i32(b, *(int *)context));
    llvm.BuildRet(b->ir, cpu_lane(b, table, cpu_parameter(b, 0)));
    b->metadata[1] = 99;
}

static bool multiplies_by(int factor) {
    struct cpu_code code;
    struct cpu_code_request request = {"test", NULL, false, &factor, sizeof factor, build, &factor};
    bool is_right = cpu_code_create(&code, &request, NULL) && code.metadata[1] == 99 &&
                    ((int (*)(int))code.functions[0])(7) == 7 * factor;
    cpu_code_release(&code);
    return is_right;
}

static bool needs_compiling(int factor) {
    int before = build_count;
    assert_true(multiplies_by(factor));
    return build_count != before;
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static int start_empty(void **state) {
    (void)state;
    nftw(CACHE, remove_file, 8, FTW_DEPTH | FTW_PHYS);
    setenv("XDG_CACHE_HOME", CACHE, true);
    unsetenv("PEWTER_CACHE");
    unsetenv("PEWTER_ISA");
    return cpu_isa_choose(NULL) ? 0 : -1;
}

static glob_t list_entries(void) {
    glob_t entries = {0};
    glob(CACHE "/pewter/cpu/*/*", 0, NULL, &entries);
    return entries;
}

static size_t count_entries(void) {
    glob_t entries = list_entries();
    size_t count = entries.gl_pathc;
    globfree(&entries);
    return count;
}

TEST(code_is_compiled_once_for_each_key) {
    assert_true(needs_compiling(3));
    assert_false(needs_compiling(3));
    assert_true(needs_compiling(4));
    enum cpu_isa best = cpu_isa_current();
    setenv("PEWTER_ISA", "baseline", true);
    assert_true(cpu_isa_choose(NULL));
    assert_int_equal(needs_compiling(3), best != CPU_ISA_BASELINE);
}

TEST(the_cache_can_be_turned_off) {
    setenv("PEWTER_CACHE", "off", true);
    assert_true(needs_compiling(3));
    assert_true(needs_compiling(3));
    assert_int_equal(count_entries(), 0);
}

TEST(a_damaged_entry_is_replaced) {
    assert_true(needs_compiling(3));
    glob_t entries = list_entries();
    const char *path = entries.gl_pathv[0];
    static const long places[] = {0, 8, 12, 16, 36, 48, 60};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        FILE *file = fopen(path, "r+");
        fseek(file, places[i], SEEK_SET);
        int byte = fgetc(file);
        fseek(file, places[i], SEEK_SET);
        fputc(byte ^ 0x10, file);
        fclose(file);
        assert_true(needs_compiling(3));
        assert_int_equal(truncate(path, places[i]), 0);
        assert_true(needs_compiling(3));
        assert_false(needs_compiling(3));
    }
    globfree(&entries);
}

TEST(a_failed_write_leaves_nothing_behind) {
    struct rlimit original;
    getrlimit(RLIMIT_FSIZE, &original);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, original.rlim_max});
    bool is_right = multiplies_by(3);
    setrlimit(RLIMIT_FSIZE, &original);
    assert_true(is_right);
    assert_int_equal(count_entries(), 0);
}

TEST(processes_can_share_it) {
    enum {
        PROCESSES = 4
    };
    for (int i = 0; i < PROCESSES; i++) {
        if (fork() == 0) {
            _exit(!(multiplies_by(1) && multiplies_by(2) && multiplies_by(1) && multiplies_by(3)));
        }
    }
    for (int i = 0; i < PROCESSES; i++) {
        int status = -1;
        wait(&status);
        assert_int_equal(status, 0);
    }
    assert_int_equal(count_entries(), 3);
    assert_false(needs_compiling(2));
}

TEST(a_full_folder_loses_its_oldest_entry) {
    assert_true(needs_compiling(3));
    glob_t entries = list_entries();
    char old[4096];
    snprintf(old, sizeof old, "%s.old", entries.gl_pathv[0]);
    assert_int_equal(rename(entries.gl_pathv[0], old), 0);
    assert_int_equal(truncate(old, DISK_CACHE_FOLDER_BYTES), 0);
    assert_int_equal(utimensat(0, old, (struct timespec[2]){{1}, {1}}, 0), 0);
    assert_true(needs_compiling(3));
    assert_int_equal(access(old, F_OK), -1);
    assert_false(needs_compiling(3));
    globfree(&entries);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(code_is_compiled_once_for_each_key, start_empty),
        cmocka_unit_test_setup(the_cache_can_be_turned_off, start_empty),
        cmocka_unit_test_setup(a_damaged_entry_is_replaced, start_empty),
        cmocka_unit_test_setup(a_failed_write_leaves_nothing_behind, start_empty),
        cmocka_unit_test_setup(processes_can_share_it, start_empty),
        cmocka_unit_test_setup(a_full_folder_loses_its_oldest_entry, start_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
