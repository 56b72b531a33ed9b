// Strings to and from bytes. UTF-8 is converted here, and other encodings from it by iconv.
#include "sdk/foundation/strings.h"

#include <iconv.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    FIRST_PAIRED = 0x10000,
    LAST_CHARACTER = 0x10ffff
};

// The first character that takes each number of bytes after its leading one.
static const uint32_t first_with_trailing[] = {0, 0x80, 0x800, FIRST_PAIRED};

static bool is_surrogate(uint32_t character) {
    return character >= HIGH_SURROGATE && character < 0xe000;
}

// Returns how many bytes the character takes, or zero if they are not valid.
static size_t decode_utf8(const uint8_t *bytes, size_t size, uint32_t *character) {
    *character = bytes[0];
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t trailing = (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if (!trailing || trailing >= size || bytes[0] >= 0xf8) {
        return 0;
    }
    *character &= 0x3f >> trailing;
    for (size_t i = 1; i <= trailing; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        *character = *character << 6 | (bytes[i] & 0x3f);
    }
    bool is_valid = *character >= first_with_trailing[trailing] && *character <= LAST_CHARACTER &&
                    !is_surrogate(*character);
    return is_valid ? trailing + 1 : 0;
}

bool string_append_utf8(struct NSString *self, const char *bytes, size_t size) {
    size_t count = self->count;
    string_append(self, (struct span){NULL, size});
    bool is_valid = true;
    for (size_t i = 0; i < size;) {
        uint32_t character;
        size_t taken = decode_utf8((const uint8_t *)bytes + i, size - i, &character);
        is_valid &= taken > 0;
        i += MAXIMUM(taken, 1);
        if (taken && character >= FIRST_PAIRED) {
            self->units[count++] = HIGH_SURROGATE + ((character - FIRST_PAIRED) >> 10);
            character = LOW_SURROGATE + (character & 0x3ff);
        }
        self->units[count++] = taken ? character : REPLACEMENT_CHARACTER;
    }
    self->count = count;
    return is_valid;
}

// Half a surrogate pair becomes U+FFFD.
static char *encode_utf8(struct span span, size_t *size) {
    char *text = sdk_resize(NULL, span.length + 1, 3), *end = text;
    for (size_t i = 0; i < span.length; i++) {
        uint32_t character = span.units[i];
        if ((character & 0xfc00) == HIGH_SURROGATE && i + 1 < span.length &&
            (span.units[i + 1] & 0xfc00) == LOW_SURROGATE) {
            character = FIRST_PAIRED + ((character & 0x3ff) << 10 | (span.units[++i] & 0x3ff));
        } else if (is_surrogate(character)) {
            character = REPLACEMENT_CHARACTER;
        }
        int trailing = 0;
        while (trailing < 3 && character >= first_with_trailing[trailing + 1]) {
            trailing++;
        }
        *end++ = (char)((trailing ? 0xff80 >> trailing : 0) | character >> 6 * trailing);
        while (trailing--) {
            *end++ = (char)(0x80 | (character >> 6 * trailing & 0x3f));
        }
    }
    *end = 0;
    *size = end - text;
    return sdk_resize(text, *size + 1, 1);
}

// Threads may read one string at the same time, so they must agree on its text.
const char *ns_string_text(const void *string) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!string) {
        return NULL;
    }
    struct NSString *storage = string_storage(string);
    _Atomic(char *) *text = (_Atomic(char *) *)&storage->text;
    if (!*text) {
        HOLD_LOCK(&lock);
        if (!*text) {
            *text = encode_utf8(span_of(storage), &storage->text_size);
        }
    }
    return *text;
}

static const char *iconv_name(NSStringEncoding encoding) {
    static const struct {
        NSStringEncoding encoding;
        const char *name;
    } names[] = {
        {NSASCIIStringEncoding, "ASCII"},
        {NSJapaneseEUCStringEncoding, "EUC-JP"},
        {NSISOLatin1StringEncoding, "ISO-8859-1"},
        {NSShiftJISStringEncoding, "CP932"},
        {NSISOLatin2StringEncoding, "ISO-8859-2"},
        {NSUTF16StringEncoding, "UTF-16"},
        {NSWindowsCP1251StringEncoding, "CP1251"},
        {NSWindowsCP1252StringEncoding, "CP1252"},
        {NSMacOSRomanStringEncoding, "MACINTOSH"},
        {NSUTF16BigEndianStringEncoding, "UTF-16BE"},
        {NSUTF16LittleEndianStringEncoding, "UTF-16LE"},
        {NSUTF32StringEncoding, "UTF-32"},
        {NSUTF32BigEndianStringEncoding, "UTF-32BE"},
        {NSUTF32LittleEndianStringEncoding, "UTF-32LE"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].encoding == encoding) {
            return names[i].name;
        }
    }
    sdk_unsupported("string encoding %lu", encoding);
}

// Returns nil if the bytes cannot be converted. Zeros follow the result, to end a C string.
static struct NSData *convert(const char *from, const char *to, const void *bytes, size_t size) {
    iconv_t converter = iconv_open(to, from);
    if (converter == (iconv_t)-1) {
        sdk_unsupported("converting text from %s to %s with this C library", from, to);
    }
    size_t room = 4 * size + 4; // No character grows more, and a byte-order mark may come first.
    char *converted = sdk_allocate(room + 4, 1), *end = converted;
    bool failed = size && iconv(converter, (char **)&bytes, &size, &end, &room) == (size_t)-1;
    iconv_close(converter);
    void *data = NSData_class_dataWithBytesNoCopy_length(NATIVE_CLASS_OF(NSData), converted,
                                                         end - converted);
    return failed ? nil : data;
}

void *NSString_initWithBytes_length_encoding(struct NSString *self, const void *bytes,
                                             NSUInteger length, NSStringEncoding encoding) {
    // A Mac reads any byte as ASCII, and programs load shaders with comments in UTF-8 that way.
    if (encoding == NSASCIIStringEncoding || encoding == NSISOLatin1StringEncoding) {
        string_append(self, (struct span){NULL, length});
        for (size_t i = 0; i < length; i++) {
            self->units[i] = ((const uint8_t *)bytes)[i];
        }
        return self;
    }
    if (encoding != NSUTF8StringEncoding) {
        struct NSData *data = convert(iconv_name(encoding), "UTF-8", bytes, length);
        return data ? NSString_initWithData_encoding(self, data, NSUTF8StringEncoding)
                    : fail_init(self);
    }
    static const char byte_order_mark[3] = "\xef\xbb\xbf";
    if (length >= sizeof byte_order_mark &&
        memcmp(bytes, byte_order_mark, sizeof byte_order_mark) == 0) {
        bytes = (const char *)bytes + sizeof byte_order_mark;
        length -= sizeof byte_order_mark;
    }
    return string_append_utf8(self, bytes, length) ? self : fail_init(self);
}

void *NSString_initWithBytesNoCopy_length_encoding_freeWhenDone(struct NSString *self, void *bytes,
                                                                NSUInteger length,
                                                                NSStringEncoding encoding,
                                                                BOOL frees) {
    self = NSString_initWithBytes_length_encoding(self, bytes, length, encoding);
    if (self && frees) {
        free(bytes);
    }
    return self;
}

void *NSString_initWithCString_encoding(struct NSString *self, const char *text,
                                        NSStringEncoding encoding) {
    if (!text) {
        native_release(self);
        ns_raise("NSInvalidArgumentException", "a string cannot be made from a null pointer");
    }
    return NSString_initWithBytes_length_encoding(self, text, strlen(text), encoding);
}

void *NSString_initWithData_encoding(struct NSString *self, struct NSData *data,
                                     NSStringEncoding encoding) {
    return data ? NSString_initWithBytes_length_encoding(self, data->bytes, data->length, encoding)
                : self;
}

void *NSString_initWithContentsOfFile_encoding_error(struct NSString *self, struct NSString *path,
                                                     NSStringEncoding encoding,
                                                     struct NSError **error) {
    struct NSData *data =
        NEW_AS(NSData, NSData_initWithContentsOfFile_options_error, path, 0, error);
    self = data ? NSString_initWithData_encoding(self, data, encoding) : fail_init(self);
    if (data && !self) {
        fail_with_file(error, NSFileReadInapplicableStringEncodingError, path,
                       "It is not text in the encoding that was asked for");
    }
    native_release(data);
    return self;
}

// Gives NULL and zero if the encoding lacks one of the characters.
static const char *encode(struct NSString *self, NSStringEncoding encoding, size_t *size) {
    const char *text = ns_string_text(self);
    *size = string_storage(self)->text_size;
    bool is_ascii = *size == span_of(self).length;
    if (encoding == NSUTF8StringEncoding || (encoding == NSASCIIStringEncoding && is_ascii)) {
        return text;
    }
    return ns_data_bytes(convert("UTF-8", iconv_name(encoding), text, *size), size);
}

const char *NSString_cStringUsingEncoding(struct NSString *self, NSStringEncoding encoding) {
    size_t size;
    return encode(self, encoding, &size);
}

NSUInteger NSString_lengthOfBytesUsingEncoding(struct NSString *self, NSStringEncoding encoding) {
    // The length leaves out the byte-order mark that these two encodings have.
    encoding = encoding == NSUTF16StringEncoding ? NSUTF16LittleEndianStringEncoding : encoding;
    encoding = encoding == NSUTF32StringEncoding ? NSUTF32LittleEndianStringEncoding : encoding;
    size_t size;
    encode(self, encoding, &size);
    return size;
}

void *NSString_dataUsingEncoding(struct NSString *self, NSStringEncoding encoding) {
    size_t size;
    const char *bytes = encode(self, encoding, &size);
    return bytes ? ns_data(bytes, size) : nil;
}

BOOL NSString_getCString_maxLength_encoding(struct NSString *self, char *buffer, NSUInteger size,
                                            NSStringEncoding encoding) {
    size_t length;
    const char *text = encode(self, encoding, &length);
    return text && length < size && memcpy(buffer, text, length + 1);
}

BOOL NSString_writeToFile_atomically_encoding_error(struct NSString *self, struct NSString *path,
                                                    BOOL atomically, NSStringEncoding encoding,
                                                    struct NSError **error) {
    struct NSData *data = NSString_dataUsingEncoding(self, encoding);
    return data ? NSData_writeToFile_options_error(data, path, atomically ? NSDataWritingAtomic : 0,
                                                   error)
                : fail_with_file(error, NSFileWriteInapplicableStringEncodingError, path,
                                 "The encoding lacks some characters of the text");
}
