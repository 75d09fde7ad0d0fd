"""Times Oriel, MuJoCo and VTK back to back, and prints a table of medians and ratios.

micromamba create -p PEERS -c conda-forge python=3.12 mujoco-python vtk pillow
tools/run python tools/bench/compare.py PEERS/bin/python
"""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

import scenes as S
import timing

HERE = Path(__file__).resolve().parent


def measure(*command: str | Path) -> dict[str, Any]:
    (row,) = timing.json_rows([str(word) for word in command])
    return row


def can_draw(name: str, workload: str) -> bool:
    if name == "MuJoCo":
        # Its time to load grows with the square of the geoms, to about a minute for 50,000.
        return workload != "one_in_a_million"
    return workload in timing.WORKLOADS or name in ("Oriel, Python", "VTK")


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
    args = parser.parse_args()
    flags = ["--msaa", args.msaa, "--seconds", args.seconds]
    if args.png:
        flags += ["--png", args.png]
    os.environ.setdefault("EGL_PLATFORM", "surfaceless")
    bench: list[str | Path] = [HERE.parents[1] / "build/tools/oriel", "bench", "--json"]
    commands: dict[str, list[str | Path]] = {
        "Oriel": bench,
        "Oriel, TCP only": ["env", "ORIEL_SHARED_MEMORY=0", *bench],
        "Oriel, Python": [sys.executable, HERE / "bench_oriel.py"],
        "MuJoCo": [args.peers, HERE / "bench_mujoco.py"],
        "VTK": [args.peers, HERE / "bench_vtk.py"],
    }
    print("| median ms (to the first picture) |", " | ".join(commands), "| better peer / Oriel |")
    print("|---|" + "--:|" * (len(commands) + 1))
    for workload in S.AWKWARD if args.workloads == ["awkward"] else args.workloads:
        rows = {
            name: measure(*command, workload, *flags)
            for name, command in commands.items()
            if can_draw(name, workload)
        }
        cells = " | ".join(cell(rows.get(name)) for name in commands)
        ours = rows.get("Oriel", rows["Oriel, Python"])
        peers = [row for name, row in rows.items() if not name.startswith("Oriel")]
        ratio = min(row["median_ms"] for row in peers) / ours["median_ms"]
        print(f"| {workload} | {cells} | {ratio:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
