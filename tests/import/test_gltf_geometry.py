import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gltf_files import QUAD, QUAD_FACES, TRIANGLE, Gltf, corners, load, matrix, moved, z_up

SIX = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 1], [1, 1, 2], [0, 2, 4], [1, 2, 8]])
UP = np.float32([[0, 0, 1]] * 6)
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]  # about Z


@pytest.mark.parametrize(
    ("mode", "indices", "faces"),
    [
        (4, None, [[0, 1, 2], [3, 4, 5]]),
        (4, np.uint8([5, 1, 2]), [[5, 1, 2]]),
        (5, None, [[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]]),
        (5, np.uint16([0, 1, 2, 2, 3, 3, 4, 5]), [[0, 1, 2], [3, 5, 4]]),
        (6, np.uint32([1, 3, 4, 2]), [[1, 3, 4], [1, 4, 2]]),
    ],
)
def test_lists_strips_and_fans_keep_their_winding(tmp_path, mode, indices, faces):
    file = Gltf()
    file.node(file.primitive(SIX, indices, NORMAL=UP, mode=mode))
    model = load(file.save(tmp_path / "a.glb"))
    assert_allclose(model.triangles, z_up(SIX[faces]), atol=1e-12)
    assert len(model.meshes[0]["vertices"]) == 3 * len(np.unique(faces))


def test_a_mesh_without_normals_is_flat_even_across_a_slight_fold(tmp_path):
    folded = QUAD.copy()
    folded[3, 2] = 0.1
    file = Gltf()
    file.node(file.primitive(folded, QUAD_FACES, TANGENT=np.float32([[1, 0, 0, 1]] * 4)))
    (mesh,) = load(file.save(tmp_path / "a.glb")).meshes
    tilted = np.array([0.05, -0.05, 1]) / np.linalg.norm([0.05, -0.05, 1])
    assert_allclose(corners(mesh, "normals"), [[0, 0, 1]] * 3 + [tilted] * 3, atol=1e-6)
    assert mesh["tangents"] == []


def test_interleaved_and_quantised_attributes(tmp_path):
    rows = np.zeros(3, [("xyz", "i2", 4), ("normal", "i1", 4), ("uv", "u2", 2), ("rgb", "u1", 4)])
    rows["xyz"][:, :3] = [[-300, 0, 0], [100, 0, 0], [0, 200, 32767]]
    rows["normal"] = [-128, 0, 127, 9]
    rows["uv"] = [65535, 13107]
    rows["rgb"] = [255, 51, 0, 9]
    file = Gltf()
    file["extensionsRequired"] = ["KHR_mesh_quantization"]
    view = file.view(rows.tobytes(), byteStride=rows.itemsize)

    def field(name, **more):
        offset = rows.dtype.fields[name][1]
        return file.describe(rows[name][:, :3], bufferView=view, byteOffset=offset, **more)

    names = {"NORMAL": "normal", "TEXCOORD_0": "uv", "COLOR_0": "rgb"}
    fractions = {key: field(name, normalized=True) for key, name in names.items()}
    tangents = np.float32([[0, 1, 0, -1]] * 3)
    file.node(file.primitive(field("xyz"), TANGENT=tangents, **fractions))
    (mesh,) = load(file.save(tmp_path / "a.gltf")).meshes
    assert_array_equal(corners(mesh, "vertices"), rows["xyz"][:, :3])
    assert_array_equal(corners(mesh, "normals"), [[-1, 0, 1]] * 3)
    assert_array_equal(corners(mesh, "tangents"), tangents)
    assert_allclose(mesh["uv"][0], [1, 0.2] * 3, rtol=1e-6)
    assert_allclose(mesh["colors"], [1, 0.2, 0, 1] * 3, rtol=1e-6)


def sparse(file, rows, values):
    return {
        "count": len(rows),
        "indices": {"bufferView": file.view(bytes(rows)), "componentType": 5121},
        "values": {"bufferView": file.view(values.tobytes())},
    }


def test_sparse_accessors_with_and_without_a_view(tmp_path):
    file = Gltf()
    positions = file.accessor(TRIANGLE, sparse=sparse(file, [1], np.float32([7, 8, 9])))
    indices = file.describe(np.uint16([0, 0, 0]), sparse=sparse(file, [0, 2], np.uint16([2, 1])))
    file.node(file.primitive(positions, indices))
    expected = z_up([[TRIANGLE[2], TRIANGLE[0], [7, 8, 9]]])
    assert_allclose(load(file.save(tmp_path / "a.glb")).triangles, expected, atol=1e-12)


def test_any_node_matrix_is_kept(tmp_path):
    random = np.random.default_rng(1)
    matrices = [np.eye(4) for _ in range(40)]
    for index, each in enumerate(matrices):
        each[:3] = random.normal(size=(3, 4))  # sheared, and mirrored half of the time
        if index % 2:
            each[:] = matrix(each[:3, 3], random.normal(size=4), random.normal(size=3))
        each[:3, : max(0, index % 7 - 3)] = 0  # flattened along up to three axes
    file = Gltf()
    child = {"translation": [1, 2, 3], "rotation": QUARTER_TURN, "scale": [2, -1, 3]}
    for each in matrices:
        below = file.node(file.primitive(TRIANGLE), root=False, **child)
        file.node(matrix=each.T.ravel().tolist(), children=[below])
    in_parent = [[1, 2, 3], [1, 4, 3], [3, 2, 12]]
    expected = [z_up(moved(each, in_parent)) for each in matrices]
    assert_allclose(load(file.save(tmp_path / "a.glb")).triangles, expected, atol=1e-3)


def test_only_the_default_scene_is_shown_in_the_unit_asked_for(tmp_path):
    file = Gltf()
    file.node(file.primitive(QUAD, QUAD_FACES))
    file["scene"] = file.add("scenes", nodes=[file.node(file.primitive(TRIANGLE), root=False)])
    model = load(file.save(tmp_path / "a.glb"), "", 0.01)
    assert_allclose(model.triangles, [0.01 * z_up(TRIANGLE)], atol=1e-9)


def test_morph_targets_take_the_nodes_weights_before_the_meshes(tmp_path):
    file = Gltf()
    targets = [{"POSITION": file.accessor(np.float32([step] * 3))} for step in np.eye(3)[:2]]
    file.node(file.primitive(TRIANGLE, targets=targets))
    file["meshes"][0]["weights"] = [0.5, 0]
    file.node(mesh=0, weights=[1, -2])
    expected = z_up([np.add(TRIANGLE, [0.5, 0, 0]), np.add(TRIANGLE, [1, -2, 0])])
    assert_allclose(load(file.save(tmp_path / "a.glb")).triangles, expected, atol=1e-6)


def test_a_skin_follows_its_joints_and_not_its_node(tmp_path):
    file = Gltf()
    tip = file.node(root=False, translation=[1, 0, 0], rotation=QUARTER_TURN)
    base = file.node(translation=[0, 0, 5], children=[tip])
    binds = np.float32([np.eye(4).ravel(), matrix([-1, 0, 0]).T.ravel()])
    skin = file.add("skins", joints=[base, tip], inverseBindMatrices=file.accessor(binds))
    primitive = file.primitive(
        np.float32([[0, 0, 0], [2, 0, 0], [2, 1, 0]]),
        NORMAL=np.float32([[0, 1, 0]] * 3),
        JOINTS_0=np.uint8([[0, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]),
        WEIGHTS_0=np.float32([[1, 0, 0, 0], [1, 0, 0, 0], [0.5, 0, 0, 0]]),
        JOINTS_1=np.uint16([[0, 0, 0, 1]] * 3),
        WEIGHTS_1=np.float32([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0.5]]),
    )
    file.node(primitive, skin=skin, translation=[100, 0, 0])
    path = tmp_path / "a.glb"
    model = load(file.save(path))
    assert_allclose(model.triangles, z_up([[[0, 0, 5], [1, 1, 5], [1, 1, 5]]]), atol=1e-6)
    normals = [[0, 1, 0], [-1, 0, 0], [-(0.5**0.5), 0.5**0.5, 0]]
    assert_allclose(corners(model.meshes[0], "normals"), normals, atol=1e-6)

    del file["skins"][0]["inverseBindMatrices"]
    assert_allclose(load(file.save(path)).triangles[0, 1], z_up([1, 2, 5]), atol=1e-6)


def test_gpu_instances_move_within_their_node(tmp_path):
    file = Gltf()
    turns = np.int16([[0, 0, 0, 32767], [0, 0, 32767, 0]])
    attributes = {
        "TRANSLATION": file.accessor(np.float32([[0, 0, 0], [5, 0, 0]])),
        "ROTATION": file.accessor(turns, normalized=True),
    }
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    file.node(file.primitive(TRIANGLE), scale=[2, 2, 2], extensions=extensions)
    expected = 2 * z_up([TRIANGLE, TRIANGLE * [-1, -1, 1] + [5, 0, 0]])
    assert_allclose(load(file.save(tmp_path / "a.glb")).triangles, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("mode", "lines"),
    [(1, [[0, 1], [2, 3]]), (2, [[0, 1], [1, 2], [2, 3], [3, 0]]), (3, [[0, 1], [1, 2], [2, 3]])],
)
def test_lines_are_round_cylinders_from_end_to_end(tmp_path, mode, lines):
    file = Gltf()
    file.node(file.primitive(SIX[:4], mode=mode), scale=[3, 4, 6])
    model = load(file.save(tmp_path / "a.glb"))
    node = model["nodes"][-1]
    radius, _, half = node["half_extents"]
    assert radius == pytest.approx(0.002 * 13)
    for transform, line in zip(model.transforms(node), lines, strict=True):
        ends = moved(transform, [[0, 0, -half], [0, 0, half]])
        expected = z_up(SIX[line] * [3, 4, 6])
        assert any(np.allclose(way, expected, atol=1e-5) for way in (ends, ends[::-1]))
        assert_allclose(np.linalg.norm(transform[:3, :2], axis=0), 1)


def test_points_are_coloured_spheres_sized_from_the_whole_model(tmp_path):
    colors = np.float32([[1, 0, 0], [0, 1, 0], [0, 0, 1]])
    file = Gltf()
    file.node(file.primitive(QUAD, QUAD_FACES), scale=[30, 40, 1])
    file.node(file.primitive(TRIANGLE * np.float32([1, 1, 0]), COLOR_0=colors, mode=0))
    model = load(file.save(tmp_path / "a.glb"))
    node = model["nodes"][-1]
    assert_allclose(node["half_extents"], 0.01 * 100)
    centres = [transform[:3, 3] for transform in model.transforms(node)]
    assert_allclose(centres, [[0, 0, 0], [1, 0, 0], [0, 0, 2]], atol=1e-9)
    assert_array_equal(np.reshape(node["tints"], (3, 4))[:, :3], colors)
    assert model["materials"][node["material"]]["shading_model"] == "unlit"


def test_cameras_look_along_minus_z_with_y_up(tmp_path):
    file = Gltf()
    lens = {"yfov": np.pi / 2, "aspectRatio": 2, "znear": 0.5}
    box = {"xmag": 4, "ymag": 4, "znear": 1, "zfar": 9}
    wide = file.add("cameras", name="wide", type="perspective", perspective=lens)
    file.node(camera=wide, translation=[1, 2, 3], scale=[5, 5, 5])
    file.node(name="plan", camera=file.add("cameras", type="orthographic", orthographic=box))
    cameras = load(file.save(tmp_path / "a.glb"))["cameras"]
    pose = [[1, 0, 0, 1], [0, 0, 1, -3], [0, -1, 0, 2], [0, 0, 0, 1]]
    assert_allclose(cameras["wide"]["pose"], np.ravel(pose), atol=1e-12)
    assert_allclose(cameras["wide"]["K"], [360, 0, 719.5, 0, 360, 359.5, 0, 0, 1])
    assert cameras["wide"]["clip"] == [0.5, None]
    assert (cameras["plan"]["size"], cameras["plan"]["clip"]) == ([720, 720], [1, 9])
    assert cameras["plan"]["K"][0] == 720 / 8


def test_lights_keep_their_units_and_ride_on_their_nodes(tmp_path):
    file = Gltf()
    lights = [
        {"name": "spot", "type": "spot", "spot": {}, "intensity": 40, "color": [1, 0.5, 0]},
        {"name": "bulb", "type": "point", "range": 7},
    ]
    file["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    for index in range(2):
        file.node(translation=[1, 2, 3], extensions={"KHR_lights_punctual": {"light": index}})
    model = load(file.save(tmp_path / "a.glb"))
    spot, bulb = model["lights"]["spot"], model["lights"]["bulb"]
    (frame,) = model.transforms(model["nodes"][spot["node"]])
    assert_allclose(moved(frame, spot["position"]), [1, -3, 2])
    assert_allclose(frame[:3, :3] @ spot["direction"], [0, 1, 0], atol=1e-12)
    assert (spot["intensity"], spot["color"], spot["range"]) == (40, [1, 0.5, 0], 0)
    assert (spot["inner_angle"], spot["outer_angle"]) == (0, pytest.approx(45))
    assert (bulb["kind"], bulb["intensity"], bulb["range"]) == ("point", 1, 7)


def test_points_are_as_wide_as_their_spacing(tmp_path):
    x, y = np.meshgrid(*[np.linspace(0, 1, 100)] * 2)
    file = Gltf()
    points = np.float32([x.ravel(), y.ravel(), 0 * x.ravel()]).T
    file.node(file.primitive(points, mode=0), scale=[3, 3, 3])
    node = load(file.save(tmp_path / "a.glb"))["nodes"][-1]
    assert node["half_extents"] == pytest.approx([3 / 100 / 2] * 3)
