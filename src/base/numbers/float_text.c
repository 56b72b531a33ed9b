#include "base/numbers/float_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct float_text float_text(float number) {
    struct float_text text;
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(text.digits, sizeof text.digits, "%.*g", precision, isnan(number) ? NAN : number);
        if (strtof(text.digits, NULL) == number) {
            break;
        }
    }
    return text;
}
