"""Clients that are killed, that never read, or that run out of descriptors, as the daemon does."""

import contextlib
import os
import resource
import socket

import oriel
import pytest

from fault_helpers import (
    add_floor,
    connect,
    from_above,
    health,
    height_of,
    is_connected,
    metric,
    wait_for_height,
)
from harness import DEADLINE, SANITIZER, Daemon, frozen, script, wait_until


@pytest.fixture(scope="module")
def served(private_state, tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("daemon")) as daemon:
        yield daemon


@pytest.fixture
def own(served, request):
    with connect(served, request.node.name) as scene:
        add_floor(scene, 1)
        assert height_of(scene) == 1
        yield scene


def test_a_producer_killed_in_an_upload_leaves_its_last_step_and_its_name(served, own):
    source = """
        import numpy
        scene = oriel.connect(sys.argv[1], "killed", timeout=600)
        floor = scene.add("floor", oriel.Plane((99, 99)), xyz=(0, 0, 2))
        scene.commit()
        scene.flush()
        print("ready")
        input()
        sent = scene.statistics()["bytes_sent"]
        floor.set_poses((0, 0, 3))
        scene.add("dust", oriel.Sphere(0.1), xyz=numpy.ones((2_000_000, 3)))
        scene.commit()
        while scene.statistics()["bytes_sent"] < sent + 10_000:
            time.sleep(0.01)
        print("sending")
        input()
    """
    with script(source, served.address) as producer:
        assert producer.stdout.readline() == "ready\n"
        # The kernel then holds a part of the 48 MB.
        with frozen(served.process.pid):
            print(file=producer.stdin, flush=True)
            assert producer.stdout.readline() == "sending\n"
            producer.kill()
            producer.wait()
    wait_until(lambda: not is_connected(own, "killed"))
    with connect(served, "killed") as successor:
        assert height_of(successor) == 2
        add_floor(successor, 4)
        assert height_of(successor) == 4
    assert height_of(own) == 1


@pytest.mark.parametrize("shares_memory", "01")
def test_a_client_that_reads_no_pictures_holds_up_nobody_and_then_has_them_all(
    served, own, shares_memory
):
    source = """
        scene = oriel.connect(sys.argv[1], timeout=600)
        camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 4, (1024, 512))
        print("ready")
        input()
        futures = [scene.capture_async(camera, "depth") for _ in range(8)]
        print("asked")
        print({round(float(future.result().depth.mean()), 3) for future in futures})
    """
    floor, view = own.node("floor"), own.view(from_above(), "depth")
    captures = metric(served, "captures_total")
    with script(source, own.address, ORIEL_SHARED_MEMORY=shares_memory) as client:
        assert client.stdout.readline() == "ready\n"
        with contextlib.ExitStack() as deafness:
            with frozen(served.process.pid):
                print(file=client.stdin, flush=True)
                assert client.stdout.readline() == "asked\n"
                deafness.enter_context(frozen(client.pid))
            wait_until(lambda: metric(served, "captures_total") == captures + 8)
            for height in (2, 3):
                floor.set_poses((0, 0, height))
                assert height_of(own) == height
                wait_for_height(view, height)
        assert client.communicate(timeout=DEADLINE)[0] == "{9.0}\n"


takes_all_descriptors = pytest.mark.skipif(
    SANITIZER == "address", reason="UBSan needs a pipe to check an object's type"
)


@takes_all_descriptors
def test_a_daemon_out_of_descriptors_serves_its_clients_and_later_the_newcomers(served, own):
    pid, floor = served.process.pid, own.node("floor")
    usual = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, usual[1]))
    with socket.create_connection(("127.0.0.1", served.port), DEADLINE) as newcomer:
        try:
            newcomer.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            wait_until(lambda: "Too many open files" in served.log.read_text())
            floor.set_poses((0, 0, 2))
            # A new size needs new shared memory, and a new channel a shader from the cache.
            frame = own.capture(from_above(300), ("depth", "normal"))
            assert (frame.depth.round(3) == 8).all()
            wait_for_height(own.view(from_above(40), "depth"), 2)
        finally:
            resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)
        assert b" 200 " in newcomer.recv(100)
    assert not health(served)
    wait_until(lambda: metric(served, "descriptors") >= len(os.listdir(f"/proc/{pid}/fd")) - 1 > 3)


@takes_all_descriptors
def test_a_client_out_of_descriptors_is_told_and_then_carries_on(own):
    source = """
        import resource
        scene = oriel.connect(sys.argv[1], timeout=600)
        camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 4, (16, 12))
        usual = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (3, usual[1]))
        try:
            scene.capture(camera, "depth")
        except oriel.Error as error:
            print(error)
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
        print({round(float(scene.capture(camera, "depth").depth.mean()), 3) for _ in range(3)})
    """
    with script(source, own.address) as client:
        complaint, depths = client.communicate(timeout=DEADLINE)[0].splitlines()
    assert ("Too many open files" in complaint, depths) == (True, "{9.0}")


def test_a_deleted_scene_leaves_the_device_though_captures_of_it_were_waiting(tmp_path):
    def objects_after(names):
        for name in names:
            with connect(daemon, name) as watcher:
                with connect(daemon, name) as producer:
                    # Freeing these takes the daemon long enough to draw again meanwhile.
                    for index in range(3000):
                        corners = [(0, 0, index), (1, 0, 0), (0, 1, 0)]
                        producer.add(f"mesh {index}", oriel.Mesh(corners, [(0, 1, 2)]))
                    producer.commit()
                    producer.flush()
                    producer.delete_scene()
                waiting = [watcher.capture_async(from_above(), "depth") for _ in range(200)]
                waiting[0].result()
        # The renderer keeps spare buffers for 256 pictures.
        for _ in range(300):
            height_of(lasting)
        return metric(daemon, "device_objects")

    with Daemon(tmp_path) as daemon, connect(daemon, "lasting") as lasting:
        add_floor(lasting)
        before = objects_after(["first"])
        assert objects_after(map(str, range(20))) <= before
