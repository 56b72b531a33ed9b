// Logging. Faults, errors and default messages go to standard error; the rest are turned off.
#pragma once

#include <dispatch/dispatch.h>

OS_OBJECT_DECLARE(os_log);

typedef uint8_t os_log_type_t;
enum {
    OS_LOG_TYPE_DEFAULT = 0,
    OS_LOG_TYPE_INFO = 1,
    OS_LOG_TYPE_DEBUG = 2,
    OS_LOG_TYPE_ERROR = 16,
    OS_LOG_TYPE_FAULT = 17,
};

#define OS_LOG_DEFAULT pewter_default_log()
#define OS_LOG_DISABLED ((os_log_t)NULL)
#define OS_LOG_CATEGORY_POINTS_OF_INTEREST "PointsOfInterest"

OBJC_EXPORT os_log_t pewter_default_log(void);
OBJC_EXPORT os_log_t os_log_create(const char *subsystem,
                                   const char *category) OBJC_RETURNS_RETAINED;
OBJC_EXPORT bool os_log_type_enabled(os_log_t log, os_log_type_t type);
OBJC_EXPORT void os_log_with_type(os_log_t log, os_log_type_t type, const char *format, ...);

#define os_log(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEFAULT, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, OS_LOG_TYPE_INFO, __VA_ARGS__)
#define os_log_debug(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEBUG, __VA_ARGS__)
#define os_log_error(log, ...) os_log_with_type(log, OS_LOG_TYPE_ERROR, __VA_ARGS__)
#define os_log_fault(log, ...) os_log_with_type(log, OS_LOG_TYPE_FAULT, __VA_ARGS__)
