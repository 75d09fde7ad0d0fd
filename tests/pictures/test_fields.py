"""No setting or light field is accepted and then ignored."""

import itertools
import re
from pathlib import Path

import numpy as np
import oriel
import pytest

from optics import MODELS, aim, assert_same_bytes, shoot
from solids import EYE, TARGET, add_still_life, assert_true_geometry

CAMERA = MODELS["look_at"].camera(EYE, TARGET)
EFFECT_TABLE = Path(__file__).parents[2] / "renderer/effects/table.cpp"
FXAA = {"fxaa.enabled": True}
SPOT = {"kind": "spot"}
PANEL = {"kind": "rectangle", "size": (3, 0.5), "direction": (0.1, 0, -1)}
CASTING = {"shadows": True}
PROBE = {"kind": "probe"}
FOG = {"kind": "fog", "position": (0, 0, 1)}
BOXED = PROBE | {"box_projection": True, "box_min": (-3, -3, 0), "box_max": (3, 3, 3)}
SOFT = {"sun.angular_diameter": 20}
GROUND = {"ground_reflection.enabled": True}

# For each field: values that must all look different, and the other fields that it needs to show.
SETTINGS = {
    "preset": (["fast", "balanced", "high", "ultra"], {"global_illumination.resolution": 12}),
    "sun.enabled": ([True, False], {}),
    "sun.direction": ([(0, 0, -1), (1, 0, -1), (0, 1, -1)], {}),
    "sun.intensity": ([1, 2], {}),
    "sun.color": ([(1, 1, 1), (0, 1, 1), (1, 0, 1), (1, 1, 0)], {}),
    "sun.angular_diameter": ([0, 5, 20], {}),
    "shadows.enabled": ([True, False], {}),
    "shadows.detail": ([0.125, 1, 4], {}),
    "shadows.smooth": ([True, False], {}),
    "shadows.samples": ([4, 32], SOFT),
    "ground_reflection.enabled": ([False, True], {}),
    "ground_reflection.height": ([0, 1], GROUND),
    "ground_reflection.strength": ([0, 0.5], GROUND),
    "ground_reflection.blur": ([0, 1], GROUND),
    "environment.intensity": ([1, 2], {}),
    "environment.rotation": ([0, 90, -90], {"environment.up": (1, 0, 0)}),
    "environment.up": ([(0, 0, 1), (0, 1, 0), (1, 0, 0)], {}),
    "environment.sky_color": ([(1, 0, 0), (0, 0, 1)], {}),
    "environment.ground_color": ([(1, 0, 0), (0, 0, 1)], {}),
    "background.mode": (["environment", "color", "transparent"], {}),
    "background.color": ([(1, 0, 0), (0, 0, 1)], {"background.mode": "color"}),
    "background.intensity": ([0.5, 1], {}),
    "background.blur": ([0, 1], {"environment.sky_color": (9, 0, 0), "tone.exposure": 0.2}),
    "tone.curve": (["none", "reinhard", "aces", "unreal", "filmic", "agx", "neutral"], {}),
    "tone.exposure": ([0.5, 1], {}),
    "tone.transfer": (["srgb", "gamma"], {}),
    "tone.gamma": ([1, 2.2], {"tone.transfer": "gamma"}),
    "msaa.samples": ([1, 4, 8], {}),
    "fxaa.enabled": ([True, False], {}),
    "fxaa.threshold": ([0.05, 0.5], FXAA),
    "fxaa.subpixel": ([0, 1], FXAA),
    "geometry.lod_error": ([0, 16], {}),
    "textures.anisotropy": ([1, 16], {}),
}
LIGHT = {
    "kind": (["point", "spot", "directional", "rectangle", "disc", "probe"], {"size": (3, 3)}),
    "enabled": ([True, False], {}),
    "position": ([(0, 0, 2), (1, 0, 2), (0, 1, 2)], {}),
    "direction": ([(0, 0, -1), (1, 0, -1)], SPOT),
    "intensity": ([1, 5], {}),
    "color": ([(1, 0, 0), (0, 0, 1)], {}),
    "range": ([0, 3], {}),
    "inner_angle": ([0, 25], SPOT),
    "outer_angle": ([30, 60], SPOT),
    "up": ([(0, 1, 0), (1, 0, 0)], PANEL),
    "temperature": ([0, 2000, 12000], {}),
    "size": ([(1, 1), (3, 1), (1, 3)], PANEL),
    "projector": (["dark", "bright"], SPOT),
    "shadows": ([False, True], {}),
    "radius": ([0, 0.3], CASTING),
    "angular_diameter": ([0, 20], CASTING | {"kind": "directional"}),
    "fade_distance": ([0, 3.5, 1], {}),
    "shadow_distance": ([0, 3.5, 1], CASTING),
    "fade_share": ([0.1, 0.9], {"fade_distance": 5}),
    "strength": ([1, 3], PROBE),
    "resolution": ([8, 64], PROBE),
    "box_projection": ([False, True], BOXED),
    "box_min": ([(-3, -3, 0), (-3, -3, -9)], BOXED),
    "box_max": ([(3, 3, 3), (9, 9, 9)], BOXED),
    "visibility": ([1, 5], FOG),
    "edge_fade": ([0, 1], FOG),
    "noise": ([0, 1], FOG),
    "noise_scale": ([1, 4], FOG),
    "drift": ([(0, 0, 0), (1, 0, 0)], FOG),
    "seed": ([0, 1], FOG),
    "world": ([0, 1], {}),
}


def declared(table):
    """The fields in the package's type stubs, which are generated from the schemas."""
    stubs = Path(oriel.__file__).with_name("_fields.pyi").read_text()
    body = stubs.split(f"\n{table} = ")[1].split("total=")[0]
    return set(re.findall(r'^ +"([\w.]+)":', body, re.MULTILINE))


def test_every_field_has_a_row():
    # tests/effects has the effects.
    groups = {path.split(".")[0] for path in SETTINGS}
    effects = set(re.findall(r'{"(\w+)",', EFFECT_TABLE.read_text())) - groups
    settings = {path for path in declared("SettingsFields") if path.split(".")[0] not in effects}
    # The tests of materials, the wind and the weather have these.
    settings = {
        path
        for path in settings
        if not re.match(r"(materials|wind|weather)\.|(geometry_)?refraction\.|.*unit_limit", path)
    }
    assert settings == {*SETTINGS, "geometry.rasterizer", "environment.image", "lights.cutoff"}
    assert declared("LightFields") == set(LIGHT)


def hill():
    """A mesh that is fine enough to have levels of detail."""
    x, y = np.meshgrid(*[np.linspace(-0.6, 0.6, 41)] * 2)
    vertices = np.dstack([x, y, 0.5 * np.exp(-9 * (x * x + y * y))]).reshape(-1, 3)
    corners = np.arange(41 * 41).reshape(41, 41)[:-1, :-1].reshape(-1, 1)
    return oriel.Mesh(vertices, np.add(corners, [0, 1, 42, 0, 42, 41]).reshape(-1, 3))


def assert_each_value_shows(scene, assign, field, values, context):
    assign(context)
    unset = shoot(scene, CAMERA)
    pictures = {}
    for value in values:
        assign({field: value})
        pictures[value] = shoot(scene, CAMERA).color.astype(int)
    for (a, first), (b, second) in itertools.combinations(pictures.items(), 2):
        changed = np.abs(first[..., :3] - second[..., :3]).max(axis=2) > 1
        assert changed.sum() >= 10, f"{a} looks like {b}"
    assign({field: context.get(field)})
    assert_same_bytes(shoot(scene, CAMERA), unset)


@pytest.mark.parametrize("field", SETTINGS)
def test_a_setting_changes_the_picture(scene, field):
    add_still_life(scene)
    scene.add("hill", hill(), xyz=(1.4, -0.9, 0.01))
    noise = scene.add_texture(np.random.default_rng(5).integers(0, 256, (64, 64, 3), np.uint8))
    rug = scene.add_material("rug", base_color_texture=noise)
    scene.add("rug", oriel.Plane((3, 3)), material=rug, xyz=(-2, 2, 0.01))
    values, context = SETTINGS[field]
    assert_each_value_shows(scene, scene.set, field, values, context)

    overridden = shoot(scene, CAMERA, {field: values[-1]})
    scene.set({field: values[-1]})
    assert_same_bytes(shoot(scene, CAMERA), overridden)


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
def test_the_rasterizer_does_not_change_what_is_true(scene, rasterizer):
    solids = add_still_life(scene)
    frame = shoot(scene, CAMERA, {"geometry.rasterizer": rasterizer})
    assert_true_geometry(frame, solids, MODELS["look_at"], aim(EYE, TARGET))


@pytest.mark.parametrize("field", LIGHT)
def test_a_light_field_changes_the_picture(scene, field):
    add_still_life(scene)
    scene.set({"sun.enabled": False})
    light = scene.add_light("lamp", "point")
    chrome = scene.add_material("chrome", metallic=1, roughness=0.1)
    scene.add("mirror", oriel.Sphere(0.5), material=chrome, xyz=(1.3, -0.8, 0.5))
    values, context = LIGHT[field]
    if field == "projector":
        values = [scene.add_texture(np.full((2, 2), byte, np.uint8)) for byte in (60, 200)]
    scene.commit(time=1)
    context = {"position": (0, 0, 2)} | context
    assert_each_value_shows(scene, lambda fields: light.set(**fields), field, values, context)
