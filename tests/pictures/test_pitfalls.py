"""Ordinary scenes and cameras that renderers are known to get wrong."""

import numpy as np
import oriel
import pytest

from optics import DARK, MODELS, MSAA, aim, assert_same_bytes, eroded, intrinsics, shoot, turn
from solids import EYE, TARGET, add_still_life, assert_true_geometry, trace

LOOK_AT = MODELS["look_at"]


@pytest.mark.parametrize(
    ("xyz", "wxyz"),
    [
        ((np.nan, 0, 0), (1, 0, 0, 0)),
        ((0, 0, -np.inf), (1, 0, 0, 0)),
        ((0, 0, 0), (np.nan, 0, 0, 0)),
        ((0, 0, 0), (0, 0, 0, 0)),
    ],
)
def test_a_diverged_body_keeps_its_pose_and_spoils_only_its_own_world(scene, xyz, wxyz):
    good = turn((1, 1, 0), 30)[0]
    boxes = scene.add("boxes", oriel.Box((1, 2, 0.5)), xyz=TARGET, wxyz=good, world=[0, 1])
    cameras = [LOOK_AT.camera(EYE, TARGET, world=world) for world in (0, 1)]
    before = shoot(scene, cameras)
    boxes.set_poses([TARGET, xyz], wxyz=[good, wxyz])

    assert_same_bytes(shoot(scene, cameras[0]), before[0])
    with pytest.raises(oriel.Error, match=r"boxes\[1\]") as caught:
        shoot(scene, cameras)
    assert caught.value.code == "diverged"
    with scene.view(cameras[1], "depth") as view:
        frame = next(view)
    assert frame.diverged == ["boxes[1]"]
    assert_same_bytes(frame, before[1], ["depth"])

    boxes.set_poses(TARGET, wxyz=good)
    assert_same_bytes(shoot(scene, cameras[1]), before[1])


@pytest.mark.parametrize("name", ["look_at", "off_centre", "fisheye"])
def test_a_near_plane_of_zero_is_refused(name):
    with pytest.raises(oriel.Error, match="near") as caught:
        MODELS[name].camera(EYE, TARGET, near=0)
    assert caught.value.path == "camera.near"


def test_a_dot_on_the_axis_is_at_the_principal_point(scene):
    scene.add(
        "dot", oriel.Sphere(0.003), scene.add_material("glow", emissive=(1, 1, 1)), xyz=TARGET
    )
    camera = oriel.Camera.from_intrinsics(
        intrinsics(500, 500, 300, 200), (640, 480), aim(EYE, TARGET)
    )
    frame = shoot(scene, camera, DARK)
    for image in (frame.id, frame.depth, frame.color[..., 0]):
        assert np.argwhere(image).tolist() == [[200, 300]]


def test_anti_aliasing_makes_up_no_id_between_touching_bodies(scene):
    xyz = [(-0.5, 0, 0.5), (0, 0, 99), (0.5, 0, 0.5)]
    boxes = scene.add("boxes", oriel.Box((1, 1, 1)), xyz=xyz)
    assert list(boxes.ids) == [1, 2, 3]
    frame = shoot(scene, LOOK_AT.camera(EYE, TARGET), MSAA | {"fxaa.enabled": True})
    assert list(np.unique(frame.id)) == [0, 1, 3]
    assert ((frame.id[:, :-1] == 1) & (frame.id[:, 1:] == 3)).any()


@pytest.mark.parametrize("settings", [{}, MSAA], ids=["one_sample", "msaa"])
def test_every_pixel_of_a_box_on_a_floor_unprojects_onto_it(scene, settings):
    wxyz, rotation = turn((0, 0, 1), 25)
    scene.add("floor", oriel.Plane((50, 50)))
    box = scene.add("box", oriel.Box((1, 1, 1)), xyz=(0, 0, 0.5), wxyz=wxyz)
    frame = shoot(scene, LOOK_AT.camera(EYE, TARGET), settings)
    rows, columns = np.nonzero(frame.id == box.ids[0])
    assert len(rows) > 1000
    local = (
        np.linalg.inv(frame.K) @ [columns, rows, np.ones(len(rows))] * frame.depth[rows, columns]
    )
    points = local.T @ frame.world_from_camera[:3, :3].T + frame.world_from_camera[:3, 3]
    np.testing.assert_allclose(np.abs((points - (0, 0, 0.5)) @ rotation).max(1), 0.5, atol=4e-4)


@pytest.mark.parametrize(("alpha", "present"), [(0.9, True), (0.5, True), (0.45, False)])
def test_a_body_is_in_depth_and_ids_if_its_alpha_is_a_half_or_more(scene, alpha, present):
    floor = scene.add("floor", oriel.Plane((9, 9)), color=(0, 0, 1), label=1)
    ball = scene.add("ball", oriel.Sphere(1), color=(1, 0, 0, alpha), xyz=(0, 0, 2), label=2)
    frame = shoot(scene, oriel.Camera.look_at((0, 0, 10), (0, 0, 0), size=(33, 33)))
    expected = (ball.ids[0], 2, 7) if present else (floor.ids[0], 1, 10)
    assert (frame.id[16, 16], frame.label[16, 16], frame.depth[16, 16]) == pytest.approx(expected)
    red, green, blue = frame.linear[16, 16]
    assert red > green + 0.1 and blue > green + 0.02


@pytest.mark.parametrize("name", ["look_at", "fisheye"])
def test_map_coordinates_give_the_picture_of_the_origin(scene, name):
    model, frames = MODELS[name], []
    for offset in [(0, 0, 0), (4e6, 6e6, 0)]:
        solids = add_still_life(scene, offset=offset)
        lamp = scene.add_light("lamp", "point", position=np.add((0.1, -0.2, 1.7), offset))
        frames.append(shoot(scene, model.camera(EYE + offset, TARGET + offset)))
        assert_true_geometry(frames[-1], solids, model, aim(EYE + offset, TARGET + offset))
        lamp.remove()
        for node, _ in scene.names(frames[-1].id).values():
            scene.node(node).remove()
    assert np.abs(frames[0].color.astype(int) - frames[1].color).max() <= 1


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_clipping_and_shadows_are_right_at_any_scale(scene, scale):
    solids = add_still_life(scene, scale)
    to_sun = np.array([-0.6, -0.28, 0.75]) / np.linalg.norm([-0.6, -0.28, 0.75])
    scene.set({"sun.direction": -to_sun, "environment.intensity": 0})
    camera = LOOK_AT.camera(EYE * scale, TARGET * scale)
    frame = shoot(scene, camera)
    hits, _ = assert_true_geometry(frame, solids, LOOK_AT, aim(EYE * scale, TARGET * scale))

    rays = hits.points + 1e-6 * scale * hits.normal, np.broadcast_to(to_sun, hits.points.shape)
    blocked, facing = trace(solids, *rays).id != 0, hits.normal @ to_sun > 0.3
    unshadowed = shoot(scene, camera, {"shadows.enabled": False}).linear[..., 0]
    for region, share in [(facing & blocked, 0), (facing & ~blocked, 1)]:
        inner = eroded(region, 3)
        assert inner.sum() > 50
        np.testing.assert_allclose(frame.linear[inner, 0] / unshadowed[inner], share, atol=0.1)


@pytest.mark.parametrize("preset", ["balanced", "ultra"])
@pytest.mark.parametrize("teleport", [None, True])
def test_a_cube_that_jumps_leaves_no_ghost_and_a_state_has_one_picture(scene, preset, teleport):
    add_still_life(scene)
    scene.set({"preset": preset})
    camera = LOOK_AT.camera(EYE, TARGET)
    cube = scene.add("cube", oriel.Box((0.5, 0.5, 0.5)), xyz=(1, -1, 1))
    first = shoot(scene, camera)
    assert_same_bytes(shoot(scene, camera), first)

    for time in range(1, 4):
        cube.set_poses((-time / 3, -1, 1.5))
        scene.commit(time=time)
        assert (shoot(scene, camera).id != first.id).any()
    cube.set_poses((1, -1, 1), teleport=teleport)
    scene.commit(time=4)
    assert_same_bytes(shoot(scene, camera), first)


def test_which_of_two_coincident_meshes_shows_does_not_depend_on_a_third(scene):
    corners, faces = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [(0, 1, 2), (0, 2, 3)]
    scene.add("painted", oriel.Mesh(corners, faces, colors=[(1.0, 0, 0)] * 4))
    heavy = scene.add("heavy", oriel.HeightMap(np.zeros((300, 300)), (1, 1)))
    scene.add("plain", oriel.Mesh(corners, faces))
    camera = oriel.Camera.look_at((0, -1, 6), (0, 0, 0), size=(32, 32))
    shown = []
    for x in (1.7, 100):
        heavy.set_poses((x, 0, 0))
        frame = scene.capture(camera, ["color", "id"], {"geometry.lod_error": 0})
        shown.append((frame.id[16, 16], *frame.color[16, 16]))
    assert shown[0] == shown[1]
