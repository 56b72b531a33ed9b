"""Random passes that mix every per-fragment mechanism, against a model of one draw at a time.

The draws are rectangles whose edges miss every sample, and all values are exact in each format.
"""
import json
import operator
import os
from dataclasses import dataclass
from random import Random

import numpy as np
import pytest
from support import run_job

WIDTH, HEIGHT, LAYERS = 128, 16, 2
SAMPLES = {1: [(0.5, 0.5)], 2: [(0.75, 0.75), (0.25, 0.25)],
           4: [(0.375, 0.125), (0.875, 0.375), (0.125, 0.625), (0.625, 0.875)]}
SOURCE = """
#include <metal_stdlib>
using namespace metal;
struct Rectangle { float4 edges; float4 color; float depth; uint layer; };
struct Corner {
    float4 position [[position]];
    float4 color [[flat]];
    uint layer [[render_target_array_index]];
};
vertex Corner place(constant Rectangle *all, uint i [[vertex_id]], uint which [[instance_id]]) {
    Rectangle it = all[which];
    float2 pixel = float2(i & 1 ? it.edges.z : it.edges.x, i & 2 ? it.edges.w : it.edges.y);
    return {float4(pixel.x / 64 - 1, 1 - pixel.y / 8, it.depth, 1), it.color, it.layer};
}
struct Colors { float4 color [[color(0)]]; uint tag [[color(1)]]; };
struct Moved { float4 color [[color(0)]]; float depth [[depth(any)]]; };
struct Pushed { float4 color [[color(0)]]; float depth [[depth(greater)]]; };
struct Masked { float4 color [[color(0)]]; uint mask [[sample_mask]]; };
void punch(Corner in) {
    if ((uint(in.position.x) + uint(in.position.y)) % 3 == 0) discard_fragment();
}
fragment Colors plain(Corner in [[stage_in]]) { return {in.color, uint(in.color.r * 255 + 0.5)}; }
fragment float4 untagged(Corner in [[stage_in]]) { return in.color; }
fragment float4 holed(Corner in [[stage_in]]) { punch(in); return in.color; }
[[early_fragment_tests]] fragment float4 early(Corner in [[stage_in]]) {
    punch(in);
    return in.color;
}
fragment Moved moved(Corner in [[stage_in]]) { return {in.color, 1 - in.position.z}; }
fragment Pushed pushed(Corner in [[stage_in]]) { return {in.color, in.position.z + 0.125}; }
fragment Masked masked(Corner in [[stage_in]]) { return {in.color, uint(in.position.x)}; }
fragment Colors reader(Corner in [[stage_in]], Colors old) { return {old.color.gbar, old.tag + 1}; }
fragment Colors sampled(Corner in [[stage_in]], uint i [[sample_id]]) { return {in.color, i}; }
"""
SHADERS = ["plain"] * 5 + ["untagged", "holed", "early", "moved", "pushed", "masked", "reader",
                           "sampled", None]
COMPARISONS = {"less": operator.lt, "lessEqual": operator.le, "equal": operator.eq,
               "notEqual": operator.ne, "greater": operator.gt, "greaterEqual": operator.ge,
               "always": lambda a, b: b == b, "never": lambda a, b: b != b}
OPERATIONS = {
    "keep": lambda old, reference: old,
    "zero": lambda old, reference: 0,
    "replace": lambda old, reference: reference,
    "invert": lambda old, reference: 255 - old,
    "incrementClamp": lambda old, reference: np.minimum(old + 1, 255),
    "decrementClamp": lambda old, reference: np.maximum(old - 1, 0),
    "incrementWrap": lambda old, reference: (old + 1) % 256,
    "decrementWrap": lambda old, reference: (old - 1) % 256,
}
OUTCOMES = ["stencilFailureOperation", "depthFailureOperation", "depthStencilPassOperation"]
CHANNELS = ["red", "green", "blue", "alpha"]


def random_rectangle(random: Random) -> dict:
    reach = random.choice([3, 12, 200])
    x, y = random.randrange(WIDTH) + 1 / 16, random.randrange(HEIGHT) + 1 / 16
    edges = [start + sign * random.randrange(1, 8 * reach) / 8
             for sign in (-1, 1) for start in (x, y)]
    if random.random() < 0.3:
        edges[0], edges[2] = edges[2], edges[0]
    color = [random.randrange(256) / 255 for _ in range(3)] + [random.choice([0, 1, 1, 0.4, 0.8])]
    return {"edges": edges, "color": color, "depth": random.randrange(1, 8) / 8,
            "layer": random.randrange(LAYERS)}


def random_stencil(random: Random) -> dict:
    return {"stencilCompareFunction": random.choice([*COMPARISONS, "always", "always"]),
            "readMask": random.choice([255, 3]), "writeMask": random.choice([255, 255, 6, 0]),
            **{outcome: random.choice([*OPERATIONS]) for outcome in OUTCOMES}}


def random_draw(random: Random) -> dict:
    rectangles = [random_rectangle(random) for _ in range(random.randrange(2, 9))]
    tests = {"depthCompareFunction": random.choice([*COMPARISONS] + ["lessEqual", "always"] * 4),
             "isDepthWriteEnabled": random.random() < 0.7}
    if random.random() < 0.4:
        tests |= {face: random_stencil(random) for face in ("frontFaceStencil", "backFaceStencil")}
    shader = random.choice(SHADERS)
    return {
        "vertexFunction": "place", "fragmentFunction": shader, "depthStencil": tests,
        "inputPrimitiveTopology": "triangle", "primitiveType": "triangleStrip", "vertexCount": 4,
        "vertexBuffers": [{"fields": rectangles}],
        "baseInstance": 1, "instanceCount": len(rectangles) - 1,
        "stencilReferenceValue": random.randrange(4),
        "cullMode": random.choice(["none"] * 4 + ["front", "back"]),
        "scissorRect": random.choice([[0, 0, WIDTH, HEIGHT], [33, 3, 50, 10]]),
        "isAlphaToCoverageEnabled": shader in ("plain", "masked") and random.random() < 0.2,
        "colorAttachments": [{"isBlendingEnabled": random.random() < 0.25,
                              "rgbBlendOperation": "max", "alphaBlendOperation": "min",
                              "writeMask": random.sample(CHANNELS, random.choice([4, 4, 4, 2]))}],
    }


@dataclass
class Model:
    """The attachments, each indexed by layer, row, column and sample."""
    color: np.ndarray
    tag: np.ndarray
    depth: np.ndarray
    stencil: np.ndarray

    def cover(self, draw: dict, rectangle: dict) -> np.ndarray:
        layer, y, x, sample = np.indices(self.tag.shape)
        offsets = np.array(SAMPLES[self.tag.shape[3]])[sample]
        x, y = x + offsets[..., 0], y + offsets[..., 1]
        left, top, right, bottom = rectangle["edges"]
        first_x, first_y, width, height = draw["scissorRect"]
        return ((layer == rectangle["layer"]) & ((x > left) != (x > right)) & (y > top)
                & (y < bottom) & (x > first_x) & (x < first_x + width) & (y > first_y)
                & (y < first_y + height))

    def kept_by_shader(self, draw: dict, alpha: float) -> np.ndarray:
        _, y, x, sample = np.indices(self.tag.shape)
        kept = sample >= 0
        if draw["fragmentFunction"] in ("holed", "early"):
            kept &= (x + y) % 3 != 0
        if draw["fragmentFunction"] == "masked":
            kept &= x >> sample & 1 == 1
        if draw["isAlphaToCoverageEnabled"]:
            samples = self.tag.shape[3]
            threshold = np.array([[1, 5], [7, 3]])[y % 2, x % 2] / 8 if samples > 1 else 0.5
            rank = np.array([0, 2, 3, 1])[sample] if samples == 4 else sample
            kept &= rank < np.ceil(alpha * samples - threshold)
        return kept

    def test(self, draw: dict, face: str, depth: float, live: np.ndarray) -> np.ndarray:
        tests = draw["depthStencil"]
        passed = COMPARISONS[tests["depthCompareFunction"]](depth, self.depth)
        if stencil := tests.get(face + "FaceStencil"):
            old, reference = self.stencil, draw["stencilReferenceValue"]
            compare = COMPARISONS[stencil["stencilCompareFunction"]]
            allowed = compare(reference & stencil["readMask"], old & stencil["readMask"])
            new = np.select([~allowed, ~passed, passed],
                            [OPERATIONS[stencil[name]](old, reference) for name in OUTCOMES])
            self.stencil = old ^ (old ^ new) & stencil["writeMask"] * live
            passed &= allowed
        self.depth[live & passed & tests["isDepthWriteEnabled"]] = depth
        return live & passed

    def write(self, draw: dict, color: list, live: np.ndarray) -> None:
        shader, attachment = draw["fragmentFunction"], draw["colorAttachments"][0]
        old = self.color[live]
        new = np.roll(old, -1, 1) if shader == "reader" else np.broadcast_to(color, old.shape)
        if attachment["isBlendingEnabled"]:
            new = np.where([1, 1, 1, 0], np.maximum(old, new), np.minimum(old, new))
        self.color[live] = np.where(np.isin(CHANNELS, attachment["writeMask"]), new, old)
        tags = {"plain": round(color[0] * 255), "reader": self.tag[live] + 1,
                "sampled": np.nonzero(live)[3]}
        self.tag[live] = tags.get(shader, self.tag[live])

    def draw(self, draw: dict, rectangle: dict) -> None:
        shader, depth = draw["fragmentFunction"], rectangle["depth"]
        face = "front" if rectangle["edges"][0] < rectangle["edges"][2] else "back"
        if face == draw["cullMode"]:
            return
        kept = self.kept_by_shader(draw, rectangle["color"][3])
        depth = {"moved": 1 - depth, "pushed": depth + 0.125}.get(shader, depth)
        tested = self.cover(draw, rectangle) & (kept | (shader == "early"))
        live = self.test(draw, face, depth, tested) & kept
        if shader:
            self.write(draw, rectangle["color"], live)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PEWTER_TEST_SEEDS", 6))))
def test_a_pass_is_its_draws_one_after_another(seed: int) -> None:
    random = Random(seed)
    samples = [1, 2, 4][seed % 3]
    draws = [random_draw(random) for _ in range(16)]
    shape = (LAYERS, HEIGHT, WIDTH, samples)
    model = Model(np.zeros((*shape, 4)), np.zeros(shape, int), np.ones(shape), np.ones(shape, int))
    for draw in draws:
        for rectangle in draw["vertexBuffers"][0]["fields"][1:]:
            model.draw(draw, rectangle)

    formats = {"color": ["rgba8Unorm", "rgba32Float"][seed % 2], "tag": "r32Uint",
               "depth": "depth32Float_stencil8"}
    textures, targets = {}, {}
    for name, pixel_format in formats.items():
        textures[name] = {"pixelFormat": pixel_format, "textureType": "type2DArray",
                          "width": WIDTH, "height": HEIGHT, "arrayLength": LAYERS}
        targets[name] = {"texture": name}
        if samples > 1:
            textures[name + "Samples"] = {"like": name, "textureType": "type2DMultisampleArray",
                                          "sampleCount": samples, "storageMode": "memoryless"}
            targets[name] = {"texture": name + "Samples", "resolveTexture": name}
    render = {"colorAttachments": [targets["color"] | {"clearColor": [0] * 4}, targets["tag"]],
              "depthAttachment": targets["depth"] | {"depthResolveFilter": "max"},
              "stencilAttachment": targets["depth"] | {"clearStencil": 1},
              "renderTargetArrayLength": LAYERS, "draws": draws}
    # Only the debug layer refuses to resolve integers.
    run_job(json.dumps({"source": SOURCE, "debugLayer": False, "textures": textures,
                        "steps": [{"render": render}]}),
            "--strict", "--out", "out")
    np.testing.assert_array_equal(np.load("out/depth.stencil.npy"), model.stencil[..., :1])
    np.testing.assert_array_equal(np.load("out/depth.npy")[..., 0], model.depth.max(3))
    np.testing.assert_array_equal(np.load("out/tag.npy"), model.tag[..., :1])
    np.testing.assert_allclose(np.load("out/color.npy"), model.color.mean(3), atol=0.501 / 255)
