"""glTF's material extensions, against the formulas of their specifications worked out in NumPy."""
import os
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gltf import PLAIN, SQUARE, Gltf, Picture, at, draw, unlit
from support import pewter

DEVICE = ["--device", os.environ.get("PEWTER_TEST_DEVICE", "cpu")]
Material = dict[str, Any]
BASE = np.array([.6, .4, .2])
ROUGHNESS = .6
# The squares lie flat on z = 0, and a parallel view and a sun meet them all at the same angles.
NORMAL = np.array([0., 0, 1])
EYE = np.array([0, np.sin(.6), np.cos(.6)])
LIGHT = np.array([.48, -.36, .8])
HALF_WAY = (EYE + LIGHT) / np.linalg.norm(EYE + LIGHT)
TEXEL = np.array([204, 153, 102, 51])
LINEAR = TEXEL / 255
COLOR = ((LINEAR[:3] + .055) / 1.055) ** 2.4
BUMP = np.array([200, 30, 200])
MAP = {"index": 0}


def material(color: Any = BASE, metallic: float = 0, roughness: float = ROUGHNESS, **layers: Any) -> Material:
    return {"pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": metallic,
                                     "roughnessFactor": roughness},
            "extensions": {f"KHR_materials_{name}": values for name, values in layers.items()}}


def facing(direction: Any) -> list[float]:
    """The rotation that takes +z to a direction."""
    quaternion = np.array([*np.cross(NORMAL, direction), 1 + direction[2]])
    return list(quaternion / np.linalg.norm(quaternion))


def start_model(eye: Any) -> Gltf:
    model = Gltf()
    for name, texel in ("texel.npy", TEXEL), ("bump.npy", BUMP):
        np.save(name, np.array([[texel]], np.uint8))
        model.add("textures", source=model.add("images", uri=name))
    lens = {"xmag": 2, "ymag": 2, "znear": 0, "zfar": 99}
    model.node(camera=model.add("cameras", type="orthographic", orthographic=lens), rotation=facing(eye),
               translation=list(10 * eye))
    return model


def add_square(model: Gltf, surface: Material, **node: Any) -> None:
    mesh = model.square(surface, NORMAL=model.accessor([NORMAL] * 6),
                        TEXCOORD_0=model.accessor([[x, -y] for x, y, _ in SQUARE]))
    model.node(mesh=mesh, **node)


def look(model: Gltf, surroundings: float = 0, *options: str) -> Picture:
    np.save("even.npy", np.full((2, 4, 3), surroundings, np.float32))
    return draw(model.save(), "--camera", "0", "--env", "even.npy", *DEVICE, *options)


def shade(materials: list[Material], light: Any = LIGHT, surroundings: float = 0) -> Picture:
    """Returns the colour of each material under a sun of 1 lux, or in uniform surroundings."""
    model = start_model(EYE)
    places = [(index % 5 * .8 - 1.6, index // 5 * .8 - 1.6) for index in range(len(materials))]
    for surface, place in zip(materials, places):
        add_square(model, surface, translation=[*place, 0], scale=[.6] * 3)
    if not surroundings:
        model.root["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
        model.node(rotation=facing(light), extensions={"KHR_lights_punctual": {"light": 0}})
    picture = look(model, surroundings)
    return np.array([at(picture, x, y * EYE[2])[:3] for x, y in places])


def ggx(along: float, across: float, turn: float = 0, normal: Any = NORMAL) -> Any:
    """The microfacet BRDF with no Fresnel term, times the light's cosine."""
    tangent = np.cross([-np.sin(turn), np.cos(turn), 0], normal)
    tangent /= np.linalg.norm(tangent)
    axes, alphas = np.array([tangent, np.cross(normal, tangent), normal]), np.array([along, across, 1])
    eye, light = axes @ EYE, axes @ LIGHT
    density = 1 / (np.pi * along * across * np.sum((axes @ HALF_WAY / alphas) ** 2) ** 2)
    masking = light[2] * np.linalg.norm(eye * alphas) + eye[2] * np.linalg.norm(light * alphas)
    return density * .5 / masking * light[2]


def schlick(head_on: Any, cosine: Any = EYE @ HALF_WAY) -> Any:
    return head_on + (1 - head_on) * (1 - cosine) ** 5


def dielectric(head_on: Any = .04, weight: float = 1, alpha: float = ROUGHNESS ** 2) -> Any:
    fresnel = weight * schlick(head_on)
    return (1 - np.max(fresnel)) * BASE / np.pi * LIGHT[2] + fresnel * ggx(alpha, alpha)


def coated(weight: float, roughness: float, normal: Any = NORMAL, glow: float = 0) -> Any:
    share = weight * schlick(.04, EYE @ normal)
    return (1 - share) * (dielectric() + glow) + share * ggx(roughness ** 2, roughness ** 2, normal=normal)


def brushed(strength: float, turn: float) -> Any:
    alpha = ROUGHNESS ** 2
    return schlick(BASE) * ggx(alpha + (1 - alpha) * strength ** 2, alpha, turn)


def charlie(roughness: float, light: Any) -> Any:
    alpha = roughness ** 2
    a, b, c, d, e = (rough + (smooth - rough) * (1 - alpha) ** 2 for rough, smooth in
                     [(21.5473, 25.3245), (3.82987, 3.32435), (.19823, .16801), (-1.9776, -1.27393),
                      (-4.32054, -4.85967)])

    def fit(x: Any) -> Any:
        return a / (1 + b * x ** c) + d * x + e

    def hidden(x: Any) -> Any:
        return np.exp(np.where(x < .5, fit(x), 2 * fit(.5) - fit(1 - x)))
    half_way = (light + EYE) / np.linalg.norm(light + EYE, axis=-1, keepdims=True)
    density = (2 + 1 / alpha) * (1 - half_way[..., 2] ** 2) ** (.5 / alpha) / (2 * np.pi)
    return density / (4 * EYE[2] * (1 + hidden(EYE[2]) + hidden(light[..., 2])))


def with_sheen(color: Any, roughness: float) -> Any:
    z, angle = np.meshgrid((np.arange(100) + .5) / 100, np.arange(100) * np.pi / 50)
    sky = np.stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z], -1)
    albedo = 2 * np.pi * charlie(roughness, sky).mean()
    return color * charlie(roughness, LIGHT) + (1 - color.max() * albedo) * dielectric()


def test_each_layer_reflects_a_light_as_its_formula_says() -> None:
    tint = np.array([9., 4, 30])
    bent = (2 * BUMP / 255 - 1) * [.5, .5, 1]
    cases = [
        (material(ior={"ior": 3}), dielectric(.25)),
        (material(ior={"ior": 0}), dielectric(1.)),
        (material(specular={"specularFactor": .5, "specularColorFactor": list(tint)}),
         dielectric(np.minimum(.04 * tint, 1), .5)),
        (material(ior={"ior": 9}, specular={"specularTexture": MAP, "specularColorTexture": MAP}),
         dielectric(.64 * COLOR, LINEAR[3])),
        (material(metallic=1, pbrSpecularGlossiness={"diffuseFactor": [*BASE, 1], "glossinessFactor": .9,
                                                     "specularGlossinessTexture": MAP}),
         dielectric(COLOR, alpha=(1 - .9 * LINEAR[3]) ** 2)),
        (material(clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": .5}), coated(1, .5)),
        (material(clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": .8, "clearcoatTexture": MAP,
                             "clearcoatRoughnessTexture": MAP}), coated(LINEAR[0], .8 * LINEAR[1])),
        (material(clearcoat={"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": 1, "scale": .5}})
         | {"emissiveFactor": [1, 1, 1]}, coated(1, .06, bent / np.linalg.norm(bent), glow=1)),
        (material(metallic=1, anisotropy={"anisotropyStrength": .8}), brushed(.8, 0)),
        (material(metallic=1, anisotropy={"anisotropyStrength": .8, "anisotropyRotation": 2}),
         brushed(.8, 2)),
        (material(metallic=1, anisotropy={"anisotropyStrength": 1, "anisotropyRotation": 1,
                                          "anisotropyTexture": MAP}),
         brushed(LINEAR[2], 1 + np.arctan2(2 * LINEAR[1] - 1, 2 * LINEAR[0] - 1))),
        (material(sheen={"sheenColorFactor": [.2, .5, 1], "sheenRoughnessFactor": .9}),
         with_sheen(np.array([.2, .5, 1]), .9)),
        (material(sheen={"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 1, "sheenColorTexture": MAP,
                         "sheenRoughnessTexture": MAP}), with_sheen(COLOR, LINEAR[3])),
    ]
    assert_allclose(shade([case[0] for case in cases]), [case[1] for case in cases], rtol=.01)


def film_color(thickness: float, ior: float, base_ior: float) -> Any:
    """Airy's sum at each wavelength, seen through Wyman, Sloan and Shirley's fit to the CIE curves."""
    waves = np.arange(380., 780)

    def bump(height: float, centre: float, left: float, right: float) -> Any:
        return height * np.exp(-.5 * ((waves - centre) / np.where(waves < centre, left, right)) ** 2)
    curves = np.array([bump(1.056, 599.8, 37.9, 31) + bump(.362, 442, 16, 26.7)
                       - bump(.065, 501.1, 20.4, 26.2),
                       bump(.821, 568.8, 46.9, 40.5) + bump(.286, 530.9, 16.3, 31.1),
                       bump(1.217, 437, 11.8, 36) + bump(.681, 459, 26, 13.8)])
    inner = np.sqrt(1 - (1 - EYE[2] ** 2) / ior ** 2)
    top, bottom = (1 - ior) / (1 + ior), (ior - base_ior) / (ior + base_ior)
    delay = np.exp(4j * np.pi * ior * thickness * inner / waves)
    spectrum = np.abs((top + bottom * delay) / (1 + top * bottom * delay)) ** 2
    to_srgb = np.array([[3.2406, -1.5372, -.4986], [-.9689, 1.8758, .0415], [.0557, -.204, 1.057]])
    return np.maximum(to_srgb @ (curves @ spectrum / curves.sum(1)) / to_srgb.sum(1), 0)


def test_a_thin_film_has_the_colour_of_its_spectrum() -> None:
    films = [({"iridescenceThicknessMaximum": 300, "iridescenceIor": 2}, film_color(300, 2, 1.5)),
             ({"iridescenceThicknessMaximum": 220, "iridescenceIor": 2}, film_color(220, 2, 1.5)),
             ({"iridescenceThicknessTexture": MAP, "iridescenceTexture": MAP, "iridescenceIor": 2},
              LINEAR[0] * film_color(100 + 300 * LINEAR[1], 2, 1.5) + (1 - LINEAR[0]) * schlick(.04)),
             ({"iridescenceThicknessMaximum": 0}, np.full(3, schlick(.04)))]
    # The extension has a coarser fit to those curves, and Schlick's to Fresnel's equations.
    colors = shade([material([0, 0, 0], iridescence={"iridescenceFactor": 1} | film) for film, _ in films])
    assert_allclose(colors / ggx(ROUGHNESS ** 2, ROUGHNESS ** 2), [color for _, color in films], atol=.03)


def test_no_layer_gains_or_loses_the_light_of_even_surroundings() -> None:
    layers: list[dict[str, Any]] = [
        {"ior": {"ior": 2.4}}, {"clearcoat": {"clearcoatFactor": 1}},
        {"transmission": {"transmissionFactor": .7}},
        {"sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": .5}},
        {"anisotropy": {"anisotropyStrength": 1}},
        {"diffuse_transmission": {"diffuseTransmissionFactor": .5}}]
    assert_allclose(shade([material([1, 1, 1], **each) for each in layers], surroundings=2), 2, rtol=.01)


def test_a_light_behind_a_thin_surface_shines_through() -> None:
    leaf = {"diffuseTransmissionFactor": 1, "diffuseTransmissionTexture": MAP,
            "diffuseTransmissionColorTexture": MAP}
    colors = shade([material(), material(transmission={"transmissionFactor": 1}),
                    material(diffuse_transmission=leaf)], LIGHT * [1, 1, -1])
    entering = 1 - schlick(.04)
    assert_allclose(colors, [[0, 0, 0], entering * BASE * ggx(ROUGHNESS ** 2, ROUGHNESS ** 2),
                             entering * LINEAR[3] * COLOR / np.pi * LIGHT[2]], rtol=.01)


def glass(color: Any = (1, 1, 1), roughness: float = 0, **layers: Any) -> Material:
    """A material that reflects nothing, so that all the light is transmitted."""
    return material(color, 0, roughness,
                    **{"transmission": {"transmissionFactor": 1}, "specular": {"specularFactor": 0}} | layers)


@pytest.mark.parametrize("smoothing", ["none", "msaa"])
def test_glass_tints_and_absorbs_what_is_behind_it(smoothing: str) -> None:
    volume = {"thicknessFactor": .5, "attenuationDistance": .25, "attenuationColor": list(BASE)}
    cases = [(glass(BASE), 1, BASE),
             (glass(transmission={"transmissionFactor": .5, "transmissionTexture": MAP}), 1, [.4] * 3),
             (glass(volume=volume), 1, BASE ** 2),
             (glass(volume=volume), .25, BASE ** .5),
             (glass(volume=volume | {"thicknessTexture": MAP}), 1, BASE ** (2 * LINEAR[1]))]
    model = start_model(NORMAL)
    add_square(model, unlit(1, 1, 1, 1), translation=[0, 0, -2], scale=[4, 4, 1])
    add_square(model, unlit(0, 0, 0, .5, alphaMode="BLEND"), translation=[0, 1, -1], scale=[4, .5, 1])
    add_square(model, unlit(0, 0, 0, .75, alphaMode="BLEND"), translation=[0, -1, 1], scale=[4, .5, 1])
    for index, (surface, depth, _) in enumerate(cases):
        add_square(model, surface, translation=[.8 * index - 1.6, 0, 0], scale=[.6, 3, depth])
    picture = look(model, 0, "--aa", smoothing)
    for y, dimming in (0, 1), (1, .5), (-1, .25):
        assert_allclose([at(picture, .8 * index - 1.6, y)[:3] / dimming for index in range(len(cases))],
                        [color for _, _, color in cases], rtol=.01)


def test_a_volume_that_is_scaled_flat_absorbs_nothing() -> None:
    model = start_model(EYE)
    clear = {"transmissionFactor": 1}
    dark = {"thicknessFactor": 1, "attenuationDistance": 1, "attenuationColor": [.1, .1, .1]}
    add_square(model, material(transmission=clear, volume=dark), translation=[-1, 0, 0], scale=[1, 1, 0])
    add_square(model, material(transmission=clear), translation=[1, 0, 0])
    picture = look(model, 1)
    assert_allclose(at(picture, -1, 0), at(picture, 1, 0), rtol=.01)


def test_a_volume_bends_each_colour_by_snells_law() -> None:
    model = start_model(EYE)
    # A wall square to the view, whose brightness is its height in the picture.
    wall = model.square(unlit(1, 1, 1, 1), COLOR_0=model.accessor([[y + .5] * 3 for _, y, _ in SQUARE]))
    model.node(mesh=wall, rotation=facing(EYE), translation=list(-5 * EYE), scale=[4, 4, 1])
    volume = {"thicknessFactor": 3}
    add_square(model, glass(ior={"ior": 2}), translation=[-1.2, 0, 0])
    add_square(model, glass(ior={"ior": 2}, volume=volume))
    add_square(model, glass(ior={"ior": 2}, volume=volume, dispersion={"dispersion": 20}),
               translation=[1.2, 0, 0])
    picture = look(model)
    shifts = [4 * (at(picture, x, 0) - at(picture, -1.9, 0))[:3] for x in (-1.2, 0, 1.2)]
    iors = np.array([[1, 1, 1], [2, 2, 2], [1.5, 2, 2.5]])
    assert_allclose(shifts, 3 * np.sin(.6 - np.arcsin(np.sin(.6) / iors)), atol=.01)


def test_rough_glass_blurs_more_as_its_index_rises_from_that_of_air() -> None:
    model = start_model(NORMAL)
    add_square(model, unlit(1, 1, 1, 1), translation=[2, 0, -1], scale=[4, 4, 1])
    for row, (roughness, ior) in enumerate([(0, 1.5), (.7, 1), (.7, 1.5), (.7, 2.4)]):
        add_square(model, glass(roughness=roughness, ior={"ior": ior}), translation=[0, 1.5 - row, 0],
                   scale=[4, 1, 1])
    smooth, air, common, diamond = look(model)[5::10, :, 0]
    assert_allclose([smooth, air], [[0] * 20 + [1] * 20] * 2, atol=.01)
    assert 0 < common[:20].sum() < diamond[:20].sum() and diamond[:20].sum() > .5


# Lavapipe takes a second for each pipeline, so CI runs only this test on it.
@pytest.mark.skipif(DEVICE[1] == "cpu", reason="it compares another device with the CPU device")
def with_every_layer(**last_maps: Any) -> Material:
    """A material with twelve texture maps. `last_maps` can add the remaining two."""
    return material(
        ior={"ior": 1.8}, dispersion={"dispersion": 5},
        specular={"specularTexture": MAP, "specularColorTexture": MAP},
        transmission={"transmissionFactor": .3, "transmissionTexture": MAP},
        volume={"thicknessFactor": 1, "thicknessTexture": MAP, "attenuationDistance": 1,
                "attenuationColor": list(BASE)},
        clearcoat={"clearcoatFactor": 1, "clearcoatTexture": MAP, "clearcoatRoughnessTexture": MAP,
                   "clearcoatNormalTexture": {"index": 1}},
        sheen={"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": .7, "sheenColorTexture": MAP,
               "sheenRoughnessTexture": MAP},
        iridescence={"iridescenceFactor": 1, "iridescenceTexture": MAP, "iridescenceThicknessTexture": MAP},
        anisotropy={"anisotropyStrength": 1, "anisotropyTexture": MAP},
        diffuse_transmission={"diffuseTransmissionFactor": 1, **last_maps})


LAST_MAPS = {"diffuseTransmissionTexture": MAP, "diffuseTransmissionColorTexture": MAP}


def test_all_layers_together_come_out_as_on_the_cpu_device() -> None:
    model = start_model(EYE)
    add_square(model, with_every_layer(**LAST_MAPS))
    model.root["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
    model.node(rotation=facing(LIGHT), extensions={"KHR_lights_punctual": {"light": 0}})
    assert_allclose(at(look(model, .2), 0, 0), at(look(model, .2, "--device", "cpu"), 0, 0), rtol=.01)


def test_maps_are_read_past_the_last_sampler() -> None:
    factors = with_every_layer(diffuseTransmissionFactor=LINEAR[3],
                               diffuseTransmissionColorFactor=list(COLOR))
    mapped, unmapped = shade([with_every_layer(**LAST_MAPS), factors], light=-LIGHT)
    assert mapped.max() > .005
    assert_allclose(mapped, unmapped, rtol=.01)

    model = start_model(EYE)
    clamped = {"index": model.add("textures", source=0, sampler=model.add("samplers", wrapS=33071))}
    add_square(model, with_every_layer(diffuseTransmissionTexture=MAP,
                                       diffuseTransmissionColorTexture=clamped))
    warning, = pewter("render", model.save(), "-o", "out.png", "--size", "4x4", "--show",
                      "overdraw").stderr.splitlines()
    assert "diffuseTransmissionColorTexture is filtered and wrapped as the map before it" in warning


def test_a_variant_is_chosen_by_name_or_index() -> None:
    model = Gltf()
    model.node(mesh=model.square(unlit(1, 0, 0, 1)))
    variants = [{"name": name} for name in ("sea", "grass", "unused")]
    model.root["extensions"] = {"KHR_materials_variants": {"variants": variants}}
    mappings = [{"material": model.add("materials", **unlit(0, index, 1 - index, 1)), "variants": [index]}
                for index in (0, 1)]
    primitive = model.root["meshes"][0]["primitives"][0]
    primitive["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
    choices = [[], ["--variant", "sea"], ["--variant", "1"], ["--variant", "unused"]]
    assert [at(draw(model.save(), *choice), 0, 0)[:3].argmax() for choice in choices] == [0, 2, 1, 0]
    message = pewter("render", "model.gltf", "-o", "out.png", "--variant", "sky", status=1).stderr
    assert "no variant 'sky'; it has 0 'sea', 1 'grass'" in message


def test_pointers_animate_materials_lights_cameras_and_visibility() -> None:
    model = start_model(NORMAL)
    np.save("halves.npy", np.array([[[255, 0, 0], [0, 255, 0]]], np.uint8))
    halves = model.add("textures", source=model.add("images", uri="halves.npy"),
                       sampler=model.add("samplers", magFilter=9728))
    add_square(model, material(specular={"specularFactor": 1}), translation=[-2, 0, 0])
    add_square(model, unlit(1, 1, 1, 1) | {"pbrMetallicRoughness": {"baseColorTexture": {"index": halves}}})
    add_square(model, unlit(1, 1, 1, 1), translation=[2, 0, 0])
    child = model.add("nodes", mesh=2, translation=[0, 2, 0])
    model.node(children=[child], extensions={"KHR_node_visibility": {"visible": False}})
    model.root["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
    for is_visible in True, False:
        model.node(extensions={"KHR_lights_punctual": {"light": 0},
                               "KHR_node_visibility": {"visible": is_visible}})
    tracks = {"/cameras/0/orthographic/ymag": [2, 6],
              "/materials/0/pbrMetallicRoughness/baseColorFactor": [[1, 0, 0, 1], [0, 0, 1, 1]],
              "/materials/0/extensions/KHR_materials_specular/specularFactor": [0, 0],
              "/materials/1/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset":
                  [[0, 0], [1, 0]],
              "/extensions/KHR_lights_punctual/lights/0/intensity": [0, 2 * np.pi],
              "/nodes/3/extensions/KHR_node_visibility/visible": [0, 0],
              "/materials/0/doubleSided": [0, 0]}
    model.add("animations",
              samplers=[{"input": model.accessor([0, 2]), "output": model.accessor(keys)}
                        for keys in tracks.values()],
              channels=[{"sampler": index,
                         "target": {"path": "pointer",
                                    "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}}
                        for index, pointer in enumerate(tracks)])
    picture = look(model, 0, "--time", "1")  # The view is now twice as wide.
    assert_allclose([at(picture, x, y) for x, y in [(-1, 0), (.15, 0), (1, 0), (0, 1)]],
                    [[.5, 0, .5, 1], [0, 1, 0, 1], [0, 0, 0, 0], [0, 0, 0, 0]], atol=.005)
    warnings = pewter("render", "model.gltf", "-o", "out.npy", "--size", "1x1", *PLAIN).stderr.splitlines()
    assert len(warnings) == 1 and 'channels[6].target names "/materials/0/doubleSided"' in warnings[0]
