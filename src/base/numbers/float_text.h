// A float as text, with the fewest digits that tell it from every other: `float_text(x).digits`.
#pragma once

struct float_text {
    char digits[24];
};

// A NaN has no sign, since that differs between processors.
struct float_text float_text(float number);
