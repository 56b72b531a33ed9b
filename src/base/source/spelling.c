// The optimal string alignment distance.
#include "base/source/spelling.h"

#include <ctype.h>
#include <string.h>

#define LONGEST_WORD 64

size_t spelling_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_WORD);
    size_t b_length = strnlen(b, LONGEST_WORD);
    uint8_t costs[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                costs[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int cost = MINIMUM(costs[i - 1][j], costs[i][j - 1]) + 1;
            cost = MINIMUM(cost, costs[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost = MINIMUM(cost, costs[i - 2][j - 2] + 1);
            }
            costs[i][j] = cost;
        }
    }
    return costs[a_length][b_length];
}
