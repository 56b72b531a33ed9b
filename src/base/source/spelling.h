// How far apart two words are, for "did you mean" messages.
#pragma once

#include "base/common.h"

// The edits that turn one word into the other, ignoring case. Swapping two neighbours is one edit.
// Only the first 64 bytes of each count.
size_t spelling_distance(const char *a, const char *b);
