// CoreFoundation's functions, and CoreGraphics' colour spaces, over Foundation's objects.
#include "sdk/foundation/strings.h"

#include <CoreGraphics/CGColorSpace.h>

static const void *not_null(CFTypeRef object, const char *function) {
    if (!object) {
        sdk_abort("%s was called with NULL", function);
    }
    return object;
}

CFTypeRef CFRetain(CFTypeRef object) {
    return native_retain(not_null(object, __func__));
}

void CFRelease(CFTypeRef object) {
    native_release(not_null(object, __func__));
}

CFTypeRef CFAutorelease(CFTypeRef object) {
    return native_autorelease(not_null(object, __func__));
}

CFIndex CFGetRetainCount(CFTypeRef object) {
    return SEND(CFIndex, object, "retainCount");
}

Boolean CFEqual(CFTypeRef first, CFTypeRef second) {
    return objects_equal(first, second);
}

CFHashCode CFHash(CFTypeRef object) {
    return SEND(CFHashCode, object, "hash");
}

void CFShow(CFTypeRef object) {
    fprintf(stderr, "%s\n", ns_describe(object));
}

static NSStringEncoding string_encoding(CFStringEncoding encoding) {
    switch (encoding) {
    case kCFStringEncodingUTF8:
        return NSUTF8StringEncoding;
    case kCFStringEncodingASCII:
        return NSASCIIStringEncoding;
    case kCFStringEncodingISOLatin1:
        return NSISOLatin1StringEncoding;
    default:
        sdk_unsupported("CFStringEncoding %#x", encoding);
    }
}

CFStringRef __CFStringMakeConstantString(const char *text) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct table constants = {.keys = &text_keys};
    HOLD_LOCK(&lock);
    struct NSString *string = table_get(&constants, text);
    if (!string) {
        string = ns_string(text);
        string->base.references = ENDLESS_REFERENCES;
        table_insert(&constants, ns_string_text(string))->value = string;
    }
    return (CFStringRef)string;
}

CFStringRef CFStringCreateWithCString(CFAllocatorRef allocator, const char *text,
                                      CFStringEncoding encoding) {
    (void)allocator;
    return NEW_AS(NSString, NSString_initWithCString_encoding, text, string_encoding(encoding));
}

CFIndex CFStringGetLength(CFStringRef string) {
    return (CFIndex)span_of(string).length;
}

const char *CFStringGetCStringPtr(CFStringRef string, CFStringEncoding encoding) {
    return NSString_cStringUsingEncoding((void *)string, string_encoding(encoding));
}

Boolean CFStringGetCString(CFStringRef string, char *buffer, CFIndex size,
                           CFStringEncoding encoding) {
    return size > 0 && NSString_getCString_maxLength_encoding((void *)string, buffer, size,
                                                              string_encoding(encoding));
}

CFDataRef CFDataCreate(CFAllocatorRef allocator, const UInt8 *bytes, CFIndex length) {
    (void)allocator;
    return NEW_AS(NSData, NSData_initWithBytes_length, bytes, length);
}

const UInt8 *CFDataGetBytePtr(CFDataRef data) {
    return SEND(const UInt8 *, data, "bytes");
}

CFIndex CFDataGetLength(CFDataRef data) {
    return SEND(CFIndex, data, "length");
}

CFIndex CFArrayGetCount(CFArrayRef array) {
    return (CFIndex)ns_array_count(array);
}

const void *CFArrayGetValueAtIndex(CFArrayRef array, CFIndex index) {
    return ns_array_at(array, index);
}

CFIndex CFDictionaryGetCount(CFDictionaryRef dictionary) {
    return SEND(CFIndex, dictionary, "count");
}

const void *CFDictionaryGetValue(CFDictionaryRef dictionary, const void *key) {
    return ns_dictionary_get(dictionary, key);
}

CFURLRef CFURLCreateFromFileSystemRepresentation(CFAllocatorRef allocator, const UInt8 *path,
                                                 CFIndex length, Boolean is_directory) {
    (void)allocator;
    return NEW_AS(NSURL, NSURL_initFileURLWithPath_isDirectory,
                  ns_string_format("%.*s", (int)length, path), is_directory);
}

Boolean CFURLGetFileSystemRepresentation(CFURLRef url, Boolean resolve, UInt8 *buffer,
                                         CFIndex size) {
    (void)resolve;
    return url && CFStringGetCString(file_path_of((void *)url), (char *)buffer, size,
                                     kCFStringEncodingUTF8);
}

CFBundleRef CFBundleGetMainBundle(void) {
    return NSBundle_class_mainBundle(Nil);
}

CFURLRef CFBundleCopyResourcesDirectoryURL(CFBundleRef bundle) {
    return native_retain(NSBundle_resourceURL((void *)bundle));
}

CFURLRef CFBundleCopyResourceURL(CFBundleRef bundle, CFStringRef name, CFStringRef type,
                                 CFStringRef folder) {
    return native_retain(NSBundle_URLForResource_withExtension_subdirectory(
        (void *)bundle, (void *)name, (void *)type, (void *)folder));
}

#define COLOR_SPACE(name)                                                 \
    static struct constant_string name##_literal = NATIVE_LITERAL(#name); \
    const CFStringRef name = (CFStringRef)&name##_literal

COLOR_SPACE(kCGColorSpaceSRGB);
COLOR_SPACE(kCGColorSpaceLinearSRGB);
COLOR_SPACE(kCGColorSpaceExtendedSRGB);
COLOR_SPACE(kCGColorSpaceExtendedLinearSRGB);
COLOR_SPACE(kCGColorSpaceDisplayP3);
COLOR_SPACE(kCGColorSpaceExtendedLinearDisplayP3);
COLOR_SPACE(kCGColorSpaceGenericRGBLinear);

// A colour space is represented by the string of its name.
CGColorSpaceRef CGColorSpaceCreateWithName(CFStringRef name) {
    return native_copy(name);
}

CGColorSpaceRef CGColorSpaceCreateDeviceRGB(void) {
    return NATIVE_STRING("kCGColorSpaceDeviceRGB");
}

CGColorSpaceRef CGColorSpaceCreateDeviceGray(void) {
    return NATIVE_STRING("kCGColorSpaceDeviceGray");
}

CFStringRef CGColorSpaceGetName(CGColorSpaceRef space) {
    return (CFStringRef)space;
}

CGColorSpaceRef CGColorSpaceRetain(CGColorSpaceRef space) {
    return native_retain(space);
}

void CGColorSpaceRelease(CGColorSpaceRef space) {
    native_release(space);
}
