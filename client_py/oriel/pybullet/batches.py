"""Visual shapes that arrive together and are alike become the instances of one node."""

import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path

import pybullet

from .._mirroring import linear, valid_name
from .._oriel import Box, Capsule, Cylinder, Error, HeightMap, Material, Node, Plane, Scene, Sphere
from .physics import Physics, Visual

_SHAPE_NAMES = {
    pybullet.GEOM_BOX: "boxes",
    pybullet.GEOM_SPHERE: "spheres",
    pybullet.GEOM_CYLINDER: "cylinders",
    pybullet.GEOM_CAPSULE: "capsules",
    pybullet.GEOM_PLANE: "planes",
}
_WHITE = (1, 1, 1)


@dataclass(eq=False)
class Batch:
    node: Node
    visuals: list[Visual | None]
    """None for an instance whose body has gone. It is hidden, so that the others keep their ids."""

    def show(self) -> None:
        """Sends colours and scales."""
        self.node.set_colors(
            linear([v.rgba if v and v.rgba[3] else (1,) * 4 for v in self.visuals])
        )
        self.node.set_scales([_scale(v) if v and v.rgba[3] else (0,) * 3 for v in self.visuals])


def _scale(visual: Visual) -> tuple[float, ...]:
    first, second, _ = visual.size
    scales = {
        pybullet.GEOM_SPHERE: (first, first, first),
        pybullet.GEOM_CYLINDER: (second, second, first),
        pybullet.GEOM_CAPSULE: (1, 1, 1),
        pybullet.GEOM_PLANE: (1, 1, 1),
        pybullet.GEOM_HEIGHTFIELD: (1, 1, 1),
    }
    return scales.get(visual.kind, visual.size)


def _shows_own_materials(visual: Visual) -> bool:
    """A file's do, unless it has no texture and has been given a colour."""
    return bool(visual.file) and (visual.textured or visual.rgba[:3] == _WHITE)


def likeness(visual: Visual) -> Hashable:
    """Visuals with the same can be instances of one node."""
    if visual.kind == pybullet.GEOM_HEIGHTFIELD:
        return visual.kind, visual.body, visual.link, visual.size
    size = visual.size if visual.kind == pybullet.GEOM_CAPSULE else None
    return visual.kind, visual.file, size, _shows_own_materials(visual)


class BatchMaker:
    def __init__(self, scene: Scene, root: Node, physics: Physics, folders: list[Path]) -> None:
        self._physics = physics
        self._scene = scene
        self._root = root
        self._folders = folders
        self._count = 0
        self.material: Material = scene.add_material(f"{root.name}/paint", roughness=0.45)

    def free_name(self, name: str) -> str:
        self._count += 1
        name = valid_name(name)
        try:
            self._scene.node(f"{self._root.name}/{name}")
        except Error:
            return f"{self._root.name}/{name}"
        return f"{self._root.name}/{name}-{self._count}"

    def make(self, visuals: Iterable[Visual]) -> list[Batch]:
        alike: defaultdict[Hashable, list[Visual]] = defaultdict(list)
        for visual in visuals:
            alike[likeness(visual)].append(visual)
        batches = []
        for members in alike.values():
            first = members[0]
            name = self._physics.link_name(first.body, first.link)
            if first.kind == pybullet.GEOM_HEIGHTFIELD:
                batches += self._terrain(name, first)
                continue
            if first.kind not in _SHAPE_NAMES and not first.file:
                _warn(name, "PyBullet does not reveal a shape that was made from arrays")
                continue
            if any((other.body, other.link) != (first.body, first.link) for other in members):
                name = _SHAPE_NAMES.get(first.kind) or Path(first.file).stem
            try:
                batches.append(Batch(self._node(name, first, len(members)), list(members)))
            except Error as problem:
                if not first.file:
                    raise
                _warn(name, str(problem))
            else:
                batches[-1].show()
        return batches

    def _terrain(self, name: str, field: Visual) -> list[Batch]:
        if (heights := self._physics.heights(field)) is None:
            _warn(name, "PyBullet does not reveal a height field that is turned")
            return []
        shape = HeightMap(heights, field.size[:2])
        batch = Batch(self._scene.add(self.free_name(name), shape, parent=self._root), [field])
        batch.show()
        return [batch]

    def _node(self, name: str, visual: Visual, count: int) -> Node:
        name = self.free_name(name)
        if visual.file:
            places = (folder / visual.file for folder in self._folders)
            path = next(filter(Path.is_file, places), Path(visual.file))
            paint = None if _shows_own_materials(visual) else self.material
            # PyBullet ignores a file's up axis.
            return self._scene.load(
                path, count=count, name=name, up="z", parent=self._root, material=paint
            )
        if visual.kind == pybullet.GEOM_CAPSULE:
            shape = Capsule(radius=visual.size[1], length=visual.size[0])
            return self._scene.add(name, shape, self.material, count=count, parent=self._root)
        shapes = {
            pybullet.GEOM_BOX: Box((1, 1, 1)),
            pybullet.GEOM_SPHERE: Sphere(1),
            pybullet.GEOM_CYLINDER: Cylinder(1, 1),
            pybullet.GEOM_PLANE: Plane((2000, 2000)),
        }
        return self._scene.add(
            name, shapes[visual.kind], self.material, count=count, parent=self._root
        )


def _warn(name: str, reason: str) -> None:
    warnings.warn(f"{name} is not shown: {reason}", stacklevel=2)
