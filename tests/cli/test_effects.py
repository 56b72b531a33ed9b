"""SwiftUI's effects and Core Image's kernels, in `post` and `render`. The expected values are NumPy's."""
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from PIL import Image
from support import ROOT, pewter


Floats = NDArray[np.float64]

SWIFTUI = """
#include <SwiftUI/SwiftUI.h>
using namespace metal;
constant bool inverts [[function_constant(0)]];
enum class Side { left, right };
struct Light { float gain; half4 tint; };

[[stitchable]] half4 keep(float2, half4 color) { return color; }
[[stitchable]] half4 where(float2 position, half4, float2 size, float time) {
    return half4(half2(position / size), time, 1);
}
[[stitchable]] half4 paint(float2, half4 color, half4 ink) { return ink * color.a; }
[[stitchable]] float2 shift(float2 position, float2 offset) { return position + offset; }
[[stitchable]] half4 mirror(float2 position, SwiftUI::Layer layer, float4 box, Side side) {
    return layer.sample(side == Side::left ? position : float2(box.x + box.z - position.x, position.y));
}
[[stitchable]] half4 stripes(float2 position, const device half4 *colors, int count,
                             const device float *gains, int) {
    return colors[int(position.x) % count] * half4(half3(gains[int(position.y) % 2]), 1);
}
[[stitchable]] half4 masked(float2 position, half4 color, texture2d<half> mask) {
    return color * mask.read(uint2(position)).r;
}
[[stitchable]] half4 bytes(float2, const device void *data, int size) {
    return half4(((const device uchar *)data)[size - 1] / 255.0h, 0, 0, 1);
}
[[stitchable]] half4 lit(float2, half4, constant Light &light) {
    half4 color = light.tint * half4(half3(light.gain), 1);
    return inverts ? half4(1 - color.rgb, 1) : color;
}
[[stitchable]] half4 slope(float2 position) { return half4(fwidth(position.x), 0, 0, 1); }
[[stitchable]] float not_an_effect(float x) { return x; }
[[stitchable]] half4 by_value(float2, half4, Light light) { return light.tint; }
"""

CORE_IMAGE = """
#include <CoreImage/CoreImage.h>
extern "C" { namespace coreimage {
float4 blend(sample_t top, sample_t bottom, float4 weights) { return mix(top, bottom, weights); }
float4 where(float4 extent, destination dest) { return float4(dest.coord() / extent.zw, 0, 1); }
float2 lift(float by, destination dest) { return dest.coord() - float2(0, by); }
half4 left(sampler_h image, destination dest) {
    return image.sample(image.transform(dest.coord() - float2(1, 0)));
}
float4 corners(sampler image, destination dest) {
    return float4(image.gatherY(image.transform(dest.coord() + 0.5)).yzw, 1);
}
void blocks(sampler image, group::destination dest) {
    float4 green = image.gatherY(image.transform(dest.coord() + 0.5));
    dest.write(float4(green.xxx, 1), float4(green.yyy, 1), float4(green.www, 1), float4(green.zzz, 1));
}
float4 curves(sample_t color) {
    float4 encoded = unpremultiply(linear_to_srgb(color));
    return float4(encoded.r, srgb_to_linear(encoded.rgb).g, compare(encoded.b - 0.5, 0.25, 0.75), 1);
}
float4 turn(sampler image, float3x3 matrix) {
    return float4(matrix * float3(samplerSize(image), sincos(M_PI_2_F).x), 1);
}
static float4 hidden(sample_t color) { return color; }
float4 uses_hidden(sample_t color) { return hidden(color); }
} }
[[stitchable]] half4 modern(coreimage::sample_h color) { return color.bgra; }
"""

PIXELS = np.random.default_rng(2).integers(0, 256, (4, 6, 4), dtype=np.uint8)
PIXELS[..., 3] = PIXELS[..., 3] // 2 + 128
IMAGE = PIXELS / 255
X, Y = np.meshgrid(np.arange(6) + .5, np.arange(4) + .5)


def decode(encoded: Floats) -> Floats:
    return np.where(encoded <= .04045, encoded / 12.92, ((encoded + .055) / 1.055) ** 2.4)


def premultiply(image: Floats) -> Floats:
    return np.dstack([image[..., :3] * image[..., 3:], image[..., 3]])


ENCODED = premultiply(IMAGE)
LINEAR = premultiply(np.dstack([decode(IMAGE[..., :3]), IMAGE[..., 3]]))


@pytest.fixture(autouse=True)
def files(in_scratch_folder: None) -> None:
    Path("swiftui.metal").write_text(SWIFTUI)
    Path("ci.metal").write_text(CORE_IMAGE)
    Image.fromarray(PIXELS).save("in.png")
    Image.fromarray(PIXELS[::-1]).save("other.png")


def command(library: str, function: str, *words: str) -> list[str]:
    options = [word if word.startswith("--") else f"--set={word}" for word in words]
    return ["post", "in.png", "-o", "out.npy", "--library", library, "--function", function, *options]


def swiftui(function: str, *words: str) -> Floats:
    """The result as the effect gave it: sRGB-encoded and premultiplied."""
    pewter(*command("swiftui.metal", function, *words))
    result = np.load("out.npy").astype(np.float64)
    light = result[..., :3]
    encoded = np.where(light <= .0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - .055)
    return premultiply(np.dstack([encoded, result[..., 3]]))


def core_image(function: str, *words: str) -> Floats:
    pewter(*command("ci.metal", function, *words))
    return premultiply(np.load("out.npy").astype(np.float64))


def assert_near(actual: Floats, *channels: Floats | float) -> None:
    expected = np.dstack([np.full(X.shape, part) if np.isscalar(part) else part for part in channels])
    assert_allclose(actual, expected, atol=2e-3)


def test_an_effect_that_changes_nothing_keeps_the_bytes() -> None:
    pewter("post", "in.png", "-o", "out.png", "--library", "swiftui.metal", "--function", "keep")
    assert_array_equal(np.asarray(Image.open("out.png")), PIXELS)


def test_positions_are_the_centres_of_pixels_in_points() -> None:
    assert_near(swiftui("where", "--time=0.25"), X / 6, Y / 4, .25, 1)
    assert_near(swiftui("where", "--scale=2", "size=4,4", "time=0.5"), X / 8, Y / 8, .5, 1)


def test_colours_are_premultiplied() -> None:
    ink = np.array([1, .2, 0, 1]) * 0x80 / 255
    assert_near(swiftui("paint", "ink=#ff330080"), ink * IMAGE[..., 3:])
    assert_near(swiftui("keep", "--fill", "color=0.5,0,0.25,1"), np.array([.5, 0, .25, 1]) * IMAGE[..., 3:])


def test_a_distortion_names_the_source_and_finds_nothing_outside_it() -> None:
    padded = np.pad(ENCODED, ((0, 1), (0, 3), (0, 0)))
    assert_near(swiftui("shift", "offset=2.5,1"), (padded[1:, 2:8] + padded[1:, 3:9]) / 2)


def test_a_layer_effect_with_the_bounding_rectangle() -> None:
    assert_near(swiftui("mirror", "box=bounds", "side=right", "--scale=3"), ENCODED[:, ::-1])


def test_arrays_come_with_their_counts() -> None:
    colors = np.array([[1, 0, 0], [0, .2, 1], [0, 1, 0]])[X.astype(int) % 3]
    gains = np.array([1, .5])[Y.astype(int) % 2]
    expected = np.dstack([colors * gains[..., None], np.ones(X.shape)]) * IMAGE[..., 3:]
    assert_near(swiftui("stripes", "colors=#ff0000,#0033ff,0,1,0,1", "gains=1,0.5"), expected)


def test_images_data_structs_and_constants() -> None:
    assert_near(swiftui("masked", "mask=other.png"), ENCODED * ENCODED[::-1, :, :1])
    Path("data.bin").write_bytes(bytes([1, 2, 51]))
    assert_near(swiftui("bytes", "data=@data.bin"), np.array([.2, 0, 0, 1]) * IMAGE[..., 3:])
    assert_near(swiftui("lit", "gain=0.5", "light.tint=1,0.5,0,1", "inverts=true"), .5, .75, 1, 1)


def test_an_effect_has_derivatives() -> None:
    assert_near(swiftui("slope", "--scale=4"), np.array([.25, 0, 0, 1]) * IMAGE[..., 3:])


def test_a_picture_without_alpha_is_laid_over_black() -> None:
    pewter("render", "swiftui.metal", "--function=keep", "--image=in.png", "--size=4x4", "-o", "a.npy")
    assert_allclose(np.load("a.npy"), decode(ENCODED[:, 1:5, :3]), atol=2e-3)


def test_colour_kernels_are_linear_and_premultiplied() -> None:
    weights = np.array([.25, .5, .75, .5])
    assert_near(core_image("blend", "bottom=other.png", "weights=.25,.5,.75,.5"),
                LINEAR * (1 - weights) + LINEAR[::-1] * weights)
    assert_near(core_image("modern"), LINEAR[..., [2, 1, 0, 3]])
    assert_near(core_image("curves"), IMAGE[..., 0], decode(IMAGE[..., 1]),
                np.where(IMAGE[..., 2] < .5, .25, .75), 1)


def test_working_space_starts_at_the_bottom() -> None:
    assert_near(core_image("where"), X / 6, 1 - Y / 4, 0, 1)
    assert_near(core_image("lift", "by=1"), np.pad(LINEAR, ((0, 1), (0, 0), (0, 0)))[1:])


def test_general_kernels() -> None:
    assert_near(core_image("left"), np.pad(LINEAR, ((0, 0), (1, 0), (0, 0)))[:, :6])
    assert_near(core_image("turn", "matrix=0,0.1,0, 0.1,0,0, 0,0,0.5"), .4, .6, .5, 1)


def test_gathers_go_anticlockwise_and_groups_by_rows() -> None:
    green = np.pad(LINEAR[..., 1], ((1, 0), (0, 1)))
    assert_near(core_image("corners"), green[1:, 1:], green[:4, 1:], green[:4, :6], 1)
    assert_near(core_image("blocks"), *[LINEAR[..., 1]] * 3, 1)


@pytest.mark.parametrize("library, function, words, message", [
    ("swiftui", "mirror", [], "mirror needs --set NAME=VALUE for: box (float4), side (Side)"),
    ("swiftui", "shift", ["ofset=1"], "an argument of shift, which takes offset"),
    ("swiftui", "shift", ["offset=1,2,3"], "offset is a float2: it takes 2 values, not 3"),
    ("swiftui", "shift", ["offset=time"], "that gives one number, but the parameter is a float2"),
    ("swiftui", "shift", ["offset=#ffffff"], "for a vector of 3 or 4"),
    ("swiftui", "shift", ["offset=1", "--fill"], "--fill is for"),
    ("swiftui", "paint", ["ink=#fff"], "a colour is #RRGGBB"),
    ("swiftui", "masked", [], "mask (an image file)"),
    ("swiftui", "masked", ["mask=absent.png"], "absent.png"),
    ("swiftui", "bytes", ["data=1"], "takes the bytes of a file"),
    ("swiftui", "stripes", ["colors=@three", "gains=1"], "not a whole number of half4"),
    ("swiftui", "not_an_effect", [], "is not an effect"),
    ("swiftui", "by_value", [], "takes the Light 'light'"),
    ("ci", "blend", ["weights=1"], "bottom (an image file)"),
    ("ci", "modern", ["--scale=2"], "works in pixels"),
])
def test_mistakes(library: str, function: str, words: list[str], message: str) -> None:
    Path("three").write_text("abc")
    assert message in pewter(*command(f"{library}.metal", function, *words), status=1).stderr


def test_code_is_generated_for_every_effect_and_kernel() -> None:
    for library, count in [("swiftui.metal", 12), ("ci.metal", 10)]:
        counts = json.loads(pewter("check", "--codegen", "--json", "-fcikernel", library).stdout)
        assert counts["entryPoints"] == {"accepted": count, "invalid": 0, "unsupported": 0}


def test_the_example() -> None:
    library = str(ROOT / "examples/effects/effects.metal")
    assert_array_equal(pewter("check", "--codegen", "-Werror", library).stderr, "")
    pewter(*command(library, "rain", "strength=0"))
    assert_near(premultiply(np.load("out.npy")), LINEAR)
