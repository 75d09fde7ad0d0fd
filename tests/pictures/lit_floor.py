"""A white floor in the dark, seen from straight above, on which irradiance can be read off."""

import numpy as np
import oriel

from optics import DARK

SIDE = 96
# An index of 1 has no highlight, which leaves Lambert's law.
MATTE = {"base_color": (1, 1, 1), "ior": 1, "roughness": 1}


def add_floor(scene, scale=1.0, offset=(0, 0, 0), shape=None):
    scene.set(DARK)
    matte = scene.add_material("matte", **MATTE)
    scene.add("floor", shape or oriel.Plane((40 * scale,) * 2), material=matte, xyz=offset)
    return matte


def plan_camera(width=4.0, center=(0, 0, 0), world=0):
    eye = np.add(center, (0, 0, 2.5 * width))
    size = (SIDE, SIDE)
    return oriel.Camera.orthographic(eye, center, width, size, near=width / 100, world=world)


def floor_points(width=4.0):
    """Where each pixel of that camera lies, from its centre."""
    steps = (np.arange(SIDE) - (SIDE - 1) / 2) * width / SIDE
    x, y = np.meshgrid(steps, -steps)
    return np.dstack([x, y, 0 * x])


def radiance(scene, camera, settings=None, **options):
    return scene.capture(camera, ["linear"], settings, **options).linear.astype(float)


def irradiance(scene, camera=None, settings=None, **options):
    return np.pi * radiance(scene, camera or plan_camera(), settings, **options)


def from_point(points, position, intensity):
    """The inverse square and the cosine, on a level floor."""
    offset = np.subtract(position, points)
    return intensity * offset[..., 2] / np.linalg.norm(offset, axis=-1) ** 3
