// Reads an XML file's elements and their attributes, through Expat, which is opened when needed.
#pragma once

#include "sdk/appkit/appkit.h"

// The root element, autoreleased.
struct XMLElement *xml_read(const char *path, pw_error *error);

// These take NULL for the element, and give NULL for what is absent.
const char *xml_attribute(const struct XMLElement *element, const char *name);
// The first child with that name.
struct XMLElement *xml_child(const struct XMLElement *element, const char *name);
// The first child whose attribute has that value.
struct XMLElement *xml_child_with(const struct XMLElement *element, const char *attribute,
                                  const char *value);

static inline void *xml_children(const struct XMLElement *element) {
    return element ? element->children : NULL;
}

static inline bool xml_is(const struct XMLElement *element, const char *name) {
    return strcmp(ns_string_text(element->name), name) == 0;
}

static inline bool xml_has(const struct XMLElement *element, const char *attribute,
                           const char *value) {
    return strcmp(xml_attribute(element, attribute) ?: "", value) == 0;
}
