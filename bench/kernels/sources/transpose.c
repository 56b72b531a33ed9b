void run(const float *restrict x, float *restrict out, int n) {
    for (int row = 0; row < n; row += 16)
        for (int column = 0; column < n; column += 16)
            for (int i = column; i < column + 16; i++)
                for (int j = row; j < row + 16; j++)
                    out[i * n + j] = x[j * n + i];
}
