// Opens the capture's folder, and keeps the job and its data in it.
#include "api/capture/session.h"

#include "base/job_limits.h"
#include "base/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define DATA_LIMIT (UINT64_C(16) << 30)
#define ALWAYS_SAVED_LENGTH (256 << 10)

static struct capture the_capture;
static atomic_uint capturing_generation; // The child of a fork captures nothing.
static struct process_mutex lock;

void capture_end(struct capture *capture, const char *format, ...) {
    if (!capture->has_ended) {
        char reason[sizeof(pw_error)];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reason, sizeof reason, format, arguments);
        va_end(arguments);
        fprintf(stderr, "pewter: the capture in '%s' ends here: %s\n", capture->folder, reason);
    }
    capture->has_ended = true;
}

struct piece {
    const void *bytes;
    size_t size;
};

// Written under another name first, so that a file is either whole or as it was.
static void write_file(struct capture *capture, const char *name, const struct piece *pieces,
                       size_t count) {
    const char *partial = "capture.partial";
    int folder = capture->folder_descriptor;
    int descriptor =
        openat(folder, partial, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    bool is_written = file != NULL;
    for (size_t i = 0; is_written && i < count; i++) {
        is_written = fwrite(pieces[i].bytes, 1, pieces[i].size, file) == pieces[i].size;
    }
    is_written = file && fclose(file) == 0 && is_written;
    if (!is_written || renameat(folder, partial, folder, name) != 0) {
        capture_end(capture, "cannot write '%s': %s", name, strerror(errno));
        unlinkat(folder, partial, 0);
    }
}

const char *capture_store(struct capture *capture, const void *bytes, uint64_t size,
                          const char *extension) {
    XXH128_hash_t digest = XXH3_128bits(bytes, size);
    const char *name = arena_format(&capture->scratch, "data/%016" PRIx64 "%016" PRIx64 ".%s",
                                    digest.high64, digest.low64, extension);
    if (capture->has_ended || faccessat(capture->folder_descriptor, name, F_OK, 0) == 0) {
        return name;
    }
    capture->data_size += size;
    if (capture->data_size > DATA_LIMIT) {
        capture_end(capture, "its data has reached the limit of %d GiB", (int)(DATA_LIMIT >> 30));
    } else {
        write_file(capture, name, &(struct piece){bytes, size}, 1);
    }
    return name;
}

static struct piece words(const char *text) {
    return (struct piece){text, strlen(text)};
}

static struct piece complete_part(const struct capture_text *part) {
    return (struct piece){text_string(&part->text), part->complete_length};
}

static size_t complete_length(const struct capture *capture) {
    return capture->buffers.complete_length + capture->textures.complete_length +
           capture->function_tables.complete_length + capture->steps.complete_length;
}

static void save(struct capture *capture) {
    const struct piece pieces[] = {
        words("# Captured by Pewter " PEWTER_VERSION ".\nversion: 1\n"),
        words(capture->relaxes_rules ? "debugLayer: false\n" : ""),
        words("buffers:\n"),
        complete_part(&capture->buffers),
        words("textures:\n"),
        complete_part(&capture->textures),
        words(capture->function_tables.complete_length ? "functionTables:\n" : ""),
        complete_part(&capture->function_tables),
        words(capture->steps.complete_length ? "steps:\n" : "steps: []\n"),
        complete_part(&capture->steps),
    };
    write_file(capture, "capture.yaml", pieces, COUNT_OF(pieces));
    capture->saved_length = complete_length(capture);
}

// An upper bound on the new YAML values: each follows one of the characters that are counted.
static uint64_t count_new_nodes(const struct capture_text *part) {
    uint64_t count = 0;
    for (const char *text = text_string(&part->text) + part->complete_length; *text; text++) {
        count += strchr(",:[{-\n", *text) != NULL;
    }
    return count;
}

// Rewriting a long job after every batch would take quadratic time.
void capture_complete(struct capture *capture, bool must_save) {
    const size_t margin = 1024; // For the lines around the parts.
    struct capture_text *parts[] = {&capture->buffers, &capture->textures,
                                    &capture->function_tables, &capture->steps};
    size_t length = margin;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        capture->node_count += count_new_nodes(parts[i]);
        length += parts[i]->text.length;
    }
    if (length > JOB_FILE_LIMIT || capture->node_count + margin > JOB_NODE_LIMIT) {
        capture_end(capture, "it has reached the largest size that a job can have");
    }
    for (size_t i = 0; !capture->has_ended && i < COUNT_OF(parts); i++) {
        parts[i]->complete_length = parts[i]->text.length;
    }
    length = complete_length(capture);
    if (length != capture->saved_length && (must_save || length < ALWAYS_SAVED_LENGTH ||
                                            length - length / 8 > capture->saved_length)) {
        save(capture);
    }
}

struct task {
    void (*work)(struct capture *capture, void *context);
    void *context;
};

static void do_task(void *context) {
    const struct task *task = context;
    task->work(&the_capture, task->context);
}

void capture_do(void (*work)(struct capture *capture, void *context), void *context) {
    HOST_CALL();
    struct capture *capture = &the_capture;
    process_mutex_lock(&lock);
    if (!capture->has_ended && !memory_guard(do_task, &(struct task){work, context})) {
        capture_end(capture, "out of memory");
    }
    if (capture->has_ended && capturing_generation) {
        capturing_generation = 0;
        save(capture);
    }
    arena_release(&capture->scratch);
    process_mutex_unlock(&lock);
}

static void save_everything(struct capture *capture, void *context) {
    (void)context;
    save(capture);
}

// Nothing is saved while a batch is running, since that batch holds the lock and may never end.
static __attribute__((destructor)) void save_at_exit(void) {
    if (capturing_generation == process_generation() && !the_capture.commands &&
        the_capture.saved_length != complete_length(&the_capture)) {
        capture_do(save_everything, NULL);
    }
}

// The folder is locked for as long as the process lives, since its children have the variable too.
static void open_folder(void) {
    struct capture *capture = &the_capture;
    capture->folder = getenv("PEWTER_CAPTURE");
    if (!capture->folder || !*capture->folder) {
        return;
    }
    HOST_CALL();
    capture->buffers.text.arena = capture->textures.text.arena = &capture->arena;
    capture->function_tables.text.arena = capture->steps.text.arena = &capture->arena;
    mkdir(capture->folder, 0777);
    int folder = open(capture->folder, O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || (mkdirat(folder, "data", 0777) != 0 && errno != EEXIST)) {
        fprintf(stderr, "pewter: cannot capture into '%s': %s\n", capture->folder, strerror(errno));
    } else if (flock(folder, LOCK_EX | LOCK_NB) != 0) {
        fprintf(stderr, "pewter: another process is capturing into '%s'\n", capture->folder);
    } else {
        capture->folder_descriptor = folder;
        capturing_generation = process_generation();
    }
}

bool api_is_capturing(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_folder);
    return capturing_generation != 0 && capturing_generation == process_generation();
}
