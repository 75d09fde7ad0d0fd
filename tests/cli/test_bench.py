"""That each workload draws what it claims to. Nothing here depends on speed."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from cli_helpers import refusal
from harness import DEADLINE, ROOT, output_of, run

QUICK = ("--seconds", "0", "--png", "out")


def bench(*words):
    return [json.loads(line) for line in output_of("bench", "--json", *QUICK, *words).splitlines()]


def colourful_fraction(path):
    """The bodies are saturated; the ground and the sky are not."""
    return (np.ptp(np.asarray(Image.open(path)), axis=2) > 70).mean()


def colourful_through_python(workload):
    script = [sys.executable, ROOT / "tools/bench/bench_oriel.py", workload, *QUICK]
    subprocess.run(script, check=True, timeout=DEADLINE)
    return colourful_fraction(f"out/oriel_python_default_msaa0_{workload}.png")


@pytest.mark.parametrize("workload", ["pile_1k", "pile_10k", "meshes_256"])
def test_a_workload_is_the_one_that_the_peers_draw(workload):
    (row,) = bench(workload)
    assert (row["workload"], row["n"]) == (workload, 5)
    assert 0 < row["min_ms"] <= row["median_ms"] <= row["max_ms"]
    assert row["in_flight_ms"] > 0
    assert sum(entry["milliseconds"] for entry in row["passes"]) > 0

    shared = colourful_through_python(workload)
    assert shared > 0.02
    assert colourful_fraction(f"out/oriel_msaa0_{workload}.png") == pytest.approx(shared, rel=0.15)


@pytest.mark.parametrize("workload", ["own_meshes_10k_one_moves", "inside_50k", "worlds_1024"])
def test_an_awkward_scene_shows_its_bodies(workload):
    assert colourful_through_python(workload) > 0.005


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        (["wide.py", "churn", "arrows"], 5),
        (["files.py", "200"], 12),
        (["window.py", "pile_1k"], 2),
        (["interfaces.py", "pile_1k"], 14),
    ],
)
def test_a_script_prints_a_time_in_each_row(words, rows):
    result = run(ROOT / "tools/bench" / words[0], *words[1:], "--seconds=0", program=sys.executable)
    lines = result.stdout.splitlines()
    assert (result.returncode, len(lines)) == (0, rows), result.stderr
    assert all(float(line.split()[-1]) >= 0 for line in lines[1:])


def test_sensors_are_64_cameras_with_depth_under_the_given_settings():
    bench("sensors_64", "--msaa", "4", "--set", "tone.exposure=0")
    assert not np.asarray(Image.open("out/oriel_msaa4_sensors_64.color.png")).any()
    depth = np.asarray(Image.open("out/oriel_msaa4_sensors_64.depth.png"))
    tiles = depth.reshape(8, 128, 8, 128).swapaxes(1, 2).reshape(64, -1)
    assert len(np.unique(tiles, axis=0)) == 64
    assert all(3000 < np.median(tile[tile > 0]) < 9000 for tile in tiles)


def test_cold_start_draws_pile_1k_and_ingest_counts_poses():
    cold, ingest = bench("cold_start", "ingest")
    assert (cold["workload"], cold["n"]) == ("cold_start", 3)
    assert cold["device"] == ingest["device"]
    assert colourful_fraction("out/oriel_msaa0_cold_start.png") > 0.02
    assert ingest["caller_us_per_step"] > 0
    assert ingest["poses_per_s"] > 0


def test_the_plain_report():
    report = output_of("bench", "sensors_64", "ingest", "--seconds", "0")
    assert re.search(r"^sensors_64 +[\d.]+ ms median of 5.*\n +passes: ", report, re.MULTILINE)
    assert re.search(r"^ingest +[\d.]+ us .* poses/s$", report, re.MULTILINE)


def test_the_large_workloads_draw_their_content():
    names = ["bodies_1m", "points_10m", "cloth_100k", "lights_256"]
    *timed, memory = bench(*names, "memory", "--fraction", "0.001")
    assert [row["workload"] for row in timed] == names
    for name in names:
        assert Image.open(f"out/oriel_msaa0_{name}.png").size == (
            (128, 72) if "lights" in name else (192, 108)
        )
        assert colourful_fraction(f"out/oriel_msaa0_{name}.png") > 0.02
    assert memory.keys() >= {"bytes_per_instance", "device_bytes_per_instance"}


def test_the_workloads_of_materials_draw_their_content():
    names = ["materials_500", "forest_63k"]
    assert [row["workload"] for row in bench(*names, "--fraction", "0.002")] == names
    for name in names:
        assert colourful_fraction(f"out/oriel_msaa0_{name}.png") > 0.02


def test_the_slow_link_is_as_distant_as_it_claims_and_an_idle_daemon_sends_nothing():
    slow, idle = bench("slow_link", "idle")
    assert slow["n"] > 0
    assert slow["latency_p95_ms"] >= slow["latency_ms"] > 80
    assert slow["mbit_per_s"] > 0
    assert colourful_fraction("out/oriel_msaa0_slow_link.png") > 0.02
    assert idle["n"] == 0
    assert Image.open("out/oriel_msaa0_idle.png").size == (1280, 720)


def test_the_robot_workload_times_views_and_captures_of_the_given_robot(tmp_path):
    box = '<visual><geometry><box size="0.9 0.5 0.3"/></geometry><material name="red">'
    red = '<color rgba="1 0 0 1"/></material></visual>'
    joint = '<joint name="j" type="continuous"><parent link="a"/><child link="b"/></joint>'
    urdf = tmp_path / "robot.urdf"
    urdf.write_text(
        f'<robot name="r"><link name="a"/><link name="b">{box}{red}</link>{joint}</robot>'
    )
    (row,) = bench("robot", "--robot", str(urdf), "--fraction", "0.001", "--msaa", "4")
    for preset in ("balanced", "high", "ultra"):
        assert row[f"{preset}_view_ms"] > 0 and row[f"{preset}_capture_ms"] > 0
    assert colourful_fraction("out/oriel_msaa4_robot.png") > 0.02


def test_the_recording_workloads_write_every_pose_and_seek_in_the_file():
    for row in bench("recording", "recording_daemon", "--gigabytes", "0.004"):
        assert row["file_gb"] >= 0.004
        # 10,000 poses are 400 kB, most of it noise.
        assert 100 < row["kb_per_step"] < 500
        assert 0 < row["seek_median_ms"] <= row["seek_max_ms"]
    assert " steps, steps_per_s" in output_of("bench", "recording", "--gigabytes", "0.001")


@pytest.mark.parametrize("size", ["-1", "nan"])
def test_a_recording_of_no_size_is_refused(size):
    assert "--gigabytes: must be" in refusal("bench", "recording", f"--gigabytes={size}")
