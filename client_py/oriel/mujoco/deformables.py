"""Flexes and skins: meshes whose vertices are sent each step, a node for each environment."""

from typing import Any

import numpy as np
from mujoco import mjtObj

from .._mirroring import Floats, Ints, rotate, unit
from .._oriel import Mesh
from .materials import Materials, colors_of
from .meshes import distinct_corners, face_normals, rows
from .rods import Rods
from .stage import Stage
from .state import State


def _sum_at(indices: Ints, vectors: Floats, count: int) -> Floats:
    """Adds (environments, N, 3) vectors up, into `count` rows of each environment."""
    flat = (indices + count * np.arange(len(vectors))[:, None]).ravel()
    sums = [np.bincount(flat, vectors[..., i].ravel(), count * len(vectors)) for i in range(3)]
    return np.stack(sums, axis=1, dtype=float).reshape(-1, count, 3)


def _vertex_normals(vertices: Floats, faces: Ints, normals: Floats) -> Floats:
    return unit(_sum_at(faces.ravel(), np.repeat(normals, 3, axis=1), vertices.shape[1]))


class _Surface:
    def __init__(
        self,
        stage: Stage,
        materials: Materials,
        prefix: str,
        index: int,
        rest: Floats,
        faces: Ints,
        uv: Floats | None,
    ) -> None:
        self._stage = stage
        name, kind, looks = _describe(stage, materials, prefix, index, uv is not None)
        shape = Mesh(rest, faces, uv=uv)
        self._nodes = [
            stage.add(name, shape, kind, index, -1, environment, xyz=offset, **looks)
            for environment, offset in enumerate(stage.offsets)
        ]

    def set(self, vertices: Floats) -> None:
        for node, own in zip(self._nodes, vertices, strict=True):
            node.set_vertices(own)


def _describe(
    stage: Stage, materials: Materials, prefix: str, index: int, has_uv: bool
) -> tuple[str, Any, dict[str, Any]]:
    model = stage.model
    kind = mjtObj.mjOBJ_FLEX if prefix == "flex" else mjtObj.mjOBJ_SKIN
    rgba, matid, group = (getattr(model, f"{prefix}_{name}") for name in ("rgba", "matid", "group"))
    color, material = colors_of(model, rgba, matid)[index], matid[index]
    textured = has_uv and materials.is_textured(material)
    mapping: dict[str, Any] | None = {} if textured else None
    if materials.is_cube(materials.color_texture(material)):
        mapping = None
    thin = prefix == "flex" and model.flex_radius[index] == 0  # both sides are one surface
    looks = {
        "color": color,
        "material": materials.get(material, color, mapping, plane=thin),
        "layer": stage.layer(group[index]),
    }
    return stage.object_name(kind, index) or prefix, kind, looks


class _Flex:
    def __init__(self, model: Any, flex: int) -> None:
        self._total = model.nflexvert
        self._own = slice(
            model.flex_vertadr[flex], model.flex_vertadr[flex] + model.flex_vertnum[flex]
        )
        self._radius = model.flex_radius[flex]

    def _points(self, state: State) -> Floats:
        return state.get("flexvert_xpos", self._total, 3)[:, self._own]


class Rope(_Flex):
    def __init__(self, stage: Stage, materials: Materials, flex: int) -> None:
        model = stage.model
        super().__init__(model, flex)
        self._edges = rows(model.flex_edge, model.flex_edgeadr[flex], model.flex_edgenum[flex])
        name, kind, looks = _describe(stage, materials, "flex", flex, has_uv=False)
        looks["color"] = np.tile(looks["color"], (len(self._edges), 1))
        self._rods = Rods(stage, name, kind, np.full(len(self._edges), flex), **looks)

    def sync(self, state: State) -> None:
        if state.has("flexvert_xpos"):
            points = self._points(state)
            self._rods.set(points[:, self._edges[:, 0]], points[:, self._edges[:, 1]], self._radius)


class Shell(_Flex):
    """A cloth's two sides and its rim, or a soft body's outside, a radius from the vertices."""

    def __init__(self, stage: Stage, materials: Materials, flex: int, rest: State) -> None:
        model = stage.model
        super().__init__(model, flex)
        dim, count = model.flex_dim[flex], model.flex_vertnum[flex]
        border = rows(
            model.flex_shell, model.flex_shelldataadr[flex], dim * model.flex_shellnum[flex]
        )
        elements = model.flex_elemdataadr[flex], 3 * model.flex_elemnum[flex]
        self._faces = (rows(model.flex_elem, *elements) if dim == 2 else border).reshape(-1, 3)
        self._two_sided = dim == 2 and self._radius > 0
        faces = self._faces
        textured = model.flex_texcoordadr[flex] >= 0
        at_uv = faces
        if textured and dim == 2:
            at_uv = rows(model.flex_elemtexcoord, *elements).reshape(-1, 3)
        if self._two_sided:
            # The back's vertices follow the front's.
            rim = border.reshape(-1, 2)[:, [1, 0, 0, 0, 1, 1]].reshape(-1, 3)
            behind = np.resize([0, 0, count, count, count, 0], rim.shape)
            any_uv = np.zeros(count, int)
            any_uv[faces] = at_uv
            at_uv = np.concatenate([at_uv, at_uv[:, ::-1], any_uv[rim]])
            faces = np.concatenate([faces, faces[:, ::-1] + count, rim + behind])
        corners, drawn = distinct_corners(faces, at_uv)
        self._drawn = faces.flat[corners]
        uv = None
        if textured:
            uv = model.flex_texcoord[model.flex_texcoordadr[flex] + at_uv.flat[corners]]
        self._surface = _Surface(stage, materials, "flex", flex, self._vertices(rest)[0], drawn, uv)

    def sync(self, state: State) -> None:
        if state.has("flexvert_xpos"):
            self._surface.set(self._vertices(state))

    def _vertices(self, state: State) -> Floats:
        points = self._points(state)
        normals = unit(face_normals(points, self._faces))
        lift = self._radius * _vertex_normals(points, self._faces, normals)
        sides = [points + lift, points - lift] if self._two_sided else [points + lift]
        return np.asarray(np.concatenate(sides, axis=1).take(self._drawn, axis=1))


class Skin:
    def __init__(self, stage: Stage, materials: Materials, skin: int, rest: State) -> None:
        model = stage.model
        self._body_count = model.nbody
        self._inflation = model.skin_inflate[skin]
        self._count = model.skin_vertnum[skin]
        self._faces = rows(model.skin_face, model.skin_faceadr[skin], model.skin_facenum[skin])
        own = model.skin_boneadr[skin] + np.arange(model.skin_bonenum[skin])
        # There is a pull for each vertex of each bone, toward a point that is fixed in its body.
        bones = np.repeat(own, model.skin_bonevertnum[own])
        pulls = model.skin_bonevertadr[own[0]], len(bones)
        self._bodies = model.skin_bonebodyid[bones]
        self._pulled = rows(model.skin_bonevertid, *pulls)
        self._weights = rows(model.skin_bonevertweight, *pulls)[:, None]
        bound = model.skin_vert[model.skin_vertadr[skin] + self._pulled]
        undo = model.skin_bonebindquat[bones] * (1, -1, -1, -1)
        self._anchors = rotate(undo, bound - model.skin_bonebindpos[bones])
        first_uv = model.skin_texcoordadr[skin]
        uv = rows(model.skin_texcoord, first_uv, self._count) if first_uv >= 0 else None
        vertices = self._vertices(rest)[0]
        self._surface = _Surface(stage, materials, "skin", skin, vertices, self._faces, uv)

    def sync(self, state: State) -> None:
        if state.has("xquat"):
            self._surface.set(self._vertices(state))

    def _vertices(self, state: State) -> Floats:
        positions = state.get("xpos", self._body_count, 3).take(self._bodies, axis=1)
        rotations = state.get("xquat", self._body_count, 4).take(self._bodies, axis=1)
        pulls = self._weights * (positions + rotate(rotations, self._anchors))
        points = _sum_at(self._pulled, pulls, self._count)
        if not self._inflation:
            return np.asarray(points)
        normals = _vertex_normals(points, self._faces, face_normals(points, self._faces))
        return np.asarray(points + self._inflation * normals)


def deformables_of(stage: Stage, materials: Materials, rest: State) -> list[Rope | Shell | Skin]:
    model = stage.model
    made: list[Rope | Shell | Skin] = []
    for flex in np.flatnonzero(colors_of(model, model.flex_rgba, model.flex_matid)[:, 3]).tolist():
        is_rope = model.flex_dim[flex] == 1
        made.append(
            Rope(stage, materials, flex) if is_rope else Shell(stage, materials, flex, rest)
        )
    for skin in np.flatnonzero(colors_of(model, model.skin_rgba, model.skin_matid)[:, 3]).tolist():
        made.append(Skin(stage, materials, skin, rest))
    return made
