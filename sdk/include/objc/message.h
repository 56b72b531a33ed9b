// Sending messages from C. Cast these functions to the type of the method before calling them.
#pragma once

#include <objc/runtime.h>

struct objc_super {
    __unsafe_unretained id receiver;
    Class super_class;
};

OBJC_EXPORT void objc_msgSend(void);
OBJC_EXPORT void objc_msgSend_fpret(void);
OBJC_EXPORT void objc_msgSendSuper(void);
// For results that are returned in memory.
OBJC_EXPORT void objc_msgSend_stret(void);
OBJC_EXPORT void objc_msgSendSuper_stret(void);
