// The text and the files that the SDK's frameworks read for a program.
//
// They refuse bad input by throwing an exception or by ending the program. The linker sends those
// calls to the `__wrap_` functions here, which end only the current input.
#include "fuzzer.h"
#include "sdk/appkit/bitmap.h"
#include "sdk/foundation/strings.h"
#include <setjmp.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
_Noreturn void __wrap_objc_exception_throw(void *exception);
_Noreturn void __wrap_sdk_unsupported(const char *format, ...);
_Noreturn void __wrap_metal_refuse(const pw_error *error);
const char *__wrap_find_resource(void *bundle, const char *pattern, const char *name);

static jmp_buf refusal;

void __wrap_objc_exception_throw(void *exception) {
    (void)exception;
    longjmp(refusal, 1);
}

void __wrap_sdk_unsupported(const char *format, ...) {
    (void)format;
    longjmp(refusal, 1);
}

void __wrap_metal_refuse(const pw_error *error) {
    require_clean_refusal(error);
    longjmp(refusal, 1);
}

const char *__wrap_find_resource(void *bundle, const char *pattern, const char *name) {
    (void)bundle, (void)pattern, (void)name;
    return "input.storyboard";
}
// NOLINTEND(bugprone-reserved-identifier)

static void parse_type_encoding(char *text, size_t size) {
    NSUInteger type_size;
    const char *end = NSGetSizeAndAlignment(text, &type_size, NULL);
    require(end > text && end <= text + size, "an encoding ends outside its text");
}

// Zero suits every conversion, and there are enough zeros for three of them. The call passes the
// last eight doubles on the stack, where integers and long doubles are also taken from.
static void parse_format(char *text, size_t size) {
    size_t argument_count = 0;
    for (size_t i = 0; i < size; i++) {
        argument_count += text[i] == '%' || text[i] == '*';
        if (text[i] == '$') {
            return; // It ends the program, in the middle of formatting.
        }
        if (strspn(text + i, "0123456789") > 4) {
            return; // A field of that width only takes long.
        }
    }
    if (argument_count <= 3) {
        void *(*format)(const char *, ...) = ns_string_format;
        format(text, 0L, 0L, 0L, 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0.);
    }
}

static void parse_encoded_text(char *text, size_t size) {
    static const NSStringEncoding encodings[] = {NSUTF8StringEncoding, NSASCIIStringEncoding,
                                                 NSISOLatin1StringEncoding, NSUTF16StringEncoding,
                                                 NSUTF32StringEncoding};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        struct NSString *string = native_autorelease(
            NSString_initWithBytes_length_encoding(NATIVE_NEW(NSString), text, size, encodings[i]));
        void *data = SEND(void *, string, "dataUsingEncoding:", encodings[i]);
        size_t written_size = 0;
        const void *written = data ? ns_data_bytes(data, &written_size) : NULL;
        bool has_mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
        require(!string || encodings[i] != NSUTF8StringEncoding || has_mark || size == 0 ||
                    (written_size == size && memcmp(written, text, size) == 0),
                "UTF-8 changes on its way through a string");
    }
}

static void parse_numbers(char *text, size_t size) {
    (void)size;
    struct NSString *string = ns_string(text);
    SEND(double, string, "doubleValue");
    SEND(int, string, "intValue");
    SEND(BOOL, string, "boolValue");
    struct NSScanner *scanner =
        native_autorelease(NSScanner_initWithString(NATIVE_NEW(NSScanner), string));
    while (NSScanner_scanInt(scanner, NULL) || NSScanner_scanDouble(scanner, NULL) ||
           NSScanner_scanHexInt(scanner, NULL) ||
           NSScanner_scanString_intoString(scanner, NATIVE_STRING("x,"), NULL) ||
           NSScanner_scanUpToString_intoString(scanner, NATIVE_STRING("x,"), NULL)) {
    }
    require(NSScanner_isAtEnd(scanner), "the scanner is stuck");
}

static void parse_url(char *text, size_t size) {
    (void)size;
    struct NSString *string = ns_string(text);
    NSString_pathComponents(string);
    NSString_stringByDeletingPathExtension(string);
    NSString_stringByDeletingLastPathComponent(string);
    NSString_stringByStandardizingPath(string);
    ns_url_path(native_autorelease(NSURL_initWithString(NATIVE_NEW(NSURL), string)));
    ns_url_path(native_autorelease(
        NSURL_initFileURLWithPath_isDirectory(NATIVE_NEW(NSURL), string, false)));
}

static void parse_json(char *text, size_t size) {
    void *object = NSJSONSerialization_class_JSONObjectWithData_options_error(
        Nil, ns_data(text, size), NSJSONReadingFragmentsAllowed, NULL);
    if (object) {
        ns_describe(object);
        NSJSONSerialization_class_dataWithJSONObject_options_error(
            Nil, object, NSJSONWritingFragmentsAllowed | NSJSONWritingSortedKeys, NULL);
    }
}

static void parse_tiff(char *text, size_t size) {
    tiff_encode(tiff_decode(ns_data(text, size)));
}

static void parse_storyboard(char *text, size_t size) {
    write_file("input.storyboard", text, size);
    load_main_interface();
}

static void parse_until_refused(const uint8_t *data, size_t size) {
    static const struct parser parsers[] = {
        {'t', parse_type_encoding}, {'f', parse_format},     {'e', parse_encoded_text},
        {'n', parse_numbers},       {'u', parse_url},        {'j', parse_json},
        {'i', parse_tiff},          {'s', parse_storyboard}, {0},
    };
    if (!setjmp(refusal)) {
        run_parser(parsers, data, size);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    setenv("PEWTER_PRESENT", "frames", true); // So that windows need no display.
    void *pool = native_push_pool();
    parse_until_refused(data, size);
    native_assign(&application()->open_windows, NULL);
    native_pop_pool(pool);
    return 0;
}
