#include "exceptions.h"

static void a_queue_survives_an_exception(void) {
    dispatch_queue_t queue = dispatch_queue_create("serial", NULL);
    for (int i = 0; i < 2; i++) {
        CHECK_RAISES(NSRangeException, dispatch_sync(queue, ^{
                       (void)@[][0];
                     }));
    }
}

int main(void) {
    run_shared_tests();
    RUN(a_queue_survives_an_exception);
}
