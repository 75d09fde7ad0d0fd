"""What a geom or a site looks like: a shape, and a material whose textures lie as MuJoCo's do."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from mujoco import mjtGeom

from .._mirroring import Floats
from .._oriel import Box, Capsule, Cylinder, Material, Plane, Shape, Sphere
from . import meshes, textures
from .materials import Materials

PLANE, HFIELD = int(mjtGeom.mjGEOM_PLANE), int(mjtGeom.mjGEOM_HFIELD)
SPHERE, ELLIPSOID = int(mjtGeom.mjGEOM_SPHERE), int(mjtGeom.mjGEOM_ELLIPSOID)
CAPSULE, CYLINDER = int(mjtGeom.mjGEOM_CAPSULE), int(mjtGeom.mjGEOM_CYLINDER)
BOX, MESH, SDF = int(mjtGeom.mjGEOM_BOX), int(mjtGeom.mjGEOM_MESH), int(mjtGeom.mjGEOM_SDF)
ASSETS = (HFIELD, MESH, SDF)


class Solid(NamedTuple):
    kind: int
    asset: int
    material: int
    size: tuple[float, float, float]
    """Half extents as MuJoCo draws them: a capsule's leave out its caps, and 0 is an endless
    plane's."""

    @property
    def stretch(self) -> float:
        return self.size[2] / self.size[0] if self.kind == CAPSULE else 0.0


def drawn_sizes(kinds: Any, sizes: Floats) -> Floats:
    axes = np.tile([0, 1, 2], (len(kinds), 1))
    axes[kinds == SPHERE] = 0
    axes[(kinds == CAPSULE) | (kinds == CYLINDER)] = (0, 0, 1)
    return np.take_along_axis(sizes, axes, axis=1)


class Shapes:
    def __init__(self, model: Any, materials: Materials) -> None:
        self._model = model
        self._materials = materials

    def key(self, solid: Solid, color: Floats) -> Hashable:
        """Solids with one key can be scaled copies of the first of them."""
        # A capsule that is scaled by a few percent along Z strays less from its true shape than
        # MuJoCo's own triangles do. That bounds the number of nodes.
        proportions = round(float(np.log1p(solid.stretch)) / 0.05)
        kind = SPHERE if solid.kind == ELLIPSOID else solid.kind
        mapping = None
        if self._materials.is_textured(solid.material):
            mapping = (solid.material, self._weights(solid))
            if solid.kind == PLANE:
                mapping = (solid.material, solid.size)
        asset = solid.asset if solid.kind in ASSETS else -1
        return kind, asset, proportions, self._materials.finish(solid.material, color), mapping

    def scale(self, solid: Solid, first: Solid) -> tuple[float, ...]:
        """Of `solid`, as an instance of the shape of `first`."""
        x, y, z = solid.size
        if solid.kind in ASSETS:
            return 1, 1, 1
        if solid.kind == PLANE:
            return *(half if half > 0 else 500 * self._model.stat.extent for half in (x, y)), 1
        return (x, y, (x + z) / (1 + first.stretch)) if solid.kind == CAPSULE else solid.size

    def make(self, solid: Solid, color: Floats) -> tuple[Shape, Material]:
        materials, material = self._materials, solid.material
        if not materials.is_textured(material):
            return self._plain(solid), materials.get(material, color, plane=solid.kind == PLANE)
        weights = self._weights(solid)
        texture = materials.color_texture(material)
        if materials.is_cube(texture):
            return self._with_cube_map(solid, color, texture, weights)
        # A 2D texture is projected along Z, unless the mesh has UVs.
        if solid.kind == PLANE:
            u, v = (np.multiply(weights, self.scale(solid, solid)[:2])).tolist()
            mapping = {"scale": (u, v), "offset": ((0.5 - u / 2) % 1, (0.5 - v / 2) % 1)}
            return self._plain(solid), materials.get(material, color, mapping, plane=True)
        mesh = self._triangles(solid)
        if mesh.uv is None:
            mesh.uv = mesh.vertices[:, :2] * weights * (0.5, -0.5) - 0.5
        return mesh.shape(), materials.get(material, color, {})

    def _weights(self, solid: Solid) -> tuple[float, ...]:
        """What multiplies a point, in the frame of its shape, to give its place in the texture."""
        size = np.where(np.array(solid.size) > 0, solid.size, 1)
        weights = size if self._model.mat_texuniform[solid.material] else np.ones(3)
        if self._materials.is_cube(self._materials.color_texture(solid.material)):
            # Only the direction counts, and alike ones share an image.
            return tuple(np.exp((np.log(weights / weights[0]) / 0.05).round() * 0.05).tolist())
        if solid.kind == PLANE or solid.kind in ASSETS:  # these are in metres already
            weights = weights / size
        return tuple((weights[:2] * self._model.mat_texrepeat[solid.material]).tolist())

    def _with_cube_map(
        self, solid: Solid, color: Floats, texture: int, weights: tuple[float, ...]
    ) -> tuple[Shape, Material]:
        materials = self._materials
        if solid.kind in (SPHERE, ELLIPSOID):
            image = materials.image(texture, textures.ellipsoid_image, weights)
        elif solid.kind == CAPSULE:
            image = materials.image(texture, textures.capsule_image, weights, solid.stretch)
        elif solid.kind == PLANE:  # it lies through the cube's centre; any face is as good
            image = materials.image(texture, lambda cube: cube[: cube.shape[1]])
        else:
            mesh = self._triangles(solid)
            if mesh.uv is not None:  # MuJoCo then ignores the cube map
                return mesh.shape(), materials.get(solid.material, color)
            side = int(self._model.tex_width[texture])
            shape = textures.wrap_in_atlas(mesh, mesh.vertices * weights, side).shape()
            image = materials.image(texture, textures.atlas_image)
            return shape, materials.get(solid.material, color, {"wrap_v": "clamp"}, image)
        mapping, plane = {"wrap_v": "clamp"}, solid.kind == PLANE
        return self._plain(solid), materials.get(solid.material, color, mapping, image, plane)

    def _plain(self, solid: Solid) -> Shape:
        if solid.kind in ASSETS:
            return self._triangles(solid).shape()
        if solid.kind == CAPSULE:
            return Capsule(1, 2 * solid.stretch)
        shapes = {PLANE: Plane((2, 2)), BOX: Box((2, 2, 2)), CYLINDER: Cylinder(1, 2)}
        return shapes.get(solid.kind, Sphere(1))

    def _triangles(self, solid: Solid) -> meshes.Triangles:
        if solid.kind == HFIELD:
            return meshes.height_field(self._model, solid.asset)
        if solid.kind in ASSETS:
            return meshes.asset_mesh(self._model, solid.asset)
        return meshes.primitive(solid.kind, solid.stretch)
