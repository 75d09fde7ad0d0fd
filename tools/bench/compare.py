"""Times Oriel, MuJoCo and VTK back to back, and prints a table of medians and ratios.

micromamba create -p PEERS -c conda-forge python=3.12 mujoco-python vtk pillow
tools/run python tools/bench/compare.py PEERS/bin/python
"""

import argparse
import os
import sys
from pathlib import Path

import timing

HERE = Path(__file__).resolve().parent


def median_ms(*command: str | Path) -> float:
    (row,) = timing.json_rows([str(word) for word in command])
    return float(row["median_ms"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peers", help="a Python that imports mujoco and vtk")
    parser.add_argument("workloads", nargs="*", default=timing.WORKLOADS)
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
    print("| median ms |", " | ".join(commands), "| better peer / Oriel |")
    print("|---|" + "--:|" * (len(commands) + 1))
    for workload in args.workloads:
        ms = {name: median_ms(*command, workload, *flags) for name, command in commands.items()}
        cells = " | ".join(f"{value:.2f}" for value in ms.values())
        ratio = min(ms["MuJoCo"], ms["VTK"]) / ms["Oriel"]
        print(f"| {workload} | {cells} | {ratio:.2f}x |", flush=True)


if __name__ == "__main__":
    main()
