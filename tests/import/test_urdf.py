"""What a URDF looks like, where its files are found, and what is refused."""

import os
from pathlib import Path

import numpy as np
import oriel
import pytest

from mesh_inputs import (
    BLUE,
    GREEN,
    RED,
    Top,
    assert_bounds,
    binary_stl,
    corners,
    dae,
    gltf,
    info,
    mesh,
    obj,
    one_link,
    paint,
    painted_square,
    png,
    refusal,
    robot,
    shape,
    text_stl,
    write,
)

# The tests read the warnings from the report.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

CUBE = '<box size="1 1 1"/>'
STL = binary_stl(corners())
LINKS = '<link name="a"/><link name="b"/>'


@pytest.fixture(autouse=True)
def no_ros(monkeypatch):
    for name in ("ROS_PACKAGE_PATH", "AMENT_PREFIX_PATH"):
        monkeypatch.delenv(name, raising=False)


def joint(name="j", kind="revolute", parent="a", child="b", more=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="{name}" type="{kind}">{ends}{more}</joint>'


def test_each_visual_keeps_its_colour_and_the_link_is_one_object(tmp_path, scene):
    text = one_link(
        shape(CUBE, (-2, 0, 0), paint(BLUE, "same")),
        shape('<cylinder radius="0.5" length="3"/>', (0, 0, 0), paint(RED, "same")),
        shape('<sphere radius="0.75"/>', (2, 0, 0), '<material name="later"/>'),
        shape('<capsule radius="0.5" length="1"/>', (0, 2, 0), '<material name="same"/>'),
        shape('<box size="0 0 0"/>', (0, -2, 0)),
    ).replace("</robot>", paint((0, 0.5, 1), "later") + "</robot>")
    model = scene.load(write(tmp_path / "r.urdf", text))
    top = Top(scene)
    seen = (-2, 0, BLUE, 0.5), (0, 0, RED, 1.5), (2, 0, (0, 0.214, 1), 0.75), (0, 2, BLUE, 1)
    for x, y, color, height in seen:
        top.assert_color(x, y, color)
        assert top.at(x, y, "depth") == pytest.approx(10 - height, abs=1e-4)
    assert list(np.unique(top.frame.id)) == [0, *model.link("base").ids]


def test_the_urdf_colours_only_meshes_with_no_material(tmp_path, scene):
    box = corners((1, 1, 1))
    write(tmp_path / "a.stl", binary_stl(box))
    write(tmp_path / "b.dae", dae(box, color=RED))
    write(tmp_path / "c.dae", dae(box))
    write(tmp_path / "d.mtl", "newmtl None\nKd 0.8 0.8 0.8\n")
    write(tmp_path / "d.obj", "mtllib d.mtl\nusemtl None\n" + obj(box))
    painted_square(tmp_path, "Kd 1 0 0", "e")
    parts = [("a.stl", BLUE, BLUE), ("a.stl", GREEN, GREEN), ("b.dae", BLUE, RED)]
    write(tmp_path / "f.gltf", gltf(box - (0, 0, 1)).replace(', "material": 0', ""))
    write(tmp_path / "g.gltf", gltf(box - (0, 0, 1)))
    parts += [("f.gltf", GREEN, GREEN), ("g.gltf", GREEN, RED)]
    parts += [("c.dae", BLUE, BLUE), ("d.obj", BLUE, BLUE), ("e.obj", BLUE, RED)]
    shapes = [
        shape(mesh(name, [0.4] * 3), (x - 4, 0, 0), paint(color))
        for x, (name, color, _) in enumerate(parts)
    ]
    scene.load(write(tmp_path / "r.urdf", one_link(*shapes)))
    top = Top(scene)
    for x, (_, _, color) in enumerate(parts):
        top.assert_color(x - 3.8, 0.2, color)


def test_an_undefined_material_warns(tmp_path):
    text = one_link(shape(CUBE, material='<material name="mauve"/>'))
    (warning,) = info(write(tmp_path / "r.urdf", text))["warnings"]
    assert 'line 3: material "mauve" is not defined' in warning


def test_a_material_may_be_a_texture(tmp_path, scene):
    write(tmp_path / "bot/art/skin.png", png(GREEN))
    material = '<material name="m"><texture filename="package://bot/art/skin.png"/></material>'
    scene.load(write(tmp_path / "bot/urdf/r.urdf", one_link(shape(CUBE, material=material))))
    Top(scene).assert_color(0, 0, GREEN)


def test_a_mesh_with_no_uvs_takes_the_colour_and_not_the_texture(tmp_path, scene):
    write(tmp_path / "skin.png", png(GREEN))
    write(tmp_path / "a.stl", STL)
    both = '<material name="m"><color rgba="1 0 0 1"/><texture filename="skin.png"/></material>'
    shapes = shape(mesh("a.stl"), material=both), shape(CUBE, (-2, 0, 0), '<material name="m"/>')
    model = scene.load(write(tmp_path / "r.urdf", one_link(*shapes)))
    (warning,) = model.report["warnings"]
    assert '"skin.png" is not used: its mesh has no UVs' in warning
    top = Top(scene)
    top.assert_color(0.5, 1, RED)
    top.assert_color(-2, 0, GREEN)


@pytest.mark.parametrize("kind", ["visual", "collision"])
@pytest.mark.parametrize("content", [bytes(84), text_stl(corners(), [])], ids=["binary", "text"])
def test_an_stl_with_no_faces_is_left_out(tmp_path, kind, content):
    assert "has no triangles" in refusal(write(tmp_path / "a.STL", content))
    text = one_link(shape(CUBE), shape(mesh("a.STL"), kind=kind))
    report = info(write(tmp_path / "r.urdf", text))
    assert_bounds(report, [0.5] * 3, [-0.5] * 3)
    (warning,) = report["warnings"]
    assert "a.STL has no triangles" in warning


def test_collision_geometry_has_its_own_layer(tmp_path, scene):
    write(tmp_path / "a.stl", STL)
    hidden = [shape(g, (2, 0, 0), kind="collision") for g in (CUBE, mesh("a.stl"), mesh("b.stl"))]
    path = write(tmp_path / "r.urdf", one_link(shape(CUBE), *hidden))
    report = info(path)
    assert_bounds(report, [0.5] * 3, [-0.5] * 3)
    (warning,) = report["warnings"]
    assert "b.stl" in warning
    model = scene.load(path)
    places = (0, 0), (1.7, 0), (2.5, 1.5)
    (own,) = model.link("base").ids
    usual, collision = Top(scene), Top(scene, layers=["collision"])
    assert [usual.at(*xy, "id") for xy in places] == [own, 0, 0]
    assert [collision.at(*xy, "id") for xy in places] == [0, own, own]


@pytest.mark.parametrize(
    ("name", "content", "scale", "low", "high"),
    [
        ("cm.dae", dae(corners([100] * 3), 0.01), (1, 1, 1), (0, 0, 0), (1, 1, 1)),
        ("cm.dae", dae(corners([100] * 3), 0.01), (2, 3, 4), (0, 0, 0), (2, 3, 4)),
        ("z.dae", dae(corners(), up="Z_UP"), (1, 1, 1), (0, 0, 0), (1, 2, 3)),
        ("y.dae", dae(corners(), up="Y_UP"), (1, 1, 1), (0, 0, 0), (1, 2, 3)),
        ("mm.stl", binary_stl(1000 * corners()), (-0.001, 0.001, 0.001), (-1, 0, 0), (0, 2, 3)),
        ("a.gltf", gltf(corners()), (2, 3, 4), (0, -9, 0), (2, 0, 8)),
    ],
    ids=["unit", "unit-and-scale", "z-up", "y-up", "mirror", "gltf"],
)
def test_mesh_units_axes_and_scale(tmp_path, name, content, scale, low, high):
    write(tmp_path / name, content)
    path = write(tmp_path / "r.urdf", one_link(shape(mesh(name, scale), (10, 0, 0))))
    assert_bounds(info(path), np.add(high, (10, 0, 0)), np.add(low, (10, 0, 0)))


def test_a_mirrored_mesh_is_lit_and_casts_as_its_mirror_image(tmp_path, scene):
    wedge = corners((2.03, 1.03, 1.5), (0.53, -0.53, 0.5))
    wedge[4:, 2] = 0.5, 0.8, 0.5, 0.8
    write(tmp_path / "a.stl", binary_stl(wedge))
    # The same solid, mirrored by hand, with its corners in the order that keeps its faces outward.
    write(tmp_path / "b.stl", binary_stl(np.roll(wedge * (-1, 1, 1), 4, axis=0)))
    scene.add("floor", oriel.Plane(size=(8, 8)), color=(0.5, 0.5, 0.5))
    sun = {"sun.enabled": True, "sun.direction": (1, 1, -1), "environment.intensity": 0}
    tops = []
    for geometry in mesh("a.stl", (-1, 1, 1)), mesh("b.stl"):
        model = scene.load(write(tmp_path / "r.urdf", one_link(shape(geometry))))
        tops.append(Top(scene, sun))
        model.remove()
    np.testing.assert_allclose(tops[0].frame.linear, tops[1].frame.linear, atol=0.03)
    assert tops[0].at(0, 1.6)[0] < 0.1 * tops[0].at(3, -3)[0]
    assert tops[0].at(-1, 0)[0] > tops[0].at(3, -3)[0]


@pytest.mark.parametrize(
    ("reference", "file"),
    [
        ("package://bot/meshes/a.stl", "src/bot/meshes/a.stl"),
        ("package://parts/meshes/a.stl", "src/parts/meshes/a.stl"),
        ("package://other_name/meshes/a.stl", "src/bot/meshes/a.stl"),
        ("package://bot/Meshes/my%20part.STL", "src/bot/meshes/my part.stl"),
        ("model://bot/meshes/a.stl", "src/bot/meshes/a.stl"),
        ("../meshes/pièce 1.stl", "src/bot/meshes/pièce 1.stl"),
        ("..\\meshes\\a.stl", "src/bot/meshes/a.stl"),
        ("meshes/a.stl", "src/bot/meshes/a.stl"),
        ("file://{}/far/a.stl", "far/a.stl"),
        ("{}/far/a.stl", "far/a.stl"),
        ("file:///home/ann/bot/meshes/a.stl", "src/bot/meshes/a.stl"),
    ],
)
def test_meshes_are_found_from_the_urdf(tmp_path, monkeypatch, reference, file):
    write(tmp_path / file, STL)
    text = one_link(shape(mesh(reference.format(tmp_path))))
    monkeypatch.chdir(write(tmp_path / "src/bot/urdf/r.urdf", text).parent)
    assert_bounds(info("r.urdf"), (1, 2, 3))


@pytest.mark.parametrize("way", ["ROS_PACKAGE_PATH", "AMENT_PREFIX_PATH", "flag", "python"])
def test_packages_elsewhere(tmp_path, monkeypatch, scene, way):
    path = write(tmp_path / "here/r.urdf", one_link(shape(mesh("package://parts/a.stl"))))
    message = refusal(path)
    for part in "line 3", "package://parts/a.stl", str(path.parent), "--package parts=":
        assert part in message

    folder = tmp_path / "ws" / ("share/parts" if way == "AMENT_PREFIX_PATH" else "deep/in/repo")
    write(folder / "a.stl", STL)
    write(folder / "package.xml", "<package><name>parts</name></package>")
    if way == "python":
        scene.load(path, packages={"parts": folder})
        assert Top(scene).at(0.5, 1, "depth") == pytest.approx(7)
    elif way == "flag":
        # What the user gives outranks what is near.
        write(tmp_path / "parts/a.stl", binary_stl(2 * corners()))
        assert_bounds(info(path, "--package", f"parts={folder}"), (1, 2, 3))
    else:
        monkeypatch.setenv(way, f"{tmp_path / 'nothing'}::{tmp_path / 'ws'}")
        assert_bounds(info(path), (1, 2, 3))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_as_windows_saves_it(tmp_path, encoding):
    write(tmp_path / "mon robot/pièce.STL", STL)
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\n'
    text += one_link(shape(mesh("pièce.STL")))
    path = write(tmp_path / "mon robot/Bras é.URDF", text.replace("\n", "\r\n").encode(encoding))
    assert_bounds(info(path), (1, 2, 3))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.urdf.xacro", one_link(shape(CUBE))),
        ("r.urdf", one_link('<xacro:include filename="a.xacro"/>')),
        ("r.urdf", one_link(shape('<sphere radius="${r}"/>'))),
        ("r.urdf", one_link(shape(mesh("$(find bot)/a.stl")))),
    ],
    ids=["extension", "element", "property", "find"],
)
def test_xacro_is_told_how_to_expand(tmp_path, name, text):
    assert f'`xacro "{name}" > ' in refusal(write(tmp_path / name, text))


BAD = {
    "line 3: damaged XML": robot(LINKS, "<joint name=j>"),
    "has no links": robot(),
    "not <sdf>": "<sdf/>",
    'line 3: there is a link "a" already': robot(LINKS, '<link name="a"/>'),
    'line 2: no joint connects the links "a" and "b"': robot(LINKS),
    'line 3: joint "j" names the link "B"': robot(LINKS, joint(child="B")),
    'line 3: joint "j" has the type "hinge"': robot(LINKS, joint(kind="hinge")),
    'line 4: link "b" is the child of both': robot(LINKS, joint(), joint("k")),
    "loop": robot(LINKS, joint(), joint("k", parent="b", child="a")),
    "line 3: the axis": robot(LINKS, joint(more='<axis xyz="0 0 0"/>')),
    "line 3: xyz of <origin>": robot(LINKS, joint(more='<origin xyz="0,5 0 0"/>')),
    "line 3: rpy of <origin>": robot(LINKS, joint(more='<origin rpy="0 nan 0"/>')),
    "circle": robot(LINKS, joint(more='<mimic joint="j"/>')),
    "line 3: size of <box>": one_link(shape('<box size="1 1"/>')),
    "line 3: <sphere> has a negative": one_link(shape('<sphere radius="-1"/>')),
    "line 3: <cylinder> has no length": one_link(shape('<cylinder radius="1"/>')),
    "line 3: <geometry> needs": one_link(shape("<torus/>")),
    "cut.stl: claims 12 faces": one_link(shape(mesh("cut.stl"))),
}


@pytest.mark.parametrize("reason", BAD)
def test_faults_are_named_with_their_line(tmp_path, reason):
    write(tmp_path / "cut.stl", STL[:-1])
    assert reason in refusal(write(tmp_path / "r.urdf", BAD[reason]))


@pytest.mark.parametrize(
    ("path", "joints"),
    [
        ("anymal_c_simple_description/urdf/anymal.urdf", 12),
        ("example-robot-data/robots/hyq_description/robots/hyq_no_sensors.urdf", 12),
        ("kuka_iiwa/model.urdf", 7),
    ],
)
def test_real_robots(scene, path, joints):
    if "ORIEL_TEST_DATA" not in os.environ:
        pytest.skip("ORIEL_TEST_DATA names no folder of test data")
    path = Path(os.environ["ORIEL_TEST_DATA"], "robots", path)
    assert not any("not found" in warning for warning in info(path)["warnings"])
    assert len(scene.load(path).joint_names) == joints
    assert Top(scene).at(0, 0, "id") != 0


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to("/dev/zero")])
def test_a_pipe_or_a_device_is_not_read(tmp_path, make):
    for name in ("endless.stl", "endless.png", "package.xml"):
        make(tmp_path / name)
    meshed = write(tmp_path / "meshed.urdf", one_link(shape(mesh("package://kit/endless.stl"))))
    assert "not found" in refusal(meshed)
    material = '<material name="m"><texture filename="endless.png"/></material>'
    textured = write(tmp_path / "textured.urdf", one_link(shape(CUBE, material=material)))
    assert info(textured)["missing"] == ['texture "endless.png"']
