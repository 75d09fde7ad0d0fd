"""Fixtures for every Python test. `tools/run test` puts the built module on PYTHONPATH."""

import itertools
import os
import signal

import oriel
import pytest

scene_numbers = itertools.count()
# A shell's background job ignores Ctrl-C, and so would the processes that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_state(tmp_path_factory):
    """No test, and no process that it starts, sees the user's own daemons or tokens."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        # Nor does one fill their mesh cache. Compiled shaders stay, which saves minutes a run.
        shaders = os.environ.get("MESA_SHADER_CACHE_DIR", os.path.expanduser("~/.cache"))
        patch.setenv("MESA_SHADER_CACHE_DIR", shaders)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("ORIEL_ADDRESS", raising=False)
        yield


@pytest.fixture(scope="session")
def daemon(private_state):
    """The address of one daemon that the tests share, so that shaders are compiled once."""
    with oriel.local() as owner:
        yield owner.address


@pytest.fixture
def scene(daemon):
    """An empty scene of its own in that daemon. `scene.address` leads other clients to it."""
    with oriel.connect(daemon, scene=f"test-{next(scene_numbers)}") as fresh:
        yield fresh
