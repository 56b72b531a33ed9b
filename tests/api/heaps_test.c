// Heaps against a map of their blocks, and what shaders reach through heaps and residency sets.
#include "fixture.h"

#include "base/numbers/random.h"

enum {
    BLOCK_COUNT = 200,
    SLOT_COUNT = 60,
};

struct model {
    pw_heap *heap;
    uint64_t block; // The size of a block, which is also the alignment of buffers.
    int users[BLOCK_COUNT];
    pw_buffer *buffers[SLOT_COUNT];
    bool is_aliasable[SLOT_COUNT];
};

static void count_user(struct model *model, int slot, int step) {
    const pw_buffer *buffer = model->buffers[slot];
    uint64_t first = pw_resource_heap_offset(buffer) / model->block;
    for (uint64_t i = 0; i < pw_buffer_length(buffer) / model->block && !model->is_aliasable[slot];
         i++) {
        model->users[first + i] += step;
    }
}

// Returns the first multiple of `step` at which `length` blocks are free, or -1.
static int first_fit(const struct model *model, int length, int step) {
    for (int first = 0; first + length <= BLOCK_COUNT; first += step) {
        int free = 0;
        while (free < length && model->users[first + free] == 0) {
            free++;
        }
        if (free == length) {
            return first;
        }
    }
    return -1;
}

static void check_sizes(const struct model *model) {
    uint64_t used = 0;
    for (int i = 0; i < BLOCK_COUNT; i++) {
        used += model->users[i] > 0;
    }
    assert_int_equal(pw_heap_used_size(model->heap), used * model->block);
    for (int step = 1; step <= 4; step *= 4) {
        int largest =
            (int)(pw_heap_max_available_size(model->heap, step * model->block) / model->block);
        assert_true(first_fit(model, largest, step) >= 0 &&
                    first_fit(model, largest + 1, step) < 0);
    }
}

static void add_buffer(struct model *model, int slot, uint64_t *seed) {
    int length = 1 + (int)(random_next(seed) % 9);
    bool is_placed = pw_heap_get_descriptor(model->heap)->type == PW_HEAP_TYPE_PLACEMENT;
    int first =
        is_placed ? (int)(random_next(seed) % (BLOCK_COUNT - length)) : first_fit(model, length, 1);
    pw_buffer_descriptor descriptor = {.length = length * model->block,
                                       .heap = model->heap,
                                       .heap_offset = is_placed ? first * model->block : 0};
    model->buffers[slot] = pw_buffer_create(device, &descriptor, NULL);
    model->is_aliasable[slot] = false;
    assert_int_equal(model->buffers[slot] != NULL, first >= 0);
    if (model->buffers[slot]) {
        assert_int_equal(pw_resource_heap_offset(model->buffers[slot]), first * model->block);
        count_user(model, slot, 1);
    }
}

TEST(a_heap_agrees_with_a_map_of_its_blocks) {
    uint64_t seed = 1;
    for (pw_heap_type type = PW_HEAP_TYPE_AUTOMATIC; type <= PW_HEAP_TYPE_PLACEMENT; type++) {
        struct model model = {.block = pw_heap_buffer_size_and_align(device, 1).align};
        pw_heap_descriptor descriptor = {.size = BLOCK_COUNT * model.block, .type = type};
        model.heap = keep(pw_heap_create(device, &descriptor, &error));
        for (int turn = 0; turn < 5000; turn++) {
            int slot = (int)(random_next(&seed) % SLOT_COUNT);
            if (!model.buffers[slot]) {
                add_buffer(&model, slot, &seed);
            } else if (turn % 4 == 0) {
                count_user(&model, slot, -1);
                model.is_aliasable[slot] = true;
                pw_buffer_make_aliasable(model.buffers[slot]);
            } else if (turn % 4 == 1) {
                count_user(&model, slot, -1);
                pw_release(model.buffers[slot]);
                model.buffers[slot] = NULL;
            }
            check_sizes(&model);
        }
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            pw_release(model.buffers[slot]);
        }
    }
}

// The address goes through the thread's own memory as an integer.
static const char reader[] = "kernel void compute(device ulong *words) {\n"
                             "    ulong addresses[4] = {};\n"
                             "    addresses[words[2]] = words[1];\n"
                             "    words[0] = *((device uint *thread *)addresses)[words[3]];\n"
                             "}";

static pw_buffer *make_pointed_at(pw_heap *heap, pw_buffer *words) {
    pw_buffer_descriptor descriptor = {.length = 4, .bytes = &(uint32_t){7}, .heap = heap};
    pw_buffer *buffer = keep(pw_buffer_create(device, &descriptor, &error));
    ((uint64_t *)pw_buffer_contents(words))[1] = pw_buffer_gpu_address(buffer);
    return buffer;
}

TEST(using_a_heap_again_declares_its_new_resources) {
    pw_heap *heap = keep(pw_heap_create(device, &(pw_heap_descriptor){.size = 1 << 16}, &error));
    pw_buffer *words = make_buffer(32, NULL);
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder *encoder = begin_compute(commands, make_kernel(reader), words);
    pw_compute_encoder_use_heap(encoder, heap);
    make_pointed_at(heap, words);
    pw_compute_encoder_use_heap(encoder, heap);
    end_with_one_thread(encoder);
    run(commands);
    assert_int_equal(word_of(words, 0), 7);
}

TEST(a_resident_buffer_is_reached_by_any_pointer) {
    pw_residency_set *set = keep(pw_residency_set_create(device, NULL, &error));
    pw_buffer *words = make_buffer(32, NULL);
    assert_true(pw_residency_set_add(set, make_pointed_at(NULL, words), &error));
    pw_residency_set_commit(set);
    pw_command_buffer *commands = make_commands();
    pw_command_buffer_use_residency_set(commands, set);
    end_with_one_thread(begin_compute(commands, make_kernel(reader), words));
    run(commands);
    assert_int_equal(word_of(words, 0), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        API_TEST(a_heap_agrees_with_a_map_of_its_blocks),
        API_TEST(using_a_heap_again_declares_its_new_resources),
        API_TEST(a_resident_buffer_is_reached_by_any_pointer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
