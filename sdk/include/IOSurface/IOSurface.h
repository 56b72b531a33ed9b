#include <IOSurface/IOSurfaceRef.h>
