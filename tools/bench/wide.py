"""Scenes of awkward shapes, through the Python client: the time to load each, and to take a step.

A step is also timed with cameras of 16x16 pixels, which leaves the work that no device hides.
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import oriel

import scenes as S

rng = np.random.default_rng(1)


@dataclass
class Case:
    move: Callable[[int], object]
    eye: tuple[float, float, float]
    target: tuple[float, float, float] = (0, 0, 0)
    size: tuple[int, int] = (1280, 720)
    worlds: int = 1
    settings: dict[str, Any] = field(default_factory=dict)

    def cameras(self, size: tuple[int, int]) -> list[oriel.Camera]:
        return [
            oriel.Camera.look_at(eye=self.eye, target=self.target, size=size, world=world)
            for world in range(self.worlds)
        ]


def scattered(count: int, side: float, top: float) -> S.Array:
    return rng.uniform((-side / 2, -side / 2, 0.1), (side / 2, side / 2, top), (count, 3))


def bobbing(node: oriel.Node, xyz: S.Array) -> Callable[[int], None]:
    poses = [xyz, xyz + np.array((0, 0, 0.01))]
    return lambda step: node.set_poses(poses[step % 2])


def pile(scene: oriel.Scene, count: int, side: float, alpha: float = 1) -> Case:
    xyz = scattered(count, side, side / 2)
    node = scene.add("balls", oriel.Sphere(radius=0.1), xyz=xyz, color=(0.8, 0.3, 0.2, alpha))
    return Case(bobbing(node, xyz), eye=(0.9 * side, -1.3 * side, 0.95 * side))


def own_meshes(scene: oriel.Scene, moving: int) -> Case:
    vertices, _, faces = S.mesh(S.SPHERE)
    xyz = scattered(10_000, 14, 5)
    nodes = [
        scene.add(f"rock{i}", oriel.Mesh(vertices * rng.uniform(0.7, 1.3, 3), faces), xyz=place)
        for i, place in enumerate(xyz)
    ]

    def move(step: int) -> None:
        for node, place in zip(nodes[:moving], xyz + np.array((0, 0, step % 2 / 100))):  # noqa: B905
            node.set_poses(place)

    return Case(move, eye=(13, -18, 13))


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


def one_in_a_million(scene: oriel.Scene) -> Case:
    scene.add("still", oriel.Box(size=(0.2, 0.2, 0.2)), xyz=scattered(1_000_000, 300, 0.2))
    xyz = np.array([[0, 0, 1.0]])
    node = scene.add("moving", oriel.Sphere(radius=0.5), xyz=xyz)
    return Case(bobbing(node, xyz), eye=(4, -4, 6))


def inside(scene: oriel.Scene) -> Case:
    return Case(pile(scene, 50_000, 14).move, eye=(0, 0, 3), target=(1, 1, 3))


def worlds(scene: oriel.Scene) -> Case:
    xyz = scattered(1024 * 10, 2, 1)
    world = np.repeat(np.arange(1024), 10)
    node = scene.add("boxes", oriel.Box(size=(0.2, 0.2, 0.2)), xyz=xyz, world=world)
    return Case(bobbing(node, xyz), eye=(2, -2, 2), size=(64, 64), worlds=1024)


def robots(scene: oriel.Scene, urdf: Path) -> Case:
    robot = scene.load(urdf, count=100)
    robot.set_poses([(1.5 * (i % 10) - 7, 1.5 * (i // 10) - 7, 0.6) for i in range(100)])
    angles = rng.uniform(-0.3, 0.3, (2, 100, len(robot.joint_names)))
    return Case(lambda step: robot.set_joints(angles[step % 2]), eye=(10, -12, 8))


def changed(case: Case, **changes: Any) -> Case:
    return Case(**vars(case) | changes)


CASES: dict[str, Callable[[oriel.Scene], Case]] = {
    "own_meshes_10k": lambda scene: own_meshes(scene, moving=10_000),
    "own_meshes_10k_one_moves": lambda scene: own_meshes(scene, moving=1),
    "churn": churn,
    "one_in_a_million": one_in_a_million,
    "inside_50k": inside,
    "transparent_5k": lambda scene: pile(scene, 5000, 10, alpha=0.4),
    "worlds_1024": worlds,
    "pile_1k_4k": lambda scene: changed(pile(scene, 1000, 6), size=(3840, 2160)),
    "pile_1k_high": lambda scene: changed(pile(scene, 1000, 6), settings={"preset": "high"}),
    "pile_1k_ultra": lambda scene: changed(pile(scene, 1000, 6), settings={"preset": "ultra"}),
}


def step_ms(scene: oriel.Scene, case: Case, size: tuple[int, int], seconds: float) -> float:
    cameras = case.cameras(size)
    times: list[float] = []
    while len(times) < 3 or sum(times[1:]) < seconds:
        start = time.perf_counter()
        case.move(len(times))
        scene.capture(cameras, settings=case.settings)
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[1:])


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
            scene.capture(case.cameras(case.size), settings=case.settings)
            load = 1e3 * (time.perf_counter() - start)
            steps = [step_ms(scene, case, size, options.seconds) for size in (case.size, (16, 16))]
        print(f"{name:26}{load:9.0f}{steps[0]:9.1f}{steps[1]:9.1f}", flush=True)


if __name__ == "__main__":
    main()
