"""Workers of `multiprocessing` that never close their scenes."""

import sys

import oriel
import pytest

from harness import run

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
