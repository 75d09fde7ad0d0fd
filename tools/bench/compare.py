"""Times Oriel, MuJoCo and VTK back to back, and prints a table of medians and ratios.

micromamba create -p PEERS -c conda-forge python=3.12 mujoco-python vtk pillow
tools/run python tools/bench/compare.py PEERS/bin/python
"""

import argparse
import os
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import scenes as S
import timing

HERE = Path(__file__).resolve().parent


@dataclass
class Column:
    name: str
    command: list[str | Path]
    workloads: Collection[str]

    def measure(self, workload: str, flags: list[str]) -> dict[str, Any] | None:
        if workload not in self.workloads:
            return None
        (row,) = timing.json_rows([*map(str, self.command), workload, *flags])
        return row


def columns(peers: str) -> tuple[list[Column], list[Column]]:
    """Oriel's and the peers'."""
    bench: list[str | Path] = [HERE.parents[1] / "build/tools/oriel", "bench", "--json"]
    every = set(timing.ALL)
    return [
        Column("Oriel", bench, timing.WORKLOADS),
        Column("Oriel, TCP only", ["env", "ORIEL_SHARED_MEMORY=0", *bench], timing.WORKLOADS),
        Column("Oriel, Python", [sys.executable, HERE / "bench_oriel.py"], every),
    ], [
        # Its time to load grows with the square of the geoms, to about a minute for 50,000.
        Column("MuJoCo", [peers, HERE / "bench_mujoco.py"], every - {"one_in_a_million"}),
        Column("VTK", [peers, HERE / "bench_vtk.py"], every),
    ]


def cell(row: dict[str, Any] | None) -> str:
    if row is None:
        return ""
    return f"{row['median_ms']:.2f}" + (f" ({row['first_ms']})" if "first_ms" in row else "")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peers", help="a Python that imports mujoco and vtk")
    parser.add_argument("workloads", nargs="*", default=timing.WORKLOADS, help="or awkward")
    parser.add_argument("--msaa", default="0", choices=("0", "4"))
    parser.add_argument("--seconds", default="3")
    parser.add_argument("--png", metavar="DIR", help="save every picture there")
    args = parser.parse_intermixed_args()
    flags = ["--msaa", args.msaa, "--seconds", args.seconds]
    if args.png:
        flags += ["--png", args.png]
    os.environ.setdefault("EGL_PLATFORM", "surfaceless")
    workloads = S.AWKWARD if args.workloads == ["awkward"] else args.workloads
    if unknown := set(workloads) - set(timing.ALL):
        parser.error(f"no such workload: {', '.join(unknown)}")
    ours, peers = columns(args.peers)
    names = [column.name for column in ours + peers]
    print("| median ms (to the first picture) |", " | ".join(names), "| better peer / Oriel |")
    print("|---|" + "--:|" * (len(names) + 1))
    for workload in workloads:
        our_rows = [column.measure(workload, flags) for column in ours]
        peer_rows = [column.measure(workload, flags) for column in peers]
        cells = " | ".join(map(cell, our_rows + peer_rows))
        best_peer = min(row["median_ms"] for row in peer_rows if row)
        ratio = best_peer / next(row["median_ms"] for row in our_rows if row)
        print(f"| {workload} | {cells} | {ratio:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
