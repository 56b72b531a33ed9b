// Every shape of texture, and every operation on one.
#include <metal_stdlib>
using namespace metal;

constexpr sampler pixels(coord::pixel);
constexpr sampler shadow(compare_func::less, filter::linear);

fragment float4 sampling(float4 p [[position]], sampler s, texture1d<float> line, texture1d_array<half> lines,
                         texture2d<float> image, texture2d_array<int> layers, texture3d<float> volume,
                         texturecube<float> cube, texturecube_array<float> cubes) {
    return line.sample(s, p.x) + float4(lines.sample(s, p.x, 1)) + image.sample(s, p.xy, bias(1), int2(1, -2)) +
           image.sample(pixels, p.xy, int2(p.zw)) + image.sample(s, p.xy, min_lod_clamp(1)) +
           image.gather(s, p.xy, int2(p.zw), component::y) + float4(layers.sample(s, p.xy, 2, level(1))) +
           volume.sample(s, p.xyz, gradient3d(p.xyz, p.zyx)) + cube.sample(s, p.xyz) + cubes.gather(s, p.xyz, 1) +
           image.calculate_clamped_lod(s, p.xy) + cubes.calculate_unclamped_lod(s, p.xyz);
}

fragment float4 depths(float4 p [[position]], depth2d<float> map, depth2d_array<float> maps, depthcube<float> cube,
                       depthcube_array<float> cubes, depth2d_ms<float> samples) {
    return map.sample_compare(shadow, p.xy, p.z) + map.gather_compare(shadow, p.xy, p.z) + map.sample(shadow, p.xy) +
           maps.sample_compare(shadow, p.xy, 1, p.z, level(0)) + cube.sample_compare(shadow, p.xyz, p.w) +
           cubes.sample_compare(shadow, p.xyz, 1, p.w) + samples.read(uint2(p.xy), 2);
}

kernel void texels(uint3 p [[thread_position_in_grid]], texture2d<float> image, texturecube<float> cube,
                   texture2d_ms_array<uint> samples, texture_buffer<int> numbers,
                   texture2d<float, access::read_write> both, texture3d<half, access::write> volume,
                   texturecube_array<float, access::write> cubes, texture1d<int, access::read_write> counts,
                   texture_buffer<uint, access::read_write> words) {
    float4 sum = image.read(p.xy, p.z) + image.sample(pixels, 0.5) + cube.read(p.xy, p.z) +
                 float4(samples.read(p.xy, 1, p.z)) + float4(numbers.read(p.x)) + both.read(p.xy);
    both.write(sum, p.xy);
    both.fence();
    volume.write(half4(sum), p);
    cubes.write(sum, p.xy, 1, 2);
    counts.atomic_fetch_min(p.x, int4(-1));
    words.write(image.get_width(p.z) + image.get_num_mip_levels() + cube.get_height() + samples.get_num_samples() +
                    samples.get_array_size() + volume.get_depth() + cubes.get_array_size() + numbers.get_width() +
                    is_null_texture(image), p.x);
}

fragment float4 chosen(float4 p [[position]], array<texture2d<float>, 3> images, texture2d<float> other, sampler s) {
    texture2d<float> image = p.x > 4 ? images[uint(p.y)] : other;
    return image.sample(p.z > 0 ? s : pixels, p.xy) + image.read(uint2(p.xy));
}

struct Material {
    texture2d<float> color;
    texture2d<float, access::write> feedback;
    sampler filter;
};

fragment float4 in_buffers(float4 p [[position]], device Material *materials, texture2d<float> spare) {
    materials[0].feedback.write(p, uint2(p.xy));
    materials[1].color = spare;
    return materials[2].color.sample(materials[2].filter, p.xy) + materials[uint(p.x)].color.sample(pixels, p.xy);
}
