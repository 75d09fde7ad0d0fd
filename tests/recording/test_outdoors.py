"""That decals, fog volumes and changing weather are recorded, mirrored and filmed."""

from pathlib import Path

import numpy as np
import oriel
from pytest import approx

from harness import Daemon, output_of, wait_until
from recorded_runs import ABOVE, at, play_outdoors

VERSION_1 = Path(__file__).with_name("version_1_outdoors.oriel")
EYE, TARGET = (0, -7, 4), (0, 0, 0)
CAMERA = oriel.Camera.look_at(EYE, TARGET, 45, (48, 32))
FLAGS = ("--eye", "0,-7,4", "--target", "0,0,0", "--fov", 45, "--size", "48x32")


def test_replicas_replays_and_films_have_the_bytes_of_the_live_run(tmp_path, tmp_path_factory):
    live = []
    with (
        Daemon(tmp_path, ["--record", tmp_path]) as source,
        Daemon(tmp_path_factory.mktemp("replica"), ["--follow", source.address]) as replica,
        oriel.connect(source.address) as scene,
        oriel.connect(replica.address, producer=oriel.GUEST) as viewer,
    ):
        for step in play_outdoors(scene, range(5)):
            live.append(scene.capture(CAMERA).color)
            wait_until(lambda step=step: any(s["step"] == step for s in viewer.status()["scenes"]))
            assert np.array_equal(viewer.capture(CAMERA).color, live[-1])
    assert len({picture.tobytes() for picture in live}) == 5
    with oriel.open(tmp_path / "default.oriel") as recording:
        for index in (4, 1, 3):
            recording.seek(index=index)
            assert np.array_equal(recording.capture(CAMERA).color, live[index])

    # All moves evenly, so a frame between two steps is what a step at its time would show.
    with oriel.record(tmp_path / "sparse.oriel") as scene:
        list(play_outdoors(scene, (0, 4)))
    output_of("render", tmp_path / "sparse.oriel", "-o", tmp_path / "%d.npy", "--fps=1", *FLAGS)
    for second in range(4):
        assert np.array_equal(np.load(tmp_path / f"{second}.npy"), live[second])


def test_a_recording_of_version_1_keeps_them():
    with oriel.open(VERSION_1) as recording:
        assert [moment.time for moment in recording] == [0, 4]
        assert recording.verify() == []

        def seen(settings):
            return recording.capture(ABOVE, "linear", settings=settings).linear

        calm = seen({"weather.preset": "none", "weather.changes": ""})
        red, green, blue = at(calm, 2, -2)
        assert red > 4 * green
        assert green == approx(blue, rel=0.5)
        red, green, _ = at(calm, -2, 2)
        assert green > 2 * red
        red, green, _ = at(calm, -2, -2)
        assert green == approx(red, rel=0.2)
        assert not np.array_equal(seen({"weather.changes": ""}), seen({}))
