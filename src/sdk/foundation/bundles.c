// Bundles: a folder that is flat, or has Contents/Resources and the like as a Mac's do.
#include "sdk/foundation/strings.h"

void *NSBundle_initWithPath(struct NSBundle *self, struct NSString *path) {
    if (!is_directory(path)) {
        return fail_init(self);
    }
    self->bundlePath = native_retain(file_path_of(file_url(path)));
    return self;
}

static void find_main_bundle(void *context) {
    struct NSBundle *bundle = context;
    void *pool = native_push_pool();
    void *executable = NSString_stringByResolvingSymlinksInPath(NATIVE_STRING("/proc/self/exe"));
    void *folder = NSString_stringByDeletingLastPathComponent(executable);
    if (NSString_hasSuffix(folder, NATIVE_STRING("/Contents/MacOS"))) {
        folder = NSString_stringByStandardizingPath(path_in(folder, NATIVE_STRING("../..")));
    }
    bundle->bundlePath = native_retain(folder);
    bundle->executablePath = native_retain(executable);
    native_pop_pool(pool);
}

void *NSBundle_class_mainBundle(Class self) {
    (void)self;
    static dispatch_once_t once;
    struct NSBundle *bundle = SINGLETON(NSBundle);
    dispatch_once_f(&once, bundle, find_main_bundle);
    return bundle;
}

void *bundle_folder(struct NSBundle *self, const char *name, const char *flat_name) {
    void *contents = path_in(self->bundlePath, NATIVE_STRING("Contents"));
    return is_directory(contents)
               ? path_in(contents, ns_string(name))
               : path_in(self->bundlePath, ns_string(flat_name ? flat_name : name));
}

static void *with_extension(struct NSString *name, struct NSString *type) {
    const char *extension = path_text(type);
    return NSString_stringByAppendingPathExtension(name,
                                                   ns_string(extension + (*extension == '.')));
}

void *NSBundle_pathsForResourcesOfType_inDirectory(struct NSBundle *self, struct NSString *type,
                                                   struct NSString *folder) {
    folder = path_in(NSBundle_resourcePath(self), folder);
    void *names = NSFileManager_contentsOfDirectoryAtPath_error(nil, folder, NULL);
    void *ending = with_extension(NATIVE_STRING(""), type), *paths = ns_mutable_array();
    for (size_t i = 0; i < ns_array_count(names); i++) {
        if (!span_of(ending).length || NSString_hasSuffix(ns_array_at(names, i), ending)) {
            ns_array_add(paths, path_in(folder, ns_array_at(names, i)));
        }
    }
    return paths;
}

void *NSBundle_pathForResource_ofType_inDirectory(struct NSBundle *self, struct NSString *name,
                                                  struct NSString *type, struct NSString *folder) {
    if (!*path_text(name)) {
        return *path_text(type) ? NSArray_firstObject(NSBundle_pathsForResourcesOfType_inDirectory(
                                      self, type, folder))
                                : nil;
    }
    void *path = path_in(path_in(NSBundle_resourcePath(self), folder), name);
    // The name may have the extension already.
    bool is_complete = objects_equal(NSString_pathExtension(name), type) && may_access(path, F_OK);
    return is_complete ? path : existing_path(with_extension(path, type));
}

void *NSBundle_infoDictionary(struct NSBundle *self) {
    void *path = bundle_folder(self, "Info.plist", NULL);
    if (may_access(path, F_OK)) {
        sdk_unsupported("reading the property list %s", path_text(path));
    }
    return ns_mutable_dictionary();
}
