"""Keeps a daemon of its own busy with 50 clients that come and go, and fails if it grows."""

import argparse
import itertools
import statistics
import sys
import time
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait

from daemons import ORIEL, cpu_seconds, serve
from soak_clients import CLIENTS, PATIENCE, Run, Visit

Sample = dict[str, float]

SAMPLES = 180
ROWS = 30
# By how much each metric's mean may rise from the middle third of the run to the last. The first
# third fills the caches. The allowances cover how many scenes and clients happen to be there.
ALLOWED = {"memory_bytes": 0.03, "device_objects": 0.15, "descriptors": 0.05}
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


def stays_flat(samples: list[Sample]) -> bool:
    third = len(samples) // 3
    flat = True
    for name, allowed in ALLOWED.items():
        middle = statistics.mean(each[name] for each in samples[third:-third])
        last = statistics.mean(each[name] for each in samples[-third:])
        rise = last / middle - 1
        flat &= rise <= allowed
        verdict = "flat" if rise <= allowed else "GROWS"
        print(f"{name}: {middle:.0f} to {last:.0f}, {rise:+.1%} (limit {allowed:.0%}): {verdict}")
    return flat


def keep_visiting(run: Run, seat: int) -> int:
    for number in itertools.count(1):
        CLIENTS[seat](Visit(run, seat, number))
        if run.over.is_set():
            break
    return number


def load(run: Run, seconds: float, steps: int) -> list[Sample]:
    """Until both the time and the steps are reached. Raises what any client met."""
    samples: list[Sample] = []
    clients: list[Future[int]] = []
    start = time.monotonic()
    print("seconds     steps  frames captures clients scenes     MiB GL objects descriptors")
    with ThreadPoolExecutor(len(CLIENTS)) as pool:
        try:
            for seat in range(len(CLIENTS)):
                clients.append(pool.submit(keep_visiting, run, seat))
                # Those who look need something to see.
                while seat == 0 and not clients[0].done() and not run.has_begun.wait(0.1):
                    pass
            while len(samples) < SAMPLES or samples[-1]["steps_applied_total"] < steps:
                due = start + seconds * (len(samples) + 1) / SAMPLES
                if wait(clients, max(due - time.monotonic(), 0), FIRST_EXCEPTION).done:
                    break
                samples.append(sample(run))
                if len(samples) % (SAMPLES // ROWS) == 0:
                    show(time.monotonic() - start, samples[-1])
        finally:
            run.over.set()
    visits = sum(client.result() for client in clients)
    print(f"{samples[-1]['steps_applied_total']:.0f} steps and {visits} visits")
    return samples


def lets_go(run: Run, before: Sample) -> bool:
    """Whether nothing is left of the clients, once they have all gone."""
    for name in ("lasting", "rerun"):
        run.connect(name).delete_scene()
    deadline = time.monotonic() + PATIENCE / 10
    while True:
        now = sample(run)
        left = {name: now[name] - before[name] for name in ("connections", "descriptors")}
        left["scenes"] = scenes_in(now)
        clean = all(count <= 0 for count in left.values())
        if clean or time.monotonic() > deadline:
            print("left behind:", ", ".join(f"{n:.0f} {name}" for name, n in left.items()))
            return clean
        time.sleep(0.05)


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
        before, start = sample(run), time.monotonic()
        samples = load(run, options.seconds, steps)
        print(f"the daemon used {cpu_seconds(pid) / (time.monotonic() - start):.2f} cores")
        passed = stays_flat(samples) & lets_go(run, before)
    sys.exit(0 if passed else "the daemon does not stay flat")


if __name__ == "__main__":
    main()
