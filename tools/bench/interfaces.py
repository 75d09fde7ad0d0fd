"""Milliseconds for one picture of a workload through each way to ask for it, and for seeks.

The browser's rows need a Python with Playwright, and chromium on PATH.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import numpy as np
import oriel

import scenes as S
from bench_oriel import cameras_of, poser
from daemons import ORIEL, serve
from timing import json_rows, median_ms

Jobs = Iterator[tuple[str, Callable[[], object]]]
STEPS = 200
rng = np.random.default_rng(1)


def publish(scene: oriel.Scene, w: S.Workload) -> None:
    pose = poser(scene, w)
    for step in range(STEPS):
        pose(step % S.POSE_FRAMES)
        scene.commit(time=step)
    scene.flush()


def bare_socket(size: int) -> Jobs:
    """The floor of a picture through TCP: a byte one way, and its pixels the other."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        near, far = socket.create_connection(server.getsockname()), server.accept()[0]
    sent, received = bytes(size), bytearray(size)

    def answer() -> None:
        with far:
            while far.recv(1):
                far.sendall(sent)

    threading.Thread(target=answer).start()
    with near:
        yield (
            "its pixels over a bare socket",
            lambda: (near.send(b"?"), near.recv_into(received, size, socket.MSG_WAITALL)),
        )


def captures(address: str, camera: oriel.Camera, label: str, shared: bool = False) -> Jobs:
    with mock.patch.dict(os.environ, ORIEL_SHARED_MEMORY=str(int(shared))):
        scene = oriel.connect(address, producer=oriel.GUEST)
    with scene:
        yield f"Python, {label}", partial(scene.capture, camera)


def commands(address: str, folder: Path, eye: str) -> Jobs:
    def command(*words: str) -> Callable[[], object]:
        variables = os.environ | {"ORIEL_ADDRESS": address}
        run = partial(subprocess.run, env=variables, stdout=subprocess.DEVNULL, check=True)
        return partial(run, [ORIEL, *words], cwd=folder)

    yield "oriel status", command("status")
    yield "oriel set", command("set", "tone.exposure=1")
    for kind in ("jpg", "png"):
        yield f"oriel capture, {kind}", command("capture", f"--eye={eye}", "-o", f"now.{kind}")
    yield "oriel info of its recording", command("info", "default.oriel")


def snapshots(url: str, eye: str) -> Jobs:
    parts = urlsplit(url)
    headers = {"Authorization": f"Bearer {parse_qs(parts.fragment)['token'][0]}"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def fetch(kind: str) -> None:
        place = f"http://{parts.netloc}/snapshot.{kind}?size=1280x720&eye={eye}"
        with opener.open(urllib.request.Request(place, headers=headers)) as response:
            response.read()

    for kind in ("jpg", "png"):
        yield f"HTTP, {kind}", partial(fetch, kind)


def seeks(path: Path, camera: oriel.Camera) -> Jobs:
    with oriel.open(path) as run:
        yield "Python, a seek", lambda: run.seek(rng.uniform(0, STEPS - 1))
        yield (
            "Python, a seek and its picture",
            lambda: (run.seek(rng.uniform(0, STEPS - 1)), run.capture(camera)),
        )


def browser(url: str) -> Jobs:
    from playwright.sync_api import sync_playwright  # only this needs it

    def until_drawn(action: Callable[[], object]) -> None:
        action()
        page.evaluate("window.drawn")

    def seek() -> None:
        page.evaluate("expectFrame()")
        page.get_by_label("Timeline", exact=True).fill(str(rng.integers(STEPS)))

    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(viewport={"width": 1280, "height": 720})
        page.add_init_script("""
            const prototype = CanvasRenderingContext2D.prototype, draw = prototype.drawImage;
            window.expectFrame = () => { window.drawn = new Promise((f) => window.done = f); };
            prototype.drawImage = function (...given) { draw.apply(this, given); window.done(); };
            expectFrame();""")
        page.goto(url)
        yield "browser, a reload to its first frame", partial(until_drawn, page.reload)
        yield "browser, a seek to its next frame", partial(until_drawn, seek)


def jobs(w: S.Workload, folder: Path, with_browser: bool) -> Jobs:
    camera = cameras_of(w)[0]
    eye = ",".join(map(str, w.eyes[0]))
    yield from bare_socket(3 * w.width * w.height)
    with serve(str(ORIEL), "--tls=on") as (_, places), oriel.connect(places["address"]) as scene:
        publish(scene, w)
        yield from captures(places["address"], camera, "TLS")
    with serve(str(ORIEL), f"--record={folder}") as (_, places):
        with oriel.connect(places["address"], lossless=True) as scene:
            publish(scene, w)
        yield from captures(places["address"], camera, "TCP")
        yield from captures(places["address"], camera, "shared memory", shared=True)
        yield from commands(places["address"], folder, eye)
        yield from snapshots(places["url"], eye)
        if with_browser:
            yield from browser(places["url"])
    yield from seeks(folder / "default.oriel", camera)


def first_frame_with_empty_caches(workload: str) -> float:
    with tempfile.TemporaryDirectory() as empty:
        caches = ("XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH")
        command = [sys.executable, str(Path(__file__).with_name("bench_oriel.py")), workload]
        (row,) = json_rows(
            ["env", *(f"{name}={empty}" for name in caches), *command, "--seconds=0"]
        )
    return float(row["first_ms"])


def times(workload: str, with_browser: bool, seconds: float) -> Iterator[tuple[str, float]]:
    yield "empty caches, to the first picture", first_frame_with_empty_caches(workload)
    with tempfile.TemporaryDirectory() as folder:
        for name, job in jobs(S.make(workload), Path(folder), with_browser):
            yield name, median_ms(job, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["pile_1k", "pile_10k"])
    parser.add_argument("--browser", action="store_true")
    parser.add_argument("--seconds", type=float, default=1, help="how long to time each")
    options = parser.parse_args()
    for workload in options.workloads:
        for name, ms in times(workload, options.browser, options.seconds):
            print(f"{workload:10}{name:40}{ms:9.2f}", flush=True)


if __name__ == "__main__":
    main()
