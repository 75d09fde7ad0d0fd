import math

from pytest import approx

from viewer_page import RED, link


def test_controls_reach_the_producer_and_show_its_values(viewer, scene):
    kick = scene.add_button("Kick")
    wind = scene.add_toggle("Wind")
    gravity = scene.add_slider("Gravity", 0, 20, value=10, step=0.5)
    assert scene.should_step()

    viewer.button("Kick").click()
    assert viewer.until(kick.presses) == 1
    viewer.labelled("Wind").click()
    viewer.until(lambda: wind.value)
    viewer.labelled("Gravity slider").press("ArrowRight")
    viewer.until(lambda: gravity.value == 10.5)
    viewer.enter("Gravity", "21")
    viewer.shows_text("20", ".controls .field.float")
    gravity.set(3)
    viewer.until(lambda: viewer.labelled("Gravity").input_value() == "3")

    viewer.button("Pause").click()
    viewer.shows_text("Paused")
    assert not scene.should_step()
    viewer.keys.press(".")
    viewer.until(scene.should_step)
    assert not scene.should_step()
    viewer.keys.press(" ")
    viewer.until(lambda: not scene.paused)


def test_picks_and_drags_reach_the_producer(viewer, scene):
    assert scene.drag() is None
    viewer.button("Drag a body").click()
    viewer.mouse.move(*viewer.at(1.25, -3))
    viewer.mouse.down()
    viewer.mouse.move(*viewer.at(3, 1))
    viewer.until(lambda: (drag := scene.drag()) and drag.target == approx((3, 1, 0.5), abs=0.04))
    drag = scene.drag()
    assert (drag.node, drag.index) == ("green", 1)
    assert drag.local == approx((0.25, 0, 0.5), abs=0.04)
    viewer.mouse.up()
    viewer.until(lambda: scene.drag() is None)
    viewer.shows(RED, -2, 0)

    viewer.mouse.click(*viewer.at(-2, 2))
    (pick,) = viewer.until(scene.picks)
    assert (pick.node, pick.point) == ("blue", approx((-2, 2, 0.5), abs=0.04))


def test_scalars_are_plotted_against_simulation_time(viewer, scene):
    def log(times):
        for time in times:
            scene.log("energy/kinetic", time**2)
            scene.log("energy/potential", math.nan if time == 3 else 100 - time)
            scene.commit(time=time)

    def legend():
        return plot.locator(".legend").inner_text().split()

    log(range(6))
    viewer.button("Run").click()
    plot = viewer.page.get_by_role("figure", name="energy")
    viewer.until(lambda: legend() == ["kinetic", "25", "potential", "95"])
    log(range(6, 11))
    viewer.until(lambda: legend() == ["kinetic", "100", "potential", "90"])

    # The axis runs from 0 to 10 s, between margins of 40 and 6 pixels.
    width = plot.locator("canvas").bounding_box()["width"]
    plot.locator("canvas").hover(position={"x": 40 + 0.33 * (width - 46), "y": 30})
    viewer.until(lambda: legend() == ["kinetic", "9", "potential", "\N{EN DASH}"])
    log([2])
    viewer.until(lambda: legend() == ["kinetic", "4", "potential", "98"])


# Keeps the texts of the canvas that was last drawn.
NOTE_LABELS = """
  const {fillText, scale} = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    scale(...given) { window.labels = []; scale.apply(this, given); },
    fillText(...given) { window.labels.push(given[0]); fillText.apply(this, given); },
  });"""


def test_a_plot_shows_small_changes_of_large_numbers_on_a_calendar_clock(visit, scene, cubes):
    for second in range(11):
        scene.log("energy", 1000 + second / 1e4)
        scene.commit(time=1.7e9 + second)
    viewer = visit(link(scene.address), NOTE_LABELS)
    viewer.button("Run").click()
    viewer.until(lambda: viewer.page.locator(".run .plot output").inner_text() == "1000.001")
    labels = viewer.page.evaluate("window.labels")
    values = [float(text) - 1000 for text in labels if not text.endswith(" s")]
    assert [text for text in labels if text.endswith(" s")] == ["1700000000 s", "+5 s", "+10 s"]
    assert values == approx([0, 5e-4, 1e-3])


def test_diagnostics_show_measured_values(viewer, scene):
    def reading(figure, position):
        words = viewer.page.get_by_role("figure", name=figure).inner_text().split()
        return float(word) if (word := "".join(words[position : position + 1]))[:1].isdigit() else 0

    viewer.keys.press("i")
    viewer.page.get_by_role("figure", name="Memory").scroll_into_view_if_needed()
    viewer.until(
        lambda: reading("Memory", 2) == approx(scene.status()["memory_bytes"] / 1e6, rel=0.3)
    )
    viewer.shows_text(scene.status()["passes"][0]["name"], "[aria-label='Time per pass']")

    viewer.page.get_by_role("figure", name="Latency").scroll_into_view_if_needed()

    def latency_while_zooming():
        viewer.keys.press("-")
        return reading("Latency", 4)

    viewer.until(latency_while_zooming)
