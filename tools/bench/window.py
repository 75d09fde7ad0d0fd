"""Milliseconds until the window shows a workload, and then a change to it, on a virtual screen.

It needs Xvfb, which draws the window on the CPU whatever the daemon's device.
"""

import argparse
import contextlib
import itertools
import os
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import oriel

import scenes as S
from bench_oriel import cameras_of, populate
from daemons import ORIEL, serve
from timing import median_ms

PATIENCE = 60


@contextlib.contextmanager
def running(*command: str | Path, **variables: str) -> Iterator[subprocess.Popen[str]]:
    environment = os.environ | variables
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def screen(size: str) -> Iterator[tuple[str, Callable[[bool], None]]]:
    """Its display, and a function that waits until its middle is lit, or dark."""
    with (
        tempfile.TemporaryDirectory() as folder,
        running(
            *f"Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 {size}x24 -fbdir".split(), folder
        ) as server,
    ):
        assert server.stdout
        display = ":" + server.stdout.readline().strip()
        # The server keeps its screen as an XWD file.
        file = np.memmap(Path(folder) / "Xvfb_screen0", mode="r")
        header = struct.unpack_from(">25I", bytes(file[:100]))
        middle = header[0] + 12 * header[19] + header[5] // 2 * header[12] + header[4] // 2 * 4

        def wait_until_lit(lit: bool) -> None:
            deadline = time.monotonic() + PATIENCE
            while (file[middle : middle + 3].max() > 200) != lit:
                if time.monotonic() > deadline:
                    raise TimeoutError("the window does not change")
                time.sleep(0.0005)

        yield display, wait_until_lit


def measure(workload: str, seconds: float) -> tuple[float, float]:
    w = S.make(workload)
    with (
        screen(f"{w.width}x{w.height}") as (display, wait_until_lit),
        serve(str(ORIEL)) as (_, places),
        oriel.connect(places["address"]) as scene,
    ):
        populate(scene, w)
        states = itertools.cycle((True, False))

        def expose(lit: bool) -> None:
            scene.set({"tone.exposure": 1000 if lit else 1e-6})
            scene.commit()

        def flip() -> None:
            expose(lit := next(states))
            wait_until_lit(lit)

        expose(True)
        scene.capture(cameras_of(w))
        start = time.perf_counter()
        with running(ORIEL, "view", DISPLAY=display, ORIEL_ADDRESS=places["address"]):
            wait_until_lit(True)
            return 1e3 * (time.perf_counter() - start), median_ms(flip, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["pile_1k", "pile_10k"])
    parser.add_argument("--seconds", type=float, default=2, help="how long to time each")
    options = parser.parse_args()
    print(f"{'ms':12}{'first':>9}{'a change':>9}")
    for workload in options.workloads:
        first, change = measure(workload, options.seconds)
        print(f"{workload:12}{first:9.0f}{change:9.1f}", flush=True)


if __name__ == "__main__":
    main()
