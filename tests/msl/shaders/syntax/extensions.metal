// Clang's extensions that are refused by name.
struct Pair {
    int first;
};

int refused(int x) {
    x = ({ x + 1; }); // unsupported: statement expressions
    x = x ?: 1; // unsupported: without its middle operand
    int Pair::*member; // unsupported: pointers to members
    switch (x) {
    case 1 ... 3: // unsupported: ranges in case labels
        break;
    }
    return x;
}
