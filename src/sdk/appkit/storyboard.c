// Makes an application's objects from its Main.storyboard or MainMenu.xib, which are read as Xcode
// saves them, without being compiled. An object is made when something first refers to it.
#include "sdk/appkit/xml.h"

struct interface {
    const char *path;
    void *elements; // By identifier.
    void *objects;  // By identifier. NSNull for what was left out.
    void *made;     // The elements whose objects exist, in the order of their making.
};

struct flag {
    const char *name;
    NSUInteger bit;
};

// One kind of element that stands for an object.
struct kind {
    const char *element;
    const char *class_name;
    void *(*make)(struct interface *interface, struct XMLElement *element);
};

static const struct kind *kind_of(const struct XMLElement *element);
static void *object_of(struct interface *interface, struct XMLElement *element);

static void leave_out(const struct interface *interface, const char *kind, const char *name) {
    metal_print("warning: %s: the %s \"%s\" is left out", interface->path, kind, name);
}

static void *object_named(struct interface *interface, const char *identifier) {
    return identifier
               ? object_of(interface, ns_dictionary_get(interface->elements, ns_string(identifier)))
               : NULL;
}

static struct XMLElement *member(const struct XMLElement *element, const char *key) {
    return xml_child_with(element, "key", key);
}

static double number(const struct XMLElement *element, const char *name) {
    return SEND(double, ns_string(xml_attribute(element, name)), "doubleValue");
}

static NSRect read_rect(const struct XMLElement *rect) {
    return CGRectMake(number(rect, "x"), number(rect, "y"), number(rect, "width"),
                      number(rect, "height"));
}

// The flags end with a zero entry.
static NSUInteger read_flags(const struct XMLElement *element, const struct flag *flags) {
    NSUInteger bits = 0;
    for (; flags->name; flags++) {
        bits |= xml_has(element, flags->name, "YES") ? flags->bit : 0;
    }
    return bits;
}

// As on a Mac, a class that the program lacks gives way to the usual one.
static void *allocate(const struct interface *interface, const struct XMLElement *element) {
    const char *name = xml_attribute(element, "customClass");
    Class custom = name ? objc_lookUpClass(name) : Nil;
    if (name && !custom) {
        leave_out(interface, "unknown class", name);
    }
    return SEND(void *, custom ?: objc_lookUpClass(kind_of(element)->class_name), "alloc");
}

static void *decode(void *allocated, NSRect frame) {
    struct InterfaceCoder *coder = native_autorelease(NATIVE_NEW(InterfaceCoder));
    coder->frame = frame;
    return native_autorelease(SEND(void *, allocated, "initWithCoder:", coder));
}

NSRect decoded_frame(struct NSCoder *coder) {
    if (!native_is_kind(coder, NATIVE_CLASS_OF(InterfaceCoder))) {
        sdk_unsupported("decoding a view from an archive");
    }
    return ((struct InterfaceCoder *)coder)->frame;
}

static void *make_application(struct interface *interface, struct XMLElement *element) {
    NSApplication_setMainMenu(application(), object_of(interface, member(element, "mainMenu")));
    return application();
}

// In a xib, the identifiers -2 and -3 are the application, and -1 is the first responder.
static void *make_custom_object(struct interface *interface, struct XMLElement *element) {
    if (xml_has(element, "id", "-2") || xml_has(element, "id", "-3")) {
        return application();
    }
    if (xml_has(element, "id", "-1") || xml_has(element, "sceneMemberID", "firstResponder") ||
        xml_has(element, "customClass", "NSFontManager")) {
        return NULL;
    }
    return native_autorelease(SEND(void *, allocate(interface, element), "init"));
}

static void *make_menu(struct interface *interface, struct XMLElement *element) {
    struct NSMenu *menu = native_autorelease(
        NSMenu_initWithTitle(NATIVE_NEW(NSMenu), ns_string(xml_attribute(element, "title"))));
    FOR_EACH_OBJECT(struct XMLElement, child, xml_children(xml_child(element, "items"))) {
        void *item = object_of(interface, child);
        if (item) {
            NSMenu_addItem(menu, item);
        }
    }
    if (xml_has(element, "systemMenu", "main")) {
        NSApplication_setMainMenu(application(), menu);
    }
    return menu;
}

static void *make_menu_item(struct interface *interface, struct XMLElement *element) {
    static const struct flag modifiers[] = {{"shift", NSEventModifierFlagShift},
                                            {"control", NSEventModifierFlagControl},
                                            {"option", NSEventModifierFlagOption},
                                            {"command", NSEventModifierFlagCommand},
                                            {0}};
    struct NSMenuItem *item = native_autorelease(NSMenuItem_initWithTitle_action_keyEquivalent(
        NATIVE_NEW(NSMenuItem), ns_string(xml_attribute(element, "title")), NULL,
        ns_string(xml_attribute(element, "keyEquivalent"))));
    const struct XMLElement *mask = member(element, "keyEquivalentModifierMask");
    item->keyEquivalentModifierMask =
        mask ? read_flags(mask, modifiers) : NSEventModifierFlagCommand;
    item->tag = (NSInteger)number(element, "tag");
    NSMenuItem_setSubmenu(item, object_of(interface, member(element, "submenu")));
    return item;
}

static void *make_window(struct interface *interface, struct XMLElement *element) {
    static const struct flag styles[] = {{"titled", NSWindowStyleMaskTitled},
                                         {"closable", NSWindowStyleMaskClosable},
                                         {"miniaturizable", NSWindowStyleMaskMiniaturizable},
                                         {"resizable", NSWindowStyleMaskResizable},
                                         {0}};
    struct NSWindow *window = native_autorelease(SEND(
        void *, allocate(interface, element),
        "initWithContentRect:styleMask:backing:defer:", read_rect(member(element, "contentRect")),
        read_flags(member(element, "styleMask"), styles), NSBackingStoreBuffered, (BOOL)YES));
    SEND(void, window, "setTitle:", ns_string(xml_attribute(element, "title")));
    void *content = object_of(interface, member(element, "contentView"));
    if (content) {
        SEND(void, window, "setContentView:", content);
    }
    return window;
}

static void *make_window_controller(struct interface *interface, struct XMLElement *element) {
    void *controller = decode(allocate(interface, element), CGRectZero);
    SEND(void, controller, "setWindow:", object_of(interface, member(element, "window")));
    return controller;
}

static void *make_view_controller(struct interface *interface, struct XMLElement *element) {
    void *controller = decode(allocate(interface, element), CGRectZero);
    SEND(void, controller, "setView:", object_of(interface, member(element, "view")));
    return controller;
}

// Constraints are not solved. A view that they made fill its superview goes on filling it.
static void add_subviews(struct interface *interface, struct NSView *view,
                         const struct XMLElement *element) {
    FOR_EACH_OBJECT(struct XMLElement, child, xml_children(xml_child(element, "subviews"))) {
        struct NSView *subview = object_of(interface, child);
        if (!native_is_kind(subview, NATIVE_CLASS_OF(NSView))) {
            continue;
        }
        SEND(void, view, "addSubview:", subview);
        if (xml_has(child, "translatesAutoresizingMaskIntoConstraints", "NO") &&
            CGRectEqualToRect(subview->place, NSView_bounds(view))) {
            subview->autoresizingMask = NSViewWidthSizable | NSViewHeightSizable;
        }
    }
}

static void *make_view(struct interface *interface, struct XMLElement *element) {
    static const struct flag sizing[] = {{"flexibleMinX", NSViewMinXMargin},
                                         {"widthSizable", NSViewWidthSizable},
                                         {"flexibleMaxX", NSViewMaxXMargin},
                                         {"flexibleMinY", NSViewMinYMargin},
                                         {"heightSizable", NSViewHeightSizable},
                                         {"flexibleMaxY", NSViewMaxYMargin},
                                         {0}};
    void *allocated = allocate(interface, element);
    NSRect frame = read_rect(member(element, "frame"));
    // A xib's custom view is only a placeholder, so it has nothing to decode.
    bool is_placeholder = xml_is(element, "customView") && !strstr(interface->path, ".storyboard");
    struct NSView *view = is_placeholder
                              ? native_autorelease(SEND(void *, allocated, "initWithFrame:", frame))
                              : decode(allocated, frame);
    if (!view) {
        return NULL;
    }
    view->autoresizingMask = read_flags(member(element, "autoresizingMask"), sizing);
    view->hidden = xml_has(element, "hidden", "YES");
    if (xml_has(element, "wantsLayer", "YES")) {
        SEND(void, view, "setWantsLayer:", (BOOL)YES);
    }
    add_subviews(interface, view, element);
    return view;
}

static void *read_pixel_format(const struct interface *interface, const char *name) {
    for (uint32_t i = 0; i < MTLPixelFormat_table.count; i++) {
        if (strcasecmp(MTLPixelFormat_table.entries[i].name + strlen("MTLPixelFormat"), name) ==
            0) {
            return ns_unsigned(MTLPixelFormat_table.entries[i].value);
        }
    }
    sdk_unsupported("%s: the pixel format %s", interface->path, name);
}

static void *make_metal_view(struct interface *interface, struct XMLElement *element) {
    static const char *const settings[] = {"colorPixelFormat",
                                           "depthStencilPixelFormat",
                                           "sampleCount",
                                           "preferredFramesPerSecond",
                                           "paused",
                                           "enableSetNeedsDisplay",
                                           "autoResizeDrawable",
                                           "clearDepth",
                                           "clearStencil"};
    void *view = make_view(interface, element);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *text = xml_attribute(element, settings[i]);
        if (text) {
            void *value = strstr(settings[i], "PixelFormat") ? read_pixel_format(interface, text)
                          : strcmp(text, "YES") == 0         ? ns_bool(true)
                                                     : ns_double(number(element, settings[i]));
            SEND(void, view, "setValue:forKey:", value, ns_string(settings[i]));
        }
    }
    const struct XMLElement *color = member(element, "clearColor");
    if (xml_attribute(color, "red")) {
        SEND(void, view, "setClearColor:",
             ((MTLClearColor){number(color, "red"), number(color, "green"), number(color, "blue"),
                              number(color, "alpha")}));
    }
    return view;
}

static void *make_control(struct interface *interface, struct XMLElement *element) {
    void *control = make_view(interface, element);
    const struct XMLElement *cell = member(element, "cell");
    SEND(void, control, "setEnabled:", (BOOL)!xml_has(cell, "enabled", "NO"));
    SEND(void, control, "setTag:", (NSInteger)number(element, "tag"));
    if (xml_is(element, "slider")) {
        SEND(void, control, "setMinValue:", number(cell, "minValue"));
        SEND(void, control, "setMaxValue:", number(cell, "maxValue"));
        SEND(void, control, "setDoubleValue:", number(cell, "doubleValue"));
    } else if (xml_is(element, "button")) {
        SEND(void, control, "setTitle:", ns_string(xml_attribute(cell, "title")));
        SEND(void, control, "setState:", (NSInteger)xml_has(cell, "state", "on"));
    } else {
        SEND(void, control, "setStringValue:", ns_string(xml_attribute(cell, "title")));
    }
    return control;
}

static const struct kind *kind_of(const struct XMLElement *element) {
    static const struct kind kinds[] = {
        {"application", "NSApplication", make_application},
        {"customObject", "NSObject", make_custom_object},
        {"menu", "NSMenu", make_menu},
        {"menuItem", "NSMenuItem", make_menu_item},
        {"window", "NSWindow", make_window},
        {"windowController", "NSWindowController", make_window_controller},
        {"viewController", "NSViewController", make_view_controller},
        {"view", "NSView", make_view},
        {"customView", "NSView", make_view},
        {"mtkView", "MTKView", make_metal_view},
        {"button", "NSButton", make_control},
        {"slider", "NSSlider", make_control},
        {"textField", "NSTextField", make_control},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (xml_is(element, kinds[i].element)) {
            return &kinds[i];
        }
    }
    return NULL;
}

static void *make(struct interface *interface, struct XMLElement *element) {
    const struct kind *kind = kind_of(element);
    if (!kind) {
        leave_out(interface, ns_string_text(element->name), xml_attribute(element, "id"));
        return NULL;
    }
    if (xml_child(element, "userDefinedRuntimeAttributes")) {
        leave_out(interface, "list of runtime attributes of", xml_attribute(element, "id"));
    }
    return kind->make(interface, element);
}

static void *object_of(struct interface *interface, struct XMLElement *element) {
    void *identifier = ns_string(xml_attribute(element, "id"));
    void *nothing = SEND(void *, NATIVE_CLASS_OF(NSNull), "null");
    if (identifier && !ns_dictionary_get(interface->objects, identifier)) {
        ns_dictionary_set(interface->objects, identifier, nothing);
        void *object = make(interface, element);
        if (object) {
            ns_dictionary_set(interface->objects, identifier, object);
            ns_array_add(interface->made, element);
        }
    }
    void *object = identifier ? ns_dictionary_get(interface->objects, identifier) : NULL;
    return object == nothing ? NULL : object;
}

static void index_elements(struct interface *interface, struct XMLElement *element) {
    if (xml_attribute(element, "id")) {
        ns_dictionary_set(interface->elements, ns_string(xml_attribute(element, "id")), element);
    }
    FOR_EACH_OBJECT(struct XMLElement, child, element->children) {
        index_elements(interface, child);
    }
}

// Xcode leaves the outlet of a property that has been removed, and a Mac only logs that.
static void connect_outlet(const struct interface *interface, void *object, const char *key,
                           void *value) {
    Class cls = object_getClass(object);
    if (*key && (native_responds(object, ns_string_text(ns_string_format("set%c%s:", toupper(*key),
                                                                         key + 1))) ||
                 class_getInstanceVariable(cls, key) ||
                 class_getInstanceVariable(cls, ns_string_text(ns_string_format("_%s", key))))) {
        SEND(void, object, "setValue:forKey:", value, ns_string(key));
    } else {
        leave_out(interface, "unknown outlet", key);
    }
}

static void *content_controller(struct interface *interface, const struct XMLElement *element) {
    const struct XMLElement *segue = xml_child_with(
        xml_child(element, "connections"), "relationship", "window.shadowedContentViewController");
    return object_named(interface, xml_attribute(segue, "destination"));
}

static void make_connections(struct interface *interface, struct XMLElement *element) {
    void *object = object_of(interface, element);
    FOR_EACH_OBJECT(struct XMLElement, link, xml_children(xml_child(element, "connections"))) {
        if (xml_is(link, "outlet")) {
            connect_outlet(interface, object, xml_attribute(link, "property") ?: "",
                           object_named(interface, xml_attribute(link, "destination")));
        } else if (xml_is(link, "action") && xml_attribute(link, "selector")) {
            SEND_OPTIONAL(object, "setAction:", sel_registerName(xml_attribute(link, "selector")));
            SEND_OPTIONAL(object,
                          "setTarget:", object_named(interface, xml_attribute(link, "target")));
        } else if (!xml_has(link, "relationship", "window.shadowedContentViewController")) {
            leave_out(interface, ns_string_text(link->name), xml_attribute(link, "id") ?: "");
        }
    }
    content_controller(interface, element);
}

// Each step is taken for all objects before the next.
static void start(struct interface *interface) {
    FOR_EACH_OBJECT(struct XMLElement, element, interface->made) {
        make_connections(interface, element);
    }
    FOR_EACH_OBJECT(struct XMLElement, element, interface->made) {
        SEND_OPTIONAL(object_of(interface, element), "awakeFromNib");
    }
    FOR_EACH_OBJECT(struct XMLElement, element, interface->made) {
        if (xml_is(element, "viewController") && member(element, "view")) {
            SEND(void, object_of(interface, element), "viewDidLoad");
        }
    }
    FOR_EACH_OBJECT(struct XMLElement, element, interface->made) {
        void *object = object_of(interface, element);
        if (xml_is(element, "windowController")) {
            SEND(void, object, "setContentViewController:", content_controller(interface, element));
            SEND(void, SEND(void *, object, "window"), "center");
            SEND(void, object, "windowDidLoad");
            SEND(void, object, "showWindow:", (id)nil);
        } else if (xml_is(element, "window") && !xml_attribute(element, "key") &&
                   !xml_has(element, "visibleAtLaunch", "NO")) {
            SEND(void, object, "center");
            SEND(void, object, "makeKeyAndOrderFront:", (id)nil);
        }
    }
}

static void make_each(struct interface *interface, const struct XMLElement *objects) {
    FOR_EACH_OBJECT(struct XMLElement, element, xml_children(objects)) {
        object_of(interface, element);
    }
}

bool load_main_interface(void) {
    static void *lasting_objects;
    const char *path =
        find_resource(NULL, "%s/{,Base.lproj/,en.lproj/}%s{.storyboard,Menu.xib}", "Main");
    if (!path) {
        return false;
    }
    pw_error error;
    struct XMLElement *document = xml_read(path, &error);
    if (!document) {
        metal_refuse(&error);
        exit(EXIT_FAILURE);
    }
    if (!xml_has(document, "targetRuntime", "MacOSX.Cocoa")) {
        sdk_unsupported("%s: an interface that is not for macOS, or is from before Xcode 5,", path);
    }
    struct interface interface = {path, ns_mutable_dictionary(), ns_mutable_dictionary(),
                                  ns_mutable_array()};
    native_assign(&lasting_objects, interface.objects);
    index_elements(&interface, document);
    make_each(&interface, xml_child(document, "objects"));
    FOR_EACH_OBJECT(struct XMLElement, scene, xml_children(xml_child(document, "scenes"))) {
        if (xml_child(xml_child(scene, "objects"), "application")) {
            make_each(&interface, xml_child(scene, "objects"));
        }
    }
    object_named(&interface, xml_attribute(document, "initialViewController"));
    start(&interface);
    return true;
}
