"""Geoms or sites, as few nodes of many instances."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from mujoco import mjtGeom, mjtObj

from .._mirroring import Floats, Ints, quaternions
from .._oriel import Node
from .materials import Materials, colors_of
from .shapes import HFIELD, PLANE, Shapes, Solid, drawn_sizes
from .stage import Stage
from .state import State


@dataclass
class _Batch:
    node: Node
    members: Ints
    scales: Floats
    shared: bool
    """One copy serves all environments."""
    fixed: bool
    """It is welded to the world, so it is sent only if the program has moved it."""
    sent: tuple[bytes, bytes] | None = None


class Solids:
    def __init__(self, stage: Stage, materials: Materials, prefix: str) -> None:
        """`prefix` is "geom" or "site"."""
        self._stage = stage
        self._prefix = prefix
        self._kind = mjtObj.mjOBJ_GEOM if prefix == "geom" else mjtObj.mjOBJ_SITE
        self._count = len(self._field("type"))
        # These are views of the model's memory, which its user may change.
        self._paint = self._field("rgba"), self._field("matid"), stage.model.mat_rgba
        self._painted = [array.tobytes() for array in self._paint]
        colors = colors_of(stage.model, *self._paint[:2])
        shapes = Shapes(stage.model, materials)
        solids, shared = self._solids()
        bodies, groups = self._field("bodyid"), self._field("group")
        fixed = (stage.model.body_weldid == 0) & (stage.model.body_mocapid < 0)

        alike: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index, solid in enumerate(solids):
            manner = stage.layer(groups[index]), shared[index], fixed[bodies[index]]
            alike[shapes.key(solid, colors[index]), manner].append(index)

        self._batches = []
        for members in alike.values():
            first = members[0]
            shape, material = shapes.make(solids[first], colors[first])
            scales = np.array([shapes.scale(solids[index], solids[first]) for index in members])
            node = stage.add(
                self._name(members, solids[first]),
                shape,
                self._kind,
                members,
                bodies[members],
                -1 if shared[first] else None,
                material=material,
                layer=stage.layer(groups[first]),
                **_appearance(colors[members], scales),
            )
            batch = _Batch(node, np.array(members), scales, shared[first], fixed[bodies[first]])
            self._batches.append(batch)

    def sync(self, state: State) -> None:
        if not self._batches or (self._prefix == "site" and not state.has("site_xpos")):
            return
        own = state.get(f"{self._prefix}_xpos", self._count, 3)
        wxyz = quaternions(state.get(f"{self._prefix}_xmat", self._count, 9))
        wxyz = wxyz.reshape(state.count, self._count, 4)
        xyz = self._stage.placed(own)
        for batch in self._batches:
            positions, rotations = (own[:1], wxyz[:1]) if batch.shared else (xyz, wxyz)
            positions = positions.take(batch.members, axis=1).reshape(-1, 3)
            rotations = rotations.take(batch.members, axis=1).reshape(-1, 4)
            if batch.fixed:
                sent, batch.sent = batch.sent, (positions.tobytes(), rotations.tobytes())
                if sent == batch.sent:
                    continue
            batch.node.set_poses(positions, wxyz=rotations)
        if (paint := [array.tobytes() for array in self._paint]) != self._painted:
            self._painted = paint
            self._repaint()

    def _repaint(self) -> None:
        colors = colors_of(self._stage.model, *self._paint[:2])
        for batch in self._batches:
            copies = (1 if batch.shared else self._stage.count, 1)
            looks = _appearance(colors[batch.members], batch.scales)
            batch.node.set_colors(np.tile(looks["color"], copies))
            batch.node.set_scales(np.tile(looks["scale"], copies))

    def _field(self, name: str) -> Any:
        return getattr(self._stage.model, f"{self._prefix}_{name}")

    def _solids(self) -> tuple[list[Solid], Any]:
        """And whether all environments share each."""
        kinds = self._field("type")
        sizes = drawn_sizes(kinds, self._field("size"))
        is_geom = self._prefix == "geom"
        shared = (self._field("bodyid") == 0) & is_geom
        if self._stage.side_by_side:
            # Copies of a wide floor would lie in each other, so one endless floor stands in.
            reach = np.where(sizes[:, :2] > 0, sizes[:, :2], np.inf).max(axis=1)
            shared &= (kinds == PLANE) & (2 * reach > self._stage.spacing)
            sizes[shared] = 0
        assets = self._field("dataid") if is_geom else np.full(self._count, -1)
        columns = (column.tolist() for column in (kinds, assets, self._field("matid"), sizes))
        return [Solid(k, a, m, tuple(s)) for k, a, m, s in zip(*columns, strict=True)], shared

    def _name(self, members: list[int], solid: Solid) -> str:
        """What a viewer shows for a pick: the most telling name that is true of all members."""
        stage, bodies = self._stage, self._field("bodyid")[members]
        names = [stage.object_name(self._kind, members[0]) if len(members) == 1 else ""]
        if bodies[0] != 0 and (bodies == bodies[0]).all():
            names.append(stage.object_name(mjtObj.mjOBJ_BODY, bodies[0]))
        if solid.asset >= 0:
            kind = mjtObj.mjOBJ_HFIELD if solid.kind == HFIELD else mjtObj.mjOBJ_MESH
            names.append(stage.object_name(kind, solid.asset))
        shape = mjtGeom(solid.kind).name.removeprefix("mjGEOM_").lower()
        return next(filter(None, names), f"{shape} {self._prefix}s")


def _appearance(colors: Floats, scales: Floats) -> dict[str, Any]:
    """What is fully transparent is hidden instead, so that nothing needs blending for it."""
    shown = colors[:, 3:] > 0
    return {"color": np.where(shown, colors, 1), "scale": scales * shown}
