// Clang's extensions that are refused by name.
struct Pair {
    int first;
};

int refused(int x) {
    x = ({ x + 1; }); // unsupported: statement expressions
    int Pair::*member; // unsupported: pointers to members
    switch (x) {
    case 1 ... 3: // unsupported: ranges in case labels
        break;
    }
    return x;
}

int operator""_twice(const constant char *); // unsupported: user-defined literals
