void run(const int *starts, const int *columns, const float *values, const float *x, float *out) {
    for (int row = 0; row < 32768; row++) {
        float sum = 0;
#pragma clang loop vectorize(disable)
        for (int j = starts[row]; j < starts[row + 1]; j++)
            sum += values[j] * x[columns[j]];
        out[row] = sum;
    }
}
