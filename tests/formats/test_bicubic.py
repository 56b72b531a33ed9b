"""`filter::bicubic`, against the Catmull-Rom spline and the weights that an M3 Max has.

The module bicubic_texel_classes states what each kind of format does with the sum.
"""
from pathlib import Path

import numpy as np
import pytest
from jobs.apple.values.harness import Job, assert_same, cpu_only

PADDING = {"clamp_to_edge": "edge", "repeat": "wrap", "mirrored_repeat": "symmetric",
           "clamp_to_zero": "constant"}


def sample(name, stored, places, mode="clamp_to_edge"):
    """Places are in texels, from the centre of the first."""
    job = Job("texels.metal")
    job.keys["library"] = str(Path(__file__).with_name("bicubic.metal"))
    coordinates = np.float32((places + 0.5) / stored.shape[1::-1])
    job.compute(mode, len(places), [job.output(np.float32, len(places), 4), job.buffer(coordinates)],
                [job.texture(name, stored)])
    return job.run()[0]


def catmull_rom(distance):
    d = np.abs(distance)
    return np.select([d < 1, d < 2], [1.5 * d**3 - 2.5 * d**2 + 1, -0.5 * d**3 + 2.5 * d**2 - 4 * d + 2])


def tent(distance):
    return np.maximum(1 - np.abs(distance), 0)


def filtered(texels, places, kernel, mode="clamp_to_edge"):
    padded = np.pad(texels.astype(float), ((8, 8), (8, 8), (0, 0)), PADDING[mode])
    across, down = (kernel(places[:, [axis]] + 8 - np.arange(padded.shape[1 - axis])) for axis in (0, 1))
    return np.einsum("px,py,yxc->pc", across, down, padded)


PLACES = np.random.default_rng(1).integers(-4 * 256, 12 * 256, (300, 2)) / 256
VALUES = np.random.default_rng(2).choice([0, 0, 0.8, 0.93, 1], (8, 8, 4))


@pytest.mark.parametrize("mode", PADDING)
@pytest.mark.parametrize("name, dtype, one, low, high", [
    ("rgba8Unorm", np.uint8, 255, 0, 1), ("rgba16Snorm", np.int16, 32767, -1, 1),
    ("rgba16Float", np.float16, 1, -np.inf, np.inf)])
def test_the_spline_is_clamped_to_the_format(name, dtype, one, low, high, mode):
    stored = (VALUES * one).astype(dtype)
    exact = filtered(stored / one, PLACES, catmull_rom, mode)
    assert exact.min() < -0.05 and exact.max() > 1.02
    np.testing.assert_allclose(sample(name, stored, PLACES, mode), exact.clip(low, high), 0, 1e-3)


@pytest.mark.parametrize("name, texels", [("rgba32Float", np.float32(VALUES)),
                                          ("rgba16Float", np.float16(VALUES[:2]))])
def test_wide_floats_and_thin_textures_are_filtered_linearly(name, texels):
    places = PLACES / [1, 2]
    places = np.round(places * 256) / 256
    np.testing.assert_allclose(sample(name, texels, places), filtered(texels, places, tent), 0, 5e-4)


@cpu_only
def test_the_weights_are_those_of_an_m3_max():
    """Rows of the table in metal2vulkan's metal/bicubic.rs. Keys are in 256ths, and weights in 65536ths."""
    measured = {1: (65534, 130), 13: (65138, 1978), 64: (56832, 14848), 76: (53669, 18708),
                128: (36864, 36864), 255: (130, 65534)}
    impulse = np.zeros((4, 8, 1), np.uint16)
    impulse[:, 3] = 65535
    places = np.array([[start + step / 256, 1] for step in measured for start in (3, 2)])
    weights = np.array(list(measured.values())).flatten()
    assert_same(sample("r16Unorm", impulse, places)[:, 0], np.floor(weights * 65535 / 65536 + 0.5) / 65535)
