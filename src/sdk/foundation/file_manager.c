// The file system, and its errors.
#include "sdk/foundation/collections.h"
#include "sdk/foundation/strings.h"

#include <dirent.h>
#include <ftw.h>
#include <sys/stat.h>

const char *path_text(struct NSString *path) {
    return path ? ns_string_text(path) : "";
}

bool may_access(struct NSString *path, int mode) {
    return access(path_text(path), mode) == 0;
}

bool is_directory(struct NSString *path) {
    struct stat status;
    return stat(path_text(path), &status) == 0 && S_ISDIR(status.st_mode);
}

void *existing_path(struct NSString *path) {
    return may_access(path, F_OK) ? path : nil;
}

void *current_directory(void) {
    char path[PATH_MAX];
    return ns_string(getcwd(path, sizeof path));
}

bool fail_with_file(struct NSError **error, NSInteger code, struct NSString *path,
                    const char *problem) {
    if (error) {
        void *info = ns_mutable_dictionary();
        ns_dictionary_set(info, NSLocalizedDescriptionKey,
                          ns_string_format("%s: %s.", ns_describe(path), problem));
        ns_dictionary_set(info, NSFilePathErrorKey, path);
        *error = NSError_class_errorWithDomain_code_userInfo(NATIVE_CLASS_OF(NSError),
                                                             NSCocoaErrorDomain, code, info);
    }
    return false;
}

static bool fail_with_errno(struct NSError **error, struct NSString *path, bool was_writing) {
    static const struct {
        int number;
        NSInteger codes[2]; // For reading and for writing.
    } kinds[] = {
        {ENOENT, {NSFileReadNoSuchFileError, NSFileNoSuchFileError}},
        {EACCES, {NSFileReadNoPermissionError, NSFileWriteNoPermissionError}},
        {EPERM, {NSFileReadNoPermissionError, NSFileWriteNoPermissionError}},
        {EEXIST, {NSFileReadUnknownError, NSFileWriteFileExistsError}},
        {ENOSPC, {NSFileReadUnknownError, NSFileWriteOutOfSpaceError}},
        {0, {NSFileReadUnknownError, NSFileWriteUnknownError}},
    };
    size_t i = 0;
    while (kinds[i].number && kinds[i].number != errno) {
        i++;
    }
    return fail_with_file(error, kinds[i].codes[was_writing], path, strerror(errno));
}

bool fail_reading(struct NSError **error, struct NSString *path) {
    return fail_with_errno(error, path, false);
}

bool fail_writing(struct NSError **error, struct NSString *path) {
    return fail_with_errno(error, path, true);
}

// A file manager has no state.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

BOOL NSFileManager_fileExistsAtPath_isDirectory(struct NSFileManager *self, struct NSString *path,
                                                BOOL *isDirectory) {
    if (isDirectory) {
        *isDirectory = is_directory(path);
    }
    return may_access(path, F_OK);
}

void *NSFileManager_attributesOfItemAtPath_error(struct NSFileManager *self, struct NSString *path,
                                                 struct NSError **error) {
    struct stat status;
    if (lstat(path_text(path), &status) != 0) {
        fail_reading(error, path);
        return nil;
    }
    void *attributes = ns_mutable_dictionary();
    mode_t mode = status.st_mode;
    ns_dictionary_set(attributes, NSFileType,
                      S_ISREG(mode)   ? NSFileTypeRegular
                      : S_ISDIR(mode) ? NSFileTypeDirectory
                      : S_ISLNK(mode) ? NSFileTypeSymbolicLink
                                      : NSFileTypeUnknown);
    ns_dictionary_set(attributes, NSFileSize, ns_unsigned(status.st_size));
    ns_dictionary_set(attributes, NSFilePosixPermissions, ns_unsigned(mode & ALLPERMS));
    ns_dictionary_set(attributes, NSFileModificationDate,
                      NSDate_class_dateWithTimeIntervalSince1970(NATIVE_CLASS_OF(NSDate),
                                                                 status.st_mtim.tv_sec +
                                                                     status.st_mtim.tv_nsec / 1e9));
    return attributes;
}

void *NSFileManager_destinationOfSymbolicLinkAtPath_error(struct NSFileManager *self,
                                                          struct NSString *path,
                                                          struct NSError **error) {
    char destination[PATH_MAX + 1] = "";
    bool is_read =
        readlink(path_text(path), destination, PATH_MAX) >= 0 || fail_reading(error, path);
    return is_read ? ns_string(destination) : nil;
}

void *NSFileManager_contentsOfDirectoryAtPath_error(struct NSFileManager *self,
                                                    struct NSString *path, struct NSError **error) {
    DIR *directory = opendir(path_text(path));
    if (!directory) {
        fail_reading(error, path);
        return nil;
    }
    void *names = ns_mutable_array();
    for (struct dirent *entry; (entry = readdir(directory));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            ns_array_add(names, ns_string(entry->d_name));
        }
    }
    closedir(directory);
    return array_sort_by_message(names, SELECTOR("compare:"));
}

static bool set_permissions(struct NSString *path, struct NSDictionary *attributes) {
    void *permissions = ns_dictionary_get(attributes, NSFilePosixPermissions);
    return !permissions || chmod(path_text(path), ns_integer_value(permissions)) == 0;
}

BOOL NSFileManager_createFileAtPath_contents_attributes(struct NSFileManager *self,
                                                        struct NSString *path, struct NSData *data,
                                                        struct NSDictionary *attributes) {
    return NSData_writeToFile_atomically(data ? data : ns_data(NULL, 0), path, NO) &&
           set_permissions(path, attributes);
}

static bool make_directory(struct NSString *path, bool makes_parents,
                           struct NSDictionary *attributes) {
    void *parent = NSString_stringByDeletingLastPathComponent(required(path));
    if (makes_parents && span_of(parent).length && !may_access(parent, F_OK) &&
        !objects_equal(parent, path) && !make_directory(parent, true, attributes)) {
        return false;
    }
    if (mkdir(path_text(path), ACCESSPERMS) == 0) {
        return set_permissions(path, attributes);
    }
    return makes_parents && errno == EEXIST && is_directory(path);
}

BOOL NSFileManager_createDirectoryAtPath_withIntermediateDirectories_attributes_error(
    struct NSFileManager *self, struct NSString *path, BOOL makesParents,
    struct NSDictionary *attributes, struct NSError **error) {
    return make_directory(path, makesParents, attributes) || fail_writing(error, path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

BOOL NSFileManager_removeItemAtPath_error(struct NSFileManager *self, struct NSString *path,
                                          struct NSError **error) {
    enum {
        OPEN_FOLDERS = 16
    };
    return !path || nftw(path_text(path), remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 ||
           fail_writing(error, path);
}

static bool copy_directory(struct NSString *from, struct NSString *to, struct NSError **error) {
    void *names = NSFileManager_contentsOfDirectoryAtPath_error(nil, from, error);
    bool succeeded = names && (make_directory(to, false, nil) || fail_writing(error, to));
    for (size_t i = 0; succeeded && i < ns_array_count(names); i++) {
        void *name = ns_array_at(names, i);
        succeeded = NSFileManager_copyItemAtPath_toPath_error(nil, path_in(from, name),
                                                              path_in(to, name), error);
    }
    return succeeded;
}

static bool copy_file(struct NSString *from, struct NSString *to, struct NSError **error) {
    void *data = NEW_AS(NSData, NSData_initWithContentsOfFile_options_error, from, 0, error);
    bool succeeded =
        data && NSData_writeToFile_options_error(data, to, NSDataWritingWithoutOverwriting, error);
    native_release(data);
    return succeeded;
}

BOOL NSFileManager_copyItemAtPath_toPath_error(struct NSFileManager *self, struct NSString *from,
                                               struct NSString *to, struct NSError **error) {
    void *attributes = NSFileManager_attributesOfItemAtPath_error(self, from, error);
    void *type = ns_dictionary_get(attributes, NSFileType);
    if (type == NSFileTypeSymbolicLink) {
        void *destination = NSFileManager_destinationOfSymbolicLinkAtPath_error(self, from, error);
        return destination && NSFileManager_createSymbolicLinkAtPath_withDestinationPath_error(
                                  self, to, destination, error);
    }
    return attributes &&
           (type == NSFileTypeDirectory ? copy_directory : copy_file)(from, to, error) &&
           (set_permissions(to, attributes) || fail_writing(error, to));
}

BOOL NSFileManager_moveItemAtPath_toPath_error(struct NSFileManager *self, struct NSString *from,
                                               struct NSString *to, struct NSError **error) {
    if (renameat2(AT_FDCWD, path_text(from), AT_FDCWD, path_text(to), RENAME_NOREPLACE) == 0) {
        return YES;
    }
    // EINVAL comes from a file system that cannot refuse to replace, or from a move into itself.
    bool copies = errno == EXDEV || (errno == EINVAL && !is_directory(from));
    return copies ? NSFileManager_copyItemAtPath_toPath_error(self, from, to, error) &&
                        NSFileManager_removeItemAtPath_error(self, from, error)
                  : fail_writing(error, errno == ENOENT ? from : to);
}

void *NSFileManager_URLsForDirectory_inDomains(struct NSFileManager *self,
                                               NSSearchPathDirectory directory,
                                               NSSearchPathDomainMask domains) {
    void *url =
        file_url(NSArray_firstObject(NSSearchPathForDirectoriesInDomains(directory, domains, YES)));
    return ns_array(&url, url != nil);
}

// NOLINTEND(misc-unused-parameters)

static const char *setting(const char *variable, const char *fallback) {
    const char *value = variable ? getenv(variable) : NULL;
    return value && *value ? value : fallback;
}

void *NSTemporaryDirectory(void) {
    return NSString_stringByAppendingString(path_in(ns_string(setting("TMPDIR", "/tmp")), nil),
                                            SLASH);
}

void *NSHomeDirectory(void) {
    return ns_string(setting("HOME", "/"));
}

// Only the user's domain has any folders.
void *NSSearchPathForDirectoriesInDomains(NSSearchPathDirectory directory,
                                          NSSearchPathDomainMask domains, BOOL expandsTilde) {
    static const struct {
        NSSearchPathDirectory directory;
        const char *variable;
        const char *path;
    } folders[] = {
        {NSLibraryDirectory, "XDG_DATA_HOME", "~/.local/share"},
        {NSApplicationSupportDirectory, "XDG_DATA_HOME", "~/.local/share"},
        {NSCachesDirectory, "XDG_CACHE_HOME", "~/.cache"},
        {NSDocumentDirectory, NULL, "~/Documents"},
        {NSDesktopDirectory, NULL, "~/Desktop"},
        {NSDownloadsDirectory, NULL, "~/Downloads"},
        {NSPicturesDirectory, NULL, "~/Pictures"},
    };
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (folders[i].directory == directory) {
            void *path = ns_string(setting(folders[i].variable, folders[i].path));
            path = expandsTilde ? NSString_stringByExpandingTildeInPath(path) : path;
            return ns_array(&path, domains & NSUserDomainMask);
        }
    }
    sdk_unsupported("search path directory %lu", directory);
}
