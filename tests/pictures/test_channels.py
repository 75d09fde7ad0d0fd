"""What the channels hold, and how they agree with each other."""

import numpy as np
import oriel
import pytest

from optics import CHANNELS, DARK, GEOMETRY, MODELS, MSAA, assert_same_bytes, shoot
from solids import EYE, TARGET, add_still_life
from srgb import to_bytes

ABOVE = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 4.1, (41, 41))


@pytest.mark.parametrize("name", ["look_at", "fisheye"])
@pytest.mark.parametrize("settings", [MSAA, {"preset": "high"}, {"fxaa.enabled": True}], ids=str)
def test_anti_aliasing_changes_colour_and_nothing_else(scene, name, settings):
    add_still_life(scene)
    camera = MODELS[name].camera(EYE, TARGET)
    plain, smooth = shoot(scene, camera), shoot(scene, camera, settings)
    assert_same_bytes(plain, smooth, GEOMETRY)
    assert (plain.color != smooth.color).any()


@pytest.mark.parametrize("name", ["off_centre", "orthographic", "barrel"])
def test_with_one_sample_all_channels_have_the_same_outlines(scene, name):
    glow = scene.add_material("glow", emissive=(1, 1, 1))
    xyz = np.random.default_rng(2).uniform(-1, 1, (30, 3)) + TARGET
    scene.add("chips", oriel.Box((0.3, 0.2, 0.02)), material=glow, xyz=xyz, label=5)
    frame = shoot(scene, MODELS[name].camera(EYE, TARGET), DARK)
    hit = frame.id != 0
    assert 0.02 < hit.mean() < 0.5
    for channel in CHANNELS:
        filled = getattr(frame, channel).reshape(*hit.shape, -1).any(axis=-1)
        np.testing.assert_array_equal(filled, hit, channel)


@pytest.mark.parametrize("channel", ["color", "depth"])
def test_a_channel_is_the_same_alone(scene, channel):
    add_still_life(scene)
    camera = MODELS["look_at"].camera(EYE, TARGET)
    assert_same_bytes(scene.capture(camera, channel), shoot(scene, camera), [channel])


def test_colour_is_the_encoded_linear_channel(scene):
    add_still_life(scene)
    scene.set({"tone.curve": "none", "sun.intensity": 5})
    frame = shoot(scene, MODELS["look_at"].camera(EYE, TARGET))
    assert frame.linear.max() > 1.2
    errors = np.abs(frame.color - to_bytes(frame.linear))
    assert errors[frame.id != 0].max() < 0.55
    # The sky is dithered.
    assert errors.max() < 1.05


def test_labels_are_by_node_and_ids_by_instance(scene):
    labels = {"cups": 7, "mugs": 7, "pots": 2**32 - 1, "rest": None}
    for y, (name, label) in enumerate(labels.items(), start=-1):
        scene.add(name, oriel.Sphere(0.3), xyz=[(x, y, 0) for x in (-1, 0, 1)], label=label)
    frame = shoot(scene, ABOVE, MSAA)
    names = scene.names(frame.id)
    assert len(names) == 12
    for y, (name, label) in enumerate(labels.items(), start=-1):
        for index in range(3):
            pixel = 20 - 10 * y, 10 + 10 * index
            assert names[frame.id[pixel]] == (name, index)
            assert frame.id[pixel] == scene.node(name).ids[index]
            assert frame.label[pixel] == (label or 0)


def test_ids_outlive_changes_to_other_nodes(scene):
    first = scene.add("first", oriel.Sphere(0.3), xyz=[(-1, 0, 0), (-1, 1, 0)])
    kept = scene.add("kept", oriel.Sphere(0.3), xyz=[(0, 0, 0), (1, 0, 0)])
    before = shoot(scene, ABOVE).id
    first.remove()
    scene.add("last", oriel.Sphere(0.3), xyz=[(x, -1, 0) for x in (-1, 0, 1)])
    kept.set_poses([(1, 0, 0), (0, 0, 0)])
    after = shoot(scene, ABOVE).id
    assert list(before[20, [20, 30]]) == list(after[20, [30, 20]]) == list(kept.ids)
    assert len(scene.names(after)) == 5
