// A thread that calls a function sixty times a second. It is all that Pewter has of CoreVideo.
#pragma once

#include <CoreGraphics/CGDirectDisplay.h>

typedef struct CVDisplayLink *CVDisplayLinkRef;
typedef uint64_t CVOptionFlags;
typedef int32_t CVReturn;
enum {
    kCVReturnSuccess = 0,
    kCVReturnError = -6660,
    kCVReturnInvalidArgument = -6661,
    kCVReturnDisplayLinkAlreadyRunning = -6671,
    kCVReturnDisplayLinkNotRunning = -6672,
    kCVReturnDisplayLinkCallbacksNotSet = -6673,
};

typedef struct {
    uint32_t version;
    int32_t videoTimeScale;
    int64_t videoTime;
    uint64_t hostTime;
    double rateScalar;
    int64_t videoRefreshPeriod;
    uint64_t flags;
} CVTimeStamp;

typedef CVReturn (*CVDisplayLinkOutputCallback)(CVDisplayLinkRef link, const CVTimeStamp *now,
                                                const CVTimeStamp *output, CVOptionFlags flags,
                                                CVOptionFlags *result_flags, void *context);

CF_EXPORT CVReturn CVDisplayLinkCreateWithActiveCGDisplays(CVDisplayLinkRef *link);
CF_EXPORT CVReturn CVDisplayLinkCreateWithCGDisplay(CGDirectDisplayID display,
                                                    CVDisplayLinkRef *link);
CF_EXPORT CVReturn CVDisplayLinkSetCurrentCGDisplay(CVDisplayLinkRef link,
                                                    CGDirectDisplayID display);
CF_EXPORT CVReturn CVDisplayLinkSetOutputCallback(CVDisplayLinkRef link,
                                                  CVDisplayLinkOutputCallback callback,
                                                  void *context);
CF_EXPORT CVReturn CVDisplayLinkStart(CVDisplayLinkRef link);
CF_EXPORT CVReturn CVDisplayLinkStop(CVDisplayLinkRef link);
CF_EXPORT Boolean CVDisplayLinkIsRunning(CVDisplayLinkRef link);
CF_EXPORT double CVDisplayLinkGetActualOutputVideoRefreshPeriod(CVDisplayLinkRef link);
CF_EXPORT CVDisplayLinkRef CVDisplayLinkRetain(CVDisplayLinkRef link);
CF_EXPORT void CVDisplayLinkRelease(CVDisplayLinkRef link);
