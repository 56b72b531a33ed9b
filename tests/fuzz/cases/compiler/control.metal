struct Item { packed_float3 at; half weight[2]; device Item *next; };
constant bool wide [[function_constant(0)]];

static int pick(thread int &count, threadgroup uchar *bytes, long key) {
    do {
        if (bytes[key & 7]++ > 3) return count--;
    } while (count++ < 9 && wide);
    return int(key >> 33) % count;
}

kernel void run(device Item *items, threadgroup uchar *bytes, uint2 i [[thread_position_in_grid]]) {
    threadgroup short2 shared[4];
    int counts[3] = {1, int(i.y)};
    for (device Item *item = items; item; item = item->next) {
        shared[i.x] = as_type<short2>(pick(counts[i.x], bytes, item - items));
        item->weight[1] = wide ? half(item->at.y) : *reinterpret_cast<threadgroup half *>(shared);
    }
}
