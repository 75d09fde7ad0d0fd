"""What holds for every row of the table of effects."""

import functools
import itertools
import re
from pathlib import Path

import numpy as np
import oriel
import pytest

import atmosphere_fields
from effect_scenes import CAMERA, CHANNELS, EFFECTS, EYE, GEOMETRY, TARGET, add_yard, on, shoot

MOVERS = ["pixelate", "lens_distortion"]
CHEAP = {"global_illumination.axes": 64, "global_illumination.resolution": 24}
# What an effect, or one of its fields, needs in order to show.
CONTEXT = atmosphere_fields.CONTEXT | {
    "starburst": {"sun.direction": (0.2, -1, -0.06), "tone.exposure": 0.3},
    "global_illumination": CHEAP,
    "contact_shadows": {"shadows.detail": 0.125},
    "ssao.strength": {"ssao.radius": 1},
    "ssao.radius_unit": {"ssao.radius": 2},
    "ssao.geometry_aware": {"ssao.strength": 4, "ssao.bias": 0},
    "bloom.dirt_scale": {"bloom.dirt_strength": 5},
    "bloom.mix": {"bloom.blend_mode": "mix"},
    "specular_aa": {"specular_aa.strength": 16, "environment.sky_color": (0, 0, 4)},
    "ssr.thickness": {"ssr.steps": 256},
}
# Where the ends of a field's range would be slow, or look alike.
VALUES = atmosphere_fields.VALUES | {
    "global_illumination.axes": [64, 128],
    "global_illumination.resolution": [8, 32],
    "global_illumination.bounces": [0, 3],
    "supersampling.samples": [2, 9],
    "rain.rate": [0, 20],
    "snow.rate": [0, 4],
    "lens_droplets.lifetime": [0.1, 7],
    "starburst.angle_offset": [0, 30],
    "auto_exposure.max_factor": [0.01, 1],
    "detail_normal.scale": [3, 9],
    "depth_of_field.focus_distance": [2, 9],
    "motion_blur.direction": [(0, 0), (0.1, 0), (0, 0.1)],
}
# These have tests of their own.
TEXTURES = {"bloom.dirt_image", "color_grade.lut"}
ONLY_IN_VIEWS = {"taa.method", "taa.blend", "taa.current_weight", "auto_exposure.adaptation_time"}

# These need a change of weather, or a close look.
WEATHERS = {"wetness.ripples", "wetness.wetting_rate", "wetness.drying_rate"}
WEATHERS |= {"snow_cover.settling_rate", "snow_cover.melting_rate"}


@functools.cache
def ranges():
    """Each setting's choices, or the ends of its range, from the generated manual."""
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    found = {}
    for path, values in re.findall(r"^\| `(\w+\.\w+)` \| (.+?) \|", page, re.MULTILINE):
        if "`" in values:
            found[path] = re.findall(r"`(\w+)`", values)
        elif values == "bool":
            found[path] = [False, True]
        elif match := re.match(r"(.+); (\S+) to (\S+)", values):
            kind, *ends = match.groups()
            width = {"x, y": 2, "RGB": 3, "RGB or RGBA": 4}.get(kind)
            found[path] = [(float(end),) * width if width else float(end) for end in ends]
    return found


def fields_of(effect):
    return [path for path in ranges() if path.startswith(f"{effect}.") and "enabled" not in path]


def differ(a, b):
    return (np.abs(a.color.astype(int) - b.color).max(axis=2) > 1).sum() >= 3 or (
        np.abs(a.linear - b.linear) > 0.003
    ).sum() >= 10


@pytest.fixture(scope="module")
def yard(daemon):
    with oriel.connect(daemon, scene="yard") as scene:
        add_yard(scene)
        yield scene


def test_the_manual_lists_every_field_of_every_effect():
    stubs = Path(oriel.__file__).with_name("_fields.pyi").read_text()
    declared = {
        path for path in re.findall(r'"(\w+\.\w+)":', stubs) if path.split(".")[0] in EFFECTS
    }
    assert declared - TEXTURES <= set(ranges())
    assert len(EFFECTS) >= 33


@pytest.mark.parametrize("effect", EFFECTS)
def test_on_shows_and_repeats_and_off_restores_the_bytes(yard, effect):
    context = CONTEXT.get(effect, {})
    before = shoot(yard, context)
    changed = shoot(yard, context | on(effect))
    if effect == "dither":
        assert (changed.color != before.color).mean() > 0.3
    else:
        assert differ(changed, before)
    assert shoot(yard, context).color.tobytes() == before.color.tobytes()
    assert shoot(yard, context | on(effect)).color.tobytes() == changed.color.tobytes()


@pytest.mark.parametrize("effect", EFFECTS)
def test_every_field_matters_and_no_extreme_gives_a_nan(yard, effect):
    alike = []
    for path in fields_of(effect):
        if path in atmosphere_fields.ELSEWHERE | ONLY_IN_VIEWS | WEATHERS:
            continue
        context = on(effect) | CONTEXT.get(effect, {}) | CONTEXT.get(path, {})
        values = VALUES.get(path, ranges()[path])
        frames = {value: shoot(yard, context | {path: value}) for value in values}
        for (a, first), (b, second) in itertools.combinations(frames.items(), 2):
            if not differ(first, second):
                alike.append((path, a, b))
        for value, frame in frames.items():
            assert np.isfinite(frame.linear).all() and frame.linear.min() >= 0, f"{path}={value}"
    assert alike == []


def everything(*left_out):
    return on(*(name for name in EFFECTS if name not in {*left_out, "calibration_chart"})) | (
        CHEAP | {"supersampling.samples": 2}
    )


@pytest.mark.parametrize("end", [0, -1])
def test_all_effects_at_one_end_of_every_range_give_no_nan(yard, end):
    paths = [path for effect in EFFECTS for path in fields_of(effect) if path not in VALUES]
    extreme = {
        path: ranges()[path][end] for path in paths if not isinstance(ranges()[path][0], str)
    }
    small = oriel.Camera.look_at(EYE, TARGET, size=(24, 16))
    for exposure in (0, 1e6):
        settings = everything() | extreme | {"tone.exposure": exposure}
        assert np.isfinite(shoot(yard, settings, small).linear).all()


@pytest.mark.parametrize("size", [(1, 1), (2, 37), (37, 2)])
def test_all_effects_work_at_any_size(yard, size):
    frame = shoot(yard, everything(), oriel.Camera.look_at(EYE, TARGET, size=size))
    assert frame.linear.shape == (size[1], size[0], 3) and np.isfinite(frame.linear).all()


def test_a_camera_gets_the_same_bytes_in_any_batch(yard):
    others = [oriel.Camera.look_at((x, -3, 2), TARGET, size=(96, 64)) for x in (-3, 3)]
    batch = shoot(yard, everything(), [others[0], CAMERA, others[1]])
    assert batch[1].color.tobytes() == shoot(yard, everything()).color.tobytes()
    assert batch[2].color.tobytes() == shoot(yard, everything(), others[1]).color.tobytes()


def test_no_effect_alters_the_geometry_channels_of_a_fisheye_with_msaa(yard):
    K = [[40, 0, 47.5], [0, 40, 31.5], [0, 0, 1]]
    fisheye = oriel.Camera.fisheye(K, (96, 64), CAMERA.world_from_camera)
    plain = yard.capture(fisheye, GEOMETRY)
    settings = everything(*MOVERS) | {"msaa.samples": 4, "background.mode": "transparent"}
    frame = yard.capture(fisheye, CHANNELS + GEOMETRY, settings)
    for channel in GEOMETRY:
        assert getattr(frame, channel).tobytes() == getattr(plain, channel).tobytes(), channel
    assert np.isfinite(frame.linear).all()
    assert frame.color[32, 48, 3] == 255 and frame.color[13, 48, 3] < 40


@pytest.mark.parametrize("effect", MOVERS)
def test_an_effect_that_moves_pixels_refuses_depth_beside_colour(yard, effect):
    with pytest.raises(oriel.Error, match=f"{effect}.enabled.*depth"):
        yard.capture(CAMERA, ("color", "depth"), on(effect))
    alone = yard.capture(CAMERA, "depth", on(effect))
    assert alone.depth.tobytes() == yard.capture(CAMERA, "depth").depth.tobytes()


def test_effects_that_are_off_allocate_nothing():
    """Every field but the switches is set, in a daemon that has drawn nothing else."""
    with oriel.local() as scene:
        add_yard(scene)
        used = []
        tuned = {path: ranges()[path][-1] for effect in EFFECTS for path in fields_of(effect)}
        for settings in ({}, tuned, on("vignette")):
            shoot(scene, settings)
            used.append(scene.status()["device_memory_bytes"])
            names = {each["name"] for each in scene.status()["passes"]}
            assert ("per-pixel effects" in names) == ("vignette.enabled" in settings)
        assert used[1] == used[0] and used[2] - used[1] >= 96 * 64 * 8
