"""A scene whose pictures are known, and what a daemon says of itself."""

import http.client
from urllib.parse import parse_qs, urlsplit

import numpy as np
import oriel

from harness import DEADLINE


def from_above(width=16):
    return oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 4, (width, 12))


def connect(daemon, scene, **options):
    return oriel.connect(daemon.address, scene, **{"timeout": DEADLINE} | options)


def add_floor(scene, height=0):
    return scene.add("floor", oriel.Plane((1000, 1000)), xyz=(0, 0, height))


def height_in(frame):
    """Of a floor that fills the picture."""
    assert np.ptp(frame.depth) < 1e-4
    return round(10 - float(frame.depth[0, 0]), 3)


def height_of(scene, width=16):
    return height_in(scene.capture(from_above(width), "depth"))


def wait_for_height(view, height):
    while height_in(view.next(timeout=DEADLINE)) != height:
        pass


def get(daemon, path):
    token = parse_qs(urlsplit(daemon.address).query)["token"][0]
    connection = http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=DEADLINE)
    try:
        connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def health(daemon):
    """Empty if it is well, or else why not."""
    status, text = get(daemon, "/healthz")
    assert status == (200 if text == "ok\n" else 503)
    return "" if status == 200 else text


def metric(daemon, name):
    lines = get(daemon, "/metrics")[1].splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"oriel_{name} "))


def is_connected(observer, scene):
    """Whether the daemon takes that scene's producer to be there."""
    (found,) = (each for each in observer.status()["scenes"] if each["name"] == scene)
    return found["producers"][0]["connected"]
