"""Marks at the frames and the centres of mass of a simulator's bodies."""

from collections.abc import Callable

import numpy as np

from ._oriel import Axes, Node, Points, Scene

_NONE = np.empty((0, 3))


class BodyMarks:
    """Two nodes on the debug layer. The axes are `size` metres long."""

    def __init__(
        self, scene: Scene, parent: Node, free_name: Callable[[str], str], size: float
    ) -> None:
        # They are mostly inside their bodies.
        self._material = scene.add_material(
            free_name("marks"), shading_model="unlit", depth_test="disabled"
        )
        self.frames = scene.add(
            free_name("frames"), Axes(_NONE, size=size), self._material, parent=parent
        )
        self.centers = scene.add(
            free_name("centers of mass"),
            Points(_NONE, size / 8),
            self._material,
            color=(1, 0.8, 0),
            parent=parent,
            layer="debug",
            style={"shadows": "off"},
        )

    def remove(self) -> None:
        self.frames.remove()
        self.centers.remove()
        self._material.remove()
