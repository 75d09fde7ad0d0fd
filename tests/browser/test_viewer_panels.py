import math

import numpy as np
import oriel
from PIL import Image
from pytest import approx

from viewer_page import BLACK, BLUE, FROM_ABOVE, GREEN, RED, link, near

HOSTILE = "<img src=x onerror=alert(1)><b>&amp;"


def captured_color(scene, x, y):
    camera = oriel.Camera.orthographic((x, y, 5), (x, y, 0), height=0.1, size=(8, 8))
    return scene.capture(camera).color[4, 4]


def test_a_click_selects_outlines_and_describes_a_body(viewer, scene, cubes):
    def edge_is_drawn():
        return any(max(viewer.color(1.5 + gap, -3)) > 120 for gap in (0.04, 0.06))

    viewer.until(lambda: not edge_is_drawn())
    viewer.mouse.click(*viewer.at(1, -3))
    viewer.shows_text("green[1]", ".subject")
    assert viewer.labelled("Position, m").inner_text().split() == ["1.000", "-3.000", "0.000"]
    assert viewer.page.get_by_role("combobox", name="Material").input_value() == "g"
    viewer.until(lambda: viewer.node("green").get_attribute("aria-selected") == "true")
    viewer.until(edge_is_drawn)

    turn = (math.cos(math.radians(15)), 0, 0, math.sin(math.radians(15)))
    cubes["green"].set_poses([(1, 0, 0), (2, -3, 0.25)], wxyz=turn)
    scene.commit(time=1)
    viewer.until(lambda: viewer.labelled("Position, m").inner_text().split()[2] == "0.250")
    assert viewer.labelled("Roll, pitch, yaw, °").inner_text().split() == ["0.0", "0.0", "30.0"]

    viewer.mouse.click(*viewer.at(4, 2))
    viewer.shows_text("Click a body")


def test_the_outline_of_a_node_stays_when_it_is_made_anew(viewer, scene, cubes):
    def has_edge(x):
        return any(max(viewer.color(x + 0.5 + gap, 0)) > 120 for gap in (0.04, 0.06))

    viewer.node("red").click()
    viewer.until(lambda: has_edge(-2))
    cubes["red"].remove()
    scene.add("red", oriel.Box(size=(1, 1, 1)), color=(0, 0, 0), xyz=[(3, 2, 0), (3, 0, 0)])
    scene.commit()
    viewer.until(lambda: has_edge(3))


def test_hiding_a_node_or_a_layer_is_for_this_viewer_only(viewer, scene):
    viewer.button("Hide red").click()
    viewer.shows(BLACK, -2, 0)
    viewer.labelled("Layer markers").uncheck()
    viewer.shows(BLACK, -2, 2)
    assert near(captured_color(scene, -2, 0), RED) and near(captured_color(scene, -2, 2), BLUE)
    viewer.button("Show all").click()
    viewer.shows(RED, -2, 0)


def test_a_tree_of_100_000_nodes(visit, scene, cubes):
    crowd = scene.add("crowd")
    for i in range(100_000):
        last = scene.add(f"crowd/n{i}", parent=crowd)
    scene.add("needle", oriel.Box(size=(1, 1, 1)), parent=last, xyz=(3, 2, 0))
    scene.commit()
    scene.flush()
    viewer = visit(link(scene.address, FROM_ABOVE))
    viewer.shows(RED, -2, 0)

    viewer.mouse.click(*viewer.at(3, 2))
    assert viewer.node("needle").get_attribute("aria-level") == "3"
    tree = viewer.page.get_by_role("tree")
    tree.evaluate("list => (list.scrollTop = (4 + 50_000) * 26)")
    viewer.node("crowd/n50000").wait_for()
    assert viewer.page.get_by_role("treeitem").count() < 40

    viewer.labelled("Search nodes").fill("N9999")
    viewer.shows_text("11 matches")
    tree.press("End")
    tree.press("Enter")
    viewer.shows_text("crowd/n99999", ".subject")


def test_the_tree_and_the_selection_follow_the_scene(viewer, scene, cubes):
    arm = scene.add("arm")
    scene.add("arm/hand", parent=arm)
    scene.commit()
    viewer.node("arm").locator(".twisty").click()
    assert viewer.node("arm/hand").inner_text().strip() == "hand"
    viewer.node("red").click()
    viewer.shows_text("red", ".subject")

    cubes["red"].remove()
    scene.commit()
    rows = viewer.page.get_by_role("treeitem").locator(".name")
    viewer.until(lambda: rows.all_inner_texts() == ["green", "blue", "arm", "hand"])
    viewer.shows_text("Click a body")
    viewer.shows(BLACK, -2, 0)


def test_the_search_finds_a_capital_beyond_ascii(viewer, scene):
    scene.add("Ärmel")
    scene.commit()
    viewer.labelled("Search nodes").fill("ÄRM")
    viewer.shows_text("1 match")


def test_names_that_look_like_markup_stay_text(visit, scene, cubes):
    material = scene.add_material(HOSTILE, shading_model="unlit")
    body = scene.add(HOSTILE, oriel.Box(size=(1, 1, 1)), material=material, layer=HOSTILE)
    scene.add_button(HOSTILE)
    scene.log(HOSTILE, 1)
    scene.commit(time=1)
    body.set_poses((math.nan, 0, 0))
    scene.commit(time=2)
    viewer = visit(link(scene.address, FROM_ABOVE))
    viewer.shows_text(f"Diverged, shown at the last good pose: {HOSTILE}")
    viewer.shows_text(HOSTILE, ".controls")
    viewer.shows_text(HOSTILE, ".run .plot")
    viewer.node(HOSTILE).click()
    viewer.shows_text(HOSTILE, ".subject")
    viewer.button("Viewers").click()
    viewer.labelled("Your name").fill("<img src=x>")
    viewer.shows_text("<img src=x>", ".watchers")
    assert viewer.page.locator("img").count() == 0


def test_settings_of_the_view_and_of_the_scene(viewer, scene):
    half = (188, 0, 0)  # sRGB of 0.5
    viewer.button("Settings").click()
    viewer.labelled("Search settings").fill("tone exposure")
    viewer.enter("Tone exposure", "0.5")
    viewer.shows(half, -2, 0)
    assert near(captured_color(scene, -2, 0), RED)

    row = viewer.page.locator("[data-path='tone.exposure']")
    viewer.enter("Tone exposure", "-1")
    viewer.until(lambda: "-1" in row.get_by_role("alert", include_hidden=True).text_content())
    assert viewer.labelled("Tone exposure").input_value() == "0.5"
    viewer.button("Reset Tone exposure").click()
    viewer.shows(RED, -2, 0)

    viewer.button("Scene").click()
    viewer.enter("Tone exposure", "0.5")
    viewer.shows(half, -2, 0)
    assert near(captured_color(scene, -2, 0), half)

    viewer.labelled("Search settings").fill("preset")
    viewer.labelled("Preset").select_option("high")
    viewer.labelled("Search settings").fill("msaa")
    viewer.until(lambda: viewer.labelled("MSAA samples").input_value() == "4")


def test_editing_a_material_changes_the_scene(viewer, scene):
    viewer.mouse.click(*viewer.at(1, 0))
    viewer.until(lambda: viewer.labelled("Base color r").input_value() == "0")
    viewer.labelled("Base color picker").fill("#8040c0")
    viewer.shows((0x80, 0x40, 0xC0), 1, -3)
    assert near(captured_color(scene, 1, 0), (0x80, 0x40, 0xC0), tolerance=1)
    viewer.labelled("Search material fields").fill("next pass")
    viewer.enter("Next pass", "r")
    viewer.shows(RED, 1, -3)


def test_editing_a_light_changes_the_scene(viewer, scene):
    scene.set({"sun.enabled": False, "environment.intensity": 0})
    chalk = scene.add_material("chalk", shading_model="lambert", specular_mode="disabled")
    scene.add("slab", oriel.Plane(size=(2, 2)), material=chalk, xyz=(3, 3, 0))
    scene.add_light("lamp", "directional", intensity=np.pi)
    scene.commit()
    viewer.shows((255, 255, 255), 3, 3)
    viewer.mouse.click(*viewer.at(1, 0))
    viewer.page.get_by_role("combobox", name="Light", exact=True).select_option("lamp")
    viewer.labelled("Color picker").fill("#8040c0")
    viewer.shows((0x80, 0x40, 0xC0), 3, 3)


def test_debug_views_and_a_screenshot(viewer):
    channel = viewer.labelled("What the picture shows")
    names = {"Colour", "Depth", "ID", "Normal"}
    viewer.until(lambda: names <= set(channel.locator("option").all_inner_texts()))
    channel.select_option("normal")
    viewer.shows((128, 128, 255), -2, 0)
    channel.select_option(label="Colour")
    viewer.shows(RED, -2, 0)

    viewer.button("Screenshot").click()
    with viewer.page.expect_download() as download:
        viewer.page.get_by_role("button", name="At this view").click()
    pixels = np.asarray(Image.open(download.value.path()).convert("RGB"))
    box = viewer.box()
    assert pixels.shape == (box["height"], box["width"], 3)
    square_metre = (box["height"] / 10) ** 2
    assert (pixels == GREEN).all(axis=2).sum() == approx(2 * square_metre, rel=0.06)
