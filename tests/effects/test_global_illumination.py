"""Shadows from the environment and bounced light, against geometry and radiometry."""

import itertools

import numpy as np
import oriel
import pytest

from effect_scenes import (
    DARK,
    FURNACE,
    add_floor,
    brightness,
    glowing,
    matte,
    on,
    overhead,
    shoot,
    watch,
)

GLOBAL = on("global_illumination", axes=256, resolution=32, bounces=0)
BOUNCING = on("global_illumination", axes=128, resolution=24, bounces=6)
ABOVE = overhead(8, (64, 64))
BELOW = oriel.Camera.orthographic((0, 0, 0.2), (0, 0, 0), 8, (64, 64))
# The distance of each of their pixels from the origin.
RADII = np.hypot(*(np.indices((64, 64)) - 31.5)) / 8
# The form factor from the floor to a ball of radius 0.7 whose centre is 1 above the origin.
UNDER_A_BALL = 0.7**2 / (1 + RADII**2) ** 1.5
# A turn that lines up with no axis.
SKEW = np.array([0.9, 0.2, -0.15, 0.35]) / np.linalg.norm([0.9, 0.2, -0.15, 0.35])


def add_room(scene, size, **place):
    """Six walls a millimetre thick, around the origin."""
    room, white = scene.add("room", **place), matte(scene, 0.8)
    for axis, way in enumerate(np.eye(3)):
        wall = oriel.Box(np.where(way, 0.001, size))
        places = [way * size / 2, -way * size / 2]
        scene.add(f"wall {axis}", wall, material=white, xyz=places, parent=room)


@pytest.mark.parametrize("offset", [(0, 0, 0), (4e6, 6e6, 0)], ids=["origin", "far"])
@pytest.mark.parametrize("turn", [(1, 0, 0, 0), SKEW], ids=["level", "sloping"])
def test_an_open_floor_is_lit_as_without_it(scene, offset, turn):
    add_floor(scene, xyz=np.array(offset, float), wxyz=turn)
    camera = oriel.Camera.look_at(np.add(offset, (0, -4, 3)), offset, size=(96, 64))
    assert brightness(scene, BOUNCING, camera) == pytest.approx(
        brightness(scene, {}, camera), rel=2e-3
    )


@pytest.mark.parametrize("flung", [None, 30, 1e7])
def test_a_ball_shades_the_floor_by_its_form_factor_however_far_another_has_flown(scene, flung):
    add_floor(scene)
    places = [(0, 0, 1)] + ([(flung, flung, flung)] if flung else [])
    scene.add("balls", oriel.Sphere(0.7), material=matte(scene, 0), xyz=places)
    error = np.abs(brightness(scene, FURNACE | GLOBAL, BELOW) / 0.5 - (1 - UNDER_A_BALL))
    assert error.max() < 0.08 and error.mean() < 0.012


def test_a_glowing_ball_lights_the_floor_by_the_same(scene):
    add_floor(scene)
    ball = scene.add("ball", oriel.Sphere(0.7), material=glowing(scene, 2), xyz=(0, 0, 1))
    lit = brightness(scene, DARK | GLOBAL, ABOVE)
    error = np.abs(lit - UNDER_A_BALL)[RADII > 0.8]
    assert error.max() < 0.1 and error.mean() < 0.01
    ball.set_poses((2, 0, 1))
    moved = brightness(scene, DARK | GLOBAL, ABOVE)
    assert np.abs(moved[:, 16:] - lit[:, :-16]).max() < 0.07


def test_a_white_furnace_stays_white_and_needs_its_bounces(scene):
    white = matte(scene, 1)
    scene.add("floor", oriel.Plane((100, 100)), material=white)
    scene.add("blocks", oriel.Box((1, 1, 1)), material=white, xyz=[(-1, 0, 0.5), (1, 0, 0.5)])
    scene.set(FURNACE)
    bounced = brightness(scene, BOUNCING)
    assert bounced.min() > 0.85 and bounced.mean() > 0.98 and bounced.max() < 1.06
    assert brightness(scene, BOUNCING | {"global_illumination.bounces": 0}).min() < 0.6


@pytest.mark.parametrize("turn", [(1, 0, 0, 0), SKEW], ids=["level", "skew"])
def test_a_closed_room_is_dark_however_thin_its_walls(scene, turn):
    add_room(scene, 4, wxyz=turn)
    camera = oriel.Camera.look_at((0.5, -1, 0), (0, 0, 0.3), fov=100, size=(96, 64))
    inside = brightness(scene, FURNACE | BOUNCING, camera)
    assert inside.max() < 0.03 and inside.mean() < 0.001


@pytest.mark.parametrize("kind", ["shape", "mesh"])
def test_a_glowing_room_has_the_radiance_of_its_bounces(scene, kind):
    # The octahedron's albedo comes from its vertices and its texture.
    corners = np.concatenate([4 * np.eye(3), -4 * np.eye(3)])
    faces = list(itertools.product((0, 3), (1, 4), (2, 5)))
    mesh = oriel.Mesh(corners, faces, colors=np.full((6, 3), 0.75))
    # 2/3, in sRGB.
    maps = {"base_color_texture": scene.add_texture(np.full((2, 2, 3), 213, np.uint8))}
    shape, fields = (
        (mesh, maps) if kind == "mesh" else (oriel.Sphere(3), {"base_color": (0.5,) * 3})
    )
    walls = scene.add_material(
        "walls", ior=1, emissive=(1, 1, 1), **({"base_color": (1, 1, 1)} | fields)
    )
    scene.add("room", shape, material=walls)
    camera = oriel.Camera.look_at((0, -1, 0), (0, 0, 0), size=(32, 32))
    for bounces in (0, 2):
        seen = brightness(scene, DARK | GLOBAL | {"global_illumination.bounces": bounces}, camera)
        assert seen == pytest.approx(sum(0.5**n for n in range(bounces + 2)), rel=0.03)


def test_a_lamp_s_light_bounces_only_where_it_arrives(scene):
    add_room(scene, 4)
    lamp = scene.add_light("lamp", "point", position=(0, 0, 0), intensity=10, shadows=True)
    # The face of this that the camera sees has the lamp behind it.
    scene.add("card", oriel.Box((0.5, 0.01, 0.5)), material=matte(scene, 1), xyz=(0, -0.8, 0))
    camera = oriel.Camera.look_at((0, -1.5, 0), (0, 0, 0), fov=20, size=(32, 32))
    assert brightness(scene, DARK, camera).max() == 0
    assert brightness(scene, DARK | BOUNCING, camera).min() > 0.3
    lamp.set(position=(0, 4, 0))
    assert brightness(scene, DARK | BOUNCING, camera).max() < 1e-3


def test_a_lamp_s_bounce_fades_and_has_shadows_as_the_lamp_does(scene):
    add_room(scene, 4)
    lamp = scene.add_light("lamp", "point", position=(0, 0, 0), intensity=10, shadows=True)
    scene.add("card", oriel.Box((0.5, 0.01, 0.5)), material=matte(scene, 1), xyz=(0, -0.8, 0))
    near, far = (
        oriel.Camera.look_at((0, y, 0), (0, 0, 0), fov=10, size=(32, 32)) for y in (-1.2, -1.9)
    )
    lit = brightness(scene, DARK | BOUNCING, near)
    lamp.set(fade_distance=1.8)
    seen_near, seen_far = shoot(scene, DARK | BOUNCING, [near, far])
    assert seen_near.linear[..., 0] == pytest.approx(lit, rel=0.01) and lit.min() > 0.3
    assert seen_far.linear.max() == 0

    lamp.set(fade_distance=0, position=(0, 4, 0))
    assert brightness(scene, DARK | BOUNCING, near).max() < 1e-3
    lamp.set(shadows=False)
    unshadowed = brightness(scene, DARK | BOUNCING, near)
    lamp.set(shadows=True)
    switched_off = brightness(scene, DARK | BOUNCING | {"shadows.enabled": False}, near)
    assert switched_off == pytest.approx(unshadowed, rel=0.01) and unshadowed.min() > 0.1


def test_a_stack_of_tinted_panes_is_darker_than_one(scene):
    add_floor(scene)
    red = scene.add_material("glass", base_color=(1, 0.1, 0.1), transmission=1, roughness=0, ior=1)
    scene.add("domes", oriel.Sphere(2), material=red, count=13)
    below = oriel.Camera.orthographic((0, 0, 0.2), (0, 0, 0), 0.5, (32, 32))
    floor = shoot(scene, FURNACE | GLOBAL, below).linear.mean(axis=(0, 1))
    assert floor == pytest.approx([0.5, 0, 0], abs=0.02)


def test_glass_and_blended_surfaces_are_dark_in_a_closed_room_but_not_before_it(scene):
    add_room(scene, 4)
    veil = scene.add_material("veil", base_color=(1, 1, 1, 0.5), ior=1)
    glass = scene.add_material("glass", transmission=1, roughness=0, ior=3)
    scene.add("veils", oriel.Box((0.3, 0.3, 0.3)), veil, xyz=[(-0.3, 0, 0), (-0.3, 1, 0)])
    scene.add("glass", oriel.Sphere(0.2), glass, xyz=(0.3, 0, 0))
    inside = oriel.Camera.look_at((0, -1.5, 0), (0, 0, 0), size=(32, 32))
    assert brightness(scene, FURNACE | GLOBAL, inside).max() < 0.01
    # A pane mirrors a quarter of the sky, whatever lies behind it.
    scene.add("rug", oriel.Plane((1, 1)), matte(scene, 0), xyz=(0, 0, 2.1))
    scene.add("window", oriel.Plane((1, 1)), glass, xyz=(0, 0, 2.6))
    above = oriel.Camera.orthographic((0, 0, 5), (0, 0, 0), 0.5, (32, 32))
    assert brightness(scene, FURNACE | GLOBAL, above) == pytest.approx(0.25, abs=0.01)


def test_sunlight_bounces_and_tinted_glass_colours_the_sky(scene):
    add_floor(scene)
    scene.add("sign", oriel.Box((1, 0.1, 1)), material=matte(scene, 1), xyz=(0, 0, 1))
    camera = oriel.Camera.look_at((0, -3, 1), (0, 0, 1), size=(32, 32))
    noon = {"environment.intensity": 0, "sun.direction": (0, 0, -1), "sun.color": (1, 1, 1)}
    # Half of what the sign faces is floor, of radiance 0.5 * 2.7 / pi.
    sign = brightness(scene, noon | BOUNCING, camera)[13:19, 13:19]
    assert sign.mean() == pytest.approx(0.5 * 0.5 * 2.7 / np.pi, rel=0.1)

    glass = scene.add_material(
        "glass", base_color=(1, 0.1, 0.1), transmission=1, roughness=0, ior=1
    )
    scene.add("dome", oriel.Sphere(2), material=glass, xyz=(3, 3, 0))
    below = oriel.Camera.orthographic((3, 3, 0.2), (3, 3, 0), 0.5, (32, 32))
    floor = shoot(scene, FURNACE | GLOBAL, below).linear.mean(axis=(0, 1))
    assert floor == pytest.approx([0.5, 0.05, 0.05], abs=0.04)


def test_light_does_not_cross_between_worlds(scene):
    add_floor(scene)
    scene.add("ball", oriel.Sphere(0.7), material=glowing(scene, 2), xyz=(0, 0, 1), world=1)
    cameras = [
        oriel.Camera.look_at((0, -4, 3), (0, 0, 0), size=(32, 32), world=w) for w in (0, 1, 0)
    ]
    dark, lit, dark_again = shoot(scene, DARK | GLOBAL, cameras)
    assert dark.linear.max() == 0 == dark_again.linear.max() and lit.linear[20, 16].min() > 0.1


def test_a_camera_s_bytes_depend_on_neither_its_batch_nor_what_was_drawn_before(scene):
    add_floor(scene)
    places = np.random.default_rng(3).uniform((-30, -1, 0), (30, 1, 1), (200, 3))
    scene.add("boxes", oriel.Box((0.5, 0.5, 0.5)), xyz=places)
    cameras = [oriel.Camera.look_at((x, -4, 2), (x, 0, 0), size=(32, 32)) for x in (-20, 0, 20)]
    together = shoot(scene, BOUNCING, cameras)
    for camera, frame in zip(cameras, together, strict=True):
        assert shoot(scene, BOUNCING, camera).linear.tobytes() == frame.linear.tobytes()


def test_a_live_view_s_shade_stays_on_a_moving_body_and_it_comes_to_rest_as_a_capture(scene):
    cart = scene.add("cart")
    scene.add("deck", oriel.Box((3, 3, 0.1)), material=matte(scene, 0.5), parent=cart)
    scene.add("ball", oriel.Sphere(0.7), material=matte(scene, 0), xyz=(0, 0, 1.05), parent=cart)
    scene.set(FURNACE)
    scene.commit()
    camera = oriel.Camera.orthographic((0, 0, 0.2), (0, 0, 0), 8, (64, 64))
    on_deck = RADII < 1.2
    with watch(scene, camera, GLOBAL) as view:
        for column in [*range(16), *range(16, -1, -2)]:
            cart.set_poses((column / 8, 0, 0))
            step = scene.commit()
            while (frame := view.next(timeout=60)).step < step:
                pass
            left = np.roll(frame.linear[..., 0], -column, axis=1) / 0.5
            assert np.abs(left - (1 - UNDER_A_BALL))[on_deck].max() < 0.1
        still = shoot(scene, GLOBAL, camera).linear
        while not np.array_equal(frame.linear, still):
            frame = view.next(timeout=60)
        assert view.next(timeout=0.3) is None
