// One thread needs no atomics.
void run(const unsigned char *x, unsigned *restrict out, int n) {
    for (int i = 0; i < n; i++)
        out[x[i]]++;
}
