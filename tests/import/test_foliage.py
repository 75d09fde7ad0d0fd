import subprocess

import numpy as np
import pytest

from gltf_files import Gltf, encode_image, load, refusal
from harness import DEADLINE, ORIEL

# It is 4 m tall along glTF's up axis, from 1 m.
BLADE = np.float32([(0, 1, 0), (1, 1, 0), (0, 5, 0)])


def plant(path, **material):
    file = Gltf()
    if "alpha" in material:
        image = encode_image(np.full((1, 1, 4), material.pop("alpha"), np.uint8))
        material["pbrMetallicRoughness"] = {"baseColorTexture": file.texture(image)}
    uv = np.zeros((3, 2), np.float32)
    file.node(file.primitive(BLADE, TEXCOORD_0=uv, material=file.add("materials", **material)))
    path.parent.mkdir(exist_ok=True)
    return file.save(path)


def extras(**foliage):
    return {"rayrai": {"foliage": foliage}}


def test_extras_mark_foliage_and_the_wind_fits_its_mesh(tmp_path):
    marks = extras(type="grass", twoSidedLighting=True, transmission=0.25)
    (fields,) = load(plant(tmp_path / "a.glb", extras=marks))["materials"]
    expected = {
        "foliage_type": "grass",
        "two_sided_lighting": True,
        "thin_transmission": 0.25,
        "thin_transmission_color": pytest.approx([0.55, 0.95, 0.35]),
        "wind_axis": "y",
        "wind_root": 1,
        "wind_tip": 5,
    }
    assert {key: fields[key] for key in expected} == expected


@pytest.mark.parametrize(
    "marks", [extras(type="moss"), {"rayrai": 3}, {"rayrai": {"foliage": []}}, [1]]
)
def test_other_extras_are_passed_over(tmp_path, marks):
    (fields,) = load(plant(tmp_path / "a.glb", extras=marks))["materials"]
    assert "foliage_type" not in fields


def test_a_wrong_type_in_the_extras_is_named(tmp_path):
    path = plant(tmp_path / "a.glb", extras=extras(type="leaf", twoSidedLighting="yes"))
    assert "twoSidedLighting" in str(refusal(path))


@pytest.mark.parametrize(
    ("folder", "name", "alpha", "kind", "mode"),
    [
        ("model", "OakLeaves.001", 255, "leaf", "opaque"),
        ("model", "dry_grass", 100, "grass", "blend"),
        ("pine_tree_01", "Material", 255, None, "opaque"),
        ("model", "spine bushing", 255, None, "blend"),
    ],
)
def test_names_tell_of_foliage(tmp_path, folder, name, alpha, kind, mode):
    path = plant(tmp_path / folder / "a.glb", name=name, alpha=alpha, alphaMode="BLEND")
    (fields,) = load(path)["materials"]
    assert (fields.get("foliage_type"), fields["alpha_mode"]) == (kind, mode)


def test_foliage_at_the_end_of_a_long_chain_of_nodes_is_no_crash(tmp_path):
    file = Gltf()
    leaf = file.primitive(BLADE, material=file.add("materials", name="leaf"))
    node = file.node(leaf, root=False)
    for above in range(4999, -1, -1):
        node = file.node(children=[node], root=above == 0)
    path = file.save(tmp_path / "a.glb")
    # A small stack stands for a far longer chain.
    limited = ["prlimit", "--stack=500000", ORIEL, "info", path]
    result = subprocess.run(limited, capture_output=True, text=True, timeout=DEADLINE, check=False)
    assert result.returncode == 0, result.stderr
    assert "is foliage" in result.stdout
