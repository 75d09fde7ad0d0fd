"""Arrays in, of any type and layout; pixels out, with no copy."""

import array
import gc

import numpy as np
import oriel
import pytest

from harness import raises
from support import from_above, seen_at

XYZ = np.array([[-1.0, 0.5, 0], [1.5, -1, 1]])
# A quarter turn about Z, then none.
WXYZ = np.array([[1.0, 0, 0, 1], [1, 0, 0, 0]])


def unaligned(a):
    packed = np.zeros(len(a), [("pad", "u1"), ("row", "f8", a.shape[1])])
    packed["row"] = a
    return packed["row"]


def read_only(a):
    return np.broadcast_to(a, a.shape)


LAYOUTS = {
    "float64": lambda a: a,
    "float32": lambda a: a.astype("f4"),
    "float16": lambda a: a.astype("f2"),
    "longdouble": lambda a: a.astype(np.longdouble),
    "big-endian": lambda a: a.astype(">f8"),
    "fortran": np.asfortranarray,
    "columns of a wider array": lambda a: np.hstack([a + 7, a, a + 9])[:, len(a.T) : -len(a.T)],
    "negative strides": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "read-only": read_only,
    "lists": lambda a: a.tolist(),
    "list of rows": list,
    "memoryview": memoryview,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("order", ["wxyz", "xyzw"])
def test_poses_of_any_layout(scene, layout, order):
    rods = scene.add("rods", oriel.Box((0.9, 0.1, 0.2)), count=2)
    quaternions = WXYZ if order == "wxyz" else WXYZ[:, [1, 2, 3, 0]]
    rods.set_poses(LAYOUTS[layout](XYZ), **{order: LAYOUTS[layout](quaternions)})
    frame = scene.capture(from_above(), channels=("id", "depth"))

    expected = np.zeros((41, 41), np.uint32)
    expected[11:20, 10] = rods.ids[0]
    expected[30, 31:40] = rods.ids[1]
    np.testing.assert_array_equal(frame.id, expected)
    assert frame.depth[30, 35] == pytest.approx(8.9)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f8"])
def test_faces_of_any_type(scene, dtype):
    faces = np.array([[0, 1, 2]], dtype)
    node = scene.add("triangle", oriel.Mesh([[0, 0, 0], [2, 0, 0], [0, 2, 0]], faces))
    assert seen_at(scene, 0.5, 0.5) == node.ids[0]
    assert seen_at(scene, 1.5, 1.5) == 0


def test_one_row_stands_for_all(scene):
    node = scene.add("pair", oriel.Box((1, 1, 1)), xyz=XYZ, scale=0.5)
    assert node.count == 2
    node.set_scales(array.array("f", [0.5, 0.5, 4]))
    assert seen_at(scene, -1, 0.5, "depth") == pytest.approx(8)
    assert seen_at(scene, 1.5, -1, "depth") == pytest.approx(7)


def test_arrays_are_copied_at_the_call(scene):
    node = scene.add("box", oriel.Box((0.5, 0.5, 0.5)))
    xyz = np.array([[1, 1, 0]], "f4")
    node.set_poses(xyz)
    xyz[:] = -1
    assert seen_at(scene, 1, 1) == node.ids[0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"xyz": np.zeros((4, 3))}, ["xyz", "(5, 3)", "(4, 3)"]),
        ({"xyz": np.zeros((3, 5))}, ["xyz", "(5, 3)", "(3, 5)"]),
        ({"xyz": np.zeros(15)}, ["xyz", "(5, 3)", "15"]),
        ({"xyz": np.zeros((5, 3, 1))}, ["xyz", "(5, 3, 1)"]),
        ({"xyz": []}, ["xyz", "(5, 3)"]),
        ({"xyz": 1.0}, ["xyz", "(5, 3)"]),
        ({"xyz": [[0, 0, 0], [0, 0]]}, ["xyz"]),
        ({"xyz": "abc"}, ["xyz", "str"]),
        ({"xyz": np.zeros((5, 3), complex)}, ["xyz", "complex"]),
        ({"wxyz": np.ones((5, 3))}, ["wxyz", "(5, 4)"]),
        ({"wxyz": (1, 0, 0, 0), "xyzw": (0, 0, 0, 1)}, ["not both"]),
        ({"xyz": np.zeros((5, 3)), "teleport": [True, False]}, ["teleport", "(5,)"]),
    ],
)
@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")
def test_a_wrong_array_raises_and_changes_nothing(scene, arguments, words):
    node = scene.add("five", oriel.Box((0.5, 0.5, 0.5)), count=5, xyz=(1, 1, 0))
    with raises("invalid_argument", *words):
        node.set_poses(**arguments)
    assert seen_at(scene, 1, 1) in node.ids


def test_channels_have_their_shapes_and_types(scene):
    scene.add("box", oriel.Box((1, 1, 1)), label=7)
    channels = {
        "color": ((30, 40, 3), np.uint8),
        "linear": ((30, 40, 3), np.float32),
        "depth": ((30, 40), np.float32),
        "id": ((30, 40), np.uint32),
        "label": ((30, 40), np.uint32),
        "normal": ((30, 40, 3), np.float32),
    }
    frame = scene.capture(from_above((40, 30)), channels=channels)
    for name, (shape, dtype) in channels.items():
        pixels = getattr(frame, name)
        assert (type(pixels), pixels.shape, pixels.dtype) == (np.ndarray, shape, dtype)
        assert pixels.flags.c_contiguous and pixels.flags.aligned
        assert np.shares_memory(pixels, getattr(frame, name))
    assert frame.label[15, 20] == 7
    np.testing.assert_allclose(frame.normal[15, 20], (0, 0, 1), atol=1e-3)

    clear = scene.capture(from_above(), settings={"background.mode": "transparent"})
    assert (clear.color[0, 0, 3], clear.color[20, 20, 3]) == (0, 255)
    with raises("invalid_argument", "depth", "channels"):
        _ = clear.depth


@pytest.mark.parametrize("shared", ["1", "0"])
def test_pixels_stay_valid_while_they_are_held(monkeypatch, shared):
    monkeypatch.setenv("ORIEL_SHARED_MEMORY", shared)
    with oriel.local() as scene:
        box = scene.add("box", oriel.Box((9, 9, 2)))
        held = []
        # More than the daemon will lend at once.
        for k in range(150):
            box.set_poses((0, 0, k / 100))
            depth = scene.capture(from_above((160, 160)), channels="depth").depth
            if k % 3:
                held.append((k, depth[1:]))
            else:
                depth[:] = -1
        assert (scene.status()["bytes_shared"] > 0) == (shared == "1")
    del scene, box, depth
    gc.collect()
    for k, depth in held:
        np.testing.assert_allclose(depth, 9 - k / 100, rtol=1e-5)


def test_frames_that_are_let_go_give_their_memory_back():
    with oriel.local() as scene:
        for _ in range(100):
            scene.capture(from_above((256, 256)), channels="depth")
        assert scene.statistics()["bytes_received"] < 256 * 256 * 4
