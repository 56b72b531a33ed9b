"""The glTF reader: what the specification asks for, compressed files, and invalid ones."""
import base64
import io
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from gltf import SQUARE, Gltf, Picture, at, draw, unlit
from PIL import Image
from support import ROOT, pewter, run_job

WHITE = unlit(1, 1, 1, 1)
UVS = [[x + .5, .5 - y] for x, y, _ in SQUARE]


def covers(picture: Picture, *centres: tuple[float, float]) -> bool:
    """Whether the picture holds a unit square at each centre, and nothing else."""
    wanted = np.zeros(picture.shape[:2])
    for x, y in centres:
        wanted[round(15 - 10 * y):round(25 - 10 * y), round(15 + 10 * x):round(25 + 10 * x)] = 1
    return np.array_equal(picture[..., 3], wanted)


def influences(model: Gltf, *weights: float) -> dict[str, int]:
    """Joint n has the nth weight."""
    attributes = {}
    for first in range(0, len(weights), 4):
        attributes[f"JOINTS_{first // 4}"] = model.accessor([range(first, first + 4)] * 6, "uint8")
        attributes[f"WEIGHTS_{first // 4}"] = model.accessor([weights[first:first + 4]] * 6)
    return attributes


def add_image(model: Gltf, color: tuple[int, int, int], kind: str) -> int:
    file = io.BytesIO()
    Image.new("RGB", (3, 2), color).save(file, kind, lossless=True)
    return model.add("images", uri="data:;base64," + base64.b64encode(file.getvalue()).decode())


def add_textured_square(model: Gltf, **texture: Any) -> None:
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": model.add("textures", **texture)}}}
    model.node(mesh=model.square(WHITE | material, TEXCOORD_0=model.accessor(UVS)))


def test_a_skin_belongs_to_its_node_and_needs_no_bind_matrices() -> None:
    model = Gltf()
    mesh = model.square(WHITE, **influences(model, 1, 0, 0, 0))
    for x in -1, 1:
        model.node(mesh=mesh, skin=model.add("skins", joints=[model.node(translation=[x, 1, 0])]))
    model.node(mesh=mesh, translation=[0, -1, 0])
    assert covers(draw(model.save()), (-1, 1), (1, 1), (0, -1))


def test_twelve_joints_move_a_vertex() -> None:
    model = Gltf()
    joints = [model.node(translation=[0, 3 * (index >= 8), 0]) for index in range(12)]
    mesh = model.square(WHITE, **influences(model, *[1 / 12] * 12))
    model.node(mesh=mesh, skin=model.add("skins", joints=joints))
    assert covers(draw(model.save()), (0, 1))


def test_colours_without_alpha_are_morphed() -> None:
    model = Gltf()
    mesh = model.square(WHITE | {"alphaMode": "MASK"}, [{"COLOR_0": model.accessor([[-1, 1, 0]] * 6)}],
                        COLOR_0=model.accessor([[255, 0, 0]] * 6, "uint8", normalized=True))
    model.node(mesh=mesh, translation=[-1, 0, 0])
    model.node(mesh=mesh, translation=[1, 0, 0], weights=[.75])
    picture = draw(model.save())
    assert np.allclose(at(picture, -1, 0), [1, 0, 0, 1], atol=.01)
    assert np.allclose(at(picture, 1, 0), [.25, .75, 0, 1], atol=.01)


def test_a_sparse_quantised_target_with_no_buffer_view() -> None:
    model = Gltf()
    indices, values = model.accessor(range(6), "uint8"), model.accessor([[65535, 0, 0]] * 6, "uint16")
    sparse = {"count": 6, "indices": {"bufferView": indices, "componentType": 5121},
              "values": {"bufferView": values}}
    target = model.add("accessors", componentType=5123, normalized=True, count=6, type="VEC3", sparse=sparse)
    model.node(mesh=float(model.square(WHITE, [{"POSITION": target}])), weights=[1])
    model.node(mesh=model.add("meshes", primitives=[{"attributes": {"NORMAL": target}}]))
    assert covers(draw(model.save()), (1, 0))


@pytest.mark.parametrize("mode, order", [(5, [0, 1, 5, 2]), (6, [0, 1, 2, 5])])
def test_strips_and_fans_face_the_front(mode: int, order: list[int]) -> None:
    model = Gltf()
    model.node(mesh=model.square(WHITE))
    model.root["meshes"][0]["primitives"][0] |= {"mode": mode, "indices": model.accessor(order, "uint8")}
    assert covers(draw(model.save()), (0, 0))


def test_nodes_nest_to_any_depth() -> None:
    model = Gltf()
    model.node(children=[1], translation=[1, 0, 0])
    for index in range(1, 30000):
        model.add("nodes", children=[index + 1])
    model.add("nodes", mesh=model.square(WHITE))
    assert covers(draw(model.save()), (1, 0))


def test_webp_and_basis_are_read_before_their_fallback() -> None:
    model = Gltf()
    add_textured_square(model, source=add_image(model, (255, 0, 0), "png"),
                        extensions={"EXT_texture_webp": {"source": add_image(model, (0, 255, 0), "webp")}})
    model.root["extensionsRequired"] = ["EXT_texture_webp", "KHR_texture_basisu"]
    assert np.allclose(at(draw(model.save()), 0, 0), [0, 1, 0, 1], atol=.01)
    shutil.copy(ROOT / "tests/fuzz/cases/texture_file/etc1s_alpha.ktx2", "basis.ktx2")
    basis = {"source": model.add("images", uri="basis.ktx2")}
    model.root["textures"][0]["extensions"] = {"KHR_texture_basisu": basis}
    # The lowest third of that picture was of this one colour, which ETC1S keeps roughly.
    blue = ((np.array([30, 90, 200]) / 255 + .055) / 1.055) ** 2.4
    assert np.allclose(at(draw(model.save()), 0, -.45)[:3], blue, atol=.08)


def test_points_and_lines_are_lit_only_if_they_have_normals() -> None:
    np.save("even.npy", np.full((2, 4, 3), 3, np.float32))
    model = Gltf()
    for x, normals in (-1, {}), (1, {"NORMAL": model.accessor([[0, 0, 1]] * 6)}):
        mesh = model.square({"emissiveFactor": [.5, 0, 0]}, **normals)
        model.root["meshes"][mesh]["primitives"][0]["mode"] = 0
        model.node(mesh=mesh, translation=[x, 0, 0])
    picture = draw(model.save(), "--env", "even.npy")
    assert np.allclose([at(picture, x, .5)[:3] for x in (-.5, 1.5)], [[1.5, 1, 1], [3.5, 3, 3]], rtol=.02)


def test_meshopt_from_gltfpack() -> None:
    model = Gltf()
    mesh = model.square(WHITE, NORMAL=model.accessor([[0, 0, 1]] * 6),
                        COLOR_0=model.accessor([[1, 0, 1]] * 6))
    model.node(mesh=mesh, translation=[1, -1, 0])
    subprocess.run(["gltfpack", "-cc", "-i", model.save(), "-o", "packed.glb"], check=True)
    assert b"EXT_meshopt_compression" in Path("packed.glb").read_bytes()
    picture = draw("packed.glb")
    assert covers(picture, (1, -1)) and np.allclose(at(picture, 1, -1), [1, 0, 1, 1], atol=.01)


def test_draco_from_its_encoder() -> None:
    columns = "".join(f"property {column}\n" for column in
                      ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue"])
    corners = "".join(f"{x} {y} 0 255 51 0\n" for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)])
    Path("square.ply").write_text(
        f"ply\nformat ascii 1.0\nelement vertex 4\n{columns}element face 2\n"
        f"property list uchar int vertex_indices\nend_header\n{corners}3 0 1 2\n3 0 2 3\n")
    subprocess.run(["draco_encoder", "-i", "square.ply", "-o", "square.drc"], check=True)
    model = Gltf()
    model.data = Path("square.drc").read_bytes()
    compression = {"bufferView": model.add("bufferViews", buffer=0, byteLength=len(model.data)),
                   "attributes": {"POSITION": 0, "COLOR_0": 1}}
    model.node(mesh=model.add("meshes", primitives=[{
        "attributes": {
            "POSITION": model.add("accessors", componentType=5126, count=4, type="VEC3"),
            "COLOR_0": model.add("accessors", componentType=5121, count=4, type="VEC3", normalized=True)},
        "indices": model.add("accessors", componentType=5123, count=6, type="SCALAR"),
        "material": model.add("materials", **WHITE),
        "extensions": {"KHR_draco_mesh_compression": compression}}]))
    picture = draw(model.save())
    assert covers(picture, (.5, .5)) and np.allclose(at(picture, .5, .5), [1, .2, 0, 1], atol=.01)
    model.data = bytes(len(model.data))
    assert "compression cannot be decoded" in pewter("render", model.save(), "-o", "out.png", status=1).stderr


def write_torus(rings: int, sides: int, has_seams: bool) -> None:
    """An OBJ with a handle, holes and a loose triangle. Its UVs and normals may have seams."""
    ring, side = (part.ravel() for part in np.mgrid[:rings + 1, :sides + 1])
    around, over = 2 * np.pi * ring / rings, 2 * np.pi * side / sides
    normals = np.stack([np.cos(around) * np.cos(over), np.sin(around) * np.cos(over), np.sin(over)], 1)
    points = np.stack([np.cos(around), np.sin(around), 0 * over], 1) + .4 * normals
    lines = [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in points]
    if has_seams:
        lines += [f"vn {x:.5f} {y:.5f} {z:.5f}" for x, y, z in normals]
        lines += [f"vt {u:.5f} {v:.5f}" for u, v in zip(ring / rings, side / sides)]
    names = [f"{a % rings * (sides + 1) + b % sides + 1}" + (f"/{index + 1}/{index + 1}" if has_seams else "")
             for index, (a, b) in enumerate(zip(ring.tolist(), side.tolist()))]
    for n in np.flatnonzero((ring < rings) & (side < sides) & ((3 * ring + 7 * side) % 53 > 0)).tolist():
        lines += [f"f {names[n]} {names[n + sides + 1]} {names[n + sides + 2]}",
                  f"f {names[n]} {names[n + sides + 2]} {names[n + 1]}"]
    lines.append(f"f {names[0]} {names[sides // 2]} {names[len(names) // 2]}")
    Path("torus.obj").write_text("\n".join(lines) + "\n")


def read_ply(name: str) -> tuple[Any, Any, Any]:
    """What draco_decoder writes: the points' positions and normals, the indices, and each corner's UV."""
    header, _, data = Path(name).read_bytes().partition(b"end_header\n")
    count = int(header.split(b"element vertex ")[1].split()[0])
    points = np.frombuffer(data, np.float32, count * header.count(b"property float")).reshape(count, -1)
    uvs = [("uv_count", "u1"), ("uvs", "f4", 6)] if b"texcoord" in header else []
    faces = np.frombuffer(data[points.nbytes:], [("count", "u1"), ("indices", "u4", 3), *uvs])
    return points, faces["indices"].ravel(), faces["uvs"].reshape(-1, 2) if uvs else None


# Together, these compression levels use both encodings of faces, every traversal and every predictor.
@pytest.mark.parametrize("level, rings, has_seams", [(0, 40, True), (3, 12, True), (7, 40, True),
                                                     (10, 40, True), (10, 40, False), (5, 2200, False)])
def test_draco_agrees_with_its_own_decoder(level: int, rings: int, has_seams: bool) -> None:
    write_torus(rings, 30, has_seams)
    subprocess.run(["draco_encoder", "-i", "torus.obj", "-o", "torus.drc", "-cl", str(level), "-qp", "16",
                    "--metadata"], check=True)
    subprocess.run(["draco_decoder", "-i", "torus.drc", "-o", "torus.ply"], check=True)
    points, indices, corner_uvs = read_ply("torus.ply")
    assert len(points) > 65536 or rings < 2200
    model = Gltf()
    model.data = Path("torus.drc").read_bytes()
    view = model.add("bufferViews", buffer=0, byteLength=len(model.data))
    plain = {"POSITION": points[:, :3]}
    if has_seams:
        plain |= {"TEXCOORD_0": np.zeros((len(points), 2)), "NORMAL": points[:, 3:]}
        plain["TEXCOORD_0"][indices] = corner_uvs
    # A morph target is not compressed, and so needs the points in the same order.
    bumps = np.random.default_rng(1).uniform(-.02, .02, (len(points), 3))
    np.save("noise.npy", np.random.default_rng(1).integers(0, 256, (16, 16, 3), np.uint8))
    texture = {"index": model.add("textures", source=model.add("images", uri="noise.npy"))}
    primitive: dict[str, Any] = {
        "attributes": {name: model.accessor(values) for name, values in plain.items()},
        "indices": model.accessor(indices, "uint32"), "targets": [{"POSITION": model.accessor(bumps)}],
        "material": model.add("materials", pbrMetallicRoughness={"baseColorTexture": texture})}
    model.node(mesh=model.add("meshes", primitives=[primitive], weights=[1]))
    options = ["--size", "128x128", "--show", "normals"] if rings == 2200 else ["--size", "128x128"]
    wanted = draw(model.save(), *options)
    for accessor in [*primitive["attributes"].values(), primitive["indices"]]:
        del model.root["accessors"][accessor]["bufferView"]
        model.root["accessors"][accessor]["count"] += 3  # Encoders leave the counts from before.
    ids = {name: index for index, name in enumerate(plain)}
    primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": ids}}
    assert wanted[..., :3].std() > .02
    assert np.allclose(draw(model.save(), *options), wanted, atol=.002)


@pytest.mark.parametrize("path, value, message", [
    ("nodes/0/children", [0], "nodes[0] is its own ancestor"),
    ("nodes/0/mesh", 7, "nodes[0].mesh names meshes[7], which does not exist"),
    ("nodes/0/mesh", .5, "nodes[0].mesh is not an index"),
    ("meshes/0/primitives/0/indices", 0, "primitives[0].indices has the index 6 at 2"),
    ("meshes/0/primitives/0/targets", [{"POSITION": 1}], "targets[0].POSITION has a count of 1"),
    ("meshes/0/primitives/0/mode", 7, "meshes[0].primitives[0] has the unknown mode 7"),
    ("meshes/0/primitives/0/attributes/POSITION", 0, "POSITION cannot be accessors[0], whose type is"),
    ("accessors/4/count", 7, "accessors[4] reaches past the end of bufferViews[4]"),
    ("accessors/4/byteOffset", -4, "accessors[4].byteOffset must be a whole number"),
    ("bufferViews/4/byteLength", 999, "bufferViews[4] reaches past the end of buffers[0]"),
    ("skins/0/joints", [0], "skins[0].joints has 1 joints"),
    ("skins/0/joints", [0, 1], "skins[0].joints[1] is not in the scene"),
])
def test_a_fault_is_named_with_its_place(path: str, value: Any, message: str) -> None:
    model = Gltf()
    model.accessor([0, 1, 6], "uint16")
    model.accessor([[1, 0, 0]])
    mesh = model.square(WHITE, **influences(model, 0, 1, 0, 0))
    model.node(mesh=mesh, skin=model.add("skins", joints=[0, 0]))
    model.add("nodes")
    *parents, key = path.split("/")
    owner: Any = model.root
    for step in parents:
        owner = owner[int(step) if step.isdigit() else step]
    owner[key] = value
    assert message in pewter("render", model.save(), "-o", "out.png", status=1).stderr


def test_deep_json_and_usdz_are_refused() -> None:
    Path("deep.gltf").write_text('{"extras":' + "[" * 100000)
    assert "depth" in pewter("render", "deep.gltf", "-o", "out.png", status=1).stderr
    Path("toy.usdz").write_text("PK")
    message = pewter("render", "toy.usdz", "-o", "out.png", status=3).stderr
    assert "USDZ" in message and "Blender" in message


def test_a_made_tangent_is_a_unit_across_the_normal() -> None:
    model = Gltf()
    model.node(mesh=model.square({}, NORMAL=model.accessor([[1, 0, 0], [.6, 0, .8]] * 3)))
    source = """struct In { float3 normal [[attribute(0)]]; float3 tangent [[attribute(1)]]; };
        vertex void measure(In in [[stage_in]], device float *sizes, uint index [[vertex_id]]) {
            sizes[index] = metal::length(metal::cross(in.normal, in.tangent));
        }"""
    layout = {"attributes": [{"format": "float3", "offset": offset, "bufferIndex": 5} for offset in (0, 12)],
              "layouts": {5: {"stride": 24}}}
    measure = {"vertexFunction": "measure", "isRasterizationEnabled": False, "mesh": model.save(),
               "vertexBuffers": {"sizes": "sizes"}, "vertexDescriptor": layout}
    run_job(json.dumps({
        "source": "#include <metal_stdlib>\n" + source, "buffers": {"sizes": {"count": 6}},
        "textures": {"unused": {"pixelFormat": "r8Unorm", "width": 1, "height": 1}},
        "steps": [{"render": {"colorAttachments": [{"texture": "unused"}], "draws": [measure]}},
                  {"expect": {"buffer": "sizes", "every": 1, "tolerance": .001}}]}))
