// URLs. Only those of files lead anywhere, and theirs are always absolute.
#include "sdk/foundation/strings.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static void *add_percent_escapes(const char *path) {
    char *escaped = sdk_allocate(strlen(path) + 1, 3), *end = escaped;
    for (; *path; path++) {
        bool is_plain = strchr(LETTERS_AND_DIGITS "/-._~!$&'()*+,=:@", *path);
        end += sprintf(end, is_plain ? "%c" : "%%%02X", (unsigned char)*path);
    }
    void *string = ns_string(escaped);
    free(escaped);
    return string;
}

static void *remove_percent_escapes(const char *text, size_t length) {
    char *path = sdk_allocate(length + 1, 1), *end = path;
    for (size_t i = 0; i < length; i++) {
        *end = text[i];
        if (text[i] == '%' && isxdigit((uint8_t)text[i + 1]) && isxdigit((uint8_t)text[i + 2])) {
            *end = (char)strtol((char[]){text[i + 1], text[i + 2], 0}, NULL, 16);
            i += 2;
        }
        end++;
    }
    void *string = ns_string(path);
    free(path);
    return path_in(string, nil);
}

void *NSURL_initWithString(struct NSURL *self, struct NSString *string) {
    const char *text = ns_string_text(string);
    if (!text) {
        return fail_init(self);
    }
    self->absoluteString = native_copy(string);
    size_t scheme_length = strspn(text, LETTERS_AND_DIGITS "+-.");
    if (scheme_length && text[scheme_length] == ':') {
        self->scheme = native_retain(NSString_substringToIndex(string, scheme_length));
        text += scheme_length + 1;
    }
    if (strncmp(text, "//", 2) == 0) {
        text += 2 + strcspn(text + 2, "/?#");
    }
    self->path = native_retain(remove_percent_escapes(text, strcspn(text, "?#")));
    return self;
}

void *NSURL_initFileURLWithPath_isDirectory(struct NSURL *self, struct NSString *path,
                                            BOOL isDirectory) {
    if (!span_of(path).length) {
        return fail_init(self);
    }
    path =
        NSString_hasPrefix(path, SLASH) ? path_in(path, nil) : path_in(current_directory(), path);
    const char *ending = isDirectory && !NSString_hasSuffix(path, SLASH) ? "/" : "";
    return NSURL_initWithString(
        self, ns_string_format("file://%s%s",
                               ns_describe(add_percent_escapes(ns_string_text(path))), ending));
}

void *file_url(struct NSString *path) {
    return path ? NSURL_class_fileURLWithPath(NATIVE_CLASS_OF(NSURL), path) : nil;
}

void *file_path_of(const struct NSURL *url) {
    if (url && url->scheme && !NSURL_isFileURL((struct NSURL *)url)) {
        sdk_unsupported("using the URL %s, which is not a file's,", ns_describe(url));
    }
    return url ? url->path : nil;
}

void *url_folder(struct NSURL *url) {
    void *path = file_path_of(url);
    return NSURL_hasDirectoryPath(url) ? path : NSString_stringByDeletingLastPathComponent(path);
}

void *ns_file_url(const char *path) {
    return file_url(ns_string(path));
}

const char *ns_url_path(const void *url) {
    return ns_string_text(SEND(id, url, "path"));
}
