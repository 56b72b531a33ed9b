"""`pewter post`: files, the effects' options, and the user's own filter."""
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from conftest import pewter

FILTERS = """
#include <metal_stdlib>
using namespace metal;
struct Varyings { float4 position [[position]]; float2 textureCoordinate [[user(uv)]]; };
enum class Mode { keep, flip };
struct Look { float3 tint; struct { half gain; } light; Mode mode; };

fragment float4 tinted(Varyings in [[stage_in]], texture2d<float> image, sampler s, constant Look &look) {
    float2 uv = look.mode == Mode::flip ? 1 - in.textureCoordinate : in.textureCoordinate;
    return image.sample(s, uv) * float4(look.tint * look.light.gain, 1);
}
kernel void lifted(texture2d<float, access::write> result, texture2d<float, access::read> image,
                   constant float &lift, uint2 at [[thread_position_in_grid]]) {
    result.write(image.read(at) + lift, at);
}
"""
IMAGE = np.random.default_rng(1).uniform(0, 4, (5, 7, 3)).astype(np.float32)


def test_the_default_is_aces_and_nothing_else() -> None:
    np.save("in.npy", IMAGE)
    pewter("post", "in.npy", "-o", "out.npy", "--exposure", "-1")
    x = IMAGE / 2
    assert_allclose(np.load("out.npy"), x * (2.51 * x + .03) / (x * (2.43 * x + .59) + .14), atol=.01)


def test_bytes_survive_a_trip_through_linear_files() -> None:
    pixels = np.arange(256, dtype=np.uint8).reshape(8, 8, 4)
    np.save("bytes.npy", pixels)
    files = ["bytes.npy", "a.png", "b.exr", "c.png", "d.npy"]
    for source, result in zip(files, files[1:]):
        pewter("post", source, "-o", result, "--tonemap", "none")
    assert Path("a.png").read_bytes() == Path("c.png").read_bytes()
    assert_allclose(np.load("d.npy")[4, 0], [.21586, .21953, .22323, 131 / 255], atol=1e-4)


def test_every_effect_takes_a_single_pixel() -> None:
    np.save("in.npy", np.full((1, 1, 3), 9, np.float32))
    Path("invert.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    pewter("post", "in.npy", "-o", "out.npy", "--exposure", "auto", "--tonemap", "reinhard", "--bloom", "1",
           "--blur", "32", "--aa", "fxaa", "--lut", "invert.cube")
    # 0.18 becomes 0.1525, which is 0.427 in sRGB; and 0.573 is 0.288 in linear light.
    assert_allclose(np.load("out.npy"), np.full((1, 1, 3), .288), atol=.01)


def test_filters_take_their_values_by_name() -> None:
    np.save("in.npy", IMAGE)
    Path("filters.metal").write_text(FILTERS)
    command = ["post", "in.npy", "-o", "out.npy", "--library", "filters.metal"]
    pewter(*command, "--function", "tinted", "--set", "tint=1,0.5,0", "--set", "light.gain=2",
           "--set", "mode=flip")
    assert_allclose(np.load("out.npy")[..., :3], IMAGE[::-1, ::-1] * [2, 1, 0], atol=1e-4)
    pewter(*command, "--function", "lifted", "--set", "lift=-8")
    assert_array_equal(np.load("out.npy")[..., :3], IMAGE - 8)

    assert "tinted, lifted" in pewter(*command, status=1).stderr
    assert "look.tint" in pewter(*command, "--function", "tinted", "--set", "tnit=1", status=1).stderr
    assert "takes 3 values" in pewter(*command, "--function", "tinted", "--set", "tint=1,2", status=1).stderr
