"""Scalars become the colours of matplotlib's maps."""

import numpy as np
import oriel
import pytest

from harness import raises
from plan_view import X, Y, at, shoot, unlit
from srgb import to_bytes

GREY = [0.2] * 3
BLACK_TO_WHITE = {"color_map_image": oriel.color_map([(0.0, 0, 0), (1, 1, 1)])}
CORNERS = np.array([(-1.1, -1.1, 0), (1.1, -1.1, 0), (1.1, 1.1, 0), (-1.1, 1.1, 0)])
SQUARE = oriel.Mesh(CORNERS, [(0, 1, 2), (0, 2, 3)], colors=[(1, 0, 0)] * 4)
PLACES = np.array([(0.1 * (i % 16) - 0.8, 0.1 * (i // 16) - 0.8, 0) for i in range(256)])


def published(name):
    """A map's 256 colours, from 0 to 255."""
    return 255 * pytest.importorskip("matplotlib").colormaps[name](np.arange(256))[:, :3]


def colours(scene, count):
    linear = shoot(scene).linear
    return np.array([linear[at(x, y)] for x, y, _ in PLACES[:count]])


@pytest.mark.parametrize("name", ["viridis", "turbo", "coolwarm"])
def test_every_colour_of_a_map_is_matplotlibs(scene, name):
    shape, style = oriel.Points(PLACES, 0.04), {"color_map": name}
    scene.add("points", shape, unlit(scene), scalars=3 * np.arange(256) - 40, style=style)
    expected = published(name)
    assert np.abs(to_bytes(colours(scene, 256)) - expected).max() < 0.6


def test_ranges_and_scalars_that_are_not_finite(scene):
    red = scene.add_material("red", shading_model="unlit", base_color=(1, 0, 0))
    boxes = scene.add("boxes", oriel.Box([0.05] * 3), red, xyz=PLACES[:6], style=BLACK_TO_WHITE)

    def shades(scalars):
        boxes.set_scalars(scalars)
        return pytest.approx(colours(scene, 6)[:, 1], abs=1e-3)

    assert shades([2, 4, 10, np.nan, np.inf, -np.inf]) == [0, 0.25, 1, 0.2, 1, 0]
    assert shades([np.nan] * 6) == [0.2] * 6
    assert shades(7e20) == [0.5] * 6
    boxes.set_style(scalar_range=(4, 0), nan_color=(0, 0.7, 0))
    assert shades([0, 1, 4, 5, -1, np.nan]) == [1, 0.75, 0, 0, 1, 0.7]
    assert shades(None) == [0] * 6
    with raises("invalid_argument", "scalars", "(6,)"):
        boxes.set_scalars([1, 2])
    with raises("invalid_argument", "scalars", "no shape"):
        scene.add("group").set_scalars(1)


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
def test_a_triangle_interpolates_its_scalars_and_then_maps_them(scene, rasterizer):
    scene.set({"geometry.rasterizer": rasterizer})
    style = {"color_map": "turbo", "scalar_range": (-0.5, 0.5)}
    square = scene.add("square", SQUARE, unlit(scene), scalars=CORNERS[:, 0], style=style)
    table = published("turbo")

    def assert_shows(field):
        expected = np.dstack([np.interp(field, np.linspace(-0.5, 0.5, 256), c) for c in table.T])
        assert np.abs(to_bytes(shoot(scene).linear) - expected).max() < 1

    assert_shows(X)
    square.set_scalars(CORNERS[:, 1] - 0.3 * CORNERS[:, 0])
    assert_shows(Y - 0.3 * X)
    square.set(vertices=2 * CORNERS)
    assert_shows((Y - 0.3 * X) / 2)


def test_a_vertex_without_a_number_greys_its_own_corner_and_none_restores_the_colours(scene):
    square = scene.add("square", SQUARE, unlit(scene), style=BLACK_TO_WHITE)
    square.set_scalars([1, np.nan, 1, 0])
    linear = shoot(scene).linear
    assert linear[at(0.9, -0.9)] == pytest.approx(GREY)
    assert linear[at(0.3, -0.3)] == pytest.approx((1, 1, 1), abs=1e-3)
    square.set_scalars(None)
    assert shoot(scene).linear[at(0, 0)] == pytest.approx((1, 0, 0))
    with raises("invalid_argument", "scalars", "(4,)"):
        square.set_scalars([1, 2, 3])


def test_a_height_map_shows_its_heights_or_scalars_of_its_own(scene):
    terrain = scene.add("terrain", oriel.HeightMap([[0, 1], [0, 1]], (2.2, 2.2)), unlit(scene))
    assert np.ptp(shoot(scene).linear) == 0
    terrain.set_style(**BLACK_TO_WHITE)
    assert shoot(scene).linear[..., 0] == pytest.approx(X / 2.2 + 0.5, abs=1e-3)
    terrain.set([[5, 5], [-3, -3]])
    assert shoot(scene).linear[..., 0] == pytest.approx(0.5 - Y / 2.2, abs=1e-3)
    terrain.set(scalars=[[1, 0], [1, 0]])
    assert shoot(scene).linear[..., 0] == pytest.approx(0.5 - X / 2.2, abs=1e-3)


def test_a_map_of_ones_own_passes_through_its_colours(scene):
    style = {"color_map_image": oriel.color_map([(255, 0, 0), (0, 188, 0), (0, 0, 255)])}
    scene.add("p", oriel.Points(PLACES[:4], 0.04), unlit(scene), scalars=[0, 2, 3, 4], style=style)
    expected = np.array([(1, 0, 0), (0, 0.503, 0), (0, 0.2515, 0.5), (0, 0, 1)])
    assert colours(scene, 4) == pytest.approx(expected, abs=1e-3)
    for bad in ([], [(0.0, 1)], [(0.0, 0, np.nan)], [(0, 0, 2.0)]):
        with pytest.raises(oriel.Error, match="colors"):
            oriel.color_map(bad)


def test_every_one_of_many_points_gets_its_own_colour(scene):
    # Enough for several threads. Only five are in sight.
    xyz = np.full((51_030, 3), 50.0)
    shown = np.r_[0, 16_383, 16_384, 32_768, 51_029]
    xyz[shown] = PLACES[:5]
    scalars = np.arange(len(xyz))
    scene.add("p", oriel.Points(xyz, 0.04), unlit(scene), scalars=scalars, style=BLACK_TO_WHITE)
    assert colours(scene, 5)[:, 0] == pytest.approx(shown / 51_029, abs=1e-3)


def test_scalars_colour_labels(scene):
    style = {"color_map_image": oriel.color_map([(1.0, 0, 0), (0, 1, 0)]), "text_size": 30}
    places = [(-0.5, 0, 0), (0.5, 0, 0)]
    scene.add("tags", oriel.Labels(places, "H"), scalars=[3, 7], style=style)
    camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 2, (100, 100))
    color = scene.capture(camera, layers=["debug"]).color
    assert (color[:, :50] == (255, 0, 0)).all(axis=2).any()
    assert (color[:, 50:] == (0, 255, 0)).all(axis=2).any()


def test_new_scalars_reach_every_piece_of_every_instance_and_leave_its_alpha(scene):
    scene.add("below", oriel.Plane(4), unlit(scene), color=(0, 0, 0), xyz=(0, 0, -1))
    corners = CORNERS[[0, 1, 2, 0, 2, 3]] / 5
    halves = oriel.Mesh(corners, [(0, 1, 2), (3, 4, 5)], material_ids=[0, 0, 0, 1, 1, 1])
    style = BLACK_TO_WHITE | {"scalar_range": (0, 1)}
    xyz, tints = [(-0.5, 0, 0), (0.5, 0, 0)], [(1, 1, 1, 1), (1, 1, 1, 0.5)]
    node = scene.add("tiles", halves, "unlit", tints, xyz=xyz, style=style)
    for scalars in ([0.2, 0.4], [1, 0.6], 0.8):
        node.set_scalars(scalars)
        linear = shoot(scene).linear
        for y in (-0.1, 0.1):
            shown = [linear[at(x, y)][1] for x in (-0.5, 0.5)]
            assert shown == pytest.approx(np.multiply(scalars, (1, 0.5)), abs=2e-3)
