"""Each feature through the Python client: milliseconds to its first picture, and for a step.

A step is also timed with a camera of 16x16 pixels, which leaves the work that no device hides.
"""

import argparse
import time
from pathlib import Path

import oriel

import scenes as S
import wide_cases
from timing import median_step


def camera_of(size: tuple[int, int], lens: bool) -> oriel.Camera:
    plain = oriel.Camera.look_at(eye=(7, -10, 8), target=(0, 0, 0), size=size)
    if not lens:
        return plain
    return oriel.Camera.from_intrinsics(plain.K, size, plain.world_from_camera, (-0.1, 0.01, 0, 0))


def measure(case: wide_cases.Case, count: int, seconds: float) -> list[float]:
    with oriel.local() as scene:
        start = time.perf_counter()
        scene.add("ground", oriel.Plane(size=(40, 40)), color=S.GROUND_RGB)
        move = case.make(scene, count)
        full, tiny = (camera_of(size, case.lens) for size in ((1280, 720), (16, 16)))
        scene.capture(full)
        first = 1e3 * (time.perf_counter() - start)

        def step_ms(camera: oriel.Camera) -> float:
            return median_step(lambda k: (move(k), scene.capture(camera)), seconds)

        return [first, step_ms(full), step_ms(tiny)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(wide_cases.cases(None)))
    parser.add_argument("--robot", type=Path, help="a URDF, for the case robots")
    parser.add_argument("--seconds", type=float, default=1, help="how long to time each")
    options = parser.parse_args()
    cases = wide_cases.cases(options.robot)
    if unknown := set(options.cases) - set(cases):
        parser.error(f"no such case: {', '.join(unknown)}")
    print(f"{'ms':12}{'count':>9}{'first':>9}{'step':>9}{'at 16x16':>9}")
    for name in options.cases or cases:
        for count in cases[name].counts:
            first, step, tiny = measure(cases[name], count, options.seconds)
            print(f"{name:12}{count:9}{first:9.0f}{step:9.2f}{tiny:9.2f}", flush=True)


if __name__ == "__main__":
    main()
