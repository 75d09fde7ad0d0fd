"""Spatial tendons and one-dimensional flexes: cylinders, with a ball at each end."""

from typing import Any

import numpy as np
from mujoco import mjtObj, mjtWrap

from .._mirroring import Floats, Ints, turn_z_to
from .._oriel import Cylinder, Sphere
from .materials import Materials, colors_of
from .stage import Kind, Stage
from .state import State


class Rods:
    def __init__(self, stage: Stage, name: str, kind: Kind, owners: Ints, **options: Any) -> None:
        """`owners` and `color` have a row for each rod."""
        self._stage = stage
        options["scale"] = np.zeros((len(owners), 3))
        self._sides = stage.add(name, Cylinder(1, 1), kind, owners, -1, **options)
        options |= {option: np.tile(options[option], (2, 1)) for option in ("color", "scale")}
        self._ends = stage.add(f"{name} ends", Sphere(1), kind, np.tile(owners, 2), -1, **options)

    def set(self, starts: Floats, ends: Floats, radii: Floats) -> None:
        """For each environment and rod. A radius of 0 hides it."""
        starts, ends = self._stage.placed(starts), self._stage.placed(ends)
        along = (ends - starts).reshape(-1, 3)
        radii = np.broadcast_to(radii, starts.shape[:2])
        lengths = np.nan_to_num(np.linalg.norm(along, axis=1), posinf=0) * (radii.ravel() > 0)
        self._sides.set_poses((starts + ends).reshape(-1, 3) / 2, wxyz=turn_z_to(along))
        self._sides.set_scales(np.stack([radii.ravel(), radii.ravel(), lengths], axis=1))
        self._ends.set_poses(np.concatenate([starts, ends], axis=1).reshape(-1, 3))
        self._ends.set_scales(np.repeat(np.tile(radii, 2).reshape(-1, 1), 3, axis=1))


class Tendons:
    """The spatial tendons of one group."""

    def __init__(self, stage: Stage, materials: Materials, tendons: Ints) -> None:
        model = self._model = stage.model
        # Each item of a path gives at most two points. Rods that a path does not need are hidden.
        most = 2 * model.tendon_num[tendons]
        self._owners = np.repeat(tendons, most)
        self._places = np.arange(most.sum()) - np.repeat(np.cumsum(most) - most, most)
        colors = colors_of(model, model.tendon_rgba, model.tendon_matid)[self._owners]
        self._rods = Rods(
            stage,
            "tendons",
            mjtObj.mjOBJ_TENDON,
            self._owners,
            color=colors,
            material=materials.get(-1, colors[0]),
            layer=stage.layer(model.tendon_group[tendons[0]]),
        )

    def sync(self, state: State) -> None:
        model = self._model
        if not state.has("wrap_xpos"):
            return
        points = state.get("wrap_xpos", 2 * model.nwrap, 3)
        objects = state.get("wrap_obj", 2 * model.nwrap)
        used = self._places + 1 < state.get("ten_wrapnum", model.ntendon)[:, self._owners]
        first = (state.get("ten_wrapadr", model.ntendon)[:, self._owners] + self._places) * used
        each = np.arange(state.count)[:, None]
        lesser = np.minimum(objects[each, first], objects[each, first + 1])
        # -2 is a pulley, which breaks the path. From geom to geom, MuJoCo draws it half as wide.
        radii = model.tendon_width[self._owners] * np.where(lesser >= 0, 0.5, 1)
        self._rods.set(points[each, first], points[each, first + 1], radii * used * (lesser > -2))


def tendons_of(stage: Stage, materials: Materials) -> list[Tendons]:
    model = stage.model
    spatial = model.wrap_type[model.tendon_adr] != int(mjtWrap.mjWRAP_JOINT)
    spatial &= colors_of(model, model.tendon_rgba, model.tendon_matid)[:, 3] > 0
    return [
        Tendons(stage, materials, np.flatnonzero(spatial & (model.tendon_group == group)))
        for group in np.unique(model.tendon_group[spatial])
    ]
