"""The PyBullet adapter, against getCameraImage."""

import numpy as np
import oriel
import pytest

p = pytest.importorskip("pybullet")
pybullet_data = pytest.importorskip("pybullet_data")

SIZE = (200, 150)
NEAR, FAR = 0.1, 30


@pytest.fixture(autouse=True)
def client():
    number = p.connect(p.DIRECT)
    p.setAdditionalSearchPath(pybullet_data.getDataPath())
    p.setGravity(0, 0, -9.8)
    yield number
    p.disconnect(number)


def step(count):
    for _ in range(count):
        p.stepSimulation()


def solid(kind, at, mass=1, color=(0.8, 0.2, 0.1, 1), **size):
    shown = {"length" if name == "height" else name: value for name, value in size.items()}
    visual = p.createVisualShape(kind, rgbaColor=color, **shown)
    turn = p.getQuaternionFromEuler((0.4, 0.7, 0.2))
    return p.createMultiBody(mass, p.createCollisionShape(kind, **size), visual, at, turn)


def look(mirror, eye=(2.4, -2.4, 1.9), channels=("depth", "id")):
    view = p.computeViewMatrix(eye, (0, 0, 0.4), (0, 0, 1))
    lens = p.computeProjectionMatrixFOV(45, SIZE[0] / SIZE[1], NEAR, FAR)
    flags = p.ER_SEGMENTATION_MASK_OBJECT_AND_LINKINDEX
    *_, buffer, objects = p.getCameraImage(*SIZE, view, lens, flags=flags)
    depth = FAR * NEAR / (FAR - (FAR - NEAR) * np.reshape(buffer, SIZE[::-1]))
    # That renderer samples each pixel at its lower left corner.
    camera = mirror.camera(view, lens, SIZE)
    K = np.add(camera.K, [[0, 0, 0.5], [0, 0, -0.5], [0, 0, 0]])
    camera = oriel.Camera.from_intrinsics(K, SIZE, camera.world_from_camera, far=camera.far)
    return mirror.scene.capture(camera, channels), depth, np.reshape(objects, SIZE[::-1])


def assert_agrees(mirror, share=0.99, **where):
    frame, depth, objects = look(mirror, **where)
    same = mirror.segmentation(frame.id) == objects
    assert same.mean() >= share
    assert np.where(frame.id == 0, objects < 0, abs(frame.depth - depth) < 0.03).mean() >= share
    for shown in np.unique(objects):
        assert (objects == shown).sum() < 40 or same[objects == shown].mean() > 0.8, shown
    return set(np.unique(mirror.bodies(frame.id)))


def test_primitives_meshes_and_robots_are_where_pybullet_draws_them(scene):
    p.loadURDF("plane.urdf")
    solid(p.GEOM_BOX, (-1, -1, 0.6), halfExtents=(0.1, 0.2, 0.3))
    solid(p.GEOM_SPHERE, (0, -1.2, 0.5), radius=0.2)
    solid(p.GEOM_CYLINDER, (1, -0.6, 0.5), radius=0.15, height=0.4)
    solid(p.GEOM_CAPSULE, (1.2, 0.4, 0.5), radius=0.1, height=0.4)
    p.loadURDF("duck_vhacd.urdf", (0.4, -0.5, 0.3), globalScaling=4)
    p.loadURDF("r2d2.urdf", (-0.9, 0.3, 0.5))
    arm = p.loadURDF("kuka_iiwa/model.urdf", (0.2, 0.8, 0))
    mirror = oriel.pybullet.Mirror(scene=scene)
    step(60)
    for joint in range(7):
        p.resetJointState(arm, joint, 0.3 + 0.1 * joint)
    mirror.sync(time=0.25)
    assert assert_agrees(mirror) >= set(range(8))
    assert scene.capture(oriel.Framing((8, 8)), "id").time == 0.25


def test_mjcf_capsules_lie_between_their_ends(scene):
    (ant,) = p.loadMJCF("mjcf/ant.xml")
    p.resetBasePositionAndOrientation(ant, (0, 0, 0.5), p.getQuaternionFromEuler((0.3, 0, 0.5)))
    assert assert_agrees(oriel.pybullet.Mirror(scene=scene), share=0.98) == {-1, ant}


def test_bodies_come_go_and_change_colour(scene):
    mirror = oriel.pybullet.Mirror(scene=scene)
    mirror.sync()
    boxes = [solid(p.GEOM_BOX, (x, 0, 0.4), halfExtents=(0.2, 0.2, 0.2)) for x in (-1, 0, 1)]
    mirror.sync()
    assert assert_agrees(mirror) == {-1, *boxes}
    ids = set(np.unique(look(mirror)[0].id))

    p.removeBody(boxes[0])
    p.changeVisualShape(boxes[1], -1, rgbaColor=(0, 0, 1, 1))
    mirror.sync()
    assert assert_agrees(mirror) == {-1, *boxes[1:]}
    frame = look(mirror, channels=("color", "id"))[0]
    assert set(np.unique(frame.id)) < ids
    strongest = [frame.color[mirror.bodies(frame.id) == box].mean(0).argmax() for box in boxes[1:]]
    assert strongest == [2, 0]

    p.removeBody(boxes[2])
    assert solid(p.GEOM_CYLINDER, (0.8, 0.5, 0.4), radius=0.3, height=0.6) == boxes[2]
    mirror.sync()
    assert_agrees(mirror)
    p.resetSimulation()
    mirror.sync()
    assert assert_agrees(mirror) == {-1}
    mirror.remove()
    usual = {"background.intensity": 1}
    sky = oriel.Framing((4, 4))
    assert (scene.capture(sky).color == scene.capture(sky, settings=usual).color).all()
    oriel.pybullet.Mirror(scene=scene)


def test_a_height_field_shows_under_the_bodies_that_stand_on_it(scene):
    heights = np.random.default_rng(0).uniform(0, 0.4, (6, 11))
    shape = p.createCollisionShape(
        p.GEOM_HEIGHTFIELD,
        meshScale=(0.2, 0.4, 1),
        heightfieldData=heights.ravel().tolist(),
        numHeightfieldRows=11,
        numHeightfieldColumns=6,
    )
    ground = p.createMultiBody(0, shape, basePosition=(3, 0, 1))
    box = solid(p.GEOM_BOX, (3, 0, 1.1), halfExtents=(0.3, 0.3, 0.2))
    mirror = oriel.pybullet.Mirror(scene=scene)
    p.removeBody(box)
    mirror.sync()
    frame = scene.capture(
        oriel.Camera.orthographic((3, 0, 5), (3, 0, 0), 2.2, (11, 11)), ("depth", "id")
    )
    # Pixels lie on the samples, and the field is centred on the middle of its heights.
    inner = np.s_[-3:0:-2, 1:-1]
    expected = 1 + heights[1:-1, 1:-1] - (heights.min() + heights.max()) / 2
    assert 5 - frame.depth[inner] == pytest.approx(expected, abs=0.005)
    assert (mirror.bodies(frame.id)[inner] == ground).all()


def test_a_mesh_file_keeps_its_texture(scene):
    p.createMultiBody(0, -1, p.createVisualShape(p.GEOM_MESH, fileName="duck.obj"))
    frame = look(oriel.pybullet.Mirror(scene=scene), channels=("color", "id"))[0]
    red, green, blue = np.median(frame.color[frame.id != 0], axis=0)
    assert min(red, green) > blue + 80


def test_a_frame_carries_what_pybullet_does_not_reveal(scene):
    corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
    shape = p.createCollisionShape(p.GEOM_MESH, vertices=corners)
    body = p.createMultiBody(1, shape, -1, (0, 0, 2), baseInertialFramePosition=(0.2, 0.2, 0.2))
    with pytest.warns(UserWarning, match="made from arrays"):
        mirror = oriel.pybullet.Mirror(scene=scene)
    camera = oriel.Camera.from_intrinsics(np.eye(3), (2, 2), parent=mirror.frame(body))
    pose = scene.capture(camera, "id").world_from_camera
    assert pose[:3, 3] == pytest.approx((0, 0, 2), abs=1e-6)
    with pytest.raises(oriel.Error, match="no body 0 with a link 0"):
        mirror.frame(body, 0)
    with pytest.raises(oriel.Error, match="no connected PyBullet client"):
        oriel.pybullet.Mirror(7, scene)


def test_a_contact_arrow_is_the_weight(scene):
    p.createMultiBody(0, p.createCollisionShape(p.GEOM_PLANE))
    solid(p.GEOM_SPHERE, (0, 0, 0.2), mass=5, radius=0.2)
    mirror = oriel.pybullet.Mirror(scene=scene, contacts=True, force_scale=0.02)
    step(100)
    mirror.sync()
    camera = oriel.Camera.orthographic((0, -5, 0.6), (0, 0, 0.6), 1.2, (41, 240))
    top = oriel.point_cloud(scene.capture(camera, "depth", layers=["debug"]))[:, 2].max()
    assert top == pytest.approx(5 * 9.8 * 0.02, abs=0.03)


def test_a_held_point_goes_to_the_pointer(steered):
    p.setGravity(0, 0, 0)
    box = solid(p.GEOM_BOX, (0, 0, 0), halfExtents=(0.1, 0.2, 0.3))
    mirror = oriel.pybullet.Mirror(scene=steered)
    steered.hold(int(steered.capture(oriel.Framing((9, 9)), "id").id[4, 4]), (0.1, 0, 0), (1, 2, 3))
    for _ in range(700):
        mirror.steer()
        step(1)
    held, _ = p.multiplyTransforms(*p.getBasePositionAndOrientation(box), (0.1, 0, 0), (0, 0, 0, 1))
    assert held == pytest.approx((1, 2, 3), abs=0.03)
