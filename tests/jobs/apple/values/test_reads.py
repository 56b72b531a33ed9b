"""What a kernel gets from one texel. A test is named after its module of recordings."""
import numpy as np
import pytest
from harness import (FLOAT_FORMATS, HALF_NAN, ONE, Job, assert_same, bits_of, completed, cpu_only, floats,
                     halves, swizzle, swizzled, widened)

SPECIAL_TEXELS = {
    np.uint16: np.uint16([
        0x7e00, 0x7c01, 0x7dff, 0x7fff, 0x7e01, 0x7d55, 0xfe00, 0xfc01, 0xfdff, 0xffff, 0xfe01, 0x7f00,
        0x7c00, 0xfc00, 0x0001, 0x8001, 0x03ff, 0x3c00, 0x0000, 0x8000, 0x7bff, 0xfbff, 0x3555, 0xff00]),
    np.uint32: np.uint32([
        0x7fc00000, 0x7f800001, 0x7fbfffff, 0xffc00001, 0xff800001, 0x7fffffff, 0x7fc12345, 0xffffffff,
        0x7f800000, 0x00000001, 0x80000001, 0x3f800000, 0x7fe00000, 0xffc00000, 0x7f802000, 0x00000000,
        0x7fc02000, 0x7fa00000, 0xff800000, 0x80000000, 0x7f7fffff, 0x3eaaaaab, 0x7fd00000, 0xfff00000])}


def special_texels(name, width):
    _, channels, dtype = FLOAT_FORMATS[name]
    return SPECIAL_TEXELS[dtype][(np.arange(16 * width).reshape(16, width, 1) + 5 * np.arange(channels)) % 24]


def fetched(pixel_format, texels, *functions):
    """The bits that each function gives for every texel."""
    job = Job("texels.metal")
    image, state = job.texture(pixel_format, texels), job.sampler()
    for function in functions:
        out = job.output(np.uint16 if "half" in function else np.uint32, *texels.shape[:2], 4)
        job.compute(function, texels.shape[1::-1], [out], [image], [state])
    return job.run()


@cpu_only
@pytest.mark.parametrize("name", FLOAT_FORMATS)
def test_half_read_nans(name):
    texels = special_texels(name, 16)
    for words in fetched(FLOAT_FORMATS[name][0], texels, "load_float_read", "nearest_float"):
        assert_same(words, completed(widened(texels) if texels.itemsize == 2 else texels, ONE))


def shared_exponent_texels(mantissas, exponents):
    words = (mantissas << [0, 9, 18]).sum(-1, keepdims=True) | exponents << 27
    return np.uint32(words), np.float32(np.ldexp(mantissas, exponents - 24))


def half_texel_case(name):
    """The format, its texels, and their values."""
    if name in FLOAT_FORMATS:
        texels = special_texels(name, 64)
        return FLOAT_FORMATS[name][0], texels, texels.view(f"f{texels.itemsize}")
    counts = np.arange(1024).reshape(16, 64, 1)
    if name == "rgb9e5f":
        exponents = np.array([31, 30, 15, 0, 31, 16, 24, 31])[counts % 8]
        return "rgb9e5Float", *shared_exponent_texels((counts * [37, 101, 13] + [0, 7, 300]) % 512, exponents)
    wide = np.array([0x7c1, 0x7ff, 0x7e0, 0x7d5, 0x7c0, 0x3c0, 0x000, 0x001, 0x7bf, 0x400, 0x5aa, 0x7f0])
    narrow = np.array([0x3e1, 0x3ff, 0x3f0, 0x3ea, 0x3e0, 0x1e0, 0x000, 0x001, 0x3df, 0x200, 0x2aa, 0x3f8])
    codes = np.concatenate([wide[(counts + [0, 5]) % 12], narrow[(counts + 3) % 12]], -1)
    words = (codes << [0, 11, 22]).sum(-1, keepdims=True)
    return "rg11b10Float", np.uint32(words), halves(codes << [4, 4, 5]).astype(np.float32)


@cpu_only
@pytest.mark.parametrize("name", [*FLOAT_FORMATS, "rg11b10f", "rgb9e5f"])
@np.errstate(all="ignore")
def test_half_texel_nans(name):
    pixel_format, texels, values = half_texel_case(name)
    expected = values.astype(np.float16).view(np.uint16)
    if values.itemsize == 4:
        expected = np.where(np.isnan(values), np.uint16(HALF_NAN), expected)
    saturated = np.where(np.isfinite(values) & (values > 65504), np.uint16(0x7bff), expected)
    read, through_sample, sampled, wide = fetched(
        pixel_format, texels, "load_half_read", "load_half_sample", "nearest_half", "load_and_widen")
    assert_same(read, completed(expected, 0x3c00))
    assert_same(through_sample, read)
    assert_same(sampled, completed(saturated, 0x3c00))
    assert_same(wide, widened(read))


@cpu_only
def test_shared_exponent_storage():
    counts = np.arange(1024).reshape(4, 256, 1)
    texels, values = shared_exponent_texels(counts * [37, 101, 7] % 512, counts % 32)
    wide, narrow = fetched("rgb9e5Float", texels, "load_float_read_write", "load_half_read_write")
    assert_same(floats(wide), completed(values, 1))
    assert_same(halves(narrow), completed(values, 1))


@cpu_only
def test_denormal_word_fetches():
    words = np.uint32(
        [
            1,
            0x80000002,
            0x7FFFFF,
            0x807FFFFF,
            0x400000,
            0x80000000,
            0,
            0x800000,
            0x3F800000,
            0xBF000000,
            0x123456,
            0x80654321,
            0x41200000,
            0x100,
            0x80000001,
            0x3E800000,
        ]
    ).reshape(4, 4, 1)
    job = Job("texels.metal")
    image = job.texture("r32Float", words)
    job.compute("gather_corners", [3, 3], [job.output(np.uint32, 3, 3, 4)], [image])
    job.compute("nearest_float", [4, 4], [job.output(np.uint32, 4, 4, 4)], [image], [job.sampler()])
    gathered, sampled = job.run()
    assert_same(gathered, np.concatenate([words[1:, :3], words[1:, 1:], words[:3, 1:], words[:3, :3]], -1))
    assert_same(sampled, completed(words, ONE))


@cpu_only
def test_depth_texel_reads():
    codes = np.arange(1 << 16, dtype=np.uint16).reshape(256, 256, 1)
    job = Job("texels.metal")
    job.compute("load_depths", [256, 256], [job.output(np.float32, 256, 256, 2)],
                [job.texture("depth16Unorm", codes)], [job.sampler()])
    assert_same(job.run()[0], codes / 65535)


BYTES = np.uint8(7 * np.arange(16) + 3).reshape(4, 4)
FLOATS = np.float32([1.5, -2.25, 3e5, 0.125, 7, -0.5, 1024, 3.75])
ROWS = {"rgba8Unorm": BYTES, "r32Float": FLOATS[:4, None], "rg32Float": FLOATS.reshape(4, 2),
        "r32Uint": np.uint32([[0x11223344], [7], [0xffffffff], [0x80000000]]),
        "rgba16Uint": np.uint16((np.arange(16) * 0x1357 + 0x0203) % 65536).reshape(4, 4)}


def check_rows(pixel_format, swizzles, parents=(None,)):
    """The second half of the places lie outside the four texels."""
    texels, is_float = ROWS[pixel_format], "Uint" not in pixel_format
    places = np.uint32(np.arange(8) if is_float else [0, 1, 2, 3, 4, 7, 64, 1 << 20])
    values = np.concatenate([texels, np.zeros_like(texels)]) / (255 if texels.itemsize == 1 else 1)
    values = completed(bits_of(values) if is_float else np.uint32(values), ONE if is_float else 1)
    job = Job("texels.metal")
    for parent in parents:
        for letters in swizzles:
            row = job.texture(
                pixel_format,
                textureType="typeTextureBuffer",
                width=4,
                buffer=job.buffer(texels),
                usage=["shaderRead", "pixelFormatView"],
                swizzle=swizzle(parent or letters),
            )
            if parent:
                row = job.texture(pixel_format, parent=row, swizzle=swizzle(letters))
            job.compute("load_row_float" if is_float else "load_row_uint", 8,
                        [job.output(np.uint32, 8, 4), job.buffer(places)], [row])
    for words, letters in zip(job.run(), swizzles * len(parents), strict=True):
        assert_same(words, swizzled(values, letters, ONE if is_float else 1))


@cpu_only
@pytest.mark.parametrize("pixel_format", ROWS)
def test_texel_swizzles(pixel_format):
    check_rows(pixel_format, [red + "gba" for red in "01rgba"] if "Uint" in pixel_format
               else ["rgba", "bgr1", "01ar", "gggg", "abgr"])


@cpu_only
def test_texel_swizzles_of_views():
    """The swizzle of a view replaces that of its texture buffer."""
    check_rows("rgba8Unorm", ["01ar", "abgr"], parents=["rgba", "bgr1"])


STORAGE_TEXELS = {"rgba8Unorm": np.uint8([10, 20, 30, 40]), "rg8Unorm": np.uint8([10, 20]),
                  "r32Float": np.float32([7.5]), "r32Uint": np.uint32([1000])}


def swizzled_image(job, pixel_format, letters, is_view=True):
    """The texture, and what a kernel is given."""
    texels = np.tile(STORAGE_TEXELS[pixel_format], (2, 2, 1))
    if not is_view:
        return [job.texture(pixel_format, texels, swizzle=swizzle(letters), usage=["shaderRead"])] * 2
    image = job.texture(pixel_format, texels)
    return image, job.texture(pixel_format, parent=image, swizzle=swizzle(letters))


@cpu_only
@pytest.mark.parametrize("pixel_format, swizzles, is_view", [
    ("rgba8Unorm", "rgba gbar bgra abgr grba rrrr r01a 0000 1111 rgb1 rgbr 0gba", True),
    ("rg8Unorm", "gr01 grba rrrr 0r01", True), ("r32Float", "grba rrrr argb", True),
    ("r32Uint", "grba rrrr argb 1rg0", True), ("rgba8Unorm", "gbar rrrr", False)])
def test_swizzled_storage(pixel_format, swizzles, is_view):
    """A write undoes the swizzle: a channel takes the first component that reads it, or its own."""
    texel = STORAGE_TEXELS[pixel_format]
    scalar, dtype = ("uint", np.uint32) if "Uint" in pixel_format else ("float", np.float32)
    scale = 255 if texel.itemsize == 1 else 1
    written = {"rgba8Unorm": 16, "rg8Unorm": 16, "r32Float": 1.25, "r32Uint": 11}[pixel_format] * np.arange(
        1, 9
    )
    job, expected = Job("texels.metal"), []
    for letters in swizzles.split():
        image, bound = swizzled_image(job, pixel_format, letters, is_view)
        for access in ("read", "read_write"):
            job.compute(f"load_{scalar}_{access}", [1, 1], [job.output(dtype, 4)], [bound])
            expected.append(swizzled(completed(dtype(texel / scale), 1), letters, 1))
        sources = [
            letters.index(each) if each in letters else i for i, each in enumerate("rgba"[: len(texel)])
        ]
        for access, values in zip(("write", "read_write"), written.reshape(2, 4)):
            job.compute(
                f"store_{scalar}_{access}", [2, 2], [job.buffer(np.tile(dtype(values / scale), 4))], [bound]
            )
            job.download(image, texel.dtype, 4, len(texel))
            expected.append(values[sources])
    for actual, wanted in zip(job.run(), expected, strict=True):
        assert_same(actual, wanted)


@cpu_only
def test_swizzled_storage_atomics():
    job = Job("texels.metal")
    for letters in ("rrrr", "grba", "argb", "1rg0"):
        image, view = swizzled_image(job, "r32Uint", letters)
        job.compute("add_five", 1, [job.output(np.uint32, 1)], [view])
        job.download(image, np.uint32, 4)
    assert [each.tolist() for each in job.run()] == [[1000], [1005, 1000, 1000, 1000]] * 4
