"""The clients of the soak. Each function is one visit: it connects, works a while and leaves."""

import dataclasses
import itertools
import json
import struct
import threading
import time
import urllib.request
from collections import deque
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

import numpy as np
import oriel
import websocket

PRODUCERS = 8
BODIES = 20
SIZES = [(32, 24), (48, 32), (64, 48)]
# Seconds that any answer may take, which includes compiling shaders on a busy machine.
PATIENCE = 300
# Before the ground's far corner, where nothing else ever stands.
PROBE = oriel.Camera.orthographic((9, 9, 10), (9, 9, 0), 0.5, SIZES[0])


@dataclasses.dataclass
class Run:
    """What all clients share."""

    address: str
    url: str
    steps_a_second: float
    mean_visit_seconds: float
    has_begun: threading.Event = dataclasses.field(default_factory=threading.Event)
    # Set while only the producer that stays may be there.
    recess: threading.Event = dataclasses.field(default_factory=threading.Event)
    over: threading.Event = dataclasses.field(default_factory=threading.Event)
    # Each producer's scene of the moment.
    scenes: list[str] = dataclasses.field(default_factory=lambda: ["lasting"] * PRODUCERS)

    def connect(self, scene: str, lossless: bool = False, temporary: float = 0) -> oriel.Scene:
        return oriel.connect(
            self.address, scene, lossless=lossless, timeout=PATIENCE, temporary=temporary or False
        )

    @property
    def token(self) -> str:
        return self.url.partition("token=")[2].partition("&")[0]

    def fetch(self, target: str) -> bytes:
        request = urllib.request.Request(
            f"http://{urlsplit(self.url).netloc}{target}",
            headers={"Authorization": f"Bearer {self.token}"},
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=PATIENCE) as response:
            return bytes(response.read())


class Visit:
    def __init__(self, run: Run, seat: int, number: int) -> None:
        self.run, self.seat, self.number = run, seat, number
        self.ends = run.recess if seat else run.over
        self.random = np.random.default_rng([seat, number])
        self.size = SIZES[self.random.integers(len(SIZES))]
        self.scene = run.scenes[self.random.integers(PRODUCERS)]
        self.seconds = self.random.uniform(0.2, 1.8) * run.mean_visit_seconds

    def ticks(self, rate: float) -> Iterator[int]:
        """Counts at that rate until the visit is over, and catches up after a delay."""
        start = time.monotonic()
        for tick in itertools.count():
            yield tick
            due = min((tick + 1) / rate, self.seconds)
            if self.ends.wait(start + due - time.monotonic()) or due == self.seconds:
                return

    def camera(self) -> oriel.Camera:
        eye = (*self.random.uniform(3, 6, 2), 4)
        return oriel.Camera.look_at(eye, (0, 0, 0), size=self.size)


def add_prop(scene: oriel.Scene, name: str, random: np.random.Generator) -> Callable[[], None]:
    """A node with a mesh, a material and a texture that were never seen. Gives what removes it."""
    side = int(random.integers(4, 64))
    texture = scene.add_texture(random.integers(0, 256, (side, side, 3), dtype=np.uint8))
    material = scene.add_material(name, base_color_texture=texture, roughness=random.random())
    corners = 3 * int(random.integers(4, 100))
    mesh = oriel.Mesh(
        random.uniform(0, 1, (corners, 3)),
        np.arange(corners).reshape(-1, 3),
        uv=random.random((corners, 2)),
    )
    node = scene.add(name, mesh, material=material, xyz=(*random.uniform(-3, 2, 2), 0))

    def remove() -> None:
        node.remove()
        material.remove()

    return remove


def produce(visit: Visit) -> None:
    """Seat 0 stays to the end, and seat 1 replaces its last run. The others' scenes are new, and
    are deleted or expire."""
    run, random = visit.run, visit.random
    name = {0: "lasting", 1: "rerun"}.get(visit.seat, f"passing-{visit.seat}-{visit.number}")
    visit.seconds = float("inf") if visit.seat == 0 else 2 * visit.seconds
    expires = visit.seat > 1
    with run.connect(name, lossless=True, temporary=0.2 * expires) as scene:
        scene.add("ground", oriel.Plane((20, 20)))
        balls = scene.add("balls", oriel.Sphere(0.2), count=BODIES)
        props = deque(add_prop(scene, f"first-{index}", random) for index in range(3))
        scene.commit(time=0)
        scene.flush()
        run.scenes[visit.seat] = name
        run.has_begun.set()
        # In bursts, since waking up costs more than a step.
        burst = 10
        for tick in visit.ticks(run.steps_a_second / PRODUCERS / burst):
            if tick % 4 == 0:
                props.popleft()()
                props.append(add_prop(scene, f"prop-{tick}", random))
            for index, xyz in enumerate(random.uniform(0, 3, (burst, BODIES, 3))):
                balls.set_poses(xyz)
                scene.commit(time=(burst * tick + index + 1) / 100)
        run.scenes[visit.seat] = "lasting"
        if expires and visit.number % 2 == 0:
            scene.delete_scene()


def watch(visit: Visit) -> None:
    """One in five takes no frame, and leaves with them unread."""
    with visit.run.connect(visit.scene) as scene:
        view = scene.view(
            visit.camera(),
            encoding=("raw", "jpeg", "h264")[visit.seat % 3],
            max_fps=1,
            adaptive=visit.seat % 4 == 0,
        )
        for tick in visit.ticks(1):
            if visit.number % 5 != 4:
                view.next(timeout=0)
            if tick % 4 == 3:
                view.set_camera(visit.camera())


def capture(visit: Visit) -> None:
    """Checks a depth, and leaves with a capture under way."""
    with visit.run.connect(visit.scene) as scene:
        for _ in visit.ticks(0.5):
            _, probe = scene.capture([visit.camera(), PROBE], ("color", "depth"))
            is_gone = visit.scene.startswith("passing") and not probe.depth.any()
            if not is_gone and not np.allclose(probe.depth, 10):
                raise AssertionError(f"the ground of {visit.scene} is {probe.depth.mean()} m away")
        scene.capture_async(visit.camera(), ("color", "depth"))


def browse(visit: Visit) -> None:
    """A page, whose tab is closed without a word."""
    place = urlsplit(visit.run.url).netloc
    page = websocket.create_connection(
        f"ws://{place}/ws", timeout=PATIENCE, http_no_proxy=["*"], skip_utf8_validation=True
    )

    def send(kind: str, **keys: object) -> None:
        page.send(json.dumps({"type": kind, **keys}))

    try:
        send("hello", token=visit.run.token, scene=visit.scene)
        camera = {"eye": [4, 4, 4], "target": [0, 0, 0], "fov": 45}
        send("view", view=1, size=visit.size, camera=camera, max_fps=1, adaptive=False)
        for tick in visit.ticks(1):
            send("summary", request=tick + 1)
            message: dict[str, object] = {}
            while message.get("request") != tick + 1:
                data = page.recv()
                if isinstance(data, bytes):
                    data = data[4 : 4 + struct.unpack_from("<I", data)[0]]
                message = json.loads(data)
                if message["type"] == "error":
                    raise AssertionError(f"a page was told {message}")
                if message["type"] == "frame":
                    send("ack", view=1, sequence=message["sequence"])
    finally:
        page.shutdown()


def poll(visit: Visit) -> None:
    """A dashboard."""
    for _ in visit.ticks(0.5):
        visit.run.fetch("/snapshot.png?scene=lasting&size={}x{}".format(*visit.size))


CLIENTS = [produce] * PRODUCERS + [watch] * 22 + [capture] * 10 + [browse] * 8 + [poll] * 2
