"""A small ray tracer of analytic solids, which gives the true depth, ids and normals of a scene."""

from dataclasses import dataclass

import numpy as np
import oriel

from optics import turn, unit

# Each of these takes rays in the solid's frame. It gives the distances at which they enter, which
# are NaN for a miss, and the normals there.


def ellipsoid(radii):
    def enter(origins, directions):
        o, d = origins / radii, directions / radii
        a, b, c = (d * d).sum(-1), (o * d).sum(-1), (o * o).sum(-1) - 1
        t = (-b - np.sqrt(b * b - a * c)) / a
        return t, unit((o + t[..., None] * d) / radii)

    return enter


def box(size):
    def enter(origins, directions):
        half = np.sign(directions) * size / 2
        near, far = (-half - origins) / directions, (half - origins) / directions
        t = np.where(near.max(-1) <= far.min(-1), near.max(-1), np.nan)
        return t, -np.sign(directions) * np.eye(3)[near.argmax(-1)]

    return enter


def plane(size):
    def enter(origins, directions):
        t = -origins[..., 2] / directions[..., 2]
        inside = (np.abs(origins + t[..., None] * directions)[..., :2] <= size / 2).all(-1)
        return np.where(inside, t, np.nan), np.broadcast_to((0.0, 0.0, 1.0), directions.shape)

    return enter


def box_mesh(size):
    corners = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    triangles = np.array(quads)[:, [0, 1, 2, 0, 2, 3]].ravel()
    return oriel.Mesh(np.multiply(corners, size)[triangles], np.arange(36).reshape(12, 3))


@dataclass
class Solid:
    enter: object
    position: np.ndarray
    rotation: np.ndarray
    id: int
    label: int


def add_still_life(scene, scale=1.0, offset=(0, 0, 0), world=None):
    """Bodies on a floor, about 4 m across, which EYE sees when it looks at TARGET."""
    brick, crate, egg = (scale * np.array(v) for v in [(1, 0.6, 0.8), (0.7, 0.9, 0.5), (3, 5, 7)])
    rows = {
        "floor": (oriel.Plane((9 * scale,) * 2), plane(9 * scale), (0, 0, 0), 0),
        "ball": (oriel.Sphere(0.6 * scale), ellipsoid(0.6 * scale), (0.9, 0.3, 0.6), 0),
        "egg": (oriel.Ellipsoid(egg / 10), ellipsoid(egg / 10), (-0.2, 1.2, 0.9), 50),
        "brick": (oriel.Box(brick), box(brick), (-1.1, -0.3, 0.6), 35),
        "crate": (box_mesh(crate), box(crate), (0.3, -1, 0.4), -70),
    }
    solids = []
    for label, (name, (shape, enter, place, degrees)) in enumerate(rows.items(), start=11):
        wxyz, rotation = turn((1, 2, 3), degrees)
        xyz = scale * np.array(place) + offset
        color = (0.8, 0.15 * (label - 10), 0.3)
        node = scene.add(name, shape, color=color, xyz=xyz, wxyz=wxyz, label=label, world=world)
        solids.append(Solid(enter, xyz, rotation, node.ids[0], label))
    return solids


EYE = np.array([1.3, -3.1, 2.2])
TARGET = np.array([0.1, 0.05, 0.45])


@dataclass
class Hits:
    distance: np.ndarray
    points: np.ndarray
    normal: np.ndarray
    id: np.ndarray
    label: np.ndarray


def trace(solids, origins, directions):
    distance = np.full(directions.shape[:-1], np.inf)
    normal = np.zeros(directions.shape)
    ids, labels = np.zeros((2, *distance.shape), np.uint32)
    for solid in solids:
        rotation = solid.rotation
        with np.errstate(invalid="ignore", divide="ignore"):
            t, n = solid.enter((origins - solid.position) @ rotation, directions @ rotation)
        won = (t > 0) & (t < distance)
        distance[won], normal[won] = t[won], n[won] @ rotation.T
        ids[won], labels[won] = solid.id, solid.label
    distance[ids == 0] = 0
    return Hits(distance, origins + distance[..., None] * directions, normal, ids, labels)


def trace_pixels(solids, model, pose):
    """What each pixel's centre sees, and where that is not within a hair of an edge."""
    hits = trace(solids, *model.rays(pose))
    clear = np.ones(hits.id.shape, bool)
    # A GPU snaps vertices to 1/256 of a pixel.
    for nudge in [(-0.01, -0.01), (-0.01, 0.01), (0.01, -0.01), (0.01, 0.01)]:
        beside = trace(solids, *model.rays(pose, model.pixels() + nudge))
        clear &= (beside.id == hits.id) & (np.abs(beside.normal - hits.normal).max(-1) < 0.02)
    assert clear.mean() > 0.99
    return hits, clear


def assert_true_geometry(frame, solids, model, pose):
    hits, clear = trace_pixels(solids, model, pose)
    assert set(np.unique(hits.id)) >= {solid.id for solid in solids}
    np.testing.assert_array_equal(frame.id[clear], hits.id[clear])
    np.testing.assert_array_equal(frame.label[clear], hits.label[clear])
    np.testing.assert_allclose(frame.normal[clear], hits.normal[clear], atol=2e-3)
    depth = hits.distance * (model.rays(pose)[1] @ pose[:3, 2])
    np.testing.assert_allclose(frame.depth[clear], depth[clear], rtol=1e-4)
    return hits, clear
