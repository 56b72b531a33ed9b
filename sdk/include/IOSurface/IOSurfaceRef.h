// Metal's declarations name this type. Pewter has no way to make one.
#pragma once

#include <CoreFoundation/CoreFoundation.h>

typedef struct __IOSurface *IOSurfaceRef;
