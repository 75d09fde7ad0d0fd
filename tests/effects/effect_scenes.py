"""Scenes and cameras that the effects' tests share."""

import re
from pathlib import Path

import numpy as np
import oriel

# Always both, since each other set of channels would be other shaders to compile.
CHANNELS = ("color", "linear")
GEOMETRY = ("depth", "id", "label", "normal")
EYE, TARGET = (1.0, -4.2, 1.5), (0, 0.5, 0.6)
CAMERA = oriel.Camera.look_at(EYE, TARGET, fov=40, size=(96, 64))
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
# Only what glows shows.
DARK = {"sun.enabled": False, "environment.intensity": 0}
# Radiance 1 from everywhere.
FURNACE = {
    "sun.enabled": False,
    "environment.sky_color": (1, 1, 1),
    "environment.ground_color": (1, 1, 1),
}
TABLE = Path(__file__).parents[2] / "renderer/effects/table.cpp"
EFFECTS = [name for name in re.findall(r'^ +{"(\w+)",', TABLE.read_text(), re.M) if name != "debug"]


def on(*effects, **fields):
    """The settings that switch effects on. Fields are those of the first."""
    return {f"{name}.enabled": True for name in effects} | {
        f"{effects[0]}.{field}": value for field, value in fields.items()
    }


def shoot(scene, settings=None, camera=CAMERA):
    return scene.capture(camera, CHANNELS, settings)


def watch(scene, camera, settings, **options):
    """A live view whose shaders are ready, so that none of its frames is a stand-in."""
    shoot(scene, settings, camera)
    return scene.view(camera, CHANNELS, settings, **options)


def brightness(scene, settings=None, camera=CAMERA):
    return shoot(scene, settings, camera).linear @ LUMINANCE


def glowing(scene, radiance):
    """A material that gives off this radiance, and reflects nothing."""
    rgb = np.broadcast_to(radiance, 3)
    return scene.add_material(f"glow {rgb}", base_color=(0, 0, 0), ior=1, emissive=rgb)


def matte(scene, albedo):
    rgb = np.broadcast_to(albedo, 3)
    return scene.add_material(f"matte {rgb}", base_color=rgb, ior=1, roughness=1)


def add_floor(scene, albedo=0.5, **place):
    scene.add("floor", oriel.Plane((100, 100)), material=matte(scene, albedo), **place)


def overhead(height, size):
    """Looks down on the origin, with x to the right and y up."""
    return oriel.Camera.orthographic((0, 0, 20), (0, 0, 0), height, size)


def project(camera, point):
    """The column and row of a point, through a pinhole."""
    local = np.linalg.inv(camera.world_from_camera) @ np.r_[point, 1]
    return (camera.K @ local[:3])[:2] / local[2]


def centroid(weights):
    rows, columns = np.indices(weights.shape)
    return np.array([(weights * columns).sum(), (weights * rows).sum()]) / weights.sum()


def add_yard(scene):
    """Something for every effect: creases, a mirror, lamps, depth, motion, and the sun in sight."""
    floor = scene.add_material("floor", base_color=(0.5, 0.5, 0.5), roughness=0.25)
    scene.add("floor", oriel.Plane((40, 40)), material=floor)
    scene.add("wall", oriel.Box((0.2, 2.4, 1.4)), color=(0.8, 0.1, 0.05), xyz=(-1.5, 0.6, 0.7))
    steps = [(-0.7, 1 + 0.25 * i, 0.15 + 0.3 * i) for i in range(3)]
    scene.add("steps", oriel.Box((1.4, 1, 0.3)), color=(0.8, 0.8, 0.8), xyz=steps)
    chrome = scene.add_material("chrome", base_color=(0.9, 0.9, 0.9), metallic=1, roughness=0.1)
    scene.add("chrome", oriel.Sphere(0.5), material=chrome, xyz=(0.5, 0.2, 0.5))
    scene.add("cone", oriel.Cone(0.3, 0.9), color=(0.1, 0.6, 0.2), xyz=(1.2, -2, 0.45))
    lamps = [(1.6, 0.3 + 2 * i, 1) for i in range(3)]
    scene.add("lamps", oriel.Sphere(0.15), material=glowing(scene, (12, 9, 5)), xyz=lamps)
    ball = scene.add("ball", oriel.Sphere(0.4), color=(0.9, 0.6, 0.4), xyz=(-1.1, -0.8, 0.4))
    scene.commit(time=0)
    scene.flush()
    ball.set_poses((-0.7, -0.8, 0.4))
    scene.commit(time=0.02)
