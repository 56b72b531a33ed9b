// Menus, of which only the key equivalents can be reached.
#include "sdk/appkit/appkit.h"

static const NSEventModifierFlags compared_modifiers =
    NSEventModifierFlagShift | NSEventModifierFlagControl | NSEventModifierFlagOption |
    NSEventModifierFlagCommand;

void *NSMenuItem_initWithTitle_action_keyEquivalent(struct NSMenuItem *self, struct NSString *title,
                                                    SEL action, struct NSString *key) {
    self->title = native_copy(title ?: NATIVE_STRING(""));
    self->keyEquivalent = native_copy(key ?: NATIVE_STRING(""));
    self->keyEquivalentModifierMask = NSEventModifierFlagCommand;
    self->action = action;
    self->enabled = YES;
    return self;
}

void *NSMenu_addItemWithTitle_action_keyEquivalent(struct NSMenu *self, struct NSString *title,
                                                   SEL action, struct NSString *key) {
    void *item =
        NSMenuItem_initWithTitle_action_keyEquivalent(NATIVE_NEW(NSMenuItem), title, action, key);
    NSMenu_addItem(self, item);
    return native_autorelease(item);
}

// A capital letter implies the shift key.
static bool matches(const struct NSMenuItem *item, const char *typed,
                    NSEventModifierFlags modifiers) {
    const char *key = ns_string_text(item->keyEquivalent);
    if (!key || !*key || strcasecmp(key, typed) != 0) {
        return false;
    }
    NSEventModifierFlags wanted = item->keyEquivalentModifierMask |
                                  (isupper((unsigned char)*key) ? NSEventModifierFlagShift : 0);
    return (wanted & compared_modifiers) == modifiers;
}

static struct NSMenuItem *find_item(const struct NSMenu *menu, const char *typed,
                                    NSEventModifierFlags modifiers) {
    FOR_EACH_OBJECT(struct NSMenuItem, item, menu->items) {
        struct NSMenuItem *found = item->submenu ? find_item(item->submenu, typed, modifiers)
                                   : matches(item, typed, modifiers) ? item
                                                                     : NULL;
        if (found && item->enabled) {
            return found;
        }
    }
    return NULL;
}

// Desktops keep the Super key for themselves, so Control stands in for Command.
BOOL NSMenu_performKeyEquivalent(struct NSMenu *self, struct NSEvent *event) {
    const char *typed = ns_string_text(event->charactersIgnoringModifiers) ?: "";
    NSEventModifierFlags modifiers = event->modifierFlags & compared_modifiers;
    struct NSMenuItem *item = find_item(self, typed, modifiers);
    if (!item && modifiers & NSEventModifierFlagControl) {
        item = find_item(self, typed,
                         (modifiers & ~NSEventModifierFlagControl) | NSEventModifierFlagCommand);
    }
    return item && NSApplication_sendAction_to_from(application(), item->action,
                                                    NSMenuItem_target(item), item);
}
