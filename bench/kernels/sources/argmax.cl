kernel void argmax(global const float *x,
                   global uint *out,
                   uint n) {
    uint lid = get_local_id(0);
    uint group = get_group_id(0);
    local float values[64];
    local uint places[64];
    float best = -1e30f;
    uint place = 0;
    for (uint i = lid; i < n; i += 64) {
        float value = x[group * n + i];
        if (value > best) {
            best = value;
            place = i;
        }
    }
    values[lid] = best;
    places[lid] = place;
    for (uint step = 32; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < step && values[lid + step] > values[lid]) {
            values[lid] = values[lid + step];
            places[lid] = places[lid + step];
        }
    }
    if (lid == 0) out[group] = places[0];
}
