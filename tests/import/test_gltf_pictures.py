"""glTF files through the command and the Python client, as far as their pixels."""

import json
import os
import struct
from pathlib import Path

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from gltf_files import COMPONENT_TYPES, QUAD, QUAD_FACES, Gltf, encode_image, matrix, moved, z_up
from harness import run
from mesh_inputs import info

UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
# Faces what a glTF calls its front. A pixel is 0.1 m, and the origin is at (20, 20).
FRONT = oriel.Camera.orthographic((0, -10, 0), (0, 0, 0), 4.1, (41, 41))


def colored(*rgb):
    return {"pbrMetallicRoughness": {"baseColorFactor": [*rgb, 1]}, **UNLIT}


def test_a_texture_is_upright_in_the_files_own_camera(tmp_path):
    quarters = np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]])
    file = Gltf()
    texture = file.texture(encode_image(quarters.repeat(16, 0).repeat(16, 1)))
    file.quad({"pbrMetallicRoughness": {"baseColorTexture": texture}, **UNLIT})
    lens = {"yfov": np.pi / 2, "znear": 0.1}
    camera = file.add("cameras", type="perspective", perspective=lens)
    file.node(name="eye", camera=camera, translation=[0, 0, 1])
    flags = "--camera=eye", "--size=32x32", "--preset=fast", "--set=tone.curve=none"
    out = tmp_path / "out.png"
    result = run("render", file.save(tmp_path / "a.glb"), "-o", out, *flags)
    assert result.returncode == 0, result.stderr
    assert_allclose(np.asarray(Image.open(out))[8::16, 8::16], quarters, atol=2)


def test_two_primitives_are_one_object_whose_outlines_agree(tmp_path, scene):
    file = Gltf()
    left, right = (QUAD * np.float32([0.26, 0.26, 1]) + np.float32([x, 0.5, 0]) for x in (0, 0.6))
    file.node(
        file.primitive(left, QUAD_FACES, material=file.add("materials", **colored(1, 0, 0))),
        file.primitive(right, QUAD_FACES, material=file.add("materials", **colored(0, 0, 1))),
        scale=[2, 2, 2],
    )
    scene.load(file.save(tmp_path / "a.gltf"))
    black = {"background.mode": "color", "background.color": (0, 0, 0)}
    frame = scene.capture(FRONT, channels=("linear", "depth", "id"), settings=black)
    expected = np.zeros((41, 41, 3))
    expected[5:16, 15:26, 0] = expected[5:16, 27:38, 2] = 1
    assert_allclose(frame.linear, expected, atol=1e-3)
    assert_allclose(frame.depth, 10 * expected.sum(axis=2), atol=1e-4)
    assert np.array_equal(frame.id != 0, frame.depth != 0)
    assert len(np.unique(frame.id)) == 2


def test_a_mirror_keeps_the_front_and_the_back_is_not_drawn(tmp_path, scene):
    file = Gltf()
    file.quad({}, translation=[-1, 0, 0], scale=[-0.5, 0.5, 0.5])
    file.quad({}, translation=[1, 0, 0], scale=[0.5, 0.5, 0.5], rotation=[0, 1, 0, 0])
    scene.load(file.save(tmp_path / "a.glb"))
    normal = scene.capture(FRONT, channels="normal").normal
    assert_allclose(normal[20, [10, 30]], [[0, -1, 0], [0, 0, 0]], atol=1e-3)


def test_a_coloured_line_shows_in_every_copy(tmp_path, scene):
    file = Gltf()
    ends, green = np.float32([[-20, 0, 0], [20, 0, 0]]), np.float32([[0, 1, 0]] * 2)
    file.node(file.primitive(ends, COLOR_0=green, mode=1))
    scene.load(file.save(tmp_path / "a.glb"), xyz=[[0, 0, 0], [0, 0, 1]])
    frame = scene.capture(FRONT, channels=("linear", "depth"))
    assert np.flatnonzero(frame.depth[:, 20]).tolist() == [10, 20]
    assert_allclose(frame.linear[[10, 20], 20], [[0, 1, 0]] * 2, atol=1e-3)


def drawn_corners(path):
    """Every corner of every triangle of a plain file, by way of none of Oriel's code."""
    data = path.read_bytes()
    if path.suffix == ".glb":
        (size,) = struct.unpack_from("<I", data, 12)
        file, data = json.loads(data[20 : 20 + size]), data[28 + size :]
    else:
        file = json.loads(data)
        data = (path.parent / file["buffers"][0]["uri"]).read_bytes()

    def rows(index, width):
        accessor = file["accessors"][index]
        view = file["bufferViews"][accessor["bufferView"]]
        (kind,) = (
            np.dtype(k) for k, v in COMPONENT_TYPES.items() if v == accessor["componentType"]
        )
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = view.get("byteStride", width * kind.itemsize), kind.itemsize
        return np.ndarray((accessor["count"], width), kind, data, offset, strides)

    def visit(index, above):
        node = file["nodes"][index]
        keys = {"xyz": "translation", "xyzw": "rotation", "scale": "scale"}
        local = matrix(**{name: node[key] for name, key in keys.items() if key in node})
        frame = above @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else local)
        for primitive in file["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            points = moved(frame, rows(primitive["attributes"]["POSITION"], 3))
            yield points[rows(primitive["indices"], 1)[:, 0]] if "indices" in primitive else points
        for child in node.get("children", ()):
            yield from visit(child, frame)

    roots = file["scenes"][file.get("scene", 0)]["nodes"]
    return z_up(np.concatenate([points for root in roots for points in visit(root, np.eye(4))]))


def test_khronos_samples():
    if "ORIEL_TEST_DATA" not in os.environ:
        pytest.skip("ORIEL_TEST_DATA names no folder of test data")
    paths = sorted(Path(os.environ["ORIEL_TEST_DATA"]).glob("gltf/*/*.gl*"))
    assert paths
    for path in paths:
        points, report = drawn_corners(path), info(path)
        assert (report["triangles"], report["warnings"]) == (len(points) // 3, []), path
        bounds = [report["bounds"]["min"], report["bounds"]["max"]]
        expected = [points.min(axis=0), points.max(axis=0)]
        assert_allclose(bounds, expected, atol=1e-5 * np.ptp(points), err_msg=str(path))
