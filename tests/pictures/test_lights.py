"""What each kind of light gives, against closed forms and sums over its surface."""

import json

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose

from lit_floor import MATTE, add_floor, floor_points, from_point, irradiance, plan_camera, radiance
from optics import MODELS, aim, unit

POINTS = floor_points()
X, Y = POINTS[..., 0], POINTS[..., 1]
XYZ_FROM_RGB = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


def corner_factor(a, b):
    """The form factor to a parallel rectangle, one unit away, with a corner straight ahead."""
    p, q = np.hypot(1, a), np.hypot(1, b)
    return (a / p * np.arctan(b / p) + b / q * np.arctan(a / q)) / (2 * np.pi)


def patches(kind, position, direction, size, count=40):
    """The centres of equal parts of an upright area light."""
    right = unit(np.cross(direction, (0, 0, 1)))
    up = np.cross(right, unit(np.array(direction, float)))
    u, v = (grid.ravel() for grid in np.meshgrid(*[(np.arange(count) + 0.5) / count] * 2))
    a, b = 2 * u - 1, 2 * v - 1
    if kind == "disc":
        a, b = (
            np.sqrt(u) * np.cos(2 * np.pi * (v + 7 * u)),
            np.sqrt(u) * np.sin(2 * np.pi * (v + 7 * u)),
        )
    return position + np.outer(a * size[0] / 2, right) + np.outer(b * size[1] / 2, up)


def summed(points, light, brdf):
    """The integral of BRDF times irradiance, for points of the floor."""
    parts = patches(light["kind"], light["position"], light["direction"], light["size"])
    offset = parts - points[:, None]
    toward = unit(offset)
    leaving = np.maximum(-toward @ unit(np.array(light["direction"], float)), 0)
    arriving = np.maximum(toward[..., 2], 0)
    each = brdf(toward) * leaving * arriving / (offset**2).sum(-1)
    return light["intensity"] * each.mean(1)


def ggx(to_eye, to_light, alpha):
    """With a Fresnel term of 1, about Z."""
    cos_h, cos_v, cos_l = unit(to_eye + to_light)[..., 2], to_eye[..., 2], abs(to_light[..., 2])
    a2 = alpha**2
    spread = a2 / (np.pi * (cos_h**2 * (a2 - 1) + 1) ** 2)
    masked = cos_l * np.sqrt(a2 + (1 - a2) * cos_v**2) + cos_v * np.sqrt(a2 + (1 - a2) * cos_l**2)
    return spread / (2 * masked)


def ggx_albedo(to_eye, alpha, count=64):
    z, turn = np.meshgrid(*[(np.arange(count) + 0.5) / count] * 2)
    ring = np.sqrt(1 - z * z)
    lights = np.dstack([ring * np.cos(np.pi * turn), ring * np.sin(np.pi * turn), z]).reshape(-1, 3)
    eyes = np.c_[np.hypot(*to_eye.T[:2]), 0 * to_eye[:, 0], to_eye[:, 2]]
    return 2 * np.pi * (ggx(eyes[:, None], lights, alpha) * lights[:, 2]).mean(1)


@pytest.mark.parametrize("height", [0.05, 1, 30])
def test_a_rectangle_gives_the_irradiance_of_its_form_factor(scene, height):
    add_floor(scene)
    scene.add_light("panel", "rectangle", position=(0, 0, height), size=(2, 1), intensity=6)
    factor = sum(
        corner_factor((1 + i * X) / height, (0.5 + j * Y) / height)
        for i in (-1, 1)
        for j in (-1, 1)
    )
    assert_allclose(irradiance(scene)[..., 0], np.pi * 3 * factor, rtol=2e-3, atol=1e-3 / height)


@pytest.mark.parametrize("height", [0.3, 2])
def test_a_disc_gives_the_irradiance_of_its_form_factor(scene, height):
    add_floor(scene)
    scene.add_light("panel", "disc", position=(0, 0, height), size=(2, 2), intensity=np.pi)
    apart = height**2 + X**2 + Y**2
    factor = 0.5 - 0.5 * (apart - 1) / np.sqrt((apart + 1) ** 2 - 4 * (X**2 + Y**2))
    assert_allclose(irradiance(scene)[..., 0], np.pi * factor, rtol=5e-3)


@pytest.mark.parametrize("kind", ["rectangle", "disc"])
def test_only_the_front_of_the_part_above_the_horizon_shines(scene, kind):
    add_floor(scene)
    light = {"kind": kind, "position": (-1, 0, 0.2), "direction": (1, 0.2, -0.1)}
    light |= {"size": (1, 1.5), "intensity": 3}
    scene.add_light("panel", **light)
    seen = irradiance(scene)[..., 0]
    assert not seen[X < -1.5].any()
    chosen = np.s_[::6, 44::6]
    expected = summed(POINTS[chosen].reshape(-1, 3), light, lambda toward: 1)
    assert_allclose(seen[chosen].ravel(), expected, rtol=0.02, atol=1e-3)


@pytest.mark.parametrize("kind", ["point", "spot", "rectangle", "disc"])
def test_from_afar_every_lamp_falls_off_with_the_square(scene, kind):
    add_floor(scene)
    light = scene.add_light("lamp", kind, size=(0.1, 0.1), intensity=7)
    for height in (2, 20, 2000):
        light.set(position=(0, 0, height))
        assert irradiance(scene)[48, 48, 0] == pytest.approx(7 / height**2, rel=3e-3)


@pytest.mark.parametrize("kind", ["rectangle", "disc"])
@pytest.mark.parametrize("roughness", [0.35, 0.6, 1])
def test_a_highlight_is_the_integral_of_the_lobe(scene, kind, roughness):
    add_floor(scene).set(metallic=1, roughness=roughness)
    light = {"kind": kind, "position": (0.3, 2, 1.2), "direction": (0, -1, -0.6)}
    light |= {"size": (2, 1.2), "intensity": 3}
    scene.add_light("panel", **light)
    eye, model = np.array([0, -2.5, 2]), MODELS["look_at"]
    seen = radiance(scene, model.camera(eye, (0, 0, 0)))[20::11, 3::11, 0].ravel()
    rays = model.rays(aim(eye, (0, 0, 0)))[1][20::11, 3::11].reshape(-1, 3)
    points = eye - rays * (eye[2] / rays[:, 2:])
    # A white metal gets back what one bounce loses.
    expected = summed(points, light, lambda toward: ggx(-rays[:, None], toward, roughness**2))
    expected /= ggx_albedo(-rays, roughness**2)
    assert seen.sum() == pytest.approx(expected.sum(), rel=0.04)
    assert np.abs(seen - expected).max() < 0.06 * expected.max()


@pytest.mark.parametrize("kind", ["rectangle", "disc"])
def test_a_mirror_shows_the_outline_and_the_radiance(scene, kind):
    add_floor(scene).set(metallic=1, roughness=0)
    area = 3 * 2 * (np.pi / 4 if kind == "disc" else 1)
    scene.add_light("panel", kind, position=(0, 0, 1), size=(3, 2), intensity=5 * area)
    reach = np.hypot(X / 1.5, Y) if kind == "disc" else np.maximum(abs(X) / 1.5, abs(Y))
    seen = radiance(scene, plan_camera())[..., 0]
    assert_allclose(seen[reach < 0.95], 5, rtol=0.01)
    assert seen[reach > 1.05].max() < 0.05


def test_the_prediction_knows_area_lights(scene):
    paint = MATTE | {"ior": 1.5, "roughness": 0.3}
    add_floor(scene).set(**paint)
    light = {"kind": "disc", "position": (1, 0, 1), "direction": (-1, 0, -2), "temperature": 3000}
    scene.add_light("panel", **light)
    points = POINTS[::8, ::8].reshape(-1, 3)
    dark = {"sun.enabled": False, "environment.intensity": 0}
    predicted = oriel.predict_color(
        paint, points, (0, 0, 1), np.add(points, (0, 0, 1)), dark, [light]
    )
    seen = radiance(scene, plan_camera())[::8, ::8].reshape(-1, 3)
    assert_allclose(seen, predicted, rtol=5e-3, atol=1e-4)


def planckian_xy(kelvins):
    """Planck's law under the CIE 1931 observer, as Wyman, Sloan and Shirley (2013) fit it."""
    nm = np.arange(380.0, 781)

    def bell(peak, below, above):
        return np.exp(-0.5 * ((nm - peak) / np.where(nm < peak, below, above)) ** 2)

    observer = [
        1.056 * bell(599.8, 37.9, 31)
        + 0.362 * bell(442, 16, 26.7)
        - 0.065 * bell(501.1, 20.4, 26.2),
        0.821 * bell(568.8, 46.9, 40.5) + 0.286 * bell(530.9, 16.3, 31.1),
        1.217 * bell(437, 11.8, 36) + 0.681 * bell(459, 26, 13.8),
    ]
    xyz = np.dot(observer, nm**-5 / np.expm1(1.4388e7 / (nm * kelvins)))
    return xyz[:2] / xyz.sum()


@pytest.mark.parametrize("kelvins", [2200, 2856, 4000, 6500, 15000])
def test_a_temperature_is_a_black_bodys_colour_at_the_same_luminance(scene, kelvins):
    add_floor(scene)
    scene.add_light("lamp", "directional", intensity=2, temperature=kelvins)
    xyz = XYZ_FROM_RGB @ irradiance(scene)[0, 0]
    assert xyz[1] == pytest.approx(2, rel=1e-3)
    assert_allclose(xyz[:2] / xyz.sum(), planckian_xy(kelvins), atol=3e-3)
    if kelvins == 2856:  # CIE illuminant A
        assert_allclose(xyz[:2] / xyz.sum(), (0.44757, 0.40745), atol=5e-4)


def test_impossible_lights_are_refused_by_name(scene):
    with pytest.raises(oriel.Error, match="temperature"):
        scene.add_light("lamp", "point", temperature=300)
    with pytest.raises(oriel.Error, match="box_max"):
        scene.add_light("probe", "probe", box_projection=True, box_max=(1, -2, 1))
    with pytest.raises(oriel.Error, match="size"):
        scene.add_light("panel", "rectangle", size=(0, 1))


QUARTERS = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [188, 188, 188]]])
QUARTER_COLORS = {(-1, 1): (1, 0, 0), (1, 1): (0, 1, 0), (-1, -1): (0, 0, 1), (1, -1): (0.503,) * 3}


@pytest.mark.parametrize("kind", ["spot", "rectangle", "directional"])
def test_a_projector_throws_its_image_upright(scene, kind):
    add_floor(scene)
    fields = {"position": (0, 0, 2), "inner_angle": 44, "outer_angle": 45, "up": (0, 1, 0)}
    light = scene.add_light("lamp", kind, size=(4, 4), **fields)
    plain = irradiance(scene)
    light.set(projector=scene.add_texture(QUARTERS.repeat(32, 0).repeat(32, 1)))
    shown = irradiance(scene)
    for (x, y), color in QUARTER_COLORS.items():
        inside = np.hypot(X - 0.8 * x, Y - 0.8 * y) < 0.5
        assert_allclose(shown[inside], plain[inside] * color, rtol=2e-3, atol=1e-5)


def test_a_point_lights_image_is_a_panorama(scene):
    add_floor(scene)
    image = scene.add_texture(QUARTERS.repeat(64, 0).repeat(64, 1))
    scene.add_light("lamp", "point", position=(0, 0, 1), direction=(1, 0, 0), projector=image)
    tint = irradiance(scene) / from_point(POINTS, (0, 0, 1), 10)[..., None]
    # The floor is in the lower half, and +Y is on the left.
    assert np.abs(tint[Y > 0.5] - (0, 0, 1)).max() < 0.01
    assert np.abs(tint[Y < -0.5] - 0.503).max() < 0.01


def test_a_light_fades_with_the_cameras_distance(scene):
    add_floor(scene)
    light = scene.add_light("lamp", "point", position=(0, 0, 2))
    full = irradiance(scene)
    # The camera is 8 m above it.
    for distance, share in [(20, 1), (10, 0.4), (7.9, 0)]:
        light.set(fade_distance=distance, fade_share=0.5)
        assert_allclose(irradiance(scene), share * full, rtol=1e-4)


@pytest.mark.parametrize("offset", [(0, 0, 0), (4e6, 6e6, 0)])
def test_culling_loses_no_light(scene, offset):
    add_floor(scene, offset=offset)
    random = np.random.default_rng(3)
    expected = np.zeros((2, *X.shape))
    for i in range(300):
        position = random.uniform((-3, -3, 0.05), (3, 3, 0.6))
        position[0] += 1e3 * (i % 50 == 0)
        reach, world = 2 ** random.uniform(-2, 2), i % 3 - 1
        direction = unit(random.normal(size=3) - (0, 0, 1))
        fields = {"direction": direction, "range": reach, "world": world, "intensity": 0.1}
        kind = "spot" if i % 2 else "point"
        scene.add_light(f"{i}", kind, position=position + offset, outer_angle=50, **fields)
        away = POINTS - position
        lit = from_point(POINTS, position, 0.1)
        lit *= np.maximum(1 - (np.linalg.norm(away, axis=-1) / reach) ** 4, 0)
        if kind == "spot":
            outer, inner = np.cos(np.radians([50, 20]))
            lit *= np.clip((unit(away) @ direction - outer) / (inner - outer), 0, 1) ** 2
        expected[[0, 1] if world < 0 else world] += lit
    for world in (0, 1):
        seen = irradiance(scene, plan_camera(center=offset, world=world))[..., 0]
        assert_allclose(seen, expected[world], rtol=2e-3, atol=1e-5)


def test_lights_with_no_range_lose_no_more_than_the_cutoff(scene):
    add_floor(scene)
    places = np.random.default_rng(4).uniform((-30, -30, 1), (30, 30, 9), (200, 3))
    carrier = scene.add("carrier", xyz=places)
    scene.add_light("lamps", "point", parent=carrier.name, intensity=0.01)
    exact = sum(from_point(POINTS, place, 0.01) for place in places)
    assert_allclose(irradiance(scene, settings={"lights.cutoff": 0})[..., 0], exact, rtol=1e-3)
    lost = exact - irradiance(scene, settings={"lights.cutoff": 0.02})[..., 0]
    assert 1e-5 < lost.min() <= lost.max() < 0.02


def test_a_scene_file_has_the_same_lights(scene, tmp_path):
    add_floor(scene)
    fields = {"position": [0, 0, 2], "size": [2, 1], "temperature": 3000, "outer_angle": 40}
    light = scene.add_light("a", "rectangle", projector=scene.add_texture(QUARTERS), **fields)
    direct = irradiance(scene)
    light.remove()
    image = {"width": 2, "height": 2, "pixels": QUARTERS.reshape(-1, 3).tolist()}
    lights = {"b": {"kind": "rectangle", "projector": "slide", **fields}}
    (tmp_path / "lit.json").write_text(json.dumps({"textures": {"slide": image}, "lights": lights}))
    scene.load(tmp_path / "lit.json")
    assert direct.max() > 0.5
    assert_allclose(irradiance(scene), direct, rtol=1e-5)
