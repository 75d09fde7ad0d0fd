"""Point clouds, and counts that change."""

import numpy as np
import oriel
import pytest

from harness import raises
from plan_view import NONE, at, bytes_of_step, shoot, unlit

ROW = np.array([(x, 0, 0) for x in (-0.8, -0.4, 0, 0.4, 0.8)])


def along_row(frame, channel="id"):
    return np.array([getattr(frame, channel)[at(x, y)] for x, y, _ in ROW])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_points_have_their_own_radius_and_colour_and_skip_what_is_not_finite(scene, dtype):
    xyz = ROW.astype(dtype)
    xyz[1, 0] = np.nan
    colors = np.random.default_rng(0).uniform(0, 1, (5, 3))
    shape = oriel.Points(xyz, radius=[0.05, 0.1, 0.15, np.inf, 0.2])
    points = scene.add("points", shape, material=unlit(scene), color=colors)
    frame = shoot(scene)
    assert along_row(frame, "depth") == pytest.approx([9.95, 0, 9.85, 0, 9.8], abs=1e-4)
    assert along_row(frame, "linear")[::2] == pytest.approx(colors[::2], abs=1e-3)
    points.set(ROW, radius=0.1)
    assert along_row(shoot(scene), "depth") == pytest.approx([9.9] * 5, abs=1e-4)
    points.set_poses(xyz)
    assert (along_row(shoot(scene)) != 0).tolist() == [True, False, True, True, True]


@pytest.mark.parametrize("plain", [False, True])
def test_the_count_may_change_in_every_step(scene, plain):
    shape = oriel.Sphere(0.1) if plain else oriel.Points(NONE, 0.1)
    node = scene.add("node", shape, xyz=NONE if plain else None)
    scene.add("later", oriel.Box((1, 1, 1)), xyz=(9, 9, 9))
    assert (node.count, shoot(scene).id.any()) == (0, False)
    firsts = set()
    for counts in [[3], [5], [0], [2, 0, 5, 1], [4, 0], [2]]:
        for count in counts:
            node.set(xyz=ROW[:count])
            scene.commit()
        assert along_row(shoot(scene)).tolist() == [*node.ids, *[0] * (5 - count)]
        assert scene.names(node.ids) == {int(id): ("node", i) for i, id in enumerate(node.ids)}
        firsts |= set(node.ids[:1])
    assert len(firsts) == 1


def test_rows_that_are_not_given_again_stay_and_the_last_serves_new_ones(scene):
    colors = np.eye(3)
    points = scene.add("points", oriel.Points(ROW[:3], 0.1), unlit(scene), colors, world=[0, 1, 0])
    points.set(ROW)
    assert along_row(shoot(scene), "linear")[[0, 2, 3, 4]] == pytest.approx(colors[[0, 2, 2, 2]])
    assert along_row(shoot(scene, world=1)).nonzero()[0].tolist() == [1]
    points.set(NONE, colors=NONE, world=[])
    points.set(ROW[:2], world=-1)
    assert along_row(shoot(scene), "linear")[:2] == pytest.approx(colors[[2, 2]])


def test_a_parent_moves_a_cloud_but_cannot_change_its_own_count(scene):
    base = scene.add("base", xyz=(0.4, 0, 0))
    points = scene.add("points", oriel.Points(ROW[:1], 0.1), parent=base)
    points.set(ROW[:2])
    assert along_row(shoot(scene)).nonzero()[0].tolist() == [1, 2]
    with raises("invalid_argument", "base", "count"):
        base.set(ROW)


def test_a_still_cloud_costs_its_positions_once(scene):
    xyz = np.random.default_rng(0).random((100_000, 3), np.float32)
    points = scene.add("points", oriel.Points(xyz, 0.001), color=(1, 0, 0))
    assert bytes_of_step(scene) < xyz.nbytes + 2000
    points.set(radius=0.002, colors=(0, 1, 0))
    assert bytes_of_step(scene) < 2000
    points.set_scalars(xyz[:, 2])
    assert bytes_of_step(scene) < xyz.nbytes / 3 + 2000


def test_copies_of_a_loaded_cloud_are_a_node_each(scene, tmp_path):
    xyz = np.random.default_rng(0).uniform(-0.15, 0.15, (3000, 3))
    header = "ply\nformat ascii 1.0\nelement vertex 3000\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz") + "end_header"
    np.savetxt(tmp_path / "scan.ply", xyz, header=header, comments="")
    model = scene.load(tmp_path / "scan.ply", material=unlit(scene), xyz=ROW[:3], world=[0, 0, 1])
    model.set_colors(np.eye(3))
    model.set_poses(ROW[2:])

    def colours(world, x):
        frame, (row, column) = shoot(scene, world=world), at(x, 0)
        near = np.s_[row - 8 : row + 8, column - 8 : column + 8]
        return {int(color.argmax()) for color in frame.linear[near][frame.id[near] > 0]}

    assert [colours(0, x) for x in (-0.4, 0, 0.4, 0.8)] == [set(), {0}, {1}, set()]
    assert colours(1, 0.8) == {2}
    (status,) = (
        s for s in scene.status()["scenes"] if s["name"] in scene.address.split("?")[0].split("/")
    )
    assert status["nodes"] < 10


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
def test_what_is_thinner_than_a_pixel_still_shows(scene, rasterizer):
    scene.set({"geometry.rasterizer": rasterizer})
    grid = np.mgrid[-20:21:4, 2:21:4, :1].reshape(3, -1).T
    xyz = grid + np.random.default_rng(0).uniform(-1, 1, grid.shape)
    root = scene.add("root")
    points = scene.add("points", oriel.Points(xyz), parent=root)
    line = scene.add("line", oriel.Lines((-50, -9, 0), (50, -3, 0)), parent=root)
    arrow = scene.add("arrow", oriel.Arrows((-50, -12, 0), (100, -6, 0)), parent=root)
    # A pixel is half a metre.
    camera = oriel.Camera.from_intrinsics(
        [(200, 0, 50), (0, 200, 50), (0, 0, 1)],
        (101, 101),
        [(1, 0, 0, 0), (0, -1, 0, 0), (0, 0, -1, 100), (0, 0, 0, 1)],
    )
    ids = shoot(scene, camera).id
    assert all(1 <= (ids == id).sum() <= 4 for id in points.ids)
    for rod in (line, arrow):
        assert set((ids == rod.ids[0]).sum(axis=0)) <= {1, 2}
    root.set_style(true_size=True)
    assert np.count_nonzero(shoot(scene, camera).id) < 15
