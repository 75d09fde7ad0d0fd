import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import oriel
import pytest
from PIL import Image

from harness import DEADLINE, ROOT, output_of, process_state, read_addresses, wait_until

RUN = ROOT / "tools/run"

FREEZING_VIEWER = """
import os, signal, sys, oriel
scene = oriel.connect(sys.argv[1])
view = scene.view(oriel.Camera.look_at(eye=(0, -9, 4), target=(0, 0, 0), size=(640, 360)))
print(view.next().step, flush=True)
os.kill(os.getpid(), signal.SIGSTOP)
for _ in range(20):
    print(view.next().step, flush=True)
"""


@pytest.fixture
def demo(spawn, tmp_path):
    """The running script, its daemon's addresses, and what it has printed."""
    file = tmp_path / "demo.json"
    flags = ("--listen", "127.0.0.1:0", "--address-file", file)
    # A test run in the background, or under nohup, would hand on ignored signals.
    process = spawn("env", "--default-signal", RUN, "demo", *flags, stdout=subprocess.PIPE)
    printed = ""
    while "running" not in (line := process.stdout.readline()):
        assert line
        printed += line
    return process, read_addresses(file, process), printed


def test_two_clients_watch_the_demo_while_a_third_is_frozen(demo, spawn):
    address = demo[1]["view_address"]
    frozen = spawn(sys.executable, "-c", FREEZING_VIEWER, address, stdout=subprocess.PIPE)
    frozen_at = int(frozen.stdout.readline())
    wait_until(lambda: process_state(frozen.pid) == "T")

    eyes = [(8, -8, 5), (-3, 1, 12)]
    cameras = [oriel.Camera.look_at(eye=eye, target=(0, 0, 0), size=(320, 180)) for eye in eyes]
    with oriel.connect(address) as one, oriel.connect(address) as other:
        views = [one.view(cameras[0]), other.view(cameras[1])]
        rounds = [[view.next(DEADLINE) for view in views] for _ in range(15)]
        status = one.status()
    for eye, frames in zip(eyes, zip(*rounds, strict=True), strict=True):
        steps = [frame.step for frame in frames]
        assert steps == sorted(set(steps))
        assert steps[-1] >= frozen_at + 14
        np.testing.assert_allclose(frames[-1].world_from_camera[:3, 3], eye)
        assert not np.array_equal(frames[0].color, frames[-1].color)
    assert not np.array_equal(rounds[-1][0].color, rounds[-1][1].color)
    assert status["views"] == 3
    assert status["scenes"][0]["instances"] > 2000

    frozen.send_signal(signal.SIGCONT)
    assert int(frozen.communicate(timeout=DEADLINE)[0].split()[-1]) > steps[-1]


def test_the_printed_command_takes_the_demos_picture(demo):
    command = shlex.split(demo[2].partition("\n\n")[2].replace("\\\n", ""))
    assert command[1:3] == ["oriel", "capture"]
    subprocess.run(command, check=True, timeout=DEADLINE)
    assert (np.ptp(np.asarray(Image.open("fountain.png")), axis=2) > 70).mean() > 0.05


def test_edits_go_beside_the_demo(demo):
    def scene():
        return json.loads(output_of("status", "--json"))["scenes"][0]

    before = scene()
    Path("extra.json").write_text('{"nodes": {"extra": {"shape": "box", "size": 1}}}')
    output_of("load", "extra.json")
    output_of("set", "tone.exposure=2")
    time = scene()["time"]
    wait_until(lambda: scene()["time"] > time)
    assert scene()["nodes"] == before["nodes"] + 2  # the box, and the file's frame


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_demo_leaves_no_process(demo, stop):
    process = demo[0]
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    assert len(children) == 2
    process.send_signal(stop)
    assert process.wait(DEADLINE) == (-stop if stop == signal.SIGKILL else 0)
    wait_until(lambda: all(process_state(child) == "Z" for child in children))


def test_a_bad_flag_ends_the_demo():
    result = subprocess.run([RUN, "demo", "--lisen"], capture_output=True, timeout=DEADLINE)
    assert result.returncode == 2
    assert b"--lisen" in result.stderr


def test_run_becomes_the_program_in_the_callers_folder(spawn, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    script = "import os, numpy, oriel; print(os.getpid(), os.getcwd(), input())"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    for process in [spawn(RUN, "python", "-c", script, **pipes) for _ in range(2)]:
        assert process.communicate("hello", DEADLINE) == (f"{process.pid} {Path.cwd()} hello\n", "")
