#include <CoreVideo/CVDisplayLink.h>
