"""Blending, write masks and reading the attachment in a shader."""
import itertools
from typing import NamedTuple

import numpy as np

from job import CHANNELS, cleared, counting, cover, loaded, recorded

FACTORS = ["zero", "one", "sourceColor", "oneMinusSourceColor", "sourceAlpha",
           "oneMinusSourceAlpha", "destinationColor", "oneMinusDestinationColor",
           "destinationAlpha", "oneMinusDestinationAlpha", "sourceAlphaSaturated", "blendColor",
           "oneMinusBlendColor", "blendAlpha", "oneMinusBlendAlpha"]
SECOND_FACTORS = ["source1Color", "oneMinusSource1Color", "source1Alpha", "oneMinusSource1Alpha"]
OPERATIONS = ["add", "subtract", "reverseSubtract", "min", "max"]
SOURCE, DESTINATION, SUM = ("one", "zero", "add"), ("zero", "one", "add"), ("one", "one", "add")
OVER = ("sourceAlpha", "oneMinusSourceAlpha", "add")


class State(NamedTuple):
    """An equation is two factors and an operation. Without one for colour, nothing is blended."""
    color: tuple = None
    alpha: tuple = None  # By default, the same.
    mask: str = "rgba"
    constant: tuple = None

    def draw(self, fragment, *sources):
        keys = {"writeMask": [channel for channel in CHANNELS if channel[0] in self.mask]}
        if self.color:
            names = ["sourceRGBBlendFactor", "destinationRGBBlendFactor", "rgbBlendOperation",
                     "sourceAlphaBlendFactor", "destinationAlphaBlendFactor", "alphaBlendOperation"]
            keys.update(zip(names, self.color + (self.alpha or self.color)), isBlendingEnabled=True)
        return cover(fragment, colorAttachments=[keys], blendColor=self.constant,
                     fragmentTextures=dict(enumerate(sources)))


def _factor(name, colors):
    if name.startswith("oneMinus"):
        return 1 - _factor(name[8].lower() + name[9:], colors)
    if name in ("zero", "one"):
        return np.float32(name == "one")
    if name == "sourceAlphaSaturated":
        least = np.minimum(colors["source"][..., 3:], 1 - colors["destination"][..., 3:])
        return np.where([True, True, True, False], least, np.float32(1))
    color = colors[name[:-len("Color")]]
    return color if name.endswith("Color") else color[..., 3:]


def _equation(equation, colors):
    source, destination = colors["source"], colors["destination"]
    first = source * _factor(equation[0], colors)
    second = destination * _factor(equation[1], colors)
    difference = np.where((first == 0) & (second == 0), np.float32(-0.0), first - second)
    return {"add": first + second, "subtract": difference, "reverseSubtract": second - first,
            "min": np.minimum(source, destination),
            "max": np.maximum(source, destination)}[equation[2]]


def _blend(state, source, destination, second=None):
    """The equation that the records hold their float results to."""
    colors = {"source": source, "destination": destination, "source1": second,
              "blend": np.float32(state.constant or [0] * 4)}
    result = source
    if state.color:
        result = np.where([True, True, True, False], _equation(state.color, colors),
                          _equation(state.alpha or state.color, colors))
    return np.where([channel in state.mask for channel in "rgba"], result, destination)


def _sweep(job, states, source, destination, second=None):
    """Each state gets a band of one float target."""
    states = states if job.is_cpu else states[::7]  # Each pipeline takes a driver some time.
    height, width = destination.shape[:2]
    stacked = np.concatenate([destination] * len(states))
    sources = [job.floats(np.broadcast_to(color, stacked.shape))
               for color in (source, second) if color is not None]
    target = job.floats(stacked)
    fragment = "texels" if second is None else "two_sources"
    job.render([loaded(target)],
               [{**state.draw(fragment, *sources), "scissorRect": [0, i * height, width, height]}
                for i, state in enumerate(states)])
    expected = np.concatenate([_blend(state, source, destination, second) for state in states])
    if job.is_cpu:
        job.expect(target, expected)
    else:  # Drivers differ in the sign of a zero.
        job.step(expect={"texture": target, "values": expected.tolist()})


def _sixty_fourths(*numerators):
    return np.float32(numerators).squeeze() / 64


def blend_sweeps(job):
    source, second = _sixty_fourths(5, 9, 13, 17), _sixty_fourths(37, 41, 45, 49)
    destination = _sixty_fourths((counting(8, 8) * [13, 29, 37, 1] + [1, 2, 3, 0]) % 64)
    constant = _sixty_fourths(21, 25, 29, 33).tolist()
    slots = {
        "source-rgb": lambda factor: ((factor, "zero", "add"), SOURCE),
        "destination-rgb": lambda factor: (("zero", factor, "add"), DESTINATION),
        "source-alpha": lambda factor: (SOURCE, (factor, "zero", "add")),
        "destination-alpha": lambda factor: (DESTINATION, ("zero", factor, "add")),
    }
    pairs = [SOURCE[:2], SUM[:2], OVER[:2], ("destinationColor", "oneMinusDestinationColor"),
             ("blendColor", "oneMinusBlendColor"), ("sourceAlphaSaturated", "destinationAlpha")]
    masks = ["".join(itertools.compress("rgba", bits))
             for bits in itertools.product([0, 1], repeat=4)]
    by_constant, by_rest = ("blendColor", "zero", "add"), ("oneMinusBlendColor", "zero", "add")
    above, below = (1.5, 2, 2.5, 3), (-0.5, -1, -1.5, -2)
    sweeps = {name: [State(*slot(factor), constant=constant) for factor in FACTORS]
              for name, slot in slots.items()}
    sweeps.update({
        "operations": [State((*pair, operation), constant=constant)
                       for pair in pairs for operation in OPERATIONS],
        "operation-pairs": [State(("one", "one", color), ("one", "one", alpha))
                            for color in OPERATIONS for alpha in OPERATIONS],
        "write-masks": [State(blend, mask=mask) for blend in (None, SUM) for mask in masks],
        "enabled": [State(), State(SOURCE), State(SUM)],
        "blend-color": [State(by_constant), State(by_constant, constant=above),
                        State(by_constant, constant=below), State(by_rest, constant=above)],
    })
    for name, states in sweeps.items():
        job.recording = f"blend-sweep-{name}"
        _sweep(job, states, source, destination)
    job.recording = "blend-sweep-second-source"
    states = [State(*slot(factor)) for slot in slots.values() for factor in SECOND_FACTORS]
    _sweep(job, states, source, destination, second)


def _to_bytes(values):
    """The exact product with 255, rounded."""
    return np.uint8(np.floor(np.clip(np.float64(values), 0, 1) * 255 + 0.5))


def blend_interactions(job):
    job.recording = "blend-interaction-mask-blend"
    sums = [State(("one", "one", operation)) for operation in OPERATIONS]
    states = [State(), State(SOURCE), *sums, State(("destinationAlpha", "zero", "add"), SOURCE),
              State(("sourceAlphaSaturated", "zero", "add"), SOURCE)]
    _sweep(job, [state._replace(mask=mask) for mask in ("rgba", "rgb", "a", "g") for state in states],
           _sixty_fourths(6, 10, 14, 22),
           _sixty_fourths((counting(8, 8) * [11, 19, 29, 1] + [5, 2, 7, 0]) % 64))

    codes = np.uint8((counting(16, 16) * [1, 37, 91, 173] + [0, 11, 200, 77]) % 256)
    source, destination = np.float32([40, 90, 160, 200]) / 255, np.float32(codes) / 255
    above, below = (2, 3, 1.5, 2.5), (-0.5, -1, -0.25, -2)
    states = [State(), State(SOURCE), *sums]
    states += [State(("blendColor", "zero", "add"), constant=constant)
               for constant in ((0.5, 0.25, 0.75, 1), above, below)]
    states += [State(("oneMinusBlendColor", "zero", "add"), constant=constant)
               for constant in (above, below)]
    job.recording = "blend-interaction-format-float32"
    _sweep(job, states, source, destination)
    job.recording = "blend-interaction-format-unorm8"
    sources = job.floats(np.broadcast_to(source, codes.shape))
    for state in states:
        target = job.texture_of("rgba8Unorm", codes)
        job.render([loaded(target)], [state.draw("texels", sources)])
        clamped = state._replace(constant=np.clip(state.constant or [0] * 4, 0, 1).tolist())
        job.expect(target, _to_bytes(_blend(clamped, source, destination)), tolerance=1)

    job.recording = "blend-interaction-format-srgb8"
    # Near black, a driver's conversion can leave a difference several codes away.
    for operation in ("add", "subtract", "min") if job.is_cpu else ():
        expected = recorded(f"{job.recording}-{operation}").reshape(1, -1, 4)
        target = job.texture_of("rgba8Unorm_srgb", codes.reshape(1, -1, 4)[:, :expected.shape[1]])
        job.render([loaded(target)],
                   [State(("one", "one", operation)).draw(
                       "texels", job.floats(np.broadcast_to(source, expected.shape)))])
        job.expect(target, expected)


class Generator:
    """The xorshift64* that made the recorded cases' inputs."""

    def __init__(self, seed):
        self.state = (seed * 0x9e3779b97f4a7c15 + 0x632be59bd9b4e019) % 2**64
        for _ in range(8):
            self.below(1)

    def below(self, bound):
        self.state ^= self.state >> 12
        self.state ^= (self.state << 25) % 2**64
        self.state ^= self.state >> 27
        return self.state * 2685821657736338717 % 2**64 % bound


def half_output_blends(job):
    # Each format's number in Metal, which is its seed, and the blends whose results are stated.
    squares = ("sourceColor", "destinationColor", "add")
    saturated = ("sourceAlphaSaturated", "oneMinusSourceAlpha", "add")
    under = ("destinationAlpha", "oneMinusDestinationAlpha", "add")
    formats = {"r16": (25, [squares]), "rg16": (65, [squares, saturated]),
               "rgba16": (115, [squares, under]), "r32": (55, []), "rg32": (105, [squares]),
               "rgba32": (125, [squares, under])}
    source = (counting(16, 16) + [0, 7, 14, 21]) % 64 / 16 - 2
    sources = job.floats(source)
    for name, (seed, equations) in formats.items():
        job.recording = f"half-output-blends-{name}f"
        count, is_wide = len(name) - 2, name.endswith("32")
        stored_type, generator = np.float32 if is_wide else np.float16, Generator(seed)
        values = [generator.below(2**20) / 2**20 if is_wide else generator.below(1025) / 1024
                  for _ in range(256 * count)]
        destination = np.ones((16, 16, 4))
        destination[..., :count] = np.reshape(values, (16, 16, count))
        colors = {"source": source, "destination": destination}
        results = {equation: _equation(equation, colors)
                   for equation in (SOURCE, (*OVER[:2], "min"), (*OVER[:2], "max"))}
        for equation in equations if job.is_cpu else []:
            first = stored_type(source * _factor(equation[0], colors))
            results[equation] = first + destination * _factor(equation[1], colors)
        for equation, result in results.items():
            # No rule is stated for the alpha of this one.
            state = State(equation, mask="rgb" if equation == under else "rgba")
            result = np.where([channel in state.mask for channel in "rgba"], result, destination)
            target = job.texture_of(f"{name}Float", stored_type(destination[..., :count]))
            job.render([loaded(target)], [state.draw("half_texels", sources)])
            job.expect(target, stored_type(result[..., :count]))


def _value_near_ties(generator):
    kind = generator.below(10)
    if kind < 8:
        numerator = generator.below(256) if kind < 6 else generator.below(255) + 0.5
        return np.float32(numerator) / np.float32(255)
    return generator.below(2**24) / 2**24 if kind == 8 else [-0.25, 1.25, -0.0, 1][generator.below(4)]


def rotated_targets(job):
    """The records draw into rgba8Unorm and into a private format. These are the first's texels."""
    premultiplied = ("one", "oneMinusSourceAlpha", "add")
    states = {
        "unblended": State(),
        "unblended-red-alpha": State(mask="ra"),
        "multiply": State(("destinationColor", "zero", "add"), ("destinationAlpha", "zero", "add")),
        "source-color": State(("sourceColor", "oneMinusSourceColor", "add"), OVER),
        "blend-alpha": State(("blendAlpha", "oneMinusBlendAlpha", "add"),
                             constant=(0.2, 0.4, 0.6, 0.8)),
        "destination-alpha": State(("destinationAlpha", "oneMinusDestinationAlpha", "add"), OVER),
        "max": State(("one", "one", "max")),
        "straight": State(OVER),
        "straight-alpha-one": State(OVER, premultiplied),
        "straight-red-green-alpha": State(OVER, premultiplied, "rga"),
        "premultiplied": State(premultiplied),
        "additive-alpha": State(("sourceAlpha", "one", "add"), DESTINATION),
        "reverse-subtract-alpha": State(("sourceAlpha", "one", "reverseSubtract")),
        "subtract-one-minus-alpha": State(("one", "oneMinusSourceAlpha", "subtract")),
    }
    for name, state in states.items():
        job.recording = f"argb8-targets-{name}"
        expected = recorded(job.recording).reshape(1, -1, 4)
        sources, codes = Generator(85), Generator(8585)
        source = np.reshape([_value_near_ties(sources) for _ in expected.flat], expected.shape)
        destination = np.reshape([codes.below(256) for _ in expected.flat], expected.shape)
        target = job.texture_of("rgba8Unorm", np.uint8(destination))
        job.render([loaded(target)], [state.draw("texels", job.floats(source))])
        job.expect(target, expected, tolerance=int(bool(state.color)))


def _every_byte():
    pixel = counting(64, 64)
    channels = [pixel, 37 * pixel + pixel // 256, 101 * pixel + 7 * (pixel // 256), pixel // 16]
    return np.uint8(np.concatenate(channels, axis=2) % 256)


def _halve(job, pixel_format, mask, halves, second_format=None):
    """One to three draws, each of which halves what the last stored. `halves` is by channel."""
    order = pixel_format[:4]
    expected = _every_byte()
    for count in 1, 2, 3:
        colors = [loaded(job.texture_of(pixel_format, _every_byte()))]
        if second_format:
            colors.append(cleared(job.texture(second_format, 64, 64), (0.25, 0.5, 0.75, 1)))
        job.render(colors, [State(mask=mask).draw("halved")] * count)
        for place, channel in enumerate(order):
            if channel in mask:
                expected[..., place] = halves[channel][expected[..., place]]
        if count == 1:
            first = recorded(job.recording)
            expected.flat[:len(first)] = first
        job.expect(colors[0]["texture"], expected, tolerance=count)
        if second_format:
            job.expect(colors[1]["texture"], np.tile(np.float16([0.25, 0.5, 0.75, 1]), (64, 64, 1)))


HALVED_BYTES = _to_bytes(np.arange(256, dtype=np.float32) / 255 / 2)


def fetch_ordered(job):
    for order, mask in itertools.product(("bgra", "rgba"), ("rgba", "ra")):
        job.recording = f"fetch-ordered-{order}8unorm" + ("-red-alpha" if mask == "ra" else "")
        _halve(job, f"{order}8Unorm", mask, dict.fromkeys("rgba", HALVED_BYTES), "rgba16Float")


def srgb_fetch(job):
    halves = {**dict.fromkeys("rgb", recorded("halved-srgb")), "a": HALVED_BYTES}
    for order in "bgra", "rgba":
        job.recording = f"fetch-ordered-{order}8unorm-srgb"
        _halve(job, f"{order}8Unorm_srgb", "rgba", halves)


def color_write_masks(job):
    stored = np.tile(np.uint8([0x11, 0x22, 0x33, 0x44]), (4, 4, 1))
    for name, mask in {"none": "", "red-alpha": "ra", "all": "rgba"}.items():
        job.recording = f"write-mask-{name}"
        target = job.texture_of("rgba8Unorm", stored)
        job.render([loaded(target)], [State(mask=mask).draw("white")])
        job.expect(target, np.where([channel in mask for channel in "rgba"], np.uint8(255), stored))


def snorm_tile_store(job):
    """A pass that draws leaves the usual code of each value, even where it writes nothing."""
    cases = {f"snorm-store-{channels}{bits}": (
        f"{channels}{bits}Snorm", np.full(len(channels), -2**(bits - 1), f"i{bits // 8}"),
        1 - 2**(bits - 1)) for channels in ("r", "rg", "rgba") for bits in (8, 16)}
    cases["shared-exponent-store"] = ("rgb9e5Float", np.uint32([1 | 2 << 9 | 3 << 18 | 20 << 27]),
                                      128 | 256 << 9 | 384 << 18 | 13 << 27)
    for job.recording, (pixel_format, texel, usual) in cases.items() if job.is_cpu else []:
        stored = np.tile(texel, (4, 4, 1))
        for draws in [State(mask="").draw("white")], []:
            target = job.texture_of(pixel_format, stored)
            job.render([loaded(target)], draws)
            job.expect(target, np.full_like(stored, usual) if draws else stored)
