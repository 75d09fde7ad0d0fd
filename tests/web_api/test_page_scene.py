"""The tree, details, fields and presence; and pages that misbehave."""

import contextlib
import json
import math
import subprocess

import oriel
import pytest
import websocket

from harness import DEADLINE, ORIEL, SANITIZER, wait_until
from web_helpers import FRONT, RefusedError


def names(answer):
    return [node["name"] for node in answer["nodes"]]


def test_a_hundred_thousand_nodes_come_in_pages(scene, page):
    shape = oriel.Sphere(0.1)
    for group in range(10):
        scene.add(f"Group {group}", shape)
        for part in range(9999):
            scene.add(f"part {group}.{part}", shape, parent=f"Group {group}")
    scene.commit()
    scene.flush()

    roots = page.ask("nodes")
    assert names(roots) == [f"Group {group}" for group in range(10)]
    assert {node["children"] for node in roots["nodes"]} == {9999}
    last = page.ask("nodes", parent="Group 7", offset=9997, limit=50)
    assert (last["total"], names(last)) == (9999, ["part 7.9997", "part 7.9998"])
    found = page.ask("nodes", search=".9998", offset=8)
    assert (found["total"], names(found)) == (10, ["part 8.9998", "part 9.9998"])
    assert page.ask("nodes", search="gROUP")["total"] == 10
    assert page.ask("details", id=last["nodes"][0]["first_id"])["path"] == [
        {"name": "Group 7", "position": 7},
        {"name": "part 7.9997", "position": 9997},
    ]
    with pytest.raises(RefusedError, match="limit"):
        page.ask("nodes", limit=1001)
    for group in range(10):
        scene.node(f"Group {group}").remove()
    scene.commit()


def test_the_tree_is_outdated_by_new_nodes_but_not_by_poses(scene, ball, page):
    tree = page.ask("nodes")["tree"]
    ball.set_poses((1, 0, 0))
    scene.commit(time=2)
    assert page.event("scene", lambda event: event["time"] == 2)["tree"] == tree
    scene.add("<b>new</b>", oriel.Sphere(1))
    ball.remove()
    scene.add("ball", oriel.Sphere(1))
    scene.commit(time=3)
    event = page.event("scene", lambda event: event["time"] == 3)
    assert event["tree"] != tree
    assert event["producers"] == [{"name": "main", "connected": True}]
    listed = page.ask("nodes")
    assert (listed["tree"], names(listed)) == (event["tree"], ["<b>new</b>", "ball"])
    scene.close()
    page.event("scene", lambda event: not event["producers"][0]["connected"])


def test_details_and_bounds_are_in_the_world(scene, page):
    steel = scene.add_material("steel")
    scene.add("floor", oriel.Plane((100, 100)))
    places = [(10, 0, 1), (20, 0, 1)]
    scene.add("base", oriel.Sphere(0.5), xyz=places, wxyz=(1, 0, 0, 1), world=[0, 2])
    arm = scene.add(
        "arm", oriel.Box((2, 1, 1)), material=steel, parent="base", count=2, xyz=(3, 0, 0), label=4
    )
    scene.commit()
    scene.flush()

    body = page.ask("details", id=int(arm.ids[1]))
    assert (body["name"], body["index"], body["world"], body["label"]) == ("arm", 1, 2, 4)
    assert (body["material"], body["kind"], body["producer"]) == ("steel", "box", "main")
    assert body["xyz"] == pytest.approx([20, 3, 1])
    assert body["wxyz"] == pytest.approx([math.sqrt(0.5), 0, 0, math.sqrt(0.5)])
    assert body["min"] + body["max"] == pytest.approx([19.5, 2, 0.5, 20.5, 4, 1.5])
    for keys, x in [({"node": "base", "world": 2}, 20), ({}, 10)]:
        box = page.ask("bounds", **keys)
        assert box["min"] + box["max"] == pytest.approx([x - 0.5, -0.5, 0.5, x + 0.5, 4, 1.5])
    summary = page.ask("summary")
    assert (summary["worlds"], summary["materials"]) == (3, ["steel"])
    assert summary["layers"] == [{"name": "default", "nodes": 3}]
    for keys in ({"id": 999}, {"node": "absent"}, {"node": "arm", "index": 2}, {"id": "1"}):
        with pytest.raises(RefusedError):
            page.ask("details", **keys)


def test_the_fields_are_those_of_the_command(page):
    command = [ORIEL, "settings", "--json"]
    fields = page.ask("fields")
    assert fields["settings"] == json.loads(subprocess.check_output(command, timeout=DEADLINE))
    roughness = next(field for field in fields["material"] if field["path"] == "roughness")
    assert (roughness["type"], roughness["min"], roughness["max"]) == ("float", 0, 1)


def test_only_the_edit_token_changes_settings_materials_and_lights(scene, ball, page, open_page):
    scene.add_light("lamp", "spot", intensity=3)
    scene.commit()
    scene.flush()
    guest = open_page(scene.view_url)
    before = guest.event("scene")
    changes = [
        ("set_settings", {"values": {"tone.exposure": 0.7, "background.color": None}}),
        ("set_material", {"name": "red", "values": {"emissive": [0, 0.8, 0]}}),
        ("set_light", {"name": "lamp", "values": {"enabled": False}}),
    ]
    for kind, keys in changes:
        with pytest.raises(RefusedError, match="forbidden"):
            guest.ask(kind, **keys)
        page.ask(kind, **keys)
    with pytest.raises(RefusedError, match="roughness"):
        page.ask("set_material", name="red", values={"metallic": 1, "roughness": 2})

    counters = ("settings", "materials", "lights")
    guest.event("scene", lambda now: all(now[key] != before[key] for key in counters))
    lamp = guest.ask("light", name="lamp")["values"]
    assert lamp == {"kind": "spot", "intensity": 3, "enabled": False}
    assert guest.ask("settings")["values"] == {"background.mode": "color", "tone.exposure": 0.7}
    values = guest.ask("material", name="red")["values"]
    assert values == {"base_color": [0, 0, 0, 1], "emissive": [0, 0.8, 0], "roughness": 0.35}
    guest.view()
    assert guest.picture()[24, 32].argmax() == 1


def test_viewers_see_each_other_come_move_and_go(scene, daemon, page, open_page):
    other = open_page(scene.view_url, name='Ada "<i>"')
    open_page(scene.url, scene="elsewhere")
    other.ask("presence", state={"camera": FRONT})
    for keys in ({"state": "x" * 5000}, {"name": "x" * 65}, {"name": "two\nlines"}):
        with pytest.raises(RefusedError):
            other.ask("presence", **keys)
    event = page.event("viewers", lambda event: event["viewers"][-1]["state"])
    assert event["viewers"] == [
        {"viewer": page.hello["viewer"], "name": "", "role": "edit", "state": None},
        {
            "viewer": other.hello["viewer"],
            "name": 'Ada "<i>"',
            "role": "view",
            "state": {"camera": FRONT},
        },
    ]
    other.close()
    page.event("viewers", lambda event: len(event["viewers"]) == 1)


def test_a_page_that_asks_and_never_reads_is_no_longer_read(scene, ball, page, open_page):
    page.view()
    page.picture()
    before = scene.status()
    deaf = open_page(scene.view_url)
    deaf.view()
    # Each answer is thousands of times its request, which is padded so that the socket fills soon.
    request = '{"type": "fields", "request": 1}' + " " * 4000
    deaf.socket.settimeout(1)
    with pytest.raises(websocket.WebSocketTimeoutException):
        for _ in range(100_000):
            deaf.socket.send(request)

    ball.set_poses((0, 0, 0.5))
    scene.commit(time=2)
    page.frame(lambda frame: frame["time"] == 2)
    assert SANITIZER or scene.status()["memory_bytes"] - before["memory_bytes"] < 64 << 20
    deaf.close()
    wait_until(lambda: scene.status()["connections"] <= before["connections"])


def test_a_burst_of_questions_is_answered_in_full(scene, page):
    scene.add("dust", oriel.Sphere(1), count=20_000)
    scene.commit()
    scene.flush()
    for number in range(100, 160):
        page.send("bounds", request=number)
    assert [page.event("result")["request"] for _ in range(60)] == list(range(100, 160))


def test_the_daemon_stops_cleanly_under_its_viewers(serve, open_page):
    daemon = serve()
    pages = [open_page(daemon.addresses["url"]) for _ in range(3)]
    for page in pages:
        page.view(adaptive=True)
        page.frame()
    for page in pages:
        page.send("screenshot", view=1, settings={"preset": "balanced"})
    daemon.process.terminate()
    assert daemon.process.wait(DEADLINE) == 0


def test_an_oversized_message_ends_only_its_connection(scene, page, open_page):
    greedy = open_page(scene.view_url)
    with contextlib.suppress(ConnectionError):
        greedy.socket.send(" " * (5 << 20))
    page.event("viewers", lambda event: len(event["viewers"]) == 1)
    with contextlib.suppress(ConnectionError):
        while (frame := greedy.socket.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
            pass
        assert frame.data[:2] == (1009).to_bytes(2, "big")
    assert len(page.ask("status")["scenes"]) > 0
