"""--pixel, --counters and --trace."""
import json
import re
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, pewter, run_job

SOURCE = """
#include <metal_stdlib>
using namespace metal;
struct Out { float4 position [[position]]; float clip [[clip_distance]] [1];
             uint layer [[render_target_array_index]]; float2 uv; };
struct In { float2 uv; };
struct Moved { float4 color [[color(0)]]; float depth [[depth(any)]]; };
struct Masked { float4 color [[color(0)]]; uint mask [[sample_mask]]; };
vertex Out place(uint id [[vertex_id]], constant float4 *corners, constant float2 &extra) {
    return {corners[id], {extra.x}, uint(extra.y), corners[id].xy};
}
fragment float4 paint(In in [[stage_in]]) { return float4(in.uv, 0.5, 1); }
fragment float4 drop(In in [[stage_in]]) { discard_fragment(); return 1; }
fragment Moved move() { return {1, 2}; }
fragment Masked mask() { return {1, 0}; }
"""
LESS = {"depthCompareFunction": "less", "isDepthWriteEnabled": True}


def cover(z=0.5, w=1):
    """The corners of a clockwise triangle that covers the whole target."""
    return [-1, -1, z, w, -1, 3, z, w, 3, -1, z, w]


def draw(corners=None, clip=1, layer=0, **keys):
    corners = corners or cover()
    return {"vertexFunction": "place", "fragmentFunction": "paint", "vertexCount": len(corners) // 4,
            "inputPrimitiveTopology": keys.get("primitiveType", "triangle"), "depthStencil": LESS,
            "vertexBuffers": {"corners": {"data": corners}, "extra": {"data": [clip, layer]}}, **keys}


def job(*draws, depth_format="depth32Float_stencil8", **texture):
    depth = {"texture": "depth"}
    stencil = {"stencilAttachment": depth} if "stencil" in depth_format else {}
    textures = {"color": {"pixelFormat": "rgba32Float", "width": 8, "height": 8, **texture},
                "depth": {"like": "color", "pixelFormat": depth_format}}
    render = {"colorAttachments": [{"texture": "color"}], "depthAttachment": depth, **stencil, "draws": draws,
              "renderTargetArrayLength": texture.get("arrayLength", 1)}
    return json.dumps({"source": SOURCE, "textures": textures, "steps": [{"render": render}]})


def outcomes(output):
    return re.findall(r"^draw (\d+): ([a-z-]+)(?:: (.*))?$", output, re.M)


OBSTACLES = [
    (draw(cullMode="front"), "culled", "clockwise on the screen, which makes it a front face"),
    (draw(cover(z=-0.5)), "clipped", "near plane"),
    (draw(cover(z=1.5)), "clipped", "far plane"),
    (draw([-1, -1, 0.5, 1, -1, 3, 0.5, 1, 3, -1, -4, 1]), "clipped", "near plane"),
    (draw(cover(w=-1)), "clipped", "behind the eye"),
    (draw(cover(w=float("nan"))), "clipped", "not finite"),
    (draw(clip=-1), "clipped", "clip distance"),
    (draw(viewport=[0, 0, 4, 8, 0, 1]), "clipped", "viewport"),
    (draw(scissorRect=[0, 0, 4, 8]), "scissored", "scissor"),
    (draw(depthStencil={"frontFaceStencil": {"stencilCompareFunction": "equal"}}, stencilReferenceValue=7),
     "stencil-failed", "reference 7 against the stored 0 fails 'equal'"),
    (draw(cover(z=1)), "depth-failed", "1 against the stored 1 fails 'less'"),
    (draw(fragmentFunction="move"), "depth-failed", "1 against the stored 1"),
    (draw(fragmentFunction="drop"), "discarded", "discard_fragment"),
    (draw(fragmentFunction="mask"), "discarded", "sample mask"),
    (draw(vertexCount=2), "missed", "no whole primitive"),
    (draw(vertexCount=0), "missed", "no vertices"),
    (draw([-1, -1, 0, 1, -1, 0, 0, 1, 0, -1, 0, 1], cullMode="front"), "missed", "does not cover"),
    (draw([2, 0, 0, 1, 2, 1, 0, 1, 3, 0, 0, 1]), "missed", "outside the view"),
    (draw([0.125, -0.125, -1, 1], primitiveType="point"), "clipped", "near plane"),
    (draw([-1, -0.125, 0.9, 1, 1, -0.125, 0.9, 1], primitiveType="line"), "hidden", "later opaque"),
    (draw([0.125, -0.125, 0.8, 1], primitiveType="point"), "drawn", ""),
    (draw(cover(z=0.25), fragmentFunction=None), "drawn", ""),
]


def test_each_obstacle_is_named():
    text = job(*(each for each, _, _ in OBSTACLES)).replace("NaN", ".nan")
    told = outcomes(run_job(text, "--pixel", "4,4", "--no-validate").stdout)
    assert [(int(number), word) for number, word, _ in told] == list(enumerate(w for _, w, _ in OBSTACLES))
    assert [part for (_, _, part), (_, _, reason) in zip(OBSTACLES, told) if part not in reason] == []


def test_values_before_and_after_blending():
    add = {"isBlendingEnabled": True, "destinationRGBBlendFactor": "one"}
    output = run_job(job(draw(), draw(cover(z=0.25), colorAttachments=[add])), "--pixel", "6,1").stdout
    # The centre of pixel (6, 1) of 8 is at 2 * 6.5 / 8 - 1 and 1 - 2 * 1.5 / 8.
    assert output.split("draw 1: drawn\n")[1].splitlines()[2:8] == [
        "    vertex 1: position = (-1, 3, 0.25, 1), clip_distance = 1, "
        "render_target_array_index = 0, uv = (-1, 3)",
        "    vertex 2: position = (3, -1, 0.25, 1), clip_distance = 1, "
        "render_target_array_index = 0, uv = (3, -1)",
        "    fragment: depth = 0.25, uv = (0.625, 0.625)",
        "    returned: color0 = (0.625, 0.625, 0.5, 1)",
        "    before: color0 = (0.625, 0.625, 0.5, 1), depth = 0.5, stencil = 0",
        "    after: color0 = (1.25, 1.25, 1, 1), depth = 0.25, stencil = 0"]


def test_layers_samples_and_short_depths():
    layers = job(draw(), draw(layer=1), arrayLength=2)
    assert [word for _, word, _ in outcomes(run_job(layers, "--pixel", "4,4,1").stdout)] == [
        "missed",
        "drawn",
    ]
    assert "no draw ran in a pass that has pixel (8, 0)" in run_job(layers, "--pixel", "8,0").stdout
    # Its left edge runs down the middle of column 4, and samples 1 and 3 are to the right of that.
    half = draw([0.125, -3, 1, 1, 0.125, 3, 1, 1, 3, 0, 1, 1], depthStencil={})
    output = run_job(job(half, sampleCount=4), "--pixel", "4,4").stdout
    assert "samples covered 0xa, passed 0xa; values of sample 1" in output
    output = run_job(
        job(draw(cover(z=0.2)), draw(cover(z=0.200001)), depth_format="depth16Unorm"), "--pixel", "0,0"
    )
    assert outcomes(output.stdout)[1][1:] == ("depth-failed", "0.2 against the stored 0.2 fails 'less'")


@pytest.mark.parametrize("text", [None, "steps: [", "source: 'not Metal'\nsteps: []"])
def test_a_job_that_cannot_start_says_nothing_of_the_pixel(text):
    if text:
        Path("broken.yaml").write_text(text)
    result = pewter("run", "broken.yaml", "--pixel", "0,0", status=1)
    assert "error" in result.stderr and "no draw ran" not in result.stdout


def test_counters_of_each_draw():
    away = [-1, -1, 0.5, 1, 3, -1, 0.5, 1, -1, 3, 0.5, 1]
    aside = [2, 0, 0, 1, 3, 0, 0, 1, 2, 1, 0, 1]
    mixed = cover(z=0.75) + away + cover(z=-1) + aside
    text = job(draw(mixed, cullMode="back", instanceCount=2), draw(vertexCount=0), draw(),
               draw(mixed, cullMode="back", triangleFillMode="lines", scissorRect=[3, 3, 1, 1]))
    names, *rows = map(str.split, run_job(text, "--counters", "--out", "out").stdout.splitlines()[1:6])
    listed = [dict(zip(names[1:], map(int, row[1:]))) for row in rows]
    step = json.loads(Path("out/stats.json").read_text())["steps"][0]
    assert listed == step["draws"]
    assert [{name: count for name, count in each.items() if count} for each in listed] == [
        {"vertexInvocations": 24, "primitives": 8, "culledPrimitives": 2, "clippedPrimitives": 4,
         "earlyDepthRejected": 64, "hiddenSurfaceRemoved": 64},
        {},
        {"vertexInvocations": 3, "primitives": 1, "quads": 16, "fragmentInvocations": 64},
        {"vertexInvocations": 12, "primitives": 4, "culledPrimitives": 1, "clippedPrimitives": 2}]
    assert (step["primitives"], step["culledPrimitives"], step["clippedPrimitives"]) == (13, 3, 6)


def test_a_trace_of_nothing_says_so():
    assert "no thread, vertex or fragment ran at --trace 90,0" in run_job(
        job(draw()), "--trace", "90,0").stderr
    assert run_job(job(draw()), "--trace", "2,0").stderr == ""


def test_a_trace_names_its_step_draw_and_stage():
    output = run_job(job(draw(vertexCount=0), draw()), "--trace", "2,0").stdout
    assert [line for line in output.splitlines() if line.endswith(":")] == [
        "step 0 (render):", "draw 1, vertex function 'place', vertex 2 of instance 0:",
        "draw 1, fragment function 'paint', pixel (2, 0):"]
    for value in ["return.position = (3, -1, 0.5, 1)", "return.layer = 0", "in.uv = (-0.375, 0.875)",
                  "return = (-0.375, 0.875, 0.5, 1)"]:
        assert f": {value}\n" in output


@pytest.mark.parametrize("tier", ["interpret", "auto"])
def test_a_trace_has_members_matrices_and_results(tier, monkeypatch):
    monkeypatch.setenv("PEWTER_TIER", tier)
    output = run_job("""
source: |
  #include <metal_stdlib>
  using namespace metal;
  struct Inner { int count; bool flags[2]; };
  struct Outer { Inner inner; float2 points[2]; };
  int twice(int x) { if (x > 0) { return 2 * x; } return 0; }
  kernel void k(device float *values, device float *never, uint at [[thread_position_in_grid]]) {
      Outer outer = {{twice(at), {true, false}}, {{1, 2}, {3, 4}}};
      float2x2 turn = float2x2(0, 1, -1, 0);
      simdgroup_float8x8 a, product;
      values[2 * at] = 2 * at, values[2 * at + 1] = 2 * at + 1;
      simdgroup_barrier(mem_flags::mem_device);
      simdgroup_load(a, values, 8);
      simdgroup_multiply(product, a, simdgroup_float8x8(2));
      float whole, part = modf(2.5f, whole);
  }
buffers: {values: {count: 64}}
steps:
  - fill: {buffer: values, value: 0}
  - compute: {function: k, buffers: {values: values}, threads: [32], threadsPerThreadgroup: [32]}
""", "--trace", "3,0", *(["--repeat", "1"] if tier == "auto" else [])).stdout
    assert output.startswith("step 1 (compute):\nkernel 'k', thread (3, 0, 0):\n")
    # Lane 3 holds two elements of row 1, from column 2.
    assert re.findall(r"^job.yaml:\d+: (.*)", output, re.M) == [
        "at = 3", "return = 6", "outer.inner.count = 6", "outer.inner.flags = (true, false)",
        "outer.points[0] = (1, 2)", "outer.points[1] = (3, 4)", "turn[0] = (0, 1)", "turn[1] = (-1, 0)",
        "values[...] = 6", "values[...] = 7", "a = (10, 11) in row 1, columns 2 and 3",
        "product = (20, 22) in row 1, columns 2 and 3", "whole = 2", "part = 0.5"]


def test_no_tool_changes_a_result(monkeypatch):
    monkeypatch.setenv("PEWTER_TIER", "interpret")
    jobs = [str(ROOT / "tests/jobs" / name) for name in ["render", "semantics", "validation"]]
    tools = ["--trace", "1,1", "--pixel", "1,1", "--coverage", "info", "--report", "page.html"]
    plain, watched = (pewter("run", "--threads", "1", *jobs, "--out", out, *options)
                      for out, options in [("plain", []), ("watched", tools)])
    assert plain.stderr == watched.stderr
    for path in Path("plain").glob("*/*"):
        other = Path("watched", *path.parts[1:])
        if path.suffix == ".npy":
            assert np.array_equal(np.load(path), np.load(other), equal_nan=True), path
        elif path.suffix == ".json":
            assert path.read_text() == other.read_text(), path


@pytest.mark.parametrize(
    "option",
    [
        ["--pixel", "0,0"],
        ["--counters"],
        ["--trace", "0,0"],
        ["--coverage", "c"],
        ["--counts", "c"],
        ["--report", "c"],
    ],
)
def test_vulkan_refuses_each_tool_by_name(option):
    assert option[0] in run_job("steps: []", "--device", "vulkan", *option, status=3).stderr
    assert not Path("c").exists()


def test_wrong_positions_and_files():
    for position in ["4", "4,", "-1,2", "1,2,3,4"]:
        assert "X,Y" in run_job("steps: []", "--pixel", position, status=2).stderr
    for option in ["--coverage", "--counts", "--report"]:
        run_job("steps: []", option, "./job.yaml", status=1)
        assert Path("job.yaml").read_text() == "steps: []"
        assert "two options" in run_job("steps: []", "--junit", "same", option, "./same", status=1).stderr
        assert "missing/file" in run_job("steps: []", option, "missing/file", status=1).stderr


def test_an_amplified_draw_names_each_view():
    amplified = draw(vertexAmplificationCount=2)
    output = run_job(job(draw(), amplified), "--pixel", "4,4").stdout
    assert re.findall(r"^draw ([^:]*):", output, re.MULTILINE) == ["0", "1, view 0", "1, view 1"]
