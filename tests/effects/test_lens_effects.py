"""A physical property of each lens effect."""

import numpy as np
import oriel
import pytest

from effect_scenes import DARK, brightness, centroid, glowing, on, overhead, project, shoot

ABOVE = overhead(65, (97, 65))
ROWS, COLUMNS = np.indices((65, 97))


def add_dot(scene, x=0, y=0, radiance=20, side=1):
    """Covers `side` pixels each way, at so many from the middle, in `ABOVE`."""
    scene.set(DARK)
    plane = oriel.Plane((side, side))
    return scene.add(f"dot {x} {y}", plane, material=glowing(scene, radiance), xyz=(x, y, 0))


def spread(weights):
    """The standard deviations along x and y."""
    x, y = centroid(weights)
    squares = [(weights * (COLUMNS - x) ** 2).sum(), (weights * (ROWS - y) ** 2).sum()]
    return np.sqrt(np.array(squares) / weights.sum())


def glow(scene, **fields):
    fields = {"blend_mode": "replace", "strength": 1, "threshold": 1, "knee": 0} | fields
    return brightness(scene, on("bloom", **fields), ABOVE)


def test_bloom_spreads_the_light_above_its_threshold_and_keeps_its_sum(scene):
    add_dot(scene, 0.5, 0.5, side=8)
    round_glow = glow(scene, radius=0.2)
    assert round_glow.sum() == pytest.approx(64 * (20 - 1), rel=0.06)
    assert centroid(round_glow) == pytest.approx((48.5, 31.5), abs=0.3)
    assert spread(round_glow)[0] == pytest.approx(spread(round_glow)[1], rel=0.06)
    assert glow(scene, threshold=21).max() == 0
    assert glow(scene, threshold=0, source_clamp=2).max() <= 2
    wide, tall = spread(glow(scene, radius=0.4, anamorphic=1))
    assert wide > 2.5 * tall


def test_a_dirt_image_brightens_bloom_where_it_is_white(scene):
    add_dot(scene, side=9)
    dirt = np.zeros((4, 64, 3), np.uint8)
    dirt[:, 32:] = 255
    clean = glow(scene, radius=0.5)
    dirty = glow(scene, radius=0.5, dirt_strength=2, dirt_image=scene.add_texture(dirt))
    assert dirty[32, 40] == pytest.approx(clean[32, 40], rel=0.01)
    assert dirty[32, 56] == pytest.approx(3 * clean[32, 56], rel=0.01)


def test_bloom_shows_on_a_transparent_background(scene):
    add_dot(scene, side=5)
    alpha = shoot(scene, on("bloom") | {"background.mode": "transparent"}, ABOVE).color[32, :, 3]
    assert alpha[48] == 255 and 0 < alpha[54] < 255 and alpha[0] == 0


def test_the_plane_in_focus_stays_sharp_before_a_blurred_background(scene):
    noise = np.random.default_rng(1).random((400, 3))
    grid = np.stack(np.meshgrid(np.arange(20), np.arange(20)), -1).reshape(-1, 2) - 9.5
    for name, z, side in (("near", 10, 2), ("far", -900, 5)):
        xyz = np.c_[grid * side, np.full(400, z)]
        scene.add(name, oriel.Plane((side, side)), xyz=xyz).set_colors(noise)
    sharp = brightness(scene, {}, ABOVE)
    blurred = brightness(scene, on("depth_of_field", focus_distance=10), ABOVE)
    near = (abs(COLUMNS - 48) < 20) & (abs(ROWS - 32) < 20)
    assert blurred[near] == pytest.approx(sharp[near], rel=2e-3)
    assert np.abs(np.diff(blurred[:, :24])).max() < 0.3 * np.abs(np.diff(sharp[:, :24])).max()
    assert (brightness(scene, on("depth_of_field"), ABOVE) == blurred).all()


@pytest.mark.parametrize("focus", [0.001, 1000], ids=["behind", "in_front"])
def test_a_point_out_of_focus_is_a_hexagon_of_the_same_light(scene, focus):
    add_dot(scene, radiance=400)
    settings = on("depth_of_field", focus_distance=focus, focus_range=0, max_radius=16)
    scene.add("sheet", oriel.Plane((200, 200)), color=(0, 0, 0), xyz=(0, 0, -0.001))
    bokeh = brightness(scene, settings, ABOVE)
    lit = bokeh > bokeh.max() / 2
    assert bokeh.sum() == pytest.approx(400, rel=0.05)
    assert lit.sum() == pytest.approx(1.5 * np.sqrt(3) * 16**2, rel=0.06)
    assert lit.any(axis=0).sum() == pytest.approx(32, abs=2)
    assert lit.any(axis=1).sum() == pytest.approx(16 * np.sqrt(3), abs=2)


def test_ghosts_lie_on_the_line_through_the_middle_and_the_streak_is_level(scene):
    add_dot(scene, 18, 9, radiance=50, side=3)
    plain = brightness(scene, {}, ABOVE)
    ghosts = brightness(scene, on("lens_flare", streak_strength=0), ABOVE) - plain
    x, y = centroid(ghosts.clip(0) * (COLUMNS < 48)) - (48, 32)
    assert x < -5 and y / x == pytest.approx(-0.5, abs=0.04)
    streak = (brightness(scene, on("lens_flare", ghost_strength=0), ABOVE) - plain).clip(0)
    assert centroid(streak)[1] == pytest.approx(23, abs=0.5)
    assert spread(streak)[0] > 5 * spread(streak)[1]


def test_the_starburst_has_its_spikes_around_the_sun_unless_that_is_hidden(scene):
    camera = oriel.Camera.look_at((0, 0, 0), (0, 1, 0), size=(97, 65))
    sun = np.array([0.1, 1, 0.05])
    scene.set({"environment.intensity": 0, "sun.direction": -sun})
    settings = on("starburst", spikes=5, angle_offset=90, radius=1)
    burst = brightness(scene, settings, camera)
    x, y = project(camera, sun)
    assert np.unravel_index(burst.argmax(), burst.shape) == pytest.approx((y, x), abs=1.5)
    angles = np.radians(90 + 36 * np.arange(10))
    ring = burst[
        np.rint(y - 20 * np.sin(angles)).astype(int), np.rint(x + 20 * np.cos(angles)).astype(int)
    ]
    assert ring[::2].min() > 3 * ring[1::2].max()
    scene.add("moon", oriel.Sphere(0.5), material=glowing(scene, 0), xyz=5 * sun)
    assert brightness(scene, settings, camera).max() == 0


def test_distortion_moves_a_point_along_its_radius(scene):
    add_dot(scene, 30, 0, side=3)
    corner = np.hypot(97, 65) / 2
    for k in (0.5, -0.4):
        x, y = centroid(brightness(scene, on("lens_distortion", strength=k), ABOVE)) - (48, 32)
        assert x * np.exp(k * (x / corner) ** 2 - max(k, 0)) == pytest.approx(30, abs=0.3)
        assert y == pytest.approx(0, abs=0.01)


def test_red_is_magnified_more_than_blue(scene):
    add_dot(scene, 40, 0, side=3)
    linear = shoot(scene, on("chromatic_aberration", strength=1), ABOVE).linear
    places = [centroid(linear[..., i])[0] - 48 for i in range(3)]
    assert places == pytest.approx([40 / 0.95, 40, 40 / 1.05], abs=0.15)


def test_the_vignette_takes_its_strength_from_the_corners_and_nothing_from_the_middle(scene):
    add_dot(scene, radiance=1, side=200)
    left = brightness(scene, on("vignette", strength=0.6), ABOVE)
    assert left[32, 48] == pytest.approx(1, abs=1e-3)
    assert left[0, 0] == pytest.approx(0.4, abs=0.02)
    assert (np.diff(left[32, 48:]) < 0).all()


@pytest.mark.parametrize("effect", ["film_grain", "night_vision"])
def test_noise_follows_simulation_time_and_keeps_the_mean(scene, effect):
    add_dot(scene, radiance=0.2, side=200)
    scene.commit(time=1)
    first = shoot(scene, on(effect), ABOVE).color[..., 1].astype(float)
    scene.commit(time=2)
    second = shoot(scene, on(effect), ABOVE).color[..., 1].astype(float)
    scene.commit(time=1)
    assert (shoot(scene, on(effect), ABOVE).color[..., 1] == first).all()
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.05
    assert first.std() > 3 and first.mean() == pytest.approx(second.mean(), abs=0.5)


def test_the_letterbox_leaves_a_window_of_its_aspect(scene):
    add_dot(scene, radiance=1, side=200)
    for aspect, shape in ((97 / 33, (33, 97)), (1, (65, 65))):
        color = shoot(scene, on("letterbox", aspect=aspect, color=(1, 0, 0)), ABOVE).color
        window = color[..., 1] > 0
        assert (window.any(axis=1).sum(), window.any(axis=0).sum()) == shape
        assert color[0, 0].tolist() == [255, 0, 0]


def test_zoom_blur_smears_along_the_radius_outside_its_inner_disc(scene):
    add_dot(scene, 24, 0)
    add_dot(scene, 0, 5, radiance=10)
    smeared = brightness(scene, on("zoom_blur", strength=0.5, inner_radius=10 / 65), ABOVE)
    assert smeared[27, 48] == pytest.approx(10, rel=1e-3)
    # A pixel at r gathers from r to r - (r - 10) / 2, which holds 24 for r from 24 to 38.
    lit = np.flatnonzero(smeared[32, 50:] > 0.3) + 2
    assert (lit.min(), lit.max()) == pytest.approx((24, 38), abs=1.5)


def test_a_picture_in_strips_is_the_same_as_in_one(scene):
    """Eight samples need two strips at this size, and one sample does not."""
    camera = overhead(130, (11000, 130))
    add_dot(scene, 0, -58, side=4)
    scene.add("block", oriel.Box((20, 20, 20)), xyz=(30, -56, 10))
    scene.add("floor", oriel.Plane((100, 200)), xyz=(0, 0, -0.01))
    scene.set({"environment.intensity": 1})
    settings = on("bloom", "vignette", "ssao", radius=0.3) | {"ssao.radius": 12}
    whole = brightness(scene, settings, camera)
    strips = brightness(scene, settings | {"msaa.samples": 8}, camera)
    assert np.abs(strips - whole).max() < 0.02 * whole.max()
    assert strips[124:, 5490:5510] == pytest.approx(whole[124:, 5490:5510], rel=0.02)
