// Strings as paths. Results have no doubled slashes, and no slash at the end.
#include "sdk/foundation/collections.h"
#include "sdk/foundation/strings.h"

#define DOT NATIVE_STRING(".")

// The names in a path, after "/" if it is absolute.
static struct NSArray *components_of(struct NSString *path) {
    struct NSMutableArray *names = NSString_componentsSeparatedByString(path, SLASH);
    NSMutableArray_removeObject(names, NATIVE_STRING(""));
    if (NSString_hasPrefix(path, SLASH)) {
        NSMutableArray_insertObject_atIndex(names, SLASH, 0);
    }
    return &names->base;
}

static void *join(struct NSArray *components) {
    void *path = NSArray_componentsJoinedByString(components, SLASH);
    return NSString_hasPrefix(path, NATIVE_STRING("//")) ? NSString_substringFromIndex(path, 1)
                                                         : path;
}

static void *tidy(struct NSString *path) {
    return join(components_of(path));
}

void *NSString_class_pathWithComponents(Class self, struct NSArray *components) {
    (void)self;
    return tidy(NSArray_componentsJoinedByString(required(components), SLASH));
}

void *NSString_pathComponents(struct NSString *self) {
    struct NSArray *components = components_of(self);
    if (span_of(self).length > 1 && NSString_hasSuffix(self, SLASH)) {
        ns_array_add(components, SLASH);
    }
    return components;
}

void *NSString_lastPathComponent(struct NSString *self) {
    void *last = NSArray_lastObject(components_of(self));
    return last ? last : NATIVE_STRING("");
}

// The dot that begins a hidden file's name starts no extension.
void *NSString_pathExtension(struct NSString *self) {
    void *name = NSString_lastPathComponent(self);
    NSRange dot = NSString_rangeOfString_options(name, DOT, NSBackwardsSearch);
    return dot.length && dot.location ? NSString_substringFromIndex(name, NSMaxRange(dot))
                                      : NATIVE_STRING("");
}

void *NSString_stringByDeletingPathExtension(struct NSString *self) {
    void *path = tidy(self);
    size_t length = span_of(NSString_pathExtension(self)).length;
    return length ? NSString_substringToIndex(path, span_of(path).length - length - 1) : path;
}

static void remove_last_name(struct NSArray *components) {
    if (!objects_equal(NSArray_lastObject(components), SLASH)) {
        NSMutableArray_removeLastObject((struct NSMutableArray *)components);
    }
}

void *NSString_stringByDeletingLastPathComponent(struct NSString *self) {
    struct NSArray *components = components_of(self);
    remove_last_name(components);
    return join(components);
}

void *NSString_stringByAppendingPathComponent(struct NSString *self, struct NSString *component) {
    const char *name = component ? ns_string_text(component) : "";
    return tidy(
        ns_string_format("%s%s%s", ns_string_text(self), span_of(self).length ? "/" : "", name));
}

void *NSString_stringByAppendingPathExtension(struct NSString *self, struct NSString *extension) {
    void *path = tidy(self);
    return span_of(extension).length
               ? ns_string_format("%s.%s", ns_string_text(path), ns_string_text(extension))
               : path;
}

void *NSString_stringByExpandingTildeInPath(struct NSString *self) {
    bool is_in_home = objects_equal(NSArray_firstObject(components_of(self)), NATIVE_STRING("~"));
    return is_in_home ? path_in(NSHomeDirectory(), NSString_substringFromIndex(self, 1))
                      : tidy(self);
}

// Only an absolute path loses its "..".
void *NSString_stringByStandardizingPath(struct NSString *self) {
    void *path = NSString_stringByExpandingTildeInPath(self);
    struct NSArray *components = components_of(path), *kept = ns_mutable_array();
    for (size_t i = 0; i < components->count; i++) {
        void *name = components->objects[i];
        if (objects_equal(name, NATIVE_STRING("..")) && NSString_hasPrefix(path, SLASH)) {
            remove_last_name(kept);
        } else if (!objects_equal(name, DOT) || components->count == 1) {
            ns_array_add(kept, name);
        }
    }
    return join(kept);
}

void *NSString_stringByResolvingSymlinksInPath(struct NSString *self) {
    char resolved[PATH_MAX];
    void *path = NSString_stringByExpandingTildeInPath(self);
    return realpath(ns_string_text(path), resolved) ? ns_string(resolved)
                                                    : NSString_stringByStandardizingPath(self);
}
