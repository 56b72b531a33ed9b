// Auto exposure. One threadgroup makes a histogram of log luminance from a grid of pixels, and
// moves the gain in a 1x1 texture towards the one that brings its average to the key.
#include "effect.msl"

constant uint bin_count = 1024;
constant float lowest_stop = -16.0;
constant float bins_per_stop = 32.0;
constant uint grid_size = 128;

// Leaves out the darkest 30% and the brightest 5%, so that shadows and lamps do not steer it.
static float trimmed_average(threadgroup atomic_uint *bins, float count) {
    float before = 0.0;
    float2 total = 0.0;
    for (uint bin = 0; bin < bin_count; bin++) {
        float after = before + float(atomic_load_explicit(&bins[bin], memory_order_relaxed));
        float kept =
            clamp(after, 0.3 * count, 0.95 * count) - clamp(before, 0.3 * count, 0.95 * count);
        total += float2(lowest_stop + (float(bin) + 0.5) / bins_per_stop, 1.0) * kept;
        before = after;
    }
    return total.x / total.y;
}

kernel void auto_exposure(constant exposure_uniforms &uniforms [[buffer(0)]],
                          texture2d<float> source [[texture(0)]],
                          texture2d<float> previous [[texture(1)]],
                          texture2d<float, access::write> result [[texture(RESULT_TEXTURE)]],
                          uint lane [[thread_index_in_threadgroup]]) {
    threadgroup atomic_uint bins[bin_count + 1]; // The last counts them all.
    for (uint bin = lane; bin <= bin_count; bin += EXPOSURE_GROUP_SIZE) {
        atomic_store_explicit(&bins[bin], 0u, memory_order_relaxed);
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);

    for (uint cell = lane; cell < grid_size * grid_size; cell += EXPOSURE_GROUP_SIZE) {
        float2 uv = (float2(cell % grid_size, cell / grid_size) + 0.5) / float(grid_size);
        float4 color = finite(source.read(uint2(uv * float2(size_of(source)))));
        float place = (log2(luminance(color.rgb)) - lowest_stop) * bins_per_stop;
        if (place >= 0.0 && (color.a > 0.5 || !uniforms.weighs_alpha)) {
            atomic_fetch_add_explicit(&bins[min(uint(place), bin_count - 1)], 1u,
                                      memory_order_relaxed);
            atomic_fetch_add_explicit(&bins[bin_count], 1u, memory_order_relaxed);
        }
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);

    if (lane == 0) {
        float count = float(atomic_load_explicit(&bins[bin_count], memory_order_relaxed));
        float old_stops = log2(previous.read(uint2(0)).x);
        float new_stops =
            count > 0.0 ? log2(uniforms.key) - trimmed_average(bins, count) : old_stops;
        new_stops = min(new_stops, log2(uniforms.maximum_gain));
        result.write(exp2(mix(old_stops, new_stops, uniforms.adaptation)), uint2(0));
    }
}
