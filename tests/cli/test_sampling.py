"""Sampling of 2D textures and arrays, against the rules written out in NumPy."""
import itertools
import json

import numpy as np
import pytest
from support import run_job

SOURCE = """
#include <metal_stdlib>
using namespace metal;
kernel void type2D(texture2d<float> image, sampler state, device float4 *places,
                   device float4 *colors, uint i [[thread_position_in_grid]]) {
    colors[i] = image.sample(state, places[i].xy, level(places[i].w));
}
kernel void type2DArray(texture2d_array<float> image, sampler state, device float4 *places,
                        device float4 *colors, uint i [[thread_position_in_grid]]) {
    colors[i] = image.sample(state, places[i].xy, uint(places[i].z), level(places[i].w));
}
"""
CLAMPS = ["clampToEdge", "clampToZero", "clampToBorderColor"]
MODES = CLAMPS + ["repeat", "mirrorRepeat", "mirrorClampToEdge"]
BORDER = 1  # opaqueWhite, which clampToZero reads too.
CHANNELS = {"rgba8Unorm": 4, "bgra8Unorm_srgb": 4, "r8Unorm": 1, "rg8Unorm": 2, "rgba16Float": 4,
            "rg16Float": 2, "r32Float": 1, "rgba32Float": 4}


def address(index: np.ndarray, size: int, mode: str) -> np.ndarray:
    if mode == "repeat":
        return index % size
    if mode == "mirrorRepeat":
        return np.minimum(index % (2 * size), 2 * size - 1 - index % (2 * size))
    if mode == "mirrorClampToEdge":
        return np.minimum(np.where(index < 0, -1 - index, index), size - 1)
    return index.clip(0, size - 1) if mode == "clampToEdge" else index


def taps(position: np.ndarray, is_linear: bool) -> list:
    if not is_linear:
        return [(np.floor(position).astype(int), np.ones_like(position))]
    first = np.floor(position - 0.5).astype(int)
    return [(first, first + 1.5 - position), (first + 1, position - 0.5 - first)]


def sample_level(texels: np.ndarray, places: np.ndarray, state: dict) -> np.ndarray:
    _, height, width, channels = texels.shape
    scale = (width, height) if state["normalizedCoordinates"] else (1, 1)
    is_linear = state["minFilter"] == "linear"
    colors = np.zeros((len(places), channels))
    for x, weight_x in taps(places[:, 0] * scale[0], is_linear):
        for y, weight_y in taps(places[:, 1] * scale[1], is_linear):
            column = address(x, width, state["sAddressMode"])
            row = address(y, height, state["tAddressMode"])
            inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
            found = texels[places[:, 2].astype(int), row % height, column % width]
            colors += np.where(inside[:, None], found, BORDER) * (weight_x * weight_y)[:, None]
    return colors


def sample(levels: list, places: np.ndarray, state: dict) -> np.ndarray:
    wanted = places[:, 3:].clip(0, len(levels) - 1)
    if state["mipFilter"] != "linear":
        wanted = np.round(wanted) * (state["mipFilter"] == "nearest")
    return sum(sample_level(texels, places, state) * np.maximum(1 - abs(wanted - number), 0)
               for number, texels in enumerate(levels))


def decode(stored: np.ndarray, pixel_format: str) -> np.ndarray:
    values = stored / 255 if stored.dtype == np.uint8 else stored.astype(float)
    if pixel_format.endswith("srgb"):
        color = values[..., :3]
        color[:] = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)
    return values


def states() -> list:
    """Pixel coordinates need clamping and one level. A sampler has only one border."""
    found = []
    for s, t, kind, mip in itertools.product(MODES, MODES, ["nearest", "linear"],
                                             ["notMipmapped", "nearest", "linear", "pixel"]):
        if {s, t} == set(CLAMPS[1:]) or (mip == "pixel" and not {s, t} <= set(CLAMPS)):
            continue
        found.append({"sAddressMode": s, "tAddressMode": t, "minFilter": kind, "magFilter": kind,
                      "mipFilter": "notMipmapped" if mip == "pixel" else mip,
                      "normalizedCoordinates": mip != "pixel", "borderColor": "opaqueWhite"})
    return found


def make_places(random: np.random.Generator, layers: int) -> np.ndarray:
    """Scattered places, then some on texel boundaries, then whole SIMD-groups far from any edge.

    They are multiples of 1/256, so that no rounding decides which texel is the nearest.
    """
    coordinates = np.vstack([random.integers(-600, 800, (64, 2)),
                             random.integers(-12, 20, (64, 2)) * 32,
                             random.integers(100, 156, (75, 2))]) / 256
    levels = random.integers(-2, 14, len(coordinates)) / 4 + 1 / 16
    levels[160:] = 0.25
    return np.column_stack([coordinates, random.integers(0, layers, len(levels)), levels])


@pytest.mark.parametrize("pixel_format", CHANNELS)
@pytest.mark.parametrize("kind, layers, height, width",
                         [("type2D", 1, 16, 8), ("type2DArray", 3, 7, 12)])
def test_samples_are_weighted_sums(pixel_format: str, kind: str, layers: int, height: int,
                                   width: int) -> None:
    random = np.random.default_rng(1)
    channels = CHANNELS[pixel_format]
    levels = []
    for level in range(4):
        shape = (layers, max(height >> level, 1), max(width >> level, 1), channels)
        stored = random.integers(0, 256, shape, np.uint8)
        stored = stored / np.float32(256) if "Float" in pixel_format else stored
        np.save(f"{level}.npy", stored if layers > 1 else stored[0])
        levels.append(decode(stored, pixel_format))
    normalized = make_places(random, layers)
    places = {"normalized": normalized, "pixels": normalized * [width, height, 1, 0]}
    steps = []
    expected = []
    for number, state in enumerate(states()):
        name = "normalized" if state["normalizedCoordinates"] else "pixels"
        colors = {"buffer": "colors", "offset": number * len(normalized) * 16}
        steps.append({"compute": {"function": kind, "textures": ["image"], "samplers": [state],
                                  "buffers": [name, colors], "threads": len(normalized)}})
        expected.append(sample(levels, places[name], state))
    buffers = {name: {"data": values.tolist()} for name, values in places.items()}
    buffers["colors"] = {"count": len(steps) * normalized.size}
    image = {"pixelFormat": pixel_format, "textureType": kind,
             "levels": [f"{level}.npy" for level in range(4)]}
    run_job(json.dumps({"source": SOURCE, "buffers": buffers, "textures": {"image": image},
                        "steps": steps}), "--out", "out")
    actual = np.load("out/colors.npy").reshape(len(steps), -1, 4)
    # Filters of small formats round to about 12 bits, once for each level.
    tolerance = 2e-6 if "32Float" in pixel_format else 5e-4
    for state, found, wanted in zip(states(), actual, expected):
        np.testing.assert_allclose(found[:, :channels], wanted, atol=tolerance, err_msg=str(state))
        assert channels == 4 or np.allclose(found[:, 3], 1), state
