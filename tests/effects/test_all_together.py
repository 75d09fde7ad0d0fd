"""Features that tests otherwise meet one at a time, in one picture."""

import numpy as np
import oriel

from effect_scenes import CAMERA, FURNACE, add_yard, on


def test_weather_a_decal_glass_a_probe_and_the_mirror_share_sixteen_texture_units(scene):
    add_yard(scene)
    paint = scene.add_material("paint", base_color=(0, 0, 1))
    mark = scene.add("mark", oriel.Decal((1, 1, 0.2)), paint, xyz=(0.2, -1, 0))
    glass = scene.add_material("glass", base_color=(1, 0.2, 0.2), transmission=1, roughness=0)
    scene.add("glass", oriel.Sphere(0.3), glass, xyz=(-0.2, -1.6, 0.6))
    probe = scene.add_light("probe", "probe", position=(0.5, 0.2, 1.2), resolution=8)
    scene.set(FURNACE | on("rain", "ground_reflection") | {"textures.unit_limit": 16})

    def shoot(settings=None):
        return scene.capture(CAMERA, "linear", settings).linear

    def differs(picture):
        return (np.abs(picture - whole).max(axis=2) > 0.01).sum() >= 10

    whole = shoot()
    # Each is taken out by a number, which needs no other shader.
    for settings in ({"wetness.amount": 0}, {"rain.rate": 0}, {"ground_reflection.height": -5}):
        assert differs(shoot(settings)), settings
    for change, field, without, usual in [
        (mark.set_style, "opacity", 0, 1),
        (glass.set, "base_color", (1, 1, 1), (1, 0.2, 0.2)),
        (probe.set, "strength", 0, 1),
    ]:
        change(**{field: without})
        assert differs(shoot()), field
        change(**{field: usual})
    assert shoot().tobytes() == whole.tobytes()
