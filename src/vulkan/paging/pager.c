#include "vulkan/paging/pager.h"

#include "backend/thread.h"
#include "base/memory.h"
#include "vulkan/driver/gate.h"
#include "vulkan/paging/pages.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    // Reading a buffer this small from the device's memory takes no longer than a few faults.
    LONGEST_UNPAGED_BUFFER = 16 << 10,
    // Each paged buffer takes two mappings, of which Linux allows a process some 65,000.
    MOST_PAGED_BUFFERS = 8192,
};

struct vulkan_pager {
    struct paging_fault_source source;
    pthread_t thread;
    uint64_t longest_unpaged_buffer;
    atomic_uint buffer_count;
    // It guards the queue, what follows, and the state of the buffers. Whoever holds it touches no
    // memory of the program's, and waits for nothing but the device.
    pthread_mutex_t lock;
    struct paging_transfers transfers;
    struct vulkan_pages *first;
};

// ---- The paged buffers of all devices, by address

static pthread_mutex_t tree_lock = PTHREAD_MUTEX_INITIALIZER; // Taken after a pager's.
static void *tree;                                            // Of mappings.

// Ranges that overlap are equal.
static int compare_mappings(const void *first, const void *second) {
    const struct paging_mapping *a = first;
    const struct paging_mapping *b = second;
    return ((uintptr_t)a->contents >= (uintptr_t)b->contents + b->size) -
           ((uintptr_t)b->contents >= (uintptr_t)a->contents + a->size);
}

// Whether any paged buffer has some of those bytes. `own` is set to that buffer if it is the
// device's, or else to NULL.
static bool find_pages(const struct vulkan_device *device, uintptr_t address, uint64_t size,
                       struct vulkan_pages **own) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared.
    struct paging_mapping key = {(uint8_t *)address, .size = size};
    pthread_mutex_lock(&tree_lock);
    struct vulkan_pages *const *found = tfind(&key, &tree, compare_mappings);
    *own = found && (*found)->device == device ? *found : NULL;
    pthread_mutex_unlock(&tree_lock);
    return found != NULL;
}

// ---- The pager's thread

static void serve_fault(struct vulkan_device *device, struct paging_fault fault) {
    struct vulkan_pager *pager = device->pager;
    struct vulkan_visit visit;
    bool has_driver = vulkan_enter(&visit, NULL);
    pthread_mutex_lock(&pager->lock);
    struct vulkan_pages *pages = NULL;
    if (find_pages(device, fault.address, 1, &pages) && pages) {
        paging_give_to_host(&pager->source, has_driver ? &pager->transfers : NULL, pages, fault);
    }
    pthread_mutex_unlock(&pager->lock);
    paging_resume(&pager->source, fault.address);
    if (has_driver) {
        vulkan_leave(&visit);
    }
}

static void *serve_faults(void *context) {
    struct vulkan_device *device = context;
    for (struct paging_fault fault; paging_next_fault(&device->pager->source, &fault);) {
        serve_fault(device, fault);
    }
    return NULL;
}

static void destroy_pager(struct vulkan_device *device) {
    paging_release_transfers(&device->pager->transfers);
    paging_close_faults(&device->pager->source);
    pthread_mutex_destroy(&device->pager->lock);
    memory_free(device->pager);
    device->pager = NULL;
}

void vulkan_start_pager(struct vulkan_device *device) {
    const char *setting = getenv("PEWTER_VULKAN_PAGING");
    bool is_forced = setting && strcmp(setting, "all") == 0;
    bool is_off = setting && strcmp(setting, "off") == 0;
    bool is_wanted = is_forced || (!is_off && !device->common->info.has_unified_memory);
    struct vulkan_pager *pager = is_wanted ? memory_allocate(1, sizeof *pager) : NULL;
    if (!pager || !paging_open_faults(&pager->source)) {
        memory_free(pager);
        return;
    }
    vulkan_defer_signals();
    pthread_mutex_init(&pager->lock, NULL);
    pager->longest_unpaged_buffer = is_forced ? 0 : LONGEST_UNPAGED_BUFFER;
    device->pager = pager;
    if (!paging_initialize_transfers(device, &pager->transfers) ||
        !backend_start_thread(&pager->thread, serve_faults, device, NULL)) {
        destroy_pager(device);
    }
}

void vulkan_stop_pager(struct vulkan_device *device) {
    if (device->pager) {
        paging_stop_faults(&device->pager->source);
        pthread_join(device->pager->thread, NULL);
        destroy_pager(device);
    }
}

// ---- Buffers

bool vulkan_should_page(const pw_buffer *buffer) {
    const struct vulkan_pager *pager = vulkan_device_of(buffer)->pager;
    return pager && pager->buffer_count < MOST_PAGED_BUFFERS && !buffer->holds_inline_bytes &&
           buffer->descriptor.storage_mode == PW_STORAGE_MODE_SHARED && !buffer->descriptor.heap &&
           buffer->descriptor.length > pager->longest_unpaged_buffer;
}

static bool add_pages(struct vulkan_pager *pager, struct vulkan_pages *pages) {
    pthread_mutex_lock(&tree_lock);
    bool is_added = tsearch(pages, &tree, compare_mappings) != NULL;
    pthread_mutex_unlock(&tree_lock);
    if (is_added) {
        pages->next = pager->first;
        if (pages->next) {
            pages->next->previous = pages;
        }
        pager->first = pages;
        pager->buffer_count++;
    }
    return is_added;
}

bool vulkan_page_buffer(struct vulkan_device *device, struct vulkan_buffer *buffer, uint64_t size,
                        const pw_buffer_descriptor *descriptor) {
    struct vulkan_pager *pager = device->pager;
    struct vulkan_pages *pages =
        paging_create_pages(&pager->source, size, descriptor->bytes, descriptor->length);
    if (!pages) {
        return false;
    }
    pages->buffer = buffer;
    pages->device = device;
    pthread_mutex_lock(&pager->lock);
    bool is_added = add_pages(pager, pages);
    pthread_mutex_unlock(&pager->lock);
    if (!is_added) {
        paging_destroy_pages(pages);
        return false;
    }
    buffer->pages = pages;
    buffer->contents = pages->mapping.contents;
    return true;
}

// This may have to wait: an upload can be running for commands that only might have used the
// buffer, and so do not retain it.
void vulkan_unpage_buffer(struct vulkan_buffer *buffer) {
    struct vulkan_pages *pages = buffer->pages;
    if (!pages) {
        return;
    }
    struct vulkan_pager *pager = pages->device->pager;
    pthread_mutex_lock(&pager->lock);
    paging_await_batch(&pager->transfers, pages->last_batch);
    *(pages->previous ? &pages->previous->next : &pager->first) = pages->next;
    if (pages->next) {
        pages->next->previous = pages->previous;
    }
    pager->buffer_count--;
    pthread_mutex_lock(&tree_lock);
    tdelete(pages, &tree, compare_mappings);
    pthread_mutex_unlock(&tree_lock);
    pthread_mutex_unlock(&pager->lock);
    paging_destroy_pages(pages);
}

bool vulkan_borrow_pages(const pw_buffer *buffer, pw_error *error) {
    struct vulkan_device *device = vulkan_device_of(buffer);
    uintptr_t address = (uintptr_t)buffer->contents;
    uint64_t length = buffer->descriptor.length;
    struct vulkan_pages *pages = NULL;
    if (!find_pages(device, address, length, &pages)) {
        return true;
    }
    uint64_t start = pages ? address - (uintptr_t)pages->mapping.contents : 0;
    if (!pages || start > pages->mapping.size || length > pages->mapping.size - start) {
        return vulkan_refuse(device, error,
                             "buffers over memory that is only partly in a shared buffer, or is in "
                             "one of another device");
    }
    *(struct vulkan_buffer *)buffer->native =
        (struct vulkan_buffer){.handle = pages->buffer->handle,
                               .contents = buffer->contents,
                               .address = pages->buffer->address + start,
                               .size = pages->buffer->size,
                               .start = start,
                               .pages = pages,
                               .is_borrowed = true};
    vulkan_list_buffer(buffer);
    return true;
}

// ---- Commands

void vulkan_use_pages(struct arena *arena, struct vulkan_paged_uses *uses,
                      const struct backend_object *resource, bool is_written) {
    const struct backend_object *owner = backend_memory_owner(resource);
    struct vulkan_pages *pages =
        owner->kind == BACKEND_OBJECT_BUFFER
            ? ((const struct vulkan_buffer *)((const pw_buffer *)owner)->native)->pages
            : NULL;
    if (pages && !is_written) {
        ARRAY_PUSH(arena, &uses->read, pages);
    } else if (pages && !map_get_pointer(&uses->is_written, pages)) {
        map_set_pointer(arena, &uses->is_written, pages, pages);
        ARRAY_PUSH(arena, &uses->written, pages);
    }
}

static bool give_to_device(struct vulkan_pager *pager, const struct vulkan_paged_uses *uses) {
    struct paging_pins pins = {0};
    bool are_given = true;
    for (struct vulkan_pages *pages = pager->first; pages && uses->reads_any; pages = pages->next) {
        are_given &= paging_give_to_device(&pager->transfers, &pins, pages, uses->writes_any);
    }
    ARRAY_FOR_EACH(pages, &uses->read) {
        are_given &= paging_give_to_device(&pager->transfers, &pins, *pages, false);
    }
    ARRAY_FOR_EACH(pages, &uses->written) {
        are_given &= paging_give_to_device(&pager->transfers, &pins, *pages, true);
    }
    paging_send_batch(&pager->transfers);
    return are_given;
}

VkResult vulkan_submit_to_queue(struct vulkan_device *device, VkCommandBuffer commands,
                                VkFence fence, const struct vulkan_paged_uses *uses,
                                struct backend_execution *execution) {
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = commands ? 1 : 0,
                         .pCommandBuffers = &commands};
    struct vulkan_pager *pager = device->pager;
    if (!pager) {
        return vkQueueSubmit(device->queue, 1, &info, fence);
    }
    pthread_mutex_lock(&pager->lock);
    pager->transfers.execution = execution;
    bool is_pinned = commands && !give_to_device(pager, uses);
    pager->transfers.execution = NULL;
    VkResult result = commands && device->is_lost ? VK_ERROR_DEVICE_LOST
                      : is_pinned                 ? VULKAN_ERROR_PINNED
                                                  : vkQueueSubmit(device->queue, 1, &info, fence);
    pthread_mutex_unlock(&pager->lock);
    return result;
}
