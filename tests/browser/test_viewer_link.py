import json
import subprocess
from urllib.parse import urlsplit

import oriel
import pytest

from harness import ORIEL, Daemon
from srgb import to_linear
from viewer_page import BLACK, BLUE, FROM_ABOVE, GREEN, RED, add_cubes, link, link_keys, paint

# An adaptive view ends on a refined frame, which is always a JPEG.
NOT_ADAPTIVE = """localStorage.setItem('oriel.stream', '{"adaptive": false}');"""
NO_DECODER = "delete window.VideoDecoder;"
BROKEN_DECODER = """
  const configure = VideoDecoder.prototype.configure;
  VideoDecoder.prototype.configure = function () { configure.call(this, {codec: 'vp8'}); };"""


@pytest.mark.parametrize(
    ("script", "codec"),
    [("", "H.264"), (NO_DECODER, "JPEG"), (BROKEN_DECODER, "JPEG")],
    ids=["h264", "no decoder", "broken decoder"],
)
def test_frames_decode_to_the_right_colours(visit, scene, cubes, script, codec):
    # Greys near the ends show a wrong range, and the mixed colour a wrong matrix.
    patches = {(3, 2): (20, 20, 20), (3, 0): (235, 235, 235), (3, -2): (60, 180, 120)}
    for place, srgb in patches.items():
        material = paint(scene, f"{srgb}", 255 * to_linear(srgb))
        scene.add(f"{srgb}", oriel.Box(size=(1.5, 1.5, 1)), material=material, xyz=(*place, 0))
    scene.commit()
    odd = {"width": 1101, "height": 521}
    viewer = visit(link(scene.address, FROM_ABOVE), NOT_ADAPTIVE + script, viewport=odd)
    for place, srgb in (patches | {(-2, 0): RED, (-2, 2): BLUE}).items():
        viewer.shows(srgb, *place, tolerance=6)
    for step in range(1, 4):
        cubes["red"].set_poses((-2, -step, 0))
        scene.commit(time=step)
        viewer.shows(RED, -2, -step)
    viewer.button("Stats").click()
    viewer.shows_text(f"517 \u00d7 441, {codec}")


def test_a_shared_link_restores_the_view_and_cannot_edit(viewer, visit, scene):
    viewer.drag(viewer.at(0, -2), viewer.at(2, -2), button="right")
    viewer.button("Hide blue").click()
    viewer.button("Share").click()
    shared = viewer.labelled("Link").input_value()
    view_token = link_keys(link(scene.view_address))["token"]
    assert link_keys(shared)["token"] == link_keys(viewer.page.url)["token"] == view_token
    viewer.labelled("Let them edit and steer").check()
    assert link_keys(viewer.labelled("Link").input_value())["token"] in scene.address

    scene.add_button("Kick")
    scene.should_step()
    scene.commit()
    guest = visit(shared)
    guest.shows(GREEN, 3, 0)
    guest.shows(BLACK, 0, 2)
    guest.shows_text("View only")
    assert guest.button("Kick").is_disabled() and guest.button("Pause").is_disabled()
    guest.mouse.click(*guest.at(0, 0))
    assert guest.labelled("Roughness").is_disabled()
    guest.button("Settings").click()
    guest.button("Scene").click()
    assert guest.labelled("Preset").is_disabled()

    # It is the daemon that refuses, not only the page.
    guest.labelled("Preset").evaluate("select => (select.closest('fieldset').disabled = false)")
    guest.labelled("Preset").select_option("fast")
    guest.shows_text("token", "[data-path=preset]")

    # The address bar has only the view token, but this tab is still the editor's.
    viewer.page.reload()
    viewer.until(viewer.button("Kick").is_enabled)


def test_following_another_viewer(viewer, visit, scene):
    viewer.button("Viewers").click()
    viewer.labelled("Your name").fill("Ada")
    viewer.keys.press("Escape")
    guest = visit(link(scene.view_address))
    # Its first framing of the scene would take the camera back.
    guest.until(lambda: "target" in guest.view())
    guest.button("Viewers").click()
    guest.button("Follow Ada").click()
    guest.keys.press("Escape")
    guest.shows(BLUE, -2, 2)
    viewer.drag(viewer.at(0, -2), viewer.at(3, -2), button="right")
    guest.shows(BLUE, 1, 2)
    guest.shows_text("Following Ada")

    guest.drag(guest.at(0, -2), guest.at(2, -2), button="right")
    guest.shows(BLUE, 3, 2)
    assert "Following" not in guest.page.locator(".chips").inner_text()
    viewer.shows(BLUE, 1, 2)


def test_a_bad_token_a_bad_link_and_the_scene_list(visit, scene, cubes, daemon):
    good = link(scene.address)
    viewer = visit(good.replace("token=", "token=0"))
    viewer.shows_text("Not authorised")
    viewer.enter("Link or token", good)
    viewer.node("red").wait_for()
    is_cpu = scene.status()["software"]
    assert viewer.button("Rendered on a CPU").is_visible() == is_cpu

    outdated = {"settings": {"no.such": 1}, "hidden": ["gone", 7], "selection": {"node": "gone"}}
    viewer.page.goto(link(scene.address, FROM_ABOVE | outdated))
    viewer.shows_text("no.such")
    viewer.shows(RED, -2, 0)

    with oriel.connect(daemon, scene="bare") as other:
        other.commit()
        other.flush()
        viewer.button("Scenes").click()
        viewer.page.get_by_role("link", name="bare").click()
        viewer.page.get_by_text("This scene is empty").wait_for()
        assert "View only" not in viewer.page.locator("header").first.inner_text()
        add_cubes(other)
        viewer.until(lambda: viewer.view().get("target") == [-0.5, -0.5, 0])


def test_a_pasted_link_keeps_its_scene_and_the_escapes_in_its_token(visit, tmp_path):
    (tmp_path / "token.txt").write_text("a-long-enough-s3cret/+=")
    with (
        Daemon(tmp_path, ["--token-file", tmp_path / "token.txt"]) as daemon,
        oriel.connect(daemon.address, scene="lab") as scene,
    ):
        scene.add("bench")
        scene.commit()
        viewer = visit(f"http://127.0.0.1:{daemon.port}/")
        viewer.enter("Link or token", scene.url)
        viewer.node("bench").wait_for()
        viewer.page.close()


def test_a_link_through_a_camera_that_is_gone_says_so_and_can_be_left(visit, scene, cubes):
    viewer = visit(link(scene.address, FROM_ABOVE | {"camera": "wrist"}))
    viewer.shows_text("no camera is called")
    viewer.button("Leave this camera").click()
    viewer.shows(RED, -2, 0)


def test_points_that_begin_empty_are_framed_when_they_come(visit, scene):
    cloud = scene.add("cloud", oriel.Points([], radius=0.5))
    scene.commit()
    viewer = visit(link(scene.address))
    viewer.node("cloud").wait_for()
    viewer.until(lambda: viewer.page.locator(".curtain").is_hidden())
    cloud.set([(100, 0, 0), (102, 0, 0)])
    scene.commit()
    viewer.until(lambda: viewer.view().get("target") == [101, 0, 0])


def test_a_hidden_page_gets_no_frames_and_catches_up(viewer, scene, cubes):
    def views():
        name = urlsplit(scene.address).path[1:]
        return next(one["views"] for one in scene.status()["scenes"] if one["name"] == name)

    def set_hidden(hidden):
        # Headless Chromium has no tabs to switch between.
        viewer.page.evaluate(
            """value => {
              Object.defineProperty(document, 'hidden', {value, configurable: true});
              document.dispatchEvent(new Event('visibilitychange'));
            }""",
            hidden,
        )

    assert views() == 1
    set_hidden(True)
    viewer.until(lambda: views() == 0)
    cubes["red"].set_poses((3, 2, 0))
    scene.add("later")
    scene.commit(time=1)
    scene.flush()
    set_hidden(False)
    viewer.shows(RED, 3, 2)
    viewer.node("later").wait_for()


def test_it_reconnects_to_a_restarted_daemon(visit, tmp_path):
    with Daemon(tmp_path) as first, oriel.connect(first.address) as scene:
        cubes = add_cubes(scene)
        riding = {"follow": {"node": "red", "index": 0}, "hidden": ["blue"]}
        viewer = visit(link(first.address, FROM_ABOVE | riding))
        viewer.shows(GREEN, 3, 0)
        first.kill()
        viewer.shows_text("Disconnected")

        with Daemon(tmp_path, port=first.port):
            cubes["red"].set_poses((-1, 0, 0))
            scene.commit(time=1)
            viewer.shows(GREEN, 2, 0)
            viewer.shows(RED, 0, 0)
            viewer.shows(BLACK, -1, 2)
            viewer.page.locator(".curtain").wait_for(state="hidden")


def test_another_daemon_on_the_port_is_told_no_token(visit, tmp_path):
    (tmp_path / "other.txt").write_text("the-token-of-another-user")
    record = """const send = WebSocket.prototype.send;
      window.sent = [];
      WebSocket.prototype.send = function (text) { sent.push(text); send.call(this, text); };"""
    with Daemon(tmp_path) as first:
        url = link(first.address)
        viewer = visit(url, record)
        viewer.shows_text("This scene is empty")
        first.kill()
        with Daemon(tmp_path, ["--token-file", tmp_path / "other.txt"], port=first.port):
            viewer.shows_text("Not authorised")
    sent = viewer.page.evaluate("sent")
    assert [json.loads(text)["type"] for text in sent].count("hello") == 1
    assert link_keys(url)["token"] not in "".join(sent)


def test_a_page_with_no_cryptography_logs_in_by_its_token(visit, scene, cubes):
    plain = """Object.defineProperty(window, 'isSecureContext', {value: false});
      delete Crypto.prototype.subtle;"""
    visit(link(scene.address, FROM_ABOVE), plain).shows(RED, -2, 0)


def test_a_scenes_own_link_works_over_tls(visit):
    words = [ORIEL, "serve", "--private", "--listen=127.0.0.1:0", "--tls=on"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as daemon:
        address = json.loads(daemon.stdout.readline())["address"]
        with oriel.connect(address, scene="cubes") as scene:
            add_cubes(scene)
            invitation = scene.invite(edit=True)
            url = link(invitation.address, FROM_ABOVE).replace("http:", "https:")
            viewer = visit(url, ignore_https_errors=True)
            viewer.shows(RED, -2, 0)
            assert link_keys(viewer.page.url)["token"] == scene.invite().token
