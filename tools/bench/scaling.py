"""How CPU time and memory grow when one dimension of the work is made ten times as large."""

import argparse
import contextlib
import json
import multiprocessing
import os
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import oriel
from numpy.typing import NDArray

from daemons import ORIEL, serve

STEPS = 5
SIZE = (64, 48)
BALL = oriel.Sphere(0.01)

Work = Callable[[oriel.Scene, int], None]


def places(count: int, step: int = 0) -> NDArray[np.float32]:
    """In view, and new at each step."""
    return np.random.default_rng(step).random((count, 3), np.float32) * 2 - 1


def camera(number: int = 0) -> oriel.Camera:
    return oriel.Camera.look_at((4, -4 + number / 1000, 3), (0, 0, 0), size=SIZE)


def move(scene: oriel.Scene, bodies: list[oriel.Node]) -> None:
    for step in range(STEPS):
        for body, xyz in zip(bodies, places(len(bodies), step), strict=True):
            body.set_poses(xyz)
        scene.capture(camera())


def nodes(scene: oriel.Scene, count: int) -> None:
    move(scene, [scene.add(f"{i}", BALL) for i in range(count)])


def instances(scene: oriel.Scene, count: int) -> None:
    balls = scene.add("balls", BALL, count=count)
    for step in range(STEPS):
        balls.set_poses(places(count, step))
        scene.capture(camera())


def materials(scene: oriel.Scene, count: int) -> None:
    all_of_them = [scene.add_material(f"{i}") for i in range(count)]
    for i, xyz in enumerate(places(count)):
        scene.add(f"{i}", BALL, material=all_of_them[i], xyz=xyz)
    for step in range(STEPS):
        for material in all_of_them:
            material.set(roughness=0.1 * (step + 1))
        scene.capture(camera())


def textures(scene: oriel.Scene, count: int) -> None:
    bodies = []
    for i in range(count):
        pixels = np.random.default_rng(i).integers(0, 256, (128, 128, 3), np.uint8)
        material = scene.add_material(f"{i}", base_color_texture=scene.add_texture(pixels))
        bodies.append(scene.add(f"{i}", BALL, material=material))
    move(scene, bodies)


def tree_depth(scene: oriel.Scene, count: int) -> None:
    """Ten chains, every link of which moves."""
    links: list[oriel.Node] = []
    for i in range(10 * count):
        links.append(scene.add(f"{i}", BALL, parent=links[-1] if i % count else None))
    for step in range(STEPS):
        for link, xyz in zip(links, places(len(links), step) / count**0.5, strict=True):
            link.set_poses(xyz)
        scene.capture(camera())


def pile(scene: oriel.Scene) -> Iterator[int]:
    """Commits the steps of a small scene, and yields their numbers."""
    balls = scene.add("balls", BALL, count=100)
    for step in range(STEPS):
        balls.set_poses(places(100, step))
        yield scene.commit()


def cameras(scene: oriel.Scene, count: int) -> None:
    all_of_them = [camera(i) for i in range(count)]
    for _ in pile(scene):
        scene.capture(all_of_them)


def views(scene: oriel.Scene, count: int) -> None:
    all_of_them = [scene.view(camera(i)) for i in range(count)]
    for step in pile(scene):
        for view in all_of_them:
            next(frame for frame in view if frame.step == step)


def connections(scene: oriel.Scene, count: int) -> None:
    """Each watches the same view."""
    with contextlib.ExitStack() as stack:
        viewers = [stack.enter_context(oriel.connect(scene.view_address)) for _ in range(count)]
        all_of_them = [viewer.view(camera()) for viewer in viewers]
        for step in pile(scene):
            for view in all_of_them:
                next(frame for frame in view if frame.step == step)


def scenes(scene: oriel.Scene, count: int) -> None:
    """Each is made and drawn, and stays."""
    for i in range(count):
        with oriel.connect(scene.address, scene=f"{count}-{i}") as own:
            own.add("balls", BALL, count=1000, xyz=places(1000))
            own.capture(camera())


def message_size(scene: oriel.Scene, count: int) -> None:
    """Megabytes of vertices in each step."""
    vertices = places(count * 10**6 // 12)
    sheet = scene.add("sheet", oriel.Mesh(vertices, [(0, 1, 2)]))
    for step in range(STEPS):
        sheet.set_vertices(vertices + np.float32(step))
        scene.commit()
        scene.flush()


USUAL: dict[Work, int] = {
    nodes: 5000,
    instances: 100_000,
    materials: 1000,
    textures: 100,
    tree_depth: 100,
    cameras: 64,
    views: 16,
    connections: 50,
    scenes: 50,
    message_size: 10,
}


def cpu_seconds(pid: int) -> float:
    """By the clock that `clock_getcpuclockid` would give; /proc counts only in ticks."""
    return time.clock_gettime(~pid << 3 | 2)


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6


def measure(program: str, work: Work, count: int) -> dict[str, float]:
    """What the work adds, in a new daemon and in this process, once the shaders are there."""
    with serve(program) as (daemon, addresses):
        with oriel.connect(addresses["address"], scene="warm-up") as scene:
            work(scene, 2)
        sides = {"daemon": daemon, "client": os.getpid()}
        for pid in sides.values():
            Path(f"/proc/{pid}/clear_refs").write_text("5")  # the peak starts again from here
        before = {pid: (cpu_seconds(pid), peak_megabytes(pid)) for pid in sides.values()}
        with oriel.connect(addresses["address"]) as scene:
            work(scene, count)
            result = {}
            for side, pid in sides.items():
                result[f"{side}_seconds"] = cpu_seconds(pid) - before[pid][0]
                result[f"{side}_megabytes"] = peak_megabytes(pid) - before[pid][1]
            return result


def main() -> None:
    works = {work.__name__: work for work in USUAL}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimensions", nargs="*", help=f"by default all: {', '.join(works)}")
    parser.add_argument("--oriel", default=str(ORIEL), help="the program")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each")
    options = parser.parse_args()
    if unknown := set(options.dimensions) - set(works):
        parser.error(f"no dimension is called {', '.join(unknown)}")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in options.dimensions or works:
            count = USUAL[works[name]]
            usual, large = (
                pool.apply(measure, (options.oriel, works[name], size))
                for size in (count, 10 * count)
            )
            if options.json:
                print(json.dumps({"name": name, "count": count, "usual": usual, "large": large}))
                continue
            print(f"{name}: {count} and {10 * count}")
            for key, small in usual.items():
                ratio = f"{large[key] / small:5.1f} times" if small > 0 else ""
                print(f"  {key.replace('_', ' '):17}{small:9.3f} {large[key]:9.3f}  {ratio}")


if __name__ == "__main__":
    main()
