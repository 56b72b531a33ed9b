// Moves the chunks of a paged buffer between the host and the device, and reads ahead of the host's
// faults.
#include "vulkan/paging/pages.h"

#include "base/memory.h"
#include <string.h>

enum {
    CHUNK_SIZE = 64 << 10,
    MOST_CHUNKS_AHEAD = 256,
};

struct chunks {
    uint32_t first, end;
};

static uint64_t offset_of(struct chunks chunks) {
    return (uint64_t)chunks.first * CHUNK_SIZE;
}

static uint64_t size_of(const struct vulkan_pages *pages, struct chunks chunks) {
    return MINIMUM((uint64_t)chunks.end * CHUNK_SIZE, pages->mapping.size) - offset_of(chunks);
}

static void set_states(struct vulkan_pages *pages, struct chunks chunks, enum paging_state state) {
    memset(pages->states + chunks.first, state, chunks.end - chunks.first);
    pages->has_writable_chunks |= state == PAGING_WRITABLE;
    pages->is_all_on_device = state == PAGING_ON_DEVICE;
}

// Moves `run` on to the next chunks that are all in that state and before `end`, if there are any.
static bool next_run(const struct vulkan_pages *pages, enum paging_state state, uint32_t end,
                     struct chunks *run) {
    const uint8_t *first = memchr(pages->states + run->end, state, end - run->end);
    if (!first) {
        return false;
    }
    run->first = run->end = first - pages->states;
    while (run->end < end && pages->states[run->end] == state) {
        run->end++;
    }
    return true;
}

struct vulkan_pages *paging_create_pages(const struct paging_fault_source *source, uint64_t size,
                                         const void *bytes, uint64_t length) {
    struct chunks all = {0, divide_rounding_up(size, CHUNK_SIZE)};
    struct vulkan_pages *pages = memory_allocate(1, sizeof *pages + all.end);
    if (!pages || !paging_map(source, size, &pages->mapping)) {
        memory_free(pages);
        return NULL;
    }
    pages->chunk_count = all.end;
    set_states(pages, all, bytes ? PAGING_WRITABLE : PAGING_ON_BOTH);
    if (bytes) {
        paging_populate(&pages->mapping, 0, size);
        memcpy(pages->mapping.backing, bytes, length);
    }
    return pages;
}

void paging_destroy_pages(struct vulkan_pages *pages) {
    paging_unmap(&pages->mapping);
    memory_free(pages);
}

// ---- To the device

// If the program has unmapped the pages, their contents are unknown, so the device counts as lost.
static void hide(struct vulkan_pages *pages, struct chunks chunks) {
    if (!paging_hide(&pages->mapping, offset_of(chunks), size_of(pages, chunks))) {
        pages->device->is_lost = true;
    }
}

static void hide_readable(struct vulkan_pages *pages, struct chunks chunks) {
    for (struct chunks run = {.end = chunks.first};
         next_run(pages, PAGING_READABLE, chunks.end, &run);) {
        hide(pages, run);
    }
}

// They are hidden first, so that a write by another thread is either in the copy or faults.
static void upload_written_chunks(struct paging_transfers *transfers, struct vulkan_pages *pages) {
    for (struct chunks run = {0}; next_run(pages, PAGING_WRITABLE, pages->chunk_count, &run);) {
        hide(pages, run);
        paging_upload(transfers, (struct vulkan_place){pages->buffer->handle, offset_of(run)},
                      pages->mapping.backing + offset_of(run), size_of(pages, run));
        set_states(pages, run, PAGING_ON_BOTH);
        pages->last_batch = transfers->last_batch;
    }
    pages->has_writable_chunks = false;
}

bool paging_give_to_device(struct paging_transfers *transfers, struct paging_pins *pins,
                           struct vulkan_pages *pages, bool is_written) {
    // Pinning a page counts as writing it.
    if (pages->has_writable_chunks &&
        paging_may_be_pinned(pins, pages->mapping.contents, pages->mapping.size)) {
        return false;
    }
    if (!pages->is_cleared) {
        paging_clear(transfers, pages->buffer->handle);
        pages->last_batch = transfers->last_batch;
        pages->is_cleared = true;
    }
    if (pages->has_writable_chunks) {
        upload_written_chunks(transfers, pages);
    }
    if (is_written && !pages->is_all_on_device) {
        struct chunks all = {0, pages->chunk_count};
        hide_readable(pages, all);
        set_states(pages, all, PAGING_ON_DEVICE);
    }
    return true;
}

// ---- To the host

// How many chunks in a row beside that one, in the direction of `step`, have reached a state or
// have not.
static uint32_t count_beside(const struct vulkan_pages *pages, uint32_t chunk, int step,
                             enum paging_state state, bool have_reached) {
    uint32_t count = 0;
    for (uint32_t at = chunk + step; at < pages->chunk_count && count < MOST_CHUNKS_AHEAD &&
                                     (pages->states[at] >= state) == have_reached;
         at += step) {
        count++;
    }
    return count;
}

// A thread that has come a long way in one direction is likely to go on, so twice that distance is
// read ahead. That needs no record of earlier faults, and so works for any number of threads.
static struct chunks read_ahead(const struct vulkan_pages *pages, uint32_t chunk,
                                enum paging_state wanted) {
    uint32_t forward = MINIMUM(2 * count_beside(pages, chunk, -1, wanted, true),
                               count_beside(pages, chunk, 1, wanted, false));
    uint32_t backward = MINIMUM(2 * count_beside(pages, chunk, 1, wanted, true),
                                count_beside(pages, chunk, -1, wanted, false));
    return (struct chunks){chunk - backward, chunk + 1 + forward};
}

static void download(struct paging_transfers *transfers, struct vulkan_pages *pages,
                     struct chunks chunks) {
    for (struct chunks run = {.end = chunks.first};
         next_run(pages, PAGING_ON_DEVICE, chunks.end, &run);) {
        struct vulkan_place from = {pages->buffer->handle, offset_of(run)};
        uint8_t *to = pages->mapping.backing + offset_of(run);
        if (!transfers || !paging_download(transfers, from, to, size_of(pages, run))) {
            memset(to, UINT8_MAX, size_of(pages, run));
        }
    }
}

static void fetch(struct paging_transfers *transfers, struct vulkan_pages *pages,
                  struct chunks chunks) {
    hide_readable(pages, chunks);
    paging_populate(&pages->mapping, offset_of(chunks), size_of(pages, chunks));
    download(transfers, pages, chunks);
}

static void show(const struct paging_fault_source *source, struct vulkan_pages *pages,
                 struct chunks chunks, enum paging_state state) {
    set_states(pages, chunks, state);
    paging_show(source, &pages->mapping, offset_of(chunks), size_of(pages, chunks),
                state == PAGING_WRITABLE);
}

// While a thread that has come far works on the chunks after this one, those beyond are fetched.
// The first of them stays hidden, so that its fault says when to fetch more.
static void prefetch(const struct paging_fault_source *source, struct paging_transfers *transfers,
                     struct vulkan_pages *pages, uint32_t chunk, enum paging_state wanted) {
    uint32_t next = chunk + 1 + count_beside(pages, chunk, 1, wanted, true);
    if (count_beside(pages, chunk, -1, wanted, true) < MOST_CHUNKS_AHEAD ||
        next == pages->chunk_count || pages->states[next] >= wanted) {
        return;
    }
    uint32_t end = next + 1 + count_beside(pages, next, 1, wanted, false);
    if (end > next + 1) {
        fetch(transfers, pages, (struct chunks){next, end});
        set_states(pages, (struct chunks){next, next + 1}, PAGING_ON_BOTH);
        show(source, pages, (struct chunks){next + 1, end}, wanted);
    }
}

void paging_give_to_host(const struct paging_fault_source *source,
                         struct paging_transfers *transfers, struct vulkan_pages *pages,
                         struct paging_fault fault) {
    uint32_t chunk = (fault.address - (uintptr_t)pages->mapping.contents) / CHUNK_SIZE;
    enum paging_state wanted = fault.is_write ? PAGING_WRITABLE : PAGING_READABLE;
    struct chunks chunks = {chunk, chunk + 1};
    if (pages->states[chunk] < wanted) {
        chunks = read_ahead(pages, chunk, wanted);
    } else {
        // Another thread's fault came first, or the kernel has swapped a page out, or the buffer
        // was made with bytes.
        wanted = pages->states[chunk];
        hide(pages, chunks);
    }
    fetch(transfers, pages, chunks);
    show(source, pages, chunks, wanted);
    prefetch(source, transfers, pages, chunk, wanted);
}
