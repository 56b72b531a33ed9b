#include "race.h"

#include "base/numbers/floats.h"
#include "support.h"
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct worker {
    const char *name;
    pid_t process;
    int requests;
    FILE *answers;
};

static _Noreturn void become_worker(const struct contender *contender,
                                    const struct workload *workload) {
    if (contender->environment[0]) {
        setenv(contender->environment[0], contender->environment[1], true);
    }
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    setenv("XDG_CACHE_HOME", path_beside_program("cache"), true);
    if (contender->has_warm_cache) {
        unsetenv("PEWTER_CACHE");
    } else {
        setenv("PEWTER_CACHE", "off", true);
    }
    char *program = path_beside_program(contender->is_peer ? "vulkan_worker" : "pewter_worker");
    execl(program, program, workload->name, contender->mode, NULL);
    fail("cannot start %s", program);
}

static struct worker start(const struct contender *contender, const struct workload *workload) {
    int requests[2];
    int answers[2];
    fflush(stdout);
    bool has_pipes = pipe2(requests, O_CLOEXEC) == 0 && pipe2(answers, O_CLOEXEC) == 0;
    pid_t process = has_pipes ? fork() : -1;
    if (process < 0) {
        fail("cannot start a worker");
    }
    if (process == 0) {
        dup2(requests[0], STDIN_FILENO);
        dup2(answers[1], STDOUT_FILENO);
        become_worker(contender, workload);
    }
    close(requests[0]);
    close(answers[1]);
    return (struct worker){contender->name, process, requests[1], fdopen(answers[0], "rb")};
}

static void stop(struct worker *worker) {
    close(worker->requests);
    fclose(worker->answers);
    waitpid(worker->process, NULL, 0);
}

static void ask(struct worker *worker, char letter, void *answer, size_t size) {
    if (write(worker->requests, &letter, 1) != 1 || fread(answer, size, 1, worker->answers) != 1) {
        fail("%s has stopped", worker->name);
    }
}

// Every compile needs a new process. The last one stays, for the frames.
static struct worker time_first_draws(const struct race *race, const struct contender *contender,
                                      const struct workload *workload, struct result *result) {
    for (int run = contender->has_warm_cache ? 0 : 1;; run++) {
        struct worker worker = start(contender, workload);
        double times[2];
        ask(&worker, 'c', times, sizeof times);
        if (run > 0) {
            result->first_draw = fmin(result->first_draw, times[0]);
        }
        if (run == race->compile_count) {
            return worker;
        }
        stop(&worker);
    }
}

static float value_at(const struct workload *workload, const void *picture, size_t index) {
    return workload->is_half_float ? half_to_float(((const uint16_t *)picture)[index])
                                   : (float)((const uint8_t *)picture)[index] / 255;
}

// Above 1, differences are relative. A picture with one value everywhere agrees with nothing.
static void compare(const struct workload *workload, const void *reference, const void *picture,
                    float extra_outliers, struct result *result) {
    size_t count = (size_t)workload->width * workload->height * 4;
    bool has_detail = false;
    for (size_t i = 0; i < count; i++) {
        float expected = value_at(workload, reference, i);
        float difference =
            fabsf(value_at(workload, picture, i) - expected) / fmaxf(fabsf(expected), 1);
        result->outliers += !(difference <= workload->tolerance);
        result->mean_difference += difference;
        has_detail |= expected != value_at(workload, reference, i % 4);
    }
    result->outliers /= (double)count;
    result->mean_difference /= (double)count;
    result->agrees = has_detail && result->outliers <= workload->outliers + extra_outliers;
}

static void compare_pictures(const struct race *race, const struct workload *workload,
                             struct worker *workers, struct result *results) {
    if (isinf(results[0].frame)) {
        for (size_t i = 0; i < race->contender_count; i++) {
            results[i].agrees = true;
        }
        return;
    }
    void *reference = allocate(picture_size(workload), 1);
    void *picture = allocate(picture_size(workload), 1);
    ask(&workers[0], 'p', reference, picture_size(workload));
    for (size_t i = 0; i < race->contender_count; i++) {
        if (isinf(results[i].frame)) {
            continue;
        }
        ask(&workers[i], 'p', picture, picture_size(workload));
        compare(workload, reference, picture, race->contenders[i].extra_outliers, &results[i]);
        // Pewter promises the same bits on every instruction set.
        if (!race->contenders[i].is_peer) {
            results[i].agrees &= memcmp(reference, picture, picture_size(workload)) == 0;
        }
    }
    free(reference);
    free(picture);
}

void race_run(const struct race *race, const struct workload *workload, struct result *results) {
    struct worker workers[MOST_CONTENDERS];
    for (size_t i = 0; i < race->contender_count; i++) {
        results[i] = (struct result){INFINITY, INFINITY, INFINITY};
        workers[i] = time_first_draws(race, &race->contenders[i], workload, &results[i]);
    }
    // In turns, so that a busy spell on the machine falls on all alike.
    for (int frame = 0; frame < race->frame_count; frame++) {
        for (size_t i = 0; i < race->contender_count; i++) {
            double times[2];
            ask(&workers[i], 'f', times, sizeof times);
            results[i].frame = fmin(results[i].frame, times[0]);
            results[i].frame_on_device = fmin(results[i].frame_on_device, times[1]);
        }
    }
    compare_pictures(race, workload, workers, results);
    for (size_t i = 0; i < race->contender_count; i++) {
        stop(&workers[i]);
    }
}
