"""Decals, against where their boxes are and what their materials say."""

import json

import numpy as np
import oriel
import pytest

from effect_scenes import CHANNELS, DARK, FURNACE, GEOMETRY, matte, overhead, shoot

# Four metres across, so a pixel is 1/8 m.
ABOVE = overhead(4, (32, 32))
X, Y = np.meshgrid((np.arange(32) - 15.5) / 8, (15.5 - np.arange(32)) / 8)
GREY, RED, GREEN, BLUE = (0.4, 0.4, 0.4), (1, 0, 0), (0, 1, 0), (0, 0, 1)
SQUARE = oriel.Decal((2, 2, 0.2))


@pytest.fixture
def floor(scene):
    scene.set(FURNACE)
    # Every test then needs the same shader.
    flat = scene.add_texture(np.uint8([[(128, 128, 255)]]))
    material = scene.add_material("floor", base_color=GREY, ior=1, roughness=1, normal_texture=flat)
    return scene.add("floor", oriel.Plane((400, 400)), material)


def seen(scene, settings=None, camera=ABOVE):
    return shoot(scene, settings, camera).linear


def painted(*patches):
    """The floor, with each colour where its mask is true."""
    picture = np.full((32, 32, 3), GREY)
    for mask, color in patches:
        picture[mask] = color
    return pytest.approx(picture, abs=0.004)


def within(x, y, width, height):
    return (abs(X - x) < width / 2) & (abs(Y - y) < height / 2)


def test_an_image_lies_upright_in_its_box_and_alters_no_geometry(scene, floor):
    before = scene.capture(ABOVE, GEOMETRY)
    corners = np.uint8([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (9, 9, 9, 0)]])
    image = {"image": scene.add_texture(corners), "filter": "nearest"}
    scene.add("sign", SQUARE, scene.add_material("sign", base_color_texture=image), xyz=(0.5, 0, 0))
    frame = scene.capture(ABOVE, CHANNELS + GEOMETRY)
    assert frame.linear == painted(
        (within(0, 0.5, 1, 1), RED), (within(1, 0.5, 1, 1), GREEN), (within(0, -0.5, 1, 1), BLUE)
    )
    for channel in GEOMETRY:
        assert getattr(frame, channel).tobytes() == getattr(before, channel).tobytes()


def test_it_is_posed_parented_hidden_and_removed(scene, floor):
    cart = scene.add("cart", xyz=(1, 0, 0))
    decal = scene.add("mark", oriel.Decal((1, 0.5, 0.2)), color=RED, xyz=(0.5, 0, 0), parent=cart)
    assert seen(scene) == painted((within(1.5, 0, 1, 0.5), RED))
    cart.set_poses((-1, 0, 0), wxyz=(1, 0, 0, 1))
    assert seen(scene) == painted((within(-1, 0.5, 0.5, 1), RED))
    decal.set_scales((2, 1, 1))
    assert seen(scene) == painted((within(-1, 0.5, 0.5, 2), RED))
    cart.set_style(visible=False)
    assert seen(scene) == painted()
    cart.set_style(visible=True)
    decal.set_poses((0, 0, 0.11))
    assert seen(scene) == painted()
    decal.set(xyz=[(0, 0, 0), (0, -2, 0)])
    assert seen(scene) == painted((within(-1, 0, 0.5, 2) | within(1, 0, 0.5, 2), RED))
    cart.remove()
    assert seen(scene) == painted()


def test_later_ones_lie_on_top_unless_priority_says_otherwise(scene, floor):
    red = scene.add_material("red", base_color=RED)
    scene.add("small", oriel.Decal((1, 1, 0.2)), red)
    scene.add("large", SQUARE, color=(0, 0, 1, 0.5))
    large, small = within(0, 0, 2, 2), within(0, 0, 1, 1)
    assert seen(scene) == painted((large, (0.2, 0.2, 0.7)), (small, (0.5, 0, 0.5)))
    red.set(render_priority=1)
    assert seen(scene) == painted((large, (0.2, 0.2, 0.7)), (small, RED))


@pytest.mark.parametrize(
    ("style", "share"),
    [
        ({"decal_color": 0.25}, 0.25),
        ({"opacity": 0.5}, 0.5),
        ({"visibility_range": (0, 10)}, 0),
        ({"visibility_range": (0, 21), "visibility_fade": 4}, 0.25),
        ({"decal_fade": 1, "decal_size": (9, 9, 0.2)}, 0.5),
    ],
)
def test_its_style_weakens_it(scene, floor, style, share):
    scene.add("mark", SQUARE, color=RED, style=style, xyz=(0, 0, -0.05))
    expected = np.add(GREY, share * np.subtract(RED, GREY))
    assert seen(scene)[16, 16] == pytest.approx(expected, abs=0.01)


def test_it_misses_surfaces_that_are_turned_away_or_shed_it(scene, floor):
    scene.add("ball", oriel.Sphere(1.9), matte(scene, 0.4))
    scene.add("mark", oriel.Decal((4, 4, 9)), color=RED, style={"decal_angle": 45})
    floor.set_style(takes_decals=False)
    slope = np.degrees(np.arcsin(np.minimum(np.hypot(X, Y) / 1.9, 1)))
    picture = seen(scene)
    assert picture[slope < 40][:, 1] == pytest.approx(0, abs=0.004)
    assert picture[slope > 45] == pytest.approx(0.4, abs=0.004)


def test_its_emission_normals_and_orm(scene, floor):
    def texel(*rgb):
        return scene.add_texture(np.uint8([[rgb]]))

    material = scene.add_material("mark", emissive=(1, 2, 3), emissive_texture=texel(255, 255, 0))
    decal = scene.add("mark", SQUARE, material)
    assert seen(scene, DARK)[16, 16] == pytest.approx((1, 2, 0), abs=0.004)

    # It leans 37 degrees toward the decal's +X, which is the world's +Y.
    material.set(emissive=(0, 0, 0), normal_texture=texel(204, 128, 230))
    decal.set_poses((0, 0, 0), wxyz=(1, 0, 0, 1))
    sun = DARK | {"sun.enabled": True, "sun.direction": (0, -0.6, -0.8), "sun.color": (1, 1, 1)}
    sun |= {"sun.intensity": np.pi, "shadows.enabled": False}
    assert seen(scene, sun)[16, 16] == pytest.approx(1, abs=0.01)
    decal.set_style(decal_normal=0)
    assert seen(scene, sun)[16, 16] == pytest.approx(0.8, abs=0.01)

    material.set(orm_texture=texel(51, 102, 204), roughness=1)
    for view, own, under in (("occlusion", 0.2, 1), ("roughness", 0.4, 1), ("metallic", 0.8, 0)):
        for share in (1, 0.5):
            decal.set_style(decal_orm=share)
            shown = seen(scene, {"materials.debug_view": view})[16, 16]
            assert shown == pytest.approx(under + share * (own - under), abs=0.004)


def test_ten_thousand_keep_their_places_and_worlds_far_from_the_origin(scene, floor):
    shift = np.array([4e6, 6e6, 0])
    floor.set_poses(shift)
    column, row = np.indices((100, 100)).reshape(2, -1) - 50
    places = shift + np.c_[column, row, 0 * row]
    scene.add("marks", oriel.Decal((0.5, 0.5, 0.2)), color=RED, xyz=places, world=column % 2)
    for world in (0, 1):
        camera = oriel.Camera.orthographic(
            np.add(shift, (0, 0, 20)), shift, 4, (32, 32), world=world
        )
        marked = (
            (abs(X - X.round()) < 0.25) & (abs(Y - Y.round()) < 0.25) & (X.round() % 2 == world)
        )
        assert seen(scene, None, camera) == painted((marked, RED))


def test_many_long_ones_that_are_turned_reach_their_ends(scene, floor):
    centres = [(x, y, 0) for x in (-1.3, 0.02, 1.3) for y in (-1.3, 0.01, 1.3)]
    angles = 0.1 + 0.35 * np.arange(9)
    turns = [(np.cos(a / 2), 0, 0, np.sin(a / 2)) for a in angles]
    scene.add("stripes", oriel.Decal((1.2, 0.5, 0.2)), color=RED, xyz=centres, wxyz=turns)
    # How far each pixel is inside a stripe. Those near an edge are blended.
    depths = []
    for (x, y, _), angle in zip(centres, angles, strict=True):
        local = (X - x + 1j * (Y - y)) * np.exp(-1j * angle)
        depths.append(np.minimum(0.6 - abs(local.real), 0.25 - abs(local.imag)))
    depth, green = np.max(depths, axis=0), seen(scene)[..., 1]
    assert green[depth > 0.09] == pytest.approx(0, abs=0.004)
    assert green[depth < 0] == pytest.approx(GREY[1], abs=0.004)


def test_a_scene_file_has_decals(scene, floor, tmp_path):
    decal = {
        "shape": "decal",
        "size": [1, 2, 0.2],
        "material": "red",
        "style": {"decal_color": 0.5},
    }
    path = tmp_path / "marks.json"
    path.write_text(
        json.dumps({"materials": {"red": {"base_color": RED}}, "nodes": {"mark": decal}})
    )
    scene.load(path)
    assert seen(scene) == painted((within(0, 0, 1, 2), (0.7, 0.2, 0.2)))


def test_bad_decals_are_refused(scene):
    with pytest.raises(oriel.Error, match="decal_size"):
        oriel.Decal((1, 0, 1))
    with pytest.raises(oriel.Error, match="decals"):
        scene.add("marks", SQUARE, count=65537)
