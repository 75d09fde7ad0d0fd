import json
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cli_helpers import BALL, FRONT, capture_array, refusal, write_scene
from harness import ROOT, output_of, run


def node_count():
    """A loaded file has one for its own frame."""
    return sum(scene["nodes"] for scene in json.loads(output_of("status", "--json"))["scenes"])


def test_camera_flags_give_the_analytic_picture(ball):
    depth = capture_array("--channels", "depth", "--fov", "40")
    focal = 24.5 / math.tan(math.radians(20))
    y, x = np.mgrid[-24:25, -32:33] / focal
    a = 1 + x * x + y * y
    discriminant = 16 - 15 * a
    expected = np.where(discriminant > 0, (4 - np.sqrt(np.abs(discriminant))) / a, 0)
    np.testing.assert_allclose(depth, expected, rtol=1e-4)


def test_a_scene_is_chosen_by_name_and_an_empty_one_is_pointed_out(daemon):
    output_of("load", "--scene", "lab", write_scene("ball.json", nodes={"ball": BALL}))
    flags = ("-o", "depth.npy", "--channels", "depth", *FRONT)
    assert 'is empty; --scene chooses another, such as "lab"' in run("capture", *flags).stderr
    assert run("capture", "--scene", "lab", *flags).stderr == ""
    assert np.load("depth.npy")[24, 32] == pytest.approx(3)


def test_with_no_camera_the_scene_is_framed(daemon):
    output_of("load", write_scene("far.json", nodes={"ball": BALL | {"xyz": [500, -300, 40]}}))
    output_of("capture", "-o", "id.npy", "--channels", "id")
    hit = np.load("id.npy") > 0
    assert hit.shape == (720, 1280)
    assert hit.mean() > 0.05
    assert hit.sum() == hit[1:-1, 1:-1].sum()


def test_layers_and_worlds_choose_what_is_seen(ball):
    nodes = {
        "note": BALL | {"xyz": [-1, 0, 0], "label": 8, "layer": "debug"},
        "elsewhere": BALL | {"xyz": [-0.5, 0, 0], "label": 9, "world": 2},
    }
    output_of("load", write_scene("more.json", nodes=nodes))
    assert capture_array("--channels", "label")[24, 32] == 7
    assert capture_array("--channels", "label", "--layers", "default,debug")[24, 32] == 8
    assert capture_array("--channels", "label", "--world", "2")[24, 32] == 9


def test_set_lasts_and_an_override_does_not(ball):
    def corner(*flags):
        return capture_array("--channels", "linear", *flags)[0, 0].tolist()

    output_of("set", "background.mode=color", "background.color=0.25,0.5,1", "tone.exposure=2")
    assert corner("--set", "tone.exposure=8", "--set", "tone.exposure=4") == [1, 2, 4]
    assert corner() == [0.5, 1, 2]
    output_of("set", "tone.exposure=null")
    assert corner() == [0.25, 0.5, 1]


def test_a_bad_file_leaves_the_scene_as_it_was(ball):
    good = write_scene("good.json", nodes={"other": BALL})
    Path("bad.json").write_text('{"nodes": {\n"a": {"shape": "spere"}}}')
    assert "bad.json:2:" in refusal("load", good, "bad.json")
    assert node_count() == 2
    output_of("load", good)
    assert node_count() == 4


def test_the_view_token_looks_but_cannot_edit(ball, daemon):
    viewer = ("--address", daemon["view_address"])
    assert "token" in refusal("set", *viewer, "tone.exposure=0")
    assert "token" in refusal("load", *viewer, write_scene("a.json", nodes={"a": BALL}))
    assert capture_array(*viewer)[24, 32, 0] > 0
    assert node_count() == 2


def test_an_address_names_the_scene(ball, daemon, monkeypatch):
    monkeypatch.setenv("ORIEL_ADDRESS", daemon["address"].replace("/default", "/other"))
    assert not capture_array("--channels", "depth").any()
    assert capture_array("--channels", "depth", "--address", daemon["address"]).any()


def test_status_counts_what_happened(ball):
    capture_array()
    status = json.loads(output_of("status", "--json"))
    (scene,) = status["scenes"]
    assert (scene["name"], scene["nodes"], scene["instances"]) == ("default", 2, 2)
    assert (status["steps_applied"], status["captures"]) == (1, 1)
    text = output_of("status")
    for part in (status["device"], "1 captures", 'scene "default"', status["passes"][0]["name"]):
        assert part in text


def test_render_joins_files_and_needs_no_daemon():
    left = write_scene("left.json", nodes={"left": BALL | {"xyz": [0, 1.1, 0], "label": 1}})
    right = {"nodes": {"right": BALL | {"xyz": [0, -1.1, 0], "label": 2}}}
    Path("RIGHT.JSON").write_text(json.dumps(right, indent=1), "utf-8-sig", newline="\r\n")
    output_of("render", "--channels", "label", left, "RIGHT.JSON", "-o", "out.npy", *FRONT)
    assert np.load("out.npy")[24, [16, 32, 48]].tolist() == [1, 0, 2]


def test_render_is_high_unless_told_otherwise():
    def picture(*flags, **content):
        scene = write_scene("scene.json", nodes={"ball": BALL}, **content)
        output_of("render", scene, "-o", "out.npy", *FRONT, *flags)
        return Path("out.npy").read_bytes()

    high, fast = picture("--preset", "high"), picture("--preset", "fast")
    assert picture() == high != fast
    assert picture(settings={"preset": "fast"}) == fast
    assert picture("--preset", "high", settings={"preset": "fast"}) == high


@pytest.mark.parametrize("scene", sorted((ROOT / "examples").glob("*.json")), ids=lambda p: p.name)
def test_example_scenes_render(scene):
    output_of("render", scene, "-o", "out.png", "--size", "160x90", "--channels", "color,id")
    assert len(np.unique(Image.open("out.id.png"))) >= len(json.loads(scene.read_text())["nodes"])
    assert np.asarray(Image.open("out.color.png")).std() > 10
