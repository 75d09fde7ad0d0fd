"""Daemons that follow one another."""

import oriel
import pytest

from harness import wait_until
from web_helpers import fetch

CAMERA = oriel.Camera.look_at((-4, 0, 0), (0, 0, 0), size=(33, 25))


def refusal_of(call):
    with pytest.raises(oriel.Error) as caught:
        call()
    return caught.value


def is_healthy(daemon):
    return fetch(daemon.addresses["url"], "/healthz").status == 200


def status_of(daemon):
    with oriel.connect(daemon.addresses["view_address"], scene="?", producer=oriel.GUEST) as guest:
        status = guest.status()
    return status | {"scenes": {s["name"]: s for s in status["scenes"] if s["name"] != "?"}}


def wait_for_step(daemon, step, scene="default"):
    wait_until(lambda: status_of(daemon)["scenes"].get(scene, {}).get("step") == step)


def depth_in(scene):
    """Of the middle pixel."""
    return float(scene.capture(CAMERA, channels="depth").depth[12, 16])
