"""No field of a style is accepted and ignored: each value of each changes a picture."""

import re
from pathlib import Path

import oriel
import pytest

from optics import CHANNELS, MODELS
from solids import EYE, TARGET

SCHEMA = (Path(__file__).parents[2] / "schemas/style.fbs").read_text()
# Shelter and decals have tests of their own.
FIELDS = dict(re.findall(r"^  (?!shelters|\w*decal)(\w+): (\S+?)[ ;]", SCHEMA, re.MULTILINE))
ENUMS = {name: body.split(", ") for name, body in re.findall(r"enum (\w+).*{ (.*) }", SCHEMA)}

RED = oriel.color_map([(1.0, 0, 0), (1, 0, 0)])
# Values that differ from the default, for each field that is no enum.
VALUES = {
    "visible": False,
    "material": "gold",
    "remap": {"sheet": "gold"},
    "overlay": "gold",
    "opacity": 0.6,
    "ghost": True,
    "wire_width": 3,
    "wire_color": (1, 0, 0),
    "visibility_range": (0, 1),
    "visibility_fade": 18,
    "exact_color": True,
    "true_size": True,
    "environment": RED,
    "environment_intensity": 3,
    "color_map_image": oriel.color_map([(1.0, 0, 0), (1, 1, 0)]),
    "scalar_range": (-5, 5),
    "nan_color": (1, 0, 1),
    "legend": True,
    "legend_title": "speed",
    "text_size": 20,
    "text_occluded": True,
    "text_declutter": True,
    "grid_spacing": 0.7,
    "grid_size": 2,
}
# What must be on for a field to matter.
NEEDS = {
    "wire_width": {"wireframe": "over"},
    "wire_color": {"wireframe": "over"},
    "visibility_fade": {"visibility_range": (0, 20)},
    "environment_intensity": {"environment": RED},
    "legend_title": {"legend": True},
}


@pytest.mark.parametrize("field", FIELDS)
def test_each_value_gives_another_picture(scene, field):
    scene.set({"sun.direction": (1, 0, -1)})
    scene.add("floor", oriel.Plane((9, 9)))
    scene.add_material("gold", base_color=(1, 0.7, 0.2), metallic=1)
    sheet = scene.add_material("sheet", sides="front")
    root = scene.add("root", style=NEEDS.get(field))
    scene.add("wall", oriel.Box((1, 1, 1)), material=sheet, xyz=(0, 0, 0.5), parent=root)
    scene.add("roof", oriel.Plane((1, 1)), sheet, xyz=(-1, -1, 1), wxyz=(0, 1, 0, 0), parent=root)
    balls = scene.add(
        "balls", oriel.Sphere(0.3), xyz=[(1, y, 0.3) for y in (-1, 0, 1)], parent=root
    )
    balls.set_scalars([0, 1, float("nan")])
    scene.add("text", oriel.Labels([(0, 0, 0.3), (0.1, 0, 0.3)], ["one", "two"]), parent=root)
    scene.add("thread", oriel.Lines((-1, 1, 0), (1, -1, 2), 1e-3), parent=root)
    scene.add("grid", oriel.Grid(), parent=root)

    # `auto` stands for the next one.
    choices = [choice for choice in ENUMS.get(FIELDS[field], []) if choice != "auto"]
    values = choices or [None, VALUES[field]]
    pictures = set()
    for value in values:
        root.set_style(**{field: value})
        camera = MODELS["look_at"].camera(EYE, TARGET)
        pictures.add(scene.capture(camera, CHANNELS, layers=["default", "debug"]).color.tobytes())
    assert len(pictures) == len(values)


def test_the_schema_was_read():
    assert set(VALUES) | {name for name, kind in FIELDS.items() if kind in ENUMS} == set(FIELDS)
