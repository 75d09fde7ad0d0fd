"""The device is reset, runs out of memory, goes away or hangs."""

import numpy as np
import oriel
import pytest

from fault_helpers import (
    add_floor,
    connect,
    from_above,
    health,
    height_in,
    height_of,
    metric,
    wait_for_height,
)
from faulty_driver import FaultyDaemon
from harness import DEADLINE, frozen, raises, script, wait_until


@pytest.fixture(scope="module")
def faulty(private_state, tmp_path_factory):
    with FaultyDaemon(tmp_path_factory.mktemp("daemon"), ["--limit=stuck_time=300ms"]) as daemon:
        yield daemon


@pytest.fixture
def own(faulty, request):
    with connect(faulty, request.node.name) as scene:
        add_floor(scene, 1)
        assert height_of(scene) == 1
        yield scene


@pytest.fixture
def undisturbed(faulty, request):
    """Checks that another scene's producer and view go on, with the connection that they had."""
    with connect(faulty, request.node.name + " neighbour") as scene:
        floor = add_floor(scene)
        scene.commit()
        view = scene.view(from_above(), "depth")

        def check():
            height = scene.commit()
            floor.set_poses((0, 0, -height))
            assert height_of(scene) == -height
            wait_for_height(view, -height)
            assert scene.statistics()["reconnects"] == 0

        check()
        yield check
        check()


@pytest.fixture
def picture(own):
    """Gives the bytes of a picture with a mesh, a texture and a shadow."""
    texture = own.add_texture(np.random.default_rng(1).integers(0, 256, (8, 8, 3), dtype=np.uint8))
    corners = [(-1, -1, 0), (1, -1, 0), (0, 1, 0)]
    sail = oriel.Mesh(corners, [(0, 1, 2)], uv=[(0, 0), (1, 0), (0, 1)])
    paint = own.add_material("paint", base_color_texture=texture)
    own.add("sail", sail, material=paint, xyz=(0, 0, 2))

    def take():
        frame = own.capture(from_above(), ("color", "depth", "id"))
        assert set(frame.depth.round(3).flat) == {8, 9}
        return [frame.color.tobytes(), frame.depth.tobytes(), frame.id.tobytes()]

    return take


def spread(count):
    """Some of the numbers from 1 to `count`, with both ends."""
    return sorted({round(at) for at in np.linspace(1, count, 6)})


def test_a_reset_at_any_point_of_a_capture_changes_no_byte(faulty, picture):
    expected, driver = picture(), faulty.driver
    objects = set()
    driver.resets += 1
    before = driver.calls
    assert picture() == expected
    calls, restarts = driver.calls - before, metric(faulty, "device_restarts_total")
    # The second reset comes while the scene is being rebuilt after the first.
    for call in spread(calls):
        driver.resets += 1
        driver.calls_to_reset = call + 1 if call < calls else call
        assert picture() == expected
        objects.add(metric(faulty, "device_objects"))
    driver.calls_to_reset = 0
    assert metric(faulty, "device_restarts_total") >= restarts + 2 * len(spread(calls)) - 2
    assert len(objects) == 1


def test_queued_captures_and_views_outlast_a_reset_during_a_hang(faulty, own, undisturbed):
    driver, floor = faulty.driver, own.node("floor")
    driver.stuck, driver.held_waits = 1, 0
    futures = []
    for height in range(5):
        floor.set_poses((0, 0, height))
        futures.append(own.capture_async(from_above(), "depth"))
    wait_until(lambda: driver.held_waits)
    driver.resets += 1
    driver.stuck = 0
    assert [height_in(future.result(DEADLINE)) for future in futures] == list(range(5))


def test_pixels_on_their_way_to_a_slow_client_outlive_their_context(faulty, own):
    source = """
        scene = oriel.connect(sys.argv[1], timeout=600)
        camera = oriel.Camera.orthographic((0, 0, 10), (0, 0, 0), 4, (1024, 1024))
        futures = [scene.capture_async(camera, "depth") for _ in range(5)]
        scene.status()
        print("asked")
        input()
        print(all(abs(future.result().depth - 9).max() < 1e-3 for future in futures))
    """
    captures = metric(faulty, "captures_total")
    faulty.driver.stuck = 1
    with script(source, own.address, ORIEL_SHARED_MEMORY="0") as client:
        assert client.stdout.readline() == "asked\n"
        with frozen(client.pid):
            faulty.driver.stuck = 0
            wait_until(lambda: metric(faulty, "captures_total") == captures + 5)
            faulty.driver.resets += 1
            assert height_of(own) == 1
        assert client.communicate("\n", timeout=DEADLINE)[0] == "True\n"
    assert height_of(own) == 1


def test_a_picture_that_always_resets_the_device_fails_alone(faulty, own, undisturbed):
    faulty.driver.fatal_width = 23
    with raises("device", "reset all 3 times"):
        height_of(own, width=23)
    assert height_of(own) == 1


def test_a_device_that_stays_away_is_unhealthy_until_it_is_back(faulty, own, undisturbed):
    faulty.driver.refuses_contexts = 1
    faulty.driver.resets += 1
    own.node("floor").set_poses((0, 0, 2))
    with raises("device", "was lost, and does not open again"):
        height_of(own)
    wait_until(lambda: health(faulty) == "the device is lost\n")
    faulty.driver.refuses_contexts = 0
    wait_until(lambda: not health(faulty))
    assert height_of(own) == 2


def test_memory_that_runs_out_at_any_allocation_is_freed_and_changes_no_byte(faulty, picture):
    expected, driver = picture(), faulty.driver
    driver.resets += 1
    before = driver.allocations
    picture()
    for allocation in spread(driver.allocations - before - 2):
        driver.resets += 1
        driver.allocations_to_failure = allocation
        assert picture() == expected
        assert driver.allocations_to_failure == 0


def test_a_picture_too_large_for_the_device_fails_alone(faulty, own, picture, undisturbed):
    expected = picture()
    faulty.driver.outsized_width = 2000
    restarts = []
    for _ in range(3):
        with raises("device", "ran out of memory while allocating"):
            own.capture(from_above(2000), "depth")
        restarts.append(metric(faulty, "device_restarts_total"))
        undisturbed()
        assert picture() == expected
    assert restarts[0] == restarts[-1], "asking again must not push other scenes off the device"


def test_a_stuck_render_is_reported_while_steps_go_on(faulty, own, undisturbed):
    wait_until(lambda: not health(faulty))
    faulty.driver.stuck = 1
    future = own.capture_async(from_above(), "depth")
    wait_until(lambda: "stuck" in health(faulty))
    assert metric(faulty, "device_busy_seconds") >= 0.3
    own.node("floor").set_poses((0, 0, 3))
    own.commit()
    own.flush()
    assert not future.done()
    faulty.driver.stuck = 0
    assert (height_in(future.result(DEADLINE)), height_of(own)) == (1, 3)
    wait_until(lambda: not health(faulty))


def test_a_stuck_understudy_is_reported_and_a_reset_frees_it(faulty, own, undisturbed):
    """It draws first whatever needs new shaders while others are watching."""
    driver = faulty.driver
    driver.others_stuck, driver.held_waits = 1, 0
    future = own.capture_async(from_above(), ("depth", "label"))
    wait_until(lambda: driver.held_waits)
    wait_until(lambda: "stuck" in health(faulty))
    undisturbed()
    driver.resets += 1
    driver.others_stuck = 0
    assert height_in(future.result(DEADLINE)) == 1


def test_a_stuck_daemon_still_stops_and_completes_its_recording(tmp_path):
    with FaultyDaemon(tmp_path, ["--record", tmp_path]) as daemon, connect(daemon, "run") as scene:
        daemon.driver.stuck = 1
        add_floor(scene)
        future = scene.capture_async(from_above(), "depth")
        wait_until(lambda: daemon.driver.held_waits)
        scene.flush()
        daemon.stop()
        assert not future.done()
    with oriel.open(tmp_path / "run.oriel") as recording:
        assert (recording.complete, len(recording)) == (True, 1)
