"""Exports, as the real POV-Ray renders them."""

import json
import os
from pathlib import Path

import numpy as np
import oriel
import pytest
from pytest import approx

from harness import run
from tracing import overlap, trace, traced

SIZE = (160, 120)
MATT = {"shading_model": "lambert", "specular_mode": "disabled"}
# Smooth, so that the half texel by which two filters differ does not matter.
RAMP = np.dstack(np.broadcast_arrays(*np.mgrid[0:1:64j, 0:1:64j], 0.6))


def sheet(**more):
    corners = [(-1, -1, 0), (1, -1, 0), (1, 1, 0.4), (-1, 1, 0)]
    uv = [(0, 1), (1, 1), (1, 0), (0, 0)]
    return oriel.Mesh(corners, [(0, 1, 2), (0, 2, 3)], uv=uv, **more)


def shapes():
    return {
        "box": oriel.Box((1.4, 1, 0.7)),
        "ellipsoid": oriel.Ellipsoid((0.9, 0.5, 0.6)),
        "capsule": oriel.Capsule(0.4, 1),
        "cylinder": oriel.Cylinder(0.6, 1),
        "cone": oriel.Cone(0.7, 1.4),
        "plane": oriel.Plane((1.5, 1.2)),
        "mesh": sheet(),
    }


def add_crowd(scene, unit=1.0, place=(0, 0, 0)):
    random = np.random.default_rng(1)
    scene.set({"background.mode": "transparent"})
    root = scene.add("root", None, xyz=place, scale=unit)
    for name, shape in shapes().items():
        xyz, wxyz = random.uniform(-3, 3, (3, 3)), random.normal(size=(3, 4))
        scale = [(1, 1, 1), (-0.7, 0.7, 0.7), (0, 0, 0)]
        scene.add(name, shape, parent=root, xyz=xyz, wxyz=wxyz, scale=scale)
    scene.add("hills", oriel.HeightMap(random.random((5, 6)), (3, 3)), parent=root, xyz=(0, 0, -3))
    ends = random.uniform(-3, 3, (2, 3, 3))
    scene.add("lines", oriel.Lines(*ends, width=0.3), parent=root, layer="default")
    scene.add("arrows", oriel.Arrows(ends[1], ends[0]), parent=root, layer="default")
    scene.add("points", oriel.Points(-ends[0], radius=0.3), parent=root)
    huge = oriel.Sphere(4)
    scene.add("elsewhere", huge, parent=root, world=1)
    scene.add("debugging", huge, parent=root, layer="debug")
    scene.add("hidden", huge, parent=root, style={"visible": False})


def silhouettes_overlap(scene, camera, folder):
    return overlap(traced(scene, camera, folder)[..., 3] > 0.5, scene.capture(camera, "id").id > 0)


@pytest.mark.parametrize(
    ("unit", "place"), [(1, (0, 0, 0)), (1e-3, (0, 0, 0)), (1e5, (0, 0, 0)), (1, (4e6, 6e6, 0))]
)
def test_silhouettes_overlap_at_any_size_and_place(scene, tmp_path, unit, place):
    add_crowd(scene, unit, place)
    camera = oriel.Camera.look_at(np.multiply((7, -8, 5), unit) + place, place, 45, SIZE)
    assert silhouettes_overlap(scene, camera, tmp_path) >= 0.98


def test_silhouettes_overlap_through_other_cameras(scene, tmp_path):
    add_crowd(scene)
    flat = oriel.Camera.orthographic((7, -8, 5), (0, 0, 0), 9, SIZE)
    intrinsics = [(150, 12, 60), (0, 130, 70), (0, 0, 1)]
    for camera in (flat, oriel.Camera.from_intrinsics(intrinsics, SIZE, flat.world_from_camera)):
        assert silhouettes_overlap(scene, camera, tmp_path) >= 0.98
    bent = oriel.Camera.from_intrinsics(intrinsics, SIZE, flat.world_from_camera, (0.1, 0, 0, 0))
    with pytest.raises(oriel.Error, match="lens"):
        scene.export_povray(tmp_path / "bent.pov", bent)
    assert not (tmp_path / "bent.pov").exists()


def share_alike(scene, camera, folder, tolerance=0.03):
    """Of the pixels that are not black in both pictures."""
    ours, theirs = scene.capture(camera, "linear").linear, traced(scene, camera, folder)[..., :3]
    lit = (ours + theirs).max(axis=2) > 0.02
    assert lit.sum() > 500
    return (np.abs(np.minimum(ours, 1) - theirs).max(axis=2) < tolerance)[lit].mean()


def test_images_and_colours_lie_where_they_do_in_oriel(scene, tmp_path):
    scene.set({"background.mode": "color", "background.color": (0, 0, 0)})
    ramp = scene.add_texture(RAMP)
    slot = {"image": ramp, "scale": (1.5, 1), "rotation": 20, "offset": (0.1, 0)}
    slot |= {"wrap_u": "mirror", "wrap_v": "clamp"}
    paint = scene.add_material(
        "paint", shading_model="unlit", base_color=(1, 0.8, 1), base_color_texture=slot
    )
    for x, (name, shape) in enumerate(shapes().items()):
        xyz, wxyz = [(2 * x, 0, 0), (2 * x, 2, 0)], [(1, 0.5, 0.2, 0), (0.2, 1, 0.4, 0.3)]
        scene.add(name, shape, paint, color=[(1, 1, 1), (0.5, 1, 1)], xyz=xyz, wxyz=wxyz)
    plain = scene.add_material("plain", shading_model="unlit")
    holes = scene.add_material(
        "holes", shading_model="unlit", alpha_mode="mask", opacity_texture=ramp
    )
    glow = scene.add_material("glow", base_color=(0, 0, 0), emissive_texture=ramp, **MATT)
    front = scene.add_material("front", shading_model="unlit", sides="front")
    scene.add("corners", sheet(colors=np.eye(4, 3)), plain, xyz=(0, 4.2, 0))
    scene.add("holes", sheet(), holes, xyz=(2.1, 4.2, 0))
    scene.add("glow", sheet(), glow, xyz=(4.2, 4.2, 0))
    scene.add("veil", sheet(), plain, color=(1, 0, 0, 0.4), xyz=(6.3, 4.2, 0))
    scene.add(
        "ids", sheet(material_ids=[7] * 4), plain, xyz=(8.4, 4.2, 0), style={"remap.7": paint}
    )
    scene.add("heat", oriel.Sphere(0.5), plain, xyz=[(10, 4, 0), (11, 4, 0)], scalars=(0, 1))
    for y, shape in ((6.4, sheet()), (8.5, oriel.Plane((2, 2)))):
        xyz, wxyz = [(0, y, 0), (3, y, 0)], [(1, 0, 0, 0), (0, 1, 0, 0)]
        scene.add(f"front {y}", shape, front, xyz=xyz, wxyz=wxyz)
    camera = oriel.Camera.orthographic((6, 4.3, 9), (6, 4.3, 0), 11, (320, 240))
    assert share_alike(scene, camera, tmp_path) > 0.98


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("directional", {"direction": (1, 0, -1), "intensity": 3}),
        ("point", {"temperature": 4000}),
        ("spot", {"inner_angle": 29.5, "outer_angle": 30}),
        ("rectangle", {"size": (0.2, 0.1)}),
    ],
)
def test_lights_are_as_bright_as_in_oriel(scene, tmp_path, kind, fields):
    scene.set({"sun.enabled": False, "environment.intensity": 0, "tone.exposure": 0.8})
    scene.add("floor", oriel.Plane((6, 6)), scene.add_material("matt", **MATT), color=(1, 0.6, 0.3))
    scene.add_light("lamp", kind, position=(0.3, 0, 2), **fields)
    camera = oriel.Camera.look_at((0, -4, 4), (0, 0, 0), 45, SIZE)
    assert share_alike(scene, camera, tmp_path, 0.015) > 0.95


@pytest.mark.parametrize("image", [False, True])
def test_the_sky_lies_where_it_does_in_oriel(scene, tmp_path, image):
    scene.set({"environment.rotation": 40, "environment.up": (0.3, 0, 1)})
    scene.set({"environment.intensity": 0.8, "background.intensity": 1.2})
    if image:
        scene.set_environment(RAMP.astype(np.float32))
    camera = oriel.Camera.look_at((0, 0, 0), (1, 0.3, 0.2), 100, SIZE)
    assert share_alike(scene, camera, tmp_path) > 0.99


def test_the_sun_casts_a_shadow_that_the_sky_fills(scene, tmp_path):
    scene.set({"sun.direction": (1, 0, -1), "sun.color": (1, 1, 1), "sun.intensity": 2})
    scene.set({"environment.sky_color": (0.3,) * 3, "environment.ground_color": (0.3,) * 3})
    scene.add("floor", oriel.Plane((20, 20)), scene.add_material("matt", **MATT))
    scene.add("cloud", oriel.Sphere(1), xyz=(-30, 0, 30))
    camera = oriel.Camera.orthographic((0, 0, 9), (0, 0, 0), 8, (24, 24))
    picture = traced(scene, camera, tmp_path, "Declare=Radiosity=1")
    assert picture[12, 12, 1] == approx(0.3, abs=0.01)
    assert picture[2, 12, 1] == approx(0.3 + 2 * np.sqrt(0.5) / np.pi, abs=0.01)


def test_a_sun_in_an_image_lights_as_much_as_in_oriel(scene, tmp_path):
    sky = np.full((32, 64, 3), 0.1, np.float32)
    sky[9, 20] = (200, 150, 100)
    scene.set_environment(sky)
    scene.set({"sun.enabled": False, "environment.rotation": 70})
    scene.add("ball", oriel.Sphere(1), scene.add_material("matt", **MATT))
    camera = oriel.Camera.look_at((0, 0, 4), (0, 0, 0), 20, (48, 48))
    assert share_alike(scene, camera, tmp_path, 0.05) > 0.95


def test_a_sky_gives_the_sun_of_its_date(scene, tmp_path):
    # At an equinox, on the equator, it is due east and 45 degrees up at 9:07.
    when = {"month": 3, "day": 20, "hour": 9 + 7.4 / 60, "latitude": 0, "sun_from": "date"}
    scene.set({f"sky.{name}": value for name, value in when.items()})
    scene.set({"weather.preset": "clear", "clouds.enabled": False, "environment.intensity": 0})
    scene.add("floor", oriel.Plane((20, 20)), scene.add_material("matt", **MATT))
    scene.add("cloud", oriel.Sphere(1), xyz=(30, 0, 30))
    camera = oriel.Camera.orthographic((0, 0, 9), (0, 0, 0), 8, (24, 24))
    with pytest.warns(UserWarning, match="leaves out sky, wind"):
        picture = traced(scene, camera, tmp_path)
    assert picture[12, 12, 1] == 0
    assert picture[2, 12, 1] > 0.2


def test_names_stay_comments(scene, tmp_path):
    scene.set({"background.mode": "transparent"})
    attack = '*/ "} sphere{0,99} #error "injected" /* \\ \u2028 \u00e9'
    material = scene.add_material(attack, base_color_texture=scene.add_texture(RAMP))
    scene.add(attack, oriel.Sphere(1), material)
    camera = oriel.Camera.look_at((4, 0, 0), (0, 0, 0), 45, SIZE)
    odd = tmp_path / 'a" }\n#error "injected\\.pov'
    scene.export_povray(odd, camera)
    picture = trace(odd.rename(tmp_path / "plain.pov"), SIZE)
    assert overlap(picture[..., 3] > 0.5, scene.capture(camera, "id").id > 0) >= 0.98


def test_what_is_left_out_is_named(scene, tmp_path):
    scene.set({"bloom.enabled": True})
    scene.add("ball", oriel.Sphere(1), scene.add_material("velvet", sheen_color=(1, 1, 1)))
    ramp = scene.add_texture(RAMP)
    maps = {"base_color_texture": ramp, "emissive_texture": {"image": ramp, "uv_set": 1}}
    scene.add("sheet", sheet(), scene.add_material("sign", **maps))
    with pytest.warns(UserWarning, match="material|settings") as caught:
        scene.export_povray(tmp_path / "scene.pov")
    assert [str(each.message) for each in caught] == [
        'material "sign": places all its images by uv set 0',
        'material "velvet": leaves out sheen_color',
        "settings: leaves out bloom",
    ]


def overlap_by_command(folder, *files):
    flags = [*files, "--size", "160x120", "--set", "background.mode=transparent"]
    result = run("export", *flags, "-o", folder / "all.pov")
    assert (result.returncode, result.stdout.split("\n")[0]) == (0, str(folder / "all.pov"))
    run("render", *flags, "-o", folder / "id.npy", "--channels", "id")
    return overlap(trace(folder / "all.pov", SIZE)[..., 3] > 0.5, np.load(folder / "id.npy") > 0)


def test_the_command_exports_files_as_it_renders_them(tmp_path):
    (tmp_path / "wedge.obj").write_text("v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 2 3\nf 1 4 2\n")
    ball = {"shape": "sphere", "radius": 0.5, "xyz": [-1, 0, 1]}
    (tmp_path / "ball.json").write_text(json.dumps({"nodes": {"ball": ball}}))
    files = [tmp_path / "wedge.obj", tmp_path / "ball.json"]
    assert overlap_by_command(tmp_path, *files) >= 0.98
    run("export", *files, "-o", tmp_path / "names.pov")
    assert "// node ball\n" in (tmp_path / "names.pov").read_text()
    assert ".pov" in run("export", *files, "-o", tmp_path / "both.png").stderr


@pytest.mark.parametrize(
    "model", ["robots/kuka_iiwa/model.urdf", "gltf/NegativeScaleTest/NegativeScaleTest.glb"]
)
def test_silhouettes_of_real_models_overlap(tmp_path, model):
    if "ORIEL_TEST_DATA" not in os.environ:
        pytest.skip("ORIEL_TEST_DATA names no folder of test data")
    assert overlap_by_command(tmp_path, Path(os.environ["ORIEL_TEST_DATA"], model)) >= 0.98


def test_the_command_exports_a_moment_of_a_recording(tmp_path):
    with oriel.record(tmp_path / "run.oriel") as scene:
        ball = scene.add("ball", oriel.Sphere(1))
        for time in range(3):
            ball.set_poses((2 * time, 0, 0))
            scene.commit(time=time)
    for flags, x in ((["--time", "0.5"], 1), ([], 4)):
        run("export", tmp_path / "run.oriel", *flags, "-o", tmp_path / "run.pov")
        assert (
            f"matrix <1, 0, 0, 0, 1, 0, 0, 0, 1, {x}, 0, 0>" in (tmp_path / "run.pov").read_text()
        )
