import math

import numpy as np
import oriel
from pytest import approx

from viewer_page import BLACK, BLUE, FROM_ABOVE, GREEN, RED, ViewerPage, link, paint


def test_the_mouse_pans_zooms_toward_the_pointer_and_orbits(viewer):
    viewer.drag(viewer.at(0, -2), viewer.at(3, -2), button="right")
    viewer.shows(RED, 1, 0)
    viewer.shows(BLUE, 1, 2)

    viewer.mouse.move(*viewer.at(1, 2))
    viewer.mouse.wheel(0, -300)
    factor = 5 / viewer.until(lambda: (d := viewer.view()["distance"]) < 5 and d)
    viewer.shows(RED, 1, 2 - 2 * factor)
    viewer.shows(BLUE, 1, 2)

    x, y = viewer.at(0, 0)
    viewer.drag((x, y), (x + 100, y - 100))
    viewer.until(lambda: (viewer.view()["yaw"], viewer.view()["pitch"]) == approx((-120, 60)))


def test_fingers_pinch_orbit_and_select_on_a_narrow_dense_screen(visit, scene, cubes):
    phone = {"viewport": {"width": 360, "height": 600}, "device_scale_factor": 2}
    viewer = visit(link(scene.address, FROM_ABOVE), has_touch=True, is_mobile=True, **phone)
    viewer.shows(RED, -2, 0)
    assert viewer.box()["width"] == viewer.page.evaluate("document.body.scrollWidth") == 360
    viewer.page.touchscreen.tap(*viewer.at(1, 0))
    viewer.shows_text("green[0]", ".chips")

    session = viewer.page.context.new_cdp_session(viewer.page)

    def swipe(start, end):
        for kind, places in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
            points = [
                dict(zip("xy", viewer.at(*p), strict=True), id=i) for i, p in enumerate(places)
            ]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    swipe([(-1, 1), (1, 1)], [(-2, 1), (2, 1)])
    viewer.until(lambda: viewer.view()["distance"] == approx(2.5, rel=0.02))
    assert viewer.view()["target"] == approx([0, 0.5, 0], abs=0.02)
    swipe([(0, 0)], [(0, 2)])
    viewer.until(lambda: viewer.view()["pitch"] < 80)

    # Chromium may take a tap just after a swipe for the end of its fling.
    viewer.button("Stats").click()
    viewer.labelled("Resolution").select_option("screen")
    viewer.shows_text(f"720 \u00d7 {round(2 * viewer.box()['height'])}")


def test_keys_fly_and_fly_mode_turns_the_head(visit, scene, cubes):
    level = FROM_ABOVE | {"pitch": 0, "ortho": False}
    viewer = visit(link(scene.address, level))
    viewer.shows(RED, -2, 0)
    viewer.keys.press("v")
    x, y = viewer.at(0, 0)
    viewer.drag((x - 200, y), (x + 400, y))
    viewer.until(lambda: viewer.view()["yaw"] == approx(-180))
    start = np.array([0, -5, 0])
    assert viewer.eye() == approx(start, abs=1e-3)

    # Now +X is ahead, and -Y to the right.
    for axis, (key, sign) in enumerate((("w", 1), ("d", -1), ("e", 1))):
        viewer.keys.press(key)
        viewer.until(lambda axis=axis, sign=sign: sign * (viewer.eye() - start)[axis] > 0.01)
        assert viewer.eye()[axis + 1 :] == approx(start[axis + 1 :], abs=1e-3)


def test_six_sides_framing_and_bookmarks(viewer):
    viewer.keys.press("b")
    for keys, color, place in (
        ("Digit1", RED, (-2, 0)),
        ("Shift+Digit1", BLUE, (2, 0)),
        ("Digit3", GREEN, (-3, 0)),
        ("Shift+Digit3", GREEN, (3, 0)),
        ("Shift+Digit7", BLUE, (-2, -2)),
        ("Digit7", BLUE, (-2, 2)),
    ):
        viewer.keys.press(keys)
        viewer.shows(color, *place)

    viewer.node("blue").click()
    viewer.button("Hide").wait_for()
    viewer.keys.press("f")
    viewer.shows(BLUE, 3.5, -3.5)
    viewer.shows(BLACK, 4.9, 0)
    viewer.mouse.click(*viewer.at(0, 0))
    viewer.keys.press("Home")
    viewer.until(lambda: viewer.view()["target"] == approx([-0.5, -0.5, 0]))

    viewer.page.reload()
    viewer.button("View 1").click()
    viewer.until(lambda: viewer.view()["target"] == [0, 0, 0])
    viewer.shows(RED, -2, 0)


def test_following_keeps_a_body_in_the_middle_and_stopping_does_not_jump(viewer, scene, cubes):
    viewer.mouse.click(*viewer.at(-2, 0))
    viewer.button("Follow").click()
    viewer.shows(RED, 0, 0)
    cubes["red"].set_poses((4, -3, 0))
    scene.commit(time=1)
    viewer.shows(GREEN, -3, 3)
    viewer.shows(RED, 0, 0)

    viewer.button("Stop following this body").click()
    cubes["red"].set_poses((4, -1, 0))
    scene.commit(time=2)
    viewer.shows(RED, 0, 2)
    viewer.shows(GREEN, -3, 3)


def test_the_ruler_measures_a_known_distance(viewer):
    viewer.keys.press("r")
    viewer.mouse.click(*viewer.at(-2, 2))
    viewer.shows_text("second point")
    viewer.mouse.click(*viewer.at(1, -3))
    metres, unit = viewer.page.locator(".marks text").text_content().split()
    assert (float(metres), unit) == (approx(math.hypot(3, 5), abs=0.04), "m")
    # The marks are made anew with each frame, and one that has just gone has no box.
    end = viewer.until(viewer.page.locator(".marks circle").last.bounding_box)
    centre = (end["x"] + end["width"] / 2, end["y"] + end["height"] / 2)
    assert centre == approx(viewer.at(1, -3), abs=1.5)


def test_worlds_one_at_a_time_and_side_by_side(visit, scene, cubes):
    colors = [RED, GREEN, BLUE, (255, 255, 0)]
    for world, color in enumerate(colors):
        material = paint(scene, f"flag{world}", color)
        scene.add(
            f"flag{world}", oriel.Box(size=(2, 2, 1)), material=material, xyz=(3, 2, 0), world=world
        )
    scene.commit()
    viewer = visit(link(scene.address, FROM_ABOVE))
    viewer.shows(RED, 3, 2)
    viewer.button("Next world").click()
    viewer.shows(GREEN, 3, 2)

    viewer.keys.press("g")
    for world, color in enumerate(colors):
        viewer.shows(color, 3, 2, pane=world)
    viewer.mouse.click(*viewer.at(3, 2, pane=3))
    viewer.shows_text("flag3", ".chips")
    viewer.button("World 2").click()
    viewer.shows(BLUE, 3, 2)
    assert viewer.page.locator(".pane").count() == 1


def test_two_tabs_keep_each_others_bookmarks(viewer):
    second = ViewerPage(viewer.page.context.new_page())
    second.page.goto(viewer.page.url)
    second.shows(RED, -2, 0)
    viewer.button("Bookmark this view").click()
    second.button("View 1").wait_for()
    second.button("Bookmark this view").click()
    viewer.button("View 2").wait_for()
    viewer.page.reload()
    for name in ("View 1", "View 2"):
        viewer.button(name).wait_for()
