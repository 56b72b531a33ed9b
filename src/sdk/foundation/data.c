// NSData and NSMutableData.
#include "sdk/foundation/foundation.h"

#include <sys/stat.h>

static void free_bytes(struct NSData *self) {
    if (self->deallocator) {
        BLOCK_CALL(void, self->deallocator, self->bytes, self->length);
        native_assign(&self->deallocator, nil);
    } else if (!self->is_borrowed) {
        free(self->bytes);
    }
}

void NSData_finalize(struct NSData *self) {
    free_bytes(self);
}

static void replace_bytes(struct NSData *self, NSRange range, const void *bytes, size_t length) {
    struct spliced data = {self->bytes, self->length, self->capacity};
    splice_items(&data, 1, range, bytes, length);
    self->bytes = data.items;
    self->length = data.count;
    self->capacity = data.capacity;
}

void *NSData_initWithBytes_length(struct NSData *self, const void *bytes, NSUInteger length) {
    replace_bytes(self, NSMakeRange(0, 0), bytes, length);
    return self;
}

// Mutable data must be able to resize its bytes, so it copies them at once.
static void *adopt(struct NSData *self, void *bytes, size_t length) {
    self->bytes = bytes;
    self->length = self->capacity = length;
    if (self->is_borrowed && native_is_kind(self, NATIVE_CLASS_OF(NSMutableData))) {
        void *copy = sdk_allocate(length, 1);
        if (length) {
            memcpy(copy, bytes, length);
        }
        free_bytes(self);
        self->bytes = copy;
        self->is_borrowed = NO;
    }
    return self;
}

void *NSData_initWithBytesNoCopy_length_freeWhenDone(struct NSData *self, void *bytes,
                                                     NSUInteger length, BOOL frees) {
    self->is_borrowed = !frees;
    return adopt(self, bytes, length);
}

void *NSData_initWithBytesNoCopy_length_deallocator(struct NSData *self, void *bytes,
                                                    NSUInteger length,
                                                    NSDataDeallocator deallocator) {
    self->is_borrowed = YES;
    self->deallocator = native_copy_block(deallocator);
    return adopt(self, bytes, length);
}

// A pipe, or a file in /proc, has more bytes than its size says.
static bool read_to_end(struct NSData *self, FILE *file) {
    struct stat status;
    size_t expected =
        fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    while (!feof(file) && !ferror(file)) {
        self->capacity = MAXIMUM(expected + 1, 2 * self->capacity);
        self->bytes = sdk_resize(self->bytes, self->capacity, 1);
        self->length +=
            fread((char *)self->bytes + self->length, 1, self->capacity - self->length, file);
    }
    return !ferror(file);
}

// The options are only advice on how to read.
void *NSData_initWithContentsOfFile_options_error(struct NSData *self, struct NSString *path,
                                                  NSDataReadingOptions options,
                                                  struct NSError **error) {
    (void)options;
    FILE *file = fopen(path_text(path), "rbe");
    bool succeeded = (file && read_to_end(self, file)) || fail_reading(error, path);
    if (file) {
        fclose(file);
    }
    return succeeded ? self : fail_init(self);
}

static bool write_file(struct NSData *self, const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        return false;
    }
    bool is_written = !self->length || fwrite(self->bytes, self->length, 1, file) == 1;
    return fclose(file) == 0 && is_written;
}

BOOL NSData_writeToFile_options_error(struct NSData *self, struct NSString *path,
                                      NSDataWritingOptions options, struct NSError **error) {
    bool is_exclusive = options & NSDataWritingWithoutOverwriting;
    if (!(options & NSDataWritingAtomic) || is_exclusive || !path) {
        return write_file(self, path_text(path), is_exclusive ? "wbxe" : "wbe") ||
               fail_writing(error, path);
    }
    void *folder = NSString_stringByDeletingLastPathComponent(path);
    const char *temporary = path_text(
        NSString_stringByAppendingPathComponent(folder, NSProcessInfo_globallyUniqueString(nil)));
    if (write_file(self, temporary, "wbxe") && rename(temporary, path_text(path)) == 0) {
        return YES;
    }
    fail_writing(error, path);
    unlink(temporary);
    return NO;
}

void NSData_getBytes_range(struct NSData *self, void *buffer, NSRange range) {
    check_range(range, self->length);
    if (range.length) {
        memcpy(buffer, (char *)self->bytes + range.location, range.length);
    }
}

void *NSData_subdataWithRange(struct NSData *self, NSRange range) {
    check_range(range, self->length);
    return ns_data(range.length ? (char *)self->bytes + range.location : NULL, range.length);
}

BOOL NSData_isEqual(struct NSData *self, void *other) {
    struct NSData *data = other;
    return native_is_kind(other, NATIVE_CLASS_OF(NSData)) && self->length == data->length &&
           (!self->length || memcmp(self->bytes, data->bytes, self->length) == 0);
}

void *NSData_description(struct NSData *self) {
    enum {
        SHOWN = 24
    };
    char digits[2 * SHOWN + 1] = "";
    for (size_t i = 0; i < MINIMUM(self->length, SHOWN); i++) {
        sprintf(digits + 2 * i, "%02x", ((uint8_t *)self->bytes)[i]);
    }
    return ns_string_format("{length = %lu, bytes = 0x%s%s}", self->length, digits,
                            self->length > SHOWN ? " ..." : "");
}

// Programs write into the capacity through -mutableBytes, so it is really allocated.
void *NSMutableData_initWithCapacity(struct NSMutableData *self, NSUInteger capacity) {
    self->base.bytes = sdk_allocate(capacity, 1);
    self->base.capacity = capacity;
    return self;
}

void NSMutableData_setLength(struct NSMutableData *self, NSUInteger value) {
    size_t kept = MINIMUM(value, self->base.length);
    replace_bytes(&self->base, NSMakeRange(kept, self->base.length - kept), NULL, value - kept);
}

void NSMutableData_setData(struct NSMutableData *self, struct NSData *data) {
    size_t length;
    const void *bytes = ns_data_bytes(data, &length);
    replace_bytes(&self->base, NSMakeRange(0, self->base.length), bytes, length);
}

// The range may run past the end, which makes the data longer.
void NSMutableData_replaceBytesInRange_withBytes_length(struct NSMutableData *self, NSRange range,
                                                        const void *bytes, NSUInteger length) {
    range.length = MINIMUM(range.length, self->base.length - range.location);
    replace_bytes(&self->base, range, bytes, length);
}

void *ns_data(const void *bytes, size_t length) {
    return NSData_class_dataWithBytes_length(NATIVE_CLASS_OF(NSData), bytes, length);
}

const void *ns_data_bytes(const void *data, size_t *length) {
    *length = SEND(NSUInteger, data, "length");
    return SEND(const void *, data, "bytes");
}
