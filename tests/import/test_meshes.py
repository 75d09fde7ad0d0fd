"""The geometry of OBJ, DAE, STL, PLY and FBX files, whole and damaged."""

import struct

import numpy as np
import oriel
import pytest

from mesh_inputs import (
    BLUE,
    RED,
    TRIANGLES,
    Top,
    assert_bounds,
    binary_stl,
    corners,
    dae,
    fbx,
    gltf,
    info,
    obj,
    ply,
    refusal,
    text_stl,
    write,
)

# The tests read the warnings from the report.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BOX = corners()
TEXT = {
    "box.obj": obj(BOX),
    "box.dae": dae(BOX),
    "box.stl": text_stl(BOX),
    "box.ply": ply(BOX, order=None).decode(),
    "box.fbx": fbx(BOX, binary=False),
}
BINARY = {
    "binary.stl": binary_stl(BOX),
    "little.ply": ply(BOX),
    "big.ply": ply(BOX, order=">", kind="double"),
    "binary.fbx": fbx(BOX),
    "newer.fbx": fbx(BOX, version=7700),
}
FILES = {name: text.encode() for name, text in TEXT.items()} | BINARY
# Metres east, north and up, as in a georeferenced scan.
FAR = (-512345.678, 4123456.789, 12.5)


def assert_is_box(path):
    report = info(path)
    assert (report["triangles"], report["warnings"]) == (12, [])
    assert_bounds(report, (1, 2, 3))


@pytest.mark.parametrize("name", FILES)
def test_any_name_loads(tmp_path, name):
    assert_is_box(write(tmp_path / "mes modèles" / f"boîte 1 {name.upper()}", FILES[name]))


@pytest.mark.parametrize("name", TEXT)
@pytest.mark.parametrize("style", ["bom", "crlf", "cr", "indented", "unended"])
def test_text_loads_as_editors_save_it(tmp_path, name, style):
    text = TEXT[name]
    styled = {
        "bom": "\ufeff" + text,
        "crlf": text.replace("\n", "\r\n"),
        "cr": text.replace("\n", "\r"),
        "indented": text.replace("\n", " \n\n\t "),
        "unended": text.rstrip(),
    }
    assert_is_box(write(tmp_path / name, styled[style]))


@pytest.mark.parametrize("padding", [b"", b"\0" * 400, b"\r\n"])
def test_binary_stl_may_start_with_solid(tmp_path, padding):
    assert_is_box(write(tmp_path / "box.stl", binary_stl(BOX, header=b"solid box\n") + padding))


def test_text_stl_may_shout_and_have_broken_normals(tmp_path):
    text = text_stl(BOX).replace("normal 0 0 0", "normal -1.#IND00 nan 0").upper()
    assert_is_box(write(tmp_path / "box.stl", text))


def test_dae_may_be_utf16_and_spaced_out(tmp_path):
    text = dae(BOX, color=RED).replace("utf-8", "utf-16").replace("<color>", "<color>\n  ")
    assert_is_box(write(tmp_path / "box.dae", text.encode("utf-16")))


def test_binary_ply_may_start_with_a_line_feed(tmp_path):
    vertices = BOX.copy()
    (vertices[0, 0],) = struct.unpack("<f", b"\n\0\0\0")
    assert_is_box(write(tmp_path / "box.ply", ply(vertices)))


def test_obj_has_relative_indices_short_numbers_and_continued_lines(tmp_path):
    text = "v .5 -.5 0 # first\nv +1. 0 0 1\nv 0 \\\n 2e0 3\nf -3 -2 -1 # the face\n"
    assert_bounds(info(write(tmp_path / "a.obj", text)), (1, 2, 3), (0, -0.5, 0))


@pytest.mark.parametrize("header", [b"", b"solid box"])
@pytest.mark.parametrize("count", [13, 50_000_000, 0xFFFFFFFF, 5])
def test_stl_with_a_wrong_count_is_refused(tmp_path, scene, header, count):
    path = write(tmp_path / "liar.stl", binary_stl(BOX, header=header, count=count))
    assert f"claims {count} faces, but holds 12" in refusal(path)
    with pytest.raises(oriel.Error, match=r"liar\.stl"):
        scene.load(path)
    assert not Top(scene).frame.id.any()


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("little.ply", b"vertex 8", b"vertex 60000000", "cut short"),
        ("little.ply", b"face 6", b"face 4000000000", "cut short"),
        ("little.ply", b"face 6", b"face 5", "more than its header"),
        ("box.ply", b"4 0 1 3 2", b"4 0 1 3 8", "vertex 8"),
        ("box.ply", b"1 2 3\n", b"1 2 x\n", "vertex 8 of 8"),
        ("box.ply", b"1 2 3\n", b"1 2 nan\n", "vertices"),
        ("box.obj", b"v 1 2 3", b"v 1 2", "line 8"),
        ("box.obj", b"v 1 2 3", b"v 1 2 3,5", "line 8"),
        ("box.obj", b"v 1 2 3", b"v 1 2 nan", "line 8"),
        ("box.obj", b"f 1 2 4 3", b"f 1 2 4 9", "line 9"),
        ("box.obj", b"f 1 2 4 3", b"f 1//1 2//1 4//1", "normal 1"),
        ("box.obj", b"f 1 2 4 3", b"\0" * 9, "damaged"),
        ("box.stl", b"  vertex 1 2 3\n", b"", "2 vertices"),
        ("box.dae", b'count="24"', b'count="2000000000"', "line 5"),
        ("box.dae", b'count="8"', b'count="80"', "line 6"),
        ("box.dae", b'count="12"', b'count="13"', "cannot be read"),
        ("box.dae", b"<p>0", b"<p>99", "cannot be read"),
        ("box.dae", b"<p>0", b"<p>x", "line 9"),
        ("box.dae", b'url="#g"', b'url="#h"', '"#h"'),
        ("box.dae", b"</node>", b'<instance_node url="#n0"/></node>', "contains itself"),
        ("box.fbx", b"*24", b"*2000000000", "damaged"),
        ("box.fbx", b"a: 0,1,3", b"a: 0,1,99", "cannot be read"),
        ("binary.fbx", b"d\x18\0\0\0", b"d\0\0\0\x18", "damaged"),
    ],
)
def test_damage_is_refused(tmp_path, name, old, new, reason):
    assert old in FILES[name]
    assert reason in refusal(write(tmp_path / name, FILES[name].replace(old, new)))


@pytest.mark.parametrize("name", [name for name in FILES if name != "box.obj"])
def test_every_truncation_is_refused(tmp_path, scene, name):
    # What is left after these bytes holds the whole model.
    spare = len(b" box\n") if name == "box.stl" else int(name in TEXT)
    for size in range(len(FILES[name]) - spare):
        with pytest.raises(oriel.Error, match=name):
            scene.load(write(tmp_path / name, FILES[name][:size]))


@pytest.mark.parametrize("end", ["v 1 0 3\n", "f 1 2", "f 1 2 4"])
def test_obj_that_shows_signs_of_truncation_is_refused(tmp_path, end):
    text = TEXT["box.obj"]
    refusal(write(tmp_path / "cut.obj", text[: text.index(end) + len(end)]))


def test_several_million_faces_load(tmp_path):
    side = 1100
    x, y = np.meshgrid(np.arange(side + 1.0), np.arange(side + 1.0))
    vertices = np.stack([x, y, (x + y) % 2], -1).reshape(-1, 3)
    first = (np.arange(side)[:, None] * (side + 1) + np.arange(side)).reshape(-1, 1)
    faces = (first + np.array([0, 1, side + 2, 0, side + 2, side + 1])).reshape(-1, 3)
    for name, writer in (("big.stl", binary_stl), ("big.ply", ply)):
        report = info(path := write(tmp_path / name, writer(vertices, faces)))
        path.unlink()
        assert report["triangles"] == 2 * side * side
        assert_bounds(report, (side, side, 1))


def test_a_limit_is_named(tmp_path):
    count = (1 << 26) + 1
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\nproperty uchar x\n"
    path = write(tmp_path / "huge.ply", f"{header}end_header\n".encode() + bytes(count))
    assert f"limit of {1 << 26}" in refusal(path)
    path.unlink()


@pytest.mark.parametrize(
    ("name", "content", "low", "high"),
    [
        ("cm.dae", dae(corners((100, 100, 100)), unit=0.01), (0, 0, 0), (1, 1, 1)),
        ("y.dae", dae(BOX, up="Y_UP"), (0, -3, 0), (1, 0, 2)),
        ("x.dae", dae(BOX, up="X_UP"), (-2, -3, 0), (0, 0, 1)),
        ("y.fbx", fbx(100 * BOX, centimetres=1.0, up=1), (0, -3, 0), (1, 0, 2)),
        ("inch.fbx", fbx(100 * BOX, centimetres=2.54), (0, 0, 0), (2.54, 5.08, 7.62)),
        ("far.ply", ply(BOX + 4e6 + 0.01, kind="double"), [4e6 + 0.01] * 3, BOX[7] + 4e6 + 0.01),
        ("far.obj", obj(BOX + FAR), FAR, BOX[7] + FAR),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_units_and_up_axes(tmp_path, name, content, low, high):
    assert_bounds(info(write(tmp_path / name, content)), high, low)


@pytest.mark.parametrize(
    ("name", "content"), [("a.stl", binary_stl(BOX)), ("a.dae", dae(BOX, 5))], ids=["stl", "dae"]
)
def test_overrides_replace_the_rule(tmp_path, name, content):
    report = info(write(tmp_path / name, content), "--unit", "0.1", "--up", "y")
    assert_bounds(report, (0.1, 0, 0.2), (0, -0.3, 0))


@pytest.mark.parametrize("copies", [1, 200], ids=["merged", "shared"])
def test_nodes_move_turn_mirror_and_shear(tmp_path, scene, copies):
    nodes = [
        "<translate>1 0 0</translate><rotate>0 0 1 90</rotate><scale>0.5 0.25 1</scale>",
        "<translate>-2 0 0</translate><scale>-1 1 0.5</scale>",
        "<matrix>1 1 0 0  0 1 0 -3  0 0 0.25 0  0 0 0 1</matrix>",
    ]
    path = write(tmp_path / "a.dae", dae(BOX, nodes=nodes, faces=np.tile(TRIANGLES, (copies, 1))))
    assert info(path)["triangles"] == 36 * copies
    scene.load(path)
    top = Top(scene)
    for x, y, height in (0.8, 0.3, 3), (-2.5, 1, 1.5), (2.3, -1.2, 0.75):
        assert top.at(x, y, "depth") == pytest.approx(10 - height)
        assert top.at(x, y, "normal") == pytest.approx([0, 0, 1], abs=0.01)
    assert top.at(0.5, -1.2, "id") == 0


@pytest.mark.parametrize(("name", "writer"), [("u.obj", obj), ("u.ply", ply)])
def test_a_concave_face_keeps_its_outline(tmp_path, scene, name, writer):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    vertices = np.pad(np.array(outline) - 0.05, ((0, 0), (0, 1)))
    scene.load(write(tmp_path / name, writer(vertices, [range(8)])))
    top = Top(scene)
    assert np.count_nonzero(top.frame.id) == 700
    assert top.at(1.5, 2, "id") == 0


def test_a_faceted_stl_cylinder_is_smooth(tmp_path, scene):
    angles = np.linspace(0, np.pi, 13)
    vertices = np.array([(3 * np.cos(a), y, 3 * np.sin(a)) for a in angles for y in (-1, 1)])
    faces = (np.arange(0, 24, 2)[:, None] + np.array([0, 1, 2, 1, 3, 2])).reshape(-1, 3)
    scene.load(write(tmp_path / "a.stl", binary_stl(vertices, faces)))
    top = Top(scene)
    for x in np.arange(-2, 2, 0.1):
        assert top.at(x, 0, "normal")[0] == pytest.approx(x / 3, abs=0.02)


def test_points_are_small_spheres(tmp_path, scene):
    points = np.array([(-3, -3, 0), (3, 3, 0), (np.nan, 0, 0)])
    colors = 255 * np.array([RED, BLUE, RED])
    path = write(tmp_path / "cloud.ply", ply(points, [], colors=colors))
    assert "1 points that are not finite" in info(path)["warnings"][0]
    scene.load(path)
    top = Top(scene)
    top.assert_color(-3, -3, RED)
    top.assert_color(3, 3, BLUE)
    assert np.count_nonzero(top.frame.id) == 2


def test_outlines_agree_at_scale_2(tmp_path, scene):
    path = write(tmp_path / "a.gltf", gltf(corners((1.525, 1, -0.025), (0.025, 0, -0.525))))
    scene.load(path, unit=2)
    frame = Top(scene).frame
    expected = np.zeros((81, 81), bool)
    expected[30:40, 41:71] = True
    for outline in frame.id != 0, frame.depth != 0, frame.linear[..., 2] < 0.5:
        np.testing.assert_array_equal(outline, expected)
