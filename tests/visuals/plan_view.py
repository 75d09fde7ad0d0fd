"""A camera that looks straight down, so that a pixel is a place and its depth a height."""

import numpy as np
import oriel

PIXEL = 0.02
# X and Y are each pixel's place.
X, Y = np.meshgrid(PIXEL * np.arange(-50, 51), PIXEL * np.arange(50, -51, -1))
NONE = np.empty((0, 3))
# Every test asks for the same channels, since each other set would be another shader to compile.
CHANNELS = ("linear", "depth", "id", "normal")


def shoot(scene, camera=None, world=0, **settings):
    camera = camera or oriel.Camera.orthographic(
        (0, 0, 10), (0, 0, 0), 101 * PIXEL, (101, 101), world=world
    )
    settings = {"shadows.enabled": False} | settings
    return scene.capture(camera, CHANNELS, settings, layers=("default", "debug"))


def at(x, y):
    return round(50 - y / PIXEL), round(50 + x / PIXEL)


def unlit(scene):
    """With it, the linear channel is the base colour."""
    return scene.add_material("unlit", shading_model="unlit")


def bytes_of_step(scene):
    """What committing the pending edits sends."""
    before = scene.statistics()["bytes_sent"]
    scene.commit()
    scene.flush()
    return scene.statistics()["bytes_sent"] - before
