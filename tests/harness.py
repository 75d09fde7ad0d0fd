"""What the tests of every folder share: the built command, daemons, and ways to wait."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path
from urllib.parse import urlsplit

import oriel
import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
ORIEL = BUILD / "tools/oriel"
DEADLINE = 120  # seconds; only a hang reaches it
SANITIZER = os.environ.get("ORIEL_SANITIZER")  # whose own memory is past any cap


def wait_until(condition):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def run(*words, program=ORIEL):
    command = [program, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE, check=False)


def output_of(*words):
    """Of a command that must succeed."""
    result = run(*words)
    assert result.returncode == 0, result.stderr
    return result.stdout


@contextlib.contextmanager
def script(source, *arguments, **variables):
    """Runs Python in a session of its own, as a terminal would, with text pipes."""
    command = [sys.executable, "-uc", "import oriel, os, sys, time\n" + textwrap.dedent(source)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*command, *arguments],
        env=os.environ | variables,
        text=True,
        start_new_session=True,
        **pipes,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def raises(code, *words):
    """An `oriel.Error` with that code, whose text has these words."""
    with pytest.raises(oriel.Error) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    for word in words:
        assert word in str(caught.value)


def patiently(connect):
    """A client with a short timeout, which a busy machine may miss while it connects."""

    def attempt():
        try:
            return [connect()]
        except oriel.Error as error:
            assert error.code == "timeout", error
            return []

    return wait_until(attempt)[0]


def process_state(pid):
    """As `ps` shows it: S asleep, T stopped, Z ended. One that is gone counts as ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


@contextlib.contextmanager
def frozen(pid):
    """Every thread of a child process has stopped."""
    os.kill(pid, signal.SIGSTOP)
    os.waitid(os.P_PID, pid, os.WSTOPPED)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def read_addresses(file, process):
    """Those of a daemon's `--address-file`, once it is ready."""
    wait_until(lambda: file.exists() or process.poll() is not None)
    assert file.exists(), f"the daemon ended with {process.returncode}"
    return json.loads(file.read_text())


class Daemon:
    """`oriel serve` or `oriel replay`, with its state and its log in `folder`."""

    def __init__(
        self, folder, flags=(), command="serve", port=0, host="127.0.0.1", stderr=None, **variables
    ):
        file = folder / "address.json"
        file.unlink(missing_ok=True)
        self.killed = False
        self.log = folder / "log.txt"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SSH_", "SLURM"))}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [ORIEL, command, "--listen", f"{host}:{port}", "--address-file", file, *flags],
                env=inherited | {"XDG_STATE_HOME": str(folder)} | variables,
                stderr=stderr or log,
            )
        self.addresses = read_addresses(file, self.process)
        self.address = self.addresses["address"]
        self.port = urlsplit(self.address).port

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()

    def kill(self):
        self.killed = True
        self.process.kill()
        self.process.wait(DEADLINE)

    def stop(self):
        self.process.terminate()
        assert self.process.wait(DEADLINE) == 0 or self.killed, self.log.read_text()
