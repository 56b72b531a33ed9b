// Vertex formats, attributes and their descriptor.
#include "sdk/modelio/modelio.h"

enum {
    KIND_SHIFT = 16,
};

// The twelve kinds of component, in the order of their numbers in an MDLVertexFormat.
static const struct {
    enum channel_encoding encoding;
    uint8_t bits;
} kinds[] = {
    {CHANNEL_UINT, 8},  {CHANNEL_SINT, 8},  {CHANNEL_UNORM, 8},  {CHANNEL_SNORM, 8},
    {CHANNEL_UINT, 16}, {CHANNEL_SINT, 16}, {CHANNEL_UNORM, 16}, {CHANNEL_SNORM, 16},
    {CHANNEL_UINT, 32}, {CHANNEL_SINT, 32}, {CHANNEL_FLOAT, 16}, {CHANNEL_FLOAT, 32},
};

MDLVertexFormat format_from_core(pw_vertex_format format) {
    const struct vertex_format *shape = vertex_format_get(format);
    if (shape->size == 0 || shape->channels[0].offset != 0) {
        return MDLVertexFormatInvalid;
    }
    if (shape->channels[0].bits == 10) {
        return shape->encoding == CHANNEL_SNORM ? MDLVertexFormatInt1010102Normalized
                                                : MDLVertexFormatUInt1010102Normalized;
    }
    for (NSUInteger kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (kinds[kind].encoding == shape->encoding &&
            kinds[kind].bits == shape->channels[0].bits) {
            return (kind + 1) << KIND_SHIFT | shape->channel_count;
        }
    }
    return MDLVertexFormatInvalid;
}

pw_vertex_format format_to_core(MDLVertexFormat format) {
    for (int core = 0; core < VERTEX_FORMAT_COUNT; core++) {
        if (format_from_core(core) == format) {
            return core;
        }
    }
    return PW_VERTEX_FORMAT_INVALID;
}

void *MDLVertexAttribute_initWithName_format_offset_bufferIndex(struct MDLVertexAttribute *self,
                                                                struct NSString *name,
                                                                MDLVertexFormat format,
                                                                NSUInteger offset,
                                                                NSUInteger bufferIndex) {
    MDLVertexAttribute_init(self);
    self->name = native_copy(name);
    self->format = format;
    self->offset = offset;
    self->bufferIndex = bufferIndex;
    return self;
}

struct MDLVertexAttribute *attribute_create(const void *name, MDLVertexFormat format,
                                            NSUInteger offset, NSUInteger buffer_index) {
    return native_autorelease(MDLVertexAttribute_initWithName_format_offset_bufferIndex(
        NATIVE_NEW(MDLVertexAttribute), (void *)name, format, offset, buffer_index));
}

// Programs fill these in by subscript, so all are there from the start.
void MDLVertexDescriptor_reset(struct MDLVertexDescriptor *self) {
    native_assign(&self->attributes, ns_mutable_array());
    native_assign(&self->layouts, ns_mutable_array());
    for (int i = 0; i < PW_MAX_VERTEX_ATTRIBUTES; i++) {
        ns_array_add(self->attributes, native_autorelease(MDLVertexAttribute_create()));
        ns_array_add(self->layouts, native_autorelease(MDLVertexBufferLayout_create()));
    }
}

static void replace(void *array, NSUInteger index, void *object) {
    SEND(void, array, "setObject:atIndexedSubscript:", object, index);
}

static void copy_items(void *array, void *from) {
    for (size_t i = 0; i < ns_array_count(from); i++) {
        replace(array, i, snapshot(ns_array_at(from, i)));
    }
}

void *MDLVertexDescriptor_initWithVertexDescriptor(struct MDLVertexDescriptor *self,
                                                   struct MDLVertexDescriptor *other) {
    MDLVertexDescriptor_reset(self);
    copy_items(self->attributes, REQUIRED(other)->attributes);
    copy_items(self->layouts, other->layouts);
    return self;
}

void *find_named(void *array, void *name) {
    FOR_EACH_OBJECT(void, item, array) {
        if (SEND(BOOL, name, "isEqual:", SEND(void *, item, "name"))) {
            return item;
        }
    }
    return NULL;
}

void *MDLVertexDescriptor_attributeNamed(struct MDLVertexDescriptor *self, struct NSString *name) {
    return find_named(self->attributes, name);
}

void MDLVertexDescriptor_addOrReplaceAttribute(struct MDLVertexDescriptor *self,
                                               struct MDLVertexAttribute *attribute) {
    const void *namesake = find_named(self->attributes, attribute->name);
    size_t index = 0;
    for (; index < ns_array_count(self->attributes); index++) {
        const struct MDLVertexAttribute *other = ns_array_at(self->attributes, index);
        if (namesake ? other == namesake : other->format == MDLVertexFormatInvalid) {
            break;
        }
    }
    replace(self->attributes, index, attribute);
}

void MDLVertexDescriptor_removeAttributeNamed(struct MDLVertexDescriptor *self,
                                              struct NSString *name) {
    SEND(void, find_named(self->attributes, name), "reset");
}

NSUInteger stride_of(const struct MDLVertexDescriptor *descriptor, NSUInteger buffer_index) {
    return buffer_index < ns_array_count(descriptor->layouts)
               ? MDLVertexBufferLayout_stride(ns_array_at(descriptor->layouts, buffer_index))
               : 0;
}

// Returns where the buffer's last attribute ends.
static NSUInteger measure(struct MDLVertexDescriptor *descriptor, NSUInteger buffer_index,
                          bool packs_offsets) {
    NSUInteger end = 0;
    FOR_EACH_OBJECT(struct MDLVertexAttribute, attribute, descriptor->attributes) {
        if (attribute->format != MDLVertexFormatInvalid && attribute->bufferIndex == buffer_index) {
            attribute->offset = packs_offsets ? end : attribute->offset;
            end = MAXIMUM(end, attribute->offset + format_of(attribute->format)->size);
        }
    }
    return end;
}

void MDLVertexDescriptor_setPackedOffsets(struct MDLVertexDescriptor *self) {
    for (size_t i = 0; i < PW_MAX_BUFFERS; i++) {
        measure(self, i, true);
    }
}

void MDLVertexDescriptor_setPackedStrides(struct MDLVertexDescriptor *self) {
    for (size_t i = 0; i < ns_array_count(self->layouts); i++) {
        MDLVertexBufferLayout_setStride(ns_array_at(self->layouts, i), measure(self, i, false));
    }
}

struct MDLVertexDescriptor *standard_layout(bool has_texture_coordinates, bool has_colors) {
    struct MDLVertexDescriptor *layout = MDLVertexDescriptor_init(NATIVE_NEW(MDLVertexDescriptor));
    const struct {
        const void *name;
        MDLVertexFormat format;
    } attributes[] = {
        {MDLVertexAttributePosition, MDLVertexFormatFloat3},
        {MDLVertexAttributeNormal, MDLVertexFormatFloat3},
        {has_texture_coordinates ? MDLVertexAttributeTextureCoordinate : NULL,
         MDLVertexFormatFloat2},
        {has_colors ? MDLVertexAttributeColor : NULL, MDLVertexFormatFloat4},
    };
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        if (attributes[i].name) {
            MDLVertexDescriptor_addOrReplaceAttribute(
                layout, attribute_create(attributes[i].name, attributes[i].format, 0, 0));
        }
    }
    MDLVertexDescriptor_setPackedOffsets(layout);
    MDLVertexDescriptor_setPackedStrides(layout);
    return native_autorelease(layout);
}
