"""The programs in examples/ run."""

import runpy
import sys
from pathlib import Path

import oriel
import pytest

from harness import ROOT

pytestmark = pytest.mark.usefixtures("workplace")

EXAMPLES = ROOT / "examples"
# Each program's arguments. These draw the manual's pictures.
GALLERIES = {
    "atmosphere_gallery.py": [".", "--width", "64"],
    "effects_gallery.py": ["."],
    "glass.py": ["."],
    "lights.py": ["lights.jpg"],
    "materials/gallery.py": ["."],
    "outdoors/main.py": ["."],
    "styles.py": ["styles.jpg"],
    "visuals.py": ["visuals.jpg"],
}
SIMULATORS = {"mujoco_run.py": "mujoco", "pybullet_run.py": "pybullet"}
# tests/python/test_frames.py checks what these make.
OTHERS = {"live_run.py", "rgbd_dataset.py"}


@pytest.fixture
def run_example(monkeypatch):
    def run(name, *arguments):
        monkeypatch.syspath_prepend((EXAMPLES / name).parent)
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")

    return run


@pytest.fixture
def blank_pictures(scene, monkeypatch):
    """The galleries' shaders take many minutes to compile. So a capture has the daemon check the
    scene and the settings, and then shows an empty scene."""
    capture = oriel.Scene.capture

    def blank(self, camera, settings=None, layers=None):
        self.commit()
        self.flush()
        scene.set(settings or {})
        scene.set(dict.fromkeys(settings or {}))
        return capture(scene, camera, layers=layers)

    monkeypatch.setattr(oriel.Scene, "capture", blank)


@pytest.mark.parametrize("name", GALLERIES)
def test_a_gallery_builds_its_scenes_and_writes_the_manuals_pictures(
    name, run_example, blank_pictures
):
    run_example(name, *GALLERIES[name])
    written = {path.name for path in Path().iterdir()}
    assert written
    assert written <= {path.name for path in ROOT.glob("docs/images/**/*.jpg")}


@pytest.mark.parametrize("name", SIMULATORS)
def test_a_simulator_is_mirrored(name, run_example, scene):
    pytest.importorskip(SIMULATORS[name])
    run_example(name, "--seconds", "0.05")
    frame = scene.capture(oriel.Framing((64, 48)), "id")
    assert len(scene.names(frame.id)) > 2


def test_every_program_is_run():
    programs = [path for path in EXAMPLES.rglob("*.py") if '"__main__"' in path.read_text()]
    assert {str(path.relative_to(EXAMPLES)) for path in programs} == {
        *GALLERIES,
        *SIMULATORS,
        *OTHERS,
    }
