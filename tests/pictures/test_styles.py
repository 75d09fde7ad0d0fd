"""What a node's style does to pictures, against geometry and arithmetic."""

import json

import numpy as np
import oriel
import pytest

from optics import DARK, GEOMETRY, MODELS, assert_same_bytes, shoot
from solids import EYE, TARGET
from srgb import to_linear

# Ten pixels a metre, with the origin at pixel (20, 20).
ABOVE = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 4.1, (41, 41))
# Twenty pixels a metre, with the origin at pixel (40, 40).
CLOSE = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 4.05, (81, 81))
SQUARE = oriel.Mesh([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [(0, 1, 2), (0, 2, 3)])
RASTERIZERS = pytest.mark.parametrize("rasterizer", ["hardware", "compute"])


def flat(scene, name, color):
    return scene.add_material(name, shading_model="unlit", base_color=color)


def on_black(scene, rasterizer="hardware"):
    scene.set({**DARK, "background.mode": "color", "background.color": (0, 0, 0)})
    scene.set({"geometry.rasterizer": rasterizer})
    return flat(scene, "white", (1, 1, 1))


def test_an_invisible_family_is_as_if_it_were_not_there(scene):
    camera = MODELS["look_at"].camera(EYE, TARGET)
    scene.add("floor", oriel.Plane((9, 9)))
    without = shoot(scene, camera)
    parent = scene.add("parent", oriel.Box((1, 1, 1)), xyz=(0, 0, 0.5))
    scene.add("child", oriel.Sphere(0.4), xyz=(0, 0, 1), parent=parent, style={"visible": True})
    shown = shoot(scene, camera)
    assert len(np.unique(shown.id)) == len(np.unique(without.id)) + 2
    parent.set_style(visible=False)
    assert_same_bytes(shoot(scene, camera), without)
    parent.set_style(visible=None)
    assert_same_bytes(shoot(scene, camera), shown)


def test_override_outranks_remap_and_the_nearest_ancestor_wins(scene):
    on_black(scene)
    red, green, blue = (flat(scene, name, rgb) for name, rgb in zip("rgb", np.eye(3), strict=True))
    root = scene.add("root")
    a = scene.add("a", oriel.Sphere(0.4), material=red, xyz=(-1, 0, 0), parent=root)
    scene.add("b", oriel.Sphere(0.4), material=green, xyz=(1, 0, 0), parent=root)

    def colours():
        return ["rgb"[pixel.argmax()] for pixel in shoot(scene, ABOVE).linear[20, [10, 30]]]

    root.set_style(remap={"r": blue, "g": "r"})
    assert colours() == ["b", "r"]
    root.set_style(remap={"g": None})
    assert colours() == ["b", "g"]
    root.set_style(material=green)
    assert colours() == ["g", "g"]
    a.set_style(material=red)
    assert colours() == ["r", "g"]
    green.set(base_color=(0, 0, 1))
    assert colours() == ["r", "b"]
    a.set_style(material=None)
    root.set_style(material=None, remap=None)
    assert colours() == ["r", "b"]
    blue.remove()


def test_an_overlay_is_mixed_in_by_its_alpha_and_leaves_geometry_alone(scene):
    on_black(scene)
    ball = scene.add("ball", oriel.Sphere(1), material=flat(scene, "red", (1, 0, 0)), label=9)
    plain = shoot(scene, ABOVE)
    film = flat(scene, "film", (0, 0, 1, 0.25))
    ball.set_style(overlay=film)
    frame = shoot(scene, ABOVE)
    np.testing.assert_allclose(frame.linear[20, 20], (0.75, 0, 0.25), atol=1e-4)
    assert_same_bytes(frame, plain, GEOMETRY)
    film.set(base_color=(0, 1, 0, 0.5))
    np.testing.assert_allclose(shoot(scene, ABOVE).linear[20, 20], (0.5, 0.5, 0), atol=1e-4)


@pytest.mark.parametrize(("opacity", "counted"), [(0.4, False), (0.6, True)])
def test_opacity_blends_even_an_opaque_material(scene, opacity, counted):
    white = on_black(scene)
    white.set(alpha_mode="opaque")
    scene.add("ball", oriel.Sphere(1), material=white, style={"opacity": opacity})
    frame = shoot(scene, ABOVE)
    np.testing.assert_allclose(frame.linear[20, 20], opacity, atol=1e-4)
    assert bool(frame.id[20, 20]) == counted


def test_a_ghost_has_a_rim_but_no_shadow_depth_or_id(scene):
    scene.set({"sun.direction": (1, 0, -1)})
    scene.add("floor", oriel.Plane((9, 9)), color=(0.3, 0.3, 0))
    without = shoot(scene, ABOVE)
    blue = flat(scene, "blue", (0, 0, 1))
    scene.add("ghost", oriel.Sphere(0.75), material=blue, xyz=(-1, 0, 2), style={"ghost": True})
    frame = shoot(scene, ABOVE)
    assert_same_bytes(frame, without, GEOMETRY)
    alpha = 1 - frame.linear[20, :, 0] / without.linear[20, :, 0]
    assert 0.1 < alpha[10] < 0.25 < alpha[17] < 0.8
    np.testing.assert_allclose(alpha[19:], 0, atol=1e-5)


@pytest.mark.parametrize(
    ("mode", "facing_sun", "seen", "casts"),
    [
        ("off", True, True, False),
        ("on", True, True, True),
        ("on", False, False, False),
        ("double_sided", False, False, True),
        ("only", True, False, True),
    ],
)
@RASTERIZERS
def test_shadow_modes(scene, rasterizer, mode, facing_sun, seen, casts):
    scene.set({"geometry.rasterizer": rasterizer, "sun.direction": (1, 0, -1)})
    scene.set({"environment.intensity": 0})
    floor = scene.add("floor", oriel.Plane((9, 9)))
    one_sided = scene.add_material("one-sided", sides="front")
    up = (1, 0, 0, 0) if facing_sun else (0, 1, 0, 0)
    style = {"shadows": mode}
    scene.add("roof", SQUARE, one_sided, xyz=(-1, 0, 2), wxyz=up, scale=0.5, style=style)
    frame = shoot(scene, ABOVE)
    assert (frame.id[20, 10] != floor.ids[0]) == seen
    assert (frame.linear[20, 30].max() < 1e-3) == casts


@RASTERIZERS
def test_a_range_fades_each_instance_by_its_distance(scene, rasterizer):
    distances = np.array([3.9, 4.5, 6, 7.2, 8.1])
    x = np.linspace(-1.6, 1.6, 5)
    xyz = np.column_stack([x, 0 * x, 10 - np.sqrt(distances**2 - x**2)])
    style = {"visibility_range": (4, 8)}
    balls = scene.add("balls", oriel.Sphere(0.3), on_black(scene, rasterizer), xyz=xyz, style=style)
    columns = [4, 12, 20, 28, 36]
    frame = shoot(scene, ABOVE)
    np.testing.assert_allclose(frame.linear[20, columns, 0], [0, 1, 1, 1, 0], atol=1e-4)
    np.testing.assert_array_equal(frame.id[20, columns], balls.ids * [0, 1, 1, 1, 0])
    balls.set_style(visibility_fade=1.25)
    frame = shoot(scene, ABOVE)
    np.testing.assert_allclose(frame.linear[20, columns, 0], [0, 0.4, 1, 0.64, 0], atol=1e-4)
    np.testing.assert_array_equal(frame.id[20, columns], balls.ids * [0, 0, 1, 1, 0])


@pytest.mark.parametrize("width", [0.5, 1, 3.5])
@RASTERIZERS
def test_a_wire_holds_as_much_ink_as_it_is_wide(scene, rasterizer, width):
    style = {"wireframe": "over", "wire_width": width, "wire_color": (0, 0, 0)}
    square = scene.add("square", SQUARE, on_black(scene, rasterizer), scale=1.52, style=style)
    frame = shoot(scene, CLOSE)
    # A row meets the diagonal at 45 degrees, where a box filter's samples sum only roughly.
    ink = 1 - frame.linear[40, 20:61, 0]
    assert ink.sum() == pytest.approx(width * np.sqrt(2), abs=0.45)
    assert np.average(np.arange(20, 61), weights=ink) == pytest.approx(40, abs=0.01)
    assert frame.id[12:69, 12:69].all()

    square.set_style(wireframe="only")
    alone = shoot(scene, CLOSE)
    np.testing.assert_allclose(alone.linear[40, 20:61, 0], ink, atol=1e-4)
    np.testing.assert_array_equal(alone.id[40, 20:61] != 0, ink >= 0.4999)


def test_the_wires_of_a_box_are_its_twelve_edges(scene):
    model = MODELS["look_at"]
    style = {"wireframe": "only", "wire_width": 2}
    scene.add("box", oriel.Box((2, 1.5, 1)), on_black(scene), xyz=TARGET, style=style)
    frame = shoot(scene, model.camera(EYE, TARGET))
    signs = np.array(np.meshgrid(*3 * [(-1, 1)])).reshape(3, -1).T
    local = np.c_[signs * (1, 0.75, 0.5) + TARGET, np.ones(8)]
    seen = (local @ np.linalg.inv(frame.world_from_camera).T)[:, :3] @ model.K.T
    corners = seen[:, :2] / seen[:, 2:]
    pairs = [(a, b) for a in range(8) for b in range(a) if (signs[a] != signs[b]).sum() == 1]
    along = np.concatenate([np.linspace(corners[a], corners[b], 200) for a, b in pairs])
    lit = np.argwhere(frame.linear[..., 0] > 0.02)[:, ::-1]
    gaps = np.linalg.norm(lit[:, None] - along, axis=-1)
    assert gaps.min(axis=1).max() < 1.8
    assert gaps.min(axis=0).max() < 1.5


EXTREME = {"tone.curve": "agx", "tone.exposure": 7, "tone.transfer": "gamma", "fxaa.enabled": True}


@pytest.mark.parametrize("settings", [{}, {**EXTREME, "msaa.samples": 8}], ids=["plain", "extreme"])
def test_an_exact_colour_reaches_the_picture_as_its_bytes(scene, settings):
    shades = np.random.default_rng(1).integers(0, 256, (16, 3))
    shades[:2] = [(0, 1, 2), (255, 254, 10)]
    linear = to_linear(shades)
    xyz = [(x - 1.5, 1.5 - y, 0) for y in range(4) for x in range(4)]
    scene.add("balls", oriel.Sphere(0.45), color=linear, xyz=xyz, style={"exact_color": True})
    scene.add("cover", oriel.Sphere(0.1), xyz=(1.7, -1.7, 1))
    frame = shoot(scene, ABOVE, settings)
    for shift in (-2, 0, 1):
        seen = frame.color[5 + shift :: 10, 5::10]
        np.testing.assert_array_equal(seen.reshape(-1, 3), shades)
    assert (frame.color[37, 37] != shades[-1]).any()


def test_a_style_travels_in_a_scene_file_and_applies_to_a_model(scene, tmp_path):
    on_black(scene)
    colours = {"red": (1, 0, 0), "green": (0, 1, 0)}
    ball = {"shape": "sphere", "radius": 0.4, "material": "red"}
    content = {
        "materials": {k: {"shading_model": "unlit", "base_color": v} for k, v in colours.items()},
        "nodes": {
            "left": {**ball, "xyz": [-1, 0, 0]},
            "right": {**ball, "xyz": [1, 0, 0], "style": {"remap": {"red": "green"}}},
        },
        "steps": [{"nodes": {"right": {"style": {"opacity": 0.5}}}}],
    }
    (tmp_path / "pair.json").write_text(json.dumps(content))
    model = scene.load(tmp_path / "pair.json", name="pair", style={"remap": {"red": "white"}})
    seen = shoot(scene, ABOVE).linear[20, [10, 30]]
    np.testing.assert_allclose(seen, [(1, 1, 1), (0, 0.5, 0)], atol=1e-4)
    model.set_style(visible=False)
    assert not shoot(scene, ABOVE).id.any()


def test_a_link_may_differ_from_its_robot(scene, tmp_path):
    ball = '<visual><geometry><sphere radius="0.4"/></geometry></visual>'
    (tmp_path / "pair.urdf").write_text(
        f'<robot name="pair"><link name="base">{ball}</link><link name="hand">{ball}</link>'
        '<joint name="arm" type="fixed"><parent link="base"/><child link="hand"/>'
        '<origin xyz="1 0 0"/></joint></robot>'
    )
    robot = scene.load(tmp_path / "pair.urdf", style={"ghost": True})
    assert not shoot(scene, ABOVE).id.any()
    robot.link("hand").set_style(ghost=False)
    assert list(shoot(scene, ABOVE).id[20, [20, 30]]) == [0, robot.link("hand").ids[0]]


@pytest.mark.parametrize(
    ("style", "words"),
    [
        ({"wirefram": "over"}, 'did you mean "wireframe"'),
        ({"opacity": 2}, "style.opacity"),
        ({"shadows": "both"}, "double_sided"),
        ({"material": "stel"}, 'did you mean "steel"'),
        ({"remap": {"steel": "gold"}}, "style.remap"),
        ({"remap": "steel"}, "pairs of names"),
        ({"legend_title": "a\tb"}, "control character"),
    ],
)
def test_a_bad_style_is_refused_and_changes_nothing(scene, style, words):
    scene.add_material("steel")
    with pytest.raises(oriel.Error, match=words):
        scene.add("ball", oriel.Sphere(1), style=style)
    ball = scene.add("ball", oriel.Sphere(1))
    with pytest.raises(oriel.Error, match=words):
        ball.set_style(visible=False, **style)
    assert shoot(scene, ABOVE).id[20, 20] == ball.ids[0]


@pytest.mark.parametrize("use", ["material", "overlay", "remap"])
def test_a_material_that_a_style_names_cannot_be_removed(scene, use):
    gold = scene.add_material("gold")
    parent = scene.add("parent", style={use: {"steel": gold} if use == "remap" else gold})
    scene.add("child", oriel.Sphere(1), parent=parent)
    with pytest.raises(oriel.Error, match="in use"):
        gold.remove()
    parent.set_style(**{use: None})
    gold.remove()
    scene.commit()
    scene.flush()
