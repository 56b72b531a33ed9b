"""Races the CPU device against each lavapipe on small, ordinary scenes and on the built-in one.

The devices take turns on one core, and each keeps its shortest time. A ratio is lavapipe's time over
Pewter's. The run fails if the pictures of an ordinary scene differ.
"""

import argparse
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from timed_jobs import Job, Runner, lavapipes

Array = NDArray[Any]
SOURCE = (Path(__file__).parent / "metal/scenes.metal").read_text()
BUILT_IN = "The built-in scene"
RGBA8, SRGB, HALVES, DEPTH = "rgba8Unorm", "rgba8Unorm_srgb", "rgba16Float", "depth32Float"
SMALL = (640, 360)
STRIP = {"primitiveType": "triangleStrip", "vertexCount": 4}
BLENDING = {"isBlendingEnabled": True, "sourceRGBBlendFactor": "sourceAlpha",
            "destinationRGBBlendFactor": "oneMinusSourceAlpha"}


def noise(*shape: int, low: float = 0) -> Array:
    return np.random.default_rng(1).uniform(low, 1, shape).astype(np.float32)


def waves(width: int, height: int = 0) -> Array:
    x, y = np.meshgrid(np.linspace(0, 2 * np.pi, width), np.linspace(0, 2 * np.pi, height or width))
    channels = [np.sin(x * 9), np.sin(y * 7), np.sin(x * 3 + y * 5), np.sin(x * 2) * np.sin(y * 2)]
    return np.array(np.stack(channels, -1) / 2 + 0.5, np.float32)


def texture(pixel_format: str, width: int, height: int, **keys: Any) -> Job:
    return {"pixelFormat": pixel_format, "width": width, "height": height, **keys}


def mipmapped(side: int, pixel_format: str = RGBA8, is_cube: bool = False) -> Job:
    levels = [waves(side)]
    while len(levels[-1]) > 1:
        levels.append(levels[-1].reshape(len(levels[-1]) // 2, 2, -1, 2, 4).mean((1, 3)))
    return texture(pixel_format, side, side, textureType="typeCube" if is_cube else "type2D",
                   mipmapLevelCount=len(levels),
                   levels=[np.stack([level] * 6) if is_cube else level for level in levels])


def camera(*eye: float) -> Job:
    perspective = {"aspect": 16 / 9, "near": 0.5, "far": 200}
    return {"fields": {"product": [{"perspective": perspective}, {"lookAt": {"eye": eye}}]}}


def render(vertex: str, fragment: str | None, draw: Job, image: Job | None = None,
           targets: Sequence[str] = (RGBA8,), has_depth: bool = False, size: tuple[int, int] = (960, 540),
           buffers: dict[str, Array] | None = None) -> Job:
    """A job of one draw. Its first attachment is `out`."""
    names = ["out", "second", "third", "fourth"]
    textures = {name: texture(pixel_format, *size) for name, pixel_format in zip(names, targets)}
    draw = {"vertexFunction": vertex, "fragmentFunction": fragment, **draw}
    step: Job = {"colorAttachments": [{"texture": name} for name in textures], "draws": [draw]}
    if image:
        textures["image"], draw["fragmentTextures"] = image, {0: "image"}
    if has_depth:
        name = "depth" if targets else "out"
        textures[name], step["depthAttachment"] = texture(DEPTH, *size), {"texture": name}
        draw["depthStencil"] = {"depthCompareFunction": "less", "isDepthWriteEnabled": True}
    return {"source": SOURCE, "textures": textures, "steps": [{"render": step}],
            "buffers": {name: {"file": array} for name, array in (buffers or {}).items()}}


def screen(fragment: str, image: Job, target: str = RGBA8, size: tuple[int, int] = SMALL) -> Job:
    return render("screen", fragment, {"vertexCount": 3}, image, [target], size=size)


def scattered(primitive: str, count: int, corners: int) -> Job:
    draw = {"primitiveType": primitive, "vertexCount": count * corners, "vertexBuffers": {0: "places"}}
    return render(f"{primitive}s", "colored", draw, buffers={"places": noise(count, 4)})


def quads(fragment: str, count: int, size: float, state: Job, **keys: Any) -> Job:
    draw = {**STRIP, "instanceCount": count, "vertexBuffers": {0: "places", 1: {"data": [size]}}, **state}
    return render("quads", fragment, draw, buffers={"places": noise(count, 4)}, **keys)


def cubes(fragment: str | None, count: int, scale: float, **keys: Any) -> Job:
    corners = [[*np.roll([side, (2 * u - 1) * side, 2 * v - 1], axis), *np.roll([side, 0, 0], axis), u, v]
               for axis in range(3) for side in (-1, 1) for v in (0, 1) for u in (0, 1)]
    places = np.hstack([noise(count, 3, low=-1) * np.array([16, 9, 9]), np.full((count, 1), scale)])
    indices = np.arange(6)[:, None] * 4 + np.array([0, 1, 2, 2, 1, 3])
    attributes = [{"format": vertex_format, "offset": offset, "bufferIndex": 0}
                  for vertex_format, offset in (("float3", 0), ("float3", 12), ("float2", 24))]
    draw = {"vertexDescriptor": {"attributes": attributes, "layouts": [{"stride": 32}]},
            "vertexBuffers": {0: "corners", 1: camera(6, 5, 24), 2: "places"}, "indexBuffer": "indices",
            "instanceCount": count, "cullMode": "back", "frontFacing": "counterClockwise"}
    return render("cubes", fragment, draw, has_depth=True, **keys, buffers={
        "corners": np.array(corners, np.float32), "indices": indices.astype(np.uint16),
        "places": places.astype(np.float32)})


def mipmaps(pixel_format: str) -> Job:
    image = texture(pixel_format, 1024, 1024, file=waves(1024), mipmapLevelCount=11)
    return {"textures": {"image": image, "out": texture(pixel_format, 64, 64)},
            "steps": [{"generateMipmaps": "image"},
                      {"copy": {"from": "image", "to": "out", "sourceLevel": 4, "sourceSize": [64, 64]}}]}


def copies() -> Job:
    empty, route = texture(RGBA8, 1024, 1024), ["image", "staging", "middle", "out"]
    return {"buffers": {"staging": {"type": "uchar", "count": 4 << 20}},
            "textures": {"image": {**empty, "file": waves(1024)}, "middle": empty, "out": empty},
            "steps": [{"copy": {"from": source, "to": target}} for source, target in zip(route, route[1:])]}


SCENES: dict[str, Callable[[], Job]] = {
    "Lighting in halves, with sRGB textures":
        lambda: screen("half_lighting", mipmapped(512, SRGB), "bgra8Unorm_srgb"),
    "A shadow map": lambda: cubes(None, 1500, 0.6, targets=(), size=(1536, 1536)),
    "Points": lambda: scattered("point", 40000, 1),
    "Making mipmaps": lambda: mipmaps(RGBA8),
    "Many small cubes": lambda: cubes("diffuse", 5000, 0.2),
    "A G-buffer": lambda: cubes("g_buffer", 200, 1.2, image=mipmapped(256),
                                targets=[SRGB, "rgb10a2Unorm", HALVES, RGBA8]),
    "Lines": lambda: scattered("line", 8000, 2),
    "Blended sprites": lambda: quads("sprite", 4000, 0.045, {"colorAttachments": [BLENDING]},
                                     image=mipmapped(32)),
    "A ray march through a volume": lambda: screen("volume", texture(
        "r8Unorm", 64, 64, depth=64, textureType="type3D", file=noise(64, 64, 64, 1)), size=(192, 108)),
    "Five taps of a texture of halves":
        lambda: screen("five_taps", texture(HALVES, *SMALL, file=waves(*SMALL)), HALVES),
    "A cube map": lambda: screen("cube_map", mipmapped(128, HALVES, is_cube=True)),
    "Making sRGB mipmaps": lambda: mipmaps(SRGB),
    "Alpha-tested foliage": lambda: quads("foliage", 600, 0.2, {}, image=mipmapped(256), has_depth=True),
    "Nine filtered comparisons with a shadow map":
        lambda: screen("nine_comparisons", texture(DEPTH, 1024, 1024, file=waves(1024)[..., 2:3])),
    "An anisotropic floor": lambda: render(
        "ground", "anisotropic", {**STRIP, "vertexBuffers": {0: camera(1, 1.5, 4)}}, mipmapped(512),
        size=SMALL),
    "Copies between buffers and textures": copies,
}


def compare_pictures(name: str, runners: dict[str, Runner]) -> None:
    job = SCENES[name]()
    pictures = {who: runner.first_result(job) for who, runner in runners.items()}
    if not np.ptp(pictures["Pewter"], axis=(0, 1)).any():
        sys.exit(f"{name}: Pewter's picture is blank")
    for who, picture in pictures.items():
        # Vulkan leaves room in the rules for edges and lines, and does not define anisotropic filtering.
        outliers = np.mean(~(np.abs(picture - pictures["Pewter"]) <= 0.03))
        if outliers > (0.1 if "anisotropic" in name else 0.01):
            sys.exit(f"{name}: {outliers:.1%} of the values from {who} differ from Pewter's")


def race(name: str, runners: dict[str, Runner], rounds: int) -> float:
    """Prints a row, and returns the ratio for the faster lavapipe."""
    if name != BUILT_IN:
        compare_pictures(name, runners)
    times = [[runner.shortest_frame("640x360") if name == BUILT_IN else runner.shortest_run()
              for runner in runners.values()] for _ in range(rounds)]
    ours, *others = np.min(times, axis=0)
    ratios = " | ".join(f"{other / ours:.2f}x" for other in [min(others), *others])
    print(f"| {name} | {ours:.2f} ms | {ratios} |", flush=True)
    return float(min(others) / ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pewter")
    parser.add_argument("words", nargs="*", default=[""], help="choose the scenes whose names contain them")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_intermixed_args()
    names = [name for name in [*SCENES, BUILT_IN] if any(word in name for word in options.words)]
    if not names or options.rounds < 1:
        parser.error("choose at least one scene and one round")
    peers = {who: Runner(options.pewter, "vulkan", manifest) for who, manifest in lavapipes().items()}
    if not peers:
        sys.exit("no lavapipe was found: install mesa-vulkan-drivers")
    print(f"| Scene | Pewter | Ratio | {' | '.join(peers)} |\n{'|---' * (3 + len(peers))}|", flush=True)
    runners = {"Pewter": Runner(options.pewter), **peers}
    ratios = {name: race(name, runners, options.rounds) for name in names}
    if ordinary := [ratio for name, ratio in ratios.items() if name != BUILT_IN]:
        print(f"\nGeometric mean, without the built-in scene: {statistics.geometric_mean(ordinary):.2f}x")


if __name__ == "__main__":
    main()
