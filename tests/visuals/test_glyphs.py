"""Lines, arrows, contacts, frames, trails and frusta are where their arrays say."""

import numpy as np
import oriel
import pytest

from harness import raises
from plan_view import NONE, PIXEL, X, Y, at, shoot, unlit

RASTERIZERS = pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
OBLIQUE = oriel.Camera.look_at((2, -2.5, 1.5), (0, 0, 0), 45, (160, 120))


def seen(frame):
    """Each pixel that hit something: its point in the world, its id and its normal."""
    hit = frame.depth > 0
    return oriel.point_cloud(frame), frame.id[hit], frame.normal[hit]


@RASTERIZERS
def test_lines_are_rods_with_round_ends(scene, rasterizer):
    starts, ends = np.random.default_rng(1).uniform(-1, 1, (2, 8, 3))
    starts[0], ends[0] = (0, 0, 1), (0, 0, -1)
    ends[1] = starts[1]
    widths = np.linspace(0.1, 0.3, 8)
    lines = scene.add("lines", oriel.Lines(starts, ends, width=widths))
    points, ids, normals = seen(shoot(scene, OBLIQUE, **{"geometry.rasterizer": rasterizer}))
    assert set(ids) == set(lines.ids)
    index = ids - lines.ids[0]
    along, away = (ends - starts)[index], points - starts[index]
    share = np.clip((away * along).sum(1) / np.maximum((along**2).sum(1), 1e-12), 0, 1)
    away -= share[:, None] * along
    assert np.linalg.norm(away, axis=1) == pytest.approx(widths[index] / 2, abs=1e-4)
    assert normals == pytest.approx(away / (widths[index, None] / 2), abs=0.01)


@RASTERIZERS
@pytest.mark.parametrize("angle", [0, 2.2])
def test_an_arrow_is_a_shaft_and_a_cone_whose_tip_is_the_vector(scene, rasterizer, angle):
    direction = np.array([np.cos(angle), np.sin(angle), 0])
    scene.add("arrow", oriel.Arrows([-0.81 * direction], [0.8 * direction], width=0.17, scale=2))
    frame = shoot(scene, **{"geometry.rasterizer": rasterizer})
    along, aside = X * direction[0] + Y * direction[1], Y * direction[0] - X * direction[1]
    head, neck = 1.25 * 0.17, 0.79 - 3.5 * 0.17
    radius = np.where(along > neck, head * (0.79 - along) / (0.79 - neck), 0.085) * (along > -0.81)
    inside = abs(aside) < radius
    assert (inside != (frame.id > 0)).sum() <= 2
    well_inside = abs(aside) < radius - PIXEL / 2
    height = np.sqrt(radius[well_inside] ** 2 - aside[well_inside] ** 2)
    assert 10 - frame.depth[well_inside] == pytest.approx(height, abs=1e-3)
    slope = np.array([*(0.4 / 1.12 * direction[:2]), 1])
    if angle == 0:
        assert frame.normal[at(0.5, 0)] == pytest.approx(slope / np.linalg.norm(slope), abs=0.01)


def test_arrows_of_any_length_and_direction_end_at_their_tips(scene):
    vectors = [(0, 0, 1), (0, 0, 0.01), (0, 0, -1), (0, 0, 0), (0, 0, -1e12)]
    origins = [(x, 0, 2) for x in (-0.8, -0.4, 0, 0.4, 0.8)]
    scene.add("arrows", oriel.Arrows(origins, vectors, width=0.1))
    depth = shoot(scene).depth
    assert [depth[at(x, y)] for x, y, _ in origins] == pytest.approx([7, 7.99, 8, 0, 8], abs=2e-3)


def test_a_contact_is_a_ball_with_an_arrow_for_its_force(scene):
    contacts = scene.add(
        "contacts", oriel.Contacts([(-0.5, 0, 0), (0.5, 0, 0)], [(0, 81, 0), (0, 0, 0)], width=0.08)
    )
    frame = shoot(scene)
    assert frame.depth[at(-0.5, 0)] == frame.depth[at(0.5, 0)] == pytest.approx(9.9, abs=1e-4)
    assert Y[frame.id == contacts.ids[0]].max() == pytest.approx(0.8)
    assert np.hypot(X - 0.5, Y)[frame.id == contacts.ids[1]].max() <= 0.1001


def test_axes_are_red_green_and_blue_along_the_turned_frame(scene):
    axes = scene.add("axes", oriel.Axes(size=0.8), material=unlit(scene))
    axes.set([(0, 0, 0), (5, 5, 5)], wxyz=(1, 0, 0, 1))
    frame = shoot(scene)
    assert [frame.linear[at(*xy)].argmax() for xy in [(0, 0.7), (-0.7, 0), (0, 0)]] == [0, 1, 2]
    assert frame.depth[at(0, 0)] == pytest.approx(9.2, abs=1e-3)
    assert frame.id[at(0.7, 0)] == frame.id[at(0, 0.82)] == 0


def test_a_frustum_frames_what_its_camera_sees(scene):
    K = [[100, 0, 29.5], [0, 100, 39.5], [0, 0, 1]]
    down = np.diag([1.0, -1, -1, 1])
    down[2, 3] = 1
    frusta = scene.add("frusta", oriel.Frusta([], depth=1, width=0.03))
    frusta.set(oriel.Camera.from_intrinsics(K, (100, 60), down))
    frame = shoot(scene)
    for x, y, z in [(-0.3, 0.4, 0), (0.7, -0.2, 0), (0.2, -0.2, 0), (0, 0, 1), (0.2, 0.6, 0)]:
        assert 10 - frame.depth[at(x, y)] == pytest.approx(z + 0.015, abs=0.03)
    assert (X[frame.id > 0].min(), X[frame.id > 0].max()) == pytest.approx((-0.3, 0.7))
    assert Y[frame.id > 0].min() == pytest.approx(-0.2)


def test_trails_are_bounded_skip_gaps_and_end_with_their_episode(scene):
    trails = scene.add("trails", oriel.Trails(length=4, width=0.03), material=unlit(scene))

    def move(x, **commit):
        trails.set([(x, 0, 0), (x, 0.5, 0)], colors=[(1, 0, 0), (0, 1, 0)])
        scene.commit(**commit)

    def covered():
        return X[0][shoot(scene).id[50] > 0].round(2).tolist()

    for step in range(10):
        move(-0.9 + 0.1 * step, time=step)
    assert (trails.count, covered()) == (8, np.arange(-0.4, 0.01, PIXEL).round(2).tolist())
    assert shoot(scene).linear[at(-0.2, 0.5)] == pytest.approx((0, 1, 0))
    move(np.nan)
    move(0.5)
    assert [x for x in covered() if x > 0] == [0.5]
    move(0.8, cut=True)
    assert covered() == [0.8]
    move(0.9)
    scene.commit(time=0)
    assert covered() == []
    move(-0.5)
    assert covered() == [-0.5]


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e300])
@pytest.mark.parametrize("shape", [oriel.Lines, oriel.Arrows, oriel.Contacts])
def test_a_row_that_is_not_finite_is_left_out(scene, shape, bad):
    first = np.array([(-0.5, 0, 0), (0, 0.5, 0), (0.5, 0, 0), (0, -0.5, 0)])
    second = first + 0.3
    node = scene.add("node", shape(first[:1], second[:1], 0.1))
    alone = shoot(scene)
    first[1, 2] = second[2, 0] = bad
    node.set(first, second, [0.1, 0.1, 0.1, bad])
    assert node.count == 4
    assert np.array_equal(shoot(scene).linear, alone.linear)


def test_annotations_are_on_the_debug_layer_and_cast_no_shadow(scene):
    scene.add("floor", oriel.Plane((9, 9)))
    lit = {"shadows.enabled": True}
    bare, plain = shoot(scene, **lit), scene.capture(OBLIQUE, "id")
    node = scene.add("line", oriel.Lines((-0.5, 0, 0.3), (0.5, 0, 0.3), 0.2))
    assert np.array_equal(scene.capture(OBLIQUE, "id").id, plain.id)
    frame = shoot(scene, **lit)
    floor = frame.id != node.ids[0]
    assert not floor.all()
    assert frame.linear[floor] == pytest.approx(bare.linear[floor], abs=1e-3)
    shown = scene.add("shown", oriel.Lines((0, 0, 1), (0, 1, 1), 0.2), layer="default")
    assert shown.ids[0] in scene.capture(OBLIQUE, "id").id


def test_wrong_arrays_are_refused_and_change_nothing(scene):
    lines = scene.add("lines", oriel.Lines(np.zeros((2, 3)), np.eye(3)[:2], 0.1))
    before = shoot(scene)
    for code, word, arrays in [
        ("invalid_argument", "(3, 3)", {"ends": np.ones((3, 3))}),
        ("invalid_argument", "starts", {"starts": np.ones((2, 2))}),
        ("invalid_argument", "colors", {"starts": NONE, "ends": NONE, "colors": np.ones((2, 3))}),
        ("out_of_range", "colors", {"ends": np.ones((2, 3)), "colors": (2, 0, 0)}),
        ("out_of_range", "width", {"width": -1}),
        ("invalid_argument", "starts, ends, width", {"radius": 1}),
        ("unknown_name", "starts", {"start": NONE}),
    ]:
        with raises(code, word):
            lines.set(**arrays)
    lines.set(width=0.1)
    assert np.array_equal(shoot(scene).linear, before.linear)
    with raises("invalid_argument", "xyz", "parent"):
        scene.add("moved", oriel.Lines(NONE, NONE), xyz=(1, 0, 0))
    with raises("limit_exceeded", "xyz"):
        oriel.Trails(np.zeros((1000, 3)), length=10**6)
