"""The nodes of one mirror: their names, where each environment goes, and what each id is."""

import math
from collections.abc import Collection
from typing import Any, TypeAlias

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from .._mirroring import Floats, Ints, valid_name
from .._oriel import Node, Scene, Shape

Kind: TypeAlias = Any
"""An mjtObj."""


class Stage:
    def __init__(
        self,
        scene: Scene,
        model: Any,
        name: str,
        count: int,
        spacing: float | None,
        groups: Collection[int],
    ) -> None:
        self.scene = scene
        self.model = model
        self.count = count
        self.side_by_side = spacing is not None and count > 1
        self.spacing = spacing or 0.0
        columns = math.ceil(math.sqrt(count))
        row, column = np.divmod(np.arange(count), columns)
        places = np.stack([column, row, 0 * row], axis=1)
        self.offsets: Floats = (places - places.max(axis=0) / 2) * self.spacing
        """Where each environment's origin is."""
        self.root = scene.add(name)
        self._groups = groups
        self._uses: dict[str, int] = {}
        self._rows: list[Ints] = []
        self._table: Ints | None = None

    def object_name(self, kind: Kind, index: int) -> str:
        return mujoco.mj_id2name(self.model, kind, int(index)) or ""

    def layer(self, group: int) -> str:
        """Pictures leave out "collision" unless they ask for it."""
        group = min(max(int(group), 0), mujoco.mjNGROUP - 1)
        return f"group{group}" if group in self._groups else "collision"

    def worlds(self, environments: Ints) -> Ints | None:
        return None if self.side_by_side or self.count == 1 else environments

    def placed(self, points: Floats) -> Floats:
        """(environments, N, 3) points, each moved to its environment's place."""
        return points + self.offsets[:, None] if self.side_by_side else points

    def free_name(self, name: str) -> str:
        name = valid_name(name)
        self._uses[name] = uses = self._uses.get(name, 0) + 1
        return f"{self.root.name}/{name}" if uses == 1 else self.free_name(f"{name}-{uses}")

    def add(
        self,
        name: str,
        shape: Shape,
        kind: Kind,
        objects: ArrayLike,
        bodies: ArrayLike,
        environments: ArrayLike | None = None,
        **options: Any,
    ) -> Node:
        """An instance for each object in each environment: by default all, and -1 is one copy that
        they share. `color` and `scale` have a row for each object."""
        objects = np.atleast_1d(objects)
        copies = np.arange(self.count) if environments is None else np.atleast_1d(environments)
        each = np.repeat(copies, len(objects))
        for option in {"color", "scale"} & options.keys():
            options[option] = np.tile(options[option], (len(copies), 1))
        node = self.scene.add(
            self.free_name(name),
            shape,
            count=len(each),
            parent=self.root,
            world=self.worlds(each),
            **options,
        )
        tiled = [
            np.resize(np.asarray(column), len(each)) for column in (objects, int(kind), bodies)
        ]
        self._rows.append(np.stack([node.ids.astype(np.int64), *tiled, each], axis=1))
        self._table = None
        return node

    def look_up(self, ids: ArrayLike) -> Ints:
        """For each id: the object, its mjtObj, its body and its environment; or else -1."""
        if self._table is None:
            table = np.concatenate([np.full((1, 5), -1), *self._rows])
            self._table = table[np.argsort(table[:, 0])]
        wanted = np.asarray(ids, np.int64)
        rows = np.searchsorted(self._table[:, 0], wanted).clip(max=len(self._table) - 1)
        found: Ints = self._table[np.where(self._table[rows, 0] == wanted, rows, 0), 1:]
        return found.astype(np.int32)
