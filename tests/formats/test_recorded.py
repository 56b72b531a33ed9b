"""Cases that were recorded on an M3 Max. Each names its module of metal2vulkan-conformance."""
import numpy as np
import pytest
from blocks import FOOTPRINTS, Format, from_codes, read
from generators import splitmix
from jobs.apple.values.harness import Job, assert_same, cpu_only

MASK = 2**64 - 1
S3TC = [Format("bc1_rgba", 8), Format("bc1_rgba_srgb", 8), Format("bc2_rgba"), Format("bc2_rgba_srgb"),
        Format("bc3_rgba"), Format("bc3_rgba_srgb"), Format("bc4_rUnorm", 8), Format("bc4_rSnorm", 8),
        Format("bc5_rgUnorm"), Format("bc5_rgSnorm")]


def splitmix_bytes(seed, count):
    return splitmix(seed, count).astype(np.uint8)


def fields(data, width):
    number = int.from_bytes(bytes(data), "little")
    return np.array([number >> width * i & 2**width - 1 for i in range(16)])


def colors(data, may_be_transparent):
    ends = [int(data[i]) | int(data[i + 1]) << 8 for i in (0, 2)]
    first, second = (np.array([(end >> 11) * 33 >> 2, (end >> 5 & 63) * 65 >> 4, (end & 31) * 33 >> 2, 255])
                     for end in ends)
    has_thirds = ends[0] > ends[1] or not may_be_transparent
    weights = np.array([0, 64, 21, 43] if has_thirds else [0, 64, 32, 0])[:, None]
    palette = (64 - weights) * first + weights * second + 32 >> 6
    palette[3] *= has_thirds
    return palette[fields(data[4:], 2)]


def channel(data, is_signed):
    """Decodes one channel of a block. The values are in 64ths of an 8-bit step."""
    first, second = data[:2].view(np.int8 if is_signed else np.uint8).astype(int)
    weights = np.array([0, 64, 9, 18, 27, 37, 46, 55] if first > second else [0, 64, 13, 26, 38, 51])
    ends = [-8128, 8128] if is_signed else [0, 16320]
    palette = np.append((64 - weights) * first + weights * second, ends)
    return np.maximum(palette[fields(data[2:], 3)], ends[0])


def s3tc_texels(name, block):
    if name[2] in "45":
        texels = np.tile([0.0, 0, 0, 1], (16, 1))
        for i, data in enumerate(block.reshape(-1, 8)):
            texels[:, i] = channel(data, "Snorm" in name) / (8128 if "Snorm" in name else 16320)
        return texels
    codes = colors(block[-8:], name[2] == "1")
    if name[2] != "1":
        codes[:, 3] = 17 * fields(block[:8], 4) if name[2] == "2" else channel(block[:8], False) + 32 >> 6
    return from_codes(codes, "srgb" in name)


@cpu_only
@pytest.mark.parametrize("place, form", list(enumerate(S3TC)), ids=[form.name for form in S3TC])
def test_compressed_decode(place, form):
    seed = 0x5eedbc00 + 0x100 * place
    blocks = np.stack([splitmix_bytes(seed + turn, 16 * form.size) for turn in range(4)])
    if "Snorm" in form.name:
        blocks[0, 0] = 0x80
    blocks = blocks.reshape(16, 4, form.size)
    expected = np.array([[s3tc_texels(form.name, block) for block in row] for row in blocks])
    assert_same(read(form, blocks), expected.reshape(16, 4, 4, 4, 4).swapaxes(1, 2).reshape(64, 16, 4))


def xorshift_blocks(seed, count):
    state, words = seed | 1, []
    for _ in range(2 * count):
        state ^= state >> 12
        state ^= state << 25 & MASK
        state ^= state >> 27
        words.append(state * 0x2545f4914f6cdd1d & MASK)
    return np.array(words, np.uint64).view(np.uint8).reshape(count, 16)


@cpu_only
def test_astc_textures():
    """Checks part of the recording astc-4x4-ldr: the blocks of zeros, and the first row of seeded blocks."""
    form = Format("astc_4x4_ldr")
    blocks = xorshift_blocks(0xa57c0000, 4)
    blocks[3, :8] = [0xfc, 0xfd, *[0xff] * 6]
    texels = read(form, np.stack([blocks, np.zeros_like(blocks)]))
    assert_same(texels[:4, 12:].view(np.uint32), [0x3e0e88e9, 0x3db88b89, 0x3e320b21, 0x3ebcebcf])
    assert_same(texels[:4, :12], [1, 0, 1, 1])
    assert_same(texels[4:], [1, 0, 1, 1])


@pytest.mark.parametrize("width, height", FOOTPRINTS[::6])
def test_an_invalid_hdr_block_is_not_a_number(width, height):
    form = Format(f"astc_{width}x{height}_hdr", 16, width, height)
    assert np.isnan(read(form, np.zeros((1, 1, 16), np.uint8))).all()


@pytest.mark.parametrize("form", [Format("bc1_rgba", 8), Format("bc3_rgba")], ids=lambda form: form.name)
def test_compressed_small_levels(form):
    """Levels of 4x2, 2x1 and 1x1 texels are copied at the size of their one block."""
    job = Job("texels.metal")
    source, destination = (job.texture(form.name, width=8, height=4, mipmapLevelCount=4) for _ in range(2))
    blocks = [np.uint8((0x11 * level + 3 * np.arange(form.size) + 1) % 256) for level in (9, 10, 11)]
    for level, block in enumerate(blocks, 1):
        whole = {"sourceSize": [4, 4, 1]}
        job.step("copy", **{"from": job.buffer(block), "to": source}, destinationLevel=level, **whole)
        job.step("copy", **{"from": source, "to": destination}, sourceLevel=level, destinationLevel=level,
                 **whole)
        job.step("copy", **{"from": destination, "to": job.output(np.uint8, 64)}, sourceLevel=level, **whole)
    for block, copied in zip(blocks, job.run()):
        assert_same(copied, np.append(block, [0xab] * (64 - form.size)))
