"""Turns a viewer's drag into a force, as MuJoCo's own viewer does."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from .._mirroring import spring
from .stage import Stage


class Puller:
    def __init__(self) -> None:
        self._wrench: Any = None
        """The row of xfrc_applied that was written last."""

    def apply(self, stage: Stage, datas: Sequence[Any]) -> None:
        if self._wrench is not None:
            self._wrench[:] = 0
            self._wrench = None
        if not (drag := stage.scene.drag()):
            return
        index, kind, body, environment = stage.look_up(drag.id).tolist()
        if body <= 0 or environment >= len(datas):
            return
        model, data = stage.model, datas[environment]
        held = data.geom(index) if kind == int(mujoco.mjtObj.mjOBJ_GEOM) else data.site(index)
        point = held.xpos + held.xmat.reshape(3, 3) @ drag.local
        stretch = drag.target - stage.offsets[environment] - point
        if (mocap := model.body_mocapid[model.body_rootid[body]]) >= 0 >= model.body_weldid[body]:
            data.mocap_pos[mocap] += stretch
        elif (lightness := model.body_invweight0[body, 0]) > 0:
            motion = np.zeros(6)
            mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, body, motion, 0)
            arm = point - data.xipos[body]
            velocity = motion[3:] + np.cross(motion[:3], arm)
            force = spring(1 / lightness, stretch, velocity, model.vis.map.stiffness)
            self._wrench = data.xfrc_applied[body]
            self._wrench[:] = *force, *np.cross(arm, force)
