"""Seeded random blocks against Mesa's decoders and Arm's astcenc.

The modules etc_textures and chroma_pairs state the same values for an M3 Max.
"""
import functools
import subprocess

import mesa
import numpy as np
import pytest
from blocks import FOOTPRINTS, Format, from_codes, random_blocks, read, texture_of
from jobs.apple.values.harness import DEVICE, Job, cpu_only

# Vulkan holds channels of more than 8 bits in 16, and its drivers convert sRGB in their own way.
SLACK = 1e-7 if DEVICE == "cpu" else 2e-5
SRGB_SLACK = 1e-7 if DEVICE == "cpu" else 5e-3

# Each row is a format, its number in OpenGL, and the tolerance. The specification leaves the weights of BC1
# to BC5 open, and Mesa widens EAC's 11 bits to 16.
AGAINST_MESA = [
    (Format("bc1_rgba", 8), 0x83f1, 3.01 / 255), (Format("bc2_rgba"), 0x83f2, 3.01 / 255),
    (Format("bc3_rgba"), 0x83f3, 3.01 / 255),
    (Format("bc4_rUnorm", 8), 0x8dbb, 3 / 255), (Format("bc4_rSnorm", 8), 0x8dbc, 3 / 127),
    (Format("bc5_rgUnorm"), 0x8dbd, 3 / 255), (Format("bc5_rgSnorm"), 0x8dbe, 3 / 127),
    (Format("bc6H_rgbFloat"), 0x8e8e, 0), (Format("bc6H_rgbuFloat"), 0x8e8f, 0),
    (Format("bc7_rgbaUnorm"), 0x8e8c, 0),
    (Format("eac_r11Unorm", 8), 0x9270, 2e-5), (Format("eac_r11Snorm", 8), 0x9271, 4e-5),
    (Format("eac_rg11Unorm"), 0x9272, 2e-5), (Format("eac_rg11Snorm"), 0x9273, 4e-5),
    (Format("etc2_rgb8", 8), 0x9274, 0), (Format("etc2_rgb8a1", 8), 0x9276, 0),
    (Format("eac_rgba8"), 0x9278, 0)]
ROWS = 64


@functools.cache
def decoded_by_mesa():
    requests = [(number, 4 * ROWS, 4 * ROWS, blocks_for(form).tobytes()) for form, number, _ in AGAINST_MESA]
    return dict(zip((form for form, _, _ in AGAINST_MESA), mesa.decode(requests)))


def blocks_for(form):
    blocks = random_blocks(form, ROWS, ROWS, 1)
    if form.name.startswith("bc7"):  # Its mode is the number of zeros that come first.
        modes = np.arange(ROWS * ROWS).reshape(ROWS, ROWS) % 9
        blocks[..., 0] = (blocks[..., 0] | 1).astype(np.uint32) << modes
    return blocks


@pytest.mark.parametrize("form, _, tolerance", AGAINST_MESA, ids=[row[0].name for row in AGAINST_MESA])
def test_against_mesa(form, _, tolerance):
    np.testing.assert_allclose(read(form, blocks_for(form)), decoded_by_mesa()[form], 0,
                               tolerance + 2 * SLACK)


@pytest.mark.parametrize("form", [Format("bc1_rgba", 8), Format("bc2_rgba"), Format("bc3_rgba"),
                                  Format("bc7_rgbaUnorm"), Format("etc2_rgb8", 8),
                                  Format("etc2_rgb8a1", 8), Format("eac_rgba8")], ids=lambda form: form.name)
def test_an_srgb_format_has_the_codes_of_its_twin(form):
    blocks = random_blocks(form, 4, 4, 2)
    codes = np.round(read(form, blocks) * 255.0).astype(int)
    np.testing.assert_allclose(read(form._replace(name=form.name + "_srgb"), blocks),
                               from_codes(codes, True), 0, SRGB_SLACK)


def astcenc(folder, form, blocks, profile):
    """Returns the texels that Arm's astcenc decodes, as halves."""
    rows, columns = blocks.shape[:2]
    sizes = (columns * form.width, rows * form.height, 1)
    header = bytes([0x13, 0xab, 0xa1, 0x5c, form.width, form.height, 1])
    (folder / "in.astc").write_bytes(header + b"".join(size.to_bytes(3, "little") for size in sizes) +
                                     blocks.tobytes())
    subprocess.run(["astcenc", profile, "in.astc", "out.ktx", "-silent", "-j", "1"], cwd=folder, check=True)
    return np.frombuffer((folder / "out.ktx").read_bytes()[-sizes[0] * sizes[1] * 8:],
                         np.float16).reshape(sizes[1], sizes[0], 4).astype(np.float32)


def astc_blocks(form):
    """Most random blocks are invalid, above all because their grid of weights is too large."""
    blocks = random_blocks(form, 24, 32, form.width * form.height)
    blocks[::2, :, 0] &= 0x53
    blocks[::2, :, 1] &= 0xfe
    blocks[1, :, :8] = [0xfc, 0xfd, *[0xff] * 6]  # Of one colour.
    return blocks


@pytest.mark.parametrize("width, height", FOOTPRINTS)
def test_astc_against_astcenc(width, height, tmp_path):
    def read_as(profile):
        return read(form._replace(name=f"{form.name}_{profile}"), blocks)

    form = Format(f"astc_{width}x{height}", 16, width, height)
    blocks = astc_blocks(form)
    halves = astcenc(tmp_path, form, blocks, "-dH")
    is_error = np.isnan(halves).all(-1)
    assert 0.1 < is_error.mean() < 0.9
    np.testing.assert_array_equal(read_as("hdr"), halves)

    # Where no HDR mode is used, both are the first bits of the same 16: 11 there, and 12 here.
    ldr, srgb = read_as("ldr"), read_as("srgb")
    is_magenta = (ldr == [1, 0, 1, 1]).all(-1)
    assert is_magenta[is_error].all() and is_magenta.mean() < 0.9
    np.testing.assert_allclose(ldr[~is_magenta], halves[~is_magenta], 0, 2**-11 + SLACK)
    assert np.abs(srgb - from_codes(np.round(ldr * 255.0), True)).max() < 0.01 + SRGB_SLACK


@cpu_only
def test_astc_srgb_against_mesa():
    form = Format("astc_6x5_srgb", 16, 6, 5)
    blocks = astc_blocks(form)
    expected, = mesa.decode([(0x93d3, 32 * 6, 24 * 5, blocks.tobytes())])
    actual = read(form, blocks)
    is_valid = (actual != [1, 0, 1, 1]).any(-1)
    assert is_valid.mean() > 0.1
    np.testing.assert_array_equal(actual[is_valid], from_codes(np.round(expected * 255.0), True)[is_valid])


@pytest.mark.parametrize("name, order", [("gbgr422", [0, 2, 1, 3]), ("bgrg422", [1, 3, 0, 2])])
def test_pairs_share_red_and_blue_with_their_neighbours(name, order):
    form = Format(name, 4, 2, 1)
    pairs = random_blocks(form, 3, 8, 3)
    first, second, blue, red = pairs[..., order].astype(int).transpose(2, 0, 1)

    def spread(shared):
        padded = np.pad(shared, ((0, 0), (1, 1)), "edge")
        return np.stack([3 * shared + padded[:, :-2], 3 * shared + padded[:, 2:]], -1).reshape(3, 16) + 2 >> 2

    green = np.stack([first, second], -1).reshape(3, 16)
    codes = np.stack([spread(red), green, spread(blue), np.full_like(green, 255)], -1)
    np.testing.assert_allclose(read(form, pairs), from_codes(codes), 0, 2 * SLACK)


@cpu_only
@pytest.mark.parametrize("mode", ["repeat", "clampToZero", "clampToBorderColor"])
@pytest.mark.parametrize("form", [Format("bc4_rUnorm", 8), Format("bc5_rgSnorm"), Format("eac_rg11Unorm"),
                                  Format("etc2_rgb8", 8), Format("astc_4x4_ldr")], ids=lambda form: form.name)
def test_a_linear_filter_mixes_the_texels_that_are_read(form, mode):
    blocks = astc_blocks(form)[:4, :4] if "astc" in form.name else random_blocks(form, 4, 4, 4)
    texels = read(form, blocks).astype(float)
    places = np.random.default_rng(5).integers(-256, 17 * 256, (512, 2))  # In 256ths of a texel.
    job = Job("samples.metal")
    job.compute("sample_bound", len(places),
                [job.output(np.float32, len(places), 4), job.buffer(np.float32((places + 128) / 4096))],
                [texture_of(job, form, blocks)], [job.sampler(mode, "linear")])
    padded = np.pad(texels, ((2, 2), (2, 2), (0, 0)), "wrap" if mode == "repeat" else "constant")
    padded[..., 3] = padded[..., 3] if "astc" in form.name else 1
    (x, y), (right, down) = (places // 256 + 2).T, (places % 256 / 256).T[..., None]
    expected = ((padded[y, x] * (1 - right) + padded[y, x + 1] * right) * (1 - down) +
                (padded[y + 1, x] * (1 - right) + padded[y + 1, x + 1] * right) * down)
    np.testing.assert_allclose(job.run()[0], expected, 0, 0.501 / 4080)
