"""`pewter post`: files, the effects' options, and the user's own filter."""
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps
from support import pewter, run_job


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


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_an_integer_image_comes_out_as_it_went_in(dtype: type[np.uint8] | type[np.uint16]) -> None:
    largest = np.iinfo(dtype).max
    pixels = np.arange(largest + 1).astype(dtype).reshape(16, -1, 1).repeat(4, 2)
    np.save("in.npy", pixels)
    pewter("post", "in.npy", "-o", "out.png")
    run_job("textures: {t: {file: out.png}}\nsteps: []", "--out", "o")
    assert_array_equal(np.rint(np.load("o/t.npy") * largest), pixels)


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
    assert_allclose(np.load("out.npy"), IMAGE[::-1, ::-1] * [2, 1, 0], atol=1e-4)
    pewter(*command, "--function", "lifted", "--set", "lift=-8")
    assert_array_equal(np.load("out.npy"), IMAGE - 8)

    assert "tinted, lifted" in pewter(*command, status=1).stderr
    assert "look.tint" in pewter(*command, "--function", "tinted", "--set", "tnit=1", status=1).stderr
    assert "mean 'gain'" in pewter(*command, "--function", "tinted", "--set", "gian=1", status=1).stderr
    assert "takes 3 values" in pewter(*command, "--function", "tinted", "--set", "tint=1,2", status=1).stderr


def test_set_fills_bit_fields_and_refuses_what_does_not_fit() -> None:
    np.save("in.npy", IMAGE)
    Path("filter.metal").write_text("""
        struct Steps { uchar whole; int low : 3; uint high : 9; };
        fragment float4 flat(constant Steps &steps) {
            return float4(steps.whole, steps.low, steps.high, 1);
        }""")
    command = ["post", "in.npy", "-o", "out.npy", "--library", "filter.metal",
               "--set=low=-4", "--set=high=300"]
    pewter(*command, "--set=whole=255")
    assert np.load("out.npy")[0, 0].tolist() == [255, -4, 300]
    assert "from 0 to 255" in pewter(*command, "--set=whole=256", status=1).stderr


def test_a_kernel_takes_constants_an_array_and_its_threadgroup() -> None:
    np.save("in.npy", IMAGE)
    Path("filter.metal").write_text("""
        #include <metal_stdlib>
        using namespace metal;
        constant bool doubles [[function_constant(0)]];
        constant float3 lift [[function_constant(1)]];
        kernel void weighed(texture2d<float, access::read_write> image, constant float *weights,
                            uint2 at [[thread_position_in_grid]], uint lane [[thread_index_in_threadgroup]]) {
            image.write(image.read(at) * weights[lane] * (doubles ? 2 : 1) + float4(lift, 0), at);
        }""")
    pewter("post", "in.npy", "-o", "out.npy", "--library", "filter.metal", "--threadgroup", "3x1",
           "--set", "doubles=true", "--set", "lift=1,2,3", "--set", "weights=1,0,4")
    weights = np.resize([1, 0, 4], 7)[:, None]
    assert_allclose(np.load("out.npy"), IMAGE * weights * 2 + [1, 2, 3], rtol=1e-6)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_turned_upright(orientation: int) -> None:
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray((IMAGE * 60).astype(np.uint8)).save("photo.jpg", exif=exif)
    pewter("post", "photo.jpg", "-o", "out.png", "--tonemap", "none")
    assert_allclose(np.array(Image.open("out.png"), float),
                    np.array(ImageOps.exif_transpose(Image.open("photo.jpg")), float), atol=2)


def test_a_cmyk_photograph_is_unsupported() -> None:
    Image.new("CMYK", (8, 8)).save("print.jpg")
    assert "CMYK" in pewter("post", "print.jpg", "-o", "out.png", status=3).stderr


def test_a_steep_table_that_leaves_the_gamut_is_followed_closely() -> None:
    np.save("in.npy", np.random.default_rng(2).uniform(0, 1.2, (64, 64, 3)) ** 2.4)
    matrix = np.array([[1.6, -.5, -.1], [-.3, 1.5, -.2], [-.1, -.7, 1.8]])
    corners = [matrix @ [red, green, blue] for blue in (0, 1) for green in (0, 1) for red in (0, 1)]
    np.savetxt("wide.cube", corners, header="LUT_3D_SIZE 2", comments="")
    pewter("post", "in.npy", "-o", "out.npy", "--lut", "wide.cube")
    x = np.load("in.npy")
    curved = np.minimum(x * (2.51 * x + .03) / (x * (2.43 * x + .59) + .14), 1)
    encoded = [np.where(each < .0031308, 12.92 * each, 1.055 * each ** (1 / 2.4) - .055)
               for each in (curved, np.load("out.npy"))]
    assert_allclose(encoded[1], np.maximum(encoded[0] @ matrix.T, 0), atol=1 / 255)


def test_a_grey_photograph_stays_grey() -> None:
    Image.fromarray(np.arange(256, dtype=np.uint8).reshape(16, 16)).save("grey.png")
    pewter("post", "grey.png", "-o", "out.png")
    assert_array_equal(np.array(Image.open("out.png")), np.array(Image.open("grey.png")))


@pytest.mark.parametrize("source", ["edge.png", "edge.exr", "light.npy"])
def test_a_blurred_edge_keeps_its_colour_as_it_fades(source: str) -> None:
    pixels = np.zeros((4, 32, 4), np.uint8)
    pixels[:, :16] = 255, 128, 0, 128
    pixels[:, 16:] = 0, 0, 255, 0
    Image.fromarray(pixels).save("edge.png")
    pewter("post", "edge.png", "-o", "edge.exr")
    pewter("post", "edge.exr", "-o", "light.npy", "--tonemap", "none")
    assert_allclose(np.load("light.npy")[0, [0, -1]], [[.502, .108, 0, .502], [0, 0, 0, 0]], atol=1e-3)
    pewter("post", source, "-o", "out.png", "--blur", "4", "--tonemap", "none",
           *["--premultiplied"] * (source == "light.npy"))
    row = np.array(Image.open("out.png"), float)[0]
    assert_allclose(row[:24, :3], [[255, 128, 0]] * 24, atol=1)
    assert_allclose(row[15, 3] + row[16, 3], 128, atol=1)
    assert 0 < row[22, 3] < 12


MORE_FILTERS = """
#include <metal_stdlib>
using namespace metal;
struct V { float4 position [[position]]; float2 uv; };
fragment float4 overrun(V in [[stage_in]]) { float w[3] = {1, 2, 3}; return w[int(in.uv.x * 4)]; }
fragment float4 root(V in [[stage_in]], texture2d<float> a, sampler s) {
    return sqrt(a.sample(s, in.uv) - 2);
}
fragment float4 coarse(V in [[stage_in]], texture2d<float> a, sampler s) {
    return a.sample(s, in.uv, level(2));
}
fragment float4 minus(V in [[stage_in]], texture2d<float> a, texture2d<float> b, sampler s) {
    return a.sample(s, in.uv) - b.sample(s, in.uv);
}
kernel void line(texture2d<float, access::read_write> image, constant float2 &by,
                 uint2 at [[thread_position_in_grid]]) {
    image.write(float4(image.read(at).rgb * by.x + by.y, 1), at);
}
[[stitchable]] float2 flip(float2 position, float2 size) { return size - position; }
"""


def run_filters(words: str, status: int = 0) -> str:
    Path("more.metal").write_text(MORE_FILTERS)
    return pewter("post", "in.npy", "-o", "out.npy", "--library", "more.metal", *words.split(),
                  status=status).stderr


def test_a_filter_is_validated() -> None:
    np.save("in.npy", IMAGE)
    errors = run_filters("--function overrun", status=1)
    assert "read out of bounds" in errors and "more.metal:5" in errors
    assert "nan-output" in run_filters("--function root --strict", status=1)
    assert not Path("out.npy").exists()
    assert "nan-output" in run_filters("--function root")
    assert run_filters("--function overrun --no-validate") == ""


def test_further_images_and_mipmaps() -> None:
    image = IMAGE[:4, :4]
    np.save("in.npy", image)
    Image.new("RGB", (1, 1), (255, 128, 0)).save("other.png")
    assert "--set b=FILE" in run_filters("--function minus", status=1)
    run_filters("--function minus --set b=other.png")
    assert_allclose(np.load("out.npy"), image - [1, .21586, 0], atol=1e-4)
    run_filters("--function minus --set a=other.png")
    assert_allclose(np.load("out.npy"), [1, .21586, 0] - image, atol=1e-4)
    run_filters("--function coarse --set s=trilinear")
    assert_allclose(np.load("out.npy"), np.broadcast_to(image.mean((0, 1)), image.shape), atol=1e-4)
    assert "trilinear" in run_filters("--function coarse --set s=cubic", status=1)
    assert "out.npy" in run_filters("--function minus --set b=out.npy", status=1)


def test_filters_and_effects_are_chained_in_their_order() -> None:
    np.save("in.npy", IMAGE)
    run_filters("--set by=2,1 --function line --function line --set by=3,0 --function minus --set b=in.npy "
                "--stats stats.json")
    assert_allclose(np.load("out.npy"), 5 * IMAGE + 3, atol=1e-3)
    assert Path("stats.json").read_text().count('"filter"') == 3
    run_filters("--function line --set by=0.25,0 --function flip --function line --set by=1,1")
    assert_allclose(np.load("out.npy")[..., :3], IMAGE[::-1, ::-1] / 4 + 1, atol=5e-3)
