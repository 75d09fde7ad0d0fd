import json
import math
from pathlib import Path

import numpy as np
import pytest

from cli_helpers import BALL, FRONT, capture_array, refusal, write_scene
from harness import output_of, run

TRIANGLE = {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [99, 99, 99]], "faces": [[0, 1, 2]]}
EIGHTH_TURN = (math.cos(math.pi / 8), math.sin(math.pi / 8))
ROOT_2 = math.sqrt(2)


def info(*words):
    return json.loads(output_of("info", "--json", *words))


def write_robot():
    """A wall in the plane x = 0, whose mesh is in a package."""
    Path("elsewhere").mkdir()
    Path("elsewhere/wall.obj").write_text("v 0 -1 -1\nv 0 1 -1\nv 0 1 1\nv 0 -1 1\nf 1 2 3 4\n")
    Path("wall.urdf").write_text(
        '<robot name="r"><link name="a">'
        '<visual><geometry><mesh filename="package://parts/wall.obj"/></geometry></visual>'
        '<collision><geometry><box size="5 5 5"/></geometry></collision></link></robot>'
    )
    return "wall.urdf", "--package", "parts=elsewhere"


def test_info_counts_every_instance_and_its_bounds_are_tight():
    turned = {"wxyz": [EIGHTH_TURN[0], 0, 0, EIGHTH_TURN[1]], "xyz": [[0, 0, 0], [0, 0, 2]]}
    nodes = {"a": {"shape": "mesh", "mesh": TRIANGLE} | turned}
    about = info(write_scene("a.json", materials={"red": {}}, nodes=nodes))
    assert (about["triangles"], about["materials"], about["warnings"]) == (2, ["red"], [])
    assert about["bounds"]["min"] == pytest.approx([-1 / ROOT_2, 0, 0], abs=1e-6)
    assert about["bounds"]["max"] == pytest.approx([1 / ROOT_2, 1 / ROOT_2, 2], abs=1e-6)
    assert "triangles  2\n" in output_of("info", "a.json")
    assert info(write_scene("empty.json"))["bounds"] is None


@pytest.mark.parametrize(
    ("shape", "low", "high"),
    [
        ("cylinder", -3 / ROOT_2, 3 / ROOT_2),
        ("capsule", -1 - ROOT_2, 1 + ROOT_2),
        ("cone", -3 / ROOT_2, ROOT_2),
    ],
)
def test_info_bounds_a_tilted_shape(shape, low, high):
    node = {"shape": shape, "radius": 1, "length": 4, "wxyz": [*EIGHTH_TURN, 0, 0]}
    bounds = info(write_scene("a.json", nodes={"a": node}))["bounds"]
    assert (bounds["min"][2], bounds["max"][2]) == pytest.approx((low, high))


def test_info_and_render_take_packages_and_leave_out_collision_geometry():
    robot = write_robot()
    about = info(*robot)
    assert (about["triangles"], about["links"]) == (2, ["a"])
    assert about["bounds"] == {"min": [0, -1, -1], "max": [0, 1, 1]}
    output_of("render", *robot, *FRONT, "--channels", "depth", "-o", "out.npy")
    assert np.load("out.npy")[24, 32] == pytest.approx(4)
    assert "NAME=DIR" in refusal("info", "wall.urdf", "--package", "parts")


def test_load_takes_a_file_again(daemon):
    robot = write_robot()
    for _ in range(3):
        output_of("load", *robot)
    output_of("load", write_scene("a.json", nodes={"a": BALL}), "a.json")
    output_of("load", "a.json")
    assert capture_array("--channels", "depth")[24, 32] == pytest.approx(3)
    (scene,) = json.loads(output_of("status", "--json"))["scenes"]
    assert scene["nodes"] % 3 == 0


def test_warnings_go_to_stderr():
    Path("a.mtl").write_text("newmtl m\nmap_Kd lost.png\n")
    Path("a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    result = run("render", "a.obj", "-o", "a.png", "--size", "8x8")
    assert (result.returncode, result.stdout) == (0, "a.png\n")
    assert "warning: a.obj" in result.stderr
    assert "lost.png" in info("a.obj")["warnings"][0]


def test_a_named_camera():
    eye = {"shape": "none", "camera": {"eye": [0, 0, 7], "target": [0, 0, 0]}}
    file = write_scene("a.json", nodes={"ball": BALL, "top": eye})
    words = ("render", file, "--size", "9x9", "--channels", "depth", "-o", "out.npy", "--camera")
    output_of(*words, "top")
    assert np.load("out.npy")[4, 4] == pytest.approx(6)
    assert '"top"' in refusal(*words, "side")
    assert "--fov" in refusal(*words, "top", "--fov", "30")


def test_an_environment_for_one_picture_or_for_the_scene(ball):
    def corner(*flags):
        return capture_array("--channels", "linear", *flags)[0, 0]

    Path("a.hdr").write_bytes(b"#?RADIANCE\n\n-Y 2 +X 4\n" + bytes([128, 64, 32, 131]) * 8)
    gradient = corner()
    np.testing.assert_allclose(corner("--environment", "a.hdr"), (4, 2, 1), rtol=0.01)
    np.testing.assert_array_equal(corner(), gradient)
    output_of("set", "environment.image=a.hdr")
    np.testing.assert_allclose(corner(), (4, 2, 1), rtol=0.01)
    assert "lost.hdr" in refusal("capture", "-o", "a.png", "--environment", "lost.hdr")
