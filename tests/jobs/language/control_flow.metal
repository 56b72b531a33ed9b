#include <metal_stdlib>
using namespace metal;

#define TEST(name) \
    kernel void name(const device int *in, device int *out, uint i [[thread_position_in_grid]])

TEST(collatz) {
    int steps = 0;
    for (int n = in[i]; n > 1; steps++) {
        n = n % 2 ? 3 * n + 1 : n / 2;
    }
    out[i] = steps;
}

TEST(fall_through) {
    int total = 0;
    switch (in[i]) {
    case 1:
        total += 1;
    case 2:
        total += 10;
        break;
    default:
        total += 100;
    case 6:
        int late;
        late = 1000;
        total += late;
        break;
    case 7:
    case 9:
        late = -5;
        total = late;
    }
    out[i] = total;
}

// `break` leaves the switch, and `continue` the loop around it.
TEST(switch_in_loop) {
    int total = 0;
    for (int k = 0; k < in[i]; k++) {
        switch (k % 3) {
        case 0:
            continue;
        case 1:
            break;
        default:
            total += 100;
        }
        total += 1;
    }
    out[i] = total;
}

static int smallest_factor(int n) {
    for (int a = 2; a <= n; a++) {
        for (int b = 1; b <= n; b++) {
            if (a * b == n) {
                return a;
            }
        }
    }
    return -1;
}

TEST(return_from_loops) {
    out[i] = smallest_factor(in[i]);
}

TEST(do_while) {
    int n = in[i];
    int turns = 0;
    do {
        turns++;
        if (n == 6) {
            n = 0;
            continue;
        }
        n /= 2;
    } while (n > 1);
    out[i] = turns;
}

static bool note(thread int &log, int digit, bool result) {
    log = log * 10 + digit;
    return result;
}

TEST(short_circuit) {
    int log = 0;
    bool result = (note(log, 1, in[i] > 2) && note(log, 2, in[i] < 7)) || note(log, 3, in[i] == 9);
    out[i] = result ? log : -log;
}

TEST(early_exit) {
    out[i] = 1;
    if (in[i] % 2 == 0) {
        return;
    }
    out[i] = 2;
}

TEST(range_for) {
    int values[] = {in[i], 2, 3};
    for (thread int &value : values) {
        value *= 2;
    }
    int total = 0;
    for (int value : values) {
        total = total * 10 + value;
    }
    out[i] = total;
}

#define TRY(n) if (++tests, in[i] == n) { out[i] = n * 100; } else

TEST(long_chain) {
    int tests = 0;
    TRY(1) TRY(2) TRY(3) TRY(10) TRY(11) TRY(12) TRY(13) TRY(14) TRY(15) TRY(6) TRY(7) {
        out[i] = 0;
    }
    out[i] += tests;
}

int divisor(int a, int b) { return b == 0 ? a : divisor(b, a % b); }
int digits(int value, int count) {
    if (value == 0) {
        return count;
    }
    return digits(value / 2, count + 1);
}

TEST(tail_calls) { out[i] = divisor(in[i], 12) * 10 + digits(in[i], 0); }
