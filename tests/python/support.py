import contextlib
import subprocess
import sys
import textwrap

import oriel

from harness import raises  # noqa: F401


def from_above(size=(41, 41), height=4.1, **options):
    """Looks down from z = 10 with +X to the right. By default a pixel is 0.1 m."""
    return oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), height, size, **options)


def seen_at(scene, x, y, channel="id", **options):
    frame = scene.capture(from_above(**options), channels=channel)
    return getattr(frame, channel)[round(20 - 10 * y), round(20 + 10 * x)]


@contextlib.contextmanager
def script(source, *arguments):
    """Runs Python in a session of its own, as a terminal would, with text pipes."""
    command = [sys.executable, "-uc", "import oriel, os, sys, time\n" + textwrap.dedent(source)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*command, *arguments], text=True, start_new_session=True, **pipes
    ) as process:
        try:
            yield process
        finally:
            process.kill()
