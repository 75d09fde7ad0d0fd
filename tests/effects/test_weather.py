"""Rain, snow, and what they leave on surfaces, against geometry and the settings' own numbers."""

import numpy as np
import oriel
import pytest

from effect_scenes import CHANNELS, FURNACE, brightness, matte, on, overhead, shoot

# Eight metres across, so a pixel is 1/8 m.
ABOVE = overhead(8, (64, 64))
X, Y = np.meshgrid((np.arange(64) - 31.5) / 8, (31.5 - np.arange(64)) / 8)
ALBEDO, SOAKED, SNOW = 0.4, 0.2, 0.9
# The hollows of snow are up to 15% darker.
UNDER_SNOW = pytest.approx(0.925 * SNOW, abs=0.08)
UNDER_WATER = pytest.approx(SOAKED, abs=0.003)
WET = FURNACE | on("wetness", puddles=0)
SNOWY = FURNACE | on("snow_cover", amount=1, color=(SNOW,) * 3)
# White particles before a black background.
AIR = FURNACE | {"background.mode": "color", "background.color": (0, 0, 0)}
RAIN = AIR | on("rain") | {"wetness.enabled": False}
FLAKES = AIR | on("snow", flutter=0, flake_size=30) | {"snow_cover.enabled": False}
LEVEL = oriel.Camera.look_at((0, 0, 1), (0, 1, 1), fov=30, size=(96, 96))
# It casts a shadow, and so shelters, but does not hide the ground from above.
UNSEEN = {"shadows": "only"}
NOTHING = 1e-6


def add_ground(scene, **options):
    return scene.add("ground", oriel.Plane((200, 200)), matte(scene, ALBEDO), **options)


def add_roof(scene, xyz=(0, 0, 3), style=UNSEEN, **options):
    return scene.add("roof", oriel.Box((3, 3, 0.02)), xyz=xyz, style=style, **options)


def from_square(x=0.0, y=0.0):
    """How far each pixel's ground is outside a 3 m square."""
    return np.maximum(abs(X - x), abs(Y - y)) - 1.5


@pytest.mark.parametrize("rasterizer", ["hardware", "compute"])
@pytest.mark.parametrize(("settings", "exposed"), [(WET, UNDER_WATER), (SNOWY, UNDER_SNOW)])
def test_ground_under_a_roof_stays_dry_and_bare(scene, rasterizer, settings, exposed):
    add_ground(scene)
    add_roof(scene)
    seen = brightness(scene, settings | {"geometry.rasterizer": rasterizer}, ABOVE)
    assert seen[from_square() < -0.25] == pytest.approx(ALBEDO, abs=0.003)
    assert seen[from_square() > 0.25] == exposed


def test_the_wind_moves_the_dry_patch_by_the_slant_of_the_drops(scene):
    add_ground(scene)
    add_roof(scene)
    wind = on("wind", speed=3, direction=(0, -1, 0))
    seen = brightness(scene, WET | wind, ABOVE)
    # They fall 3 m at 9 m/s.
    assert seen[from_square(y=-1) < -0.25] == pytest.approx(ALBEDO, abs=0.003)
    assert seen[from_square(y=-1) > 0.25] == pytest.approx(SOAKED, abs=0.003)


def test_what_does_not_shelter(scene):
    add_ground(scene)
    roof = add_roof(scene)

    def middle(settings):
        return brightness(scene, WET | settings, ABOVE)[32, 32]

    assert middle({"weather.shelter": False}) == pytest.approx(SOAKED, abs=0.003)
    assert middle({"weather.shelter_clearance": 6}) == pytest.approx(SOAKED, abs=0.003)
    assert middle({"weather.shelter_detail": 8}) < ALBEDO - 0.05
    roof.set_style(shelters=False)
    assert middle({}) == pytest.approx(SOAKED, abs=0.003)


def test_a_glass_roof_shelters(scene):
    add_ground(scene)
    add_roof(scene, material=scene.add_material("pane", transmission=1, roughness=0))
    assert brightness(scene, WET, ABOVE)[from_square() < -0.25] == pytest.approx(ALBEDO, abs=0.003)


def test_a_roof_shelters_only_its_own_world_in_a_batch_of_many(scene):
    add_ground(scene)
    add_roof(scene, world=66)
    cameras = [
        oriel.Camera.orthographic((0, 0, 20), (0, 0, 0), 1, (4, 4), world=w) for w in range(70)
    ]
    seen = [frame.linear.mean() for frame in shoot(scene, WET, cameras)]
    assert seen == pytest.approx([ALBEDO if w == 66 else SOAKED for w in range(70)], abs=0.003)


def test_a_distant_roof_shelters(scene):
    add_ground(scene)
    scene.add("roofs", oriel.Box((12, 12, 0.1)), xyz=[(0, 60, 5), (0, -60, 5)], style=UNSEEN)
    for y, expected in ((60, ALBEDO), (40, SOAKED)):
        camera = oriel.Camera.look_at((0, -20, 30), (0, y, 0), fov=1, size=(8, 8))
        assert brightness(scene, WET, camera) == pytest.approx(expected, abs=0.003)


def test_weather_is_the_same_far_from_the_origin(scene):
    root = scene.add("root")
    add_ground(scene, parent=root)
    add_roof(scene, parent=root)
    frames = []
    for shift in np.array([(0, 0, 0), (4e6, 6e6, 0)]):
        root.set_poses(shift)
        camera = oriel.Camera.look_at(np.add(shift, (3, -5, 2)), shift, size=(64, 64))
        frames.append(shoot(scene, FURNACE | on("rain"), camera).linear)
    assert frames[1] == pytest.approx(frames[0], abs=0.004)


@pytest.mark.parametrize(("settings", "exposed"), [(WET, UNDER_WATER), (SNOWY, UNDER_SNOW)])
def test_the_weather_mask_and_the_responses_keep_a_material_as_it_is(scene, settings, exposed):
    halves = {"image": scene.add_texture(np.uint8([[0, 255]])), "filter": "nearest"}
    material = matte(scene, ALBEDO)
    material.set(weather_mask_texture=halves)
    scene.add("ground", oriel.Plane((8, 8)), material)
    seen = brightness(scene, settings, ABOVE)
    assert seen[X < 0] == pytest.approx(ALBEDO, abs=0.003)
    assert seen[X > 0] == exposed
    material.set(weather_mask_texture=None, weather_response=False)
    assert brightness(scene, settings, ABOVE) == pytest.approx(ALBEDO, abs=0.003)
    material.set(weather_response=True, wet_response=2, snow_response=0)
    twice = ALBEDO / 4 if settings is WET else ALBEDO
    assert brightness(scene, settings, ABOVE) == pytest.approx(twice, abs=0.003)


def test_snow_lies_only_on_slopes_up_to_its_limit(scene):
    scene.add("ball", oriel.Sphere(3.9), matte(scene, ALBEDO))
    slope = np.degrees(np.arcsin(np.minimum(np.hypot(X, Y) / 3.9, 1)))
    seen = brightness(scene, SNOWY | {"snow_cover.max_slope": 40}, ABOVE)
    assert seen[slope < 20] == UNDER_SNOW
    assert seen[(slope > 40) & (slope < 75)] == pytest.approx(ALBEDO, abs=0.003)


def test_a_puddle_mirrors_as_fresnel_says(scene):
    scene.add(
        "ground",
        oriel.Plane((200, 200)),
        scene.add_material("tar", base_color=(0, 0, 0), roughness=1),
    )
    cosine = np.sin(np.radians(15))
    camera = oriel.Camera.look_at((0, -np.sqrt(1 - cosine**2), cosine), (0, 0, 0), 1, (4, 4))
    seen = brightness(scene, WET | {"wetness.puddles": 1}, camera)
    assert seen == pytest.approx(0.04 + 0.96 * (1 - cosine) ** 5, rel=0.04)


def test_rain_makes_rings_on_puddles(scene):
    scene.add("ground", oriel.Plane((200, 200)), matte(scene, ALBEDO))
    scene.set({"environment.up": (1, 0, 0), "sun.enabled": False})
    settings = on("wetness", puddles=1) | on("rain", color=(1, 1, 1, 0))

    def unevenness(more):
        return brightness(scene, settings | more, overhead(0.5, (64, 64))).std()

    assert unevenness({"rain.rate": 0}) < 1e-5
    assert unevenness({}) > 1e-4
    assert unevenness({"wetness.ripples": 2}) == pytest.approx(2 * unevenness({}), rel=0.15)


def test_water_and_snow_change_the_bend_of_foliage_only_by_the_wind_s_damping(scene):
    blade = oriel.Mesh(
        [(-0.05, 0, 0), (0.05, 0, 0), (0.05, 0, 1), (-0.05, 0, 1)], [(0, 1, 2), (0, 2, 3)]
    )
    leaf = scene.add_material("leaf", foliage_type="leaf")
    scene.add("blade", blade, leaf)
    scene.set(on("wind", speed=5, direction=(1, 0, 0), gusts=0, flutter=0))
    camera = oriel.Camera.orthographic((0, -5, 0.5), (0, 0, 0.5), 1.28, (128, 128))

    def lean(settings):
        columns = np.nonzero(scene.capture(camera, "id", settings).id)[1]
        return (columns.max() - 63.5) / 100 - 0.05

    # The push is a tenth of the speed.
    assert lean({}) == pytest.approx(0.7 * 0.5 / 1.5, abs=0.015)
    assert lean(on("snow_cover", amount=1)) == lean(on("wetness", amount=1)) == lean({})
    assert lean({"wind.damping": 2}) == lean({})
    leaf.set(snow_response=0.5)
    laden = {"wind.damping": 2} | on("wetness", amount=0.5) | on("snow_cover", amount=1)
    push = 0.5 / (1 + 2 * (0.5 + 0.5))
    assert lean(laden) == pytest.approx(0.7 * push / (1 + push), abs=0.015)
    leaf.set(weather_response=False)
    assert lean(laden) == lean({})


@pytest.mark.parametrize("settings", [RAIN, FLAKES])
def test_nothing_falls_under_a_roof_or_behind_a_wall(scene, settings):
    assert (brightness(scene, settings, LEVEL) > 0.01).mean() > 0.03
    roof = scene.add("roof", oriel.Box((200, 200, 0.1)), xyz=(0, 0, 30), style=UNSEEN)
    assert brightness(scene, settings, LEVEL).max() < NOTHING
    roof.remove()
    scene.add("wall", oriel.Box((1, 0.01, 1)), matte(scene, 0), xyz=(0, 0.15, 1))
    assert brightness(scene, settings, LEVEL).max() < NOTHING


@pytest.mark.parametrize("speed", [0, 4, -6.5])
def test_streaks_slant_by_the_wind_over_the_fall_speed(scene, speed):
    wind = on("wind", speed=abs(speed), direction=(np.sign(speed) or 1, 0, 0), gusts=0)
    camera = oriel.Camera.look_at((0, 0, 1), (0, 1, 1), fov=12, size=(160, 160))
    seen = brightness(scene, RAIN | wind | {"rain.shutter": 0.05}, camera)
    # Differences misjudge the direction of lines that are a pixel wide.
    for axis in (0, 1) * 4:
        seen = np.roll(seen, 1, axis) + 2 * seen + np.roll(seen, -1, axis)
    down, right = np.gradient(seen[8:-8, 8:-8])
    # The picture changes least along the streaks.
    along = np.linalg.eigh(np.cov(right.ravel(), down.ravel()))[1][:, 0]
    assert np.degrees(np.arctan(along[0] / along[1]) - np.arctan(speed / 6.5)) == pytest.approx(
        0, abs=4
    )


def test_flakes_move_with_the_wind_and_stay_put_in_the_world(scene):
    """A camera that drifts with them sees the same picture, also late in a long run."""
    settings = FLAKES | on("wind", speed=2, direction=(1, 0, 0), gusts=0)
    settings |= {"snow.fall_speed": 0.05, "snow.shutter": 0}

    scene.set(FURNACE)

    def seen(time, x):
        scene.commit(time=1.7e9 + time)
        return brightness(scene, settings, oriel.Camera.look_at((x, 0, 1), (x, 1, 1), 30, (96, 96)))

    first = seen(0, 0).ravel()
    assert np.corrcoef(first, seen(0.1, 0.2).ravel())[0, 1] > 0.85
    assert np.corrcoef(first, seen(0.1, 0).ravel())[0, 1] < 0.3


def test_the_seed_and_the_time_choose_the_drops_and_the_droplets(scene):
    scene.set(FURNACE)
    settings = RAIN | on("lens_droplets")
    first = brightness(scene, settings, LEVEL)
    assert np.abs(brightness(scene, settings | {"weather.seed": 1}, LEVEL) - first).max() > 0.05
    scene.commit(time=0.5)
    assert np.abs(brightness(scene, settings, LEVEL) - first).max() > 0.05
    scene.commit(time=0)
    assert brightness(scene, settings, LEVEL).tobytes() == first.tobytes()


def test_a_lens_shows_the_drops_where_a_pinhole_does(scene):
    bent = oriel.Camera.from_intrinsics(
        LEVEL.K, (96, 96), LEVEL.world_from_camera, distortion=(1e-4, 0, 0, 0, 0)
    )
    plain, through = (brightness(scene, FLAKES, camera)[8:-8, 8:-8] for camera in (LEVEL, bent))
    assert np.corrcoef(plain.ravel(), through.ravel())[0, 1] > 0.97


def test_a_spot_lights_only_the_rain_in_its_cone(scene):
    scene.add_light(
        "beam", "spot", position=(0, 0, 1), direction=(0, 1, 0), inner_angle=4, outer_angle=5
    )
    seen = brightness(scene, FLAKES | {"environment.intensity": 0, "snow.shutter": 0}, LEVEL)
    assert seen[36:60, 36:60].max() > 0.05
    assert seen[:12].max() < NOTHING


def test_droplets_turn_the_view_upside_down_but_not_under_a_roof(scene):
    scene.set({"environment.sky_color": (2, 2, 2), "environment.ground_color": (0, 0, 0)})
    droplets = on("lens_droplets", size=0.4, amount=1, blur=0) | on("rain", rate=0)
    falls = np.diff(brightness(scene, droplets, LEVEL), axis=0) < 0
    assert 0.1 < 1 - falls.mean() < 0.7
    scene.add("roof", oriel.Box((9, 9, 0.1)), xyz=(0, 0, 3), style=UNSEEN)
    assert (np.diff(brightness(scene, droplets, LEVEL), axis=0) < 0).all()


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("rain.rate", 201),
        ("snow.flake_size", 0),
        ("wetness.drying_rate", -1),
        ("weather.preset", "sleet"),
    ],
)
def test_a_bad_value_is_refused_by_name(scene, path, value):
    with pytest.raises(oriel.Error, match=path):
        scene.capture(ABOVE, CHANNELS, {path: value})
