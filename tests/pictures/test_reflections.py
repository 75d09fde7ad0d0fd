"""Where mirrored things appear: in probes, in a node's own environment, and in the ground."""

import numpy as np
import oriel
import pytest
from numpy.testing import assert_allclose

from lit_floor import MATTE, add_floor, floor_points, plan_camera, radiance
from optics import DARK, MODELS, aim, unit
from solids import EYE, TARGET

POINTS = floor_points()
X, Y = POINTS[..., 0], POINTS[..., 1]
CHROME = {"base_color": (1, 1, 1), "metallic": 1, "roughness": 0}
# Toward each wall, and its colour.
WALLS = np.r_[np.eye(3), -np.eye(3)]
COLORS = np.r_[np.eye(3), 1 - np.eye(3)]
MIRROR = {"ground_reflection.enabled": True, "ground_reflection.strength": 0}


def glow(scene, name, shape, color, **options):
    material = scene.add_material(name, base_color=(0, 0, 0), ior=1, emissive=color)
    return scene.add(name, shape, material=material, **options)


def add_room(scene, **options):
    """Six glowing walls, 4 m from the origin, and a ball that probes do not see."""
    scene.set(DARK)
    for i, (wall, color) in enumerate(zip(WALLS, COLORS, strict=True)):
        shape = oriel.Box(8 - 7.9 * abs(wall))
        glow(scene, f"wall {i}", shape, color, xyz=4.05 * wall, style={"shadows": "off"}, **options)
    chrome = scene.add_material("chrome", **CHROME)
    return scene.add("ball", oriel.Sphere(1), material=chrome, layer="moving"), chrome


def ball_camera(center=(0, 0, 0), world=0):
    eye = np.add(center, (0, 0, 2))
    return oriel.Camera.orthographic(eye, center, 2, (96, 96), world=world)


def ball_rays():
    """For that camera: the points of a unit ball, what they mirror, and where it is."""
    x, y = X / 2, Y / 2
    normals = np.dstack([x, y, np.sqrt(np.maximum(1 - x * x - y * y, 0))])
    return normals, 2 * normals[..., 2:] * normals - (0, 0, 1), np.hypot(x, y) < 0.95


def assert_walls_show(seen, origins, directions, where):
    """Away from the room's edges, each ray has the colour of the wall that it meets."""
    speeds = np.maximum(directions @ WALLS.T, 1e-9)
    distances = (4 - origins @ WALLS.T) / speeds
    nearest, second = np.moveaxis(np.sort(distances)[..., :2], -1, 0)
    clear = where & (second > 1.25 * nearest)
    assert clear.sum() > 2000
    assert np.abs(seen - COLORS[distances.argmin(-1)])[clear].max() < 0.03


def test_a_probe_shows_the_room_from_its_own_place(scene):
    add_room(scene)
    assert not radiance(scene, ball_camera())[48, 48].any()
    probe = scene.add_light("probe", "probe", position=(1, -2, 0.5))
    _, mirrored, on_ball = ball_rays()
    seen = radiance(scene, ball_camera())
    assert_walls_show(seen, np.array([1, -2, 0.5]), mirrored, on_ball)
    probe.set(strength=3)
    assert_allclose(radiance(scene, ball_camera())[on_ball], 3 * seen[on_ball], rtol=1e-5)
    probe.set(range=1)
    assert not radiance(scene, ball_camera())[on_ball].any()


def test_box_projection_puts_the_walls_where_they_are(scene):
    ball, _ = add_room(scene)
    ball.set_poses((2, 1.5, -1))
    # In the carrier's frame, which is turned and twice as large.
    carrier = scene.add("carrier", xyz=(1, 0, 0), wxyz=(1, 0, 0, 1), scale=2)
    box = {"box_projection": True, "box_min": (-2, -1.5, -2), "box_max": (2, 2.5, 2)}
    scene.add_light(
        "probe", "probe", parent=carrier.name, position=(0, 0.75, 0), resolution=128, **box
    )
    normals, mirrored, on_ball = ball_rays()
    seen = radiance(scene, ball_camera((2, 1.5, -1)))
    assert_walls_show(seen, np.add(normals, (2, 1.5, -1)), mirrored, on_ball)


@pytest.mark.parametrize("roughness", [0, 0.5, 1])
def test_a_probe_of_the_bare_sky_changes_little(scene, roughness):
    scene.set({"environment.sky_color": (2, 1, 0), "environment.ground_color": (1, 1, 1)})
    chrome = scene.add_material("chrome", **CHROME | {"roughness": roughness})
    scene.add("ball", oriel.Sphere(1), material=chrome)
    probe = scene.add_light(
        "probe", "probe", radius=1.01, position=(0, 0, 0), strength=1, range=0.1
    )
    plain = radiance(scene, ball_camera())
    probe.set(range=0)
    assert 0 < np.abs(radiance(scene, ball_camera()) - plain).max() < 0.01 + 0.1 * roughness


def test_a_probe_follows_the_version_and_keeps_to_its_world(scene):
    ball, _ = add_room(scene)
    scene.add_light("probe", "probe")
    lid = glow(scene, "lid", oriel.Plane((3, 3)), (5, 0, 0), xyz=(0, 0, 3), world=1)
    cameras = [ball_camera(world=world) for world in (0, 1)]
    first = scene.capture(cameras, ["linear"])
    assert_allclose([frame.linear[48, 48] for frame in first], [(0, 0, 1), (5, 0, 0)], atol=0.03)
    lid.set_poses((0, 0, -3))
    assert_allclose(radiance(scene, cameras[1])[48, 48], (0, 0, 1), atol=0.03)
    lid.set_poses((0, 0, 3))
    ball.set_poses((0, 1, 0))
    radiance(scene, cameras[1])
    ball.set_poses((0, 0, 0))
    assert np.array_equal(radiance(scene, cameras[1]), first[1].linear)


def test_a_nodes_environment_lights_it_as_the_scenes_would(scene):
    scene.set({"sun.enabled": False, "environment.rotation": 30, "tone.exposure": 0.5})
    pixels = np.random.default_rng(1).uniform(0, 4, (4, 8, 3)).repeat(8, 0).repeat(8, 1)
    image = scene.add_environment(pixels)
    group = scene.add("group")
    for i, fields in enumerate([CHROME, CHROME | {"roughness": 0.5}, MATTE, MATTE]):
        material = scene.add_material(f"{i}", **fields)
        xyz = (i % 2 * 2 - 1, 1 - i // 2 * 2, 0)
        scene.add(f"{i}", oriel.Sphere(0.9), material, xyz=xyz, parent=group if i < 3 else None)
    on_balls = np.hypot(abs(X) - 1, abs(Y) - 1) < 0.85
    outsider = (X > 0) & (Y < 0)
    plain = radiance(scene, plan_camera())
    whole = radiance(scene, plan_camera(), {"environment.image": image})
    group.set_style(environment=image, environment_intensity=2)
    own = radiance(scene, plan_camera())
    assert_allclose(own[on_balls & ~outsider], 2 * whole[on_balls & ~outsider], atol=0.06)
    assert_allclose(own[outsider], plain[outsider], rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "rasterizer"),
    [
        ("look_at", "hardware"),
        *((name, "compute") for name in ("orthographic", "skewed", "pincushion", "fisheye")),
    ],
)
def test_the_ground_shows_a_body_at_its_mirrored_place(scene, name, rasterizer):
    add_floor(scene, offset=(0, 0, 0.2)).set(**CHROME)
    scene.set(MIRROR | {"ground_reflection.height": 0.2, "geometry.rasterizer": rasterizer})
    center = np.array([0.4, 0.6, 0.8])
    glow(scene, "ball", oriel.Sphere(0.4), (0, 2, 0), xyz=center)
    glow(scene, "buried", oriel.Box((9, 9, 0.2)), (2, 0, 0), xyz=(0, 0, -0.1))
    model = MODELS[name]
    seen = radiance(scene, model.camera(EYE, TARGET))
    origins, rays = model.rays(aim(EYE, TARGET))

    def miss(point):
        return np.linalg.norm(np.cross(point - origins, unit(rays)), axis=-1)

    real, image = miss(center), miss(center * (1, 1, -1) + (0, 0, 0.4))
    assert (image < 0.33).sum() > 20
    assert_allclose(seen[image < 0.33][:, 1], 2, rtol=0.01)
    assert seen[(image > 0.47) & (real > 0.47)].max() < 0.01


def test_the_ground_blurs_by_roughness_and_by_distance(scene):
    floor = add_floor(scene)
    scene.set(MIRROR | {"ground_reflection.blur": 1})
    # Looking down from under a glowing half plane, whose edge is mirrored along x = 0.
    lid = glow(scene, "lid", oriel.Plane((30, 30)), (1, 1, 1))
    camera = oriel.Camera.orthographic((0, 0, 0.5), (0, 0, 0), 4, (96, 96))
    for roughness, height in [(0.2, 1.5), (0.2, 4), (0.35, 1.5)]:
        floor.set(**CHROME | {"roughness": roughness})
        lid.set_poses((-15, 0, height))
        # The share of GGX's slopes that lie to one side of a line.
        slope = X[0] / (2 * height * roughness**2)
        expected = 0.5 - 0.5 * slope / np.hypot(1, slope)
        assert_allclose(radiance(scene, camera)[48, :, 0], expected, atol=0.07)


def test_terrain_is_no_mirror_unless_it_has_a_material(scene):
    flat = oriel.HeightMap(np.zeros((3, 3)), size=(9, 9))
    scene.add("bare", flat, world=0)
    scene.add("painted", flat, scene.add_material("paint"), world=1)
    glow(scene, "lid", oriel.Plane((30, 30)), (1, 1, 1), xyz=(0, 0, 1))
    scene.set(DARK | MIRROR | {"ground_reflection.strength": 0.5})
    for world, least, most in [(0, 0, 0.001), (1, 0.5, 0.55)]:
        camera = oriel.Camera.orthographic((0, 0, 0.5), (0, 0, 0), 1, (8, 8), world=world)
        assert least <= radiance(scene, camera).mean() <= most


def test_only_the_ground_mirrors_and_each_camera_has_its_own_picture(scene):
    add_floor(scene).set(**CHROME)
    scene.set(MIRROR)
    scene.add("shelf", oriel.Plane((2, 4)), material="matte", xyz=(-1, 0, 0.1))
    glow(scene, "lid", oriel.Plane((9, 9)), (1, 1, 1), xyz=(0, 0, 1), world=1)
    cameras = [
        oriel.Camera.orthographic((0, 0, 0.5), (0, 0, 0), 4, (96, 96), world=world)
        for world in (0, 1)
    ]
    dark, bright = (frame.linear for frame in scene.capture(cameras, ["linear"]))
    assert not dark.any()
    assert not bright[X < 0].any()
    assert_allclose(bright[X > 0.2], 1, rtol=0.01)
    assert np.array_equal(radiance(scene, cameras[1]), bright)
