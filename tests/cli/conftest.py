import subprocess

import pytest

from cli_helpers import BALL, write_scene
from harness import DEADLINE, ORIEL, output_of, read_addresses


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """An empty working folder, with none of the user's daemons or tokens in sight."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in ("ORIEL_ADDRESS", "ORIEL_SHARED_MEMORY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def spawn():
    """Starts processes that end with the test."""
    processes = []

    def start(*command, **options):
        processes.append(subprocess.Popen(command, text=True, **options))
        return processes[-1]

    yield start
    for process in reversed(processes):
        with process:
            process.kill()
            process.wait(DEADLINE)


@pytest.fixture
def daemon(spawn, tmp_path):
    """The addresses of the only daemon that commands can discover."""
    file = tmp_path / "address.json"
    process = spawn(ORIEL, "serve", "--listen", "127.0.0.1:0", "--address-file", file)
    yield read_addresses(file, process)
    process.terminate()
    assert process.wait(DEADLINE) == 0


@pytest.fixture
def ball(daemon, tmp_path):
    output_of("load", write_scene(tmp_path / "ball.json", nodes={"ball": BALL}))
