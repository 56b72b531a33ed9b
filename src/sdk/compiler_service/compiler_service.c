// The private framework MTLCompiler, as far as tinygrad uses it to turn source into a library.
// Apple documents none of it, so the layouts here are those that tinygrad writes and reads.
#include "base/source/language_standard.h"
#include "sdk/objc/native.h"
#include <pewter/pewter.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    REQUEST_COMPILE = 13
};

// The source and the options follow, each ending in a zero byte.
struct request_header {
    uint64_t source_size;
    uint64_t options_size;
};

// Warnings follow as text, and then the library.
struct reply_header {
    uint64_t unused;
    uint32_t header_size;
    uint32_t warnings_size;
};

// The beginnings of options that change nothing that Pewter would do.
static const char *const ignored_options[] = {
    "--driver-mode=metal", "-x", "metal", "-fmodules", "-fno-caret-diagnostics", "-W", "-O", "-g",
};

PW_API void *MTLCodeGenServiceCreate(const char *client);
PW_API void MTLCodeGenServiceDestroy(void *service);
PW_API void MTLCodeGenServiceBuildRequest(void *service, void *plugin, int type,
                                          const void *request, size_t size,
                                          const void *reply_block);

static bool fail(pw_error *error, const char *problem, const char *word, size_t length) {
    snprintf(error->message, sizeof error->message, "MTLCodeGenServiceBuildRequest: %s%.*s",
             problem, (int)length, word);
    return false;
}

// A word ends at a space that is outside quotes.
static size_t word_length(const char *word) {
    size_t length = 0;
    for (bool is_quoted = false; word[length] && (is_quoted || word[length] != ' '); length++) {
        is_quoted ^= word[length] == '"';
    }
    return length;
}

static bool begins_with(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

static bool read_option(const char *word, size_t length, pw_compile_options *options) {
    if (begins_with(word, "-ffast-math") || begins_with(word, "-fno-fast-math")) {
        options->precise_math = begins_with(word, "-fno-");
        return true;
    }
    if (begins_with(word, "-std=")) {
        char name[32];
        struct language_standard standard = {0};
        snprintf(name, sizeof name, "%.*s", (int)length, word);
        bool is_known = language_standard_parse(name + strlen("-std="), &standard);
        options->language_version = standard.version;
        options->targets_ios = standard.is_ios;
        return is_known;
    }
    for (size_t i = 0; i < COUNT_OF(ignored_options); i++) {
        if (begins_with(word, ignored_options[i])) {
            return true;
        }
    }
    return false;
}

static bool read_options(const char *text, pw_compile_options *options, pw_error *error) {
    while (*(text += strspn(text, " "))) {
        size_t length = word_length(text);
        if (!read_option(text, length, options)) {
            return fail(error, "this option is not supported: ", text, length);
        }
        text += length;
    }
    return true;
}

static bool is_well_formed(const char *request, size_t size, struct request_header *header) {
    if (size < sizeof *header) {
        return false;
    }
    memcpy(header, request, sizeof *header);
    const char *body = request + sizeof *header;
    size -= sizeof *header;
    return header->source_size <= size && header->options_size <= size - header->source_size &&
           memchr(body, 0, header->source_size) &&
           memchr(body + header->source_size, 0, header->options_size);
}

static pw_data *compile(int type, const char *request, size_t size, pw_error *error) {
    struct request_header header;
    if (type != REQUEST_COMPILE || !is_well_formed(request, size, &header)) {
        fail(error, "only a request of type 13, with source and options, is supported", "", 0);
        return NULL;
    }
    pw_source source = {"program_source", request + sizeof header};
    pw_library_descriptor descriptor = {.sources = &source, .source_count = 1};
    if (!read_options(source.text + header.source_size, &descriptor.options, error)) {
        return NULL;
    }
    pw_library *library = pw_library_create(&descriptor, error);
    pw_data *data = library ? pw_library_serialize(library, error) : NULL;
    pw_release(library);
    return data;
}

// A service has no state, but callers test it against NULL.
void *MTLCodeGenServiceCreate(const char *client) {
    static char service;
    (void)client;
    return &service;
}

void MTLCodeGenServiceDestroy(void *service) {
    (void)service;
}

// Calls the block before it returns. tinygrad's block is only a function pointer at the right
// offset, so it must not be copied.
void MTLCodeGenServiceBuildRequest(void *service, void *plugin, int type, const void *request,
                                   size_t size, const void *reply_block) {
    (void)service;
    (void)plugin;
    pw_error error = {.message = "out of memory"};
    pw_data *library = compile(type, request, size, &error);
    size_t reply_size = library ? sizeof(struct reply_header) + pw_data_size(library) : 0;
    struct reply_header *reply = library ? malloc(reply_size) : NULL;
    if (reply) {
        *reply = (struct reply_header){.header_size = sizeof *reply};
        memcpy(reply + 1, pw_data_bytes(library), pw_data_size(library));
    }
    BLOCK_CALL(void, reply_block, (int32_t)!reply, (const void *)reply,
               (size_t)(reply ? reply_size : 0), (const char *)(reply ? NULL : error.message));
    free(reply);
    pw_release(library);
}
