"""That every step reaches the disk, and what happens when the process or the disk gives out."""

import os
import re
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oriel
import pytest

from harness import DEADLINE, Daemon, frozen, patiently, raises, run, wait_until
from recorded_runs import ABOVE, info

NOISE = np.random.default_rng(0).random((8, 2000, 3))


def steps_in(path):
    with oriel.open(path) as recording:
        return [moment.step for moment in recording]


def safe_step(error):
    return int(re.search(r"step (\d+) is the last that is safe", str(error))[1])


@pytest.fixture(scope="module")
def recorder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorder")
    with Daemon(folder, ["--record", folder / "made/here"]) as daemon:
        daemon.folder = folder / "made/here"
        yield daemon


def test_a_file_needs_no_daemon_and_is_readable_after_each_flush(tmp_path, monkeypatch):
    monkeypatch.setenv("ORIEL_EXECUTABLE", str(tmp_path / "none"))
    with oriel.record(tmp_path / "run.oriel") as scene:
        assert scene.wants_update()
        assert scene.should_step()
        assert scene.add("balls", oriel.Sphere(1), count=2).ids.tolist() == [1, 2]
        scene.commit()
        scene.flush()
        assert scene.statistics()["steps_pending"] == 0
        recording = oriel.open(tmp_path / "run.oriel")
        assert (len(recording), recording.complete) == (1, False)
        scene.commit(time=2)
        for needs_daemon in (scene.capture, scene.view, scene.status, lambda: scene.url):
            with raises("invalid_argument", "straight to a file"):
                needs_daemon()
    recording.refresh()
    assert (recording.last.time, recording.complete) == (2, True)


def test_a_file_is_replaced_only_if_that_is_asked_for(tmp_path):
    path = tmp_path / "run.oriel"
    path.touch()
    with oriel.record(path) as scene:
        scene.commit(time=1)
    with raises("io", "exists", "overwrite"):
        oriel.record(path)
    with oriel.open(path) as old, oriel.record(path, overwrite=True) as scene:
        scene.commit(time=2)
        scene.flush()
        assert (old.seek(index=0).time, oriel.open(path).time) == (1, 2)
    with raises("io", "No such file"):
        oriel.record(tmp_path / "no/folder.oriel")
    with raises("io", "Is a directory"):
        oriel.record(tmp_path, overwrite=True)


def test_a_daemon_records_every_step_and_sample_of_a_client_that_is_not_lossless(recorder):
    with oriel.connect(recorder.address, scene="fast") as scene:
        ball = scene.add("ball", oriel.Sphere(1))
        for step in range(1, 1001):
            assert scene.wants_update()
            ball.set_poses((step, 0, 0))
            scene.log("x", step)
            scene.commit(time=step)
        scene.flush()
        assert scene.statistics()["steps_merged"] == scene.statistics()["steps_pending"] == 0
        assert steps_in(recorder.folder / "fast.oriel") == list(range(1, 1001))
    with oriel.connect(recorder.address, scene="fast") as again:
        again.add("box", oriel.Box((1, 1, 1)))
        again.commit()
    with oriel.open(recorder.folder / "fast.oriel") as recording:
        assert recording.plots()["x"][:, 2].tolist() == list(range(1, 1001))
        assert [(a.step, b.step) for a, b in recording.episodes()] == [(1, 1000), (1, 1)]
        assert recording.seek(step=1, episode=1).index == 1000


def test_any_name_of_a_scene_is_one_new_file_in_the_folder(recorder):
    (recorder.folder / "taken.oriel").write_text("mine")
    for name, file in {
        "taken": "taken-1.oriel",
        "../up": "%2E.%2Fup.oriel",
        "/abs": "%2Fabs.oriel",
        "arm 2 ü": "arm 2 ü.oriel",
        "é" * 500: "é" * 100 + ".oriel",
    }.items():
        with oriel.connect(recorder.address, scene=name) as scene:
            scene.add("ball", oriel.Sphere(1))
            scene.commit()
        assert steps_in(recorder.folder / file) == [1]
    assert (recorder.folder / "taken.oriel").read_text() == "mine"
    assert [path.name for path in recorder.folder.parent.iterdir()] == ["here"]
    result = run("serve", "--record", recorder.folder / "taken.oriel")
    assert "cannot write in" in result.stderr


def test_a_scene_that_expires_or_is_deleted_leaves_a_whole_file(recorder):
    def is_whole(name, steps):
        with oriel.open(recorder.folder / name) as recording:
            return recording.complete and len(recording) == steps

    with oriel.connect(recorder.address, scene="brief", temporary=0) as scene:
        scene.add("ball", oriel.Sphere(1))
        scene.commit()
    wait_until(lambda: is_whole("brief.oriel", 1))
    with oriel.connect(recorder.address, scene="brief") as scene:
        scene.add("ball", oriel.Sphere(1))
        for _ in range(50):
            scene.commit()
        scene.delete_scene()
        assert steps_in(recorder.folder / "brief-1.oriel") == list(range(1, 51))
    wait_until(lambda: is_whole("brief-1.oriel", 50))


def test_a_producer_is_slowed_and_told_while_its_recording_stalls(recorder, capfd):
    with patiently(lambda: oriel.connect(recorder.address, scene="stall", timeout=0.3)) as scene:
        scene.add("ball", oriel.Sphere(1))
        with frozen(recorder.process.pid):
            scene.commit()
            time.sleep(0.45)
            for _ in range(2):
                with raises("timeout", "commit"):
                    scene.commit()
        assert "cannot keep up" in capfd.readouterr().err
        assert scene.statistics()["seconds_waited"] >= 0.6
        wait_until(lambda: scene.statistics()["steps_pending"] == 0)
    assert steps_in(recorder.folder / "stall.oriel") == [1]


RUN = """
import resource, sys, time
import numpy as np, oriel
if len(sys.argv) > 2:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
scene = oriel.record(sys.argv[1])
dust = scene.add("dust", oriel.Sphere(0.1), count=2000)
while True:
    dust.set_poses(np.random.random((2000, 3)))
    step = scene.commit(time=time.monotonic())
    if step == 20:
        scene.flush()
    print(step, time.monotonic(), flush=True)
    time.sleep(0.002)
"""


@pytest.mark.parametrize("steps", [20, 400])
def test_a_killed_writer_leaves_all_that_was_flushed_and_loses_under_a_second(tmp_path, steps):
    path = tmp_path / "run.oriel"
    with subprocess.Popen([sys.executable, "-c", RUN, path], stdout=subprocess.PIPE) as run:
        lines = [run.stdout.readline() for _ in range(steps)]
        run.kill()
        committed = [float(line.split()[1]) for line in lines + run.stdout.readlines()]
    with oriel.open(path) as recording:
        assert not recording.complete
        assert len(recording) >= 20
        # The last commit may have got past its check for room before a stall.
        lost = committed[len(recording) : -1]
        assert not lost or lost[-1] - lost[0] < 1
    assert steps_in(path) == list(range(1, len(steps_in(path)) + 1))


def test_a_file_that_is_full_names_the_last_safe_step_and_stays_readable(tmp_path):
    path = tmp_path / "run.oriel"
    command = [sys.executable, "-c", RUN, path, "3000000"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE, check=False)
    assert run.returncode == 1
    assert "File too large" in run.stderr
    assert steps_in(path) == list(range(1, safe_step(run.stderr) + 1))
    assert "cut short" in info(path)["warnings"][0]


def test_on_a_full_disk_commit_and_flush_raise_and_views_go_on(tmp_path):
    with Daemon(tmp_path, ["--record", tmp_path]) as daemon:
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))
        with oriel.connect(daemon.address) as scene:
            dust = scene.add("dust", oriel.Sphere(0.01), count=2000)
            with raises("io", "File too large", "default.oriel") as first:
                for step in range(100_000):
                    dust.set_poses(NOISE[step % 8] + step / 7)
                    scene.commit(time=step)
            safe = safe_step(first.value)
            with raises("io", f"step {safe} is"):
                scene.commit(time=1e6)
            with raises("io", f"step {safe} is"):
                scene.flush()
            with oriel.connect(daemon.address) as watcher, watcher.view(ABOVE, "id") as view:
                assert next(view).time == 1e6
        assert steps_in(tmp_path / "default.oriel") == list(range(1, safe + 1))

        with oriel.connect(daemon.address) as scene:
            scene.add("ball", oriel.Sphere(1))
            scene.commit()
        assert steps_in(tmp_path / "default-1.oriel") == [1]


def test_steps_that_a_killed_daemon_had_not_saved_go_to_the_next(tmp_path):
    flags = ["--record", tmp_path]
    with (
        Daemon(tmp_path, flags) as first,
        oriel.connect(first.address, timeout=DEADLINE) as scene,
    ):
        ball = scene.add("ball", oriel.Sphere(1))
        for step in range(1, 301):
            ball.set_poses((step, 0, 0))
            scene.commit(time=step)
            if step == 100:
                scene.flush()
            if step == 200:
                scene.status()  # so it has applied them
                first.kill()
        with Daemon(tmp_path, flags, port=first.port):
            scene.flush()
    before, after = steps_in(tmp_path / "default.oriel"), steps_in(tmp_path / "default-1.oriel")
    assert before == list(range(1, len(before) + 1))
    assert 100 <= after[0] <= before[-1]
    assert after == list(range(after[0], 301))


def test_a_stalled_file_slows_commit_and_loses_nothing(tmp_path, capfd):
    os.mkfifo(tmp_path / "pipe")
    scene = oriel.record(tmp_path / "pipe", timeout=0.6)
    dust = scene.add("dust", oriel.Sphere(0.1), count=2000)
    with (tmp_path / "pipe").open("rb") as pipe, ThreadPoolExecutor() as pool:
        with raises("timeout", "commit", "disk"):
            for step in range(100_000):
                dust.set_poses(NOISE[step % 8])
                committed = scene.commit()
                time.sleep(0.005)
        assert "cannot keep up" in capfd.readouterr().err
        reading = pool.submit(pipe.read)
        scene.close()
        (tmp_path / "run.oriel").write_bytes(reading.result(DEADLINE))
    assert steps_in(tmp_path / "run.oriel") == list(range(1, committed + 1))
