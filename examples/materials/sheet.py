"""A row of specimens with captions, as one picture."""

from pathlib import Path
from typing import Any

import numpy as np
import oriel

# There are seven places in a row.
PITCH = 1.25
EYE = (3 * PITCH, -14, 5.2)
TARGET = (3 * PITCH, 0, 0.38)
# Turns a plane to face the camera.
UPRIGHT = (1, 1, 0, 0)
BALL = oriel.Sphere(0.5)
CARD = oriel.Plane((1, 1))


class Sheet:
    def __init__(self, scene: oriel.Scene) -> None:
        self.scene = scene
        self.captions: list[str] = []
        self.parts = 0
        scene.set({"preset": "high", "sun.direction": (0.75, 0.45, -0.6)})
        ground = scene.add_material("ground", **oriel.Materials.ground())
        scene.add("ground", oriel.Plane((60, 60)), material=ground)

    def show(
        self,
        caption: str,
        fields: Any,
        shape: oriel.Shape = BALL,
        xyz: tuple[float, float, float] = (0, 0, 0.5),
        **options: Any,
    ) -> None:
        """Begins the next specimen."""
        self.captions.append(caption)
        self.beside(fields, shape, xyz, **options)

    def beside(
        self, fields: Any, shape: oriel.Shape, xyz: tuple[float, float, float], **options: Any
    ) -> None:
        """Adds a part to the last specimen. Arrays among the fields become textures."""
        self.parts += 1
        name = f"part {self.parts}"
        material = self.scene.add_material(name, **self.with_textures(fields))
        place = np.add(xyz, (PITCH * (len(self.captions) - 1), 0, 0))
        self.scene.add(name, shape, material=material, xyz=place, **options)

    def with_textures(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.with_textures(item) for key, item in value.items()}
        return self.scene.add_texture(value) if isinstance(value, np.ndarray) else value

    def distances(self, depth: float) -> tuple[float, float]:
        """From the eye to that far before and behind the next specimen."""
        middle = float(np.linalg.norm(np.subtract(EYE, (PITCH * len(self.captions), 0, 0.4))))
        return middle - depth, middle + depth

    def save(self, path: Path) -> None:
        feet = [(PITCH * i, -0.75, 0) for i in range(len(self.captions))]
        self.scene.add(
            "captions",
            oriel.Labels(feet, self.captions),
            layer="default",
            style={"text_place": "center", "text_size": 11},
        )
        camera = oriel.Camera.look_at(EYE, TARGET, fov=6.7, size=(900, 170))
        self.scene.capture(camera).save(path)
