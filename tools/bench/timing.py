"""The timing loop and command line that every peer shares.

A timed frame sets every pose, renders with a shadow-casting sun, and ends with the pixels in the
caller's memory. Each workload prints one line of JSON.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, Protocol

import numpy as np

import scenes as S

Pictures = tuple[list[S.Array], list[S.Array]]  # each camera's colour, and its depth if wanted
WORKLOADS = (*S.WORKLOADS, "cold_start")
ALL = (*WORKLOADS, *S.AWKWARD)


class Peer(Protocol):
    @property
    def info(self) -> dict[str, Any]: ...

    def step(self, k: int) -> Pictures: ...


MakePeer = Callable[[S.Workload, int, str], Peer]


class WorldByWorld:
    """For a peer that has no worlds: one world's bodies take the poses of each in turn."""

    def __init__(self, make_peer: MakePeer, w: S.Workload, msaa: int, variant: str) -> None:
        self.count = len(w.eyes)
        n = len(w.shape) // self.count
        bodies = replace(w, shape=w.shape[:n], colour=w.colour[:n], moving=n, eyes=w.eyes[:1])
        bodies.pos, bodies.quat = w.pos.reshape(-1, n, 3), w.quat.reshape(-1, n, 4)
        self.peer = make_peer(bodies, msaa, variant)

    @property
    def info(self) -> dict[str, Any]:
        return self.peer.info

    def step(self, k: int) -> Pictures:
        return [self.peer.step(k * self.count + i)[0][0].copy() for i in range(self.count)], []


def save_contact_sheet(path: Path, rgbs: list[S.Array], depths: list[S.Array]) -> None:
    """The first 8 cameras side by side, with their depth images beneath."""
    from PIL import Image  # not at the top, where cold_start would time it

    sheet = np.hstack(rgbs[:8])[..., :3]
    if depths:
        d = np.nan_to_num(np.hstack([np.squeeze(x) for x in depths[:8]]).astype(float), posinf=0)
        rank = np.searchsorted(np.sort(d.ravel()), d) * (255 / d.size)
        sheet = np.vstack([sheet, np.repeat(rank.astype(np.uint8)[..., None], 3, 2)])
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(sheet).save(path)


def time_steps(step: Callable[[int], object], seconds: float) -> list[float]:
    """Milliseconds for each of at least 5 steps, after one to warm up."""
    step(0)
    ms: list[float] = []
    start = time.perf_counter()
    while len(ms) < 5 or time.perf_counter() - start < seconds:
        t = time.perf_counter()
        step((1 + len(ms)) % S.POSE_FRAMES)
        ms.append((time.perf_counter() - t) * 1e3)
    return ms


def median_step(step: Callable[[int], object], seconds: float) -> float:
    return float(np.median(time_steps(step, seconds)))


def median_ms(job: Callable[[], object], seconds: float) -> float:
    return median_step(lambda _: job(), seconds)


def json_rows(command: Sequence[str]) -> list[dict[str, Any]]:
    """Runs a benchmark. Drivers may print lines of their own among its results."""
    out = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in out.splitlines() if line.startswith("{")]


def time_cold_starts(msaa: int, variant: str) -> tuple[list[float], dict[str, Any]]:
    """Spawn to first pixels; one discarded run warms the page and shader caches."""
    flags = ["--first-frame", f"--msaa={msaa}", f"--variant={variant}"]
    ms = []
    for _ in range(4):
        start = time.monotonic()
        (row,) = json_rows([sys.executable, sys.argv[0], "pile_1k", *flags])
        ms.append((row.pop("clock") - start) * 1e3)
    return ms[1:], row


def finish(row: dict[str, Any]) -> NoReturn:
    print("\n" + json.dumps(row), flush=True)
    os._exit(0)  # the peers' GL teardown is not under test


def main(make_peer: MakePeer, variants: Sequence[str], has_worlds: bool = False) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("workloads", nargs="*", default=WORKLOADS, help=", ".join(ALL))
    parser.add_argument("--msaa", type=int, default=0, choices=(0, 4))
    parser.add_argument("--variant", default=variants[0], choices=variants)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--png", metavar="DIR", type=Path, help="save each picture there")
    parser.add_argument("--first-frame", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(ALL):
        parser.error(f"no such workload: {', '.join(unknown)}")
    if len(args.workloads) > 1:  # a fresh process and GL context for each
        command = [sys.executable, *(a for a in sys.argv if a not in args.workloads)]
        sys.exit(max(abs(subprocess.call([*command, name])) for name in args.workloads))
    (name,) = args.workloads
    if name == "cold_start":
        ms, info = time_cold_starts(args.msaa, args.variant)
    else:
        w = S.make(name)
        if w.worlds and not has_worlds:
            make_peer = partial(WorldByWorld, make_peer)
        start = time.perf_counter()
        peer = make_peer(w, args.msaa, args.variant)
        peer.step(0)
        info = {"first_ms": round((time.perf_counter() - start) * 1e3), **peer.info}
        if args.first_frame:
            finish({"clock": time.monotonic(), **info})
        ms = time_steps(peer.step, args.seconds)
        if args.png:
            file = f"{info['peer']}_{args.variant}_msaa{args.msaa}_{name}.png"
            save_contact_sheet(args.png / file, *peer.step(3))
    times = {"median_ms": float(np.median(ms)), "min_ms": min(ms), "max_ms": max(ms)}
    run = {"variant": args.variant, "msaa": args.msaa, "workload": name, "n": len(ms)}
    finish(info | run | {key: round(value, 3) for key, value in times.items()})
