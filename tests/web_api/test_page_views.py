import hmac
import json
import math
import struct

import numpy as np
import oriel
import pytest
import websocket

from web_helpers import FRONT, RefusedError, open_socket, pixels_of, scene_of, token_of

FOCAL = 24 / math.tan(math.radians(22.5))


def red(pixels):
    return pixels[..., 0] - pixels[..., 1] > 80


@pytest.mark.parametrize(
    "first", ['{"type": "hello", "token": "wrong"}', '{"type": "hello"}', '{"type": "status"}']
)
def test_nothing_is_told_without_a_token(scene, first):
    socket = open_socket(scene.url)
    socket.send(first)
    assert json.loads(socket.recv())["code"] == "unauthorized"
    assert socket.recv_data()[0] == websocket.ABNF.OPCODE_CLOSE
    socket.shutdown()


def exchange(socket, kind, **keys):
    socket.send(json.dumps({"type": kind, "request": 1, **keys}))
    return json.loads(socket.recv())


@pytest.mark.parametrize(("speaker", "outcome"), [("client", "view"), ("daemon", "unauthorized")])
def test_a_proof_stands_for_the_token(scene, speaker, outcome):
    token, nonce = scene.invite().token.encode(), list(range(32))
    socket = open_socket(scene.url)
    challenge = exchange(socket, "challenge", nonce=nonce, scene=scene_of(scene.url))

    def proof(by):
        return list(hmac.digest(token, by.encode() + bytes(nonce + challenge["nonce"]), "sha256"))

    assert challenge["proofs"][1] == proof("daemon")
    answer = exchange(socket, "hello", proof=proof(speaker))
    assert answer.get("role", answer.get("code")) == outcome
    socket.shutdown()


@pytest.mark.parametrize("second", ["challenge", "status"])
def test_a_challenge_is_no_login(scene, second):
    socket = open_socket(scene.url)
    exchange(socket, "challenge", nonce=[0] * 32)
    assert exchange(socket, second)["code"] == "unauthorized"
    assert socket.recv_data()[0] == websocket.ABNF.OPCODE_CLOSE
    socket.shutdown()


def test_a_challenge_leaves_messages_as_small_as_before_it(scene):
    socket = open_socket(scene.url)
    exchange(socket, "challenge", nonce=[0] * 32)
    socket.sock.sendall(struct.pack(">BBHI", 0x81, 0xFE, 8193, 0))
    assert socket.recv_frame().data[:2] == (1009).to_bytes(2, "big")
    socket.shutdown()


def test_hello_describes_the_daemon(scene, page, open_page):
    assert (page.hello["device"], page.hello["software"]) == (scene.device, scene.software)
    assert page.hello["view_token"] == token_of(scene.view_url)
    assert token_of(scene.url) not in json.dumps(open_page(scene.view_url).hello)
    assert page.hello["scene"] in [listed["name"] for listed in page.ask("status")["scenes"]]


def test_frames_follow_the_camera_and_the_scene(scene, ball, page):
    page.view(tag=5)
    frame = page.frame()
    assert (frame["tag"], frame["time"], frame["codec"]) == (5, 1.5, "jpeg")
    assert frame["camera"] == {
        "eye": [-4, 0, 0],
        "forward": [1, 0, 0],
        "up": [0, 0, 1],
        "fov": pytest.approx(45),
    }
    disc = math.pi * FOCAL**2 / 15
    assert red(pixels_of(frame["payload"])).sum() == pytest.approx(disc, rel=0.08)

    flat = {"eye": [-4, 0, 0], "target": [0, 0, 0], "height": 4}
    assert red(page.picture(camera=flat)).sum() == pytest.approx(math.pi * 12**2, rel=0.08)
    ball.set_poses((0, -1, 0))
    scene.commit(time=2)
    moved = pixels_of(page.frame(lambda frame: frame["time"] == 2)["payload"])
    assert np.nonzero(red(moved))[1].mean() == pytest.approx(31.5 + 12, abs=0.7)


def test_a_followed_body_stands_still_in_every_frame(scene, ball, page):
    page.view(follow=int(ball.ids[0]))
    still = page.frame()["payload"]
    for time in (2, 3):
        ball.set_poses((0, 7 * time, 0), wxyz=(1, 0, 0, time))
        scene.commit(time=time)
        frame = page.frame(lambda frame, time=time: frame["time"] == time)
        assert frame["camera"]["eye"] == [-4, 7 * time, 0]
        assert np.abs(pixels_of(frame["payload"]) - pixels_of(still)).mean() < 1
    ball.remove()
    scene.commit()
    failure = page.event("error")
    assert (failure["view"], failure["path"]) == (1, "follow")


def test_what_a_view_leaves_out_is_its_own_affair(scene, ball, page, open_page):
    scene.add("other", oriel.Sphere(1), material="red", xyz=(0, 0, 9), world=1, layer="extra")
    scene.commit()
    scene.flush()
    page.view()
    assert not red(page.picture(hidden=["ball", "absent"])).any()
    colleague = open_page(scene.view_url)
    colleague.view()
    assert red(colleague.picture()).any()

    above = {**FRONT, "eye": [-4, 0, 9], "target": [0, 0, 9]}
    assert not red(page.picture(camera=above)).any()
    assert red(page.picture(world=1)).any()
    assert not red(page.picture(layers={"only": False, "names": ["extra"]})).any()


def test_a_selection_is_outlined_by_id_or_by_name(ball, page):
    page.view()
    plain = page.picture()
    outlined = page.picture(selected=[int(ball.ids[0])])
    assert (np.abs(outlined - plain).max(axis=2) > 60).sum() > 60
    np.testing.assert_array_equal(page.picture(selected=["ball", "absent"]), outlined)


def test_a_transparent_scene_can_be_watched(scene, ball, page):
    page.view()
    page.frame()
    scene.set({"background.mode": "transparent"})
    scene.commit(time=2)
    assert red(pixels_of(page.frame(lambda frame: frame["time"] == 2)["payload"]))[24, 32]


def test_h264_starts_with_a_key_frame_and_gives_another_when_asked(ball, page):
    if "h264" not in page.hello["codecs"]:
        pytest.skip("built without H.264")

    def starts_with_sps(frame):
        return frame["payload"].lstrip(b"\0")[1] & 31 == 7

    page.view(codec="h264")
    first = page.event("frame")
    assert (first["codec"], first["key"], starts_with_sps(first)) == ("h264", True, True)
    page.send("ack", view=1, sequence=first["sequence"], held_ms=1.5)
    page.view(tag=1, camera={**FRONT, "fov": 46})
    assert not page.frame(lambda frame: frame["tag"] == 1)["key"]
    page.ask("keyframe", view=1)
    assert starts_with_sps(page.frame(lambda frame: frame["key"]))


@pytest.mark.parametrize("flat", [False, True])
def test_a_pick_finds_the_point_on_the_body(scene, page, flat):
    quarter_turn = (1, 0, 0, 1)
    boxes = scene.add("boxes", oriel.Box((2, 2, 2)), xyz=[(0, 9, 0), (1, 0, 0)], wxyz=quarter_turn)
    scene.commit()
    scene.flush()
    page.view(camera={"eye": [-4, 0, 0], "target": [0, 0, 0], "height": 4} if flat else FRONT)
    metres = 4 / 48 if flat else 4 / FOCAL
    right, up = 8.25 * metres, 4 * metres
    hit = page.ask("pick", view=1, x=40.25, y=20)
    assert (hit["id"], hit["node"], hit["index"]) == (boxes.ids[1], "boxes", 1)
    assert hit["point"] == pytest.approx([0, -right, up], abs=1e-4)
    assert hit["normal"] == pytest.approx([-1, 0, 0], abs=1e-2)
    assert hit["local"] == pytest.approx([-right, 1, up], abs=1e-4)
    assert page.ask("pick", view=1, x=1, y=1)["id"] == 0
    page.ask("view", view=1, hidden=["boxes"])
    assert page.ask("pick", view=1, x=32, y=24)["id"] == 0


def test_a_diverged_body_can_still_be_picked(scene, ball, page):
    ball.set_poses((math.nan, 0, 0))
    scene.commit()
    scene.flush()
    page.view(camera=None)
    assert page.frame()["diverged"] == ["ball[0]"]
    assert page.ask("pick", view=1, x=32, y=24)["node"] == "ball"
    assert page.ask("details", node="ball")["diverged"]


def test_a_screenshot_is_an_exact_capture_at_high_quality(scene, ball, page):
    page.view(settings={"tone.exposure": 0.5, "preset": "fast"}, selected=["ball"])
    shot = page.ask("screenshot", view=1, size=[128, 96])
    camera = oriel.Camera.look_at(eye=(-4, 0, 0), target=(0, 0, 0), size=(128, 96))
    exact = scene.capture(camera, settings={"tone.exposure": 0.5, "preset": "high"})
    np.testing.assert_array_equal(pixels_of(shot["payload"]), exact.color)


def test_bad_requests_change_nothing(ball, page):
    page.view()
    before = page.picture()
    for keys, named in [
        ({"size": [0, 10]}, "size"),
        ({"size": [64.5, 48]}, "size"),
        ({"camera": {**FRONT, "fov": 0}, "hidden": ["ball"]}, "fov"),
        ({"camera": {"eye": [0, 0, 0]}}, "target"),
        ({"camera": 3}, "object"),
        ({"settings": {"tone.exposur": 1}}, "tone.exposure"),
        ({"world": -1}, "world"),
        ({"codec": "gif"}, "codec"),
        ({"max_fps": -1}, "max_fps"),
        ({"hiden": []}, "hidden"),
    ]:
        with pytest.raises(RefusedError, match=named):
            page.ask("view", view=1, **keys)
    for kind, keys in [("pick", {"view": 1, "x": -1, "y": 0}), ("screenshot", {"view": 2})]:
        with pytest.raises(RefusedError):
            page.ask(kind, **keys)
    for text in ("", "{", "[]", '{"type": 1}', '{"type": "nonsense"}', "[" * 1000):
        page.socket.send(text)
        assert page.event("error")["request"] == 0
    np.testing.assert_array_equal(page.picture(), before)
