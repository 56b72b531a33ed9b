// What a CPU would do: no tree.
export void run(uniform float x[], uniform float out[]) {
    for (uniform int g = 0; g < 4096; g++) {
        float sum = 0;
        foreach (i = 0 ... 256) sum += x[g * 256 + i];
        out[g] = reduce_add(sum);
    }
}
