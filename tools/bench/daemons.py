"""Daemons that a benchmark starts for itself."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ORIEL = Path(__file__).resolve().parents[2] / "build/tools/oriel"


@contextlib.contextmanager
def serve(program: str, *flags: str) -> Iterator[tuple[int, dict[str, str]]]:
    """A daemon's process and its address file, once it is ready. Its log is shown if it fails."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        file = Path(folder) / "address.json"
        command = [program, "serve", "--listen=127.0.0.1:0", f"--address-file={file}", *flags]
        process = subprocess.Popen(command, env=os.environ | {"XDG_STATE_HOME": folder}, stderr=log)
        try:
            while not file.exists() and process.poll() is None:
                time.sleep(0.005)
            yield process.pid, json.loads(file.read_text())
        finally:
            process.terminate()
            if process.wait() != 0:
                log.seek(0)
                raise SystemExit(f"{log.read()}the daemon ended with status {process.returncode}")


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
