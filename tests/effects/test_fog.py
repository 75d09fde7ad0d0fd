"""Fog, water and hot air, against closed forms."""

import numpy as np
import oriel
import pytest

from effect_scenes import DARK, FURNACE, GEOMETRY, add_yard, glowing, matte, on, overhead, shoot

# Koschmieder's constant: 2% of a contrast is left at the visibility.
K = 3.912
MIDDLE = (16, 16)
BEAMS = on("volumetric_fog", visibility=20, range=10, ambient_strength=0) | {"fog.anisotropy": 0}


def looking(direction=(0, 1, 0), eye=(0, 0, 0), fov=30, **options):
    return oriel.Camera.look_at(eye, np.add(eye, direction), fov=fov, size=(33, 33), **options)


def seen(scene, settings, camera=None):
    return shoot(scene, settings, camera or looking()).linear[MIDDLE]


def add_wall(scene, away, radiance=0, name="wall", origin=(0, 0, 0)):
    """Its face is that far along +Y."""
    xyz = np.add(origin, (0, away + 0.5, 0))
    return scene.add(name, oriel.Box((400, 1, 400)), material=glowing(scene, radiance), xyz=xyz)


@pytest.mark.parametrize("group", ["fog", "volumetric_fog"])
def test_contrast_falls_as_koschmieder_says(scene, group):
    target = scene.add("target", oriel.Sphere(1), material=glowing(scene, 0))
    settings = on(group, visibility=100) | {"volumetric_fog.range": 1000}
    horizon = seen(scene, settings, looking(eye=(50, 0, 0)))
    for away in (5, 40, 100):
        target.set_poses((0, away + 1, 0))
        contrast = 1 - seen(scene, settings | {"shadows.enabled": False}) / horizon
        assert contrast == pytest.approx([np.exp(-K * away / 100)] * 3, abs=0.003)


def test_fog_goes_by_distance_and_not_by_depth_through_any_lens_far_from_the_origin(scene):
    origin = (4e6, 6e6, 0)
    add_wall(scene, 10, 1, origin=origin)
    pinhole = looking(eye=origin, fov=90)
    fisheye = oriel.Camera.fisheye(
        [[20, 0, 16], [0, 20, 16], [0, 0, 1]], (33, 33), pinhole.world_from_camera
    )
    away = np.hypot(*(np.indices((33, 33)) - 16))
    for camera, angle in ((pinhole, np.arctan(away / pinhole.K[0][0])), (fisheye, away / 20)):
        passed = shoot(scene, DARK | on("fog", visibility=40), camera).linear[..., 0]
        assert passed == pytest.approx(np.exp(-K / 40 * 10 / np.cos(angle)), abs=1e-3)


def test_ground_fog_thins_out_with_height(scene):
    scene.add("floor", oriel.Plane((400, 400)), material=glowing(scene, 1), xyz=(0, 0, 1))
    settings = DARK | on("fog", visibility=0, ground_visibility=30, height=3, falloff=4)
    passed = seen(scene, settings, looking((0, 4, -3), (0, 0, 11)))
    column = 2 + 4 * (1 - np.exp(-8 / 4))
    assert passed[0] == pytest.approx(np.exp(-K / 30 * column * 5 / 3), rel=1e-3)


@pytest.mark.parametrize(
    ("pane", "settings"),
    [
        ({"base_color": (0, 0, 0, 0.5), "alpha_mode": "blend"}, {"msaa.samples": 4}),
        ({"base_color": (0.5, 0.5, 0.5), "transmission": 1, "roughness": 0, "thickness": 0.01}, {}),
        (
            {"base_color": (0.5, 0.5, 0.5), "transmission": 1, "roughness": 0},
            on("geometry_refraction"),
        ),
    ],
    ids=["blended", "glass", "traced glass"],
)
def test_a_pane_that_passes_half_is_fogged_at_its_own_distance(scene, pane, settings):
    add_wall(scene, 30, 4)
    material = scene.add_material("pane", ior=1, **pane)
    upright = (np.sqrt(0.5), np.sqrt(0.5), 0, 0)
    scene.add("pane", oriel.Plane((20, 20)), material=material, xyz=(0, 10, 0), wxyz=upright)
    near, far = np.exp(-K / 60 * np.array([10, 20]))
    expected = 1 - near + near * 0.5 * (1 - far + far * 4)
    assert seen(scene, FURNACE | on("fog", visibility=60) | settings)[0] == pytest.approx(
        expected, rel=0.01
    )


def test_the_grounds_mirror_is_fogged_over_the_whole_way_once(scene):
    mirror = scene.add_material("mirror", base_color=(1, 1, 1), metallic=1, roughness=0)
    scene.add("floor", oriel.Plane((400, 400)), material=mirror)
    add_wall(scene, 12, 1)
    settings = DARK | on("ground_reflection", strength=1)
    camera = looking((0, 4, -3), (0, 0, 3))
    passed = seen(scene, settings | on("fog", visibility=40), camera) / seen(
        scene, settings, camera
    )
    assert passed[0] == pytest.approx(np.exp(-K / 40 * 15), rel=0.01)


def test_chrome_mirrors_the_sky_through_the_fog_above_it(scene):
    chrome = scene.add_material("chrome", base_color=(1, 1, 1), metallic=1, roughness=0)
    scene.add("mirror", oriel.Plane((10, 10)), chrome)
    red_fog = FURNACE | on("fog", visibility=20, depth=4, color=(1, 0, 0))
    # The ray runs 2 m down and 4 m up, each at 45 degrees.
    passed = np.exp(-K / 20 * 6 * np.sqrt(2))
    down = looking((0, 1, -1), eye=(0, -2, 2))
    assert seen(scene, red_fog, down) == pytest.approx([1, passed, passed], rel=0.01)


HIGH_SUN = {"sun.direction": (0, 0.6, -0.8), "sun.color": (1, 1, 1), "sun.intensity": np.pi}


def floor_light(scene, floor, settings):
    """The irradiance over pi at the origin, seen from too near for fog to hide any."""
    camera = looking((0, 1e-4, -1), (0, 0, 0.01), near=1e-3)
    floor.set_colors((1, 1, 1))
    white = seen(scene, settings, camera)
    floor.set_colors((0, 0, 0))
    return white - seen(scene, settings, camera)


@pytest.mark.parametrize(
    ("fog", "depth"),
    [
        ({"visibility": 40, "depth": 8}, K / 40 * 8),
        ({"visibility": 40, "depth": 8, "dimming": 0.25}, K / 40 * 2),
        ({"visibility": 40, "depth": 8, "dimming": 0}, 0),
        ({"visibility": 0, "ground_visibility": 30, "height": 3, "falloff": 4}, K / 30 * 7),
        ({"visibility": 0, "ground_visibility": 9, "height": -4, "falloff": 4}, K / 9 * 4 / np.e),
    ],
)
def test_black_fog_dims_the_sun_and_the_sky_by_beers_law(scene, fog, depth):
    floor = scene.add("floor", oriel.Plane((40, 40)), material=matte(scene, 1))
    settings = on("fog", color=(0, 0, 0), **fog)
    sun = floor_light(scene, floor, settings | HIGH_SUN | {"environment.intensity": 0})
    assert sun == pytest.approx([0.8 * np.exp(-depth / 0.8)] * 3, rel=0.01)
    cosines = (np.arange(1000) + 0.5) / 1000
    sky = (2 * cosines * np.exp(-depth / cosines)).mean()
    dark_sun = HIGH_SUN | {"sun.enabled": True, "sun.intensity": 0}
    assert floor_light(scene, floor, settings | FURNACE | dark_sun) == pytest.approx(
        [sky] * 3, abs=0.01
    )


@pytest.mark.parametrize("metallic", [0, 1])
def test_fog_dims_a_nodes_own_environment_as_it_does_the_scenes(scene, metallic):
    paint = scene.add_material("paint", base_color=(1, 1, 1), roughness=1, metallic=metallic)
    floor = scene.add("floor", oriel.Plane((40, 40)), material=paint)
    settings = on("fog", color=(0, 0, 0), visibility=40, depth=8) | FURNACE
    shared = floor_light(scene, floor, settings)
    floor.set_style(environment=scene.add_environment(np.ones((8, 16, 3), np.float32)))
    assert 0.1 < shared.mean() < 0.6
    assert floor_light(scene, floor, settings) == pytest.approx(shared, abs=0.01)


@pytest.mark.parametrize("metallic", [0, 1])
def test_fog_fills_a_shadow_with_the_sunlight_that_it_scatters_forward(scene, metallic):
    paint = scene.add_material("paint", base_color=(1, 1, 1), ior=1, roughness=1, metallic=metallic)
    floor = scene.add("floor", oriel.Plane((40, 40)), material=paint)
    scene.add("roof", oriel.Box((4, 4, 0.1)), xyz=(0, -3, 4))
    settings = HIGH_SUN | {"environment.intensity": 0}
    fog = on("fog", visibility=40, depth=8, anisotropy=0.6, color=(1, 0.5, 0))
    assert floor_light(scene, floor, settings | fog | {"fog.dimming": 0}).max() == 0
    lost = 0.8 * (1 - np.exp(-K / 40 * 8 / 0.8))
    expected = lost * (1 + 0.6) / 2 * np.array([1, 0.5, 0])
    assert floor_light(scene, floor, settings | fog) == pytest.approx(expected, rel=0.02)


def test_white_fog_leaves_a_furnace_even(scene):
    scene.add("ball", oriel.Sphere(1), material=matte(scene, 1), xyz=(0, 5, 0))
    settings = FURNACE | on("fog", visibility=30, depth=10, ground_visibility=20)
    assert shoot(scene, settings, looking()).linear == pytest.approx(1, abs=0.01)


def test_a_fog_volume_changes_no_byte_of_another_world_in_its_batch(scene):
    lens = scene.add_material("lens", transmission=1, roughness=0, thickness=2)
    scene.add("lens", oriel.Sphere(1), lens, xyz=(0, 5, 0))
    scene.add_light("mist", "fog", position=(0, 3, 0), world=1)
    alone = shoot(scene, on("refraction"), looking())
    beside = shoot(scene, on("refraction"), [looking(), looking(world=1)])[0]
    assert alone.linear.tobytes() == beside.linear.tobytes()


def test_a_fog_volume_is_a_ball_that_rides_on_its_parent_in_its_own_world(scene):
    add_wall(scene, 30, 1)
    carrier = scene.add("carrier", None, xyz=(0, 10, 0), scale=(1, 2, 1), world=1)
    ball = {"radius": 2, "visibility": 16, "noise": 0, "edge_fade": 0}
    light = scene.add_light("mist", "fog", parent=carrier, **ball)
    eyes = [(0, 0, 0), (1.2, 0, 0), (2.1, 0, 0), (0, 10, 0)]
    frames = shoot(scene, DARK, [looking(eye=eye, world=1) for eye in eyes] + [looking()])
    chords = np.array([8, 6.4, 0, 4, 0])
    assert [frame.linear[MIDDLE][0] for frame in frames] == pytest.approx(
        np.exp(-K / 16 * chords), rel=1e-3
    )

    # It fades as a smooth step, whose mean is a half.
    light.set(edge_fade=1, color=(1, 0.5, 0))
    passed = np.exp(-K / 16 * 4)
    expected = passed + (1 - passed) * np.array([1, 0.5, 0])
    assert seen(scene, FURNACE, looking(world=1)) == pytest.approx(expected, rel=0.01)


def test_a_fog_volumes_billows_drift_with_the_simulation_time(scene):
    add_wall(scene, 30, 1)
    scene.add_light(
        "mist", "fog", position=(0, 10, 0), radius=4, visibility=20, edge_fade=0, drift=(0.5, 0, 0)
    )
    camera = oriel.Camera.orthographic((0, 0, 0), (0, 1, 0), 1, (32, 32))
    scene.commit(time=1e6)
    before = shoot(scene, DARK, camera).linear[..., 0]
    scene.commit(time=1e6 + 1)
    after = shoot(scene, DARK, camera).linear[..., 0]
    assert np.abs(after[:, 16:] - before[:, :16]).mean() < 0.25 * np.abs(after - before).mean()


def test_too_many_fog_volumes_are_refused(scene):
    scene.add("carrier", None, xyz=np.zeros((257, 3)))
    scene.add_light("mist", "fog", parent="carrier")
    with pytest.raises(oriel.Error, match="fog volumes"):
        shoot(scene)


def scattered(light, start, end):
    """What BEAMS' mist sends to the eye along +Y, from an irradiance that is a function of y."""
    y = np.linspace(start, end, 2001)
    y = (y[1:] + y[:-1]) / 2
    return (K / 20 * np.exp(-K / 20 * y) * light(y) / (4 * np.pi)).mean() * (end - start)


@pytest.mark.parametrize("orthographic", [False, True])
def test_a_roof_that_is_out_of_sight_shades_the_mist(scene, orthographic):
    """No surface is in the picture, so only the air asks for shadows."""
    scene.add("roof", oriel.Box((30, 4, 0.1)), xyz=(0, 4, 20))
    camera = oriel.Camera.orthographic((0, 0, 0), (0, 1, 0), 4, (33, 33)) if orthographic else None
    settings = BEAMS | {"environment.intensity": 0, "sun.direction": (0, 0, -1)}
    expected = scattered(lambda y: 2.7 * ((y < 2) | (y > 6)), 0, 10)
    assert seen(scene, settings, camera)[0] == pytest.approx(expected, rel=0.05)


def test_a_lamp_glows_in_the_mist_by_the_inverse_square_and_casts_shadows_there(scene):
    lamp = scene.add_light("lamp", "point", position=(0, 5, 2), intensity=10)
    scene.add("shade", oriel.Box((1, 1, 0.01)), xyz=(0, 5, 1.5))
    camera = looking(fov=10)
    glow = scattered(lambda y: 10 / (4 + (y - 5) ** 2), 0, 10)
    assert seen(scene, DARK | BEAMS, camera)[0] == pytest.approx(glow, rel=0.02)
    tripled = seen(scene, DARK | BEAMS | {"volumetric_fog.light_strength": 3}, camera)
    assert tripled[0] == pytest.approx(3 * glow, rel=0.02)
    lamp.set(shadows=True)
    glow -= scattered(lambda y: 10 / (4 + (y - 5) ** 2), 3, 7)
    assert seen(scene, DARK | BEAMS, camera)[0] == pytest.approx(glow, rel=0.06)


def test_the_debug_views_add_up_to_the_picture(scene):
    add_wall(scene, 20, (2, 1, 0))
    settings = on("fog", visibility=50, color=(1, 0.8, 0.5))
    passed, density, added = (
        seen(scene, settings | {"debug.view": f"fog_{name}"})
        for name in ("transmittance", "density", "scattering")
    )
    assert passed == pytest.approx([np.exp(-K * 20 / 50)] * 3, rel=2e-3)
    assert density == pytest.approx([1 - np.exp(-K * 10 / 50)] * 3, rel=2e-3)
    assert passed * (2, 1, 0) + added == pytest.approx(seen(scene, settings), rel=2e-3)
    assert seen(scene, {"debug.view": "fog_transmittance"})[0] == pytest.approx(
        np.exp(-K / 4), rel=2e-3
    )


def test_water_takes_light_by_beers_law_on_the_way_down_and_on_to_the_eye(scene):
    water = on("underwater", height=5, tint=(0.2, 0.4, 0.8), extinction=0.05, caustic_strength=0)
    rates = np.array([0.2, 0.1, 0.05])
    wall = add_wall(scene, 8, 1)
    assert seen(scene, DARK | water) == pytest.approx(np.exp(-8 * rates), rel=1e-3)
    wall.remove()
    floor = scene.add("floor", oriel.Plane((40, 40)), material=matte(scene, 1))
    settings = water | {"sun.direction": (0, 0, -1), "sun.color": (1, 1, 1), "sun.intensity": np.pi}
    settings |= {"environment.intensity": 0}
    camera = looking((0, 1e-4, -1), (0, 0, 2))
    white = seen(scene, settings, camera)
    floor.set_colors((0, 0, 0))
    assert white - seen(scene, settings, camera) == pytest.approx(np.exp(-7 * rates), rel=0.01)


def test_caustics_move_light_about_and_add_none(scene):
    scene.add("floor", oriel.Plane((40, 40)), material=matte(scene, 1))
    settings = on("underwater", height=30, extinction=0, caustic_scale=1) | {
        "environment.intensity": 0
    }
    camera = overhead(8, (160, 160))
    even = shoot(scene, settings | {"underwater.caustic_strength": 0}, camera).linear[..., 0]
    first = shoot(scene, settings, camera).linear[..., 0] / even
    scene.commit(time=1)
    later = shoot(scene, settings, camera).linear[..., 0] / even
    assert first.mean() == pytest.approx(1, abs=0.05) and later.mean() == pytest.approx(1, abs=0.05)
    assert first.std() > 0.3 and np.abs(later - first).mean() > 0.2


def test_from_below_the_sky_shows_only_in_snells_window(scene):
    settings = FURNACE | on("underwater", extinction=0, tint=(0.01, 0.01, 0.01))
    for degrees, expected in ((10, 0.98), (65, 0)):
        direction = (0, np.sin(np.radians(degrees)), np.cos(np.radians(degrees)))
        assert seen(scene, settings, looking(direction))[0] == pytest.approx(expected, abs=0.02)


def test_heat_haze_shifts_no_farther_than_its_strength_and_only_below_max_y(scene):
    scene.add("post", oriel.Box((1, 0.01, 40)), material=glowing(scene, 1), xyz=(0.5, 10, 0))
    camera = oriel.Camera.look_at((0, 0, 0), (0, 1, 0), fov=5, size=(40, 100))
    settings = DARK | on("heat_haze", strength=8, max_y=0.5, frequency=20)
    shifts = [shoot(scene, settings, camera).linear[:, :30, 0].sum(axis=1) - 10]
    scene.commit(time=0.3)
    shifts += [shoot(scene, settings, camera).linear[:, :30, 0].sum(axis=1) - 10]
    for shift in shifts:
        assert (shift[:50] == 0).all() and 1 < np.abs(shift).max() <= 4
    assert np.abs(shifts[0] - shifts[1]).max() > 1


def test_light_shafts_are_missing_behind_what_hides_the_sun(scene):
    scene.add("blind", oriel.Box((4, 0.01, 40)), material=glowing(scene, 0), xyz=(2.3, 10, 0))
    camera = oriel.Camera.look_at((0, 0, 0), (0, 1, 0), fov=40, size=(65, 65))
    settings = on("light_shafts") | {"environment.intensity": 0}
    rays = shoot(scene, settings | {"sun.direction": (0, -1, 0)}, camera).linear[..., 0]
    # Rays run on over the blind from the open sky beside it, and fade.
    assert rays[32, 12] > 3 * rays[32, 52] > 0 and rays[32, 40] > rays[32, 52]
    assert rays[12, 32] == pytest.approx(rays[32, 12], rel=0.1)
    assert shoot(scene, settings | {"sun.direction": (0, 1, 0)}, camera).linear.max() == 0


def test_none_of_it_alters_the_geometry_channels_or_fills_a_transparent_background(scene):
    add_yard(scene)
    camera = looking((0, 1, -0.1), (1, -4, 1.5), 60)
    plain = scene.capture(camera, GEOMETRY)
    scene.add_light("mist", "fog", position=(0, 0, 1))
    settings = on("fog", "heat_haze") | {"background.mode": "transparent"}
    frame = scene.capture(camera, ("color", "linear", *GEOMETRY), settings)
    for channel in GEOMETRY:
        assert getattr(frame, channel).tobytes() == getattr(plain, channel).tobytes(), channel
    assert frame.color[0, 0].tolist() == [0, 0, 0, 0]
