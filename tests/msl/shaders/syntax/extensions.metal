// What is refused by name of Clang's extensions.
int refused(int x) {
    return ({ if (x) return 1; x + 1; }); // unsupported: a jump out of a statement expression
}
