"""The timeline, on a run whose red cube is at x = -4 + step / 10 at time step / 10."""

import oriel
import pytest

from harness import Daemon
from viewer_page import BLACK, BLUE, FROM_ABOVE, RED, add_cubes, link


def move_cube(scene):
    """The blue cube is removed at 4 s."""
    cubes = add_cubes(scene)
    for step in range(1, 81):
        cubes["red"].set_poses((step / 10 - 4, 4, 0))
        if step == 40:
            cubes["blue"].remove()
        scene.log("height", step)
        scene.commit(time=step / 10)
    scene.flush()
    return cubes["red"]


def clock(viewer):
    return float(viewer.until(viewer.page.locator(".clock").inner_text).split()[0])


@pytest.fixture(scope="module")
def run(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("timeline")
    with (
        Daemon(folder, ["--record", folder]) as daemon,
        oriel.connect(daemon.address) as scene,
    ):
        yield scene, move_cube(scene), folder


def test_each_viewer_has_their_own_time_and_can_link_to_it(visit, run):
    scene, cube, _ = run
    viewer = visit(link(scene.address, FROM_ABOVE))
    viewer.shows(RED, 4, 4)
    viewer.button("Run").first.click()
    viewer.shows_text("80", ".run .plot")

    viewer.labelled("Timeline").fill("20")
    viewer.shows(RED, -2, 4)
    viewer.shows(BLUE, -2, 2)
    viewer.shows_text("Replay", ".run-state")
    viewer.until(lambda: viewer.page.locator(".run .plot output").inner_text() == "20")
    viewer.node("blue").wait_for()
    viewer.button("Step forward").click()
    viewer.until(lambda: clock(viewer) == 2.1)
    viewer.keys.press(",")
    viewer.keys.press(",")
    viewer.until(lambda: clock(viewer) == 1.9)

    viewer.until(lambda: viewer.view().get("moment") == 19)
    other = visit(viewer.page.url)
    other.shows(RED, -2.1, 4)
    other.button("Live").click()
    cube.set_poses((0, -4, 0))
    scene.commit(time=9)
    other.shows(RED, 0, -4)
    other.shows(BLACK, -2, 2)
    viewer.shows_text("9.000 s", ".timeline .end")
    assert clock(viewer) == 1.9

    # Playing catches up with the run, and joins it.
    viewer.labelled("Speed").select_option("10")
    viewer.button("Play the recording").click()
    viewer.shows_text("Live", ".run-state")
    viewer.shows(RED, 0, -4)
    viewer.until(lambda: viewer.node("blue").count() == 0 and "moment" not in viewer.view())


def test_a_replay_plays_in_a_loop_until_it_is_paused(visit, run):
    folder = run[2]
    with Daemon(folder, [folder / "default.oriel"], "replay") as daemon:
        viewer = visit(link(daemon.address, FROM_ABOVE | {"time": 6.55}))
        viewer.shows(RED, 2.5, 4)
        viewer.until(lambda: clock(viewer) == 6.5)
        assert not viewer.button("Live").is_visible()
        viewer.labelled("Speed").select_option("2")
        viewer.button("Play the recording").click()
        viewer.until(lambda: clock(viewer) < 6)
        viewer.button("Loop").click()
        viewer.button("Play the recording").wait_for()
        assert viewer.button("Step forward").is_disabled()
        viewer.page.close()
