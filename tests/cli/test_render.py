"""`pewter render`: materials, lights, animation, files as people have them, and bad input."""
import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from gltf import CAMERA, PLAIN, SQUARE, Gltf, at, draw, unlit
from support import pewter

CHALK = {"pbrMetallicRoughness": {"baseColorFactor": [.5, .5, .5, 1], "metallicFactor": 0}}


def save_png(name: str, linear: list[list[list[float]]]) -> None:
    np.save("image.npy", np.array(linear, np.float32))
    pewter("post", "image.npy", "-o", name, "--tonemap", "none")


@pytest.mark.parametrize("smoothing", ["none", "msaa"])
def test_alpha_modes_sides_and_instances(smoothing: str) -> None:
    model = Gltf()
    model.node(mesh=model.square(unlit(1, 0, 0, .5, alphaMode="BLEND")), translation=[-1.4, 1.4, .1])
    model.node(mesh=model.square(unlit(0, 1, 0, .5, alphaMode="BLEND")), translation=[-1.4, 1.4, 0])
    model.node(mesh=model.square(unlit(1, 1, 1, .4, alphaMode="MASK")), translation=[0, 1.4, 0])
    model.node(mesh=model.square(unlit(1, 1, 1, .4, alphaMode="MASK", alphaCutoff=.3)),
               translation=[1.4, 1.4, 0])
    blue = model.square(unlit(0, 0, 1, 0))
    model.node(mesh=blue, translation=[-1.4, 0, 0], scale=[-1, 1, 1])
    model.node(mesh=blue, rotation=[0, 1, 0, 0])
    model.node(mesh=model.square(unlit(1, 1, 0, 1, doubleSided=True)), translation=[1.4, 0, 0],
               rotation=[0, 1, 0, 0])
    copies = {"TRANSLATION": model.accessor([[-1.4, -1.4, 0], [1.4, -1.4, 0]])}
    model.node(mesh=blue, extensions={"EXT_mesh_gpu_instancing": {"attributes": copies}})
    picture = draw(model.save(), "--aa", smoothing)
    assert_allclose([[at(picture, x, y) for x in (-1.4, 0, 1.4)] for y in (1.4, 0, -1.4)],
                    [[[.5, .25, 0, .75], [0, 0, 0, 0], [1, 1, 1, 1]],
                     [[0, 0, 1, 1], [0, 0, 0, 0], [1, 1, 0, 1]],
                     [[0, 0, 1, 1], [0, 0, 0, 0], [0, 0, 1, 1]]], atol=1e-3)


@pytest.mark.parametrize("smoothing", ["none", "msaa"])
def test_lights_follow_the_brdf_and_the_sun_casts_a_shadow(smoothing: str) -> None:
    np.save("dark.npy", np.zeros((2, 4, 3), np.float32))
    model = Gltf()
    model.node(mesh=model.square(CHALK), scale=[4, 4, 4])
    model.node(mesh=0, translation=[-1, 1, .5])
    model.root["extensions"] = {"KHR_lights_punctual": {"lights": [
        {"type": "point", "color": [1, 0, 0], "intensity": 8},
        {"type": "spot", "color": [0, 1, 0], "intensity": 8, "range": 4, "spot": {
            "innerConeAngle": .1, "outerConeAngle": .3}},
        {"type": "directional", "color": [0, 0, 1], "intensity": 3}]}}
    for light in range(3):
        turn = np.pi / 6 if light == 2 else 0  # The sun comes from 60 degrees to the right.
        model.node(translation=[0, 0, 2], rotation=[0, np.sin(turn), 0, np.cos(turn)],
                   extensions={"KHR_lights_punctual": {"light": light}})
    picture = draw(model.save(), "--env", "dark.npy", "--aa", smoothing)
    # At roughness 1 the specular lobe is 1 / (2 pi (cos l + cos v)).
    head_on, slanted = (0.96 * .5 + 0.04 / 4) / np.pi, (0.96 * .5 + 0.04 / 3) / np.pi
    assert_allclose(at(picture, 0, 0)[:3], [2 * head_on, 2 * 15 / 16 * head_on, 1.5 * slanted],
                    rtol=.02)
    assert at(picture, 1, 0)[1] == 0
    assert at(picture, -1.8, 1)[2] == 0 and at(picture, -1.8, -1)[2] > .2


def lit_wall(lamp: dict[str, Any], **blocker: Any) -> Gltf:
    """A lamp 2 before a wall, and half-way between them a square from x = 0.25 to 0.75."""
    np.save("dark.npy", np.zeros((2, 4, 3), np.float32))
    model = Gltf()
    model.node(mesh=model.square(CHALK), scale=[4, 4, 4])
    model.node(mesh=model.square(CHALK | blocker), translation=[.5, 0, 1], scale=[.5, .5, .5])
    model.root["extensions"] = {"KHR_lights_punctual": {"lights": [lamp | {"intensity": 8}]}}
    model.node(translation=[0, 0, 2], extensions={"KHR_lights_punctual": {"light": 0}})
    return model


@pytest.mark.parametrize("lamp", [{"type": "point"}, {"type": "spot", "spot": {"outerConeAngle": .9}},
                                  {"type": "spot", "spot": {"outerConeAngle": 1.4}}])
def test_a_lamp_casts_a_shadow_of_the_size_that_geometry_gives(lamp: dict[str, Any]) -> None:
    picture = draw(lit_wall(lamp, emissiveFactor=[0, 0, 1]).save(), "--env", "dark.npy")[..., 0]
    assert [at(picture, x, y) for x, y in ((1.35, 0), (1.1, .35), (1.1, -.35))] == [0, 0, 0]
    for x, y in ((1.65, .05), (1.15, .65), (1.15, -.65)):
        assert at(picture, x, y) == pytest.approx(at(picture, -x, y), rel=.01) != 0


def test_a_shadow_follows_what_casts_it() -> None:
    model = lit_wall({"type": "point"})
    model.add("animations", channels=[{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
              samplers=[{"input": model.accessor([0, 1, 2]),
                         "output": model.accessor([[.5, 0, 1], [-.5, 0, 1], [.5, 0, 1]])}])
    pewter("render", model.save(), "-o", "film.npy", "--frames", "2", "--env", "dark.npy",
           "--motion-blur", "0", *CAMERA, *PLAIN)
    lit = [[at(np.load(f"film-000{frame}.npy"), x, 0)[0] > 0 for x in (-1.3, 1.3)] for frame in (1, 2)]
    assert lit == [[True, False], [False, True]]


def test_the_first_picture_of_a_film_is_not_smeared_by_the_last() -> None:
    model = Gltf()
    model.node(mesh=model.square(unlit(1, 1, 1, 1)))
    model.add("animations", channels=[{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
              samplers=[{"input": model.accessor([0, 1]),
                         "output": model.accessor([[0, 0, 0], [1.5, 0, 0]])}])
    pewter("render", model.save(), "-o", "film.npy", "--frames", "2", "--transparent", *CAMERA, *PLAIN)
    assert_allclose(np.load("film-0001.npy"), draw("model.gltf"))


def test_a_model_is_framed_and_shaded_alike_wherever_it_is() -> None:
    pictures = []
    for offset in (0, 1e6):
        corners = [(0, 0, 0), (4, 0, 0), (2, 0, 4), (2, 4, 2)]
        Path("peak.obj").write_text("".join(f"v {x + offset} {y} {z - offset}\n" for x, y, z in corners)
                                    + "f 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n")
        pewter("render", "peak.obj", "-o", "out.npy", "--size", "100x100", "--transparent", *PLAIN)
        pictures.append(np.load("out.npy"))
    rows, columns = pictures[0][..., 3].nonzero()
    assert 80 <= max(np.ptp(rows), np.ptp(columns)) <= 90
    both = pictures[0][..., 3] * pictures[1][..., 3] > 0
    assert both.sum() > .97 * len(rows)
    assert np.quantile(np.abs(pictures[0] - pictures[1])[both], .97) < .005


def test_a_model_with_z_up_is_stood_upright() -> None:
    Path("y.obj").write_text("v 0 0 0\nv 4 0 1\nv 1 3 2\nf 1 2 3\n")
    Path("z.obj").write_text("v 0 0 0\nv 4 -1 0\nv 1 -2 3\nf 1 2 3\n")
    for up, eye in (("y", "1,2,12"), ("z", "1,-12,2")):
        pewter("render", f"{up}.obj", "-o", f"{up}.npy", "--up", up, "--eye", eye, "--size", "40x40", *PLAIN)
    assert_allclose(np.load("z.npy"), np.load("y.npy"), atol=1e-3)


def test_the_studio_floor_is_darker_under_a_model() -> None:
    model = Gltf()
    model.node(mesh=model.square({}), rotation=[.7071, 0, 0, .7071])  # Facing down, so not seen.
    pewter("render", model.save(), "-o", "out.npy", "--size", "40x40", "--eye", "0,4,0.01", *PLAIN)
    floor = np.load("out.npy")[..., 1]
    assert floor[20, 20] < .8 * floor[20, 2]
    # Upright, it faces the sun, which is at +z. That is down in the picture.
    del model.root["nodes"][0]["rotation"]
    pewter("render", model.save(), "-o", "out.npy", "--size", "40x40", "--eye", "0,4,0.01", *PLAIN)
    floor = np.load("out.npy")[..., 1]
    assert floor[16, 22] < .8 * floor[23, 22]


def test_an_even_environment_lights_a_white_surface_to_its_own_brightness() -> None:
    np.save("even.npy", np.full((4, 8, 3), 2, np.float32))
    model = Gltf()
    for x, metallic in ((-1, 0), (1, 1)):
        material = {"pbrMetallicRoughness": {"metallicFactor": metallic, "roughnessFactor": .5}}
        model.node(mesh=model.square(material), translation=[x, 0, 0])
    picture = draw(model.save(), "--env", "even.npy")
    assert_allclose([at(picture, -1, 0)[:3], at(picture, 1, 0)[:3]], 2, rtol=.02)


def test_maps_vertex_colours_and_emissive_strength() -> None:
    save_png("färg map.png", [[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 1]]])
    np.save("dark.npy", np.zeros((2, 4, 3), np.float32))
    model = Gltf()
    model.add("textures", source=model.add("images", uri="f%C3%A4rg%20map.png"),
              sampler=model.add("samplers", magFilter=9728))
    uvs = model.accessor([[(x + .5) * 65535, (.5 - y) * 65535] for x, y, _ in SQUARE], "uint16",
                         normalized=True)
    textured = unlit(1, 1, 1, 1) | {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    colors = model.accessor([[255, 255, 51, 255]] * 6, "uint8", normalized=True)
    model.node(mesh=model.square(textured, TEXCOORD_0=uvs, COLOR_0=colors), translation=[-1, 0, 0])
    shifted = {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"offset": [.5, 0]}}}
    glowing = {"emissiveFactor": [.5, .5, .5], "emissiveTexture": shifted,
               "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}}}
    model.node(mesh=model.square(glowing, TEXCOORD_0=model.accessor([[0, 0]] * 6), TEXCOORD_1=uvs),
               translation=[1, 0, 0])
    picture = draw(model.save(), "--env", "dark.npy")
    assert_allclose([at(picture, x, y)[:3] for x, y in ((-1.3, .3), (-1.3, -.3), (.7, .3))],
                    [[1, 0, 0], [0, 0, .2], [0, 4, 0]], atol=1e-3)


def test_normals_take_the_inverse_transpose_and_the_normal_map() -> None:
    np.save("bent.npy", np.array([[[128, 204, 230]]], np.uint8))  # (0, 0.6, 0.8): up the image.
    model = Gltf()
    model.add("textures", source=model.add("images", uri="bent.npy"))
    model.node(mesh=model.square({}, NORMAL=model.accessor([[.6, 0, .8]] * 6)),
               translation=[0, 1.4, 0], scale=[-3, 1, 1])
    uvs = model.accessor([[x, -y] for x, y, _ in SQUARE])
    model.node(mesh=model.square({"normalTexture": {"index": 0}}, TEXCOORD_0=uvs,
                                 NORMAL=model.accessor([[0, 0, 1]] * 6)), translation=[0, .8, .1])
    picture = draw(model.save(), "--show", "normals")
    normals = 2 * (1.055 * picture[..., :3] ** (1 / 2.4) - .055) - 1
    assert_allclose(at(normals, 1, 1.7), np.array([-.2, 0, .8]) / np.hypot(.2, .8), atol=.01)
    assert_allclose(at(normals, 0, .7), [0, .6, .8], atol=.01)


def test_animation_moves_nodes_joints_and_morph_targets() -> None:
    model = Gltf()
    white = unlit(1, 1, 1, 1)
    small = {"mesh": model.square(white), "scale": [.4, .4, .4]}
    stepped, cubic, joint = model.node(**small), model.node(**small), model.node()
    shrink = model.accessor([np.eye(4) * [.4, .4, .4, 1]])
    skin = model.add("skins", joints=[joint], inverseBindMatrices=shrink)
    model.node(skin=skin, translation=[9, 9, 9], mesh=model.square(
        white, JOINTS_0=model.accessor([[0] * 4] * 6, "uint8"),
        WEIGHTS_0=model.accessor([[255, 0, 0, 0]] * 6, "uint8", normalized=True)))
    morphed = model.node(translation=[0, -1.5, 0], scale=[.4, .4, .4],
                         mesh=model.square(white, [{"POSITION": model.accessor([[10, 0, 0]] * 6)}]))
    tracks = [(stepped, "translation", "STEP", [[-1, 1.5, 0], [1, 1.5, 0]]),
              (cubic, "translation", "CUBICSPLINE",
               [[0, 0, 0], [0, .5, 0], [1, 0, 0], [0, 0, 0], [0, .5, 0], [0, 0, 0]]),
              (joint, "translation", "LINEAR", [[0, -.5, 0], [-4, -.5, 0]]),
              (morphed, "weights", "LINEAR", [0, 1])]
    model.add("animations", name="walk",
              samplers=[{"input": model.accessor([0, 4]), "output": model.accessor(values),
                         "interpolation": how} for _, _, how, values in tracks],
              channels=[{"sampler": index, "target": {"node": node, "path": path}}
                        for index, (node, path, _, _) in enumerate(tracks)])
    alpha = draw(model.save(), "--animation", "walk", "--time", "1")[..., 3]
    centres = [alpha[row].nonzero()[0].mean() / 10 - 1.95 for row in (5, 15, 25, 35)]
    assert_allclose(centres, [-1, 4 * .25 * .75 ** 2, -1, 1], atol=.06)


def test_a_dense_mesh_is_simplified_when_it_is_small() -> None:
    lines = [f"v {x / 50 - 1} {y / 50 - 1} 0" for y in range(101) for x in range(101)]
    lines += [f"f {n} {n + 1} {n + 102} {n + 101}" for n in range(1, 10100) if n % 101]
    Path("grid.obj").write_text("\n".join(lines))
    picture = draw("grid.obj", "--stats", "stats.json")
    passes = {each["name"]: each for each in json.loads(Path("stats.json").read_text())["passes"]}
    assert picture[..., 3].sum() == 20 * 20
    assert passes["scene"]["vertexInvocations"] < 101 * 101 / 4
    # Colour, normals, velocity and depth reach memory; the G-buffer does not.
    assert passes["scene"]["bytesStored"] == 40 * 40 * (8 + 8 + 4 + 4)


def test_a_cloud_of_points_keeps_its_colours() -> None:
    properties = [f"property float {axis}" for axis in "xyz"]
    properties += [f"property uchar {channel}" for channel in ("red", "green", "blue")]
    Path("cloud.ply").write_text("\n".join(["ply", "format ascii 1.0", "element vertex 2", *properties,
                                            "end_header", "1 1 0 255 0 0", "-1 -1 0 0 128 0", ""]))
    picture = draw("cloud.ply")
    assert_allclose([at(picture, 1, 1), at(picture, -1, -1)], [[1, 0, 0, 1], [0, .216, 0, 1]], atol=1e-3)


def test_a_transparent_png_has_straight_alpha_and_is_black_where_it_is_clear() -> None:
    model = Gltf()
    model.node(mesh=model.square(unlit(9, 9, 9, 1)))
    model.node(mesh=model.square(unlit(1, 0, 0, .2, alphaMode="BLEND")), translation=[1.4, 0, 0])
    pewter("render", model.save(), "-o", "out.png", "--transparent", *CAMERA, *PLAIN, "--bloom", "0.01")
    picture = np.array(Image.open("out.png"), np.float32)
    assert at(picture, -.7, 0).tolist() == [0, 0, 0, 0]
    assert at(picture, 1.4, 0)[[0, 3]].tolist() == [255, 51]


def test_overdraw_counts_every_layer() -> None:
    model = Gltf()
    mesh = model.square(unlit(1, 1, 1, 1))
    for layer in range(9):
        model.node(mesh=mesh, translation=[1 if layer else -1, 1.4, -layer / 100])
    picture = draw(model.save(), "--show", "overdraw")
    assert at(picture, -1, 1.4)[:3].argmax() == 2 and at(picture, 1, 1.4)[:3].argmax() == 0
    assert at(picture, 0, 1.4)[:3].max() == 0


def test_windows_paths_and_missing_textures() -> None:
    Path("Мій Model/Textures").mkdir(parents=True)
    save_png("Мій Model/Textures/Red Paint.PNG", [[[1, 0, 0]]])
    Path("Мій Model/Paint.MTL").write_text(
        "newmtl a\r\nmap_Kd C:\\Users\\me\\textures\\red paint.png\r\nnewmtl b\r\nmap_Kd gone.png\r\n")
    Path("Мій Model/A Thing.OBJ").write_text(
        "mtllib paint.mtl\r\nv -1 -1 0\r\nv 1 -1 0\r\nv 0 1 0\r\nvt 0 0\r\nusemtl a\r\nf 1/1 2/1 3/1\r\n")
    result = pewter("render", "Мій Model/A Thing.OBJ", "-o", "out.npy", *CAMERA, *PLAIN)
    assert "warning" in result.stderr and "gone.png" in result.stderr and "red" not in result.stderr
    red, green, _ = at(np.load("out.npy"), 0, 0)
    assert red > 10 * green


def test_bad_input_leaves_the_output_alone() -> None:
    model = Gltf()
    model.node(mesh=model.square({}))
    Path("cut.gltf").write_text(Path(model.save()).read_text()[:99])
    model.root["extensionsRequired"] = ["KHR_gaussian_splatting"]
    Path("out.png").write_text("before")
    Path("huge.off").write_text("OFF\n353535235358 6 0\n0 0 0\n")
    for arguments, status, words in [(["none.obj"], 1, "none.obj"), (["cut.gltf"], 1, "not valid JSON"),
                                     ([model.save("splats.gltf")], 3, "KHR_gaussian_splatting"),
                                     (["model.gltf", "--animation", "run"], 1, "no animation 'run'"),
                                     (["huge.off"], 1, "header claims"),
                                     (["--exposure", "bright"], 2, "--exposure"),
                                     (["--stats", "no/folder.json"], 1, "no/folder.json")]:
        assert words in pewter("render", *arguments, "-o", "out.png", status=status).stderr
    assert Path("out.png").read_text() == "before"


def test_the_built_in_scene_at_any_size_and_over_time() -> None:
    pewter("render", "-o", "dot.png", "--size", "1x1", "--aa", "fxaa")
    pewter("render", "-o", "film.npy", "--size", "48x27", "--frames", "2", "--turntable",
           "--aa", "none", "--stats", "stats.json")
    front, back = np.load("film-0001.npy"), np.load("film-0002.npy")
    assert front.shape == (27, 48, 3) and .1 < front.mean() < .5 and .1 < back.mean() < .5
    assert np.abs(front - back).mean() > .05
    assert json.loads(Path("stats.json").read_text())["heap"]["bytesSaved"] > 0


def test_a_shader_is_drawn_full_screen() -> None:
    Path("toy.metal").write_text("""
        struct Inputs { float2 resolution; float time; float gain; };
        fragment float4 toy(float4 at [[position]], constant Inputs &in) {
            return float4(at.xy / in.resolution, in.time * in.gain, 1);
        }""")
    pewter("render", "toy.metal", "-o", "out.npy", "--size", "4x2", "--time", "3", "--set", "gain=2")
    assert_allclose(np.load("out.npy")[1, 0], [.125, .75, 6])


@pytest.mark.parametrize("smoothing", ["none", "msaa"])
def test_a_polished_floor_mirrors_a_lamp_and_a_rough_one_does_not(smoothing: str) -> None:
    np.save("dark.npy", np.zeros((2, 4, 3), np.float32))
    model = Gltf()
    model.node(mesh=model.square(unlit(1, 1, 1, 1)), translation=[0, -.5, 0], scale=[3.6, 1, 1])
    for x, roughness in (-1, 0), (1, .6):
        metal = {"pbrMetallicRoughness": {"baseColorFactor": [.8, .4, .1, 1], "roughnessFactor": roughness}}
        model.node(mesh=model.square(metal), translation=[x, -1, 3], scale=[2, 6, 1],
                   rotation=[-.5 ** .5, 0, 0, .5 ** .5])
    picture = draw(model.save(), "--env", "dark.npy", "--aa", smoothing, "--reflections")
    # Schlick's Fresnel term, at the angle of the ray to where the floor shows that point.
    grazing = (1 - 1.55 / np.hypot(10, 1.55)) ** 5
    assert_allclose(at(picture, -1, -1.55)[:3], grazing + (1 - grazing) * np.array([.8, .4, .1]), atol=.1)
    assert at(picture, 1, -1.55)[:3].max() == 0
    assert at(draw("model.gltf", "--env", "dark.npy"), -1, -1.55)[:3].max() == 0


def test_depth_of_field_keeps_the_target_sharp_or_what_it_is_told_to() -> None:
    model = Gltf()
    model.node(mesh=model.square(unlit(1, 1, 1, 1)), translation=[0, 0, -10], scale=[2, 2, 2])
    sharp = draw(model.save())
    assert_allclose(draw("model.gltf", "--dof", "6", "--focus", "20")[15:25, 15:25], sharp[15:25, 15:25])
    # At twice the focus distance the radius is half of --dof, and the square is 10 pixels wide.
    row = draw("model.gltf", "--dof", "6")[20, :, 3]
    assert row[:11].max() == 0 and 0 < row[13] < row[14] < .5 < row[15] < row[16] < 1


@pytest.mark.parametrize("kind", ["directional", "point"])
def test_lights_of_any_strength_are_well_exposed(kind: str) -> None:
    for intensity in .01, 500, 1e5:
        model = Gltf()
        model.node(mesh=model.square(CHALK))
        model.node(mesh=model.square(unlit(.5, .5, .5, 1)), translation=[1.4, 0, 0])
        lamp = {"type": kind, "color": [1, .8, .1], "intensity": intensity}
        model.root["extensions"] = {"KHR_lights_punctual": {"lights": [lamp]}}
        model.node(translation=[0, 0, 2], extensions={"KHR_lights_punctual": {"light": 0}})
        pewter("render", model.save(), "-o", "out.npy", "--tonemap", "none", "--aa", "none", *CAMERA)
        red, _, blue = at(np.load("out.npy"), 0, 0)
        # From 1 to 1.5 lux, and a little of the studio, on a surface that reflects half.
        assert .5 / np.pi < red < 1 / np.pi and blue < .5 * red
        assert_allclose(at(np.load("out.npy"), 1.4, 0), .5, rtol=.02)


def test_what_holds_a_lamp_does_not_set_the_exposure() -> None:
    model = lit_wall({"type": "point"})
    model.root["nodes"][1] |= {"translation": [0, 0, 2.01], "scale": [.05] * 3}  # Just behind the lamp.
    pewter("render", model.save(), "-o", "out.npy", "--tonemap", "none", "--aa", "none", *CAMERA)
    assert .5 / np.pi < at(np.load("out.npy"), .5, 0)[0] < 1.5 / np.pi


def test_bright_lights_are_dimmed_to_suit_a_panorama_of_any_strength() -> None:
    def red_over_blue(lux: float, panorama: float, *options: str) -> float:
        """The sun is red and the panorama blue."""
        model = lit_wall({"type": "directional", "color": [1, 0, 0]})
        model.root["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = lux
        np.save("blue.npy", np.full((2, 4, 3), [0, 0, panorama], np.float32))
        pewter("render", model.save(), "-o", "out.npy", "--env", "blue.npy", "--tonemap", "none",
               "--aa", "none", "--no-ssao", "--bloom", "0", *CAMERA, *options)
        red, _, blue = at(np.load("out.npy"), -1, 0)
        return float(red / blue)

    most = 4 * .0722  # Four times the panorama's luminance.
    assert_allclose([red_over_blue(1e5, 1), red_over_blue(500, .1), red_over_blue(500, 2000),
                     red_over_blue(500, 1, "--exposure", "-8")],
                    [most, most, 500 / 2000 / np.pi, 500 / np.pi], rtol=.05)


@pytest.mark.parametrize("kind", ["directional", "point"])
def test_a_face_that_is_culled_casts_no_shadow(kind: str) -> None:
    for is_double_sided in False, True:
        model = lit_wall({"type": kind}, doubleSided=is_double_sided)
        model.root["nodes"][1]["rotation"] = [0, 1, 0, 0]
        # From above, so that the square does not hide the wall behind it.
        picture = draw(model.save(), "--env", "dark.npy", "--eye", "0,7,7")
        assert (at(picture, .62, 0)[0] == 0) == is_double_sided


@pytest.mark.parametrize("kind", ["directional", "point"])
def test_light_enters_a_room_through_the_wall_that_is_seen_through(kind: str) -> None:
    for is_double_sided in False, True:
        model = lit_wall({"type": kind})
        # The far wall, and a near one that faces it.
        walls = [[4 * x, 4 * y, -4] for x, y, _ in SQUARE] + [[-4 * x, 4 * y, 1] for x, y, _ in SQUARE]
        model.root["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = model.accessor(walls)
        model.root["materials"][0]["doubleSided"] = is_double_sided
        model.root["nodes"][:2] = [{"mesh": 0}, {}]
        picture = draw(model.save(), "--env", "dark.npy", "--eye", "-10,0,0", "--target", "1,0,-4")
        assert (at(picture, 0, 0)[0] == 0) == is_double_sided and at(picture, 0, 0)[3] == 1


@pytest.mark.parametrize("lens, width", [({"perspective": {"yfov": 2 * np.arctan(.2)}}, 10),
                                         ({"orthographic": {"xmag": 2, "ymag": 2}}, 20)])
def test_a_models_camera_keeps_its_roll_its_projection_and_its_planes(lens: Any, width: int) -> None:
    model = Gltf()
    for place in [0, 0, 8], [2, 0, -10], [-2, 0, -30]:
        model.node(mesh=model.square(unlit(1, 1, 1, 1)), translation=place, scale=[2, 2, 2])
    (kind, values), = lens.items()
    camera = model.add("cameras", name="tilted", type=kind, **{kind: values | {"znear": 3, "zfar": 30}})
    model.node(camera=camera, translation=[0, 0, 10], rotation=[0, 0, .5 ** .5, .5 ** .5])
    # The camera's top is to the left, so what is to the right is seen below.
    wanted = np.zeros((40, 40))
    wanted[20 + width // 2:20 + 3 * width // 2, 20 - width // 2:20 + width // 2] = 1
    assert np.array_equal(draw(model.save(), "--camera", "tilted")[..., 3], wanted)
    assert "0 'tilted'" in pewter("render", "model.gltf", "-o", "out.png", "--camera", "1", status=1).stderr
