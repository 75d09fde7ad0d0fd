"""Edits, and the errors that they raise."""

import ast
import pickle
from pathlib import Path

import numpy as np
import oriel
import pytest

from harness import raises
from support import from_above, seen_at

BOX = oriel.Box((0.5, 0.5, 0.5))
# The linear channel is then the base colour.
FLAT = {
    "sun.enabled": False,
    "environment": {"sky_color": (1, 1, 1), "ground_color": np.ones(3)},
}


def test_steps_are_numbered_and_a_capture_commits(scene):
    box = scene.add("box", BOX)
    assert [scene.commit(time=0.5), scene.commit()] == [1, 2]
    first = scene.capture(from_above())
    assert (first.step, first.time) == (2, 0.5)
    box.set_poses((1, 0, 0))
    assert scene.capture(from_above()).step == 3
    assert scene.commit(time=np.float32(1), cut=True) == 4
    assert scene.capture(from_above()).episode == first.episode + 1


@pytest.mark.parametrize(
    ("shape", "top"),
    [
        (oriel.Box(size=(1, 2, 3)), 1.5),
        (oriel.Sphere(radius=0.7), 0.7),
        (oriel.Ellipsoid(radii=(1, 2, 3)), 3),
        (oriel.Capsule(radius=0.5, length=2), 1.5),
        (oriel.Cylinder(radius=0.5, length=2), 1),
        (oriel.Cone(radius=1, length=2), 1),
        (oriel.Plane(size=(1, 2)), 0),
    ],
)
def test_shapes_have_their_sizes(scene, shape, top):
    scene.add("it", shape)
    assert seen_at(scene, 0, 0, "depth") == pytest.approx(10 - top, abs=0.01)


def test_children_follow_and_go_with_their_parent(scene):
    carrier = scene.add("carrier", xyz=(1, 0, 0))
    child = scene.add("child", BOX, parent=carrier, xyz=(0, 1, 0))
    assert seen_at(scene, 1, 1) == child.ids[0]
    carrier.remove()
    assert seen_at(scene, 1, 1) == 0
    scene.add("child", BOX)
    with raises("unknown_name", "child", "removed"):
        child.set_poses((0, 0, 0))
    scene.node("child").set_poses((1, 1, 0))
    assert seen_at(scene, 1, 1) != 0


def test_vertices_move(scene):
    vertices = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]])
    node = scene.add("cloth", oriel.Mesh(vertices, [[0, 1, 2]]))
    node.set_vertices(np.add(vertices, (0, 0, 2)))
    assert seen_at(scene, 0, 0, "depth") == pytest.approx(8)
    with raises("invalid_argument", "(3, 3)"):
        node.set_vertices(vertices[:2])


def test_materials_colors_and_lights_change(scene):
    scene.set(FLAT)
    paint = scene.add_material("paint", base_color=(0.8, 0.8, 0), ior=1)
    box = scene.add("box", BOX, material=paint)
    assert seen_at(scene, 0, 0, "linear") == pytest.approx((0.8, 0.8, 0), abs=0.03)
    box.set_colors([(0.5, 1, 1)])
    paint.set(base_color=None)
    assert seen_at(scene, 0, 0, "linear") == pytest.approx((0.5, 1, 1), abs=0.03)

    scene.set({"environment.intensity": 0})
    lamp = scene.add_light("lamp", "point", position=(0, 0, 2.25), intensity=4 * np.pi)
    assert seen_at(scene, 0, 0, "linear")[1] == pytest.approx(1, abs=0.05)
    lamp.set(enabled=np.False_)
    assert seen_at(scene, 0, 0, "linear")[1] == 0


@pytest.mark.parametrize(
    "pixels",
    [
        np.array([[[255, 0, 0], [0, 0, 255]]], np.uint8),
        np.array([[[1, 0, 0, 1], [0, 0, 1, 1]]], np.float32),
        [[[255, 0, 0], [0, 0, 255]]],
    ],
)
def test_textures(scene, pixels):
    scene.set(FLAT)
    flag = scene.add_material(
        "flag", base_color_texture={"image": scene.add_texture(pixels), "filter": "nearest"}, ior=1
    )
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    vertices = np.c_[4 * corners - 2, np.zeros(4)]
    scene.add("quad", oriel.Mesh(vertices, [[0, 1, 2], [0, 2, 3]], uv=corners), material=flag)
    assert seen_at(scene, -1, 0, "linear") == pytest.approx((1, 0, 0), abs=0.03)
    assert seen_at(scene, 1, 0, "linear") == pytest.approx((0, 0, 1), abs=0.03)


BAD_CALLS = [
    (lambda s: s.set({"msaa.sampels": 4}), "unknown_name", "msaa.samples"),
    (lambda s: s.set({"preset": "hihg"}), "invalid_argument", 'mean "high"'),
    (lambda s: s.set({"msaa.samples": 99}), "out_of_range", "msaa.samples"),
    (lambda s: s.set({"sun.direction": (1, 0)}), "invalid_argument", "sun.direction"),
    (lambda s: s.set("preset"), "invalid_argument", "dict"),
    (lambda s: s.add_material("m", roughnes=0.5), "unknown_name", "roughness"),
    (lambda s: s.add_light("l", "spott"), "invalid_argument", 'mean "spot"'),
    (lambda s: s.add("taken", BOX), "name_in_use", "taken"),
    (lambda s: s.add("\udc80", BOX), "invalid_argument", "UTF-8"),
    (lambda s: s.add("n", "box"), "invalid_argument", "shape"),
    (lambda s: s.add("n", BOX, count=-1), "out_of_range", "count"),
    (lambda s: s.add("n", BOX, count=2.5), "out_of_range", "count"),
    (lambda s: s.add("n", BOX, color=(255, 0, 0, 255)), "out_of_range", "color"),
    (lambda s: s.add("n", BOX, color=(1, 0)), "invalid_argument", "3 or 4"),
    (lambda s: s.add("n", BOX, parent="nobody"), "unknown_name", "nobody"),
    (lambda s: s.add("n", BOX, count=3, world=[0, 1]), "invalid_argument", "world"),
    (lambda s: s.add_texture(np.full((2, 2), 255.0)), "out_of_range", "0 to 1"),
    (lambda s: s.add_texture(np.zeros(4)), "invalid_argument", "(H, W, 3)"),
    (lambda s: s.commit(time=float("nan")), "out_of_range", "time"),
    (lambda s: s.capture(channels="colour"), "unknown_name", "color"),
    (lambda s: s.capture([from_above(), None]), "invalid_argument", "Camera"),
    (lambda s: s.capture_async(settings={"presett": "fast"}), "unknown_name", "preset"),
    (lambda s: s.view(from_above(), max_fps=-1), "out_of_range", "max_fps"),
    (lambda s: oriel.Sphere(-1), "out_of_range", "radius"),
    (lambda s: oriel.Box((1, 1)), "invalid_argument", "(3,)"),
    (lambda s: oriel.Mesh(np.eye(3), [[0, 1, 3]]), "out_of_range", "faces"),
    (lambda s: oriel.Mesh(np.eye(3), [[0, 1, -1]]), "out_of_range", "faces"),
    (lambda s: from_above(size=(-1, 4)), "out_of_range", "size"),
    (lambda s: oriel.Camera.look_at((1, 1, 1), (0, 0, 0), near=0), "out_of_range", "near"),
    (lambda s: oriel.Camera.from_intrinsics(np.eye(4), (4, 4)), "invalid_argument", "(3, 3)"),
]


@pytest.mark.parametrize(("call", "code", "word"), BAD_CALLS)
def test_bad_input_raises_at_the_call(scene, call, code, word):
    taken = scene.add("taken", BOX)
    with raises(code, word):
        call(scene)
    assert seen_at(scene, 0, 0) == taken.ids[0]


def test_one_number_gives_a_cube_or_a_square(scene):
    cube = scene.add("cube", oriel.Box(1))
    square = scene.add("square", oriel.Plane(3))
    assert seen_at(scene, 0.4, -0.4) == cube.ids[0]
    assert seen_at(scene, 0.6, 1.4) == square.ids[0]
    assert seen_at(scene, 1.6, 0) == 0


def test_a_node_carries_a_named_camera(scene):
    scene.add("floor", oriel.Plane(3))
    down = oriel.Camera.look_at((0, 0, 1), (0, 0, 0), size=(5, 5))
    scene.add("drone", camera=down).set_poses((0, 0, 2))
    frame = scene.capture(oriel.Framing((5, 5), camera="drone"), "depth")
    assert frame.depth[2, 2] == pytest.approx(3)


@pytest.mark.parametrize(("kind", "way"), [(oriel.Scene, "connect"), (oriel.Camera, "look_at")])
def test_a_class_with_no_constructor_says_what_makes_one(kind, way):
    with pytest.raises(TypeError, match=way):
        kind()


def test_a_wrong_keyword_is_named_with_the_nearest_right_one(scene):
    for call, message in [
        (
            lambda: scene.add("a", colour=(1, 0, 0)),
            'add() has no argument "colour"; did you mean "color"?',
        ),
        (
            lambda: oriel.Sphere(raduis=1),
            'Sphere() has no argument "raduis"; did you mean "radius"?',
        ),
        (
            lambda: oriel.connect(timout=1),
            'connect() has no argument "timout"; did you mean "timeout"?',
        ),
        (lambda: oriel.Camera.fisheye(k=1), 'fisheye() has no argument "k"'),
        (lambda: scene.commit(when=1), 'commit() has no argument "when"; it has time, cut'),
        (lambda: scene.flush(wait=True), 'flush() has no argument "wait"'),
    ]:
        with pytest.raises(TypeError) as caught:
            call()
        assert str(caught.value).startswith(message)


def test_an_error_crosses_processes(scene):
    with pytest.raises(oriel.Error) as caught:
        scene.set({"msaa.samples": 99})
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, copy.path) == ("out_of_range", caught.value.path)
    assert str(copy) == f"{copy.path}: {copy.reason}"


def test_a_diverged_body_fails_captures_of_its_world_only(scene):
    boxes = scene.add("boxes", BOX, xyz=(1, 1, 0), world=[0, 1])
    boxes.set_poses([[np.nan, 0, 0], [-1, -1, 0]])
    assert seen_at(scene, -1, -1, world=1) == boxes.ids[1]
    with raises("diverged", "boxes[0]"):
        scene.capture(from_above())
    with scene.view(from_above(), channels="id") as view:
        frame = next(view)
    assert (frame.diverged, frame.id[10, 30]) == (["boxes[0]"], boxes.ids[0])
    boxes.set_poses((0, 0, 0))
    assert seen_at(scene, 0, 0) == boxes.ids[0]


def test_names_cover_every_producer(scene):
    pair = scene.add("pair", BOX, xyz=[(-1, 0, 0), (1, 0, 0)])
    with oriel.connect(scene.address, producer="other") as other:
        single = other.add("single", BOX, xyz=(0, 1, 0))
        other.commit()
        other.flush()
        assert scene.names(scene.capture(from_above(), channels="id").id) == {
            pair.ids[0]: ("pair", 0),
            pair.ids[1]: ("pair", 1),
            single.ids[0]: ("single", 0),
        }


def test_a_node_keeps_its_scene_open_and_closing_ends_it(scene):
    node = oriel.connect(scene.address, producer="unnamed").add("box", BOX)
    node.set_poses((1, 0, 0))
    scene.close()
    scene.close()
    with raises("disconnected", "closed"):
        scene.commit()


def test_the_stubs_and_the_docstrings_cover_the_module():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    def definitions(body):
        return {n.name: n for n in body if isinstance(n, ast.ClassDef | ast.FunctionDef)}

    stubs = definitions(ast.parse(Path(oriel.__file__).with_name("_oriel.pyi").read_text()).body)
    assert set(stubs) == public(dir(oriel)) - {"GUEST", "mujoco", "pybullet"}
    for name, stub in stubs.items():
        real = getattr(oriel, name)
        assert real.__doc__, name
        if isinstance(stub, ast.ClassDef):
            assert public(definitions(stub.body)) == public(vars(real)), name
            assert all(getattr(real, member).__doc__ for member in public(vars(real))), name
