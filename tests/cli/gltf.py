"""Builds small glTF files, and draws them so that each pixel can be worked out by hand."""
import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from support import pewter


Picture = npt.NDArray[np.float32]
SIZE = 40
# From 10 away, the picture spans -2 to 2 each way on the plane z = 0.
CAMERA = ["--size", f"{SIZE}x{SIZE}", "--eye", "0,0,10", "--target", "0,0,0", "--fov", "22.61986"]
PLAIN = ["--tonemap", "none", "--exposure", "0", "--bloom", "0", "--no-ssao", "--aa", "none"]
SQUARE = [[-.5, -.5, 0], [.5, -.5, 0], [.5, .5, 0], [-.5, -.5, 0], [.5, .5, 0], [-.5, .5, 0]]
COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}


class Gltf:
    def __init__(self) -> None:
        self.root: dict[str, Any] = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        self.data = b""

    def add(self, kind: str, **members: Any) -> int:
        self.root.setdefault(kind, []).append(members)
        return len(self.root[kind]) - 1

    def accessor(self, rows: Any, dtype: str = "float32", **members: Any) -> int:
        array = np.array(rows, dtype).reshape(len(rows), -1)
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=array.nbytes)
        self.data += array.tobytes()
        shape = {1: "SCALAR", 16: "MAT4"}.get(array.shape[1], f"VEC{array.shape[1]}")
        return self.add("accessors", bufferView=view, componentType=COMPONENT_TYPES[dtype],
                        count=len(rows), type=shape, **members)

    def node(self, **members: Any) -> int:
        index = self.add("nodes", **members)
        self.root["scenes"][0]["nodes"].append(index)
        return index

    def square(self, material: dict[str, Any], targets: Any = None, **attributes: int) -> int:
        primitive = {"attributes": {"POSITION": self.accessor(SQUARE), **attributes},
                     "material": self.add("materials", **material)}
        return self.add("meshes", primitives=[primitive | ({"targets": targets} if targets else {})])

    def save(self, name: str = "model.gltf") -> str:
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        buffers = [{"byteLength": len(self.data), "uri": uri}]
        Path(name).write_text(json.dumps(self.root | {"buffers": buffers}))
        return name


def unlit(*color: float, **members: Any) -> dict[str, Any]:
    return {"pbrMetallicRoughness": {"baseColorFactor": color},
            "extensions": {"KHR_materials_unlit": {}}, **members}


def draw(model: str, *options: str) -> Picture:
    pewter("render", model, "-o", "out.npy", "--transparent", *CAMERA, *PLAIN, *options)
    picture: Picture = np.load("out.npy")
    return picture


def at(picture: Picture, x: float, y: float) -> Picture:
    """The pixel that shows a point of the plane z = 0."""
    pixel: Picture = picture[int((2 - y) * SIZE / 4), int((2 + x) * SIZE / 4)]
    return pixel
