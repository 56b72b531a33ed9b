// Allocates, finds and recycles the pages of the race checker's shadow memory.
#include "cpu/validation/races/history.h"

#include "base/memory.h"
#include <string.h>

enum {
    FIRST_BUCKET_COUNT = 64,
    FIRST_TOUCH_CAPACITY = 1024,
    // For pages, and as much again for touches. Fresh memory costs more than checking.
    KEPT_BYTES = 32 << 20,
};

static struct cpu_page **bucket_of(const struct cpu_history *history, uintptr_t number) {
    uint64_t hash = number * UINT64_C(0x9e3779b97f4a7c15);
    return &history->buckets[hash >> 32 & (history->bucket_count - 1)];
}

static void insert(struct cpu_history *history, struct cpu_page *page) {
    struct cpu_page **bucket = bucket_of(history, page->number);
    page->next = *bucket;
    *bucket = page;
}

// Takes all pages out of their buckets, and puts them in front of `list`.
static struct cpu_page *take_pages(struct cpu_history *history, struct cpu_page *list) {
    for (uint32_t i = 0; i < history->bucket_count; i++) {
        while (history->buckets[i]) {
            struct cpu_page *page = history->buckets[i];
            history->buckets[i] = page->next;
            page->next = list;
            list = page;
        }
    }
    return list;
}

static bool add_buckets(struct cpu_history *history) {
    uint32_t count = MAXIMUM(4 * history->bucket_count, (uint32_t)FIRST_BUCKET_COUNT);
    struct cpu_page **buckets = memory_allocate(count, sizeof(struct cpu_page *));
    if (!buckets) {
        return false;
    }
    struct cpu_page *pages = take_pages(history, NULL);
    memory_free(history->buckets);
    history->buckets = buckets;
    history->bucket_count = count;
    while (pages) {
        struct cpu_page *page = pages;
        pages = page->next;
        insert(history, page);
    }
    return true;
}

static struct cpu_page *new_page(struct cpu_history *history) {
    struct cpu_page *page = history->spare_pages;
    if (!page) {
        return memory_allocate_aligned(CPU_LINE_SIZE, align_up(sizeof *page, CPU_LINE_SIZE));
    }
    history->spare_pages = page->next;
    history->spare_count--;
    return page;
}

struct cpu_page *cpu_history_find_page(struct cpu_history *history, uintptr_t number) {
    if (history->page_count >= history->bucket_count / 2 && !add_buckets(history)) {
        return NULL;
    }
    struct cpu_page *page = *bucket_of(history, number);
    while (page && page->number != number) {
        page = page->next;
    }
    if (!page) {
        page = new_page(history);
        if (!page) {
            return NULL;
        }
        memset(page->lines, 0, sizeof page->lines);
        page->number = number;
        insert(history, page);
        history->page_count++;
    }
    history->recent = page;
    return page;
}

bool cpu_history_grow(struct cpu_history *history) {
    uint32_t capacity = MAXIMUM(2 * history->touch_capacity, (uint32_t)FIRST_TOUCH_CAPACITY);
    struct cpu_touch *touches = capacity > history->touch_capacity
                                    ? memory_resize(history->touches, capacity, sizeof *touches)
                                    : NULL;
    if (touches) {
        history->touches = touches;
        history->touch_capacity = capacity;
    }
    return touches != NULL;
}

static void clear_and_keep(struct cpu_history *history, size_t kept_bytes) {
    struct cpu_history kept = {
        .spare_pages = take_pages(history, history->spare_pages),
        .spare_count = history->spare_count + history->page_count,
    };
    for (; kept.spare_count * sizeof(struct cpu_page) > kept_bytes; kept.spare_count--) {
        struct cpu_page *page = kept.spare_pages;
        kept.spare_pages = page->next;
        memory_free(page);
    }
    if (history->touch_capacity * sizeof(struct cpu_touch) > kept_bytes) {
        memory_free(history->touches);
    } else {
        kept.touches = history->touches;
        kept.touch_capacity = history->touch_capacity;
    }
    memory_free(history->buckets);
    *history = kept;
}

void cpu_history_clear(struct cpu_history *history) {
    clear_and_keep(history, KEPT_BYTES);
}

void cpu_history_release(struct cpu_history *history) {
    clear_and_keep(history, 0);
}
