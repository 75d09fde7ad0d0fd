"""The MuJoCo adapter, against MuJoCo's own renderer and arithmetic."""

import os
from types import SimpleNamespace

import numpy as np
import oriel
import pytest

from mujoco_models import FLEXES, SKIN, ZOO, painted

os.environ["MUJOCO_GL"] = "egl"
mujoco = pytest.importorskip("mujoco")

SIZE = (160, 120)
GEOMETRY = ("depth", "id")
# Light that leaves colours as they are.
FLAT = {
    "sun.enabled": False,
    "environment.sky_color": (1, 1, 1),
    "environment.ground_color": (1, 1, 1),
}


def simulate(xml, steps=0):
    model = mujoco.MjModel.from_xml_string(xml)
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, steps)
    mujoco.mj_forward(model, data)
    return model, data


def theirs(model, data, camera, *kinds):
    model.vis.quality.shadowsize = 0
    with mujoco.Renderer(model, SIZE[1], SIZE[0]) as renderer:
        renderer.update_scene(data, -1 if camera is None else camera)
        if not kinds:
            return renderer.render()
        images = []
        for kind in kinds:
            getattr(renderer, f"enable_{kind}_rendering")()
            images.append(renderer.render())
        return images


def assert_agrees(mirror, data, camera=None, environment=0):
    frame = mirror.scene.capture(mirror.camera(camera, SIZE, environment), GEOMETRY)
    depth, objects = theirs(mirror.model, data, camera, "depth", "segmentation")
    ours = mirror.segmentation(frame.id)
    same = (ours == objects).all(axis=-1)
    assert same.mean() >= 0.99
    if mirror.camera(camera).projection != "orthographic":  # MuJoCo misreads that depth buffer
        close = np.where(frame.id == 0, objects[..., 0] < 0, abs(frame.depth / depth - 1) < 0.005)
        assert close.mean() >= 0.99
    # One percent of the picture could hide a whole object.
    for shown in np.unique(objects.reshape(-1, 2), axis=0):
        pixels = (objects == shown).all(axis=-1)
        assert pixels.sum() < 20 or same[pixels].mean() > 0.9, shown
    return ours


@pytest.mark.parametrize("camera", [None, "plain", "shifted", "flat"])
def test_every_kind_of_geom_is_where_mujoco_draws_it(scene, camera):
    model, data = simulate(ZOO, 80)
    mirror = oriel.mujoco.Mirror(model, scene)
    mirror.sync(data)
    objects = assert_agrees(mirror, data, camera)
    kinds = {mujoco.mjtObj(kind).name for kind in np.unique(objects[..., 1]) if kind >= 0}
    assert kinds == {"mjOBJ_GEOM", "mjOBJ_SITE", "mjOBJ_TENDON"}


def test_a_camera_moves_with_its_body(scene):
    model, data = simulate(ZOO)
    mirror = oriel.mujoco.Mirror(model, scene)
    camera = mirror.camera("riding", SIZE)
    mujoco.mj_step(model, data, 150)
    mujoco.mj_forward(model, data)
    mirror.sync(data)
    frame = scene.capture(camera, GEOMETRY)
    assert frame.time == data.time
    assert frame.world_from_camera[:3, 3] == pytest.approx(data.camera("riding").xpos, abs=1e-5)
    assert_agrees(mirror, data, "riding")


@pytest.mark.parametrize("name", ["riding", "shifted", "flat"])
def test_the_models_cameras_are_the_scenes_without_being_asked_for(scene, name):
    model, data = simulate(ZOO, steps=50)
    mirror = oriel.mujoco.Mirror(model, scene)
    mirror.sync(data)
    named = scene.capture(oriel.Framing(SIZE, camera=name), GEOMETRY)
    assert named.world_from_camera[:3, 3] == pytest.approx(data.camera(name).xpos, abs=1e-5)
    asked = scene.capture(mirror.camera(name, SIZE), GEOMETRY)
    assert np.allclose(named.K, asked.K)
    assert (named.id == asked.id).mean() > 0.999


def test_a_camera_follows_changes_to_the_model_and_to_the_kind_of_data(scene):
    model, data = simulate(ZOO)
    mirror = oriel.mujoco.Mirror(model, scene)
    camera = mirror.camera("plain", (4, 3))
    mirror.sync(data)
    first = data.camera("plain").xpos.copy()
    model.camera("plain").pos += 1
    moved = mujoco.MjData(model)
    mujoco.mj_forward(model, moved)
    fields = ("geom_xpos", "geom_xmat", "cam_xpos", "cam_xmat")
    arrays = {name: getattr(moved, name) for name in fields}
    for shown, position in [(arrays, first + 1), (data, first), (moved, first + 1)]:
        mirror.sync(shown)
        assert scene.capture(camera, "id").world_from_camera[:3, 3] == pytest.approx(position)


def test_cameras_can_be_left_out_until_they_are_asked_for(scene):
    mirror = oriel.mujoco.Mirror(simulate(ZOO)[0], scene, cameras=False)
    mirror.camera("flat")
    with pytest.raises(oriel.Error, match=r'the scene has "mujoco/flat"$'):
        scene.capture("plain", "id")


def test_a_camera_looks_out_of_the_geom_that_it_is_in(scene):
    model, data = simulate(
        """<mujoco><visual><quality offsamples="0"/></visual><worldbody><geom size=".5"/>
        <camera name="eye"/><geom type="box" size=".2 .3 .1" pos="0 0 -2"/></worldbody></mujoco>"""
    )
    objects = assert_agrees(oriel.mujoco.Mirror(model, scene), data, "eye")
    assert set(np.unique(objects[..., 0])) == {-1, 1}


@pytest.mark.parametrize("xml", [FLEXES, SKIN], ids=["flexes", "skin"])
def test_deformables_follow_the_simulation(scene, xml):
    model, data = simulate(xml, 120)
    mirror = oriel.mujoco.Mirror(model, scene)
    mirror.sync(data)
    assert_agrees(mirror, data)


@pytest.mark.parametrize("uniform", ["false", "true"])
@pytest.mark.parametrize("kind", ["2d", "cube"])
def test_textures_lie_as_in_mujoco(scene, kind, uniform):
    model, data = simulate(painted(kind, uniform))
    random = np.random.default_rng(1)
    for first, height, width in zip(model.tex_adr, model.tex_height, model.tex_width, strict=True):
        # Each patch is a corner of the colour cube, so that shading cannot change which.
        patches = random.choice([0, 200], (height // 32, width // 32, 3))
        pixels = patches.repeat(32, axis=0).repeat(32, axis=1).ravel()
        model.tex_data[first : first + len(pixels)] = pixels
    model.vis.headlight.active = 0
    mirror = oriel.mujoco.Mirror(model, scene)
    frame = scene.capture(mirror.camera("eye", SIZE), ("color", "id"), FLAT)
    model.vis.headlight.active = 1
    reference = theirs(model, data, "eye").astype(int)
    clear = (abs(reference - 100) > 90).all(axis=-1)
    same = ((frame.color > 140) == (reference > 100)).all(axis=-1)
    geoms = mirror.geoms(frame.id)
    assert len(np.unique(geoms)) >= model.ngeom
    for geom in np.unique(geoms):
        assert same[clear & (geoms == geom)].mean() > 0.9, geom


def test_colours_are_near_to_mujocos_and_follow_the_model(scene):
    model, data = simulate(ZOO)
    mirror = oriel.mujoco.Mirror(model, scene)
    for change in (None, (0.1, 0.3, 0.9, 1)):
        if change:
            model.material("red").rgba = change
            mirror.sync(data)
        frame = scene.capture(mirror.camera("plain", SIZE), ("color", "id"))
        reference, geoms = theirs(model, data, "plain"), mirror.geoms(frame.id)
        for geom in np.unique(geoms[geoms >= 0]):
            pixels = geoms == geom
            assert frame.color[pixels].mean(0) == pytest.approx(reference[pixels].mean(0), abs=45)


def test_groups_are_layers_and_ids_name_bodies(scene):
    model, _ = simulate(ZOO)
    mirror = oriel.mujoco.Mirror(model, scene)
    camera = mirror.camera("plain", SIZE)
    hidden = scene.capture(camera, "id", layers=["collision"]).id
    assert set(np.unique(mirror.geoms(hidden))) == {-1, model.geom("hull").id}
    ids = scene.capture(camera, "id", layers=["group0"]).id
    geoms = mirror.geoms(ids)
    assert (mirror.bodies(ids) == model.geom_bodyid[geoms])[geoms >= 0].all()
    wedge = ids[mirror.bodies(ids) == model.body("wedge").id]
    assert {name for name, _ in scene.names(wedge).values()} == {"mujoco/wedge"}
    assert mirror.geoms([0, 2**32 - 1]).tolist() == [-1, -1]


def three_runs():
    model = mujoco.MjModel.from_xml_string(ZOO)
    return model, [simulate(ZOO, steps)[1] for steps in (0, 100, 250)]


@pytest.mark.parametrize("stacked", [False, True])
def test_environments_are_worlds(scene, stacked):
    model, datas = three_runs()
    mirror = oriel.mujoco.Mirror(model, scene)
    if stacked:
        names = "geom_xpos cam_xpos cam_xmat time wrap_xpos wrap_obj"
        arrays = {
            name: np.stack([getattr(data, name) for data in datas])
            for name in [*names.split(), "ten_wrapadr", "ten_wrapnum"]
        }
        matrices = np.stack([data.geom_xmat for data in datas]).reshape(3, -1, 3, 3)
        on_device = SimpleNamespace(numpy=lambda: matrices.astype(np.float32))
        mirror.sync(SimpleNamespace(**arrays, geom_xmat=on_device))
    else:
        mirror.sync(datas)
    for environment in (1, 2):
        assert_agrees(mirror, datas[environment], "riding", environment)
    ids = scene.capture(mirror.camera("plain", SIZE, 2), "id").id
    assert set(np.unique(mirror.environments(ids))) == {-1, 2}


def test_environments_stand_side_by_side(scene):
    model, datas = three_runs()
    mirror = oriel.mujoco.Mirror(model, scene, spacing=4)
    mirror.sync(datas)
    frame = scene.capture(oriel.Camera.orthographic((0, 0, 9), (0, 0, 0), 8, (160, 160)), GEOMETRY)
    points, ids = oriel.point_cloud(frame), frame.id[frame.id != 0]
    ball = model.body("ball").id
    for environment, place in enumerate([(-2, -2), (2, -2), (-2, 2)]):
        own = (mirror.bodies(ids) == ball) & (mirror.environments(ids) == environment)
        expected = datas[environment].xpos[ball, :2] + place
        assert points[own, :2].mean(axis=0) == pytest.approx(expected, abs=0.03)
    pose = scene.capture(mirror.camera("plain", (8, 8), 1), "id").world_from_camera
    assert pose[:3, 3] == pytest.approx((2, -5.2, 2))


def test_many_geoms_make_few_nodes(scene):
    random = np.random.default_rng(0)
    geoms = "".join(
        f'<body><geom type="{kind}" size="{a} {b} {c}" rgba="{a} {b} {c} 1"/></body>'
        for kind in ("sphere", "box", "capsule", "cylinder", "ellipsoid")
        for a, b, c in random.uniform(0.1, 0.5, (300, 3))
    )
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{geoms}</worldbody></mujoco>")
    oriel.mujoco.Mirror(model, scene)
    scene.commit()
    scene.flush()
    (mine,) = (each for each in scene.status()["scenes"] if f"/{each['name']}?" in scene.address)
    assert mine["instances"] > 1500
    assert mine["nodes"] < 45


@pytest.mark.parametrize("cone", ["pyramidal", "elliptic"])
def test_contact_forces_are_mujocos(scene, cone):
    from oriel.mujoco.contacts import contacts_of

    bodies = "".join(
        f'<body pos="{dim} 0 .1"><freejoint/><geom size=".1" condim="{dim}"/></body>'
        for dim in (1, 3, 4, 6)
    )
    model, data = simulate(
        f"""<mujoco><option cone="{cone}" gravity="2 -1 -9"/><worldbody>
        <geom type="plane" size="0 0 1" condim="1"/>{bodies}</worldbody></mujoco>""",
        60,
    )
    points, forces = contacts_of(model, data)
    assert len(points) == data.ncon == 4
    for index, force in enumerate(forces):
        local = np.zeros(6)
        mujoco.mj_contactForce(model, data, index, local)
        assert force == pytest.approx(local[:3] @ data.contact.frame[index].reshape(3, 3))

    mirror = oriel.mujoco.Mirror(model, scene, contacts=True)
    mirror.sync([mujoco.MjData(model), data])
    for world, expected in enumerate([False, True]):
        camera = oriel.Camera.orthographic(
            points[0] + (0, -5, 0), points[0], 0.3, SIZE, world=world
        )
        assert scene.capture(camera, "id", layers=["debug"]).id.any() == expected


def test_a_diverged_environment_spoils_no_other(scene):
    model, datas = three_runs()
    mirror = oriel.mujoco.Mirror(model, scene)
    datas[1].geom_xmat[-1] = np.nan
    mirror.sync(datas)
    scene.capture(mirror.camera("plain", (8, 8), 0), "id")
    with pytest.raises(oriel.Error, match="wedge"):
        scene.capture(mirror.camera("plain", (8, 8), 1), "id")


def test_mistakes_are_named_and_removal_is_clean(scene):
    model, data = simulate(ZOO)
    mirror = oriel.mujoco.Mirror(model, scene)
    for mistake, words in [
        (lambda: mirror.sync(simulate(SKIN)[1]), "geom_xpos: has shape"),
        (lambda: mirror.sync([]), "must be an MjData"),
        (lambda: mirror.camera("plane"), "'plain', 'shifted'"),
        (lambda: mirror.camera("plain", environment=1), "from 0 to 0"),
        (lambda: oriel.mujoco.Mirror(data, scene), "MjModel"),
        (lambda: oriel.mujoco.Mirror(model, scene), "mujoco"),
    ]:
        with pytest.raises(oriel.Error, match=words):
            mistake()
    mirror.sync(data)
    camera = mirror.camera(size=(16, 12))
    mirror.remove()
    assert not scene.capture(camera, "id").id.any()
    empty = mujoco.MjModel.from_xml_string("<mujoco/>")
    oriel.mujoco.Mirror(empty, scene, contacts=True).sync(mujoco.MjData(empty))


def test_a_held_point_goes_to_the_pointer(steered):
    model, data = simulate(
        """<mujoco><option gravity="0 0 0" viscosity="1"/><worldbody><body><freejoint/>
        <geom type="box" size=".1 .2 .3" pos=".1 0 0" euler="0 0 90"/>
        </body></worldbody></mujoco>"""
    )
    mirror = oriel.mujoco.Mirror(model, steered)
    steered.hold(int(steered.capture(oriel.Framing((9, 9)), "id").id[4, 4]), (0.1, 0, 0), (1, 2, 3))
    for _ in range(1500):
        mirror.steer(data)
        mujoco.mj_step(model, data)
    held = data.geom_xpos[0] + 0.1 * data.geom_xmat[0, ::3]
    assert held == pytest.approx((1, 2, 3), abs=0.02)

    steered.held, steered.pauses = None, 3
    mirror.steer(data)
    assert steered.pauses == -1
    assert not data.xfrc_applied.any()
    assert steered.capture(oriel.Framing((9, 9)), "id").time == data.time  # a pause is shown
