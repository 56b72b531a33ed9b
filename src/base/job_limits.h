// How large a job may be. The job reader refuses more, and a capture ends before it.
#pragma once

#define JOB_FILE_LIMIT (64 << 20)
#define JOB_NODE_LIMIT (1 << 22) // Counted as if every alias were written out.
#define JOB_DEPTH_LIMIT 64
