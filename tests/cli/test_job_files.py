"""The files that jobs read and write, against NumPy and Pillow."""
import json
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml
from PIL import Image
from support import ROOT, pewter, run_job

RANDOM = np.random.default_rng(1)


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", ">u2", "i4", "u4", "i8", "u8", "f2", "f4"])
def test_an_npy_brings_its_type(dtype: str) -> None:
    array = np.asfortranarray(RANDOM.integers(0, 100, (3, 4)).astype(dtype))
    np.save("in.npy", array)
    run_job("buffers: {b: {file: in.npy}}\nsteps: [expect: {buffer: b, file: in.npy}]", "--out", "o")
    out = np.load("o/b.npy")
    assert out.dtype == array.dtype.newbyteorder("=") and np.array_equal(out, array.ravel())


def test_the_output_folder() -> None:
    run_job("""
source: "kernel void k(device float *p) { *p += 1; }"
buffers: {n: {count: 1}, brain: {type: bfloat, data: [1.5]}}
textures:
  swapped: {pixelFormat: bgra8Unorm_srgb, width: 2, data: [1, 0.2, 0, 1, 0, 0, 0.4, 0]}
  cube: {pixelFormat: r8Sint, textureType: typeCube, data: [-1, 2, 3, 4, 5, 6]}
  both: {pixelFormat: depth32Float_stencil8, storageMode: private, width: 3}
  many: {textureType: type2DMultisample, sampleCount: 4, storageMode: private}
  absent: {storageMode: memoryless}
steps:
  - compute: {function: k, buffers: [n], threads: 1}
  - render: {depthAttachment: {texture: both, clearDepth: 0.25},
             stencilAttachment: {texture: both, clearStencil: 7}}
  - expect: {buffer: n, values: 1}
""", "--out", "new/o", "--repeat", "3")
    out = {path.stem: np.load(path) for path in Path("new/o").glob("*.npy")}
    assert {name: (array.dtype.str, array.shape) for name, array in out.items()} == {
        "n": ("<f4", (1,)), "brain": ("<f4", (1,)), "swapped": ("<f4", (1, 2, 4)),
        "cube": ("<i4", (6, 1, 1, 1)), "both": ("<f4", (1, 3, 1)), "both.stencil": ("<u4", (1, 3, 1))}
    assert [out[name].flat[0] for name in ("n", "brain", "cube", "both", "both.stencil")] == \
        [1, 1.5, -1, 0.25, 7]
    np.testing.assert_allclose(out["swapped"][0, 0], [1, 0.2, 0, 1])
    assert Image.open("new/o/swapped.png").getpixel((0, 0)) == (255, 51, 0, 255)
    stats = json.loads(Path("new/o/stats.json").read_text())
    assert [step["kernelInvocations"] for step in stats["steps"]] == [1, 0, 0]
    assert stats["device"] == "cpu" and len(stats["milliseconds"]) == 3


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA", "1"])
def test_a_png_gives_its_stored_values(mode: str) -> None:
    image = Image.fromarray(RANDOM.integers(0, 256, (5, 7, 4), np.uint8)).convert(mode)
    image.save("in.png")
    run_job("textures: {t: {pixelFormat: rgba8Unorm_srgb, file: in.png}}\n"
            "steps: [expect: {texture: t, image: in.png}]", "--out", "o")
    assert np.array_equal(np.rint(np.load("o/t.npy") * 255), image.convert("RGBA"))


def test_npy_textures() -> None:
    volume = RANDOM.random((3, 4, 5, 2), np.float32)
    np.save("volume.npy", volume)
    np.save("bytes.npy", np.array([[0, 127, 129, 128]], np.uint8))
    np.save("small.npy", np.full((1, 2, 1), 0.5))
    run_job("""
textures:
  volume: {pixelFormat: rg32Float, textureType: type3D, file: volume.npy}
  signed: {pixelFormat: r8Snorm, file: bytes.npy}
  chain: {pixelFormat: r8Unorm, levels: [bytes.npy, small.npy, [1]]}
steps: [expect: {texture: chain, level: 1, every: 0.5}]""", "--out", "o")
    assert np.array_equal(np.load("o/volume.npy"), volume)
    assert np.load("o/signed.npy").ravel().tolist() == [0, 1, -1, -1]


@pytest.mark.parametrize("tolerance, status", [
    ("", 1), ("tolerance: 0.5", 0), ("tolerance: 0.4", 1), ("relative: 0.001", 0),
    ("relative: 0.0004", 1), ("ulps: 1", 0), ("outliers: 2", 0), ("outliers: 1", 1)])
def test_tolerances(tolerance: str, status: int) -> None:
    run_job("buffers: {b: {type: half, data: [1000, -1000, 1]}}\n"
            f"steps: [expect: {{buffer: b, values: [1000.5, -999.5, 1], {tolerance}}}]", status=status)


@pytest.mark.parametrize("layers", ["depth", "arrayLength"])
@pytest.mark.parametrize("count", [1, 3, 4, 8, 9, 16])
def test_a_list_of_texels_runs_on_over_rows_and_layers(layers: str, count: int) -> None:
    job = (f"textures: {{t: {{pixelFormat: r8Uint, width: 4, height: 3, {layers}: 3,"
           f" data: {list(range(36))}}}}}\nsteps: [expect: {{texture: t, at: [1, 1, 1], values: %s}}]")
    last = 16 + count
    run_job(job % list(range(17, last + 1)))
    message = f"t[{last % 4}, {last // 4 % 3}, {last // 12}] is {last}, expected 99"
    assert message in run_job(job % [*range(17, last), 99], status=1).stderr


@pytest.mark.parametrize("separator", [" ", "\n  "])
def test_each_of_many_failures_shows_its_own_place(separator: str) -> None:
    steps = f",{separator}".join(f"expect: {{buffer: é, every: {number}}}" for number in range(1, 60))
    lines = run_job(f"buffers: {{é: {{count: 1}}}}\nsteps: [{steps}]", status=1).stderr.splitlines()
    shown = [lines[i - 1][len(line) - 1:].split("}")[0] for i, line in enumerate(lines) if line.endswith("^")]
    assert shown == [f"{{buffer: é, every: {number}" for number in range(1, 60)]


@pytest.mark.parametrize("extension", ["png", "exr", "npy"])
def test_update_then_a_failure_with_its_difference_image(extension: str) -> None:
    job = ("textures: {t: {pixelFormat: r8Unorm, width: 3, data: [0, %s, 1]}}\n"
           f"steps: [expect: {{texture: t, image: t.{extension}}}]")
    run_job(job % 0.2, "--update")
    run_job(job % 0.2)
    assert "t[1, 0] is 0.4" in run_job(job % 0.4, "--out", "o", status=1).stderr
    assert [pixel == (255, 0, 0) for pixel in Image.open("o/t.diff.png").getdata()] == [0, 1, 0]


def test_save_writes_beside_the_job() -> None:
    Path("jobs").mkdir()
    Path("jobs/a.yaml").write_text("buffers: {b: {type: ushort, data: [258]}}\ntextures: {t: {}}\n"
                                   "steps: [save: {buffer: b, file: b.bin}, save: {texture: t, file: t.png}]")
    pewter("run", "jobs/a.yaml")
    assert Path("jobs/b.bin").read_bytes() == b"\2\1" and Image.open("jobs/t.png").size == (1, 1)


def test_several_jobs_and_junit() -> None:
    odd = "<a&\"b\">\x01"
    for folder, value in [("x", 1), ("y", 2)]:
        Path(folder).mkdir()
        Path(folder, odd + ".yaml").write_text(
            f"buffers: {{'<b>': {{data: [1]}}}}\nsteps: [expect: {{buffer: '<b>', values: {value}}}]")
    pewter("run", "x", "y", "--out", "o", "--junit", "reports/results.xml", status=1)
    assert sorted(path.name for path in Path("o").iterdir()) == [odd, odd + "-2"]
    cases = ElementTree.parse("reports/results.xml").findall("testsuite/testcase")
    assert [case.get("name") for case in cases] == ['x/<a&"b">?.yaml', 'y/<a&"b">?.yaml']
    assert cases[0].find("failure") is None and "<b>[0] is 1" in cases[1].findtext("failure", "")


def test_the_schema_accepts_every_example_and_no_unknown_key() -> None:
    validator = jsonschema.Draft7Validator(json.loads((ROOT / "docs/job.schema.json").read_text()))
    paths = [*ROOT.glob("examples/**/*.yaml"), *ROOT.glob("tests/jobs/format/*.yaml")]
    assert paths
    for path in paths:
        validator.validate(json.loads(json.dumps(yaml.safe_load(path.read_text()))))
    assert not validator.is_valid({"steps": [{"render": {"draws": [{"culMode": "back"}]}}]})
    assert not validator.is_valid({"steps": [], "textures": {"t": {"pixelFormat": "rgba8"}}})


def test_neither_a_preview_nor_a_faulty_shader_replaces_an_expected_file() -> None:
    Image.new("RGB", (1, 1), "red").save("t.png")
    before = Path("t.png").read_bytes()
    run_job("""
source: "kernel void k(device float *p) { p[1] = 1; }"
buffers: {b: {count: 1}}
textures: {t: {}}
steps: [compute: {function: k, buffers: [b], threads: 1}, expect: {texture: t, image: t.png}]
""", "--update", "--out", ".", status=1)
    assert Path("t.png").read_bytes() == before


def test_no_output_replaces_an_expected_array() -> None:
    np.save("b.npy", [2.0])
    run_job("buffers: {b: {data: [1]}}\nsteps: [expect: {buffer: b, file: b.npy}]", "--out", ".",
            status=1)
    assert np.load("b.npy") == [2]


def test_update_and_save_create_folders() -> None:
    run_job("buffers: {b: {data: [3]}}\ntextures: {t: {}}\nsteps: [save: {buffer: b, file: x/y/b.npy},"
            " expect: {buffer: b, file: y/b.npy}, expect: {texture: t, image: z/t.png}]", "--update")
    assert np.load("x/y/b.npy") == np.load("y/b.npy") == [3] and Path("z/t.png").exists()


def test_a_double_is_rounded_to_half_once() -> None:
    ties = 1 + (2 * np.arange(8) + 1) / 2048
    values = np.concatenate([ties, ties + 1e-12, ties - 1e-12, -ties - 1e-12, [1e-300, np.inf]])
    np.save("in.npy", values)
    run_job("buffers: {b: {type: half, file: in.npy}}\n"
            "textures: {t: {pixelFormat: r16Float, textureType: type1D, file: in.npy}}\nsteps: []",
            "--out", "o")
    for name in "bt":
        assert np.array_equal(np.load(f"o/{name}.npy").ravel(), values.astype(np.float16))


@pytest.mark.parametrize("scalar, lowest", [("char", -3), ("long", -3), ("ulong", 2**64 - 7)])
def test_random_integers_fill_their_range(scalar: str, lowest: int) -> None:
    run_job(f"buffers: {{b: {{type: {scalar}, count: 500, random: {{min: {lowest}, "
            f"max: {lowest + 6}}}}}}}\nsteps: []", "--out", "o")
    assert set(np.load("o/b.npy").tolist()) == set(range(lowest, lowest + 7))


@pytest.mark.parametrize("pixel_format, step", [("rg11b10Float", 2**-10), ("rgb9e5Float", 2**-7)])
def test_packed_floats_are_compared_in_their_own_steps(pixel_format: str, step: float) -> None:
    job = (f"textures: {{t: {{pixelFormat: {pixel_format}, data: [0, 0.1, 3]}}}}\n"
           "steps: [expect: {texture: t, values: [0, %s, 3], ulps: %s}]")
    run_job(job % (0.1, 0))
    run_job(job % (0.1 + step, 0), status=1)
    run_job(job % (0.1 + step, 1))


@pytest.mark.parametrize("dtype, value, stored", [
    ("u1", 51, 0.2), ("i1", -127, -1), ("u2", 1, 1 / 65535), ("i2", -1, -1 / 32767), ("u4", 70000, 70000),
    ("i8", -70000, -70000), ("f2", -2.5, -2.5), ("f8", 1e6, 1e6)])
def test_the_default_format_holds_the_file(dtype: str, value: float, stored: float) -> None:
    np.save("in.npy", np.full((2, 3, 4), value, dtype))
    run_job("textures: {t: {file: in.npy}}\nsteps: []", "--out", "o")
    np.testing.assert_allclose(np.load("o/t.npy"), np.full((2, 3, 4), stored), rtol=1e-6)
