// A controller makes its view when that is first asked for.
#include "sdk/appkit/appkit.h"

void *NSViewController_initWithNibName_bundle(struct NSViewController *self, NSNibName name,
                                              struct NSBundle *bundle) {
    (void)bundle;
    if (name) {
        sdk_unsupported("loading the nib %s", ns_string_text(name));
    }
    return self;
}

void *NSViewController_nextResponder(struct NSViewController *self) {
    return self->base.chosen_next ?: SEND(void *, self->own_view, "superview") ?: SEND(void *, self->own_view, "window");
}

void NSViewController_loadView(struct NSViewController *self) {
    NSViewController_setView(self, native_autorelease(NSView_init(NATIVE_NEW(NSView))));
}

void *NSViewController_view(struct NSViewController *self) {
    if (!self->own_view && !self->has_loaded) {
        self->has_loaded = YES;
        SEND(void, self, "loadView");
        SEND(void, self, "viewDidLoad");
    }
    return self->own_view;
}

void NSViewController_setView(struct NSViewController *self, struct NSView *value) {
    SEND(void, self->own_view, "setOwningController:", (id)nil);
    native_assign(&self->own_view, value);
    SEND(void, value, "setOwningController:", self);
}
