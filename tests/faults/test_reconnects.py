"""A link that loses what is under way and then drops, and a client that is stopped for a while."""

import contextlib
import math
import select
import socket
import threading
import time

import oriel
import pytest

from fault_helpers import add_floor, connect, height_of
from harness import DEADLINE, Daemon, frozen, raises, script, wait_until


class Relay:
    """Passes one connection at a time on to a daemon. Past so many bytes, the rest are lost."""

    def __init__(self, daemon):
        self.listener = socket.create_server(("127.0.0.1", 0))
        port = self.listener.getsockname()[1]
        self.address = daemon.address.replace(f":{daemon.port}", f":{port}", 1)
        self.requests = self.answers = math.inf
        self.is_cut = self.is_over = False
        self.thread = threading.Thread(target=self.serve, args=[daemon.port])
        self.thread.start()

    def serve(self, port):
        while not self.is_over:
            if self.is_cut or not select.select([self.listener], [], [], 0.01)[0]:
                time.sleep(0.005)
                continue
            with (
                contextlib.suppress(ConnectionError),
                self.listener.accept()[0] as near,
                socket.create_connection(("127.0.0.1", port)) as far,
            ):
                self.pass_on({near: (far, "requests"), far: (near, "answers")})
            self.requests = self.answers = math.inf

    def pass_on(self, ways):
        while not self.is_cut and not self.is_over:
            for source in select.select(ways, [], [], 0.01)[0]:
                target, way = ways[source]
                if not (data := source.recv(1 << 16)):
                    return
                if (left := getattr(self, way)) < math.inf:
                    data = data[:left]
                    setattr(self, way, left - len(data))
                target.sendall(data)

    @contextlib.contextmanager
    def cut(self, scene):
        self.is_cut = True
        wait_until(lambda: not scene.statistics()["connected"])
        yield
        self.is_cut = False

    def close(self):
        self.is_over = True
        self.thread.join()
        self.listener.close()


@pytest.fixture(scope="module")
def served(private_state, tmp_path_factory):
    folder = tmp_path_factory.mktemp("daemon")
    with Daemon(folder, ["--record", folder]) as daemon:
        yield daemon


@pytest.fixture
def relay(served):
    with contextlib.closing(Relay(served)) as relay:
        yield relay


def wait_for_steps(observer, count, kind="steps_applied"):
    wait_until(lambda: observer.status()[kind] >= count)


def recorded_times(daemon, name):
    with oriel.open(daemon.log.parent / f"{name}.oriel") as recording:
        return [at.time for at in recording]


def test_steps_that_were_never_confirmed_are_recorded_once(served, relay):
    with connect(relay, "once") as scene, connect(served, "other") as observer:
        before, relay.answers = observer.status()["steps_applied"], 0
        add_floor(scene)
        scene.commit(time=1)
        scene.commit(time=2)
        wait_for_steps(observer, before + 2)
        with relay.cut(scene):
            scene.commit(time=3)
        scene.flush()
    assert recorded_times(served, "once") == [1, 2, 3]


def test_the_same_process_s_next_run_is_not_taken_for_a_repeat(served, relay):
    with connect(served, "twice") as scene:
        add_floor(scene)
        scene.commit(time=1)
        scene.commit(time=2)
    with connect(relay, "twice") as scene:
        relay.requests = 0
        add_floor(scene)
        scene.commit(time=3)
        with relay.cut(scene):
            scene.commit(time=4)
        scene.flush()
    assert recorded_times(served, "twice") == [1, 2, 3, 4]


@pytest.mark.parametrize("records", [False, True])
def test_a_guest_s_step_is_applied_once_and_its_refusal_is_not_lost(tmp_path, records):
    with (
        Daemon(tmp_path, ["--record", tmp_path] * records) as daemon,
        contextlib.closing(Relay(daemon)) as relay,
        connect(daemon, "shared") as owner,
        connect(relay, "shared", producer=oriel.GUEST) as guest,
    ):
        add_floor(owner)
        owner.commit()
        owner.flush()
        relay.answers = 0
        guest.add("first")
        guest.commit()
        wait_for_steps(owner, 2)
        with relay.cut(guest):
            guest.add("second")
            guest.commit()
        guest.flush()
        status = owner.status()
        assert (status["steps_applied"], status["scenes"][0]["nodes"]) == (3, 3)

        relay.answers = 0
        add_floor(guest)
        guest.commit()
        wait_for_steps(owner, 1, "steps_refused")
        with relay.cut(guest):
            pass
        with raises("name_in_use", "floor"):
            guest.flush()


def test_a_producer_that_stops_in_the_middle_of_a_message_goes_on_with_no_error(tmp_path):
    with (
        Daemon(tmp_path, ["--limit=stall_time=50ms"]) as daemon,
        contextlib.closing(Relay(daemon)) as relay,
        connect(relay, "paused") as scene,
    ):
        relay.requests = 30
        add_floor(scene, 2)
        scene.commit()
        wait_until(lambda: scene.statistics()["reconnects"])
        assert height_of(scene) == 2


def test_a_private_daemon_waits_for_an_owner_that_is_stopped():
    with oriel.local() as scene:
        assert scene.status()["limits"]["stall_time"] == 86400


def test_the_time_for_which_a_job_is_suspended_does_not_count_as_silence(served):
    source = """
        import signal
        def suspend(*_):
            time.sleep(2.1)
            print(time.monotonic())
        scene = None
        while scene is None:
            try:
                scene = oriel.connect(sys.argv[1], "suspended", timeout=2)
            except oriel.Error:
                pass
        print("ready")
        input()
        signal.signal(signal.SIGALRM, suspend)
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        try:
            scene.status()
        except oriel.Error:
            print(time.monotonic())
    """
    with script(source, served.address) as client:
        assert client.stdout.readline() == "ready\n"
        with frozen(served.process.pid):
            woke, gave_up = map(float, client.communicate("\n", DEADLINE)[0].split())
    assert gave_up - woke > 0.5
