// Formatted text, and logging. printf does each conversion but those of objects and UTF-16.
#include "sdk/foundation/strings.h"

#include <os/log.h>

struct conversion {
    char prefix[64]; // From the percent sign to the precision, with each `*` filled in.
    int precision;   // Or -1.
    char size[3];
    char letter;
};

static const char *read_number(const char *format, va_list *arguments, int *number) {
    if (*format == '*') {
        *number = va_arg(*arguments, int);
        return format + 1;
    }
    size_t digits = strspn(format, "0123456789");
    *number = digits ? atoi(format) : 0;
    return format + digits;
}

// `format` follows the percent sign. os_log's annotations, such as {public}, are skipped.
static const char *read_conversion(const char *format, va_list *arguments,
                                   struct conversion *conversion) {
    if (*format == '{' && strchr(format, '}')) {
        format = strchr(format, '}') + 1;
    }
    const char *flags = format;
    int flag_count = (int)strspn(format, "-+ #0'"), width;
    format = read_number(format + flag_count, arguments, &width);
    if (*format == '$') {
        sdk_unsupported("a numbered argument in a format");
    }
    conversion->precision = -1;
    if (*format == '.') {
        format = read_number(format + 1, arguments, &conversion->precision);
    }
    char *end = conversion->prefix +
                sprintf(conversion->prefix, "%%%.*s%.0d", MINIMUM(flag_count, 16), flags, width);
    if (conversion->precision >= 0) {
        sprintf(end, ".%d", conversion->precision);
    }
    size_t size_length = MINIMUM(strspn(format, "hlqLztj"), 2);
    memcpy(conversion->size, format, size_length);
    conversion->letter = format[size_length];
    return format + size_length + (conversion->letter != 0);
}

static void print(FILE *stream, const struct conversion *conversion, const char *size, char letter,
                  ...) {
    char format[sizeof conversion->prefix + 4];
    snprintf(format, sizeof format, "%s%s%c", conversion->prefix, size, letter);
    va_list arguments;
    va_start(arguments, letter);
    vfprintf(stream, format, arguments);
    va_end(arguments);
}

static const char *text_of_units(const unichar *units, size_t limit) {
    size_t length = 0;
    while (units && length < limit && units[length]) {
        length++;
    }
    return units ? ns_string_text(string_from_span((struct span){units, length})) : "(null)";
}

static void print_argument(FILE *stream, const struct conversion *conversion, va_list *arguments) {
    char letter = conversion->letter, pointer[24];
    const char *size = conversion->size;
    if (strchr("diouxXDOUc", letter)) {
        letter = letter == 'X' ? letter : (char)tolower(letter);
        *size &&*size != 'h' ? print(stream, conversion, "l", letter, va_arg(*arguments, long))
                             : print(stream, conversion, size, letter, va_arg(*arguments, int));
    } else if (strchr("aAeEfFgG", letter)) {
        *size == 'L' ? print(stream, conversion, "L", letter, va_arg(*arguments, long double))
                     : print(stream, conversion, "", letter, va_arg(*arguments, double));
    } else if (letter == 's') {
        const char *text = va_arg(*arguments, const char *);
        print(stream, conversion, "", 's', text ? text : "(null)");
    } else if (letter == '@') {
        print(stream, conversion, "", 's', ns_describe(va_arg(*arguments, id)));
    } else if (letter == 'S') {
        print(stream, conversion, "", 's',
              text_of_units(va_arg(*arguments, unichar *), (size_t)conversion->precision));
    } else if (letter == 'C') {
        print(stream, conversion, "", 's', text_of_units(&(unichar){va_arg(*arguments, int)}, 1));
    } else if (letter == 'p') {
        snprintf(pointer, sizeof pointer, "0x%lx", va_arg(*arguments, uintptr_t));
        print(stream, conversion, "", 's', pointer);
    } else {
        fputc(letter, stream);
    }
}

void *string_append_format(struct NSString *self, const char *format, va_list arguments) {
    required(format);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        sdk_abort("out of memory");
    }
    locale_t locale = uselocale(neutral_locale());
    va_list remaining;
    va_copy(remaining, arguments);
    while (*format) {
        size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, stream);
        format += plain;
        struct conversion conversion = {0};
        if (*format) {
            format = read_conversion(format + 1, &remaining, &conversion);
        }
        if (conversion.letter) {
            print_argument(stream, &conversion, &remaining);
        }
    }
    va_end(remaining);
    uselocale(locale);
    if (fclose(stream) != 0) {
        sdk_abort("out of memory");
    }
    string_append_utf8(self, text, size);
    free(text);
    return self;
}

void *ns_string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    void *string = string_format(format, arguments);
    va_end(arguments);
    return string;
}

void *string_format(const char *format, va_list arguments) {
    return string_append_format(native_autorelease(NATIVE_NEW(NSString)), format, arguments);
}

static void log_line(const char *format, va_list arguments) {
    void *pool = native_push_pool();
    struct timespec now;
    struct tm local;
    char time[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(time, sizeof time, "%F %T", localtime_r(&now.tv_sec, &local));
    void *message = string_format(format, arguments);
    fprintf(stderr, "%s.%03ld %s[%d:%d] %s%s", time, now.tv_nsec / 1000000,
            program_invocation_short_name, getpid(), gettid(), ns_string_text(message),
            NSString_hasSuffix(message, NATIVE_STRING("\n")) ? "" : "\n");
    native_pop_pool(pool);
}

void NSLogv(struct NSString *format, va_list arguments) {
    if (format) {
        log_line(ns_string_text(format), arguments);
    }
}

void NSLog(struct NSString *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    NSLogv(format, arguments);
    va_end(arguments);
}

// Logs differ in nothing that shows, so any object serves as one.
os_log_t pewter_default_log(void) {
    return (os_log_t)SINGLETON(NSObject);
}

os_log_t os_log_create(const char *subsystem, const char *category) {
    (void)subsystem, (void)category;
    return pewter_default_log();
}

bool os_log_type_enabled(os_log_t log, os_log_type_t type) {
    return log && type != OS_LOG_TYPE_INFO && type != OS_LOG_TYPE_DEBUG;
}

void os_log_with_type(os_log_t log, os_log_type_t type, const char *format, ...) {
    if (os_log_type_enabled(log, type)) {
        va_list arguments;
        va_start(arguments, format);
        log_line(format, arguments);
        va_end(arguments);
    }
}
