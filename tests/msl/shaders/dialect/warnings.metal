// flags: -Werror -Wall -Wextra
// As errors, the warnings that are not written here fail the test too.
#include <metal_stdlib>
using namespace metal;

constant int idle = 1; // error: unused variable 'idle' [-Werror,-Wunused-const-variable]
extern constant int shared;
constant int shared = 2;
static int forgotten() { return 1; } // error: unused function 'forgotten'
static int called() { return 1; }

void set(thread int &x) { x = called(); }

void parameters(int ignored, int, [[maybe_unused]] int spared) {} // error: unused parameter 'ignored'

void unused() {
    int never; // error: unused variable 'never'
    int written; // error: set but not used
    written = 1;
    int silenced = 0;
    (void)silenced;
    silenced == 1; // error: expression result unused
}

int unset(bool which) {
    int never, sometimes, always, through_reference;
    if (which) {
        sometimes = always = 1;
    } else {
        always = 2;
    }
    set(through_reference);
    return always + through_reference +
           never + // error: 'never' is uninitialized when used here [
           sometimes; // error: [-Werror,-Wsometimes-uninitialized]
}

int set_in_a_loop(int count) {
    int last, sum = 0;
    for (int i = 0; i < count; i++) {
        if (i > 0) sum += last;
        last = i;
    }
    return sum;
}

int falls(int x) { if (x) return 1; } // error: can reach its end without returning a value
int covered(int x) { switch (x) { case 0: return 1; default: return 2; } }
int endless(int x) { while (true) { if (x++ > 3) return x; } }

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-variable"
void ignored() { int never; }
#pragma clang diagnostic warning "-Wunused-variable"
void lowered() { int never; } // warning: unused variable
#pragma clang diagnostic pop
void restored() { int never; } // error: unused variable
