"""The sky and its clouds, against the almanac and the physics of air."""

import numpy as np
import oriel
import pytest

from effect_scenes import LUMINANCE, centroid, matte, on, overhead, shoot

# Rayleigh's optical depth straight up, at 680, 550 and 440 nm.
MOLECULES = np.array([0.0464, 0.1085, 0.2648])
WHITE_SUN = {"sun.color": (1, 1, 1), "sun.intensity": 1}
TRUE_SKY = on("sky", intensity=1, adaptation=0, haze=0, ground_color=(0, 0, 0)) | WHITE_SUN
BELOW = {"sun.direction": (0, 0, -1)}


def toward(elevation, azimuth):
    """Azimuth runs clockwise from north, which is +Y."""
    up, around = np.radians([elevation, azimuth])
    return np.array([np.cos(up) * np.sin(around), np.cos(up) * np.cos(around), np.sin(up)])


def facing(direction, fov=10, size=(48, 48), eye=(0, 0, 2)):
    return oriel.Camera.look_at(eye, np.add(eye, direction), fov=fov, size=size)


def degrees_off_axis(scene, settings, direction):
    """Of the brightest thing in the sky."""
    camera = facing(direction)
    light = shoot(scene, settings, camera).linear @ LUMINANCE
    assert light.max() > 3 * np.median(light)
    ray = np.linalg.solve(camera.K, [*centroid(light * (light > light.max() / 2)), 1])
    return np.degrees(np.arctan(np.hypot(*ray[:2])))


def dated(date, hour, utc_offset, latitude, longitude, **fields):
    year, month, day = date
    place = {"latitude": latitude, "longitude": longitude, "utc_offset": utc_offset}
    return on("sky", sun_from="date", year=year, month=month, day=day, hour=hour, **place, **fields)


# Elevations and azimuths are those of PyEphem 4.2.1, without refraction.
GOLDEN = ((2003, 10, 17), 12 + 30.5 / 60, -7, 39.742476, -105.1786)
GOLDEN_SUN = (39.872, 194.340)


@pytest.mark.parametrize(
    ("when", "sun"),
    [
        (GOLDEN, GOLDEN_SUN),
        (((1999, 12, 22), 12 - 1.7 / 60, 10, -33.87, 150), (79.567, 359.849)),
        (((2026, 3, 14), 17.5, 1, 47.38, 8.54), (9.150, 256.334)),
        (((2090, 11, 3), 6.25, 5.5, -45, 100), (28.503, 82.961)),
    ],
)
def test_the_sun_is_where_the_almanac_has_it(scene, when, sun):
    assert degrees_off_axis(scene, dated(*when), toward(*sun)) < 0.15


def test_shadows_follow_the_date_north_and_the_simulation_clock(scene):
    scene.add("ground", oriel.Plane((40, 40)), material=matte(scene, 0.5))
    scene.add("ball", oriel.Sphere(0.4), xyz=(0, 0, 3))
    date, hour, *place = GOLDEN
    scene.commit(time=120)
    settings = dated(date, hour - 2, *place, time_scale=60, north=90) | {"shadows.detail": 4}
    light = shoot(scene, settings, overhead(10, (100, 100))).linear @ LUMINANCE
    light[44:56, 44:56] = np.median(light)
    shadow = (centroid(light < 0.7 * np.median(light)) - 49.5) * (0.1, -0.1)
    to_sun = toward(GOLDEN_SUN[0], GOLDEN_SUN[1] - 90)
    assert shadow == pytest.approx(-3 * to_sun[:2] / to_sun[2], abs=0.04)


def test_the_moon_is_where_an_eclipse_had_it(scene):
    settings = dated((2019, 1, 21), 5.2, 0, 50.3, -75.3)
    assert degrees_off_axis(scene, settings, toward(59.523, 179.751)) < 0.4


def test_a_day_that_its_month_lacks_is_refused(scene):
    with pytest.raises(oriel.Error, match=r"sky\.day.*no day 29 in 2025"):
        shoot(scene, dated((2025, 2, 29), 12, 0, 0, 0))
    scene.set({"sky.day": 31})
    with pytest.raises(oriel.Error, match=r"sky\.day.*month 2 has no day 31"):
        scene.set({"sky.month": 2})
    scene.set({"sky.month": 2, "sky.day": 29})
    with pytest.raises(oriel.Error, match=r"sky\.day.*no day 29 in 2100"):
        scene.set({"sky.year": 2100})
    shoot(scene, on("sky", sun_from="date", year=2024))


def test_clean_air_scatters_as_rayleigh_says(scene):
    """Light that is scattered more than once adds to that, most of all in the blue."""
    sun, sight = toward(60, 0), toward(60, 180)
    seen = shoot(scene, TRUE_SKY | {"sun.direction": -sun}, facing(sight)).linear[24, 24]
    phase = 3 / (16 * np.pi) * (1 + (sun @ sight) ** 2)
    path = MOLECULES / sun[2]
    # The sun's strength is given beneath one air mass.
    once = phase * path * np.exp(-path) / np.exp(-MOLECULES)
    assert (seen / once > (1, 1.03, 1.15)).all() and (seen / once < (1.15, 1.25, 1.6)).all()


def sunlight_on_a_wall(scene, settings, elevation):
    settings = settings | {"sun.direction": -toward(elevation, 180), "environment.intensity": 0}
    light = shoot(scene, settings, facing((0, 1, 0))).linear[24, 24]
    return light * np.pi / np.cos(np.radians(elevation))


def test_a_low_sun_is_dimmed_and_reddened_by_its_air_mass(scene):
    scene.add("wall", oriel.Box((4, 0.1, 4)), material=matte(scene, 1), xyz=(0, 5, 2))
    clean = sunlight_on_a_wall(scene, TRUE_SKY, 10)
    hazy = sunlight_on_a_wall(scene, TRUE_SKY | {"sky.haze": 0.2}, 30)
    # Kasten and Young give air masses of 5.60 and 1.99. Blue loses next to nothing to ozone.
    assert clean[2] == pytest.approx(np.exp(-MOLECULES[2] * 4.6), rel=0.03)
    assert hazy[2] == pytest.approx(np.exp(-MOLECULES[2] * 0.99 - 0.2 * 2), rel=0.02)
    assert clean[0] > clean[1] > clean[2]


def test_the_sky_lights_the_ground_as_it_looks(scene):
    """The irradiance is the integral of the picture through a fisheye that sees all of it."""
    settings = on("sky", haze=0.1) | on("clouds") | {"sun.direction": -toward(-2, 40)}
    focal = 32 / (np.pi / 2)
    upward = np.diag([1.0, 1, 1, 1])
    fisheye = oriel.Camera.fisheye(
        [[focal, 0, 31.5], [0, focal, 31.5], [0, 0, 1]], (64, 64), upward
    )
    angle = np.hypot(*(np.indices((64, 64)) - 31.5)) / focal
    weights = np.maximum(np.cos(angle), 0) * np.sinc(angle / np.pi)
    mean = np.tensordot(weights, shoot(scene, settings, fisheye).linear, 2) / weights.sum()
    scene.add("ground", oriel.Plane((40, 40)), material=matte(scene, 1))
    lit = shoot(scene, settings, overhead(1, (8, 8))).linear[4, 4]
    assert lit == pytest.approx(mean, rel=0.08)


def test_night_is_as_dark_as_moonlight_unless_the_eye_adapts(scene):
    scene.add("ground", oriel.Plane((40, 40)), material=matte(scene, 1))
    settings = TRUE_SKY | {"environment.intensity": 0, "sky.moon_color": (1, 1, 1)}

    def lit(z, adaptation):
        chosen = settings | {"sun.direction": (0, 0, z), "sky.adaptation": adaptation}
        return shoot(scene, chosen, overhead(1, (8, 8))).linear[4, 4, 1]

    # The full moon is 14 magnitudes fainter than the sun.
    assert lit(1, 0) / lit(-1, 0) == pytest.approx(10 ** (-0.4 * 14), rel=0.05)
    assert lit(1, 1) == pytest.approx(lit(-1, 1), rel=0.05)


def sunlit_share(scene, settings, width, center=(0, 0)):
    """Of the ground under an overhead sun."""
    camera = oriel.Camera.orthographic((*center, 20), (*center, 0), width, (64, 64))
    settings = settings | BELOW | {"environment.intensity": 0, "sky.adaptation": 0}
    clear = shoot(scene, settings | {"clouds.coverage": 0}, camera).linear[..., 1]
    return shoot(scene, settings, camera).linear[..., 1] / clear


@pytest.fixture
def plain(scene):
    scene.add("ground", oriel.Plane((1e5, 1e5)), material=matte(scene, 1))
    return scene


@pytest.mark.parametrize("coverage", [0.2, 0.5, 0.8, 1])
def test_clouds_shade_the_share_of_the_ground_that_they_cover(plain, coverage):
    share = sunlit_share(plain, on("clouds", coverage=coverage), 12 * 1400)
    assert (share < 0.5).mean() == pytest.approx(coverage, abs=0.07 if coverage < 1 else 0)
    assert share.max() < 1.001


def test_clouds_drift_with_the_simulation_time_and_hide_the_sun_where_they_shade(plain):
    settings = on("clouds", velocity=(25, 0))
    before = sunlit_share(plain, settings, 6400)
    plain.commit(time=20)
    after = sunlit_share(plain, settings, 6400)
    assert np.abs(after[:, 5:] - before[:, :-5]).max() < 0.02 < np.abs(after - before).mean()

    # The hearts of the widest shadow and of the widest gap.
    around = np.lib.stride_tricks.sliding_window_view(after, (5, 5)).mean(axis=(2, 3))
    for pick, shines in ((np.argmin, False), (np.argmax, True)):
        row, column = np.add(np.unravel_index(pick(around), around.shape), 2)
        eye = (100 * (column - 31.5), 100 * (31.5 - row), 2)
        peak = shoot(plain, settings | BELOW, facing((0, 1e-3, 1), eye=eye)).linear.max()
        assert (peak > 100) if shines else (peak < 3)


def test_clouds_are_as_sharp_far_from_the_origin(scene):
    """Their pattern repeats after twelve times their size."""
    far = (12 * 1400 * 240, 12 * 1400 * 360, 2)
    here, there = (
        shoot(scene, on("clouds"), facing((1, 0, 1), 60, eye=eye)).linear
        for eye in ((0, 0, 2), far)
    )
    assert np.abs(here - there).mean() < 0.003 * here.mean() and here.std() > 0.05


def test_clouds_hide_the_ground_from_above(plain):
    above = facing((0, 1e-3, -1), 60, eye=(0, 0, 5000))
    plain.add("red", oriel.Box((900, 900, 10)), color=(1, 0, 0))
    for coverage, shows in ((0, True), (1, False)):
        red, green, _ = shoot(plain, on("clouds", coverage=coverage), above).linear[24, 24]
        assert (red > 2 * green) == shows


def test_distant_surfaces_lose_their_blue_first(scene):
    glow = scene.add_material("glow", base_color=(0, 0, 0), ior=1, emissive=(1, 1, 1))
    scene.add("wall", oriel.Box((900, 2, 900)), material=glow, xyz=(0, 5001, 0))
    settings = on("aerial_perspective", strength=2) | {"sky.haze": 0, "environment.intensity": 0}
    seen = shoot(scene, settings, facing((0, 1, 0), 2)).linear[24, 24]
    assert seen == pytest.approx(np.exp(-2 * 5 / 8 * MOLECULES), rel=0.01)
