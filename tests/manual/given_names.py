"""What the manual's Python samples take for granted. Each is made when a sample first uses it."""

import itertools
import re
import time

import numpy as np
import oriel
import pytest

from stand_ins import FILES


class Enough(Exception):
    """Ends a sample that would loop for ever."""


class ThreeTimes:
    """True at first. Called, it ends the sample instead of becoming false."""

    def __init__(self):
        self._left = 3

    def __bool__(self):
        self._left -= 1
        return self._left >= 0

    def __call__(self, *ignored):
        if not self:
            raise Enough


class Simulation:
    time, energy = 0, 1

    def __init__(self):
        self.step = ThreeTimes()

    def positions(self):
        return TWO


def looking_from(x):
    return oriel.Camera.look_at((x, -4, 3), (0, 0, 0), size=(32, 24))


def furnished(scene):
    scene.add("head", oriel.Sphere(1))
    return scene


def run(given):
    """Rows of as many of a time, positions and rotations as the sample's loop takes."""
    count = len(re.search(r"for (.*) in run\(\)", given.sample.text)[1].split(","))
    rows = [(t, (0, 0, t), (1, 0, 0, 0))[:count] for t in (0.0, 0.1)]
    return lambda: [row if count > 1 else row[0] for row in rows]


TWO = np.array([[0.0, 0, 0], [1, 0, 0]])
IMAGE = np.full((4, 4, 4), 200, np.uint8)

VALUES = {
    "oriel": oriel,
    "np": np,
    "time": time,
    "t": 0.5,
    **dict.fromkeys(["xyz", "new_xyz", "places", "more_places", "points"], TWO),
    **dict.fromkeys(["texts", "new_texts", "names"], ("a", "b")),
    **dict.fromkeys(["pixels", "rgba"], IMAGE),
    "forces": TWO + 1,
    "speeds": (1, 2),
    "vertices": np.eye(3),
    "faces": [[0, 1, 2]],
    "meshes": [oriel.Mesh(size * np.eye(3), [[0, 1, 2]]) for size in (1, 2)],
    "ids": (1, 1, 2),
    "heights": np.zeros((80, 80)),
    "patch": np.ones((4, 4)),
    "angles": np.zeros((256, 12)),
    "camera": looking_from(4),
    "other": looking_from(3),
}

MAKERS = {
    "scene": lambda given: furnished(given.empty_scene),
    "balls": lambda given: given["scene"].add("balls", oriel.Sphere(0.1), count=2),
    "bodies": lambda given: given["scene"].add("bodies", oriel.Box(1), count=2),
    "robot": lambda given: given["scene"].add("robot", oriel.Box(1)),
    **{
        name: lambda given, name=name: given["scene"].add_material(name)
        for name in ("paint", "steel", "rubber", "gold", "alarm")
    },
    "frame": lambda given: given["scene"].capture(given["camera"], ("color", "depth", "id")),
    "next_camera": lambda given: map(looking_from, itertools.count()).__next__,
    "run": run,
    "running": lambda given: ThreeTimes(),
    "show": lambda given: ThreeTimes(),
    "sim": lambda given: Simulation(),
    "mujoco": lambda given: pytest.importorskip("mujoco"),
    "model": lambda given: given["mujoco"].MjModel.from_xml_string(FILES["arm.xml"].decode()),
    "data": lambda given: given["mujoco"].MjData(given["model"]),
    "mirror": lambda given: oriel.mujoco.Mirror(given["model"], given["scene"], lights=False),
}


class Given(dict):
    """The globals of one sample."""

    def __init__(self, sample, empty_scene):
        super().__init__(VALUES)
        self.sample = sample
        self.empty_scene = empty_scene

    def __missing__(self, name):
        self[name] = MAKERS[name](self)
        return self[name]
