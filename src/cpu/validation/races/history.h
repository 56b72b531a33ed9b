// Which threads have touched each byte of device memory: the shadow memory of the race checker.
//
// It goes by the host's addresses, so resources that share memory need no special care.
// Neighbouring lanes mostly touch neighbouring bytes, so a record for each byte would say the same
// thing many times. Instead each line of 64 bytes has a short list of touches, each with a mask of
// bytes.
#pragma once

#include "base/common.h"

enum {
    CPU_LINE_SIZE = 64,
    CPU_PAGE_LINES = 64,
    CPU_PAGE_SIZE = CPU_LINE_SIZE * CPU_PAGE_LINES,
};

// Byte b is that of thread `first_thread + (b - origin) / stride` of its threadgroup.
struct cpu_touch_layout {
    int32_t origin;        // Packed in 14 bits.
    uint32_t stride;       // In 8 bits. It is 0 if there is only one thread.
    uint32_t first_thread; // In 10 bits.
};

// The number, within its threadgroup, of the thread that touched a byte.
static inline uint32_t cpu_thread_at(struct cpu_touch_layout layout, uint32_t byte) {
    uint32_t distance = byte - layout.origin;
    return layout.first_thread + (layout.stride ? distance / layout.stride : 0);
}

// Where a byte is in its thread's part.
static inline uint32_t cpu_place_in_part(struct cpu_touch_layout layout, uint32_t byte) {
    uint32_t distance = byte - layout.origin;
    return layout.stride ? distance % layout.stride : distance;
}

// Packs by hand, since bit-fields would be written in parts and then read whole, which stalls the
// processor.
static inline uint32_t cpu_pack_layout(struct cpu_touch_layout layout) {
    return (uint32_t)layout.origin << 18 | layout.stride << 10 | layout.first_thread;
}

// A touch is the part of one access that falls in one line.
struct cpu_touch {
    uint64_t bytes;
    uint32_t next;  // In the line's list, or 0.
    uint32_t group; // The number of a threadgroup, a vertex or a pixel.
    uint32_t time;  // For a vertex its instance, and for a fragment its number.
    uint32_t source_id : 28;
    uint32_t kind : 3; // enum cpu_record_kind
    uint32_t is_texel : 1;
    uint32_t accessor; // Which dispatch, stage of a draw, or blit.
    uint32_t layout;   // From `cpu_pack_layout`.
};

static inline struct cpu_touch_layout cpu_layout_of(const struct cpu_touch *touch) {
    return (struct cpu_touch_layout){(int32_t)touch->layout >> 18, touch->layout >> 10 & 0xff,
                                     touch->layout & 0x3ff};
}

struct cpu_history_line {
    uint64_t touched;
    // Bytes to which further reads, or further atomics, would add nothing: two threadgroups of
    // `saturating_accessor` have made them already.
    uint64_t saturated;
    uint32_t first; // Its latest touch, or 0.
    uint32_t saturating_accessor : 29;
    uint32_t saturating_kind : 3;
};

struct cpu_page {
    struct cpu_history_line lines[CPU_PAGE_LINES];
    // For each byte, a byte of the digest of its last plain write.
    uint8_t values[CPU_PAGE_LINES][CPU_LINE_SIZE];
    uintptr_t number;
    struct cpu_page *next; // In its bucket, or among the spare ones.
};

// A zeroed struct is an empty history.
struct cpu_history {
    struct cpu_page **buckets;
    uint32_t bucket_count; // A power of two.
    uint32_t page_count;
    struct cpu_page *recent;
    struct cpu_page *spare_pages;
    size_t spare_count;

    struct cpu_touch *touches; // The first is not used.
    uint32_t touch_count;
    uint32_t touch_capacity;
    uint32_t spare_touch; // The start of a list.
};

// Makes the page if it is new. Returns NULL if memory runs out.
struct cpu_page *cpu_history_find_page(struct cpu_history *history, uintptr_t number);

static inline struct cpu_page *cpu_history_page(struct cpu_history *history, uintptr_t address) {
    struct cpu_page *page = history->recent;
    uintptr_t number = address / CPU_PAGE_SIZE;
    return page && page->number == number ? page : cpu_history_find_page(history, number);
}

bool cpu_history_grow(struct cpu_history *history);

// The number of a touch that is in no list, or 0 if memory runs out. `touches` may move.
static inline uint32_t cpu_history_new_touch(struct cpu_history *history) {
    uint32_t number = history->spare_touch;
    if (number) {
        history->spare_touch = history->touches[number].next;
        return number;
    }
    bool has_room = history->touch_count + 1 < history->touch_capacity || cpu_history_grow(history);
    return has_room ? ++history->touch_count : 0;
}

// Forgets every touch. It keeps memory for the next use, up to a limit.
void cpu_history_clear(struct cpu_history *history);
void cpu_history_release(struct cpu_history *history);
