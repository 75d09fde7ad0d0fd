"""The fixtures come from Draco's and meshoptimizer's own encoders."""

import ctypes
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gltf_files import Gltf, corners, load, refusal, z_up

SIDE = 8
X, Y = np.float32(np.indices((SIDE, SIDE)).reshape(2, -1))
POSITIONS = np.stack([X, Y, np.sin(X + Y)], axis=1)
NORMALS = np.stack([np.sin(X / SIDE), 0 * X, np.cos(X / SIDE)], axis=1)
CELLS = np.flatnonzero((X < SIDE - 1) & (Y < SIDE - 1))
FACES = np.uint32(CELLS[:, None] + [0, SIDE, 1, 1, SIDE, SIDE + 1]).reshape(-1, 3)


def check_grid(model, atol):
    """Either codec may reorder vertices and faces, and rotate a face."""
    (mesh,) = model.meshes
    positions = corners(mesh, "vertices")
    sources = (np.round(positions[:, :2]) @ [SIDE, 1]).astype(int)

    def canonical(faces):
        return sorted(np.roll(face, -face.argmin()).tolist() for face in faces)

    assert canonical(sources.reshape(-1, 3)) == canonical(FACES)
    assert_allclose(positions, POSITIONS[sources], atol=atol)
    assert_allclose(corners(mesh, "normals"), NORMALS[sources], atol=0.02)
    return mesh, sources


@pytest.fixture
def draco(tmp_path):
    rows = np.zeros(SIDE**2, [("xyz", "f4", 3), ("normal", "f4", 3), ("rgb", "u1", 3)])
    rows["xyz"], rows["normal"], rows["rgb"] = POSITIONS, NORMALS, 30 * X[:, None]
    header = [
        *("ply", "format binary_little_endian 1.0", f"element vertex {len(rows)}"),
        *(f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")),
        *(f"property uchar {name}" for name in ("red", "green", "blue")),
        *(f"element face {len(FACES)}", "property list uchar int vertex_indices", "end_header\n"),
    ]
    faces = b"".join(b"\3" + face.tobytes() for face in FACES)
    (tmp_path / "grid.ply").write_bytes("\n".join(header).encode() + rows.tobytes() + faces)
    command = ["draco_encoder", "-i", "grid.ply", "-o", "grid.drc", "-qp", "14"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    file = Gltf()
    file["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    packed = {
        "bufferView": file.view((tmp_path / "grid.drc").read_bytes()),
        "attributes": {"POSITION": 0, "NORMAL": 1, "COLOR_0": 2},
    }
    primitive = file.primitive(
        file.describe(POSITIONS),
        file.describe(FACES.ravel()),
        NORMAL=file.describe(NORMALS),
        COLOR_0=file.describe(rows["rgb"], normalized=True),
        extensions={"KHR_draco_mesh_compression": packed},
    )
    file.node(primitive)
    return file


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_draco(tmp_path, draco, name):
    mesh, sources = check_grid(load(draco.save(tmp_path / name)), atol=1e-3)
    assert_allclose(corners(mesh, "colors")[:, 0], 30 * X[sources] / 255, atol=1e-6)


def test_cut_draco_is_refused(tmp_path, draco):
    for length in range(1, draco["bufferViews"][0]["byteLength"] - 8, 29):
        draco["bufferViews"][0]["byteLength"] = length
        assert "compressed data is damaged" in refusal(draco.save(tmp_path / "a.glb"))


def meshopt(function, *arguments):
    def passed(value):
        if isinstance(value, np.ndarray):
            return ctypes.c_void_p(value.ctypes.data)
        return ctypes.c_size_t(value)

    library = ctypes.CDLL("libmeshoptimizer.so")
    return getattr(library, f"meshopt_{function}")(*map(passed, arguments))


def filtered(name, values, stride, bits):
    rows = np.zeros((len(values), stride), np.uint8)
    meshopt(f"encodeFilter{name}", rows, len(values), stride, bits, np.ascontiguousarray(values))
    return rows


def packed_view(file, rows, mode="ATTRIBUTES", **more):
    """A view of the fallback buffer, which has no data."""
    out, stride = np.zeros(1 << 16, np.uint8), rows.strides[0]
    if mode == "ATTRIBUTES":
        size = meshopt("encodeVertexBuffer", out, out.size, rows, len(rows), stride)
    else:
        encoder = "encodeIndexBuffer" if mode == "TRIANGLES" else "encodeIndexSequence"
        size = meshopt(encoder, out, out.size, np.uint32(rows), len(rows))
    index = file.view(out[:size].tobytes())
    source = {**file["bufferViews"][index], "byteStride": stride, "count": len(rows), "mode": mode}
    file["bufferViews"][index] = {
        "buffer": 1,
        "byteLength": rows.nbytes,
        **({"byteStride": stride} if mode == "ATTRIBUTES" else {}),
        "extensions": {"EXT_meshopt_compression": {**source, **more}},
    }
    return index


def meshopt_grid(mode="TRIANGLES", index_type=np.uint16):
    file = Gltf()
    file["extensionsRequired"] = ["EXT_meshopt_compression", "KHR_mesh_quantization"]
    fallback = {"EXT_meshopt_compression": {"fallback": True}}
    file.add("buffers", byteLength=1 << 20, extensions=fallback)
    # The encoder for this filter takes other arguments in later versions. It is simple enough.
    fixed_point = np.int32(np.round(POSITIONS * 4096)) & 0xFFFFFF | np.int32(-12 << 24)
    positions = packed_view(file, fixed_point, filter="EXPONENTIAL")
    octahedral = filtered("Oct", np.pad(NORMALS, [(0, 0), (0, 1)]), 4, 8)
    normals = packed_view(file, octahedral, filter="OCTAHEDRAL")
    indices = FACES.ravel().astype(index_type)
    primitive = file.primitive(
        file.describe(POSITIONS, bufferView=positions),
        file.describe(indices, bufferView=packed_view(file, indices, mode)),
        NORMAL=file.describe(np.int8(NORMALS), bufferView=normals, normalized=True),
    )
    file.node(primitive)
    return file


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
@pytest.mark.parametrize(("mode", "index_type"), [("TRIANGLES", np.uint16), ("INDICES", np.uint32)])
def test_meshopt(tmp_path, name, mode, index_type):
    check_grid(load(meshopt_grid(mode, index_type).save(tmp_path / name)), atol=1e-3)


def test_meshopt_quaternions_and_a_fallback_file_that_is_not_there(tmp_path):
    file = meshopt_grid()
    file["buffers"][0]["uri"] = "fallback.bin"
    turn = filtered("Quat", np.float32([[0, 0, 0.5**0.5, 0.5**0.5]]), 8, 16)
    view = packed_view(file, turn, filter="QUATERNION")
    rotation = file.describe(turn.view(np.int16), bufferView=view, normalized=True)
    instancing = {"attributes": {"ROTATION": rotation}}
    file["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": instancing}
    points = load(file.save(tmp_path / "a.glb")).triangles.reshape(-1, 3)
    assert_allclose(points.min(axis=0), z_up([1 - SIDE, 0, POSITIONS[:, 2].max()]), atol=2e-3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"count": 10**11}, "cannot hold"),
        ({"byteLength": 40}, "damaged"),
        ({"byteOffset": 10**6}, "its buffer"),
        ({"byteStride": 6}, "do not go with"),
        ({"filter": "QUATERNION"}, "do not go with"),
        ({"mode": "TRIANGLES"}, "do not go with"),
        ({"buffer": 1}, "buffers[1]: has no uri"),
    ],
)
def test_damaged_meshopt_is_refused(tmp_path, change, words):
    file = meshopt_grid()
    file["bufferViews"][0]["extensions"]["EXT_meshopt_compression"].update(change)
    assert words in refusal(file.save(tmp_path / "a.glb"))
