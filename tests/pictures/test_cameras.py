"""Every kind of camera, against analytic solids and against OpenCV."""

import copy
import pickle

import numpy as np
import oriel
import pytest

from optics import DARK, MODELS, MSAA, Model, aim, assert_same_bytes, intrinsics, rigid, shoot, turn
from solids import EYE, TARGET, add_still_life, assert_true_geometry

POSE = aim(EYE, TARGET)
# OpenCV has no orthographic camera, ignores skew, and sees nothing behind a fisheye.
IN_OPENCV = [name for name in MODELS if name not in ("orthographic", "skewed", "wide_fisheye")]


@pytest.mark.parametrize("name", MODELS)
def test_depth_ids_normals_and_points_are_those_of_the_solids(scene, name):
    model, solids = MODELS[name], add_still_life(scene)
    frame = shoot(scene, model.camera(EYE, TARGET))
    np.testing.assert_allclose(frame.K, model.K, atol=1e-9)
    np.testing.assert_allclose(frame.world_from_camera, POSE, atol=1e-12)
    hits, clear = assert_true_geometry(frame, solids, model, POSE)

    seen = frame.depth != 0
    errors = np.linalg.norm(oriel.point_cloud(frame) - hits.points[seen], axis=1)
    assert (errors <= 1e-4 * hits.distance[seen])[clear[seen]].all()


def opencv_pixels(model, points):
    cv2 = pytest.importorskip("cv2", reason="OpenCV is the reference for this test")
    camera_from_world = np.linalg.inv(POSE)
    rvec = cv2.Rodrigues(camera_from_world[:3, :3])[0]
    tvec = camera_from_world[:3, 3].copy()
    project = cv2.fisheye.projectPoints if model.kind == "fisheye" else cv2.projectPoints
    distortion = np.array(model.distortion or (0, 0, 0, 0), float)
    return project(points.reshape(-1, 1, 3), rvec, tvec, model.K, distortion)[0].reshape(-1, 2)


@pytest.mark.parametrize("name", IN_OPENCV)
def test_opencv_projects_a_point_cloud_back_onto_its_pixels(scene, name):
    model = MODELS[name]
    add_still_life(scene)
    frame = shoot(scene, model.camera(EYE, TARGET))
    pixels = model.pixels()[frame.depth != 0]
    assert len(pixels) > 5000
    np.testing.assert_allclose(opencv_pixels(model, oriel.point_cloud(frame)), pixels, atol=1e-3)


def photograph_dots(scene, model):
    """Glowing dots all over the picture: their places in the world, the pixels that our formulas
    aimed them at, and the centroids of their light."""
    random = np.random.default_rng(1)
    cells = model.pixels()[7:-7:14, 7:-7:14].reshape(-1, 2)
    pixels = cells + random.uniform(-0.5, 0.5, cells.shape)
    distances = random.uniform(2, 9, (len(cells), 1))

    def behind(pixels):
        origins, directions = model.rays(POSE, pixels)
        return origins + distances * directions

    # Each is a fan of triangles that should look like a disc, however the lens stretches it.
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    rims = [behind(pixels + 2.5 * np.array([np.cos(a), np.sin(a)])) for a in angles]
    fan = np.array([(0, 1 + k, 1 + (k + 1) % 12) for k in range(12)])
    vertices = np.stack([behind(pixels), *rims], axis=1).reshape(-1, 3)
    faces = (fan + 13 * np.arange(len(cells))[:, None, None]).reshape(-1, 3)
    glow = scene.add_material("glow", emissive=(1, 1, 1))
    scene.add("dots", oriel.Mesh(vertices, faces), material=glow)

    settings = DARK | MSAA | {"geometry.lod_error": 0}
    light = shoot(scene, model.camera(EYE, TARGET), settings).linear[..., 0]
    centroids = []
    for x, y in cells.astype(int):
        window = np.s_[y - 6 : y + 7, x - 6 : x + 7]
        weights = light[window].ravel()
        centroids.append(weights @ model.pixels()[window].reshape(-1, 2) / weights.sum())
    return behind(pixels), pixels, np.array(centroids)


@pytest.mark.parametrize("name", MODELS)
def test_dots_appear_within_a_tenth_of_a_pixel(scene, name):
    _, pixels, centroids = photograph_dots(scene, MODELS[name])
    assert np.linalg.norm(centroids - pixels, axis=1).max() < 0.1
    assert np.abs((centroids - pixels).mean(axis=0)).max() < 0.02


@pytest.mark.parametrize("name", IN_OPENCV)
def test_dots_appear_where_opencv_projects_them(scene, name):
    points, _, centroids = photograph_dots(scene, MODELS[name])
    assert np.linalg.norm(centroids - opencv_pixels(MODELS[name], points), axis=1).max() < 0.1


@pytest.mark.parametrize(
    "size", [(1, 1), (1, 37), (37, 1), (3, 2), (257, 3), (16384, 2), (2, 16384)]
)
def test_any_size(scene, size):
    model = Model("from_intrinsics", size, intrinsics(*np.multiply(size, 2), 0.25, 0.25))
    scene.add("floor", oriel.Plane((99, 99)))
    frame = shoot(scene, model.camera(EYE, TARGET))
    directions = model.rays(POSE)[1]
    depth = -EYE[2] / directions[..., 2] * (directions @ POSE[:3, 2])
    np.testing.assert_allclose(frame.depth, depth, rtol=1e-4)
    assert frame.color.shape == (size[1], size[0], 3) and frame.color.min() > 100


@pytest.mark.parametrize("settings", [{}, MSAA], ids=["one_sample", "msaa"])
def test_a_list_of_mixed_cameras_gives_the_bytes_of_each_alone(scene, settings):
    add_still_life(scene)
    cameras = [model.camera(EYE, TARGET) for model in MODELS.values()]
    for k, size in enumerate([(64, 48), (33, 71), (64, 48), (1, 1), (64, 48), (200, 9)]):
        cameras.insert(2 * k, oriel.Camera.look_at(EYE * (1 + k / 3), TARGET, 30 + 9 * k, size))
    frames = shoot(scene, cameras, settings)
    assert [frame.camera for frame in frames] == cameras
    assert {frame.step for frame in frames} == {1}
    for camera, frame, again in zip(
        cameras, frames, shoot(scene, cameras[::-1], settings)[::-1], strict=True
    ):
        assert_same_bytes(frame, again)
        assert_same_bytes(frame, shoot(scene, camera, settings))


@pytest.mark.parametrize("name", ["off_centre", "orthographic", "fisheye"])
def test_a_camera_rides_on_a_chain_of_nodes(scene, name):
    model, solids = MODELS[name], add_still_life(scene)
    base = scene.add("base")
    wrist_wxyz, wrist_rotation = turn((0, 1, 0), 12)
    wrist = scene.add("wrist", parent=base, xyz=(0.2, 0, 0.5), wxyz=wrist_wxyz)
    camera = model.camera((0.1, 0, 0), (1, 0, -0.2), parent=wrist)
    for degrees, xyz in [(110, (1.3, -3.6, 1.5)), (-20, (-4, 1.2, 1.9))]:
        wxyz, rotation = turn((0, 0, 1), degrees)
        base.set_poses(xyz, wxyz=wxyz)
        frame = shoot(scene, camera)
        pose = rigid(rotation, xyz) @ rigid(wrist_rotation, (0.2, 0, 0.5))
        pose = pose @ aim((0.1, 0, 0), (1, 0, -0.2))
        np.testing.assert_allclose(frame.world_from_camera, pose, atol=1e-6)
        assert_true_geometry(frame, solids, model, pose)


def test_a_scaled_carrier_moves_a_camera_but_leaves_depth_in_metres(scene):
    scene.add("floor", oriel.Plane((9, 9)))
    rig = scene.add("rig", xyz=(0, 0, 1), scale=3)
    frame = shoot(scene, oriel.Camera.look_at((0, 0, 1), (0, 0, 0), 20, (8, 8), parent=rig))
    np.testing.assert_allclose(frame.depth, 4, rtol=1e-4)


@pytest.mark.parametrize("padding", [4, 6])
def test_coefficients_may_be_padded_as_opencv_calibrates_them(padding):
    model = MODELS["rational"]
    padded = np.r_[model.distortion, np.zeros(padding)][None]
    assert oriel.Camera.from_intrinsics(
        model.K, model.size, POSE, padded
    ) == oriel.Camera.from_intrinsics(model.K, model.size, POSE, model.distortion)
    padded[0, -1] = 0.01
    with pytest.raises(oriel.Error, match="thin prism and tilt"):
        oriel.Camera.from_intrinsics(model.K, model.size, POSE, padded)


@pytest.mark.parametrize("options", [{}, {"near": 0.2, "far": 7, "parent": "wrist", "world": 3}])
def test_a_camera_can_be_copied_and_sent_to_another_process(options):
    cameras = [model.camera(EYE, TARGET, **options) for model in MODELS.values()]
    assert pickle.loads(pickle.dumps(cameras)) == copy.deepcopy(cameras) == cameras


def test_a_rotation_typed_to_three_decimals_is_made_exact(scene):
    scene.add("ball", oriel.Sphere(0.5))
    exact = oriel.Camera.look_at(eye=(3, -4, 2), target=(0, 0, 0), size=(8, 8))
    typed = oriel.Camera.from_intrinsics(exact.K, (8, 8), np.round(exact.world_from_camera, 3))
    rotation = scene.capture(typed, channels=("id",)).world_from_camera[:3, :3]
    np.testing.assert_allclose(rotation @ rotation.T, np.eye(3), atol=1e-8)
    np.testing.assert_allclose(rotation, exact.world_from_camera[:3, :3], atol=2e-3)
