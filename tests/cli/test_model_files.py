"""OBJ, PLY and STL files as exporters and editors leave them."""
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from gltf import Picture, at, draw
from support import pewter

SQUARE = """v -1 -1 0
v 1 -1 0
v 1 1 0
v -1 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl paint
f 1/1 2/2 3/3 4/4
"""
CORNERS = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
FACES = [(0, 1, 2), (0, 2, 3)]
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def save_quarters(name: str, colors: list[list[tuple[int, int, int]]]) -> None:
    Image.fromarray(np.array(colors, np.uint8).repeat(8, 0).repeat(8, 1)).save(name)


def draw_material(statements: str, *options: str) -> Picture:
    """Both files have a byte-order mark, indented lines and CRLF."""
    for name, text in (("a b.mtl", "newmtl paint\n" + statements), ("a.obj", "mtllib a b.mtl\n" + SQUARE)):
        Path(name).write_text("\ufeff  " + text.replace("\n", " \r\n\t"), encoding="utf-8")
    np.save("dark.npy", np.zeros((2, 4, 3), np.float32))
    return draw("a.obj", "--env", "dark.npy", *options)


@pytest.mark.parametrize("options, expected", [
    ("", [RED, WHITE]), ("-o 0.5 0.5", [WHITE, RED]), ("-s 0.5 0.5 1 -blendu on", [BLUE, BLUE]),
    ("-clamp on -mm 0 1 -o 0,5", [GREEN, WHITE])])
def test_the_options_of_a_texture(options: str, expected: list[tuple[int, int, int]]) -> None:
    save_quarters("the map.png", [[RED, GREEN], [BLUE, WHITE]])
    picture = draw_material(f'map_Ke {options} "the map.png"')
    assert_allclose([at(picture, -.3, .3)[:3], at(picture, .3, -.3)[:3]], np.array(expected) / 255, atol=.01)


def test_a_mask_and_a_normal_map_have_images_of_their_own() -> None:
    save_quarters("color.png", [[RED]])
    save_quarters("mask.png", [[WHITE, (0, 0, 0)]])
    picture = draw_material("map_Kd color.png\nmap_d mask.png")
    assert [at(picture, x, 0)[3] for x in (-.5, .5)] == [1, 0]
    save_quarters("bent.png", [[(128, 204, 230)]])
    normal = at(draw_material("map_Bump -bm 1 bent.png", "--show", "normals"), 0, .8)[:3]
    assert_allclose(2 * (1.055 * normal ** (1 / 2.4) - .055) - 1, [0, .6, .8], atol=.01)


def ply(encoding: str) -> bytes:
    header = (f"ply\nformat {encoding} 1.0\nelement vertex 4\nproperty uchar flags\nproperty float x\n"
              "property float y\nproperty float z\nelement face 2\nproperty list uchar int vertex_indices\n"
              "end_header\n").encode()
    # The body starts with 10, which is also a line feed.
    rows = [("B3f", 10, *corner) for corner in CORNERS] + [("B3i", 3, *face) for face in FACES]
    if encoding == "ascii":
        return header + "".join(" ".join(map(str, row[1:])) + "\n" for row in rows).encode()
    order = ">" if "big" in encoding else "<"
    return header + b"".join(struct.pack(f"{order}{row[0]}", *row[1:]) for row in rows)


def stl(is_text: bool) -> bytes:
    triangles = [[CORNERS[corner] for corner in face] for face in FACES]
    if not is_text:
        facets = [bytes(12) + np.array(triangle, "<f4").tobytes() + bytes(2) for triangle in triangles]
        return b"solid".ljust(80) + struct.pack("<I", 2) + b"".join(facets) + b"\n"
    lines = ["solid a"]
    for triangle in triangles:
        lines += ["facet normal 0 0 1", "outer loop", *(f"vertex {x} {y} {z}" for x, y, z in triangle),
                  "endloop", "endfacet"]
    return "\n".join([*lines, "endsolid"]).encode()


MESHES = {"text.ply": b"\xef\xbb\xbf" + ply("ascii"), "little.ply": ply("binary_little_endian"),
          "big.ply": ply("binary_big_endian"), "text.stl": stl(True), "binary.stl": stl(False)}


@pytest.mark.parametrize("name", MESHES)
def test_a_mesh_is_drawn_whole_or_refused(name: str) -> None:
    Path(name).write_bytes(MESHES[name])
    assert draw(name)[..., 3].sum() == 20 * 20
    for length in (len(MESHES[name]) - 8, len(MESHES[name]) - 30, 60):
        Path(name).write_bytes(MESHES[name][:length])
        assert "cut short" in pewter("render", name, "-o", "out.png", status=1).stderr


def test_what_cannot_be_read_is_named() -> None:
    Path("wide.obj").write_text(SQUARE, encoding="utf-16")
    Path("large.glb").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "UTF-16" in pewter("render", "wide.obj", "-o", "out.png", status=1).stderr
    assert "git lfs pull" in pewter("render", "large.glb", "-o", "out.png", status=1).stderr


def test_a_surface_does_not_glow_all_over_when_its_map_is_missing() -> None:
    assert at(draw_material("Ke 1 1 1"), 0, 0)[0] == 1
    assert at(draw_material("Ke 1 1 1\nmap_Ke gone.png"), 0, 0)[0] == 0
