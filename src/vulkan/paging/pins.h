// Finds memory that the process has pinned for the kernel or a device to write, as io_uring's fixed
// buffers and RDMA do. Such writes make no page fault.
#pragma once

#include "base/common.h"

// A range of addresses that holds all pinned memory. Start it as zeros; it is filled in when first
// asked.
struct paging_pins {
    bool is_known;
    uintptr_t start, end;
};

bool paging_may_be_pinned(struct paging_pins *pins, const void *memory, uint64_t size);
