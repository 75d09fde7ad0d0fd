"""Keeps a daemon of its own busy with 50 clients that come and go, and fails if it grows."""

import argparse
import itertools
import math
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait

from daemons import ORIEL, cpu_seconds, serve
from soak_clients import CLIENTS, PATIENCE, PROBE, Run, Visit

Sample = dict[str, float]

SAMPLES = 180
ROWS = 30
# The longest round. At the end of each, all clients but one leave.
ROUND_SECONDS = 200
# By how much the mean may rise from the middle third of the run to the last. The first third fills
# the caches.
ALLOWED_MEMORY = 0.03
# These follow how many scenes and clients happen to be there, so they are compared between rounds.
COUNTED = ("device_objects", "descriptors")
# The renderer keeps a spare buffer for 256 pictures.
QUIET_PICTURES = 300
# It bounds the cache of the scene that stays to the end, which would otherwise fill for hours.
QUOTA = "--limit=scene_memory=16M"


def sample(run: Run) -> Sample:
    lines = run.fetch("/metrics").decode().splitlines()
    pairs = (line.removeprefix("oriel_").rpartition(" ") for line in lines if line[0] != "#")
    return {name: float(value) for name, _, value in pairs}


def scenes_in(now: Sample) -> int:
    return sum(name.startswith("scene_step{") for name in now)


def show(seconds: float, now: Sample) -> None:
    print(
        f"{seconds:7.0f} {now['steps_applied_total']:9.0f} {now['frames_sent_total']:7.0f}"
        f" {now['captures_total']:8.0f} {now['connections']:7.0f} {scenes_in(now):6}"
        f" {now['memory_bytes'] / 2**20:7.1f} {now['device_objects']:10.0f}"
        f" {now['descriptors']:11.0f}",
        flush=True,
    )


def last_thirds(samples: list[Sample], name: str) -> tuple[list[float], list[float]]:
    values = [each[name] for each in samples]
    third = len(values) // 3
    return values[third:-third], values[-third:]


def stays_flat(busy: list[Sample], quiet: list[Sample]) -> bool:
    verdicts = []

    def judge(figures: str, flat: bool) -> None:
        print(f"{figures}: {'flat' if flat else 'GROWS'}")
        verdicts.append(flat)

    middle, last = map(statistics.mean, last_thirds(busy, "memory_bytes"))
    rise = last / middle - 1
    judge(
        f"memory_bytes: {middle:.0f} to {last:.0f}, {rise:+.1%} (limit {ALLOWED_MEMORY:.0%})",
        rise <= ALLOWED_MEMORY,
    )
    for name in COUNTED:
        before, after = last_thirds(quiet, name)
        counts = " ".join(f"{each[name]:.0f}" for each in quiet)
        judge(f"{name} between rounds: {counts}", max(after) <= max(before))
    return all(verdicts)


def keep_visiting(run: Run, seat: int, numbers: Iterator[int]) -> None:
    while True:
        visit = Visit(run, seat, next(numbers))
        CLIENTS[seat](visit)
        if visit.ends.is_set():
            return


def added(now: Sample, before: Sample) -> Sample:
    counts = {name: max(now[name] - before[name], 0) for name in ("connections", "descriptors")}
    return counts | {"scenes": scenes_in(now)}


def settle(run: Run, before: Sample, staying: int) -> Sample:
    """Waits until only so many producers are left, each with a socket and a scene."""
    deadline = time.monotonic() + PATIENCE / 10
    while True:
        now = sample(run)
        if max(added(now, before).values()) <= staying or time.monotonic() > deadline:
            return now
        time.sleep(0.05)


def quiet_sample(run: Run, before: Sample) -> Sample:
    """With only the producer that stays, its scene, and the same picture drawn last."""
    with run.connect("rerun") as scene:
        scene.delete_scene()
    settle(run, before, 1)
    with run.connect("lasting") as scene:
        for _ in range(QUIET_PICTURES):
            scene.capture(PROBE, ("color", "depth"))
    return settle(run, before, 1)


def load(run: Run, before: Sample, seconds: float, steps: int) -> tuple[list[Sample], list[Sample]]:
    """Until both the time and the steps are reached. Gives the samples from within rounds and from
    between them, and raises what any client met."""
    busy: list[Sample] = []
    quiet: list[Sample] = []
    numbers = [itertools.count(1) for _ in CLIENTS]
    rounds = 3 * math.ceil(seconds / ROUND_SECONDS / 3)
    start = time.monotonic()

    def keep_sampling(clients: list[Future[None]], part: float) -> None:
        while len(busy) < part * SAMPLES or busy[-1]["steps_applied_total"] < steps * (part == 1):
            due = start + seconds * (len(busy) + 1) / SAMPLES
            for ended in wait(clients, max(due - time.monotonic(), 0), FIRST_EXCEPTION).done:
                ended.result()
            busy.append(sample(run))
            if len(busy) % (SAMPLES // ROWS) == 0:
                show(time.monotonic() - start, busy[-1])

    print("seconds     steps  frames captures clients scenes     MiB GL objects descriptors")
    with ThreadPoolExecutor(len(CLIENTS)) as pool:

        def seat_at(seat: int) -> Future[None]:
            return pool.submit(keep_visiting, run, seat, numbers[seat])

        try:
            lasting = seat_at(0)
            # Those who look need something to see.
            while not run.has_begun.wait(0.1):
                if lasting.done():
                    lasting.result()
            for number in range(1, rounds + 1):
                run.recess.clear()
                passing = [seat_at(seat) for seat in range(1, len(CLIENTS))]
                keep_sampling([lasting, *passing], number / rounds)
                run.recess.set()
                for client in passing:
                    client.result()
                quiet.append(quiet_sample(run, before))
                # The producer that stays has one.
                before["descriptors"] = quiet[0]["descriptors"] - 1
        finally:
            run.recess.set()
            run.over.set()
    lasting.result()
    visits = sum(next(each) - 1 for each in numbers)
    print(f"{quiet[-1]['steps_applied_total']:.0f} steps and {visits} visits")
    return busy, quiet


def lets_go(run: Run, before: Sample) -> bool:
    """Whether nothing is left of the clients, once they have all gone."""
    with run.connect("lasting") as scene:
        scene.delete_scene()
    left = added(settle(run, before, 0), before)
    print("left behind:", ", ".join(f"{count:.0f} {name}" for name, count in left.items()))
    return not any(left.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1800)
    parser.add_argument("--steps", type=int, help="the fewest; by default a million in 1800 s")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--oriel", default=str(ORIEL), help="the command, such as a sanitized one")
    options = parser.parse_args()
    if not options.seconds > 0:
        parser.error("--seconds must be above 0")
    steps = options.steps or round(options.seconds / 1800 * 1e6)

    with serve(options.oriel, f"--device={options.device}", QUOTA) as (pid, addresses):
        visit_seconds = min(options.seconds / 10, 10)
        run = Run(addresses["address"], addresses["url"], steps / options.seconds, visit_seconds)
        # A GPU's driver opens files as it is first used, so the first round sets that level.
        before, start = sample(run) | {"descriptors": math.inf}, time.monotonic()
        busy, quiet = load(run, before, options.seconds, steps)
        print(f"the daemon used {cpu_seconds(pid) / (time.monotonic() - start):.2f} cores")
        passed = stays_flat(busy, quiet) & lets_go(run, before)
    sys.exit(0 if passed else "the daemon does not stay flat")


if __name__ == "__main__":
    main()
