"""Debug views, the limit on texture units, and the log."""

import re
import subprocess
import sys

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose

from srgb import to_linear
from swatches import Swatches, card, flat

TEXEL = np.array([153, 102, 204, 51])
RED, GREEN, BLUE, ALPHA = TEXEL / 255
COLOR = to_linear(TEXEL[:3])
TILTED = np.array([25 / 127, -26 / 127, 2 * BLUE - 1])
NORMAL = (TILTED / np.linalg.norm(TILTED) + 1) / 2
WHITE = (1, 1, 1)
# For each view: the slot that it shows, the fields that this needs, and the value.
VIEWS = {
    "base_color": ("base_color", {}, COLOR),
    "alpha": ("base_color", {}, ALPHA),
    "metallic": ("metallic", {"metallic": 1}, BLUE),
    "roughness": ("roughness", {}, GREEN / 2),
    "occlusion": ("occlusion", {}, RED),
    "emissive": ("emissive", {"emissive": WHITE}, COLOR),
    "normal": ("normal", {}, NORMAL),
    "bent_normal": ("bent_normal", {}, NORMAL),
    "height": ("height", {}, RED),
    "vertex_color": ("occlusion", {}, (1, 0.5, 1)),
    "uv0": ("occlusion", {}, (0.75, 0.25, 0)),
    "uv1": ("occlusion", {}, (0.1, 0.2, 0)),
    "specular": ("specular", {}, ALPHA),
    "clearcoat": ("clearcoat", {"clearcoat": 1}, RED),
    "clearcoat_roughness": (
        "clearcoat_roughness",
        {"clearcoat": 1, "clearcoat_roughness": 1},
        GREEN,
    ),
    "clearcoat_normal": ("clearcoat_normal", {"clearcoat": 1}, NORMAL),
    "sheen_color": ("sheen_color", {"sheen_color": WHITE}, COLOR),
    "sheen_roughness": ("sheen_roughness", {"sheen_color": WHITE, "sheen_roughness": 1}, ALPHA),
    "transmission": ("transmission", {"transmission": 1}, RED),
    "thickness": ("thickness", {"thickness": 1}, GREEN),
    "refraction": ("refraction", {"refraction": 1}, RED),
    "anisotropy": ("anisotropy", {"anisotropy": 1}, BLUE * (np.array([1, -1, 0]) / 2**0.5 + 1) / 2),
    "iridescence": ("iridescence", {"iridescence": 1}, RED),
    "iridescence_thickness": ("iridescence_thickness", {"iridescence": 1}, GREEN),
    "subsurface": ("subsurface", {"subsurface": 1, "subsurface_color": WHITE}, RED),
    "transmittance": ("transmittance", {"transmittance": WHITE}, COLOR),
    "backlight": ("backlight", {"backlight": WHITE}, COLOR),
    "rim": ("rim", {"rim": 1}, RED),
    "lightmap": ("lightmap", {}, COLOR),
    "detail_mask": ("detail_mask", {"detail_color_texture": flat(0, 0, 0)}, RED),
    "splat": ("splat", {}, TEXEL[:3] / TEXEL[:3].sum()),
}


def spot(world):
    return oriel.Camera.orthographic(
        (0.5, 0.5, 4), (0.5, 0.5, 0), 0.1, (1, 1), (0, 1, 0), world=world
    )


def test_each_debug_view_shows_its_input(scene):
    with pytest.raises(oriel.Error) as refusal:
        scene.set({"materials.debug_view": "?"})
    assert set(re.findall(r"\w+", str(refusal.value).split("one of")[1])) == {*VIEWS, "none", "not"}

    swatches = Swatches(scene, card(uv1=[(0.1, 0.2)] * 4, colors=[(1, 0.5, 1)] * 4))
    for view, (slot, needs, _) in VIEWS.items():
        swatches.add(view, needs | {f"{slot}_texture": flat(*TEXEL)})
    scene.set({"tone.exposure": 3, "sun.enabled": False})
    scene.set({f"{effect}.enabled": True for effect in ("auto_exposure", "specular_aa", "fxaa")})
    for view, (_, _, value) in VIEWS.items():
        frame = scene.capture(
            spot(swatches.worlds[view]), ("linear", "color"), {"materials.debug_view": view}
        )
        expected = np.multiply(value, (1, 0.5, 1) if view == "base_color" else 1)
        assert_allclose(frame.linear[0, 0], expected, atol=1e-3, err_msg=view)
        assert_allclose(to_linear(frame.color[0, 0]), expected, atol=0.01, err_msg=view)


@pytest.mark.parametrize("operator", ["multiply", "add"])
def test_a_map_shows_without_its_factor(scene, operator):
    fields = {"emissive_texture": flat(255, 0, 255), "emission_operator": operator}
    Swatches(scene).add("card", fields)
    dark = {"sun.enabled": False, "environment.intensity": 0}
    assert_allclose(scene.capture(spot(0), ("linear",), dark).linear[0, 0], (1, 0, 1), atol=1e-3)


def test_a_plant_whose_tip_is_below_its_root_is_refused(scene):
    with pytest.raises(oriel.Error, match="wind_tip"):
        scene.add_material("vine", wind_root=2, wind_tip=1)


def test_too_few_texture_units_are_an_error_and_no_lesser_picture(scene):
    Swatches(scene).add("card", {"base_color_texture": flat(*TEXEL[:3])})
    with pytest.raises(oriel.Error, match=r"unit_limit.*needs \d+ texture units"):
        scene.capture(spot(0), settings={"textures.unit_limit": 4})
    limited = scene.capture(spot(0), settings={"textures.unit_limit": 16})
    assert limited.color.tobytes() == scene.capture(spot(0)).color.tobytes()


def test_the_log_lists_shaders_and_textures(monkeypatch):
    monkeypatch.setenv("ORIEL_LOG_SHADERS", "1")
    program = """if True:
        import oriel
        with oriel.local() as scene:
            image = scene.add_texture([[0, 255]])
            paint = scene.add_material("paint", base_color_texture=image, rim_texture=image, rim=0)
            scene.add("ball", oriel.Sphere(1), paint)
            scene.capture(oriel.Framing(size=(8, 8)))
    """
    log = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stderr
    assert re.search(r"shade.pass.glsl .* TEXTURES=1 .*\d+ texture units .*texels=6", log)
    assert re.search(r"paint.*base_color_texture of 2x1 is on texture unit 6", log)
    assert re.search(r"paint.*rim_texture of 2x1 cannot show", log)
