import math
import subprocess
import sys

import oriel
import pytest

from harness import BUILD, DEADLINE, frozen, wait_until
from web_helpers import RefusedError

HISTORY = 32768


def operate(page, name, **keys):
    page.ask("control", producer="main", name=name, **keys)


def read_plot(page, name, last_time):
    """What a page would hold once it has the sample of that time, and how many it has missed."""
    points, skipped = [], 0
    while not points or points[-1][0] != last_time:
        for series in page.event("samples")["series"]:
            if series["name"] == name:
                points = [] if series["reset"] else points
                points += zip(series["times"], series["values"], strict=True)
                skipped += series["skipped"]
    return points, skipped


def test_controls_go_out_and_their_values_come_back(scene, page):
    reset = scene.add_button("reset")
    wind = scene.add_toggle("wind", True)
    gain = scene.add_slider("gain", -1, 3, value=0.5, step=0.25)
    controls = page.controls(lambda controls: len(controls) == 3)
    assert [(c["kind"], c["value"]) for c in controls.values()] == [
        ("button", 0),
        ("toggle", True),
        ("slider", 0.5),
    ]
    assert [controls["gain"][key] for key in ("min", "max", "step")] == [-1, 3, 0.25]

    operate(page, "reset")
    operate(page, "reset")
    operate(page, "wind", value=False)
    operate(page, "gain", value=2)
    page.controls(lambda controls: controls["gain"]["value"] == 2)
    assert (reset.presses(), reset.presses(), wind.value, gain.value) == (2, 0, False, 2)

    gain.set(-1)
    wind.remove()
    assert page.controls(lambda controls: "wind" not in controls)["gain"]["value"] == -1
    for name, keys in [("gain", {"value": 4}), ("gain", {}), ("wind", {"value": True})]:
        with pytest.raises(RefusedError, match=name):
            operate(page, name, **keys)


def test_bad_declarations_are_refused_at_the_call(scene):
    gain = scene.add_slider("gain")
    for mistake, named in [
        (lambda: scene.add_button("gain"), "exists"),
        (lambda: scene.add_toggle("pause"), "should_step"),
        (lambda: scene.add_button(""), "name"),
        (lambda: scene.add_slider("a", 1, 1), "max"),
        (lambda: scene.add_slider("a", 0, math.inf), "max"),
        (lambda: scene.add_slider("a", step=-1), "step"),
        (lambda: scene.add_slider("a", value=math.nan), "value"),
        (lambda: gain.set(2), "0 to 1"),
        (lambda: scene.log("a", [1, 2]), "value"),
        (lambda: scene.log("a", 1, time=math.nan), "time"),
    ]:
        with pytest.raises(oriel.Error, match=named):
            mistake()
    for options in ({"address": scene.view_address}, {"producer": oriel.GUEST}):
        with (
            oriel.connect(**{"address": scene.address, **options}) as other,
            pytest.raises(oriel.Error) as refusal,
        ):
            other.add_button("mine")
        assert refusal.value.code == "forbidden"


def test_pause_and_single_steps(scene, page):
    assert scene.should_step()
    page.controls()
    operate(page, "step")
    operate(page, "step")
    assert page.controls(lambda controls: controls["step"]["value"] == 2)["pause"]["value"]
    assert scene.paused
    assert [scene.should_step() for _ in range(4)] == [True, True, False, False]
    operate(page, "pause", value=False)
    wait_until(scene.should_step)
    scene.set_paused(True)
    assert not scene.should_step()


def test_picks_and_drags_reach_the_producer(scene, ball, page, open_page):
    ball.set_poses((1, 0, 0), wxyz=(1, 0, 0, 1))
    scene.commit()
    scene.flush()
    assert (scene.picks(), scene.drag()) == ([], None)
    page.event("controls", lambda event: event["steerable"])
    page.view()
    page.ask("pick", view=1, x=30, y=24)
    hit = page.ask("pick", view=1, x=32, y=24, report=True)
    (pick,) = wait_until(scene.picks)
    assert (pick.id, pick.node, pick.index) == (ball.ids[0], "ball", 0)
    assert pick.point + pick.normal == pytest.approx((0, 0, 0, -1, 0, 0), abs=1e-2)

    hold = {"id": hit["id"], "local": hit["local"], "target": [0, 2, 3]}
    assert page.ask("drag", **hold)["point"] == pytest.approx([0, 0, 0], abs=1e-4)
    drag = wait_until(scene.drag)
    assert (drag.node, drag.target) == ("ball", (0, 2, 3))
    assert drag.local == pytest.approx((0, 1, 0), abs=1e-4)
    rival = open_page(scene.url)
    with pytest.raises(RefusedError, match="busy"):
        rival.ask("drag", **hold)
    page.close()
    wait_until(lambda: scene.drag() is None)
    rival.ask("drag", **hold)
    wait_until(scene.drag)
    rival.ask("drag", id=0)
    wait_until(lambda: scene.drag() is None)


def test_the_view_token_cannot_steer(scene, ball, open_page):
    button = scene.add_button("reset")
    guest = open_page(scene.view_url)
    guest.controls()
    guest.view()
    for kind, keys in [
        ("control", {"producer": "main", "name": "reset"}),
        ("pick", {"view": 1, "x": 32, "y": 24, "report": True}),
        ("drag", {"id": int(ball.ids[0]), "local": [0, 0, 0], "target": [0, 0, 1]}),
    ]:
        with pytest.raises(RefusedError, match="forbidden"):
            guest.ask(kind, **keys)
    scene.flush()
    assert (button.presses(), scene.picks(), scene.drag()) == (0, [], None)


def test_no_sample_is_lost_when_steps_merge(serve, open_page):
    daemon = serve()
    with oriel.connect(daemon.addresses["address"]) as scene:
        with frozen(daemon.process.pid):
            for step in range(3000):
                scene.log("square", step * step)
                scene.commit(time=step / 4)
        scene.flush()
        assert scene.statistics()["steps_merged"] > 2000
    late = open_page(daemon.addresses["view_url"])
    late.ask("plots", enabled=True)
    assert read_plot(late, "square", 2999 / 4) == ([(i / 4, i * i) for i in range(3000)], 0)


@pytest.mark.parametrize("commit_every", [1000, 2 * HISTORY])
def test_history_is_bounded_and_says_what_it_lacks(scene, page, commit_every):
    for step in range(HISTORY + 100):
        scene.log("step", step, time=step)
        if step % commit_every == 0:
            scene.commit()
    scene.commit()
    scene.flush()
    page.ask("plots", enabled=True)
    points, skipped = read_plot(page, "step", HISTORY + 99)
    assert (skipped, len(points), points[0]) == (100, HISTORY, (100, 100))


def test_a_plot_has_gaps_and_starts_again_with_time(scene, page):
    page.ask("plots", enabled=True)
    for time, value in [(1, 5), (2, math.nan), (3, -math.inf)]:
        scene.log("x", value)
        scene.commit(time=time)
    assert read_plot(page, "x", 3) == ([(1, 5), (2, None), (3, None)], 0)
    scene.log("x", 7)
    scene.commit(time=0)
    (series,) = page.event("samples", lambda event: event["series"])["series"]
    assert (series["reset"], series["times"], series["values"]) == (True, [0], [7])


def test_controls_and_plots_come_back_after_a_restart(serve, open_page):
    first = serve()
    with oriel.connect(first.addresses["address"]) as scene:
        gain = scene.add_slider("gain")
        scene.add("ball", oriel.Sphere(1))
        scene.log("x", 1)
        scene.commit(time=1)
        page = open_page(scene.url)
        page.controls()
        operate(page, "gain", value=0.75)
        wait_until(lambda: gain.value == 0.75)
        first.stop()
        scene.log("x", 2)
        scene.commit(time=2)

        serve(port=first.port)
        page = open_page(scene.url)
        assert page.controls()["gain"]["value"] == 0.75
        page.ask("plots", enabled=True)
        assert read_plot(page, "x", 2) == ([(1, 1), (2, 2)], 0)
        operate(page, "gain", value=0.25)
        wait_until(lambda: gain.value == 0.25)


RIVAL = """
import sys, oriel
with oriel.connect(sys.argv[1]) as scene:
    scene.add_button("rival")
    scene.flush()
"""


def test_a_script_that_runs_again_replaces_its_controls_and_plots(scene, ball, page):
    scene.add_button("old")
    scene.log("old", 1)
    scene.commit()
    page.ask("plots", enabled=True)
    page.event("samples", lambda event: event["names"] == [["main", "old"]])
    command = [sys.executable, "-c", RIVAL, scene.address]
    refused = subprocess.run(command, capture_output=True, timeout=DEADLINE, check=False)
    assert b"in use by another process" in refused.stderr

    address = scene.address
    scene.close()
    page.controls(lambda controls: controls and not controls["old"]["connected"])
    with pytest.raises(RefusedError, match="disconnected"):
        operate(page, "old")
    with oriel.connect(address) as again:
        again.add_button("new")
        page.controls(lambda controls: list(controls) == ["new"])
        page.event("samples", lambda event: event["names"] == [])
    with oriel.connect(address) as plain:
        plain.add("ball", oriel.Sphere(1))
        plain.commit()
        page.controls(lambda controls: not controls)


def test_updates_are_wanted_at_a_viewers_pace(scene, ball, page):
    def update():
        ball.set_poses((0, 0, scene.commit() / 100))
        scene.commit()
        scene.flush()

    assert not scene.wants_update()
    page.view()
    for _ in range(3):
        page.frame()
        wait_until(scene.wants_update)
        update()

    # However fast it steps, it is asked about once a frame; and this page soon takes no more.
    page.ask("view", view=1, max_fps=5)
    frames, asked = scene.status()["frames_sent"], 0
    for _ in range(100):
        asked += scene.wants_update()
        update()
    assert asked <= 2 + 2 * (scene.status()["frames_sent"] - frames)
    page.ask("close_view", view=1)
    wait_until(lambda: not scene.wants_update())


def test_a_producer_that_commits_all_the_while_is_still_asked(scene, ball):
    with oriel.connect(scene.view_address) as watcher:
        camera = oriel.Camera.look_at(eye=(-4, 0, 0), target=(0, 0, 0), size=(64, 48))
        view = watcher.view(camera, max_fps=30)

        def is_asked():
            view.next(0)
            wanted = scene.wants_update()
            scene.commit()
            return wanted

        for _ in range(5):
            wait_until(is_asked)


def test_the_demo_can_be_steered(serve, open_page, monkeypatch):
    links = serve().addresses
    monkeypatch.setenv("ORIEL_ADDRESS", links["address"])
    with subprocess.Popen([BUILD / "examples/bullet_demo"], stdout=subprocess.PIPE) as demo:
        try:
            demo.stdout.readline()
            page = open_page(links["url"])
            kinds = page.controls(lambda controls: "step" in controls)
            assert {c["kind"] for c in kinds.values()} >= {"button", "toggle", "slider", "pause"}
            body = page.ask("details", node="bodies_0")
            # Up and outward, so that the fountain is never in its way.
            angle = math.atan2(body["xyz"][1], body["xyz"][0])
            target = [4 * math.cos(angle), 4 * math.sin(angle), 4]
            page.ask("drag", id=body["id"], local=[0, 0, 0], target=target)
            wait_until(lambda: math.dist(page.ask("details", id=body["id"])["xyz"], target) < 0.1)

            operate(page, "Jets", value=False)
            operate(page, "Stir")
            page.ask("plots", enabled=True)
            # 2,400 kg at 2 to 5 m/s have 15.6 kJ. The jets alone never give half of that.
            page.event("samples", lambda e: any(max(s["values"]) > 9600 for s in e["series"]))
            operate(page, "pause", value=True)
            page.controls(lambda controls: controls["pause"]["value"])
        finally:
            demo.terminate()
    assert demo.returncode == 0
