"""Exposure, colour, the looks and the diagnostics, against values worked out here."""

import itertools
import time

import numpy as np
import oriel
import pytest

from effect_scenes import (
    CAMERA,
    CHANNELS,
    GEOMETRY,
    LUMINANCE,
    add_yard,
    brightness,
    on,
    shoot,
    watch,
)
from srgb import to_bytes

CHART = on("calibration_chart")
PLAIN = {"tone.curve": "none"}


def fill(scene, radiance):
    scene.set({"background.mode": "color", "background.color": np.broadcast_to(radiance, 3)})


def measured(scene, settings):
    """The chart's radiances, and what `color` and `linear` make of them."""
    patches = oriel.measure_chart(shoot(scene, CHART | PLAIN | settings))
    return (np.array([getattr(p, name) for p in patches]) for name in ("radiance", *CHANNELS))


def test_the_chart_measures_exposure_and_the_transfer(scene):
    radiance, color, linear = measured(scene, {"tone.exposure": 0.5})
    assert len(radiance) == 24 and radiance[17] == pytest.approx([0.18] * 3)
    assert linear == pytest.approx(radiance / 2, rel=2e-3)
    assert color == pytest.approx(to_bytes(radiance / 2), abs=0.6)
    assert oriel.measure_chart(scene.capture(CAMERA, settings=CHART))[0].linear is None
    with pytest.raises(oriel.Error, match="neither color nor linear"):
        oriel.measure_chart(scene.capture(CAMERA, "depth"))


@pytest.mark.parametrize("radiance", [0.001, 0.3, 900])
def test_a_capture_meters_itself(scene, radiance):
    fill(scene, radiance)
    assert brightness(scene, on("auto_exposure")) == pytest.approx(0.18, rel=0.01)
    held = brightness(scene, on("auto_exposure", min_factor=2, max_factor=2))
    assert held == pytest.approx(2 * radiance, rel=0.01)


def test_each_view_adapts_by_real_time_and_is_drawn_until_it_has_settled(scene):
    fill(scene, 1)
    scene.commit()
    slow = watch(scene, CAMERA, on("auto_exposure", adaptation_time=0.3), max_fps=30)
    instant = watch(scene, CAMERA, on("auto_exposure", adaptation_time=0))
    with slow, instant:
        for view in (slow, instant):
            assert view.next(timeout=60).linear.mean() == pytest.approx(0.18, rel=0.01)
        start = time.monotonic()
        fill(scene, 16)
        scene.commit()
        assert instant.next(timeout=60).linear.mean() == pytest.approx(0.18, rel=0.01)
        stops = [4.0]
        while stops[-1] > 0.01:
            stops.append(np.log2(slow.next(timeout=60).linear.mean() / 0.18))
            # It cannot be further along than the time that has passed allows.
            elapsed = time.monotonic() - start
            assert stops[-1] >= 4 * np.exp(-elapsed / 0.3) - 0.02
        assert (np.diff(stops) <= 0.02).all()
        assert len(list(itertools.islice(iter(lambda: slow.next(timeout=0.5), None), 100))) < 100


def test_white_balance_makes_a_tungsten_lamp_grey(scene):
    # CIE illuminant A, at 2856 K, in linear sRGB. A black body of 6500 K is a little pinker than
    # sRGB's white.
    fill(scene, np.array([1.845, 0.826, 0.233]) / 4)
    balanced = shoot(scene, on("white_balance", temperature=2856)).linear[0, 0]
    assert balanced == pytest.approx([0.25] * 3, rel=0.07)
    unchanged = shoot(scene, on("white_balance", temperature=6500)).linear
    assert unchanged == pytest.approx(shoot(scene).linear, rel=2e-3)


def test_saturation_keeps_luminance_and_looks_go_their_ways(scene):
    radiance, _, grey = measured(scene, on("color_grade", look="neutral", saturation=0))
    assert grey == pytest.approx(np.outer(radiance @ LUMINANCE, [1, 1, 1]), rel=3e-3)
    warm, cool, cinematic, bleach = (
        list(measured(scene, on("color_grade", look=look)))[2]
        for look in ("warm", "cool", "cinematic", "bleach")
    )
    assert warm[17, 0] > warm[17, 2] and cool[17, 0] < cool[17, 2]
    assert cinematic[13, 0] < cinematic[13, 2] and cinematic[20, 0] > cinematic[20, 2]
    assert bleach[6].min() / bleach[6].max() > 1.4 * radiance[6].min() / radiance[6].max()


def write_cube(path, size, function, header=""):
    blue, green, red = np.meshgrid(*[np.linspace(0, 1, size)] * 3, indexing="ij")
    rows = function(np.stack([red, green, blue], -1).reshape(-1, 3))
    lines = "\r\n".join(" ".join(f"{x:.6f}" for x in row) for row in rows)
    path.write_text(f'# a test\nTITLE "a # b"\nLUT_3D_SIZE {size}\n{header}\n{lines}\n')
    return oriel.read_cube(path)


def test_a_cube_file_maps_display_values(scene, tmp_path):
    radiance, color, _ = measured(scene, {})
    swap = write_cube(tmp_path / "swap.cube", 5, lambda rgb: 1 - rgb[:, [1, 2, 0]])
    _, swapped, linear = measured(scene, on("color_grade", lut=swap))
    assert swapped == pytest.approx(255 - color[:, [1, 2, 0]], abs=1.5)
    assert linear == pytest.approx(radiance, rel=2e-3)

    wide = write_cube(tmp_path / "wide.cube", 2, lambda rgb: rgb, "DOMAIN_MAX 2 2 2")
    assert list(measured(scene, on("color_grade", lut=wide)))[1] == pytest.approx(
        color / 2, abs=1.5
    )
    (tmp_path / "curves.cube").write_text("LUT_1D_SIZE 2\n1 0 0\n0 1 0.5\n")
    curves = list(measured(scene, on("color_grade", lut=oriel.read_cube(tmp_path / "curves.cube"))))
    assert curves[1] == pytest.approx([255, 0, 0] + color * [-1, 1, 0.5], abs=1.5)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no LUT_3D_SIZE"),
        ("0 0 0\n", "line 1: expected LUT_3D_SIZE"),
        ("LUT_3D_SIZE 99999\n", "from 2 to 256"),
        ("LUT_3D_SIZE 256\n0 0 0\n", "ends after 1 of its 16777216"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "line 3: expected a number"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1\n", "more than its 2"),
        ("LUT_1D_SIZE 2\nDOMAIN_MAX 0 1 1\n0 0 0\n1 1 1\n", "domain is empty"),
    ],
)
def test_a_bad_cube_file_is_refused_by_line(tmp_path, text, reason):
    (tmp_path / "bad.cube").write_text(text)
    with pytest.raises(oriel.Error, match=f"bad.cube.*{reason}"):
        oriel.read_cube(tmp_path / "bad.cube")


def test_an_image_is_not_a_table(scene):
    with pytest.raises(oriel.Error, match="read_cube"):
        scene.set({"color_grade.lut": scene.set_environment(np.ones((4, 8, 3), np.float32))})


def test_dither_keeps_a_value_between_two_bytes(scene):
    fill(scene, 0.2)
    assert shoot(scene, PLAIN | on("dither")).color.mean() == pytest.approx(to_bytes(0.2), abs=0.08)


def test_the_looks(scene):
    add_yard(scene)
    plain = shoot(scene).color.astype(int)
    blocks = shoot(scene, on("pixelate", block_size=3)).color[:63].reshape(21, 3, 32, 3, 3)
    assert np.abs(blocks - plain[1:63:3, None, 1::3, None]).max() <= 2
    assert set(np.unique(shoot(scene, on("posterize", levels=4)).color)) == {0, 85, 170, 255}
    lines = shoot(scene, on("scanlines", frequency=16, strength=1)).color
    assert lines[2::4].max() == 0 and np.abs(lines[::4] - plain[::4]).max() <= 1


def test_night_vision_is_green_and_thermal_rises_with_luminance(scene):
    night = list(measured(scene, on("night_vision", gain=20)))[1]
    assert (night[:, 1] > night[:, [0, 2]].max(axis=1)).all() and night[13, 1] > 3 * to_bytes(0.011)
    heat = list(measured(scene, on("thermal")))[1][12:21]
    assert (np.diff(heat @ LUMINANCE) > 0).all()
    assert heat[2].argmax() == 2 and heat[5].argmax() == 0 and heat[-1].min() > 200


def test_histograms_count_luminance_in_stops(scene):
    add_yard(scene)
    frame = shoot(scene)
    stops = np.log2(frame.linear.astype(float) @ LUMINANCE).clip(-4, 1.999)
    expected = np.histogram(stops, 12, (-4, 2))[0]
    assert oriel.luminance_histogram(frame, 12, -4, 2).tolist() == expected.tolist()


def test_the_drawn_histogram_has_its_bar_at_the_picture_s_luminance(scene):
    fill(scene, 2**-6.1)
    camera = oriel.Camera.look_at((0, 0, 0), (0, 1, 0), size=(400, 300))
    row = shoot(scene, on("histogram"), camera).color[280].min(axis=1)
    # The plot starts 9 pixels in, and has 8 pixels for each stop from -10.
    assert np.flatnonzero(row > 200).tolist() == [9 + 30, 9 + 31]


def test_debug_views_show_the_geometry_channels(scene):
    add_yard(scene)
    truth = scene.capture(CAMERA, GEOMETRY)
    hit = truth.id > 0

    def view(name):
        return shoot(scene, {"debug.view": name} | on("vignette")).color.astype(int)

    assert view("normal")[hit] == pytest.approx(127.5 + 127.5 * truth.normal[hit], abs=0.8)
    pairs = np.unique(np.c_[truth.id.ravel(), view("id").reshape(-1, 3)], axis=0)
    assert len(pairs) == len(np.unique(truth.id)) == len(np.unique(pairs[:, 1:], axis=0))
    heat = view("depth")[hit][truth.depth[hit].argsort()]
    assert heat[0].argmax() == 0 and heat[len(heat) // 2].argmax() == 1 and heat[-1].argmax() == 2
    source = view("bloom_source").max(axis=2)
    peak = shoot(scene).linear.max(axis=2)
    assert (source[peak < 0.3] == 0).all() and (source[peak > 2] == 255).all()
