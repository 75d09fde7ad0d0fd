"""A page's own time in a recording."""

import oriel
import pytest

from harness import Daemon
from web_helpers import RefusedError


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Step n of 20 is at n / 10 s, has the ball at x = n, and logs n. Step 11 adds a box."""
    folder = tmp_path_factory.mktemp("timeline")
    with (
        Daemon(folder, ["--record", folder]) as daemon,
        oriel.connect(daemon.address) as scene,
    ):
        ball = scene.add("ball", oriel.Sphere(1))
        for step in range(1, 21):
            ball.set_poses((step, 0, 0))
            if step == 11:
                scene.add("box", oriel.Box((1, 1, 1)))
            scene.log("n", step)
            scene.commit(time=step / 10)
        scene.flush()
        yield scene


def plotted(page, values):
    """Follows the plot until it shows just these."""
    shown = None
    while shown != values:
        for series in page.event("samples")["series"]:
            shown = ([] if series["reset"] else shown) + series["values"]


def test_questions_and_plots_follow_the_pages_time_and_no_other_pages(recorded, open_page):
    page, other = open_page(recorded.url), open_page(recorded.view_url)
    timeline = page.event("timeline")
    assert (timeline["at"], timeline["last"]["step"], timeline["replay"]) == (None, 20, False)
    page.ask("plots", enabled=True)

    assert page.ask("seek", time=0.55)["at"] == {"index": 4, "step": 5, "time": 0.5, "episode": 0}
    assert page.ask("details", node="ball")["xyz"] == [5, 0, 0]
    assert page.ask("nodes")["total"] == 1
    plotted(page, [1, 2, 3, 4, 5])
    assert other.ask("nodes")["total"] == 2
    assert other.ask("seek", by=-2)["at"]["step"] == 18
    with pytest.raises(RefusedError, match="cannot be edited"):
        page.ask("set_settings", values={"preset": "fast"})

    assert page.ask("seek", by=7)["at"]["step"] == 12
    assert page.ask("nodes")["total"] == 2
    assert page.ask("seek", by=-99)["at"]["step"] == 1
    plotted(page, [1])
    page.ask("live")
    assert page.ask("details", node="ball")["xyz"] == [20, 0, 0]
    plotted(page, list(range(1, 21)))


def test_playing_goes_round_or_joins_the_run(recorded, open_page):
    page = open_page(recorded.url)
    page.ask("seek", index=18, speed=2, loop=True)
    page.event("timeline", lambda event: event["at"] and event["at"]["index"] < 18)
    page.ask("seek", loop=False, speed=50)
    assert page.event("timeline", lambda event: event["at"] is None)["speed"] == 0


def test_a_bad_seek_changes_nothing(recorded, open_page, scene):
    page = open_page(recorded.url)
    for keys in ({"index": 20}, {"episode": 1}, {"speed": -1}, {"by": 0.5}):
        with pytest.raises(RefusedError, match="out_of_range"):
            page.ask("seek", **keys)
    assert page.ask("details", node="ball")["xyz"] == [20, 0, 0]
    with pytest.raises(RefusedError, match="nothing of this scene has been recorded"):
        open_page(scene.url).ask("seek", index=0)
