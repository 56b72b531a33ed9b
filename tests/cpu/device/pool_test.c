// The pool runs each index of a job once, and says when in a job an index is begun.
#include "cpu/device/pool.h"

#include "kit/kit.h"
#include <stdatomic.h>

enum {
    MOST_WORKERS = 5,
    MOST_INDICES = 70,
};

static void count_call(void *context, uint32_t index, uint32_t worker) {
    (void)worker;
    ((atomic_uint *)context)[index]++;
}

TEST(each_index_runs_once) {
    for (uint32_t workers = 1; workers <= MOST_WORKERS; workers++) {
        struct cpu_pool *pool = cpu_pool_create(workers, &test_error);
        ASSERT_SUCCEEDS(pool);
        atomic_uint calls[MOST_INDICES + 1] = {0};
        cpu_pool_for_each(pool, MOST_INDICES, count_call, calls);
        cpu_pool_for_each_in_shares(pool, MOST_INDICES, count_call, calls);
        cpu_pool_destroy(pool);
        for (uint32_t i = 0; i <= MOST_INDICES; i++) {
            assert_int_equal(calls[i], i < MOST_INDICES ? 2 : 0);
        }
    }
}

// The interpreter decides from this whether compiling pays, so a worker's first index must not seem
// to be the job's last, however unevenly the job divides.
TEST(every_share_begins_at_turn_zero) {
    for (uint32_t workers = 1; workers <= MOST_WORKERS; workers++) {
        struct cpu_pool *pool = cpu_pool_create(workers, &test_error);
        ASSERT_SUCCEEDS(pool);
        for (uint32_t count = workers; count <= MOST_INDICES; count++) {
            for (uint32_t share = 0; share < workers; share++) {
                uint32_t first = count * share / workers;
                for (uint32_t index = first; index < count * (share + 1) / workers; index++) {
                    assert_int_equal(cpu_pool_turn_of(pool, count, index),
                                     (index - first) * workers);
                }
            }
        }
        cpu_pool_destroy(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_index_runs_once),
        cmocka_unit_test(every_share_begins_at_turn_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
