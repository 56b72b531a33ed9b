"""KTX, KTX2 and DDS files in jobs. tests/image/texture_file_test.c has the damaged ones."""
import hashlib
import json
import struct
import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import pewter
import pytest
from containers import dds, ktx, ktx2
from jobs.apple.values.harness import device
from PIL import Image

# For each type of texture: its size, its number of layers and its number of faces.
SHAPES = {"type2D": ((10, 6, 0), 0, 1), "type2DArray": ((10, 6, 0), 3, 1), "typeCube": ((6, 6, 0), 0, 6),
          "typeCubeArray": ((6, 6, 0), 2, 6), "type3D": ((10, 6, 5), 0, 1)}
WRITERS = {"ktx": (".ktx", ktx, 0x8e8c), "ktx2": (".ktx2", ktx2, 145), "dds": (".dds", dds, 98),
           "zstandard": (".ktx2", partial(ktx2, scheme=2), 145),
           "zlib": (".ktx2", partial(ktx2, scheme=3), 145)}


def run(folder, file, data, steps=(), **keys):
    (folder / file).write_bytes(data)
    (folder / "job.json").write_text(json.dumps({"textures": {"image": {"file": file, **keys}},
                                                 "steps": list(steps)}))
    return pewter.run_job(folder / "job.json", device=device())["image"]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("writer", WRITERS)
def test_every_block_reaches_its_level_and_slice(writer, shape, tmp_path):
    extension, write, bc7 = WRITERS[writer]
    size, layers, faces = SHAPES[shape]
    levels = []
    for level in range(3):
        width, height, depth = (max(each >> level, 1) for each in size)
        levels.append(np.random.default_rng(level).integers(
            0, 256, (max(layers, 1) * faces, depth, -(-height // 4), -(-width // 4) * 16), np.uint8))
    saves = [{"save": {"texture": "image", "level": level, "file": f"{level}.bin"}} for level in range(3)]
    texels = run(tmp_path, "in" + extension, write(levels, bc7, size, layers, faces), saves)
    assert texels.shape[-3:] == (size[1], size[0], 4) and texels.ndim == (3 if shape == "type2D" else 4)
    for number, level in enumerate(levels):
        assert (tmp_path / f"{number}.bin").read_bytes() == level.tobytes()


RGB = np.arange(18, dtype=np.uint8).reshape(1, 1, 2, 9)
WIDE = np.arange(0, 60000, 10000, dtype=np.uint16).reshape(1, 1, 1, 6)
UNSIGNED_BYTE, UNSIGNED_SHORT, GL_RGB, GL_BGR = 0x1401, 0x1403, 0x1907, 0x80e0


@pytest.mark.parametrize("file, data, expected", [
    ("in.ktx", ktx([RGB], GL_RGB, (3, 2, 0), stored=(UNSIGNED_BYTE, 1, GL_RGB)), RGB.reshape(2, 3, 3) / 255),
    ("in.ktx", ktx([RGB], 0x8051, (3, 2, 0), stored=(UNSIGNED_BYTE, 1, GL_BGR)),
     RGB.reshape(2, 3, 3)[..., ::-1] / 255),
    ("in.ktx", ktx([WIDE.astype(">u2")], 0x8054, (2, 1, 0), stored=(UNSIGNED_SHORT, 2, GL_RGB), order=">"),
     WIDE.reshape(1, 2, 3) / 65535),
    ("in.ktx2", ktx2([np.float32(WIDE)], 106, (2, 1, 0)), WIDE.reshape(1, 2, 3)),
    ("in.dds", dds([RGB], (0x40, 24, 0xff0000, 0xff00, 0xff, 0), (3, 2, 0)),
     RGB.reshape(2, 3, 3)[..., ::-1] / 255),
], ids=["padded rows", "bgr", "big-endian", "floats", "masks"])
def test_three_channels_gain_an_alpha(file, data, expected, tmp_path):
    texels = run(tmp_path, file, data)
    np.testing.assert_allclose(texels[..., :3], expected, 0, 1e-7)
    assert (texels[..., 3] == 1).all()


def test_files_that_other_programs_write(tmp_path):
    ramp = np.uint8(np.dstack([*np.mgrid[:20, :24] * 10, np.full((20, 24), 90), np.full((20, 24), 200)]))
    Image.fromarray(ramp).save(tmp_path / "pillow.dds")
    texels = run(tmp_path, "in.dds", (tmp_path / "pillow.dds").read_bytes())
    np.testing.assert_array_equal(np.round(texels * 255), ramp)
    Image.fromarray(ramp).save(tmp_path / "ramp.png")
    subprocess.run(["astcenc", "-cl", "ramp.png", "arm.ktx", "5x4", "-fast", "-silent", "-j", "1"],
                   cwd=tmp_path, check=True)
    texels = run(tmp_path, "in.ktx", (tmp_path / "arm.ktx").read_bytes())
    np.testing.assert_allclose(texels * 255, ramp, 0, 16)


# Basis Universal's encoder made these of generated pictures, and the digests are of what its transcoder
# gives for all seven levels. The largest level of the first is random blocks of every mode and partition.
BASIS = Path(__file__).parents[1] / "fuzz/cases/texture_file"


@pytest.mark.parametrize("name, digest", [("uastc_modes", "998144c22849cc4a"),
                                          ("etc1s_alpha", "fca87c9c177e3122"),
                                          ("etc1s_grey", "072dfbe6afb94059")])
def test_basis_universal_is_decoded_as_by_its_own_transcoder(name, digest, tmp_path):
    saves = [{"save": {"texture": "image", "level": level, "file": f"{level}.bin"}} for level in range(7)]
    run(tmp_path, "in.ktx2", (BASIS / f"{name}.ktx2").read_bytes(), saves)
    texels = b"".join((tmp_path / f"{level}.bin").read_bytes() for level in range(7))
    assert hashlib.sha256(texels).hexdigest().startswith(digest)


BLOCK = [np.zeros((1, 1, 1, 16), np.uint8)]
HUGE = bytearray(ktx2(BLOCK, 145, (16384, 16384, 0), 2048, scheme=2))
struct.pack_into("<Q", HUGE, 96, 2**39)
TALL = bytearray((BASIS / "etc1s_grey.ktx2").read_bytes())
struct.pack_into("<I", TALL, 24, 999)


@pytest.mark.parametrize("file, data, keys, words", [
    ("in.ktx2", ktx2(BLOCK, 0, (4, 4, 0), scheme=2), {}, "colour model"),
    ("in.ktx2", bytes(TALL), {}, "Basis images"),
    ("in.ktx", ktx(BLOCK, 0x8c02, (4, 4, 0)), {}, "PVRTC"),
    ("in.dds", dds(BLOCK, 103, (4, 4, 0)), {}, "DXGI format 103"),
    ("in.ktx2", bytes(HUGE), {}, "does not inflate"),
    ("in.dds", dds(BLOCK, b"DXT5", (16384, 16384, 0)), {}, "ends too soon"),
    ("in.dds", dds(BLOCK, b"DXT5", (4, 4, 0)), {"pixelFormat": "bc7_rgbaUnorm"}, "cannot be read as"),
    ("in.dds", dds(BLOCK, b"DXT5", (4, 4, 0)), {"width": 4}, "has its own"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_refusals(file, data, keys, words, tmp_path):
    with pytest.raises(pewter.Error, match=words):
        run(tmp_path, file, data, **keys)
