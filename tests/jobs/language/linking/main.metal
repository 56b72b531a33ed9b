struct Local {
    int value;
};

int shift(int value, int places = 2);
template <typename T> T same(T value);
extern constant int table[3];

static int own(int value) {
    return Local{value}.value + 1;
}

kernel void linked(const device int *in, device int *out, uint i [[thread_position_in_grid]]) {
    out[i] = shift(own(same(in[i]))) + table[i % 3];
}
