import subprocess
import sys

import oriel


def test_importing_oriel_imports_no_simulator():
    script = "import oriel, sys; assert not {'mujoco', 'pybullet'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_light_rides_on_its_parent(scene):
    scene.set({"sun.enabled": False, "environment.intensity": 0})
    scene.add("floor", oriel.Plane((9, 9)))
    lamp = scene.add("lamp", xyz=(-1, 0, 0.5))
    scene.add_light("bulb", "point", parent=lamp.name, intensity=0.2)
    lamp.set_poses((1, 0, 0.5))
    camera = oriel.Camera.orthographic((0, 0, 5), (0, 0, 0), 0.1, (41, 1))
    assert scene.capture(camera, "linear").linear[0, :, 0].argmax() == 30
