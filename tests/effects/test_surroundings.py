"""Occlusion, bounced light and reflections, against geometry and radiometry."""

import numpy as np
import oriel
import pytest

from effect_scenes import (
    CAMERA,
    DARK,
    FURNACE,
    add_floor,
    brightness,
    centroid,
    glowing,
    matte,
    on,
    overhead,
    project,
    shoot,
)

ABOVE = overhead(8, (64, 64))


@pytest.mark.parametrize("offset", [(0, 0, 0), (4e6, 6e6, 0)], ids=["origin", "far"])
def test_an_open_floor_gets_no_occlusion_or_light(scene, offset):
    add_floor(scene, xyz=np.array(offset, float))
    camera = oriel.Camera.look_at(np.add(offset, (0, -4, 0.7)), offset, size=(96, 64))
    plain = brightness(scene, {}, camera)
    for settings in (on("ssao", "contact_ao", "contact_shadows"), on("ssil", "ssr")):
        assert brightness(scene, settings, camera) == pytest.approx(plain, rel=2e-3)


@pytest.mark.parametrize("effect", ["ssao", "contact_ao"])
def test_a_corner_hides_half_the_sky_and_none_of_the_sun(scene, effect):
    add_floor(scene)
    scene.add("wall", oriel.Box((50, 2, 50)), material=matte(scene, 0.6), xyz=(0, 1, 25))
    camera = oriel.Camera.look_at((0, -4, 4), (0, 0, 0), size=(96, 64))
    settings = on(effect, radius=1.5, samples=48, falloff=0.1)
    left = brightness(scene, FURNACE | settings, camera) / brightness(scene, FURNACE, camera)
    assert left[30:34, 40:56].mean() == pytest.approx(0.55, abs=0.08)
    assert left[-2:].min() > 0.97
    sunlit = {"environment.intensity": 0}
    assert (
        shoot(scene, sunlit | settings, camera).linear == shoot(scene, sunlit, camera).linear
    ).all()


@pytest.mark.parametrize("more", [{}, on("ssr")], ids=["alone", "with reflections"])
def test_a_blended_surface_is_shaded_as_an_opaque_one_in_its_place(scene, more):
    scene.add("wall", oriel.Box((50, 2, 50)), material=matte(scene, 0.6), xyz=(0, 1, 25))
    paint = matte(scene, 0.5)
    scene.add("floor", oriel.Plane((100, 100)), material=paint)
    cameras = [oriel.Camera.look_at((0, -4, z), (0, 0, 0), size=(96, 64)) for z in (4, 3)]
    settings = FURNACE | on("ssao", radius=1.5, samples=48, falloff=0.1) | more
    opaque = shoot(scene, settings, cameras)
    paint.set(alpha_mode="blend")
    for solid, blended in zip(opaque, shoot(scene, settings, cameras), strict=True):
        assert blended.linear[33:] == pytest.approx(solid.linear[33:], abs=0.015)
        assert blended.linear[33:].min() < 0.35


def test_the_debug_views_show_occlusion_before_and_after_the_denoiser(scene):
    add_floor(scene)
    scene.add("wall", oriel.Box((50, 2, 50)), xyz=(0, 1, 25))
    camera = oriel.Camera.look_at((0, -4, 4), (0, 0, 0), size=(96, 64))
    smooth, raw, light = (
        brightness(scene, {"debug.view": view}, camera)[33:36, 32:64]
        for view in ("ambient_occlusion", "ambient_occlusion_raw", "indirect_light")
    )
    assert smooth.mean() == pytest.approx(raw.mean(), abs=0.06) and smooth.mean() < 0.9
    assert np.abs(np.diff(smooth)).mean() < 0.1 * np.abs(np.diff(raw)).mean()
    assert light.min() > 0.1


def test_a_contact_shadow_falls_where_the_sun_s_does_and_only_if_that_would(scene):
    add_floor(scene)
    kerb = scene.add("kerb", oriel.Box((2, 0.05, 0.1)), xyz=(0, 0, 0.05))
    camera = oriel.Camera.look_at((0, -0.5, 0.7), (0, 0, 0), size=(96, 96))
    scene.set({"environment.intensity": 0, "sun.direction": (0, -1, -1)})
    true = brightness(scene, {"shadows.detail": 4}, camera)[50:, 48]
    shaded = true < true.max() / 2
    coarse = {"shadows.detail": 0.125}
    settings = coarse | on("contact_shadows", length=0.4, strength=1, thickness=0.2)
    blurred, traced = (brightness(scene, each, camera)[50:, 48] for each in (coarse, settings))
    black = 0.02 * true.max()
    assert shaded.sum() > 10 and (shaded != (blurred < black)).sum() > 5
    assert (traced[shaded] > black).sum() <= 4 and (traced <= blurred).all()
    assert (traced[shaded.sum() + 3 :] == blurred[shaded.sum() + 3 :]).all()

    unshadowed = brightness(scene, {"shadows.enabled": False}, camera)
    assert (brightness(scene, settings | {"shadows.enabled": False}, camera) == unshadowed).all()
    kerb.set_style(shadows="off")
    assert brightness(scene, settings, camera) == pytest.approx(unshadowed, rel=2e-3)


@pytest.mark.parametrize("alpha", [1, 0.5], ids=["opaque", "blended"])
def test_a_red_wall_lights_the_floor_by_its_form_factor(scene, alpha):
    add_floor(scene, 0.8, color=(1, 1, 1, alpha))
    scene.add("wall", oriel.Box((50, 2, 50)), material=glowing(scene, (1, 0, 0)), xyz=(0, 1, 25))
    camera = oriel.Camera.look_at((0, -4, 4), (0, 0, 0), size=(96, 96))
    floor = shoot(scene, DARK | on("ssil", samples=48, falloff=0.1), camera).linear[50:53, 40:56]
    # The wall fills half of the sky, but some of it is beyond the radius.
    assert 0.3 < floor[..., 0].mean() / (0.8 * alpha) < 0.5 and floor[..., 1:].max() == 0


@pytest.mark.parametrize("lens", [False, True], ids=["pinhole", "lens"])
def test_a_mirror_s_reflection_lands_where_geometry_says(scene, lens):
    mirror = scene.add_material("mirror", base_color=(1, 1, 1), metallic=1, roughness=0)
    scene.add("floor", oriel.Plane((100, 100)), material=mirror)
    scene.add("tile", oriel.Box((0.6, 0.02, 0.5)), material=glowing(scene, 1), xyz=(0.5, 1, 0.7))
    camera = oriel.Camera.look_at((0, -4, 1.2), (0, 1, 0), size=(128, 96))
    expected = project(camera, (0.5, 1, -0.7))
    if lens:
        pose = camera.world_from_camera
        camera = oriel.Camera.from_intrinsics(camera.K, (128, 96), pose, (1e-4, 0, 0, 0))
    mirrored = brightness(scene, DARK | on("ssr"), camera) - brightness(scene, DARK, camera)
    assert centroid(mirrored.clip(0)) == pytest.approx(expected, abs=1.2)
    assert mirrored.max() == pytest.approx(1, abs=0.05)

    # Elsewhere the environment shows, and a rough floor mirrors nothing.
    lit, plain = brightness(scene, on("ssr"), camera), brightness(scene, {}, camera)
    assert lit[:, :55] == pytest.approx(plain[:, :55], rel=2e-3)
    mirror.set(roughness=0.7)
    assert brightness(scene, DARK | on("ssr"), camera)[50:].max() == 0


@pytest.mark.parametrize(
    "more", [{}, on("ssao", "refraction") | {"msaa.samples": 4}], ids=["alone", "with others"]
)
def test_glass_mirrors_its_surroundings_as_fresnel_says(scene, more):
    glass = scene.add_material("glass", transmission=1, roughness=0, ior=1.5)
    scene.add("top", oriel.Plane((100, 100)), material=glass)
    scene.add("tile", oriel.Box((0.6, 0.02, 0.5)), material=glowing(scene, 1), xyz=(0.5, 1, 0.7))
    cameras = [oriel.Camera.look_at((0, -2, z), (0, 1, 0), size=(128, 96)) for z in (2.3, 1.5)]
    plain, lit = (shoot(scene, DARK | more | each, cameras) for each in ({}, on("ssr")))
    for camera, before, after in zip(cameras, plain, lit, strict=True):
        mirrored = (after.linear - before.linear)[..., 0]
        image = np.array([0.5, 1, -0.7])
        assert centroid(mirrored > 0.02) == pytest.approx(project(camera, image), abs=2.5)
        ray = image - camera.world_from_camera[:3, 3]
        schlick = 0.04 + 0.96 * (1 + ray[2] / np.linalg.norm(ray)) ** 5
        column, row = project(camera, image).round().astype(int)
        assert mirrored[row, column] == pytest.approx(schlick, rel=0.08)
    glass.set(transmission=0, base_color=(0, 0, 0))
    for opaque, after in zip(shoot(scene, DARK | more | on("ssr"), cameras), lit, strict=True):
        place, expected = (centroid(each.linear[48:, :, 0]) for each in (after, opaque))
        assert place == pytest.approx(expected, abs=1)


def test_a_pane_behind_the_nearest_does_not_show_that_ones_reflection(scene):
    glass = scene.add_material("glass", transmission=1, roughness=0, ior=1.5)
    scene.add("top", oriel.Plane((100, 100)), material=glass)
    scene.add("tile", oriel.Box((0.6, 0.02, 0.5)), material=glowing(scene, 1), xyz=(0.5, 1, 0.7))
    camera = oriel.Camera.look_at((0, -2, 2.3), (0, 1, 0), size=(128, 96))
    column, row = project(camera, (0.5, 1, -0.7)).round().astype(int)
    alone = brightness(scene, DARK | on("ssr"), camera)[row, column]
    scene.add("shelf", oriel.Plane((100, 100)), material=glass, xyz=(0, 0, -2))
    assert alone > 0.03
    assert brightness(scene, DARK | on("ssr"), camera)[row, column] == pytest.approx(alone, 0.01)


def test_specular_aa_steadies_a_highlight_and_leaves_a_flat_face_alone(scene):
    chrome = scene.add_material("chrome", metallic=1, roughness=0.12)
    ball = scene.add("ball", oriel.Sphere(0.6), material=chrome)
    scene.set({"environment.intensity": 0})

    def flicker(settings):
        sums = []
        for step in range(8):
            ball.set_poses((step / 64, step / 90, 0))
            sums.append(brightness(scene, settings, ABOVE).sum())
        return np.std(sums) / np.mean(sums)

    assert flicker(on("specular_aa")) < 0.2 * flicker({})
    ball.remove()
    scene.add("floor", oriel.Plane((100, 100)), material=chrome)
    assert brightness(scene, on("specular_aa")) == pytest.approx(brightness(scene), rel=1e-3)


def test_detail_normals_move_with_their_body(scene):
    slab = scene.add("slab", oriel.Box((20, 20, 1)), material=matte(scene, 0.5))
    before = brightness(scene, on("detail_normal", scale=2), ABOVE)
    slab.set_poses((1, 0, 0))
    after = brightness(scene, on("detail_normal", scale=2), ABOVE)
    assert before.std() > 0.005 and after[:, 8:] == pytest.approx(before[:, :-8], abs=1e-3)


def test_wrapped_light_passes_the_terminator_in_its_tint(scene):
    scene.add("ball", oriel.Sphere(3), material=matte(scene, 0.8))
    scene.set({"environment.intensity": 0, "sun.direction": (-1, 0, 0), "sun.color": (1, 1, 1)})
    assert shoot(scene, {}, ABOVE).linear[32, 26].max() == 0
    wrapped = shoot(scene, on("subsurface_wrap", tint=(1, 0, 0)), ABOVE).linear[32]
    assert wrapped[26, 0] > 0.015 and wrapped[26, 1:].max() == 0
    # The cosine is -0.5 at column 19.5.
    assert wrapped[10:19].max() == 0


def test_balanced_has_no_effect_and_the_better_presets_have_some(scene):
    add_floor(scene)
    scene.add("ball", oriel.Sphere(0.7), xyz=(0, 0, 0.7))
    passes = {}
    for preset in ("balanced", "high", "ultra"):
        shoot(scene, {"preset": preset}, CAMERA)
        passes[preset] = {each["name"] for each in scene.status()["passes"]}
    assert passes["high"] - passes["balanced"] == {"surroundings"}
    assert passes["ultra"] - passes["high"] == {"reflections", "lattice", "global illumination"}
