"""Solids of glass between glowing walls, and the optics that they should obey."""

import numpy as np
import oriel

from optics import DARK

SIDE = 24
TRACED = DARK | {"geometry_refraction.enabled": True, "textures.unit_limit": 16}
FURNACE = {
    "environment.intensity": 1,
    "environment.sky_color": (1, 1, 1),
    "environment.ground_color": (1, 1, 1),
}
CUBE_CORNERS = np.array([(x, y, z) for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)])
CUBE_SIDES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
CUBE_FACES = np.array([face for a, b, c, d in CUBE_SIDES for face in ((a, b, c), (a, c, d))])


def box_mesh(size, faces=CUBE_FACES):
    return oriel.Mesh(CUBE_CORNERS * size, faces)


def add_glass(scene, name, shape, fields=None, **placing):
    clear = {"transmission": 1, "thickness": 0.01, "roughness": 0, "ior": 1.5}
    return scene.add(name, shape, scene.add_material(name, **clear | (fields or {})), **placing)


def absorbing(*per_metre):
    return {"attenuation_color": np.exp(np.negative(per_metre)), "attenuation_distance": 1}


def add_glow(scene, name, shape=None, color=(1, 1, 1), **placing):
    """It reflects nothing. By default it is a wall far below."""
    glow = scene.add_material(name, base_color=(0, 0, 0), ior=1, emissive=color)
    return scene.add(name, shape or oriel.Plane((40, 40)), glow, **{"xyz": (0, 0, -5)} | placing)


def from_above(width=1.0, center=(0, 0, 0), height=4.0, world=0):
    eye = np.add(center, (0, 0, height))
    target = np.subtract(eye, (0, 0, 1))
    return oriel.Camera.orthographic(eye, target, width, (SIDE, SIDE), near=0.01, world=world)


def columns(width=1.0):
    """The x of each of that camera's columns."""
    return (np.arange(SIDE) - (SIDE - 1) / 2) * width / SIDE


def tracing(**fields):
    return {f"geometry_refraction.{name}": value for name, value in fields.items()}


def traced(scene, camera=None, **fields):
    frame = scene.capture(camera or from_above(), ["linear"], tracing(**fields))
    return frame.linear.astype(float)


def fresnel(angle, before, beyond):
    """The reflectance of unpolarised light, in the form with sines and tangents."""
    sine = np.sin(angle) * before / beyond
    bent = np.arcsin(np.minimum(sine, 1))
    across = np.sin(angle - bent) / np.sin(angle + bent)
    along = np.tan(angle - bent) / np.tan(angle + bent)
    return np.where(sine >= 1, 1, (across**2 + along**2) / 2)
