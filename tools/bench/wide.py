"""Scenes that no peer draws, through the Python client: the time to load each, and to take a step.

A step is also timed with cameras of 16x16 pixels, which leaves the work that no device hides.
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import oriel

import scenes as S
from timing import time_steps

rng = np.random.default_rng(1)


@dataclass
class Case:
    move: Callable[[int], object]
    eye: tuple[float, float, float]

    def step(self, scene: oriel.Scene, k: int, size: tuple[int, int] = (1280, 720)) -> None:
        self.move(k)
        scene.capture(oriel.Camera.look_at(eye=self.eye, target=(0, 0, 0), size=size))


def scattered(count: int, side: float, top: float) -> S.Array:
    return rng.uniform((-side / 2, -side / 2, 0.1), (side / 2, side / 2, top), (count, 3))


def pile(scene: oriel.Scene, preset: str) -> Case:
    scene.set({"preset": preset})
    xyz = scattered(1000, 6, 3)
    poses = [xyz, xyz + np.array((0, 0, 0.01))]
    node = scene.add("balls", oriel.Sphere(radius=0.1), xyz=xyz, color=(0.8, 0.3, 0.2))
    return Case(lambda step: node.set_poses(poses[step % 2]), eye=(5.4, -7.8, 5.7))


def churn(scene: oriel.Scene) -> Case:
    """Of 2,000 nodes, each step removes the oldest 100 and adds as many."""
    names = (f"box{i}" for i in itertools.count())
    box = oriel.Box(size=(0.2, 0.2, 0.2))
    nodes = [scene.add(next(names), box, xyz=place) for place in scattered(2000, 8, 3)]

    def move(_: int) -> None:
        for place in scattered(100, 8, 3):
            nodes.pop(0).remove()
            nodes.append(scene.add(next(names), box, xyz=place))

    return Case(move, eye=(7, -10, 8))


def robots(scene: oriel.Scene, urdf: Path) -> Case:
    robot = scene.load(urdf, count=100)
    robot.set_poses([(1.5 * (i % 10) - 7, 1.5 * (i // 10) - 7, 0.6) for i in range(100)])
    angles = rng.uniform(-0.3, 0.3, (2, 100, len(robot.joint_names)))
    return Case(lambda step: robot.set_joints(angles[step % 2]), eye=(10, -12, 8))


CASES: dict[str, Callable[[oriel.Scene], Case]] = {
    "churn": churn,
    "pile_1k_high": lambda scene: pile(scene, "high"),
    "pile_1k_ultra": lambda scene: pile(scene, "ultra"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--robot", type=Path, help="a URDF, for the case robots_100")
    parser.add_argument("--seconds", type=float, default=1, help="how long to time each")
    options = parser.parse_args()
    cases = CASES | ({"robots_100": lambda s: robots(s, options.robot)} if options.robot else {})
    print(f"{'ms':26}{'load':>9}{'step':>9}{'at 16x16':>9}")
    for name in options.cases or cases:
        with oriel.local() as scene:
            start = time.perf_counter()
            scene.add("ground", oriel.Plane(size=(40, 40)), color=S.GROUND_RGB)
            case = cases[name](scene)
            case.step(scene, 0)
            load = 1e3 * (time.perf_counter() - start)
            steps = [
                statistics.median(time_steps(partial(case.step, scene, size=size), options.seconds))
                for size in ((1280, 720), (16, 16))
            ]
        print(f"{name:26}{load:9.0f}{steps[0]:9.1f}{steps[1]:9.1f}", flush=True)


if __name__ == "__main__":
    main()
