// Mach's clock and virtual memory, and what it tells a task about its own memory.
#pragma once

#include <objc/objc.h>
#include <stdint.h>

typedef int kern_return_t;
typedef int integer_t;
typedef unsigned natural_t;
typedef natural_t mach_port_t;
typedef natural_t mach_msg_type_number_t;
typedef mach_port_t task_t;
typedef mach_port_t task_id_token_t;
typedef mach_port_t vm_map_t;
typedef uintptr_t vm_address_t;
typedef uintptr_t vm_offset_t;
typedef uintptr_t vm_size_t;
typedef uint64_t mach_vm_size_t;

#define KERN_SUCCESS 0
#define KERN_NO_SPACE 3
#define KERN_INVALID_ARGUMENT 4
#define KERN_FAILURE 5

OBJC_EXPORT const char *mach_error_string(kern_return_t error);

// A tick is a nanosecond.
typedef struct mach_timebase_info {
    uint32_t numer;
    uint32_t denom;
} mach_timebase_info_data_t, *mach_timebase_info_t;

OBJC_EXPORT kern_return_t mach_timebase_info(mach_timebase_info_t info);
OBJC_EXPORT uint64_t mach_absolute_time(void);
OBJC_EXPORT uint64_t mach_continuous_time(void);
OBJC_EXPORT kern_return_t mach_wait_until(uint64_t deadline);

#define VM_FLAGS_FIXED 0
#define VM_FLAGS_ANYWHERE 1
#define mach_task_self() ((mach_port_t)1)
#ifndef PAGE_SIZE
#define PAGE_SIZE vm_page_size
#endif
#define trunc_page(size) ((size) & ~vm_page_mask)
#define round_page(size) trunc_page((size) + vm_page_mask)

OBJC_EXPORT vm_size_t vm_page_size;
OBJC_EXPORT vm_size_t vm_page_mask;
OBJC_EXPORT kern_return_t vm_allocate(vm_map_t task, vm_address_t *address, vm_size_t size,
                                      int flags);
OBJC_EXPORT kern_return_t vm_deallocate(vm_map_t task, vm_address_t address, vm_size_t size);

typedef integer_t *task_info_t;
typedef struct mach_task_basic_info {
    mach_vm_size_t virtual_size;
    mach_vm_size_t resident_size;
    mach_vm_size_t resident_size_max;
} mach_task_basic_info_data_t;

#define MACH_TASK_BASIC_INFO 20
#define MACH_TASK_BASIC_INFO_COUNT \
    ((mach_msg_type_number_t)(sizeof(struct mach_task_basic_info) / sizeof(natural_t)))

OBJC_EXPORT kern_return_t task_info(task_t task, natural_t flavor, task_info_t info,
                                    mach_msg_type_number_t *count);
