"""On a driver that claims less, a job is either right or refused by name, and never invalid."""
import json
import os
import subprocess

import pytest
from support import CHECKER_MESSAGE, PEWTER, ROOT

JOBS = ROOT / "tests/jobs"
SOURCE = """
#include <metal_stdlib>
using namespace metal;
float4 corner(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }
struct Clipped { float4 at [[position]]; float distances [[clip_distance]] [3]; };
struct Sized { float4 at [[position]]; float size [[point_size]]; };
struct Varied { float4 at [[position]]; float a, b; };
struct Pair { float4 first [[color(0)]], second [[color(1)]]; };
vertex float4 screen(uint id [[vertex_id]]) { return corner(id); }
vertex float4 storing(device uint *out, uint id [[vertex_id]]) { out[id] = 1; return corner(id); }
vertex float4 based(uint id [[vertex_id]], uint base [[base_vertex]]) { return corner(id - base); }
vertex Clipped clipped(uint id [[vertex_id]]) { return {corner(id), {1, 1, 1}}; }
vertex Sized sized(uint id [[vertex_id]]) { return {float4(0, 0, 0, 1), 3.0f * id}; }
vertex Varied varied(uint id [[vertex_id]]) { return {corner(id), 1, 2}; }
fragment float4 white() { return 1; }
fragment float4 summed(Varied in [[stage_in]]) { return in.a + in.b; }
fragment float4 numbered(uint id [[primitive_id]]) { return id; }
fragment float4 per_sample(uint id [[sample_id]]) { return id; }
fragment float4 noting(device uint *out) { *out = 1; return 1; }
fragment Pair paired() { return {1, 1}; }
fragment float4 copied(float4 second [[color(1)]]) { return second; }
kernel void count(device atomic_uint *out) { atomic_fetch_add_explicit(out, 1, memory_order_relaxed); }
kernel void total(device uint *out) { *out = simd_sum(*out); }
kernel void scale(device float *out) { *out *= 3; }
kernel void shared(device uint *out) { threadgroup uint t[64]; t[out[0]] = 1; out[0] = t[out[1]]; }
kernel void mark(texture2d<float, access::write> t) { t.write(1, uint2(0)); }
kernel void cubed(texturecube_array<float> t, device float4 *out) { *out = t.sample(sampler(), 1, 0); }
kernel void gathered(texture2d<float> t, device float4 *out) {
    *out = t.gather(sampler(filter::linear), 0, int2(1));
}
kernel void filtered(texture2d<float> t, texture2d<float> u, device float4 *out) {
    *out = t.sample(sampler(), 0) + u.sample(sampler(filter::linear), 0);
}
kernel void sample_and_store(texture2d<float> t, device float4 *out) {
    out[0] = 1;
    threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_texture);
    out[1] = t.sample(sampler(), 0);
}
kernel void mark_and_store(texture2d<float, access::write> t, device uint *out) {
    t.write(1, uint2(0));
    out[1] = 2;
}
"""
RESOURCES = {
    "buffers": {"out": {"type": "uint", "count": 8}, "indices": {"type": "uint", "data": [0, 1, 2]},
                "arguments": {"type": "uint", "data": [3, 1, 0, 0]}},
    "textures": {"first": {"width": 4}, "second": {"width": 4},
                 "cubes": {"textureType": "typeCubeArray"}, "samples": {"sampleCount": 4},
                 "over": {"width": 4, "buffer": "out", "bufferBytesPerRow": 16}},
}


def draw(targets=("first",), **keys):
    return {"render": {"colorAttachments": [{"texture": name} for name in targets], "draws": [{
        "vertexFunction": "screen", "fragmentFunction": "white", "vertexCount": 3,
        "vertexBuffers": ["out"], "fragmentBuffers": ["out"], **keys}]}}


def dispatch(function, **keys):
    return {"compute": {"function": function, "buffers": ["out"], "threads": [1], **keys}}


def pewter_run(claims, *jobs):
    result = subprocess.run([PEWTER, "run", "--device", "vulkan", *jobs], text=True,
                            env={**os.environ, "PEWTER_MOCK": claims},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert not CHECKER_MESSAGE.search(result.stdout), result.stdout
    return result


@pytest.fixture
def run(tmp_path):
    def run_steps(claims, *steps, **keys):
        job = tmp_path / "job.json"
        job.write_text(json.dumps({"source": SOURCE, **RESOURCES, "steps": steps, **keys}))
        return pewter_run(claims, job)
    return run_steps


def assert_passes(result):
    assert result.returncode == 0, result.stdout


def assert_refuses(result, name):
    assert result.returncode == 3 and name in result.stdout, result.stdout


BOTH = ("first", "second")
FILTERED = dispatch("filtered", textures=BOTH)
REFUSALS = {
    "vertexPipelineStoresAndAtomics=0": draw(vertexFunction="storing"),
    "fragmentStoresAndAtomics=0": draw(fragmentFunction="noting"),
    "geometryShader=0": draw(fragmentFunction="numbered"),
    "sampleRateShading=0": draw(fragmentFunction="per_sample"),
    "shaderClipDistance=0": draw(vertexFunction="clipped"),
    "shaderDrawParameters=0": draw(vertexFunction="based"),
    "depthBiasClamp=0": draw(depthBias=[1, 1, 0.5]),
    "independentBlend=0": draw(BOTH),
    "bresenhamLines=0": draw(primitiveType="line"),
    "drawIndirectFirstInstance=0": draw(vertexCount=None, indirectBuffer="arguments"),
    "fullDrawIndexUint32=0": draw(vertexCount=None, indexBuffer="indices"),
    "imageCubeArray=0": dispatch("cubed", textures=["cubes"]),
    "shaderImageGatherExtended=0": dispatch("gathered", textures=["first"]),
    "shaderStorageImageWriteWithoutFormat=0": dispatch("mark", textures=["first"]),
    "shaderInt64=0": dispatch("count"),
    "maxColorAttachments=1": draw(BOTH),
    "maxFragmentOutputAttachments=1": draw(BOTH, fragmentFunction="paired"),
    "maxPerStageDescriptorInputAttachments=1": draw(BOTH, fragmentFunction="copied"),
    "maxFramebufferWidth=2": draw(),
    "maxClipDistances=2": draw(vertexFunction="clipped"),
    "maxVertexOutputComponents=8": draw(vertexFunction="varied", fragmentFunction="summed"),
    "maxPerStageResources=1": FILTERED,
    "maxComputeSharedMemorySize=128": dispatch("shared", threadsPerThreadgroup=[1]),
}


def test_all_of_it_runs_when_nothing_is_hidden(run):
    assert_passes(run("", *REFUSALS.values()))


@pytest.mark.parametrize("claim", REFUSALS)
def test_what_is_missing_is_named(run, claim):
    assert_refuses(run(claim, REFUSALS[claim]), claim.split("=")[0])


def test_what_is_not_used_is_not_needed(run):
    claims = " ".join(claim for claim in REFUSALS if claim.endswith("=0") and "Int64" not in claim)
    assert_passes(run(claims, dispatch("count"), {"expect": {"buffer": "out", "at": 0, "values": [1]}},
                      draw(depthBias=[0, 0, 0.5]), {"expect": {"texture": "first", "every": [1] * 4}}))


def test_a_queue_that_only_computes(run):
    claims = "queueFlags=6"
    assert_passes(run(claims, dispatch("mark", textures=["first"]),
                      {"expect": {"texture": "first", "at": [0, 0], "values": [1] * 4}}))
    assert_refuses(run(claims, draw()), "a graphics queue")


def test_only_filtering_needs_a_format_that_filters(run):
    assert_refuses(run("linearFiltering=0", FILTERED), "linear filtering with the format rgba8Unorm")
    assert_passes(run("linearFiltering=0", dispatch("gathered", textures=["first"])))


def test_samplers_run_out(run):
    assert_refuses(run("maxSamplerAllocationCount=1", FILTERED), "more than 1 sampler states")


def test_precise_maths_needs_special_values(run):
    claims = "shaderSignedZeroInfNanPreserveFloat32=0"
    assert_passes(run(claims, dispatch("scale")))
    assert_refuses(run(claims, dispatch("scale"), options={"fastMath": False}), claims[:-2])


def test_a_point_is_never_drawn_smaller(run):
    points = draw(vertexFunction="sized", primitiveType="point")
    assert_passes(run("pointSizeRange[1]=6", points))
    assert_refuses(run("pointSizeRange[1]=5", points), "largePoints")
    assert_refuses(run("vertexPipelineStoresAndAtomics=0", points), "largePoints")


def test_lavapipe_resolves_only_first_slices(run):
    attachment = {"texture": "samples", "resolveTexture": "cubes", "resolveSlice": 1}
    assert_refuses(run("", {"render": {"colorAttachments": [attachment]}}), "other than the first")


def test_samples_must_be_where_metal_has_them(run):
    assert_refuses(run("standardSampleLocations=0", draw(["samples"])), "msaa4x")


def test_a_pipeline_says_how_many_threads_it_takes(run):
    result = run("maxComputeWorkGroupInvocations=128", dispatch("count", threadsPerThreadgroup=[256]))
    assert result.returncode != 0 and "a limit of 128" in result.stdout


def test_simdgroups_limit_threads_too(run):
    result = run("maxSubgroupSize=32 maxComputeWorkgroupSubgroups=2",
                 dispatch("total", threadsPerThreadgroup=[96]))
    assert result.returncode != 0 and "a limit of 64" in result.stdout


def test_grids_are_cut_to_fit(run):
    assert_passes(run("maxComputeWorkGroupCount[0]=2", dispatch(
        "count", threads=None, indirectBuffer="indices", threadsPerThreadgroup=[1]), dispatch(
        "count", threads=None, threadgroups=[7], threadsPerThreadgroup=[1]),
        {"expect": {"buffer": "out", "at": 0, "values": [7]}}))


def test_textures_in_place_need_no_alignment():
    assert_passes(pewter_run("minTexelBufferOffsetAlignment=256",
                             JOBS / "translation/textures_over_buffers.yaml"))


@pytest.mark.parametrize("claims, step", [
    ("", draw(["over"], fragmentFunction="noting")),
    ("", dispatch("sample_and_store", textures=["over"])),
    ("maxTexelBufferElements=1", dispatch("mark_and_store", textures=["over"])),
])
def test_a_copy_of_a_buffer_never_loses_writes(run, claims, step):
    assert_refuses(run(claims, step), "'over' lies over a buffer")
