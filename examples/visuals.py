"""Points, arrows, contacts, frames, trails, a frustum, a height map and a cloth, all moving.

tools/run python examples/visuals.py              streams to a running `oriel serve`
tools/run python examples/visuals.py picture.png  saves one picture
"""

import itertools
import sys
import time

import numpy as np
import oriel
from numpy.typing import NDArray

Floats = NDArray[np.float64]
STEP = 1 / 60


def ground(x: Floats, y: Floats) -> Floats:
    rise = np.clip((y + 0.2) / 2, 0, None) ** 2
    return np.asarray(rise * (0.55 + 0.3 * np.sin(1.9 * x + 1) * np.cos(2.6 * y)))


def grid(width: float, height: float, columns: int, rows: int) -> list[Floats]:
    return list(
        np.meshgrid(np.linspace(-1, 1, columns) * width / 2, np.linspace(-1, 1, rows) * height / 2)
    )


class Show:
    def __init__(self, scene: oriel.Scene) -> None:
        scene.set({"sun.direction": (0.5, 0.45, -1)})
        scene.add("floor", oriel.Plane((400, 400)), color=(0.3, 0.31, 0.33), xyz=(0, 0, -0.02))
        heights = ground(*grid(6.4, 4.4, 161, 111))
        land = oriel.color_map([(196, 190, 172), (128, 156, 96), (140, 112, 84), (244, 244, 248)])
        scene.add("terrain", oriel.HeightMap(heights, (6.4, 4.4)), style={"color_map_image": land})

        self.u, self.v = (axis.ravel() for axis in grid(1.5, 1, 61, 41))
        corner = np.arange(41 * 61).reshape(41, 61)[:-1, :-1].reshape(-1, 1)
        faces = np.r_[corner + np.array([0, 1, 62]), corner + np.array([0, 62, 61])]
        flag = oriel.Mesh(np.c_[self.u, 0 * self.u, self.v], faces)
        style = {"color_map": "turbo", "legend": True, "legend_title": "speed, m/s"}
        self.flag = scene.add("flag", flag, xyz=(-1.9, 0.6, 1.5), style=style)
        scene.add("pole", oriel.Cylinder(0.025, 2.1), xyz=(-2.66, 0.6, 1.05))

        self.seeds = np.random.default_rng(1).random((3, 6000))
        self.smoke = scene.add("smoke", oriel.Points([]))
        self.balls = scene.add("balls", oriel.Sphere(0.13), color=(0.9, 0.9, 0.9), count=3)
        self.trails = scene.add("trails", oriel.Trails(length=110, width=0.018))
        self.speeds = scene.add("speeds", oriel.Arrows([], [], width=0.03, scale=0.3))

        scene.add(
            "crate",
            oriel.Box((0.6, 0.6, 0.25)),
            color=(0.2, 0.45, 0.9, 0.4),
            xyz=(-1.7, -1.2, 0.125),
        )
        self.contacts = scene.add("contacts", oriel.Contacts([], width=0.035))
        scene.add("frame", oriel.Axes((-1.7, -1.2, 0.25), size=0.55))
        eye = oriel.Camera.look_at((2.8, -1.3, 1.1), (0.2, -0.8, 0.2), size=(400, 300))
        scene.add("sensor", oriel.Frusta(eye, depth=0.7))

    def advance(self, t: float) -> None:
        free = self.u + 0.75
        wave = 5 * self.u + 2 * self.v - 4 * t
        vertices = np.c_[self.u, 0.13 * free * np.sin(wave), self.v - 0.06 * free**2]
        self.flag.set(vertices=vertices, scalars=0.52 * free * np.cos(wave))

        age, turn, spread = self.seeds[:, (self.seeds[0] + t / 4) % 1 < 0.9]
        age = (age + t / 4) % 1
        angle, reach = 14 * age + 2.2 * turn, 0.05 + 0.6 * age * (0.6 + 0.4 * spread)
        xyz = np.c_[1.7 + reach * np.cos(angle), 0.5 + reach * np.sin(angle), 0.1 + 2.1 * age]
        self.smoke.set(xyz, radius=0.006 + 0.008 * age, scalars=age)

        def bounce(t: float) -> Floats:
            angle = 0.9 * t + np.arange(3) * 2.1
            hop = 0.13 + 0.6 * abs(np.sin(2.6 * t + np.arange(3)))
            return np.asarray(np.c_[0.3 + 1.1 * np.cos(angle), 0.7 * np.sin(angle) - 1, hop])

        self.balls.set_poses(bounce(t))
        self.trails.set(bounce(t))
        self.speeds.set(bounce(t), (bounce(t + STEP) - bounce(t)) / STEP)

        feet = np.array([(-2, -1.5, 0), (-1.4, -1.5, 0), (-1.4, -0.9, 0), (-2, -0.9, 0)])
        load = 35 + 40 * np.sin(t + np.arange(4) / 2)
        self.contacts.set(feet[load > 0], np.outer(load[load > 0], (0, 0, 1)))


def main() -> None:
    picture = sys.argv[1] if len(sys.argv) > 1 else None
    with oriel.local() if picture else oriel.connect() as scene:
        show = Show(scene)
        for step in range(430) if picture else itertools.count():
            show.advance(step * STEP)
            scene.commit(time=step * STEP)
            time.sleep(0 if picture else STEP)
        camera = oriel.Camera.look_at((0.9, -6.4, 3.3), (0, 0, 0.6), 33, (1280, 720))
        frame = scene.capture(camera, settings={"msaa.samples": 8}, layers=("default", "debug"))
        frame.save(sys.argv[1])


if __name__ == "__main__":
    main()
