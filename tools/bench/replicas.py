"""What replicas cost their source, and how far behind they are, with `pile_10k` at 250 steps/s."""

import argparse
import contextlib
import json
import os
import statistics
import time

import oriel

import scenes as S
from daemons import ORIEL, cpu_seconds, serve

STEPS_A_SECOND = 250


def measure(program: str, count: int, seconds: float) -> dict[str, float]:
    w = S.make("pile_10k")
    xyz, wxyz = w.pos.astype("f4"), w.quat.astype("f4")
    with contextlib.ExitStack() as stack:
        source, addresses = stack.enter_context(serve(program))
        address = addresses["address"]
        replicas = [stack.enter_context(serve(program, "--follow", address)) for _ in range(count)]
        scene = stack.enter_context(oriel.connect(address))
        watchers = [stack.enter_context(oriel.connect(its["address"])) for _, its in replicas[:1]]
        bodies = scene.add("bodies", oriel.Box(size=(2 * S.HALF,) * 3), color=S.COLOURS[w.colour])
        pids = [source, *(pid for pid, _ in replicas[:1])]
        before = [cpu_seconds(pid) for pid in pids]
        commits, lags = [], []
        start = time.perf_counter()
        for step in range(int(seconds * STEPS_A_SECOND)):
            time.sleep(max(0, start + step / STEPS_A_SECOND - time.perf_counter()))
            now = time.perf_counter()
            bodies.set_poses(xyz[step % S.POSE_FRAMES], wxyz=wxyz[step % S.POSE_FRAMES])
            scene.commit(time=now)
            commits.append(time.perf_counter() - now)
            if watchers and step % 25 == 24:
                time.sleep(0.5 / STEPS_A_SECOND)
                lags.append(time.perf_counter() - watchers[0].status()["scenes"][0]["time"])
        elapsed = time.perf_counter() - start
        cores = [(cpu_seconds(pid) - was) / elapsed for pid, was in zip(pids, before, strict=True)]
        result = {"commit_us": 1e6 * statistics.median(commits), "source_cores": cores[0]}
        if watchers:
            result["replica_cores"] = cores[1]
            result["age_ms"] = 1e3 * statistics.median(lags)
            result["mb_per_s_each"] = scene.status()["bytes_sent"] / elapsed / count / 1e6
        return {"replicas": count} | {key: round(value, 3) for key, value in result.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replicas", nargs="*", type=int, default=[0, 1, 4])
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--oriel", default=os.environ.get("ORIEL_EXECUTABLE", str(ORIEL)))
    options = parser.parse_args()
    for count in options.replicas:
        print(json.dumps(measure(options.oriel, count, options.seconds)), flush=True)


if __name__ == "__main__":
    main()
