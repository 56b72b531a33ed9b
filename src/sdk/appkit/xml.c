#include "sdk/appkit/xml.h"

#include "base/shared_library.h"

#include <expat.h>

// The newest Expat deprecates XML_GetCurrentLineNumber for a function that older ones lack.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// clang-format off
#define EXPAT_FUNCTIONS(X) \
    X(XML_ParserCreate) X(XML_ParserFree) X(XML_SetUserData) X(XML_SetElementHandler) X(XML_Parse) \
    X(XML_StopParser) X(XML_GetErrorCode) X(XML_ErrorString) X(XML_GetCurrentLineNumber)
// clang-format on

enum {
    MAXIMUM_DEPTH = 200 // Elements are walked by recursion.
};

struct reader {
    struct {
        EXPAT_FUNCTIONS(SHARED_FUNCTION_MEMBER)
    } expat;
    XML_Parser parser;
    struct XMLElement *current;
    int depth;
};

static void start_element(void *context, const char *name, const char **attributes) {
    struct reader *reader = context;
    struct XMLElement *element = native_autorelease(NATIVE_NEW(XMLElement));
    element->name = native_retain(ns_string(name));
    element->attributes = native_retain(ns_mutable_dictionary());
    for (; *attributes; attributes += 2) {
        ns_dictionary_set(element->attributes, ns_string(attributes[0]), ns_string(attributes[1]));
    }
    element->parent = reader->current;
    list_add(&reader->current->children, element);
    reader->current = element;
    if (++reader->depth > MAXIMUM_DEPTH) {
        reader->expat.XML_StopParser(reader->parser, XML_FALSE);
    }
}

static void end_element(void *context, const char *name) {
    (void)name;
    struct reader *reader = context;
    reader->current = reader->current->parent;
    reader->depth--;
}

struct XMLElement *xml_read(const char *path, pw_error *error) {
    struct XMLElement *document = native_autorelease(NATIVE_NEW(XMLElement));
    struct reader reader = {.current = document};
    if (!shared_library_open("libexpat.so.1", EXPAT_FUNCTIONS(SHARED_FUNCTION_NAME), &reader.expat,
                             error)) {
        return NULL;
    }
    size_t size;
    const char *text = ns_data_bytes(
        SEND(void *, NATIVE_CLASS_OF(NSData), "dataWithContentsOfFile:", ns_string(path)), &size);
    reader.parser = reader.expat.XML_ParserCreate(NULL);
    reader.expat.XML_SetUserData(reader.parser, &reader);
    reader.expat.XML_SetElementHandler(reader.parser, start_element, end_element);
    bool is_read =
        reader.expat.XML_Parse(reader.parser, text, (int)MINIMUM(size, INT_MAX), XML_TRUE) ==
            XML_STATUS_OK ||
        error_set(error, RULE_FILE_READ, "%s:%lu: %s", path,
                  reader.expat.XML_GetCurrentLineNumber(reader.parser),
                  reader.depth >= MAXIMUM_DEPTH
                      ? "elements are nested too deeply"
                      : reader.expat.XML_ErrorString(reader.expat.XML_GetErrorCode(reader.parser)));
    reader.expat.XML_ParserFree(reader.parser);
    return is_read ? ns_array_at(document->children, 0) : NULL;
}

const char *xml_attribute(const struct XMLElement *element, const char *name) {
    return element ? ns_string_text(ns_dictionary_get(element->attributes, ns_string(name))) : NULL;
}

struct XMLElement *xml_child(const struct XMLElement *element, const char *name) {
    FOR_EACH_OBJECT(struct XMLElement, child, xml_children(element)) {
        if (xml_is(child, name)) {
            return child;
        }
    }
    return NULL;
}

struct XMLElement *xml_child_with(const struct XMLElement *element, const char *attribute,
                                  const char *value) {
    FOR_EACH_OBJECT(struct XMLElement, child, xml_children(element)) {
        if (xml_has(child, attribute, value)) {
            return child;
        }
    }
    return NULL;
}
