import importlib
import re
import sys

import pytest

from harness import ROOT, run

BENCH = ROOT / "tools/bench"


def test_a_short_soak_meets_no_error_and_leaves_nothing_behind():
    result = run(BENCH / "soak.py", "--seconds=2", "--steps=500", program=sys.executable)
    assert "left behind: 0 connections, 0 descriptors, 0 scenes" in result.stdout, result.stderr
    steps, visits = re.search(r"(\d+) steps and (\d+) visits", result.stdout).groups()
    assert int(steps) >= 500
    assert int(visits) >= 50
    # Caches are still filling, so either verdict may be right.
    assert result.returncode == int("GROWS" in result.stdout)


@pytest.mark.parametrize("leaking", [None, "memory_bytes", "device_objects", "descriptors"])
def test_a_steady_rise_fails_it_but_warming_up_and_a_spike_do_not(leaking, monkeypatch):
    monkeypatch.syspath_prepend(BENCH)
    soak = importlib.import_module("soak")
    level = [500 + 10 * min(at, 50) + 900 * (at == 170) for at in range(180)]
    busy = [{"memory_bytes": level[at] + at * (leaking == "memory_bytes")} for at in range(180)]
    quiet = [
        {name: 500 + min(at, 3) + at * (name == leaking) for name in soak.COUNTED}
        for at in range(9)
    ]
    assert soak.stays_flat(busy, quiet) == (leaking is None)
