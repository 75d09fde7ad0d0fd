"""Points, lines, arrows and height maps from JSON: against geometry, and the clients' own."""

import json

import numpy as np
import oriel
import pytest

from plan_view import CHANNELS, X, Y, at, shoot

XYZ = [[-0.5, 0, 0], [0.5, 0.4, 1]]
HEIGHTS = [[0, 0.2, 0.4], [1, 1.2, 1.4]]


@pytest.fixture
def load(scene, tmp_path):
    def load(node, **more):
        path = tmp_path / "scene.json"
        path.write_text(json.dumps({"nodes": {"n": node}, **more}))
        return scene.load(path)

    return load


def height_at(frame, x, y):
    return 10 - frame.depth[at(x, y)]


def test_points_are_balls_of_their_radii_that_a_step_can_move(scene, load):
    moved = {"nodes": {"n": {"xyz": [[-0.5, 0, 0], [0.5, -0.4, 1]]}}}
    load({"shape": "points", "xyz": XYZ, "radius": [0.1, 0.3]}, steps=[moved])
    frame = shoot(scene)
    assert height_at(frame, -0.5, 0) == pytest.approx(0.1, abs=1e-4)
    assert height_at(frame, 0.68, -0.4) == pytest.approx(1.24, abs=1e-4)
    assert frame.id[at(0.5, 0.4)] == 0


def test_lines_join_their_ends_and_are_left_out_of_captures(scene, load):
    ends = [[0.8, 0, 0], [0, 0.8, 0]]
    load({"shape": "lines", "starts": [0, 0, 0], "ends": ends, "width": [0.1, 0.2]})
    frame = shoot(scene)
    heights = [height_at(frame, *place) for place in ((0.5, 0), (0, 0.5), (0, 0.86))]
    assert heights == pytest.approx([0.05, 0.1, 0.08], abs=1e-4)
    assert frame.id[at(0.9, 0)] == 0
    camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 2, (32, 32))
    assert not scene.capture(camera, CHANNELS).id.any()


def test_a_height_maps_rows_run_along_y(scene, load):
    load({"shape": "height_map", "heights": HEIGHTS, "size": [1.6, 1], "xyz": [0, 0, 2]})
    inside = (np.abs(X) < 0.79) & (np.abs(Y) < 0.49)
    frame = shoot(scene)
    assert 10 - frame.depth[inside] == pytest.approx((2.7 + X / 4 + Y)[inside], abs=1e-4)
    assert not frame.id[(np.abs(X) > 0.81) | (np.abs(Y) > 0.51)].any()


@pytest.mark.parametrize(
    ("node", "shape", "options"),
    [
        ({"shape": "points", "xyz": XYZ}, oriel.Points(XYZ), {}),
        (
            {"shape": "points", "xyz": XYZ, "radius": 0.2},
            oriel.Points(XYZ, 0.2),
            {"scalars": [1, 2]},
        ),
        ({"shape": "lines", "starts": XYZ, "ends": [0, 0.5, 0]}, oriel.Lines(XYZ, (0, 0.5, 0)), {}),
        (
            {"shape": "arrows", "origins": XYZ, "vectors": [0.1, -0.7, 0]},
            oriel.Arrows(XYZ, (0.1, -0.7, 0)),
            {},
        ),
        (
            {"shape": "arrows", "origins": [0, 0, 0], "vectors": XYZ, "width": 0.05},
            oriel.Arrows((0, 0, 0), XYZ, 0.05),
            {"color": [[1, 0, 0], [0, 1, 0]], "layer": "default"},
        ),
        (
            {"shape": "height_map", "heights": HEIGHTS, "size": 1},
            oriel.HeightMap(HEIGHTS, (1, 1)),
            {"style": {"color_map": "turbo"}},
        ),
        (
            {"shape": "height_map", "heights": HEIGHTS, "size": 1},
            oriel.HeightMap(HEIGHTS, (1, 1)),
            {"scalars": [5, 1, 2, 3, 4, 0]},
        ),
    ],
)
def test_a_file_draws_what_a_program_does(scene, load, node, shape, options):
    model = load(node | options)
    from_file = shoot(scene)
    model.remove()
    scene.add("own", shape, **options)
    own = shoot(scene)
    assert own.id.any()
    assert np.array_equal(from_file.linear, own.linear)
    assert np.array_equal(from_file.depth, own.depth)


def test_scalars_count_a_nodes_instances_but_not_its_lines(scene, load):
    assert len(load({"shape": "sphere", "radius": 1, "scalars": [1, 2, 3]}).node("n").ids) == 3
    lines = {"shape": "lines", "starts": [[0, 0, 0], [0, 1, 0]], "ends": [1, 0, 0]}
    with pytest.raises(oriel.Error, match="color"):
        load(lines | {"color": [[1, 0, 0]] * 3})
