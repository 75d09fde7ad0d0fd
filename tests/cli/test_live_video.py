"""Videos that Python writes."""

import math
import os
import subprocess
import sys

import numpy as np
import oriel
import pytest

from video_helpers import FOV, HEIGHT, PLAIN, WIDTH, decode, probe, tile, xs


def above(x=0):
    return oriel.Camera.look_at((x, 0, 10), (x, 0, 0), FOV, (WIDTH, HEIGHT))


@pytest.fixture(scope="module")
def address():
    with oriel.local() as owner:
        yield owner.address


@pytest.fixture
def scene(address, request):
    with oriel.connect(address, scene=request.node.name) as scene:
        scene.set(PLAIN)
        yield scene


def test_each_frame_is_exactly_its_step(scene, capfd):
    node = tile(scene)
    with scene.video("a.mp4", above(), fps=25) as video:
        for x in [*range(-4, 4), math.nan]:
            node.set_poses((x, 0, 0))
            video.capture()
        video.set_camera(above(2))
        video.capture()
        assert not os.path.exists("a.mp4")
    assert video.frame_count == 10
    assert probe("a.mp4")["avg_frame_rate"] == "25/1"
    assert xs(decode("a.mp4")) == pytest.approx([*range(-4, 4), 3, 1])
    assert "tile[0]" in capfd.readouterr().err
    with pytest.raises(oriel.Error, match="closed"):
        video.capture()


def test_update_follows_simulation_time(scene):
    node = tile(scene)
    added = []
    with scene.video("a.mp4", above(), fps=5, speed=0.5) as video:
        for x, time in enumerate([1, 1.05, 1.1, 1.15, 1.3, 0, 0.1]):
            node.set_poses((x - 3, 0, 0))
            scene.commit(time=time)
            added.append(video.update(time))
        with pytest.raises(oriel.Error, match="time"):
            video.update(math.nan)
    assert added == [1, 0, 1, 0, 2, 1, 1]
    assert xs(decode("a.mp4")) == pytest.approx([-3, -1, 1, 1, 2, 3])


def test_the_scene_is_framed_once_and_a_failed_run_keeps_its_frames(scene):
    node = tile(scene)
    with pytest.raises(KeyError), scene.video("a.mp4", oriel.Framing(size=(96, 48))) as video:
        for x in (0, 0.2, 0.4):
            node.set_poses((x, 0, 0))
            video.capture()
        raise KeyError
    seen = xs(decode("a.mp4"))
    assert len(seen) == 3
    assert np.all(np.diff(seen) > 0.2)


def test_a_writer_takes_frames_and_arrays(scene):
    tile(scene)
    frame = scene.capture(above())
    with oriel.VideoWriter("a.mp4", fps=29.97, crf=10) as writer:
        writer.write(frame)
        frame.color[:] = 0  # while the encoder has yet to read it
        writer.write(np.full((HEIGHT, WIDTH), 0.5))
        writer.write(np.full((HEIGHT, WIDTH, 4), (200, 200, 200, 51), np.uint8))
        with pytest.raises(oriel.Error, match="2x2 cannot join a video of 96x48"):
            writer.write(np.zeros((2, 2, 3)))
    assert decode("a.mp4")[:, 24, 48, 0] == pytest.approx([255, 128, 40], abs=2)


def test_only_webm_keeps_transparency():
    for name in ("a.webm", "a.mp4"):
        with oriel.VideoWriter(name) as writer:
            writer.write(np.full((16, 16, 4), (200, 100, 50, 128), np.uint8))
    kept = decode("a.webm", "rgba", "-c:v", "libvpx-vp9")
    assert kept[0, 8, 8] == pytest.approx([200, 100, 50, 128], abs=3)
    assert decode("a.mp4")[0, 8, 8] == pytest.approx([100, 50, 25], abs=3)


def test_mistakes_show_at_once_and_leave_nothing(scene):
    for name, cause in [("a.avi", ".mp4"), ("missing/a.mp4", "cannot write")]:
        with pytest.raises(oriel.Error, match=cause):
            scene.video(name)
    with pytest.raises(oriel.Error, match="no frame"):
        oriel.VideoWriter("a.mp4").close()
    assert os.listdir() == []


def test_a_video_that_is_never_closed_is_finished_at_exit(address):
    source = f"""
import oriel
scene = oriel.connect({address!r}, scene="forgotten")
scene.set({PLAIN!r})
video = scene.video("a.mp4", oriel.Camera.look_at((1, 0, 0), (0, 0, 0), size=(16, 16)))
for _ in range(3):
    video.capture()
"""
    subprocess.run([sys.executable, "-c", source], check=True)
    assert probe("a.mp4")["nb_read_frames"] == "3"


def test_a_writer_is_finished_at_exit_but_not_by_a_forked_child():
    source = """
import ctypes, numpy, oriel, os, sys
writer = oriel.VideoWriter("a.mp4")
ctypes.pythonapi.Py_IncRef(ctypes.py_object(writer))  # as when another thread holds it
for _ in range(2):
    writer.write(numpy.zeros((16, 16, 3), numpy.uint8))
    if os.fork() == 0:
        sys.exit()
    assert os.wait()[1] == 0 and not os.path.exists("a.mp4")
"""
    subprocess.run([sys.executable, "-c", source], check=True, timeout=60)
    assert probe("a.mp4")["nb_frames"] == "2"
