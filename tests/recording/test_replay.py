"""What comes back out of a recording."""

import shutil
import zlib
from pathlib import Path

import numpy as np
import oriel
import pytest
from pytest import approx

from harness import Daemon, output_of, raises, run
from recorded_runs import ABOVE, at, info, play_everything

VERSION_1 = Path(__file__).with_name("version_1.oriel")
CHANNELS = ("color", "depth", "id", "label")


@pytest.fixture(scope="module")
def old():
    with oriel.open(VERSION_1) as recording:
        yield recording


@pytest.mark.parametrize("step", [40, 1, 10, 19, 20, 27, 31])
def test_a_recording_of_version_1_shows_what_was_committed(old, step):
    moment = old.seek(step=step)
    assert (moment.index, moment.episode) == (step - 1, step > 30)
    assert moment.time == (step - 1) % 30 / 10
    frame = old.capture(ABOVE, channels=("linear", "depth", "id", "label"))
    assert (frame.step, frame.time) == (step, moment.time)

    x = step / 10 - 2
    assert at(frame.depth, x, 0) == approx(9.75, abs=1e-4)
    assert at(frame.label, x, 0) == 7
    assert at(frame.depth, x, 1) == approx(9.5, abs=1e-4)
    assert at(frame.depth, -2, -2) == approx(10 - step / 100, abs=1e-4)
    assert at(frame.depth, 0, 2) == approx(9.5 if 10 <= step < 20 else 0, abs=1e-4)
    assert [bool(at(frame.id, 1 + i, -2)) for i in range(3)] == [i < step % 4 for i in range(3)]
    assert old.names([at(frame.id, x, 0)]) == {old.ids("ball")[0]: ("ball", 0)}
    # The recorded exposure is a half.
    assert at(frame.linear, x, 0) == approx((0.5 if step < 25 else 0.25, 0, 0), abs=0.01)
    assert at(frame.linear, -2.5, -2) == approx((0, 0.5, 0), abs=0.01)
    assert at(frame.linear, 3, 3) == approx((0, 0, 0.5), abs=0.01)


def test_a_recording_of_version_1_is_whole(old):
    assert old.verify() == []
    assert old.complete
    assert [moment.step for moment in old] == list(range(1, 41))
    assert old.verify() == []
    assert [(a.step, b.step) for a, b in old.episodes()] == [(1, 30), (31, 40)]
    assert old.plots()["square"].tolist() == [[n, (n - 1) % 30 / 10, n * n] for n in range(1, 41)]

    about = info(VERSION_1)
    assert (about["steps"], about["triangles"], about["warnings"]) == (40, 2, [])
    assert about["materials"] == ["red", "mapped"]
    assert about["bounds"]["min"] == approx([-3, -3, -0.5])
    assert [(e["steps"], e["start"], e["end"]) for e in about["episodes"]] == [
        (30, 0, 2.9),
        (10, 0, 0.9),
    ]
    assert "episode    1: steps 31 to 40, from 0 to 0.9 s" in output_of("info", VERSION_1)
    assert "are for models, not for a recording" in run("info", VERSION_1, "--unit=0.001").stderr


def test_seeking_by_time_step_and_episode(old):
    assert old.seek(0.3, episode=0).step == 4
    assert old.seek(0.7 - 0.4).step == 4  # which is a little under 0.3
    assert old.seek(0.39).step == 4
    assert old.seek(-1).step == 1
    assert old.seek(99).step == 30
    assert old.seek(episode=1).step == 31
    assert old.seek(0.3).step == 34
    assert old.seek(2.5, episode=1).step == 40
    assert not old.next()
    for where in ({"step": 41}, {"index": 40}, {"episode": 2}, {"step": 3, "episode": 1}):
        with raises("out_of_range"):
            old.seek(**where)
    with raises("invalid_argument"):
        old.seek(1, step=1)
    with raises("out_of_range", "time"):
        old.seek(float("nan"))
    assert old.step == 40


def test_a_time_is_found_in_another_episode_where_cuts_do_not_reset_it(tmp_path):
    with oriel.record(tmp_path / "cuts.oriel") as scene:
        for step in range(9):
            scene.commit(time=step, cut=step in (3, 6))
    with oriel.open(tmp_path / "cuts.oriel") as recording:
        assert [recording.seek(time).index for time in (7, 1, 4, 2.5, 50, -1)] == [7, 1, 4, 2, 8, 0]


def test_a_replayed_step_has_the_bytes_that_it_had_live(tmp_path):
    camera = oriel.Camera.look_at((3, -6, 5), (0, 0, 0), size=(64, 48))
    live = {}
    with Daemon(tmp_path, ["--record", tmp_path]) as daemon:
        scene = oriel.connect(daemon.address)
        arm = oriel.connect(daemon.address, producer="arm")
        guest = oriel.connect(daemon.address, producer=oriel.GUEST)
        scene.set({"motion_blur.enabled": True, "motion_blur.shutter": 0.6, "taa.enabled": True})
        for step in play_everything(scene):
            live[step] = scene.capture(camera, CHANNELS)
            if step == 5:
                arm.add("arm", oriel.Capsule(0.3, 2), xyz=(2, 2, 0))
                arm.commit(time=0.4)
                arm.flush()
                guest.add("post", oriel.Cone(0.5, 2), xyz=(-2, 2, 0))
                guest.set({"sun.intensity": 1})
                guest.commit()
                guest.flush()
        still = scene.capture(camera, settings={"motion_blur.enabled": False})
        assert not np.array_equal(still.color, live[40].color)

    with oriel.open(tmp_path / "default.oriel") as recording:
        assert recording.complete
        assert len(recording) == 42
        assert len(recording.plots()["square"]) == 40
        for step in np.random.default_rng(1).permutation(list(live)):
            recording.seek(step=step)
            frame = recording.capture(camera, CHANNELS)
            for channel in CHANNELS:
                assert np.array_equal(getattr(frame, channel), getattr(live[step], channel)), step


def test_damage_is_placed_and_the_rest_is_usable(tmp_path, capfd):
    path = tmp_path / "run.oriel"
    with oriel.record(path) as scene:
        dust = scene.add("dust", oriel.Sphere(0.1), count=50)
        for step in range(300):
            dust.set_poses(np.random.default_rng(step).random((50, 3)))
            scene.commit(time=step)
    middle = path.stat().st_size // 2
    with path.open("r+b") as file:
        file.seek(middle)
        file.write(bytes(4096))

    with oriel.open(path) as recording:
        lost = sorted(set(range(300)) - {moment.index for moment in recording})
        assert 0 < len(lost) < 80
        assert "damaged between bytes" in capfd.readouterr().err
        with raises("malformed", "lost", "bytes"):
            recording.seek(lost[1])
        assert recording.index == 299
        assert recording.seek(lost[0] - 1).index == lost[0] - 1
    warnings = info(path)["warnings"]
    assert any(f"{len(lost)} steps are lost after step {lost[0]} " in line for line in warnings)
    places = [line.split()[3::2] for line in warnings if line.startswith("damaged")]
    assert any(int(start) <= middle < int(end) for start, end in places)


def test_files_that_are_no_recording_are_refused_by_name(tmp_path):
    (tmp_path / "empty.oriel").touch()
    (tmp_path / "text.oriel").write_text("hello\n" * 100)
    oriel.record(tmp_path / "blank.oriel").close()
    later = b"\x89ORIEL\r\n\x02\0\0\0"
    (tmp_path / "later.oriel").write_bytes(later + zlib.crc32(later).to_bytes(4, "little"))
    for name, code, words in [
        ("empty.oriel", "malformed", "not an Oriel recording"),
        ("text.oriel", "malformed", "not an Oriel recording"),
        ("blank.oriel", "malformed", "no step"),
        ("later.oriel", "unsupported_version", "version 2"),
        ("missing.oriel", "io", "No such file"),
    ]:
        with raises(code, name, words):
            oriel.open(tmp_path / name)
    result = run("replay", tmp_path / "text.oriel", "--listen=127.0.0.1:0")
    assert result.returncode == 1
    assert "not an Oriel recording" in result.stderr


def test_the_replay_command_serves_the_last_step_plays_to_views_and_takes_no_edit(tmp_path):
    shutil.copy(VERSION_1, tmp_path)
    with Daemon(tmp_path, [tmp_path / VERSION_1.name], "replay") as daemon:
        with oriel.connect(daemon.address) as scene, scene.view(ABOVE) as view:
            steps = set()
            while len(steps) < 4:
                steps.add(next(view).step)
        with oriel.connect(daemon.address) as scene:
            assert scene.capture(ABOVE).step == 40
        result = run("set", "--address", daemon.address, "preset=fast")
        assert "a recording cannot be edited" in result.stderr


def test_a_file_that_no_daemon_wrote_has_the_bytes_of_a_live_run(tmp_path, scene):
    camera = oriel.Camera.look_at((3, -6, 5), (0, 0, 0), size=(64, 48))
    with oriel.record(tmp_path / "run.oriel") as file:
        list(play_everything(file))
    with oriel.open(tmp_path / "run.oriel") as recording:
        for _ in zip(play_everything(scene), recording, strict=True):
            live, replayed = scene.capture(camera, CHANNELS), recording.capture(camera, CHANNELS)
            assert (live.step, live.episode) == (replayed.step, replayed.episode)
            assert all(np.array_equal(getattr(live, c), getattr(replayed, c)) for c in CHANNELS)
