// Facts about the machine.
#pragma once

#include <stddef.h>

size_t machine_processors(void);
// Those that this process may run on.
size_t machine_usable_processors(void);
size_t machine_memory(void);
