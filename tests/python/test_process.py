"""Signals, forks, threads and exits."""

import os
import signal
import threading
from pathlib import Path

import oriel
import pytest

from harness import frozen, patiently, process_state, raises, script, wait_until
from support import from_above

# For scripts: the process id of their private daemon.
CHILD = 'print(open(f"/proc/self/task/{os.getpid()}/children").read())'


def children():
    return set(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()))


@pytest.fixture
def private():
    """A scene and the process id of its daemon."""
    before = children()
    with patiently(lambda: oriel.local(timeout=1)) as scene:
        (pid,) = children() - before
        yield scene, pid
    assert children() == before


def test_a_killed_python_leaves_no_daemon_even_if_its_fork_lives_on():
    source = f"""
        scene = oriel.local()
        {CHILD}
        if os.fork() == 0:
            print("forked")
        sys.stdin.read()
    """
    with script(source) as process:
        daemon = int(process.stdout.readline())
        assert process.stdout.readline() == "forked\n"
        process.kill()
        wait_until(lambda: process_state(daemon) == "Z")


def test_a_fork_neither_uses_nor_ends_its_parents_scene():
    source = """
        scene = oriel.local()
        box = scene.add("box", oriel.Box((1, 1, 1)))
        camera = oriel.Camera.look_at((0, 0, 3), (0, 0, 0), size=(65, 65))
        frame, view = scene.capture(camera, "depth"), scene.view(camera)
        for _ in range(20):
            scene.commit()
            if os.fork() == 0:
                try:
                    box.set_poses((1, 0, 0))
                except oriel.Error as error:
                    with oriel.connect(scene.address) as own:
                        depth = own.capture(camera, "depth").depth[32, 32]
                    sys.exit(0 if "fork" in str(error) and abs(depth - 2.5) < 1e-4 else 1)
                sys.exit(2)
            assert os.wait()[1] == 0
        print(f"{scene.capture(camera, 'depth').depth[32, 32]:.3f}")
    """
    with script(source) as process:
        assert process.communicate(timeout=120)[0] == "2.500\n"


@pytest.mark.parametrize(
    "wait",
    [
        "scene.capture(camera)",
        "scene.capture_async(camera).result()",
        "scene.flush()",
        "list(scene.view(camera))",
        "oriel.connect(scene.address)",
        "while True: points.set_scales([(1, 1, 1)] * 10000); scene.commit()",
    ],
)
def test_ctrl_c_interrupts_a_wait_and_spares_the_daemon(wait):
    source = f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        scene = oriel.local(lossless=True, timeout=600)
        points = scene.add("points", count=10000)
        camera = oriel.Camera.look_at((0, 0, 3), (0, 0, 0), size=(8, 6))
        scene.capture(camera, "depth")
        {CHILD}
        input()
        try:
            print("waiting")
            {wait}
        except KeyboardInterrupt:
            print("interrupted")
        print(scene.capture(camera, "depth").depth.shape)
    """
    with script(source) as process:
        daemon = int(process.stdout.readline())
        os.kill(daemon, signal.SIGSTOP)
        try:
            print(file=process.stdin, flush=True)
            assert process.stdout.readline() == "waiting\n"
            wait_until(lambda: process_state(process.pid) == "S")
            os.killpg(process.pid, signal.SIGINT)
            assert process.stdout.readline() == "interrupted\n"
        finally:
            os.kill(daemon, signal.SIGCONT)
        assert process.communicate(timeout=120)[0] == "(6, 8)\n"
        assert process_state(daemon) == "Z"


def test_other_threads_run_during_a_wait(private):
    scene, pid = private
    with frozen(pid):
        future = scene.capture_async(from_above(), "depth")
        with raises("timeout"):
            future.result(timeout=0.05)
        assert not future.done()
        threading.Timer(0.05, os.kill, (pid, signal.SIGCONT)).start()
        assert future.result().depth.shape == (41, 41)


def test_a_daemon_thread_that_waits_does_not_spoil_the_exit(scene):
    source = """
        import threading
        scene = oriel.connect(sys.argv[1])
        view = scene.view(oriel.Framing((8, 8)))
        next(view)
        threading.Thread(target=list, args=(view,), daemon=True).start()
        time.sleep(0.1)
    """
    with script(source, scene.address) as process:
        assert (process.communicate(timeout=60), process.returncode) == (("", ""), 0)


def test_a_script_that_never_closes_is_delivered_and_replaces_its_last_run(scene):
    source = """
        scene = oriel.connect(sys.argv[1])
        scene.add(sys.argv[2], oriel.Sphere(1))
        scene.commit()
    """
    for name in ("first", "second", "second"):
        with script(source, scene.address, name) as process:
            assert process.communicate(timeout=60) == ("", "")
        frame = scene.capture(from_above(), "id")
        assert list(scene.names(frame.id).values()) == [(name, 0)]


def test_a_second_live_producer_is_refused_until_the_first_has_gone(scene):
    source = """
        scene = oriel.connect(sys.argv[1])
        scene.add("first", oriel.Sphere(1))
        scene.commit()
        scene.flush()
        print("ready")
        sys.stdin.read()
    """
    with script(source, scene.address) as process:
        assert process.stdout.readline() == "ready\n"
        scene.add("second", oriel.Sphere(1))
        with raises("name_in_use", "main"):
            scene.capture(from_above())
        process.communicate(timeout=60)
    scene.commit()
    assert list(scene.names(scene.capture(from_above(), "id").id).values()) == [("second", 0)]


def test_exit_with_the_daemon_gone_says_what_was_not_sent(private):
    owner, _ = private
    source = """
        scene = oriel.connect(sys.argv[1])
        print("ready")
        input()
        for _ in range(7):
            scene.commit()
    """
    with script(source, owner.address) as process:
        assert process.stdout.readline() == "ready\n"
        owner.close()
        _, errors = process.communicate("\n", timeout=20)
    assert process.returncode == 0
    assert "7 steps (1 to 7) were not sent" in errors


def test_a_private_daemon_that_dies_is_an_error(private):
    scene, pid = private
    os.kill(pid, signal.SIGKILL)
    with raises("disconnected", "private daemon"):
        scene.capture(from_above())


def test_a_daemon_that_cannot_start_says_why(tmp_path, monkeypatch):
    before = children()
    with raises("invalid_argument", "abacus"):
        oriel.local(device="abacus")
    broken = tmp_path / "broken"
    broken.write_text("#!/bin/sh\necho libEGL is missing >&2\n")
    broken.chmod(0o700)
    with raises("disconnected", "libEGL is missing"):
        oriel.local(executable=broken)
    monkeypatch.setenv("ORIEL_EXECUTABLE", str(tmp_path / "absent"))
    with raises("io", "absent"):
        oriel.local()
    assert children() == before
