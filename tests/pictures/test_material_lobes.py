"""The lobes' physics, through `predict_color`, and that pictures agree with it."""

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose

from optics import unit
from swatches import NOISE, Swatches

ORIGIN = (0, 0, 0)
UP = (0, 0, 1)
# Irradiance 1 from straight above, and nothing else.
SUN = {"sun.direction": (0, 0, -1), "sun.intensity": 1, "sun.color": (1, 1, 1)}
SUN |= {"environment.intensity": 0}
FURNACE = {"sun.enabled": False} | oriel.Environments.uniform()
BASE = np.array([0.8, 0.3, 0.1])
NO_HIGHLIGHT = {"specular_mode": "disabled"}
LOBES = {
    "dielectric": {},
    "metal": {"metallic": 1},
    "schlick_ggx": {"specular_mode": "schlick_ggx"},
    "schlick_ggx metal": {"specular_mode": "schlick_ggx", "metallic": 1},
    "lambert": NO_HIGHLIGHT,
    "burley": NO_HIGHLIGHT | {"diffuse_mode": "burley"},
    "lambert_wrap": NO_HIGHLIGHT | {"diffuse_mode": "lambert_wrap"},
    "subsurface": NO_HIGHLIGHT | {"subsurface": 1},
    "anisotropy": {"metallic": 1, "anisotropy": 0.4},
    "clearcoat": {"clearcoat": 1, "clearcoat_roughness": 0.4},
    "sheen": {"sheen_color": (1, 1, 1), "sheen_roughness": 0.5},
    "iridescence": {"metallic": 1, "iridescence": 1},
    "simple": {"shading_model": "simple", "metallic": 1},
}


def response(fields, to_eye, to_light):
    """The BSDF times the cosine, about the normal +Z. Each light is turned to the sun."""
    to_eye, to_light = np.broadcast_arrays(np.atleast_2d(to_eye), np.atleast_2d(to_light))
    across = unit(np.cross(to_light, (0.6, 0.8, 1e-3)))
    turn = np.stack([across, np.cross(to_light, across), to_light], axis=1)
    eye = np.einsum("nij,nj->ni", turn, to_eye)
    return oriel.predict_color(fields, ORIGIN, turn[..., 2], eye, SUN, tangents=turn[..., 0])


def directions(count, seed):
    random = np.random.default_rng(seed).normal(size=(count, 3))
    random[:, 2] = np.abs(random[:, 2]) + 0.2
    return unit(random)


def whole_sphere(count):
    z = 1 - (2 * np.arange(count) + 1) / count
    turn = np.arange(count) * np.pi * (3 - 5**0.5)
    return np.column_stack(
        [np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z]
    )


@pytest.mark.parametrize("lobe", LOBES)
@pytest.mark.parametrize("roughness", [0.1, 0.5, 1])
def test_a_white_body_vanishes_in_a_white_furnace(lobe, roughness):
    fields = LOBES[lobe] | {"roughness": roughness}
    assert_allclose(
        oriel.predict_color(fields, ORIGIN, UP, directions(200, 1), FURNACE), 1, atol=0.01
    )


@pytest.mark.parametrize("lobe", LOBES)
def test_lights_from_all_sides_add_up_to_that_furnace(lobe):
    # Schlick's model loses the bounces between microfacets, and Burley's gains a little.
    least = 0.8 if "schlick" in lobe or lobe == "simple" else 0.93
    lights = whole_sphere(20000)
    to_eye = unit(np.array([0.5, 0.2, 1]))
    total = 4 * np.pi * response(LOBES[lobe], to_eye, lights).mean(axis=0)
    assert np.all((least < total) & (total < 1.04)), total


@pytest.mark.parametrize(
    "lobe", ["schlick_ggx", "schlick_ggx metal", "lambert", "burley", "simple"]
)
def test_a_lobe_is_reciprocal(lobe):
    a, b = directions(500, 2), directions(500, 3)
    fields = LOBES[lobe] | {"base_color": tuple(BASE)}
    assert_allclose(response(fields, a, b) / b[:, 2:], response(fields, b, a) / a[:, 2:], rtol=1e-3)


@pytest.mark.parametrize(
    "fields",
    [
        {"metallic": 1, "base_color": (1, 1, 1)},
        {"metallic": 1, "base_color": (1, 1, 1), "anisotropy": 0.7},
        {"base_color": (0, 0, 0), "ior": 1, "clearcoat": 1, "clearcoat_roughness": 0.5},
        {"base_color": (0, 0, 0), "ior": 1, "sheen_color": (1, 1, 1), "sheen_roughness": 0.6},
    ],
    ids=["ggx", "anisotropy", "clearcoat", "sheen"],
)
def test_a_lobe_is_reciprocal_but_for_its_restored_energy(fields):
    """That gain follows the eye's direction alone, so it cancels around a triangle."""
    a, b, c = (directions(500, seed) for seed in (4, 5, 6))
    one_way = response(fields, a, b) * response(fields, b, c) * response(fields, c, a)
    other_way = response(fields, b, a) * response(fields, c, b) * response(fields, a, c)
    assert_allclose(one_way, other_way, rtol=2e-3, atol=1e-20)


@pytest.mark.parametrize(("metallic", "roughness"), [(0, 0.5), (1, 0.35), (0.4, 1), (0, 0)])
def test_lambert_with_schlick_ggx_is_the_textbook_model(metallic, roughness):
    v, light = directions(500, 7), directions(500, 8)
    h = unit(v + light)
    cos_v, cos_l, cos_h = v[:, 2:], light[:, 2:], h[:, 2:]
    r = max(roughness, 0.04)
    f0 = 0.04 + (BASE - 0.04) * metallic
    fresnel = f0 + (1 - f0) * (1 - np.sum(v * h, axis=1, keepdims=True)) ** 5
    distribution = r**4 / (np.pi * (cos_h**2 * (r**4 - 1) + 1) ** 2)
    k = (r + 1) ** 2 / 8
    geometry = cos_v / (cos_v * (1 - k) + k) * cos_l / (cos_l * (1 - k) + k)
    specular = distribution * geometry * fresnel / (4 * cos_v * cos_l)
    expected = ((1 - fresnel) * (1 - metallic) * BASE / np.pi + specular) * cos_l
    fields = {"base_color": tuple(BASE), "metallic": metallic, "roughness": roughness}
    modes = {"diffuse_mode": "lambert", "specular_mode": "schlick_ggx"}
    assert_allclose(response(fields | modes, v, light), expected, rtol=1e-3)


def at(degrees):
    return (np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees)))


@pytest.mark.parametrize(
    ("fields", "eye", "light", "expected"),
    [
        ({"shading_model": "lambert", "metallic": 1}, 0, 60, 0.5),
        ({"shading_model": "lambert"}, 0, 120, 0),
        ({"diffuse_mode": "burley", "roughness": 1}, 60, 60, 0.5 * (1 + 1.5 / 32) ** 2),
        ({"diffuse_mode": "burley", "roughness": 0.2}, 0, 60, 0.5 * (1 - 0.2 / 32)),
        ({"diffuse_mode": "lambert_wrap", "roughness": 1}, 0, 120, 0.5 / 4),
        ({"diffuse_mode": "toon"}, 0, 75, 0.5),
        ({"diffuse_mode": "toon"}, 0, 45, 1),
        ({"diffuse_mode": "toon", "toon_bands": 5}, 0, 60, 0.6),
        ({"subsurface": 1, "subsurface_color": (0.6, 0.6, 0.6)}, 0, 90, 0.15 / 1.12),
        ({"two_sided_lighting": True}, 0, 120, 0.55 * 0.5),
        ({"thin_transmission": 0.4}, 0, 180, 0.4),
        ({"backlight": (0.3, 0.3, 0.3)}, 0, 180, 0.3),
        ({"transmittance": (0.2, 0.2, 0.2)}, 0, 180, 0.2 * 1.5),
        ({"rim": 1, "rim_power": 2}, 60, 0, 1.25),
    ],
)
def test_known_diffuse_values(fields, eye, light, expected):
    seen = np.pi * response(NO_HIGHLIGHT | fields, at(eye), at(light))
    assert_allclose(seen, expected, atol=1e-4)


def test_a_toon_highlight_is_a_flat_disc_with_the_energy_of_the_mirror():
    metal = {"specular_mode": "toon", "metallic": 1, "roughness": 0.5, "toon_softness": 0.01}
    lights = whole_sphere(100000)
    seen = response(metal, UP, lights)[:, 0]
    assert 4 * np.pi * seen.mean() == pytest.approx(1, abs=0.02)
    assert np.mean(seen == seen.max()) > 0.9 * np.mean(seen > 0)


@pytest.mark.parametrize("simple", [False, True])
def test_pictures_show_the_predicted_colours(scene, simple):
    cases = {name: fields | {"base_color": tuple(BASE)} for name, fields in LOBES.items()}
    del cases["anisotropy"]
    cases["toon"] = {"shading_model": "toon", "toon_softness": 0.3, "rim": 0.5}
    cases["unlit"] = oriel.Materials.unlit(BASE)
    cases["leaf"] = oriel.Materials.foliage() | {
        "backlight": (0.2, 0.1, 0),
        "emissive": (0, 0, 0.2),
        "occlusion": 0.4,
    }
    settings = {"shadows.enabled": False, "tone.exposure": 0.8, "environment.up": (0, 1, 1)}
    settings["materials.simple"] = simple
    lamp = {
        "position": (2, -3, 1),
        "direction": (-1, 1.5, -0.3),
        "color": (1, 0.5, 0.2),
        "range": 9,
    }
    scene.add_light("lamp", "spot", **lamp)
    swatches = Swatches(scene, oriel.Sphere(1))
    for name, fields in cases.items():
        swatches.add(name, fields)
    eye = (0.5, -4, 1)
    frames = swatches.shoot(
        lambda world: oriel.Camera.look_at(eye, ORIGIN, 30, (24, 24), world=world),
        settings,
        ("linear", "normal"),
    )
    for name, frame in frames.items():
        on_ball = frame.normal.any(axis=2)
        points = frame.normal[on_ball]
        predicted = oriel.predict_color(
            cases[name], points, points, eye, settings, [lamp | {"kind": "spot"}]
        )
        assert_allclose(frame.linear[on_ball], predicted, rtol=0.01, atol=2e-3, err_msg=name)


def test_occlusion_takes_its_share_of_the_environment_and_none_of_the_sun():
    assert_allclose(
        oriel.predict_color({"occlusion": 0.4}, ORIGIN, UP, UP, FURNACE), 0.4, atol=0.01
    )
    sunlit = [oriel.predict_color({"occlusion": share}, ORIGIN, UP, UP, SUN) for share in (0, 1)]
    assert_allclose(*sunlit)


def test_display_values_follow_the_curve_and_match_a_picture(scene):
    radiances = np.array([(0, 0.18, 1), (3, 0.5, 9)])
    plain = {"tone.curve": "reinhard", "tone.transfer": "gamma"}
    expected = (radiances / (radiances + 1)) ** (1 / 2.2)
    assert_allclose(oriel.to_display(radiances, plain), expected, atol=1e-6)

    scene.add("ball", oriel.Sphere(1), color=BASE)
    camera = oriel.Camera.look_at((0.5, -4, 1), ORIGIN, 15, (24, 24))
    frame = scene.capture(camera, ("color", "linear"))
    shown = oriel.to_display(frame.linear.reshape(-1, 3))
    assert_allclose(frame.color.reshape(-1, 3), 255 * shown, atol=0.51)


def test_a_prediction_refuses_what_it_cannot_know(scene):
    painted = scene.add_material("painted", base_color_texture=scene.add_texture(NOISE))
    with pytest.raises(oriel.Error, match="base_color_texture"):
        oriel.predict_color(painted, ORIGIN, UP, UP)
    with pytest.raises(oriel.Error, match="normals"):
        oriel.predict_color({}, ORIGIN, ORIGIN, UP)
    with pytest.raises(oriel.Error, match="eye"):
        oriel.predict_color({}, np.zeros((3, 3)), UP, np.ones((2, 3)))


def test_a_material_reports_its_path(scene):
    def path(fields):
        found = oriel.shading_path(fields)
        return found.shading, found.coverage, found.transmissive

    made = oriel.Materials
    for core in (
        made.pbr(BASE),
        made.ground(),
        made.metal("gold"),
        made.plastic(BASE),
        made.rubber(),
    ):
        assert path(core) == ("core", "opaque", False)
    assert path(made.unlit((1, 1, 1, 0.5))) == ("unlit", "blended", False)
    assert path(made.glass(0.1)) == ("layered", "blended", True)
    assert path(made.foliage() | {"alpha_mode": "mask"}) == ("layered", "masked", False)

    image = scene.add_texture(NOISE)
    maps = {f"{slot}_texture": image for slot in ("base_color", "normal", "clearcoat")}
    material = scene.add_material("paint", **made.simple(BASE), **maps)
    assert path(material) == ("simple", "opaque", False)
    assert oriel.shading_path(material).unused_textures == ("clearcoat_texture", "normal_texture")
    material.set(shading_model=None)
    assert oriel.shading_path(material).unused_textures == ()
    material.set(clearcoat=0)
    assert oriel.shading_path(material).unused_textures == ("clearcoat_texture",)
    with pytest.raises(oriel.Error, match="gold"):
        made.metal("cheese")
