// Writes and reads stored libraries. Every release must go on reading every version.
#include "api/library/library_format.h"

#include "base/containers/map.h"
#include "base/error.h"
#include <endian.h>
#include <xxhash.h>

// Programs test for the first four bytes of Apple's format, and for its last four.
static const char signature[8] = {'M', 'T', 'L', 'B', 0, 'P', 'W', 'T'};
static const char ending[4] = {'E', 'N', 'D', 'T'};

enum {
    VERSION = 2,
    HEADER_SIZE = sizeof signature + sizeof(uint32_t),
    TRAILER_SIZE = sizeof(uint64_t) + sizeof ending,
    // A few bytes can name a long string many times, so what one unit names has a limit too.
    UNIT_TEXT_LIMIT = 256 << 20,
};

enum {
    UNIT_HAS_PRECISE_MATH = 1,
    UNIT_NEEDS_OTHERS = 2,
    UNIT_ROUNDS_WRITES_TO_EVEN = 4,
    UNIT_TARGETS_IOS = 8,
    UNIT_FLAGS = 15
};
enum {
    LOOKUP_IS_ANGLED = 1,
    LOOKUP_IS_NEXT = 2,
    LOOKUP_FLAGS = 3
};

static bool begins_with(const void *bytes, size_t size, const char *prefix, size_t length) {
    return size >= length && memcmp(bytes, prefix, length) == 0;
}

// An .air file of Apple's is LLVM bitcode, bare or in its wrapper.
static bool is_bitcode(const void *bytes, size_t size) {
    return begins_with(bytes, size, "BC\xc0\xde", 4) ||
           begins_with(bytes, size, "\xde\xc0\x17\x0b", 4);
}

// A library for several architectures has Mach-O's universal header, or Metal's variant of it.
static bool is_universal(const void *bytes, size_t size) {
    return begins_with(bytes, size, "\xca\xfe\xba\xbe", 4) ||
           begins_with(bytes, size, "\xcb\xfe\xba\xbe", 4);
}

bool api_is_stored_library(const void *bytes, size_t size) {
    // Source may begin with a name such as MTLBuffer, but holds no zero byte.
    return is_bitcode(bytes, size) || is_universal(bytes, size) ||
           (begins_with(bytes, size, signature, 4) &&
            memchr(bytes, 0, MINIMUM(size, (size_t)API_STORED_SIGNATURE_SIZE)));
}

struct writer {
    struct text strings;
    struct text units;
    struct map string_numbers; // Units share most of their headers, and each is kept once.
    uint64_t unit_text_size;
};

static void write_number(struct text *output, uint32_t number) {
    number = htole32(number);
    text_append_bytes(output, (const char *)&number, sizeof number);
}

static void write_text(struct writer *writer, const char *text, size_t size) {
    struct arena *arena = writer->units.arena;
    uint32_t next = writer->string_numbers.count;
    struct map_entry *entry = map_insert(arena, &writer->string_numbers, text, size);
    if (!entry->value) {
        entry->value = arena_copy(arena, &next, sizeof next);
        write_number(&writer->strings, size);
        text_append_bytes(&writer->strings, entry->key, size + 1);
    }
    write_number(&writer->units, *(uint32_t *)entry->value);
    writer->unit_text_size += size;
}

static void write_string(struct writer *writer, const char *string) {
    write_text(writer, string, strlen(string));
}

static void write_strings(struct writer *writer, const msl_strings *strings) {
    write_number(&writer->units, strings->count);
    ARRAY_FOR_EACH(string, strings) {
        write_string(writer, *string);
    }
}

static void write_unit(struct writer *writer, const struct msl_snapshot *unit) {
    struct text *output = &writer->units;
    write_number(output, unit->language_version);
    write_number(output,
                 (unit->precise_math ? UNIT_HAS_PRECISE_MATH : 0) |
                     (unit->rounds_texture_writes_to_even ? UNIT_ROUNDS_WRITES_TO_EVEN : 0) |
                     (unit->targets_ios ? UNIT_TARGETS_IOS : 0) |
                     (unit->needs_other_files ? UNIT_NEEDS_OTHERS : 0));
    write_strings(writer, &unit->definitions);
    write_strings(writer, &unit->forced_includes);
    write_number(output, unit->files.count);
    ARRAY_FOR_EACH(file, &unit->files) {
        write_string(writer, file->name);
        write_text(writer, file->contents, file->size);
    }
    write_number(output, unit->main_file);
    write_number(output, unit->lookups.count);
    ARRAY_FOR_EACH(lookup, &unit->lookups) {
        write_string(writer, lookup->includer);
        write_string(writer, lookup->name);
        write_number(output, (lookup->is_angled ? LOOKUP_IS_ANGLED : 0) |
                                 (lookup->is_next ? LOOKUP_IS_NEXT : 0));
        write_number(output, lookup->file);
    }
    write_strings(writer, &unit->entry_points);
}

static bool refuse_size(pw_error *error) {
    return error_set(error, RULE_LIBRARY_TOO_LARGE,
                     "a stored library holds at most %d MiB, and %d MiB for each source with its "
                     "headers",
                     API_STORED_SIZE_LIMIT >> 20, UNIT_TEXT_LIMIT >> 20);
}

bool api_encode_library(const struct msl_snapshot *snapshots, size_t count,
                        const struct api_dynamic_names *names, struct text *output,
                        pw_error *error) {
    struct writer writer = {.strings.arena = output->arena, .units.arena = output->arena};
    write_number(&writer.units, count);
    for (size_t i = 0; i < count; i++) {
        writer.unit_text_size = 0;
        write_unit(&writer, &snapshots[i]);
        if (writer.unit_text_size > UNIT_TEXT_LIMIT) {
            return refuse_size(error);
        }
    }
    // Version 1 is written where it is enough, so that older releases can open the library.
    bool has_names = names->install_name || names->needed.count > 0;
    if (has_names) {
        write_string(&writer, names->install_name ? names->install_name : "");
        write_strings(&writer, &names->needed);
    }
    text_append_bytes(output, signature, sizeof signature);
    write_number(output, has_names ? VERSION : 1);
    write_number(output, writer.string_numbers.count);
    text_append_bytes(output, text_string(&writer.strings), writer.strings.length);
    text_append_bytes(output, writer.units.characters, writer.units.length);
    uint64_t checksum = htole64(XXH64(output->characters, output->length, 0));
    text_append_bytes(output, (const char *)&checksum, sizeof checksum);
    text_append_bytes(output, ending, sizeof ending);
    return output->length <= API_STORED_SIZE_LIMIT || refuse_size(error);
}

struct stored_string {
    const char *text;
    size_t size;
};

// After a fault every number reads as zero and every string as empty, so callers need no checks.
struct reader {
    struct arena *arena;
    const char *cursor;
    const char *end;
    ARRAY(struct stored_string) strings;
    uint64_t unit_text_size;
    const char *fault; // The first.
};

static bool expect(struct reader *reader, bool condition, const char *fault) {
    reader->fault = reader->fault || condition ? reader->fault : fault;
    return !reader->fault;
}

static size_t bytes_left(const struct reader *reader) {
    return reader->end - reader->cursor;
}

static uint32_t read_number(struct reader *reader) {
    uint32_t number = 0;
    if (expect(reader, bytes_left(reader) >= sizeof number, "it ends too soon")) {
        memcpy(&number, reader->cursor, sizeof number);
        reader->cursor += sizeof number;
    }
    return le32toh(number);
}

// Every item takes four bytes at least, which keeps memory in proportion to the file.
static uint32_t read_count(struct reader *reader) {
    uint32_t count = read_number(reader);
    return expect(reader, count <= bytes_left(reader) / 4, "a list is longer than the file") ? count
                                                                                             : 0;
}

static uint32_t read_flags(struct reader *reader, uint32_t known) {
    uint32_t flags = read_number(reader);
    return expect(reader, (flags & ~known) == 0, "it has a flag with no meaning") ? flags : 0;
}

static void read_string_table(struct reader *reader) {
    for (uint32_t count = read_count(reader); count > 0; count--) {
        size_t size = read_number(reader);
        if (!expect(reader, size < bytes_left(reader) && strnlen(reader->cursor, size + 1) == size,
                    "a string does not end where its length says")) {
            return;
        }
        ARRAY_PUSH(reader->arena, &reader->strings, {reader->cursor, size});
        reader->cursor += size + 1;
    }
}

static struct stored_string read_string(struct reader *reader) {
    uint32_t number = read_number(reader);
    if (!expect(reader, number < reader->strings.count, "it names a string that it lacks")) {
        return (struct stored_string){""};
    }
    reader->unit_text_size += reader->strings.items[number].size;
    expect(reader, reader->unit_text_size <= UNIT_TEXT_LIMIT, "a source is too large");
    return reader->strings.items[number];
}

static void read_strings(struct reader *reader, msl_strings *strings) {
    for (uint32_t count = read_count(reader); count > 0 && !reader->fault; count--) {
        ARRAY_PUSH(reader->arena, strings, read_string(reader).text);
    }
}

static struct msl_header_lookup read_lookup(struct reader *reader, uint32_t file_count) {
    struct msl_header_lookup lookup = {.includer = read_string(reader).text};
    lookup.name = read_string(reader).text;
    uint32_t flags = read_flags(reader, LOOKUP_FLAGS);
    lookup.is_angled = flags & LOOKUP_IS_ANGLED;
    lookup.is_next = flags & LOOKUP_IS_NEXT;
    lookup.file = read_number(reader);
    expect(reader, lookup.file < file_count || lookup.file == MSL_FILE_NOT_READ,
           "it names a header that it lacks");
    return lookup;
}

static struct msl_snapshot read_unit(struct reader *reader) {
    reader->unit_text_size = 0;
    struct msl_snapshot unit = {.language_version = read_number(reader)};
    uint32_t flags = read_flags(reader, UNIT_FLAGS);
    unit.precise_math = flags & UNIT_HAS_PRECISE_MATH;
    unit.rounds_texture_writes_to_even = flags & UNIT_ROUNDS_WRITES_TO_EVEN;
    unit.targets_ios = flags & UNIT_TARGETS_IOS;
    unit.needs_other_files = flags & UNIT_NEEDS_OTHERS;
    read_strings(reader, &unit.definitions);
    read_strings(reader, &unit.forced_includes);
    for (uint32_t count = read_count(reader); count > 0 && !reader->fault; count--) {
        const char *path = read_string(reader).text;
        struct stored_string contents = read_string(reader);
        ARRAY_PUSH(reader->arena, &unit.files, {path, contents.text, contents.size});
    }
    unit.main_file = read_number(reader);
    expect(reader, unit.main_file < unit.files.count, "it names a source that it lacks");
    for (uint32_t count = read_count(reader); count > 0 && !reader->fault; count--) {
        ARRAY_PUSH(reader->arena, &unit.lookups, read_lookup(reader, unit.files.count));
    }
    read_strings(reader, &unit.entry_points);
    return unit;
}

static bool refuse_damaged(const char *name, const char *fault, pw_error *error) {
    return error_set(error, RULE_LIBRARY_DAMAGED, "'%s' is damaged: %s; build it again", name,
                     fault);
}

static bool check_signature(const char *bytes, size_t size, const char *name, pw_error *error) {
    if (size > 0 && memcmp(bytes, signature, MINIMUM(size, sizeof signature)) == 0) {
        return size >= HEADER_SIZE + TRAILER_SIZE || refuse_damaged(name, "it is cut short", error);
    }
    if (api_is_stored_library(bytes, size)) {
        return error_set(error, RULE_LIBRARY_FROM_APPLE,
                         "'%s' is in Apple's format, which Pewter cannot load; build it from its "
                         ".metal files with 'pewter sdk xcrun metal'",
                         name);
    }
    return error_set(error, RULE_LIBRARY_UNKNOWN_FORMAT,
                     "'%s' is not a library; make one with 'pewter sdk xcrun metal'", name);
}

// Every version has the same header and trailer, so a damaged file is not taken for a newer one.
static bool check_envelope(const char *bytes, size_t size, const char *name, pw_error *error) {
    if (!check_signature(bytes, size, name, error)) {
        return false;
    }
    if (memcmp(bytes + size - sizeof ending, ending, sizeof ending) != 0) {
        return refuse_damaged(name, "it is cut short, or has something after its end", error);
    }
    uint64_t checksum = htole64(XXH64(bytes, size - TRAILER_SIZE, 0));
    if (memcmp(bytes + size - TRAILER_SIZE, &checksum, sizeof checksum) != 0) {
        return refuse_damaged(name, "its checksum is wrong", error);
    }
    return size <= API_STORED_SIZE_LIMIT || refuse_size(error);
}

bool api_decode_library(struct arena *arena, const void *bytes, size_t size, const char *name,
                        api_snapshots *snapshots, struct api_dynamic_names *names,
                        pw_error *error) {
    const char *start = bytes;
    if (!check_envelope(start, size, name, error)) {
        return false;
    }
    struct reader reader = {arena, start + sizeof signature, start + size - TRAILER_SIZE};
    uint32_t version = read_number(&reader);
    if (version > VERSION) {
        return error_set(error, RULE_LIBRARY_TOO_NEW,
                         "'%s' has version %u of the format, and this Pewter reads up to %d; "
                         "upgrade Pewter, or build the library again",
                         name, version, VERSION);
    }
    expect(&reader, version > 0, "its version is 0");
    read_string_table(&reader);
    for (uint32_t count = read_count(&reader); count > 0 && !reader.fault; count--) {
        ARRAY_PUSH(arena, snapshots, read_unit(&reader));
    }
    if (version > 1) {
        struct stored_string install_name = read_string(&reader);
        names->install_name = install_name.size > 0 ? install_name.text : NULL;
        read_strings(&reader, &names->needed);
    }
    return expect(&reader, bytes_left(&reader) == 0, "it has bytes that belong to nothing") ||
           refuse_damaged(name, reader.fault, error);
}
