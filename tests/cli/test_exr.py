"""OpenEXR files that are put together here, from the format's specification."""
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import run_job

NONE, B44, B44A, DWAA, HTJ2K = 0, 6, 7, 8, 10
PIXEL_TYPES = {"uint32": 0, "float16": 1, "float32": 2}


def write_exr(pixels, compression, origin=(0, 0), display=None, tile=None):
    """Every chunk is stored as it is, which any compression allows. `pixels` is RGB."""
    height, width, _ = pixels.shape
    data = (*origin, origin[0] + width - 1, origin[1] + height - 1)
    channel = struct.pack("<4i", PIXEL_TYPES[pixels.dtype.name], 0, 1, 1)
    attributes = [
        ("channels", "chlist", b"".join(name + channel for name in (b"B\0", b"G\0", b"R\0")) + b"\0"),
        ("compression", "compression", bytes([compression])),
        ("dataWindow", "box2i", struct.pack("<4i", *data)),
        ("displayWindow", "box2i", struct.pack("<4i", *(display or data))),
        ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)), ("screenWindowWidth", "float", struct.pack("<f", 1))]
    if tile:
        attributes.append(("tiles", "tiledesc", struct.pack("<2IB", *tile, 0)))
    header = b"v/1\x01" + struct.pack("<i", 0x202 if tile else 2) + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
        for name, kind, value in attributes) + b"\0"
    across, down = tile or (width, 1 if compression == NONE else 32)
    chunks = []
    for y in range(0, height, down):
        for x in range(0, width, across):
            rows = pixels[y:y + down, x:x + across, ::-1].transpose(0, 2, 1).tobytes()
            place = (x // across, y // down, 0, 0) if tile else (origin[1] + y,)
            chunks.append(np.int32([*place, len(rows)]).tobytes() + rows)
    offsets = len(header) + 8 * len(chunks) + np.cumsum([0, *map(len, chunks[:-1])])
    Path("in.exr").write_bytes(header + offsets.astype("<u8").tobytes() + b"".join(chunks))


def read_exr():
    run_job("textures: {t: {file: in.exr}}\nsteps: []", "--out", "o")
    return np.load("o/t.npy")[..., :3]


def noise(dtype):
    return np.random.default_rng(1).uniform(1, 999, (37, 11, 3)).astype(dtype)


@pytest.mark.parametrize("tile", [None, (4, 9)])
@pytest.mark.parametrize("dtype", PIXEL_TYPES)
@pytest.mark.parametrize("compression", [B44, B44A])
def test_b44_chunks_that_are_not_compressed(compression, dtype, tile):
    write_exr(noise(dtype), compression, tile=tile)
    assert_array_equal(read_exr(), noise(dtype))


@pytest.mark.parametrize("tile", [None, (4, 9)])
@pytest.mark.parametrize("display", [(-20, -9, 30, 50), (0, 7, 4, 20), (2, -5, 19, 12), (40, 0, 44, 3)],
                         ids=["around", "inside", "overlapping", "apart"])
def test_the_image_is_the_display_window(display, tile):
    write_exr(noise("float32"), NONE, (-3, 5), display, tile)
    plane = np.zeros((200, 200, 3))
    plane[105:142, 97:108] = noise("float32")
    left, top, right, bottom = np.add(display, 100)
    assert_array_equal(read_exr(), plane[top:bottom + 1, left:right + 1])


@pytest.mark.parametrize("compression, name", [(DWAA, "DWA"), (HTJ2K, "HTJ2K")])
def test_other_compressions_are_refused_by_name(compression, name):
    write_exr(noise("float16"), compression)
    assert name in run_job("textures: {t: {file: in.exr}}\nsteps: []", status=3).stderr
