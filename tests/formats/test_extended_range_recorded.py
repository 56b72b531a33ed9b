"""Passes with extended-range targets that were recorded on an M3 Max.

They are from the modules extended_range_targets, extended_range_blends, extended_range_gamut and
extended_range_gradients of metal2vulkan-conformance. A recording's name gives its family, its
format and its variant. extended_range.txt keeps a run of the texels of each.
"""
import base64
import functools
import hashlib
from pathlib import Path

import numpy as np
import pytest
from generators import Xorshift, splitmix
from jobs.apple.values.harness import Job, cpu_only

pytestmark = cpu_only
HERE = Path(__file__).parent
COUNT = 128 * 64
LINES = [line.split() for line in (HERE / "extended_range.txt").read_text().splitlines() if line[0] != "#"]
RECORDED = {name: (int(first), base64.b64decode(text)) for name, first, text in LINES}
FORMATS = {"bgra10xr-srgb": ("bgra10_xr_srgb", 553), "bgra10xr": ("bgra10_xr", 552),
           "bgr10xr-srgb": ("bgr10_xr_srgb", 555), "bgr10xr": ("bgr10_xr", 554)}
CLEAR = [0.25, 0.5, 0.75, 0.5]

# For each recording that Pewter does not match, pairs of the code that it stores and the recorded one.
DIFFERENCES = {
    "xr-clear-routes-bgr10xr-srgb": [(473, 472)],
    "xr-gradient-bgra10xr-blended-x1": [(460, 461), (459, 460), (538, 539)],
    "xr-gradient-bgra10xr-srgb-blended-x4": [(680, 681)],
}


@functools.cache
def colors():
    random = Xorshift(77)
    below, between, near = random.below, random.between, random.near
    color = ({650: lambda: between(-0.8, 2.1),
              750: lambda: near((below(1024) - 384) / 510, 2),
              820: lambda: near((below(1023) - 383.5) / 510, 2),
              900: lambda: near((below(22552) - 6168 + below(2) / 2) / 8192, 1),
              995: lambda: between(-3, 6)}, [np.nan, np.inf, -np.inf, -0.0, 0])
    alpha = ({650: lambda: between(0, 1), 700: lambda: 0, 750: lambda: 1,
              800: lambda: near(below(256) / 255, 1),
              850: lambda: near((below(255) + 0.5) / 255, 1),
              900: lambda: near(below(511) / 510, 1),
              995: lambda: between(-0.5, 2)}, [np.nan, np.inf, -0.0, 2, 2])
    values = np.float32([[random.one_of(*each) for each in (color, color, color, alpha)]
                         for _ in range(COUNT)])
    assert hashlib.sha256(values).hexdigest().startswith("aa40c5c5e485af46")  # As recorded.
    return values


def premultiplied(seed, samples=1):
    numbers = splitmix(seed, 32 * 32 * samples * 4).reshape(-1, 4)
    alpha = numbers[:, :1] % 33 / 32
    steps = alpha * (numbers[:, 1:] % 513 / 256 - 0.5) * 1024
    return np.hstack([np.trunc(steps + np.copysign(0.5, steps)) / 1024, alpha])


def blend(destination="oneMinusSourceAlpha", source="one"):
    return {"isBlendingEnabled": True, "sourceRGBBlendFactor": source,
            "destinationRGBBlendFactor": destination, "destinationAlphaBlendFactor": destination}


class Case(Job):
    """Each family is a method, which is given the words of the variant."""

    def __init__(self, pixel_format, number):
        super().__init__(HERE / "fill.metal")
        self.format, self.number = pixel_format, number
        self.texel_size = 8 if "bgra" in pixel_format else 4

    def fill(self, values, state=None, is_half=True, width=32, samples=1):
        buffers = [self.buffer(values.astype(np.float16 if is_half else np.float32)),
                   {"type": "uint", "data": [samples, width * samples]}]
        return {"vertexFunction": "cover", "fragmentFunction": "halves" if is_half else "floats",
                "vertexCount": 3, "fragmentBuffers": buffers, "colorAttachments": [state or {}]}

    def render(self, draws, clear=CLEAR, size=(32, 32), samples=1, before=None, **attachments):
        shape = {"width": size[0], "height": size[1]}
        target = self.texture(self.format, before, **shape)
        color = {"texture": target, "clearColor": clear, "loadAction": "clear" if before is None else "load"}
        if samples > 1:
            color.update(texture=self.texture(self.format, sampleCount=samples, **shape),
                         resolveTexture=target)
        self.step("render", colorAttachments=[color], draws=draws, **attachments)
        self.download(target, np.uint8, size[0] * size[1], self.texel_size)

    def draw(self, words):
        self.render([self.fill(colors(), is_half="half" in words, width=128)], size=(128, 64))

    def blend(self, words):
        below = Xorshift(1000 + self.number).below

        def wide():
            return [(384 + below(511) if channel == 3 and below(10) < 8 else below(1024)) << 6 | below(64)
                    for channel in range(4)]

        def packed():
            return below(4) << 30 | below(1024) << 20 | below(1024) << 10 | below(1024)
        texel, word = (wide, np.uint16) if self.texel_size == 8 else (packed, np.uint32)
        before = word([texel() for _ in range(COUNT)]).reshape(64, 128, -1)
        factor = {"zero": "zero", "add": "one", "premul": "oneMinusSourceAlpha"}[words[-1]]
        self.render([self.fill(colors(), blend(factor), width=128)], size=(128, 64), before=before)

    def clears(self, _):
        """The first 104 of the recording's colours."""
        specials = [0, -0.0, np.nan, np.inf, -np.inf, 2, -2, 1e-40, 3, -1, 1, 0.5, 639 / 510, 1.3, 1e30,
                    -384 / 510, 0.1, 0.2, 0.25, 0.75]
        values = specials + [(code - 384) / 510 for code in range(0, 1024, 16)]
        for tie in (np.arange(8, 64, 16) - 383.5) / 510:
            ways = -np.inf, np.inf
            values += [tie, *np.nextafter(tie, ways), *np.nextafter(np.float32(tie), np.float32(ways))]
        for value in values:
            self.render([], [float(value)] * 4, (1, 1))

    def clear_routes(self, _):
        """The first texel that each colour leaves in a plain target of 16x16."""
        for color in [0.25, -0.25, np.nan, 0.75], [0.5 / 510, 255.5 / 510, 0.999, np.nan], \
                [18 / 510, -266.5 / 510, 0.02544868934201827, 0.25]:
            target = self.texture(self.format, width=16, height=16, storageMode="private",
                                  usage=["renderTarget", "shaderRead"])
            self.step("render", colorAttachments=[{"texture": target, "clearColor": color}])
            self.step("copy", **{"from": target, "to": self.output(np.uint8, 1, self.texel_size)},
                      sourceSize=[1, 1, 1])

    def gamut(self, words):
        samples = 4 if "x4" in words else 1
        state = blend(source="sourceAlpha" if "straight" in words else "one")
        attachments = {}
        if "stencil" in words:
            both = self.texture("depth32Float_stencil8", width=32, height=32, sampleCount=samples)
            attachments = {"depthAttachment": {"texture": both}, "stencilAttachment": {"texture": both}}
        self.render([self.fill(premultiplied(seed, samples), state, "half" in words, samples=samples)
                     for seed in (1, 2)], samples=samples, **attachments)

    def masked(self, words):
        mask = ["red", "green", "blue"] if "rgb" in words else [word for word in words if word != "over"]
        state = {"writeMask": mask, **(blend() if "over" in words else {})}
        self.render([self.fill(premultiplied(1)), self.fill(premultiplied(2), state)])

    def unwritten(self, words):
        second = {"vertexFunction": "cover", "vertexCount": 3, "colorAttachments": [blend()]}
        attachments = {}
        if "depth" in words:
            second["fragmentFunction"] = "halfway"
            attachments["depthAttachment"] = {"texture": self.texture("depth32Float", width=32, height=32)}
        self.render([self.fill(premultiplied(1)), second], **attachments)

    def gradient(self, words):
        def triangle(function, corners, stops):
            return {"vertexFunction": "corners", "fragmentFunction": function, "vertexCount": 3,
                    "vertexBuffers": [{"data": corners}],
                    "fragmentBuffers": [{"data": list(stops.values())}, {"data": list(stops)}],
                    "colorAttachments": [blend() if "blended" in words else {}]}
        self.render([triangle("rings", [-1, -1, 3, -1, -1, 3],
                              {0: [1.25, 1, 0.9, 1], 0.3: [0.39, 0.45, 0.55, 1],
                               0.75: [0.12, 0.16, 0.23, 0.9], 1: [-0.05, 0.09, 0.16, 0.8]}),
                     triangle("bands", [-0.81, -0.93, 0.96, -0.29, -0.17, 0.87],
                              {0: [0.2, 0.9, -0.1, 1], 0.5: [1.1, 0.5, 0.2, 0.7], 1: [0, 0.3, 1.2, 0.5]})],
                    [0.06, 0.09, 0.16, 1], samples=4 if "x4" in words else 1)


def texels_of(name):
    slug = next(slug for slug in FORMATS if slug in name)
    family, variant = name.removeprefix("xr-").split(f"-{slug}")
    case = Case(*FORMATS[slug])
    getattr(case, family.replace("-", "_"))(variant.split("-")[1:])
    return np.concatenate(case.run())


def codes_of(texels):
    """Splits texels into their 10-bit codes. The padding bits are returned as further columns."""
    if texels.shape[1] == 8:
        return np.hstack(np.divmod(texels.view(np.uint16), 64))
    return texels.view(np.uint32) >> np.uint32([0, 10, 20, 30]) & 1023


@pytest.mark.parametrize("name", RECORDED)
def test_recording(name):
    first, data = RECORDED[name]
    texels = texels_of(name)
    expected = codes_of(np.frombuffer(data, np.uint8).reshape(-1, texels.shape[1]))
    stored = codes_of(texels[first:first + len(expected)])
    differs = stored != expected
    assert list(zip(stored[differs], expected[differs])) == DIFFERENCES.get(name, [])
