"""The wind bends foliage by the simulation's time, in every channel and in its shadow."""

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from swatches import Swatches
from test_fields import declared

STEADY = {"wind.enabled": True, "wind.direction": (1, 0, 0), "wind.speed": 10}
STEADY |= {"wind.gusts": 0, "wind.flutter": 0}
REED = {"foliage_type": "grass"}


def ribbon():
    """It stands across the x axis, so that a camera on that axis sees its bending as depth."""
    heights = np.linspace(0, 1, 21)
    vertices = [(0, y, z) for z in heights for y in (-0.1, 0.1)]
    return oriel.Mesh(
        vertices, np.add(2 * np.arange(20)[:, None], [0, 1, 3, 0, 3, 2]).reshape(-1, 3)
    )


def upwind(world=0, shift=(0, 0, 0)):
    eye, target = np.add((-2, 0, 0.5), shift), np.add((0, 0, 0.5), shift)
    return oriel.Camera.orthographic(eye, target, 1, (1, 50), world=world)


@pytest.fixture(params=["hardware", "compute"])
def windy(scene, request):
    scene.set(STEADY | {"geometry.rasterizer": request.param})
    return scene


def test_a_steady_wind_bends_a_stem_into_a_parabola(windy):
    cases = {
        "plain": (REED, 0, 1, 1),
        "stiff": (REED | {"wind_stiffness": 6, "wind_strength": 2}, 0, 1, 1 / 3),
        "high root": (REED | {"wind_root": 0.5}, 0.5, 1, 1),
        "low tip": (REED | {"wind_tip": 0.5}, 0, 0.5, 1),
        "no foliage": ({}, 0, 1, 0),
    }
    swatches = Swatches(windy, ribbon())
    for name, (fields, *_) in cases.items():
        swatches.add(name, fields)
    rows = 1 - (np.arange(50) + 0.5) / 50
    for name, frame in swatches.shoot(upwind, channels=("depth",)).items():
        _, root, tip, push = cases[name]
        lean = 0.7 * push / (1 + push)
        z = np.linspace(0, 1, 21)
        along = np.clip((z - root) / (tip - root), 0, 1)
        x = (tip - root) * lean * along**2
        z -= 2 / 3 * x * lean * along
        expected = np.where(rows < z[-1], 2 + np.interp(rows, z, x), 0)
        assert_allclose(frame.depth[:, 0], expected, atol=1e-4, err_msg=name)


def test_a_plant_is_drawn_where_only_the_wind_takes_it(windy):
    windy.set({"wind.speed": 60})
    material = windy.add_material("reed", wind_strength=4)
    windy.add("reed", ribbon(), material, scale=(3, 3, 3))
    # It looks down on a spot that the bounds of the plant at rest do not reach.
    camera = oriel.Camera.orthographic((1.9, 0, 9), (1.9, 0, 0), 0.1, (1, 1), (0, 1, 0))
    assert windy.capture(camera, "depth").depth[0, 0] == 0
    material.set(**REED)
    assert windy.capture(camera, "depth").depth[0, 0] > 0
    assert windy.capture(camera, "depth", {"wind.enabled": False}).depth[0, 0] == 0


def test_gusts_and_shadows_follow_the_time_alone(windy):
    windy.set({"wind.gusts": 1, "wind.flutter": 1, "sun.direction": (0, 0, -1)})
    windy.add("ground", oriel.Plane((8, 8)))
    windy.add(
        "reeds", ribbon(), windy.add_material("reed", **REED), xyz=[(0, -0.2, 0), (0, 0.2, 0)]
    )
    # From under the tips, only the ground shows.
    camera = oriel.Camera.orthographic((0.3, 0, 0.1), (0.3, 0, 0), 0.6, (48, 48), (0, 1, 0))

    def shadow_at(time):
        windy.commit(time=time)
        ground = windy.capture(camera, "linear").linear[..., 0]
        return ground < 0.6 * ground.max()

    first, later, again = shadow_at(1), shadow_at(2.5), shadow_at(1)
    assert first.sum() > 150
    assert (first != later).sum() > 50
    assert_array_equal(again, first)
    assert (first[:24] != first[24:][::-1]).sum() > 20, "the two instances move alike"
    # All its rhythms come round in 1,000 s.
    assert (shadow_at(1e9 + 1) != first).sum() < 5


def test_each_wind_setting_changes_the_picture(scene):
    scene.set({"wind.enabled": True, "wetness.enabled": True})
    scene.add("reed", ribbon(), scene.add_material("reed", **REED))
    scene.commit(time=0.8)
    changes = {"enabled": False, "direction": (-1, 0, 0), "speed": 8, "gusts": 0, "flutter": 1}
    changes["damping"] = 5
    assert {f"wind.{name}" for name in changes} == {
        path for path in declared("SettingsFields") if path.startswith("wind.")
    }
    usual = scene.capture(upwind(), "depth").depth
    for name, value in changes.items():
        changed = scene.capture(upwind(), "depth", {f"wind.{name}": value}).depth
        assert (np.abs(changed - usual) > 1e-3).sum() >= 10, name


def test_a_grass_patch_fills_its_rectangle_and_repeats(scene):
    def tops(seed):
        node = scene.add("grass", oriel.GrassPatch((2, 1), 3000, height=0.1, seed=seed))
        above = oriel.Camera.orthographic((0, 0, 1), (0, 0, 0), 4, (64, 64), (0, 1, 0))
        depth = scene.capture(above, "depth").depth
        node.remove()
        return depth

    depth = tops(1)
    rows, columns = np.nonzero(depth)
    assert_allclose([np.ptp(columns), np.ptp(rows)], [32, 16], atol=2)
    assert 0.9 <= depth[rows, columns].min() < 0.93
    assert_array_equal(tops(1), depth)
    assert (tops(2) != depth).any()
    with pytest.raises(oriel.Error, match="blades"):
        oriel.GrassPatch((1, 1), 0)
