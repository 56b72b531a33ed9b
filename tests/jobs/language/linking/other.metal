struct Local {
    float unused;
    int value;
};

extern constant int table[3];
constant int table[3] = {1000, 2000, 3000};

static int own(int value) {
    return Local{0, value}.value * 10;
}

int shift(int value, int places) {
    return own(value) << places;
}

template <typename T> T same(T value) {
    return value;
}
template int same<int>(int);
