"""Nodes that ride on one instance of their parent."""

import numpy as np
import oriel
import pytest

from harness import raises
from support import from_above, seen_at

PLACES = np.array([(-1.0, 0, 0), (0, 1, 1), (1, 0, 2)])
BOX = oriel.Box(0.3)


def tile(height):
    corners = [(x, y, height) for x, y in ((-0.2, -0.2), (0.2, -0.2), (0.2, 0.2), (-0.2, 0.2))]
    return oriel.Mesh(corners, [(0, 1, 2), (0, 2, 3)])


def add_tiles(scene, **options):
    """Tile i lies i / 10 above its carrier."""
    carrier = scene.add("carrier", xyz=PLACES, **options)
    return carrier, [
        scene.add(f"tile{i}", tile(i / 10), parent=carrier, parent_instance=i) for i in range(3)
    ]


def test_one_call_poses_many_meshes_which_keep_their_own_ids(scene):
    carrier, tiles = add_tiles(scene)
    assert [node.count for node in tiles] == [1, 1, 1]
    for places in (PLACES, PLACES[::-1]):
        carrier.set_poses(places)
        for i, (x, y, z) in enumerate(places):
            assert seen_at(scene, x, y) == tiles[i].ids[0]
            assert seen_at(scene, x, y, "depth") == pytest.approx(10 - z - i / 10, abs=1e-4)
    carrier.remove()
    assert not scene.capture(from_above(), "id").id.any()


def test_all_instances_turn_with_the_one_carrier_and_their_count_may_change(scene):
    carrier = scene.add("carrier", xyz=PLACES, wxyz=[(1, 0, 0, 0), (1, 0, 0, 1), (1, 0, 0, 0)])
    boxes = scene.add("boxes", BOX, xyz=[(-1, 0, 0), (0, 1, 0)], parent=carrier, parent_instance=1)
    assert [seen_at(scene, 0, 0), seen_at(scene, -1, 1)] == boxes.ids.tolist()
    boxes.set(xyz=[(-2, 0, 0)])
    assert [seen_at(scene, 0, 0), seen_at(scene, 0, -1)] == [0, boxes.ids[0]]


def test_points_and_loaded_models_ride_too(scene, tmp_path):
    carrier = scene.add("carrier", xyz=PLACES)
    cloud = oriel.Points([(0, 0, 0), (0, -1, 0)], radius=0.2)
    points = scene.add("points", cloud, parent=carrier, parent_instance=0)
    (path := tmp_path / "ball.json").write_text('{"nodes": {"b": {"shape": "box", "size": 0.5}}}')
    model = scene.load(path, parent=carrier, parent_instance=2)
    assert model.count == 1
    assert seen_at(scene, -1, -1) == points.ids[1]
    assert seen_at(scene, 1, 0, "depth") == pytest.approx(10 - 2.25, abs=1e-4)
    assert seen_at(scene, 0, 1) == 0


def test_a_rider_is_in_the_world_of_its_carrier_and_diverges_with_it(scene):
    carrier, tiles = add_tiles(scene, world=[0, 1, 1])

    def seen_in(world):
        return set(scene.capture(from_above(world=world), "id").id.ravel()) - {0}

    assert seen_in(0) == {tiles[0].ids[0]}
    assert seen_in(1) == {tiles[1].ids[0], tiles[2].ids[0]}
    carrier.set_poses(PLACES * [[1], [1], [np.nan]])
    assert seen_in(0) == {tiles[0].ids[0]}
    with raises("diverged", "carrier[2]"):
        seen_in(1)


def test_a_recording_keeps_who_rides_on_what(tmp_path):
    with oriel.record(tmp_path / "run.oriel") as scene:
        carrier, tiles = add_tiles(scene)
        ids = [node.ids[0] for node in tiles]
        scene.commit(time=0)
        carrier.set_poses(PLACES[::-1])
        scene.commit(time=1)
    with oriel.open(tmp_path / "run.oriel") as run:
        for time, places in ((1, PLACES[::-1]), (0, PLACES)):
            run.seek(time=time)
            assert [seen_at(run, x, y) for x, y, _ in places] == ids


def test_an_instance_that_the_parent_lacks_is_refused(scene):
    carrier = scene.add("carrier", count=3)
    with raises("out_of_range", "parent_instance", "is 3", "3 instances"):
        scene.add("box", BOX, parent=carrier, parent_instance=3)
    with raises("invalid_argument", "parent_instance", "needs a parent"):
        scene.add("box", BOX, parent_instance=0)
    for bad in (-1, 0.5, "first"):
        with pytest.raises(oriel.Error, match="parent_instance"):
            scene.add("box", BOX, parent=carrier, parent_instance=bad)
    scene.add("box", BOX, parent=carrier, parent_instance=np.int64(2))
    with raises("invalid_argument", "count", "must stay 3"):
        carrier.set(xyz=PLACES[:2])
