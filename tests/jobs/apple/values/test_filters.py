"""The bits that filters give. The recordings' modules hold the SHA-256 of each run of results, of
which the first 16 digits are here."""
import functools
import hashlib
import itertools
from pathlib import Path

import numpy as np
import pewter
import pytest
from harness import Job, cpu_only, device, neighbours

pytestmark = cpu_only
MODES = {"edge": "clampToEdge", "zero": "clampToZero", "border": "clampToBorderColor",
         "mirror": "mirrorClampToEdge"}


def digest(results):
    return hashlib.sha256(results.tobytes()).hexdigest()[:16]


def small_texels(name):
    y, x, channel = np.mgrid[:3, :5, :4]
    if name == "rgba8":
        return "rgba8Unorm", np.uint8((53 * x + 97 * y + 29 * channel + 11) % 256)
    return "rgba16Float", np.float16(((7 * x + 13 * y + 5 * channel + 3) % 29 - 14) / 4)


def around(value):
    if value == 0:
        return [-2**-24, 0, 2**-24]
    return np.sort(neighbours(value, [-1, 0, 1]))


def pixel_places():
    xs = [x for i in range(-1, 7)
          for x in (*around(i), i + 2**-9, i + 0.25, *around(i + 0.5), i + 0.75, i + 255 / 256)]
    ys = [-0.5, 0, 0.5, around(1)[0], 1, 1.25, around(1.5)[2], 2.5, 3, 3.25]
    return np.float32([(x, y) for y, x in itertools.product(ys, xs)])


def sample_every_way(name, filters, mode, places):
    """Through a bound sampler, a held one, a held one in normalised coordinates, and a constant."""
    job = Job("samples.metal")
    image = job.texture(*small_texels(name))
    in_pixels, normalized = (
        job.sampler(MODES[mode], filters, borderColor="opaqueWhite", normalizedCoordinates=each)
        for each in (False, True)
    )

    def sample(function, coordinates, *more):
        job.compute(
            function,
            len(places),
            [job.output(np.float32, len(places), 4), job.buffer(coordinates), *more],
            [image],
            [in_pixels],
        )

    sample("sample_bound", places)
    sample("sample_held", places, {"fields": {"image": image, "state": in_pixels}})
    sample("sample_held", places / np.float32([5, 3]), {"fields": {"image": image, "state": normalized}})
    if mode != "mirror":
        sample(f"{filters}_{mode}", places)
    return job.run()


# With the edge, a white border, zeros, and the mirrored edge.
PIXEL_SAMPLERS = {
    ("rgba8", "nearest"): "250024876cde0c2f a0a4cd79e2609250 4ce73456509dc569 27c2ee7d7782b153",
    ("rgba8", "linear"): "4c832fb335efa8b6 8640b83f43b18820 8c8ebb90b930331d 26940521965a1456",
    ("rgba16f", "nearest"): "e28b6390ff83ff95 3288187d8ade9557 7b239607fcf42991 fb1a84e8f744e0bd",
    ("rgba16f", "linear"): "7a6a5f64bc453151 a33152229f2a9e0a dbb87cfd8c4ab3c5 24724e535ae68eac"}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name, filters", PIXEL_SAMPLERS)
def test_pixel_samplers(name, filters, mode):
    edge, white, zeros, mirror = PIXEL_SAMPLERS[name, filters].split()
    expected = {
        "edge": [edge] * 4,
        "zero": [white] * 3 + [zeros],
        "border": [white] * 4,
        "mirror": [mirror] * 3,
    }
    assert [digest(each) for each in sample_every_way(name, filters, mode, pixel_places())] == expected[mode]


def test_pixel_samplers_at_denormals():
    """A negative denormal is outside the texture in pixels, and zero in normalised coordinates."""
    tiny = [-2**-149, -2**-140, -2**-127, -0.0, 0, 2**-149, 2**-127, -2**-126]
    places = np.float32([(x, 1.5) for x in tiny] + [(2.5, y) for y in tiny])
    assert [digest(each) for each in sample_every_way("rgba8", "nearest", "zero", places)] == [
        "527c2d3be9d37505", "527c2d3be9d37505", "b30d65a5b6c3adc9", "d2b0dd0910609edc"]


def xorshift(seed, count):
    """Marsaglia's generator with shifts 13, 17 and 5. It is linear, so n states give the next n."""
    def apply(images, states):
        bits = np.arange(256)[:, None] >> np.arange(8) & 1
        tables = np.bitwise_xor.reduce(np.uint32(bits * images.reshape(4, 1, 8)), -1)
        return functools.reduce(np.bitwise_xor, (tables[i][states >> 8 * i & 255] for i in range(4)))

    images = np.uint32(1 << np.arange(32))
    images ^= images << 13
    images ^= images >> 17
    images ^= images << 5
    states = apply(images, np.uint32([seed]))
    while len(states) < count:
        states = np.concatenate([states, apply(images, states[:count - len(states)])])
        images = apply(images, images)
    return states


@functools.cache
def noise():
    return np.uint8(xorshift(0x9e3779b9, 1920 * 1080 * 4) >> 24)


# The texture, the samples across and down, and the results at and between the corners of texels.
@pytest.mark.parametrize("width, height, columns, rows, at_corners, between", [
    (1536, 1152, 180, 135, "a5a6cb0f7fd6c180", "810ec665b6fef890"),
    (1440, 1080, 180, 135, "e15c34bb8f1ca197", "fd36975bce4f3ede"),
    (1920, 1080, 240, 135, "48d428cb1852e5e5", "71d2afefba114420"),
    (1366, 1080, 170, 135, "9857ff78b453810e", "caec2fd9f4084541"),
    (1000, 1080, 125, 135, "753599b580fcc123", "264ceee98d6179ad"),
    (1440, 1152, 180, 144, "b99e5cd231a628f1", "aa690279b927f7b0"),
    (1536, 1080, 192, 135, "67e124800a21073e", "6c9baf4f13010e70")])
def test_pixel_downscales(width, height, columns, rows, at_corners, between):
    kernel = pewter.load(Path(__file__).with_name("samples.metal")).kernel("linear_edge", device=device())
    image = noise()[:width * height * 4].reshape(height, width, 4)
    j, i = np.mgrid[:rows, :columns]
    corners = np.float32(np.stack([i, j], -1) * 8 + 4)
    beside = neighbours(corners, 1 - np.stack([i + j, i], -1) % 2 * 2)
    fractions = np.float32((xorshift(0x2545f491, corners.size) >> 8) * 2**-21).reshape(corners.shape)
    for places, expected in ((corners, at_corners), (beside, at_corners), (corners + fractions, between)):
        out = np.zeros((rows * columns, 4), np.float32)
        kernel(out, places, image, threads=rows * columns)
        assert digest(out) == expected
