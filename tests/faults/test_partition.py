"""A link on which packets vanish, between two network namespaces of the test's own."""

import contextlib
import ctypes
import itertools
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import oriel
import pytest

from fault_helpers import add_floor, from_above, height_in, height_of, is_connected, wait_for_height
from harness import DEADLINE, Daemon, patiently, wait_until

NEAR, FAR = "192.0.2.1", "192.0.2.2"
CLONE_NEWNET = 0x40000000


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


class Network:
    """This process is the near machine. One of its threads, and all that it starts, is the far."""

    def __init__(self):
        self.thread = ThreadPoolExecutor(1)
        assert self.far(lambda: ctypes.CDLL(None).unshare(CLONE_NEWNET)) == 0
        ip("link set lo up")
        ip(f"link add name near type veth peer name far netns {self.far(threading.get_native_id)}")
        self.on_both("address add {own}/24 dev {end}")
        self.on_both("link set {end} up")

    def far(self, work):
        return self.thread.submit(work).result()

    def on_both(self, words):
        ip(words.format(end="near", own=NEAR, other=FAR))
        self.far(lambda: ip(words.format(end="far", own=FAR, other=NEAR)))

    @contextlib.contextmanager
    def parted(self):
        """Packets go to a card that nobody has, so neither end is told."""
        self.on_both("neighbour replace {other} dev {end} lladdr 02:00:00:00:00:99 nud permanent")
        yield
        self.on_both("neighbour delete {other} dev {end}")


def part_and_heal(folder):
    folder, network = Path(folder), Network()
    flags = ["--record", folder, "--limit=dead_peer_time=2s"]
    with Daemon(folder, flags, host="0.0.0.0") as daemon, contextlib.ExitStack() as clients:
        place = daemon.address.partition("//")[2].partition(":")[0]

        def connect(host, scene, timeout):
            address = daemon.address.replace(place, host, 1)
            client = patiently(lambda: oriel.connect(address, scene, timeout=timeout))
            return clients.enter_context(client)

        near = connect("127.0.0.1", "near", DEADLINE)
        busy, idle = (network.far(lambda n=name: connect(NEAR, n, 2)) for name in ("busy", "idle"))
        floors = [add_floor(scene) for scene in (near, busy, idle)]
        assert (height_of(near), patiently(lambda: height_of(idle))) == (0, 0)
        view = patiently(lambda: idle.view(from_above(), "depth"))
        wait_for_height(view, 0)
        times = itertools.count(1)

        def step():
            time = next(times)
            floors[1].set_poses((0, 0, -time))
            busy.log("time", time)
            patiently(lambda: busy.commit(time=time))

        step()
        patiently(busy.flush)
        for _ in range(19):
            step()
        # The daemon has them, but the client has yet to hear that they are on disk.
        patiently(busy.status)
        with network.parted():
            for _ in range(20):
                step()
            future = patiently(lambda: busy.capture_async(from_above(), "depth"))
            floors[0].set_poses((0, 0, 1))
            assert height_of(near) == 1
            # Both ends notice, whether or not they have bytes under way.
            for name, scene in (("busy", busy), ("idle", idle)):
                wait_until(lambda name=name: not is_connected(near, name))
                wait_until(lambda scene=scene: not scene.statistics()["connected"])
            wait_until(lambda: near.status()["connections"] == 1)
            floors[2].set_poses((0, 0, 5))
            idle.commit()
            for _ in range(20):
                step()

        wait_until(lambda: busy.statistics()["connected"] and idle.statistics()["connected"])
        assert height_in(future.result(DEADLINE)) == -40
        wait_for_height(view, 5)
        wait_until(lambda: not any(each.statistics()["steps_pending"] for each in (busy, idle)))
        assert near.statistics()["reconnects"] == 0

    with oriel.open(folder / "busy.oriel") as recording:
        assert [(at.step, at.time, at.episode) for at in recording] == [
            (step, step, recording.first.episode) for step in range(1, 61)
        ]
        assert recording.plots()["time"][:, 1].tolist() == list(range(1, 61))
        for step in (20, 21, 60):
            recording.seek(step=step)
            assert height_of(recording) == -step


def test_both_ends_notice_a_partition_and_nothing_is_lost_or_repeated_when_it_heals(tmp_path):
    alone = ["unshare", "--map-root-user", "--net"]
    probe = [*alone, "ip", "link", "add", "type", "veth"]
    if not shutil.which("ip") or subprocess.run(probe, check=False).returncode != 0:
        pytest.skip("needs ip, and the right to make network namespaces and links")
    start = f"import sys; sys.path[:0] = {sys.path}; import {__name__} as test"
    command = [*alone, sys.executable, "-c", f"{start}; test.part_and_heal(sys.argv[1])"]
    subprocess.run([*command, tmp_path], check=True, timeout=2 * DEADLINE)
