"""Many materials in one capture. Each has a world to itself, so that one shader draws them all."""

import numpy as np
import oriel

SIDE = 32
RANDOM = np.random.default_rng(7).integers(0, 256, (8, 8, 4), np.uint8)
NOISE = RANDOM[..., :3]


def flat(*texel):
    """An image of one texel."""
    return np.array([[texel]], np.uint8)


def card(**attributes):
    """A square of 2 m that faces +Z, with its image upright when Y is up."""
    corners = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    uv = [(0, 1), (1, 1), (1, 0), (0, 0)]
    return oriel.Mesh(corners, [(0, 1, 2), (0, 2, 3)], uv=uv, **attributes)


def from_above(world, side=SIDE):
    """Sees exactly a card, from 4 m."""
    return oriel.Camera.orthographic(
        (0, 0, 4), (0, 0, 0), 2, (side, side), up=(0, 1, 0), world=world
    )


class Swatches:
    def __init__(self, scene, shape=None):
        self.scene = scene
        self.shape = shape or card()
        self.worlds = {}
        self.parts = 0

    def with_textures(self, value):
        if isinstance(value, dict):
            return {key: self.with_textures(item) for key, item in value.items()}
        return self.scene.add_texture(value) if isinstance(value, np.ndarray) else value

    def add(self, key, fields, shape=None, **options):
        """Parts with the same key share a world."""
        self.parts += 1
        material = self.scene.add_material(f"part {self.parts}", **self.with_textures(fields))
        world = self.worlds.setdefault(key, len(self.worlds))
        return self.scene.add(material.name, shape or self.shape, material, world=world, **options)

    def shoot(self, camera_of=from_above, settings=None, channels=("linear",)):
        cameras = [camera_of(world) for world in self.worlds.values()]
        return dict(zip(self.worlds, self.scene.capture(cameras, channels, settings), strict=True))
