"""Triangles for meshes and height fields, and for primitives that carry a texture."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from mujoco import mjtGeom

from .._mirroring import Floats, Ints, unit
from .._oriel import Mesh


@dataclass
class Triangles:
    vertices: Floats
    faces: Ints
    normals: Floats | None = None
    uv: Floats | None = None

    def shape(self) -> Mesh:
        return Mesh(self.vertices, self.faces, self.normals, self.uv)


def rows(array: Any, first: int, count: int) -> Any:
    return array[first : first + count]


def face_normals(vertices: Floats, faces: Ints) -> Floats:
    """As long as twice the area. `vertices` may have leading dimensions."""
    a, b, c = (vertices[..., faces[:, corner], :] for corner in range(3))
    return np.asarray(np.cross(b - a, c - a))


def distinct_corners(*indices: Ints) -> tuple[Ints, Ints]:
    """Corners index positions, normals and UVs separately. Gives one corner, as a flat index, for
    each combination that occurs, and faces over those."""
    faces = indices[0].ravel().astype(np.int64)
    for more in indices[1:]:
        keys = faces * (int(more.max()) + 1) + more.ravel()
        _, corners, faces = np.unique(keys, return_index=True, return_inverse=True)
    return corners, faces.reshape(-1, 3)


def asset_mesh(model: Any, mesh: int) -> Triangles:
    span = model.mesh_faceadr[mesh], model.mesh_facenum[mesh]
    vertices = rows(model.mesh_vert, model.mesh_vertadr[mesh], model.mesh_vertnum[mesh])
    normals = rows(model.mesh_normal, model.mesh_normaladr[mesh], model.mesh_normalnum[mesh])
    at_vertex, at_normal = rows(model.mesh_face, *span), rows(model.mesh_facenormal, *span)
    if (first_uv := model.mesh_texcoordadr[mesh]) >= 0:
        at_uv = rows(model.mesh_facetexcoord, *span)
        corners, faces = distinct_corners(at_vertex, at_normal, at_uv)
        uv = model.mesh_texcoord[first_uv + at_uv.flat[corners]]
    else:
        # MuJoCo averages normals across every edge, and draws a face's own where they stray far.
        flat = unit(face_normals(vertices, at_vertex))
        strays = np.einsum("fci,fi->fc", normals[at_normal], flat) < 0.8
        at_normal = np.where(strays, len(normals) + np.arange(len(flat))[:, None], at_normal)
        normals = np.concatenate([normals, flat])
        corners, faces = distinct_corners(at_vertex, at_normal)
        uv = None
    return Triangles(vertices[at_vertex.flat[corners]], faces, normals[at_normal.flat[corners]], uv)


def grid_faces(height: int, width: int) -> Ints:
    """Over row-major vertices; they face +Z if columns run along X and rows along Y."""
    first = np.arange(height * width).reshape(height, width)[:-1, :-1].reshape(-1, 1)
    return np.reshape(np.add(first, [0, 1, width + 1, 0, width + 1, width]), (-1, 3))


def height_field(model: Any, field: int) -> Triangles:
    """With the sides and the bottom of its base."""
    height, width = model.hfield_nrow[field], model.hfield_ncol[field]
    half_x, half_y, top, base = model.hfield_size[field]
    x, y = np.meshgrid(np.linspace(-half_x, half_x, width), np.linspace(-half_y, half_y, height))
    z = top * rows(model.hfield_data, model.hfield_adr[field], height * width)
    surface = np.stack([x.ravel(), y.ravel(), z], axis=1)
    at = np.arange(height * width).reshape(height, width)
    rim = np.concatenate([at[0, :-1], at[:-1, -1], at[-1, :0:-1], at[:0:-1, 0], at[0, :1]])
    below = len(surface) + np.arange(len(rim))
    feet = surface[rim] * (1, 1, 0) - (0, 0, base)
    walls = np.concatenate([below, rim])[grid_faces(2, len(rim))]
    corners = below[np.cumsum([0, width - 1, height - 1, width - 1])]
    bottom = corners[[[0, 2, 1], [0, 3, 2]]]
    faces = np.concatenate([grid_faces(height, width), walls, bottom])
    return Triangles(np.concatenate([surface, feet]), faces)


def _turned(profile: Floats, normals: Floats) -> Triangles:
    """Sweeps (radius, z) points, from the bottom up, about Z."""
    angles = np.linspace(0, 2 * np.pi, 49)
    angles[-1] = 0  # the seam closes exactly
    ring = np.stack([np.cos(angles), np.sin(angles), np.ones_like(angles)], axis=1)
    vertices, normals = ((a[:, None, [0, 0, 1]] * ring).reshape(-1, 3) for a in (profile, normals))
    faces = grid_faces(len(profile), len(angles))
    has_area = np.abs(face_normals(vertices, faces)).max(axis=1) > 1e-12
    return Triangles(vertices, faces[has_area], normals)


def primitive(kind: int, stretch: float) -> Triangles:
    """From -1 to 1; a capsule has radius 1, and its caps' centres at `stretch` from its own."""
    if kind == mjtGeom.mjGEOM_BOX:
        top = np.array([(-1, -1, 1), (1, -1, 1), (-1, 1, 1), (1, 1, 1)], float)
        sides = [np.roll(top * (s, 1, s), turn, axis=1) for turn in range(3) for s in (1, -1)]
        faces = np.concatenate([grid_faces(2, 2) + 4 * side for side in range(6)])
        return Triangles(np.concatenate(sides), faces, np.repeat(np.mean(sides, axis=1), 4, axis=0))
    if kind == mjtGeom.mjGEOM_CYLINDER:
        profile = [(0, -1), (1, -1), (1, -1), (1, 1), (1, 1), (0, 1)]
        normals = [(0, -1), (0, -1), (1, 0), (1, 0), (0, 1), (0, 1)]
        return _turned(np.array(profile, float), np.array(normals, float))
    latitudes = np.concatenate([np.linspace(-1, 0, 13), np.linspace(0, 1, 13)]) * np.pi / 2
    arc = np.stack([np.cos(latitudes), np.sin(latitudes)], axis=1).round(15)
    return _turned(arc + np.repeat([(0, -stretch), (0, stretch)], 13, axis=0), arc)
