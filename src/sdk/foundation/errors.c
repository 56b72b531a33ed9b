// NSError and NSException.
#include "sdk/foundation/strings.h"

void *NSError_initWithDomain_code_userInfo(struct NSError *self, NSErrorDomain domain,
                                           NSInteger code, struct NSDictionary *userInfo) {
    self->domain = native_copy(required(domain));
    self->code = code;
    self->userInfo = userInfo ? native_copy(userInfo) : native_new(NATIVE_CLASS_OF(NSDictionary));
    return self;
}

void *ns_error(const void *domain, NSInteger code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    void *info = ns_mutable_dictionary();
    ns_dictionary_set(info, NSLocalizedDescriptionKey, string_format(format, arguments));
    va_end(arguments);
    return NSError_class_errorWithDomain_code_userInfo(NATIVE_CLASS_OF(NSError), (void *)domain,
                                                       code, info);
}

// The result outlives the error, as it does on a Mac.
void *NSError_localizedDescription(struct NSError *self) {
    void *description = ns_dictionary_get(self->userInfo, NSLocalizedDescriptionKey);
    if (description) {
        return native_autorelease(native_retain(description));
    }
    const char *reason = ns_string_text(NSError_localizedFailureReason(self));
    if (!reason && objects_equal(self->domain, NSPOSIXErrorDomain)) {
        reason = strerror((int)self->code);
    }
    return reason ? ns_string_format("The operation failed. %s", reason)
                  : ns_string_format("The operation failed. (%s error %ld.)",
                                     ns_describe(self->domain), self->code);
}

void *NSError_description(struct NSError *self) {
    return ns_string_format("Error Domain=%s Code=%ld \"%s\"", ns_describe(self->domain),
                            self->code, ns_describe(SEND(id, self, "localizedDescription")));
}

BOOL NSError_isEqual(struct NSError *self, void *other) {
    struct NSError *error = other;
    return native_is_kind(other, NATIVE_CLASS_OF(NSError)) && self->code == error->code &&
           objects_equal(self->domain, error->domain) &&
           objects_equal(self->userInfo, error->userInfo);
}

void *NSException_initWithName_reason_userInfo(struct NSException *self, NSExceptionName name,
                                               struct NSString *reason,
                                               struct NSDictionary *userInfo) {
    self->name = native_copy(name);
    self->reason = native_copy(reason);
    self->userInfo = native_copy(userInfo);
    return self;
}

static _Noreturn void throw_new(Class self, NSExceptionName name, void *reason) {
    objc_exception_throw(
        NSException_class_exceptionWithName_reason_userInfo(self, name, reason, nil));
}

void NSException_class_raise_format_arguments(Class self, NSExceptionName name,
                                              struct NSString *format, va_list arguments) {
    throw_new(self, name, string_format(ns_string_text(format), arguments));
}

void ns_raise(const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    void *reason = string_format(format, arguments);
    va_end(arguments);
    throw_new(NATIVE_CLASS_OF(NSException), ns_string(name), reason);
}

void *required(const void *argument) {
    if (!argument) {
        ns_raise("NSInvalidArgumentException", "an argument that is required is nil");
    }
    return (void *)argument;
}

void check_range(NSRange range, size_t length) {
    if (range.location > length || range.length > length - range.location) {
        ns_raise("NSRangeException", "the range {%lu, %lu} is beyond a length of %zu",
                 range.location, range.length, length);
    }
}
