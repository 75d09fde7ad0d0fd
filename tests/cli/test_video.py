"""`oriel render` of a recording: which moment each frame shows, and the files that it writes."""

import math
import os
import pty
import signal
import subprocess
from pathlib import Path

import numpy as np
import oriel
import pytest
from PIL import Image

from cli_helpers import refusal, write_scene
from harness import DEADLINE, ORIEL, output_of, run, wait_until
from video_helpers import (
    ABOVE,
    BLURRED,
    FOV,
    HEIGHT,
    PLAIN,
    WIDTH,
    decode,
    frames_of,
    glowing,
    middle,
    probe,
    record_slide,
    tile,
    xs,
)

HALF_A_PIXEL = 0.051


@pytest.fixture
def slide():
    return record_slide("slide.oriel")


def test_a_video_has_exactly_its_frames_in_a_form_that_browsers_play(slide):
    # 0.9 - 0.2 is a little over 0.7 in floating point, and B is left out.
    name = "it's: 100%.mp4"
    assert (
        output_of("render", slide, "-o", name, "--time=0.2:0.9", "--fps=20", *ABOVE) == name + "\n"
    )
    stream = probe(name)
    keys = ("codec_name", "profile", "pix_fmt", "color_space", "avg_frame_rate", "nb_read_frames")
    assert [stream[key] for key in keys] == ["h264", "High", "yuv420p", "bt709", "20/1", "14"]
    data = Path(name).read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    expected = [-3 + 6 * (0.2 + i / 20) for i in range(14)]
    assert xs(decode(name)) == pytest.approx(expected, abs=HALF_A_PIXEL)
    assert sorted(os.listdir()) == [name, slide]


def test_slow_motion_and_images_named_by_a_pattern(slide):
    output_of(
        "render", slide, "-o", "a/b_%02d.png", "--time=0.5:", "--fps=2", "--speed=0.2", *ABOVE
    )
    names = sorted(os.listdir("a"))
    assert names == [f"b_{i:02}.png" for i in range(5)]
    pictures = [np.asarray(Image.open(f"a/{name}")) for name in names]
    assert xs(pictures) == pytest.approx([0, 0.6, 1.2, 1.8, 2.4], abs=HALF_A_PIXEL)


def test_a_clock_that_starts_late_or_leaps_shows_each_frames_own_time():
    with oriel.record("late.oriel") as scene:
        scene.set(PLAIN)
        node = tile(scene)
        for origin, cut in ((0, False), (-5, True)):
            scene.commit(time=origin, cut=cut)
            for step in range(5):
                node.set_poses((-3 + 1.5 * step, 0, 0))
                scene.commit(time=1.8e9 + step / 4)
    for flags in (["--episode=0"], ["--episode=1", "--time=1800000000:"]):
        pictures = frames_of("late.oriel", "--fps=5", *flags, *ABOVE)
        assert xs(pictures) == pytest.approx([-3, -1.8, -0.6, 0.6, 1.8], abs=HALF_A_PIXEL)


def test_one_moment_is_the_live_capture_of_that_step(slide):
    settings = {"taa.enabled": True, "motion_blur.enabled": True}
    camera = oriel.Camera.look_at((0, 0, 10), (0, 0, 0), FOV, (WIDTH, HEIGHT))
    with oriel.local(lossless=True) as scene:
        scene.set(PLAIN)
        node = tile(scene)
        for step in range(3):
            node.set_poses((-3 + 1.5 * step, 0, 0))
            scene.commit(time=step / 4)
        live = scene.capture(camera, settings=settings).color
    output_of("render", slide, "-o", "one.npy", "--time", 0.5, *ABOVE, *BLURRED)
    assert np.array_equal(np.load("one.npy"), live)
    output_of("render", slide, "-o", "last.npy", *ABOVE)
    assert middle(np.load("last.npy")) == pytest.approx((3, 0))


def test_what_is_interpolated_and_what_is_not():
    with oriel.record("run.oriel") as scene:
        scene.set(PLAIN)
        bar = glowing(scene, "bar", oriel.Plane(size=(3, 0.2)), xyz=(-3, 0, 0))
        tiles = tile(scene, xyz=[(0, 1.5, 0), (0, -1.5, 0)])
        corners = np.array([(3, -0.5, 0), (4, -0.5, 0), (4, 0.5, 0), (3, 0.5, 0)])
        cloth = glowing(scene, "cloth", oriel.Mesh(corners, [(0, 1, 2), (0, 2, 3)]))
        scene.commit(time=0)
        # A third of a turn, by a quaternion of the sign that would lead the long way round.
        bar.set_poses(wxyz=(-0.5, 0, 0, -math.sqrt(0.75)))
        tiles.set_poses([(2, 1.5, 0), (2, -1.5, 0)], teleport=[False, True])
        cloth.set_vertices(corners + np.array((0, 1.2, 0)))
        tile(scene, "late", xyz=(0, 0, 0))
        scene.commit(time=1)
    picture = frames_of("run.oriel", "--fps=4", *ABOVE)[1]

    def part(columns, rows=slice(None)):
        only = np.zeros_like(picture)
        only[rows, columns] = picture[rows, columns]
        return only

    rows, columns = np.nonzero(part(slice(0, 36))[..., 0] > 127)
    assert math.degrees(math.atan(np.polyfit(columns, -rows, 1)[0])) == pytest.approx(30, abs=0.5)
    assert middle(part(slice(40, 75), slice(0, 16))) == pytest.approx((0.5, 1.5))
    assert middle(part(slice(40, 75), slice(32, 48))) == pytest.approx((0, -1.5))
    assert not part(slice(40, 75), slice(16, 32)).any()
    assert middle(part(slice(76, 96))) == pytest.approx((3.5, 0.3))


def test_the_tail_of_a_trail_does_not_fly_to_its_head():
    with oriel.record("run.oriel") as scene:
        scene.set(PLAIN)
        trail = glowing(scene, "trail", oriel.Trails([(-4, 0, 0)], 2, 0.3), layer="default")
        for step, xy in enumerate([(-4, 2), (0, 2), (4, 2), (4, -2)]):
            trail.set(xyz=[(*xy, 0)])
            scene.commit(time=step)
    at_the_step, between = frames_of("run.oriel", "--time=2:3", "--fps=2", *ABOVE)
    assert at_the_step.any()
    assert np.array_equal(between, at_the_step)


def test_episodes_follow_each_other_and_are_never_blended():
    with oriel.record("run.oriel") as scene:
        scene.set(PLAIN)
        node = tile(scene)
        for time, x in [(0, -4), (1, -3), (0, 1), (2, 3)]:
            node.set_poses((x, 0, 0))
            scene.commit(time=time)
    every = xs(frames_of("run.oriel", "--fps=2", *ABOVE))
    assert every == pytest.approx([-4, -3.5, 1, 1.5, 2, 2.5])
    # A frame beyond an episode's last step holds it.
    first = xs(frames_of("run.oriel", "--fps=2", "--time=0.5:2", "--episode=0", *ABOVE))
    assert first == pytest.approx([-3.5, -3, -3])
    assert "no episode 2" in refusal("render", "run.oriel", "-o", "a.mp4", "--episode=2")


def test_a_diverged_body_is_shown_and_named():
    with oriel.record("run.oriel") as scene:
        scene.set(PLAIN)
        node = tile(scene)
        for time, x in enumerate([0, 1, math.nan, math.nan]):
            node.set_poses((x, 0, 0))
            scene.commit(time=time)
    result = run("render", "run.oriel", "-o", "a.mp4", "--fps=1", *ABOVE)
    assert result.stderr.count("tile[0]") == 1
    assert xs(decode("a.mp4")) == pytest.approx([0, 1, 1])
    assert "tile[0]" in refusal("render", "run.oriel", "-o", "a.png", "--time=2")


def test_colours_survive_and_an_odd_size_gains_a_pixel():
    # A model has no time of its own, and takes the video's.
    write_scene("wall.json", settings=PLAIN | {"background.color": (0.6, 0.2, 0.05)})
    flags = ("--time=0:0.1", "--size=33x17", "--preset=balanced")
    output_of("render", "wall.json", "-o", "a.mov", *flags)
    pictures = decode("a.mov")
    assert pictures.shape == (3, 18, 34, 3)
    assert np.abs(pictures - np.array([203, 124, 63])).max() <= 3


def test_a_terminal_shows_a_progress_bar(slide):
    reader, writer = pty.openpty()
    words = [ORIEL, "render", slide, "-o", "a.mkv", "--fps=4", *map(str, ABOVE)]
    subprocess.run(words, stderr=writer, check=True, timeout=DEADLINE)
    shown = ""
    while "\n" not in shown.partition("4/4")[2]:
        shown += os.read(reader, 4096).decode()
    os.close(reader)
    os.close(writer)
    assert f"\r[{'#' * 6}{' ' * 18}] 1/4 frames" in shown
    assert f"\r[{'#' * 24}] 4/4 frames" in shown


def test_an_interrupted_or_failed_video_leaves_the_old_file(slide, spawn, monkeypatch):
    Path("a.mp4").write_text("old")
    words = ["render", slide, "-o", "a.mp4", "--speed=1e-4", *map(str, ABOVE)]
    process = spawn(ORIEL, *words, stderr=subprocess.PIPE)
    wait_until(lambda: len(os.listdir()) == 3)
    process.send_signal(signal.SIGINT)
    assert process.wait(DEADLINE) == 1
    assert "interrupted" in process.stderr.read()

    Path("../ffmpeg").write_text("#!/bin/sh\necho No space left on device >&2\nexit 1\n")
    monkeypatch.setenv("PATH", str(Path.cwd().parent))
    assert 'cannot run "ffmpeg"' in refusal(*words)
    Path("../ffmpeg").chmod(0o700)
    assert "No space left on device" in refusal(*words)
    assert sorted(os.listdir()) == ["a.mp4", slide]
    assert Path("a.mp4").read_text() == "old"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--time=0:9", "runs from 0 to 1 s"),
        ("--time=1:0", "A before B"),
        ("--time=0.5", "needs A:B"),
        ("--time=0:nan", "expected seconds"),
        ("--fps=0", "fps"),
        ("--speed=-1", "speed"),
        ("--speed=1e-12", "frames"),
        ("--crf=0", "crf"),
        ("--channels=depth", "colour only"),
        ("--shard=2/2", "from 0 to N - 1"),
        ("--track=tyle", 'did you mean "tile"'),
        ("--track=tile[1]", "no body"),
        ("--camera=front", "no camera"),
        ("--package=parts=.", "are for models"),
    ],
)
def test_mistakes_are_named(slide, flags, cause):
    assert cause in refusal("render", slide, "-o", "a.mp4", flags)
    assert os.listdir() == [slide]


def test_a_run_without_times_is_no_video():
    with oriel.record("run.oriel") as scene:
        tile(scene)
        scene.commit()
        scene.commit()
    assert "give each commit a time" in refusal("render", "run.oriel", "-o", "a.mp4")
