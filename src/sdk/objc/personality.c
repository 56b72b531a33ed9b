// The personality routine of Objective-C functions. Their exception tables have the layout of
// C++'s, but name a class with a string where C++ has a type, so libstdc++ cannot read them.
#include "sdk/objc/exceptions.h"

#include <string.h>

SDK_EXPORT _Unwind_Reason_Code __gnustep_objc_personality_v0(int version, _Unwind_Action actions,
                                                             _Unwind_Exception_Class kind,
                                                             struct _Unwind_Exception *unwind,
                                                             struct _Unwind_Context *context);

// DWARF's encodings of pointers: a format in the low four bits, and modifiers above.
enum {
    ENCODED_POINTER = 0,
    ENCODED_ULEB128 = 1,
    ENCODED_UINT32 = 3,
    ENCODED_UINT64 = 4,
    ENCODED_INT32 = 11,
    ENCODED_INT64 = 12,
    ENCODED_FORMAT = 15,
    ENCODED_RELATIVE = 0x10,
    ENCODED_INDIRECT = 0x80,
    ENCODED_ABSENT = 0xff,
};

struct exception_table {
    uint8_t type_encoding;
    uint8_t call_site_encoding;
    const uint8_t *types_end; // Types are numbered backwards from here, from 1.
    const uint8_t *call_sites;
    const uint8_t *actions;
};

static intptr_t read_leb128(const uint8_t **cursor, bool is_signed) {
    uintptr_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *(*cursor)++;
        value |= (uintptr_t)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80);
    return (intptr_t)(is_signed && (byte & 0x40) ? value | UINTPTR_MAX << shift : value);
}

static size_t encoded_size(uint8_t encoding) {
    switch (encoding & ENCODED_FORMAT) {
    case ENCODED_UINT32:
    case ENCODED_INT32:
        return 4;
    case ENCODED_POINTER:
    case ENCODED_UINT64:
    case ENCODED_INT64:
        return 8;
    default:
        sdk_unsupported("encoding %#x in an exception table", encoding);
    }
}

static uintptr_t read_encoded(const uint8_t **cursor, uint8_t encoding) {
    if (encoding == ENCODED_ULEB128) {
        return read_leb128(cursor, false);
    }
    const uint8_t *start = *cursor;
    uintptr_t value = 0;
    memcpy(&value, start, encoded_size(encoding));
    *cursor += encoded_size(encoding);
    if ((encoding & ENCODED_FORMAT) == ENCODED_INT32) {
        value = (uintptr_t)(int32_t)value;
    }
    if (value && (encoding & ENCODED_RELATIVE)) {
        value += (uintptr_t)start;
    }
    return value && (encoding & ENCODED_INDIRECT) ? *(const uintptr_t *)value : value;
}

static struct exception_table read_header(const uint8_t *cursor) {
    if (*cursor++ != ENCODED_ABSENT) {
        sdk_unsupported("an exception in a function that is split between sections");
    }
    struct exception_table table = {.type_encoding = *cursor++};
    if (table.type_encoding != ENCODED_ABSENT) {
        intptr_t offset = read_leb128(&cursor, false);
        table.types_end = cursor + offset;
    }
    table.call_site_encoding = *cursor++;
    intptr_t size = read_leb128(&cursor, false);
    table.call_sites = cursor;
    table.actions = cursor + size;
    return table;
}

struct call_site {
    uintptr_t landing_pad; // From the start of the function. Zero if there is none.
    intptr_t action;       // One more than its offset. Zero if it only cleans up.
};

static struct call_site find_call_site(const struct exception_table *table, uintptr_t offset) {
    for (const uint8_t *cursor = table->call_sites; cursor < table->actions;) {
        uintptr_t start = read_encoded(&cursor, table->call_site_encoding);
        uintptr_t length = read_encoded(&cursor, table->call_site_encoding);
        struct call_site site = {.landing_pad = read_encoded(&cursor, table->call_site_encoding)};
        site.action = read_leb128(&cursor, false);
        if (offset - start < length) {
            return site;
        }
    }
    return (struct call_site){0};
}

// The number of the first type that catches the object, or zero. A null type catches everything.
static intptr_t find_handler(const struct exception_table *table, intptr_t action, id object) {
    for (const uint8_t *cursor = table->actions + action - 1;;) {
        intptr_t number = read_leb128(&cursor, true);
        if (number > 0) {
            const uint8_t *type = table->types_end - number * encoded_size(table->type_encoding);
            const char *name = (const char *)read_encoded(&type, table->type_encoding);
            if (!name || (object && catch_clause_matches(name, object))) {
                return number;
            }
        }
        const uint8_t *link = cursor;
        intptr_t distance = read_leb128(&cursor, true);
        if (!distance) {
            return 0;
        }
        cursor = link + distance;
    }
}

_Unwind_Reason_Code __gnustep_objc_personality_v0(int version, _Unwind_Action actions,
                                                  _Unwind_Exception_Class kind,
                                                  struct _Unwind_Exception *unwind,
                                                  struct _Unwind_Context *context) {
    (void)version, (void)kind;
    const uint8_t *data = _Unwind_GetLanguageSpecificData(context);
    if (!data) {
        return _URC_CONTINUE_UNWIND;
    }
    struct exception_table table = read_header(data);
    uintptr_t function = _Unwind_GetRegionStart(context);
    struct call_site site = find_call_site(&table, _Unwind_GetIP(context) - 1 - function);
    if (!site.landing_pad) {
        return _URC_CONTINUE_UNWIND;
    }
    intptr_t handler = site.action ? find_handler(&table, site.action, thrown_object(unwind)) : 0;
    if (actions & _UA_SEARCH_PHASE) {
        return handler ? _URC_HANDLER_FOUND : _URC_CONTINUE_UNWIND;
    }
    // With no handler chosen, the landing pad runs its cleanups and resumes unwinding.
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(0), (uintptr_t)unwind);
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(1), handler);
    _Unwind_SetIP(context, function + site.landing_pad);
    return _URC_INSTALL_CONTEXT;
}
