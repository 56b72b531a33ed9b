#include "vulkan/paging/mappings.h"

#include "vulkan/paging/parallel.h"
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// What the headers of older kernels lack.
enum {
    NEW_FROM_DEVICE_FILE = _IO(0xAA, 0),
    FEATURE_PROTECTS_SHARED_MEMORY = 1 << 12,
    FEATURE_OF_LINUX_6_4 = 1 << 13, // Linux 6.4 also added the next, which has no feature bit.
    CONTINUE_WRITE_PROTECTED = 1 << 1,
    ADVICE_DROP_EVEN_IF_LOCKED = 24,
};

static int create_fault_file(void) {
    const int flags = O_CLOEXEC | O_NONBLOCK;
    int file = (int)syscall(SYS_userfaultfd, flags);
    int device = file < 0 ? open("/dev/userfaultfd", O_RDWR | O_CLOEXEC) : -1;
    if (device >= 0) {
        file = ioctl(device, NEW_FROM_DEVICE_FILE, flags);
        close(device);
    }
    return file;
}

bool paging_open_faults(struct paging_fault_source *source) {
    struct uffdio_api handshake = {UFFD_API, UFFD_FEATURE_MISSING_SHMEM | UFFD_FEATURE_MINOR_SHMEM |
                                                 FEATURE_PROTECTS_SHARED_MEMORY |
                                                 FEATURE_OF_LINUX_6_4};
    *source = (struct paging_fault_source){create_fault_file(), eventfd(0, EFD_CLOEXEC)};
    if (source->faults < 0 || source->stop < 0 ||
        ioctl(source->faults, UFFDIO_API, &handshake) != 0) {
        paging_close_faults(source);
        return false;
    }
    return true;
}

void paging_close_faults(const struct paging_fault_source *source) {
    if (source->faults >= 0) {
        close(source->faults);
    }
    if (source->stop >= 0) {
        close(source->stop);
    }
}

bool paging_next_fault(const struct paging_fault_source *source, struct paging_fault *fault) {
    struct uffd_msg message;
    while (read(source->faults, &message, sizeof message) != sizeof message) {
        struct pollfd files[] = {{source->faults, POLLIN}, {source->stop, POLLIN}};
        if (poll(files, COUNT_OF(files), -1) > 0 && files[1].revents) {
            return false;
        }
    }
    *fault = (struct paging_fault){message.arg.pagefault.address,
                                   message.arg.pagefault.flags & UFFD_PAGEFAULT_FLAG_WRITE};
    return true;
}

void paging_stop_faults(const struct paging_fault_source *source) {
    eventfd_write(source->stop, 1);
}

void paging_resume(const struct paging_fault_source *source, uintptr_t address) {
    uint64_t page = getpagesize();
    ioctl(source->faults, UFFDIO_WAKE, &(struct uffdio_range){address / page * page, page});
}

// The child of a fork has no thread to serve its faults, and must not read stale data instead, so
// it does not inherit the mapping. After `mlockall`, new pages would be shown from the start.
static bool watch(const struct paging_fault_source *source, const struct paging_mapping *mapping) {
    struct uffdio_register request = {{(uintptr_t)mapping->contents, mapping->size},
                                      UFFDIO_REGISTER_MODE_MISSING | UFFDIO_REGISTER_MODE_MINOR |
                                          UFFDIO_REGISTER_MODE_WP};
    return madvise(mapping->contents, mapping->size, MADV_DONTFORK) == 0 &&
           madvise(mapping->backing, mapping->size, MADV_DONTFORK) == 0 &&
           ioctl(source->faults, UFFDIO_REGISTER, &request) == 0 &&
           madvise(mapping->contents, mapping->size, ADVICE_DROP_EVEN_IF_LOCKED) == 0;
}

bool paging_map(const struct paging_fault_source *source, uint64_t size,
                struct paging_mapping *mapping) {
    void *backing =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (backing == MAP_FAILED) {
        return false;
    }
    // An old size of 0 makes a second mapping of the same pages.
    void *contents = mremap(backing, 0, size, MREMAP_MAYMOVE);
    *mapping = (struct paging_mapping){contents, backing, size};
    if (contents == MAP_FAILED || !watch(source, mapping)) {
        paging_unmap(mapping);
        return false;
    }
    return true;
}

void paging_unmap(const struct paging_mapping *mapping) {
    if (mapping->contents != MAP_FAILED) {
        munmap(mapping->contents, mapping->size);
    }
    munmap(mapping->backing, mapping->size);
}

// The pages are shared, so they keep their bytes.
static bool hide_part(const void *start, uint64_t offset, uint64_t size) {
    return madvise((uint8_t *)start + offset, size, ADVICE_DROP_EVEN_IF_LOCKED) == 0;
}

bool paging_hide(const struct paging_mapping *mapping, uint64_t offset, uint64_t size) {
    return paging_in_parallel(hide_part, mapping->contents + offset, size);
}

static bool populate_part(const void *start, uint64_t offset, uint64_t size) {
    return madvise((uint8_t *)start + offset, size, MADV_POPULATE_WRITE) == 0;
}

void paging_populate(const struct paging_mapping *mapping, uint64_t offset, uint64_t size) {
    paging_in_parallel(populate_part, mapping->backing + offset, size);
}

struct showing {
    int faults;
    uintptr_t start;
    uint64_t mode;
};

static bool show_part(const void *context, uint64_t offset, uint64_t size) {
    const struct showing *showing = context;
    struct uffdio_continue request = {{showing->start + offset, size}, showing->mode};
    return ioctl(showing->faults, UFFDIO_CONTINUE, &request) == 0;
}

void paging_show(const struct paging_fault_source *source, const struct paging_mapping *mapping,
                 uint64_t offset, uint64_t size, bool is_writable) {
    struct showing showing = {source->faults, (uintptr_t)mapping->contents + offset,
                              is_writable ? 0 : CONTINUE_WRITE_PROTECTED};
    paging_in_parallel(show_part, &showing, size);
}
