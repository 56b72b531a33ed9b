// Memory whose page faults are served by a thread of Pewter's, through Linux's userfaultfd.
//
// Unlike mprotect, that needs no signal handler, and a system call that meets a missing page waits
// for it instead of failing.
#pragma once

#include "base/common.h"

// The same pages at two addresses.
struct paging_mapping {
    uint8_t *contents; // The program's view. Touching a page faults, unless it has been shown.
    uint8_t *backing;  // The pager's view, which never faults.
    uint64_t size;
};

struct paging_fault_source {
    int faults;
    int stop;
};

struct paging_fault {
    uintptr_t address;
    bool is_write;
};

// Fails before Linux 6.4, and in a process that may not handle the faults of system calls.
bool paging_open_faults(struct paging_fault_source *source);
void paging_close_faults(const struct paging_fault_source *source);

// Waits for a fault. Returns false once `paging_stop_faults` has been called.
bool paging_next_fault(const struct paging_fault_source *source, struct paging_fault *fault);
void paging_stop_faults(const struct paging_fault_source *source);

// Lets the threads that wait for that page try again.
void paging_resume(const struct paging_fault_source *source, uintptr_t address);

// The new mapping is all zeros, and hidden. `size` is whole pages.
bool paging_map(const struct paging_fault_source *source, uint64_t size,
                struct paging_mapping *mapping);
void paging_unmap(const struct paging_mapping *mapping);

// Once this has succeeded, no thread reaches those pages without a fault.
bool paging_hide(const struct paging_mapping *mapping, uint64_t offset, uint64_t size);

// Makes the pages exist, which is quicker than a fault for each. Only then can they be shown.
void paging_populate(const struct paging_mapping *mapping, uint64_t offset, uint64_t size);

// Shows pages that are hidden. Any that it fails to show just fault again.
void paging_show(const struct paging_fault_source *source, const struct paging_mapping *mapping,
                 uint64_t offset, uint64_t size, bool is_writable);
