"""The window, as its user meets it."""

import json
import os
import shutil
import subprocess
import time
from datetime import datetime, timedelta

import numpy as np
import oriel
import pytest
from PIL import Image

from desktop import BLUE, GREEN, HEIGHT, RED, WIDTH, Desktop
from harness import DEADLINE, ORIEL, read_addresses, wait_until

if not (shutil.which("Xvfb") and ORIEL.with_name("oriel-window").exists()):
    pytest.skip("needs Xvfb and the window", allow_module_level=True)

MIDDLE = np.array([WIDTH - 1, HEIGHT - 1]) / 2
BALLS = np.array([(-2, 0, 0), (2, 0, 0), (0, 2, 1)], float)


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    made = Desktop(tmp_path_factory.mktemp("screen"))
    yield made
    made.close()


@pytest.fixture
def start(desktop, tmp_path):
    """Runs `oriel` on the desktop, until the test ends."""
    processes = []

    def run(*words, **variables):
        environment = os.environ | {"DISPLAY": desktop.display} | variables
        command = [ORIEL, *map(str, words)]
        processes.append(
            subprocess.Popen(
                command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE, text=True
            )
        )
        return processes[-1]

    desktop.send("mousemove 5 120")
    yield run
    for process in processes:
        with process:
            process.terminate()
    wait_until(lambda: not desktop.title())


def add_balls(scene):
    """A red, a green and a blue one, of flat colour on grey."""
    scene.set({"background.mode": "color", "background.color": (0.2,) * 3, "sun.enabled": False})
    flat = scene.add_material("flat", shading_model="unlit")
    balls = scene.add("balls", oriel.Sphere(0.5), flat, color=0.8 * np.eye(3), xyz=BALLS)
    scene.commit()
    return balls


def near(place, slack=2):
    return lambda blob: np.linalg.norm(blob[:2] - place) < slack


def cpu_seconds(process):
    with open(f"/proc/{process.pid}/stat") as file:
        return sum(map(int, file.read().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def test_the_camera_goes_where_it_is_steered(scene, desktop, start):
    add_balls(scene)
    start("view", "--address", scene.view_address)
    desktop.settled(BLUE)

    # From the top, the picture is a map whose scale the balls' distance gives.
    desktop.send("key 7")
    wait_until(lambda: abs(desktop.blob(RED)[1] - desktop.blob(GREEN)[1]) < 0.3)
    red, green, blue = (desktop.settled(channel) for channel in (RED, GREEN, BLUE))
    metre = (green[0] - red[0]) / 4
    assert blue == pytest.approx([MIDDLE[0], red[1] - 2 * metre, metre / 2], abs=1)

    desktop.drag((100, 100), (130, 80), button=3)
    moved = desktop.settled(RED, near(red[:2] + np.array([30, -20])))
    desktop.send("mousemove", *moved[:2].round().astype(int), "click --repeat 2 4")
    zoomed = desktop.settled(RED, lambda blob: blob[2] > red[2] * 1.3)
    assert zoomed == pytest.approx([*moved[:2], red[2] * np.exp(0.3)], abs=1)

    # From the front, 300 pixels of dragging are a quarter turn, which brings the red ball nearest.
    desktop.send("key 1")
    desktop.settled(BLUE, lambda blob: abs(desktop.blob(RED)[1] - blob[1] - blob[2] * 2) < 1.5)
    desktop.drag((10, 100), (310, 100))
    desktop.send("key Home")
    before = desktop.settled(RED, lambda blob: blob[2] > 1.2 * desktop.blob(BLUE)[2])
    assert before[0] > desktop.blob(BLUE)[0]

    desktop.send("keydown s")
    wait_until(lambda: desktop.blob(RED)[2] < 0.8 * before[2])
    desktop.send("keyup s")


def test_a_body_is_picked_framed_followed_and_hidden(scene, desktop, start):
    balls = add_balls(scene)
    start("view", "--address", scene.view_address, ORIEL_SHARED_MEMORY="0")
    x, y, radius = desktop.settled(GREEN)
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    rim = abs(np.hypot(columns - x, rows - y) - radius - 2) < 1
    plain = desktop.pixels()[rim]

    desktop.click((x, y))
    wait_until(lambda: desktop.title().startswith("balls[1] - "))
    wait_until(lambda: np.median(abs(desktop.pixels()[rim] - plain).max(axis=1)) > 50)
    desktop.send("key f")
    # The card with its name hides its top.
    desktop.settled(GREEN, lambda blob: near(MIDDLE + np.array([0, 10]), 12)(blob) and blob[2] > 50)

    desktop.send("key t")
    wait_until(lambda: desktop.pixels()[95, 16:20].max() < 60)  # the card has grown by a row
    framed = desktop.settled(GREEN)
    balls.set_poses(BALLS + np.array([(0, 0, 0), (0, 9, 0), (0, 0, 0)]))
    balls.set_colors([(0, 0, 0), (0.8, 0, 0), (0, 0, 0)])
    scene.commit()
    assert desktop.settled(RED) == pytest.approx(framed, abs=3)

    desktop.send("key x")
    wait_until(lambda: np.isnan(desktop.blob(RED)[0]) and not desktop.title().startswith("balls"))
    desktop.send("key shift+x")
    desktop.settled(RED, near(MIDDLE, 15))


def test_a_diverged_body_can_be_picked(scene, desktop, start):
    balls = add_balls(scene)
    balls.set_poses(BALLS * np.array([[1], [np.nan], [1]]))
    scene.commit()
    start("view", "--address", scene.view_address)
    x, y, _ = desktop.settled(GREEN)
    desktop.click((x, y))
    wait_until(lambda: desktop.title().startswith("balls[1] - "))


def test_a_drag_reaches_the_producer(scene, desktop, start):
    balls = add_balls(scene)
    assert scene.drag() is None
    start("view", "--address", scene.address)
    desktop.settled(BLUE)
    desktop.send("key 1")
    wait_until(lambda: abs(desktop.blob(RED)[1] - desktop.blob(GREEN)[1]) < 0.3)
    red, green = (desktop.settled(channel)[:2].round().astype(int) for channel in (RED, GREEN))
    desktop.send("mousemove", *red, "keydown ctrl mousedown 1 mousemove", *green)
    try:
        drag = wait_until(lambda: (drag := scene.drag()) and drag.target[0] > 0 and drag)
    finally:
        desktop.send("mouseup 1 keyup ctrl")
    assert drag.id == balls.ids[0]
    assert drag.local == pytest.approx((0, -0.5, 0), abs=0.03)
    assert drag.target == pytest.approx((2, -0.5, 0), abs=0.04)
    wait_until(lambda: scene.drag() is None)


def test_screenshots_have_the_windows_size_and_overwrite_nothing(scene, desktop, start, tmp_path):
    add_balls(scene)
    window = start("view", "--address", scene.view_address)
    before = desktop.settled(RED)
    desktop.send("search --classname oriel windowsize 300 180")
    shrunk = desktop.settled(RED, lambda blob: abs(blob[2] / before[2] - 0.75) < 0.04)
    now = datetime.now()
    taken = [tmp_path / f"oriel-{now + timedelta(seconds=i):%Y%m%d-%H%M%S}.png" for i in range(300)]
    for path in taken:
        path.write_text("mine")
    desktop.send("key p")
    saved = window.stdout.readline().strip()
    assert saved.endswith("-2.png")
    assert all(path.read_text() == "mine" for path in taken)
    pixels = np.asarray(Image.open(saved)).astype(int)
    assert pixels.shape == (180, 300, 3)
    rows, columns = np.nonzero(pixels[..., RED] - pixels[..., GREEN] > 100)
    assert (columns.mean(), rows.mean()) == pytest.approx(shrunk[:2], abs=1)


def test_help_and_statistics_show_and_then_it_rests(scene, desktop, start):
    add_balls(scene)
    window = start("view", "--address", scene.view_address)
    desktop.settled(RED)
    for key, corner in (("h", (120, 160)), ("i", (16, 300))):
        for shown in (True, False):
            desktop.send("key", key)
            y, x = corner
            wait_until(
                lambda y=y, x=x, shown=shown: (
                    (np.median(desktop.pixels()[y - 3 : y + 3, x - 5 : x + 5]) < 60) == shown
                )
            )

    def rests():
        before = cpu_seconds(window), scene.status()["frames_sent"]
        time.sleep(0.5)
        return (cpu_seconds(window), scene.status()["frames_sent"]) == before

    wait_until(rests)
    desktop.send("key ctrl+q")
    assert window.wait(DEADLINE) == 0


def serve(start, file, listen, *flags):
    file.unlink(missing_ok=True)
    process = start("serve", "--listen", listen, "--address-file", file, *flags)
    return process, read_addresses(file, process)["address"]


def test_windows_and_a_daemon_that_stops(desktop, start, tmp_path):
    file = tmp_path / "address.json"
    first, address = serve(start, file, "127.0.0.1:0", "--window")
    with oriel.connect(address) as scene:
        wait_until(desktop.title)
        balls = add_balls(scene)
        framed = desktop.settled(RED)  # what comes later is framed too
        desktop.send("key ctrl+q")
        assert first.wait(DEADLINE) == 0

        listen = address.split("/")[2]
        second, _ = serve(start, file, listen)
        scene.flush()
        start("view", "--address", address)
        desktop.settled(RED, near(framed[:2]))
        second.kill()
        wait_until(lambda: "disconnected" in desktop.title())
        balls.set_colors([(0, 0.8, 0), (0, 0, 0), (0, 0, 0)])
        scene.commit()
        serve(start, file, listen)
        desktop.settled(GREEN, near(framed[:2]))
        wait_until(lambda: "disconnected" not in desktop.title())


@pytest.mark.parametrize("words", [["view"], ["serve", "--window", "--listen", "127.0.0.1:0"]])
def test_with_no_display_nothing_starts(tmp_path, words):
    environment = {"HOME": str(tmp_path)}
    result = subprocess.run(
        [ORIEL, *words], env=environment, capture_output=True, text=True, timeout=DEADLINE
    )
    assert result.returncode == 1
    (message,) = result.stderr.splitlines()
    assert message.startswith("oriel: cannot open a window: there is no display")
    assert not list(tmp_path.iterdir())


def test_the_command_needs_no_window_libraries():
    libraries = subprocess.run(["ldd", ORIEL], capture_output=True, text=True, check=True).stdout
    assert not any(name in libraries for name in ("glfw", "libX11", "libGLX"))


def test_the_window_shows_one_scene_over_tls(desktop, start):
    words = [ORIEL, "serve", "--private", "--listen=127.0.0.1:0", "--tls=on"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as daemon:
        address = json.loads(daemon.stdout.readline())["address"]
        with oriel.connect(address) as scene:
            add_balls(scene)
            start("view", "--address", scene.invite().address, ORIEL_SHARED_MEMORY="0")
            assert desktop.settled(BLUE)[2] > 3
