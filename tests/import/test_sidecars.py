"""The files of area lights and probes that lie beside a model."""

import json
import re

import numpy as np
import oriel
import pytest

from gltf_files import Gltf, load, refusal

PANEL = {
    "name": "window",
    "type": "area",
    "position": [0, -2, 0],
    "direction": [0, 1, 0],
    "right": [1, 0, 0],
    "up": [0, 0, 1],
    "size": [0.2, 0.1],
    "energy": 100,
    "color": [1, 0.5, 0.25],
    "shape": "RECTANGLE",
}
PROBE = {"name": "room", "position": [1, 2, 3]}


def model_with(folder, kind, entries, stem="room.glb", file=None, **root):
    file = file or Gltf()
    matte = {"pbrMetallicRoughness": {"metallicFactor": 0}}
    file.quad(matte | {"extensions": {"KHR_materials_ior": {"ior": 1}}})
    sidecar = {"version": 1, "coordinate_system": "z_up", kind: entries} | root
    (folder / f"{stem}.rayrai_{kind}.json").write_text(json.dumps(sidecar, indent=1))
    return file.save(folder / "room.glb")


@pytest.mark.parametrize("stem", ["room.glb", "room"])
def test_an_area_light_gives_off_its_watts(scene, tmp_path, stem):
    model = scene.load(model_with(tmp_path, "lights", [PANEL], stem))
    assert f"lights: 1 in {stem}.rayrai_lights.json" in model.report["found"]
    scene.set({"sun.enabled": False, "environment.intensity": 0})
    camera = oriel.Camera.orthographic((0, -10, 0), (0, 0, 0), 0.01, (9, 9))
    # Power P from an even surface is an intensity of P / pi along its axis.
    expected = 100 / np.pi / 2**2 / np.pi * np.array(PANEL["color"])
    assert scene.capture(camera, ["linear"]).linear[4, 4] == pytest.approx(expected, rel=0.01)


def test_the_longer_name_comes_first_and_shapes_carry_over(tmp_path):
    model_with(tmp_path, "lights", [PANEL | {"name": "other"}], "room")
    no_up = {key: value for key, value in PANEL.items() if key != "up"}
    lights = load(model_with(tmp_path, "lights", [no_up | {"shape": "DISK"}]))["lights"]
    assert list(lights) == ["window"]
    assert lights["window"]["kind"] == "disc"
    assert lights["window"]["size"] == pytest.approx([0.2, 0.2])
    assert lights["window"]["up"] == [0, 0, 1]
    assert lights["window"]["shadows"]


def test_beside_a_models_own_lights_they_are_in_candela(tmp_path):
    file = Gltf()
    file["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    file.node(extensions={"KHR_lights_punctual": {"light": 0}})
    lights = load(model_with(tmp_path, "lights", [PANEL], file=file))["lights"]
    assert lights["window"]["intensity"] == pytest.approx(683 * 100 / np.pi)


def test_probes_have_their_defaults_and_their_boxes(scene, tmp_path):
    boxed = PROBE | {"name": "hall", "radius": 2, "strength": 0.5, "capture": {"resolution": 32}}
    boxed |= {"box_projection": True, "box_min": [0, 0, 0], "box_max": [4, 5, 6], "filter": {}}
    path = model_with(tmp_path, "probes", [PROBE, boxed])
    lights = load(path)["lights"]
    assert lights["room"] == {"kind": "probe", "position": [1, 2, 3], "range": 5, "node": None}
    expected = {"range": 2, "strength": 0.5, "resolution": 32, "box_max": [4, 5, 6]}
    assert lights["hall"].items() >= expected.items()
    report = scene.load(path).report
    assert "probes: 2 in room.glb.rayrai_probes.json" in report["found"]
    assert any("filter" in line for line in report["guessed"])


@pytest.mark.parametrize(
    ("kind", "entries", "root", "reason"),
    [
        ("lights", [PANEL], {"version": 2}, "only 1 is known"),
        ("lights", [PANEL], {"coordinate_system": "y_up"}, "z_up"),
        ("lights", {}, {}, "list"),
        ("lights", [3], {}, "object"),
        ("lights", [{"position": [0, 0, 0]}], {}, "direction.* is missing"),
        ("lights", [PANEL | {"type": "sun"}], {}, "area"),
        ("lights", [PANEL | {"shape": "STAR"}], {}, "STAR"),
        ("lights", [PANEL | {"size": [1]}], {}, "2 numbers"),
        ("lights", [PANEL | {"energy": -1}], {}, "intensity"),
        ("lights", [PANEL | {"direction": [0, 0, 0]}], {}, "direction"),
        ("probes", [PROBE | {"radius": 0}], {}, "radius"),
        ("probes", [PROBE | {"capture": {"resolution": 1e6}}], {}, "resolution"),
        ("probes", [PROBE | {"box_projection": True}], {}, "box_min.* is missing"),
    ],
)
def test_a_malformed_file_is_refused_with_the_place(tmp_path, kind, entries, root, reason):
    message = refusal(model_with(tmp_path, kind, entries, **root))
    assert re.search(rf"room\.glb\.rayrai_{kind}\.json:\d+:\d+: .*{reason}", message)


def test_a_truncated_file_is_refused(tmp_path):
    path = model_with(tmp_path, "lights", [PANEL])
    sidecar = tmp_path / "room.glb.rayrai_lights.json"
    sidecar.write_text(sidecar.read_text()[:90])
    assert "room.glb.rayrai_lights.json:" in refusal(path)
