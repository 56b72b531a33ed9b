// Compares each access with the earlier touches of its lines, and adds it to them.
//
// A plain write replaces all that it overlaps, since whatever would race with those touches races
// with it too, or has been reported. Other accesses replace those of their kind that are ordered
// before them, and at most three that are not are kept: any write races with one of those.
#include "cpu/validation/races/device_access.h"

#include <string.h>

static inline uint64_t bytes_between(int64_t first, int64_t end) {
    first = MAXIMUM(first, 0);
    end = MINIMUM(end, CPU_LINE_SIZE);
    return UINT64_MAX >> (CPU_LINE_SIZE - (end - first)) << first;
}

// Passes can also share a tracked resource that only argument buffers lead to. Metal orders those
// passes, so they do not race.
static bool is_untracked(struct cpu_device_checker *checker, uintptr_t address) {
    const struct backend_execution *execution = checker->reporter.execution->shared;
    struct cpu_memory_range byte = {address, address + 1};
    for (uint32_t i = 0; i < execution->object_count; i++) {
        if (cpu_ranges_overlap(checker->untracked, byte)) {
            break;
        }
        if (cpu_is_untracked(execution->objects[i])) {
            checker->untracked = cpu_range_of_resource(execution->objects[i]);
        }
    }
    return cpu_ranges_overlap(checker->untracked, byte);
}

// ---- Values

static uint32_t digest_at(const struct access *access, struct cpu_touch_layout layout,
                          uint32_t byte) {
    return access->digests[cpu_thread_at(layout, byte) - layout.first_thread];
}

static uint8_t value_at(const struct access *access, struct cpu_touch_layout layout,
                        uint32_t byte) {
    return (uint8_t)(digest_at(access, layout, byte) >> cpu_place_in_part(layout, byte) % 4 * 8);
}

static inline void store_values(const struct access *access, uint64_t bytes,
                                struct cpu_touch_layout layout, uint8_t *values) {
    uint32_t length = access->length;
    uint32_t step = layout.stride ? layout.stride : CPU_LINE_SIZE;
    if (bytes == UINT64_MAX && step == sizeof(uint32_t) && length == step) {
        memcpy(values, (const uint8_t *)access->digests - layout.origin, CPU_LINE_SIZE);
        return;
    }
    if ((length & (length - 1)) || (((uint32_t)layout.origin | step) & (length - 1))) {
        for (; bytes; bytes &= bytes - 1) {
            values[__builtin_ctzll(bytes)] = value_at(access, layout, __builtin_ctzll(bytes));
        }
        return;
    }
    uint32_t first = __builtin_ctzll(bytes);
    uint32_t end = CPU_LINE_SIZE - __builtin_clzll(bytes);
    const uint32_t *digest = access->digests + (layout.stride ? (first - layout.origin) / step : 0);
    for (uint8_t *to = values + first; to < values + end; to += step, digest++) {
        const uint32_t copies[] = {*digest, *digest, *digest, *digest};
        if (length == 1) {
            memcpy(to, copies, 1);
        } else if (length == 2) {
            memcpy(to, copies, 2);
        } else if (length == 4) {
            memcpy(to, copies, 4);
        } else if (length == 8) {
            memcpy(to, copies, 8);
        }
        for (uint32_t done = 0; done + sizeof copies <= length; done += sizeof copies) {
            memcpy(to + done, copies, sizeof copies);
        }
    }
}

// ---- Races

static bool kinds_conflict(enum cpu_record_kind a, enum cpu_record_kind b) {
    return (cpu_kind_writes(a) || cpu_kind_writes(b)) &&
           !(cpu_kind_is_atomic(a) && cpu_kind_is_atomic(b));
}

static uint32_t count_threads(const struct access *access, uint64_t bytes) {
    uint32_t lanes = 0;
    for (; bytes; bytes &= bytes - 1) {
        lanes |= 1U << cpu_thread_at(cpu_layout_of(&access->touch), __builtin_ctzll(bytes)) %
                           IR_LANE_COUNT;
    }
    return __builtin_popcount(lanes) * access->weight;
}

// Returns the bytes that it has reported as an error.
static uint64_t report(const struct access *access, const struct cpu_touch *earlier,
                       enum cpu_race_cause cause, uint64_t bytes, const uint8_t *values) {
    struct cpu_device_checker *checker = access->checker;
    if (cause == CPU_CAUSE_UNTRACKED &&
        !is_untracked(checker, access->line + __builtin_ctzll(bytes))) {
        return 0;
    }
    bool has_values = access->digests && earlier->kind == CPU_RECORD_WRITE &&
                      checker->accessors.items[earlier->accessor]->shader;
    uint64_t differing = has_values ? 0 : bytes;
    for (uint64_t left = has_values ? bytes : 0; left; left &= left - 1) {
        uint32_t byte = __builtin_ctzll(left);
        differing |=
            (uint64_t)(values[byte] != value_at(access, cpu_layout_of(&access->touch), byte))
            << byte;
    }
    bytes = differing ? differing : bytes;
    struct cpu_race race = {
        .cause = cause,
        .has_same_value = !differing,
        .line = access->line,
        .byte = __builtin_ctzll(bytes),
        .thread_count = count_threads(access, bytes),
        .earlier = earlier,
        .later = &access->touch,
        .record = access->record,
    };
    uint32_t place = cpu_place_in_part(cpu_layout_of(&access->touch), race.byte);
    if (has_values && access->length <= sizeof(uint32_t) && place <= race.byte &&
        race.byte - place + access->length <= CPU_LINE_SIZE) {
        race.values[0] = digest_at(access, cpu_layout_of(&access->touch), race.byte);
        memcpy(&race.values[1], values + race.byte - place, access->length);
    }
    cpu_report_race(checker, &race);
    return cause > CPU_CAUSE_NO_FENCES ? differing : 0;
}

// ---- Lines

// The bytes that already have touches of the access's own kind, which nothing orders before it.
struct peers {
    uint64_t once;
    uint64_t twice;
    uint64_t by_other_groups;
};

// Returns the bytes of the earlier touch that are no longer needed.
static uint64_t meet(const struct access *access, const struct cpu_touch *earlier,
                     const uint8_t *values, struct peers *peers, uint64_t *reported) {
    const struct cpu_touch *later = &access->touch;
    uint64_t overlap = earlier->bytes & later->bytes;
    bool conflicts = kinds_conflict(earlier->kind, later->kind);
    if (!conflicts && earlier->kind != later->kind) {
        return 0;
    }
    uint64_t unordered = overlap;
    enum cpu_race_cause cause = cpu_find_race_cause(access, earlier, &unordered);
    if (conflicts) {
        if (cause && (unordered & ~*reported)) {
            *reported |= report(access, earlier, cause, unordered & ~*reported, values);
        }
        return later->kind == CPU_RECORD_WRITE ? overlap : 0;
    }
    if (!cause) {
        return overlap;
    }
    const struct cpu_device_checker *checker = access->checker;
    if (checker->accessors.items[earlier->accessor]->command == checker->command) {
        if (earlier->group == later->group || !access->order) {
            peers->twice |= peers->once & unordered;
            peers->once |= unordered;
        } else {
            peers->by_other_groups |= unordered;
        }
    }
    return overlap & ~unordered;
}

// Returns the bytes for which the access has to be remembered.
static uint64_t compare(const struct access *access, struct cpu_history_line *line,
                        const uint8_t *values) {
    struct cpu_history *history = &access->checker->history;
    const struct cpu_touch *later = &access->touch;
    struct peers peers = {0};
    uint64_t reported = 0;
    uint64_t conflicting = 0;
    for (uint32_t *link = &line->first; *link;) {
        uint32_t number = *link;
        struct cpu_touch *earlier = &history->touches[number];
        if (earlier->bytes & later->bytes) {
            conflicting |= kinds_conflict(earlier->kind, later->kind) ? earlier->bytes : 0;
            earlier->bytes &= ~meet(access, earlier, values, &peers, &reported);
        }
        if (earlier->bytes) {
            link = &earlier->next;
        } else {
            *link = earlier->next;
            earlier->next = history->spare_touch;
            history->spare_touch = number;
        }
    }
    if (line->saturating_accessor != later->accessor || line->saturating_kind != later->kind) {
        line->saturating_accessor = later->accessor;
        line->saturating_kind = later->kind;
        line->saturated = 0;
    }
    uint64_t needless = peers.twice | line->saturated;
    line->saturated |= peers.by_other_groups & ~conflicting;
    // Next to a touch that it conflicts with, every access is compared, but few need to be
    // remembered.
    return later->bytes & ~needless & ~(peers.by_other_groups & conflicting);
}

// A thread that walks along a row extends its last touch.
static bool extends(const struct cpu_touch *last, const struct cpu_touch *touch,
                    struct cpu_touch_layout layout) {
    return !layout.stride && !cpu_layout_of(last).stride && last->source_id == touch->source_id &&
           cpu_layout_of(last).first_thread == layout.first_thread && last->group == touch->group &&
           last->time == touch->time && last->kind == touch->kind &&
           last->accessor == touch->accessor;
}

// What differs from line to line is passed in registers, and stored in the access only for a
// comparison. Reading it back would wait for earlier stores, which mostly miss the cache.
__attribute__((always_inline)) static inline void touch_line(struct access *access,
                                                             uintptr_t address, uint64_t bytes,
                                                             struct cpu_touch_layout layout) {
    struct cpu_history *history = &access->checker->history;
    struct cpu_page *page = cpu_history_page(history, address);
    if (!page) {
        access->checker->reporter.is_out_of_memory = true;
        return;
    }
    const struct cpu_touch *touch = &access->touch;
    size_t index = address / CPU_LINE_SIZE % CPU_PAGE_LINES;
    struct cpu_history_line *line = &page->lines[index];
    if (!(bytes & ~line->saturated) && line->saturating_accessor == touch->accessor &&
        line->saturating_kind == touch->kind) {
        return;
    }
    uint64_t kept = bytes;
    if (bytes & line->touched) {
        access->line = address;
        access->touch.bytes = bytes;
        access->touch.layout = cpu_pack_layout(layout);
        kept = compare(access, line, page->values[index]);
    }
    if (access->digests) {
        store_values(access, bytes, layout, page->values[index]);
    }
    line->touched |= kept;
    if (line->first && extends(&history->touches[line->first], touch, layout)) {
        history->touches[line->first].bytes |= kept;
    } else if (kept) {
        uint32_t number = cpu_history_new_touch(history);
        if (!number) {
            access->checker->reporter.is_out_of_memory = true;
            return;
        }
        history->touches[number] = (struct cpu_touch){kept,
                                                      line->first,
                                                      touch->group,
                                                      touch->time,
                                                      touch->source_id,
                                                      touch->kind,
                                                      touch->is_texel,
                                                      touch->accessor,
                                                      cpu_pack_layout(layout)};
        line->first = number;
    }
}

void cpu_touch_run(struct access *access, struct thread_run run) {
    const int32_t length = (int32_t)access->length;
    const int32_t stride = (int32_t)run.stride;
    uintptr_t line = run.address - run.address % CPU_LINE_SIZE;
    int32_t origin = (int32_t)(run.address % CPU_LINE_SIZE);
    int32_t next = origin; // The start of the first part that is not wholly before this line.
    int32_t end = origin + (int32_t)(run.count - 1) * stride + length;
    for (; end > 0; origin -= CPU_LINE_SIZE, next -= CPU_LINE_SIZE, end -= CPU_LINE_SIZE) {
        uint64_t bytes = 0;
        if (run.count == 1 || stride == length) {
            bytes = bytes_between(origin, end);
        } else {
            for (int32_t at = next; at < MINIMUM(end, CPU_LINE_SIZE); at += stride) {
                bytes |= bytes_between(at, at + length);
                next = at + length <= CPU_LINE_SIZE ? at + stride : at;
            }
        }
        if (bytes) {
            touch_line(
                access, line, bytes,
                (struct cpu_touch_layout){origin, run.count > 1 ? stride : 0, run.first_thread});
        }
        line += CPU_LINE_SIZE;
    }
}

void cpu_device_checker_check_range(struct cpu_device_checker *checker,
                                    struct cpu_memory_range range, bool is_write) {
    struct access access = {
        .checker = checker,
        .touch = {.kind = is_write ? CPU_RECORD_WRITE : CPU_RECORD_READ,
                  .accessor = checker->accessor},
        .weight = 1,
    };
    for (uintptr_t line = range.first - range.first % CPU_LINE_SIZE; line < range.end;
         line += CPU_LINE_SIZE) {
        touch_line(&access, line,
                   bytes_between((int64_t)(range.first - line), (int64_t)(range.end - line)),
                   (struct cpu_touch_layout){0});
    }
}
