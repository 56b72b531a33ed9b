void run(const float *a, const float *x, float *out, int n) {
    for (int row = 0; row < 1024; row++) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * x[k];
        out[row] = sum;
    }
}
