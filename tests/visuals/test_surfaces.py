"""Height maps, and meshes whose vertices stream."""

import numpy as np
import oriel
import pytest

from harness import raises
from plan_view import X, Y, at, bytes_of_step, shoot

# A map of these places has a sample under every pixel of columns 10 to 90 and rows 20 to 80.
UNDER = np.s_[80:19:-1, 10:91]
SIZE = (1.6, 1.2)
INNER = np.s_[1:-1, 1:-1]


def hills(phase=0.0):
    """Heights and their normals."""
    x, y = X[UNDER], Y[UNDER]
    z = 0.2 * np.sin(3 * x + phase) * np.cos(4 * y) + 0.3 * y
    slope_x = 0.6 * np.cos(3 * x + phase) * np.cos(4 * y)
    slope_y = -0.8 * np.sin(3 * x + phase) * np.sin(4 * y) + 0.3
    normals = np.dstack([-slope_x, -slope_y, np.ones_like(z)])
    return z, normals / np.linalg.norm(normals, axis=2, keepdims=True)


def assert_shows(frame, heights, normals=None):
    assert 10 - frame.depth[UNDER][INNER] == pytest.approx(heights[INNER], abs=1e-4)
    if normals is not None:
        assert np.abs(frame.normal[UNDER] - normals)[INNER].max() < 0.005


def test_a_height_map_has_its_heights_and_their_normals(scene):
    heights, normals = hills()
    terrain = scene.add("terrain", oriel.HeightMap(heights, SIZE))
    frame = shoot(scene)
    assert_shows(frame, heights, normals)
    assert frame.id[at(0.82, 0)] == frame.id[at(0, 0.62)] == 0
    heights, normals = hills(2)
    terrain.set(heights)
    assert_shows(shoot(scene), heights, normals)


def test_only_what_changes_travels_and_every_change_arrives(scene):
    heights = hills()[0]
    terrain = scene.add("terrain", oriel.HeightMap(heights, SIZE, "turbo"))
    bytes_of_step(scene)
    heights[10:14, 20:30] = 0.5
    terrain.set(heights[10:14, 20:30], row=10, column=20)
    assert bytes_of_step(scene) < 1000
    heights[40] += 0.1
    terrain.set(heights)
    assert bytes_of_step(scene) < 1000
    random = np.random.default_rng(0)
    for row, column in random.integers(0, 55, (300, 2)):
        heights[row : row + 2, column : column + 3] = block = random.random((2, 3))
        terrain.set(heights=block, row=row, column=column)
        scene.commit()
    updated = shoot(scene)
    assert_shows(updated, heights)
    terrain.remove()
    scene.add("afresh", oriel.HeightMap(heights, SIZE, "turbo"))
    assert np.abs(shoot(scene).linear - updated.linear)[UNDER][INNER].max() < 0.01


def test_heights_that_are_not_finite_or_do_not_fit(scene):
    heights = hills()[0]
    given = heights.copy()
    given[30, 40] = np.nan
    terrain = scene.add("terrain", oriel.HeightMap(given, SIZE))
    heights[30, 40] = heights.min()
    terrain.set([[np.inf, 1]], row=5, column=5)
    heights[5, 6] = 1
    terrain.set(np.empty((0, 81)), row=3)
    with raises("invalid_argument", "heights", "(61, 81)"):
        terrain.set(heights.T)
    with raises("out_of_range", "heights"):
        terrain.set(heights[:2], row=60)
    assert_shows(shoot(scene), heights)
    for bad in ([], [1, 2, 3], np.ones((5, 1)), np.ones((2, 2, 2))):
        with raises("invalid_argument", "heights"):
            oriel.HeightMap(bad, SIZE)


def test_a_height_map_is_rough(scene):
    scene.set({"sun.direction": (0, 0, -1), "environment.intensity": 0})
    scene.add("black", oriel.HeightMap(np.zeros((2, 2)), (3, 3)), color=(0, 0, 0))
    glint = shoot(scene).linear[at(0, 0)].max()
    scene.add("plane", oriel.Plane((3, 3)), color=(0, 0, 0), xyz=(0, 0, 1))
    assert glint < shoot(scene).linear[at(0, 0)].max() / 10


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
def test_two_nodes_deform_one_mesh_apart_and_far_from_where_it_was(scene, rasterizer):
    index = np.arange(61 * 81).reshape(61, 81)
    a, b, c, d = (
        k.ravel() for k in (index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1])
    )

    def sheet(z):
        return np.dstack([X[UNDER], Y[UNDER], z]).reshape(-1, 3)

    mesh = oriel.Mesh(sheet(0 * X[UNDER]) + 40, np.r_[np.c_[a, b, c], np.c_[a, c, d]])
    nodes = [scene.add(f"cloth {world}", mesh, world=world) for world in (0, 1)]
    nodes[1].set_poses((0, 0, -20))
    for phase in (0, 1):
        nodes[0].set_vertices(sheet(hills(phase)[0]))
        nodes[1].set(vertices=sheet(hills(phase + 3)[0] + 20))
        for world in (0, 1):
            frame = shoot(scene, world=world, **{"geometry.rasterizer": rasterizer})
            assert_shows(frame, *hills(phase + 3 * world))


def test_a_cloth_that_diverges_keeps_its_shape_and_is_named_until_it_recovers(scene):
    corners = np.array([(-1.0, -1, 0), (1, -1, 0), (0, 1, 0)])
    cloth = scene.add("cloth", oriel.Mesh(corners, [(0, 1, 2)]), world=0)
    cloth.set_vertices(corners * (1, np.nan, 1))
    cloth.set_poses((0, 0, 1))
    with raises("diverged", "cloth"):
        shoot(scene)
    assert not shoot(scene, world=1).id.any()
    cloth.set_poses((0, 0, np.inf))
    cloth.set_vertices(np.add(corners, (0, 0, 2)))
    with raises("diverged", "cloth"):
        shoot(scene)
    cloth.set(xyz=(0, 0, 3), vertices=np.add(corners, (0, 0, np.inf)))
    with raises("diverged", "cloth"):
        shoot(scene)
    cloth.set_vertices(np.add(corners, (0, 0, 1)))
    assert shoot(scene).depth[at(0, 0)] == pytest.approx(6)


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
def test_patches_of_a_large_map_are_drawn_as_if_all_of_it_had_been_sent(scene, rasterizer):
    """Of several pieces, with five samples to a pixel's side."""
    heights = np.zeros((301, 401))
    nodes = [scene.add(f"map {i}", oriel.HeightMap(heights, SIZE), world=i) for i in (0, 1)]
    settings = {"geometry.rasterizer": rasterizer}
    # It sees only what is far above the bounds that the pieces had.
    high = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 2.02, (101, 101), far=3)
    random = np.random.default_rng(0)
    for places in ([(0, 0)], [(145, 195)], [(10, 380), (280, 5)], [(290, 390)]):
        for row, column in places:
            heights[row : row + 11, column : column + 11] = patch = 8 + random.random((11, 11))
            nodes[0].set(patch, row=row, column=column)
        nodes[1].set(heights + 1)
        shoot(scene, world=1, **settings)
        nodes[1].set(heights)
        patched, whole = (shoot(scene, world=i, **settings) for i in (0, 1))
        assert np.array_equal(patched.normal, whole.normal)
        expected = heights[::5, ::5][INNER]
        assert 10 - patched.depth[UNDER][INNER] == pytest.approx(expected, abs=0.01)
        assert np.array_equal(shoot(scene, high, **settings).id[UNDER][INNER] != 0, expected > 0)


def test_the_rest_of_a_mesh_stays_when_a_far_part_of_it_moves_a_little(scene):
    """Far from its own origin, a mesh is stored relative to its middle, which then moves too."""
    corners = np.array([(-0.2, -0.2, 0), (0.2, -0.2, 0), (0, 0.2, 0)])
    vertices = np.r_[np.tile(corners, (64, 1)), np.add(corners, (0.6, 0, 0))] + (1000, 0, 0)
    faces = [(0, 1, 2), (192, 193, 194)]
    node = scene.add("pair", oriel.Mesh(vertices, faces), xyz=(-1000, 0, 0))
    for height in (0.5, 1.5):
        vertices[192:, 2] = height
        node.set_vertices(vertices)
        depth = shoot(scene).depth
        assert [depth[at(0, 0)], depth[at(0.6, 0)]] == pytest.approx([10, 10 - height], abs=1e-3)
