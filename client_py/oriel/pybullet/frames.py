"""Each link's frame and centre of mass."""

from collections.abc import Callable

import numpy as np

from .._body_marks import BodyMarks
from .._mirroring import rotate
from .._oriel import Node, Scene
from .physics import BASE, Physics, multiply


class FrameMarks(BodyMarks):
    def __init__(
        self, scene: Scene, parent: Node, free_name: Callable[[str], str], physics: Physics
    ) -> None:
        super().__init__(scene, parent, free_name, size=0.1)
        self._physics = physics

    def plan(self, link_counts: dict[int, int]) -> None:
        physics = self._physics
        self._links = {
            body: list(range(count))
            for body, count in link_counts.items()
            if not physics.is_soft(body)
        }
        keys = [(body, link) for body, links in self._links.items() for link in (BASE, *links)]
        frames = [physics.link_frame(*key) for key in keys]
        self._xyz = np.reshape([frame["xyz"] for frame in frames], (-1, 3))
        self._wxyz = np.reshape([frame["wxyz"] for frame in frames], (-1, 4))
        self._massive = np.flatnonzero([physics.getDynamicsInfo(*key)[0] for key in keys])

    def sync(self) -> None:
        poses = self._physics.poses(self._links)
        centers, turns = poses[:, :3], poses[:, [6, 3, 4, 5]]
        self.frames.set(centers + rotate(turns, self._xyz), wxyz=multiply(turns, self._wxyz))
        self.centers.set(centers[self._massive])
