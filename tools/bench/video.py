"""The rate of `oriel render` to a video, beside ffmpeg's own and the renderer's own.

A stand-in for ffmpeg on PATH gives both: the renderer runs alone when the stand-in discards the
frames, and ffmpeg then runs alone on the very frames and arguments that it would have been given.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import oriel

import scenes as S
from bench_oriel import populate
from daemons import ORIEL

FPS = 30
# Rates come from the difference between a long and a short run, which leaves start-up out.
SHORT_SHARE = 6


def record(w: S.Workload, path: Path, frames: int) -> None:
    """Bodies turn by 45 degrees in 0.2 s, and there are 100 steps a second."""
    with oriel.record(path) as scene:
        groups = populate(scene, w)
        for step in range(100 * frames // FPS + 2):
            key, share = step // 20 % S.POSE_FRAMES, step % 20 / 20
            after = (key + 1) % S.POSE_FRAMES
            sign = -1 if after == 0 else 1
            xyz = ((1 - share) * w.pos[key] + share * w.pos[after]).astype("f4")
            wxyz = (1 - share) * w.quat[key] + sign * share * w.quat[after]
            for node, ids in groups:
                node.set_poses(xyz[ids], wxyz=wxyz[ids])
            scene.commit(time=step / 100)


def cost(run: Callable[[int], object], frames: int) -> tuple[float, float]:
    """Frames a second, and the CPU's milliseconds for each."""

    def timed(count: int) -> tuple[float, float]:
        def clocks() -> tuple[float, float]:
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            return time.perf_counter(), usage.ru_utime + usage.ru_stime

        start = clocks()
        run(count)
        end = clocks()
        return end[0] - start[0], end[1] - start[1]

    short = frames // SHORT_SHARE
    before, after = timed(short), timed(frames)
    return (frames - short) / (after[0] - before[0]), 1e3 * (after[1] - before[1]) / (
        frames - short
    )


def measure(name: str, options: argparse.Namespace, folder: Path) -> dict[str, object]:
    w = S.make(name)
    record(w, folder / "run.oriel", options.frames)

    def render(frames: int, stand_in: str = "") -> None:
        variables = dict(os.environ)
        if stand_in:
            (folder / "ffmpeg").write_text(
                f"#!/bin/sh\ncase $* in *-version) exit;; esac\nfor last; do :; done\n{stand_in}\n"
                ': >"${last#file:}"\n'
            )
            (folder / "ffmpeg").chmod(0o700)
            variables["PATH"] = f"{folder}:{variables['PATH']}"
        eye, target = (",".join(map(str, point)) for point in (w.eyes[0], w.target))
        flags = [f"--eye={eye}", f"--target={target}", f"--time=0:{frames / FPS}", f"--fps={FPS}"]
        flags += [f"--size={options.size}", f"--device={options.device}"]
        command = [options.oriel, "render", "run.oriel", "-o", "run.mp4", *flags]
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr)

    def encode(frames: int) -> None:
        *arguments, _ = (folder / "arguments").read_text().splitlines()
        with (folder / "frames").open("rb") as raw:
            command = ["ffmpeg", *arguments, "-frames:v", str(frames), "alone.mp4"]
            subprocess.run(command, cwd=folder, stdin=raw, check=True)

    render(options.frames, "printf '%s\\n' \"$@\" >arguments; cat >frames")
    renderer = cost(lambda n: render(n, "dd bs=1M of=/dev/null 2>/dev/null"), options.frames)
    ffmpeg = cost(encode, options.frames)
    video = cost(render, options.frames)
    result: dict[str, object] = {"workload": name, "size": options.size}
    for key, (rate, cpu) in {"renderer": renderer, "ffmpeg": ffmpeg, "video": video}.items():
        result |= {f"{key}_fps": round(rate, 1), f"{key}_cpu_ms": round(cpu, 1)}
    return result | {"share_of_the_slower": round(video[0] / min(renderer[0], ffmpeg[0]), 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["pile_1k", "pile_10k"])
    parser.add_argument("--frames", type=int, default=300, help="they are kept raw in TMPDIR")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--oriel", default=os.environ.get("ORIEL_EXECUTABLE", ORIEL))
    options = parser.parse_args()
    options.oriel = os.path.abspath(options.oriel)
    for name in options.workloads:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(measure(name, options, Path(folder))), flush=True)


if __name__ == "__main__":
    main()
