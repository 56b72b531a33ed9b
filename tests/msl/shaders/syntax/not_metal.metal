// The parts of C++ that Metal leaves out.
#pragma METAL internals : enable // For base classes.
struct Shape {
    virtual float area(); // error: 'virtual' is not part of Metal
};
struct Square : virtual Shape {}; // error: virtual base classes

void banned() {
    goto end; // error: 'goto' is not part of Metal
    auto p = new int; // error: 'new' is not part of Metal
    delete p; // error: 'delete' is not part of Metal
    throw 1; // error: 'throw' is not part of Metal
    try { // error: exceptions are not part of Metal
    } catch (...) {
    }
    thread_local int t; // error: 'thread_local' is not part of Metal
    asm("nop"); // error: inline assembly
end: // error: labels
    return;
}

static EXPORTED const float missing_macro(); // error: unknown name 'EXPORTED' before the type
