"""Workers of `multiprocessing` that never close their scenes."""

import os
import signal
import sys

import oriel
import pytest

from harness import DEADLINE, run, script

PROGRAM = """
import multiprocessing, sys
import numpy, oriel

def simulate(path):
    global scene
    scene = oriel.record(path)
    dust = scene.add("dust", oriel.Sphere(1), count=1000)
    for step in range(50):
        dust.set_poses(numpy.full((1000, 3), step))
        scene.commit(time=step)

if __name__ == "__main__":
    method, kind, path = sys.argv[1:]
    context = multiprocessing.get_context(method)
    if kind == "pool":
        # Leaving the block terminates the workers.
        with context.Pool(1) as pool:
            pool.apply(simulate, [path])
    else:
        worker = context.Process(target=simulate, args=[path])
        worker.start()
        worker.join()
        sys.exit(worker.exitcode)
"""


@pytest.mark.parametrize(
    ("method", "kind"),
    [("fork", "process"), ("forkserver", "process"), ("fork", "pool"), ("spawn", "pool")],
)
def test_every_step_arrives(method, kind, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    path = tmp_path / "run.oriel"
    result = run(tmp_path / "program.py", method, kind, path, program=sys.executable)
    assert (result.returncode, result.stderr) == (0, "")
    with oriel.open(path) as recording:
        assert (len(recording), recording.complete) == (50, True)


WORKER = """
import ctypes, multiprocessing, multiprocessing.util, signal

def simulate():
    global scene
    scene = oriel.record(sys.argv[1], timeout=600)
    scene.add("ball", oriel.Sphere(1))
    scene.commit()
    {last}

worker = multiprocessing.get_context("fork").Process(target=simulate)
worker.start()
worker.join()
print(worker.exitcode)
"""


def test_a_worker_that_is_terminated_while_it_closes_still_finishes(tmp_path):
    """It is closing for as long as nobody reads the pipe, and its timer runs within that wait."""
    last = (
        "signal.signal(signal.SIGALRM, lambda *_: (print('told'), os.kill(os.getpid(), 15)));"
        "signal.setitimer(signal.ITIMER_REAL, 0.2)"
    )
    os.mkfifo(tmp_path / "pipe")
    with script(WORKER.format(last=last), tmp_path / "pipe") as program:
        assert program.stdout.readline() == "told\n"
        run(tmp_path / "pipe", tmp_path / "run.oriel", program="cp")
        assert int(program.communicate(timeout=DEADLINE)[0]) in (0, -signal.SIGTERM)
    with oriel.open(tmp_path / "run.oriel") as recording:
        assert (len(recording), recording.complete) == (1, True)


def test_a_worker_that_never_returns_from_c_ends_though_it_ignores_alarms(tmp_path):
    last = (
        "signal.signal(signal.SIGALRM, signal.SIG_IGN);"
        "ctypes.CDLL(None).system(b'kill $PPID; while kill -0 $PPID; do sleep 0.1; done')"
    )
    with script(WORKER.format(last=last), tmp_path / "run.oriel") as program:
        assert int(program.communicate(timeout=DEADLINE)[0]) == -signal.SIGKILL
