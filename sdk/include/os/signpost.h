// Signposts mark time for a profiler. They are turned off, as on a Mac when none is attached.
#pragma once

#include <os/log.h>

typedef uint64_t os_signpost_id_t;

#define OS_SIGNPOST_ID_NULL ((os_signpost_id_t)0)
#define OS_SIGNPOST_ID_EXCLUSIVE ((os_signpost_id_t)0xeeeeb0b5b2b2eeee)

#define os_signpost_enabled(log) ((void)(log), false)
#define os_signpost_id_generate(log) ((void)(log), OS_SIGNPOST_ID_NULL)
#define os_signpost_id_make_with_pointer(log, pointer) os_signpost_id_generate(log)
#define os_signpost_event_emit(log, identifier, ...) ((void)(log), (void)(identifier))
#define os_signpost_interval_begin os_signpost_event_emit
#define os_signpost_interval_end os_signpost_event_emit
