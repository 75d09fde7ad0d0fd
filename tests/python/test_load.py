"""What `load` makes of a file in a scene. tests/import has the formats themselves."""

import json
import math
import os
import pty
import signal
import subprocess
import sys
import warnings

import numpy as np
import oriel
import pytest

from harness import raises, script
from support import from_above, seen_at


def link(name, x):
    """A cube of 0.3 m, that far along the link's x axis."""
    shape = '<geometry><box size="0.3 0.3 0.3"/></geometry>'
    return f'<link name="{name}"><visual><origin xyz="{x} 0 0"/>{shape}</visual></link>'


def joint(name, kind, parent, child, origin, axis, more=""):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin {origin}/><axis xyz="{axis}"/>'
        f'<limit lower="-1" upper="1" effort="1" velocity="1"/>{more}</joint>'
    )


# At 0 the arm is at (1, 0), the slider at (0, 1) and the twin at (0, -1).
ARM = "".join(
    [
        '<robot name="arm"><link name="base"><collision>',
        '<geometry><sphere radius="0.2"/></geometry></collision></link>',
        link("arm", 1) + link("slider", 0) + link("twin", 0),
        joint("turn", "revolute", "base", "arm", 'xyz="0 0 0"', "0 0 1"),
        joint("push", "prismatic", "base", "slider", f'xyz="0 1 0" rpy="0 0 {math.pi}"', "1 0 0"),
        joint(
            *("copy", "prismatic", "base", "twin", 'xyz="0 -0.5 0"', "0 1 0"),
            '<mimic joint="push" multiplier="-0.5" offset="-0.5"/>',
        ),
        "</robot>",
    ]
)
SQUARE = "v -.2 -.2 0\nv .2 -.2 0\nv .2 .2 0\nv -.2 .2 0\nf 1 2 3 4\n"


@pytest.fixture
def arm(tmp_path):
    (tmp_path / "arm.urdf").write_text(ARM)
    return tmp_path / "arm.urdf"


def write_json(path, **content):
    path.write_text(json.dumps(content))
    return path


def place_of(scene, node, copy=0, world=0):
    """The middle of an instance, seen from above, to 0.1 m."""
    ids = scene.capture(from_above(world=world), channels="id").id
    rows, columns = np.nonzero(ids == node.ids[copy])
    return round((columns.mean() - 20) / 10, 1), round((20 - rows.mean()) / 10, 1)


def test_joints_move_links_and_mimics_follow(scene, arm):
    robot = scene.load(arm)
    assert robot.joint_names == ["turn", "push"]
    assert sorted(robot.link_names) == ["arm", "base", "slider", "twin"]

    def places():
        return [place_of(scene, robot.link(name)) for name in ("arm", "slider", "twin")]

    assert places() == [(1, 0), (0, 1), (0, -1)]
    robot.set_joints([math.pi * 2_000_001, 1])
    assert places() == [(-1, 0), (-1, 1), (0, -1.5)]
    robot.set_joints({"turn": math.pi / 2})
    assert places() == [(0, 1), (-1, 1), (0, -1.5)]
    robot.set_joints([0, -1], names=["copy", "push"])
    assert places() == [(0, 1), (1, 1), (0, -0.5)]
    robot.set_poses((0.5, 0, 0))
    assert places() == [(0.5, 1), (1.5, 1), (0.5, -0.5)]


def test_wrong_joints_change_nothing(scene, arm):
    robot = scene.load(arm, count=3)
    with raises("unknown_name", '"turn"'):
        robot.set_joints({"push": 1, "trun": 1})
    with raises("invalid_argument", "(3, 2)", "(2, 3)"):
        robot.set_joints(np.ones((2, 3)))
    with raises("invalid_argument", "twice"):
        robot.set_joints([1, 1], names=["push", "push"])
    with raises("unknown_name", '"slider"'):
        robot.link("slidr")
    assert place_of(scene, robot.link("slider")) == (0, 1)


def test_copies_are_instances_and_diverge_alone(scene, arm):
    robots = scene.load(arm, count=3, world=[0, 1, 2])
    angles = np.array([[0, math.pi, -math.pi / 4], [0, 0, 0]], np.float32).T
    robots.set_joints(angles)
    expected = [(1, 0), (-1, 0), (0.7, -0.7)]
    assert [place_of(scene, robots.link("arm"), i, i) for i in range(3)] == expected
    robots.set_joints({"turn": [0, math.inf, math.pi]})
    assert place_of(scene, robots.link("arm"), 2, 2) == (-1, 0)
    with raises("diverged", "arm/arm[1]"):
        scene.capture(from_above(world=1))
    robots.set_joints(angles)
    assert place_of(scene, robots.link("arm"), 1, 1) == (-1, 0)


def test_collision_geometry_shows_only_when_asked_for(scene, arm):
    robot = scene.load(arm)
    assert seen_at(scene, 0, 0) == 0
    with scene.view(from_above(), "id") as view:
        assert next(view).id[20, 20] == 0
    shown = scene.capture(from_above(), "id", layers="collision").id
    assert shown[20, 20] == robot.link("base").ids[0]


def test_a_file_loads_twice_and_is_sent_once(scene, tmp_path):
    path = tmp_path / "tile.obj"
    path.write_text(SQUARE + "".join(f"v 0 0 {-i - 1}\nf 1 2 -1\n" for i in range(3000)))
    first = scene.load(path, up="z", label=4)
    assert (seen_at(scene, 0, 0), seen_at(scene, 0, 0, "label")) == (first.ids[0], 4)
    sent = scene.statistics()["bytes_sent"]
    second = scene.load(path, up="z", unit=2, xyz=[(1, 1, 0), (-1, 1, 0)])
    assert (first.name, second.name, second.count) == ("tile", "tile-2", 2)
    assert seen_at(scene, -1.3, 1.3) == second.ids[1]
    assert scene.statistics()["bytes_sent"] - sent < 10_000 < sent
    with raises("name_in_use", "tile.obj"):
        scene.load(path, name="tile")
    first.remove()
    assert seen_at(scene, 0, 0) == 0
    with raises("unknown_name", "removed"):
        first.set_poses((0, 0, 0))
    assert scene.load(path, name="tile").name == "tile"


def test_a_scene_file_is_a_model_too(scene, tmp_path):
    pair = {"shape": "box", "size": 0.3, "xyz": [[1, 0, 0], [-1, 0, 0]], "material": "paint"}
    tip = {"shape": "box", "size": 0.1, "parent": "pair", "xyz": [0, 0.3, 0]}
    path = write_json(
        tmp_path / "pair.json", time=3, materials={"paint": {}}, nodes={"pair": pair, "tip": tip}
    )
    first = scene.load(path)
    assert (first.node("pair").name, scene.capture(from_above()).time) == ("pair", 3)
    copies = scene.load(path, xyz=[(0, 1, 0), (0, -1, 0)])
    assert place_of(scene, copies.node("tip[1]"), 1) == (-1, -0.7)
    assert place_of(scene, first.node("tip"), 0) == (1, 0.3)
    with raises("invalid_argument", "pair.json", "unit"):
        scene.load(path, unit=2)


def test_a_failed_load_leaves_nothing(scene, tmp_path):
    box = {"shape": "box", "size": 1}
    path = write_json(tmp_path / "a.json", materials={"m": {}}, nodes={"b": box, "c": box})
    scene.add("x/c")
    with raises("name_in_use", "a.json", "x/c"):
        scene.load(path, name="x")
    with raises("io", "missing.json"):
        scene.load(tmp_path / "missing.json")
    assert seen_at(scene, 0, 0) == 0
    scene.add_material("x/m")
    scene.add("x")


def test_lights_and_cameras_follow_their_model(scene, tmp_path):
    lamp = {"position": [0, 0, 1], "intensity": math.pi}
    eye = {"shape": "none", "camera": {"eye": [0, 0, 2], "target": [0, 0, 0], "fov": 90}}
    path = write_json(tmp_path / "rig.json", lights={"lamp": lamp}, nodes={"eye": eye})
    scene.set({"sun.enabled": False, "environment.intensity": 0})
    scene.add("floor", oriel.Plane((50, 50)), material=scene.add_material("white", ior=1))
    rig = scene.load(path, name="rig", xyz=[(5, 0, 0), (9, 0, 1)], world=[0, 1])
    assert rig.camera_names == ["rig/eye"]
    for world, height in enumerate((0, 1)):
        framing = oriel.Framing((5, 5), camera="eye", world=world)
        frame = scene.capture(framing, ("depth", "linear"))
        assert frame.K[1, 1] == pytest.approx(2.5)
        assert frame.depth[2, 2] == pytest.approx(2 + height)
        assert frame.linear[2, 2, 0] == pytest.approx(1 / (1 + height) ** 2, rel=0.02)
    rig.remove()
    assert not scene.capture(from_above(height=30), "linear").linear.any()
    with raises("unknown_name", '"eye"'):
        scene.capture("eye")


def test_warnings_are_pythons(scene, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl m\nmap_Kd lost.png\n")
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\nusemtl m\nvt 0 0\n" + SQUARE.replace("f 1 2 3 4", "f 1/1 2/1 3/1")
    )
    with warnings.catch_warnings(), pytest.raises(UserWarning):
        warnings.simplefilter("error")
        scene.load(tmp_path / "a.obj")
    with pytest.warns(UserWarning, match=r"a\.obj.*lost\.png"):
        model = scene.load(tmp_path / "a.obj")
    assert model.name == "a"
    assert "lost.png" in model.report["missing"][0]
    scene.commit()


def test_a_slow_load_shows_progress_on_a_terminal(scene, tmp_path):
    os.mkfifo(tmp_path / "slow.json")
    reader, terminal = pty.openpty()
    source = "import oriel, sys; oriel.connect(sys.argv[1]).load(sys.argv[2])"
    command = [sys.executable, "-c", source, scene.address, tmp_path / "slow.json"]
    with subprocess.Popen(command, stderr=terminal) as process:
        os.close(terminal)
        try:
            assert b"loading slow.json" in os.read(reader, 1000)
        finally:
            (tmp_path / "slow.json").write_text("{}")
        assert process.wait() == 0
    os.close(reader)


def test_a_load_lets_threads_run_and_ctrl_c_ends_it(scene, tmp_path):
    os.mkfifo(tmp_path / "slow.json")
    source = """
        import threading
        scene = oriel.connect(sys.argv[1])
        def feed():
            with open(sys.argv[2], "w"):
                print("reading")
                sys.stdin.read()
        threading.Thread(target=feed, daemon=True).start()
        try:
            scene.load(sys.argv[2])
        except KeyboardInterrupt:
            print("interrupted")
    """
    with script(source, scene.address, tmp_path / "slow.json") as process:
        assert process.stdout.readline() == "reading\n"
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == "interrupted\n"
