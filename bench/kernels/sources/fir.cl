kernel void fir(global const short *samples,
                global const float *taps,
                global float *out,
                uint count) {
    uint gid = get_global_id(0);
    float sum = 0;
    for (uint k = 0; k < count; k++) {
        if (gid >= k) sum += taps[k] * samples[gid - k];
    }
    out[gid] = sum;
}
