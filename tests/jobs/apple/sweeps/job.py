"""Builds a job whose inputs and expected results are arrays, and so can come from formulas."""
import base64
import json
from pathlib import Path

import numpy as np

SHADERS = Path(__file__).resolve().parent.parent / "drawing.metal"
CHANNELS = ["red", "green", "blue", "alpha"]


class Job:
    def __init__(self, folder, name, is_cpu):
        self.path = folder / f"{name}.yaml"
        self.is_cpu = is_cpu  # Where Vulkan leaves a result to the driver, only the CPU is held.
        self.recording = name  # Resources are named after it, so that a failure names it.
        self.keys = {"library": [str(SHADERS)], "buffers": {}, "textures": {}, "steps": []}

    def write(self):
        self.path.write_text(json.dumps(self.keys, indent=1))

    def step(self, **step):
        self.keys["steps"].append(step)

    def add(self, kind, keys):
        name = f"{self.recording}.{len(self.keys['buffers']) + len(self.keys['textures'])}"
        self.keys[kind][name] = keys
        return name

    def save_bits(self, array):
        """Numbers travel as integers, so that a zero keeps its sign and a NaN its payload."""
        bits = np.ascontiguousarray(array).view(f"u{array.itemsize}").ravel()
        name = f"{self.path.stem}.{len(self.keys['buffers'])}.{len(self.keys['steps'])}.npy"
        np.save(self.path.with_name(name), bits)
        return name

    def buffer(self, array):
        return self.add("buffers", {"file": self.save_bits(array)})

    def texture(self, pixel_format, width, height, **keys):
        keys = {"pixelFormat": pixel_format, "width": width, "height": height, **keys}
        return self.add("textures", keys)

    def texture_of(self, pixel_format, texels):
        """`texels` has the bytes of the format, by row and by column."""
        name = self.texture(pixel_format, texels.shape[1], texels.shape[0])
        self.step(copy={"from": self.buffer(texels), "to": name})
        return name

    def floats(self, texels):
        return self.texture_of("rgba32Float", np.asarray(texels, np.float32))

    def render(self, colors, draws=(), **keys):
        self.step(render={"colorAttachments": colors, "draws": list(draws), **keys})

    def expect_buffer(self, buffer, expected, **keys):
        self.step(expect={"buffer": buffer, "file": self.save_bits(expected), **keys})

    def expect(self, texture, texels, tolerance=0, **copy):
        """Compares the bytes of a level or a slice. The tolerance is only for Vulkan."""
        buffer = self.buffer(np.full_like(texels, 0x5a))
        self.step(copy={"from": texture, "to": buffer, **copy})
        is_loose = tolerance and not self.is_cpu
        self.expect_buffer(buffer, texels, **({"tolerance": tolerance} if is_loose else {}))


def recorded(name):
    """Bytes from a recording, which are kept in base64 as they are there."""
    lines = Path(__file__).with_name("recorded.txt").read_text().splitlines()
    text = dict(line.split() for line in lines if not line.startswith("#"))[name]
    return np.frombuffer(base64.b64decode(text), np.uint8)


def floats(*values):
    return {"data": [float(value) for value in np.ravel(values)]}


def cover(fragment, **keys):
    return {"vertexFunction": "cover", "fragmentFunction": fragment, "vertexCount": 3, **keys}


def cover_at(depth, fragment, **keys):
    return cover(fragment, vertexFunction="cover_at", vertexBuffers={0: floats(depth)}, **keys)


def triangle(depths, fragment, is_reversed=False, **keys):
    """Covers the viewport. It is counter-clockwise, and so by default a back face."""
    places = [(-1, -1), (3, -1), (-1, 3)]
    corners = [(*place, z, 1) for place, z in zip(places, np.broadcast_to(depths, 3))]
    corners = corners[::-1] if is_reversed else corners
    return cover(fragment, vertexFunction="corners", vertexBuffers={0: floats(corners)}, **keys)


def rectangle(edges, fragment, **keys):
    return {"vertexFunction": "rectangle", "fragmentFunction": fragment, "vertexCount": 4,
            "primitiveType": "triangleStrip", "vertexBuffers": {0: floats(edges)}, **keys}


def colored(color):
    return {"fragmentBuffers": {"color": floats(color)}}


def loaded(texture, **keys):
    return {"texture": texture, "loadAction": "load", **keys}


def cleared(texture, color, **keys):
    return {"texture": texture, "clearColor": np.broadcast_to(color, 4).tolist(), **keys}


def region(image, rect):
    x, y, width, height = rect
    return image[y:y + height, x:x + width]


def counting(width, height):
    """The number of each pixel, with a last axis for channels."""
    return np.arange(width * height).reshape(height, width, 1)
