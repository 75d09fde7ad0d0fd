"""Each body's frame and centre of mass."""

import numpy as np

from .._body_marks import BodyMarks
from .stage import Stage
from .state import State


class FrameMarks(BodyMarks):
    def __init__(self, stage: Stage) -> None:
        model = stage.model
        size = model.vis.scale.framelength * model.stat.meansize
        super().__init__(stage.scene, stage.root, stage.free_name, size)
        self._stage = stage

    def sync(self, state: State) -> None:
        stage, count = self._stage, self._stage.model.nbody
        if not all(map(state.has, ("xpos", "xquat", "xipos"))):
            return
        environments = np.arange(state.count)
        # The world's own body is left out.
        self.frames.set(
            stage.placed(state.get("xpos", count, 3)[:, 1:]).reshape(-1, 3),
            wxyz=state.get("xquat", count, 4)[:, 1:].reshape(-1, 4),
            world=stage.worlds(environments.repeat(count - 1)),
        )
        massive = np.flatnonzero(stage.model.body_mass[1:] > 0) + 1
        self.centers.set(
            stage.placed(state.get("xipos", count, 3)[:, massive]).reshape(-1, 3),
            world=stage.worlds(environments.repeat(len(massive))),
        )
