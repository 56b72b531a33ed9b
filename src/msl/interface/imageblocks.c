#include "msl/interface/imageblocks.h"

#include "msl/library_types.h"
#include "msl/scalars.h"
#include <pewter/types.h>
#include <string.h>

enum {
    MEMBER_LIMIT = 1024 // Empty structs can nest without end, whatever the limit on bytes.
};

// A member of an imageblock's struct, at any depth.
struct member {
    const struct msl_field *field;
    uint64_t offset;
    uint64_t first_scalar;
    bool is_nested;
};

struct description {
    struct msl_interface *interface;
    const struct msl_port *port;
    struct msl_imageblock *imageblock;
    ARRAY(struct member) members; // Of the master struct, each before those inside it.
    bool has_failed;
};

#define FAIL(description, ...) \
    (msl_interface_error((description)->interface, __VA_ARGS__), (description)->has_failed = true)

static bool is_pixel(const struct msl_type *type) {
    return strcmp(type->record->qualified_name, "metal::__pixel") == 0;
}

static const char *type_name(const struct description *description, const struct msl_type *type) {
    return msl_type_name(description->interface->arena, type->unqualified);
}

bool msl_has_color_members(const struct msl_type *type) {
    for (uint32_t i = 0; msl_is_ordinary_record(type) && i < type->record->fields.count; i++) {
        const struct msl_field *field = type->record->fields.items[i];
        if (msl_find_attribute(field->attributes, "color") ||
            (msl_scalar_count(field->type) > 0 && msl_has_color_members(field->type))) {
            return true;
        }
    }
    return false;
}

static void list_members(struct description *description, const struct msl_type *type,
                         struct member whole) {
    struct member member = whole;
    ARRAY_FOR_EACH(field, &type->record->fields) {
        if (description->members.count == MEMBER_LIMIT) {
            return;
        }
        member.field = *field;
        member.offset = whole.offset + (*field)->offset;
        ARRAY_PUSH(description->interface->arena, &description->members, member);
        if (msl_is_ordinary_record((*field)->type)) {
            struct member inner = member;
            inner.is_nested |= !(*field)->is_base;
            list_members(description, (*field)->type, inner);
        }
        member.first_scalar += msl_scalar_count((*field)->type);
    }
}

static void add_part(struct description *description, struct msl_imageblock_part part) {
    ARRAY_PUSH(description->interface->arena, &description->imageblock->parts, part);
}

// ---- The implicit layout

static void add_color(struct description *description, const struct member *member) {
    const struct msl_field *field = member->field;
    struct msl_port color = {.name = field->name,
                             .location = field->location,
                             .type = field->type,
                             .attributes = field->attributes,
                             .checker = description->port->checker};
    if (!msl_check_color_member(description->interface, &color)) {
        description->has_failed = true;
        return;
    }
    ARRAY_FOR_EACH(other, &description->imageblock->parts) {
        if (color.has_index && other->place == color.index &&
            (!color.has_computed_index || description->interface->environment)) {
            FAIL(description, field->location, "'%s' and '%s' both have [[color(%u)]]", other->name,
                 field->name, color.index);
        }
    }
    add_part(description, (struct msl_imageblock_part){field->name, field->type,
                                                       member->first_scalar, color.index});
}

static void describe_colors(struct description *description) {
    ARRAY_FOR_EACH(member, &description->members) {
        const struct msl_field *field = member->field;
        if (msl_find_attribute(field->attributes, "color")) {
            add_color(description, member);
        } else if (!msl_is_ordinary_record(field->type) || msl_is_opaque_record(field->type)) {
            FAIL(description, field->location,
                 "'%s' is in an imageblock with the implicit layout, so it needs [[color(n)]]",
                 field->name);
            return;
        }
    }
}

// ---- The explicit layout

static void check_explicit_member(struct description *description, const struct msl_field *field) {
    const struct msl_type *type = msl_innermost_element(field->type);
    enum msl_library_type kind = msl_library_type_of(type);
    if (msl_find_attribute(field->attributes, "color")) {
        FAIL(description, field->location,
             "'%s' is in an imageblock with the explicit layout, so it cannot have [[color(n)]]",
             field->name);
    } else if (msl_holds_pointers(type) ||
               (kind != MSL_LIBRARY_NONE && kind != MSL_LIBRARY_ARRAY)) {
        FAIL(description, field->location, "an imageblock cannot hold '%s', which is of type '%s'",
             field->name, type_name(description, field->type));
    }
}

static const char *user_name_of(const struct msl_field *field) {
    return msl_text_argument(msl_find_attribute(field->attributes, "user"));
}

static const struct member *find_counterpart(const struct description *description,
                                             const struct msl_field *field, bool is_nested) {
    const char *user_name = user_name_of(field);
    ARRAY_FOR_EACH(member, &description->members) {
        const char *other = user_name_of(member->field);
        if (user_name ? other && strcmp(user_name, other) == 0
                      : !is_nested && !member->is_nested && *field->name &&
                            strcmp(field->name, member->field->name) == 0) {
            return member;
        }
    }
    return NULL;
}

static void add_viewed_member(struct description *description, const struct msl_field *field,
                              const struct member *counterpart, uint64_t first_scalar) {
    if (field->type->unqualified != counterpart->field->type->unqualified) {
        FAIL(description, field->location, "'%s' is of type '%s', and of type '%s' in '%s'",
             field->name, type_name(description, field->type),
             type_name(description, counterpart->field->type),
             type_name(description, description->imageblock->master));
        return;
    }
    ARRAY_FOR_EACH(other, &description->imageblock->parts) {
        if (other->place < counterpart->offset + msl_size_of(field->type) &&
            counterpart->offset < other->place + msl_size_of(other->type)) {
            FAIL(description, field->location, "'%s' and '%s' stand for the same part of '%s'",
                 other->name, field->name, type_name(description, description->imageblock->master));
        }
    }
    add_part(description, (struct msl_imageblock_part){field->name, field->type, first_scalar,
                                                       (uint32_t)counterpart->offset});
}

static void match_view(struct description *description, const struct msl_type *view,
                       uint64_t first_scalar, bool is_nested) {
    ARRAY_FOR_EACH(item, &view->record->fields) {
        const struct msl_field *field = *item;
        const struct member *counterpart = find_counterpart(description, field, is_nested);
        if (counterpart) {
            add_viewed_member(description, field, counterpart, first_scalar);
        } else if (msl_is_ordinary_record(field->type) && !user_name_of(field) &&
                   !is_pixel(field->type) && !msl_is_opaque_record(field->type)) {
            match_view(description, field->type, first_scalar, is_nested || !field->is_base);
        } else {
            FAIL(description, field->location,
                 "'%s' matches no member of '%s'; give both one name, or one [[user(name)]]",
                 field->name, type_name(description, description->imageblock->master));
        }
        if (description->has_failed) {
            return;
        }
        first_scalar += msl_scalar_count(field->type);
    }
}

static void describe_explicit(struct description *description, bool is_for_kernel) {
    const struct msl_port *port = description->port;
    const struct msl_type *master = description->imageblock->master;
    ARRAY_FOR_EACH(member, &description->members) {
        check_explicit_member(description, member->field);
    }
    if (description->has_failed || is_for_kernel) {
        return;
    }
    if (msl_size_of(master) > PW_MAX_IMAGEBLOCK_SAMPLE_LENGTH) {
        FAIL(description, port->location,
             "'%s' takes %llu bytes, and an imageblock has at most %d for each sample",
             type_name(description, master), (unsigned long long)msl_size_of(master),
             PW_MAX_IMAGEBLOCK_SAMPLE_LENGTH);
    } else if (master == port->type->unqualified) {
        add_part(description, (struct msl_imageblock_part){port->name, master});
    } else if (!msl_is_ordinary_record(port->type) || msl_is_opaque_record(port->type)) {
        FAIL(description, port->location, "a view of an imageblock is a struct, and '%s' is not",
             type_name(description, port->type));
    } else {
        match_view(description, port->type, 0, false);
    }
}

static void describe_alias(struct description *description) {
    const struct msl_port *port = description->port;
    struct msl_imageblock *imageblock = description->imageblock;
    const struct msl_attribute *color =
        msl_find_attribute(port->attributes, "alias_implicit_imageblock_color");
    imageblock->is_alias =
        color || msl_find_attribute(port->attributes, "alias_implicit_imageblock");
    if (imageblock->is_alias && imageblock->is_implicit) {
        FAIL(description, port->location,
             "'%s' has the implicit layout, and only an explicit one can be an alias", port->name);
    } else if (color && (!msl_has_integer_argument(color) ||
                         (uint64_t)color->arguments->integer >= PW_MAX_COLOR_ATTACHMENTS)) {
        FAIL(description, port->location,
             "[[alias_implicit_imageblock_color]] takes a constant from 0 to %d",
             PW_MAX_COLOR_ATTACHMENTS - 1);
    } else if (color) {
        imageblock->first_color = (uint32_t)color->arguments->integer;
    }
}

static const struct msl_type *master_of(const struct msl_port *port, bool is_for_kernel) {
    if (is_for_kernel) {
        return msl_component_type(port->element);
    }
    const struct msl_attribute *data = msl_find_attribute(port->attributes, "imageblock_data");
    const struct msl_type *master = data->argument_count > 0 ? data->arguments->type : port->type;
    return master ? master->unqualified : NULL;
}

const struct msl_imageblock *msl_describe_imageblock(struct msl_interface *interface,
                                                     const struct msl_port *port) {
    bool is_for_kernel = port->rule->placements == MSL_PLACEMENT_KERNEL_INPUT;
    struct msl_imageblock *imageblock = ARENA_NEW(interface->arena, struct msl_imageblock);
    imageblock->is_implicit = is_for_kernel && msl_is_implicit_imageblock(port->element);
    imageblock->master = master_of(port, is_for_kernel);
    struct description description = {interface, port, imageblock};
    if (!imageblock->master) {
        FAIL(&description, port->location, "[[imageblock_data]] takes the name of a struct");
        return NULL;
    }
    if (!msl_is_ordinary_record(imageblock->master) ||
        !msl_complete_type(port->checker, imageblock->master) ||
        (is_for_kernel && port->array_length > 0)) {
        FAIL(&description, port->location,
             "the data of an imageblock is one struct, and '%s' has '%s'", port->name,
             type_name(&description, is_for_kernel ? port->type : imageblock->master));
        return NULL;
    }
    describe_alias(&description);
    list_members(&description, imageblock->master, (struct member){0});
    if (description.members.count == MEMBER_LIMIT) {
        FAIL(&description, port->location, "an imageblock has fewer than %d members", MEMBER_LIMIT);
    } else if (imageblock->is_implicit) {
        describe_colors(&description);
    } else {
        describe_explicit(&description, is_for_kernel);
    }
    return description.has_failed ? NULL : imageblock;
}
