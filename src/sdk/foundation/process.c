// The process, its user, and dates.
#include "sdk/foundation/foundation.h"

#include <pwd.h>

static int argument_count;
static char **argument_texts;

// glibc gives a constructor the arguments of main, even in a library that is opened later.
__attribute__((constructor)) static void keep_arguments(int count, char **texts) {
    argument_count = count;
    argument_texts = texts;
}

void *NSProcessInfo_arguments(struct NSProcessInfo *self) {
    (void)self;
    void *arguments = ns_array(NULL, 0);
    for (int i = 0; i < argument_count && argument_texts[i]; i++) {
        ns_array_add(arguments, ns_string(argument_texts[i]));
    }
    return arguments;
}

void *NSProcessInfo_environment(struct NSProcessInfo *self) {
    (void)self;
    void *variables = ns_mutable_dictionary();
    for (char **variable = environ; variable && *variable; variable++) {
        const char *equals = strchr(*variable, '=');
        if (equals) {
            ns_dictionary_set(variables,
                              ns_string_format("%.*s", (int)(equals - *variable), *variable),
                              ns_string(equals + 1));
        }
    }
    return variables;
}

void *NSProcessInfo_hostName(struct NSProcessInfo *self) {
    (void)self;
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, HOST_NAME_MAX);
    return ns_string(name);
}

BOOL NSProcessInfo_isOperatingSystemAtLeastVersion(struct NSProcessInfo *self,
                                                   NSOperatingSystemVersion version) {
    NSOperatingSystemVersion own = NSProcessInfo_operatingSystemVersion(self);
    // Each weight exceeds the sum of those after it, so the first part that differs decides.
    return 4 * ORDER(own.majorVersion, version.majorVersion) +
               2 * ORDER(own.minorVersion, version.minorVersion) +
               ORDER(own.patchVersion, version.patchVersion) >=
           0;
}

static void *user_name(bool is_full) {
    struct passwd storage, *user = NULL;
    char texts[4096];
    getpwuid_r(geteuid(), &storage, texts, sizeof texts, &user);
    const char *name = !user ? "" : is_full ? user->pw_gecos : user->pw_name;
    return ns_string_format("%.*s", (int)strcspn(name, ","), name);
}

void *NSUserName(void) {
    return user_name(false);
}

void *NSFullUserName(void) {
    return user_name(true);
}

// Version 4 of RFC 9562: random but for its version and variant.
void *NSUUID_init(struct NSUUID *self) {
    uint16_t parts[8];
    if (getentropy(parts, sizeof parts) != 0) {
        sdk_abort("cannot get random numbers: %s", strerror(errno));
    }
    self->UUIDString = native_retain(
        ns_string_format("%04X%04X-%04X-4%03X-%04X-%04X%04X%04X", parts[0], parts[1], parts[2],
                         parts[3] >> 4, 0x8000 | parts[4] >> 2, parts[5], parts[6], parts[7]));
    return self;
}

CFAbsoluteTime CFAbsoluteTimeGetCurrent(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec - kCFAbsoluteTimeIntervalSince1970 + now.tv_nsec / 1e9;
}

void *NSDate_description(struct NSDate *self) {
    time_t seconds = llrint(floor(NSDate_timeIntervalSince1970(self)));
    struct tm parts;
    char text[64] = "";
    if (gmtime_r(&seconds, &parts)) {
        strftime(text, sizeof text, "%F %T +0000", &parts);
    }
    return ns_string(text);
}
