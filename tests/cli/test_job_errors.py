"""Jobs that are wrong, saved in unusual ways, or past a limit."""
import json
from pathlib import Path

import pytest
import yaml
from support import pewter, run_job

SHADERS = """source: |
  struct P { float gain; };
  kernel void scale(constant P &p, device float *out) { *out *= p.gain; }
  vertex float4 place(constant float4 &p) { return p; }
"""
RESOURCES = "buffers: {b: {data: [2]}}\ntextures: {t: {width: 2, height: 2}}\n"

# In each, `@` marks where the error must point.
WRONG_JOBS = [
    ("@", "empty"),
    ("@{}", "'steps' is missing"),
    ("@stepz: []", "did you mean 'steps'"),
    ("steps: []\n@steps: []", "twice"),
    ("steps: []\n---\n@steps: []", "one job"),
    ("version: @2\nsteps: []", "version 1"),
    ("steps:\n@\t- a", "tabs"),
    ("steps: [@*absent]", "alias"),
    ("steps: &self [@*self]", "alias"),
    ("steps: [@comptue: {}]", "did you mean 'compute'"),
    ("steps:\n- compute:\n  @function: k", "indent"),
    ("buffers: {b: {type: uchar, data: [1, @256]}}\nsteps: []", "0 to 255"),
    ("buffers: {b: {type: int, data: [@1.5]}}\nsteps: []", "whole number"),
    ("buffers: {b: {type: half, data: [@70000]}}\nsteps: []", "too large"),
    ("buffers: {b: {data: [@1_000]}}\nsteps: []", "a number"),
    ("buffers: {b: {type: @flaot, count: 1}}\nsteps: []", "did you mean 'float'"),
    ("buffers: {b: {data: [1], count: @1}}\nsteps: []", "not both"),
    ("buffers: {b: {file: @absent.npy}}\nsteps: []", "absent.npy"),
    ("buffers: {@b: {count: 1e18}}\nsteps: []", "must have 1 to"),
    ("buffers: {@../b: {count: 1}}\nsteps: []", "no '/'"),
    ("textures: {t: {pixelFormat: @rgba8unorm}}\nsteps: []", "did you mean 'rgba8Unorm'"),
    ("textures: {@t: {width: 100000, height: 100000}}\nsteps: []", "16384"),
    ("textures:\n  t:\n    @width:\nsteps: []", "no value"),
    ("buffers: {b: {count: 1, cpuCacheMode: @writeCombine}}\nsteps: []", "did you mean 'writeCombined'"),
    (SHADERS + "steps: [compute: {function: scale, threadsPerThreadgroup: 3, threads: 3,\n"
     "  threadGroupSizeIsMultipleOfThreadExecutionWidth: @true}]", "no multiple"),
    ("textures: {t: {width: @0}}\nsteps: []", "from 1"),
    ("textures: {t: {data: [0, 0, 0, @255]}}\nsteps: []", "normalised"),
    ("textures: {t: {data: @[0, 0, 0]}}\nsteps: []", "needs 4"),
    ("textures: {t: {like: u}, u: {like: @t}}\nsteps: []", "itself"),
    (RESOURCES + "steps: [expect: {buffer: @t, values: [1]}]", "is a texture"),
    (RESOURCES + "steps: [expect: @{buffer: b, values: [2, 3]}]", "2 expected values"),
    (RESOURCES + "steps: [expect: @{buffer: b, at: 1, values: [2]}]", "only 1"),
    (RESOURCES + "steps: [expect: @{buffer: b, values: [nan], tolerance: inf}]", "is 2, expected nan"),
    (RESOURCES + "steps: [expect: {texture: t, at: [1, 1], values: @[0, 0, 0]}]", "4 for each"),
    (RESOURCES + "steps: [expect: {texture: t, image: @absent.png}]", "--update"),
    (RESOURCES + "steps: [expect: @{counter: quads, value: 0}]", "step before"),
    ("steps: [waitForEvent: @{event: e, value: 1}]", "for ever"),
    ("expectError: @{message: anything}\nsteps: []", "but passed"),
    (SHADERS + "steps: [compute: {function: @scael, threads: 1}]", "did you mean 'scale'"),
    (SHADERS + "steps: [compute: {function: scale, threads: 1, buffers: {p: {fields: {@gian: 1}}}}]",
     "did you mean 'gain'"),
    (SHADERS + RESOURCES + "steps: [@compute: {function: scale, threads: 1, buffers: {1: b}}]", "'p'"),
    (SHADERS + RESOURCES + """steps:
  - render:
      colorAttachments: [{texture: t}]
      draws:
        - {vertexFunction: place, vertexCount: 3, vertexBuffers: [{data: [0, 0, 0, 1]}]}
        - @{vertexFunction: place, vertexCount: 3}""", "'p'"),
    ("source: |\n    kernel void k() {\n      @oops;\n    }\nsteps: []", "oops"),
]


@pytest.mark.parametrize("text, message", WRONG_JOBS, ids=range(len(WRONG_JOBS)))
def test_an_error_has_its_place_and_cause(text: str, message: str) -> None:
    lines = text[:text.index("@")].split("\n")
    first = run_job(text.replace("@", ""), status=1).stderr.splitlines()
    assert first[0].startswith(f"job.yaml:{len(lines)}:{len(lines[-1]) + 1}: error: ")
    assert message in "\n".join(first[:1] + first[3:])


def test_a_format_that_only_metal_has_is_unsupported() -> None:
    run_job("textures: {t: {pixelFormat: pvrtc_rgb_4bpp}}\nsteps: []", status=3)


def test_a_feature_that_only_metal_has_is_unsupported() -> None:
    assert "rate maps" in run_job("steps: [render: {rasterizationRateMap: map}]", status=3).stderr
    sparse = run_job("heaps: {h: {size: 65536, type: sparse}}\nsteps: []", status=3)
    assert "sparse resources" in sparse.stderr


CLEAN = SHADERS + """buffers: {b: {data: [2]}}  # café
options: {fastMath: True}
steps:
  - compute: {function: scale, threads: 1, buffers: {0: {fields: {gain: 1e-3}}, out: b}}
  - expect: {buffer: b, values: [0.002]}
"""


@pytest.mark.parametrize("saved", [
    CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"), CLEAN.replace("\n", "\r\n"),
    "%YAML 1.1\n---\n" + CLEAN + "...\n", json.dumps(yaml.safe_load(CLEAN), separators=(",", ":")),
    json.dumps(yaml.safe_load(CLEAN), indent="\t"), yaml.safe_dump(yaml.safe_load(CLEAN), canonical=True),
], ids=["bom", "utf-16", "crlf", "markers", "json", "json-tabs", "tags"])
def test_a_job_may_be_saved_in_any_usual_way(saved: str | bytes) -> None:
    run_job(saved)


def test_json_may_escape_any_character() -> None:
    name = "\U0001f600\U0001f601 \\ud83d\\ude00"
    run_job(json.dumps({"buffers": {name: {"count": 1}}, "steps": []}), "--out", "o")
    assert Path("o", name + ".npy").exists()


@pytest.mark.parametrize("text, cause", [
    ("version:\u00a01\nsteps: []", "non-breaking space"), ("```yaml\nsteps: []\n```", "remove the ```"),
    ('{\n// None yet\n"steps": []}', "not //")])
def test_what_pasting_leaves_behind_is_named(text: str, cause: str) -> None:
    assert cause in run_job(text, status=1).stderr


def test_another_encoding_is_named() -> None:
    assert "line 5 is not UTF-8" in run_job(CLEAN.encode("latin-1"), status=1).stderr


def test_limits_refuse_at_once() -> None:
    levels = [f"  - &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]" for i in range(1, 12)]
    assert "limit" in run_job("\n".join(["anchors:", "  - &a0 0", *levels]), status=1).stderr
    assert "limit" in run_job("steps: " + "[" * 100000, status=1).stderr
    chain = "\n".join(f"  t{i}: {{like: t{i + 1}}}" for i in range(10000))
    assert "in a row" in run_job(f"textures:\n{chain}\nsteps: []", status=1).stderr
    with Path("job.yaml").open("wb") as file:
        file.truncate(1 << 33)
    assert "limit" in pewter("run", "job.yaml", status=1).stderr


def test_a_report_has_its_count() -> None:
    report = run_job("""
source: "kernel void k(device int *p, uint i [[thread_position_in_grid]]) { p[i] = 1; }"
buffers: {b: {count: 4}}
steps: [compute: {function: k, buffers: [b], threads: 10}]""", status=1).stderr
    assert "thread (4, 0, 0) (6 times)" in report


@pytest.mark.parametrize("position, threads, fails", [
    ("uint", [2, 2], True), ("uint2", [2, 2], False),
    ("ushort", [65537], True), ("ushort", [65536], False)])
def test_a_position_too_small_for_its_grid(position: str, threads: list, fails: bool) -> None:
    messages = run_job(f"""
source: "kernel void k({position} i [[thread_position_in_grid]]) {{}}"
steps: [compute: {{function: k, threads: {threads}}}]""", status=int(fails)).stderr
    assert ("more components or more bits" in messages) == fails


@pytest.mark.parametrize("constants, message", [
    ("{size: 1, use_gain: true}", ""), ("{size: 1, 4: true, 7: 0, other: null}", ""),
    ("{size: 1, useGain: true}", "unknown function constant 'useGain'; did you mean 'use_gain'?"),
    ("{size: 1, 5: true}", "unknown function constant 5; did you mean 4, which is 'use_gain'?")])
def test_the_constants_of_a_draw_are_any_of_the_library(constants: str, message: str) -> None:
    result = run_job("""
source: |
  constant float size [[function_constant(0)]];
  constant bool use_gain [[function_constant(4)]];
  constant int unused [[function_constant(7)]];
  vertex float4 v() { return size; }
  fragment float4 f() { return use_gain; }
textures: {t: {}}
steps:
  - render:
      colorAttachments: [texture: t]
      draws: [{vertexFunction: v, fragmentFunction: f, vertexCount: 3, constants: %s}]
""" % constants, status=1 if message else 0)
    assert message in result.stderr


@pytest.mark.parametrize("action, options, status", [
    ("store", ["--strict"], 0), ("dontCare", [], 0), ("dontCare", ["--strict"], 1)])
def test_expectation_of_undefined_texels(action, options, status):
    result = run_job(f"""
textures: {{a: {{width: 2, height: 2}}}}
steps:
  - render: {{colorAttachments: [{{texture: a, storeAction: {action}}}], draws: []}}
  - expect: {{texture: a, at: [1, 1], values: [0, 0, 0, 0], tolerance: 1}}
""", *options, status=status)
    assert ("texel (1, 1, 0) of 'a', which is undefined" in result.stderr) == (action == "dontCare")


@pytest.mark.parametrize("first, status", [(0, 0), (1, 1)])
def test_expectation_of_undefined_bytes(first, status):
    result = run_job(f"""
heaps: {{pool: {{size: 65536}}}}
buffers: {{b: {{type: uint, count: 2, heap: pool}}}}
steps:
  - fill: {{buffer: b, value: 0, range: [0, 4]}}
  - expect: {{buffer: b, at: {first}, values: [0]}}
""", "--strict", status=status)
    assert ("byte 4 of 'b', which is undefined" in result.stderr) == bool(status)
