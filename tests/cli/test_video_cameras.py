"""Fixed, following and keyframed cameras, and the motion that they add."""

import json
from pathlib import Path

import numpy as np
import oriel
import pytest

from cli_helpers import refusal
from video_helpers import ABOVE, BLURRED, PLAIN, SIZE, frames_of, middle, record_slide, tile, xs


@pytest.fixture
def slide():
    return record_slide("slide.oriel")


def write_path(*xs_by_time, **more):
    keys = [{"time": time, "eye": [x, 0, 10], "target": [x, 0, 0]} for time, x in xs_by_time]
    Path("path.json").write_text("\ufeff" + json.dumps({"keys": keys, **more}))
    return "--camera-path=path.json"


def smear(picture):
    """The pixels of the middle row that are neither black nor white."""
    row = picture[24, :, 0]
    return np.count_nonzero((row > 30) & (row < 250))


def test_with_no_camera_the_whole_run_is_framed_once(slide):
    pictures = frames_of(slide, "--fps=4", "--size=96x48")
    assert np.all(np.diff(xs(pictures)) > 0.3)
    for picture in pictures:
        assert not picture[[0, -1]].any()
        assert not picture[:, [0, -1]].any()


def test_a_tracked_body_stays_put_and_is_waited_for():
    with oriel.record("run.oriel") as scene:
        scene.set(PLAIN)
        tile(scene, "mark", xyz=(0, 1.5, 0))
        scene.commit(time=0)
        cars = tile(scene, "fleet/cars", count=2)
        for time in (1, 2, 3):
            cars.set_poses([(90, 0, 0), (time, 0, 0)])
            scene.commit(time=time)
        cars.remove()
        scene.commit(time=4)
    flags = ("--fps=1", "--time=0:5", "--track=cars[1]", "--eye=0,0,10", *SIZE)
    pictures = frames_of("run.oriel", *flags)
    marks = pictures.copy()
    marks[:, 16:] = 0
    assert xs(marks) == pytest.approx([-1, -1, -2, -3, -3])
    for picture in (pictures - marks)[1:4]:
        assert middle(picture) == pytest.approx((0, 0))


def test_tracking_alone_finds_a_view_of_the_body(slide):
    first, *others = frames_of(slide, "--fps=3", "--track=tile", "--size=96x48")
    assert middle(first) == pytest.approx((0, 0), abs=0.1)
    assert all(middle(picture) == pytest.approx(middle(first), abs=0.02) for picture in others)


def test_a_path_passes_through_its_keys_smoothly_or_straight(slide):
    # The keys lie on x = 8 t^2, which the middle span follows exactly.
    keys = [(time, 8 * time**2 - 3) for time in (0, 0.25, 0.75, 1)]
    times = np.array([0.25, 0.375, 0.5, 0.625])
    flags = (slide, "--time=0.25:0.75", "--fps=8", *SIZE)
    smooth = xs(frames_of(*flags, write_path(*keys)))
    assert smooth == pytest.approx(6 * times - 8 * times**2, abs=0.051)
    straight = xs(frames_of(*flags, write_path(*keys, interpolation="linear")))
    assert straight == pytest.approx(6 * times - (0.5 + 8 * (times - 0.25)), abs=0.051)


def test_a_path_rests_between_equal_keys_and_may_be_measured_from_a_body(slide):
    path = write_path((0, 0), (0.2, 2), (0.6, 2), (0.7, -1))
    seen = xs(frames_of(slide, "--fps=5", "--track=tile", path, *SIZE))
    assert seen == pytest.approx([0, -2, -2, -2, 1])


def test_motion_is_blurred_as_the_camera_sees_it(slide):
    # 6 m/s for 0.1 s is 6 pixels, at each of two edges.
    flags = (slide, "--time=0.3:0.4", "--fps=10", *BLURRED, "--set=motion_blur.shutter=0.1")
    assert smear(frames_of(*flags, *ABOVE)[0]) >= 8
    assert smear(frames_of(*flags, "--track=tile", *ABOVE)[0]) <= 4
    assert smear(frames_of(*flags, write_path((0, -3), (1, 3)), *SIZE)[0]) <= 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "path.json:1:1: needs at least one key"),
        ('[{"time": 0, "eye": [1, 2, 3]}]', 'needs "target"'),
        ('[{"time": 0,\n "eyes": [1, 2, 3]}]', "path.json:2:2"),
        ('[{"time": 0, "eye": [1, 2, 3], "target": [1, 2, 3]}]', "path.json:1:2"),
        ('[{"time": 0, "eye": [1, 2, 3], "target": [0, 0, 0]}, {"time": 0}]', "must be later"),
    ],
)
def test_a_bad_path_is_refused_with_its_place(slide, text, cause):
    Path("path.json").write_text(text)
    assert cause in refusal("render", slide, "-o", "a.mp4", "--camera-path=path.json")
