"""Hundreds of environments in one place, each seen only by its own cameras."""

import numpy as np
import oriel
import pytest

from optics import DARK, MSAA, assert_same_bytes, shoot

WORLDS = np.arange(300)
# A pixel is 0.125 m.
SIZE, SPAN = (32, 32), 4
X, Y = np.meshgrid((np.arange(32) - 15.5) / 8, (15.5 - np.arange(32)) / 8)


def above(world, **options):
    return oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), SPAN, SIZE, world=world, **options)


def add_floor(scene):
    matte = scene.add_material("matte", roughness=1, ior=1)
    return scene.add("floor", oriel.Plane((9, 9)), material=matte)


def test_each_camera_sees_its_own_ball_and_only_its_shadow(scene):
    random = np.random.default_rng(3)
    centres = random.uniform((-1.3, -1.3, 0.8), (0.3, 1.3, 1.2), (len(WORLDS), 3))
    floor = add_floor(scene)
    balls = scene.add("balls", oriel.Sphere(0.5), world=WORLDS, xyz=centres)
    sun = np.array([1, 0, -1]) / np.sqrt(2)
    scene.set({"sun.direction": sun, "sun.color": (1, 1, 1), "sun.intensity": np.pi * np.sqrt(2)})
    scene.set({"environment.intensity": 0})

    for _ in range(2):
        order = random.permutation(WORLDS)
        for world, frame in zip(order, shoot(scene, map(above, order)), strict=True):
            x, y, z = centres[world]
            radius = np.hypot(X - x, Y - y)
            on, off = radius < 0.49, radius > 0.51
            assert (frame.id[on] == balls.ids[world]).all()
            assert (frame.id[off] == floor.ids[0]).all()
            depth = 10 - z - np.sqrt(0.25 - radius[on] ** 2)
            np.testing.assert_allclose(frame.depth[on], depth, rtol=1e-4)

            to_ball = np.stack([x - X, y - Y, np.full(X.shape, z)], axis=-1)
            miss = np.linalg.norm(np.cross(to_ball, sun), axis=-1)
            assert frame.linear[off & (miss < 0.25)].max() < 0.2
            np.testing.assert_allclose(frame.linear[off & (miss > 0.9)], 1, atol=0.02)
        centres = centres[::-1]
        balls.set_poses(centres)


def test_each_world_is_lit_by_its_own_lamp_and_by_the_shared_one(scene):
    add_floor(scene)
    scene.set(DARK)
    scene.add_light("shared", "directional", intensity=np.pi, color=(0, 0, 1))
    lamps = np.random.default_rng(4).uniform((-2, -2, 1), (2, 2, 2), (len(WORLDS), 3))
    for world in WORLDS[1:]:
        scene.add_light(
            f"lamp{world}", "point", position=lamps[world], color=(1, 0, 0), world=world
        )

    watched = WORLDS[::13]
    for world, frame in zip(watched, shoot(scene, map(above, watched)), strict=True):
        x, y, z = lamps[world]
        red = (world != 0) * 10 / np.pi * z / ((X - x) ** 2 + (Y - y) ** 2 + z**2) ** 1.5
        np.testing.assert_allclose(frame.linear, np.dstack([red, 0 * X, 1 + 0 * X]), rtol=0.01)


@pytest.mark.parametrize("settings", [{}, MSAA], ids=["one_sample", "msaa"])
def test_a_world_among_hundreds_has_the_bytes_that_it_has_alone(scene, settings):
    def populate(scene, worlds):
        add_floor(scene)
        for world in worlds:
            xyz = np.random.default_rng(world).uniform(
                (-1, -1, 0.2), (1, 1, 1 + world / 99), (4, 3)
            )
            scene.add(f"boxes{world}", oriel.Box((0.5, 0.4, 0.3)), xyz=xyz, world=world, label=1)

    def camera(world):
        return oriel.Camera.look_at((3, -3, 3), (0, 0, 0.5), size=SIZE, world=world)

    populate(scene, WORLDS)
    frames = shoot(scene, map(camera, WORLDS), settings)
    assert len({frame.color.tobytes() for frame in frames}) == len(WORLDS)
    for world in (0, 157, 299):
        assert_same_bytes(frames[world], shoot(scene, camera(world), settings))
        with oriel.connect(scene.address, scene=f"alone-{world}-{len(settings)}") as alone:
            populate(alone, [world])
            frame = shoot(alone, camera(world), settings)
        assert_same_bytes(frames[world], frame, ("color", "linear", "depth", "label", "normal"))


def test_children_and_cameras_follow_the_instance_in_their_world(scene):
    add_floor(scene)
    heights = 1 + WORLDS / 100
    drones = scene.add("drones", xyz=np.outer(heights, (0, 0, 1)), world=WORLDS)
    loads = scene.add("loads", oriel.Box((1, 1, 0.2)), parent=drones, xyz=(0, 0, -0.5))
    frames = shoot(scene, [above(world, parent=drones) for world in WORLDS])
    np.testing.assert_allclose([frame.depth[0, 0] for frame in frames], 10 + heights, rtol=1e-4)
    np.testing.assert_allclose([frame.depth[16, 16] for frame in frames], 10.4, rtol=1e-4)
    assert [frame.id[16, 16] for frame in frames] == list(loads.ids)


def test_world_indices_need_not_be_dense(scene):
    worlds = [5, 70_000, 2**31 - 1]
    floor = add_floor(scene)
    balls = scene.add("balls", oriel.Sphere(1), world=worlds)
    frames = shoot(scene, map(above, [*worlds, 0, 6]))
    assert [frame.id[16, 16] for frame in frames] == [*balls.ids, *floor.ids, *floor.ids]


def test_a_camera_looks_at_the_world_of_its_only_carrier(scene):
    rover = scene.add("rover", oriel.Sphere(0.1), world=3)
    rock = scene.add("rock", oriel.Sphere(0.5), xyz=(4, 0, 0), world=3)
    camera = oriel.Camera.look_at(eye=(1, 0, 0), target=(4, 0, 0), size=(9, 9), parent=rover)
    assert scene.capture(camera, channels=("id",)).id[4, 4] == rock.ids[0]
