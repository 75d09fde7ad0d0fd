"""Where the shadows of lights fall, and how soft they are, against similar triangles."""

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose

from lit_floor import add_floor, floor_points, irradiance, plan_camera, radiance
from optics import DARK, MODELS, aim, eroded, unit
from solids import EYE, TARGET, add_still_life, box_mesh, trace, trace_pixels

POINTS = floor_points()
X, Y = POINTS[..., 0], POINTS[..., 1]
UNSEEN = {"shadows": "only"}
LAMP = np.array([-0.6, -1.4, 2.6])
AXIS = unit(np.array([0.3, 0.5, -1]))


def lit_share(scene, camera=None, settings=None, **options):
    """Hides the casters' layer, since switching shadows off would be another shader."""
    camera = camera or plan_camera()
    shaded = irradiance(scene, camera, settings, **options)[..., 0]
    return shaded / irradiance(scene, camera, settings, layers=["default"])[..., 0]


def add_roof(scene, name="roof", size=(1, 1), **options):
    options = {"xyz": (0, 0, 1), "style": UNSEEN, "layer": "casters"} | options
    return scene.add(name, oriel.Plane(size), **options)


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
@pytest.mark.parametrize("kind", ["point", "spot", "directional"])
def test_shadows_are_those_of_traced_rays_at_any_scale(daemon, kind, rasterizer):
    model = MODELS["look_at"]
    for scale, offset in [(1, (0, 0, 0)), (1e-3, (0, 0, 0)), (1e3, (0, 0, 0)), (1, (4e6, 6e6, 0))]:
        with oriel.connect(
            daemon, scene=f"traced-{kind}-{rasterizer}-{scale}-{offset[0]}"
        ) as scene:
            solids = add_still_life(scene, scale, offset)
            scene.set(DARK | {"geometry.rasterizer": rasterizer, "shadows.detail": 3})
            lamp, eye, target = (scale * point + offset for point in (LAMP, EYE, TARGET))
            fields = {"position": lamp, "direction": AXIS, "outer_angle": 50, "shadows": True}
            light = scene.add_light(
                "lamp", kind, intensity=scale ** (2 * (kind[0] != "d")), **fields
            )
            camera = model.camera(eye, target)
            shaded = radiance(scene, camera)[..., 0]
            light.set(shadow_distance=1e-3 * scale)
            plain = radiance(scene, camera)[..., 0]

        hits, _ = trace_pixels(solids, model, aim(eye, target))
        points = hits.points + 1e-5 * scale * hits.normal
        toward = np.broadcast_to(-AXIS, points.shape) if kind[0] == "d" else unit(lamp - points)
        blocked = trace(solids, points, toward).id != 0
        facing = (plain > 1e-4) & ((toward * hits.normal).sum(-1) > 0.2)
        lit, dark = eroded(~blocked, 1) & facing, eroded(blocked, 1) & facing
        assert lit.sum() > 1000
        assert dark.sum() > 80
        assert (shaded[lit] / plain[lit]).min() > 0.8, scale
        assert (shaded[lit] / plain[lit]).mean() > 0.999, scale
        assert np.percentile(shaded[dark] / plain[dark], 99.5) < 0.2, scale
        assert (shaded[dark] / plain[dark]).mean() < 0.01, scale


def test_a_point_light_casts_through_every_face_of_its_cube(scene):
    """It hangs in a room that is a mesh, with a ball between it and each wall."""
    scene.set(DARK)
    scene.add("room", box_mesh((6, 6, 6)))
    directions = np.r_[np.eye(3), -np.eye(3), unit(np.array([[1.0, 1, 0], [1, -1, 1]]))]
    scene.add("balls", oriel.Sphere(0.2), xyz=directions, style=UNSEEN, layer="casters")
    scene.add_light("lamp", "point", shadows=True)
    model = MODELS["look_at"]
    for target in np.add(directions, (0.01, 0.02, 0)):
        camera = model.camera((0, 0, 0), target)
        angle = np.arccos((model.rays(aim((0, 0, 0), target))[1] @ directions.T).max(-1).clip(0, 1))
        share = lit_share(scene, camera)
        assert share[angle < np.arcsin(0.2) - 0.04].max() < 0.01
        assert share[angle > np.arcsin(0.2) + 0.04].min() > 0.99


def test_a_millimetre_part_has_a_sharp_shadow_under_a_lamp_on_the_ceiling(scene):
    add_floor(scene)
    scene.add("far", oriel.Sphere(1), xyz=(9, 0, 1))
    scene.add("part", oriel.Box((1e-3,) * 3), xyz=(0, 0, 5e-4), style=UNSEEN, layer="casters")
    scene.add_light("lamp", "point", position=(-1, 0, 1), shadows=True)
    share = lit_share(scene, plan_camera(4e-3))
    outside = np.maximum(abs(X - 0.5) - 1, abs(Y) - 0.5)
    assert share[outside < -0.15].max() < 0.05
    assert share[outside > 0.15].min() > 0.95


def disc_share(x):
    """Of a disc of radius 1, on one side of the chord at x."""
    x = np.clip(x, -1, 1)
    return 0.5 + (np.arcsin(x) + x * np.sqrt(1 - x * x)) / np.pi


@pytest.mark.parametrize("height", [1, 4, 20])
@pytest.mark.parametrize("light", ["sun", "directional"])
def test_a_suns_penumbra_widens_with_distance(scene, light, height):
    add_floor(scene)
    add_roof(scene, size=(10, 10), xyz=(-5, 0, height))
    fields = {"direction": (0, 0, -1), "angular_diameter": 10}
    if light == "sun":
        scene.set({f"sun.{name}": value for name, value in fields.items()} | {"sun.enabled": True})
    else:
        scene.add_light("lamp", light, shadows=True, **fields)
    expected = disc_share(X / (height * np.tan(np.radians(5))))
    share = lit_share(scene)
    assert_allclose(share.mean(0), expected[0], atol=0.06 if height == 1 else 0.03)
    assert np.abs(share - expected).max() < 0.15


@pytest.mark.parametrize("height", [1, 3])
@pytest.mark.parametrize("kind", ["rectangle", "disc", "point"])
def test_a_lamps_penumbra_is_its_outline_seen_past_the_edge(scene, kind, height):
    add_floor(scene)
    add_roof(scene, size=(10, 10), xyz=(-5, 0, height))
    scene.add_light("lamp", kind, position=(0, 0, 6), size=(2, 2), radius=1, shadows=True)
    across = X[0] * (6 - height) / height
    expected = np.clip(0.5 + across / 2, 0, 1) if kind == "rectangle" else disc_share(across)
    assert_allclose(lit_share(scene)[36:60].mean(0), expected, atol=0.05)


@pytest.mark.parametrize("kind", ["rectangle", "directional"])
def test_a_convex_body_does_not_shade_itself_under_a_wide_light(scene, kind):
    scene.set(DARK)
    scene.add("ball", oriel.Sphere(1))
    fields = {"position": (3, 0, 1), "direction": (-3, 0, -1), "size": (2, 2), "shadows": True}
    light = scene.add_light("lamp", kind, angular_diameter=20, **fields)
    shaded = radiance(scene, plan_camera(2.2))
    light.set(shadow_distance=0.1)
    plain = radiance(scene, plan_camera(2.2))
    assert np.abs(shaded - plain).max() < 0.02 * plain.max()


@pytest.mark.parametrize("kind", ["point", "directional"])
def test_only_what_the_picture_has_casts(scene, kind):
    add_floor(scene)
    light = scene.add_light("lamp", kind, position=(0, 0, 4), shadows=True)
    sheet = scene.add_material("sheet", sides="front")
    roof = add_roof(scene, world=1, material=sheet, wxyz=(0, 1, 0, 0), style=None)
    # From under the roof, which faces down.
    cameras = [oriel.Camera.look_at((0, -1, 0.5), (0, 0, 0), 20, (32, 32), world=w) for w in (0, 1)]

    def is_dark(world=1, **options):
        return radiance(scene, cameras[world], **options)[16, 16, 0] == 0

    assert is_dark()
    assert not is_dark(world=0)
    assert not is_dark(layers=["default"])
    roof.set_style(visible=False)
    assert not is_dark()
    roof.set_style(visible=True)
    assert is_dark()
    for mode, casts in [("off", False), ("on", False), ("only", True), ("double_sided", True)]:
        roof.set_style(shadows=mode)
        assert is_dark() == casts, mode
    light.set(position=(9, 0, 2), direction=(-9, 0, -2))
    assert not is_dark()
    roof.set_poses((4.5, 0, 1))
    assert is_dark()


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
def test_a_bulb_casts_no_shadow_of_its_own(scene, rasterizer):
    add_floor(scene)
    scene.set({"geometry.rasterizer": rasterizer})
    scene.add("bulb", box_mesh((0.1,) * 3), xyz=(0, 0, 2), style=UNSEEN, layer="casters")
    light = scene.add_light("lamp", "point", position=(0, 0, 2), shadows=True, radius=0.01)
    assert lit_share(scene).max() < 1e-3
    light.set(radius=0.09)
    assert lit_share(scene).min() == 1


def test_a_cameras_shadows_do_not_depend_on_its_batch_or_on_history(scene):
    add_still_life(scene)
    scene.add("tower", oriel.Box((0.3, 0.3, 3)), world=1)
    scene.set({"sun.angular_diameter": 3})
    scene.add_light("moon", "directional", direction=AXIS, shadows=True, intensity=1)
    scene.add_light("lamp", "point", position=LAMP, shadows=True, radius=0.1)
    scene.add_light("own", "spot", position=(1, 1, 3), shadows=True, world=1)
    cameras = [
        MODELS["look_at"].camera(EYE * (1, side, zoom), TARGET, world=world)
        for side, zoom, world in [(1, 1, 0), (-1, 2, 1), (1, 0.5, 1), (0.2, 1, 0)]
    ]
    together = scene.capture(cameras, ["linear"])
    for camera, frame in reversed(list(zip(cameras, together, strict=True))):
        scene.node("tower").set_poses((0, 0, 0))
        assert np.array_equal(radiance(scene, camera), frame.linear)


def test_too_many_shadows_are_refused(scene):
    add_floor(scene)
    carrier = scene.add("carrier", xyz=np.tile((0, 0, 1), (257, 1)))
    light = scene.add_light("lamps", "point", parent=carrier.name, shadows=True)
    with pytest.raises(oriel.Error, match="lamps with shadows"):
        irradiance(scene)
    light.set(shadows=False)
    assert irradiance(scene).min() > 0
